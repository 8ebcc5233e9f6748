// Rewriting: a new list of instructions, with the moves that splitting and the
// edges' copies ask for.

package regalloc

import (
	"cmp"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

type rewriter struct {
	source []mir.Inst  // the instructions before rewriting
	blocks []mir.Block // and their blocks
	mover  mover
	widest [mir.NumClasses]uint8

	edgeTransfers []uint32      // by edge: 1 + the index of its first transfer
	critical      []uint32      // edges that need a block
	stores        []move        // after the current instruction
	operands      []mir.Operand // of the current instruction
	names         []mir.Reg     // what each of them was
	impossible    bool
}

func (a *Allocator) rewrite() error {
	f, r := a.f, &a.rewriter
	r.source, f.Insts = f.Insts, dense.Sized(r.source, len(f.Insts)+len(f.Insts)/4)[:0]
	r.blocks = append(r.blocks[:0], f.Blocks...)
	r.mover.cycleSlot, r.mover.borrowSlot, r.widest = mir.NoReg, mir.NoReg, [mir.NumClasses]uint8{}
	r.critical, r.impossible = r.critical[:0], false
	a.sortTransfers()

	pending := a.transfers
	for b := range r.blocks {
		f.Blocks[b].First = uint32(len(f.Insts))
		pending = a.rewriteBlock(uint32(b), pending)
		f.Blocks[b].End = uint32(len(f.Insts))
	}
	for _, e := range r.critical {
		a.splitEdge(e)
	}
	if r.impossible {
		return ErrImpossible
	}
	return nil
}

func (a *Allocator) sortTransfers() {
	slices.SortFunc(a.transfers, func(x, y transfer) int {
		return cmp.Compare(uint64(x.at)<<32|uint64(x.variable), uint64(y.at)<<32|uint64(y.variable))
	})
	r := &a.rewriter
	r.edgeTransfers = dense.Zeroed(r.edgeTransfers, len(a.f.Edges))
	for i, t := range slices.Backward(a.transfers) {
		if t.at&edgeBit != 0 {
			r.edgeTransfers[t.at&^edgeBit] = uint32(i + 1)
		}
	}
}

// rewriteBlock takes the transfers that are still to be made, and returns those left.
func (a *Allocator) rewriteBlock(b uint32, pending []transfer) []transfer {
	r := &a.rewriter
	block := &r.blocks[b]
	if preds := a.preds.of(b); len(preds) == 1 && !a.endsInJump(a.f.Edges[preds[0]].From) {
		r.mover.loc = r.source[block.First].Loc
		a.emitEdge(preds[0])
		if a.options.Check {
			a.checker.delayCopies(a.f, preds[0])
		}
	}
	for i := block.First; i < block.End; i++ {
		r.mover.loc = r.source[i].Loc
		if len(pending) > 0 && pending[0].at == before(i) {
			pending = a.addMovesAt(before(i), pending)
			a.flushMoves(a.insts[i].busy[0])
		}
		if i == block.End-1 {
			a.leaveBlock(b)
		}
		a.rewriteInst(i)
	}
	return pending
}

func (a *Allocator) addMovesAt(at position, transfers []transfer) (rest []transfer) {
	for ; len(transfers) > 0 && transfers[0].at == at; transfers = transfers[1:] {
		t := transfers[0]
		a.rewriter.mover.add(a.orMemory(t.variable, t.to), a.orMemory(t.variable, t.from), t.variable)
	}
	return transfers
}

// addEdgeMoves adds the moves of an edge, and returns the registers that are live after them.
func (a *Allocator) addEdgeMoves(e uint32) mir.RegSet {
	r, edge := &a.rewriter, &a.f.Edges[e]
	if first := r.edgeTransfers[e]; first != 0 {
		a.addMovesAt(along(e), a.transfers[first-1:])
	}
	end, start := writePoint(r.blocks[edge.From].End-1), readPoint(r.blocks[edge.To].First)
	for _, c := range a.f.CopiesOf(edge) {
		if c.To == c.From {
			continue
		}
		from, to := a.placeOf(c.From, end), a.placeOf(c.To, start)
		variable := a.carrier(c.To, c.From, from)
		r.mover.add(to, from, variable)
		if a.variables[c.To].storeAtDef && to.IsPhysical() {
			r.mover.add(a.variables[c.To].slot, from, variable)
		}
	}
	return a.insts[start.inst()].busy[0]
}

// carrier returns the variable that gives a copy its class, size and recipe.
func (a *Allocator) carrier(to, from, fromPlace mir.Reg) mir.Reg {
	if fromPlace == mir.NoReg || !to.IsVirtual() || from.IsVirtual() && a.f.Virtuals[from].Size > a.f.Virtuals[to].Size {
		return from
	}
	return to
}

func (a *Allocator) emitEdge(e uint32) { a.flushMoves(a.addEdgeMoves(e)) }

// leaveBlock emits, ahead of a block's terminator, the moves of the edges that can go there.
func (a *Allocator) leaveBlock(b uint32) {
	r := &a.rewriter
	block := &r.blocks[b]
	for e := block.FirstEdge; e < block.EndEdge; e++ {
		if a.endsInJump(b) {
			a.emitEdge(e)
			continue
		}
		if len(a.preds.of(a.f.Edges[e].To)) == 1 {
			continue
		}
		if a.addEdgeMoves(e); len(r.mover.moves) > 0 && !a.hoistMoves(block, &a.f.Edges[e]) {
			r.critical = append(r.critical, e)
			r.mover.moves = r.mover.moves[:0]
		}
	}
}

// hoistMoves makes the moves of a critical edge ahead of the branch, if they
// harm no other path and cost less there than the jump that they would need.
func (a *Allocator) hoistMoves(block *mir.Block, edge *mir.Edge) bool {
	m, at := &a.rewriter.mover, &a.insts[block.End-1]
	if len(m.moves) > 2 || uint64(len(m.moves))*uint64(block.Frequency) > 4*uint64(edge.Frequency) {
		return false
	}
	var written mir.RegSet
	for _, move := range m.moves {
		class := a.f.Virtuals[move.variable].Class
		if !move.to.IsPhysical() || at.touched().Has(move.to) || int(at.spare[class]) < len(m.moves) {
			return false
		}
		written |= move.to.Set()
	}
	for _, move := range m.moves {
		at.spare[a.f.Virtuals[move.variable].Class]--
	}
	at.busy[0] |= written
	at.busy[1] |= written
	a.flushMoves(at.touched())
	return true
}

// splitEdge puts the moves of a critical edge into a new block.
func (a *Allocator) splitEdge(e uint32) {
	f, r := a.f, &a.rewriter
	edge := f.Edges[e]
	from, to := &r.blocks[edge.From], &r.blocks[edge.To]
	r.mover.loc = r.source[from.End-1].Loc
	f.StartBlock(mir.Block{Frequency: edge.Frequency, Loop: min(from.Loop, to.Loop)})
	a.emitEdge(e)
	f.Append(mir.Inst{Op: mir.Jump, Loc: r.mover.loc})
	edge.From = uint32(len(f.Blocks) - 1)
	f.Edges = append(f.Edges, edge)
	f.EndBlock()
	f.Edges[e].To, f.Edges[e].EndCopy = edge.From, edge.FirstCopy
}
