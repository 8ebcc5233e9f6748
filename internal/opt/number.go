// Value numbering: the walk's table of available instructions.
//
// A bucket lists its instructions newest first. The walk never returns to a
// subtree that it has left, so those that have gone out of scope are always at
// the front, and are dropped when the bucket is next used.

package opt

import (
	"math/bits"
	"slices"

	"lucc/ir"
)

func tableSize(f *ir.Func) int { return 1 << bits.Len(uint(f.NumValues()/2)) }

func mix(hash uint32, word uint32) uint32 {
	return uint32((uint64(hash)<<32 | uint64(word)) * 0x9e3779b97f4a7c15 >> 32)
}

// hashOf hashes an operation with operands, in any order if they commute.
func hashOf(op ir.Op, t ir.Type, args []ir.Value) uint32 {
	hash := uint32(op) | uint32(t)<<8
	if len(args) == 2 {
		return mix(hash+uint32(min(args[0], args[1]))<<12, uint32(max(args[0], args[1])))
	}
	for _, arg := range args {
		hash = mix(hash, uint32(arg))
	}
	return hash
}

// computes reports whether instruction w is like v, but with those operands.
func computes(f *ir.Func, w, v ir.Value, args []ir.Value) bool {
	op := f.Op(v)
	if f.Op(w) != op || f.Type(w) != f.Type(v) {
		return false
	}
	others := f.Args(w)
	if !slices.Equal(args, others) && (!op.IsCommutative() || args[0] != others[1] || args[1] != others[0]) {
		return false
	}
	switch op {
	case ir.Shuffle:
		return slices.Equal(f.Lanes(v), f.Lanes(w))
	case ir.Proj, ir.Extract, ir.Insert, ir.ObjectSize:
		return f.Aux(v) == f.Aux(w)
	}
	return true
}

// bucket returns the head of a bucket that holds only instructions in scope.
func (w *walk) bucket(hash uint32) *ir.Value {
	head := &w.buckets[hash&uint32(len(w.buckets)-1)]
	for *head != 0 && !w.blocks[w.f.Block(*head)].inScope {
		*head = w.values[*head].next
	}
	return head
}

func (w *walk) addTo(head *ir.Value, v ir.Value) {
	w.state(v).next, *head = *head, v
}

// maxProbes bounds the search of one bucket.
const maxProbes = 16

// number replaces v by an equal instruction that dominates it, or else makes v available.
func (w *walk) number(v ir.Value) ir.Value {
	f := w.f
	op, args := f.Op(v), f.Args(v)
	hash := hashOf(op, f.Type(v), args)
	if op == ir.Phi {
		hash = mix(hash, uint32(w.block))
	}
	head := w.bucket(hash)
	for other, probes := *head, 0; other != 0 && probes < maxProbes; other, probes = w.values[other].next, probes+1 {
		if computes(f, other, v, args) && (op.IsPure() || w.sameContext(v, other)) && w.Allow("redundant", f, v) {
			w.rewriter.Moved(v, other)
			f.Merge(v, other)
			return other
		}
	}
	w.addTo(head, v)
	return v
}

// sameContext reports whether two phis or two calls with equal operands are equal.
func (w *walk) sameContext(v, other ir.Value) bool {
	f := w.f
	if f.Op(v) == ir.Phi {
		return f.Block(other) == w.block
	}
	return f.Flags(v) == f.Flags(other) && (!f.ReadsMemory(v) || w.memory.Before(v) == w.memory.Before(other))
}
