// Binary operators and the conditional operator.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

var operators = [lex.NumKinds]ast.Op{
	lex.Plus: ast.Add, lex.Minus: ast.Sub, lex.Star: ast.Mul, lex.Slash: ast.Div, lex.Percent: ast.Rem,
	lex.Amp: ast.And, lex.Pipe: ast.Or, lex.Caret: ast.Xor, lex.Shl: ast.Shl, lex.Shr: ast.Shr,
	lex.PlusAssign: ast.Add, lex.MinusAssign: ast.Sub, lex.StarAssign: ast.Mul, lex.SlashAssign: ast.Div,
	lex.PercentAssign: ast.Rem, lex.AmpAssign: ast.And, lex.PipeAssign: ast.Or, lex.CaretAssign: ast.Xor,
	lex.ShlAssign: ast.Shl, lex.ShrAssign: ast.Shr,
	lex.Eq: ast.Eq, lex.NotEq: ast.Ne, lex.Less: ast.Lt, lex.LessEq: ast.Le, lex.Greater: ast.Gt, lex.GreaterEq: ast.Ge,
	lex.AndAnd: ast.LogAnd, lex.OrOr: ast.LogOr, lex.Comma: ast.Comma,
}

// accepts reports whether the arithmetic operator op takes an operand of a kind.
func accepts(op ast.Op, kind ast.Kind) bool {
	switch {
	case op <= ast.Div || op == ast.Eq || op == ast.Ne:
		return kind.IsArithmetic()
	case op <= ast.Shr:
		return kind.IsInteger()
	}
	return kind.IsReal()
}

// Binary returns x and y joined by the operator that token stands for.
func (c *Checker) Binary(token lex.Kind, pos source.Pos, x, y ast.Expr) ast.Expr {
	u, op := c.u, operators[token]
	if c.vigilant {
		c.warnBinary(op, pos, x, y)
	}
	switch op {
	case ast.LogAnd, ast.LogOr:
		return c.logical(op, pos, c.Condition(x), c.Condition(y))
	case ast.Comma:
		return c.comma(pos, c.value(x), c.value(y))
	}
	x, y = c.value(x), c.value(y)
	left, right := u.Expr(x), u.Expr(y)
	l, r := u.Kind(left.Type), u.Kind(right.Type)
	var e ast.Expr
	switch {
	case accepts(op, l) && accepts(op, r):
		return c.arithmetic(op, pos, x, y)
	case l == ast.KindVector || r == ast.KindVector:
		e = c.vectorBinary(op, pos, x, y)
	case op.IsComparison():
		e = c.comparePointers(op, pos, x, y)
	case op == ast.Add || op == ast.Sub:
		e = c.pointerArithmetic(op, pos, x, y)
	}
	if e == 0 {
		return c.invalidOperands(token, pos, x, y)
	}
	return e
}

func (c *Checker) invalidOperands(token lex.Kind, pos source.Pos, x, y ast.Expr) ast.Expr {
	if c.kindOf(x) != ast.KindInvalid && c.kindOf(y) != ast.KindInvalid {
		d := c.errorf(pos, "invalid operands to binary %s (have %s and %s)", token, c.quoteTypeOf(x), c.quoteTypeOf(y))
		c.underline(c.underline(d, x), y)
	}
	return Invalid
}

func (c *Checker) arithmetic(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	left, right := c.u.Expr(x), c.u.Expr(y)
	if op == ast.Shl || op == ast.Shr {
		t := c.promotedTypeOf(left)
		c.warnShift(pos, t, right)
		return c.operation(op, t, pos, c.convert(x, t), c.convert(y, t))
	}
	t := c.commonType(left, right)
	if op.IsComparison() {
		if c.vigilant {
			c.warnTypeLimits(op, pos, x, y, t)
			c.warnSignCompare(op, pos, x, y, t)
		}
		return c.operation(op, ast.Int, pos, c.convert(x, t), c.convert(y, t))
	}
	c.warnDivision(op, pos, right)
	if c.vigilant && op <= ast.Rem && c.u.Kind(t).IsInteger() && !c.u.IsSigned(t) {
		for _, operand := range [...]ast.Expr{x, y} {
			if c.u.Expr(operand).Op != ast.IntConst {
				c.warnConversion(operand, t)
			}
		}
	}
	return c.operation(op, t, pos, c.convertOperand(x, t), c.convertOperand(y, t))
}

// convertOperand converts e for an operation in the type t. A real operand stays real.
func (c *Checker) convertOperand(e ast.Expr, t ast.Type) ast.Expr {
	if c.u.Kind(t) == ast.KindComplex && c.kindOf(e) != ast.KindComplex {
		t = c.u.Elem(t)
	}
	return c.convert(e, t)
}

