// Expressions.
//
// A scalar or vector is an ir.Value, and a record or array a place. A complex
// number is a pair of values while it is computed with, and a place otherwise.

package lower

import (
	"math/big"

	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/ir"
)

// An operand is a value of any type, which is at.typ.
type operand struct {
	value ir.Value // zero if it is in memory or void
	at    place
}

func scalar(v ir.Value, t ast.Type) operand { return operand{value: v, at: place{typ: t}} }

// at gives the position of n to the instructions that follow.
func (l *lowerer) at(n *ast.ExprNode) { l.b.Loc.Pos = n.Pos }

// inMemory reports whether values of type t are too complicated for an ir.Value.
func (l *lowerer) inMemory(t ast.Type) bool {
	kind := l.u.Kind(t)
	return kind >= ast.KindArray || kind == ast.KindComplex
}

// typeOf returns the type that holds a scalar or vector, or else Void.
func (l *lowerer) typeOf(t ast.Type) ir.Type {
	if known := l.scalars[l.u.Kind(t)]; known != ir.Void {
		return known
	}
	return l.derivedType(t)
}

func (l *lowerer) derivedType(t ast.Type) ir.Type {
	const maxLanes = 128 // so that a Shuffle can count through two vectors in a byte
	switch u := l.u; {
	case u.Kind(t) == ast.KindVector && u.Len(t) <= maxLanes:
		return ir.VectorOf(l.typeOf(u.Elem(t)), int(u.Len(t)))
	case u.Kind(t) == ast.KindBitInt:
		return ir.IntOfSize(u.Size(t))
	case u.Kind(t) == ast.KindVector:
		if !l.tooWide {
			l.tooWide = true
			l.diags.Errorf(l.b.Loc.Pos, "cannot compute with '%s': vectors have at most %d elements", u.TypeString(t), maxLanes)
		}
		return ir.VectorOf(l.typeOf(u.Elem(t)), maxLanes)
	}
	return ir.Void
}

// value evaluates an expression of scalar or vector type.
func (l *lowerer) value(e ast.Expr) ir.Value {
	n := l.u.Expr(e)
	switch n.Op {
	case ast.IntConst:
		return l.f.Int(l.typeOf(n.Type), n.Int())
	case ast.Load:
		if x := l.u.Expr(n.X); x.Op == ast.DeclRef && l.entityOf[x.Decl()] == 0 {
			l.at(x)
			return l.loadVariable(x.Decl())
		}
		p := l.accessed(n.X, "load of")
		l.at(n)
		return l.load(p)
	case ast.AddrOf, ast.Decay:
		l.addressed = l.u.Expr(n.X)
		return l.address(l.place(n.X))
	case ast.Assign, ast.CompoundAssign, ast.PreInc, ast.PreDec, ast.PostInc, ast.PostDec:
		return l.assignment(n, true).re
	case ast.Call:
		return l.call(n, place{}).value
	case ast.Not:
		return l.resize(l.truth(n.X, false), ir.I32, false)
	case ast.LogAnd, ast.LogOr:
		return l.logical(n)
	case ast.Cond:
		return l.conditional(n)
	}
	if v := l.foldedFloat(e, n); v != 0 {
		return v
	}
	if l.continuesChain(n) {
		return l.chain(e)
	}
	return l.rareValue(e, n)
}

func (l *lowerer) rareValue(e ast.Expr, n *ast.ExprNode) ir.Value {
	u := l.u
	switch n.Op {
	case ast.BigConst:
		return l.bigInt(l.typeOf(n.Type), u.BigInt(n))
	case ast.FloatConst:
		return l.float(n.Type, u.FloatBits(n))
	case ast.LabelAddr:
		return l.f.Addr(l.labelSymbol(l.decl, n.Label()))
	case ast.Neg, ast.BitNot:
		x := l.value(n.X)
		l.at(n)
		return l.unary(n.Op, n.Type, x)
	case ast.Cast: // of a complex number
		return l.convertNumber(l.number(n.X), u.TypeOf(n.X), n.Type).re
	case ast.Eq, ast.Ne: // likewise
		return l.resize(l.truth(e, true), ir.I32, false)
	case ast.RealPart:
		return l.number(n.X).re
	case ast.ImagPart:
		return l.number(n.X).im
	case ast.Member:
		return l.load(l.place(e))
	case ast.Lane:
		return l.lane(e, n)
	case ast.Comma:
		l.discard(n.X)
		return l.value(n.Y)
	case ast.CondElse:
		return l.orElse(n).re
	case ast.BuiltinCall:
		return l.builtin(n).value
	case ast.StmtValue:
		return l.statementValue(n).value
	}
	panic("lower: an expression has no value")
}

