// Closed forms, and the deletion of loops.
//
// A counted loop without effects matters only for what its last iteration
// computes. If each of its phis has a formula for that iteration, the phis
// become those formulas and the body runs once; dead code elimination then
// takes whatever nothing uses. Counters have formulas, and so do their sums.
//
// Cost: linear.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

// Delete reduces each innermost loop that allows it to its last iteration.
func Delete(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) {
		return false
	}
	for c := range s.cycles {
		count, counted := c.Count()
		if !counted || !s.loops.IsInnermost(c.Loop) || !s.hasOneExit(c) || !s.isIdle(c) {
			continue
		}
		if !s.allow("delete-loop", f.Last(c.Latch), "removed the loop: its results have a formula, or are unused") {
			continue
		}
		at := s.preheaderEnd(c)
		repeats := count.EmitRepeats(at)
		s.values = s.values[:0]
		for phi := range f.Phis(c.Header) {
			s.values = append(s.values, s.emitLast(c, at, phi, repeats))
		}
		for _, last := range s.values {
			f.Replace(f.First(c.Header), last)
		}
		f.JumpTo(c.Latch, count.Exit)
		changed = true
	}
	return changed
}

// isIdle reports whether a loop has no effects, and only phis with formulas.
func (s *Scratch) isIdle(c *analysis.Cycle) bool {
	f := s.f
	for v := range s.insts(c.Loop) {
		switch op := f.Op(v); {
		case op == ir.Phi && f.Block(v) == c.Header:
			if _, ok := s.increment(c, v); !ok {
				return false
			}
		case op != ir.Jump && op != ir.Branch && op != ir.Switch && f.HasEffect(v):
			return false
		}
	}
	return true
}

// increment returns what each iteration adds to a phi, if that has a stride.
func (s *Scratch) increment(c *analysis.Cycle, phi ir.Value) (ir.Value, bool) {
	f, next := s.f, s.f.Arg(phi, c.Back)
	if op := f.Op(next); op != ir.Add && op != ir.PtrAdd || f.Type(phi).IsWide() || f.Type(phi) == ir.Bool {
		return 0, false
	}
	base, increment := f.Arg(next, 0), f.Arg(next, 1)
	if increment == phi {
		base, increment = increment, base
	}
	_, linear := c.Stride(increment)
	return increment, linear && base == phi
}

// emitLast adds code that computes a phi after n repeats: start + n*first + n(n-1)/2*stride.
func (s *Scratch) emitLast(c *analysis.Cycle, at *ir.Builder, phi, n ir.Value) ir.Value {
	f := s.f
	increment, _ := s.increment(c, phi)
	t := f.Type(increment)
	sum := at.Binary(ir.Mul, 0, at.Resize(ir.ZExt, t, n), c.EmitFirst(at, increment))
	if stride, _ := c.Stride(increment); stride != 0 {
		// Halving whichever of n and n-1 is even keeps the product from losing its top bit.
		one := f.Int(ir.I64, 1)
		odd := at.Binary(ir.Or, 0, at.Binary(ir.Sub, 0, n, one), one)
		pairs := at.Resize(ir.ZExt, t, at.Binary(ir.Mul, 0, at.Binary(ir.LShr, 0, n, one), odd))
		sum = at.Binary(ir.Add, 0, sum, at.Binary(ir.Mul, 0, pairs, f.Int(t, stride)))
	}
	return at.Binary(f.Op(f.Arg(phi, c.Back)), 0, f.Arg(phi, c.Entry), sum)
}
