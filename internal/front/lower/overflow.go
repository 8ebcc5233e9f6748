// __builtin_add_overflow and its kind.
//
// When both operands fit the result's type, that is one IR test. Otherwise the
// exact result is computed as a word and the sign word above it.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/ir"
)

func (l *lowerer) overflowBuiltin(c *builtinCall) ir.Value {
	u := l.u
	op := ast.Add + ast.Op(c.which-ast.BuiltinAddOverflow)
	t, stores := c.types[2], u.Kind(c.types[2]) == ast.KindPointer
	if stores {
		t = u.Elem(t)
	}
	var result, overflows ir.Value
	if word := l.typeOf(t); word >= ir.I32 && word.Bits() == u.Bits(t) && l.fits(c, 0, t) && l.fits(c, 1, t) {
		x, y := l.resize(c.args[0], word, u.IsSigned(c.types[0])), l.resize(c.args[1], word, u.IsSigned(c.types[1]))
		result, overflows = l.b.Binary(operators[op].signed, 0, x, y), l.b.Compare(overflowTest(op, u.IsSigned(t)), x, y)
	} else {
		result, overflows = l.mixedOverflow(c, op, t)
	}
	if stores {
		l.store(l.placeAt(c.args[2], t), result)
	}
	return overflows
}

// fits reports whether every value of operand i is one of type t.
func (l *lowerer) fits(c *builtinCall, i int, t ast.Type) bool {
	u, from := l.u, c.types[i]
	if value, ok := l.f.Const(c.args[i]); ok && value >= 0 && value>>(u.Bits(t)-1) == 0 {
		return true
	}
	if u.IsSigned(from) == u.IsSigned(t) {
		return u.Bits(from) <= u.Bits(t)
	}
	return u.IsSigned(t) && u.Bits(from) < u.Bits(t)
}

func overflowTest(op ast.Op, signed bool) ir.Op {
	switch op {
	case ast.Add:
		return choose(signed, ir.SAddOverflows, ir.UAddOverflows)
	case ast.Sub:
		return choose(signed, ir.SSubOverflows, ir.ULt)
	}
	return choose(signed, ir.SMulOverflows, ir.UMulOverflows)
}

// mixedOverflow returns the result wrapped to type t, and whether that changed it.
func (l *lowerer) mixedOverflow(c *builtinCall, op ast.Op, t ast.Type) (result, overflows ir.Value) {
	b := &l.b
	word := max(ir.I64, l.typeOf(t), l.f.Type(c.args[0]), l.f.Type(c.args[1]))
	zero := l.f.Int(word, 0)
	extend := func(x ir.Value, from ast.Type) (low, sign ir.Value) {
		if low = l.resize(x, word, l.u.IsSigned(from)); l.u.IsSigned(from) {
			return low, l.shift(ir.AShr, low, word.Bits()-1)
		}
		return low, zero
	}
	x, xSign := extend(c.args[0], c.types[0])
	y, ySign := extend(c.args[1], c.types[1])
	step := operators[op].signed
	low := b.Binary(step, 0, x, y)
	var high ir.Value
	if op == ast.Mul {
		magnitude := func(x, sign ir.Value) ir.Value { return b.Binary(ir.Sub, 0, b.Binary(ir.Xor, 0, x, sign), sign) }
		overflows = b.Compare(ir.UMulOverflows, magnitude(x, xSign), magnitude(y, ySign))
		high = b.Emit(ir.Select, word, 0, b.Compare(ir.Eq, low, zero), zero, b.Binary(ir.Xor, 0, xSign, ySign))
	} else {
		carry := l.resize(b.Compare(overflowTest(op, false), x, y), word, false)
		high = b.Binary(step, 0, b.Binary(step, 0, xSign, ySign), carry)
	}
	kept, keptSign := extend(l.extractBits(low, 0, l.u.Bits(t), l.u.IsSigned(t)), t)
	changed := b.Binary(ir.Or, 0, b.Compare(ir.Ne, kept, low), b.Compare(ir.Ne, keptSign, high))
	if overflows != 0 {
		changed = b.Binary(ir.Or, 0, changed, overflows)
	}
	return l.resize(kept, l.typeOf(t), false), changed
}
