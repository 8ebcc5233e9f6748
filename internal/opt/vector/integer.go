// Integer arithmetic in narrow lanes, and the idioms that only narrow lanes have.

package vector

import (
	"math"
	"math/bits"

	"lucc/ir"
)

func (z *Vectorizer) integer(v ir.Value, t ir.Type) ir.Value {
	f := z.f
	switch op := f.Op(v); op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Neg, ir.Not:
		return z.alike(v, t, 0)
	case ir.Mul:
		return z.multiply(v, t)
	case ir.Shl, ir.LShr, ir.AShr:
		return z.shift(v, t)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return z.extreme(v, t)
	case ir.Abs:
		return z.absolute(v, t)
	case ir.SDiv:
		if c, ok := f.Const(f.Arg(v, 1)); ok && c > 1 && c&(c-1) == 0 {
			return z.resize(ir.Trunc, t, z.divideByShift(f.Arg(v, 0), int64(bits.TrailingZeros64(uint64(c)))))
		}
	case ir.RotL:
		if f.Op(f.Arg(v, 1)) == ir.Const {
			return z.resize(ir.Trunc, t, z.alike(v, f.Type(v), 0))
		}
	}
	return z.fail(t)
}

func (z *Vectorizer) withConstant(op ir.Op, x ir.Value, c int64) ir.Value {
	return z.build.body.Binary(op, 0, x, z.constant(z.f.Type(x).Elem(), c))
}

// multiply prefers 16-bit lanes, where multiplication is cheapest.
func (z *Vectorizer) multiply(v ir.Value, t ir.Type) ir.Value {
	f, b := z.f, &z.build
	for _, extension := range [...]ir.Op{ir.ZExt, ir.SExt} {
		if t > ir.I16 && z.fits(v, extension, ir.I16) {
			return z.resize(extension, t, z.vector(v, ir.I16))
		}
	}
	for i, high := range [...]ir.Op{ir.UMulHi, ir.SMulHi} {
		if t == ir.I32 && z.isShortProduct(v, ir.ZExt+ir.Op(i)) {
			x, y := z.vector(f.Arg(v, 0), ir.I16), z.vector(f.Arg(v, 1), ir.I16)
			lanes := make([]uint8, 2*b.lanes)
			for lane := range lanes {
				lanes[lane] = uint8(lane/2 + lane%2*b.lanes)
			}
			return b.body.Convert(ir.Bitcast, z.vectorOf(t), b.body.Shuffle(z.vector(v, ir.I16), b.body.Binary(high, 0, x, y), lanes))
		}
	}
	return z.alike(v, t, 0)
}

func (z *Vectorizer) shift(v ir.Value, t ir.Type) ir.Value {
	f := z.f
	op, own, x := f.Op(v), f.Type(v), f.Arg(v, 0)
	count, isConst := f.Const(f.Arg(v, 1))
	switch {
	case !isConst || uint64(count) >= uint64(own.Bits()):
		// A lane that is masked off may have too large a count.
		return z.resize(ir.Trunc, t, z.build.body.Unary(ir.Freeze, 0, z.alike(v, own, 0)))
	case op == ir.Shl && count >= int64(t.Bits()):
		return z.constant(t, 0)
	case op == ir.Shl:
		return z.withConstant(op, z.vector(x, t), count)
	}
	if average := z.average(x, count); average != 0 {
		return z.resize(ir.ZExt, t, average)
	}
	lane, extension := z.exactLane(op == ir.AShr, x, x)
	if extension == ir.ZExt {
		op = ir.LShr
	}
	// The bits that are wanted may all lie within a type that is narrower still.
	for narrow := max(t, ir.I16); narrow < lane; narrow++ {
		if int(count)+t.Bits() <= narrow.Bits() {
			lane, op = narrow, ir.LShr
		}
	}
	if count >= int64(lane.Bits()) || lane == ir.I8 && t > ir.I8 {
		lane, op = own, f.Op(v)
	}
	return z.resize(extension, t, z.withConstant(op, z.vector(x, lane), count))
}

// average builds (a + b + 1) >> 1 without the wider lanes that the sum needs, if that is what sum >> count is.
func (z *Vectorizer) average(sum ir.Value, count int64) ir.Value {
	f, at := z.f, &z.build.body
	isSum := func(v ir.Value) bool { return f.Op(v) == ir.Add && !z.cycle.IsInvariant(v) }
	if count != 1 || !isSum(sum) || !f.IsConst(f.Arg(sum, 1), 1) || !isSum(f.Arg(sum, 0)) {
		return 0
	}
	a, b := f.Arg(f.Arg(sum, 0), 0), f.Arg(f.Arg(sum, 0), 1)
	lane, extension := z.exactLane(false, a, b)
	if extension != ir.ZExt || lane > ir.I16 {
		return 0
	}
	x, y := z.vector(a, lane), z.vector(b, lane)
	first := f.NumValues()
	result := at.Binary(ir.Sub, 0, at.Binary(ir.Or, 0, x, y), z.withConstant(ir.LShr, at.Binary(ir.Xor, 0, x, y), 1))
	z.markFused(first, result)
	return result
}

