// Declarations of variables, functions and typedefs, and their merging.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// maxObjectSize bounds the objects that a unit defines, and maxDataSize those
// whose contents go into the object file.
const (
	maxObjectSize = 1 << 46
	maxDataSize   = 1 << 31
)

// IsInferred reports whether the type must come from the initializer.
func (s *Specifiers) IsInferred() bool { return s.inferred }

// Infer gives s the type of the initializer e, and returns e's value.
func (c *Checker) Infer(s *Specifiers, d *Declarator, e ast.Expr) ast.Expr {
	if len(d.Derivations) > 0 {
		e = c.fail(d.Pos, "an inferred type needs a plain identifier as its declarator")
	}
	if c.u.BitField(c.u.Expr(e)) != nil {
		e = c.reject(d.Pos, e, "a type cannot be inferred from a bit-field")
	}
	e = c.value(e)
	s.typ = c.qualify(c.u.TypeOf(e), s.quals, s.Pos)
	return e
}

// Declare declares the name of d. If hasInit, Initialize must follow; for a
// variable without one, the declaration is complete. The size computations
// queued since the mark sizes become statements.
func (c *Checker) Declare(s *Specifiers, d *Declarator, hasInit bool, sizes int) ast.Decl {
	t := c.derive(s, d, d.Derivations)
	c.RunSizes(sizes)
	if s.inferred && !hasInit {
		c.errorf(d.Pos, "the type of '%s' cannot be inferred without an initializer", c.spell(d.Name))
	}
	if list := d.Function(); list != nil && list.IsIdentifierList() {
		c.breach(diag.Unnamed, d.Pos, "parameter names without types in a function declaration")
	}
	d.Attrs.merge(&s.Attrs)
	if s.storage != lex.KwTypedef && c.u.Kind(t) != ast.KindFunc {
		return c.declareVariable(s, d, t, hasInit)
	}
	if hasInit {
		c.errorf(d.Pos, "'%s' is not a variable and cannot be initialized", c.spell(d.Name))
	}
	if s.storage == lex.KwTypedef {
		c.declareTypedef(d, t)
	} else if decl := c.declareFunction(s, d, t); s.storage == lex.KwStatic {
		c.staticFunctions = append(c.staticFunctions, decl)
	}
	return 0
}

// EndExternalDeclaration lets the checker reuse what one declaration at file scope needed.
func (c *Checker) EndExternalDeclaration() { c.paramLists, c.sizes = c.paramLists[:0], c.sizes[:0] }

func (c *Checker) notePrevious(d *diag.Diagnostic, prior ast.Decl) {
	switch n := c.u.Decl(prior); {
	case n.Pos == 0:
	case n.Is(ast.ImplicitlyDeclared) && n.Kind == ast.DeclFunc:
		d.Notef(n.Pos, "previous implicit declaration of '%s' is here", c.spell(n.Name))
	default:
		d.Notef(n.Pos, "previous declaration of '%s' with type %s is here", c.spell(n.Name), c.quote(n.Type))
	}
}

// declareUnlinked binds a new entity that has no linkage.
func (c *Checker) declareUnlinked(kind ast.DeclKind, name ast.Name, t ast.Type, pos source.Pos) (ast.Decl, *ast.DeclNode) {
	if c.IsDeclared(name) {
		if prior := c.declaredHere(name); prior != 0 {
			c.redeclared(prior, kind, pos)
		} else if kind == ast.DeclVar {
			c.warnShadow(name, pos)
		}
	}
	d, n := c.u.NewDecl(kind, name, t, pos)
	c.bind(ordinary, name, uint32(d))
	return d, n
}

func (c *Checker) redeclared(prior ast.Decl, kind ast.DeclKind, pos source.Pos) {
	n := c.u.Decl(prior)
	switch {
	case n.Type == ast.Invalid:
	case n.Kind != kind:
		c.notePrevious(c.errorf(pos, "'%s' redeclared as a different kind of symbol", c.spell(n.Name)), prior)
	default:
		c.notePrevious(c.errorf(pos, "redefinition of '%s'", c.spell(n.Name)), prior)
	}
}

func (c *Checker) conflict(prior ast.Decl, t ast.Type, pos source.Pos) {
	c.notePrevious(c.errorf(pos, "conflicting types for '%s'; have %s", c.spell(c.u.Decl(prior).Name), c.quote(t)), prior)
}

