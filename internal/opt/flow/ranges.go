// Value ranges.
//
// One walk over the dominator tree gives each integer an interval. A branch
// or a switch narrows the intervals of what it tests for the blocks that its
// edge dominates, and for the phi operands on that edge. Nothing is iterated:
// a phi in a loop is bounded only if it moves one way without wrapping, or if
// what comes round is a constant or bounded by its own operation.
//
// The intervals fold comparisons, make signed operations unsigned, and give
// the no-wrap promises that the loop passes need.
//
// Keeps: the CFG. Cost: linear.

package flow

import (
	"math"
	"math/bits"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

type interval = analysis.Interval

// maxConditionDepth bounds how far into a condition's operands its consequences are followed.
const maxConditionDepth = 3

type ranger struct {
	*Scratch
	f       *ir.Func
	changed bool

	intervals []interval // by value, at the point that the walk has reached
	known     dense.Set[ir.Value]
	undo      []narrowing
	open      []scope
	caseHulls []interval // by successor of the switch at hand
	entries   []interval // by block: the operand of the switch that is its only predecessor
}

// A narrowing records an interval to restore when the walk leaves a scope.
type narrowing struct {
	value ir.Value
	old   interval
}

type scope struct {
	block ir.Block
	undo  int
}

// Ranges simplifies what the ranges of integers decide.
func Ranges(f *ir.Func, s *Scratch) bool {
	r, dom := &s.ranger, s.Reachable(f)
	r.Scratch, r.f, r.changed = s, f, false
	r.intervals = dense.Sized(r.intervals, f.NumValues())
	r.known.Reset(f.NumValues())
	r.entries = dense.Sized(r.entries, f.NumBlocks())
	r.undo, r.open = r.undo[:0], r.open[:0]
	for _, b := range dom.Preorder {
		for len(r.open) > 0 && r.open[len(r.open)-1].block != dom.Parent(b) {
			r.restore(r.open[len(r.open)-1].undo)
			r.open = r.open[:len(r.open)-1]
		}
		r.open = append(r.open, scope{b, len(r.undo)})
		if preds := f.Preds(b); len(preds) == 1 {
			r.enter(preds[0], r.entries[b])
		}
		for v := range f.Insts(b) {
			if t := f.Type(v); t.IsInt() && isTracked(t) {
				r.visit(v, dom)
			}
		}
		r.leave(b, dom)
	}
	return r.changed
}

// of returns the interval of a tracked value.
func (r *ranger) of(v ir.Value) interval {
	if r.known.Has(v) {
		return r.intervals[v]
	}
	if c, ok := r.f.Const(v); ok {
		return analysis.Only(c)
	}
	return analysis.Whole(r.f.Type(v))
}

func (r *ranger) set(v ir.Value, x interval) {
	if int(v) < len(r.intervals) {
		r.known.Add(v)
		r.intervals[v] = x
	}
}

func (r *ranger) restore(length int) {
	for i := len(r.undo) - 1; i >= length; i-- {
		r.set(r.undo[i].value, r.undo[i].old)
	}
	r.undo = r.undo[:length]
}

// enter assumes what an edge implies. If it leaves a switch, cases covers the values that take it.
func (r *ranger) enter(pred ir.Edge, cases interval) {
	if cond, truth := guard(r.f, pred); cond != 0 {
		r.assume(cond, truth, maxConditionDepth)
	} else if last := r.f.Last(pred.Block); r.f.Op(last) == ir.Switch && !cases.IsEmpty() {
		r.confine(r.f.Arg(last, 0), cases.Arc(), maxConditionDepth)
	}
}

func (r *ranger) assume(cond ir.Value, truth bool, depth int) {
	f := r.f
	if op := f.Op(cond); depth > 0 && (op == ir.And && truth || op == ir.Or && !truth) {
		r.assume(f.Arg(cond, 0), truth, depth-1)
		r.assume(f.Arg(cond, 1), truth, depth-1)
	}
	if op := comparison(f, cond, truth); op != ir.Invalid && f.Type(f.Arg(cond, 0)) != ir.Ptr {
		r.bound(f.Arg(cond, 0), op, f.Arg(cond, 1))
		r.bound(f.Arg(cond, 1), op.Swapped(), f.Arg(cond, 0))
	}
}

// bound narrows x, given that "x op y" holds.
func (r *ranger) bound(x ir.Value, op ir.Op, y ir.Value) {
	other := r.of(y)
	limit := other.Low
	switch {
	case r.f.Op(x) == ir.Const:
		return
	case op == ir.Eq:
		r.confine(x, other.Arc(), maxConditionDepth)
		return
	case op == ir.Ne && other.Low != other.High:
		return
	case op >= ir.ULt && other.Low < 0 && other.High >= 0:
		return // in unsigned order it has no useful bounds
	case op == ir.SLt, op == ir.SLe, op == ir.ULt, op == ir.ULe:
		limit = other.High
	}
	if arc, exists := analysis.Satisfying(op, limit, r.f.Type(x)); exists {
		r.confine(x, arc, maxConditionDepth)
	}
}

// confine narrows v to an arc, and the value that v is computed from likewise.
func (r *ranger) confine(v ir.Value, arc analysis.Arc, depth int) {
	f, old := r.f, r.of(v)
	x := old.Within(arc, f.Type(v))
	if x.IsEmpty() || f.Op(v) == ir.Const {
		return // the edge is never taken
	}
	if x != old {
		r.undo = append(r.undo, narrowing{v, old})
		r.set(v, x)
	}
	if depth == 0 {
		return
	}
	switch op := f.Op(v); op {
	case ir.Add:
		if c, ok := f.Const(f.Arg(v, 1)); ok {
			r.confine(f.Arg(v, 0), arc.Shifted(-c, f.Type(v)), depth-1)
		}
	case ir.SExt, ir.ZExt:
		from := f.Type(f.Arg(v, 0))
		if analysis.Whole(from).Covers(x) && (op == ir.SExt || x.Low >= 0) {
			r.confine(f.Arg(v, 0), x.Arc(), depth-1)
		}
	}
}

// leave hands each forward edge's operands to the phis at its end.
func (r *ranger) leave(b ir.Block, dom *ir.Dominators) {
	f := r.f
	r.findCaseHulls(b)
	for i, succ := range f.Succs(b) {
		var cases interval
		if f.Op(f.Last(b)) == ir.Switch {
			cases = r.caseHulls[i]
			r.entries[succ.Block] = cases
		}
		if f.Op(f.First(succ.Block)) != ir.Phi || dom.Position(succ.Block) <= dom.Position(b) {
			continue
		}
		mark := len(r.undo)
		r.enter(ir.Edge{Block: b, Index: int32(i)}, cases)
		for phi := range f.Phis(succ.Block) {
			if t := f.Type(phi); t.IsInt() && isTracked(t) {
				x := r.of(f.Arg(phi, int(succ.Index)))
				if r.known.Has(phi) {
					x = x.Union(r.intervals[phi])
				}
				r.set(phi, x)
			}
		}
		r.restore(mark)
	}
}

func (r *ranger) findCaseHulls(b ir.Block) {
	f, last := r.f, r.f.Last(b)
	if f.Op(last) != ir.Switch {
		return
	}
	r.caseHulls = append(r.caseHulls[:0], analysis.Whole(f.Type(f.Arg(last, 0))))
	for range f.Succs(b)[1:] {
		r.caseHulls = append(r.caseHulls, interval{Low: math.MaxInt64, High: math.MinInt64})
	}
	for _, c := range f.Cases(last) {
		r.caseHulls[c.Succ] = r.caseHulls[c.Succ].Union(interval{Low: c.Low, High: c.High})
	}
}

// visit finds the interval of v, and simplifies v by those of its operands.
func (r *ranger) visit(v ir.Value, dom *ir.Dominators) {
	f, op := r.f, r.f.Op(v)
	var result interval
	switch {
	case op == ir.Phi:
		result = r.phi(v, dom)
	case op == ir.Select:
		result = r.side(v, true).Union(r.side(v, false))
	case op < ir.Add || op > ir.SExt || !isTracked(f.Type(f.Arg(v, 0))) || f.Type(f.Arg(v, 0)) == ir.Ptr:
		return
	default:
		x, y := r.of(f.Arg(v, 0)), r.of(f.Arg(v, op.Arity()-1))
		if op.IsIntCompare() {
			result = compare(op, f.Type(f.Arg(v, 0)), x, y)
		} else if result = analysis.Result(f, v, x, y); result.Low != result.High && r.cheapen(v, x, y) {
			return
		}
	}
	if result.Low == result.High && r.allow("range-constant", v, "the ranges of its operands leave it one value") {
		f.Replace(v, f.Int(f.Type(v), result.Low))
		return
	}
	r.set(v, result)
}

// side returns the interval of what a Select yields when its condition has that truth.
func (r *ranger) side(v ir.Value, truth bool) interval {
	mark := len(r.undo)
	r.assume(r.f.Arg(v, 0), truth, maxConditionDepth)
	x := r.of(r.f.Arg(v, 2+int(boolBits(truth))))
	r.restore(mark)
	return x
}

// phi adds to the forward operands of a phi those that come round a loop.
func (r *ranger) phi(v ir.Value, dom *ir.Dominators) interval {
	f, b := r.f, r.f.Block(v)
	x, whole := r.of(v), analysis.Whole(f.Type(v))
	for i, pred := range f.Preds(b) {
		if dom.Position(pred.Block) < dom.Position(b) {
			continue
		}
		next := f.Arg(v, i)
		switch op := f.Op(next); {
		case next == v:
		case op == ir.Const:
			x = x.Union(r.of(next))
		case op == ir.Add && f.NoSignedWrap(next) && f.Arg(next, 0) == v && f.Op(f.Arg(next, 1)) == ir.Const:
			if r.of(f.Arg(next, 1)).Low > 0 {
				x.High = whole.High
			} else {
				x.Low = whole.Low
			}
		case op == ir.ZExt, op == ir.And && f.Op(f.Arg(next, 1)) == ir.Const:
			from := analysis.Whole(f.Type(f.Arg(next, 0)))
			x = x.Union(analysis.Result(f, next, from, r.of(f.Arg(next, op.Arity()-1))))
		default:
			return whole
		}
	}
	return x
}

// compare returns the interval of a comparison, in which true is -1.
func compare(op ir.Op, t ir.Type, x, y interval) interval {
	// Against an interval, an ordering is decided if it is the same against both ends.
	ordered := op > ir.Ne && (op < ir.ULt || (y.Low < 0) == (y.High < 0))
	if ordered || y.Low == y.High {
		low, lowKnown := x.Arc().Decide(op, y.Low, t)
		high, highKnown := x.Arc().Decide(op, y.High, t)
		if lowKnown && highKnown && low == high {
			return analysis.Only(boolBits(low))
		}
	} else if op <= ir.Ne && x.Intersect(y).IsEmpty() {
		return analysis.Only(boolBits(op == ir.Ne))
	}
	return analysis.Whole(ir.Bool)
}

// cheapen improves v by the intervals of its operands, and reports whether it replaced v.
func (r *ranger) cheapen(v ir.Value, x, y interval) (replaced bool) {
	f, op := r.f, r.f.Op(v)
	natural := x.Low >= 0 && y.Low >= 0
	if same := unchangedOperand(op, x, y); same >= 0 {
		if replaced = r.allow("range-identity", v, "it cannot change its operand"); replaced {
			f.Replace(v, f.Arg(v, same))
		}
		return replaced
	}
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		r.promise(v, x, y)
	case ir.SDiv, ir.SRem:
		if natural && r.allow("range-unsigned", v, "its operands are never negative") {
			f.Rewrite(v, op+1, f.Flags(v), f.Arg(v, 0), f.Arg(v, 1))
		}
	case ir.SExt:
		if natural && r.allow("range-unsigned", v, "its operand is never negative") {
			f.Rewrite(v, ir.ZExt, ir.NoUnsignedWrap, f.Arg(v, 0))
		}
	}
	return false
}

