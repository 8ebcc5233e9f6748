// Promotion of stack slots to SSA values.
//
// A slot qualifies if its address is only ever offset by constants and
// accessed. It is cut into pieces, each of which becomes a variable. Within a
// block a read takes the value last written; the reads that remain go to the
// SSA updater. An access that is wider or narrower than a piece is put together
// or taken apart with shifts, which serves unions and structures passed as
// integers. A Copy becomes one load or store for each piece.
//
// A pointer to one slot may be held in another, so promoting that one can
// qualify the first; then the pass goes round again.
//
// Keeps: the CFG. Cost: n log n in accesses, for a bounded number of rounds.

package opt

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

type promoter struct {
	*Scratch
	editor
	f       *ir.Func
	updater *Updater

	places   []place // by value
	slots    []slotState
	uses     []slotUse // the first is unused
	accesses []slotUse // of the slot at hand, in order
	pieces   []piece
	events   []pieceEvent // the first is unused
	sorted   []slotUse
	cuts     []int64
	again    bool
}

// A place is where in a slot a pointer points.
type place struct {
	slot   uint32 // 1 + its index; zero if the pointer is no such thing
	offset int32
}

type slotState struct {
	first, last uint32 // in promoter.uses
	taken       bool   // its address is used in another way
	hasScalars  bool   // it has a Load or Store
	promoted    bool
}

// A slotUse is an instruction that touches a slot, or offsets its address.
type slotUse struct {
	inst         ir.Value
	next         uint32 // the slot's next use
	other        uint32 // of a Copy: its use of another slot
	offset, size int32
	op           ir.Op
	typ          ir.Type // of a Load or Store
	writes       bool
}

const (
	maxPromotedSize = 1 << 12
	maxRounds       = 4
)

// Promote turns stack slots into SSA values.
func Promote(f *ir.Func, s *Scratch) {
	if len(f.Slots) == 0 {
		return
	}
	p := &s.promoter
	p.Scratch, p.f, p.updater, p.again = s, f, nil, true
	order := s.Reachable(f).Blocks
	for round := 0; p.again && round < maxRounds; round++ {
		p.again = false
		p.scan(order)
		// A slot that is only copied has no shape of its own. It goes last, and takes its partner's.
		for _, scalars := range [...]bool{true, false} {
			for i := range p.slots {
				if slot := &p.slots[i]; slot.first != 0 && !slot.taken && !slot.promoted && slot.hasScalars == scalars {
					p.promote(i)
				}
			}
		}
	}
	buildResultInPlace(f, s)
}

func (p *promoter) scan(order []ir.Block) {
	f := p.f
	p.places = dense.Zeroed(p.places, f.NumValues())
	p.slots = dense.Zeroed(p.slots, len(f.Slots))
	p.uses = append(p.uses[:0], slotUse{})
	phis := p.values[:0]
	for _, b := range order {
		for v := f.First(b); v != 0; v = f.Next(v) {
			switch op := f.Op(v); {
			case op == ir.Phi && f.Type(v) == ir.Ptr:
				phis = append(phis, v) // its operands may come later
			case op >= ir.PtrAdd && op != ir.Phi || op.IsIntCompare() || op == ir.PtrToInt:
				p.scanInst(v, op)
			}
		}
	}
	for _, phi := range phis {
		p.takeAll(f.Args(phi))
	}
	p.values = phis
}

func (p *promoter) placeOf(ptr ir.Value) place {
	switch p.f.Op(ptr) {
	case ir.SlotAddr:
		return place{slot: p.f.Aux(ptr) + 1}
	case ir.PtrAdd:
		return p.places[ptr]
	}
	return place{}
}

func (p *promoter) takeAll(args []ir.Value) {
	for _, arg := range args {
		if at := p.placeOf(arg); at.slot != 0 {
			p.slots[at.slot-1].taken = true
		}
	}
}

func (p *promoter) scanInst(v ir.Value, op ir.Op) {
	f := p.f
	args := f.Args(v)
	switch op {
	case ir.Load, ir.Store:
		p.takeAll(args[1:])
		if at := p.placeOf(args[0]); at.slot != 0 {
			t := f.AccessType(v)
			p.slots[at.slot-1].hasScalars = true
			p.addUse(at, slotUse{inst: v, op: op, typ: t, writes: op == ir.Store}, int64(f.Offset(v)), t.Size())
		}
	case ir.PtrAdd:
		if at := p.placeOf(args[0]); at.slot != 0 {
			step, ok := f.Const(args[1])
			if !ok {
				step = -1 - maxPromotedSize
			}
			p.addUse(at, slotUse{inst: v, op: op}, step, 0)
			p.places[v] = place{at.slot, at.offset + int32(step)}
		}
	case ir.LifeStart, ir.LifeEnd:
		if at := p.placeOf(args[0]); at.slot != 0 {
			p.addUse(at, slotUse{inst: v, op: op}, 0, 0)
		}
	case ir.Copy, ir.Move, ir.Fill:
		p.scanBulk(v, op, args)
	default:
		p.takeAll(args)
	}
}

