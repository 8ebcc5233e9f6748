// Warnings that depend on where control can go: missing returns, cases that
// fall through, and uses of what is uninitialized, freed or out of bounds.
//
// One walk over a finished function carries a few facts along. It does not
// iterate: whatever a jump from later in the text could change is forgotten at
// its label. Since it reads the tree, its findings are the same at every level.
//
// Cost: linear in the function.

package sema

import (
	"lucc/internal/dense"
	"lucc/internal/diag"
	"lucc/internal/front/ast"
)

// A reach says whether control gets to a point.
type reach uint8

const (
	never   reach = iota
	perhaps       // that hangs on something that may be constant
	surely
)

// A varSet has a bit for each followed variable. Scopes reuse the bits.
type varSet uint64

// facts hold at one point of a function.
type facts struct {
	reach reach
	unset varSet // not assigned on any path
	freed varSet // passed to free on every path
	// halfSet were assigned by one arm of the last if, and no test has come since.
	halfSet varSet
}

func (a facts) join(b facts) facts {
	switch {
	case a.reach == never:
		return b
	case b.reach == never:
		return a
	}
	return facts{reach: max(a.reach, b.reach), unset: a.unset & b.unset, freed: a.freed & b.freed}
}

func (a facts) limited(r reach) facts {
	a.reach = min(a.reach, r)
	return a
}

// exits gathers the jumps out of a loop or a switch.
type exits struct{ breaks, continues facts }

type flow struct {
	*Checker
	facts
	exits

	bits    []varSet // by the Index of a local; zero if it is not followed
	nextBit varSet   // zero once all are taken
	// carried were unset on entering the loops around this point. Behind a
	// test, an earlier iteration may have assigned them.
	carried  varSet
	dispatch facts         // at the head of the innermost switch
	previous *ast.StmtNode // the last statement since a label, or nil
	gotos    []reach       // by label
	// doubtfulCalls counts the calls of functions that may be known not to return.
	doubtfulCalls int
	spine         []*ast.ExprNode
}

// checkFlow is called at the end of a function that has no errors.
func (c *Checker) checkFlow() {
	fn, f := c.fn, &c.flow
	*f = flow{
		Checker: c, reach: surely, nextBit: 1, spine: f.spine,
		bits: dense.Zeroed(f.bits, fn.NumLocals), gotos: dense.Zeroed(f.gotos, len(fn.Labels)),
	}
	for _, d := range fn.Params {
		if c.u.Kind(c.u.Decl(d).Type) == ast.KindPointer {
			f.follow(d)
		}
	}
	f.statement(fn.Body, nil)
	if f.reach == surely && !fn.IsMain && c.u.Kind(fn.result) > ast.KindVoid && !c.u.Decl(fn.decl).Is(ast.Naked) {
		c.warnf(diag.ReturnType, c.u.Stmt(fn.Body).End(), "control reaches the end of a non-void function")
	}
}

// follow returns the bit that it gives to the local d, or zero.
func (f *flow) follow(d ast.Decl) varSet {
	n := f.u.Decl(d)
	if n.Kind != ast.DeclVar || n.Storage != ast.Auto || !f.u.Kind(n.Type).IsScalar() || n.Type.Is(ast.Volatile|ast.Atomic) ||
		n.Is(ast.AddressTaken|ast.Artificial) || f.u.Attrs(d).AsmName != "" || f.fn.CallsReturnsTwice {
		return 0
	}
	bit := f.nextBit
	f.bits[n.Index], f.nextBit = bit, bit<<1
	f.forget(bit)
	f.carried &^= bit
	return bit
}

func (f *flow) forget(vars varSet) {
	f.unset &^= vars
	f.halfSet &^= vars
	f.freed &^= vars
}

// statement walks s. The statements in rest follow it in its block.
func (f *flow) statement(stmt ast.Stmt, rest []ast.Stmt) {
	s := f.u.Stmt(stmt)
	switch s.Kind {
	case ast.StmtEmpty:
		return
	case ast.StmtBlock:
		f.block(s, 0)
		return
	case ast.StmtLabel:
		f.label(s, rest)
		return
	case ast.StmtDecl:
		if f.declaration(s.Decl()); f.u.Decl(s.Decl()).Init == 0 {
			return
		}
	case ast.StmtIf:
		f.ifChain(s)
	case ast.StmtLoop, ast.StmtDo:
		f.loop(s)
	case ast.StmtSwitch:
		f.switchStatement(s)
	case ast.StmtExpr:
		f.expr(s.X)
	case ast.StmtAsm:
		f.asm(f.u.Asm(s))
	default:
		f.jump(s)
	}
	f.previous = s
}

