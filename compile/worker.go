// Workers: each has its own scratch memory, and takes one function at a time
// through the passes.

package compile

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lucc/internal/back"
	"lucc/internal/opt"
	"lucc/internal/opt/flow"
	"lucc/internal/opt/ipo"
	"lucc/internal/opt/loop"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

// valuesPerWorker is the least work that repays a thread and its scratch memory.
const valuesPerWorker = 8000

type worker struct {
	*compilation
	scalar    opt.Scratch
	flow      flow.Scratch
	loop      loop.Scratch
	inliner   ipo.Inliner
	generator *back.Worker
	loader    func(*ir.Symbol, *ir.Func)

	work, spare ir.Func
	cloner      ir.Cloner

	unit       *unit
	pass       passID
	stale      bool // the function has changed since the simplifier ran
	vectorized bool // one of its loops was
	phaseStart time.Time
	spent      [numPasses]time.Duration
}

func (c *compilation) worker(i int) *worker {
	if i == len(c.workers) {
		w := &worker{compilation: c}
		w.scalar.Module, w.scalar.Target = c.module, abi.Target{}
		w.loop.UnrolledSize = [...]int{O2: 80, O3: 240, Oz: 0}[c.options.Level]
		w.flow.Scratch, w.loop.Scratch, w.inliner.Scratch = &w.scalar, &w.scalar, &w.scalar
		w.inliner.Program, w.inliner.Policy, w.inliner.Refuse = c.program, c.inlinePolicy(), w.report
		w.generator = c.output.NewWorker()
		if c.options.Time {
			w.generator.Phase = w.endPhase
		}
		c.workers = append(c.workers, w)
	}
	return c.workers[i]
}

// inParallel runs count jobs, which hold size values in all, starting them in order.
func (c *compilation) inParallel(count, size int, job func(w *worker, i int)) {
	if c.failure != nil {
		return
	}
	threads := c.options.Jobs
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	serve := func(w *worker) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			job(w, i)
		}
	}
	var others sync.WaitGroup
	first := c.worker(0)
	for i := 1; i < min(threads, count, size/valuesPerWorker); i++ {
		w := c.worker(i)
		others.Go(func() { serve(w) })
	}
	serve(first)
	others.Wait()
}

// A verifierError is the value of the panic that a broken function causes.
type verifierError struct{ error }

// do runs work on behalf of u, and turns a panic into u's internal error.
func (w *worker) do(u *unit, work func()) {
	w.unit, w.scalar.Gate, w.stale, w.vectorized = u, &u.Gate, false, false
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		u.failure = &InternalError{Function: u.Sym.Name, Pass: passes[w.pass].name, Pos: u.Sym.Pos, Cause: cause}
		if _, ok := cause.(verifierError); !ok {
			u.failure.Stack = debug.Stack()
		}
	}()
	work()
}

func (w *worker) report(pos ir.Pos, message string) {
	w.unit.errors = append(w.unit.errors, &Error{Pos: pos, Message: message})
}

// prepare loads a function, simplifies it and keeps it.
func (w *worker) prepare(u *unit) {
	f := w.read(u.Sym, &w.work)
	w.inspect(input, f)
	if f.Has(ir.NoOptimize) {
		w.run(f, minimal)
	} else {
		w.runAll(f, earlyPasses[:])
	}
	w.store(u, f)
	u.references = slices.Collect(u.Body.Symbols())
}

// inline is the second phase for one function.
func (w *worker) inline(u *unit) {
	f := w.load(u.Body)
	if f.Has(ir.NoOptimize) {
		if w.run(f, inlineRequired) {
			w.store(u, f)
		}
		return
	}
	inlining := inlineRequired
	if w.enabled[inlineSmall] {
		inlining = inlineSmall
	}
	inlined := w.run(f, inlining)
	if !w.run(f, inferEffects) && !inlined && !u.Changed {
		return
	}
	indirect := ipo.IndirectCalls(f)
	w.runAll(f, earlyPasses[:])
	if indirect > 0 && ipo.IndirectCalls(f) < indirect && w.run(f, inlining) {
		w.runAll(f, earlyPasses[:])
	}
	w.store(u, f)
}

// finish takes a function through the late passes and the back end.
func (w *worker) finish(u *unit) {
	// A static function may be gone by the time the compiler itself calls its
	// name, as it may memcpy's. The library's is then meant.
	if u.references = nil; !u.Sym.IsDefined() || u.Body == nil {
		return
	}
	f := w.load(u.Body)
	if f.Has(ir.NoOptimize) {
		w.run(f, minimal)
	} else if outlined := w.runLatePasses(f); outlined != nil {
		w.generateWithOutlined(u, f, outlined)
		return
	}
	if w.vectorized && w.enabled[vectorVariant] {
		w.generateWithVariant(u, f)
	} else {
		w.generate(u, w.compact(f))
	}
}

