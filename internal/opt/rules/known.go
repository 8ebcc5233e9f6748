// Known bits.
//
// Each integer's are found once, from those of its operands, when the walk
// reaches it. They never rest on an instruction's flags, which a later merge
// may take away.

package rules

import (
	"math/bits"

	"lucc/ir"
)

// known holds the bits that are surely zero and surely one, sign-extended like constants.
type known struct{ zeros, ones int64 }

func (m *Rewriter) known(v ir.Value) known {
	if c, ok := m.f.Const(v); ok {
		return known{^c, c}
	}
	if int(v) < len(m.facts) {
		return m.facts[v].known
	}
	return known{}
}

// maybe returns the bits of v that may be set.
func (m *Rewriter) maybe(v ir.Value) int64 { return ^m.known(v).zeros }

// NonNegative reports whether the sign bit of v is surely clear.
func (m *Rewriter) NonNegative(v ir.Value) bool { return m.known(v).zeros < 0 }

// learn records the known bits of v, and returns a constant if that is all of them.
func (m *Rewriter) learn(v ir.Value) ir.Value {
	t := m.f.Type(v)
	if t < ir.I8 || t > ir.I64 {
		return 0
	}
	k := m.derive(v, t)
	k = known{t.Wrap(k.zeros), t.Wrap(k.ones)}
	if k.zeros|k.ones == -1 && m.allow("known-bits", v) {
		return m.f.Int(t, k.ones)
	}
	if int(v) < len(m.facts) {
		m.facts[v].known = k
	}
	m.promise(v, k)
	return 0
}

// promise gives v the flags that the known bits prove.
func (m *Rewriter) promise(v ir.Value, k known) {
	f := m.f
	switch op := f.Op(v); {
	case op == ir.Add && k.zeros < 0 && m.NonNegative(f.Arg(v, 0)) && m.NonNegative(f.Arg(v, 1)):
		f.SetFlags(v, f.Flags(v)|noWrap)
	case op == ir.Or && m.maybe(f.Arg(v, 0))&m.maybe(f.Arg(v, 1)) == 0:
		f.SetFlags(v, f.Flags(v)|ir.Exact)
	case op == ir.Shl && k.zeros < 0:
		t := f.Type(v)
		if count, ok := f.Const(f.Arg(v, 1)); ok && int64(bits.Len64(m.known(f.Arg(v, 0)).largest(t)))+count < width(t) {
			f.SetFlags(v, f.Flags(v)|noWrap)
		}
	}
}

// LearnPhi records the bits on which all operands of a phi agree.
func (m *Rewriter) LearnPhi(phi ir.Value) {
	k := known{-1, -1}
	for _, arg := range m.f.Args(phi) {
		if k = k.either(m.known(arg)); k == (known{}) {
			return
		}
	}
	m.facts[phi].known = k
}

func (k known) either(other known) known { return known{k.zeros & other.zeros, k.ones & other.ones} }

func (m *Rewriter) derive(v ir.Value, t ir.Type) known {
	f := m.f
	op, first := f.Op(v), f.Arg(v, 0)
	from := f.Type(first)
	if from.IsWide() {
		return known{}
	}
	x, y := m.known(first), known{}
	if op.Arity() > 1 {
		y = m.known(f.Arg(v, 1))
	}
	switch op {
	case ir.And:
		return known{x.zeros | y.zeros, x.ones & y.ones}
	case ir.Or:
		return known{x.zeros & y.zeros, x.ones | y.ones}
	case ir.Xor:
		return known{x.zeros&y.zeros | x.ones&y.ones, x.zeros&y.ones | x.ones&y.zeros}
	case ir.Not:
		return known{x.ones, x.zeros}
	case ir.Add:
		return sum(x, y, 0)
	case ir.Sub:
		return sum(x, known{y.ones, y.zeros}, 1)
	case ir.Mul:
		low := bits.TrailingZeros64(uint64(^x.zeros)) + bits.TrailingZeros64(uint64(^y.zeros))
		return known{zeros: (1<<low - 1) | -1<<(bits.Len64(x.largest(t))+bits.Len64(y.largest(t)))}
	case ir.Shl, ir.LShr, ir.AShr:
		return shifted(op, t, x, y)
	case ir.UDiv:
		return atMost(x.largest(t) / max(t.Unsigned(y.ones), 1))
	case ir.URem:
		return atMost(min(x.largest(t), y.largest(t)-1))
	case ir.UMin:
		return atMost(min(x.largest(t), y.largest(t)))
	case ir.SMax:
		k := x.either(y)
		k.zeros |= (x.zeros | y.zeros) & minOf(t)
		return k
	case ir.SMin, ir.UMax:
		return x.either(y)
	case ir.Select:
		return y.either(m.known(f.Arg(v, 2)))
	case ir.Clz, ir.Ctz, ir.Popcount:
		return atMost(uint64(t.Bits()))
	case ir.ZExt:
		return known{^int64(x.largest(from)), int64(from.Unsigned(x.ones))}
	case ir.SExt, ir.Trunc:
		return x
	}
	return known{}
}

