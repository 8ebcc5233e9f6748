// Package opt holds the scalar passes, a file each, and what all passes share.
//
// A pass takes a function and the worker's [Scratch]. It accepts any valid
// function, unreachable blocks included, and leaves a valid one. Package
// compile decides their order.
package opt

import (
	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/diag"
	"lucc/internal/machine"
	"lucc/ir"
)

// A Pass transforms one function.
type Pass func(f *ir.Func, s *Scratch)

// Scratch is one worker's context, and the memory that its passes borrow.
// Set the exported fields; the rest is ready to use when zero.
type Scratch struct {
	Module *ir.Module
	Target machine.Target
	Gate   *diag.Gate // of the function at hand

	dominators ir.Dominators
	dominated  *ir.Func // the function and epoch that dominators describes
	epoch      uint64

	aliases analysis.Aliases
	memory  analysis.Memory
	updater Updater
	seen    dense.Set[ir.Value]
	values  []ir.Value
	uses    []int32

	suspects          []ir.Value // for DeadCode
	leaders, lastEdge []int32    // for simplifySwitch

	walk     walk
	promoter promoter
	sweeper  storeSweeper
	partial  partial
	sinker   sinker
}

// Dominators returns the dominators and block order of f. They are computed
// again only if the CFG has changed, and then overwrite the earlier result.
func (s *Scratch) Dominators(f *ir.Func) *ir.Dominators {
	if s.dominated != f || s.epoch != f.Epoch() {
		s.dominators.Compute(f)
		s.dominated, s.epoch = f, f.Epoch()
	}
	return &s.dominators
}

// Reachable removes the blocks of f that cannot be reached, and returns its dominators.
func (s *Scratch) Reachable(f *ir.Func) *ir.Dominators {
	dom := s.Dominators(f)
	for b := range f.Blocks() {
		if !dom.Reachable(b) {
			f.RemoveBlock(b)
		}
	}
	s.epoch = f.Epoch() // those blocks were never in the tree
	return dom
}

// Aliases starts a new alias analysis of f, which must have no unreachable blocks.
func (s *Scratch) Aliases(f *ir.Func) *analysis.Aliases {
	s.aliases.Reset(f)
	return &s.aliases
}

// Allow asks the gate whether the named change may be made to v.
func (s *Scratch) Allow(name string, f *ir.Func, v ir.Value) bool {
	return s.Gate.Allow(name, f.Loc(v).Pos)
}

// explain is Allow for a change that a user would want to hear of.
func (s *Scratch) explain(name string, f *ir.Func, v ir.Value, sentence string) bool {
	if !s.Allow(name, f, v) {
		return false
	}
	if s.Gate.Recording() {
		s.Gate.Describe("%s", sentence)
	}
	return true
}

// CountUses returns the number of uses of each value.
func (s *Scratch) CountUses(f *ir.Func) []int32 {
	s.uses = dense.Zeroed(s.uses, f.NumValues())
	for v := range f.Values() {
		for _, arg := range f.Args(v) {
			s.uses[arg]++
		}
	}
	return s.uses
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
