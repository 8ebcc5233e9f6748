// Arithmetic on intervals.

package analysis

import (
	"math"
	"math/bits"

	"lucc/ir"
)

// ExactResult returns the interval of an Add, Sub, Mul or Shl done without
// wrapping, with bounds beyond 64 bits clamped, and reports whether none was.
func ExactResult(op ir.Op, x, y Interval) (result Interval, fits bool) {
	fits = true
	clamp := func(value int64, overflowed, negative bool) int64 {
		if !overflowed {
			return value
		}
		fits = false
		if negative {
			return math.MinInt64
		}
		return math.MaxInt64
	}
	add := func(a, b int64) int64 { return clamp(a+b, (a+b > a) != (b > 0), b < 0) }
	sub := func(a, b int64) int64 { return clamp(a-b, (a-b < a) != (b > 0), b > 0) }
	mul := func(a, b int64) Interval {
		high, low := bits.Mul64(magnitude(a), magnitude(b))
		return Only(clamp(a*b, high != 0 || low > math.MaxInt64, (a < 0) != (b < 0)))
	}
	switch op {
	case ir.Add:
		result = Interval{add(x.Low, y.Low), add(x.High, y.High)}
	case ir.Sub:
		result = Interval{sub(x.Low, y.High), sub(x.High, y.Low)}
	case ir.Shl:
		if y.Low < 0 || y.High > 62 {
			return Whole(ir.I64), false
		}
		y = Interval{1 << y.Low, 1 << y.High}
		fallthrough
	default:
		result = mul(x.Low, y.Low).Union(mul(x.Low, y.High)).Union(mul(x.High, y.Low)).Union(mul(x.High, y.High))
	}
	return result, fits
}

func magnitude(x int64) uint64 {
	if x < 0 {
		return -uint64(x)
	}
	return uint64(x)
}

// Result returns an interval that holds the result of integer instruction v,
// given those of its operands. With one operand, y must equal x.
func Result(f *ir.Func, v ir.Value, x, y Interval) Interval {
	t := f.Type(v)
	whole := Whole(t)
	switch op := f.Op(v); op {
	case ir.Neg:
		op, x = ir.Sub, Only(0)
		fallthrough
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		exact, fits := ExactResult(op, x, y)
		if bounded := exact.Intersect(whole); !bounded.IsEmpty() && (fits && bounded == exact || f.NoSignedWrap(v)) {
			return bounded
		}
	case ir.And, ir.Or, ir.Xor, ir.Not, ir.LShr, ir.AShr:
		return bitwiseResult(op, t, x, y)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return divisionResult(op, t, x, y)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return extremeResult(op, x, y)
	case ir.Abs:
		if x.Low > whole.Low || f.NoSignedWrap(v) {
			return Interval{max(x.Low, 0), max(-max(x.Low, -whole.High), x.High)}
		}
	case ir.Clz, ir.Ctz:
		return Interval{0, int64(t.Bits()) - 1}
	case ir.Popcount:
		return Interval{0, int64(t.Bits())}
	case ir.ZExt:
		if from := f.Type(f.Arg(v, 0)); x.Low < 0 {
			return unsignedHull(x, from)
		}
		return x
	case ir.SExt, ir.Trunc:
		if whole.Covers(x) {
			return x
		}
	}
	return whole
}

// unsignedHull returns an interval for the values of x, which has some below zero,
// read as unsigned. The type must be narrower than 64 bits.
func unsignedHull(x Interval, t ir.Type) Interval {
	if x.High < 0 {
		return Interval{int64(t.Unsigned(x.Low)), int64(t.Unsigned(x.High))}
	}
	return Interval{0, int64(t.Unsigned(-1))}
}

func bitwiseResult(op ir.Op, t ir.Type, x, y Interval) Interval {
	shifts := Interval{0, int64(t.Bits()) - 1}
	if op == ir.LShr || op == ir.AShr {
		if y = y.Intersect(shifts); y.IsEmpty() {
			return Whole(t)
		}
	}
	switch {
	case op == ir.Not:
		return Interval{^x.High, ^x.Low}
	case op == ir.AShr, op == ir.LShr && x.Low >= 0:
		return Interval{min(x.Low>>y.Low, x.Low>>y.High), max(x.High>>y.Low, x.High>>y.High)}
	case op == ir.LShr:
		if y.Low > 0 {
			return Interval{0, int64(t.Unsigned(-1) >> y.Low)}
		}
	case op == ir.And && x.Low >= 0 && y.Low >= 0:
		return Interval{0, min(x.High, y.High)}
	case op == ir.And && x.Low >= 0:
		return Interval{0, x.High}
	case op == ir.And && y.Low >= 0:
		return Interval{0, y.High}
	case x.Low >= 0 && y.Low >= 0:
		result := Interval{0, int64(uint64(1)<<bits.Len64(uint64(x.High|y.High)) - 1)}
		if op == ir.Or {
			result.Low = max(x.Low, y.Low)
		}
		return result
	}
	return Whole(t)
}

func divisionResult(op ir.Op, t ir.Type, x, y Interval) Interval {
	switch {
	case y.Low < 0 || y.High == 0:
	case op == ir.SDiv, op == ir.UDiv && x.Low >= 0:
		least := max(y.Low, 1)
		return Interval{min(x.Low/least, x.Low/y.High), max(x.High/least, x.High/y.High)}
	case op == ir.UDiv && y.Low > 1:
		return Interval{0, int64(t.Unsigned(-1) / uint64(y.Low))}
	case op == ir.URem && x.Low < 0:
		return Interval{0, y.High - 1}
	case op != ir.UDiv:
		return Interval{max(min(x.Low, 0), 1-y.High), min(max(x.High, 0), y.High-1)}
	}
	if x.Low >= 0 && op != ir.SDiv {
		return Interval{0, x.High}
	}
	return Whole(t)
}

func extremeResult(op ir.Op, x, y Interval) Interval {
	natural := x.Low >= 0 && y.Low >= 0
	switch {
	case op == ir.SMin, op == ir.UMin && natural:
		return Interval{min(x.Low, y.Low), min(x.High, y.High)}
	case op == ir.SMax, op == ir.UMax && natural:
		return Interval{max(x.Low, y.Low), max(x.High, y.High)}
	case op == ir.UMin && x.Low >= 0:
		return Interval{0, x.High}
	case op == ir.UMin && y.Low >= 0:
		return Interval{0, y.High}
	}
	return x.Union(y)
}
