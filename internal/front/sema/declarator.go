// Declarators: from specifiers and derivations to a type.
//
// The size of a variable-length array is a hidden variable. Making the type
// queues the assignment to it, and whatever contains the declarator (a
// declaration, cast, sizeof or function body) runs the queue.

package sema

import (
	"math"
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A Declarator is a name, perhaps absent, and the steps that derive its type.
type Declarator struct {
	Name ast.Name
	Pos  source.Pos
	// Derivations run from the name outwards: *a[3] is an array, then a pointer.
	Derivations []Derivation
	Attrs       Attributes
	AsmName     string
}

// A Derivation is one step of a declarator.
type Derivation struct {
	Kind   ast.Kind // KindPointer, KindArray or KindFunc
	Quals  ast.Quals
	Static bool // [static n]
	Star   bool // [*]
	Pos    source.Pos
	Len    ast.Expr
	Params ParamList
}

// A ParamList is the parameter list of a function declarator. It keeps its
// scope, which a definition reopens.
type ParamList struct {
	Style ast.FuncStyle
	decls []ast.Decl
	// first and end bound all the declarations made within the list.
	first, end ast.Decl
	extra      *paramExtras
}

type paramExtras struct {
	sizes    []ast.Expr
	bindings []binding
}

// IsIdentifierList reports whether l is an old-style list of names.
func (l *ParamList) IsIdentifierList() bool { return l.Style == ast.Unprototyped && len(l.decls) > 0 }

// Function returns the parameters if d itself declares a function, or nil.
func (d *Declarator) Function() *ParamList {
	if len(d.Derivations) == 0 || d.Derivations[0].Kind != ast.KindFunc {
		return nil
	}
	return &d.Derivations[0].Params
}

// OpenParams is the state of a parameter list that is being read.
type OpenParams struct {
	scope         Scope
	params, sizes int
	first         ast.Decl
}

// BeginParams opens the scope of a parameter list.
func (c *Checker) BeginParams() OpenParams {
	c.prototypeDepth++
	return OpenParams{c.OpenScope(), len(c.params), len(c.sizes), ast.Decl(c.u.NumDecls())}
}

// Param declares a parameter.
func (c *Checker) Param(s *Specifiers, d *Declarator) {
	decl, n := c.u.NewDecl(ast.DeclVar, d.Name, c.paramType(s, d), d.Pos)
	n.Flags = ast.Param | (s.Attrs.flags|d.Attrs.flags)&ast.Unused
	if s.storage == lex.KwRegister {
		n.Flags |= ast.Register
	}
	if len(d.Derivations) > 0 && d.Derivations[0].Kind == ast.KindArray {
		n.Flags |= wasArray
	}
	c.addParam(decl)
}

// ParamName declares a parameter of an old-style identifier list.
func (c *Checker) ParamName(name ast.Name, pos source.Pos) {
	decl, n := c.u.NewDecl(ast.DeclVar, name, ast.Int, pos)
	n.Flags = ast.Param | ast.ImplicitlyDeclared
	c.addParam(decl)
}

func (c *Checker) addParam(d ast.Decl) {
	c.params = append(c.params, d)
	n := c.u.Decl(d)
	if n.Name == 0 {
		return
	}
	if prior := c.declaredHere(n.Name); prior != 0 {
		c.notePrevious(c.errorf(n.Pos, "redefinition of parameter '%s'", c.spell(n.Name)), prior)
	}
	c.bind(ordinary, n.Name, uint32(d))
}

// paramType returns the adjusted type of a parameter.
func (c *Checker) paramType(s *Specifiers, d *Declarator) ast.Type {
	if s.storage != 0 && s.storage != lex.KwRegister || s.thread || s.constexpr || s.inferred {
		c.errorf(d.Pos, "storage class specified for parameter '%s'", c.spell(d.Name))
	}
	if len(d.Derivations) > 0 && d.Derivations[0].Kind == ast.KindArray {
		array := &d.Derivations[0]
		elem := c.derive(s, d, d.Derivations[1:])
		if !c.checkElement(elem, d, array.Pos) {
			return ast.Invalid
		}
		if array.Len != 0 {
			if length, _ := c.arrayLength(array, d); length != 0 && c.u.Expr(length).Is(ast.HasEffects) {
				c.sizes = append(c.sizes, length)
			}
		}
		return c.u.PointerTo(elem).With(array.Quals)
	}
	switch t := c.derive(s, d, d.Derivations); c.u.Kind(t) {
	case ast.KindArray:
		return c.u.PointerTo(c.u.Elem(t))
	case ast.KindFunc:
		return c.u.PointerTo(t)
	default:
		return t
	}
}

// EndParams closes a parameter list.
func (c *Checker) EndParams(open OpenParams, style ast.FuncStyle) ParamList {
	params := c.params[open.params:]
	list := ParamList{Style: style, first: open.first, end: ast.Decl(c.u.NumDecls())}
	for _, d := range params {
		n := c.u.Decl(d)
		if c.u.Kind(n.Type) != ast.KindVoid {
			continue
		}
		if len(params) == 1 && style == ast.Prototyped && n.Name == 0 && n.Type.Quals() == 0 {
			params = nil
		} else {
			c.errorf(n.Pos, "'void' must be the only parameter, unnamed and unqualified")
			n.Type = ast.Invalid
		}
	}
	start := len(c.paramLists)
	c.paramLists = append(c.paramLists, params...)
	list.decls = c.paramLists[start:]
	if len(c.sizes) > open.sizes || int(list.end-list.first) > len(params) || len(c.bindings)-c.start > len(params) {
		list.extra = c.paramExtras(open.sizes)
	}
	if style == ast.Unprototyped && len(params) == 0 && c.isC23() {
		list.Style = ast.Prototyped
	}
	c.params, c.sizes = c.params[:open.params], c.sizes[:open.sizes]
	c.CloseScope(open.scope)
	c.prototypeDepth--
	return list
}

// paramExtras saves what a parameter list made besides parameters, if anything.
func (c *Checker) paramExtras(firstSize int) *paramExtras {
	var others []binding
	for _, b := range c.bindings[c.start:] {
		if b.space != ordinary || !c.u.Decl(ast.Decl(b.meaning)).Is(ast.Param) {
			others = append(others, b)
		}
	}
	if others == nil && len(c.sizes) == firstSize {
		return nil
	}
	return &paramExtras{slices.Clone(c.sizes[firstSize:]), others}
}

// TypeName returns the type that a type name denotes.
func (c *Checker) TypeName(s *Specifiers, d *Declarator) ast.Type {
	if s.inferred {
		c.errorf(s.Pos, "a type name cannot be inferred")
	}
	t := c.derive(s, d, d.Derivations)
	if align := max(s.Attrs.align, d.Attrs.align); align != 0 {
		return c.u.NewSugared(t, ast.Sugar{Align: int64(align)})
	}
	return t
}

// derive applies steps, which are d's or the outer ones of them, to the type of s.
func (c *Checker) derive(s *Specifiers, d *Declarator, steps []Derivation) ast.Type {
	c.checkImplicitInt(s, d)
	t := s.typ
	if s.Attrs.changesType() || d.Attrs.changesType() {
		t = c.applyTypeAttributes(c.applyTypeAttributes(t, &s.Attrs, d), &d.Attrs, d)
	}
	for i := len(steps) - 1; i >= 0 && t != ast.Invalid; i-- {
		switch step := &steps[i]; step.Kind {
		case ast.KindPointer:
			t = c.u.PointerTo(t).With(step.Quals)
		case ast.KindArray:
			t = c.arrayType(t, step, d)
		default:
			t = c.functionType(t, step, d)
		}
	}
	return t
}

func (c *Checker) functionType(result ast.Type, step *Derivation, d *Declarator) ast.Type {
	if kind := c.u.Kind(result); kind == ast.KindArray || kind == ast.KindFunc {
		c.errorf(step.Pos, "'%s' declared as a function returning %s", c.spell(d.Name), c.quote(result))
		result = ast.Invalid
	}
	if result.Is(ast.Const) {
		c.warnf(diag.IgnoredQualifiers, step.Pos, "qualifiers are ignored on a function's return type")
	}
	var room [16]ast.Type
	params := room[:0]
	if step.Params.Style != ast.Unprototyped {
		for _, p := range step.Params.decls {
			params = append(params, c.u.Decl(p).Type.Unqualified())
		}
	} else if prior := c.u.Decl(c.lookup(d.Name)); prior.Kind != ast.DeclFunc || !c.u.HasPrototype(prior.Type) {
		c.warnf(diag.StrictPrototypes, step.Pos, "function declaration isn't a prototype")
	}
	return c.u.FuncOf(result, params, step.Params.Style)
}

func (c *Checker) checkElement(elem ast.Type, d *Declarator, pos source.Pos) bool {
	switch {
	case c.u.Kind(elem) == ast.KindFunc:
		c.errorf(pos, "'%s' declared as an array of functions", c.spell(d.Name))
	case !c.u.IsComplete(elem):
		c.errorf(pos, "array has incomplete element type %s", c.quote(elem))
	case c.u.Size(elem)%c.u.Align(elem) != 0:
		c.errorf(pos, "size of array element %s is not a multiple of its alignment", c.quote(elem))
	default:
		return elem != ast.Invalid
	}
	return false
}

// arrayLength checks the length of an array. It returns either an expression
// that is not constant, or a number, which is negative after an error.
func (c *Checker) arrayLength(step *Derivation, d *Declarator) (ast.Expr, int64) {
	e := c.value(step.Len)
	if !c.kindOf(e).IsInteger() {
		c.reject(step.Pos, e, "size of array '%s' has the non-integer type %s", c.spell(d.Name), c.quoteTypeOf(e))
		return 0, -1
	}
	v, ok := c.constant(e)
	if !ok || v.Kind != IntValue {
		return e, 0
	}
	switch length := toBig(c.u, v, c.u.TypeOf(e)); {
	case length.Sign() < 0:
		c.reject(step.Pos, e, "size of array '%s' is negative", c.spell(d.Name))
	case !length.IsInt64():
		c.reject(step.Pos, e, "size of array '%s' is too large", c.spell(d.Name))
	default:
		return 0, length.Int64()
	}
	return 0, -1
}

func (c *Checker) arrayType(elem ast.Type, step *Derivation, d *Declarator) ast.Type {
	u := c.u
	if step.Static || step.Quals != 0 || step.Star && c.prototypeDepth == 0 {
		c.errorf(step.Pos, "'static', '*' and qualifiers are allowed only in the brackets of a parameter")
	}
	switch {
	case !c.checkElement(elem, d, step.Pos):
		return ast.Invalid
	case step.Star:
		return u.NewVLA(elem, -1, 0)
	case step.Len == 0:
		return u.ArrayOf(elem, -1)
	}
	variable, length := c.arrayLength(step, d)
	switch {
	case length < 0:
		return ast.Invalid
	case variable != 0:
		return c.variableArray(elem, variable, -1, step.Pos)
	case u.IsVLA(elem):
		return c.variableArray(elem, c.sizeConst(length, step.Pos), length, step.Pos)
	case length == 0:
		c.Pedantic(step.Pos, GNUOnly, "arrays of length zero")
	case u.Size(elem) > math.MaxInt64/length:
		c.errorf(step.Pos, "size of array '%s' is too large", c.spell(d.Name))
		return ast.Invalid
	}
	return u.ArrayOf(elem, length)
}

func (c *Checker) variableArray(elem ast.Type, count ast.Expr, length int64, pos source.Pos) ast.Type {
	if c.fn == nil && c.prototypeDepth == 0 {
		c.reject(pos, count, "the size of an array at file scope must be constant")
		return ast.Invalid
	}
	if length < 0 {
		c.Pedantic(pos, lex.C99, "variable-length arrays")
		c.warnf(diag.VLA, pos, "variable-length array is used")
	}
	sizeT := c.u.Model.SizeT
	size := c.hiddenVariable(sizeT, pos)
	bytes := c.operation(ast.Mul, sizeT, pos, c.convert(count, sizeT), c.sizeOf(elem, pos))
	c.sizes = append(c.sizes, c.store(size, bytes, pos))
	return c.u.NewVLA(elem, length, size)
}

// PendingSizes returns a mark for WithSizes, to be taken before a type name is read.
func (c *Checker) PendingSizes() int { return len(c.sizes) }

// WithSizes returns e preceded by the size computations queued since mark.
func (c *Checker) WithSizes(mark int, e ast.Expr) ast.Expr {
	if len(c.sizes) <= mark {
		return e
	}
	n := c.u.Expr(e)
	if n.Is(ast.Lvalue) {
		return c.Unary(lex.Star, n.Pos, c.WithSizes(mark, c.Unary(lex.Amp, n.Pos, e)))
	}
	sizes := c.sizes[mark]
	for _, size := range c.sizes[mark+1:] {
		sizes = c.comma(n.Pos, sizes, size)
	}
	c.sizes = c.sizes[:mark]
	return c.comma(n.Pos, sizes, e)
}

// DropSizes forgets the size computations queued since mark.
func (c *Checker) DropSizes(mark int) { c.sizes = c.sizes[:min(mark, len(c.sizes))] }

// RunSizes adds the size computations queued since mark as statements.
func (c *Checker) RunSizes(mark int) {
	if len(c.sizes) <= mark {
		return
	}
	if c.fn != nil {
		for _, size := range c.sizes[mark:] {
			c.add(ast.StmtNode{Kind: ast.StmtExpr, Pos: c.u.Expr(size).Pos, X: c.toVoid(size)})
		}
	}
	c.DropSizes(mark)
}
