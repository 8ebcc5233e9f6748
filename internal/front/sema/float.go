// Floating-point arithmetic on constants, exact for every format.
//
// An operation is done in math/big with spare bits, rounding toward zero and
// noting whether anything was lost, so that the only real rounding is to
// nearest even in the target format. The host's arithmetic is used only for
// conversions, whose results are the same everywhere.

package sema

import (
	"math"
	"math/big"
	"strconv"

	"lucc/internal/front/ast"
)

// workingPrecision exceeds that of every format by more than two bits.
const workingPrecision = 128

type floatClass uint8

const (
	notANumber floatClass = iota // in the order of __builtin_fpclassify's arguments
	infinite
	normal
	subnormal
	zero
)

// A floatLayout gives the widths of a format's fields.
type floatLayout struct {
	precision int // significant bits, the leading one included
	stored    int // bits below the exponent
	exponent  int
}

var floatLayouts = [...]floatLayout{
	ast.Binary16: {11, 10, 5}, ast.Binary32: {24, 23, 8}, ast.Binary64: {53, 52, 11},
	ast.Extended80: {64, 64, 15}, ast.Binary128: {113, 112, 15},
}

func (l floatLayout) maxExponent() int { return 1<<l.exponent - 1 }

// ulpExponent returns the exponent of the last place of a number with the given exponent field.
func (l floatLayout) ulpExponent(field int) int {
	return max(field, 1) - l.maxExponent()/2 - (l.precision - 1)
}

// An unpacked number is ±significand × 2^exponent. A NaN keeps its payload in significand.
type unpacked struct {
	class       floatClass
	negative    bool
	exponent    int
	significand *big.Int
}

func bitsToBig(b ast.FloatBits) *big.Int {
	x := new(big.Int).SetUint64(b.Hi)
	return x.Or(x.Lsh(x, 64), new(big.Int).SetUint64(b.Lo))
}

func bigToBits(x *big.Int) ast.FloatBits {
	return ast.FloatBits{Lo: lowBits(x, 64).Uint64(), Hi: lowBits(new(big.Int).Rsh(x, 64), 64).Uint64()}
}

// signBit returns the sign bit of a format, in place.
func signBit(format ast.FloatFormat) ast.FloatBits {
	at := uint(floatLayouts[format].stored + floatLayouts[format].exponent)
	return ast.FloatBits{Lo: 1 << at, Hi: 1 << (at - 64)}
}

func isNegative(format ast.FloatFormat, b ast.FloatBits) bool {
	sign := signBit(format)
	return b.Lo&sign.Lo|b.Hi&sign.Hi != 0
}

func withSignBit(format ast.FloatFormat, b ast.FloatBits, negative bool) ast.FloatBits {
	if sign := signBit(format); isNegative(format, b) != negative {
		return ast.FloatBits{Lo: b.Lo ^ sign.Lo, Hi: b.Hi ^ sign.Hi}
	}
	return b
}

func unpack(format ast.FloatFormat, b ast.FloatBits) unpacked {
	l, x := floatLayouts[format], bitsToBig(b)
	f := unpacked{class: normal, negative: isNegative(format, b), significand: lowBits(x, l.precision-1)}
	field := int(x.Rsh(x, uint(l.stored)).Int64()) & l.maxExponent()
	f.exponent = l.ulpExponent(field)
	switch empty := f.significand.Sign() == 0; {
	case field == l.maxExponent() && empty:
		f.class = infinite
	case field == l.maxExponent():
		f.class = notANumber
	case field == 0 && empty:
		f.class = zero
	case field == 0:
		f.class = subnormal
	default:
		f.significand.SetBit(f.significand, l.precision-1, 1)
	}
	return f
}

// big returns f, which is not a NaN.
func (f unpacked) big() *big.Float {
	x := new(big.Float).SetInt(f.significand)
	if x.SetMantExp(x, f.exponent); f.class == infinite {
		x.SetInf(false)
	}
	if f.negative {
		x.Neg(x)
	}
	return x
}

// assemble packs an exponent field and the bits below the leading one.
func assemble(format ast.FloatFormat, negative bool, field int, fraction *big.Int) ast.FloatBits {
	l := floatLayouts[format]
	x := big.NewInt(int64(field))
	x.Or(x.Lsh(x, uint(l.stored)), lowBits(fraction, l.precision-1))
	if l.stored == l.precision && field != 0 {
		x.SetBit(x, l.precision-1, 1)
	}
	return withSignBit(format, bigToBits(x), negative)
}

func makeNaN(format ast.FloatFormat, negative, quiet bool, payload *big.Int) ast.FloatBits {
	l := floatLayouts[format]
	fraction := lowBits(payload, l.precision-2)
	if quiet {
		fraction.SetBit(fraction, l.precision-2, 1)
	} else if fraction.Sign() == 0 {
		fraction.SetBit(fraction, l.precision-3, 1)
	}
	return assemble(format, negative, l.maxExponent(), fraction)
}

// round rounds x to a format. If x is not exact, it must have been rounded
// toward zero at the working precision, and still carry its accuracy.
func round(format ast.FloatFormat, x *big.Float) ast.FloatBits {
	l, negative := floatLayouts[format], x.Signbit()
	sticky := x.Acc() != big.Exact
	field := x.MantExp(nil) - 1 + l.maxExponent()/2
	switch {
	case x.IsInf() || x.Sign() != 0 && field >= l.maxExponent():
		return assemble(format, negative, l.maxExponent(), new(big.Int))
	case x.Sign() == 0:
		return assemble(format, negative, 0, new(big.Int))
	}
	// Count in halves of the last place, so that the low bit says which way to go.
	halves, accuracy := new(big.Float).SetMantExp(x, 1-l.ulpExponent(field)).Int(nil)
	halves.Abs(halves)
	up := halves.Bit(0) == 1 && (sticky || accuracy != big.Exact || halves.Bit(1) == 1)
	significand := halves.Add(halves.Rsh(halves, 1), big.NewInt(boolToInt(up)))
	// The leading bits are 0 for a subnormal, 1 for a normal, and 2 after a carry.
	leading := int(new(big.Int).Rsh(significand, uint(l.precision-1)).Int64())
	return assemble(format, negative, max(field, 1)-1+leading, significand)
}

