// Loop rotation.
//
// A loop that tests at its top gets a copy of that test before it, and the
// original becomes its end. An iteration then takes one jump instead of two,
// and the body is known to run whenever the loop is entered, which is what
// lets loads be hoisted.
//
// Cost: linear.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

// maxTestSize bounds the instructions of a header that is copied.
const maxTestSize = 16

// Rotate moves the test of each loop to its end. Unlike the other passes, it
// reports whether the function has any loop.
func Rotate(f *ir.Func, s *Scratch) bool {
	if !s.find(f) {
		return false
	}
	var chosen []ir.Edge
	for l := range s.reducible {
		if s.shouldRotate(l) {
			chosen = append(chosen, s.entry(l))
		}
	}
	s.repairer.Begin(f)
	for _, entry := range chosen {
		header := f.Succs(entry.Block)[entry.Index].Block
		if s.allow("rotate", f.Last(header), "moved the loop's test to its end") {
			s.rotate(header, entry)
		}
	}
	s.repairer.Repair(f, s.Scratch)
	return true
}

func (s *Scratch) shouldRotate(l analysis.Loop) bool {
	f, header := s.f, s.loops.Header(l)
	if !s.exits(l, header) || f.Has(ir.CallsSetjmp) {
		return false
	}
	latches, exitingLatches := 0, 0
	for _, pred := range f.Preds(header) {
		if pred.Block == header {
			return false
		}
		if s.loops.Contains(l, pred.Block) {
			latches++
			if s.exits(l, pred.Block) {
				exitingLatches++
			}
		}
	}
	if latches == 1 && exitingLatches == 1 {
		return false
	}
	size := analysis.BlocksSize(f, header)
	if f.Has(ir.OptimizeSize) {
		return size <= 2 && s.isFirstTestKnown(l)
	}
	return size <= maxTestSize
}

// exits reports whether b ends in a Branch that can leave l.
func (s *Scratch) exits(l analysis.Loop, b ir.Block) bool {
	succs := s.f.Succs(b)
	return s.f.Op(s.f.Last(b)) == ir.Branch && s.loops.Contains(l, succs[0].Block) != s.loops.Contains(l, succs[1].Block)
}

// isFirstTestKnown reports whether the copy of the header's test would fold away.
func (s *Scratch) isFirstTestKnown(l analysis.Loop) bool {
	f, header := s.f, s.loops.Blocks(l)[:1]
	s.rehearsal.Reset(f)
	s.takeOperands(s.entry(l))
	s.assumeConstants(header[0])
	s.rehearsal.Walk(header)
	return !s.rehearsal.CanTake(header[0], 0) || !s.rehearsal.CanTake(header[0], 1)
}

// assumeConstants gives the next rehearsal those of s.values that are constants, for the phis of header.
func (s *Scratch) assumeConstants(header ir.Block) (found bool) {
	i := 0
	for phi := range s.f.Phis(header) {
		if c, ok := s.f.Const(s.values[i]); ok {
			s.rehearsal.SetPhi(phi, c)
			found = true
		}
		i++
	}
	return found
}

func (s *Scratch) rotate(header ir.Block, entry ir.Edge) {
	f := s.f
	s.cloner.Begin(f, f)
	s.cloner.Blocks([]ir.Block{header})
	s.repairer.AddBlocks(f, &s.cloner, header)
	s.divert(entry, s.cloner.Block(header))
}
