// Function definitions.

package sema

import (
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A function is the state of the definition being checked.
type function struct {
	*ast.Function
	jumps

	decl     ast.Decl
	result   ast.Type
	oldStyle bool
	block    Block
	name     ast.ExprNode // a literal for __func__, once needed
	guard    ast.Decl     // the innermost VLA or variable with a cleanup
	loops    int
	// earlierErrors counts those before this function.
	earlierErrors int
	// fallsThrough says that falling into the next case is meant.
	fallsThrough bool
	// switches holds the switch statements around the current point.
	switches []openSwitch
}

// BeginFunction starts the definition that s and d introduce, with its
// parameters in scope. Declarations of old-style parameters may follow, and
// then BeginBody, the statements and EndFunction.
func (c *Checker) BeginFunction(s *Specifiers, d *Declarator) {
	list := d.Function()
	t := c.derive(s, d, d.Derivations)
	if t == ast.Invalid {
		t = c.u.FuncOf(ast.Invalid, nil, ast.Unprototyped)
	}
	if s.storage == lex.KwTypedef {
		c.errorf(d.Pos, "function definition declared 'typedef'")
	}
	c.warnMissingPrototype(s, d)
	d.Attrs.merge(&s.Attrs)
	decl := c.declareFunction(s, d, t)
	n := c.u.Decl(decl)
	if n.Is(ast.Defined) {
		if !c.isReplaceable(n) {
			c.redeclared(decl, ast.DeclFunc, d.Pos)
		}
		n.Flags &^= externInline | ast.AlwaysInline | ast.Artificial
	}
	if s.inline && s.storage == lex.KwExtern {
		n.Flags |= externInline
	}
	n.Flags |= ast.Defined
	n.Pos = d.Pos
	c.list(decl)
	c.applyOptionPragmas(decl)

	fn := &function{Function: &ast.Function{Params: slices.Clone(list.decls)}, decl: decl, result: c.u.Result(t)}
	fn.earlierErrors = c.diags.Errors()
	fn.oldStyle = list.Style == ast.Unprototyped
	fn.IsMain = c.spell(d.Name) == "main" && n.Linkage == ast.External && c.u.Kind(fn.result) == ast.KindInt && !c.opts.Freestanding
	if c.u.Kind(fn.result) != ast.KindVoid && !c.u.IsComplete(fn.result) {
		c.errorf(d.Pos, "return type %s is incomplete", c.quote(fn.result))
		fn.result = ast.Invalid
	}
	c.u.AddFunction(decl, fn.Function)
	c.fn = fn
	c.chooseWarnings()
	fn.block = c.OpenBlock()
	c.reopenParams(list)
}

// isReplaceable reports whether n has only a GNU extern inline definition,
// which a real one may follow.
func (c *Checker) isReplaceable(n *ast.DeclNode) bool {
	return n.Is(externInline) && (c.opts.GNU89Inline || n.Is(ast.GNUInline))
}

func (c *Checker) reopenParams(list *ParamList) {
	for d := list.first; d < list.end; d++ {
		if n := c.u.Decl(d); n.Kind == ast.DeclVar && n.Storage == ast.Auto {
			c.numberLocal(n)
		}
	}
	for _, d := range list.decls {
		if n := c.u.Decl(d); n.Name != 0 {
			c.warnShadow(n.Name, n.Pos)
			c.bind(ordinary, n.Name, uint32(d))
		} else {
			c.Pedantic(n.Pos, lex.C23, "unnamed parameters in a definition")
		}
	}
	if list.extra != nil {
		for _, b := range list.extra.bindings {
			c.bind(b.space, b.name, b.meaning)
		}
		c.sizes = append(c.sizes, list.extra.sizes...)
	}
}

// OldStyleParam gives its type to a parameter of an old-style definition.
func (c *Checker) OldStyleParam(s *Specifiers, d *Declarator) {
	t := c.paramType(s, d)
	decl := c.declaredHere(d.Name)
	switch n := c.u.Decl(decl); {
	case !n.Is(ast.Param) || !c.fn.oldStyle:
		c.errorf(d.Pos, "declaration for parameter '%s' but no such parameter", c.spell(d.Name))
	case !n.Is(ast.ImplicitlyDeclared):
		c.redeclared(decl, ast.DeclVar, d.Pos)
	default:
		n.Type, n.Pos = t, d.Pos
		n.Flags = n.Flags&^ast.ImplicitlyDeclared | (s.Attrs.flags|d.Attrs.flags)&ast.Unused
	}
}

// BeginBody is called at the opening brace of a function's body.
func (c *Checker) BeginBody() {
	for _, d := range c.fn.Params {
		n := c.u.Decl(d)
		switch {
		case !c.u.IsComplete(n.Type):
			c.errorf(n.Pos, "parameter '%s' has the incomplete type %s", c.spell(n.Name), c.quote(n.Type))
			n.Type = ast.Invalid
		case c.hasStar(n.Type):
			c.errorf(n.Pos, "'[*]' is not allowed in a function definition")
		case n.Is(ast.ImplicitlyDeclared) && c.opts.Lang.Std >= lex.C99:
			c.breach(diag.ImplicitInt, n.Pos, "type of '%s' defaults to 'int'", c.spell(n.Name))
		}
	}
	if c.fn.oldStyle {
		c.receiveOldStyle()
	}
	c.RunSizes(0)
}

func (c *Checker) hasStar(t ast.Type) bool {
	for ; c.u.IsVariablyModified(t); t = c.u.Elem(t) {
		if c.u.IsVLA(t) && c.u.SizeVar(t) == 0 {
			return true
		}
	}
	return false
}

// receiveOldStyle gives each parameter whose argument arrives with another
// type a hidden parameter of that type, from which it is initialized.
func (c *Checker) receiveOldStyle() {
	fn, n := c.fn, c.u.Decl(c.fn.decl)
	c.warnf(diag.OldStyleDefinition, n.Pos, "old-style function definition")
	prototype := c.u.Params(n.Type)
	if c.u.HasPrototype(n.Type) && len(prototype) != len(fn.Params) {
		c.errorf(n.Pos, "the number of parameters of '%s' does not match its prototype", c.spell(n.Name))
		return
	}
	for i, d := range fn.Params {
		param := c.u.Decl(d)
		passed := c.argumentType(param.Type)
		if prototype != nil {
			if !c.compatible(prototype[i], passed) && !c.compatibleBare(prototype[i], param.Type) {
				c.errorf(param.Pos, "parameter '%s' does not match the prototype", c.spell(param.Name))
				continue
			}
			passed = prototype[i]
		}
		if c.compatibleBare(passed, param.Type) {
			continue
		}
		fn.Params[i] = c.hiddenVariable(passed, param.Pos)
		c.u.Decl(fn.Params[i]).Flags |= ast.Param
		param.Flags &^= ast.Param
		param.Init = c.convert(c.read(fn.Params[i], param.Pos), param.Type.Unqualified())
		c.add(ast.StmtNode{Kind: ast.StmtDecl, Pos: param.Pos, Aux: uint32(d)})
	}
}

// EndFunction ends a definition whose body had braces at open and end.
func (c *Checker) EndFunction(open, end source.Pos) {
	fn := c.fn
	fn.Body = c.CloseBlock(fn.block, open, end)
	c.checkJumps()
	if c.warnsOfFlow && !c.wasMuted && c.diags.Errors() == fn.earlierErrors {
		c.checkFlow()
	}
	c.fn = nil
}

// InFunction reports whether a function is being defined.
func (c *Checker) InFunction() bool { return c.fn != nil }

func (c *Checker) resolveInline(n *ast.DeclNode) {
	if !n.Is(ast.Inline) || !n.Is(ast.Defined) || n.Linkage != ast.External {
		return
	}
	inlineOnly := !n.Is(externalNeeded)
	if c.opts.GNU89Inline || n.Is(ast.GNUInline) {
		inlineOnly = n.Is(externInline) && !n.Is(plainInline)
	}
	if inlineOnly {
		n.Flags |= ast.InlineOnly
	}
}

func (c *Checker) numberLocal(n *ast.DeclNode) {
	if c.fn != nil {
		n.Index = uint32(c.fn.NumLocals)
		c.fn.NumLocals++
	}
}

// hiddenVariable returns an unnamed local. It has no StmtDecl, and lives as
// long as its function's frame.
func (c *Checker) hiddenVariable(t ast.Type, pos source.Pos) ast.Decl {
	d, n := c.u.NewDecl(ast.DeclVar, 0, t, pos)
	n.Flags = ast.Artificial | ast.Referenced | ast.Assigned
	c.numberLocal(n)
	return d
}

// designate returns an lvalue for a variable that the checker made.
func (c *Checker) designate(d ast.Decl, pos source.Pos) ast.Expr {
	return c.u.NewExpr(ast.DeclRef, ast.Lvalue|ast.Runtime, c.u.Decl(d).Type, pos, ast.Expr(d), 0)
}

func (c *Checker) read(d ast.Decl, pos source.Pos) ast.Expr { return c.value(c.designate(d, pos)) }

func (c *Checker) store(d ast.Decl, e ast.Expr, pos source.Pos) ast.Expr {
	return c.u.NewExpr(ast.Assign, ast.HasEffects|ast.Runtime, c.u.Decl(d).Type, pos, c.designate(d, pos), e)
}
