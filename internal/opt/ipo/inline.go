// Inlining.
//
// Callees are simplified before their callers, so a callee's size is what it
// will really cost, and the calls that it kept need no second look. There are
// two rounds. The first, bottom-up, takes what is small against its benefit.
// The second moves each static function that is still called just once into
// its caller; doing that last and top-down simplifies such code once, not
// once for every level of callers.
//
// Cost: linear in the code that results, which the budgets bound.

package ipo

import (
	"cmp"
	"fmt"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/opt"
	"lucc/ir"
)

// An Inliner is one worker's means of inlining. Set the exported fields; the
// rest is ready to use when zero.
type Inliner struct {
	*opt.Scratch
	Program *Program
	Policy  Policy

	// Refuse reports a call to an always_inline function that cannot be inlined.
	Refuse func(pos ir.Pos, message string)

	candidates []candidate
	cloner     ir.Cloner
	args       []ir.Value
	blocks     []ir.Block
	returns    []ir.Value
	marked     dense.Set[uint32]

	loops       analysis.Loops
	frequencies analysis.Frequencies
	rehearsal   analysis.Rehearsal
}

// A candidate is a call that can be inlined.
type candidate struct {
	call     ir.Value
	callee   *Function
	forced   bool
	growth   int // of the caller
	priority int // the lower, the better
}

const (
	maxRounds = 64      // of inlining calls that inlining brought
	maxValues = 1 << 22 // in a function that always_inline is still adding to
)

// Required inlines the calls to always_inline functions, and reports whether there were any.
func (in *Inliner) Required(fn *Function, f *ir.Func) bool {
	return in.rounds(fn, f, false, func(*ir.Func) {})
}

// ByBenefit inlines what is required and what is worth its size. It reports whether it inlined anything.
func (in *Inliner) ByBenefit(fn *Function, f *ir.Func) bool {
	budget := budget{size: in.Policy.growthBudget(fn.size), frame: frameBudget(fn.frameSize)}
	return in.rounds(fn, f, true, func(f *ir.Func) { in.chooseByBenefit(f, &budget) })
}

// rounds inlines the candidates that are forced or that choose keeps, then
// does the same for the calls which that made direct or brought unexamined.
func (in *Inliner) rounds(fn *Function, f *ir.Func, optional bool, choose func(f *ir.Func)) (changed bool) {
	first := ir.Value(1)
	for round := 0; round < maxRounds && f.NumValues() < maxValues; round++ {
		in.candidates = in.candidates[:0]
		for v := first; int(v) < f.NumValues(); v++ {
			if f.Op(v) == ir.Call {
				in.consider(fn, f, v, optional)
			}
		}
		choose(f)
		first = ir.Value(f.NumValues())
		if !in.spliceCandidates(f) {
			break
		}
		changed = true
	}
	return changed
}

// IndirectCalls counts the calls through pointers. If simplifying lowers it, there may be more to inline.
func IndirectCalls(f *ir.Func) (count int) {
	for v := range f.Values() {
		if f.Op(v) == ir.Call && f.Callee(v) == nil {
			count++
		}
	}
	return count
}

// consider makes a call a candidate if nothing forbids inlining it.
func (in *Inliner) consider(fn *Function, f *ir.Func, call ir.Value, optional bool) {
	callee := in.Program.Function(f.Callee(call))
	if callee == nil {
		return
	}
	required := callee.Sym.Has(ir.AlwaysInline)
	if !required && (!optional || wasExamined(in.Program, f, call)) {
		return
	}
	// An always_inline function of the same cycle is not finished, but no other worker has it.
	if !callee.precedes(fn) && (!required || callee.group != fn.group) {
		if in.Gate.Recording() {
			in.miss(f, call, callee, "it is recursive")
		}
		return
	}
	if reason := objection(f, call, callee); reason != "" {
		if required && callee.Body.Features&^f.Features != 0 && !f.Sym.Has(ir.AlwaysInline) {
			in.Refuse(f.Loc(call).Pos, fmt.Sprintf("cannot inline always_inline function '%s': %s", callee.Sym.Name, reason))
		} else if in.Gate.Recording() {
			in.miss(f, call, callee, reason)
		}
		return
	}
	in.candidates = append(in.candidates, candidate{call: call, callee: callee, forced: required || f.Sym.Has(ir.Flatten)})
}

// wasExamined reports whether a call came with an inlined function that had
// already called the same callee directly, and had chosen not to inline it.
func wasExamined(p *Program, f *ir.Func, call ir.Value) bool {
	site := f.Loc(call).Site
	if site == 0 || f.Sym.Has(ir.Flatten) {
		return false
	}
	from, callee := f.Sites[site].Callee, p.Function(f.Callee(call))
	if from.Has(ir.AlwaysInline) {
		return false // a template, whose calls look different in every copy
	}
	return !callee.addressTaken
}

