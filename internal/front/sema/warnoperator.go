// Warnings about operators that are unlikely to do what was meant.
//
// These see the operands as they were written. A macro is written for many
// uses, so what is pointless in one expansion is no mistake, and most of them
// keep silent there.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// maxLookDepth bounds how far a warning looks into an operand, which keeps chains linear.
const maxLookDepth = 6

// handWritten reports whether the operator at pos is evaluated, and has no part in a macro.
func (c *Checker) handWritten(pos source.Pos) bool {
	return c.unevaluated == 0 && !pos.InMacro() && !c.opts.Expanding()
}

func (c *Checker) isZero(e ast.Expr) bool {
	n := c.u.Expr(e)
	return n.Op == ast.IntConst && n.Int() == 0
}

// varies reports whether n is neither a constant nor something that an optimizer may take for one.
func (c *Checker) varies(n *ast.ExprNode) bool {
	for depth := 0; !n.Is(ast.Runtime) && depth < maxLookDepth; depth++ {
		if n.Op == ast.DeclRef {
			return c.u.Decl(n.Decl()).Is(ast.Param)
		}
		if n.Op != ast.Load && n.Op != ast.Cast && !n.Op.IsBinary() {
			return false
		}
		n = c.u.Expr(n.X)
	}
	return n.Is(ast.Runtime)
}

// variable returns the variable that e merely reads, or zero.
func (c *Checker) variable(e ast.Expr) ast.Decl {
	if n := c.written(e); n.Op == ast.DeclRef && !n.Type.Is(ast.Volatile|ast.Atomic) {
		return n.Decl()
	}
	return 0
}

// isTruthValue reports whether e can only be 0 or 1.
func (c *Checker) isTruthValue(e ast.Expr) bool {
	n := c.written(e)
	return c.u.Kind(n.Type) == ast.KindBool || n.Type == ast.Int && (n.Op == ast.Not || n.Op >= ast.Eq && n.Op <= ast.LogOr)
}

// warnBinary is called with the operands of every binary operator.
func (c *Checker) warnBinary(op ast.Op, pos source.Pos, x, y ast.Expr) {
	left, right := c.u.Expr(x), c.u.Expr(y)
	c.warnPrecedence(op, pos, x, y)
	switch {
	case op == ast.LogAnd || op == ast.LogOr:
		c.warnLogical(op, pos, x, y)
		return
	case op == ast.Comma:
		return
	case op.IsComparison():
		c.warnComparison(op, pos, x, y)
	case op == ast.Div:
		c.warnSizeofDivision(pos, x, y)
	case op == ast.Shl && left.Op == ast.IntConst && left.Int() < 0 && c.u.IsSigned(left.Type) && c.unevaluated == 0 && c.opts.Lang.Std >= lex.C99:
		c.warnf(diag.ShiftNegativeValue, pos, "left shift of a negative value")
	}
	if (left.Flags|right.Flags)&ast.HasEffects != 0 {
		c.warnUnsequenced(pos, x, y)
	}
}

func (c *Checker) warnComparison(op ast.Op, pos source.Pos, x, y ast.Expr) {
	u := c.u
	left, right := u.Expr(x), u.Expr(y)
	if a, b := c.enumOf(x), c.enumOf(y); a != 0 && b != 0 && a != b {
		c.warnf(diag.EnumCompare, pos, "comparison between %s and %s", c.quote(a), c.quote(b))
	}
	if op <= ast.Ne && (u.Kind(left.Type).IsFloat() || u.Kind(right.Type).IsFloat()) && c.unevaluated == 0 {
		c.warnf(diag.FloatEqual, pos, "comparing floating-point values for equality is unsafe")
	}
	if !c.handWritten(pos) {
		return
	}
	switch l, r := u.Kind(left.Type), u.Kind(right.Type); {
	case left.Op == ast.Not && !left.Is(ast.Parenthesized) && !c.isTruthValue(left.X) && !c.isTruthValue(y) && !c.isZero(y):
		c.warnf(diag.LogicalNotParentheses, pos, "'!' is applied only to the left side of this comparison")
	case left.Op == ast.StringLit && !c.isNull(y), right.Op == ast.StringLit && !c.isNull(x):
		c.warnf(diag.Address, pos, "comparison with a string literal compares addresses; use 'strcmp'")
	case l == ast.KindArray && r == ast.KindArray:
		c.warnf(diag.ArrayCompare, pos, "comparison between two arrays compares their addresses")
	case op <= ast.Ne && c.isNull(y):
		c.warnNeverNull(x)
	case c.variable(x) != 0 && c.variable(x) == c.variable(y) && (l.IsInteger() || l == ast.KindPointer) && left.Is(ast.Runtime):
		c.warnf(diag.TautologicalCompare, pos, "self-comparison is always %t", op == ast.Eq || op == ast.Le || op == ast.Ge)
	case op > ast.Ne || right.Op != ast.IntConst || right.Int() < 0 || right.Pos.InMacro():
	case c.isTruthValue(x) && right.Int() > 1:
		c.warnf(diag.BoolCompare, pos, "comparison of a truth value with %d is always %t", right.Int(), op == ast.Ne)
	case left.Op == ast.And && u.Expr(left.Y).Op == ast.IntConst && right.Int()&^u.Expr(left.Y).Int() != 0 && !left.Pos.InMacro():
		c.warnf(diag.TautologicalCompare, pos, "bitwise comparison is always %t", op == ast.Ne)
	}
}

