// What a path decides: the test at its end, evaluated for jump threading.
//
// A value on a path is paired with the step at which it is used, since a path
// round a loop may see both this iteration's value and the last one's.

package flow

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/fold"
	"lucc/ir"
)

const (
	maxEvaluationDepth = 4
	maxGuards          = 6 // dominators searched for an earlier test
)

// outcome returns the successor that the test at the end of the path must go to.
func (t *threader) outcome() (succ int, ok bool) {
	f, test := t.f, t.f.Last(t.path.blocks[0])
	t.awaited = 0
	if arc, ok := t.evaluate(f.Arg(test, 0), 0, maxEvaluationDepth); ok && arc.Span == 0 {
		return analysis.Taken(f, test, arc.First), true
	}
	return 0, false
}

// trace follows v, as used at a step, back through the phis of the path. It
// returns the value and the step that defines it: the length, if none does.
func (t *threader) trace(v ir.Value, step int) (ir.Value, int) {
	f, p := t.f, &t.path
	for {
		at := slices.Index(p.blocks[step:p.length], f.Block(v))
		if at < 0 {
			return v, p.length
		}
		if step += at; f.Op(v) != ir.Phi {
			return v, step
		}
		edge := p.edges[step]
		v = f.Arg(v, int(f.Succs(edge.Block)[edge.Index].Index))
		step++
	}
}

// evaluate returns an arc that holds v, as used at a step, if it knows one.
func (t *threader) evaluate(v ir.Value, step, depth int) (analysis.Arc, bool) {
	f := t.f
	v, step = t.trace(v, step)
	if c, ok := f.Const(v); ok {
		return analysis.Arc{First: c}, true
	}
	op := f.Op(v)
	if !isTracked(f.Type(v)) {
		return analysis.Arc{}, false
	}
	if op == ir.SlotAddr || op == ir.Addr && !f.Symbol(v).MayBeNull() {
		return analysis.Satisfying(ir.Ne, 0, ir.Ptr)
	}
	outside := step == t.path.length
	if outside {
		if arc, ok := t.fromGuards(v); ok {
			return arc, true
		}
		if op == ir.Phi {
			t.awaited = f.Block(v)
		}
	}
	// The operands of a value from outside are as they were then. A longer
	// path may include that value, and then looks at them again.
	if depth == 0 || op < ir.Add || op > ir.SExt || !isTracked(f.Type(f.Arg(v, 0))) {
		return analysis.Arc{}, false
	}
	return t.evaluateOperation(v, step, depth-1)
}

func (t *threader) evaluateOperation(v ir.Value, step, depth int) (analysis.Arc, bool) {
	f, op := t.f, t.f.Op(v)
	from := f.Type(f.Arg(v, 0))
	x, xKnown := t.evaluate(f.Arg(v, 0), step, depth)
	y, yKnown := x, xKnown
	if op.Arity() == 2 && (xKnown || from == ir.Bool) {
		y, yKnown = t.evaluate(f.Arg(v, 1), step, depth)
	}
	if from == ir.Bool && (op == ir.And || op == ir.Or) {
		decisive := analysis.Arc{First: boolBits(op == ir.Or)}
		if xKnown && x == decisive || yKnown && y == decisive {
			return decisive, true
		}
	}
	switch {
	case !xKnown || !yKnown || y.Span != 0:
	case op.IsIntCompare():
		outcome, known := x.Decide(op, y.First, from)
		return analysis.Arc{First: boolBits(outcome)}, known
	case x.Span == 0:
		c, ok := fold.Scalar(op, f.Type(v), from, x.First, y.First)
		return analysis.Arc{First: c}, ok
	}
	if op.IsIntCompare() && step < t.path.length {
		return t.fromEqualTest(v, step)
	}
	return analysis.Arc{}, false
}

// guards yields the conditions, with their truth, that hold on the path's first edge.
func (t *threader) guards(yield func(ir.Value, bool) bool) {
	edge := t.path.edges[t.path.length-1]
	if cond, truth := guard(t.f, edge); cond != 0 && !yield(cond, truth) {
		return
	}
	for b, steps := edge.Block, 0; b != 0 && steps < maxGuards; b, steps = t.dom.Parent(b), steps+1 {
		if preds := t.f.Preds(b); len(preds) == 1 {
			if cond, truth := guard(t.f, preds[0]); cond != 0 && !yield(cond, truth) {
				return
			}
		}
	}
}

// fromGuards returns what the nearest earlier test of v says about it.
func (t *threader) fromGuards(v ir.Value) (analysis.Arc, bool) {
	f := t.f
	for cond, truth := range t.guards {
		if cond == v {
			return analysis.Arc{First: boolBits(truth)}, true
		}
		if op := comparison(f, cond, truth); op != ir.Invalid && f.Arg(cond, 0) == v {
			if c, ok := f.Const(f.Arg(cond, 1)); ok {
				return analysis.Satisfying(op, c, f.Type(v))
			}
		}
	}
	return analysis.Arc{}, false
}

// fromEqualTest decides a comparison on the path by an earlier one of the same operands.
func (t *threader) fromEqualTest(v ir.Value, step int) (analysis.Arc, bool) {
	f := t.f
	x, xStep := t.trace(f.Arg(v, 0), step)
	y, yStep := t.trace(f.Arg(v, 1), step)
	if xStep < t.path.length || yStep < t.path.length || f.Op(y) == ir.Const {
		return analysis.Arc{}, false
	}
	for cond, truth := range t.guards {
		holds := comparison(f, cond, truth)
		if holds == ir.Invalid || f.Arg(cond, 0) != x || f.Arg(cond, 1) != y {
			continue
		}
		if op := f.Op(v); holds == op || holds == op.Negated() {
			return analysis.Arc{First: boolBits(holds == op)}, true
		}
	}
	return analysis.Arc{}, false
}
