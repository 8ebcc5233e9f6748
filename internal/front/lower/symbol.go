// Symbols: names, linkage, and how code may reach them.

package lower

import (
	"strconv"

	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/ir"
)

// An entity is a function, or a variable that is not automatic.
type entity struct {
	sym *ir.Symbol
	// callee is what a direct call names. It differs from sym where such a
	// call may use this unit's body although the name may resolve elsewhere.
	callee *ir.Symbol
	flags  ir.Flags
	known  knownFunc
}

func (p *Program) entity(d ast.Decl) *entity { return &p.entities[p.entityOf[d]] }

// Symbol returns the symbol of a function or static variable, or nil if nothing needs one.
func (p *Program) Symbol(d ast.Decl) *ir.Symbol { return p.entity(d).sym }

// declareSymbols gives a symbol to all that is exported or referenced. Several
// declarations can share one name, and the order here settles who decides its linkage.
func (p *Program) declareSymbols() {
	u := p.unit
	var inlines, aliases, weakRefs []ast.Decl
	for _, d := range u.Globals {
		switch n := u.Decl(d); {
		case !isNeeded(n), n.Is(ast.WeakRef):
		case n.Is(ast.InlineOnly):
			inlines = append(inlines, d)
		default:
			p.define(d)
			if !n.Is(ast.Defined) {
				aliases = append(aliases, d)
			}
		}
	}
	for d := range ast.Decl(u.NumDecls()) {
		switch n := u.Decl(d); {
		case !n.Is(ast.Referenced) || n.Is(ast.InlineOnly) || p.entityOf[d] != 0:
		case n.Kind != ast.DeclFunc && (n.Kind != ast.DeclVar || n.Storage == ast.Auto):
		case n.Is(ast.WeakRef):
			weakRefs = append(weakRefs, d)
		default:
			p.declare(d, u.SymbolName(d))
		}
	}
	for _, d := range inlines {
		p.defineInlineOnly(d)
	}
	for _, d := range weakRefs {
		p.declare(d, u.Attrs(d).Alias)
	}
	for _, d := range aliases {
		p.defineAlias(d)
	}
}

func isNeeded(n *ast.DeclNode) bool {
	return n.Is(ast.Referenced|ast.Used|ast.Retain|ast.Constructor|ast.Destructor) ||
		n.Name == 0 || n.Linkage == ast.External && !n.Is(ast.InlineOnly)
}

// declare gives d the symbol with that name, which is undefined if it is new.
func (p *Program) declare(d ast.Decl, name string) *ir.Symbol {
	sym := p.Module.Lookup(name)
	if sym == nil {
		linkage := ir.External
		if p.unit.Decl(d).Is(ast.Weak | ast.WeakRef) {
			linkage = ir.Weak
		}
		sym = p.newSymbol(d, name, linkage, false)
	}
	p.addEntity(d, sym)
	return sym
}

func (p *Program) define(d ast.Decl) {
	n := p.unit.Decl(d)
	name, linkage := p.unit.SymbolName(d), ir.Internal
	switch {
	case n.Linkage == ast.NoLinkage && name == "":
		name, linkage = ".Lobject."+strconv.Itoa(len(p.entities)), ir.Private
	case n.Linkage == ast.NoLinkage && p.unit.Attrs(d).AsmName == "":
		name += "." + strconv.Itoa(len(p.entities))
	case n.Linkage != ast.External:
	case n.Is(ast.Weak):
		linkage = ir.Weak
	case n.Is(ast.Common):
		linkage = ir.Common
	default:
		linkage = ir.External
	}
	if other := p.Module.Lookup(name); other != nil {
		p.diags.Errorf(n.Pos, "symbol '%s' is already defined", name).Notef(other.Pos, "previous definition is here")
		p.addEntity(d, other)
		return
	}
	sym := p.newSymbol(d, name, linkage, true)
	e := p.addEntity(d, sym)
	if n.Kind != ast.DeclFunc || !n.Is(ast.Defined) {
		return
	}
	if p.options.NoInterposition && linkage == ir.External && !sym.Has(ir.Direct) {
		e.callee = p.newSymbol(d, name+".localalias", ir.Internal, true)
		sym.Alias = e.callee
		sym.Attrs &^= ir.Constructor | ir.Destructor
	}
	p.setBody(e.callee, d)
}

