// Parallel moves, made one after another.
//
// A move is safe once nothing else has to read its destination. What is left
// when none is safe are cycles, and one place put aside opens each.

package regalloc

import (
	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/ir"
)

// A move puts a variable's value into a register or slot. It comes from
// another, or from the variable's recipe if from is NoReg.
type move struct{ to, from, variable mir.Reg }

type mover struct {
	moves  []move
	places []placeState // by placeIndex; all zero between uses
	busy   mir.RegSet   // not to be used as scratch
	loc    ir.Loc

	// Slots for when no register is free: one to open a cycle, one to borrow a register.
	cycleSlot, borrowSlot mir.Reg
}

type placeState struct {
	readers int32
	writer  int32 // 1 + the index of the move that writes it
}

func placeIndex(place mir.Reg) int {
	if place.IsSlot() {
		return int(mir.FirstVirtual) + place.Slot()
	}
	return int(place)
}

// placeOf returns where v is at p: a register, its slot, or NoReg for a constant to recompute.
func (a *Allocator) placeOf(v mir.Reg, p point) mir.Reg {
	if !v.IsVirtual() {
		return v
	}
	return a.orMemory(v, a.locate(v, p))
}

func (a *Allocator) orMemory(v, reg mir.Reg) mir.Reg {
	if reg == mir.NoReg {
		return a.variables[v].slot
	}
	return reg
}

func (m *mover) add(to, from, variable mir.Reg) {
	if to != from {
		m.moves = append(m.moves, move{to, from, variable})
	}
}

// flushMoves emits the moves that were added. It disturbs no busy register but their destinations.
func (a *Allocator) flushMoves(busy mir.RegSet) {
	m := &a.rewriter.mover
	m.busy = busy
	for _, move := range m.moves {
		m.busy |= registerSet(move.from) | registerSet(move.to)
	}
	if len(m.moves) == 1 {
		a.emitMove(m.moves[0])
	} else if len(m.moves) > 1 {
		a.sequenceMoves()
	}
	m.moves = m.moves[:0]
}

func registerSet(place mir.Reg) mir.RegSet {
	if place.IsPhysical() {
		return place.Set()
	}
	return 0
}

func (a *Allocator) sequenceMoves() {
	m := &a.rewriter.mover
	m.places = dense.Extended(m.places, placeIndex(mir.SpillSlot(len(a.f.SpillSizes))))
	for i, move := range m.moves {
		m.places[placeIndex(move.from)].readers++
		m.places[placeIndex(move.to)].writer = int32(i + 1)
	}
	for i, move := range m.moves {
		if place := &m.places[placeIndex(move.to)]; place.readers == 0 && place.writer != 0 {
			a.emitChain(i, -1)
		}
	}
	for i := range m.moves {
		if move := m.moves[i]; m.places[placeIndex(move.to)].writer != 0 {
			a.emitCycle(i)
		}
	}
}

// emitChain makes move i, then each move that this makes safe, but not the one named last.
func (a *Allocator) emitChain(i, last int) {
	m := &a.rewriter.mover
	for i >= 0 && i != last {
		move := m.moves[i]
		a.emitMove(move)
		m.places[placeIndex(move.to)].writer = 0
		source := &m.places[placeIndex(move.from)]
		if source.readers--; source.readers > 0 {
			return
		}
		i = int(source.writer) - 1
	}
}

// emitCycle puts the source of move i aside, goes round the cycle, and makes move i last.
func (a *Allocator) emitCycle(i int) {
	m := &a.rewriter.mover
	opening := m.moves[i]
	aside := a.scratch(a.f.Virtuals[opening.variable].Class, m.busy)
	if aside == mir.NoReg {
		aside = a.emergencySlot(&m.cycleSlot, a.f.Virtuals[opening.variable].Size)
	}
	busy := m.busy
	m.busy |= registerSet(aside)
	a.emitMove(move{aside, opening.from, opening.variable})
	source := &m.places[placeIndex(opening.from)]
	source.readers = 0
	a.emitChain(int(source.writer)-1, i)
	a.emitMove(move{opening.to, aside, opening.variable})
	m.places[placeIndex(opening.to)].writer = 0
	m.busy = busy
}

func (a *Allocator) emergencySlot(slot *mir.Reg, size uint8) mir.Reg {
	if *slot == mir.NoReg {
		*slot = a.newSlot(0)
	}
	a.f.SpillSizes[slot.Slot()] = max(a.f.SpillSizes[slot.Slot()], size)
	return *slot
}

// scratch returns a register that is not busy, or NoReg.
func (a *Allocator) scratch(class mir.Class, busy mir.RegSet) mir.Reg {
	reg := a.cheapest(class, vacancy{free: a.usable[class] &^ busy})
	a.f.Written |= registerSet(reg)
	return reg
}

func (a *Allocator) emitMove(mv move) {
	if mv.to.IsPhysical() || mv.from.IsPhysical() || mv.from == mir.NoReg && a.canStoreDirectly(mv.variable) {
		a.emitSimpleMove(mv)
		return
	}
	m, class := &a.rewriter.mover, a.f.Virtuals[mv.variable].Class
	through := a.scratch(class, m.busy)
	borrowed := through == mir.NoReg
	if borrowed {
		through = a.scratch(class, 0)
		size := a.widest(class)
		a.emitCopy(a.emergencySlot(&m.borrowSlot, size), through, size)
		defer a.emitCopy(through, m.borrowSlot, size)
	}
	a.emitSimpleMove(move{through, mv.from, mv.variable})
	a.emitSimpleMove(move{mv.to, through, mv.variable})
}

func (a *Allocator) canStoreDirectly(constant mir.Reg) bool {
	return a.f.Recipes[a.f.Virtuals[constant].Recipe].Traits&mir.UpdatesMemory != 0
}

// emitSimpleMove emits a move that needs no register in between.
func (a *Allocator) emitSimpleMove(mv move) {
	if mv.from != mir.NoReg {
		a.emitCopy(mv.to, mv.from, a.moveSize(mv))
		return
	}
	a.f.Materialize(mv.variable, mv.to).Loc = a.rewriter.mover.loc
	if a.options.Check {
		a.checker.nameConstant(a.f, mv.variable)
	}
}

// moveSize returns the size of the variable moved, within that of any slot involved.
func (a *Allocator) moveSize(mv move) uint8 {
	size := a.f.Virtuals[mv.variable].Size
	for _, place := range [...]mir.Reg{mv.to, mv.from} {
		if place.IsSlot() {
			size = min(size, a.f.SpillSizes[place.Slot()])
		}
	}
	return size
}

func (a *Allocator) emitCopy(to, from mir.Reg, size uint8) {
	in := a.f.AppendCopy(to, from)
	in.Size, in.Loc = size, a.rewriter.mover.loc
}

// widest returns how many bytes of a register of that class can matter.
func (a *Allocator) widest(class mir.Class) uint8 {
	size := &a.rewriter.widest[class]
	if *size == 0 {
		*size = 8
		for _, virtual := range a.f.Virtuals {
			if virtual.Class == class {
				*size = max(*size, virtual.Size)
			}
		}
	}
	return *size
}
