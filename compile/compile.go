// Package compile turns a module of IR into an object file or assembly text.
//
// [Module] does it in one call. A front end that makes one function at a time
// can save memory by handing each to a [Compilation] as soon as it is complete.
//
// The result depends only on the module and the options, never on the number
// of threads. Errors are an [ErrorList] or an [*InternalError].
package compile

import (
	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/opt/ipo"
	"lucc/ir"
)

// Module compiles m. It may change the attributes of m's symbols, but not their bodies.
func Module(m *ir.Module, options *Options) (*Result, error) { return Start(options).Finish(m) }

// A Compilation compiles one module. Its methods must not be called concurrently.
type Compilation struct {
	options *Options
	enabled [numPasses]bool
	output  *back.Unit

	module  *ir.Module
	program *ipo.Program
	units   []*unit // by symbol index
	workers []*worker
	failure error
}

// A unit is a function and what compiling it has produced.
type unit struct {
	*ipo.Function
	code       asm.Piece
	references []*ir.Symbol // of its code
	queued     bool         // for the back end
	errors     ErrorList
	failure    *InternalError
	dump       []byte
}

// Start begins a compilation. The options must not change until it is finished.
func Start(options *Options) *Compilation {
	c := &Compilation{options: options}
	for id := range passes {
		c.enabled[id] = passID(id).isEnabled(options)
	}
	c.output = newOutput(options)
	return c
}

// Add takes the body of one of m's functions. It may change f, but does not
// keep it. The bodies of the always_inline functions that f calls must be in
// m already. Faults are reported by Finish.
func (c *Compilation) Add(m *ir.Module, f *ir.Func) {
	c.attach(m)
	if c.failure != nil {
		return
	}
	u, w := c.newUnit(f.Sym), c.worker(0)
	if c.options.Level == O0 {
		c.adoptRequired(f)
		w.do(u, func() { w.compileDirectly(u, f) })
	} else {
		w.do(u, func() { w.prepare(u, f) })
	}
	c.check(u)
}

// Finish compiles the functions of m that were not added, and all its data.
func (c *Compilation) Finish(m *ir.Module) (*Result, error) {
	c.attach(m)
	if c.options.Level == O0 {
		c.finishDirectly()
	} else {
		c.optimize()
	}
	if c.failure != nil {
		return nil, c.failure
	}
	return c.result()
}

func (c *Compilation) attach(m *ir.Module) {
	if c.module == nil {
		c.module, c.program = m, ipo.NewProgram(m)
	}
}

func (c *Compilation) newUnit(sym *ir.Symbol) *unit {
	u := &unit{Function: c.program.Add(sym)}
	if c.options.Remarks {
		u.Gate.Record()
	}
	for _, limit := range c.options.Limits {
		if limit.First <= sym.Name && (sym.Name <= limit.Last || limit.Last == "") {
			u.Gate.Limit(limit.Changes)
		}
	}
	for len(c.units) <= sym.Index {
		c.units = append(c.units, nil)
	}
	c.units[sym.Index] = u
	return u
}

// unitOf returns the unit of a function that has one, or nil.
func (c *Compilation) unitOf(sym *ir.Symbol) *unit {
	if c.program.Function(sym) == nil {
		return nil
	}
	return c.units[sym.Index]
}

// check makes the first internal error end the compilation.
func (c *Compilation) check(u *unit) {
	if c.failure == nil && u != nil && u.failure != nil {
		c.failure = u.failure
	}
}

// result gathers the code, the data and the reports in source order.
func (c *Compilation) result() (*Result, error) {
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
