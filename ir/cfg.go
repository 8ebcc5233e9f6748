// Changing the control-flow graph. Each edge knows its index at both ends,
// so a change costs only the phis that it touches.

package ir

// AddEdge appends a successor to from. The caller appends an operand to each phi of to.
func (f *Func) AddEdge(from, to Block, weight uint32) {
	f.epoch++
	source, target := &f.blocks[from], &f.blocks[to]
	succ := Edge{Block: to, Index: int32(target.preds.len), Weight: weight}
	pred := Edge{Block: from, Index: int32(source.succs.len)}
	source.succs = f.edges.push(source.succs, succ)
	target.preds = f.edges.push(target.preds, pred)
}

// Redirect sends successor i of from to another block, as its last
// predecessor. The caller appends an operand to each phi of to.
// The old target's last predecessor takes the place that the edge had.
func (f *Func) Redirect(from Block, i int, to Block) {
	f.detach(f.Succs(from)[i])
	target := &f.blocks[to]
	index := int32(target.preds.len)
	target.preds = f.edges.push(target.preds, Edge{Block: from, Index: int32(i)})
	succ := &f.Succs(from)[i]
	succ.Block, succ.Index = to, index
}

// detach removes a successor edge from its target's predecessors and phis.
func (f *Func) detach(succ Edge) {
	f.epoch++
	preds := f.Preds(succ.Block)
	last := len(preds) - 1
	if int(succ.Index) != last {
		moved := preds[last]
		preds[succ.Index] = moved
		f.Succs(moved.Block)[moved.Index].Index = succ.Index
	}
	f.blocks[succ.Block].preds.len--
	for phi := range f.Phis(succ.Block) {
		in := &f.insts[phi]
		args := f.rawArgs(in)
		args[succ.Index] = args[last]
		in.args[1]--
	}
}

// RemoveSuccs removes the successors of b for which drop holds, and keeps
// the others in order. The caller makes the terminator agree.
func (f *Func) RemoveSuccs(b Block, drop func(i int) bool) {
	succs, kept := f.Succs(b), 0
	for i := range succs {
		succ := succs[i]
		if drop(i) {
			f.detach(succ)
			continue
		}
		succs[kept] = succ
		f.Preds(succ.Block)[succ.Index].Index = int32(kept)
		kept++
	}
	f.blocks[b].succs.len = uint32(kept)
}

// JumpTo turns the terminator of b into a Jump to its successor i.
func (f *Func) JumpTo(b Block, i int) {
	f.RemoveSuccs(b, func(j int) bool { return j != i })
	f.Rewrite(f.Last(b), Jump, 0)
}

// ClearSuccs removes every edge out of b.
func (f *Func) ClearSuccs(b Block) { f.RemoveSuccs(b, func(int) bool { return true }) }

// SwapSuccs exchanges the two successors of a Branch. The caller negates the condition.
func (f *Func) SwapSuccs(b Block) {
	succs := f.Succs(b)
	succs[0], succs[1] = succs[1], succs[0]
	f.adoptSuccs(b)
}

// adoptSuccs points the far end of each edge out of b back at b.
func (f *Func) adoptSuccs(b Block) {
	f.epoch++
	for i, succ := range f.Succs(b) {
		f.Preds(succ.Block)[succ.Index] = Edge{Block: b, Index: int32(i)}
	}
}

// RemoveBlock deletes b, its instructions and the edges out of it. Its
// predecessors, and the users of its values, must be removed too.
func (f *Func) RemoveBlock(b Block) {
	f.epoch++
	f.ClearSuccs(b)
	blk := &f.blocks[b]
	for v := blk.first; v != 0; v = f.insts[v].next {
		f.insts[v].op, f.insts[v].block = Invalid, 0
	}
	blk.first, blk.last, blk.removed = 0, 0, true
}

// SplitEdge puts a new block on successor edge i of from, and returns it.
// Every edge keeps its index.
func (f *Func) SplitEdge(from Block, i int) Block {
	middle := f.NewBlock()
	succ := f.Succs(from)[i]
	blk := &f.blocks[middle]
	blk.preds = f.edges.push(span{}, Edge{Block: from, Index: int32(i)})
	blk.succs = f.edges.push(span{}, Edge{Block: succ.Block, Index: succ.Index})
	f.Succs(from)[i] = Edge{Block: middle, Weight: succ.Weight}
	f.adoptSuccs(middle)
	build := Builder{Func: f, Block: middle, Loc: f.Loc(f.Last(from))}
	build.Emit(Jump, Void, 0)
	return middle
}

// SplitBefore moves v, all that follows it and the block's successors into a
// new block, which it returns. The old block is left without a terminator.
// The cost is the number of instructions moved, so split from the end backwards.
func (f *Func) SplitBefore(v Value) Block {
	tail := f.NewBlock()
	head := f.Block(v)
	f.moveTail(head, v, tail)
	return tail
}

// Absorb appends to b its only successor, whose only predecessor is b.
func (f *Func) Absorb(b Block) {
	next := f.Succs(b)[0].Block
	for phi := range f.Phis(next) {
		f.Replace(phi, f.Arg(phi, 0))
	}
	f.Remove(f.Last(b))
	f.moveTail(next, f.First(next), b)
	f.blocks[next] = block{removed: true}
}

// moveTail moves first, all that follows it and the successors from one block to the end of another.
func (f *Func) moveTail(from Block, first Value, to Block) {
	source, target := &f.blocks[from], &f.blocks[to]
	for v := first; v != 0; v = f.insts[v].next {
		f.insts[v].block = to
	}
	last := source.last
	if source.last = f.insts[first].prev; source.last == 0 {
		source.first = 0
	} else {
		f.insts[source.last].next = 0
	}
	if f.insts[first].prev = target.last; target.last == 0 {
		target.first = first
	} else {
		f.insts[target.last].next = first
	}
	target.last = last
	target.succs, source.succs = source.succs, span{}
	f.adoptSuccs(to)
}
