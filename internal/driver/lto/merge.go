// Merging units into one module.
//
// Each global name gets one symbol: the definition that the linker chose, if
// it is in the group, or else a declaration that assumes no more than any unit
// did. Statics keep their names unless two would meet. Bodies stay encoded
// until the compilation asks for them, so one that is unused costs nothing.
//
// Cost: linear in symbols and debug information.

package lto

import (
	"fmt"
	"strconv"

	"lucc/internal/link"
	"lucc/ir"
)

type merger struct {
	program *link.Program
	module  *ir.Module
	globals map[string]*ir.Symbol
	taken   map[string]bool // the names of locals
	pinned  map[string]bool // globals that some unit reaches by name alone
	origins []origin        // by the index of a symbol
}

// An origin says where a symbol's body is.
type origin struct {
	unit     *unit
	index    int
	firstVar uint32 // what to add to the Var of its slots
}

// merge returns the group's module and sets its loader. Globals that are not needed become static.
func (g *group) merge(program *link.Program, needed func(name string) bool) (*ir.Module, error) {
	m := &merger{
		program: program, module: ir.NewModule("<whole program>"),
		globals: map[string]*ir.Symbol{}, taken: map[string]bool{}, pinned: map[string]bool{},
	}
	m.module.Files = g.files
	for _, u := range g.units {
		for _, sym := range u.image.Symbols {
			if !sym.IsLocal() && sym.IsDefined() && program.Prevails(u.Unit, sym.Name) {
				m.adopt(sym)
			}
		}
	}
	for _, u := range g.units {
		if err := m.resolve(u); err != nil {
			return nil, err
		}
	}
	for name, sym := range m.globals {
		// Something may find the contents of a named section without naming them.
		if sym.IsDefined() && !needed(name) && !m.pinned[name] && sym.Section == "" && !sym.Has(ir.Used|ir.Retained|ir.Resolved) {
			sym.Linkage, sym.Visibility = ir.Internal, ir.DefaultVisibility
			sym.Attrs |= ir.Direct
		}
	}
	for _, u := range g.units {
		m.add(u)
	}
	g.options.NewLoader = func() func(*ir.Symbol, *ir.Func) { return m.load }
	return m.module, nil
}

// adopt enters a definition that prevails. In an executable, nothing can replace it any more.
func (m *merger) adopt(sym *ir.Symbol) {
	m.globals[sym.Name] = sym
	if m.program.Shared && sym.Visibility == ir.DefaultVisibility || sym.Has(ir.Resolved) {
		return
	}
	sym.Attrs |= ir.Direct
	if sym.Linkage == ir.Weak {
		sym.Linkage = ir.External
	}
}

// resolve decides what each of a unit's symbols stands for.
func (m *merger) resolve(u *unit) error {
	u.symbols = make([]*ir.Symbol, len(u.image.Symbols))
	for i, sym := range u.image.Symbols {
		sym.CallError, sym.CallWarning = "", "" // reported when the unit was compiled
		global := m.globals[sym.Name]
		switch {
		case sym.IsLocal():
			m.makeLocal(sym)
			global = sym
		case global == sym:
		case sym.Linkage == ir.InlineOnly && sym.Body != nil && (sym.Has(ir.AlwaysInline) || global == nil || !global.IsExact()):
			// Its body is for this unit alone, and calls that remain find the definition by name.
			m.pinned[sym.Name], global = true, sym
		default:
			var err error
			if global, err = m.declare(sym); err != nil {
				return err
			}
			if sym.IsDefined() { // it lost, but an alias may still lead to it
				sym.Linkage, sym.Visibility = ir.Internal, ir.DefaultVisibility
				sym.Attrs = sym.Attrs&^(ir.Used|ir.Retained) | ir.Direct
				m.makeLocal(sym)
			}
		}
		u.symbols[i] = global
	}
	return nil
}

func (m *merger) makeLocal(sym *ir.Symbol) {
	for m.taken[sym.Name] || m.globals[sym.Name] != nil || m.program.Knows(sym.Name) || isCalledByCompiler(sym.Name) && sym.Name[0] != '_' {
		sym.Name += ".lto" + strconv.Itoa(len(m.taken))
	}
	m.taken[sym.Name] = true
}

// declare returns the global symbol for a unit's reference.
func (m *merger) declare(sym *ir.Symbol) (*ir.Symbol, error) {
	global := m.globals[sym.Name]
	if global == nil {
		global = new(*sym)
		global.Index, global.Body, global.Data, global.Alias = -1, nil, nil, nil
		global.Attrs &= ir.Direct | ir.ReadOnly | ir.Rare
		if global.Linkage != ir.Weak {
			global.Linkage = ir.External
		}
		m.globals[sym.Name] = global
	}
	if (global.TLS == ir.NotThreadLocal) != (sym.TLS == ir.NotThreadLocal) {
		return nil, fmt.Errorf("'%s' is thread-local in only some of them", sym.Name)
	}
	if global.IsDefined() {
		return global, nil
	}
	global.Attrs &= sym.Attrs
	global.TLS, global.Align = min(global.TLS, sym.TLS), min(global.Align, sym.Align)
	if sym.Linkage == ir.Weak {
		global.Linkage = ir.Weak
	}
	if sym.IsDefined() { // by a definition that lost, which says nothing of the one that won
		global.Size, global.Attrs = 0, global.Attrs&^ir.ReadOnly
		if sym.Kind == ir.Function && sym.Visibility == ir.DefaultVisibility {
			global.Attrs &^= ir.Direct
		}
	} else if global.Size != sym.Size {
		global.Size = 0
	}
	return global, nil
}

