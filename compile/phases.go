// The order of work over a module.
//
// An optimized module goes through three phases: each function alone, as it
// arrives; inlining, callees first; and the late passes with the back end, for
// the functions that are still needed. Between phases a function rests as a
// compact copy, and what is decided across the module is decided there, on
// one goroutine.

package compile

import (
	"cmp"
	"slices"

	"lucc/internal/opt/ipo"
	"lucc/ir"
)

func (c *Compilation) optimize() {
	var remaining []*unit
	for _, sym := range c.module.Symbols {
		if sym.Body != nil && c.unitOf(sym) == nil {
			remaining = append(remaining, c.newUnit(sym))
		}
	}
	c.forUnits(remaining, func(u *unit) int { return u.Sym.Body.NumValues() }, func(w *worker, u *unit) {
		w.prepare(u, w.load(u.Sym.Body))
	})

	var stages [][]*ipo.Group
	c.overModule(func() {
		c.program.Survey()
		if c.enabled[constantStatics] {
			c.program.MarkConstants()
		}
		if c.enabled[parameters] {
			ipo.SimplifyParameters(c.program.Schedule())
		}
		stages = c.program.Schedule()
	})
	for _, groups := range stages {
		c.inlineStage(groups)
	}

	var wave []*unit
	c.overModule(func() {
		c.program.Finished = true
		c.program.Survey()
		if c.enabled[inlineOnce] {
			c.program.FindOnlyCalls()
		}
		for _, fn := range c.program.Live {
			if !fn.AwaitsCaller() {
				wave = c.enqueue(wave, fn.Sym)
			}
		}
	})
	c.generate(wave, func(w *worker, u *unit) { w.finish(u, w.load(u.Body)) })
}

func (c *Compilation) inlineStage(groups []*ipo.Group) {
	size := 0
	for _, group := range groups {
		size += group.Size
	}
	c.inParallel(len(groups), size, func(w *worker, i int) {
		for _, fn := range groups[i].Functions {
			u := c.unitOf(fn.Sym)
			w.do(u, func() { w.inline(u) })
		}
	})
	for _, group := range groups {
		for _, fn := range group.Functions {
			c.check(c.unitOf(fn.Sym))
		}
	}
}

// generate makes code for a wave of functions, then for those that their code turns out to need.
func (c *Compilation) generate(wave []*unit, compile func(w *worker, u *unit)) {
	for len(wave) > 0 && c.failure == nil {
		c.forUnits(wave, func(u *unit) int { return u.Body.NumValues() }, compile)
		var next []*unit
		for _, u := range wave {
			for _, sym := range u.references {
				next = c.enqueue(next, sym)
			}
		}
		wave = next
	}
}

// enqueue adds sym to a wave, if it is a function that the object defines and that has no code yet.
func (c *Compilation) enqueue(wave []*unit, sym *ir.Symbol) []*unit {
	u := c.unitOf(sym)
	if u == nil || u.queued || !sym.IsDefined() {
		return wave
	}
	u.queued = true
	return append(wave, u)
}

// finishDirectly compiles, without optimization, the functions that were not added.
func (c *Compilation) finishDirectly() {
	for _, sym := range c.module.Symbols {
		if sym.Body != nil && c.unitOf(sym) == nil {
			c.adopt(sym)
		}
	}
	var wave []*unit
	ipo.Reach(c.module, c.isRoot, func(sym *ir.Symbol, refer func(*ir.Symbol)) {
		wave = c.enqueue(wave, sym)
		if u := c.unitOf(sym); u != nil {
			for _, target := range u.references {
				refer(target)
			}
		}
	})
	c.generate(wave, func(w *worker, u *unit) { w.compileDirectly(u, w.load(u.Body)) })
}

// isRoot reports whether the object defines sym even if nothing refers to it.
// Unoptimized code keeps its unused statics, for the debugger.
func (c *Compilation) isRoot(sym *ir.Symbol) bool {
	return ipo.IsRoot(sym) || c.options.Level == O0 && sym.Linkage == ir.Internal && !sym.Has(ir.AlwaysInline)
}

// adoptRequired makes units of the always_inline functions that f leads to.
func (c *Compilation) adoptRequired(f *ir.Func) {
	for pending := []*ir.Func{f}; len(pending) > 0; pending = pending[1:] {
		for sym := range pending[0].Symbols() {
			if sym.Has(ir.AlwaysInline) && sym.Body != nil && c.unitOf(sym) == nil {
				c.adopt(sym)
				pending = append(pending, sym.Body)
			}
		}
	}
}

// adopt makes a unit that shares the module's body of sym.
func (c *Compilation) adopt(sym *ir.Symbol) {
	u := c.newUnit(sym)
	u.Body = sym.Body
	if sym.Has(ir.AlwaysInline) {
		u.Summarize()
	}
}

// forUnits does a job for each unit, largest first.
func (c *Compilation) forUnits(units []*unit, size func(*unit) int, job func(w *worker, u *unit)) {
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(size(b), size(a)) })
	total := 0
	for _, u := range units {
		total += size(u)
	}
	c.inParallel(len(units), total, func(w *worker, i int) {
		w.do(units[i], func() { job(w, units[i]) })
	})
	for _, u := range units {
		c.check(u)
	}
}

// overModule does work that concerns no one function, unless the compilation has failed.
func (c *Compilation) overModule(work func()) {
	if c.failure != nil {
		return
	}
	w, whole := c.worker(0), &unit{Function: &ipo.Function{Sym: &ir.Symbol{}}}
	w.do(whole, func() { w.measure(wholeModule, work) })
	c.check(whole)
}
