// Package fold is the arithmetic of the IR, shared by the optimizer's constant
// folding and by the interpreter. Results never depend on the host.
package fold

import "lucc/ir"

// Bits is a scalar constant. One of up to 64 bits is sign-extended in Low, as
// an ir.Const is, and has zero in High.
type Bits struct{ Low, High int64 }

// An Outcome says whether an operation gave a value.
type Outcome uint8

// The outcomes.
const (
	Defined     Outcome = iota
	Poison              // the result is poison
	Undefined           // running it is undefined behaviour
	Unsupported         // not arithmetic, or in a float format other than F32 and F64
)

// Scalar applies an operation without flags to constants of up to 64 bits. The
// operands have type from and the result type t. It reports whether there is a result.
func Scalar(op ir.Op, t, from ir.Type, x, y int64) (int64, bool) {
	result, outcome := Apply(op, t, from, Bits{Low: x}, Bits{Low: y})
	return result.Low, outcome == Defined
}

// Apply is like Scalar for constants of up to 128 bits. A unary operation ignores y.
func Apply(op ir.Op, t, from ir.Type, x, y Bits) (Bits, Outcome) {
	var result int64
	var outcome Outcome
	switch {
	case op == ir.Bitcast || op == ir.Freeze:
		return x, Defined
	case t.IsFloat() || from.IsFloat():
		result, outcome = floating(op, t, from, x.Low, y.Low)
	case t == ir.I128 || from == ir.I128:
		return wide(op, t, from, x, y)
	default:
		result, outcome = integer(op, from, x.Low, y.Low)
	}
	return Bits{Low: t.Wrap(result)}, outcome
}

// Of returns the bits of a scalar constant of f. Poison counts as zero.
func Of(f *ir.Func, v ir.Value) (Bits, bool) {
	switch f.Op(v) {
	case ir.Const:
		x, _ := f.Const(v)
		return Bits{Low: x}, true
	case ir.WideConst:
		low, high := f.WideBits(v)
		return Bits{int64(low), int64(high)}, !f.Type(v).IsVector()
	}
	return Bits{}, f.Op(v) == ir.Poison && !f.Type(v).IsVector()
}

// Inst returns the constant that a scalar instruction computes, or zero if
// that takes running it. Broken promises are ignored: it never returns poison.
func Inst(f *ir.Func, v ir.Value) ir.Value {
	op, t := f.Op(v), f.Type(v)
	if op < ir.Add || op > ir.PtrAdd && op != ir.Freeze || t.IsVector() {
		return 0
	}
	operand := f.Arg(v, 0)
	x, ok := Of(f, operand)
	var y Bits
	if ok && op.Arity() == 2 {
		y, ok = Of(f, f.Arg(v, 1))
	}
	if !ok {
		return 0
	}
	from := f.Type(operand)
	result, outcome := Apply(op, t, from, x, y)
	if outcome != Defined || t.IsFloat() && rounds(op) && !keepsEnvironment(f, op, t, from, x, result) {
		return 0
	}
	return f.Wide(t, uint64(result.Low), uint64(result.High))
}

// Breaks reports whether an integer operation that gave a result broke a promise of its flags.
func Breaks(op ir.Op, flags ir.Flags, from ir.Type, x, y Bits) bool {
	apply := func(op ir.Op, x, y Bits) Bits {
		t := from
		if op.IsCompare() || ir.SAddOverflows <= op && op <= ir.UMulOverflows {
			t = ir.Bool
		}
		result, _ := Apply(op, t, from, x, y)
		return result
	}
	signed, unsigned := flags&ir.NoSignedWrap != 0, flags&ir.NoUnsignedWrap != 0
	nonzero := func(op ir.Op) bool { return apply(op, x, y) != Bits{} }
	loses := func(there, back ir.Op) bool { return apply(back, apply(there, x, y), y) != x }
	switch exact := flags&ir.Exact != 0; op {
	case ir.Neg:
		return Breaks(ir.Sub, flags, from, Bits{}, x)
	case ir.Abs:
		return signed && Breaks(ir.Neg, ir.NoSignedWrap, from, x, y)
	case ir.Add:
		return signed && nonzero(ir.SAddOverflows) || unsigned && nonzero(ir.UAddOverflows)
	case ir.Sub:
		return signed && nonzero(ir.SSubOverflows) || unsigned && nonzero(ir.ULt)
	case ir.Mul:
		return signed && nonzero(ir.SMulOverflows) || unsigned && nonzero(ir.UMulOverflows)
	case ir.Shl:
		return signed && loses(ir.Shl, ir.AShr) || unsigned && loses(ir.Shl, ir.LShr)
	case ir.LShr, ir.AShr:
		return exact && loses(op, ir.Shl)
	case ir.SDiv, ir.UDiv:
		return exact && loses(op, ir.Mul)
	case ir.Or:
		return exact && nonzero(ir.And)
	case ir.ZExt:
		return unsigned && apply(ir.SLt, x, Bits{}) != Bits{}
	}
	return false
}