// settledByType returns the result of comparing x and y in the type t, if the range of x's type decides it.
func (c *Checker) settledByType(op ast.Op, x, y ast.Expr, t ast.Type) (result, settled bool) {
	u := c.u
	from, bound := c.written(x).Type, u.Expr(y)
	if bound.Op != ast.IntConst || !u.Kind(from).IsInteger() || !u.Kind(t).IsInteger() {
		return false, false
	}
	if !u.IsSigned(from) && bound.Int() == 0 && (op == ast.Lt || op == ast.Ge) {
		return op == ast.Ge, true
	}
	if !u.IsSigned(t) || u.Bits(from) >= min(u.Bits(t), 64) {
		return false, false
	}
	low, high := int64(0), int64(1)<<u.Bits(from)-1
	if u.IsSigned(from) {
		low, high = ^(high >> 1), high>>1
	}
	if op <= ast.Ne {
		return op == ast.Ne, bound.Int() < low || bound.Int() > high
	}
	atLow, _ := intBinary(u, op, t, low, bound.Int())
	atHigh, _ := intBinary(u, op, t, high, bound.Int())
	return atLow != 0, atLow == atHigh
}

func (c *Checker) warnTypeLimits(op ast.Op, pos source.Pos, x, y ast.Expr, t ast.Type) {
	n, bound := c.written(x), c.u.Expr(y)
	if !n.Is(ast.Runtime) || c.u.Enum(n.Type) != nil || c.u.Kind(n.Type) == ast.KindBool || bound.Pos.InMacro() || n.Pos.InMacro() {
		return
	}
	if result, settled := c.settledByType(op, x, y, t); settled && c.handWritten(pos) && c.originOf(y).enum == 0 {
		c.underline(c.warnf(diag.TypeLimits, pos, "comparison is always %t, given the range of %s", result, c.quote(n.Type)), x)
	}
}

func (c *Checker) warnLogical(op ast.Op, pos source.Pos, x, y ast.Expr) {
	u := c.u
	left, right := u.Expr(x), u.Expr(y)
	if !left.Is(ast.Runtime) || left.Pos.InMacro() || right.Pos.InMacro() || !c.handWritten(pos) {
		return
	}
	switch test := choose(op == ast.LogAnd, ast.Eq, ast.Ne); {
	case right.Op == ast.IntConst && uint64(right.Int()) > 1 && u.Kind(left.Type).IsInteger() && !c.isTruthValue(x):
		c.warnf(diag.LogicalOp, pos, "logical operator applied to the constant %d; was a bitwise one meant?", right.Int())
	case c.variable(x) != 0 && c.variable(x) == c.variable(y):
		c.warnf(diag.LogicalOp, pos, "logical operator applied to equal expressions")
	case left.Op == test && right.Op == test && c.variable(left.X) != 0 && c.variable(left.X) == c.variable(right.X):
		if a, b := u.Expr(left.Y), u.Expr(right.Y); a.Op == ast.IntConst && b.Op == ast.IntConst && a.Type == b.Type && a.Int() != b.Int() {
			c.warnf(diag.LogicalOp, pos, "these tests together are always %t", op == ast.LogOr)
		}
	}
}

func choose[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}

