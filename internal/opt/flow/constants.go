// Constants that go round a loop.
//
// The simplifier must assume that a loop changes whatever it might. This pass
// assumes the opposite: that a phi which enters its loop as a constant stays
// one. It rehearses the function on those assumptions, drops the ones that a
// back edge contradicts, and tries again. What is left proves itself.
//
// Keeps: the CFG. Cost: linear; after a few rehearsals it gives up.

package flow

import (
	"slices"

	"lucc/ir"
)

const (
	maxRehearsals  = 3
	maxAssumptions = 64
)

// An assumption is that a phi always has the value of a constant.
type assumption struct {
	phi      ir.Value
	constant int64
}

// Constants replaces the phis that their loops never change.
func Constants(f *ir.Func, s *Scratch) (changed bool) {
	dom := s.Reachable(f)
	s.assumptions = s.assumptions[:0]
	for _, b := range dom.Blocks {
		for phi := range f.Phis(b) {
			if c, ok := s.startOf(f, dom, phi); ok && len(s.assumptions) < maxAssumptions {
				s.assumptions = append(s.assumptions, assumption{phi, c})
			}
		}
	}
	for round, settled := 0, false; !settled; round++ {
		count := len(s.assumptions)
		if count == 0 || round == maxRehearsals {
			return false
		}
		s.rehearsal.Reset(f)
		for _, a := range s.assumptions {
			s.rehearsal.SetPhi(a.phi, a.constant)
		}
		if s.rehearsal.Walk(dom.Blocks); s.rehearsal.Incomplete {
			return false
		}
		s.assumptions = slices.DeleteFunc(s.assumptions, func(a assumption) bool { return s.isContradicted(f, a) })
		settled = len(s.assumptions) == count
	}
	for _, a := range s.assumptions {
		if s.Allow("loop-constant", f, a.phi) {
			if s.Gate.Recording() {
				s.Gate.Describe("the loop never changes this variable")
			}
			f.Replace(a.phi, f.Int(f.Type(a.phi), a.constant))
			changed = true
		}
	}
	return changed
}

// startOf returns the constant that a loop's phi starts as, if only a choice among paths comes round to it.
func (s *Scratch) startOf(f *ir.Func, dom *ir.Dominators, phi ir.Value) (start int64, ok bool) {
	b, comesRound := f.Block(phi), false
	for i, pred := range f.Preds(b) {
		arg := f.Arg(phi, i)
		if dom.Position(pred.Block) >= dom.Position(b) {
			if comesRound = true; f.Op(arg) != ir.Phi && f.Op(arg) != ir.Select {
				return 0, false
			}
		} else if c, isConst := f.Const(arg); isConst {
			start, ok = c, true
		} else if j := slices.IndexFunc(s.assumptions, func(a assumption) bool { return a.phi == arg }); j >= 0 {
			start, ok = s.assumptions[j].constant, true
		} else {
			return 0, false
		}
	}
	return start, ok && comesRound
}

func (s *Scratch) isContradicted(f *ir.Func, a assumption) bool {
	for i, pred := range f.Preds(f.Block(a.phi)) {
		c, known := s.rehearsal.Value(f.Arg(a.phi, i))
		if s.rehearsal.CanTake(pred.Block, int(pred.Index)) && (!known || c != a.constant) {
			return true
		}
	}
	return false
}
