// Clean-up of the control-flow graph.
//
// Branches with a known outcome become jumps, edges skip the blocks that do
// nothing, and a block joins its only predecessor. Empty blocks are taken from
// the end of the function backwards, so that each edge moves only once. A
// pinned block is never skipped or joined to its predecessor.
//
// Cost: linear in edges and phi operands.

package opt

import (
	"slices"
	"sort"

	"lucc/ir"
)

// CleanCFG removes unreachable blocks and needless jumps.
func CleanCFG(f *ir.Func, s *Scratch) {
	for b := range f.Blocks() {
		foldTerminator(f, s, b)
	}
	dom := s.Reachable(f)
	for _, b := range slices.Backward(dom.Blocks) {
		simplifyChoice(f, s, b)
		if canSkip(f, dom, b) && s.Allow("skip-block", f, f.Last(b)) {
			skip(f, b)
		}
	}
	for _, b := range dom.Blocks {
		if f.IsRemoved(b) {
			continue
		}
		if b != ir.Entry && len(f.Preds(b)) == 0 && f.Op(f.First(b)) == ir.Unreachable {
			f.RemoveBlock(b)
			continue
		}
		for canAbsorb(f, b) && s.Allow("join-blocks", f, f.Last(b)) {
			f.Absorb(b)
		}
	}
}

// chosenSuccessor returns the successor that a block's constant condition selects.
func chosenSuccessor(f *ir.Func, b ir.Block) (int, bool) {
	last := f.Last(b)
	if op := f.Op(last); op != ir.Branch && op != ir.Switch {
		return 0, false
	}
	x, ok := f.Const(f.Arg(last, 0))
	if !ok && f.Op(f.Arg(last, 0)) != ir.Poison {
		return 0, false
	}
	if f.Op(last) == ir.Branch {
		return int(1 + x), true
	}
	cases := f.Cases(last)
	if i := sort.Search(len(cases), func(i int) bool { return cases[i].High >= x }); i < len(cases) && cases[i].Low <= x {
		return cases[i].Succ, true
	}
	return 0, true
}

// foldTerminator turns a choice on a constant into a jump, and reports whether it did.
func foldTerminator(f *ir.Func, s *Scratch, b ir.Block) bool {
	succ, ok := chosenSuccessor(f, b)
	if !ok || !s.explain("constant-branch", f, f.Last(b), "this branch always goes the same way") {
		return false
	}
	f.JumpTo(b, succ)
	return true
}

// sameEdge reports whether two successor edges lead to one block with the same phi operands.
func sameEdge(f *ir.Func, x, y ir.Edge) bool {
	if x.Block != y.Block {
		return false
	}
	for phi := range f.Phis(x.Block) {
		if f.Arg(phi, int(x.Index)) != f.Arg(phi, int(y.Index)) {
			return false
		}
	}
	return true
}

// simplifyChoice removes the successors of b that need no edge of their own.
func simplifyChoice(f *ir.Func, s *Scratch, b ir.Block) {
	last, succs := f.Last(b), f.Succs(b)
	switch f.Op(last) {
	case ir.Branch:
		isImpossible := func(i int) bool { return f.Op(f.First(succs[i].Block)) == ir.Unreachable }
		if (sameEdge(f, succs[0], succs[1]) || isImpossible(1)) && s.Allow("needless-branch", f, last) {
			f.JumpTo(b, 0)
		} else if isImpossible(0) && s.Allow("needless-branch", f, last) {
			f.JumpTo(b, 1)
		}
	case ir.Switch:
		simplifySwitch(f, s, b)
	}
}

// canSkip reports whether b's predecessors may go straight to its successor.
func canSkip(f *ir.Func, dom *ir.Dominators, b ir.Block) bool {
	if b == ir.Entry || f.Op(f.FirstNonPhi(b)) != ir.Jump || f.IsPinned(b) || f.Succs(b)[0].Block == b {
		return false
	}
	// If b dominates nothing, only its successor's phis can use its own.
	return f.Op(f.First(b)) != ir.Phi || len(dom.Subtree(b)) == 1
}

func skip(f *ir.Func, b ir.Block) {
	exit := f.Succs(b)[0]
	for preds := f.Preds(b); len(preds) > 0; preds = f.Preds(b) {
		last := len(preds) - 1
		for phi := range f.Phis(exit.Block) {
			arg := f.Arg(phi, int(exit.Index))
			if f.Block(arg) == b {
				arg = f.Arg(arg, last)
			}
			f.AddArg(phi, arg)
		}
		f.Redirect(preds[last].Block, int(preds[last].Index), exit.Block)
	}
	f.RemoveBlock(b)
}

func canAbsorb(f *ir.Func, b ir.Block) bool {
	if f.Op(f.Last(b)) != ir.Jump {
		return false
	}
	next := f.Succs(b)[0].Block
	return next != b && len(f.Preds(next)) == 1 && !f.IsPinned(next)
}
