// The object's symbol table.
//
// Its order must not depend on the order in which workers asked for names. So
// it lists the definitions in order, then whatever relocations need as they
// need it, and last, by name, the symbols that were only declared.

package asm

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"lucc/internal/obj"
)

// A version is a .symver directive.
type version struct {
	symbol Symbol
	name   string // with @, @@ or @@@ and the version
	option string // what becomes of the original: "", "local", "hidden" or "remove"
}

func (b *builder) addSymbol(sym obj.Symbol) obj.SymbolID {
	b.file.Symbols = append(b.file.Symbols, sym)
	return obj.SymbolID(len(b.file.Symbols) - 1)
}

func (b *builder) listDefinedSymbols() {
	b.file.Symbols = make([]obj.Symbol, 0, len(b.symbols)+len(b.sourceNames)+len(b.sections))
	for _, name := range b.sourceNames {
		b.addSymbol(obj.Symbol{Name: name, Section: obj.Absolute, Type: elf.STT_FILE})
	}
	for _, v := range b.versions {
		b.applyVersion(v)
	}
	for _, s := range b.defined {
		// An alias of an undefined symbol is only another way to refer to it.
		if !b.symbols[s].dropped && !b.isUndefined(b.valueOf(s).Symbol) {
			b.list(s)
		}
	}
}

func (a *assembly) isUndefined(s Symbol) bool {
	return s != 0 && !s.isLabel() && a.symbols[s].kind == symbolUndefined
}

func (b *builder) applyVersion(v version) {
	sym := &b.symbols[v.symbol]
	if sym.kind == symbolUndefined {
		b.names[v.symbol] = strings.Replace(v.name, "@@@", "@", 1)
		return
	}
	if strings.Contains(v.name, "@@@") || v.option == "remove" {
		// References follow the symbol to its new name.
		b.names[v.symbol] = strings.Replace(v.name, "@@@", "@@", 1)
		return
	}
	entry := b.describe(v.symbol)
	entry.Name = v.name
	b.addSymbol(entry)
	switch v.option {
	case "local":
		sym.binding = elf.STB_LOCAL
	case "hidden":
		sym.visibility = elf.STV_HIDDEN
	}
}

func (b *builder) listOtherSymbols() {
	var rest []Symbol
	for i := range b.symbols {
		sym, s := &b.symbols[i], Symbol(i)
		temporary := sym.kind != symbolUndefined && b.isLocal(s)
		if sym.id == 0 && sym.declared && !sym.dropped && !temporary && sym.kind != symbolEquated {
			rest = append(rest, s)
		}
		if sym.id != 0 && sym.kind == symbolUndefined && sym.weakTarget && !sym.direct && !sym.hasBinding {
			b.file.Symbols[sym.id-1].Binding = elf.STB_WEAK
		}
	}
	slices.SortFunc(rest, func(x, y Symbol) int { return cmp.Compare(b.names[x], b.names[y]) })
	for _, s := range rest {
		b.list(s)
	}
}

// list returns a symbol's index in the object, adding it if need be.
func (b *builder) list(s Symbol) obj.SymbolID {
	if b.symbols[s].id == 0 {
		b.symbols[s].id = 1 + b.addSymbol(b.describe(s))
	}
	return b.symbols[s].id - 1
}

func (b *builder) describe(s Symbol) obj.Symbol {
	sym := &b.symbols[s]
	entry := obj.Symbol{
		Name: b.names[s], Binding: sym.binding, Type: b.typeOf(s), Visibility: sym.visibility, Size: b.sizeOf(s),
	}
	if (sym.kind == symbolUndefined || sym.kind == symbolCommon) && entry.Binding == elf.STB_LOCAL {
		entry.Binding = elf.STB_GLOBAL
	}
	switch at := b.locate(s); {
	case sym.kind == symbolUndefined:
		entry.Section = obj.Undefined
	case sym.kind == symbolCommon:
		entry.Section, entry.Value = obj.Common, 1<<sym.log2Align
	case at.section != nil:
		entry.Section, entry.Value = at.section.id, uint64(at.offset)
		if at.section.Flags&elf.SHF_TLS != 0 {
			entry.Type = elf.STT_TLS
		}
	case b.valueOf(s).isConstant():
		entry.Section, entry.Value = obj.Absolute, uint64(b.valueOf(s).Addend)
	default:
		b.errorAt(b.formulas[sym.value].origin, "%s", b.whyUnknown(s))
	}
	return entry
}

// inherit follows a symbol through the symbols that it is an alias of, until
// one has some attribute, and returns the last that it reaches.
func (a *assembly) inherit(s Symbol, has func(*symbol) bool) *symbol {
	sym := &a.symbols[s]
	for range maxDepth {
		f := &a.formulas[sym.value]
		if has(sym) || f.op != opIdentity || f.left.Symbol == 0 || f.left.Symbol.isLabel() || f.left.Minus != 0 {
			break
		}
		sym = &a.symbols[f.left.Symbol]
	}
	return sym
}

func (a *assembly) typeOf(s Symbol) elf.SymType {
	if s.isLabel() {
		return elf.STT_NOTYPE
	}
	return a.inherit(s, func(sym *symbol) bool { return sym.typ != elf.STT_NOTYPE }).typ
}

func (b *builder) sizeOf(s Symbol) uint64 {
	id := b.inherit(s, func(sym *symbol) bool { return sym.size != 0 }).size
	if id == 0 {
		return 0
	}
	size, ok := b.evaluate(id)
	if !ok || !size.isConstant() {
		b.errorAt(b.formulas[id].origin, "the size of '%s' is not a constant", b.names[s])
	}
	return uint64(size.Addend)
}

// relocationSymbol lists the symbol that a reference came to.
func (b *builder) relocationSymbol(s Symbol, r *reference) obj.SymbolID {
	if s.isLabel() {
		s = b.nameLabel(s)
	}
	id := b.list(s)
	if s == r.symbol {
		b.symbols[s].direct = true
	}
	if b.modifiers[r.field.Modifier].ThreadLocal {
		b.file.Symbols[id].Type = elf.STT_TLS
	}
	return id
}

func (b *builder) sectionSymbol(s *section) obj.SymbolID {
	if s.symbol == obj.NoSymbol {
		s.symbol = b.addSymbol(obj.Symbol{Section: s.id, Type: elf.STT_SECTION})
	}
	return s.symbol
}

// signature lists the symbol that names a section's group. If nothing else
// mentions it, it is a local symbol in that section.
func (b *builder) signature(s *section) obj.SymbolID {
	if sym := &b.symbols[s.Group]; sym.kind == symbolUndefined && !sym.declared && sym.id == 0 {
		return b.addSymbol(obj.Symbol{Name: b.names[s.Group], Section: s.id})
	}
	return b.list(s.Group)
}
