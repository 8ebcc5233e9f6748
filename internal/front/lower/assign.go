// Assignments and increments. The right side is evaluated first, so that no
// address has to be kept across its calls.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/ir"
)

// An update is what a compound assignment or an increment does to its object.
type update struct {
	op ast.Op
	in ast.Type // the type that op computes in
	y  number
}

// assignment assigns or steps anything but a record. It returns the
// expression's value only if that is used.
func (l *lowerer) assignment(n *ast.ExprNode, used bool) number {
	var change update
	switch n.Op {
	case ast.Assign:
		change.y = l.number(n.Y)
	case ast.CompoundAssign:
		change = update{n.Operator(), l.u.ComputationType(n), l.number(n.Y)}
	default:
		change = l.step(n)
	}
	to := l.accessed(n.X, choose(n.Op == ast.Assign, "store to", "load of"))
	l.at(n)
	var old, updated number
	switch {
	case n.Op == ast.Assign:
		updated = change.y
		l.storeNumber(to, updated)
	case to.typ.Is(ast.Atomic):
		old, updated = l.updateAtomic(to, change)
	default:
		old = l.loadNumber(to)
		updated = l.apply(change, old, n.Type)
		l.storeNumber(to, updated)
	}
	if !used || n.Op == ast.PostInc || n.Op == ast.PostDec {
		return old
	}
	return number{l.stored(to, updated.re), updated.im}
}

// step describes an increment or a decrement.
func (l *lowerer) step(n *ast.ExprNode) update {
	by := choose[int64](n.Op == ast.PreInc || n.Op == ast.PostInc, 1, -1)
	switch l.u.Kind(n.Type) {
	case ast.KindPointer:
		return update{ast.PtrAdd, n.Type, number{re: l.f.Int(ir.I64, by)}}
	case ast.KindBool:
		return update{ast.Add, ast.Int, number{re: l.f.Int(ir.I32, by)}}
	case ast.KindComplex:
		return update{ast.Add, n.Type, number{re: l.small(l.u.Elem(n.Type), by)}}
	}
	return update{ast.Add, n.Type, number{re: l.small(n.Type, by)}}
}

// apply returns the new value for an object of type t.
func (l *lowerer) apply(change update, old number, t ast.Type) number {
	x := l.convertNumber(old, t, change.in)
	if l.u.Kind(change.in) == ast.KindComplex {
		x = l.complexArithmetic(change.op, change.in, x, change.y)
	} else {
		x.re = l.arithmetic(change.op, change.in, x.re, change.y.re)
	}
	return l.convertNumber(x, change.in, t)
}

// assignRecord assigns a record, and returns a place that has its value.
func (l *lowerer) assignRecord(n *ast.ExprNode) place {
	if l.u.Expr(n.Y).Op == ast.Call && l.isPrivate(n.X) {
		to := l.place(n.X)
		l.evaluateInto(to, n.Y)
		return to
	}
	from := l.operand(n.Y).at
	if l.u.Expr(n.X).Is(ast.HasEffects) && l.u.Expr(n.Y).Op != ast.Call {
		source := from // finding the destination may change it
		from = l.temporary(n.Type)
		l.copy(from, source)
	}
	to := l.accessed(n.X, "store to")
	l.at(n)
	if to.typ.Is(ast.Atomic) {
		l.publish(to, from)
		return from
	}
	l.copy(to, from)
	return to
}

// isPrivate reports whether e is a plain variable that no callee can see.
func (l *lowerer) isPrivate(e ast.Expr) bool {
	n := l.u.Expr(e)
	return n.Op == ast.DeclRef && l.entityOf[n.Decl()] == 0 && n.Type.Quals() == 0 &&
		!l.u.Decl(n.Decl()).Is(ast.AddressTaken) && !l.definition.CallsReturnsTwice
}
