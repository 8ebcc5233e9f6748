// Which calls are worth inlining.
//
// A call is inlined if the caller grows by no more than a limit. The limit
// rises with what the call costs and what inlining may reveal: in a loop, for
// a function declared inline, for the address of a local. The growth leaves
// out what constant arguments will fold away.

package ipo

import (
	"cmp"
	"fmt"
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

// A Policy bounds how many instructions one inlined call may add. With zero
// limits, only calls that are no smaller than their callee are inlined.
type Policy struct {
	Limit       int // for any function
	InlineLimit int // for one that is declared inline
}

const (
	loopFactor    = 3   // on the limit, for a call that runs repeatedly
	functionCost  = 6   // the prologue, epilogue and padding of a function that can go
	maxFoldedSize = 600 // of a callee that is searched for what constants fold
	minFrameRoom  = 512 // bytes that any frame may grow by
	minGrowthRoom = 400 // instructions that any function may grow by

	frequentLimit = 300  // for a call that a profile found frequent
	frequentRoom  = 4000 // that such calls may add beyond the budget
)

// A budget is what inlining may still add to one function.
type budget struct {
	size  int
	frame int64
}

func (p Policy) growthBudget(size int) int { return minGrowthRoom + 8*p.InlineLimit + size }

func frameBudget(frameSize int64) int64 { return minFrameRoom + 2*frameSize }

// chooseByBenefit drops the candidates that are not worth their size, or do not fit the budget.
func (in *Inliner) chooseByBenefit(f *ir.Func, budget *budget) {
	estimated := false
	kept := in.candidates[:0]
	for _, c := range in.candidates {
		if c.forced {
			kept = append(kept, c)
			continue
		}
		c.growth = in.growth(f, c)
		limit := in.limit(f, c)
		if c.growth > 0 && c.growth <= loopFactor*limit {
			if !estimated {
				in.estimateFrequencies(f)
				estimated = true
			}
			limit = in.weighLimit(f, c, limit)
		}
		if c.growth <= limit {
			c.priority = c.growth * 256 / (limit + 1)
			kept = append(kept, c)
		} else if in.Gate.Recording() {
			in.miss(f, c.call, c.callee, fmt.Sprintf("it would add %d instructions, and the limit here is %d", c.growth, limit))
		}
	}
	in.candidates = kept
	in.spend(f, budget)
}

// spend keeps the best candidates that fit the budget.
func (in *Inliner) spend(f *ir.Func, budget *budget) {
	slices.SortStableFunc(in.candidates, func(a, b candidate) int { return cmp.Compare(a.priority, b.priority) })
	in.candidates = slices.DeleteFunc(in.candidates, func(c candidate) bool {
		room := budget.size
		if f.Flags(c.call)&ir.Frequent != 0 {
			room += frequentRoom
		}
		switch {
		case c.forced:
			return false
		case c.callee.frameSize > budget.frame:
			if in.Gate.Recording() {
				in.miss(f, c.call, c.callee, "its locals would make the caller's frame too large")
			}
			return true
		case c.growth > max(room, 0):
			if in.Gate.Recording() {
				in.miss(f, c.call, c.callee, "the caller has grown too large")
			}
			return true
		}
		budget.size -= max(c.growth, 0)
		if c.callee.frameSize > minFrameRoom/8 { // smaller ones mostly become registers or share a slot
			budget.frame -= c.callee.frameSize
		}
		return false
	})
}

// growth estimates how many instructions inlining a call adds to the program.
func (in *Inliner) growth(f *ir.Func, c candidate) int {
	callee := c.callee
	size := callee.size
	if size > analysis.Size(f, c.call) && size <= maxFoldedSize {
		size = in.foldedSize(f, c.call, callee)
	}
	if calls := len(callee.calls); !callee.addressTaken && calls > 1 && callee.size <= in.Policy.Limit*loopFactor {
		size -= (callee.size + functionCost) / calls // the original goes if every call is inlined
	}
	return size - analysis.Size(f, c.call)
}

// foldedSize returns the size of a callee once the constant arguments of a call are folded into it.
func (in *Inliner) foldedSize(f *ir.Func, call ir.Value, callee *Function) int {
	in.rehearsal.Reset(callee.Body)
	found := false
	for i, arg := range f.Args(call)[1:] {
		if c, ok := f.Const(arg); ok {
			in.rehearsal.SetParam(i, c)
			found = true
		}
	}
	if !found {
		return callee.size
	}
	in.blocks = slices.AppendSeq(in.blocks[:0], callee.Body.Blocks())
	return in.rehearsal.Walk(in.blocks)
}

// limit returns the growth that a call is worth if it runs about once.
func (in *Inliner) limit(f *ir.Func, c candidate) int {
	if f.Has(ir.OptimizeSize) || f.Sym.Has(ir.Rare) {
		return 0
	}
	limit := in.Policy.Limit
	if c.callee.Sym.Has(ir.InlineHint) {
		limit = in.Policy.InlineLimit
	}
	if f.Flags(c.call)&ir.Frequent != 0 {
		limit = max(limit, frequentLimit)
	}
	for _, arg := range f.Args(c.call)[1:] {
		sym := f.Symbol(arg)
		if f.Op(arg) == ir.SlotAddr || sym != nil && sym.Kind == ir.Function {
			return 2 * limit // a local may become registers, or a call direct
		}
	}
	return limit
}

// weighLimit adjusts a limit by how often the call runs.
func (in *Inliner) weighLimit(f *ir.Func, c candidate, limit int) int {
	b := f.Block(c.call)
	switch frequency := in.frequencies.Block(b); {
	case in.isRare(f, c):
		return 0
	case c.callee.hasLoops || in.loops.Of(b) == 0:
		return limit // the callee's own loop hides the cost of the call
	case frequency >= 2*analysis.EntryFrequency && !c.callee.hasCalls:
		return limit * loopFactor
	case frequency >= 2*analysis.EntryFrequency || !c.callee.hasCalls:
		return limit * 2
	}
	return limit
}

// isRare reports whether a call is on a path that only errors take.
func (in *Inliner) isRare(f *ir.Func, c candidate) bool {
	if f.Flags(c.call)&(ir.Cold|ir.NoReturn) != 0 || c.callee.Sym.Has(ir.Rare) {
		return true
	}
	return in.frequencies.IsCold(f.Block(c.call))
}

func (in *Inliner) estimateFrequencies(f *ir.Func) {
	in.loops.Compute(f, &in.Dominators(f).Order)
	in.frequencies.Compute(f, &in.loops)
}
