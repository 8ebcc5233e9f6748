// What is counted in a function.
//
// The entry, every edge out of a branch, and every block with a call have a
// counter. Fewer would do if the rest were derived from the flow, but longjmp,
// exit and racing threads break the flow; counts that are each measured stay
// meaningful.
//
// Cost: linear.

package instrument

import (
	"lucc/internal/dense"
	"lucc/ir"
)

// A plan numbers the counters of a function. The entry's is the first.
type plan struct {
	shape    uint64 // changes with the function's control flow and calls
	counters []place
	ofBlock  []int // one more than the counter at a block's start; zero if none
	ofEdges  []int // by block that branches: where its edges start in edges
	edges    []int // the counter of each
	calls    []ir.Value
	indirect []ir.Value
}

// A place is the start of a block, or one of its edges that must be split.
type place struct {
	block ir.Block
	succ  int // or atStart
}

const atStart = -1

// isCounted reports whether sym has a body that can hold counters.
func isCounted(sym *ir.Symbol) bool {
	return sym.Body != nil && sym.Body.NumValues() > 0 && !sym.Has(ir.Naked)
}

func (p *plan) compute(f *ir.Func) {
	p.shape, p.counters, p.edges, p.calls, p.indirect = 0, p.counters[:0], p.edges[:0], p.calls[:0], p.indirect[:0]
	p.ofBlock, p.ofEdges = dense.Zeroed(p.ofBlock, f.NumBlocks()), dense.Sized(p.ofEdges, f.NumBlocks())
	p.countBlock(ir.Entry)
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op.IsCompare() || op.IsTerminator() {
				p.shape = mix(p.shape, nameHash(op.String()))
			} else if op == ir.Call {
				p.addCall(f, v)
			}
		}
		p.ofEdges[b] = len(p.edges)
		succs := f.Succs(b)
		for i, succ := range succs {
			switch p.shape = mix(p.shape, uint64(succ.Block)); {
			case len(succs) == 1:
			case len(f.Preds(succ.Block)) == 1:
				p.edges = append(p.edges, p.countBlock(succ.Block))
			default:
				p.edges = append(p.edges, len(p.counters))
				p.counters = append(p.counters, place{b, i})
			}
		}
	}
}

func (p *plan) addCall(f *ir.Func, call ir.Value) {
	p.shape = mix(p.shape, uint64(p.countBlock(f.Block(call))))
	if p.calls = append(p.calls, call); f.Callee(call) == nil {
		p.indirect = append(p.indirect, call)
	}
}

// countBlock returns the counter at the start of b, and adds it if need be.
func (p *plan) countBlock(b ir.Block) int {
	if p.ofBlock[b] == 0 {
		p.counters = append(p.counters, place{b, atStart})
		p.ofBlock[b] = len(p.counters)
	}
	return p.ofBlock[b] - 1
}
