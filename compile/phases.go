// The order of work over a module.
//
// An optimized module goes through three phases: each function alone;
// inlining, callees first; and the late passes with the back end. The first
// and the last spread in waves from what the object exports, so a function
// that nothing needs by then costs nothing. Between phases a function rests as
// a compact copy, and what concerns the whole module is decided on one goroutine.

package compile

import (
	"cmp"
	"slices"

	"lucc/internal/opt/ipo"
	"lucc/ir"
)

func (c *compilation) optimize() {
	c.bottomUp()
	c.explore(ipo.IsRoot, (*worker).finish)
}

// bottomUp runs the first two phases.
func (c *compilation) bottomUp() {
	c.explore(ipo.IsRoot, (*worker).prepare)

	var stages [][]*ipo.Group
	c.overModule(func() {
		c.program.Survey()
		if c.enabled[constantStatics] {
			c.program.MarkStatics()
		}
		if c.enabled[parameters] && c.enabled[specialize] {
			c.addCopies()
		}
		if c.enabled[parameters] {
			ipo.SimplifyParameters(c.program.Schedule())
		}
		stages = c.program.Schedule()
	})
	for _, groups := range stages {
		c.inlineStage(groups)
	}

	c.overModule(func() {
		c.program.Finished = true
		if c.enabled[mergeFunctions] {
			c.program.Survey()
			c.program.MergeIdentical()
		}
		if c.enabled[inlineOnce] {
			c.program.Survey()
			c.program.FindOnlyCalls()
		}
	})
}

// addCopies specializes functions for constant arguments, and gives each copy a unit.
func (c *compilation) addCopies() {
	copies := c.program.Specialize(c.inlinePolicy().Limit)
	for _, fn := range copies {
		c.units = append(c.units, &unit{Function: fn})
		c.setGate(fn)
	}
	if len(copies) > 0 {
		c.program.Survey()
	}
}

func (c *compilation) inlineStage(groups []*ipo.Group) {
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

// explore does a job for each function that the roots lead to, by the references that the job leaves.
func (c *compilation) explore(isRoot func(*ir.Symbol) bool, job func(*worker, *unit)) {
	search := ipo.NewSearch(c.module, isRoot)
	var wave []*unit
	for c.failure == nil {
		wave = wave[:0]
		total := 0
		for sym := range search.Pending() {
			if u := c.unitOf(sym); u != nil {
				wave = append(wave, u)
				total += u.size()
			}
		}
		if len(wave) == 0 {
			break
		}
		slices.SortStableFunc(wave, func(a, b *unit) int { return cmp.Compare(b.size(), a.size()) })
		c.inParallel(len(wave), total, func(w *worker, i int) {
			w.do(wave[i], func() { job(w, wave[i]) })
		})
		for _, u := range wave {
			c.check(u)
			for _, sym := range u.references {
				search.Add(sym)
			}
		}
	}
	c.used = search.Found
}

// size returns the number of values in u, or a guess if it has not been loaded.
func (u *unit) size() int {
	const typical = 150
	if u.Body != nil {
		return u.Body.NumValues()
	}
	return cmp.Or(u.Sym.Body.NumValues(), typical)
}

// isKeptForDebugging reports whether unoptimized code defines sym even if nothing refers
// to it. It keeps unused statics for the debugger, unless they are inline.
func isKeptForDebugging(sym *ir.Symbol) bool {
	return ipo.IsRoot(sym) || sym.Linkage == ir.Internal && sym.IsDefined() && !sym.Has(ir.AlwaysInline|ir.InlineHint)
}

// overModule does work that concerns no one function, unless the compilation has failed.
func (c *compilation) overModule(work func()) {
	if c.failure != nil {
		return
	}
	w, whole := c.worker(0), &unit{Function: &ipo.Function{Sym: &ir.Symbol{}}}
	w.do(whole, func() { w.measure(wholeModule, work) })
	c.check(whole)
}
