package analysis

import (
	"slices"

	"lucc/ir"
)

// Taken returns the successor that a Branch or Switch goes to when its operand is the constant c.
func Taken(f *ir.Func, terminator ir.Value, c int64) int {
	if f.Op(terminator) == ir.Branch {
		if c != 0 {
			return 0
		}
		return 1
	}
	cases := f.Cases(terminator)
	i, found := slices.BinarySearchFunc(cases, c, func(candidate ir.Case, c int64) int {
		switch {
		case candidate.High < c:
			return -1
		case candidate.Low > c:
			return 1
		}
		return 0
	})
	if !found {
		return 0
	}
	return cases[i].Succ
}