// continuesChain reports whether n computes on a scalar or vector X.
func (l *lowerer) continuesChain(n *ast.ExprNode) bool {
	return (n.Op >= ast.Add && n.Op <= ast.Ge || n.Op == ast.Cast) && l.u.Kind(l.u.TypeOf(n.X)) != ast.KindComplex
}

// chain evaluates operators and conversions that nest along X, without recursion.
func (l *lowerer) chain(e ast.Expr) ir.Value {
	base := len(l.spine)
	var x ir.Value
	for x == 0 {
		l.spine = dense.Append(l.spine, e)
		e = l.u.Expr(e).X
		if n := l.u.Expr(e); !l.continuesChain(n) {
			x = l.value(e)
		} else if n.Op == ast.Cast {
			x = l.foldedFloat(e, n)
		}
	}
	for i := len(l.spine) - 1; i >= base; i-- {
		n := l.u.Expr(l.spine[i])
		from := l.u.TypeOf(n.X)
		if n.Op == ast.Cast {
			if n.Cast() == ast.CastFloatToInt {
				l.at(n)
			}
			x = l.convert(x, n.Cast(), from, n.Type)
			continue
		}
		y := l.value(n.Y)
		l.at(n)
		if n.Op.IsComparison() {
			x = l.comparisonValue(n, from, x, y)
		} else {
			x = l.arithmetic(n.Op, from, x, y)
		}
	}
	l.spine = l.spine[:base]
	return x
}

// foldedFloat returns the value of a constant floating expression, or else zero.
func (l *lowerer) foldedFloat(e ast.Expr, n *ast.ExprNode) ir.Value {
	if n.Is(ast.Runtime|ast.HasEffects) || n.Op == ast.FloatConst || !l.u.Kind(n.Type).IsFloat() || l.f.Has(ir.RoundingMath) {
		return 0
	}
	if folded, ok := sema.Fold(l.u, e); ok && folded.Kind == sema.FloatValue {
		return l.float(n.Type, folded.Float)
	}
	return 0
}

func (l *lowerer) float(t ast.Type, bits ast.FloatBits) ir.Value {
	return l.f.Wide(l.typeOf(t), bits.Lo, bits.Hi)
}

func (l *lowerer) bigInt(t ir.Type, x *big.Int) ir.Value {
	mask := new(big.Int).SetUint64(1<<64 - 1)
	low, high := new(big.Int).And(x, mask), new(big.Int).Rsh(x, 64)
	return l.f.Wide(t, low.Uint64(), high.And(high, mask).Uint64())
}

// discard evaluates e, which may be zero, for its effects.
func (l *lowerer) discard(e ast.Expr) {
	if e == 0 {
		return
	}
	base := len(l.spine)
	for n := l.u.Expr(e); n.Op == ast.Comma; n = l.u.Expr(e) {
		l.spine = dense.Append(l.spine, n.Y)
		e = n.X
	}
	l.discardOne(e)
	for i := len(l.spine) - 1; i >= base; i-- {
		l.discard(l.spine[i])
	}
	l.spine = l.spine[:base]
}