// warnCondition is called with each expression that is tested against zero.
func (c *Checker) warnCondition(e ast.Expr) {
	switch n := c.u.Expr(e); {
	case n.Op == ast.DeclRef || n.Op == ast.AddrOf:
		c.warnNeverNull(e)
	case n.Op == ast.Mul && c.u.Kind(n.Type).IsInteger() && n.Is(ast.Runtime) && c.handWritten(n.Pos):
		c.warnf(diag.IntInBoolContext, n.Pos, "'*' in a condition; was '&&' meant?")
	case n.Op == ast.Shl && c.u.IsSigned(n.Type) && n.Is(ast.Runtime) && c.handWritten(n.Pos):
		c.warnf(diag.IntInBoolContext, n.Pos, "'<<' in a condition; was '<' meant?")
	}
}

// warnNeverNull warns if e, which is tested, is the address of a variable or function.
func (c *Checker) warnNeverNull(e ast.Expr) {
	n := c.u.Expr(e)
	if n.Op == ast.AddrOf {
		n = c.u.Expr(n.X)
	} else if kind := c.u.Kind(n.Type); kind != ast.KindArray && kind != ast.KindFunc {
		return
	}
	if n.Op != ast.DeclRef || c.pragmas.weak != nil || !c.handWritten(n.Pos) {
		return
	}
	if d := c.u.Decl(n.Decl()); !d.Is(ast.Weak|ast.WeakRef) && d.Name != 0 {
		c.warnf(diag.Address, n.Pos, "the address of '%s' is never null", c.spell(d.Name))
	}
}

// warnUnsequenced warns if one of two operands changes a variable that the other uses.
func (c *Checker) warnUnsequenced(pos source.Pos, x, y ast.Expr) {
	for range 2 {
		var changed ast.Decl
		c.anyOperand(x, maxLookDepth, func(n *ast.ExprNode) bool {
			if n.Op >= ast.Assign && n.Op <= ast.PostDec {
				changed = c.variable(n.X)
			}
			return changed != 0
		})
		uses := func(n *ast.ExprNode) bool { return n.Op == ast.DeclRef && n.Decl() == changed }
		if changed != 0 && c.unevaluated == 0 && c.anyOperand(y, maxLookDepth, uses) {
			c.warnf(diag.SequencePoint, pos, "operation on '%s' may be undefined", c.spell(c.u.Decl(changed).Name))
			return
		}
		x, y = y, x
	}
}

// anyOperand reports whether a part of e that no sequence point sets apart is wanted.
func (c *Checker) anyOperand(e ast.Expr, depth int, wanted func(*ast.ExprNode) bool) bool {
	switch n := c.u.Expr(e); {
	case wanted(n):
		return true
	case depth == 0 || n.Op == ast.AddrOf:
		return false
	case n.Op == ast.Index || n.Op >= ast.Add && n.Op <= ast.Ge:
		return c.anyOperand(n.X, depth-1, wanted) || c.anyOperand(n.Y, depth-1, wanted)
	default:
		return (n.Op >= ast.Deref && n.Op <= ast.Not || n.Op >= ast.Assign && n.Op <= ast.PostDec) && c.anyOperand(n.X, depth-1, wanted)
	}
}

// warnPrecedence warns of operands that bind otherwise than they may seem to.
func (c *Checker) warnPrecedence(op ast.Op, pos source.Pos, x, y ast.Expr) {
	for _, operand := range [...]ast.Expr{x, y} {
		inner := c.u.Expr(operand)
		if inner.Is(ast.Parenthesized) || inner.Op < ast.Add || inner.Op > ast.LogAnd {
			continue
		}
		additive := inner.Op == ast.Add || inner.Op == ast.Sub
		var what string
		switch bitwise := op >= ast.And && op <= ast.Xor; {
		case op == ast.LogOr && inner.Op == ast.LogAnd:
			what = "'&&' within '||'"
		case (op == ast.Shl || op == ast.Shr) && additive:
			what = "arithmetic in the operand of a shift"
		case bitwise && (additive || inner.Op == ast.And && op != ast.And || inner.Op == ast.Xor && op == ast.Or):
			what = "arithmetic in the operand of a bitwise operator"
		case (bitwise || op.IsComparison()) && inner.Op.IsComparison():
			what = "this comparison"
		default:
			continue
		}
		c.underline(c.warnf(diag.Parentheses, pos, "suggest parentheses around %s", what), operand)
	}
}
