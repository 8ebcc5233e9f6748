// Static branch prediction.
//
// Two signs decide alone: a path that must end in a cold or non-returning
// call is rare, and so is leaving a loop. Otherwise each of several weaker
// signs multiplies the odds of one side.
//
// Cost: linear in instructions.

package analysis

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// The odds of a side that shows a sign, against evenOdds for one that does not.
const (
	evenOdds      = 16
	equalOdds     = 8  // integers or floats are equal
	samePointer   = 7  // pointers are equal, or one is null
	negativeOdds  = 7  // an integer is below zero
	unorderedOdds = 1  // a float is NaN
	overflowOdds  = 1  // checked arithmetic overflows
	callOdds      = 10 // makes a call
	loopOdds      = 40 // starts a loop
	errorOdds     = 2  // returns a negative constant
	nullOdds      = 7  // returns a null pointer
	constantOdds  = 10 // returns another constant
)

// A predictor weighs the successors of the blocks of one function.
type predictor struct {
	f     *ir.Func
	loops *Loops

	doomed  dense.Set[ir.Block] // every path from it makes a cold call or does not return
	calling dense.Set[ir.Block] // holds a call with effects
	exits   []uint32            // by loop: edges that leave it from its own blocks
	weights []uint64
}

// survey finds the facts about blocks that predictions rest on.
func (p *predictor) survey(f *ir.Func, loops *Loops) {
	p.f, p.loops = f, loops
	p.doomed.Reset(f.NumBlocks())
	p.calling.Reset(f.NumBlocks())
	p.exits = dense.Zeroed(p.exits, loops.Len())
	for v := range f.Values() {
		if f.Op(v) != ir.Call {
			continue
		}
		if f.Flags(v)&(ir.Cold|ir.NoReturn) != 0 {
			p.doomed.Add(f.Block(v))
		} else if f.WritesMemory(v) {
			p.calling.Add(f.Block(v))
		}
	}
	for _, b := range slices.Backward(loops.Order) {
		doomed := f.Op(f.Last(b)) != ir.Ret
		for _, succ := range f.Succs(b) {
			if p.doomed.Has(succ.Block) && !loops.IsBackEdge(b, succ.Block) {
				continue
			}
			doomed = false
			if p.leavesLoop(b, succ.Block) {
				p.exits[loops.Of(b)]++
			}
		}
		if doomed {
			p.doomed.Add(b)
		}
	}
}

func (p *predictor) leavesLoop(from, to ir.Block) bool {
	return !p.loops.Contains(p.loops.Of(from), to)
}

// weigh returns a weight for each successor of b; not all are zero.
func (p *predictor) weigh(b ir.Block) []uint64 {
	f, succs := p.f, p.f.Succs(b)
	p.weights = dense.Sized(p.weights, len(succs))
	weights, known := p.weights, false
	for i, succ := range succs {
		weights[i] = uint64(succ.Weight)
		known = known || succ.Weight != 0
	}
	if known {
		return weights
	}

	// The more exits a loop has, the less each is taken.
	stay := min(8+4*uint64(p.exits[p.loops.Of(b)]), 64)
	if l := p.loops.Of(b); p.loops.IsIrreducible(l) && p.loops.Depth(l) > 1 {
		stay = 2 // mostly jumps among the cases of the loop around it, and no loop as written
	}
	for i, succ := range succs {
		switch {
		case p.doomed.Has(succ.Block) && !p.doomed.Has(b):
			weights[i] = 1
		case p.leavesLoop(b, succ.Block):
			weights[i] = ir.LikelyWeight / stay
		default:
			weights[i] = ir.LikelyWeight
		}
	}
	switch last := f.Last(b); f.Op(last) {
	case ir.Branch:
		if weights[0] == weights[1] {
			ifTrue, ifFalse := conditionOdds(f, f.Arg(last, 0))
			weights[0], weights[1] = ifTrue*p.successorOdds(succs[0]), ifFalse*p.successorOdds(succs[1])
		}
	case ir.AsmGoto:
		weights[0] *= evenOdds
	}
	return weights
}

// conditionOdds returns the odds that a condition is true, and false.
func conditionOdds(f *ir.Func, cond ir.Value) (ifTrue, ifFalse uint64) {
	switch op := f.Op(cond); op {
	case ir.Eq, ir.FEq:
		return equalityOdds(f, cond), evenOdds
	case ir.Ne, ir.FNe:
		return evenOdds, equalityOdds(f, cond)
	case ir.SLt, ir.SLe, ir.SGt, ir.SGe:
		if c, ok := f.Const(f.Arg(cond, 1)); !ok || c < -1 || c > 1 {
			break
		}
		if op == ir.SLt || op == ir.SLe {
			return negativeOdds, evenOdds
		}
		return evenOdds, negativeOdds
	case ir.FUnordered:
		return unorderedOdds, evenOdds
	case ir.SAddOverflows, ir.UAddOverflows, ir.SSubOverflows, ir.SMulOverflows, ir.UMulOverflows:
		return overflowOdds, evenOdds
	}
	return evenOdds, evenOdds
}

func equalityOdds(f *ir.Func, compare ir.Value) uint64 {
	switch {
	case f.Type(f.Arg(compare, 0)) == ir.Ptr:
		return samePointer
	case f.IsConst(f.Arg(compare, 1), 0):
		return evenOdds // a truth value or a flag, which says nothing
	}
	return equalOdds
}

// successorOdds weighs one side of a branch by what it leads to.
func (p *predictor) successorOdds(edge ir.Edge) uint64 {
	f, odds := p.f, uint64(evenOdds)
	if b := edge.Block; len(f.Preds(b)) == 1 {
		if p.calling.Has(b) {
			odds = callOdds
		}
		if f.Op(f.Last(b)) == ir.Jump {
			edge = f.Succs(b)[0]
		}
	}
	from := f.Preds(edge.Block)[edge.Index].Block
	if p.loops.IsHeader(edge.Block) && !p.loops.IsBackEdge(from, edge.Block) {
		return odds * loopOdds
	}
	return odds * returnOdds(f, edge)
}

// returnOdds weighs an edge by the constant, if any, that it makes the function return at once.
func returnOdds(f *ir.Func, edge ir.Edge) uint64 {
	ret := f.Last(edge.Block)
	if f.Op(ret) != ir.Ret || f.NumArgs(ret) != 1 {
		return evenOdds
	}
	result := f.Arg(ret, 0)
	if f.Op(result) == ir.Phi && f.Block(result) == edge.Block {
		result = f.Arg(result, int(edge.Index))
	}
	switch c, ok := f.Const(result); {
	case !ok:
		return evenOdds
	case f.Type(result) == ir.Ptr:
		return nullOdds
	case c < 0 && f.Type(result).IsInt():
		return errorOdds
	case c == 0 || c == 1:
		return evenOdds
	}
	return constantOdds
}
