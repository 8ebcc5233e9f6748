// The pieces of a slot that is being promoted.

package opt

import (
	"cmp"
	"slices"
	"sort"

	"lucc/internal/dense"
	"lucc/ir"
)

// A piece is a part of a slot that becomes one variable.
type piece struct {
	offset int64
	typ    ir.Type

	// While its uses are rewritten: its value in the latest block that touched it.
	block   ir.Block
	value   ir.Value
	written bool

	defs, reads uint32 // lists in promoter.events
}

func (pc *piece) end() int64 { return pc.offset + pc.typ.Size() }

// A pieceEvent is a piece's value at the end of a block, or a stand-in for that at its start.
type pieceEvent struct {
	block ir.Block
	value ir.Value
	next  uint32
}

// Limits on the pieces of one slot. Each costs a load and a store in every Copy,
// and one that only carries bytes from one Copy to another costs a register too.
const (
	maxPieces       = 256
	maxCopiedPieces = 24
	maxGapPieces    = 4
)

func (use *slotUse) isScalar() bool { return use.op == ir.Load || use.op == ir.Store }

func (use *slotUse) isBulk() bool { return ir.Copy <= use.op && use.op <= ir.Fill }

// cutPieces divides the slot, and reports whether it can be promoted so.
func (p *promoter) cutPieces() bool {
	p.pieces, p.sorted = p.pieces[:0], p.sorted[:0]
	var copiedFrom, copiedTo int64 = maxPromotedSize, 0
	hasBulk, hasCopy, isCopiedInto := false, false, false
	for i := range p.accesses {
		use := &p.accesses[i]
		hasBulk = hasBulk || use.isBulk()
		isCopiedInto = isCopiedInto || use.isBulk() && use.writes && use.op != ir.Fill
		if use.isBulk() && !use.writes {
			copiedFrom, copiedTo = min(copiedFrom, int64(use.offset)), max(copiedTo, int64(use.offset+use.size))
			hasCopy = true
		}
		if n := len(p.sorted); use.isScalar() &&
			(n == 0 || use.offset != p.sorted[n-1].offset || use.typ != p.sorted[n-1].typ || use.writes && !p.sorted[n-1].writes) {
			p.sorted = append(p.sorted, *use)
		}
	}
	slices.SortStableFunc(p.sorted, func(a, b slotUse) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(b.size, a.size)) })

	// Bytes that no Load or Store touches matter only if they are copied out.
	gaps, done := 0, int64(0)
	fillGap := func(end int64) {
		before := len(p.pieces)
		p.addIntegers(max(done, copiedFrom), min(end, copiedTo))
		gaps += len(p.pieces) - before
	}
	for rest := p.sorted; len(rest) > 0; {
		count, end := overlapping(rest)
		fillGap(int64(rest[0].offset))
		p.cutCluster(rest[:count], end)
		rest, done = rest[count:], end
	}
	fillGap(maxPromotedSize)
	if len(p.pieces) > maxPieces || hasCopy && (len(p.pieces) > maxCopiedPieces || isCopiedInto && gaps > maxGapPieces) {
		return false
	}
	return len(p.sorted) <= 1 && !hasBulk || p.fitsPieces()
}

// overlapping returns how many of the sorted accesses form one cluster with the first, and where that ends.
func overlapping(sorted []slotUse) (count int, end int64) {
	for i, use := range sorted {
		if i > 0 && int64(use.offset) >= end {
			return i, end
		}
		end = max(end, int64(use.offset+use.size))
	}
	return len(sorted), end
}

func (p *promoter) addIntegers(from, to int64) {
	for from < to {
		t := chunk(from, to-from)
		p.pieces = append(p.pieces, piece{offset: from, typ: t})
		from += t.Size()
	}
}

// cutCluster cuts where stores begin and end, so that each store replaces whole
// pieces. A pointer or vector that spans the cluster stays whole, though.
func (p *promoter) cutCluster(cluster []slotUse, end int64) {
	start := int64(cluster[0].offset)
	p.cuts = append(p.cuts[:0], start, end)
	for _, use := range cluster {
		if int64(use.size) == end-start && (use.typ == ir.Ptr || use.typ.IsVector()) {
			p.pieces = append(p.pieces, piece{offset: start, typ: use.typ})
			return
		}
		if use.writes {
			p.cuts = append(p.cuts, int64(use.offset), int64(use.offset+use.size))
		}
	}
	slices.Sort(p.cuts)
	cuts := slices.Compact(p.cuts)
	for i, from := range cuts[:len(cuts)-1] {
		var t ir.Type
		for ; len(cluster) > 0 && int64(cluster[0].offset) <= from; cluster = cluster[1:] {
			if use := &cluster[0]; int64(use.offset) == from && int64(use.size) == cuts[i+1]-from && (t == ir.Void || t.IsInt()) {
				t = use.typ
			}
		}
		if t == ir.Void {
			p.addIntegers(from, cuts[i+1])
		} else {
			p.pieces = append(p.pieces, piece{offset: from, typ: t})
		}
	}
}

