// The walk of flow.go, within expressions.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
)

// expr walks e, which may be zero, in the order of evaluation.
func (f *flow) expr(e ast.Expr) {
	if e != 0 {
		f.node(f.u.Expr(e))
	}
}

func (f *flow) node(n *ast.ExprNode) {
	base := len(f.spine)
	for n.Op.IsBinary() || n.Op == ast.Cast && n.Cast() != ast.CastToVoid {
		f.spine = append(f.spine, n)
		n = f.u.Expr(n.X)
	}
	f.operand(n)
	for i := len(f.spine) - 1; i >= base; i-- {
		switch n := f.spine[i]; n.Op {
		case ast.Cast:
		case ast.LogAnd, ast.LogOr:
			skipped := f.split(n.X)
			if n.Op == ast.LogOr {
				skipped, f.facts = f.facts, skipped
			}
			f.expr(n.Y)
			f.facts = f.join(skipped)
		default:
			f.expr(n.Y)
		}
	}
	f.spine = f.spine[:base]
}

func (f *flow) operand(n *ast.ExprNode) {
	switch n.Op {
	case ast.Load, ast.PreInc, ast.PreDec, ast.PostInc, ast.PostDec:
		f.access(n.X)
		f.read(n.X)
	case ast.Assign, ast.CompoundAssign:
		f.assignment(n)
	case ast.Cast: // to void, which is how a variable is marked as used
		if x := f.u.Expr(n.X); x.Op != ast.Load || f.bitOf(x.X) == 0 {
			f.node(x)
		}
	case ast.Deref, ast.Member, ast.Arrow, ast.RealPart, ast.ImagPart, ast.AddrOf, ast.Decay, ast.Neg, ast.BitNot, ast.Not:
		f.expr(n.X)
		if n.Op == ast.RealPart || n.Op == ast.ImagPart {
			f.forget(f.bitOf(n.X))
		}
	case ast.Index, ast.Lane:
		f.expr(n.X)
		f.expr(n.Y)
	case ast.Cond, ast.CondElse:
		f.conditional(n)
	case ast.Call:
		f.call(n)
	case ast.BuiltinCall:
		f.builtinCall(n)
	case ast.StmtValue:
		previous := f.previous
		f.block(f.u.Stmt(n.Body()), n.Y)
		f.previous = previous
	case ast.CompoundLit:
		f.expr(f.u.Decl(n.Decl()).Init)
	case ast.InitListExpr:
		for _, item := range f.u.InitList(n).Items {
			f.expr(item.X)
		}
	}
}

// bitOf returns the bit of the variable that the lvalue e names, or zero.
func (f *flow) bitOf(e ast.Expr) varSet {
	if n := f.u.Expr(e); n.Op == ast.DeclRef {
		if d := f.u.Decl(n.Decl()); d.Storage == ast.Auto && int(d.Index) < len(f.bits) {
			return f.bits[d.Index]
		}
	}
	return 0
}

// report warns of the variable that e names, which is then no longer followed.
func (f *flow) report(w diag.Warning, e ast.Expr, format string) {
	n := f.u.Expr(e)
	d := f.u.Decl(n.Decl())
	f.warnf(w, n.Pos, format, f.spell(d.Name)).Notef(d.Pos, "'%s' was declared here", f.spell(d.Name))
	f.bits[d.Index] = 0
}

func (f *flow) read(e ast.Expr) {
	switch bit := f.bitOf(e); {
	case f.reach != surely:
		f.forget(bit)
	case f.unset&bit != 0:
		f.report(diag.Uninitialized, e, "'%s' is used uninitialized")
	case f.halfSet&bit != 0:
		f.report(diag.MaybeUninitialized, e, "'%s' may be used uninitialized")
	}
}