// defineInlineOnly declares a function whose body here serves only for inlining.
func (p *Program) defineInlineOnly(d ast.Decl) {
	always := p.unit.Decl(d).Is(ast.AlwaysInline)
	name := p.unit.SymbolName(d)
	taken := p.Module.Lookup(name) != nil
	sym := p.declare(d, name)
	switch {
	case taken && always:
		// The other declaration must reach the real function, not this wrapper.
		wrapper := p.newSymbol(d, name+".inline", ir.Internal, true)
		p.entity(d).callee = wrapper
		p.setBody(wrapper, d)
	case !taken && (always || p.options.Optimize && sym.Linkage != ir.Weak):
		sym.Linkage = ir.InlineOnly
		p.setBody(sym, d)
	}
}

func (p *Program) defineAlias(d ast.Decl) {
	attrs, sym := p.unit.Attrs(d), p.entity(d).sym
	name := attrs.Alias
	if attrs.IFunc != "" {
		name = attrs.IFunc
		sym.Attrs = sym.Attrs&^ir.Direct | ir.Resolved
	}
	sym.Alias = p.Module.Lookup(name)
}

// checkAlias reports an alias that does not lead to a definition.
func (p *Program) checkAlias(d ast.Decl) {
	sym := p.entity(d).sym
	end := sym
	for steps := 0; end.Alias != nil && steps < len(p.entities); steps++ {
		end = end.Alias
	}
	attrs := p.unit.Attrs(d)
	switch {
	case end.Alias != nil:
		p.diags.Errorf(sym.Pos, "'%s' is part of an alias cycle", sym.Name)
		sym.Alias = nil
	case !end.IsDefined():
		p.diags.Errorf(sym.Pos, "'%s' aliased to undefined symbol '%s'", sym.Name, attrs.Alias+attrs.IFunc)
	}
}

func (p *Program) addEntity(d ast.Decl, sym *ir.Symbol) *entity {
	e := entity{sym: sym, callee: sym}
	if p.unit.Decl(d).Kind == ast.DeclFunc {
		e.flags, e.known = p.describeCallee(d, sym.Name)
	}
	p.entityOf[d] = uint32(len(p.entities))
	p.entities = dense.Append(p.entities, e)
	return p.entity(d)
}

func (p *Program) setBody(sym *ir.Symbol, d ast.Decl) {
	sym.Body = &p.pending
	p.bodies = dense.Extended(p.bodies, sym.Index+1)
	p.bodies[sym.Index] = d
	for label, info := range p.unit.Function(d).Labels {
		if info.AddressTaken {
			p.labelSymbol(d, ast.Label(label))
		}
	}
}

var symbolAttrs = [...]struct {
	flag ast.DeclFlags
	attr ir.Attrs
}{
	{ast.Used, ir.Used},
	{ast.Retain, ir.Retained},
	{ast.Constructor, ir.Constructor},
	{ast.Destructor, ir.Destructor},
	{ast.AlwaysInline, ir.AlwaysInline},
	{ast.Inline, ir.InlineHint},
	{ast.NoInline | ast.NoIPA | ast.Naked, ir.NoInline},
	{ast.NoClone | ast.NoIPA | ast.Naked, ir.NoClone},
	{ast.NoIPA, ir.Used},
	{ast.Flatten, ir.Flatten},
	{ast.Hot, ir.Hot},
	{ast.Cold, ir.Rare},
	{ast.Naked, ir.Naked},
}