// declareTypedef declares a typedef. Its Index holds the type that the name denotes.
func (c *Checker) declareTypedef(d *Declarator, t ast.Type) {
	attrs := &d.Attrs
	if attrs.marks&markAlignas != 0 {
		c.errorf(d.Pos, "'_Alignas' cannot be applied to a typedef")
	}
	decl := c.declaredHere(d.Name)
	if n := c.u.Decl(decl); n.Kind == ast.DeclTypedef && n.Type != ast.Invalid && n.Pos != 0 {
		if !c.compatible(n.Type, t) || c.u.IsComplete(n.Type) != c.u.IsComplete(t) || c.u.IsVariablyModified(t) {
			c.conflict(decl, t, d.Pos)
		}
		if attrs.align == 0 {
			return
		}
	} else if n.Kind == ast.DeclTypedef {
		decl, _ = c.u.NewDecl(ast.DeclTypedef, d.Name, t, d.Pos)
		c.bind(ordinary, d.Name, uint32(decl))
	} else {
		decl, _ = c.declareUnlinked(ast.DeclTypedef, d.Name, t, d.Pos)
	}
	c.u.Decl(decl).Index = uint32(c.u.NewSugared(t, ast.Sugar{
		Typedef: decl, Align: int64(attrs.align), MayAlias: attrs.marks&markMayAlias != 0,
		Transparent: attrs.marks&markTransparent != 0 && c.canBeTransparent(t, d.Pos),
	}))
	c.applyAttributes(decl, d)
	if c.fn != nil && c.u.IsVariablyModified(t) {
		c.enterVariablyModified(decl)
	}
}

// declareLinked declares a function or variable with linkage, or finds it declared.
func (c *Checker) declareLinked(kind ast.DeclKind, storage lex.Kind, d *Declarator, t ast.Type) (ast.Decl, *ast.DeclNode) {
	entry := c.names.Entry(d.Name)
	decl := ast.Decl(entry.Aux)
	if here := c.declaredHere(d.Name); here != 0 && here != decl && !c.u.Decl(here).Is(isBuiltin|ast.Library) {
		c.redeclared(here, kind, d.Pos)
		decl = 0
	}
	if decl != 0 && !c.mergeInto(decl, kind, storage, d, t) {
		decl = 0
	}
	if decl == 0 {
		var n *ast.DeclNode
		decl, n = c.u.NewDecl(kind, d.Name, t, d.Pos)
		n.Storage, n.Linkage = ast.Static, ast.External
		entry.Aux = uint32(decl)
	}
	n := c.u.Decl(decl)
	if storage == lex.KwStatic {
		n.Linkage = ast.Internal
	}
	c.bind(ordinary, d.Name, uint32(decl))
	c.applyAttributes(decl, d)
	c.applyPragmas(decl)
	return decl, n
}

// mergeInto makes the type of prior the composite with t, if the two agree.
func (c *Checker) mergeInto(prior ast.Decl, kind ast.DeclKind, storage lex.Kind, d *Declarator, t ast.Type) bool {
	n := c.u.Decl(prior)
	implicit := n.Is(ast.ImplicitlyDeclared)
	switch {
	case n.Type == ast.Invalid || t == ast.Invalid:
		return false
	case n.Kind != kind:
		c.redeclared(prior, kind, d.Pos)
		return false
	case c.compatible(n.Type, t):
		n.Type = c.composite(n.Type, t)
	case implicit && (n.Is(ast.Library) || c.u.Kind(c.u.Result(t)) == ast.KindVoid):
		c.notePrevious(c.warnf(diag.Unnamed, d.Pos, "conflicting types for '%s'; have %s", c.spell(d.Name), c.quote(t)), prior)
		n.Type = t
		n.Flags &^= ast.Library
	default:
		c.conflict(prior, t, d.Pos)
		return false
	}
	switch {
	case storage == lex.KwStatic && n.Linkage == ast.External && !c.isReplaceable(n):
		c.notePrevious(c.errorf(d.Pos, "static declaration of '%s' follows non-static declaration", c.spell(d.Name)), prior)
	case storage == 0 && kind == ast.DeclVar && n.Linkage == ast.Internal:
		c.notePrevious(c.errorf(d.Pos, "non-static declaration of '%s' follows static declaration", c.spell(d.Name)), prior)
	}
	n.Flags &^= ast.ImplicitlyDeclared
	return true
}

func (c *Checker) declareFunction(s *Specifiers, d *Declarator, t ast.Type) ast.Decl {
	storage := s.storage
	if storage == lex.KwAuto || storage == lex.KwRegister || storage == lex.KwStatic && c.depth > 0 || s.thread || s.constexpr {
		c.errorf(d.Pos, "invalid storage class for function '%s'", c.spell(d.Name))
		storage = 0
	}
	if d.Attrs.marks&markAlignas != 0 {
		c.errorf(d.Pos, "'_Alignas' cannot be applied to function '%s'", c.spell(d.Name))
	}
	decl, n := c.declareLinked(ast.DeclFunc, storage, d, t)
	if s.inline {
		n.Flags |= ast.Inline
	}
	if s.inline && storage != lex.KwExtern {
		n.Flags |= plainInline
	} else if c.depth == 0 {
		n.Flags |= externalNeeded
	}
	return decl
}

