// Sinking steps within a block.
//
// A step adds a constant to a value. It is moved down to its first user, or to
// the end of the block, so that the old value is mostly dead by then: the step
// can then overwrite it, and a loop's counter needs no copy. A step that the
// block's branch tests comes last, and so leaves its flags for the branch.
//
// Cost: linear; it is part of the selector's survey.

package back

import "lucc/ir"

func isStep(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	return (op == ir.Add || op == ir.PtrAdd) && f.Op(f.Arg(v, 1)) == ir.Const
}

// endsBlock reports whether v is a terminator, or the comparison just ahead of a branch.
func endsBlock(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	return op.IsTerminator() || op.IsIntCompare() && f.Op(f.Next(v)) == ir.Branch
}

// sinkSteps is called for each instruction in order. It puts the waiting steps that are due ahead of v.
func (s *Selector) sinkSteps(v ir.Value) {
	f := s.f
	if len(s.steps) > 0 {
		isLast := endsBlock(f, v)
		if isLast {
			for _, step := range s.steps {
				if s.values[step].usage&sinking != 0 {
					s.moveStep(step, v)
				}
			}
		}
		for _, arg := range f.Args(v) {
			if state := &s.values[arg]; state.usage&sinking != 0 {
				state.usage &^= sinking
				s.moveStep(arg, v)
			}
		}
		if isLast {
			for _, step := range s.steps {
				s.values[step].usage &^= sinking
			}
			s.steps = s.steps[:0]
		}
	}
	if isStep(f, v) {
		s.values[v].usage |= sinking
		s.steps = append(s.steps, v)
	}
}

func (s *Selector) moveStep(step, before ir.Value) {
	s.f.MoveBefore(step, before)
	s.values[step].epoch = s.values[before].epoch
}

// maxStepDistance is how far ahead of a branch StepFrom looks.
const maxStepDistance = 4

// StepFrom returns a step from pointer that lives on past Root, if Root is a
// branch. An access by the branch can go through the step, and let pointer die.
func (s *Selector) StepFrom(pointer ir.Value) (step ir.Value, distance int64) {
	f := s.f
	if !s.optimize || f.Op(s.Root) != ir.Branch {
		return 0, 0
	}
	for v, i := f.Prev(s.Root), 0; v != 0 && i < maxStepDistance; v, i = f.Prev(v), i+1 {
		if isStep(f, v) && f.Arg(v, 0) == pointer && s.values[v].usage&InPhi != 0 {
			distance, _ = f.Const(f.Arg(v, 1))
			return v, distance
		}
	}
	return 0, 0
}
