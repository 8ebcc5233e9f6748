// Symbols and labels while an object is under construction.

package asm

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"lucc/internal/obj"
)

type symbolKind uint8

const (
	symbolUndefined symbolKind = iota
	symbolPlaced               // at label
	symbolEquated              // to the formula value
	symbolCommon
)

type symbol struct {
	kind       symbolKind
	log2Align  uint8 // of a common symbol
	declared   bool  // a directive mentions it, so it is listed even if unused
	hasBinding bool
	weakTarget bool // a .weakref points to it
	direct     bool // a relocation names it, and not through an alias
	dropped    bool // it has been redefined

	binding    elf.SymBind
	typ        elf.SymType
	visibility elf.SymVis

	label Symbol
	value formulaID
	size  formulaID
	id    obj.SymbolID // one more than its index in the object, once it has one
}

// intern returns the symbol with the given name.
func (a *assembly) intern(name string) Symbol {
	s := a.Symbol(name)
	if int(s) == len(a.symbols) {
		a.symbols = append(a.symbols, symbol{})
	}
	return s
}

// newSymbol returns a symbol that no name leads to.
func (a *assembly) newSymbol(name string, state symbol) Symbol {
	a.names = append(a.names, name)
	a.symbols = append(a.symbols, state)
	return Symbol(len(a.symbols) - 1)
}

func (a *assembly) declare(s Symbol) *symbol {
	a.symbols[s].declared = true
	return &a.symbols[s]
}

func (a *assembly) labelAt(s *section, p position) Symbol {
	a.labels = append(a.labels, place{p, s.index})
	return labelBit | Symbol(len(a.labels)-1)
}

func (a *assembly) labelHere() Symbol { return a.labelAt(a.current, a.current.here()) }

// placeOf returns where a label or a placed symbol is. The section is 0 for
// anything else.
func (a *assembly) placeOf(s Symbol) place {
	if !s.isLabel() {
		if a.symbols[s].kind != symbolPlaced {
			return place{}
		}
		s = a.symbols[s].label
	}
	return a.labels[s&^labelBit]
}

func (a *assembly) addressOf(p place) int64 { return a.sections[p.section].address(p.position) }

// define places a label or symbol at the end of the current section.
func (a *assembly) define(s Symbol) {
	if s.isLabel() {
		a.labels[s&^labelBit] = place{a.current.here(), a.current.index}
	} else if a.claim(s, symbolPlaced) {
		a.symbols[s].label = a.labelHere()
	}
}

// defineSectionNames lets the name of a section, such as .debug_abbrev, stand
// for its start.
func (a *assembly) defineSectionNames() {
	for _, s := range a.sections[1:] {
		if sym := a.symbolByName[s.Name]; a.isUndefined(sym) && strings.HasPrefix(s.Name, ".") {
			a.symbols[sym].kind, a.symbols[sym].label = symbolPlaced, a.labelAt(s, position{})
		}
	}
}

// claim starts the definition of a symbol, unless it has one.
func (a *assembly) claim(s Symbol, kind symbolKind) bool {
	if a.symbols[s].kind != symbolUndefined {
		a.errorf("symbol '%s' is already defined", a.names[s])
		return false
	}
	a.symbols[s].kind = kind
	if !strings.HasPrefix(a.names[s], temporaryPrefix) {
		a.defined = append(a.defined, s)
	}
	return true
}

// equate gives a symbol a value. If it was equated before, its name passes to
// a new symbol, so that earlier uses keep the old value.
func (a *assembly) equate(s Symbol, x Expr) {
	if old := a.symbols[s]; old.kind == symbolEquated {
		a.symbols[s].dropped, a.symbols[s].hasBinding = true, false
		old.kind = symbolUndefined
		s = a.newSymbol(a.names[s], old)
		a.symbolByName[a.names[s]] = s
	}
	if a.claim(s, symbolEquated) {
		a.symbols[s].value = a.newFormula(opIdentity, x, Expr{})
	}
}

// defineCommon declares a common symbol, or reserves space for a local one.
func (a *assembly) defineCommon(s Symbol, size int64, log2Align uint8) {
	sym := &a.symbols[s]
	sym.typ = elf.STT_OBJECT
	switch {
	case sym.kind == symbolCommon:
		return // the first size stands
	case sym.hasBinding && sym.binding == elf.STB_LOCAL:
		outer := a.current
		a.current = a.subsection(a.section(a.specs[BSS]), 1)
		a.align(log2Align, 0, false, 0)
		a.define(s)
		a.fill(size, 0)
		a.current = outer
	case a.claim(s, symbolCommon):
		sym.log2Align = log2Align
	}
	a.setSize(s, Expr{Addend: size})
}

func (a *assembly) setSize(s Symbol, size Expr) {
	a.symbols[s].size = a.newFormula(opIdentity, size, Expr{})
}

// setBinding sets a binding. Making a weak or unique symbol global does nothing.
func (a *assembly) setBinding(s Symbol, binding elf.SymBind) {
	sym := a.declare(s)
	if binding != elf.STB_GLOBAL || !sym.hasBinding || sym.binding == elf.STB_LOCAL {
		sym.binding, sym.hasBinding = binding, true
	}
}

// isLocal reports whether s, which is defined, is hidden from other objects.
func (a *assembly) isLocal(s Symbol) bool {
	return s.isLabel() || !a.symbols[s].hasBinding || a.symbols[s].binding == elf.STB_LOCAL
}

// nameLabel returns a symbol for a label of a piece, spelled as in text output.
func (a *assembly) nameLabel(label Symbol) Symbol {
	number := uint32(label &^ labelBit)
	after, _ := slices.BinarySearchFunc(a.pieces, number+1, func(r labelRange, n uint32) int {
		return cmp.Compare(r.first, n)
	})
	if after == 0 || number >= a.pieces[after-1].end {
		return a.newSymbol(temporaryPrefix, symbol{kind: symbolPlaced, label: label})
	}
	r := a.pieces[after-1]
	s := a.intern(string(appendLabelName(nil, r.piece, number-r.first)))
	a.symbols[s].kind, a.symbols[s].label = symbolPlaced, label
	return s
}

// nameOf returns a symbol's name for a message.
func (a *assembly) nameOf(s Symbol) string {
	if s.isLabel() {
		s = a.nameLabel(s)
	}
	if number, ok := numberOfLocalLabel(a.names[s]); ok {
		return number
	}
	return a.names[s]
}
