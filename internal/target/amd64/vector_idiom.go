// Vector instructions that do the work of several IR operations. Inner values
// may have other users; they are then computed as well.

package amd64

import (
	"lucc/internal/back/legal"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// An idiom is an instruction with its two sources.
type idiom struct {
	op   isa.Op
	x, y ir.Value
}

// uniform returns the constant that is in every lane of v, if there is one.
func (m *generator) uniform(v ir.Value) (int64, bool) {
	scalar, c, ok := legal.Uniform(m.f, v)
	return c, ok && scalar == 0
}

// withUniform returns x if v is "x op c" in every lane, and otherwise zero.
func (m *generator) withUniform(v ir.Value, op ir.Op, c int64) ir.Value {
	if m.f.Op(v) != op {
		return 0
	}
	for i := range 2 {
		if found, ok := m.uniform(m.f.Arg(v, 1-i)); ok && found == c && (i == 0 || op.IsCommutative()) {
			return m.f.Arg(v, i)
		}
	}
	return 0
}

// partner returns x if v is "x op y" or "y op x", and otherwise zero.
func (m *generator) partner(v ir.Value, op ir.Op, y ir.Value) ir.Value {
	switch f := m.f; {
	case f.Op(v) != op:
	case f.Arg(v, 1) == y:
		return f.Arg(v, 0)
	case f.Arg(v, 0) == y:
		return f.Arg(v, 1)
	}
	return 0
}

// findIdiom matches an Add, Sub or Xor, either way round if it commutes.
func (m *generator) findIdiom(v ir.Value) (idiom, bool) {
	f, t := m.f, m.f.Type(v)
	if t.Size() > xmmSize && !m.has(abi.AVX2) {
		return idiom{}, false
	}
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	match := m.floatExtreme
	switch op := f.Op(v); {
	case op == ir.Sub && t.Elem() <= ir.I16:
		found := m.narrowDifference(x, y)
		return found, found.x != 0
	case op == ir.Add && t.Elem() <= ir.I16:
		match = m.saturatedSum
	case op == ir.Add && t.Elem() == ir.I32:
		match = m.sumOfProducts
	case op != ir.Xor:
		return idiom{}, false
	}
	found := match(x, y)
	if found.x == 0 {
		found = match(y, x)
	}
	return found, found.x != 0
}

func byWidth(t ir.Type, bytes, words isa.Op) isa.Op { return [...]isa.Op{bytes, words}[laneIndex(t)] }

// narrowDifference matches max(a, b) - b, and the rounded average (a | b) - (a ^ b)/2.
func (m *generator) narrowDifference(x, y ir.Value) idiom {
	f, t := m.f, m.f.Type(x)
	if differing := m.withUniform(y, ir.LShr, 1); f.Op(x) == ir.Or && m.partner(differing, ir.Xor, f.Arg(x, 0)) == f.Arg(x, 1) {
		return idiom{byWidth(t, isa.PAVGB, isa.PAVGW), f.Arg(x, 0), f.Arg(x, 1)}
	}
	return idiom{byWidth(t, isa.PSUBUSB, isa.PSUBUSW), m.partner(x, ir.UMax, y), y}
}

// saturatedSum matches min(a, ^b) + b.
func (m *generator) saturatedSum(least, b ir.Value) idiom {
	for i := range 2 {
		if m.f.Op(least) == ir.UMin && m.withUniform(m.f.Arg(least, i), ir.Xor, -1) == b {
			return idiom{byWidth(m.f.Type(b), isa.PADDUSB, isa.PADDUSW), m.f.Arg(least, 1-i), b}
		}
	}
	return idiom{}
}

// sumOfProducts matches the product of two lanes' low halves plus that of their high halves.
func (m *generator) sumOfProducts(low, high ir.Value) idiom {
	f := m.f
	if f.Op(low) != ir.Mul || f.Op(high) != ir.Mul {
		return idiom{}
	}
	highHalf := func(v ir.Value) ir.Value { return m.withUniform(v, ir.AShr, 16) }
	lowHalf := func(v ir.Value) ir.Value { return m.withUniform(highHalf(v), ir.Shl, 16) }
	a, b := lowHalf(f.Arg(low, 0)), lowHalf(f.Arg(low, 1))
	c, d := highHalf(f.Arg(high, 0)), highHalf(f.Arg(high, 1))
	if b == 0 || (a != c || b != d) && (a != d || b != c) {
		return idiom{}
	}
	return idiom{isa.PMADDWD, a, b}
}

// floatExtreme matches ((a ^ b) & mask) ^ b, where the mask compares the floats that a and b are.
func (m *generator) floatExtreme(masked, b ir.Value) idiom {
	f := m.f
	if f.Op(masked) != ir.And || f.Op(b) != ir.Bitcast {
		return idiom{}
	}
	for i := range 2 {
		mask, a := f.Arg(masked, i), m.partner(f.Arg(masked, 1-i), ir.Xor, b)
		if f.Op(mask) != ir.FLt || f.Op(a) != ir.Bitcast {
			continue
		}
		switch x, y := f.Arg(a, 0), f.Arg(b, 0); [2]ir.Value(f.Args(mask)) {
		case [2]ir.Value{x, y}:
			return idiom{byPrecision(f.Type(x), isa.MINPS, isa.MINPD), x, y}
		case [2]ir.Value{y, x}:
			return idiom{byPrecision(f.Type(x), isa.MAXPS, isa.MAXPD), x, y}
		}
	}
	return idiom{}
}