func (z *Vectorizer) extreme(v ir.Value, t ir.Type) ir.Value {
	f := z.f
	op, x, y := f.Op(v), f.Arg(v, 0), f.Arg(v, 1)
	if saturated := z.saturated(v); saturated != 0 {
		return z.resize(ir.ZExt, t, saturated)
	}
	if clamped := z.clamped(v); clamped != 0 {
		return z.resize(ir.SExt, t, clamped)
	}
	lane, extension := z.exactLane(op <= ir.SMax, x, y)
	if extension == ir.ZExt && op <= ir.SMax {
		op += ir.UMin - ir.SMin
	}
	return z.resize(extension, t, z.build.body.Binary(op, 0, z.vector(x, lane), z.vector(y, lane)))
}

// clamped builds v in 16-bit lanes if it clamps an I32 to bounds within their
// range. Narrowing with saturation is one instruction, and a clamp there is cheap.
func (z *Vectorizer) clamped(v ir.Value) ir.Value {
	f, inner := z.f, z.f.Arg(v, 0)
	if f.Type(v) != ir.I32 || f.Op(v) > ir.SMax || f.Op(inner) != ir.SMin+ir.SMax-f.Op(v) || z.cycle.IsInvariant(inner) {
		return 0
	}
	x, first, second := f.Arg(inner, 0), f.Arg(inner, 1), f.Arg(v, 1)
	if z.fits(x, ir.SExt, ir.I16) || !z.fits(first, ir.SExt, ir.I16) || !z.fits(second, ir.SExt, ir.I16) {
		return 0
	}
	wide, at := z.vector(x, ir.I32), &z.build.body
	start := f.NumValues()
	narrow := z.resize(ir.Trunc, ir.I16, z.withConstant(ir.SMin, z.withConstant(ir.SMax, wide, math.MinInt16), math.MaxInt16))
	z.markFused(start, narrow)
	return at.Binary(f.Op(v), 0, at.Binary(f.Op(inner), 0, narrow, z.vector(first, ir.I16)), z.vector(second, ir.I16))
}

// saturated builds min(a + b, limit) or max(a - b, 0) in the unsigned lanes of a and b, if that is what v is.
func (z *Vectorizer) saturated(v ir.Value) ir.Value {
	f, at := z.f, &z.build.body
	inner := f.Arg(v, 0)
	if op := f.Op(inner); op != ir.Add && op != ir.Sub || z.cycle.IsInvariant(inner) {
		return 0
	}
	lane, extension := z.exactLane(false, f.Arg(inner, 0), f.Arg(inner, 1))
	isSum := f.Op(inner) == ir.Add && (f.Op(v) == ir.SMin || f.Op(v) == ir.UMin) && f.IsConst(f.Arg(v, 1), int64(lane.Unsigned(-1)))
	isDifference := f.Op(inner) == ir.Sub && f.Op(v) == ir.SMax && f.IsConst(f.Arg(v, 1), 0)
	if extension != ir.ZExt || lane > ir.I16 || !isSum && !isDifference {
		return 0
	}
	x, y := z.vector(f.Arg(inner, 0), lane), z.vector(f.Arg(inner, 1), lane)
	first := f.NumValues()
	var result ir.Value
	if isSum {
		result = at.Binary(ir.Add, 0, at.Binary(ir.UMin, 0, x, at.Unary(ir.Not, 0, y)), y)
	} else {
		result = at.Binary(ir.Sub, 0, at.Binary(ir.UMax, 0, x, y), y)
	}
	z.markFused(first, result)
	return result
}

func (z *Vectorizer) absolute(v ir.Value, t ir.Type) ir.Value {
	f, at := z.f, &z.build.body
	x := f.Arg(v, 0)
	if f.Op(x) == ir.Sub && !z.cycle.IsInvariant(x) {
		if lane, extension := z.exactLane(false, f.Arg(x, 0), f.Arg(x, 1)); extension == ir.ZExt && lane == ir.I8 {
			a, b := z.vector(f.Arg(x, 0), lane), z.vector(f.Arg(x, 1), lane)
			return z.resize(ir.ZExt, t, at.Binary(ir.Sub, 0, at.Binary(ir.UMax, 0, a, b), at.Binary(ir.UMin, 0, a, b)))
		}
	}
	lane, extension := z.exactLane(true, x, x)
	if extension == ir.ZExt {
		return z.resize(ir.ZExt, t, z.vector(x, lane))
	}
	return z.resize(ir.ZExt, t, at.Unary(ir.Abs, 0, z.vector(x, lane)))
}

// divideByShift rounds toward zero by first adding to a negative dividend.
func (z *Vectorizer) divideByShift(dividend ir.Value, count int64) ir.Value {
	t := z.f.Type(dividend)
	x, width := z.vector(dividend, t), int64(t.Bits())
	bias := z.withConstant(ir.LShr, z.withConstant(ir.AShr, x, width-1), width-count)
	return z.withConstant(ir.AShr, z.build.body.Binary(ir.Add, 0, x, bias), count)
}
