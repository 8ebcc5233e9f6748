// Unswitching: a loop with an invariant test becomes two, one for each outcome.
//
// Cost: linear in the code made; each run copies a small innermost loop once.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

const maxUnswitchedSize = 80

// Unswitch moves one invariant test out of each innermost loop.
func Unswitch(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) || f.Has(ir.OptimizeSize) {
		return false
	}
	s.repairer.Begin(f)
	for l := range s.reducible {
		if !s.loops.IsInnermost(l) || !s.canCopy(l) {
			continue
		}
		b := s.findInvariantTest(l)
		if b == 0 {
			continue
		}
		if analysis.BlocksSize(f, s.loops.Blocks(l)...) > maxUnswitchedSize {
			if s.Gate.Recording() {
				s.Gate.Miss("unswitch", f.Loc(f.Last(b)).Pos, "this test does not change, but its loop is too large to copy")
			}
		} else if s.allow("unswitch", f.Last(b), "made a loop for each outcome of this test") {
			s.unswitch(l, b)
			changed = true
		}
	}
	s.repairer.Repair(f, s.Scratch)
	return changed
}

// findInvariantTest returns a block of l whose Branch tests a value from outside, or compares two.
func (s *Scratch) findInvariantTest(l analysis.Loop) ir.Block {
	f := s.f
	outside := func(v ir.Value) bool { return !s.loops.Contains(l, f.Block(v)) }
	for _, b := range s.loops.Blocks(l) {
		if f.Op(f.Last(b)) != ir.Branch {
			continue
		}
		if cond := f.Arg(f.Last(b), 0); outside(cond) || f.Op(cond).IsCompare() && outside(f.Arg(cond, 0)) && outside(f.Arg(cond, 1)) {
			return b
		}
	}
	return 0
}

func (s *Scratch) unswitch(l analysis.Loop, test ir.Block) {
	f, header, entry := s.f, s.loops.Header(l), s.entry(l)
	jump, cond := f.Last(entry.Block), f.Arg(f.Last(test), 0)
	s.copyLoop(l)
	// The loop might never have come to the test, so what it tests may be poison.
	at := f.Before(jump)
	if op := f.Op(cond); op.IsCompare() {
		cond = at.Compare(op, at.Unary(ir.Freeze, 0, f.Arg(cond, 0)), at.Unary(ir.Freeze, 0, f.Arg(cond, 1)))
	} else {
		cond = at.Unary(ir.Freeze, 0, cond)
	}
	f.Rewrite(jump, ir.Branch, 0, cond)
	s.takeOperands(entry)
	f.AddEdge(entry.Block, s.cloner.Block(header), 0)
	s.addOperands(s.cloner.Block(header))
	f.JumpTo(test, 0)
	f.JumpTo(s.cloner.Block(test), 1)
}
