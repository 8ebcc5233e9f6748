// Conversions, implicit and explicit.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// inherited are the flags that an expression takes from its operands.
const inherited = ast.HasEffects | ast.Runtime

// value converts an lvalue, array or function to the value that it yields.
func (c *Checker) value(e ast.Expr) ast.Expr {
	n := c.u.Expr(e)
	kind := c.u.Kind(n.Type)
	if !n.Is(ast.Lvalue) && kind < ast.KindArray {
		return e
	}
	return c.lvalueToValue(e, n, kind)
}

func (c *Checker) lvalueToValue(e ast.Expr, n *ast.ExprNode, kind ast.Kind) ast.Expr {
	u := c.u
	flags := n.Flags&inherited | ast.Implicit
	switch {
	case kind == ast.KindArray:
		c.takeAddress(e)
		return u.NewExpr(ast.Decay, flags, u.PointerTo(u.Elem(n.Type)), n.Pos, e, 0)
	case kind == ast.KindFunc:
		if !c.takeAddress(e) {
			return Invalid
		}
		return u.NewExpr(ast.Decay, flags, u.PointerTo(n.Type), n.Pos, e, 0)
	case !n.Is(ast.Lvalue) || kind == ast.KindVoid:
		return e
	case kind == ast.KindInvalid:
		return Invalid
	case !u.IsComplete(n.Type):
		return c.reject(n.Pos, e, "invalid use of the incomplete type %s", c.quote(n.Type.Unqualified()))
	case n.Type.Is(ast.Volatile|ast.Atomic) || kind.IsRecord() && u.Record(n.Type).HasVolatile:
		flags |= inherited
	case flags&ast.Runtime == 0:
		return c.loadMaybeConstant(e, n, flags)
	}
	return u.NewExpr(ast.Load, flags, n.Type.Unqualified(), n.Pos, e, 0)
}

// loadMaybeConstant loads from an lvalue whose address may be a constant.
func (c *Checker) loadMaybeConstant(e ast.Expr, n *ast.ExprNode, flags ast.ExprFlags) ast.Expr {
	root := n
	for root.Op >= ast.Deref && root.Op <= ast.ImagPart || root.Op == ast.Decay {
		root = c.u.Expr(root.X)
	}
	var decl ast.DeclFlags
	if root.Op == ast.DeclRef {
		decl = c.u.Decl(root.Decl()).Flags
	}
	if !n.Type.Is(ast.Const) && root.Op != ast.StringLit && decl&ast.Artificial == 0 {
		flags |= ast.Runtime
	}
	load := c.u.NewExpr(ast.Load, flags, n.Type.Unqualified(), n.Pos, e, 0)
	if decl&ast.Constexpr != 0 && c.u.Kind(n.Type).IsReal() {
		if v, ok := evaluate(c.u, load, initializer); ok && v.Kind != AddressValue {
			return c.constantNode(v, n.Type.Unqualified(), n.Pos)
		}
	}
	return load
}

// rootVariable returns the variable of which the lvalue e is a part, or zero.
func (c *Checker) rootVariable(e ast.Expr) ast.Decl {
	for {
		switch n := c.u.Expr(e); n.Op {
		case ast.Member, ast.Lane, ast.RealPart, ast.ImagPart:
			e = n.X
		case ast.DeclRef, ast.CompoundLit:
			return n.Decl()
		default:
			return 0
		}
	}
}

// takeAddress notes that the address of e is computed, and reports whether it has one.
func (c *Checker) takeAddress(e ast.Expr) bool {
	d := c.rootVariable(e)
	if d == 0 {
		return true
	}
	n := c.u.Decl(d)
	if n.Is(isBuiltin) {
		c.reject(c.u.Expr(e).Pos, e, "builtin function '%s' must be called directly", c.spell(n.Name))
		return false
	}
	n.Flags |= ast.AddressTaken
	return true
}

// cast wraps e in an implicit conversion.
func (c *Checker) cast(kind ast.CastKind, t ast.Type, e ast.Expr) ast.Expr {
	n := c.u.Expr(e)
	result := c.u.NewExpr(ast.Cast, n.Flags&inherited|ast.Implicit, t, n.Pos, e, 0)
	c.u.Expr(result).Aux = uint16(kind)
	return result
}

func (c *Checker) toVoid(e ast.Expr) ast.Expr { return c.cast(ast.CastToVoid, ast.Void, e) }

