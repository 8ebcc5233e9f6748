// Block layout.
//
// Edges are taken from the most frequent down, and each that can makes its
// target follow its source. The chains that result keep the order of the
// selector's blocks, with cold ones last. A jump that remains is replaced by a
// copy of its target if that is short and leaves by a return or a computed
// jump; each case of a threaded interpreter thus gets its own dispatch.
//
// Code that is to be small ignores frequencies, and saves the most jumps instead.
// Unoptimized code keeps its order, but loses jumps to jumps and tests loops at the bottom.
//
// Needs: allocated machine IR. Cost: n log n in the edges.

package back

import (
	"math"
	"slices"

	"lucc/internal/asm"
	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/ir"
)

// NoBlock is the absence of a machine block.
const NoBlock uint32 = math.MaxUint32

// Facts describe an allocated instruction to the layout.
type Facts uint8

// The facts.
const (
	NeedsFrame Facts = 1 << iota // it may not run ahead of the prologue
	Unique                       // it may not be copied
	Returns                      // it tears down the frame and leaves
	Dispatches                   // it jumps to a computed address
)

const (
	coldFrequency   = mir.EntryFrequency / 100
	maxReturnCopy   = 3  // instructions, each saved register counting as one
	maxDispatchCopy = 16 // instructions
	minProbedFrame  = 4096
	alignGain       = 4 // how much more often a loop must repeat than its padding runs
)

// A Place is a block's position in the code. A block may have several.
type Place struct {
	Block uint32
	// Prologue says that the frame is set up ahead of the block; Framed, that it exists within.
	Prologue, Framed bool

	labeled, aligned bool
	loopBytes        uint8 // roughly, of the loop that starts here, if that fits in a cache line
}

// A Layout orders the blocks of a function.
type Layout struct {
	m         *mir.Func
	generator Generator

	places      []Place
	destination []uint32 // by block: where a jump to it really goes
	blocks      []layoutBlock
	labels      asm.Symbol
	keys        []uint64
	stack       []uint32
	sequence    []uint32
}

type layoutBlock struct {
	rank       uint32 // its position, other things being equal
	next, prev uint32 // in its chain
	otherEnd   uint32 // of its chain, if it is at one end
	place      uint32 // its own, not a copy's
	entries    uint32 // edges into it from reachable blocks, less those that copy it
	backward   uint64 // the frequency of jumps to it from further on
	loopEnd    uint32 // the place of the most frequent of those
	prologue   bool
	framed     bool
	labeled    bool
}

// Label returns the label of a block.
func (l *Layout) Label(block uint32) asm.Symbol { return l.labels + asm.Symbol(block) }

// IsReachable reports whether a block will be emitted.
func (l *Layout) IsReachable(block uint32) bool { return l.blocks[block].entries > 0 }

// IsEnteredOnce reports whether just one edge leads to a block, with no prologue in between.
func (l *Layout) IsEnteredOnce(block uint32) bool {
	return l.blocks[block].entries == 1 && !l.blocks[block].prologue
}

func (l *Layout) arrange(w *Worker) {
	l.m, l.generator = &w.Machine, w.generator
	l.skipJumps(w)
	merged := w.MergeTails && w.Optimize && !w.Func.Has(ir.CallsSetjmp) && l.mergeTails(w)
	l.blocks = dense.Sized(l.blocks, len(l.m.Blocks))
	for b := range l.blocks {
		l.blocks[b] = layoutBlock{rank: uint32(b), prologue: b == 0, framed: true}
		if block := &l.m.Blocks[b]; block.Source == 0 && block.FirstEdge < block.EndEdge { // on an edge, so near where that leads
			l.blocks[b].rank = l.m.Edges[block.FirstEdge].To
		}
	}
	l.countEntries()
	speed := w.Optimize && !w.Func.Has(ir.OptimizeSize)
	probes := w.ProbeStack && w.Frame.Size+w.Frame.Outgoing >= minProbedFrame // which takes a register
	if speed && len(l.blocks) > 1 && !w.Func.Sym.Has(ir.Naked) && !probes && !merged {
		w.wrapper.run(l, w.Frame.Arguments)
		l.countEntries()
	}
	l.sequence = l.sequence[:0]
	if w.Optimize {
		l.generator.Polish()
		l.formChains(speed)
		l.orderChains(speed)
	} else {
		l.keepOrder()
	}
	l.place(speed, (w.Machine.Written & w.generator.Registers().CalleeSaved).Len())
	for _, label := range w.Func.Labels {
		l.blocks[w.labeledBlock(label)].labeled = true
	}
	l.markTargets(speed)
	l.labels = w.Out.NewLabels(len(l.blocks))
}

// jumpTarget returns where a block jumps to, if it ends in a plain jump.
func (l *Layout) jumpTarget(b uint32) uint32 {
	block := &l.m.Blocks[b]
	if l.m.Insts[block.End-1].Op != mir.Jump {
		return NoBlock
	}
	return l.m.Edges[block.FirstEdge].To
}

