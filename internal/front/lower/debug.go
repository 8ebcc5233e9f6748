// Describing the source to debuggers: functions, scopes and variables.
//
// This is a separate walk over the tree, so lowering is the same with and
// without it. It visits statements, and only those expressions that can hold
// one.
//
// Cost: linear in the statements of the functions that have symbols.

package lower

import (
	"slices"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// A describer fills in a module's debug information.
type describer struct {
	*Program
	u     *ast.Unit
	debug *ir.Debug

	typeIDs map[ast.Type]ir.DebugTypeID
	types   []ast.Type // by DebugTypeID
	scopes  []ir.DebugScope
	pending []ast.Expr
}

// describe gives the module debug information, if the options ask for it.
func (p *Program) describe() {
	if p.options.Debug == nil {
		return
	}
	u, debug := p.unit, new(*p.options.Debug)
	debug.Types = make([]ir.DebugType, 1, u.NumTypes())
	debug.Variables = make([]ir.DebugVariable, 1, u.NumDecls())
	debug.Functions = make([]ir.DebugFunction, 0, len(u.Globals))
	debug.BySlotVar = make([]ir.DebugVariableID, u.NumDecls())
	d := describer{Program: p, u: u, debug: debug, typeIDs: map[ast.Type]ir.DebugTypeID{}, types: make([]ast.Type, 1)}

	for _, decl := range p.bodies {
		// The code of an artificial function counts as its caller's.
		if n := u.Decl(decl); decl != 0 && (!n.Is(ast.Artificial) || !n.Is(ast.AlwaysInline)) {
			d.function(decl)
		}
	}
	for decl := range ast.Decl(u.NumDecls()) {
		if n := u.Decl(decl); n.Kind == ast.DeclVar && n.Linkage != ast.NoLinkage && p.entityOf[decl] != 0 {
			debug.Globals = append(debug.Globals, d.variable(decl))
		}
	}
	d.noteNamedTypes()
	d.describeTypes()
	p.Module.Debug = debug
}

func (d *describer) function(decl ast.Decl) {
	n, definition := d.u.Decl(decl), d.u.Function(decl)
	f := ir.DebugFunction{
		Name: d.u.Spelling(n.Name), Pos: n.Pos, Type: d.typeID(n.Type),
		External: n.Linkage == ast.External, MayInline: n.Is(ast.AlwaysInline) || d.options.Optimize,
	}
	if d.u.Kind(n.Type) == ast.KindFunc && d.u.Typedef(n.Type) != 0 {
		f.Type = d.typeID(d.u.Bare(n.Type))
	}
	for _, param := range definition.Params {
		f.Params = append(f.Params, d.variable(param))
	}
	body := d.u.Stmt(definition.Body)
	d.scopes = append(d.scopes[:0], d.span(body, 0))
	d.children(body, 0)
	f.Scopes = slices.Clone(d.scopes)
	d.debug.Functions = append(d.debug.Functions, f)
}

func (d *describer) variable(decl ast.Decl) ir.DebugVariableID {
	id := &d.debug.BySlotVar[decl]
	if *id == 0 {
		n := d.u.Decl(decl)
		v := ir.DebugVariable{Name: d.u.Spelling(n.Name), Type: d.typeID(n.Type), Pos: n.Pos, Size: d.u.Size(n.Type)}
		if d.entityOf[decl] != 0 {
			v.Symbol = d.entity(decl).sym
		}
		*id = ir.DebugVariableID(len(d.debug.Variables))
		d.debug.Variables = append(d.debug.Variables, v)
	}
	return *id
}

func (d *describer) span(block *ast.StmtNode, parent int) ir.DebugScope {
	files := d.Module.Files
	return ir.DebugScope{Start: files.Site(block.Pos), End: files.Site(block.End()), Parent: parent}
}

// declares reports whether a statement declares a variable worth showing.
func (d *describer) declares(stmt ast.Stmt) bool {
	s := d.u.Stmt(stmt)
	if s.Kind != ast.StmtDecl {
		return false
	}
	n := d.u.Decl(s.Decl())
	return n.Kind == ast.DeclVar && n.Name != 0 && n.Linkage == ast.NoLinkage
}

// open returns the scope of a block: a new one if it declares something. Code
// finds its scope by position, so a block that is out of order, as one in an
// included file is, shares its parent's.
func (d *describer) open(block *ast.StmtNode, parent int) int {
	if !slices.ContainsFunc(d.u.Children(block), d.declares) {
		return parent
	}
	scope := d.span(block, parent)
	if scope.Start < d.scopes[len(d.scopes)-1].Start || scope.End < scope.Start || scope.End > d.scopes[parent].End {
		return parent
	}
	d.scopes = append(d.scopes, scope)
	return len(d.scopes) - 1
}

func (d *describer) children(block *ast.StmtNode, scope int) {
	for _, child := range d.u.Children(block) {
		d.statement(child, scope)
	}
}

func (d *describer) statement(stmt ast.Stmt, scope int) {
	for stmt != 0 {
		s := d.u.Stmt(stmt)
		next := ast.Stmt(0)
		switch s.Kind {
		case ast.StmtBlock:
			d.children(s, d.open(s, scope))
		case ast.StmtDecl:
			if d.declares(stmt) {
				d.scopes[scope].Variables = append(d.scopes[scope].Variables, d.variable(s.Decl()))
			}
			d.expression(d.u.Decl(s.Decl()).Init, scope)
		case ast.StmtIf:
			d.expression(s.X, scope)
			d.statement(s.Body, scope)
			next = s.Else()
		case ast.StmtLoop:
			d.expression(s.X, scope)
			d.expression(s.Step(), scope)
			next = s.Body
		case ast.StmtDo:
			d.statement(s.Body, scope)
			d.expression(s.X, scope)
		case ast.StmtSwitch:
			d.expression(s.X, scope)
			next = s.Body
		case ast.StmtExpr, ast.StmtReturn:
			d.expression(s.X, scope)
		}
		stmt = next
	}
}

// expression finds the statement expressions within e, from left to right.
func (d *describer) expression(e ast.Expr, scope int) {
	base := len(d.pending)
	for d.pending = append(d.pending, e); len(d.pending) > base; {
		n := d.u.Expr(d.pending[len(d.pending)-1])
		d.pending = d.pending[:len(d.pending)-1]
		switch op := n.Op; {
		case !n.Is(ast.HasEffects):
		case op == ast.StmtValue:
			block := d.u.Stmt(n.Body())
			inner := d.open(block, scope)
			d.children(block, inner)
			d.expression(n.Y, inner)
		case op == ast.Call || op == ast.BuiltinCall || op == ast.Cond:
			for _, operand := range slices.Backward(d.u.Args(n)) {
				d.pending = append(d.pending, operand)
			}
			if op != ast.BuiltinCall {
				d.pending = append(d.pending, n.X)
			}
		case op.IsBinary() || op == ast.Index || op == ast.CondElse || op == ast.Assign || op == ast.CompoundAssign:
			d.pending = append(d.pending, n.Y, n.X)
		case ast.Deref <= op && op <= ast.Not:
			d.pending = append(d.pending, n.X)
		}
	}
}