// convert converts the value e to the unqualified type t, which must be possible.
func (c *Checker) convert(e ast.Expr, t ast.Type) ast.Expr {
	u := c.u
	n := u.Expr(e)
	if n.Type == t || u.Bare(n.Type) == u.Bare(t) {
		return e
	}
	from, to := u.Kind(n.Type), u.Kind(t)
	switch {
	case from == ast.KindInvalid || to == ast.KindInvalid:
		return Invalid
	case n.Op == ast.IntConst && to.IsInteger() && u.Size(t) <= 8:
		n.SetInt(convertInt(u, n.Int(), t))
		n.Type = t
		return e
	}
	result := c.cast(u.CastKind(n.Type, t), t, e)
	if n.Op <= ast.FloatConst && (to.IsInteger() || to.IsFloat() && !c.opts.RoundingMath) {
		return c.folded(result)
	}
	return result
}

// folded returns the constant that the real expression e equals, or else e.
func (c *Checker) folded(e ast.Expr) ast.Expr {
	if v, ok := evaluate(c.u, e, anywhere); ok && (v.Kind == IntValue || v.Kind == FloatValue) {
		n := *c.u.Expr(e)
		c.u.ReleaseExpr(e)
		return c.constantNode(v, n.Type, n.Pos)
	}
	return e
}

// sourceBitField returns the bit-field whose value e is, or nil.
func (c *Checker) sourceBitField(n *ast.ExprNode) *ast.FieldNode {
	for n.Op == ast.Comma {
		n = c.u.Expr(n.Y)
	}
	if n.Op == ast.Load || n.Op >= ast.Assign && n.Op <= ast.PostDec {
		n = c.u.Expr(n.X)
	}
	return c.u.BitField(n)
}

// promotedTypeOf returns the type of the value n after the integer promotions.
func (c *Checker) promotedTypeOf(n *ast.ExprNode) ast.Type {
	if n.Type == ast.Int {
		return ast.Int
	}
	if kind := c.u.Kind(n.Type); kind >= ast.KindInt && kind <= ast.KindUInt128 {
		switch f := c.sourceBitField(n); {
		case f == nil:
		case f.Width <= 32:
			return c.withSign(ast.Int, f.Width < 32 || c.u.IsSigned(n.Type))
		case int(f.Width) < c.u.Bits(n.Type): // as in gcc, it computes in its own width
			return c.u.BitInt(int(f.Width), c.u.IsSigned(n.Type))
		}
	}
	return c.promotedType(n.Type)
}

// promote applies the integer promotions to the value e.
func (c *Checker) promote(e ast.Expr) ast.Expr { return c.convert(e, c.promotedTypeOf(c.u.Expr(e))) }

// promoteStandard is promote, but leaves a wide bit-field its declared type.
func (c *Checker) promoteStandard(e ast.Expr) ast.Expr {
	n := c.u.Expr(e)
	if t := c.promotedTypeOf(n); c.u.Kind(t) != ast.KindBitInt {
		return c.convert(e, t)
	}
	return c.convert(e, c.promotedType(n.Type))
}

// promoteArgument applies the default argument promotions to e.
func (c *Checker) promoteArgument(e ast.Expr) ast.Expr {
	e = c.value(e)
	switch c.kindOf(e) {
	case ast.KindFloat:
		return c.convert(e, ast.Double)
	case ast.KindVoid:
		return c.reject(c.u.Expr(e).Pos, e, "invalid use of a void expression")
	}
	return c.promoteStandard(e)
}

// commonType returns the type of an operation on the arithmetic values x and y.
func (c *Checker) commonType(x, y *ast.ExprNode) ast.Type {
	a, b := c.promotedTypeOf(x), c.promotedTypeOf(y)
	if a == b {
		return a
	}
	if c.u.Kind(a) != ast.KindComplex && c.u.Kind(b) != ast.KindComplex {
		return c.commonReal(a, b)
	}
	return c.u.ComplexOf(c.commonReal(c.promotedType(c.realType(a)), c.promotedType(c.realType(b))))
}

// isNull reports whether e is a null pointer constant.
func (c *Checker) isNull(e ast.Expr) bool {
	n := c.u.Expr(e)
	if c.u.Kind(n.Type) == ast.KindNullptr {
		return true
	}
	if n.Op == ast.Cast && c.u.Bare(n.Type) == ast.VoidPtr {
		n = c.u.Expr(n.X)
	}
	return n.Op == ast.IntConst && n.Int() == 0 || n.Op == ast.BigConst && c.u.BigInt(n).Sign() == 0
}

