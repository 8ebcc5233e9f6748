// Package ipo optimizes across the functions of a module: it orders them,
// inlines, and passes facts between callers and callees.
//
// Methods of [Program] run on one goroutine. An [Inliner] belongs to a worker,
// and reads only those functions that the schedule has certainly finished.
package ipo

import (
	"lucc/internal/dense"
	"lucc/internal/diag"
	"lucc/ir"
)

// A Function is a definition, with what is known about it.
type Function struct {
	Sym  *ir.Symbol
	Body *ir.Func  // compact; nil once only its code is needed
	Gate diag.Gate // follows it through all passes

	// Changed means that a pass over the program left work for the simplifier.
	Changed bool

	summary
	group *Group
	rank  int // its place in the group

	calls        []site // the direct calls of it, as of the last Survey
	addressTaken bool
	onlyCall     bool // its one caller will try to absorb it
}

// A site is a call instruction.
type site struct {
	caller *Function
	call   ir.Value
}

// A Program holds the functions of one module.
type Program struct {
	// Live has the functions that the last Survey found in use, in source order.
	Live []*Function
	// Finished means that the schedule has run, so that all summaries are final.
	Finished bool

	module    *ir.Module
	functions []*Function // by symbol index
	uses      []use       // by symbol index
	roots     []*ir.Symbol
}

// NewProgram returns a program that has none of m's functions yet.
func NewProgram(m *ir.Module) *Program { return &Program{module: m} }

// Add makes an entry for a function of the module, whose Body the caller sets.
func (p *Program) Add(sym *ir.Symbol) *Function {
	p.functions = dense.Extended(p.functions, sym.Index+1)
	p.functions[sym.Index] = &Function{Sym: sym}
	return p.functions[sym.Index]
}

// Function returns the entry for a symbol, or nil. The symbol may be nil.
func (p *Program) Function(sym *ir.Symbol) *Function {
	if sym == nil || uint(sym.Index) >= uint(len(p.functions)) {
		return nil
	}
	if fn := p.functions[sym.Index]; fn != nil && fn.Sym == sym {
		return fn
	}
	return nil
}

// IsRoot reports whether sym must be defined even if the module does not refer to it.
func IsRoot(sym *ir.Symbol) bool {
	return sym.IsDefined() && (!sym.IsLocal() || sym.Has(ir.Used|ir.Retained|ir.Constructor|ir.Destructor) || sym.Version != "")
}

// Reach calls visit once for each symbol that the roots lead to through
// aliases, initial values and the references that visit itself reports.
func Reach(m *ir.Module, isRoot func(*ir.Symbol) bool, visit func(sym *ir.Symbol, refer func(*ir.Symbol))) {
	inModule := make([]bool, len(m.Symbols))
	outside := map[*ir.Symbol]bool{}
	var queue []*ir.Symbol
	refer := func(sym *ir.Symbol) {
		switch {
		case sym == nil:
		case sym.Index >= 0 && !inModule[sym.Index]:
			inModule[sym.Index] = true
			queue = append(queue, sym)
		case sym.Index < 0 && !outside[sym]:
			outside[sym] = true
			queue = append(queue, sym)
		}
	}
	for _, sym := range m.Symbols {
		if isRoot(sym) {
			refer(sym)
		}
	}
	for i := 0; i < len(queue); i++ {
		sym := queue[i]
		refer(sym.Alias)
		if sym.Data != nil {
			for _, reloc := range sym.Data.Relocs {
				refer(reloc.Target)
				refer(reloc.Minus)
			}
		}
		visit(sym, refer)
	}
}