func (c *Checker) declareVariable(s *Specifiers, d *Declarator, t ast.Type, hasInit bool) ast.Decl {
	if s.constexpr {
		t = c.constexprType(s, d, t, hasInit)
	}
	c.checkVariableSpecifiers(s, d, t)
	if c.depth == 0 || s.storage == lex.KwExtern {
		return c.declareLinkedVariable(s, d, t, hasInit)
	}
	decl, n := c.declareUnlinked(ast.DeclVar, d.Name, t, d.Pos)
	switch {
	case s.storage == lex.KwStatic || s.constexpr:
		n.Storage = storageOf(s)
		n.Flags |= ast.Defined
		c.list(decl)
		if c.u.IsVLA(t) {
			c.errorf(d.Pos, "storage size of '%s' isn't constant", c.spell(d.Name))
		}
	case s.storage == lex.KwRegister:
		n.Flags |= ast.Register
		fallthrough
	default:
		c.numberLocal(n)
	}
	c.applyAttributes(decl, d)
	if c.fn != nil && c.u.IsVariablyModified(t) {
		c.enterVariablyModified(decl)
	}
	if !hasInit {
		c.completeVariable(decl)
	}
	return decl
}

func storageOf(s *Specifiers) ast.Storage {
	if s.thread {
		return ast.Thread
	}
	return ast.Static
}

func (c *Checker) checkVariableSpecifiers(s *Specifiers, d *Declarator, t ast.Type) {
	switch {
	case s.inline:
		c.breach(diag.Unnamed, d.Pos, "variable '%s' declared 'inline'", c.spell(d.Name))
	case c.depth == 0 && s.storage == lex.KwRegister && d.AsmName != "":
		c.errorf(d.Pos, "global register variables are not supported")
	case c.depth == 0 && (s.storage == lex.KwAuto || s.storage == lex.KwRegister):
		c.errorf(d.Pos, "file-scope declaration of '%s' specifies '%s'", c.spell(d.Name), s.storage)
	case s.thread && c.depth > 0 && s.storage != lex.KwStatic && s.storage != lex.KwExtern:
		c.errorf(d.Pos, "thread-local '%s' in a block must be 'static' or 'extern'", c.spell(d.Name))
	case s.Attrs.marks&markAlignas != 0 && int64(d.Attrs.align) < c.u.Align(t):
		c.errorf(d.Pos, "'_Alignas' cannot reduce the alignment of '%s'", c.spell(d.Name))
	}
}

// constexprType checks a constexpr declaration. Such an object is always given
// static storage, so that the evaluator can read it.
func (c *Checker) constexprType(s *Specifiers, d *Declarator, t ast.Type, hasInit bool) ast.Type {
	switch {
	case !hasInit:
		c.errorf(d.Pos, "constexpr '%s' needs an initializer", c.spell(d.Name))
	case s.storage == lex.KwExtern || s.thread:
		c.errorf(d.Pos, "constexpr '%s' cannot be extern or thread-local", c.spell(d.Name))
	case t.Is(ast.Volatile|ast.Restrict|ast.Atomic) || c.u.IsVariablyModified(t):
		c.errorf(d.Pos, "constexpr '%s' cannot have the type %s", c.spell(d.Name), c.quote(t))
	}
	d.Attrs.flags |= ast.Constexpr
	return c.qualify(t, ast.Const, d.Pos)
}

func (c *Checker) declareLinkedVariable(s *Specifiers, d *Declarator, t ast.Type, hasInit bool) ast.Decl {
	storage := s.storage
	if s.constexpr {
		storage = lex.KwStatic
	}
	if c.u.IsVariablyModified(t) {
		c.errorf(d.Pos, "'%s' has linkage, so its type cannot be variably modified", c.spell(d.Name))
		t = ast.Invalid
	}
	prior := c.linked(d.Name)
	decl, n := c.declareLinked(ast.DeclVar, storage, d, t)
	if decl == prior && n.Storage != storageOf(s) {
		c.notePrevious(c.errorf(d.Pos, "declarations of '%s' disagree on whether it is thread-local", c.spell(d.Name)), prior)
	}
	n.Storage = storageOf(s)
	switch {
	case hasInit && c.depth > 0:
		c.errorf(d.Pos, "'%s' has both 'extern' and an initializer", c.spell(d.Name))
		return 0
	case hasInit && n.Is(initialized):
		c.redeclared(decl, ast.DeclVar, d.Pos)
		return 0
	case hasInit:
		n.Flags = n.Flags&^ast.Tentative | ast.Defined
	case storage == lex.KwExtern || n.Is(ast.Defined) || c.u.Attrs(decl).Alias != "":
		return decl
	default:
		n.Flags |= ast.Tentative | ast.Defined
	}
	n.Pos = d.Pos
	c.list(decl)
	return decl
}