// block walks the block s, and then any value that it yields.
func (f *flow) block(s *ast.StmtNode, value ast.Expr) {
	outer, children := f.nextBit, f.u.Children(s)
	for i, child := range children {
		f.statement(child, children[i+1:])
	}
	f.expr(value)
	f.nextBit = outer
}

func (f *flow) declaration(d ast.Decl) {
	bit, n := f.follow(d), f.u.Decl(d)
	if n.Kind != ast.DeclVar || n.Storage != ast.Auto {
		return
	}
	if n.Init == 0 {
		f.unset |= bit
	}
	f.expr(n.Init)
}

func (f *flow) jump(s *ast.StmtNode) {
	f.expr(s.X)
	switch s.Kind {
	case ast.StmtGoto:
		f.gotos[s.Label()] = max(f.gotos[s.Label()], f.reach)
	case ast.StmtBreak:
		f.breaks = f.breaks.join(f.facts)
	case ast.StmtContinue:
		f.continues = f.continues.join(f.facts)
	}
	f.reach = never
}

func (f *flow) asm(asm *ast.Asm) {
	for _, output := range asm.Outputs {
		f.expr(output.X)
	}
	for _, input := range asm.Inputs {
		if input := f.u.Expr(input.X); input.Op != ast.Load || f.u.Expr(input.X).Op != ast.DeclRef {
			f.node(input)
		}
	}
}

func (f *flow) label(s *ast.StmtNode, rest []ast.Stmt) {
	info := &f.fn.Labels[s.Label()]
	if info.Name != 0 {
		f.facts = facts{reach: max(f.reach, f.gotos[s.Label()], perhaps)}
	} else {
		if f.reach == surely && f.previous != nil && !info.FallenInto && f.doesWork(rest) {
			f.warnf(diag.ImplicitFallthrough, f.previous.Pos, "this statement may fall through").Notef(s.Pos, "to here")
		}
		f.facts = f.join(f.dispatch)
	}
	f.previous = nil
}

// doesWork reports whether falling into a list of statements does more than leave it.
func (f *flow) doesWork(list []ast.Stmt) bool {
	for _, stmt := range list {
		switch s := f.u.Stmt(stmt); s.Kind {
		case ast.StmtLabel:
		case ast.StmtBlock:
			return f.doesWork(f.u.Children(s))
		case ast.StmtReturn:
			return s.X != 0
		case ast.StmtExpr:
			return f.u.Expr(s.X).Is(ast.HasEffects)
		default:
			return s.Kind == ast.StmtIf || s.Kind == ast.StmtLoop || s.Kind == ast.StmtSwitch
		}
	}
	return false
}

// split continues where the condition e, already walked, holds. It returns the facts where it fails.
func (f *flow) split(e ast.Expr) (otherwise facts) {
	yes, no := f.outcomes(e, maxLookDepth)
	if yes != never && no != never {
		f.unset &^= f.carried
		f.halfSet = 0
	}
	otherwise, f.facts = f.limited(no), f.limited(yes)
	return otherwise
}

// outcomes returns whether the condition e can hold, and whether it can fail.
func (f *flow) outcomes(e ast.Expr, depth int) (yes, no reach) {
	n := f.u.Expr(e)
	switch {
	case depth == 0:
	case n.Op == ast.IntConst && n.Int() == 0:
		return never, surely
	case n.Op == ast.IntConst:
		return surely, never
	case n.Op == ast.Not:
		no, yes = f.outcomes(n.X, depth-1)
		return yes, no
	case n.Op == ast.Cast:
		return f.outcomes(n.X, depth-1)
	case n.Op == ast.Comma, n.Op == ast.Assign:
		return f.outcomes(n.Y, depth-1)
	case n.Op == ast.BuiltinCall && n.Builtin() == ast.BuiltinExpect:
		return f.outcomes(f.u.Args(n)[0], depth-1)
	case n.Op == ast.LogAnd, n.Op == ast.LogOr:
		yes, no = f.outcomes(n.X, depth-1)
		alsoYes, alsoNo := f.outcomes(n.Y, depth-1)
		if n.Op == ast.LogAnd {
			return min(yes, alsoYes), max(no, alsoNo)
		}
		return max(yes, alsoYes), min(no, alsoNo)
	case n.Op.IsComparison() && f.isSettled(n), (n.Op == ast.And || n.Op == ast.Mul) && (f.isZero(n.X) || f.isZero(n.Y)):
	case n.Op == ast.Cond, n.Op == ast.StmtValue, n.Op == ast.BuiltinCall, n.Op == ast.AddrOf, n.Op == ast.Decay:
	case f.varies(n):
		return surely, surely
	}
	return perhaps, perhaps
}

