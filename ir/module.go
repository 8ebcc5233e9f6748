package ir

import (
	"sync"

	"lucc/internal/source"
)

// A Module is one translation unit.
type Module struct {
	Name     string        // of the main source file
	Files    *source.Table // gives positions their meaning; may be nil
	Symbols  []*Symbol     // in source order
	Assembly []Assembly    // top-level asm, in source order
	Debug    *Debug        // describes the source to debuggers; nil without -g

	byName map[string]*Symbol

	libraryLock sync.Mutex
	library     map[string]*Symbol
}

// NewModule returns an empty module.
func NewModule(name string) *Module {
	return &Module{Name: name, byName: map[string]*Symbol{}, library: map[string]*Symbol{}}
}

// Lookup returns the symbol with that name, or nil. Private symbols are not found.
func (m *Module) Lookup(name string) *Symbol { return m.byName[name] }

// Declare returns the symbol with that name, adding an undefined external
// one if there is none.
func (m *Module) Declare(name string, kind SymbolKind) *Symbol {
	sym := m.byName[name]
	if sym == nil {
		sym = NewSymbol(name, kind, External)
		m.Add(sym)
	}
	return sym
}

// Add appends a symbol, whose name no other may have.
func (m *Module) Add(sym *Symbol) {
	sym.Index = len(m.Symbols)
	m.Symbols = append(m.Symbols, sym)
	if sym.Linkage != Private {
		m.byName[sym.Name] = sym
	}
}

// Library returns the symbol for a function that the compiler itself calls,
// such as memcpy. Workers may call it at once: a name that the module does not
// declare gets a symbol outside Symbols, so their order does not show.
func (m *Module) Library(name string) *Symbol {
	if sym := m.byName[name]; sym != nil {
		return sym
	}
	m.libraryLock.Lock()
	defer m.libraryLock.Unlock()
	sym := m.library[name]
	if sym == nil {
		sym = NewSymbol(name, Function, External)
		m.library[name] = sym
	}
	return sym
}
