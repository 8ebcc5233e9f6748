// Package ipo optimizes across the functions of a module: it orders them,
// inlines, and passes facts between callers and callees.
//
// Methods of [Program] run on one goroutine. An [Inliner] belongs to a worker,
// and reads only those functions that the schedule has certainly finished.
package ipo

import (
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

// NewProgram returns a program with an entry for each function that m has a
// body for. The caller sets the Body of each entry that is in use.
func NewProgram(m *ir.Module) *Program {
	p := &Program{module: m, functions: make([]*Function, len(m.Symbols))}
	for i, sym := range m.Symbols {
		if sym.Body != nil {
			p.functions[i] = &Function{Sym: sym}
		}
	}
	return p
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
