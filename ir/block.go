package ir

import (
	"iter"

	"lucc/internal/dense"
)

// A Block names a basic block. Zero means none.
type Block uint32

// Entry is the block where every function starts. It has no predecessors.
const Entry Block = 1

type block struct {
	first, last  Value
	preds, succs span
	pinned       bool
	removed      bool
}

// An Edge is one end of a control-flow edge. Two blocks may share several edges.
type Edge struct {
	Block Block // at the far end
	Index int32 // of this edge in that block's opposite list; for a successor, its phi operand

	// Weight, on a successor edge, is its likelihood against the block's other
	// successors. If all are zero, nothing is known.
	Weight uint32
}

// Weights for a branch that the programmer called likely or unlikely.
const (
	LikelyWeight   = 2000
	UnlikelyWeight = 1
)

// NumBlocks returns a bound on f's blocks: the size for a table indexed by them.
func (f *Func) NumBlocks() int { return len(f.blocks) }

// NewBlock adds an empty block.
func (f *Func) NewBlock() Block {
	f.epoch++
	f.blocks = dense.Append(f.blocks, block{})
	return Block(len(f.blocks) - 1)
}

// Pin marks b as the target of an edge that cannot be split.
func (f *Func) Pin(b Block) { f.blocks[b].pinned = true }

// IsPinned reports whether b is the target of an edge that cannot be split.
func (f *Func) IsPinned(b Block) bool { return f.blocks[b].pinned }

// IsRemoved reports whether b was removed.
func (f *Func) IsRemoved(b Block) bool { return f.blocks[b].removed }

// Preds returns the edges into b. The slice is valid until the CFG changes.
func (f *Func) Preds(b Block) []Edge { return f.edges.items(f.blocks[b].preds) }

// Succs returns the edges out of b, whose weights may be changed in place.
// The slice is valid until the CFG changes.
func (f *Func) Succs(b Block) []Edge { return f.edges.items(f.blocks[b].succs) }

// First returns the first instruction of b, or zero.
func (f *Func) First(b Block) Value { return f.blocks[b].first }

// Last returns the last instruction of b: its terminator, once it has one.
func (f *Func) Last(b Block) Value { return f.blocks[b].last }

// Next returns the instruction after v, or zero.
func (f *Func) Next(v Value) Value { return f.insts[v].next }

// Prev returns the instruction before v, or zero.
func (f *Func) Prev(v Value) Value { return f.insts[v].prev }

// FirstNonPhi returns the instruction that follows the phis of b, or zero.
func (f *Func) FirstNonPhi(b Block) Value {
	v := f.First(b)
	for f.Op(v) == Phi {
		v = f.Next(v)
	}
	return v
}

// Blocks yields the blocks in the order of their creation, also those added meanwhile.
func (f *Func) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b := Entry; int(b) < len(f.blocks); b++ {
			if !f.blocks[b].removed && !yield(b) {
				return
			}
		}
	}
}

// Insts yields the instructions of b in order. The loop may move the current
// one and remove any; what it inserts next to the current one is not visited.
func (f *Func) Insts(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.blocks[b].first; v != 0; {
			in := &f.insts[v]
			next := in.next
			if in.block != 0 && !yield(v) {
				return
			}
			v = next
		}
	}
}

// Phis yields the phis of b. The loop may remove the current one.
func (f *Func) Phis(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.blocks[b].first; f.insts[v].op == Phi; {
			next := f.insts[v].next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Values yields every instruction in the order of its creation, which is the
// fastest walk. Floating values are left out.
func (f *Func) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := Value(1); int(v) < len(f.insts); v++ {
			if f.insts[v].block != 0 && !yield(v) {
				return
			}
		}
	}
}

// Symbols yields the symbols whose address f has had, used or not; after
// compaction, just those that it uses.
func (f *Func) Symbols() iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) {
		for _, detail := range f.details {
			if sym, ok := detail.(*Symbol); ok && !yield(sym) {
				return
			}
		}
	}
}