func (p *Program) newSymbol(d ast.Decl, name string, linkage ir.Linkage, defined bool) *ir.Symbol {
	n, attrs := p.unit.Decl(d), p.unit.Attrs(d)
	sym := ir.NewSymbol(name, ir.Function, linkage)
	sym.Pos, sym.Section = n.Pos, attrs.Section
	for _, row := range symbolAttrs {
		if n.Is(row.flag) {
			sym.Attrs |= row.attr
		}
	}
	if !defined {
		sym.Attrs &^= ir.Used | ir.Retained | ir.Constructor | ir.Destructor
	}
	sym.CallError, sym.CallWarning = attrs.Error, attrs.Warning
	sym.InitPriority, sym.FiniPriority = attrs.ConstructorPriority, attrs.DestructorPriority
	if n.Kind == ast.DeclVar {
		p.describeVariable(sym, d, defined)
	} else if n.AlignLog != 0 {
		sym.Align = p.unit.AlignOf(d)
	}
	if !sym.IsLocal() {
		sym.Visibility = p.visibility(attrs.Visibility, defined)
		if p.isDirect(sym, defined, n.Storage == ast.Thread) {
			sym.Attrs |= ir.Direct
		}
	}
	if n.Storage == ast.Thread {
		sym.TLS = p.tlsModel(sym, attrs.TLSModel)
	}
	p.Module.Add(sym)
	p.addVersions(sym, attrs.Symvers)
	return sym
}

// addVersions applies the symver attributes. A symbol holds one version; the rest become directives.
func (p *Program) addVersions(sym *ir.Symbol, versions []string) {
	for _, version := range versions {
		if sym.Version == "" {
			sym.Version = version
			continue
		}
		text := ".symver " + sym.Name + ", " + version
		p.Module.Assembly = append(p.Module.Assembly, ir.Assembly{Text: text, Pos: sym.Pos, Basic: true, Volatile: true})
	}
}

func (p *Program) describeVariable(sym *ir.Symbol, d ast.Decl, defined bool) {
	u := p.unit
	t := u.Decl(d).Type
	sym.Kind, sym.Size, sym.Align = ir.Variable, u.SizeOf(d), u.AlignOf(d)
	if defined && sym.Section == "" { // objects in a named section often form one table
		sym.Align = p.preferredAlign(d)
	}
	if !defined && u.Kind(t).IsRecord() && u.IsComplete(t) && u.Record(t).Flexible {
		sym.Size = 0
	}
	if t.Is(ast.Const) && !t.Is(ast.Volatile|ast.Atomic) {
		sym.Attrs |= ir.ReadOnly
	}
}

// preferredAlign returns the alignment to give a variable that is allocated here.
func (p *Program) preferredAlign(d ast.Decl) int64 {
	u := p.unit
	n, large := u.Decl(d), p.layout.LargeArrayAlign
	if n.AlignLog == 0 && u.Kind(n.Type) == ast.KindArray && u.Size(n.Type) >= large {
		return max(u.AlignOf(d), large)
	}
	return u.AlignOf(d)
}

func (p *Program) visibility(written ast.Visibility, defined bool) ir.Visibility {
	switch {
	case written == ast.VisibilityHidden:
		return ir.Hidden
	case written == ast.VisibilityProtected:
		return ir.Protected
	case written == ast.VisibilityInternal:
		return ir.InternalVisibility
	case written == ast.VisibilityUnspecified && defined:
		return p.options.Visibility
	}
	return ir.DefaultVisibility
}

// isDirect reports whether a global symbol's address is at a fixed distance from the code.
func (p *Program) isDirect(sym *ir.Symbol, defined, threadLocal bool) bool {
	switch {
	case !defined && sym.Linkage == ir.Weak:
		return false
	case sym.Visibility != ir.DefaultVisibility:
		return true
	case p.options.Relocation == PIC:
		return false
	case defined:
		return true
	case sym.Kind == ir.Variable:
		return !threadLocal // the linker copies a library's variable into the executable
	}
	return p.options.Relocation == NoPIC
}

// tlsModel returns the fastest model that is valid or that the user vouches for.
func (p *Program) tlsModel(sym *ir.Symbol, written ast.TLSModel) ir.TLSModel {
	model := ir.InitialExec
	if p.options.Relocation == PIC {
		model = ir.GlobalDynamic
	}
	if sym.Has(ir.Direct) {
		model++ // the local form of either
	}
	if written != ast.TLSUnspecified {
		return max(model, ir.GlobalDynamic+ir.TLSModel(written-ast.TLSGlobalDynamic))
	}
	return max(model, p.options.TLSModel)
}
