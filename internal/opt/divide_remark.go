package opt

import "lucc/ir"

// expandDivision replaces a division by a constant, and says what took its place.
func expandDivision(f *ir.Func, s *Scratch, v ir.Value) {
	divisor, _, ok := constantDivisor(f, v)
	if !ok || !s.Allow("divide-by-constant", f, v) {
		return
	}
	op, pos, isExact, first := f.Op(v), f.Loc(v).Pos, f.Flags(v)&ir.Exact != 0, ir.Value(f.NumValues())
	if DivideByConstant(f, v); !s.Gate.Recording() {
		return
	}
	what := "division"
	if op == ir.SRem || op == ir.URem {
		what = "remainder"
	}
	magnitude := max(divisor, -divisor)
	if magnitude&(magnitude-1) == 0 {
		s.Gate.Describe("%s by %d became shifts", what, divisor)
		if !isExact && (op == ir.SDiv || op == ir.SRem) {
			s.Gate.Miss("signed-division", pos, "%s by %d needs a correction for negative values; make the operand unsigned if it never is", what, divisor)
		}
		return
	}
	for w := first; int(w) < f.NumValues(); w++ {
		if op := f.Op(w); op == ir.Mul || op == ir.SMulHi || op == ir.UMulHi {
			multiplier, _ := f.Const(f.Arg(w, 1))
			s.Gate.Describe("%s by %d became a multiplication by %#x", what, divisor, f.Type(w).Unsigned(multiplier))
			return
		}
	}
}