// isSettled reports whether the types of a comparison's operands may decide it.
func (f *flow) isSettled(n *ast.ExprNode) bool {
	_, settled := f.settledByType(n.Op, n.X, n.Y, f.u.TypeOf(n.X))
	return settled
}

func (f *flow) ifChain(s *ast.StmtNode) {
	var end facts
	for first := true; ; first = false {
		f.expr(s.X)
		calls, otherwise := f.doubtfulCalls, f.split(s.X)
		f.statement(s.Body, nil)
		end, f.facts = end.join(f.facts), otherwise
		if next := f.u.Stmt(s.Else()); next.Kind == ast.StmtIf {
			s = next
			continue
		}
		f.statement(s.Else(), nil)
		isPlain := first && end.reach == surely && f.reach == surely && calls == f.doubtfulCalls && f.u.Stmt(s.Body).Flags&ast.HasLabel == 0
		// An arm that has lost track of a variable has not thereby assigned it.
		halfSet := f.assignedBy(s.Body)&f.unset | f.assignedBy(s.Else())&end.unset
		if f.facts = end.join(f.facts); isPlain {
			f.halfSet = halfSet
		}
		return
	}
}

// assignedBy returns the variables that the outermost statements of s assign.
func (f *flow) assignedBy(stmt ast.Stmt) (vars varSet) {
	list := []ast.Stmt{stmt}
	if s := f.u.Stmt(stmt); s.Kind == ast.StmtBlock {
		list = f.u.Children(s)
	}
	for _, stmt := range list {
		if s := f.u.Stmt(stmt); s.Kind == ast.StmtExpr && f.u.Expr(s.X).Op == ast.Assign {
			vars |= f.bitOf(f.u.Expr(s.X).X)
		}
	}
	return vars
}

func (f *flow) loop(s *ast.StmtNode) {
	outer, carried := f.exits, f.carried
	f.exits, f.halfSet = exits{}, 0
	repeats := s.Kind == ast.StmtLoop || !f.isZero(s.X)
	if repeats {
		f.carried |= f.unset
		f.freed = 0
	}
	if s.Flags&ast.HasLabel != 0 { // the head may be reached by way of the label
		f.facts = facts{reach: max(f.reach, perhaps)}
	}
	ends := never
	if s.Kind == ast.StmtLoop && s.X != 0 {
		f.expr(s.X)
		var enters reach
		enters, ends = f.outcomes(s.X, maxLookDepth)
		ends, f.facts = min(ends, f.reach), f.limited(enters)
	}
	f.statement(s.Body, nil)
	f.facts = f.join(f.continues)
	if s.Kind == ast.StmtDo {
		f.expr(s.X)
		f.breaks = f.breaks.join(f.split(s.X))
	} else {
		f.expr(s.Step())
	}
	if f.facts = f.breaks; repeats {
		f.facts = facts{reach: max(f.reach, ends)}
	}
	f.exits, f.carried = outer, carried
}

func (f *flow) switchStatement(s *ast.StmtNode) {
	f.expr(s.X)
	f.forget(f.halfSet | f.unset&f.carried | -f.nextBit)
	if !f.varies(f.u.Expr(s.X)) {
		f.facts = f.limited(perhaps)
	}
	breaks, dispatch := f.breaks, f.dispatch
	f.breaks, f.dispatch, f.reach = facts{}, f.facts, never
	f.statement(s.Body, nil)
	f.facts = f.join(f.breaks)
	if f.u.Switch(s).Default == 0 { // the cases may cover every value that occurs
		f.facts = f.join(f.dispatch.limited(perhaps))
	}
	f.breaks, f.dispatch = breaks, dispatch
}