func (f *flow) assignment(n *ast.ExprNode) {
	bit := f.bitOf(n.X)
	if bit == 0 || f.bitOf(f.loaded(n.Y)) != bit {
		f.expr(n.Y) // x = x is an old way to silence this warning
	}
	f.access(n.X)
	if n.Op == ast.CompoundAssign {
		f.read(n.X)
	}
	f.forget(bit)
}

// access walks an lvalue that is loaded or stored.
func (f *flow) access(e ast.Expr) {
	n := f.u.Expr(e)
	if n.Op == ast.DeclRef {
		return
	}
	f.node(n)
	for f.reach == surely {
		switch n.Op {
		case ast.Member, ast.Decay:
		case ast.Index:
			f.checkBounds(n)
			fallthrough
		case ast.Deref, ast.Arrow:
			if f.checkFreed(n.X); f.u.Expr(n.X).Op != ast.Decay {
				return
			}
		default:
			return
		}
		n = f.u.Expr(n.X)
	}
}

// loaded returns the lvalue whose value e is, or zero.
func (f *flow) loaded(e ast.Expr) ast.Expr {
	n := f.u.Expr(e)
	for n.Op == ast.Cast && n.Cast() == ast.CastNoOp {
		n = f.u.Expr(n.X)
	}
	if n.Op == ast.Load {
		return n.X
	}
	return 0
}

func (f *flow) checkFreed(pointer ast.Expr) {
	if f.freed == 0 || f.reach != surely {
		return
	}
	if variable := f.loaded(pointer); f.freed&f.bitOf(variable) != 0 {
		f.report(diag.UseAfterFree, variable, "pointer '%s' is used after 'free'")
	}
}

// checkBounds checks an Index.
func (f *flow) checkBounds(n *ast.ExprNode) {
	u := f.u
	base, index := u.Expr(n.X), u.Expr(n.Y)
	if index.Op != ast.IntConst || base.Op != ast.Decay || n.Pos.InMacro() {
		return
	}
	array := u.Expr(base.X)
	if array.Op != ast.DeclRef && array.Op != ast.Member && array.Op != ast.Arrow || u.EndsRecord(array) {
		return
	}
	if length := u.Len(array.Type); length > 0 && uint64(index.Int()) >= uint64(length) {
		f.warnf(diag.ArrayBounds, n.Pos, "array subscript %d is outside the bounds of %s", index.Int(), f.quote(array.Type))
	}
}

func (f *flow) conditional(n *ast.ExprNode) {
	then, otherwise := ast.Expr(0), n.Y
	if n.Op == ast.Cond {
		then, otherwise = f.u.Arms(n)
	}
	f.expr(n.X)
	other := f.split(n.X)
	f.expr(then)
	other, f.facts = f.facts, other
	f.expr(otherwise)
	f.facts = f.join(other)
}

func (f *flow) call(n *ast.ExprNode) {
	args, callee := f.u.Args(n), f.u.Decl(f.u.Callee(n))
	f.expr(n.X)
	for _, arg := range args {
		f.expr(arg)
		f.checkFreed(arg)
	}
	switch {
	case callee.Is(ast.NoReturn):
		f.reach = never
	case callee.Is(ast.Library):
		if len(args) == 1 && f.spell(callee.Name) == "free" {
			f.freed |= f.bitOf(f.loaded(args[0]))
		}
	case callee.Kind != ast.DeclFunc && f.u.Kind(n.Type) == ast.KindVoid:
		f.facts = f.limited(perhaps) // types do not record that a function never returns
	default:
		f.doubtfulCalls++
		f.halfSet = 0
	}
}

func (f *flow) builtinCall(n *ast.ExprNode) {
	switch n.Builtin() {
	case ast.BuiltinConstantP, ast.BuiltinObjectSize, ast.BuiltinDynamicObjectSize:
	case ast.BuiltinUnreachable, ast.BuiltinTrap, ast.BuiltinLongjmp:
		f.reach = never
	default:
		for _, arg := range f.u.Args(n) {
			f.expr(arg)
		}
	}
}
