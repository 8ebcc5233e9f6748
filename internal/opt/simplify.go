// The walk: one visit to each instruction, in dominator order, that folds it,
// applies the rules, decides it from the branches above, forwards memory to it,
// or finds that a dominating instruction has already computed it.
//
// Operands are seen before their users, so one change enables the next without
// iteration. A branch that becomes constant is folded at once, and the code
// that it cut off is never visited. Removing edges only adds dominance, so the
// tree from the start stays good.
//
// Leaves: dead code and empty blocks. Cost: linear, with bounded memory walks.

package opt

import (
	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/opt/rules"
	"lucc/ir"
)

type walk struct {
	*Scratch
	f        *ir.Func
	dom      *ir.Dominators
	rewriter rules.Rewriter
	edit     editor

	block    ir.Block
	scope    []ir.Block // the dominators of block, outermost first
	blocks   []walkBlock
	values   []walkValue
	buckets  []ir.Value // of the table of available instructions
	facts    []fact
	loopPhis []ir.Value
}

type walkBlock struct {
	visited, inScope bool
	hasCases         bool
	cases            rules.Range // of the Switch that leads here
}

type walkValue struct {
	next     ir.Value // in its bucket
	facts    uint32   // the head of a list in walk.facts
	equals   ir.Value // a constant that it is known to be...
	equalsIn ir.Block // ...beneath this block
	copy     ir.Value // the last Copy of a constant into this slot
	usedIn   ir.Block // a pointer is not null beneath this block, which accesses it
}

// Simplify makes the walk.
func Simplify(f *ir.Func, s *Scratch) {
	w := &s.walk
	w.begin(f, s)
	epoch := f.Epoch()
	for _, b := range w.dom.Preorder {
		if f.IsRemoved(b) {
			continue
		}
		if b != ir.Entry && w.isCutOff(b) {
			w.removeBlocks(w.dom.Subtree(b))
			continue
		}
		w.enter(b)
		for v := range f.Insts(b) {
			w.Visit(v)
		}
	}
	if f.Epoch() != epoch {
		w.dom = s.Reachable(f)
	}
	w.finishLoopPhis()
}

func (w *walk) begin(f *ir.Func, s *Scratch) {
	w.Scratch, w.f, w.dom = s, f, s.Reachable(f)
	w.rewriter.Begin(f, s.Gate, w)
	w.memory.Compute(f, w.dom.Blocks, s.Aliases(f))
	w.blocks = dense.Zeroed(w.blocks, f.NumBlocks())
	w.values = dense.Zeroed(w.values, f.NumValues())
	w.buckets = dense.Zeroed(w.buckets, tableSize(f))
	w.scope, w.loopPhis = w.scope[:0], w.loopPhis[:0]
	w.facts = append(w.facts[:0], fact{})
}

// isCutOff reports whether only back edges still lead to b.
func (w *walk) isCutOff(b ir.Block) bool {
	for _, pred := range w.f.Preds(b) {
		if w.blocks[pred.Block].visited || !w.dom.Dominates(b, pred.Block) {
			return false
		}
	}
	return true
}

func (w *walk) removeBlocks(blocks []ir.Block) {
	for _, b := range blocks {
		w.f.RemoveBlock(b)
	}
}

func (w *walk) enter(b ir.Block) {
	for len(w.scope) >= w.dom.Depth(b) {
		w.blocks[pop(&w.scope)].inScope = false
	}
	w.block, w.scope = b, append(w.scope, b)
	w.blocks[b].visited, w.blocks[b].inScope = true, true
	if preds := w.f.Preds(b); len(preds) == 1 && w.blocks[preds[0].Block].visited {
		w.assumeEdge(preds[0])
	}
}

// state returns what the walk knows of v, which may be new.
func (w *walk) state(v ir.Value) *walkValue {
	if int(v) >= len(w.values) {
		w.values = dense.Extended(w.values, w.f.NumValues())
	}
	return &w.values[v]
}

// Visit simplifies an instruction of the current block, and returns what stands for it.
func (w *walk) Visit(v ir.Value) ir.Value {
	f := w.f
	op := f.Op(v)
	if op == ir.Phi {
		return w.visitPhi(v)
	}
	if op == ir.Jump {
		return v
	}
	w.substitute(v)
	switch {
	case op.IsPure():
		return w.visitPure(v, op)
	case op == ir.Load:
		return w.visitLoad(v)
	case op == ir.Store:
		w.visitStore(v)
	case op == ir.Copy || op == ir.Move || op == ir.Fill:
		w.visitBulk(v)
	case op == ir.Call:
		return w.visitCall(v)
	case op == ir.Branch:
		w.visitBranch(v)
	case op == ir.Switch:
		w.visitSwitch(v)
	}
	return v
}

