// What attributes do to the types and declarations that carry them.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// applyTypeAttributes applies mode and vector_size to the base type of d.
func (c *Checker) applyTypeAttributes(t ast.Type, attrs *Attributes, d *Declarator) ast.Type {
	quals := t.Quals()
	if t == ast.Invalid {
		return t
	}
	if attrs.modeSize != 0 && len(d.Derivations) == 0 && c.u.Kind(t) != ast.KindPointer {
		t = c.modeType(t, attrs, d.Pos)
	}
	if size := int64(attrs.vectorSize); size != 0 && t != ast.Invalid {
		kind, lanes := c.u.Kind(t), size/max(c.u.Size(t), 1)
		if !kind.IsReal() || kind == ast.KindBool || kind == ast.KindBitInt || lanes*c.u.Size(t) != size || lanes&(lanes-1) != 0 {
			c.errorf(d.Pos, "cannot make a vector of %d bytes from %s", size, c.quote(t))
			return ast.Invalid
		}
		t = c.u.VectorOf(t, lanes)
	}
	return c.qualify(t, quals, d.Pos)
}

func (c *Checker) modeType(t ast.Type, attrs *Attributes, pos source.Pos) ast.Type {
	floating := ast.LongDouble
	if attrs.modeClass < 'X' {
		floating = [...]ast.Type{2: ast.Float16, 4: ast.Float, 8: ast.Double, 16: ast.Float128}[attrs.modeSize]
	}
	switch kind := c.u.Kind(t); {
	case attrs.modeClass == 'I' && kind.IsInteger():
		return c.integerOfSize(int64(attrs.modeSize), c.u.IsSigned(t))
	case (attrs.modeClass == 'F' || attrs.modeClass == 'X') && kind.IsFloat():
		return floating
	case (attrs.modeClass == 'C' || attrs.modeClass == 'Y') && kind == ast.KindComplex:
		return c.u.ComplexOf(floating)
	}
	c.errorf(pos, "this mode cannot be applied to %s", c.quote(t))
	return ast.Invalid
}

// applyAttributes gives the attributes and asm label of d to decl.
func (c *Checker) applyAttributes(decl ast.Decl, d *Declarator) {
	n, attrs := c.u.Decl(decl), &d.Attrs
	n.Flags |= attrs.flags
	if attrs.align != 0 {
		n.AlignLog = max(n.AlignLog, log2(max(int64(attrs.align), c.u.Align(n.Type)))+1)
	}
	if attrs.format.Style != ast.NoFormat {
		n.Flags |= hasFormat
		c.u.EditAttrs(decl).Format = attrs.format
	}
	if attrs.allocSize[0] != 0 {
		c.u.EditAttrs(decl).AllocSize = attrs.allocSize
	}
	if attrs.rare != nil {
		mergeAttrs(c.u.EditAttrs(decl), attrs.rare)
		c.checkRareAttributes(decl, d)
	}
	if d.AsmName != "" {
		c.setAsmName(decl, d)
	}
	if attrs.cleanup != 0 {
		c.setCleanup(decl, attrs.cleanup)
	}
	if attrs.flags&ast.Weak != 0 && n.Linkage != ast.External {
		c.errorf(d.Pos, "weak declaration of '%s' must be public", c.spell(d.Name))
	}
}

func (c *Checker) checkRareAttributes(decl ast.Decl, d *Declarator) {
	n, rare := c.u.Decl(decl), d.Attrs.rare
	isAlias := rare.Alias != "" || rare.IFunc != ""
	switch {
	case isAlias && n.Linkage == ast.NoLinkage:
		c.errorf(d.Pos, "'%s' has no linkage and cannot be an alias", c.spell(d.Name))
	case isAlias:
		c.list(decl)
	case rare.Section != "" && n.Kind == ast.DeclVar && n.Storage == ast.Auto:
		c.errorf(d.Pos, "a section cannot be specified for the local variable '%s'", c.spell(d.Name))
	}
}

func (c *Checker) setAsmName(decl ast.Decl, d *Declarator) {
	n, old := c.u.Decl(decl), c.u.Attrs(decl).AsmName
	switch {
	case n.Storage == ast.Auto && !n.Is(ast.Register):
		c.warnf(diag.Unnamed, d.Pos, "ignoring the asm label of '%s', which is neither static nor 'register'", c.spell(d.Name))
	case old != "" && old != d.AsmName:
		c.warnf(diag.Pragmas, d.Pos, "asm label of '%s' ignored, since it conflicts with an earlier one", c.spell(d.Name))
	default:
		c.u.EditAttrs(decl).AsmName = d.AsmName
	}
}

func (c *Checker) setCleanup(decl ast.Decl, function ast.Expr) {
	n := c.u.Decl(decl)
	if n.Kind != ast.DeclVar || n.Storage != ast.Auto {
		c.warnf(diag.Attributes, n.Pos, "'cleanup' ignored: '%s' is not an automatic variable", c.spell(n.Name))
		return
	}
	n.Flags |= ast.Referenced | wasRead
	callee := c.clone(function) // the attribute may serve several declarators
	args := [1]ast.Expr{c.addressOf(n.Pos, c.designate(decl, n.Pos))}
	call := c.Call(callee, args[:], n.Pos)
	c.u.EditAttrs(decl).Cleanup = call
}

// HasAttribute answers __builtin_has_attribute for the declaration that e names.
func (c *Checker) HasAttribute(pos source.Pos, e ast.Expr, a *Attribute) ast.Expr {
	n := c.u.Expr(e)
	if n.Op != ast.DeclRef || a.rule.flag == 0 {
		return c.reject(pos, e, "'__builtin_has_attribute' is supported only for a declared name and an attribute without arguments")
	}
	return c.boolConst(ast.Int, c.u.Decl(n.Decl()).Flags&a.rule.flag == a.rule.flag, pos)
}
