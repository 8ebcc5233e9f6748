// Assignment, and the conversion that initializers, arguments and return
// statements share with it.

package sema

import (
	"fmt"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A destination says where a converted value goes, for messages.
type destination struct {
	kind     destinationKind
	argument int32 // from 1
	callee   ast.Name
}

type destinationKind uint8

const (
	toLvalue destinationKind = iota
	toInitializer
	toResult
	toArgument
)

func (c *Checker) describe(d destination, from, to ast.Type) string {
	switch d.kind {
	case toLvalue:
		return fmt.Sprintf("assigning to %s from %s", c.quote(to), c.quote(from))
	case toInitializer:
		return fmt.Sprintf("initializing %s with %s", c.quote(to), c.quote(from))
	case toResult:
		return fmt.Sprintf("returning %s from a function with result %s", c.quote(from), c.quote(to))
	}
	of := ""
	if d.callee != 0 {
		of = " of '" + c.spell(d.callee) + "'"
	}
	return fmt.Sprintf("passing %s as argument %d%s, which has type %s", c.quote(from), d.argument, of, c.quote(to))
}

// assignable converts e to the unqualified type t, as if by assignment.
func (c *Checker) assignable(e ast.Expr, t ast.Type, d destination) ast.Expr {
	u := c.u
	e = c.value(e)
	n := u.Expr(e)
	if n.Op == ast.AddrOf || n.Op == ast.Decay {
		c.warnPackedAddress(e, t)
	}
	if n.Type == t || u.Bare(n.Type) == u.Bare(t) {
		return e
	}
	from, to := u.Kind(n.Type), u.Kind(t)
	switch {
	case from == ast.KindInvalid || to == ast.KindInvalid:
		return Invalid
	case from.IsArithmetic() && to.IsArithmetic():
		if c.vigilant {
			c.warnConversion(e, t)
		}
		if n.Op == ast.IntConst && to.IsInteger() {
			c.warnTruncation(n, t)
		} else if n.Op == ast.FloatConst && to.IsInteger() && to != ast.KindBool && c.unevaluated == 0 {
			if _, status := floatToInt(u, u.Format(n.Type), u.FloatBits(n), t); status == undefined {
				c.warnf(diag.Overflow, n.Pos, "overflow in the conversion from %s to %s", c.quote(n.Type), c.quote(t))
			}
		}
	case to == ast.KindBool && from.IsScalar(), (to == ast.KindPointer || to == ast.KindNullptr) && c.isNull(e):
	case from == ast.KindPointer && to == ast.KindPointer:
		c.pedanticPointers(n.Pos, n.Type, t)
		if w, problem := c.pointerMismatch(n.Type, t); problem != "" && c.diags.Enabled(w) {
			c.underline(c.breach(w, n.Pos, problem, c.describe(d, n.Type, t)), e)
		}
	case from == ast.KindPointer && to.IsInteger():
		c.underline(c.breach(diag.IntConversion, n.Pos, "%s makes an integer from a pointer without a cast", c.describe(d, n.Type, t)), e)
	case from.IsInteger() && to == ast.KindPointer:
		c.underline(c.breach(diag.IntConversion, n.Pos, "%s makes a pointer from an integer without a cast", c.describe(d, n.Type, t)), e)
	case from == ast.KindVector && to == ast.KindVector && c.similarVectors(n.Type, t):
	case to.IsRecord() && c.compatible(n.Type, t):
	case from == ast.KindVoid:
		return c.reject(n.Pos, e, "void value not ignored as it ought to be")
	default:
		return c.reject(n.Pos, e, "incompatible types when %s", c.describe(d, n.Type, t))
	}
	return c.convert(e, t)
}

// similarVectors reports whether one vector type converts implicitly to the other.
func (c *Checker) similarVectors(a, b ast.Type) bool {
	u := c.u
	x, y := u.Kind(u.Elem(a)), u.Kind(u.Elem(b))
	return u.Size(a) == u.Size(b) && (x.IsInteger() && y.IsInteger() || x.IsFloat() && y.IsFloat() && u.Len(a) == u.Len(b))
}

// pointerMismatch says what is wrong with converting between two pointer
// types, as a format for the description of the conversion, or "".
func (c *Checker) pointerMismatch(from, to ast.Type) (diag.Warning, string) {
	u := c.u
	const cvr = ast.Const | ast.Volatile | ast.Restrict
	source, target := u.Elem(from), u.Elem(to)
	s, t := u.Kind(source), u.Kind(target)
	switch {
	case s == ast.KindVoid || t == ast.KindVoid || c.compatible(source.Without(cvr), target.Without(cvr)):
	case s.IsInteger() && t.IsInteger() && u.Bare(c.withSign(source, true)) == u.Bare(c.withSign(target, true)) &&
		s != ast.KindBool && t != ast.KindBool && source.Is(ast.Atomic) == target.Is(ast.Atomic):
		if source.Quals()&^target.Quals() == 0 {
			return diag.PointerSign, "%s: the pointer targets differ in signedness"
		}
	default:
		return diag.IncompatiblePointerTypes, "incompatible pointer types when %s"
	}
	if source.Quals()&^target.Quals()&cvr != 0 && t != ast.KindFunc {
		return diag.DiscardedQualifiers, "%s discards qualifiers"
	}
	return 0, ""
}

// modifiable reports whether e can be stored to, and says why not.
func (c *Checker) modifiable(e ast.Expr, pos source.Pos, action string) bool {
	u := c.u
	n := u.Expr(e)
	kind := u.Kind(n.Type)
	switch {
	case kind == ast.KindInvalid:
	case kind == ast.KindArray:
		c.reject(pos, e, "%s of an expression with the array type %s", action, c.quote(n.Type))
	case !n.Is(ast.Lvalue):
		c.reject(pos, e, "%s needs an lvalue", action)
	case !u.IsComplete(n.Type):
		c.reject(pos, e, "%s of an expression with the incomplete type %s", action, c.quote(n.Type))
	case n.Type.Is(ast.Const) && n.Op == ast.DeclRef:
		c.reject(pos, e, "%s of read-only variable '%s'", action, c.spell(u.Decl(n.Decl()).Name))
	case n.Type.Is(ast.Const) || kind.IsRecord() && u.Record(n.Type).HasConst:
		c.reject(pos, e, "%s of a read-only location of type %s", action, c.quote(n.Type))
	default:
		if d := c.rootVariable(e); d != 0 {
			u.Decl(d).Flags |= ast.Assigned
		}
		return true
	}
	return false
}

// Assign returns x = y, or the compound assignment that token stands for.
func (c *Checker) Assign(token lex.Kind, pos source.Pos, x, y ast.Expr) ast.Expr {
	if !c.modifiable(x, pos, "assignment") {
		return Invalid
	}
	t := c.u.TypeOf(x).Unqualified()
	if c.vigilant && (c.u.Expr(x).Flags|c.u.Expr(y).Flags)&ast.HasEffects != 0 {
		c.warnUnsequenced(pos, x, y)
	}
	if token == lex.Assign {
		if y = c.assignable(y, t, destination{kind: toLvalue}); y == Invalid {
			return Invalid
		}
		return c.u.NewExpr(ast.Assign, inherited, t, pos, x, y)
	}
	y = c.value(y)
	op, operand := c.compoundOperand(operators[token], pos, x, y)
	if operand == 0 {
		return c.invalidOperands(token, pos, x, y)
	}
	e := c.u.NewExpr(ast.CompoundAssign, inherited, t, pos, x, operand)
	c.u.Expr(e).Aux = uint16(op)
	return e
}

// compoundOperand converts y for x op= y. It returns zero if the types do not fit.
func (c *Checker) compoundOperand(op ast.Op, pos source.Pos, x, y ast.Expr) (ast.Op, ast.Expr) {
	u := c.u
	left, right := u.Expr(x), u.Expr(y)
	l, r := u.Kind(left.Type), u.Kind(right.Type)
	switch {
	case l == ast.KindPointer && r.IsInteger() && (op == ast.Add || op == ast.Sub):
		c.checkPointee(left.Type, pos)
		return op - ast.Add + ast.PtrAdd, c.convert(y, u.Model.PtrdiffT)
	case l == ast.KindVector && accepts(op, u.Kind(u.Elem(left.Type))):
		return op, c.vectorOperand(y, left.Type.Unqualified())
	case !accepts(op, l) || !accepts(op, r):
		return op, 0
	case op == ast.Shl || op == ast.Shr:
		t := c.promotedTypeOf(left)
		c.warnShift(pos, t, right)
		return op, c.convert(y, t)
	}
	c.warnDivision(op, pos, right)
	return op, c.convertOperand(y, c.commonType(left, right))
}

// Step returns the increment or decrement op, one of PreInc to PostDec, of e.
func (c *Checker) Step(op ast.Op, pos source.Pos, e ast.Expr) ast.Expr {
	action := "increment"
	if op == ast.PreDec || op == ast.PostDec {
		action = "decrement"
	}
	if !c.modifiable(e, pos, action) {
		return Invalid
	}
	t := c.u.TypeOf(e).Unqualified()
	switch kind := c.u.Kind(t); {
	case kind == ast.KindPointer:
		c.checkPointee(t, pos)
	case kind == ast.KindBool:
		c.warnf(diag.BoolOperation, pos, "%s of a truth value", action)
	case !kind.IsArithmetic() && kind != ast.KindVector:
		return c.reject(pos, e, "%s of a value of type %s", action, c.quote(t))
	}
	return c.u.NewExpr(op, inherited, t, pos, e, 0)
}
