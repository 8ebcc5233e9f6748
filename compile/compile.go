// Package compile turns a module of IR into an object file or assembly text.
//
// The result depends only on the module and the options, never on the number
// of threads.
package compile

import (
	"sync"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/opt/ipo"
	"lucc/ir"
)

// Module compiles m. It may add static functions and change the attributes of
// m's symbols, but not their bodies. An error is an [ErrorList] or an
// [*InternalError].
func Module(m *ir.Module, options *Options) (*Result, error) {
	c := newCompilation(m, options)
	if options.Level == O0 {
		c.explore(isKeptForDebugging, (*worker).compileDirectly)
	} else {
		c.optimize()
	}
	if c.failure != nil {
		return nil, c.failure
	}
	return c.result()
}

// A compilation is what the workers on one module share.
type compilation struct {
	module  *ir.Module
	options *Options
	enabled [numPasses]bool
	output  *back.Unit

	program *ipo.Program
	units   []*unit      // by symbol index
	used    []*ir.Symbol // what the last exploration reached
	workers []*worker
	failure error
}

// A unit is a function and what compiling it has produced.
type unit struct {
	*ipo.Function
	template   sync.Once // loads an always_inline function at O0
	code       asm.Piece
	variant    *asm.Piece   // the code of its copy for wider vectors, if it has one
	references []*ir.Symbol // of its body or, once it has that, its code
	errors     ErrorList
	warnings   []*Error
	failure    *InternalError
	dump       []byte
}

func newCompilation(m *ir.Module, options *Options) *compilation {
	c := &compilation{module: m, options: options, program: ipo.NewProgram(m), units: make([]*unit, len(m.Symbols))}
	for id := range numPasses {
		c.enabled[id] = id.isEnabled(options)
	}
	for i, sym := range m.Symbols {
		if fn := c.program.Function(sym); fn != nil {
			c.units[i] = &unit{Function: fn}
			c.setGate(fn)
		}
	}
	c.output = newOutput(options)
	c.output.StartDebug(c.module)
	return c
}

func (c *compilation) setGate(fn *ipo.Function) {
	if c.options.Remarks {
		fn.Gate.Record()
	}
	for _, limit := range c.options.Limits {
		if name := fn.Sym.Name; limit.First <= name && (name <= limit.Last || limit.Last == "") {
			fn.Gate.Limit(limit.Changes)
		}
	}
}

// unitOf returns the unit of a function that has a body, or nil.
func (c *compilation) unitOf(sym *ir.Symbol) *unit {
	if c.program.Function(sym) == nil {
		return nil
	}
	return c.units[sym.Index]
}

// check makes the first internal error end the compilation.
func (c *compilation) check(u *unit) {
	if c.failure == nil && u.failure != nil {
		c.failure = u.failure
	}
}

// result gathers the code, the data and the reports in source order.
func (c *compilation) result() (*Result, error) {
	result := &Result{}
	var errors ErrorList
	for _, u := range c.units {
		if u == nil {
			continue
		}
		for _, remark := range u.Gate.Remarks {
			result.Remarks = append(result.Remarks, Remark{Function: u.Sym.Name, Remark: remark})
		}
		result.Dump = append(result.Dump, u.dump...)
		result.Warnings = append(result.Warnings, u.warnings...)
		errors = append(errors, u.errors...)
	}
	if len(errors) > 0 {
		return nil, errors
	}
	w := c.worker(0)
	start := w.clock()
	if err := c.assemble(result); err != nil {
		return nil, err
	}
	w.charge(assemble, start)
	result.Times = c.times()
	return result, nil
}
