// Integers of up to 64 bits.

package fold

import (
	"math/bits"

	"lucc/ir"
)

// integer works on sign-extended operands of type t. The caller wraps the result.
func integer(op ir.Op, t ir.Type, x, y int64) (int64, Outcome) {
	ux, uy, width := t.Unsigned(x), t.Unsigned(y), uint64(t.Bits())
	switch op {
	case ir.Add, ir.PtrAdd:
		return x + y, Defined
	case ir.Sub:
		return x - y, Defined
	case ir.Mul:
		return x * y, Defined
	case ir.SMulHi:
		return signedHigh(t, x, y), Defined
	case ir.UMulHi:
		return int64(unsignedHigh(t, ux, uy)), Defined
	case ir.SDiv, ir.SRem, ir.UDiv, ir.URem:
		return divide(op, t, x, y)
	case ir.And:
		return x & y, Defined
	case ir.Or:
		return x | y, Defined
	case ir.Xor:
		return x ^ y, Defined
	case ir.Shl:
		return x << uy, poisonIf(uy >= width)
	case ir.LShr:
		return int64(ux >> uy), poisonIf(uy >= width)
	case ir.AShr:
		return x >> uy, poisonIf(uy >= width)
	case ir.RotL:
		return int64(ux<<(uy%width) | ux>>(width-uy%width)), Defined
	case ir.SMin:
		return min(x, y), Defined
	case ir.SMax:
		return max(x, y), Defined
	case ir.UMin:
		return int64(min(ux, uy)), Defined
	case ir.UMax:
		return int64(max(ux, uy)), Defined
	case ir.Neg:
		return -x, Defined
	case ir.Not:
		return ^x, Defined
	case ir.Abs:
		return max(x, -x), Defined
	case ir.Clz:
		return int64(t.Bits() - bits.Len64(ux)), poisonIf(x == 0)
	case ir.Ctz:
		return int64(bits.TrailingZeros64(ux)), poisonIf(x == 0)
	case ir.Popcount:
		return int64(bits.OnesCount64(ux)), Defined
	case ir.ByteSwap:
		return int64(bits.ReverseBytes64(ux) >> (64 - width)), Defined
	case ir.Trunc, ir.SExt, ir.PtrToInt, ir.IntToPtr:
		return x, Defined
	case ir.ZExt:
		return int64(ux), Defined
	}
	return predicate(op, t, x, y)
}

func predicate(op ir.Op, t ir.Type, x, y int64) (int64, Outcome) {
	ux, uy := t.Unsigned(x), t.Unsigned(y)
	switch sum, difference := t.Wrap(x+y), t.Wrap(x-y); op {
	case ir.SAddOverflows:
		return truth((sum^x)&(sum^y) < 0), Defined
	case ir.UAddOverflows:
		return truth(t.Unsigned(sum) < ux), Defined
	case ir.SSubOverflows:
		return truth((x^y)&(difference^x) < 0), Defined
	case ir.SMulOverflows:
		return truth(signedHigh(t, x, y) != t.Wrap(x*y)>>63), Defined
	case ir.UMulOverflows:
		return truth(unsignedHigh(t, ux, uy) != 0), Defined
	}
	if !op.IsIntCompare() {
		return 0, Unsupported
	}
	return truth(compares(op, x == y, x < y, ux < uy)), Defined
}

// compares decides an integer comparison from the order of its operands.
func compares(op ir.Op, equal, less, below bool) bool {
	switch op {
	case ir.Eq:
		return equal
	case ir.SLt:
		return less
	case ir.SLe:
		return less || equal
	case ir.ULt:
		return below
	case ir.ULe:
		return below || equal
	}
	return !compares(op.Negated(), equal, less, below)
}

func divide(op ir.Op, t ir.Type, x, y int64) (int64, Outcome) {
	switch {
	case y == 0:
		return 0, Undefined
	case op == ir.UDiv:
		return int64(t.Unsigned(x) / t.Unsigned(y)), Defined
	case op == ir.URem:
		return int64(t.Unsigned(x) % t.Unsigned(y)), Defined
	case y == -1 && x == -1<<(t.Bits()-1):
		return 0, Undefined
	case op == ir.SDiv:
		return x / y, Defined
	}
	return x % y, Defined
}

func unsignedHigh(t ir.Type, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high | low>>t.Bits()
}

func signedHigh(t ir.Type, x, y int64) int64 {
	if t.Bits() < 64 {
		return x * y >> t.Bits()
	}
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - x>>63&y - y>>63&x
}

func truth(holds bool) int64 {
	if holds {
		return -1
	}
	return 0
}

func poisonIf(broken bool) Outcome {
	if broken {
		return Poison
	}
	return Defined
}
