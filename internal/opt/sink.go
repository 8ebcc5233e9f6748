// Sinking.
//
// A value that only one side of a branch uses is computed there. Going
// backwards, each instruction sees where its users ended up. It moves only
// through blocks that have a single predecessor, so it never enters a loop or
// runs more often. A load moves only where no write lies in its way.
//
// May split edges. Cost: linear; climbs of the dominator tree are bounded.

package opt

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

const (
	maxClimb       = 32
	minSharedExits = 4
)

type sinker struct {
	dom    *ir.Dominators
	needed []ir.Block // by value: a block that dominates its uses so far
	uses   []int32    // by value
	blocks []sinkBlock
}

type sinkBlock struct {
	head   ir.Block // the nearest dominator that is a join, or the entry
	writes bool
}

// Sink moves computations to the paths that need them.
func Sink(f *ir.Func, s *Scratch) {
	k := &s.sinker
	if k.dom = s.Reachable(f); len(k.dom.Blocks) == 1 {
		return
	}
	k.needed = dense.Zeroed(k.needed, f.NumValues())
	k.uses = dense.Zeroed(k.uses, f.NumValues())
	k.blocks = dense.Zeroed(k.blocks, f.NumBlocks())
	for _, b := range k.dom.Blocks {
		preds := f.Preds(b)
		if k.blocks[b].head = b; len(preds) == 1 && !f.IsPinned(b) {
			k.blocks[b].head = k.blocks[preds[0].Block].head
		}
		for phi := range f.Phis(b) {
			for i, arg := range f.Args(phi) {
				k.use(f, arg, preds[i].Block)
			}
		}
	}
	for _, b := range slices.Backward(k.dom.Blocks) {
		k.sinkFrom(f, s, b)
	}
	for _, b := range k.dom.Blocks {
		if len(f.Preds(b)) >= minSharedExits {
			k.sinkOntoEdges(f, s, b)
		}
	}
}

// sinkOntoEdges serves a join that a chain of tests can leave to at many points.
// What only one of those exits needs is computed on its edge.
func (k *sinker) sinkOntoEdges(f *ir.Func, s *Scratch, join ir.Block) {
	for phi := range f.Phis(join) {
		for i := range f.NumArgs(phi) {
			v, pred := f.Arg(phi, i), f.Preds(join)[i]
			if f.Block(v) != pred.Block || k.uses[v] != 1 || f.Op(f.Last(pred.Block)) != ir.Branch || !f.CanSpeculate(v) {
				continue
			}
			onward := f.Succs(pred.Block)[1-pred.Index].Block
			if len(f.Preds(onward)) == 1 && k.dom.Position(pred.Block) < k.dom.Position(join) && s.Allow("sink", f, v) {
				f.MoveBefore(v, f.Last(f.SplitEdge(pred.Block, int(pred.Index))))
			}
		}
	}
}

func (k *sinker) sinkFrom(f *ir.Func, s *Scratch, b ir.Block) {
	for v := f.Last(b); v != 0 && f.Op(v) != ir.Phi; {
		previous, op := f.Prev(v), f.Op(v)
		if target := k.target(f, v, b); target != b && s.Allow("sink", f, v) {
			f.MoveBefore(v, f.FirstNonPhi(target))
		}
		for _, arg := range f.Args(v) {
			k.use(f, arg, f.Block(v))
		}
		if op >= ir.Load && (f.WritesMemory(v) || op == ir.Load && f.HasEffect(v)) {
			k.blocks[b].writes = true
		}
		v = previous
	}
}

func (k *sinker) use(f *ir.Func, v ir.Value, user ir.Block) {
	k.uses[v]++
	home, needed := f.Block(v), &k.needed[v]
	switch {
	case home == 0 || *needed == home:
	case *needed == 0 || user == home:
		*needed = user
	default:
		for climbed := 0; !k.dom.Dominates(*needed, user); climbed++ {
			if *needed = k.dom.Parent(*needed); climbed == maxClimb {
				*needed = home
			}
		}
	}
}

// target returns the block where v belongs.
func (k *sinker) target(f *ir.Func, v ir.Value, home ir.Block) ir.Block {
	op, target := f.Op(v), k.needed[v]
	isLoad := op == ir.Load && f.Flags(v).IsPlain() && !k.blocks[home].writes
	if target == 0 || target == home || !isLoad && !f.CanSpeculate(v) && !op.IsDivision() {
		return home
	}
	for b, climbed := target, 0; b != home; climbed++ {
		if climbed == maxClimb {
			return home
		}
		parent := k.dom.Parent(b)
		if k.blocks[b].head == b || isLoad && parent != home && k.blocks[parent].writes {
			target = parent
		}
		b = parent
	}
	return target
}