// objection says why a call cannot be inlined, or returns "".
func objection(f *ir.Func, call ir.Value, callee *Function) string {
	reason := unfitness(f, call, callee)
	if reason == "" && isInlinedInto(f, f.Loc(call), callee.Sym) {
		return "it is recursive"
	}
	return reason
}

// unfitness is like objection, but lets a call recurse.
func unfitness(f *ir.Func, call ir.Value, callee *Function) string {
	sym, body := callee.Sym, callee.Body
	required := sym.Has(ir.AlwaysInline)
	switch {
	case sym.Has(ir.NoInline | ir.Naked):
		return "it is marked noinline"
	case !required && !sym.IsExact():
		return "another definition may replace it when linking or loading; make it static or hidden"
	case !required && body.Has(ir.NoOptimize):
		return "it is not to be optimized"
	case callee.obstacle > usesFrame, callee.obstacle == usesFrame && !required:
		return callee.obstacle.String()
	case body.Features&^f.Features != 0:
		return "it needs target features that the caller lacks"
	case !matches(f.Signature(call), body.Sig):
		return "the call does not match its definition"
	}
	return ""
}

// matches reports whether a call passes and expects what a definition takes and returns.
func matches(call, definition *ir.Signature) bool {
	named := len(definition.Params)
	if len(call.Params) < named || len(call.Params) > named && !definition.Variadic {
		return false
	}
	return slices.Equal(call.Results, definition.Results) &&
		slices.EqualFunc(call.Params[:named], definition.Params, func(a, b ir.Parameter) bool {
			return a.Type == b.Type && a.Role == b.Role && (a.Role != ir.Copied || a.Size == b.Size)
		})
}

// isInlinedInto reports whether the code at loc is, or came through, the function sym.
func isInlinedInto(f *ir.Func, loc ir.Loc, sym *ir.Symbol) bool {
	for depth := 0; loc.Site != 0 && depth < maxRounds; depth++ {
		site := f.Sites[loc.Site]
		if site.Callee == sym {
			return true
		}
		loc = site.Call
	}
	return f.Sym == sym
}

// spliceCandidates inlines the candidates, last first so that each split moves few instructions.
func (in *Inliner) spliceCandidates(f *ir.Func) (changed bool) {
	slices.SortFunc(in.candidates, func(a, b candidate) int { return cmp.Compare(b.call, a.call) })
	for _, c := range in.candidates {
		if !c.callee.Sym.Has(ir.AlwaysInline) {
			if !in.Allow("inline", f, c.call) {
				continue
			}
			if in.Gate.Recording() {
				in.Gate.Describe("inlined '%s' (%d instructions)", c.callee.Sym.Name, c.callee.size)
			}
		}
		in.splice(f, c.call, c.callee)
		changed = true
	}
	return changed
}

func (in *Inliner) miss(f *ir.Func, call ir.Value, callee *Function, reason string) {
	in.Gate.Miss("inline", f.Loc(call).Pos, "did not inline '%s': %s", callee.Sym.Name, reason)
}

// Annotate gives each direct call the facts inferred for its callee, if that
// is finished. It reports whether any call gained.
func (in *Inliner) Annotate(fn *Function, f *ir.Func) (changed bool) {
	for v := ir.Value(f.NumValues() - 1); v > 0; v-- {
		if f.Op(v) != ir.Call {
			continue
		}
		callee := in.Program.Function(f.Callee(v))
		if callee == nil || !in.Program.Finished && !callee.precedes(fn) {
			continue
		}
		gained := callee.facts &^ f.Flags(v)
		if gained == 0 || !in.Allow("infer-effects", f, v) {
			continue
		}
		if in.Gate.Recording() {
			in.Gate.Describe("'%s' %s", callee.Sym.Name, describeFacts(callee.facts))
		}
		f.SetFlags(v, f.Flags(v)|gained)
		if gained&ir.NoReturn != 0 {
			endBlockAfter(f, v)
		}
		changed = true
	}
	return changed
}

func describeFacts(facts ir.Flags) string {
	switch {
	case facts&ir.NoReturn != 0:
		return "never returns"
	case facts&ir.NoReads != 0:
		return "depends only on its arguments"
	}
	return "changes no memory"
}

// endBlockAfter leaves what follows a call in a block that nothing reaches.
func endBlockAfter(f *ir.Func, call ir.Value) {
	next := f.Next(call)
	for f.Op(next) == ir.Proj {
		next = f.Next(next)
	}
	if f.Op(next) != ir.Unreachable {
		f.SplitBefore(next)
		at := f.AtEnd(f.Block(call))
		at.Loc = f.Loc(call)
		at.Unreachable()
	}
}
