// Comparisons with constants, as ranges.

package rules

import "lucc/ir"

// A Range is the integers from Low to Low+Span, wrapping around in their type.
// It is never empty.
type Range struct {
	Low  int64
	Span uint64
	Type ir.Type
}

// Between returns the range from low up to high.
func Between(t ir.Type, low, high int64) Range { return Range{t.Wrap(low), t.Unsigned(high - low), t} }

// High returns the last member.
func (r Range) High() int64 { return r.Type.Wrap(r.Low + int64(r.Span)) }

// IsFull reports whether r holds every value of its type.
func (r Range) IsFull() bool { return r.Span == r.Type.Unsigned(-1) }

// Complement returns the values outside a range that is not full.
func (r Range) Complement() Range { return Between(r.Type, r.High()+1, r.Low-1) }

// Has reports whether x is a member.
func (r Range) Has(x int64) bool { return r.Type.Unsigned(x-r.Low) <= r.Span }

// Includes reports whether all of inner is in r.
func (r Range) Includes(inner Range) bool {
	return r.IsFull() || inner.Span <= r.Span && r.Type.Unsigned(inner.Low-r.Low) <= r.Span-inner.Span
}

// Decides reports whether a value in r is surely in test, or surely not.
func (r Range) Decides(test Range) (holds, decided bool) {
	holds = test.Includes(r)
	return holds, holds || test.Complement().Includes(r)
}

// Intersect returns the values in both ranges, if they are one range.
func (r Range) Intersect(other Range) (Range, bool) {
	switch starts, ends := r.Has(other.Low), r.Has(other.High()); {
	case r.Includes(other):
		return other, true
	case other.Includes(r):
		return r, true
	case starts && !ends:
		return Between(r.Type, other.Low, r.High()), true
	case ends && !starts:
		return Between(r.Type, r.Low, other.High()), true
	}
	return Range{}, false
}

// Satisfying returns the values x for which "x op c" holds, unless those are all or none.
func Satisfying(op ir.Op, t ir.Type, c int64) (Range, bool) {
	var r Range
	switch op {
	case ir.Eq, ir.Ne:
		r = Between(t, c, c)
	case ir.SGe, ir.SLt:
		r = Between(t, c, maxOf(t))
	case ir.SLe, ir.SGt:
		r = Between(t, minOf(t), c)
	case ir.UGe, ir.ULt:
		r = Between(t, c, -1)
	default:
		r = Between(t, 0, c)
	}
	switch op {
	case ir.Ne, ir.SLt, ir.SGt, ir.ULt, ir.UGt:
		return r.Complement(), !r.IsFull()
	}
	return r, !r.IsFull()
}

// TestedRange reports whether cond holds just when some value lies in a
// constant range, and returns the two.
func TestedRange(f *ir.Func, cond ir.Value) (x ir.Value, r Range, ok bool) {
	if !f.Op(cond).IsIntCompare() {
		return 0, r, false
	}
	c, ok := f.Const(f.Arg(cond, 1))
	if !ok {
		return 0, r, false
	}
	x = f.Arg(cond, 0)
	r, ok = Satisfying(f.Op(cond), f.Type(x), c)
	if f.Op(x) == ir.Add {
		if addend, isConst := f.Const(f.Arg(x, 1)); isConst {
			x, r.Low = f.Arg(x, 0), r.Type.Wrap(r.Low-addend)
		}
	}
	return x, r, ok
}

// Bounds returns a range that surely holds an integer of up to 64 bits.
func (m *Rewriter) Bounds(x ir.Value) Range {
	f := m.f
	t, k := f.Type(x), m.known(x)
	switch op := f.Op(x); {
	case op == ir.SExt && !m.NonNegative(x):
		from := f.Type(f.Arg(x, 0))
		return Between(t, minOf(from), maxOf(from))
	case op == ir.URem || op == ir.UMin:
		if limit, ok := f.Const(f.Arg(x, 1)); ok && op == ir.UMin {
			return Between(t, 0, limit)
		} else if ok {
			return Between(t, 0, limit-1)
		}
	}
	return Between(t, k.ones, ^k.zeros)
}

// decided returns the constant that "x op c" always is, or zero.
func (m *Rewriter) decided(op ir.Op, x ir.Value, c int64) ir.Value {
	f := m.f
	test, ok := Satisfying(op, f.Type(x), c)
	if !ok {
		return f.Bool(op == ir.SGe || op == ir.SLe || op == ir.UGe || op == ir.ULe)
	}
	if k := m.known(x); (op == ir.Eq || op == ir.Ne) && c&k.zeros|k.ones&^c != 0 {
		return f.Bool(op == ir.Ne)
	}
	if holds, decided := m.Bounds(x).Decides(test); decided {
		return f.Bool(holds)
	}
	return 0
}

// comparison says how to test for the range: by "x+addend op limit".
func (r Range) comparison() (op ir.Op, addend, limit int64) {
	switch low, high, outside := r.Low, r.High(), r.Complement(); {
	case r.Span == 0:
		return ir.Eq, 0, low
	case outside.Span == 0:
		return ir.Ne, 0, outside.Low
	case low == minOf(r.Type):
		return ir.SLt, 0, high + 1
	case high == maxOf(r.Type):
		return ir.SGt, 0, low - 1
	case high == -1:
		return ir.UGt, 0, low - 1
	case low != 0 && outside.Span < r.Span:
		return ir.UGt, -outside.Low, int64(outside.Span)
	}
	return ir.ULt, -r.Low, int64(r.Span) + 1
}