func (l *lowerer) discardOne(e ast.Expr) {
	n := l.u.Expr(e)
	if !n.Is(ast.HasEffects) || !l.live() {
		return
	}
	switch {
	case n.Op >= ast.Assign && n.Op <= ast.PostDec && !l.u.Kind(n.Type).IsRecord():
		l.assignment(n, false)
	case n.Op == ast.Call:
		l.call(n, place{})
	case n.Op == ast.Cast:
		l.discard(n.X)
	case n.Op == ast.BuiltinCall:
		l.builtin(n)
	case n.Op == ast.StmtValue:
		l.statementValue(n)
	case n.Op == ast.LogAnd, n.Op == ast.LogOr:
		end := l.newTarget()
		l.branch(e, end, end, bias{})
		l.land(end)
	case n.Op == ast.Cond:
		end := l.newTarget()
		l.eitherArm(n, end, l.discard)
		l.land(end)
	case n.Op == ast.Deref, n.Op == ast.Load && l.u.Kind(n.Type) == ast.KindVoid:
		l.discard(n.X)
	case n.Is(ast.Lvalue), n.Op == ast.DeclRef:
		l.place(e)
	case n.Op == ast.Load && l.inMemory(n.Type) && l.u.TypeOf(n.X).Is(ast.Volatile):
		l.evaluateInto(l.temporary(n.Type), e)
	default:
		l.operand(e)
	}
}

// operand evaluates an expression of any type but void. One in memory may be
// the very object that was named, so use it before anything can change that.
func (l *lowerer) operand(e ast.Expr) operand {
	n := l.u.Expr(e)
	if !l.inMemory(n.Type) {
		return scalar(l.value(e), n.Type)
	}
	switch n.Op {
	case ast.Load:
		p := l.accessed(n.X, "load of")
		if l.at(n); p.typ.Is(ast.Atomic) {
			p = l.snapshot(p)
		}
		return operand{at: p}
	case ast.Member, ast.StringLit:
		return operand{at: l.place(e)}
	case ast.Comma:
		l.discard(n.X)
		return l.operand(n.Y)
	case ast.Call:
		return l.call(n, place{})
	case ast.BuiltinCall:
		return l.builtin(n)
	case ast.StmtValue:
		return l.statementValue(n)
	case ast.Assign:
		if l.u.Kind(n.Type).IsRecord() {
			return operand{at: l.assignRecord(n)}
		}
	}
	result := l.temporary(n.Type)
	l.evaluateInto(result, e)
	return operand{at: result}
}

// evaluateInto initializes an object, which e must have no other way to see.
func (l *lowerer) evaluateInto(to place, e ast.Expr) {
	switch n := l.u.Expr(e); {
	case n.Op == ast.InitListExpr:
		l.initializeList(to, e)
	case !l.inMemory(n.Type):
		l.store(to, l.value(e))
	case n.Op == ast.Cond:
		end := l.newTarget()
		l.eitherArm(n, end, func(arm ast.Expr) { l.evaluateInto(to, arm) })
		l.land(end)
	case n.Op == ast.Call:
		if from := l.call(n, to).at; from != to {
			l.copy(to, from)
		}
	case l.u.Kind(n.Type) == ast.KindComplex:
		l.storeNumber(to, l.number(e))
	case n.Op == ast.Cast:
		if to.punned = true; n.Cast() == ast.CastToUnion {
			l.fill(to, 0)
			to.typ = l.u.TypeOf(n.X)
		}
		l.evaluateInto(to, n.X)
	case n.Op == ast.StringLit:
		from := l.place(e)
		if l.u.Size(from.typ) < l.u.Size(to.typ) {
			l.fill(to, 0)
			to.typ = from.typ
		}
		l.copy(to, from)
	default:
		l.copy(to, l.operand(e).at)
	}
}

// inPlace returns memory that holds an operand.
func (l *lowerer) inPlace(x operand) place {
	if x.value == 0 {
		return x.at
	}
	p := l.temporary(x.at.typ)
	l.store(p, x.value)
	return p
}

// fromPlace returns the operand that p holds.
func (l *lowerer) fromPlace(p place) operand {
	if l.inMemory(p.typ) {
		return operand{at: p}
	}
	return scalar(l.load(p), p.typ)
}

func (l *lowerer) statementValue(n *ast.ExprNode) operand {
	block := l.u.Stmt(n.Body())
	outer := l.enterBlock(block)
	result := scalar(0, n.Type)
	switch {
	case l.u.Kind(n.Type) == ast.KindVoid:
		l.discard(n.Y)
	case l.inMemory(n.Type):
		result.at = l.temporary(n.Type)
		if l.live() {
			l.evaluateInto(result.at, n.Y)
		}
	case l.live():
		result.value = l.value(n.Y)
	default:
		result.value = l.f.Poison(l.typeOf(n.Type))
	}
	l.leaveBlock(block, outer)
	return result
}
