// Which symbols are in use.

package ipo

import (
	"iter"

	"lucc/ir"
)

// IsRoot reports whether sym must be defined even if the module does not refer to it.
func IsRoot(sym *ir.Symbol) bool {
	const kept = ir.Used | ir.Retained | ir.Constructor | ir.Destructor
	return sym.IsDefined() && (!sym.IsLocal() || sym.Has(kept) || sym.Version != "")
}

// A Search finds each symbol that some roots lead to. It follows aliases and
// initial values itself, and is told what the functions refer to.
type Search struct {
	// Found has the symbols in the order in which they were found.
	Found []*ir.Symbol

	module   *ir.Module
	inModule []bool
	outside  map[*ir.Symbol]bool
	visited  int
}

// NewSearch starts a search at the symbols of m for which isRoot holds.
func NewSearch(m *ir.Module, isRoot func(*ir.Symbol) bool) *Search {
	s := &Search{module: m, inModule: make([]bool, len(m.Symbols)), outside: map[*ir.Symbol]bool{}}
	for _, sym := range m.Symbols {
		if isRoot(sym) {
			s.Add(sym)
		}
	}
	return s
}

// Add records a reference to sym, which may be nil.
func (s *Search) Add(sym *ir.Symbol) {
	switch {
	case sym == nil:
	case !isIn(s.module, sym):
		if !s.outside[sym] {
			s.outside[sym] = true
			s.Found = append(s.Found, sym)
		}
	case !s.inModule[sym.Index]:
		s.inModule[sym.Index] = true
		s.Found = append(s.Found, sym)
	}
}

// Pending yields the symbols that it has not yielded before, also those added meanwhile.
func (s *Search) Pending() iter.Seq[*ir.Symbol] {
	return func(yield func(*ir.Symbol) bool) {
		for s.visited < len(s.Found) {
			sym := s.Found[s.visited]
			s.visited++
			s.Add(sym.Alias)
			if sym.Data != nil {
				for _, reloc := range sym.Data.Relocs {
					s.Add(reloc.Target)
					s.Add(reloc.Minus)
				}
			}
			if !yield(sym) {
				return
			}
		}
	}
}

// isIn tells the symbols of a module from those that lowering or a pass made for one function.
func isIn(m *ir.Module, sym *ir.Symbol) bool {
	return uint(sym.Index) < uint(len(m.Symbols)) && m.Symbols[sym.Index] == sym
}
