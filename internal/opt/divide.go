// Division by a constant, as multiplication by its reciprocal in fixed point.
//
// For a divisor d and a shift s, let m be 2^s/d rounded up and e = m*d - 2^s.
// Then x*m >> s is x/d for every x with x*e < 2^s. The smallest such s gives
// the smallest m. Types below 64 bits multiply in 64, where the product fits.

package opt

import (
	"math/bits"

	"lucc/internal/opt/rules"
	"lucc/ir"
)

// constantDivisor returns the divisor of v and its magnitude, if expanding the division pays.
func constantDivisor(f *ir.Func, v ir.Value) (divisor int64, magnitude uint64, ok bool) {
	t := f.Type(v)
	divisor, ok = f.Const(f.Arg(v, 1))
	if magnitude = t.Unsigned(divisor); f.Op(v) == ir.SDiv || f.Op(v) == ir.SRem {
		magnitude = t.Unsigned(max(divisor, -divisor))
	}
	fits := magnitude >= 2 && magnitude>>(t.Bits()-1) == 0
	return divisor, magnitude, ok && fits && (!f.Has(ir.OptimizeSize) || bits.OnesCount64(magnitude) == 1)
}

// DivideByConstant replaces a division or remainder by multiplications and
// shifts, if its divisor allows, and reports whether it did.
func DivideByConstant(f *ir.Func, v ir.Value) bool {
	divisor, magnitude, ok := constantDivisor(f, v)
	if !ok {
		return false
	}
	op, x := f.Op(v), f.Arg(v, 0)
	signed, isPower := op == ir.SDiv || op == ir.SRem, bits.OnesCount64(magnitude) == 1
	e := &editor{Builder: f.Before(v)}
	var quotient ir.Value
	switch {
	case f.Flags(v)&ir.Exact != 0:
		quotient = e.divideExactly(x, magnitude, signed)
	case signed && isPower:
		quotient = e.divideByPower(x, int64(bits.TrailingZeros64(magnitude)))
	case signed:
		quotient = e.divideSigned(x, magnitude)
	case isPower:
		quotient = e.shift(ir.LShr, x, int64(bits.TrailingZeros64(magnitude)))
	default:
		quotient = e.divideUnsigned(x, magnitude)
	}
	switch {
	case op == ir.SRem || op == ir.URem:
		f.Replace(v, e.binary(ir.Sub, x, e.withConst(ir.Mul, quotient, int64(magnitude))))
	case signed && divisor < 0:
		f.Replace(v, e.Unary(ir.Neg, 0, quotient))
	default:
		f.Replace(v, quotient)
	}
	return true
}

// reciprocalOf finds m and s, of at least least, for dividends of up to width
// bits. The divisor is no power of two. If m needs 65 bits, it lacks the highest.
func reciprocalOf(divisor uint64, width, least int) (m uint64, s int, overflows bool) {
	// Long division of 2^s, one bit at a time.
	for remainder := uint64(1); ; s++ {
		if s >= least && s >= width && divisor-remainder <= 1<<(s-width) {
			return m + 1, s, overflows
		}
		overflows = overflows || m>>63 != 0
		if m, remainder = 2*m, 2*remainder; remainder >= divisor {
			m, remainder = m+1, remainder-divisor
		}
	}
}

func (e *editor) divideUnsigned(x ir.Value, divisor uint64) ir.Value {
	t := e.Func.Type(x)
	if t != ir.I64 {
		wide := e.convert(ir.ZExt, ir.I64, x)
		m, s, _ := reciprocalOf(divisor, t.Bits(), 0)
		if bits.Len64(m)+t.Bits() > 64 {
			return e.convert(ir.Trunc, t, e.withConst(ir.UMulHi, wide, int64(m<<(64-s))))
		}
		return e.convert(ir.Trunc, t, e.shift(ir.LShr, e.withConst(ir.Mul, wide, int64(m)), int64(s)))
	}
	m, s, overflows := reciprocalOf(divisor, 64, 64)
	if twos := bits.TrailingZeros64(divisor); overflows && twos > 0 {
		x = e.shift(ir.LShr, x, int64(twos))
		m, s, overflows = reciprocalOf(divisor>>twos, 64-twos, 64)
	}
	high := e.withConst(ir.UMulHi, x, int64(m))
	if !overflows {
		return e.shift(ir.LShr, high, int64(s-64))
	}
	mean := e.binary(ir.Add, e.shift(ir.LShr, e.binary(ir.Sub, x, high), 1), high)
	return e.shift(ir.LShr, mean, int64(s-65))
}

// divideSigned rounds down, and then adds one for a negative dividend.
func (e *editor) divideSigned(x ir.Value, divisor uint64) ir.Value {
	t := e.Func.Type(x)
	var floor ir.Value
	if t == ir.I64 {
		m, s, _ := reciprocalOf(divisor, 63, 64)
		high := e.withConst(ir.SMulHi, x, int64(m))
		if int64(m) < 0 {
			high = e.binary(ir.Add, high, x)
		}
		floor = e.shift(ir.AShr, high, int64(s-64))
	} else {
		m, s, _ := reciprocalOf(divisor, t.Bits()-1, 0)
		product := e.withConst(ir.Mul, e.convert(ir.SExt, ir.I64, x), int64(m))
		floor = e.convert(ir.Trunc, t, e.shift(ir.AShr, product, int64(s)))
	}
	return e.binary(ir.Sub, floor, e.shift(ir.AShr, x, int64(t.Bits()-1)))
}

// divideByPower biases a negative dividend, so that the shift rounds towards zero.
func (e *editor) divideByPower(x ir.Value, log int64) ir.Value {
	width := int64(e.Func.Type(x).Bits())
	bias := e.shift(ir.LShr, e.shift(ir.AShr, x, width-1), width-log)
	return e.shift(ir.AShr, e.binary(ir.Add, x, bias), log)
}

// divideExactly multiplies by the inverse of the divisor's odd part, modulo 2^64.
func (e *editor) divideExactly(x ir.Value, divisor uint64, signed bool) ir.Value {
	twos := bits.TrailingZeros64(divisor)
	shift := ir.LShr
	if signed {
		shift = ir.AShr
	}
	return e.withConst(ir.Mul, e.shift(shift, x, int64(twos)), rules.Inverse(int64(divisor>>twos)))
}

// shareDivision computes a remainder from the quotient of the same operands,
// whichever of the two comes first. It returns what stands for v, or zero.
func (w *walk) shareDivision(v ir.Value) ir.Value {
	const toRemainder = ir.SRem - ir.SDiv
	f := w.f
	op, t, x, y := f.Op(v), f.Type(v), f.Arg(v, 0), f.Arg(v, 1)
	if f.Op(y) == ir.Const {
		return 0 // once expanded, the two share their product anyway
	}
	partner := op + toRemainder
	if op >= ir.SRem {
		partner = op - toRemainder
	}
	other := *w.bucket(hashOf(partner, t, f.Args(v)))
	if f.Op(other) != partner || f.Arg(other, 0) != x || f.Arg(other, 1) != y || f.Flags(other)|f.Flags(v) != 0 ||
		!w.explain("share-division", f, v, "one division gives both the quotient and the remainder") {
		return 0
	}
	quotient, remainder := other, v
	if op < ir.SRem {
		quotient, remainder = v, other
		*w.bucket(hashOf(partner, t, f.Args(v))) = w.values[other].next
		f.MoveBefore(v, other)
	}
	b := f.Before(remainder)
	w.replace(remainder, b.Binary(ir.Sub, 0, x, b.Binary(ir.Mul, 0, quotient, y)))
	return f.Resolve(v)
}
