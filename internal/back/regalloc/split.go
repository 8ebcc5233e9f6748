// Splitting: which pieces of a variable get a register, and which one.

package regalloc

import (
	"slices"
	"sort"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

// A placement is a stretch of a split variable that is in a register.
type placement struct {
	segment
	reg mir.Reg
}

// A position is a place for moves: ahead of an instruction, or on an edge.
type position uint32

const edgeBit position = 1 << 31

func before(inst uint32) position { return position(inst) }
func along(edge uint32) position  { return position(edge) | edgeBit }

// A transfer moves a split variable. NoReg stands for its memory.
type transfer struct {
	at       position
	variable mir.Reg
	to, from mir.Reg
}

// locate returns the register that holds v at p, or NoReg if it is in memory or not placed yet.
func (a *Allocator) locate(v mir.Reg, p point) mir.Reg {
	variable := &a.variables[v]
	if variable.placed.len == 0 {
		return variable.home
	}
	return locateIn(a.placed[variable.placed.first:][:variable.placed.len], p)
}

func locateIn(placed []placement, p point) mir.Reg {
	i := sort.Search(len(placed), func(i int) bool { return placed[i].end > p })
	if i < len(placed) && placed[i].start <= p {
		return placed[i].reg
	}
	return mir.NoReg
}

// split places v piece by piece, without the excluded registers, and reports
// true; or, if that would cost limit or more, does nothing. The registers
// that v demands have been handed to it.
func (a *Allocator) split(v mir.Reg, excluded mir.RegSet, limit int64) bool {
	sp := &a.splitter
	sp.variable, sp.among = v, ^excluded
	sp.pieces, sp.links = sp.pieces[:0], sp.links[:0]
	sp.stamp++
	sp.network.reset()
	a.cutIntoPieces(v)
	a.linkBlocks(v)
	a.priceNetwork(v)
	if sp.network.cut(&a.budget) >= limit {
		return false
	}
	sp.cluster()
	a.chooseRegisters(v)
	a.addTransfers(v)
	return true
}

func (a *Allocator) priceNetwork(v mir.Reg) {
	sp := &a.splitter
	definitions := int64(0)
	a.eachMention(func(m *mention, piece uint32) {
		sp.network.nodes[piece].supply += a.memoryCost(v, m)
		if m.kind&(writes|entering) != 0 {
			definitions += a.weightOf(m)
		}
	})
	for _, link := range sp.links {
		frequency := weight(link.frequency)
		// A store can always move to the definitions, so it never costs more than they do.
		store, load := storeCost*min(frequency, definitions), loadCost*frequency
		if a.isConstant(v) {
			store, load = 0, recomputeCost*frequency
		}
		if link.at&edgeBit != 0 && a.isCritical(uint32(link.at&^edgeBit)) {
			load += jumpCost * frequency
		}
		sp.network.connect(link.from, link.to, store, load)
	}
}

// isCritical reports whether code on an edge needs a block of its own.
func (a *Allocator) isCritical(e uint32) bool {
	edge := &a.f.Edges[e]
	return !a.endsInJump(edge.From) && len(a.preds.of(edge.To)) > 1
}

func (a *Allocator) endsInJump(block uint32) bool { return a.jumps.Has(block) }

func (sp *splitter) inRegister(piece uint32) bool { return sp.network.nodes[piece].inRegister }

func (sp *splitter) leaderOf(i uint32) *piece {
	for sp.pieces[i].leader != i {
		next := &sp.pieces[i].leader
		*next = sp.pieces[*next].leader
		i = *next
	}
	return &sp.pieces[i]
}

// cluster joins linked pieces while some register suits them all. Where none
// does, the value moves between registers, and so the hottest links go first.
func (sp *splitter) cluster() {
	sp.order = sp.order[:0]
	for i, link := range sp.links {
		if sp.inRegister(link.from) && sp.inRegister(link.to) {
			sp.order = dense.Append(sp.order, uint64(^link.frequency)<<32|uint64(i))
		}
	}
	slices.Sort(sp.order)
	for _, key := range sp.order {
		link := &sp.links[uint32(key)]
		x, y := sp.leaderOf(link.from), sp.leaderOf(link.to)
		if common := x.free & y.free; common != 0 {
			x.free, x.wanted, y.leader = common, x.wanted|y.wanted, x.leader
		}
	}
}

func (a *Allocator) chooseRegisters(v mir.Reg) {
	sp, class := &a.splitter, a.f.Virtuals[v].Class
	a.eachMention(func(m *mention, piece uint32) {
		if sp.inRegister(piece) {
			leader := sp.leaderOf(piece)
			a.considerPartner(&leader.preference, m, leader.free)
		} else if m.kind&demands != 0 {
			a.insts[m.inst].spare[class]--
		}
	})
	variable := &a.variables[v]
	variable.placed.first = uint32(len(a.placed))
	for i := range sp.pieces {
		if !sp.inRegister(uint32(i)) {
			variable.inMemory = true
			continue
		}
		piece, leader := &sp.pieces[i], sp.leaderOf(uint32(i))
		if leader.reg == mir.NoReg {
			leader.reg = a.cheapest(class, leader.vacancy)
		}
		piece.reg = leader.reg
		a.occupy(piece.reg, class, piece.segment)
		if last := len(a.placed) - 1; variable.placed.len > 0 && a.placed[last].reg == piece.reg && a.placed[last].end == piece.start {
			a.placed[last].end = piece.end
		} else {
			a.placed = dense.Append(a.placed, placement{piece.segment, piece.reg})
			variable.placed.len++
		}
	}
}

// addTransfers records the moves between pieces. The slot is written either
// after each definition or wherever the value leaves a register, whichever is rarer.
func (a *Allocator) addTransfers(v mir.Reg) {
	sp, variable := &a.splitter, &a.variables[v]
	var definitions, departures int64
	a.eachMention(func(m *mention, piece uint32) {
		if m.kind&(writes|entering) != 0 && sp.inRegister(piece) {
			definitions += a.weightOf(m)
		}
	})
	for _, link := range sp.links {
		if sp.inRegister(link.from) && !sp.inRegister(link.to) {
			departures += weight(link.frequency)
		}
	}
	variable.storeAtDef = variable.inMemory && !a.isConstant(v) && (definitions <= departures || a.f.CallsSetjmp)
	for _, link := range sp.links {
		from, to := sp.pieces[link.from].reg, sp.pieces[link.to].reg
		if from != to && (to != mir.NoReg || !variable.storeAtDef && !a.isConstant(v)) {
			a.transfers = dense.Append(a.transfers, transfer{link.at, v, to, from})
		}
	}
}