// compileDirectly does only what a function's meaning needs.
func (w *worker) compileDirectly(u *unit) {
	if !u.Sym.IsDefined() {
		return
	}
	var f *ir.Func
	if u.Sym.Has(ir.AlwaysInline) {
		f = w.load(w.template(u))
	} else {
		f = w.read(u.Sym, &w.work)
	}
	w.inspect(input, f)
	inlined := w.loadTemplates(f) && w.run(f, inlineRequired)
	w.run(f, minimal)
	if inlined {
		f = w.compact(f)
	}
	w.generate(u, f)
}

// loadTemplates loads the always_inline functions that f leads to, and reports whether there are any.
func (w *worker) loadTemplates(f *ir.Func) bool {
	var seen map[*unit]bool
	for pending := []*ir.Func{f}; len(pending) > 0; pending = pending[1:] {
		for sym := range pending[0].Symbols() {
			if !sym.Has(ir.AlwaysInline) || sym.Body == nil || seen[w.unitOf(sym)] {
				continue
			}
			if seen == nil {
				seen = map[*unit]bool{}
			}
			seen[w.unitOf(sym)] = true
			pending = append(pending, w.template(w.unitOf(sym)))
		}
	}
	return seen != nil
}

// template returns the unoptimized body of an always_inline function, which the first worker to ask loads.
func (w *worker) template(u *unit) *ir.Func {
	u.template.Do(func() {
		u.Body = new(ir.Func)
		w.cloner.Compact(w.read(u.Sym, &w.spare), u.Body)
		u.Summarize()
	})
	return u.Body
}

// read puts the body that the module gives sym into f.
func (w *worker) read(sym *ir.Symbol, f *ir.Func) *ir.Func {
	w.measure(input, func() {
		if sym.Body.NumValues() > 0 {
			f.CopyFrom(sym.Body)
			return
		}
		if w.loader == nil {
			w.loader = w.options.NewLoader()
		}
		w.loader(sym, f)
	})
	return f
}

// load returns the worker's own copy of a body.
func (w *worker) load(body *ir.Func) *ir.Func {
	w.measure(copying, func() { w.work.CopyFrom(body) })
	return &w.work
}

func (w *worker) compact(f *ir.Func) *ir.Func {
	w.measure(copying, func() { w.cloner.Compact(f, &w.spare) })
	return &w.spare
}

// store makes a compact copy of f the body of u, in the old body's room if it fits.
func (w *worker) store(u *unit, f *ir.Func) {
	f = w.compact(f)
	w.measure(copying, func() {
		if u.Body == nil {
			u.Body = new(ir.Func)
		}
		u.Body.CopyFrom(f)
		u.Summarize()
	})
}

func (w *worker) runAll(f *ir.Func, steps []step) {
	for _, step := range steps {
		if (w.stale || !step.ifStale) && w.run(f, step.pass) {
			w.runAll(f, step.then)
		}
	}
}

// run runs one pass if it is enabled, and reports whether it may have changed f.
func (w *worker) run(f *ir.Func, id passID) (changed bool) {
	if !w.enabled[id] {
		return false
	}
	w.pass = id
	start := w.clock()
	values, reports := f.NumValues(), true
	switch run := passes[id].run.(type) {
	case func(*ir.Func, *opt.Scratch):
		run(f, &w.scalar)
		changed, reports = true, false
	case func(*ir.Func, *flow.Scratch) bool:
		changed = run(f, &w.flow)
	case func(*ir.Func, *loop.Scratch) bool:
		changed = run(f, &w.loop)
	case func(*ipo.Inliner, *ipo.Function, *ir.Func) bool:
		changed = run(&w.inliner, w.unit.Function, f)
	default:
		panic("compile: a pass has an unknown form")
	}
	w.stale = id != simplify && (w.stale || changed && reports || f.NumValues() > values)
	w.vectorized = w.vectorized || id == vectorize && changed
	w.charge(id, start)
	w.inspect(id, f)
	return changed
}

// inspect dumps and verifies f after a pass, if the options ask for that.
func (w *worker) inspect(id passID, f *ir.Func) {
	w.pass = id
	if name, dumps := passes[id].name, w.options.DumpAfter; slices.Contains(dumps, name) || slices.Contains(dumps, "all") {
		w.unit.dump = fmt.Appendf(w.unit.dump, "// after %s\n%s\n", name, f)
	}
	if w.options.Verify {
		if err := ir.Verify(f); err != nil {
			panic(verifierError{err})
		}
	}
	w.observe(id, f)
}

func (w *worker) measure(id passID, work func()) {
	w.pass = id
	start := w.clock()
	work()
	w.charge(id, start)
}

func (w *worker) clock() (now time.Time) {
	if w.options.Time {
		now = time.Now()
	}
	return now
}

func (w *worker) charge(id passID, start time.Time) {
	if w.options.Time {
		w.spent[id] += time.Since(start)
	}
}

// times sums the workers' clocks, for the passes that ran.
func (c *compilation) times() []PassTime {
	var times []PassTime
	for id := range passes {
		var total time.Duration
		for _, w := range c.workers {
			total += w.spent[id]
		}
		if total > 0 {
			times = append(times, PassTime{Name: passes[id].name, Time: total})
		}
	}
	return times
}
