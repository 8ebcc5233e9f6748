// Inlining functions that are called once. The original goes, so the code
// does not grow; the limits protect the caller's frame and registers.

package ipo

import (
	"slices"

	"lucc/ir"
)

const (
	maxOnceSize   = 1000 // of a callee
	maxMergedSize = 3000 // of a caller with all that it has absorbed
)

// FindOnlyCalls picks the static functions that the last survey found one call of.
func (p *Program) FindOnlyCalls() {
	for _, fn := range p.Live {
		fn.onlyCall = len(fn.calls) == 1 && !fn.addressTaken && fn.size <= maxOnceSize && !fn.Sym.Has(ir.NoInline)
	}
}

// CalledOnce inlines the functions that only f calls, then those that only they call.
// It reports whether it inlined anything.
func (in *Inliner) CalledOnce(fn *Function, f *ir.Func) (changed bool) {
	budget := budget{size: maxMergedSize - fn.size, frame: frameBudget(fn.frameSize)}
	first := ir.Value(1)
	for range maxRounds {
		in.candidates = in.candidates[:0]
		for v := first; int(v) < f.NumValues(); v++ {
			if f.Op(v) != ir.Call {
				continue
			}
			if callee := in.Program.Function(f.Callee(v)); callee != nil && callee.onlyCall && objection(f, v, callee) == "" {
				in.candidates = append(in.candidates, candidate{call: v, callee: callee, growth: callee.size, priority: callee.size})
			}
		}
		if len(in.candidates) == 0 {
			break
		}
		if !f.Has(ir.OptimizeSize) {
			in.estimateFrequencies(f)
			in.candidates = slices.DeleteFunc(in.candidates, func(c candidate) bool { return in.isRare(f, c) })
		}
		in.spend(f, &budget)
		first = ir.Value(f.NumValues())
		changed = in.spliceCandidates(f) || changed
	}
	return changed
}