// list adds d to the unit's definitions.
func (c *Checker) list(d ast.Decl) {
	if n := c.u.Decl(d); !n.Is(listed) {
		n.Flags |= listed
		c.u.Globals = append(c.u.Globals, d)
	}
}

// completeVariable ends the definition of a variable, whose type is now final.
func (c *Checker) completeVariable(d ast.Decl) {
	n := c.u.Decl(d)
	switch {
	case !c.u.IsComplete(n.Type):
		c.errorf(n.Pos, "variable '%s' has the incomplete type %s", c.spell(n.Name), c.quote(n.Type))
		n.Type = ast.Invalid
	case c.u.Size(n.Type) > maxObjectSize:
		c.errorf(n.Pos, "size of variable '%s' is too large", c.spell(n.Name))
	}
	if n.Linkage == ast.NoLinkage && n.Name != 0 && c.fn != nil {
		c.add(ast.StmtNode{Kind: ast.StmtDecl, Pos: n.Pos, Aux: uint32(d)})
		if n.Storage == ast.Auto && (c.u.IsVLA(n.Type) || c.u.Attrs(d).Cleanup != 0) {
			c.fn.guard = d
			c.fn.HasCleanup = c.fn.HasCleanup || c.u.Attrs(d).Cleanup != 0
			c.fn.HasVLA = c.fn.HasVLA || c.u.IsVLA(n.Type)
		}
	}
}

func (c *Checker) resolveTentative(d ast.Decl) {
	n := c.u.Decl(d)
	if c.u.Kind(n.Type) == ast.KindArray && !c.u.IsComplete(n.Type) {
		c.warnf(diag.Unnamed, n.Pos, "array '%s' assumed to have one element", c.spell(n.Name))
		n.Type = c.u.ArrayOf(c.u.Elem(n.Type), 1)
	}
	c.completeVariable(d)
	wanted := n.Is(ast.Common) || c.opts.Common && !n.Is(ast.NoCommon)
	n.Flags &^= ast.Common
	if wanted && n.Linkage == ast.External && n.Storage == ast.Static && !n.Is(ast.Weak) && c.u.Attrs(d).Section == "" {
		n.Flags |= ast.Common
	}
}

// resolveAliases marks what aliases refer to, and checks that it is defined.
func (c *Checker) resolveAliases() {
	var bySymbol map[string]ast.Decl
	for _, d := range c.u.Globals {
		n, attrs := c.u.Decl(d), c.u.Attrs(d)
		target := attrs.Alias + attrs.IFunc
		if target == "" {
			continue
		}
		if bySymbol == nil {
			bySymbol = map[string]ast.Decl{}
			for _, g := range c.u.Globals {
				if c.u.Decl(g).Linkage != ast.NoLinkage {
					bySymbol[c.u.SymbolName(g)] = g
				}
			}
		}
		switch aliased := bySymbol[target]; {
		case n.Is(ast.Defined):
			c.errorf(n.Pos, "'%s' is defined both normally and as an alias", c.spell(n.Name))
		case aliased != 0 && aliased != d:
			c.u.Decl(aliased).Flags |= ast.Referenced | ast.AddressTaken
		case !n.Is(ast.WeakRef):
			c.errorf(n.Pos, "'%s' is an alias of the undefined symbol '%s'", c.spell(n.Name), target)
		}
	}
}

// StaticAssert checks a static assertion. The message may be zero.
func (c *Checker) StaticAssert(pos source.Pos, cond, message ast.Expr) {
	if v, ok := c.requireInt(cond, "the condition of a static assertion"); !ok || v != 0 {
		return
	}
	if message == 0 {
		c.reject(pos, cond, "static assertion failed")
		return
	}
	c.reject(pos, cond, "static assertion failed: \"%s\"", c.Text(message))
}

// FileAsm adds an asm declaration at file scope.
func (c *Checker) FileAsm(pos source.Pos, text string) {
	c.u.FileAsm = append(c.u.FileAsm, ast.FileAsm{Pos: pos, Text: text})
}