// fitsPieces reports whether every access can be expressed in the pieces.
func (p *promoter) fitsPieces() bool {
	fits := true
	check := func(offset int64, t ir.Type) {
		if pc := &p.pieces[p.pieceAt(offset)]; offset+t.Size() <= pc.end() {
			fits = fits && canExtract(pc.typ, offset-pc.offset, t)
			return
		}
		p.eachOverlap(offset, t.Size(), func(pc *piece, at int64, part ir.Type) {
			fits = fits && canExtract(pc.typ, at-pc.offset, part) && canExtract(t, at-offset, part)
		})
	}
	for _, use := range p.sorted {
		check(int64(use.offset), use.typ)
	}
	for i := range p.accesses {
		if use := &p.accesses[i]; use.isBulk() {
			isConstant := p.f.Op(p.f.Arg(use.inst, 1)) == ir.Const
			p.eachPart(use, func(offset int64, t ir.Type) {
				check(offset, t)
				fits = fits && (use.op != ir.Fill || t.Size() <= 8 || isConstant && t.Size() <= 16)
			})
		}
	}
	return fits
}

// pieceAt returns the index of the first piece that ends after offset.
func (p *promoter) pieceAt(offset int64) int {
	if len(p.pieces) == 1 && offset < p.pieces[0].end() {
		return 0
	}
	return sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].end() > offset })
}

// eachOverlap divides a range of bytes into typed parts that each lie within one piece.
func (p *promoter) eachOverlap(offset, size int64, visit func(pc *piece, at int64, part ir.Type)) {
	for i := p.pieceAt(offset); i < len(p.pieces) && p.pieces[i].offset < offset+size; i++ {
		pc := &p.pieces[i]
		from, to := max(offset, pc.offset), min(offset+size, pc.end())
		if to-from == pc.typ.Size() {
			visit(pc, from, pc.typ)
			continue
		}
		for from < to {
			t := chunk(from-pc.offset, to-from)
			visit(pc, from, t)
			from += t.Size()
		}
	}
}

func (p *promoter) eachPart(use *slotUse, visit func(offset int64, t ir.Type)) {
	p.eachOverlap(int64(use.offset), int64(use.size), func(_ *piece, at int64, part ir.Type) { visit(at, part) })
}

// read returns the value of type t at an offset in the slot.
func (p *promoter) read(offset int64, t ir.Type) ir.Value {
	if pc := &p.pieces[p.pieceAt(offset)]; offset+t.Size() <= pc.end() {
		return p.extract(p.get(pc), offset-pc.offset, t)
	}
	result := p.f.Poison(t)
	if !t.IsVector() {
		result = p.f.Poison(ir.IntOfSize(t.Size()))
	}
	p.eachOverlap(offset, t.Size(), func(pc *piece, at int64, part ir.Type) {
		result = p.insert(result, at-offset, p.extract(p.get(pc), at-pc.offset, part))
	})
	return p.reinterpret(result, t)
}

// write puts a value at an offset in the slot.
func (p *promoter) write(offset int64, value ir.Value) {
	put := func(pc *piece, at int64, part ir.Value) {
		if p.f.Type(part).Size() == pc.typ.Size() {
			p.set(pc, p.reinterpret(part, pc.typ))
		} else {
			p.set(pc, p.insert(p.get(pc), at-pc.offset, part))
		}
	}
	size := p.f.Type(value).Size()
	if pc := &p.pieces[p.pieceAt(offset)]; offset+size <= pc.end() {
		put(pc, offset, value)
		return
	}
	p.eachOverlap(offset, size, func(pc *piece, at int64, part ir.Type) { put(pc, at, p.extract(value, at-offset, part)) })
}

// get returns the value of a piece where the editor stands.
func (p *promoter) get(pc *piece) ir.Value {
	if pc.block != p.Block {
		p.expose(pc, p.Unary(ir.Freeze, 0, p.f.Poison(pc.typ)))
	}
	return p.f.Resolve(pc.value)
}

// expose makes an instruction stand for the piece's value at the start of the current block.
func (p *promoter) expose(pc *piece, standIn ir.Value) {
	p.leaveBlock(pc)
	pc.block, pc.value = p.Block, standIn
	pc.reads = p.addEvent(pc, pc.reads)
}

func (p *promoter) set(pc *piece, value ir.Value) {
	if pc.block != p.Block {
		p.leaveBlock(pc)
	}
	pc.block, pc.value, pc.written = p.Block, value, true
}

func (p *promoter) leaveBlock(pc *piece) {
	if pc.written {
		pc.defs, pc.written = p.addEvent(pc, pc.defs), false
	}
}

func (p *promoter) addEvent(pc *piece, next uint32) uint32 {
	p.events = dense.Append(p.events, pieceEvent{pc.block, pc.value, next})
	return uint32(len(p.events) - 1)
}

// connect replaces each stand-in of a piece by the value that reaches it.
func (p *promoter) connect(pc *piece) {
	if pc.reads == 0 {
		return
	}
	p.leaveBlock(pc)
	if p.updater == nil {
		p.updater = p.Updater(p.f)
	}
	p.updater.Begin(pc.typ)
	for i := pc.defs; i != 0; i = p.events[i].next {
		p.updater.Define(p.events[i].block, p.events[i].value)
	}
	for i := pc.reads; i != 0; i = p.events[i].next {
		p.f.Replace(p.events[i].value, p.updater.AtStart(p.events[i].block))
	}
}
