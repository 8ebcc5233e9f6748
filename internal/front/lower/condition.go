// Conditions, lowered straight to branches.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/ir"
)

// A pendingTest is the right operand of && or ||, waiting for the left one.
type pendingTest struct {
	e              ast.Expr
	start, yes, no target
	odds           bias
}

// branch jumps to yes if the scalar e is not zero, and otherwise to no.
func (l *lowerer) branch(e ast.Expr, yes, no target, odds bias) {
	if !l.live() {
		return
	}
	base := len(l.tests)
	l.branchOnFirst(e, yes, no, odds)
	for len(l.tests) > base {
		test := l.tests[len(l.tests)-1]
		l.tests = l.tests[:len(l.tests)-1]
		if l.land(test.start); l.live() {
			l.branchOnFirst(test.e, test.yes, test.no, test.odds)
		}
	}
}

// branchOnFirst emits the first test within e, and leaves the others pending.
func (l *lowerer) branchOnFirst(e ast.Expr, yes, no target, odds bias) {
	for {
		e = l.stripForTruth(e)
		switch n := l.u.Expr(e); {
		case n.Op == ast.LogAnd:
			second := l.newTarget()
			l.tests = append(l.tests, pendingTest{n.Y, second, yes, no, odds})
			if e, yes = n.X, second; odds.yes < odds.no {
				odds = bias{} // either operand may be the one that fails
			}
		case n.Op == ast.LogOr:
			second := l.newTarget()
			l.tests = append(l.tests, pendingTest{n.Y, second, yes, no, odds})
			if e, no = n.X, second; odds.yes > odds.no {
				odds = bias{}
			}
		case n.Op == ast.Not, n.Op == ast.Eq && l.isZero(n.Y):
			e, yes, no, odds = n.X, no, yes, odds.negated()
		case n.Op == ast.Comma:
			l.discard(n.X)
			e = n.Y
		case n.Op == ast.Cond:
			then, otherwise := l.u.Arms(n)
			first, second := l.newTarget(), l.newTarget()
			l.tests = append(l.tests, pendingTest{otherwise, second, yes, no, odds}, pendingTest{then, first, yes, no, odds})
			e, yes, no, odds = n.X, first, second, bias{}
		case n.Op == ast.BuiltinCall && isExpect(n):
			e, odds = l.expectation(n)
		default:
			l.fork(l.truth(e, true), yes, no, odds)
			return
		}
	}
}

func isExpect(n *ast.ExprNode) bool {
	return n.Builtin() == ast.BuiltinExpect || n.Builtin() == ast.BuiltinExpectWithProbability
}

// expectation returns the operand of __builtin_expect, and the odds that it is not zero.
func (l *lowerer) expectation(n *ast.ExprNode) (ast.Expr, bias) {
	const million = 1_000_000
	args := l.u.Args(n)
	l.discard(args[1])
	odds := bias{ir.LikelyWeight, ir.UnlikelyWeight}
	if len(args) > 2 {
		chance := uint32(l.u.Expr(args[2]).Int())
		odds = bias{max(chance, 1), max(million-chance, 1)}
	}
	switch expected := l.u.Expr(args[1]); {
	case expected.Op != ast.IntConst:
		odds = bias{}
	case expected.Int() == 0:
		odds = odds.negated()
	}
	return args[0], odds
}

func (l *lowerer) isZero(e ast.Expr) bool {
	n := l.u.Expr(e)
	return n.Op == ast.IntConst && n.Int() == 0
}

// stripForTruth removes what does not change whether e is zero.
func (l *lowerer) stripForTruth(e ast.Expr) ast.Expr {
	for {
		switch n := l.u.Expr(e); {
		case n.Op == ast.Ne && l.isZero(n.Y):
			e = n.X
		case n.Op != ast.Cast:
			return e
		case n.Cast() == ast.CastToBool, n.Cast() == ast.CastInt && l.u.Bits(n.Type) >= l.u.Bits(l.u.TypeOf(n.X)):
			e = n.X
		default:
			return e
		}
	}
}

// constantTruth reports whether e is a constant, and whether it is then true.
func (l *lowerer) constantTruth(e ast.Expr) (value, known bool) {
	switch n := l.u.Expr(e); {
	case n.Op == ast.IntConst:
		return n.Int() != 0, true
	case n.Is(ast.Runtime | ast.HasEffects):
		return false, false
	}
	return sema.Truth(l.u, e)
}

