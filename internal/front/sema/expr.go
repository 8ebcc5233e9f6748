// Primary, postfix and unary expressions.

package sema

import (
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A NameUse says what follows an identifier.
type NameUse uint8

// The uses of a name.
const (
	NameRead NameUse = iota
	NameCalled
	NameAssigned
)

// Name returns the expression that an identifier stands for.
func (c *Checker) Name(name ast.Name, pos source.Pos, use NameUse) ast.Expr {
	d := c.lookup(name)
	if d == 0 {
		d = c.undeclared(name, pos, use)
	}
	n := c.u.Decl(d)
	if n.Is(ast.Deprecated | unavailable) {
		c.warnDeprecated(d, pos)
	}
	var flags ast.ExprFlags
	switch {
	case n.Type == ast.Invalid:
		return Invalid
	case n.Kind == ast.DeclVar:
		flags = ast.Lvalue
		if n.Storage != ast.Static && !n.Type.Is(ast.Const) {
			flags |= ast.Runtime
		}
		if use != NameAssigned {
			n.Flags |= wasRead
		}
	case n.Kind == ast.DeclEnumerator:
		return c.remember(c.intConst(n.Type, c.u.Expr(n.Init).Int(), pos), origin{enum: ast.Type(n.Index)})
	case n.Kind == ast.DeclTypedef:
		return c.fail(pos, "expected an expression, not the type name '%s'", c.spell(name))
	case n.Is(isBuiltin):
		return c.u.NewExpr(ast.DeclRef, 0, n.Type, pos, ast.Expr(d), 0)
	case !n.Is(ast.Referenced):
		c.recognizeLibrary(n)
	}
	n.Flags |= ast.Referenced
	return c.u.NewExpr(ast.DeclRef, flags, n.Type, pos, ast.Expr(d), 0)
}

// undeclared declares a name that is used first: a builtin, an implicit
// function, or a mistake that should be reported only once.
func (c *Checker) undeclared(name ast.Name, pos source.Pos, use NameUse) ast.Decl {
	if d := c.declareBuiltin(name); d != 0 {
		return d
	}
	switch {
	case use != NameCalled:
		d := c.errorf(pos, "'%s' undeclared", c.spell(name))
		if !c.suggestHeader(d, pos, name) {
			c.suggest(d, pos, name, c.visible(ast.DeclVar, ast.DeclFunc, ast.DeclEnumerator))
		}
	case c.isC23() || isReserved(c.spell(name)):
		d := c.errorf(pos, "call of the undeclared function '%s'", c.spell(name))
		if !c.suggestHeader(d, pos, name) {
			c.suggest(d, pos, name, c.visible(ast.DeclFunc))
		}
	default:
		return c.declareImplicitly(name, pos)
	}
	d, _ := c.u.NewDecl(ast.DeclInvalid, name, ast.Invalid, pos)
	c.bind(ordinary, name, uint32(d))
	return d
}

func (c *Checker) declareImplicitly(name ast.Name, pos source.Pos) ast.Decl {
	d := c.linked(name)
	repeated := c.u.Decl(d).Is(ast.ImplicitlyDeclared)
	if !repeated && (c.opts.Lang.Std >= lex.C99 || c.diags.Enabled(diag.ReturnType)) {
		warning := c.breach(diag.ImplicitFunctionDeclaration, pos, "implicit declaration of function '%s'", c.spell(name))
		if !c.suggestHeader(warning, pos, name) {
			c.suggest(warning, pos, name, c.visible(ast.DeclFunc))
		}
	}
	if c.u.Decl(d).Kind != ast.DeclFunc {
		t := c.u.FuncOf(ast.Int, nil, ast.Unprototyped)
		flags := ast.ImplicitlyDeclared
		if signature, family := librarySignature(c.spell(name)); signature != "" && c.knowsLibrary(c.spell(name)) {
			t = c.signatureType(signature, family)
		}
		var n *ast.DeclNode
		d, n = c.declareLinked(ast.DeclFunc, lex.KwExtern, &Declarator{Name: name, Pos: pos}, t)
		n.Flags |= flags
		return d
	}
	c.bind(ordinary, name, uint32(d))
	return d
}

// Paren returns (e).
func (c *Checker) Paren(e ast.Expr) ast.Expr {
	c.u.Expr(e).Flags |= ast.Parenthesized
	return e
}

// lvalueAt returns the flags of an lvalue of type t at an address with the given flags.
func (c *Checker) lvalueAt(t ast.Type, address ast.ExprFlags) ast.ExprFlags {
	if kind := c.u.Kind(t); kind == ast.KindFunc || kind == ast.KindVoid {
		return address & inherited
	}
	return address&inherited | ast.Lvalue
}

// Subscript returns x[y].
func (c *Checker) Subscript(pos source.Pos, x, y ast.Expr) ast.Expr {
	u := c.u
	if c.kindOf(x) != ast.KindVector {
		x = c.value(x)
	}
	if y = c.value(y); c.kindOf(y) == ast.KindPointer {
		x, y = y, x
	}
	base := u.Expr(x)
	kind := u.Kind(base.Type)
	switch {
	case c.kindOf(y) == ast.KindInvalid:
		return Invalid
	case kind != ast.KindPointer && kind != ast.KindVector:
		return c.reject(pos, x, "subscripted value of type %s is not an array, pointer or vector", c.quote(base.Type))
	case !c.kindOf(y).IsInteger():
		return c.reject(pos, y, "array subscript of type %s is not an integer", c.quoteTypeOf(y))
	case c.kindOf(y) == ast.KindChar && u.Expr(y).Op != ast.IntConst:
		c.warnf(diag.CharSubscripts, pos, "array subscript has type 'char'")
	}
	y = c.convert(y, u.Model.PtrdiffT)
	elem, flags := u.Elem(base.Type), base.Flags|u.Expr(y).Flags&inherited
	if kind == ast.KindVector {
		return u.NewExpr(ast.Lane, flags&(inherited|ast.Lvalue), elem.With(base.Type.Quals()), pos, x, y)
	}
	if u.Kind(elem) == ast.KindFunc {
		return c.reject(pos, x, "subscripted value is a pointer to a function")
	}
	c.checkPointee(base.Type, pos)
	return u.NewExpr(ast.Index, c.lvalueAt(elem, flags), elem, pos, x, y)
}

// Member returns x.name, or x->name if arrow is set.
func (c *Checker) Member(pos source.Pos, x ast.Expr, arrow bool, name ast.Name, namePos source.Pos) ast.Expr {
	u := c.u
	op, record := ast.Member, u.TypeOf(x)
	if arrow {
		if u.Kind(record).IsRecord() {
			c.underline(c.errorf(pos, "%s is not a pointer; did you mean '.'?", c.quote(record)).Fix(pos, 2, "."), x)
			return Invalid
		}
		if x = c.value(x); c.kindOf(x) != ast.KindPointer {
			return c.reject(pos, x, "invalid operand of '->' (have %s)", c.quoteTypeOf(x))
		}
		op, record = ast.Arrow, u.Elem(u.TypeOf(x))
	}
	if kind := u.Kind(record); !kind.IsRecord() {
		if !arrow && kind == ast.KindPointer && u.Kind(u.Elem(record)).IsRecord() {
			c.underline(c.errorf(pos, "%s is a pointer; did you mean '->'?", c.quote(record)).Fix(pos, 1, "->"), x)
			return Invalid
		}
		return c.reject(pos, x, "request for member '%s' in %s, which is not a structure or union", c.spell(name), c.quote(record))
	}
	flags := u.Expr(x).Flags & (inherited | ast.Lvalue)
	if arrow {
		flags |= ast.Lvalue
	}
	for {
		f := c.findMember(record, name, namePos)
		field := u.Field(f)
		if field.Type == ast.Invalid {
			return Invalid
		}
		t := field.Type.With(record.Quals() &^ (ast.Atomic | ast.Restrict))
		if flags&ast.Lvalue == 0 && u.Kind(t) != ast.KindArray {
			t = t.Unqualified()
		}
		x = u.NewExpr(op, flags, t, namePos, x, ast.Expr(f))
		if field.Name == name {
			return x
		}
		op, record = ast.Member, t
	}
}

// Unary returns the prefix operator that token stands for, applied to e.
func (c *Checker) Unary(token lex.Kind, pos source.Pos, e ast.Expr) ast.Expr {
	u := c.u
	switch token {
	case lex.Amp:
		return c.addressOf(pos, e)
	case lex.Inc:
		return c.Step(ast.PreInc, pos, e)
	case lex.Dec:
		return c.Step(ast.PreDec, pos, e)
	case lex.KwReal, lex.KwImag:
		return c.complexPart(token, pos, e)
	case lex.Not:
		return c.unary(ast.Not, pos, c.Condition(e))
	}
	e = c.value(e)
	n := u.Expr(e)
	kind := u.Kind(n.Type)
	if kind == ast.KindVector {
		kind = u.Kind(u.Elem(n.Type))
	}
	switch {
	case token == lex.Star && kind == ast.KindPointer:
		t := u.Elem(n.Type)
		return u.NewExpr(ast.Deref, c.lvalueAt(t, n.Flags), t, pos, e, 0)
	case token == lex.Minus && kind.IsArithmetic():
		return c.unary(ast.Neg, pos, c.promote(e))
	case token == lex.Tilde && (kind.IsInteger() || kind == ast.KindComplex):
		if c.vigilant && c.isTruthValue(e) && c.handWritten(pos) {
			c.warnf(diag.BoolOperation, pos, "'~' on a truth value; was '!' meant?")
		}
		return c.unary(ast.BitNot, pos, c.promote(e))
	case token == lex.Plus && kind.IsArithmetic():
		return c.promote(e)
	}
	return c.reject(pos, e, "invalid operand of unary '%s' (have %s)", token, c.quote(n.Type))
}

// unary builds Neg, BitNot or Not of a converted operand, or folds it.
func (c *Checker) unary(op ast.Op, pos source.Pos, e ast.Expr) ast.Expr {
	n := c.u.Expr(e)
	t := n.Type
	if op == ast.Not {
		t = ast.Int
	}
	switch n.Op {
	case ast.OpInvalid:
		return Invalid
	case ast.IntConst:
		n.SetInt(intUnary(c.u, op, t, n.Int()))
		n.Type, n.Pos, n.Flags = t, pos, ast.Folded
		return e
	case ast.BigConst, ast.FloatConst:
		return c.folded(c.u.NewExpr(op, 0, t, pos, e, 0))
	}
	return c.u.NewExpr(op, n.Flags&inherited, t, pos, e, 0)
}

func (c *Checker) addressOf(pos source.Pos, e ast.Expr) ast.Expr {
	u := c.u
	n := u.Expr(e)
	if !n.Is(ast.Lvalue) && u.Kind(n.Type) != ast.KindFunc && n.Op != ast.Deref && n.Op != ast.Index {
		return c.reject(pos, e, "cannot take the address of a value that is not an lvalue")
	}
	if f := u.BitField(n); f != nil {
		return c.reject(pos, e, "cannot take the address of bit-field '%s'", c.spell(f.Name))
	}
	if root := u.Decl(c.rootVariable(e)); root.Is(ast.Register) {
		return c.reject(pos, e, "cannot take the address of register variable '%s'", c.spell(root.Name))
	}
	if !c.takeAddress(e) {
		return Invalid
	}
	return u.NewExpr(ast.AddrOf, n.Flags&inherited, u.PointerTo(n.Type), pos, e, 0)
}

func (c *Checker) complexPart(token lex.Kind, pos source.Pos, e ast.Expr) ast.Expr {
	n := c.u.Expr(e)
	switch kind := c.u.Kind(n.Type); {
	case kind == ast.KindComplex:
		op := ast.RealPart
		if token == lex.KwImag {
			op = ast.ImagPart
		}
		t := c.u.Elem(n.Type).With(n.Type.Quals() &^ ast.Atomic)
		return c.u.NewExpr(op, n.Flags&(inherited|ast.Lvalue), t, pos, e, 0)
	case !kind.IsReal():
		return c.reject(pos, e, "invalid operand of '%s' (have %s)", token, c.quote(n.Type))
	case token == lex.KwReal:
		return e
	}
	return c.after(c.value(e), c.convert(c.intConst(ast.Int, 0, pos), n.Type.Unqualified()))
}

// after returns result, preceded by the effects of the value e if it has any.
func (c *Checker) after(e, result ast.Expr) ast.Expr {
	if n := c.u.Expr(e); n.Is(ast.HasEffects) {
		return c.comma(n.Pos, e, result)
	}
	return result
}

func (c *Checker) sizeOf(t ast.Type, pos source.Pos) ast.Expr {
	if c.u.IsVLA(t) && c.u.SizeVar(t) != 0 {
		return c.read(c.u.SizeVar(t), pos)
	}
	return c.sizeConst(c.u.Size(t), pos)
}

// measurable checks the operand type of sizeof or _Alignof.
func (c *Checker) measurable(token lex.Kind, pos source.Pos, t ast.Type) bool {
	switch kind := c.u.Kind(t); {
	case kind == ast.KindVoid || kind == ast.KindFunc:
		c.Pedantic(pos, GNUOnly, "measuring void or a function")
	case !c.u.IsComplete(t) && (token == lex.KwSizeof || kind != ast.KindArray):
		c.errorf(pos, "invalid application of '%s' to the incomplete type %s", token, c.quote(t))
		return false
	}
	return c.u.Kind(t) != ast.KindInvalid
}

// MeasureType returns sizeof or _Alignof of t, which was read after the mark sizes.
func (c *Checker) MeasureType(token lex.Kind, pos source.Pos, t ast.Type, sizes int) ast.Expr {
	if token != lex.KwSizeof || !c.u.IsVLA(t) {
		c.DropSizes(sizes)
	}
	switch {
	case !c.measurable(token, pos, t):
		return Invalid
	case token == lex.KwSizeof:
		return c.WithSizes(sizes, c.remember(c.sizeOf(t, pos), origin{measured: t}))
	}
	return c.sizeConst(c.u.Align(t), pos)
}

// MeasureExpr returns sizeof or _Alignof of e.
func (c *Checker) MeasureExpr(token lex.Kind, pos source.Pos, e ast.Expr) ast.Expr {
	u := c.u
	n := u.Expr(e)
	switch {
	case u.BitField(n) != nil:
		return c.reject(pos, e, "'%s' applied to a bit-field", token)
	case !c.measurable(token, pos, n.Type):
		return Invalid
	case token == lex.KwSizeof && u.IsVLA(n.Type):
		return c.after(c.value(e), c.sizeOf(n.Type, pos))
	case token == lex.KwSizeof:
		d := c.variable(e)
		if u.Decl(d).Is(wasArray) {
			c.warnf(diag.SizeofArrayArgument, pos, "'sizeof' on the array parameter '%s' gives the size of %s", c.spell(u.Decl(d).Name), c.quote(n.Type))
		}
		return c.remember(c.sizeOf(n.Type, pos), origin{measured: n.Type, variable: d})
	case n.Op == ast.DeclRef:
		return c.sizeConst(u.AlignOf(n.Decl()), pos)
	case n.Op == ast.Member || n.Op == ast.Arrow:
		return c.sizeConst(1<<u.Field(n.Field()).AlignLog, pos)
	}
	return c.sizeConst(u.Align(n.Type), pos)
}

// An Association is one branch of a _Generic selection.
type Association struct {
	Type      ast.Type
	IsDefault bool
	Pos       source.Pos
	X         ast.Expr
}

// ControllingType returns the type by which the expression e selects in _Generic.
func (c *Checker) ControllingType(e ast.Expr) ast.Type { return c.u.TypeOf(c.value(e)).Unqualified() }

// Selects reports whether an association for t matches the controlling type.
func (c *Checker) Selects(controlling, t ast.Type) bool { return c.compatible(controlling, t) }

// Generic returns the association that the controlling type selects.
func (c *Checker) Generic(pos source.Pos, controlling ast.Type, list []Association) ast.Expr {
	const duplicateBudget = 256 // the search for duplicates is quadratic
	var chosen, fallback ast.Expr
	for i, a := range list {
		same := func(b Association) bool { return !b.IsDefault && c.compatible(a.Type, b.Type) }
		switch {
		case a.IsDefault && fallback != 0:
			return c.fail(a.Pos, "duplicate 'default' in '_Generic'")
		case a.IsDefault:
			fallback = a.X
		case a.Type == ast.Invalid:
			return Invalid
		case slices.ContainsFunc(list[:min(i, duplicateBudget)], same):
			return c.fail(a.Pos, "'_Generic' has two associations compatible with %s", c.quote(a.Type))
		case c.compatible(controlling, a.Type):
			chosen = a.X
		}
	}
	switch {
	case controlling == ast.Invalid:
		return Invalid
	case chosen != 0:
		return chosen
	case fallback != 0:
		return fallback
	}
	return c.fail(pos, "'_Generic' selector of type %s matches no association", c.quote(controlling))
}

// Choose returns __builtin_choose_expr(cond, x, y).
func (c *Checker) Choose(cond, x, y ast.Expr) ast.Expr {
	switch v, ok := c.requireInt(cond, "the condition of '__builtin_choose_expr'"); {
	case !ok:
		return Invalid
	case v != 0:
		return x
	}
	return y
}

// TypesCompatible returns __builtin_types_compatible_p(a, b).
func (c *Checker) TypesCompatible(pos source.Pos, a, b ast.Type) ast.Expr {
	return c.boolConst(ast.Int, c.compatibleBare(a, b), pos)
}

// BeginOffsetof returns an object of type t at address zero, to which the
// designators of __builtin_offsetof apply as Member and Subscript.
func (c *Checker) BeginOffsetof(pos source.Pos, t ast.Type) ast.Expr {
	if t == ast.Invalid {
		return Invalid
	}
	return c.Unary(lex.Star, pos, c.convert(c.intConst(ast.Int, 0, pos), c.u.PointerTo(t)))
}

// EndOffsetof returns the offset of the member e.
func (c *Checker) EndOffsetof(pos source.Pos, e ast.Expr) ast.Expr {
	return c.folded(c.convert(c.addressOf(pos, e), c.u.Model.SizeT))
}
