// The last touches to loops, for the sake of the register allocator.
//
// A counter needs one register only if its old value is dead when the new one
// is made. So the counter advances as late as it can, and what would use the
// old value after that, the loop's test or the code at its exit, uses the new.
//
// Cost: linear.

package loop

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

// maxDelay bounds the instructions that an increment moves past.
const maxDelay = 200

// SplitExits puts a block on each edge that hands a phi something which a loop
// computes only for that purpose, so that the computation can sink there.
func SplitExits(f *ir.Func, s *Scratch) (changed bool) {
	if !s.survey(f) {
		return false
	}
	s.countUses()
	for _, b := range s.loops.Order {
		l := s.loops.Of(b)
		for i := 0; l != 0 && i < len(f.Succs(b)); i++ {
			succ := f.Succs(b)[i]
			if s.loops.Contains(l, succ.Block) || len(f.Preds(succ.Block)) == 1 {
				continue
			}
			s.takeOperands(ir.Edge{Block: b, Index: int32(i)})
			canSink := func(v ir.Value) bool { return s.uses[v] == 1 && s.loops.Contains(l, f.Block(v)) && f.CanSpeculate(v) }
			if slices.ContainsFunc(s.values, canSink) && s.Allow("split-exit", f, f.Last(b)) {
				f.SplitEdge(b, i)
				changed = true
			}
		}
	}
	return changed
}

// DelayCounters keeps the old and the new value of each counter from being needed at once.
func DelayCounters(f *ir.Func, s *Scratch) (changed bool) {
	if !s.survey(f) {
		return false
	}
	s.findLatches()
	for c := range s.cycles {
		for phi := range f.Phis(c.Header) {
			iv, ok := c.Induction(phi)
			if !ok || !s.Allow("delay-counter", f, iv.Next) {
				continue
			}
			if s.latches[iv.Next] == c.Latch && f.Block(iv.Next) != c.Latch && s.loops.Of(c.Latch) == c.Loop {
				f.MoveBefore(iv.Next, f.FirstNonPhi(c.Latch))
			}
			s.delay(iv)
			s.useAtExit(c, iv)
			changed = true
		}
	}
	return changed
}

// findLatches records the latch of each counter's next value, if that dominates all its uses.
func (s *Scratch) findLatches() {
	f, dom := s.f, s.Dominators(s.f)
	s.latches = dense.Zeroed(s.latches, f.NumValues())
	found := false
	for c := range s.cycles {
		for phi := range f.Phis(c.Header) {
			if iv, ok := c.Induction(phi); ok && f.Block(iv.Next) != c.Latch && !f.IsPinned(c.Latch) {
				s.latches[iv.Next], found = c.Latch, true
			}
		}
	}
	for v := ir.Value(1); found && int(v) < f.NumValues(); v++ {
		for i := 0; f.Block(v) != 0 && i < f.NumArgs(v); i++ {
			arg, at := f.Arg(v, i), f.Block(v)
			if f.Op(v) == ir.Phi {
				at = f.Preds(at)[i].Block
			}
			if latch := s.latches[arg]; latch != 0 && !dom.Dominates(latch, at) {
				s.latches[arg] = 0
			}
		}
	}
}

// delay moves an increment down its block to its first user, or to the test that ends the block.
func (s *Scratch) delay(iv analysis.Induction) {
	f := s.f
	v := f.Next(iv.Next)
	for distance := 0; !f.Op(v).IsTerminator() && !slices.Contains(f.Args(v), iv.Next); distance++ {
		if f.Op(v).IsCompare() && f.Op(f.Next(v)) == ir.Branch || distance >= maxDelay && f.Op(v) != ir.Proj {
			break
		}
		v = f.Next(v)
	}
	f.MoveBefore(iv.Next, v)
	if op := f.Op(v); op != ir.Eq && op != ir.Ne || f.Arg(v, 0) != iv.Phi || f.Type(iv.Phi) == ir.Ptr {
		return
	}
	step, stepKnown := f.Const(iv.Step)
	if limit, ok := f.Const(f.Arg(v, 1)); ok && stepKnown {
		f.SetFlags(iv.Next, 0) // it may wrap after the last iteration, and is now tested
		f.SetArgs(v, iv.Next, f.Int(f.Type(iv.Phi), limit+step))
	}
}

// useAtExit makes the block after the latch work out a counter's old value from its new one.
func (s *Scratch) useAtExit(c *analysis.Cycle, iv analysis.Induction) {
	f := s.f
	step, ok := f.Const(iv.Step)
	if !ok || f.Op(f.Last(c.Latch)) != ir.Branch {
		return
	}
	exit := f.Succs(c.Latch)[1-f.Preds(c.Header)[c.Back].Index].Block
	if len(f.Preds(exit)) != 1 || s.loops.Contains(c.Loop, exit) {
		return
	}
	var old ir.Value
	for v, distance := f.FirstNonPhi(exit), 0; v != 0 && distance < maxDelay; v, distance = f.Next(v), distance+1 {
		for i := range f.NumArgs(v) {
			if f.Arg(v, i) != iv.Phi {
				continue
			}
			if old == 0 {
				at := f.Before(v)
				old = at.Binary(f.Op(iv.Next), 0, iv.Next, f.Int(f.Type(iv.Step), -step))
				f.SetFlags(iv.Next, 0)
			}
			f.SetArg(v, i, old)
		}
	}
}
