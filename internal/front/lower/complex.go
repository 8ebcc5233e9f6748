// Complex arithmetic.

package lower

import (
	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/ir"
)

// A number is a complex value, or with no im, any scalar or vector.
type number struct{ re, im ir.Value }

// number evaluates an expression of any type but void or a record.
func (l *lowerer) number(e ast.Expr) number {
	if n := l.u.Expr(e); l.u.Kind(n.Type) == ast.KindComplex {
		return l.complexValue(e, n)
	}
	return number{re: l.value(e)}
}

func (l *lowerer) complexValue(e ast.Expr, n *ast.ExprNode) number {
	switch {
	case l.isComplexOperator(n):
		base := len(l.spine)
		for ; l.isComplexOperator(n); n = l.u.Expr(e) {
			l.spine, e = dense.Append(l.spine, e), n.X
		}
		x := l.number(e)
		for i := len(l.spine) - 1; i >= base; i-- {
			n = l.u.Expr(l.spine[i])
			y := l.number(n.Y)
			l.at(n)
			x = l.complexArithmetic(n.Op, n.Type, x, y)
		}
		l.spine = l.spine[:base]
		return x
	case n.Op == ast.Neg, n.Op == ast.BitNot:
		x, elem := l.number(n.X), l.u.Elem(n.Type)
		if n.Op == ast.Neg {
			x.re = l.unary(ast.Neg, elem, x.re)
		}
		return number{x.re, l.unary(ast.Neg, elem, x.im)}
	case n.Op == ast.Cast:
		return l.convertNumber(l.number(n.X), l.u.TypeOf(n.X), n.Type)
	case n.Op >= ast.Assign && n.Op <= ast.PostDec:
		return l.assignment(n, true)
	case n.Op == ast.CondElse:
		return l.orElse(n)
	case n.Op == ast.BuiltinCall && n.Builtin() == ast.BuiltinComplex:
		args := l.u.Args(n)
		return number{l.value(args[0]), l.value(args[1])}
	}
	return l.loadNumber(l.operand(e).at)
}

func (l *lowerer) isComplexOperator(n *ast.ExprNode) bool {
	return n.Op >= ast.Add && n.Op <= ast.Div && l.u.Kind(n.Type) == ast.KindComplex
}

// parts returns the places of a complex number's halves.
func (l *lowerer) parts(p place) (re, im place) {
	p.typ = l.u.Elem(p.typ).With(p.typ.Quals())
	return p, p.advanced(l.u.Size(p.typ))
}

func (l *lowerer) loadNumber(p place) number {
	if l.u.Kind(p.typ) != ast.KindComplex {
		return number{re: l.load(p)}
	}
	if p.typ.Is(ast.Atomic) {
		p = l.snapshot(p)
	}
	re, im := l.parts(p)
	return number{l.load(re), l.load(im)}
}

func (l *lowerer) storeNumber(p place, x number) {
	switch {
	case x.im == 0:
		l.store(p, x.re)
	case p.typ.Is(ast.Atomic):
		whole := l.temporary(p.typ)
		l.storeNumber(whole, x)
		l.publish(p, whole)
	default:
		re, im := l.parts(p)
		l.store(re, x.re)
		l.store(im, x.im)
	}
}

// convertNumber converts between any scalar types, or between vector types.
func (l *lowerer) convertNumber(x number, from, to ast.Type) number {
	u := l.u
	kind := u.CastKind(from, to)
	switch kind {
	case ast.CastToBool:
		return number{re: l.resize(l.isNonzero(x, true), ir.I8, false)}
	case ast.CastToComplex, ast.CastFromComplex, ast.CastComplex:
	default:
		return number{l.convert(x.re, kind, from, to), x.im}
	}
	from, to = l.laneType(from), l.laneType(to)
	partKind := u.CastKind(from, to)
	result := number{re: l.convert(x.re, partKind, from, to)}
	switch kind {
	case ast.CastToComplex:
		result.im = l.f.Int(l.typeOf(to), 0)
	case ast.CastComplex:
		result.im = l.convert(x.im, partKind, from, to)
	}
	return result
}

// complexArithmetic applies Add to Div in the complex type t. One operand may be real.
func (l *lowerer) complexArithmetic(op ast.Op, t ast.Type, x, y number) number {
	elem := l.u.Elem(t)
	do := func(op ast.Op, a, b ir.Value) ir.Value { return l.arithmetic(op, elem, a, b) }
	switch {
	case y.im == 0 && op <= ast.Sub:
		return number{do(op, x.re, y.re), x.im}
	case y.im == 0:
		return number{do(op, x.re, y.re), do(op, x.im, y.re)}
	case x.im == 0 && op == ast.Add:
		return number{do(op, x.re, y.re), y.im}
	case x.im == 0 && op == ast.Sub:
		return number{do(op, x.re, y.re), l.unary(ast.Neg, elem, y.im)}
	case x.im == 0 && op == ast.Mul:
		return number{do(op, x.re, y.re), do(op, x.re, y.im)}
	case op <= ast.Sub:
		return number{do(op, x.re, y.re), do(op, x.im, y.im)}
	case x.im == 0:
		x.im = l.f.Int(l.typeOf(elem), 0)
	}
	careful := l.u.Kind(elem).IsFloat() && l.floatFlags&ir.Finite == 0
	if op == ast.Div && careful {
		return l.loadNumber(l.callComplex("__div", t, x, y))
	}
	ac, bd, ad, bc := do(ast.Mul, x.re, y.re), do(ast.Mul, x.im, y.im), do(ast.Mul, x.re, y.im), do(ast.Mul, x.im, y.re)
	if op == ast.Div {
		norm := do(ast.Add, do(ast.Mul, y.re, y.re), do(ast.Mul, y.im, y.im))
		return number{do(ast.Div, do(ast.Add, ac, bd), norm), do(ast.Div, do(ast.Sub, bc, ad), norm)}
	}
	product := number{do(ast.Sub, ac, bd), do(ast.Add, ad, bc)}
	if !careful {
		return product
	}
	// A NaN may hide an infinite product, which the runtime recovers.
	result, recompute, end := l.temporary(t), l.newTarget(), l.newTarget()
	l.storeNumber(result, product)
	l.fork(l.b.Compare(ir.FUnordered, product.re, product.im), recompute, end, bias{ir.UnlikelyWeight, ir.LikelyWeight})
	l.land(recompute)
	l.storeNumber(result, l.loadNumber(l.callComplex("__mul", t, x, y)))
	l.land(end)
	return l.loadNumber(result)
}

// callComplex calls the runtime's multiplication or division.
func (l *lowerer) callComplex(prefix string, t ast.Type, x, y number) place {
	const modes = "hsdxt" // by format
	elem := l.u.Elem(t)
	name := prefix + string(modes[l.u.Format(elem)-ast.Binary16]) + "c3"
	return l.callLibrary(name, ir.NoReads|ir.NoWrites, t,
		scalar(x.re, elem), scalar(x.im, elem), scalar(y.re, elem), scalar(y.im, elem)).at
}