// Condition checks that e can be tested against zero, and returns its value.
func (c *Checker) Condition(e ast.Expr) ast.Expr {
	if c.vigilant {
		c.warnCondition(e)
	}
	e = c.value(e)
	if !c.kindOf(e).IsScalar() {
		return c.reject(c.u.Expr(e).Pos, e, "used %s where a scalar is required", c.quoteTypeOf(e))
	}
	return e
}

// Cast returns (t)e.
func (c *Checker) Cast(pos source.Pos, t ast.Type, e ast.Expr) ast.Expr {
	u := c.u
	t, e = t.Unqualified(), c.value(e)
	source := u.TypeOf(e)
	from, to := u.Kind(source), u.Kind(t)
	var result ast.Expr
	switch {
	case from == ast.KindInvalid || to == ast.KindInvalid:
		return Invalid
	case to == ast.KindVoid:
		result = c.toVoid(e)
	case !u.IsComplete(t):
		return c.reject(pos, e, "cast to the incomplete type %s", c.quote(t))
	case c.canCast(e, t):
		c.warnPointerCast(pos, e, t)
		if result = c.convert(e, t); result == e && u.Expr(e).Op > ast.FloatConst {
			result = c.cast(ast.CastNoOp, t, e)
		}
	case to.IsRecord() && c.compatible(source, t):
		result = c.cast(ast.CastNoOp, t, e)
	case to == ast.KindUnion && c.memberOfType(t, source) != 0:
		c.Pedantic(pos, GNUOnly, "casts to a union")
		result = c.cast(ast.CastToUnion, t, e)
	default:
		return c.reject(pos, e, "cannot cast %s to %s", c.quote(source), c.quote(t))
	}
	n := u.Expr(result)
	n.Type, n.Pos = t, pos
	n.Flags &^= ast.Implicit | ast.Parenthesized
	if n.Op == ast.IntConst {
		n.Flags |= ast.Folded
		c.forgetOrigin(result)
	}
	return result
}

// canCast reports whether the value e can be cast to the scalar or vector type t.
func (c *Checker) canCast(e ast.Expr, t ast.Type) bool {
	from, to := c.kindOf(e), c.u.Kind(t)
	switch {
	case from == ast.KindVector || to == ast.KindVector:
		fits := func(k ast.Kind) bool { return k == ast.KindVector || k.IsInteger() && k != ast.KindBool }
		return fits(from) && fits(to) && c.u.Size(t) == c.u.Size(c.u.TypeOf(e))
	case to == ast.KindNullptr:
		return c.isNull(e)
	case from == ast.KindNullptr:
		return to == ast.KindBool || to == ast.KindPointer
	case from == ast.KindPointer:
		return to.IsInteger() || to == ast.KindPointer
	case to == ast.KindPointer:
		return from.IsInteger()
	}
	return from.IsArithmetic() && to.IsArithmetic()
}

func (c *Checker) warnPointerCast(pos source.Pos, e ast.Expr, t ast.Type) {
	n := c.u.Expr(e)
	if c.u.Kind(n.Type) == ast.KindPointer && c.u.Kind(t) == ast.KindPointer && !c.isNull(e) {
		c.pedanticPointers(pos, n.Type, t)
		if c.vigilant {
			c.warnPointeeCast(pos, n.Type, t)
		}
	}
	if c.u.Size(n.Type) == c.u.Size(t) {
		return
	}
	switch from, to := c.u.Kind(n.Type), c.u.Kind(t); {
	case from == ast.KindPointer && to != ast.KindBool:
		c.warnf(diag.PointerToIntCast, pos, "cast from pointer to integer of different size")
	case to == ast.KindPointer && n.Is(ast.Runtime) && from != ast.KindBool && c.u.Enum(n.Type) == nil:
		c.warnf(diag.IntToPointerCast, pos, "cast to pointer from integer of different size")
	}
}

// memberOfType returns the first member of a union that has the type t, or zero.
func (c *Checker) memberOfType(union, t ast.Type) ast.Field {
	for f := range c.u.Record(union).Fields() {
		if field := c.u.Field(f); !field.IsBitField && c.compatibleBare(field.Type, t) {
			return f
		}
	}
	return 0
}

func (c *Checker) pedanticPointers(pos source.Pos, from, to ast.Type) {
	if (c.u.Kind(c.u.Elem(from)) == ast.KindFunc) != (c.u.Kind(c.u.Elem(to)) == ast.KindFunc) {
		c.Pedantic(pos, GNUOnly, "conversion between function and object pointers")
	}
}
