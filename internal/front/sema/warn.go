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

// chooseWarnings notes which of the checks that cost time are wanted. Pragmas can change that.
func (c *Checker) chooseWarnings() {
	on := c.diags.Enabled
	c.warnsOfFormats = on(diag.Format) || on(diag.FormatSecurity) || on(diag.FormatNonliteral)
	c.warnsOfUnused = on(diag.UnusedVariable) || on(diag.UnusedButSetVariable) || on(diag.UnusedParameter) ||
		on(diag.UnusedButSetParameter) || on(diag.UnusedLocalTypedefs)
	c.warnsOfFlow = on(diag.ReturnType) || on(diag.ImplicitFallthrough) || on(diag.Uninitialized) ||
		on(diag.MaybeUninitialized) || on(diag.UseAfterFree) || on(diag.ArrayBounds)
	c.vigilant = c.diags.AnyOptional()
}

// Vigilant reports whether any warning is wanted that is off by default.
func (c *Checker) Vigilant() bool { return c.vigilant }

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
		case n.Kind == ast.DeclTypedef && !n.Is(ast.Referenced|ast.Unused) && n.Type != ast.Invalid:
			c.warnf(diag.UnusedLocalTypedefs, n.Pos, "typedef '%s' locally defined but not used", c.spell(n.Name))
		case n.Kind != ast.DeclVar || n.Linkage != ast.NoLinkage || n.Is(ast.Unused|ast.Used|wasRead) || n.Type == ast.Invalid:
		case n.Is(ast.Param) || c.fn.oldStyle && c.depth == 1:
			if !n.Is(ast.Referenced) {
				c.warnf(diag.UnusedParameter, n.Pos, "unused parameter '%s'", c.spell(n.Name))
			} else if !n.Type.Is(ast.Volatile) {
				c.warnf(diag.UnusedButSetParameter, n.Pos, "parameter '%s' set but not used", c.spell(n.Name))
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
		case n.Linkage != ast.Internal || n.Is(kept) || n.Type.Is(ast.Volatile):
		case n.Type.Is(ast.Const):
			if c.inMainFile(n.Pos) {
				c.warnf(diag.UnusedConstVariable, n.Pos, "'%s' defined but not used", c.spell(n.Name))
			}
		case n.Kind == ast.DeclFunc:
			c.warnf(diag.UnusedFunction, n.Pos, "'%s' defined but not used", c.spell(n.Name))
		default:
			c.warnf(diag.UnusedVariable, n.Pos, "'%s' defined but not used", c.spell(n.Name))
		}
	}
}

// inMainFile reports whether pos is outside every header, even in text that is already preprocessed.
func (c *Checker) inMainFile(pos source.Pos) bool {
	file := c.diags.Files.File(pos)
	return file != nil && file.IncludedAt == 0 && c.diags.Files.Location(pos).File == file.Name
}

// warnUndefinedStatics warns of static functions that are used and have no body.
// They become external, as with gcc, since assembly may define them.
func (c *Checker) warnUndefinedStatics() {
	for _, d := range c.staticFunctions {
		if n := c.u.Decl(d); n.Is(ast.Referenced) && !n.Is(listed) && !c.wasMuted && n.Linkage == ast.Internal {
			c.breach(diag.Unnamed, n.Pos, "'%s' used but never defined", c.spell(n.Name))
			n.Linkage = ast.External
		} else if !n.Is(ast.Referenced|listed|ast.Unused|ast.Inline) && !c.wasMuted && n.Linkage == ast.Internal {
			c.warnf(diag.UnusedFunction, n.Pos, "'%s' declared 'static' but never defined", c.spell(n.Name))
			n.Flags |= ast.Unused // it may be declared again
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
	if s.storage == lex.KwStatic || s.inline || prior.Linkage == ast.Internal || !c.vigilant || c.spell(d.Name) == "main" {
		return
	}
	if prior.Kind == ast.DeclFunc && c.u.HasPrototype(prior.Type) {
		return
	}
	if c.warnf(diag.MissingPrototypes, d.Pos, "no previous prototype for '%s'", c.spell(d.Name)) == nil && prior.Kind != ast.DeclFunc {
		c.warnf(diag.MissingDeclarations, d.Pos, "no previous declaration for '%s'", c.spell(d.Name))
	}
}

// warnCases checks the labels of a switch against the type of its operand.
func (c *Checker) warnCases(pos source.Pos, s *openSwitch) {
	if n := len(s.Cases); n > 0 && s.wide == 0 && c.isTruthValue(s.x) && (s.Cases[0].Low < 0 || s.Cases[n-1].High > 1) {
		c.warnf(diag.SwitchBool, pos, "switch condition is a truth value, but has other cases")
	}
	if c.wasMuted || !c.vigilant {
		return
	}
	if s.Default == 0 {
		c.warnf(diag.SwitchDefault, pos, "switch has no default case")
	}
	enum := c.u.Enum(s.written)
	w := choose(s.Default == 0 && c.diags.Enabled(diag.Switch), diag.Switch, diag.SwitchEnum)
	if enum == nil || !c.diags.Enabled(w) {
		return
	}
	signed, named := c.u.IsSigned(c.u.TypeOf(s.x)), make([]bool, len(s.Cases))
	for _, d := range enum.Enumerators {
		n := c.u.Decl(d)
		v := c.u.Expr(n.Init).Int()
		i, _ := slices.BinarySearchFunc(s.Cases, v, func(k ast.Case, v int64) int { return compareInts(k.High, v, signed) })
		if i < len(s.Cases) && compareInts(s.Cases[i].Low, v, signed) <= 0 {
			named[i] = true
		} else if !n.Is(ast.Unused) {
			c.warnf(w, pos, "enumeration value '%s' not handled in switch", c.spell(n.Name))
		}
	}
	for i, k := range s.Cases {
		if !named[i] {
			c.warnf(diag.Switch, c.fn.Labels[k.Label].Pos, "case value %d is not in %s", k.Low, c.quote(s.written))
		}
	}
}