// skipJumps sends each edge past the blocks that do nothing but jump.
func (l *Layout) skipJumps(w *Worker) {
	m := l.m
	l.destination = dense.Sized(l.destination, len(m.Blocks))
	for b := range m.Blocks {
		block := &m.Blocks[b]
		l.destination[b] = uint32(b)
		marked := w.ProtectBranches && w.Func.IsPinned(ir.Block(block.Source))
		if to := l.jumpTarget(uint32(b)); b > 0 && to != NoBlock && !marked && l.length(uint32(b), 1) == 1 {
			l.destination[b] = NoBlock
		}
	}
	for b := range m.Blocks {
		l.stack = l.stack[:0]
		end := uint32(b)
		for l.destination[end] == NoBlock {
			l.destination[end] = end // so that an empty loop keeps one block
			l.stack = append(l.stack, end)
			end = l.jumpTarget(end)
		}
		for _, skipped := range l.stack {
			l.destination[skipped] = l.destination[end]
		}
	}
	for i := range m.Edges {
		m.Edges[i].To = l.destination[m.Edges[i].To]
	}
}

// length counts the instructions that a block will emit, stopping beyond limit.
func (l *Layout) length(b uint32, limit int) (n int) {
	insts := l.m.InstsOf(&l.m.Blocks[b])
	for i := 0; i < len(insts) && n <= limit; i++ {
		if !IsIdle(l.m, &insts[i]) {
			n++
		}
	}
	return n
}

// IsIdle reports whether an allocated instruction does nothing.
func IsIdle(m *mir.Func, in *mir.Inst) bool {
	if in.Op == mir.Copy {
		operands := m.OperandsOf(in)
		return operands[0].Reg == operands[1].Reg
	}
	return in.Op == mir.Nop
}

func (l *Layout) succs(b uint32) []mir.Edge { return l.m.SuccsOf(&l.m.Blocks[b]) }

// countEntries finds the reachable blocks: those with entries.
func (l *Layout) countEntries() {
	for b := range l.blocks {
		l.blocks[b].entries = 0
	}
	l.blocks[0].entries = 1
	l.stack = append(l.stack[:0], 0)
	for len(l.stack) > 0 {
		b := l.stack[len(l.stack)-1]
		l.stack = l.stack[:len(l.stack)-1]
		for _, edge := range l.succs(b) {
			if l.blocks[edge.To].entries++; l.blocks[edge.To].entries == 1 {
				l.stack = append(l.stack, edge.To)
			}
		}
	}
}

func (l *Layout) facts(b uint32) Facts {
	return l.generator.Describe(&l.m.Insts[l.m.Blocks[b].End-1])
}

func (l *Layout) isCold(b uint32) bool { return l.m.Blocks[b].Frequency < coldFrequency }

// keepOrder lists the blocks as they are, but with a loop's test after its body.
func (l *Layout) keepOrder() {
	for b := range uint32(len(l.blocks)) {
		if l.blocks[b].entries == 0 {
			continue
		}
		if n := len(l.sequence); n > 0 {
			latch := l.sequence[n-1]
			if test := l.jumpTarget(latch); test < latch && l.isTestFor(test, b) && l.sequence[l.blocks[test].place] == test {
				l.sequence[l.blocks[test].place] = NoBlock
				l.sequence = append(l.sequence, test)
			}
		}
		l.blocks[b].place = uint32(len(l.sequence))
		l.sequence = append(l.sequence, b)
	}
	l.sequence = slices.DeleteFunc(l.sequence, func(b uint32) bool { return b == NoBlock })
}

func (l *Layout) isTestFor(test, exit uint32) bool {
	succs := l.succs(test)
	return len(succs) == 2 && (succs[0].To == exit || succs[1].To == exit)
}

func (l *Layout) formChains(speed bool) {
	m := l.m
	l.keys = l.keys[:0]
	for b := range uint32(len(l.blocks)) {
		block := &m.Blocks[b]
		l.blocks[b].next, l.blocks[b].prev, l.blocks[b].otherEnd = NoBlock, NoBlock, b
		if l.blocks[b].entries == 0 || l.facts(b)&Dispatches != 0 {
			continue
		}
		for i := block.FirstEdge; i < block.EndEdge; i++ {
			edge := &m.Edges[i]
			edge.From = b
			gain := edge.Frequency
			switch {
			case !speed:
				gain = l.bytesGained(b, edge.To)
			case l.isCold(b) && !l.isCold(edge.To):
				continue
			case block.EndEdge-block.FirstEdge == 1:
				gain *= 2 // saves an instruction as well as a taken jump
			case l.blocks[edge.To].rank <= l.blocks[b].rank && block.Loop != 0:
				gain /= 2 // a loop that ends in its test needs no jump to enter it
			}
			l.keys = append(l.keys, uint64(^gain)<<32|uint64(i))
		}
	}
	slices.Sort(l.keys)
	for _, key := range l.keys {
		edge := &m.Edges[uint32(key)]
		from, to := &l.blocks[edge.From], &l.blocks[edge.To]
		if from.next == NoBlock && to.prev == NoBlock && from.otherEnd != edge.To {
			head, tail := from.otherEnd, to.otherEnd
			from.next, to.prev = edge.To, edge.From
			l.blocks[head].otherEnd, l.blocks[tail].otherEnd = tail, head
		}
	}
}

