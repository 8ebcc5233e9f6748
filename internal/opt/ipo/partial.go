// Inlining part of a function, and a function into itself.
//
// Both run once all bodies are final, so they may read any callee's, even
// within a cycle. Cost: linear in the calls and in what is added, which is bounded.

package ipo

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxGuardSize    = 5  // of the test ahead of an early return
	maxGuardValues  = 12 // likewise, with the instructions that take no room
	minGuardedSize  = 15 // of a function whose prologue is worth avoiding
	maxGuards       = 32 // copied into one function
	maxRecursion    = 3  // rounds of inlining a function into itself
	recursionFactor = 3  // on the limit for inline functions, for what those rounds may add
)

// Recursive inlines a small function into itself a few times. It reports whether it did.
func (in *Inliner) Recursive(fn *Function, f *ir.Func) (changed bool) {
	// A copy's slots would add to every frame of the recursion.
	if fn.size > in.Policy.InlineLimit || fn.frameSize > 0 || f.Has(ir.OptimizeSize) || f.Sym.Has(ir.Rare|ir.AlwaysInline) {
		return false
	}
	room, first := recursionFactor*in.Policy.InlineLimit, ir.Value(1)
	for range maxRecursion {
		in.candidates = in.candidates[:0]
		for v := first; int(v) < f.NumValues(); v++ {
			if f.Op(v) == ir.Call && f.Callee(v) == f.Sym && f.Flags(v)&ir.Cold == 0 && unfitness(f, v, fn) == "" {
				in.candidates = append(in.candidates, candidate{call: v, callee: fn})
			}
		}
		if room -= len(in.candidates) * fn.size; room < 0 {
			break
		}
		first = ir.Value(f.NumValues())
		changed = in.spliceCandidates(f) || changed
	}
	return changed
}

// Partial copies into f the tests by which its callees return at once, so that
// such a call is not made. A test has no effect, so the callee may repeat it.
// It reports whether it copied any.
func (in *Inliner) Partial(_ *Function, f *ir.Func) (changed bool) {
	if f.Has(ir.OptimizeSize) || f.Sym.Has(ir.Rare) {
		return false
	}
	in.candidates = in.candidates[:0]
	for v := range f.Values() {
		if f.Op(v) != ir.Call || f.Flags(v)&(ir.Tail|ir.ReturnsTwice) != 0 {
			continue
		}
		callee := in.Program.Function(f.Callee(v))
		if callee != nil && callee.Body != nil && callee.size >= minGuardedSize && earlyExit(callee.Body) >= 0 && unfitness(f, v, callee) == "" {
			in.candidates = append(in.candidates, candidate{call: v, callee: callee})
		}
	}
	if len(in.candidates) == 0 {
		return false
	}
	in.estimateFrequencies(f)
	in.candidates = slices.DeleteFunc(in.candidates, func(c candidate) bool {
		repeats := in.loops.Of(f.Block(c.call)) != 0 || c.callee.Sym == f.Sym
		return !repeats || in.isRare(f, c)
	})
	for _, c := range in.candidates[:min(len(in.candidates), maxGuards)] {
		if !in.Allow("partial-inline", f, c.call) {
			continue
		}
		if in.Gate.Recording() {
			in.Gate.Describe("inlined the test by which '%s' returns early", c.callee.Sym.Name)
		}
		in.copyGuard(f, c.call, c.callee.Body)
		changed = true
	}
	return changed
}

// earlyExit returns the successor of the entry that only returns, if the entry is a short test without effects; or else -1.
func earlyExit(f *ir.Func) int {
	if f.Op(f.Last(ir.Entry)) != ir.Branch || !hasPlainSignature(f) {
		return -1
	}
	size, count := 0, 0
	isSlot := func(v ir.Value) bool { return f.Op(v) == ir.SlotAddr }
	for v := range f.Insts(ir.Entry) {
		op := f.Op(v)
		isHarmless := op.IsPure() || op == ir.Branch || op == ir.Load && !f.HasEffect(v)
		if size, count = size+analysis.Size(f, v), count+1; size > maxGuardSize || count > maxGuardValues ||
			!isHarmless || slices.ContainsFunc(f.Args(v), isSlot) {
			return -1
		}
	}
	succs := f.Succs(ir.Entry)
	for i, succ := range succs {
		if ret := f.FirstNonPhi(succ.Block); f.Op(ret) == ir.Ret && succ.Weight >= succs[1-i].Weight {
			if f.NumArgs(ret) == 0 || !isSlot(earlyResult(f, succ)) {
				return i
			}
		}
	}
	return -1
}

// earlyResult returns what f returns if it takes that edge from its entry.
func earlyResult(f *ir.Func, exit ir.Edge) ir.Value {
	result := f.Arg(f.Last(exit.Block), 0)
	if f.Op(result) == ir.Phi && f.Block(result) == exit.Block {
		return f.Arg(result, int(exit.Index))
	}
	return result
}

// copyGuard puts the entry of body ahead of a call of it, and makes the call only if that does not return.
func (in *Inliner) copyGuard(f *ir.Func, call ir.Value, body *ir.Func) {
	in.args = append(in.args[:0], f.Args(call)[1:]...)
	at := f.AtEnd(f.Block(call))
	at.Loc = f.Loc(call)
	join, slow := f.SplitBefore(call), f.NewBlock()

	in.cloner.BeginInline(body, f, at.Loc, in.args)
	f.Traits |= body.Traits & inheritedTraits
	branch, exit := body.Last(ir.Entry), earlyExit(body)
	for v := body.First(ir.Entry); v != branch; v = body.Next(v) {
		in.cloner.Inst(v, &at)
	}
	succs := [2]ir.Block{slow, slow}
	succs[exit] = join
	at.Branch(in.cloner.Value(body.Arg(branch, 0)), succs[0], succs[1])

	at.MoveTo(slow)
	made := at.Call(f.Signature(call), f.Flags(call), f.Arg(call, 0), in.args...)
	at.Jump(join)
	if t := f.Type(call); t == ir.Void {
		f.Remove(call)
	} else {
		early := in.cloner.Value(earlyResult(body, body.Succs(ir.Entry)[exit]))
		f.Replace(call, f.NewPhi(join, t, early, made))
	}
}
