// The loops that package vector gets to see.

package loop

import "lucc/ir"

// Vectorize turns counted innermost loops into vector loops.
func Vectorize(f *ir.Func, s *Scratch) bool { return s.vectorize(f, false) }

// VectorizeShort takes only the loops that would otherwise be unrolled fully, and leave no remainder.
func VectorizeShort(f *ir.Func, s *Scratch) bool { return s.vectorize(f, true) }

// VectorizeStraight turns runs of alike statements into vector ones.
func VectorizeStraight(f *ir.Func, s *Scratch) bool { return s.vectorizer.Straight(f, s.Scratch) }

func (s *Scratch) vectorize(f *ir.Func, onlyShort bool) (changed bool) {
	if f.Has(ir.OptimizeSize) || !s.find(f) {
		return false
	}
	s.repairer.Begin(f)
	s.vectorizer.Begin(f, s.Scratch, &s.loops, &s.repairer)
	for c := range s.cycles {
		count, counted := c.Count()
		if !counted || !s.loops.IsInnermost(c.Loop) || !s.hasOneExit(c) {
			continue
		}
		if repeats, known := count.Repeats(f); onlyShort && (!known || repeats >= maxIterations || (repeats+1)%4 != 0) {
			continue
		}
		s.promiseNoWrap(c)
		changed = s.vectorizer.Loop(c, count) || changed
	}
	s.repairer.Repair(f, s.Scratch)
	return changed
}
