// Merging the identical tails of blocks.
//
// Two places in allocated code are interchangeable if the same instructions
// follow them and then lead to the same blocks. Each block is read backwards
// into a tree of such tails. Where it has followed an earlier block's path far
// enough, it jumps there instead. Blocks that merge whole make the tails of
// their predecessors equal, which the next round finds.
//
// Needs: allocated machine IR. Cost: linear, for each of a few rounds.

package back

import (
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

const (
	maxTailRounds   = 4
	maxTailOperands = 12
	minExitTail     = 3 // instructions of a tail without successors, where the jump is all extra
)

// A tailKey is an instruction and what follows it: a tail, or else successors.
type tailKey struct {
	inst     mir.Inst
	operands [maxTailOperands]mir.Operand
	rest     uint32 // one more than the index of the next instruction
	succs    [2]uint32
}

// A tailMark says what becomes of the place ahead of an instruction.
type tailMark struct {
	twin      uint32 // one more than the index of the instruction to go to instead
	frequency uint32 // of the jumps that come here
	isTarget  bool
	block     uint32 // that starts here, if it is a target
}

type tailMerger struct {
	m     *mir.Func
	tails map[tailKey]uint32 // gives one more than the index of the first instruction with that key
	marks []tailMark         // by instruction
}

// mergeTails reports whether it merged any.
func (l *Layout) mergeTails(w *Worker) (merged bool) {
	t := &w.tailMerger
	if t.m = l.m; t.tails == nil {
		t.tails = map[tailKey]uint32{}
	}
	for range maxTailRounds {
		l.blocks = dense.Sized(l.blocks, len(l.m.Blocks))
		l.countEntries()
		t.marks = dense.Zeroed(t.marks, len(l.m.Insts))
		found := false
		for b := range uint32(len(l.blocks)) {
			found = l.IsReachable(b) && t.match(&l.m.Blocks[b]) || found
		}
		t.forget()
		if !found {
			break
		}
		t.cutBlocks()
		l.skipJumps(w)
		merged = true
	}
	return merged
}

// forget empties the tree. A large map goes, since clearing it would cost each later function its size.
func (t *tailMerger) forget() {
	const maxKept = 256
	if len(t.tails) > maxKept {
		t.tails = map[tailKey]uint32{}
	}
	clear(t.tails)
}

// match adds a block to the tree, and reports whether it is to jump into another.
func (t *tailMerger) match(block *mir.Block) bool {
	succs := t.m.SuccsOf(block)
	key := tailKey{succs: [2]uint32{NoBlock, NoBlock}}
	if len(succs) > len(key.succs) {
		return false
	}
	for i, edge := range succs {
		key.succs[i] = edge.To
	}
	var length int
	var start, twin uint32
	for i := block.End; i > block.First; i-- {
		in := &t.m.Insts[i-1]
		if IsIdle(t.m, in) {
			continue
		}
		operands := t.m.OperandsOf(in)
		if len(operands) > maxTailOperands {
			break
		}
		key.inst = in.Bare()
		copy(key.operands[:], operands)
		first, known := t.tails[key]
		if known {
			length, start, twin = length+1, i-1, first
		} else {
			t.tails[key], first = i, i
		}
		key = tailKey{rest: first}
	}
	if length < [...]int{minExitTail, 2, 1}[len(succs)] {
		return false
	}
	t.marks[start].twin = twin
	target := &t.marks[twin-1]
	target.isTarget, target.frequency = true, max(target.frequency, block.Frequency)
	return true
}

// cutBlocks starts a block at each target, and ends one at each twin.
func (t *tailMerger) cutBlocks() {
	m := t.m
	count := len(m.Blocks)
	for i := range t.marks {
		if t.marks[i].isTarget {
			t.marks[i].block = uint32(len(m.Blocks))
			m.Blocks = append(m.Blocks, mir.Block{})
		}
	}
	isMarked := func(mark tailMark) bool { return mark.isTarget || mark.twin != 0 }
	for b := range count {
		if block := m.Blocks[b]; slices.ContainsFunc(t.marks[block.First:block.End], isMarked) {
			t.cutBlock(uint32(b))
		}
	}
}

func (t *tailMerger) cutBlock(b uint32) {
	m := t.m
	rest := m.Blocks[b]
	for i := rest.First; i < rest.End; i++ {
		switch mark := t.marks[i]; {
		case mark.twin != 0:
			t.endWithJump(b, rest, i, t.marks[mark.twin-1].block)
			return
		case mark.isTarget:
			t.endWithJump(b, rest, i, mark.block)
			b, rest.First, rest.Source, rest.Frequency = mark.block, i, 0, max(rest.Frequency, mark.frequency)
		}
	}
	m.Blocks[b] = rest
}

// endWithJump makes b a copy of block up to the instruction end, with a jump in place of the rest.
func (t *tailMerger) endWithJump(b uint32, block mir.Block, end, to uint32) {
	m := t.m
	head := m.Insts[block.First:end]
	block.First, block.FirstEdge = uint32(len(m.Insts)), uint32(len(m.Edges))
	m.Insts = append(m.Insts, head...)
	m.Append(mir.Inst{Op: mir.Jump, Loc: m.Insts[end].Loc})
	m.Edges = append(m.Edges, mir.Edge{From: b, To: to, Frequency: block.Frequency})
	block.End, block.EndEdge = uint32(len(m.Insts)), uint32(len(m.Edges))
	m.Blocks[b] = block
}