// operation builds a binary node from converted operands, or folds it.
func (c *Checker) operation(op ast.Op, t ast.Type, pos source.Pos, x, y ast.Expr) ast.Expr {
	u := c.u
	left, right := u.Expr(x), u.Expr(y)
	if left.Op == ast.IntConst && right.Op == ast.IntConst {
		if v, status := intBinary(u, op, left.Type, left.Int(), right.Int()); status != undefined {
			if status == overflowed && c.unevaluated == 0 {
				c.warnf(diag.Overflow, pos, "integer overflow in an expression of type %s results in %d", c.quote(t), v)
			}
			left.SetInt(v)
			left.Type, left.Flags = t, ast.Folded
			c.forgetOrigin(x)
			u.ReleaseExpr(y)
			return x
		}
	}
	e := u.NewExpr(op, (left.Flags|right.Flags)&inherited, t, pos, x, y)
	if left.Op == ast.BigConst && right.Op == ast.BigConst {
		return c.folded(e)
	}
	return e
}

func (c *Checker) logical(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	left, right := c.u.Expr(x), c.u.Expr(y)
	flags := left.Flags&inherited | right.Flags&ast.HasEffects
	switch {
	case x == Invalid || y == Invalid:
		return Invalid
	case left.Op != ast.IntConst:
	case (left.Int() != 0) == (op == ast.LogOr):
		return c.boolConst(ast.Int, op == ast.LogOr, pos)
	case right.Op == ast.IntConst:
		return c.boolConst(ast.Int, right.Int() != 0, pos)
	default:
		flags |= right.Flags & ast.Runtime
	}
	return c.u.NewExpr(op, flags, ast.Int, pos, x, y)
}

func (c *Checker) comma(pos source.Pos, x, y ast.Expr) ast.Expr {
	left, right := c.u.Expr(x), c.u.Expr(y)
	return c.u.NewExpr(ast.Comma, (left.Flags|right.Flags)&inherited|ast.Runtime, right.Type.Unqualified(), pos, x, y)
}

// Known reports whether e is an integer constant, and if so whether it is not zero.
func (c *Checker) Known(e ast.Expr) (truth, known bool) {
	n := c.u.Expr(e)
	return n.Int() != 0, n.Op == ast.IntConst
}

// checkPointee checks that arithmetic is possible on pointers of type t.
func (c *Checker) checkPointee(t ast.Type, pos source.Pos) {
	switch elem := c.u.Elem(t); {
	case c.u.IsComplete(elem):
	case c.u.Kind(elem) == ast.KindVoid || c.u.Kind(elem) == ast.KindFunc:
		if c.extensions == 0 && c.breach(diag.PointerArith, pos, "pointer of type %s used in arithmetic", c.quote(t)) == nil {
			c.Pedantic(pos, GNUOnly, "arithmetic on pointers to void or functions")
		}
	default:
		c.errorf(pos, "arithmetic on a pointer to the incomplete type %s", c.quote(elem))
	}
}

func (c *Checker) pointerArithmetic(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	u := c.u
	if op == ast.Add && c.kindOf(y) == ast.KindPointer {
		x, y = y, x
	}
	t := u.TypeOf(x)
	switch r := c.kindOf(y); {
	case u.Kind(t) != ast.KindPointer:
	case r.IsInteger():
		c.checkPointee(t, pos)
		return c.operation(op-ast.Add+ast.PtrAdd, t, pos, x, c.convert(y, u.Model.PtrdiffT))
	case op == ast.Sub && r == ast.KindPointer && c.compatibleBare(u.Elem(t), u.Elem(u.TypeOf(y))):
		c.checkPointee(t, pos)
		return c.operation(ast.PtrDiff, u.Model.PtrdiffT, pos, x, y)
	}
	return 0
}

func (c *Checker) comparePointers(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	u := c.u
	a, b := u.TypeOf(x), u.TypeOf(y)
	l, r := u.Kind(a), u.Kind(b)
	switch {
	case l == ast.KindPointer && r == ast.KindPointer:
		p, q := u.Elem(a), u.Elem(b)
		if u.Kind(p) != ast.KindVoid && u.Kind(q) != ast.KindVoid && !c.compatibleBare(p, q) {
			c.breach(diag.Unnamed, pos, "comparison of distinct pointer types (%s and %s) lacks a cast", c.quote(a), c.quote(b))
		}
	case (l == ast.KindNullptr || r == ast.KindNullptr) && op > ast.Ne:
		return 0
	case (l == ast.KindPointer || l == ast.KindNullptr) && c.isNull(y):
		y = c.convert(y, a)
	case (r == ast.KindPointer || r == ast.KindNullptr) && c.isNull(x):
		x = c.convert(x, b)
	case l == ast.KindPointer && r.IsInteger(), l.IsInteger() && r == ast.KindPointer:
		c.breach(diag.Unnamed, pos, "comparison between pointer and integer (%s and %s)", c.quote(a), c.quote(b))
		if l == ast.KindPointer {
			y = c.convert(y, a)
		} else {
			x = c.convert(x, b)
		}
	default:
		return 0
	}
	return c.operation(op, ast.Int, pos, x, y)
}