// add puts a unit's definitions into the module, in their order.
func (m *merger) add(u *unit) {
	isOwn := func(sym *ir.Symbol) bool {
		return sym.Index >= 0 && sym.Index < len(u.symbols) && u.image.Symbols[sym.Index] == sym
	}
	meaning := func(sym *ir.Symbol) *ir.Symbol {
		if sym == nil || !isOwn(sym) {
			return sym
		}
		return u.symbols[sym.Index]
	}
	for _, sym := range u.image.Symbols {
		if sym.Alias != nil && !sym.Alias.IsDefined() {
			sym.Alias = meaning(sym.Alias)
		}
		for i := 0; sym.Data != nil && i < len(sym.Data.Relocs); i++ {
			reloc := &sym.Data.Relocs[i]
			reloc.Target, reloc.Minus = meaning(reloc.Target), meaning(reloc.Minus)
		}
	}
	firstVar := m.addDebug(u.image.Debug, meaning)
	for i, sym := range u.image.Symbols {
		from := origin{u, i, firstVar}
		if sym == u.symbols[i] || sym.IsLocal() {
			m.append(sym, from)
		}
		if global := u.symbols[i]; global.Index < 0 {
			m.append(global, from)
		}
	}
}

func (m *merger) append(sym *ir.Symbol, from origin) {
	m.origins = append(m.origins, from)
	if sym.Linkage == ir.InlineOnly { // not to be found by its name, which it shares
		sym.Index, m.module.Symbols = len(m.module.Symbols), append(m.module.Symbols, sym)
	} else {
		m.module.Add(sym)
	}
}

func (m *merger) load(sym *ir.Symbol, f *ir.Func) {
	from := m.origins[sym.Index]
	from.unit.image.Load(from.index, from.unit.symbols, f)
	f.Sym = sym
	for i := range f.Slots {
		if slot := &f.Slots[i]; from.unit.image.Debug == nil {
			slot.Var = 0
		} else if slot.Var != 0 {
			slot.Var += from.firstVar
		}
	}
}

// addDebug appends a unit's debug information to the module's, and returns where its BySlotVar starts.
func (m *merger) addDebug(d *ir.Debug, meaning func(*ir.Symbol) *ir.Symbol) uint32 {
	if d == nil {
		return 0
	}
	if m.module.Debug == nil {
		m.module.Debug = &ir.Debug{
			Producer: d.Producer, Directory: ".",
			Types: d.Types[:1:1], Variables: d.Variables[:1:1], BySlotVar: make([]ir.DebugVariableID, 1),
		}
	}
	all := m.module.Debug
	types, variables := ir.DebugTypeID(len(all.Types)-1), ir.DebugVariableID(len(all.Variables)-1)
	for _, t := range d.Types[1:] {
		t.Elem, t.SizeVar = moved(t.Elem, types), moved(t.SizeVar, variables)
		for i := range t.Members {
			t.Members[i].Type = moved(t.Members[i].Type, types)
		}
		all.Types = append(all.Types, t)
	}
	for _, v := range d.Variables[1:] {
		v.Type, v.Symbol = moved(v.Type, types), meaning(v.Symbol)
		all.Variables = append(all.Variables, v)
	}
	for _, f := range d.Functions {
		f.Type, f.MayInline = moved(f.Type, types), true
		moveAll(f.Params, variables)
		for _, scope := range f.Scopes {
			moveAll(scope.Variables, variables)
		}
		all.Functions = append(all.Functions, f)
	}
	firstVar := uint32(len(all.BySlotVar))
	all.BySlotVar = append(all.BySlotVar, moveAll(d.BySlotVar, variables)...)
	for _, id := range d.Globals {
		// A variable that the module defines is described by its definition alone.
		if own := d.Variables[id].Symbol; own == meaning(own) || !meaning(own).IsDefined() {
			all.Globals = append(all.Globals, moved(id, variables))
		}
	}
	return firstVar
}

// moved shifts an index of which zero means none.
func moved[ID ~uint32](id, by ID) ID {
	if id == 0 {
		return 0
	}
	return id + by
}

func moveAll[ID ~uint32](ids []ID, by ID) []ID {
	for i, id := range ids {
		ids[i] = moved(id, by)
	}
	return ids
}
