// Enumerations.

package sema

import (
	"math"
	"math/bits"
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// An EnumBody is the state of an enumeration that is being defined.
type EnumBody struct {
	enum    *ast.Enum
	repeats bool
	// last is the latest value, as lastType holds it.
	last     int64
	lastType ast.Type
	// lowest is at most zero and highest at least zero.
	lowest  int64
	highest uint64
}

// FixEnum gives the enumeration t the underlying type that was written for it.
func (c *Checker) FixEnum(t, underlying ast.Type, pos source.Pos) {
	e := c.u.Enum(t)
	underlying = underlying.Unqualified()
	kind := c.u.Kind(underlying)
	switch {
	case e == nil || kind == ast.KindInvalid:
	case !kind.IsInteger() || kind > ast.KindULongLong || c.u.Enum(underlying) != nil:
		c.errorf(pos, "%s cannot be the underlying type of an enumeration", c.quote(underlying))
	case c.u.IsComplete(t) && (!e.Fixed || c.u.Bare(e.Underlying) != c.u.Bare(underlying)):
		c.errorf(pos, "%s redeclared with a different underlying type", c.quote(t))
	default:
		c.Pedantic(pos, lex.C23, "enumerations with a fixed type")
		e.Fixed = true
		c.u.CompleteEnum(t, underlying)
	}
}

// BeginEnum is called at the opening brace of the enumeration t, named at pos.
func (c *Checker) BeginEnum(t ast.Type, pos source.Pos) EnumBody {
	e := c.u.Enum(t)
	e.Defining, e.Pos = true, pos
	return EnumBody{enum: e, repeats: c.repeated(t) != 0, last: -1, lastType: ast.Int}
}

// Enumerator declares a constant. Its value is zero if none was written.
func (c *Checker) Enumerator(body *EnumBody, name ast.Name, pos source.Pos, value ast.Expr, attrs *Attributes) {
	v, t := c.enumeratorValue(body, pos, value)
	negative := v < 0 && c.u.IsSigned(t)
	switch e := body.enum; {
	case e.Fixed:
		if !c.fits(v, t, e.Type) {
			c.errorf(pos, "the value of '%s' does not fit in %s", c.spell(name), c.quote(e.Underlying))
		}
		v, t = wrap(c.u, v, e.Type), e.Type
	case c.fits(v, t, ast.Int):
		t = ast.Int
	default:
		c.Pedantic(pos, lex.C23, "enumerators outside the range of 'int'")
	}
	body.last, body.lastType = v, t
	if negative {
		body.lowest = min(body.lowest, v)
	} else {
		body.highest = max(body.highest, uint64(v))
	}
	var d ast.Decl
	var n *ast.DeclNode
	if body.repeats {
		d, n = c.u.NewDecl(ast.DeclEnumerator, name, t, pos)
	} else {
		d, n = c.declareUnlinked(ast.DeclEnumerator, name, t, pos)
	}
	n.Init = c.intConst(t, v, pos)
	n.Index = uint32(body.enum.Type)
	n.Flags = attrs.flags & (ast.Deprecated | ast.Unused | unavailable)
	body.enum.Enumerators = append(body.enum.Enumerators, d)
}

func (c *Checker) enumeratorValue(body *EnumBody, pos source.Pos, value ast.Expr) (int64, ast.Type) {
	if value != 0 {
		value = c.value(value)
		v, ok := c.requireInt(value, "the value of an enumerator")
		t := c.promotedType(c.u.TypeOf(value))
		switch {
		case !ok:
			return body.last + 1, body.lastType
		case c.u.Kind(t) > ast.KindULongLong:
			return v, c.withSign(ast.LongLong, c.u.IsSigned(t))
		}
		return v, t
	}
	signed := c.u.IsSigned(body.lastType)
	if signed && body.last == math.MaxInt64 || !signed && body.last == -1 {
		c.errorf(pos, "overflow in enumeration values")
	}
	if next := body.last + 1; wrap(c.u, next, body.lastType) == next {
		return next, body.lastType
	}
	return body.last + 1, c.integerOfSize(8, signed)
}

// EndEnum completes the enumeration, with the attributes around its body.
func (c *Checker) EndEnum(body *EnumBody, attrs *Attributes) ast.Type {
	e := body.enum
	if e.Fixed {
		return c.finishTag(e.Type)
	}
	signed := body.lowest < 0
	needed := bits.Len64(body.highest)
	if signed {
		needed = max(needed, bits.Len64(uint64(^body.lowest))) + 1
	}
	if needed > 64 {
		c.breach(diag.Unnamed, e.Pos, "enumeration values exceed the range of the largest integer")
	}
	size := int64(4)
	if attrs.modeSize != 0 {
		size = int64(attrs.modeSize)
	} else if c.opts.ShortEnums || attrs.marks&markPacked != 0 {
		size = 1
	}
	for size < 8 && size*8 < int64(needed) {
		size *= 2
	}
	c.u.CompleteEnum(e.Type, c.integerOfSize(min(size, 8), signed))
	allFitInt := body.lowest >= math.MinInt32 && body.highest <= math.MaxInt32
	for _, d := range e.Enumerators {
		if n := c.u.Decl(d); n.Type != ast.Int || c.isC23() && !allFitInt {
			n.Type = e.Type
			c.u.Expr(n.Init).Type = e.Type
		}
	}
	return c.finishTag(e.Type)
}

func (c *Checker) sameEnumerators(a, b *ast.Enum) bool {
	return c.u.Bare(a.Underlying) == c.u.Bare(b.Underlying) && slices.EqualFunc(a.Enumerators, b.Enumerators, func(x, y ast.Decl) bool {
		m, n := c.u.Decl(x), c.u.Decl(y)
		return m.Name == n.Name && c.u.Expr(m.Init).Int() == c.u.Expr(n.Init).Int()
	})
}