func (p *promoter) scanBulk(v ir.Value, op ir.Op, args []ir.Value) {
	size, ok := p.f.Const(args[2])
	target, source := p.placeOf(args[0]), p.placeOf(args[1])
	if !ok || target.slot == source.slot {
		p.takeAll(args)
		return
	}
	var written, read uint32
	if target.slot != 0 {
		written = p.addUse(target, slotUse{inst: v, op: op, writes: true}, 0, size)
	}
	if source.slot != 0 {
		read = p.addUse(source, slotUse{inst: v, op: op, other: written}, 0, size)
	}
	if written != 0 {
		p.uses[written].other = read
	}
}

// addUse appends a use to its slot's list, and returns its index.
func (p *promoter) addUse(at place, use slotUse, offset, size int64) uint32 {
	slot, limit := &p.slots[at.slot-1], p.f.Slots[at.slot-1].Size
	offset += int64(at.offset)
	volatile := use.op != ir.PtrAdd && p.f.Flags(use.inst)&ir.Volatile != 0
	if slot.taken || volatile || limit > maxPromotedSize || offset < 0 || size < 0 || size > limit-offset {
		slot.taken = true
		return 0
	}
	use.offset, use.size = int32(offset), int32(size)
	index := uint32(len(p.uses))
	p.uses = dense.Append(p.uses, use)
	if slot.first == 0 {
		slot.first = index
	} else {
		p.uses[slot.last].next = index
	}
	slot.last = index
	return index
}

func (p *promoter) promote(slot int) {
	f := p.f
	p.accesses = p.accesses[:0]
	for i := p.slots[slot].first; i != 0; i = p.uses[i].next {
		if use := &p.uses[i]; use.inst != 0 {
			p.accesses = dense.Append(p.accesses, *use)
		}
	}
	if f.Has(ir.CallsSetjmp) && isReassigned(p.accesses) || !p.cutPieces() || !p.Gate.Allow("promote", f.Slots[slot].Loc.Pos) {
		return
	}
	if p.Gate.Recording() && len(p.pieces) > 1 {
		p.Gate.Describe("this variable was split into %d values, which need no memory", len(p.pieces))
	}
	p.slots[slot].promoted = true
	p.events = append(p.events[:0], pieceEvent{})
	for i := range p.accesses {
		p.rewrite(&p.accesses[i])
	}
	for i := range p.pieces {
		p.connect(&p.pieces[i])
	}
}

// isReassigned reports whether a slot is written more than once. Programs
// expect such a variable to survive a longjmp, although C does not promise it.
func isReassigned(uses []slotUse) bool {
	first := slices.IndexFunc(uses, func(use slotUse) bool { return use.writes })
	return slices.ContainsFunc(uses[first+1:], func(use slotUse) bool { return use.writes })
}

// rewrite replaces one use of the slot by reads and writes of its pieces.
func (p *promoter) rewrite(use *slotUse) {
	f, v := p.f, use.inst
	p.Builder = f.Before(v)
	switch use.op {
	case ir.Load:
		p.rewriteLoad(use)
		return
	case ir.Store:
		value := f.Arg(v, 1)
		if op := f.Op(value); op == ir.SlotAddr || op == ir.PtrAdd && int(value) < len(p.places) && p.places[value].slot != 0 {
			p.again = true
		}
		p.write(int64(use.offset), value)
	case ir.LifeStart:
		for i := range p.pieces {
			p.set(&p.pieces[i], f.Poison(p.pieces[i].typ))
		}
	case ir.Copy, ir.Move, ir.Fill:
		p.rewriteBulk(use)
	}
	f.Remove(v)
}

func (p *promoter) rewriteLoad(use *slotUse) {
	if piece := &p.pieces[p.pieceAt(int64(use.offset))]; piece.typ == use.typ && piece.offset == int64(use.offset) && piece.block != p.Block {
		p.expose(piece, use.inst)
		return
	}
	p.f.Replace(use.inst, p.read(int64(use.offset), use.typ))
}

// rewriteBulk expands a Copy, Move or Fill. What it does to another slot joins that slot's uses.
func (p *promoter) rewriteBulk(use *slotUse) {
	f, v := p.f, use.inst
	partner := use.other
	start := p.uses[partner].offset
	p.uses[partner].inst = 0
	p.eachPart(use, func(offset int64, t ir.Type) {
		distance := offset - int64(use.offset)
		access := ir.Access{Offset: int32(distance), Flags: ir.Aligned(f.Flags(v).Align() | distance)}
		added := slotUse{op: ir.Load, typ: t, offset: start + int32(distance), size: int32(t.Size())}
		switch {
		case use.op == ir.Fill:
			p.write(offset, p.spread(f.Arg(v, 1), t))
		case use.writes:
			added.inst = p.Load(t, f.Arg(v, 1), access)
			p.write(offset, added.inst)
		default:
			added.op, added.writes = ir.Store, true
			added.inst = p.Store(f.Arg(v, 0), p.read(offset, t), access)
		}
		if partner != 0 {
			added.next, p.uses[partner].next = p.uses[partner].next, uint32(len(p.uses))
			partner = uint32(len(p.uses))
			p.uses = dense.Append(p.uses, added)
		}
	})
}