// bytesGained ranks an edge for small code: a jump saved counts most, then keeping neighbours together.
func (l *Layout) bytesGained(from, to uint32) uint32 {
	const near = 1 << 24
	a, b := l.blocks[from].rank, l.blocks[to].rank
	gain := near - min(max(a, b)-min(a, b), near)
	if len(l.succs(from)) == 1 {
		gain += 2 * near
	}
	return gain
}

// orderChains lists the blocks, chain by chain.
func (l *Layout) orderChains(speed bool) {
	l.keys = l.keys[:0]
	for head := range uint32(len(l.blocks)) {
		if l.blocks[head].entries == 0 || l.blocks[head].prev != NoBlock {
			continue
		}
		rank, cold := l.blocks[head].rank, head != 0 && speed
		for b := head; b != NoBlock; b = l.blocks[b].next {
			cold = cold && l.isCold(b)
		}
		if cold {
			rank |= 1 << 31
		}
		l.keys = append(l.keys, uint64(rank)<<32|uint64(head))
	}
	slices.Sort(l.keys)
	for _, key := range l.keys {
		for b := uint32(key); b != NoBlock; b = l.blocks[b].next {
			l.sequence = append(l.sequence, b)
		}
	}
}

// place turns the sequence into places, with copies of short blocks if speed matters.
func (l *Layout) place(speed bool, saved int) {
	copies := l.stack[:0] // by position in the sequence
	for i, b := range l.sequence {
		to := l.jumpTarget(b)
		if !speed || to == NoBlock || i+1 < len(l.sequence) && l.sequence[i+1] == to || !l.isWorthCopying(b, to, saved) {
			to = NoBlock
		} else {
			l.blocks[to].entries--
		}
		copies = append(copies, to)
	}
	l.stack, l.places = copies, l.places[:0]
	add := func(b uint32) {
		l.places = append(l.places, Place{Block: b, Prologue: l.blocks[b].prologue, Framed: l.blocks[b].framed})
	}
	for i, b := range l.sequence {
		if l.blocks[b].entries > 0 {
			l.blocks[b].place = uint32(len(l.places))
			add(b)
		}
		if copies[i] != NoBlock {
			add(copies[i])
		}
	}
}

func (l *Layout) isWorthCopying(from, b uint32, saved int) bool {
	var limit int
	switch facts := l.facts(b); {
	case facts&Dispatches != 0:
		limit = maxDispatchCopy
	case facts&Returns == 0 || l.isCold(from):
		return false
	case l.blocks[b].framed:
		limit = maxReturnCopy - saved
	default:
		limit = maxReturnCopy
	}
	if l.blocks[b].prologue || l.length(b, limit) > limit {
		return false
	}
	insts := l.m.InstsOf(&l.m.Blocks[b])
	for i := range insts {
		if l.generator.Describe(&insts[i])&Unique != 0 {
			return false
		}
	}
	return true
}

// markTargets labels the places that jumps go to, and aligns the tops of loops.
func (l *Layout) markTargets(align bool) {
	for i, place := range l.places {
		succs := l.succs(place.Block)
		plain := len(succs) == 1 && l.jumpTarget(place.Block) != NoBlock
		for _, edge := range succs {
			if plain && i+1 < len(l.places) && l.places[i+1].Block == edge.To {
				continue
			}
			to := &l.blocks[edge.To]
			to.labeled = true
			if to.place <= uint32(i) && l.m.Blocks[edge.To].Loop != 0 {
				to.backward += uint64(edge.Frequency)
				if uint64(edge.Frequency)*2 >= to.backward {
					to.loopEnd = uint32(i)
				}
			}
		}
	}
	for b := range l.blocks {
		block := &l.blocks[b]
		if !block.labeled {
			continue
		}
		place := &l.places[block.place]
		place.labeled = true
		if align && block.backward >= mir.EntryFrequency && block.place > 0 {
			var padded uint64
			for _, edge := range l.succs(l.places[block.place-1].Block) {
				if edge.To == uint32(b) {
					padded += uint64(edge.Frequency)
				}
			}
			place.aligned = block.backward >= alignGain*padded
			place.loopBytes = l.estimateLoop(l.places[block.place : block.loopEnd+1])
		}
	}
}

// estimateLoop returns about how many bytes a loop has, or zero if it is longer than a cache line or calls.
func (l *Layout) estimateLoop(places []Place) uint8 {
	const perInst, perBlock = 4, 2
	bytes := 0
	for _, place := range places {
		if bytes += perBlock + perInst*l.length(place.Block, cacheLine/perInst); bytes > cacheLine {
			return 0
		}
		if slices.ContainsFunc(l.m.InstsOf(&l.m.Blocks[place.Block]), func(in mir.Inst) bool { return in.Traits&mir.Calls != 0 }) {
			return 0
		}
	}
	return uint8(bytes)
}
