// Package opt holds the scalar passes, a file each, and what all passes share.
//
// A pass takes a function and the worker's [Scratch]. It accepts any valid
// function, unreachable blocks included, and leaves a valid one. Package
// compile decides their order.
package opt

import (
	"lucc/internal/diag"
	"lucc/ir"
)

// A Pass transforms one function.
type Pass func(f *ir.Func, s *Scratch)

// Scratch is one worker's context, and the memory that its passes borrow.
// Set the exported fields; the rest is ready to use when zero.
type Scratch struct {
	Module *ir.Module
	Gate   *diag.Gate // of the function at hand

	dominators ir.Dominators
	updater    Updater
}

// Dominators returns the dominators and block order of f. They are computed
// again only if the CFG has changed, and then overwrite the earlier result.
func (s *Scratch) Dominators(f *ir.Func) *ir.Dominators {
	s.dominators.Compute(f)
	return &s.dominators
}

// Allow asks the gate whether the named change may be made to v.
func (s *Scratch) Allow(name string, f *ir.Func, v ir.Value) bool {
	return s.Gate.Allow(name, f.Loc(v).Pos)
}