func (w *walk) replace(v, by ir.Value) ir.Value {
	w.rewriter.Moved(v, by)
	w.f.Replace(v, by)
	return by
}

func (w *walk) setArg(v ir.Value, i int, arg ir.Value) {
	w.rewriter.Swapped(w.f.Arg(v, i), arg)
	w.f.SetArg(v, i, arg)
}

func (w *walk) visitPure(v ir.Value, op ir.Op) ir.Value {
	simpler := w.rewriter.Rewrite(v)
	switch {
	case simpler != 0:
	case op.IsIntCompare():
		if simpler = w.decide(v); simpler == 0 {
			simpler = w.foldEquality(v)
		}
	case op == ir.FDiv:
		simpler = w.foldQuotient(v)
	case op.IsDivision():
		if shared := w.shareDivision(v); shared != 0 {
			return shared
		}
	case op == ir.ObjectSize:
		if size, ok := objectSize(w.f, v); ok && w.Allow("object-size", w.f, v) {
			simpler = w.f.Int(ir.I64, size)
		}
	}
	if simpler != 0 {
		return w.replace(v, simpler)
	}
	return w.number(v)
}

func (w *walk) visitPhi(phi ir.Value) ir.Value {
	f := w.f
	if only := w.onlyOperand(phi); only != 0 && w.Allow("trivial-phi", f, phi) {
		return w.replace(phi, only)
	}
	for _, pred := range f.Preds(w.block) {
		if !w.blocks[pred.Block].visited || pred.Block == w.block {
			w.loopPhis = append(w.loopPhis, phi)
			break
		}
	}
	w.rewriter.LearnPhi(phi)
	return w.number(phi)
}

// onlyOperand returns the one value that a phi can be, or zero.
func (w *walk) onlyOperand(phi ir.Value) ir.Value {
	f := w.f
	var only, poison ir.Value
	for _, arg := range f.Args(phi) {
		switch {
		case arg == phi || arg == only:
		case f.Op(arg) == ir.Poison:
			poison = arg
		case only != 0:
			return 0
		default:
			only = arg
		}
	}
	switch home, here := f.Block(only), f.Block(phi); {
	case only == 0:
		return poison
	case home == 0:
		return only
	case home == here || !w.blocks[home].visited || poison != 0 && !w.dom.Dominates(home, here):
		return 0
	}
	return only
}

// finishLoopPhis looks again at the phis whose back edges had not been seen.
// An inner loop's may become trivial through an outer one's, and the reverse.
func (w *walk) finishLoopPhis() {
	for round, changed := 0, true; changed && round < 4; round++ {
		changed = false
		for _, phi := range w.loopPhis {
			if w.f.Op(phi) != ir.Phi {
				continue
			}
			if only := w.onlyOperand(phi); only != 0 && w.Allow("trivial-phi", w.f, phi) {
				w.f.Replace(phi, only)
				changed = true
			}
		}
	}
}

func (w *walk) visitCall(v ir.Value) ir.Value {
	f := w.f
	if result := w.foldLibraryCall(v); result != 0 {
		return result
	}
	switch {
	case f.Flags(v)&ir.NoReturn != 0:
		w.cutAfter(v)
	case !f.HasEffect(v) && f.Flags(v)&ir.Fresh == 0 && f.Type(v) != ir.Tuple && f.Type(v) != ir.Void:
		return w.number(v)
	}
	return v
}

// cutAfter ends the block at a call that never returns.
func (w *walk) cutAfter(call ir.Value) {
	f := w.f
	if f.Op(f.Next(call)) == ir.Unreachable || f.Flags(call)&ir.Tail != 0 || !w.Allow("no-return", f, call) {
		return
	}
	f.ClearSuccs(w.block)
	w.removeBlocks(w.dom.Subtree(w.block)[1:])
	for f.Last(w.block) != call {
		f.Remove(f.Last(w.block))
	}
	end := ir.Builder{Func: f, Block: w.block, Loc: f.Loc(call)}
	end.Unreachable()
}

func (w *walk) visitBranch(v ir.Value) {
	f := w.f
	if cond := f.Arg(v, 0); f.Op(cond) == ir.Not {
		w.setArg(v, 0, f.Arg(cond, 0))
		f.SwapSuccs(w.block)
		w.substitute(v)
	}
	foldTerminator(f, w.Scratch, w.block)
}

// location returns what a Load or Store touches.
func (w *walk) location(v ir.Value) analysis.Location { return w.aliases.Location(v) }
