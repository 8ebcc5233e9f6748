// Sets of integers: intervals in signed order, which suit arithmetic, and
// arcs, which may wrap round and so can stand for any comparison with a constant.

package analysis

import (
	"math"

	"lucc/ir"
)

// An Interval holds the integers from Low to High, sign-extended like every constant.
type Interval struct{ Low, High int64 }

// Whole returns all the values of a type of up to 64 bits.
func Whole(t ir.Type) Interval {
	low := int64(math.MinInt64) >> uint(max(64-t.Bits(), 0))
	return Interval{low, ^low}
}

// Only returns the interval that holds just c.
func Only(c int64) Interval { return Interval{c, c} }

// IsEmpty reports whether x holds nothing.
func (x Interval) IsEmpty() bool { return x.Low > x.High }

// Covers reports whether x holds all of y.
func (x Interval) Covers(y Interval) bool { return x.Low <= y.Low && y.High <= x.High }

// Union returns the least interval that covers both x and y.
func (x Interval) Union(y Interval) Interval { return Interval{min(x.Low, y.Low), max(x.High, y.High)} }

// Intersect returns what both x and y hold.
func (x Interval) Intersect(y Interval) Interval {
	return Interval{max(x.Low, y.Low), min(x.High, y.High)}
}

// Arc returns x, which must not be empty, as an arc.
func (x Interval) Arc() Arc { return Arc{x.Low, uint64(x.High - x.Low)} }

// Within returns the least interval that covers what both x and an arc of type t hold.
func (x Interval) Within(arc Arc, t ir.Type) Interval {
	last := t.Wrap(arc.First + int64(arc.Span))
	if arc.First <= last {
		return x.Intersect(Interval{arc.First, last})
	}
	below, above := Interval{x.Low, min(x.High, last)}, Interval{max(x.Low, arc.First), x.High}
	switch {
	case below.IsEmpty():
		return above
	case above.IsEmpty():
		return below
	}
	return x
}

// An Arc holds First and the Span values after it, wrapping round at the end of its type.
type Arc struct {
	First int64
	Span  uint64
}

// Satisfying returns the values x of type t for which the comparison "x op c"
// holds. It reports false if there are none.
func Satisfying(op ir.Op, c int64, t ir.Type) (Arc, bool) {
	first, last := int64(0), int64(-1)
	if op <= ir.SLe {
		first, last = Whole(t).Low, Whole(t).High
	}
	exists := true
	switch op {
	case ir.Eq:
		first, last = c, c
	case ir.Ne:
		first, last = c+1, c-1
	case ir.SLt, ir.ULt:
		last, exists = c-1, c != first
	case ir.SLe, ir.ULe:
		last = c
	case ir.SGt, ir.UGt:
		first, exists = c+1, c != last
	default:
		first = c
	}
	return Arc{t.Wrap(first), t.Unsigned(last - first)}, exists
}

// Covers reports whether a holds all of b. Both are of type t.
func (a Arc) Covers(b Arc, t ir.Type) bool {
	distance := t.Unsigned(b.First - a.First)
	return a.Span == t.Unsigned(-1) || distance <= a.Span && b.Span <= a.Span-distance
}

// Shifted returns a with c added to each of its values, which are of type t.
func (a Arc) Shifted(c int64, t ir.Type) Arc { return Arc{t.Wrap(a.First + c), a.Span} }

// Decide returns the outcome of "x op c" if that is the same for every x in a.
func (a Arc) Decide(op ir.Op, c int64, t ir.Type) (outcome, known bool) {
	if holds, exists := Satisfying(op, c, t); exists && holds.Covers(a, t) {
		return true, true
	}
	fails, exists := Satisfying(op.Negated(), c, t)
	return false, exists && fails.Covers(a, t)
}