// largest returns the greatest unsigned value that the bits allow.
func (k known) largest(t ir.Type) uint64 { return t.Unsigned(^k.zeros) }

func atMost(limit uint64) known { return known{zeros: -1 << bits.Len64(limit)} }

// sum compares the smallest and largest sums to see which carries are fixed.
func sum(x, y known, carry int64) known {
	largest, smallest := ^x.zeros+^y.zeros+carry, x.ones+y.ones+carry
	fixedCarries := ^(largest ^ x.zeros ^ y.zeros) | (smallest ^ x.ones ^ y.ones)
	fixed := (x.zeros | x.ones) & (y.zeros | y.ones) & fixedCarries
	return known{^largest & fixed, smallest & fixed}
}

func shifted(op ir.Op, t ir.Type, x, count known) known {
	n := uint64(count.ones)
	switch exact := count.zeros|count.ones == -1 && n < uint64(t.Bits()); {
	case exact && op == ir.Shl:
		return known{^(^x.zeros << n), x.ones << n}
	case exact && op == ir.LShr:
		return known{^int64(x.largest(t) >> n), int64(t.Unsigned(x.ones) >> n)}
	case exact:
		return known{x.zeros >> n, x.ones >> n}
	case op == ir.LShr && count.largest(t) < uint64(t.Bits()):
		return atMost(x.largest(t))
	}
	return known{} // the count may be too large, and then the machine decides
}

// fits reports whether truncating x to type t and extending it again gives x.
func (m *Rewriter) fits(extension ir.Op, t ir.Type, x ir.Value) bool {
	f := m.f
	switch {
	case f.Type(x).IsWide():
		return false
	case f.Op(x) == extension && f.Type(f.Arg(x, 0)).Bits() <= t.Bits():
		return true
	case extension == ir.ZExt:
		return m.known(x).largest(f.Type(x))>>t.Bits() == 0
	}
	k := m.known(x)
	return k.zeros>>(t.Bits()-1) == -1 || k.ones>>(t.Bits()-1) == -1
}

// within returns an operand of x, or of that in turn, that agrees with x on
// the bits of mask; or else x.
func (m *Rewriter) within(mask int64, x ir.Value) ir.Value {
	f := m.f
	for range 8 {
		op := f.Op(x)
		if op != ir.And && op != ir.Or && op != ir.Xor && op != ir.Add {
			break
		}
		t, needed := f.Type(x), mask
		if op == ir.Add {
			needed = 1<<bits.Len64(t.Unsigned(mask)) - 1
		}
		neutral := func(v ir.Value) bool {
			if op == ir.And {
				return t.Wrap(needed&^m.known(v).ones) == 0
			}
			return t.Wrap(needed&m.maybe(v)) == 0
		}
		switch a, b := f.Arg(x, 0), f.Arg(x, 1); {
		case t.IsWide():
			return x
		case neutral(b):
			x = a
		case neutral(a):
			x = b
		default:
			return x
		}
	}
	return x
}