// unchangedOperand returns which operand an operation always yields, or -1.
func unchangedOperand(op ir.Op, x, y interval) int {
	natural := x.Low >= 0 && y.Low >= 0
	isMin, isMax := op == ir.SMin || op == ir.UMin && natural, op == ir.SMax || op == ir.UMax && natural
	switch {
	case isMin && x.High <= y.Low, isMax && x.Low >= y.High:
		return 0
	case isMin && y.High <= x.Low, isMax && y.Low >= x.High:
		return 1
	case op == ir.Abs && natural, (op == ir.SRem || op == ir.URem) && natural && x.High < y.Low:
		return 0
	case op == ir.And && x.Low >= 0 && y.Low == y.High && bits.Len64(uint64(x.High)) <= bits.TrailingZeros64(^uint64(y.Low)):
		return 0
	}
	return -1
}

// promise adds the no-wrap flags that the intervals prove.
func (r *ranger) promise(v ir.Value, x, y interval) {
	f := r.f
	exact, fits := analysis.ExactResult(f.Op(v), x, y)
	if !fits || !analysis.Whole(f.Type(v)).Covers(exact) || f.Type(v) == ir.Bool {
		return
	}
	flags := ir.NoSignedWrap
	if x.Low >= 0 && y.Low >= 0 && exact.Low >= 0 {
		flags |= ir.NoUnsignedWrap
	}
	if flags&^f.Flags(v) != 0 && r.Allow("range-no-wrap", f, v) {
		f.SetFlags(v, f.Flags(v)|flags)
	}
}

func (r *ranger) allow(name string, v ir.Value, reason string) bool {
	if !r.Allow(name, r.f, v) {
		return false
	}
	if r.Gate.Recording() {
		r.Gate.Describe("simplified this %s: %s", r.f.Op(v), reason)
	}
	r.changed = true
	return true
}
