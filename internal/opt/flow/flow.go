// Package flow holds the passes that follow values along paths, and change
// the paths: constants, ranges, jump threading and tail calls.
//
// Each pass reports whether it changed the function. It may leave dead code
// and unreachable blocks behind.
package flow

import (
	"lucc/internal/analysis"
	"lucc/internal/opt"
	"lucc/ir"
)

// Scratch is the memory that one worker's flow passes borrow.
type Scratch struct {
	*opt.Scratch

	loops       analysis.Loops
	ranger      ranger
	threader    threader
	rehearsal   analysis.Rehearsal
	assumptions []assumption
	tails       []tail
}

// isTracked reports whether values of type t fit an Interval or an Arc.
func isTracked(t ir.Type) bool { return ir.Bool <= t && t <= ir.I64 || t == ir.Ptr }

// guard returns the condition that holds on an edge, given as a predecessor, and its truth there.
func guard(f *ir.Func, pred ir.Edge) (cond ir.Value, truth bool) {
	if last := f.Last(pred.Block); f.Op(last) == ir.Branch {
		return f.Arg(last, 0), pred.Index == 0
	}
	return 0, false
}

// comparison returns the operation that a condition with that truth asserts of
// its two operands, or Invalid if it does not compare tracked values.
func comparison(f *ir.Func, cond ir.Value, truth bool) ir.Op {
	op := f.Op(cond)
	switch {
	case !op.IsIntCompare() || !isTracked(f.Type(f.Arg(cond, 0))):
		return ir.Invalid
	case truth:
		return op
	}
	return op.Negated()
}

func boolBits(b bool) int64 {
	if b {
		return -1
	}
	return 0
}
