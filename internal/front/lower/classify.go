// Builtins that classify and compare floating-point numbers.

package lower

import (
	"math"

	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/ir"
)

// leastNormal holds the smallest normal number of each format.
var leastNormal = [...]ast.FloatBits{
	ast.Binary16:   {Lo: 1 << 10},
	ast.Binary32:   {Lo: 1 << 23},
	ast.Binary64:   {Lo: 1 << 52},
	ast.Extended80: {Lo: 1 << 63, Hi: 1},
	ast.Binary128:  {Hi: 1 << 48},
}

func (l *lowerer) floatBuiltin(c *builtinCall) ir.Value {
	b, x, y := &l.b, c.args[0], c.args[1]
	switch c.which {
	case ast.BuiltinFabs:
		return b.Unary(ir.FAbs, l.floatFlags, x)
	case ast.BuiltinCopysign:
		return b.Binary(ir.FCopySign, l.floatFlags, x, y)
	case ast.BuiltinSignbit:
		return l.signBit(x, c.types[0])
	case ast.BuiltinIsNaN:
		return b.Compare(ir.FUnordered, x, x)
	case ast.BuiltinIsGreater:
		return b.Compare(ir.FLt, y, x)
	case ast.BuiltinIsGreaterEqual:
		return b.Compare(ir.FLe, y, x)
	case ast.BuiltinIsLess:
		return b.Compare(ir.FLt, x, y)
	case ast.BuiltinIsLessEqual:
		return b.Compare(ir.FLe, x, y)
	case ast.BuiltinIsLessGreater:
		return b.Binary(ir.Or, 0, b.Compare(ir.FLt, x, y), b.Compare(ir.FLt, y, x))
	case ast.BuiltinIsUnordered:
		return b.Compare(ir.FUnordered, x, y)
	}
	return l.classify(c)
}

// classify lowers the builtins that ask about a number's magnitude.
func (l *lowerer) classify(c *builtinCall) ir.Value {
	b, last := &l.b, len(c.exprs)-1
	x, t := c.args[last], c.types[last]
	size := b.Unary(ir.FAbs, 0, x)
	infinity, least := l.float(t, sema.EncodeFloat(l.u.Format(t), math.Inf(1))), l.float(t, leastNormal[l.u.Format(t)])
	pick := func(cond, yes, no ir.Value) ir.Value { return b.Emit(ir.Select, ir.I32, 0, cond, yes, no) }
	switch c.which {
	case ast.BuiltinIsInf:
		return b.Compare(ir.FEq, size, infinity)
	case ast.BuiltinIsInfSign:
		sign := pick(l.signBit(x, t), l.f.Int(ir.I32, -1), l.f.Int(ir.I32, 1))
		return pick(b.Compare(ir.FEq, size, infinity), sign, l.f.Int(ir.I32, 0))
	case ast.BuiltinIsFinite:
		return b.Compare(ir.FLt, size, infinity)
	case ast.BuiltinIsNormal:
		return b.Binary(ir.And, 0, b.Compare(ir.FLe, least, size), b.Compare(ir.FLt, size, infinity))
	}
	nan, infinite, normal, subnormal, zero := c.args[0], c.args[1], c.args[2], c.args[3], c.args[4]
	class := pick(b.Compare(ir.FEq, size, l.small(t, 0)), zero, subnormal)
	class = pick(b.Compare(ir.FLe, least, size), normal, class)
	class = pick(b.Compare(ir.FEq, size, infinity), infinite, class)
	return pick(b.Compare(ir.FUnordered, x, x), nan, class)
}

// signBit returns a Bool: whether the top bit of a float is set.
func (l *lowerer) signBit(x ir.Value, t ast.Type) ir.Value {
	if format := l.f.Type(x); format.IsWide() {
		image := l.inPlace(scalar(x, t))
		image.punned = true
		x = l.read(image.advanced(format.Size()-2), ir.I16)
	} else {
		x = l.reinterpret(x, ir.IntOfSize(format.Size()))
	}
	return l.b.Compare(ir.SLt, x, l.f.Int(l.f.Type(x), 0))
}
