// Floats. F32 arithmetic is done in F64 and rounded again, which for these
// operations gives the correctly rounded result.

package fold

import (
	"math"

	"lucc/ir"
)

// Float returns the number that the bits of an F32 or F64 stand for.
func Float(t ir.Type, bits int64) float64 {
	if t == ir.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

// FloatBits rounds x to an F32 or F64. Every NaN becomes the same one, since hosts differ.
func FloatBits(t ir.Type, x float64) int64 {
	switch {
	case t == ir.F32 && math.IsNaN(x):
		return 0x7fc00000
	case t == ir.F32:
		return t.Wrap(int64(math.Float32bits(float32(x))))
	case math.IsNaN(x):
		return 0x7ff8 << 48
	}
	return int64(math.Float64bits(x))
}

func floating(op ir.Op, t, from ir.Type, x, y int64) (int64, Outcome) {
	if t.IsWide() || from.IsWide() || t == ir.F16 || from == ir.F16 {
		return 0, Unsupported
	}
	a, b, sign := Float(from, x), Float(from, y), int64(-1)<<(t.Bits()-1)
	switch op {
	case ir.FAdd:
		return FloatBits(t, a+b), Defined
	case ir.FSub:
		return FloatBits(t, a-b), Defined
	case ir.FMul:
		return FloatBits(t, a*b), Defined
	case ir.FDiv:
		return FloatBits(t, a/b), Defined
	case ir.FSqrt:
		return FloatBits(t, math.Sqrt(a)), Defined
	case ir.FConvert:
		return FloatBits(t, a), Defined
	case ir.FNeg:
		return x ^ sign, Defined
	case ir.FAbs:
		return x &^ sign, Defined
	case ir.FCopySign:
		return x&^sign | y&sign, Defined
	case ir.FEq:
		return truth(a == b), Defined
	case ir.FNe:
		return truth(a != b), Defined
	case ir.FLt:
		return truth(a < b), Defined
	case ir.FLe:
		return truth(a <= b), Defined
	case ir.FUnordered:
		return truth(math.IsNaN(a) || math.IsNaN(b)), Defined
	case ir.SToF:
		return fromInteger(t, x), Defined
	case ir.UToF:
		return fromInteger(t, from.Unsigned(x)), Defined
	case ir.FToS:
		limit := math.Ldexp(1, t.Bits()-1)
		return int64(a), poisonIf(!(-limit <= math.Trunc(a) && a < limit))
	case ir.FToU:
		return int64(uint64(math.Trunc(a))), poisonIf(!(-1 < a && a < math.Ldexp(1, t.Bits())))
	}
	return 0, Unsupported
}

// fromInteger rounds once: going through F64 could round twice.
func fromInteger[T int64 | uint64](t ir.Type, x T) int64 {
	if t == ir.F32 {
		return FloatBits(t, float64(float32(x)))
	}
	return FloatBits(t, float64(x))
}

// rounds reports whether an operation with a float result may round or raise an exception.
func rounds(op ir.Op) bool {
	return ir.FAdd <= op && op <= ir.FDiv || op == ir.FSqrt || ir.FConvert <= op && op <= ir.UToF
}

// keepsEnvironment reports whether folding an operation that rounds is safe. A
// NaN is left to the target, and an infinity too unless one went in, since the
// program may test the exception that came with it.
func keepsEnvironment(f *ir.Func, op ir.Op, t, from ir.Type, x, result Bits) bool {
	if f.Has(ir.RoundingMath) && (op != ir.FConvert || t != ir.F64) {
		return false
	}
	value := Float(t, result.Low)
	return !math.IsNaN(value) && (!math.IsInf(value, 0) || math.IsInf(Float(from, x.Low), 0))
}
