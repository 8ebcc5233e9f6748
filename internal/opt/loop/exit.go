// Replacement of exit tests.
//
// Keeps: the CFG, but for preheaders. Cost: linear.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

// ExitTests removes a counter that only ends its loop, by testing another one instead.
func ExitTests(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) || f.Has(ir.OptimizeSize) {
		return false
	}
	s.countUses()
	for c := range s.cycles {
		count, ok := c.Count()
		if !ok || !s.loops.IsInnermost(c.Loop) || !s.isOnlyTested(&count) {
			continue
		}
		if count.Op == ir.Ne && count.Step != 1 && count.Step != -1 {
			continue // it may miss its limit, if the loop is sure to end in another way
		}
		if _, known := count.Repeats(f); !known && !count.Guarded && count.Op != ir.Ne {
			continue // working out the end would cost more than a short loop saves
		}
		other, step := s.otherCounter(c, &count)
		if step == 0 || !s.allow("exit-test", count.Compare, "removed a counter that served only to end the loop") {
			continue
		}
		at := s.preheaderEnd(c)
		trips := at.Binary(ir.Add, 0, count.EmitRepeats(at), f.Int(ir.I64, 1))
		end := at.Binary(f.Op(other.Next), 0, other.Start, emitScaled(at, trips, step))
		f.SetFlags(other.Next, 0) // its last value may be out of bounds, and is now tested
		branch := f.Last(c.Latch)
		at = new(f.Before(branch))
		f.SetArg(branch, 0, at.Compare([...]ir.Op{ir.Eq, ir.Ne}[count.Exit], other.Next, end))
		changed = true
	}
	return changed
}

func (s *Scratch) isOnlyTested(count *analysis.Count) bool {
	iv := count.Induction
	return s.uses[iv.Phi]+s.uses[iv.Next] == 3 && s.uses[count.Compare] == 1
}

// otherCounter returns a 64-bit counter that cannot come to its last value early, and its step; or else zero.
func (s *Scratch) otherCounter(c *analysis.Cycle, count *analysis.Count) (analysis.Induction, int64) {
	const maxStep = 1 << 20
	f := s.f
	for phi := range f.Phis(c.Header) {
		iv, ok := c.Induction(phi)
		if !ok || phi == count.Induction.Phi || f.Type(phi).Bits() != 64 || f.Op(iv.Start) == ir.Poison {
			continue
		}
		// With other exits, a 64-bit count may be more than the loop could ever run.
		step, ok := f.Const(iv.Step)
		isShort := f.Type(count.Limit).Bits() <= 32 || f.NoSignedWrap(iv.Next) && s.hasOneExit(c)
		if ok && -maxStep < step && step < maxStep && (isShort || step&1 != 0) {
			return iv, step
		}
	}
	return analysis.Induction{}, 0
}
