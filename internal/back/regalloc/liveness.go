// Live segments, one variable at a time.
//
// A walk up from the uses marks the blocks where the variable is live, so the
// cost is the size of the answer, and no set per block is needed.

package regalloc

import (
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

type liveness struct {
	marks   []blockMarks
	pending []uint32 // live-in blocks whose predecessors are yet to be marked
	blocks  []uint32 // all that were marked
}

// blockMarks name the variable that each fact last held for.
type blockMarks struct{ seen, liveIn, liveOut, defines mir.Reg }

func (a *Allocator) segmentsOf(v mir.Reg) []segment {
	s := a.variables[v].segments
	return a.segments[s.first : s.first+s.len]
}

func (a *Allocator) findSegments() {
	a.liveness.marks = dense.Zeroed(a.liveness.marks, len(a.f.Blocks))
	for v := mir.FirstVirtual; int(v) < len(a.variables); v++ {
		variable := &a.variables[v]
		if !variable.defined {
			continue
		}
		variable.segments.first = uint32(len(a.segments))
		if block, ok := a.onlyBlock(v); ok {
			a.addSegments(v, block, variable.mentions, false, false)
		} else if !a.options.Quick && a.budget > 0 {
			a.addGlobalSegments(v)
		}
		variable.segments.cap = variable.segments.len
	}
}

// onlyBlock returns the block within which v is born and dies, if there is one.
func (a *Allocator) onlyBlock(v mir.Reg) (uint32, bool) {
	first := &a.mentions[a.variables[v].mentions]
	last := first
	for last.next != 0 {
		last = &a.mentions[last.next]
	}
	block := a.insts[first.inst].block
	return block, first.kind&(reads|leaving) == 0 && block == a.insts[last.inst].block
}

func (a *Allocator) addGlobalSegments(v mir.Reg) {
	live := &a.liveness
	live.blocks = live.blocks[:0]
	for m := range a.mentionsOf(v) {
		block := a.insts[m.inst].block
		marks := live.visit(v, block)
		if m.kind&(reads|leaving) != 0 {
			live.use(v, block)
		}
		if m.kind&(writes|entering) != 0 {
			marks.defines = v
		}
	}
	for len(live.pending) > 0 {
		block := live.pending[len(live.pending)-1]
		live.pending = live.pending[:len(live.pending)-1]
		for _, e := range a.preds.of(block) {
			from := a.f.Edges[e].From
			live.visit(v, from).liveOut = v
			live.use(v, from)
			a.budget -= 4
		}
	}
	live.sortBlocks(v)
	next := a.variables[v].mentions
	for _, block := range live.blocks {
		marks := &live.marks[block]
		next = a.addSegments(v, block, next, marks.liveIn == v, marks.liveOut == v)
	}
}

func (l *liveness) visit(v mir.Reg, block uint32) *blockMarks {
	marks := &l.marks[block]
	if marks.seen != v {
		marks.seen = v
		l.blocks = append(l.blocks, block)
	}
	return marks
}

// use makes v live into a block, unless a definition there has been marked.
func (l *liveness) use(v mir.Reg, block uint32) {
	if marks := &l.marks[block]; marks.defines != v && marks.liveIn != v {
		marks.liveIn = v
		l.pending = append(l.pending, block)
	}
}

// sortBlocks orders the marked blocks. They mostly lie together, and then a scan is quicker.
func (l *liveness) sortBlocks(v mir.Reg) {
	low, high := slices.Min(l.blocks), slices.Max(l.blocks)
	if int(high-low) > 16*len(l.blocks) {
		slices.Sort(l.blocks)
		return
	}
	l.blocks = l.blocks[:0]
	for block := low; block <= high; block++ {
		if l.marks[block].seen == v {
			l.blocks = append(l.blocks, block)
		}
	}
}

// addSegments appends v's segments within a block, where its mentions start
// at next. It returns the first mention beyond the block.
func (a *Allocator) addSegments(v mir.Reg, b, next uint32, liveIn, liveOut bool) uint32 {
	block := &a.f.Blocks[b]
	open := segment{readPoint(block.First), readPoint(block.First)}
	if liveIn {
		open.end++
	}
	for ; next != 0 && a.mentions[next].inst < block.End; next = a.mentions[next].next {
		m := &a.mentions[next]
		switch {
		case m.kind&(lingers|leaving) != 0:
			open.end = readPoint(m.inst + 1)
		case m.kind&(reads|entering) != 0:
			open.end = writePoint(m.inst)
		}
		if m.kind&writes != 0 {
			a.addSegment(v, open)
			open = segment{writePoint(m.inst), readPoint(m.inst + 1)}
		}
	}
	if liveOut {
		open.end = readPoint(block.End)
	}
	a.addSegment(v, open)
	return next
}

func (a *Allocator) addSegment(v mir.Reg, s segment) {
	own := &a.variables[v].segments
	switch {
	case s.start == s.end:
	case own.len > 0 && a.segments[len(a.segments)-1].end >= s.start:
		a.segments[len(a.segments)-1].end = s.end
	default:
		a.segments = dense.Append(a.segments, s)
		own.len++
	}
}
