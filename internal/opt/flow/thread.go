// Jump threading.
//
// If the outcome of a branch or switch is fixed on some path into it, the
// path gets its own copy of the last few blocks, ending in a plain jump. The
// search goes backwards from the test, through phis, for a constant or for an
// earlier test of the same value. All paths are planned on the unchanged
// function, then copied, and SSA form is repaired once.
//
// A path through a loop's header would give the loop a second entry. That is
// allowed only for a switch on a state variable, where it saves an indirect jump.
//
// Cost: linear in edges; each path is short and its search bounded.

package flow

import (
	"cmp"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/opt/duplicate"
	"lucc/ir"
)

const (
	maxPathBlocks   = 4
	maxPathSize     = 10  // instructions copied for one path
	maxStateSize    = 24  // likewise, round a state machine
	maxStates       = 100 // successors of a switch that is threaded round its loop
	minThreadBudget = 100 // instructions that any function may grow by
)

// A path leads to a test. It is kept backwards: edges[0] enters the block of
// the test, and each is given as a predecessor of the block before it in the list.
type path struct {
	blocks [maxPathBlocks]ir.Block
	edges  [maxPathBlocks]ir.Edge
	length int
}

// A thread is a path on which the test goes to successor outcome.
type thread struct {
	path
	outcome int
	size    int
}

type threader struct {
	*Scratch
	f   *ir.Func
	dom *ir.Dominators

	path    path
	awaited ir.Block // holds a phi that the last evaluation stopped at
	threads []thread

	cloner   ir.Cloner
	repairer duplicate.Repairer
	incoming []ir.Value
}

// ThreadJumps lets the paths that decide a test bypass it.
func ThreadJumps(f *ir.Func, s *Scratch) bool {
	if f.Has(ir.CallsSetjmp) {
		return false
	}
	t := &s.threader
	t.Scratch, t.f, t.dom = s, f, s.Reachable(f)
	t.threads = t.threads[:0]
	for _, b := range t.dom.Blocks {
		if op := f.Op(f.Last(b)); (op == ir.Branch || op == ir.Switch) && f.Op(f.Arg(f.Last(b), 0)) != ir.Const {
			t.path = path{}
			t.search(b, 0)
		}
	}
	if len(t.threads) == 0 {
		return false
	}
	s.loops.Compute(f, &t.dom.Order)
	t.threads = slices.DeleteFunc(t.threads, func(th thread) bool { return !t.isWorthwhile(&th) })
	return t.apply()
}

// search extends the path backwards by block b, and tries each edge into that.
func (t *threader) search(b ir.Block, size int) {
	f, p := t.f, &t.path
	for v := f.Prev(f.Last(b)); v != 0 && f.Op(v) != ir.Phi; v = f.Prev(v) {
		// Free instructions still take time to copy.
		if size += max(analysis.Size(f, v), 1); size > maxStateSize {
			return
		}
	}
	step := p.length
	if step > 0 {
		size += analysis.Size(f, f.Last(b))
	}
	p.blocks[step] = b
	p.length++
	preds := f.Preds(b)
	for _, pred := range preds {
		from := pred.Block
		if slices.Contains(p.blocks[:p.length], from) {
			continue
		}
		p.edges[step] = pred
		if outcome, ok := t.outcome(); ok {
			if len(preds) > 1 {
				t.threads = append(t.threads, thread{path: *p, outcome: outcome, size: size})
			}
			continue
		}
		isPlain := f.Op(f.Last(from)) == ir.Jump || f.Op(f.Last(from)) == ir.Branch
		if p.length < maxPathBlocks && isPlain && t.leadsTo(from, t.awaited) {
			t.search(from, size)
		}
	}
	p.length--
	p.blocks[step], p.edges[step] = 0, ir.Edge{}
}

// leadsTo reports whether going back from b reaches block goal before any other join.
func (t *threader) leadsTo(b, goal ir.Block) bool {
	for steps := t.path.length; goal != 0 && steps < maxPathBlocks; steps++ {
		if b == goal {
			return true
		}
		preds := t.f.Preds(b)
		if len(preds) != 1 {
			break
		}
		b = preds[0].Block
	}
	return false
}

// isWorthwhile weighs a thread's size, and what it does to the loops.
func (t *threader) isWorthwhile(th *thread) bool {
	f, test := t.f, th.blocks[0]
	target, limit := f.Succs(test)[th.outcome].Block, maxPathSize
	for i, b := range th.blocks[:th.length] {
		if l := t.loops.Of(b); t.loops.IsHeader(b) && (t.loops.Contains(l, target) || t.branchesWithin(th, i, l)) {
			isStateMachine := f.Op(f.Last(test)) == ir.Switch && len(f.Succs(test)) <= maxStates
			if !isStateMachine || f.Has(ir.OptimizeSize) {
				return false
			}
			limit = maxStateSize
		}
	}
	if f.Has(ir.OptimizeSize) {
		limit = 2
	}
	return th.size <= limit && !slices.Contains(th.blocks[:th.length], target)
}

