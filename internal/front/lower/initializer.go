// Initializers of automatic variables.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/ir"
)

// uninitializedPattern fills variables under -ftrivial-auto-var-init=pattern.
// As a pointer it is invalid, and as a size absurd.
const uninitializedPattern = 0xfe

func (l *lowerer) initialize(d ast.Decl) {
	n := l.u.Decl(d)
	if n.Init == 0 {
		if mode := l.options.AutoInit; mode != Uninitialized && !n.Is(ast.Artificial) {
			l.fill(l.variable(d), choose[int64](mode == PatternInit && l.u.Kind(n.Type) != ast.KindBool, uninitializedPattern, 0))
		}
		return
	}
	if l.u.Expr(n.Init).Op != ast.InitListExpr && !l.inMemory(n.Type) {
		v := l.value(n.Init)
		l.b.Loc.Pos = n.Pos
		l.initializeScalar(d, v)
		return
	}
	l.initializeInMemory(d)
}

// initializeInMemory runs the initializer of d, and returns the place that it filled.
func (l *lowerer) initializeInMemory(d ast.Decl) place {
	to := l.variable(d)
	to.typ = to.typ.Without(ast.Atomic)
	l.evaluateInto(to, l.u.Decl(d).Init)
	return to
}

func (l *lowerer) initializeList(to place, e ast.Expr) {
	list := l.u.InitList(l.u.Expr(e))
	if l.u.Kind(to.typ) == ast.KindVector && list.Image == nil {
		l.store(to, l.vectorOfItems(to.typ, list.Items))
		return
	}
	to.punned = true // the items do not say which members they are
	switch {
	case list.Image != nil:
		image := &ir.Symbol{Size: max(list.Image.Size, l.u.Size(to.typ)), Align: to.align, Data: l.data(list.Image)}
		l.addConstant(image, ".Linit.", int(e))
		l.copy(to, place{addr: l.f.Addr(image), align: to.align})
	case list.Zero || l.options.AutoInit != Uninitialized:
		l.fill(to, 0)
	}
	for _, item := range list.Items {
		part := to.advanced(item.Offset)
		part.typ = item.Type.Unqualified().With(to.typ.Quals() & ast.Volatile)
		part.member, part.isBitField = item.Field, item.Field != 0
		l.evaluateInto(part, item.X)
	}
}