func workingFloat() *big.Float { return new(big.Float).SetPrec(workingPrecision).SetMode(big.ToZero) }

// EncodeFloat returns v, which is not a NaN, rounded to a format.
func EncodeFloat(format ast.FloatFormat, v float64) ast.FloatBits {
	switch {
	case format == ast.Binary64:
		return ast.FloatBits{Lo: math.Float64bits(v)}
	case format == ast.Binary32 && math.Abs(v) <= math.MaxFloat32:
		return ast.FloatBits{Lo: uint64(math.Float32bits(float32(v)))}
	}
	return round(format, big.NewFloat(v))
}

// hostFloat returns b as a float64, if it is one and is not a NaN.
func hostFloat(format ast.FloatFormat, b ast.FloatBits) (float64, bool) {
	v := math.NaN()
	switch format {
	case ast.Binary32:
		v = float64(math.Float32frombits(uint32(b.Lo)))
	case ast.Binary64:
		v = math.Float64frombits(b.Lo)
	}
	return v, !math.IsNaN(v)
}

func classify(format ast.FloatFormat, b ast.FloatBits) floatClass {
	if v, ok := hostFloat(format, b); ok && math.Abs(v) >= 1e-30 && !math.IsInf(v, 0) {
		return normal
	} else if ok && v == 0 {
		return zero
	}
	return unpack(format, b).class
}

// parseFloat rounds the well-formed constant digits to a format.
func parseFloat(format ast.FloatFormat, digits string) ast.FloatBits {
	if format == ast.Binary32 || format == ast.Binary64 {
		v, _ := strconv.ParseFloat(digits, format.Size()*8) // out of range gives infinity, as wanted
		return EncodeFloat(format, v)
	}
	if exact, ok := new(big.Rat).SetString(digits); ok {
		return round(format, workingFloat().SetRat(exact))
	}
	// The exponent is so far out of range that any format gives the same answer.
	v, _ := strconv.ParseFloat(digits, 64)
	return EncodeFloat(format, v)
}

func convertFloat(from, to ast.FloatFormat, b ast.FloatBits) ast.FloatBits {
	if from == to {
		return b
	}
	if v, ok := hostFloat(from, b); ok {
		return EncodeFloat(to, v)
	}
	f := unpack(from, b)
	if f.class != notANumber {
		return round(to, f.big())
	}
	payload := f.significand.Lsh(f.significand, uint(floatLayouts[to].precision))
	return makeNaN(to, f.negative, true, payload.Rsh(payload, uint(floatLayouts[from].precision)))
}

// floatBinary applies one of Add to Div. The outcome is undefined if the
// operation raises the invalid, divide-by-zero or overflow exception.
func floatBinary(op ast.Op, format ast.FloatFormat, a, b ast.FloatBits) (ast.FloatBits, outcome) {
	x, y := unpack(format, a), unpack(format, b)
	for _, f := range [...]unpacked{x, y} {
		if f.class == notANumber {
			return makeNaN(format, f.negative, true, f.significand), exact
		}
	}
	both := func(p, q floatClass) bool { return x.class == p && y.class == q }
	invalid := false
	switch op {
	case ast.Add, ast.Sub:
		invalid = both(infinite, infinite) && (x.negative == y.negative) == (op == ast.Sub)
	case ast.Mul:
		invalid = both(infinite, zero) || both(zero, infinite)
	case ast.Div:
		invalid = both(infinite, infinite) || both(zero, zero)
	}
	if invalid {
		return makeNaN(format, false, true, new(big.Int)), undefined
	}
	z := workingFloat()
	switch op {
	case ast.Add:
		z.Add(x.big(), y.big())
	case ast.Sub:
		z.Sub(x.big(), y.big())
	case ast.Mul:
		z.Mul(x.big(), y.big())
	default:
		z.Quo(x.big(), y.big())
	}
	result := round(format, z)
	if classify(format, result) == infinite && x.class != infinite && y.class != infinite {
		return result, undefined
	}
	return result, exact
}

// compareFloats orders a and b, unless one is a NaN.
func compareFloats(format ast.FloatFormat, a, b ast.FloatBits) (order int, ordered bool) {
	x, y := unpack(format, a), unpack(format, b)
	if x.class == notANumber || y.class == notANumber {
		return 0, false
	}
	return x.big().Cmp(y.big()), true
}

// floatToInt converts toward zero. A value out of range gives the nearest one in range.
func floatToInt(u *ast.Unit, format ast.FloatFormat, b ast.FloatBits, t ast.Type) (Value, outcome) {
	f := unpack(format, b)
	if f.class == notANumber {
		return fromBig(u, new(big.Int), t), undefined
	}
	if f.class != infinite {
		x, _ := f.big().Int(nil)
		if v := fromBig(u, x, t); toBig(u, v, t).Cmp(x) == 0 {
			return v, exact
		}
	}
	limit := powerOfTwo(u.Bits(t) - int(boolToInt(u.IsSigned(t))))
	if !f.negative {
		limit.Sub(limit, big.NewInt(1))
	}
	return fromBig(u, limit, t), undefined
}
