// Warnings about valid programs.
//
// A false warning breaks a build that uses -Werror, so each stays silent when
// it is unsure. None of them changes the tree.

package sema

import (
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// chooseWarnings notes, once per function, which costly checks are wanted.
func (c *Checker) chooseWarnings() {
	on := c.diags.Enabled
	c.warnsOfFormats = on(diag.Format) || on(diag.FormatSecurity)
	c.warnsOfParentheses = on(diag.Parentheses)
	c.warnsOfSigns = on(diag.SignCompare)
	c.warnsOfUnused = on(diag.UnusedVariable) || on(diag.UnusedButSetVariable) || on(diag.UnusedParameter)
}

// written returns e without the conversions that were not written.
func (c *Checker) written(e ast.Expr) *ast.ExprNode {
	n := c.u.Expr(e)
	for n.Is(ast.Implicit) {
		n = c.u.Expr(n.X)
	}
	return n
}

func (c *Checker) warnDeprecated(d ast.Decl, pos source.Pos) {
	n := c.u.Decl(d)
	reason := c.u.Attrs(d).DeprecationMessage
	if reason != "" {
		reason = ": " + reason
	}
	switch {
	case n.Is(unavailable):
		c.errorf(pos, "'%s' is unavailable%s", c.spell(n.Name), reason).Notef(n.Pos, "declared here")
	case c.fn == nil || !c.u.Decl(c.fn.decl).Is(ast.Deprecated):
		c.warnf(diag.DeprecatedDeclarations, pos, "'%s' is deprecated%s", c.spell(n.Name), reason).Notef(n.Pos, "declared here")
	}
}

// warnTruncation warns if the constant n loses bits as a t. A change of sign alone is fine.
func (c *Checker) warnTruncation(n *ast.ExprNode, t ast.Type) {
	v, width := n.Int(), c.u.Bits(t)
	if width >= 64 || width == 1 || c.unevaluated > 0 || truncate(v, width, true) == v || truncate(v, width, false) == v {
		return
	}
	if sign := truncate(v, c.u.Bits(n.Type), true); truncate(sign, width, true) != sign {
		c.warnf(diag.Overflow, n.Pos, "conversion from %s to %s changes the value from %d to %d", c.quote(n.Type), c.quote(t), v, wrap(c.u, v, t))
	}
}

func (c *Checker) warnShift(pos source.Pos, t ast.Type, count *ast.ExprNode) {
	switch {
	case count.Op != ast.IntConst || c.unevaluated > 0:
	case count.Int() < 0 && c.u.IsSigned(count.Type):
		c.warnf(diag.ShiftCountNegative, pos, "shift count is negative")
	case uint64(count.Int()) >= uint64(c.u.Bits(t)):
		c.warnf(diag.ShiftCountOverflow, pos, "shift count is not less than the width of %s", c.quote(t))
	}
}

func (c *Checker) warnDivision(op ast.Op, pos source.Pos, divisor *ast.ExprNode) {
	if (op == ast.Div || op == ast.Rem) && divisor.Op == ast.IntConst && divisor.Int() == 0 && c.unevaluated == 0 {
		c.warnf(diag.DivByZero, pos, "division by zero")
	}
}

// warnPrecedence warns of operands that bind otherwise than they may seem to.
func (c *Checker) warnPrecedence(op ast.Op, pos source.Pos, x, y ast.Expr) {
	for _, operand := range [...]ast.Expr{x, y} {
		inner := c.u.Expr(operand)
		if inner.Is(ast.Parenthesized) || inner.Op < ast.Add || inner.Op > ast.LogAnd {
			continue
		}
		additive := inner.Op == ast.Add || inner.Op == ast.Sub
		var what string
		switch bitwise := op >= ast.And && op <= ast.Xor; {
		case op == ast.LogOr && inner.Op == ast.LogAnd:
			what = "'&&' within '||'"
		case (op == ast.Shl || op == ast.Shr) && additive:
			what = "arithmetic in the operand of a shift"
		case bitwise && (additive || inner.Op == ast.And && op != ast.And || inner.Op == ast.Xor && op == ast.Or):
			what = "arithmetic in the operand of a bitwise operator"
		case (bitwise || op.IsComparison()) && inner.Op.IsComparison():
			what = "this comparison"
		default:
			continue
		}
		c.underline(c.warnf(diag.Parentheses, pos, "suggest parentheses around %s", what), operand)
	}
}

// warnSignCompare warns if comparing in the unsigned type t may change an operand's value.
func (c *Checker) warnSignCompare(op ast.Op, pos source.Pos, x, y ast.Expr, t ast.Type) {
	if !c.u.Kind(t).IsInteger() || c.u.IsSigned(t) || c.unevaluated > 0 {
		return
	}
	if !c.mayBeNegative(x) {
		x, y = y, x
	}
	other := c.u.Expr(y)
	if !c.mayBeNegative(x) || op <= ast.Ne && other.Op == ast.IntConst && c.fits(other.Int(), other.Type, c.withSign(t, true)) {
		return
	}
	d := c.warnf(diag.SignCompare, pos, "comparison of integers of different signedness: %s and %s", c.quoteTypeOf(x), c.quoteTypeOf(y))
	c.underline(c.underline(d, x), y)
}

// mayBeNegative reports whether e is plainly a signed value of unknown sign.
func (c *Checker) mayBeNegative(e ast.Expr) bool {
	n := c.u.Expr(e)
	switch {
	case !c.u.IsSigned(n.Type):
		return false
	case n.Op == ast.IntConst:
		return n.Int() < 0
	}
	return n.Op == ast.Load || n.Op == ast.Call || n.Op == ast.PtrDiff || n.Op == ast.Sub || n.Op == ast.Neg
}

func (c *Checker) warnLocalAddress(e ast.Expr) {
	n := c.u.Expr(e)
	for n.Op == ast.Cast && n.Cast() == ast.CastNoOp || n.Op == ast.PtrAdd {
		n = c.u.Expr(n.X)
	}
	if n.Op != ast.AddrOf && n.Op != ast.Decay {
		return
	}
	if local := c.u.Decl(c.rootVariable(n.X)); local.Kind == ast.DeclVar && local.Storage == ast.Auto {
		c.underline(c.warnf(diag.ReturnLocalAddr, n.Pos, "function returns the address of the local variable '%s'", c.spell(local.Name)), e)
	}
}

// warnUnusedValue is called for each expression statement.
func (c *Checker) warnUnusedValue(e ast.Expr) {
	n := c.u.Expr(e)
	switch {
	case c.u.Kind(n.Type) <= ast.KindVoid:
	case n.Op == ast.Call:
		if callee := c.u.Decl(c.u.Callee(n)); callee.Is(ast.WarnUnusedResult | noDiscard) {
			c.warnf(diag.UnusedResult, n.Pos, "ignoring the return value of '%s'", c.spell(callee.Name))
		}
	case !n.Is(ast.HasEffects) && !n.Pos.InMacro() && !n.Is(ast.Folded) && n.Op != ast.BuiltinCall && n.Op != ast.Comma:
		c.underline(c.warnf(diag.UnusedValue, n.Pos, "statement has no effect"), e)
	}
}

// warnUnusedLocals is called as the current scope closes.
func (c *Checker) warnUnusedLocals() {
	for _, b := range c.bindings[c.start:] {
		if b.space != ordinary || c.wasMuted {
			continue
		}
		switch n := c.u.Decl(ast.Decl(b.meaning)); {
		case n.Kind != ast.DeclVar || n.Linkage != ast.NoLinkage || n.Is(ast.Unused|ast.Used|wasRead) || n.Type == ast.Invalid:
		case n.Is(ast.Param) || c.fn.oldStyle && c.depth == 1:
			if !n.Is(ast.Referenced) {
				c.warnf(diag.UnusedParameter, n.Pos, "unused parameter '%s'", c.spell(n.Name))
			}
		case !n.Is(ast.Referenced):
			c.warnf(diag.UnusedVariable, n.Pos, "unused variable '%s'", c.spell(n.Name))
		case n.Storage == ast.Auto && !n.Type.Is(ast.Volatile):
			c.warnf(diag.UnusedButSetVariable, n.Pos, "variable '%s' set but not used", c.spell(n.Name))
		}
	}
}

func (c *Checker) warnUnusedGlobals() {
	if c.wasMuted || !c.diags.Enabled(diag.UnusedFunction) && !c.diags.Enabled(diag.UnusedVariable) {
		return
	}
	const kept = ast.Referenced | ast.Used | ast.Unused | ast.Inline | ast.Constructor | ast.Destructor | ast.WeakRef
	for _, d := range c.u.Globals {
		switch n := c.u.Decl(d); {
		case n.Linkage != ast.Internal || n.Is(kept) || n.Type.Is(ast.Const|ast.Volatile):
		case n.Kind == ast.DeclFunc:
			c.warnf(diag.UnusedFunction, n.Pos, "'%s' defined but not used", c.spell(n.Name))
		default:
			c.warnf(diag.UnusedVariable, n.Pos, "'%s' defined but not used", c.spell(n.Name))
		}
	}
}

// warnUndefinedStatics warns of static functions that are used and have no body.
// They become external, as with gcc, since assembly may define them.
func (c *Checker) warnUndefinedStatics() {
	for _, d := range c.staticFunctions {
		if n := c.u.Decl(d); n.Is(ast.Referenced) && !n.Is(listed) && !c.wasMuted && n.Linkage == ast.Internal {
			c.breach(diag.Unnamed, n.Pos, "'%s' used but never defined", c.spell(n.Name))
			n.Linkage = ast.External
		}
	}
}

// warnPackedAddress warns if the AddrOf or Decay e, stored as a t, points to a misaligned member.
func (c *Checker) warnPackedAddress(e ast.Expr, t ast.Type) {
	u := c.u
	n := u.Expr(u.Expr(e).X)
	if n.Op != ast.Member && n.Op != ast.Arrow || u.Kind(t) != ast.KindPointer {
		return
	}
	if f := u.Field(n.Field()); u.Record(f.Parent).Packed && 1<<f.AlignLog < u.Align(u.Elem(t)) && (u.Align(f.Parent)|f.Offset)%u.Align(u.Elem(t)) != 0 {
		c.warnf(diag.AddressOfPackedMember, n.Pos, "taking the address of packed member '%s' may give an unaligned pointer", c.spell(f.Name))
	}
}

func (c *Checker) warnShadow(name ast.Name, pos source.Pos) {
	prior := c.u.Decl(c.lookup(name))
	if prior.Kind == ast.DeclInvalid || prior.Kind == ast.DeclFunc || prior.Pos == 0 || !c.diags.Enabled(diag.Shadow) {
		return
	}
	if !c.diags.Files.InSystemHeader(prior.Pos) {
		c.warnf(diag.Shadow, pos, "declaration of '%s' shadows an earlier one", c.spell(name)).Notef(prior.Pos, "shadowed declaration is here")
	}
}

func (c *Checker) warnMissingPrototype(s *Specifiers, d *Declarator) {
	prior := c.u.Decl(c.lookup(d.Name))
	if s.storage == lex.KwStatic || s.inline || prior.Linkage == ast.Internal || !c.diags.Enabled(diag.MissingPrototypes) {
		return
	}
	if (prior.Kind != ast.DeclFunc || !c.u.HasPrototype(prior.Type)) && c.spell(d.Name) != "main" {
		c.warnf(diag.MissingPrototypes, d.Pos, "no previous prototype for '%s'", c.spell(d.Name))
	}
}

func (c *Checker) warnUnhandledEnumerators(pos source.Pos, s *openSwitch) {
	enum := c.u.Enum(s.written)
	if enum == nil || s.Default != 0 || c.wasMuted || !c.diags.Enabled(diag.Switch) {
		return
	}
	signed := c.u.IsSigned(c.u.TypeOf(s.x))
	for _, d := range enum.Enumerators {
		n := c.u.Decl(d)
		v := c.u.Expr(n.Init).Int()
		i, _ := slices.BinarySearchFunc(s.Cases, v, func(k ast.Case, v int64) int { return compareInts(k.High, v, signed) })
		if (i == len(s.Cases) || compareInts(s.Cases[i].Low, v, signed) > 0) && !n.Is(ast.Unused) {
			c.warnf(diag.Switch, pos, "enumeration value '%s' not handled in switch", c.spell(n.Name))
		}
	}
}

func (c *Checker) warnMissingReturn(end source.Pos) {
	fn := c.fn
	if fn.IsMain || c.u.Kind(fn.result) <= ast.KindVoid || c.wasMuted || c.u.Decl(fn.decl).Is(ast.Naked) || !c.diags.Enabled(diag.ReturnType) {
		return
	}
	if c.surelyCompletes(fn.Body) {
		c.warnf(diag.ReturnType, end, "control reaches the end of a non-void function")
	}
}

// surelyCompletes reports whether control that enters s can plainly reach its end.
func (c *Checker) surelyCompletes(s ast.Stmt) bool {
	u := c.u
	for n := u.Stmt(s); ; n = u.Stmt(n.Else()) {
		switch n.Kind {
		case ast.StmtEmpty, ast.StmtDecl, ast.StmtLabel:
			return true
		case ast.StmtExpr:
			return !c.mayNotReturn(n.X)
		case ast.StmtBlock:
			return !slices.ContainsFunc(u.Children(n), func(child ast.Stmt) bool { return !c.surelyCompletes(child) })
		case ast.StmtLoop:
			return n.X != 0 && c.written(n.X).Is(ast.Runtime) && c.written(n.X).Op != ast.LogOr && n.Step() == 0
		case ast.StmtIf:
			if !u.Expr(n.X).Is(ast.Runtime) {
				return false
			}
			if c.surelyCompletes(n.Body) {
				return true
			}
		default:
			return false
		}
	}
}

func (c *Checker) mayNotReturn(e ast.Expr) bool {
	switch n := c.u.Expr(e); n.Op {
	case ast.Call:
		callee := c.u.Decl(c.u.Callee(n))
		return callee.Is(ast.NoReturn) || callee.Linkage != ast.External || callee.Is(ast.Defined)
	case ast.Assign, ast.CompoundAssign, ast.PreInc, ast.PreDec, ast.PostInc, ast.PostDec:
		return false
	default:
		return n.Is(ast.HasEffects)
	}
}
