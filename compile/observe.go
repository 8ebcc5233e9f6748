// Watching a compilation. Nothing here changes the code.

package compile

import (
	"slices"

	"lucc/internal/diag"
	"lucc/internal/opt"
	"lucc/internal/opt/flow"
	"lucc/ir"
)

// Observers are told of the work as it goes. Each may be nil. They are called
// from several goroutines at once, but about any one function in order.
type Observers struct {
	// Step is called after each pass over a function.
	Step func(Step)
	// RemovedCheck is called for each comparison that is decided only by
	// assuming that the function has no undefined behaviour.
	RemovedCheck func(RemovedCheck)
}

// A Step is a function as a pass has left it.
type Step struct {
	Pass    string   // one of PassNames
	Func    *ir.Func // valid only during the call, and not to be changed
	Remarks int      // how many of Result.Remarks the function has so far
}

// The Pass of a function's first Step, and of its last if it gets code.
const (
	FirstStep = "input"
	LastStep  = "back-end"
)

// A RemovedCheck is a test that the optimizer folds, and the operation whose
// behaviour would be undefined if the test came out the other way.
type RemovedCheck struct {
	Test, Cause ir.Pos
	IsNullTest  bool // the cause is an access through the pointer; otherwise it would overflow
}

func (w *worker) observe(id passID, f *ir.Func) {
	observers := &w.options.Observers
	if observers.Step != nil {
		observers.Step(Step{passes[id].name, f, len(w.unit.Gate.Remarks)})
	}
	// Before inlining: a helper's check may rightly be redundant in one of its callers.
	if observers.RemovedCheck != nil && id == promote && w.unit.Body == nil {
		w.findRemovedChecks(f)
	}
}

// findRemovedChecks simplifies a copy of f with, and another without, the
// assumptions behind its suspect tests. Few functions have any.
func (w *worker) findRemovedChecks(f *ir.Func) {
	suspects := opt.SuspectChecks(f, &w.scalar)
	if len(suspects) == 0 {
		return
	}
	gate := w.scalar.Gate
	w.scalar.Gate = new(diag.Gate)
	defer func() { w.scalar.Gate = gate }()

	var trusting, wary ir.Func
	decide := func(g *ir.Func, withRanges bool) {
		if opt.Simplify(g, &w.scalar); withRanges {
			flow.Ranges(g, &w.flow)
			opt.Simplify(g, &w.scalar) // with what the ranges have proved cannot overflow
		}
	}
	trusting.CopyFrom(f)
	decide(&trusting, w.enabled[ranges])
	for _, suspect := range suspects {
		if trusting.Op(trusting.Resolve(suspect.Test)) != ir.Const {
			continue
		}
		if wary.NumValues() == 0 {
			wary.CopyFrom(f)
			opt.DropAssumptions(&wary)
			decide(&wary, true)
		}
		if op := wary.Op(wary.Resolve(suspect.Test)); op != ir.Const && op != ir.Invalid {
			isAccess := f.Op(suspect.Cause) == ir.Load || f.Op(suspect.Cause) == ir.Store
			w.options.Observers.RemovedCheck(RemovedCheck{f.Loc(suspect.Test).Pos, f.Loc(suspect.Cause).Pos, isAccess})
		}
	}
}

// StepNames lists the passes that a Step may name, in about the order in which they run.
func StepNames() (names []string) {
	for id := range numPasses {
		if passes[id].run != nil || id == input || id == backEnd {
			names = append(names, passes[id].name)
		}
	}
	return names
}

// Runs reports whether the options enable one of the StepNames.
func (options *Options) Runs(step string) bool {
	id := passID(slices.Index(PassNames(), step))
	return id == input || id == backEnd || id < numPasses && id.isEnabled(options)
}
