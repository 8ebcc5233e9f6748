// Two conditions on one value, as one.

package rules

import "lucc/ir"

// A Test holds when some bits of an integer, taken as a number, lie in a range that is not full.
type Test struct {
	X    ir.Value
	Mask int64
	Range
}

// TestOf returns a condition as a Test, if it is one.
func TestOf(f *ir.Func, cond ir.Value) (Test, bool) {
	x, r, ok := TestedRange(f, cond)
	if !ok || !r.Type.IsInt() {
		return Test{}, false
	}
	test := Test{x, -1, r}
	if mask, ok := constantOperand(f, ir.And, x); ok {
		test.X, test.Mask = f.Arg(x, 0), mask
		// A bit-field is tested where it lies.
		if count, ok := constantOperand(f, ir.LShr, test.X); ok && isCount(r.Type, count) && r.Type.Wrap(mask<<count)>>count == mask && mask > 0 {
			if single := test.orNegated(); single.Span == 0 && single.Low&^mask == 0 {
				moved := Test{f.Arg(test.X, 0), mask << count, Between(r.Type, single.Low<<count, single.Low<<count)}
				if test = moved; r.Span != 0 {
					test = moved.Negated()
				}
			}
		}
	}
	return test, true
}

func constantOperand(f *ir.Func, op ir.Op, v ir.Value) (int64, bool) {
	if f.Op(v) != op {
		return 0, false
	}
	return f.Const(f.Arg(v, 1))
}

// Negated returns the test that holds when t does not.
func (t Test) Negated() Test { return Test{t.X, t.Mask, t.Complement()} }

// orNegated returns t if it is an equation, and otherwise its negation.
func (t Test) orNegated() Test {
	if t.Span == 0 {
		return t
	}
	return t.Negated()
}

// equation returns the one value that the masked bits must have, if there is just one.
func (t Test) equation() (int64, bool) {
	if isPowerOfTwo(t.Type, t.Mask) && t.Has(0) != t.Has(t.Mask) {
		if t.Has(0) {
			return 0, true
		}
		return t.Mask, true
	}
	return t.Low, t.Span == 0 && t.Low&^t.Mask == 0
}

// And returns the test that holds when both do, if there is one.
func (t Test) And(u Test) (Test, bool) {
	if t.X != u.X {
		return t, false
	}
	if t.Mask != u.Mask {
		x, isEquation := t.equation()
		y, bothAre := u.equation()
		return Test{t.X, t.Mask | u.Mask, Between(t.Type, x|y, x|y)}, isEquation && bothAre && (x^y)&t.Mask&u.Mask == 0
	}
	if both, ok := t.Intersect(u.Range); ok {
		return Test{t.X, t.Mask, both}, true
	}
	// Two excluded ranges that differ in one bit, like the cases of a letter, are one without it.
	x, y := t.Complement(), u.Complement()
	bit := x.Low ^ y.Low
	if x.Span != y.Span || !isPowerOfTwo(t.Type, bit) || t.Type.Unsigned(x.Low^x.High()) >= t.Type.Unsigned(bit) || x.Span >= t.Type.Unsigned(bit) || bit&t.Mask == 0 {
		return t, false
	}
	return Test{t.X, t.Mask &^ bit, Between(t.Type, x.Low&^bit, x.High()&^bit).Complement()}, true
}

// Build adds the instructions that make the test.
func (t Test) Build(b *ir.Builder) ir.Value {
	op, addend, limit := t.comparison()
	x, f := t.X, b.Func
	if t.Mask != -1 {
		x = b.Binary(ir.And, 0, x, f.Int(t.Type, t.Mask))
	}
	if addend != 0 {
		x = b.Binary(ir.Add, 0, x, f.Int(t.Type, addend))
	}
	return b.Compare(op, x, f.Int(t.Type, limit))
}

// joined returns the And or Or of two conditions as one test, if it is one.
func (m *Rewriter) joined(op ir.Op, a, b ir.Value) (Test, bool) {
	first, ok := TestOf(m.f, a)
	second, bothAre := TestOf(m.f, b)
	if !ok || !bothAre {
		return first, false
	}
	if op == ir.And {
		return first.And(second)
	}
	neither, ok := first.Negated().And(second.Negated())
	return neither.Negated(), ok
}

func (m *Rewriter) test(t Test) ir.Value {
	op, addend, limit := t.comparison()
	return m.withConst(op, 0, m.withConst(ir.Add, 0, m.withConst(ir.And, 0, t.X, t.Mask), addend), limit)
}

// isMultiple tests whether x is a multiple of c. Multiplying by the inverse of
// c's odd part maps the multiples, and nothing else, to the smallest numbers.
func (m *Rewriter) isMultiple(remainder ir.Op, x ir.Value, c int64) ir.Value {
	t, twos := m.f.Type(x), log2(c)
	scaled, limit := m.withConst(ir.Mul, 0, x, Inverse(c>>twos)), int64(t.Unsigned(-1)/uint64(c))
	if remainder == ir.SRem {
		limit = 2 * (maxOf(t) / c)
		scaled = m.withConst(ir.Add, 0, scaled, maxOf(t)/c<<twos)
	}
	return m.withConst(ir.ULe, 0, m.withConst(ir.RotL, 0, scaled, (width(t)-twos)%width(t)), limit)
}

// Inverse returns the inverse of an odd number modulo 2^64.
func Inverse(odd int64) int64 {
	inverse := odd
	for inverse*odd != 1 {
		inverse *= 2 - inverse*odd // Newton's step doubles the bits that are right
	}
	return inverse
}
