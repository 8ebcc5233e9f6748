// Checks that undefined behaviour may have made useless.
//
// This only finds the tests that have the shape of one: a null test of a pointer
// that was already used, or a test for overflow after the fact. Whether the
// optimizer really folds them, and only thanks to the assumption, is for the
// caller to try. Tests within macros are left out, as a macro is written for
// many uses.
//
// Needs: promoted locals. Cost: linear.

package opt

import "lucc/ir"

// A Suspect is a comparison, and the operation whose promise may decide it.
type Suspect struct{ Test, Cause ir.Value }

// SuspectChecks returns the suspect tests of f, and does not change it.
func SuspectChecks(f *ir.Func, s *Scratch) (suspects []Suspect) {
	dom := s.Dominators(f)
	usedBy := make([]ir.Value, f.NumValues()) // for a pointer, the outermost access through it so far
	isUsedAbove := func(ptr ir.Value, b ir.Block) bool { return usedBy[ptr] != 0 && dom.Dominates(f.Block(usedBy[ptr]), b) }
	for _, b := range dom.Preorder {
		for v := range f.Insts(b) {
			var cause ir.Value
			switch op := f.Op(v); {
			case (op == ir.Load || op == ir.Store) && !isUsedAbove(f.Arg(v, 0), b):
				usedBy[f.Arg(v, 0)] = v
			case !op.IsIntCompare() || f.Loc(v).Pos.InMacro():
			case op != ir.Eq && op != ir.Ne:
				cause = overflowBehind(f, v)
			case f.IsConst(f.Arg(v, 1), 0) && isUsedAbove(f.Arg(v, 0), b):
				cause = usedBy[f.Arg(v, 0)]
			case f.IsConst(f.Arg(v, 0), 0) && isUsedAbove(f.Arg(v, 1), b):
				cause = usedBy[f.Arg(v, 1)]
			}
			if cause != 0 {
				suspects = append(suspects, Suspect{v, cause})
			}
		}
	}
	return suspects
}

// overflowBehind returns the arithmetic whose result a comparison holds against its own operand, or tests for its sign.
func overflowBehind(f *ir.Func, test ir.Value) ir.Value {
	for i := range 2 {
		x, y := f.Arg(test, i), f.Arg(test, 1-i)
		switch {
		case cannotWrap(f, x) && (f.IsConst(y, 0) || f.Arg(x, 0) == y || f.NumArgs(x) > 1 && f.Arg(x, 1) == y):
			return x
		case f.Op(x) == ir.Abs && f.IsConst(y, 0):
			return x
		case f.Op(x) == ir.Phi && f.IsConst(y, 0):
			for _, arg := range f.Args(x) {
				if cannotWrap(f, arg) && !isDecrement(f, arg) && !isBoundedCounter(f, x, arg, test) {
					return arg
				}
			}
		}
	}
	return 0
}

// isDecrement reports whether v counts down, after which a test of the sign is ordinary.
func isDecrement(f *ir.Func, v ir.Value) bool {
	return f.Op(v) == ir.Sub || f.Op(v) == ir.Add && f.IsConst(f.Arg(v, 1), -1)
}

// isBoundedCounter reports whether a phi counts up by one in a loop that another test ends, most likely before it can overflow.
func isBoundedCounter(f *ir.Func, phi, step, test ir.Value) bool {
	end := f.Last(f.Block(phi))
	return f.Op(step) == ir.Add && f.IsConst(f.Arg(step, 1), 1) && (f.Op(end) != ir.Branch || f.Arg(end, 0) != test)
}

func cannotWrap(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.Neg, ir.Abs, ir.PtrAdd:
		return f.NoSignedWrap(v)
	}
	return false
}

// DropAssumptions defines signed overflow and accesses through null pointers in f.
func DropAssumptions(f *ir.Func) {
	f.Traits |= ir.NullIsValid
	for v := range f.Values() {
		if cannotWrap(f, v) {
			f.SetFlags(v, f.Flags(v)&^ir.NoSignedWrap)
		}
	}
}
