// Cutting a variable's life into pieces: one for each instruction that
// mentions it, and one for each gap between them within a block. Links join
// the pieces that the value flows between.

package regalloc

import (
	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

type splitter struct {
	variable mir.Reg
	among    mir.RegSet // the registers that it may use
	pieces   []piece
	links    []link
	network  network // a node for each piece
	order    []uint64

	blocks    []blockPieces
	redefined []mir.Reg // by edge: the latest variable that a copy on it was found to define
	stamp     uint32
}

type piece struct {
	segment
	vacancy           // of its whole cluster, if it leads one
	preference        // likewise; in the end, its register
	leader     uint32 // of its cluster
}

// A link carries the value from one piece to the next.
type link struct {
	from, to  uint32
	frequency uint32
	at        position
}

// blockPieces names the piece that covers a block's last point, if stamp is current.
type blockPieces struct{ stamp, last uint32 }

func (sp *splitter) begin(f *mir.Func) {
	sp.blocks = dense.Zeroed(sp.blocks, len(f.Blocks))
	sp.redefined = dense.Zeroed(sp.redefined, len(f.Edges))
	sp.stamp = 0
}

// cutIntoPieces makes the pieces of v, and the links within blocks.
func (a *Allocator) cutIntoPieces(v mir.Reg) {
	next := a.variables[v].mentions
	for _, s := range a.segmentsOf(v) {
		for start := s.start; start < s.end; {
			b := a.insts[start.inst()].block
			end := min(s.end, a.endOf(b)+1)
			next = a.cutWithinBlock(b, segment{start, end}, next)
			if end > a.endOf(b) {
				a.splitter.blocks[b] = blockPieces{a.splitter.stamp, uint32(len(a.splitter.pieces) - 1)}
			}
			start = end
		}
	}
}

// cutWithinBlock cuts s, whose mentions start at next, and returns the first mention after it.
func (a *Allocator) cutWithinBlock(b uint32, s segment, next uint32) uint32 {
	block := &a.f.Blocks[b]
	shunned := a.shuns(a.splitter.variable, block.Loop)
	for start := s.start; start < s.end; {
		for next != 0 && a.mentions[next].onEdge() {
			next = a.mentions[next].next
		}
		end := s.end
		if m := &a.mentions[next]; next != 0 && m.inst == start.inst() {
			end, next = min(end, readPoint(m.inst+1)), m.next
		} else if next != 0 && firstPoint(m) < end {
			end = readPoint(m.inst)
		}
		index := a.addPiece(segment{start, end}, shunned)
		if start != s.start {
			a.splitter.links = dense.Append(a.splitter.links, link{index - 1, index, block.Frequency, before(start.inst())})
		}
		start = end
	}
	return next
}

// firstPoint returns where a mention first needs its variable.
func firstPoint(m *mention) point {
	if m.kind&(reads|entering) != 0 {
		return readPoint(m.inst)
	}
	return writePoint(m.inst)
}

func (a *Allocator) addPiece(s segment, shunned bool) uint32 {
	sp := &a.splitter
	class := a.f.Virtuals[sp.variable].Class
	added := piece{segment: s, leader: uint32(len(sp.pieces))}
	if !shunned {
		added.free = sp.among & a.usable[class]
		a.narrow(&added.vacancy, class, s)
	}
	sp.pieces = dense.Append(sp.pieces, added)
	sp.network.nodes = dense.Append(sp.network.nodes, node{sink: added.free == 0})
	return added.leader
}

// linkBlocks adds a link for each edge that v flows along. It does not flow
// along one that gives it a new value.
func (a *Allocator) linkBlocks(v mir.Reg) {
	sp := &a.splitter
	for m := range a.mentionsOf(v) {
		if m.kind&entering != 0 {
			sp.redefined[m.edge] = v
		}
	}
	for i := range sp.pieces {
		start := sp.pieces[i].start
		b := a.insts[start.inst()].block
		if start != a.startOf(b) {
			continue
		}
		for _, e := range a.preds.of(b) {
			edge := &a.f.Edges[e]
			if from := sp.blocks[edge.From]; from.stamp == sp.stamp && sp.redefined[e] != v {
				sp.links = dense.Append(sp.links, link{from.last, uint32(i), edge.Frequency, along(e)})
			}
		}
	}
}

// eachMention calls visit for each mention of the variable, with the piece that holds it.
func (a *Allocator) eachMention(visit func(m *mention, piece uint32)) {
	sp := &a.splitter
	piece := uint32(0)
	for m := range a.mentionsOf(sp.variable) {
		for sp.pieces[piece].end <= firstPoint(m) {
			piece++
		}
		visit(m, piece)
	}
}