// vectorOperand converts the value e to the vector type t, or returns zero.
func (c *Checker) vectorOperand(e ast.Expr, t ast.Type) ast.Expr {
	u := c.u
	from, elem := u.TypeOf(e), u.Elem(t)
	switch kind := u.Kind(from); {
	case kind == ast.KindVector && c.similarVectors(from, t) && u.Len(from) == u.Len(t):
		return c.convert(e, t)
	case kind.IsInteger() || kind.IsFloat() && u.Kind(elem).IsFloat():
		return c.cast(ast.CastSplat, t, c.convert(e, elem))
	}
	return 0
}

func (c *Checker) vectorBinary(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	u := c.u
	t := u.TypeOf(x)
	if u.Kind(t) != ast.KindVector {
		t = u.TypeOf(y)
	} else if other := u.TypeOf(y); op.IsComparison() && u.Kind(other) == ast.KindVector && u.IsSigned(u.Elem(t)) {
		t = other // unsigned wins
	}
	x, y = c.vectorOperand(x, t), c.vectorOperand(y, t)
	if x == 0 || y == 0 || !accepts(op, u.Kind(u.Elem(t))) {
		return 0
	}
	if op.IsComparison() {
		mask := c.integerOfSize(u.Size(u.Elem(t)), true)
		t = u.VectorOf(mask, u.Len(t))
	}
	return c.operation(op, t, pos, x, y)
}

// Conditional returns cond ? x : y. In GNU's short form x is zero.
func (c *Checker) Conditional(pos source.Pos, cond, x, y ast.Expr) ast.Expr {
	u := c.u
	cond, y = c.Condition(cond), c.value(y)
	short := x == 0
	if short {
		x = cond
	}
	x = c.value(x)
	t := c.conditionalType(pos, x, y)
	if t == ast.Invalid || cond == Invalid {
		return Invalid
	}
	truth, known := c.Known(cond)
	if u.Kind(t) != ast.KindVoid {
		y = c.convert(y, t)
		if !short || known {
			x = c.convert(x, t)
		}
	}
	chosen := y
	if truth {
		chosen = x
	}
	flags := u.Expr(cond).Flags&inherited | (u.Expr(x).Flags|u.Expr(y).Flags)&ast.HasEffects
	if n := u.Expr(chosen); known {
		if n.Op <= ast.FloatConst && u.Kind(t) != ast.KindVoid {
			n.Type, n.Flags = t, ast.Folded
			c.forgetOrigin(chosen)
			return chosen
		}
		flags |= n.Flags & ast.Runtime
	}
	if short {
		return u.NewExpr(ast.CondElse, flags, t, pos, cond, y)
	}
	return u.NewExpr(ast.Cond, flags, t, pos, cond, u.NewArgs([]ast.Expr{x, y}))
}

func (c *Checker) conditionalType(pos source.Pos, x, y ast.Expr) ast.Type {
	u := c.u
	a, b := u.TypeOf(x), u.TypeOf(y)
	l, r := u.Kind(a), u.Kind(b)
	switch {
	case l == ast.KindInvalid || r == ast.KindInvalid:
		return ast.Invalid
	case l.IsArithmetic() && r.IsArithmetic():
		return c.commonType(u.Expr(x), u.Expr(y))
	case l == ast.KindVoid || r == ast.KindVoid:
		return ast.Void
	case l == ast.KindPointer && c.isNull(y):
		return a
	case r == ast.KindPointer && c.isNull(x):
		return b
	case l == ast.KindPointer && r == ast.KindPointer:
		return u.PointerTo(c.commonPointee(pos, u.Elem(a), u.Elem(b)))
	case l == ast.KindPointer && r.IsInteger(), l.IsInteger() && r == ast.KindPointer:
		c.breach(diag.IntConversion, pos, "pointer/integer type mismatch in conditional expression (%s and %s)", c.quote(a), c.quote(b))
		if l == ast.KindPointer {
			return a
		}
		return b
	case c.compatible(a, b), l == ast.KindVector && r == ast.KindVector && c.similarVectors(a, b):
		return a
	}
	c.underline(c.underline(c.errorf(pos, "type mismatch in conditional expression (%s and %s)", c.quote(a), c.quote(b)), x), y)
	return ast.Invalid
}

func (c *Checker) commonPointee(pos source.Pos, a, b ast.Type) ast.Type {
	quals := a.Quals() | b.Quals()
	switch {
	case c.compatibleBare(a, b):
		return c.composite(a.Unqualified(), b.Unqualified()).With(quals)
	case c.u.Kind(a) != ast.KindVoid && c.u.Kind(b) != ast.KindVoid:
		c.breach(diag.IncompatiblePointerTypes, pos, "pointer type mismatch in conditional expression (%s and %s)",
			c.quote(c.u.PointerTo(a)), c.quote(c.u.PointerTo(b)))
	}
	return ast.Void.With(quals &^ ast.Atomic)
}