// branchesWithin reports whether a branch on a thread, from a step onwards, can leave it for a block of l.
func (t *threader) branchesWithin(th *thread, step int, l analysis.Loop) bool {
	for _, edge := range th.edges[:step] {
		if succs := t.f.Succs(edge.Block); len(succs) == 2 && t.loops.Contains(l, succs[1-edge.Index].Block) {
			return true
		}
	}
	return false
}

// route orders threads so that those which differ only in how they are entered are equal.
func route(a, b thread) int {
	inner := func(a, b ir.Edge) int { return cmp.Compare(a.Index, b.Index) }
	return cmp.Or(
		slices.Compare(a.blocks[:], b.blocks[:]),
		cmp.Compare(a.outcome, b.outcome),
		slices.CompareFunc(a.edges[:a.length-1], b.edges[:b.length-1], inner),
	)
}

// apply makes one copy for each route, and sends that route's threads to it.
func (t *threader) apply() (changed bool) {
	f := t.f
	slices.SortStableFunc(t.threads, route)
	t.repairer.Begin(f)
	budget := minThreadBudget + f.NumValues()/4
	var start ir.Block // of the present route's copy
	for i := range t.threads {
		th := &t.threads[i]
		if i > 0 && route(*th, t.threads[i-1]) != 0 {
			start = 0
		}
		if !t.isIntact(th) || start == 0 && th.size > budget || !t.Allow("thread-jump", f, f.Last(th.blocks[0])) {
			continue
		}
		if t.Gate.Recording() {
			t.Gate.Describe("one path decides this test, and now bypasses it")
		}
		if start == 0 {
			start = t.copyPath(th)
			budget -= th.size
		}
		t.enter(th, start)
		changed = true
	}
	t.repairer.Repair(f, t.Scratch.Scratch)
	return changed
}

// isIntact reports whether no other thread has taken an edge of this one.
func (t *threader) isIntact(th *thread) bool {
	for i, edge := range th.edges[:th.length] {
		if t.f.Succs(edge.Block)[edge.Index].Block != th.blocks[i] {
			return false
		}
	}
	return true
}

// copyPath copies the blocks of a thread, and returns the first, which has no predecessors yet.
func (t *threader) copyPath(th *thread) ir.Block {
	f := t.f
	t.cloner.Begin(f, f)
	start := f.NewBlock()
	at := f.AtEnd(start)
	t.incoming = t.incoming[:0]
	for i := th.length - 1; i >= 0; i-- {
		b := th.blocks[i]
		t.copyBlock(b, &at)
		at.Loc = f.Loc(f.Last(b))
		if i == 0 {
			at.Emit(ir.Jump, ir.Void, 0)
			t.copyEdge(at.Block, f.Succs(b)[th.outcome])
			break
		}
		t.cloner.Inst(f.Last(b), &at)
		next, onward := f.NewBlock(), int(th.edges[i-1].Index)
		for j := range f.Succs(b) {
			if j == onward {
				f.AddEdge(at.Block, next, f.Succs(b)[j].Weight)
			} else {
				t.copyEdge(at.Block, f.Succs(b)[j])
			}
		}
		t.takeIncoming(f.Succs(b)[onward], t.cloner.Value)
		at.MoveTo(next)
	}
	return start
}

// copyEdge leads from a copied block to where one of the original's edges goes.
func (t *threader) copyEdge(from ir.Block, succ ir.Edge) {
	t.takeIncoming(succ, t.cloner.Value)
	t.f.AddEdge(from, succ.Block, succ.Weight)
	t.addIncoming(succ.Block)
}

// takeIncoming sets incoming to what stands for the phi operands of a successor edge.
func (t *threader) takeIncoming(succ ir.Edge, standIn func(ir.Value) ir.Value) {
	t.incoming = t.incoming[:0]
	for phi := range t.f.Phis(succ.Block) {
		t.incoming = append(t.incoming, standIn(t.f.Arg(phi, int(succ.Index))))
	}
}

// copyBlock copies all of b but its terminator. Each phi takes its operand, if any, from incoming.
func (t *threader) copyBlock(b ir.Block, at *ir.Builder) {
	f, incoming := t.f, t.incoming
	for v := f.First(b); v != f.Last(b); v = f.Next(v) {
		if f.Op(v) == ir.Phi {
			count := min(len(incoming), 1)
			t.cloner.Map(v, at.Emit(ir.Phi, f.Type(v), 0, incoming[:count]...))
			incoming = incoming[count:]
		} else {
			t.cloner.Inst(v, at)
		}
		t.repairer.Add(f, v, t.cloner.Value(v))
	}
}

// enter sends a thread's first edge to the copy of its path.
func (t *threader) enter(th *thread, start ir.Block) {
	f, edge := t.f, th.edges[th.length-1]
	t.takeIncoming(f.Succs(edge.Block)[edge.Index], f.Resolve)
	f.Redirect(edge.Block, int(edge.Index), start)
	t.addIncoming(start)
}

func (t *threader) addIncoming(b ir.Block) {
	i := 0
	for phi := range t.f.Phis(b) {
		t.f.AddArg(phi, t.incoming[i])
		i++
	}
}