// truth returns a Bool: whether the scalar e is not zero, or if !sense, is zero.
func (l *lowerer) truth(e ast.Expr, sense bool) ir.Value {
	e = l.stripForTruth(e)
	if value, known := l.constantTruth(e); known {
		return l.f.Bool(value == sense)
	}
	n := l.u.Expr(e)
	switch {
	case n.Op == ast.Not:
		return l.truth(n.X, !sense)
	case n.Op == ast.BuiltinCall && n.Builtin() == ast.BuiltinIsInfSign && sense:
		unsigned := *n
		unsigned.Aux = uint16(ast.BuiltinIsInf)
		return l.isNonzero(number{re: l.builtin(&unsigned).value}, true)
	case n.Op.IsComparison():
		t := l.u.TypeOf(n.X)
		x, y := l.number(n.X), l.number(n.Y)
		l.at(n)
		return l.compare(n.Op, t, x, y, sense)
	}
	x := l.number(e)
	l.at(n)
	return l.isNonzero(x, sense)
}

// isNonzero returns a Bool: whether x is not zero, or if !sense, is zero.
func (l *lowerer) isNonzero(x number, sense bool) ir.Value {
	if x.im != 0 {
		re, im := l.isNonzero(number{re: x.re}, sense), l.isNonzero(number{re: x.im}, sense)
		return l.b.Binary(choose(sense, ir.Or, ir.And), 0, re, im)
	}
	t := l.f.Type(x.re)
	if t.IsFloat() {
		return l.floatCompare(choose(sense, ir.FNe, ir.FEq), x.re, l.f.Int(t, 0))
	}
	if c, ok := l.f.Const(x.re); ok {
		return l.f.Bool((c != 0) == sense)
	}
	if l.f.Op(x.re) == ir.ZExt && sense && l.f.Type(l.f.Arg(x.re, 0)) == ir.Bool {
		return l.f.Arg(x.re, 0)
	}
	return l.b.Compare(choose(sense, ir.Ne, ir.Eq), x.re, l.f.Int(t, 0))
}

// logical returns the value of && or ||.
func (l *lowerer) logical(n *ast.ExprNode) ir.Value {
	m, second := l.newMerge(), l.newTarget()
	decided := l.f.Int(ir.I32, 0)
	if n.Op == ast.LogAnd {
		l.branch(n.X, second, m.end, bias{})
	} else {
		decided = l.f.Int(ir.I32, 1)
		l.branch(n.X, m.end, second, bias{})
	}
	if to := l.targets[m.end]; to.block != 0 {
		for range l.f.Preds(to.block) {
			l.operands = append(l.operands, decided)
		}
	} else if to.parked != 0 {
		l.operands = append(l.operands, decided)
	}
	if l.land(second); l.live() {
		l.yield(m, l.resize(l.truth(n.Y, true), ir.I32, false))
	}
	return l.merged(m, ir.I32)
}

// eitherArm runs the test of a Cond, and calls arm where each operand is to be evaluated.
func (l *lowerer) eitherArm(n *ast.ExprNode, end target, arm func(ast.Expr)) {
	then, otherwise := l.u.Arms(n)
	first, second := l.newTarget(), l.newTarget()
	l.branch(n.X, first, second, bias{})
	if l.land(first); l.live() {
		arm(then)
		l.jump(end)
	}
	if l.land(second); l.live() {
		arm(otherwise)
		l.jump(end)
	}
}

func (l *lowerer) conditional(n *ast.ExprNode) ir.Value {
	m := l.newMerge()
	l.eitherArm(n, m.end, func(arm ast.Expr) { l.yield(m, l.value(arm)) })
	return l.merged(m, l.typeOf(n.Type))
}

// orElse returns the value of x ?: y.
func (l *lowerer) orElse(n *ast.ExprNode) number {
	result := l.temporary(n.Type)
	first, second, end := l.newTarget(), l.newTarget(), l.newTarget()
	x := l.number(n.X)
	l.fork(l.isNonzero(x, true), first, second, bias{})
	l.land(first)
	l.storeNumber(result, l.convertNumber(x, l.u.TypeOf(n.X), n.Type))
	l.jump(end)
	if l.land(second); l.live() {
		l.storeNumber(result, l.number(n.Y))
	}
	l.land(end)
	return l.loadNumber(result)
}

func choose[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
