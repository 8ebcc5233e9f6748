// What the walk learns from branches.
//
// Beneath an edge that is the only way into a block, its condition holds. A
// value that is then a constant is replaced by it; a value that is compared
// gets a fact, which may decide later comparisons. Two pointers that are equal
// are never exchanged, unless one is null.

package opt

import (
	"lucc/internal/dense"
	"lucc/internal/opt/rules"
	"lucc/ir"
)

// A fact says that a value is related to another, or else that it lies in a range.
type fact struct {
	block  ir.Block // beneath which it holds
	next   uint32
	op     ir.Op
	other  ir.Value
	bounds rules.Range
}

// maxFacts bounds how many facts about one value are consulted.
const maxFacts = 6

func (w *walk) assumeEdge(edge ir.Edge) {
	f := w.f
	switch last := f.Last(edge.Block); f.Op(last) {
	case ir.Branch:
		w.assume(f.Arg(last, 0), edge.Index == 0, 0)
	case ir.Switch:
		if state := &w.blocks[w.block]; state.hasCases && edge.Index != 0 {
			w.assumeRange(f.Arg(last, 0), state.cases)
		}
	}
}

func (w *walk) assume(cond ir.Value, holds bool, depth int) {
	f := w.f
	if !w.rewriter.HasOneUse(cond) || !f.Op(cond).IsIntCompare() {
		w.assumeEqual(cond, f.Bool(holds))
	}
	switch op := f.Op(cond); {
	case op.IsIntCompare():
		if x, r, ok := rules.TestedRange(f, cond); ok {
			if !holds {
				r = r.Complement()
			}
			w.assumeRange(x, r)
			return
		}
		if !holds {
			op = op.Negated()
		}
		x, y := f.Arg(cond, 0), f.Arg(cond, 1)
		w.addFact(x, fact{op: op, other: y})
		w.addFact(y, fact{op: op.Swapped(), other: x})
	case depth < 4 && (op == ir.And && holds || op == ir.Or && !holds):
		w.assume(f.Arg(cond, 0), holds, depth+1)
		w.assume(f.Arg(cond, 1), holds, depth+1)
	case depth < 4 && op == ir.Not:
		w.assume(f.Arg(cond, 0), !holds, depth+1)
	}
}

func (w *walk) assumeRange(x ir.Value, r rules.Range) {
	if newest := &w.facts[*w.factsOf(x)]; newest.block != 0 && newest.other == 0 {
		if both, ok := r.Intersect(newest.bounds); ok {
			r = both
		}
	}
	if r.Span == 0 && (r.Type != ir.Ptr || r.Low == 0) {
		w.assumeEqual(x, w.f.Int(r.Type, r.Low))
	}
	w.addFact(x, fact{bounds: r})
}

func (w *walk) assumeEqual(v, constant ir.Value) {
	if state := w.state(v); v != constant && !w.blocks[state.equalsIn].inScope {
		state.equals, state.equalsIn = constant, w.block
	}
}

// factsOf returns the head of v's list, less the facts that no longer hold.
func (w *walk) factsOf(v ir.Value) *uint32 {
	head := &w.state(v).facts
	for *head != 0 && !w.blocks[w.facts[*head].block].inScope {
		*head = w.facts[*head].next
	}
	return head
}

func (w *walk) addFact(v ir.Value, added fact) {
	head := w.factsOf(v)
	added.block, added.next = w.block, *head
	*head = uint32(len(w.facts))
	w.facts = dense.Append(w.facts, added)
}

// substitute replaces the operands of v that are known to be constants here.
func (w *walk) substitute(v ir.Value) {
	for i, arg := range w.f.Args(v) {
		if int(arg) >= len(w.values) {
			continue
		}
		if state := &w.values[arg]; state.equalsIn != 0 && w.blocks[state.equalsIn].inScope && w.Allow("known-value", w.f, v) {
			w.setArg(v, i, state.equals)
		}
	}
}

// decide returns the constant that a comparison is here, or zero.
func (w *walk) decide(v ir.Value) ir.Value {
	f := w.f
	if f.Type(v) != ir.Bool {
		return 0
	}
	x, test, isRange := rules.TestedRange(f, v)
	if !isRange {
		x = f.Arg(v, 0)
	}
	for i, count := *w.factsOf(x), 0; i != 0 && count < maxFacts; i, count = w.facts[i].next, count+1 {
		var holds, decided bool
		if known := &w.facts[i]; isRange && known.other == 0 {
			holds, decided = known.bounds.Decides(test)
		} else if !isRange && known.other == f.Arg(v, 1) {
			holds, decided = rules.Implies(known.op, f.Op(v))
		}
		if decided && w.explain("implied-test", f, v, "an earlier test already decides this one") {
			return f.Bool(holds)
		}
	}
	if isRange && test.Type == ir.Ptr && w.blocks[w.values[x].usedIn].inScope {
		holds, decided := rules.Between(ir.Ptr, 1, -1).Decides(test)
		if decided && w.explain("null-after-use", f, v, "this pointer was already dereferenced, so it is not null") {
			return f.Bool(holds)
		}
	}
	return 0
}

// assumeAccessed notes that an access through a pointer proves it not null.
func (w *walk) assumeAccessed(access, ptr ir.Value) {
	const nullPage = 4096
	f := w.f
	if state := w.state(ptr); !w.blocks[state.usedIn].inScope && uint32(f.Offset(access)) < nullPage && !f.Has(ir.NullIsValid) {
		state.usedIn = w.block
	}
}

// visitSwitch folds a Switch, or notes the range of values that leads to each successor.
func (w *walk) visitSwitch(v ir.Value) {
	f := w.f
	if foldTerminator(f, w.Scratch, w.block) {
		return
	}
	t, succs := f.Type(f.Arg(v, 0)), f.Succs(w.block)
	for _, c := range f.Cases(v) {
		succ := succs[c.Succ].Block
		if len(f.Preds(succ)) != 1 {
			continue
		}
		state, low := &w.blocks[succ], c.Low
		if state.hasCases {
			low = state.cases.Low
		}
		state.hasCases, state.cases = true, rules.Between(t, low, c.High)
	}
}
