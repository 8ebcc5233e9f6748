// Running chosen passes, from IR to IR.

package compile

import (
	"fmt"
	"slices"
	"strings"

	"lucc/internal/opt/ipo"
	"lucc/ir"
)

// Transform runs the named passes in order over every function of m, callees
// first, and replaces the bodies. Of the options it takes the level, which sets
// the passes' limits, and those that ask for reports.
func Transform(m *ir.Module, names []string, options *Options) (*Result, error) {
	var chosen []passID
	for _, name := range names {
		i := slices.Index(PassNames(), name)
		if i < 0 || !passID(i).runsAlone() {
			return nil, fmt.Errorf("there is no pass '%s'; the choices are: %s", name, strings.Join(standalonePasses(), " "))
		}
		chosen = append(chosen, passID(i))
	}
	c := newCompilation(m, options)
	c.explore(func(sym *ir.Symbol) bool { return sym.Body != nil }, func(w *worker, u *unit) {
		w.keep(u, w.read(u.Sym, &w.work))
	})
	for _, id := range chosen {
		c.enabled[id] = true
		c.runEverywhere(id)
	}
	if c.failure != nil {
		return nil, c.failure
	}
	result := &Result{}
	for _, u := range c.units {
		if u == nil {
			continue
		}
		if len(u.errors) > 0 {
			return nil, u.errors
		}
		result.Dump = append(result.Dump, u.dump...)
		for _, remark := range u.Gate.Remarks {
			result.Remarks = append(result.Remarks, Remark{Function: u.Sym.Name, Remark: remark})
		}
	}
	return result, nil
}

// runsAlone reports whether a pass needs no decision about the whole module before it.
func (id passID) runsAlone() bool { return passes[id].run != nil && id != inlineOnce }

func standalonePasses() (names []string) {
	for id := range numPasses {
		if id.runsAlone() {
			names = append(names, passes[id].name)
		}
	}
	return names
}

// runEverywhere runs a pass over all functions or, if it looks into callees, over those that are in use.
func (c *compilation) runEverywhere(id passID) {
	var order []*ipo.Function
	if _, needsCallees := passes[id].run.(func(*ipo.Inliner, *ipo.Function, *ir.Func) bool); needsCallees {
		c.overModule(func() {
			c.program.Survey()
			for _, group := range slices.Concat(c.program.Schedule()...) {
				order = append(order, group.Functions...)
			}
		})
	} else {
		for _, u := range c.units {
			if u != nil {
				order = append(order, u.Function)
			}
		}
	}
	for i := 0; i < len(order) && c.failure == nil; i++ {
		w, u := c.worker(0), c.unitOf(order[i].Sym)
		w.do(u, func() {
			f := w.load(u.Sym.Body)
			w.run(f, id)
			w.keep(u, f)
		})
		c.check(u)
	}
}

// keep makes f the body that the module has, which a survey never drops.
func (w *worker) keep(u *unit, f *ir.Func) {
	w.store(u, f)
	u.Sym.Body = u.Body
}
