// The order in which variables choose, and what they choose.
//
// Brief temporaries go first, in program order: spilling one frees nearly
// nothing, and they pack into the first few registers. The rest go by what
// memory would cost them over the square root of their length. Dividing by the
// length itself would rank an interpreter's program counter below the
// temporaries of its rarest instruction.

package regalloc

import (
	"math"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

const briefPoints = 20

func (a *Allocator) assign() {
	if !a.options.Quick {
		a.markWanted()
		a.findCrowding()
	}
	a.queue = a.queue[:0]
	for v := mir.FirstVirtual; int(v) < len(a.variables); v++ {
		variable := &a.variables[v]
		switch {
		case variable.segments.len == 0:
			variable.inMemory = variable.mentions != 0
		case a.options.Quick:
			variable.inMemory = !a.placeWhole(v, 0)
		case !a.isBrief(v) || !a.placeWhole(v, a.regs.CalleeSaved):
			a.queue = dense.Append(a.queue, uint64(^a.priority(v))<<32|uint64(v))
		}
	}
	slices.Sort(a.queue)
	for _, key := range a.queue {
		a.place(mir.Reg(uint32(key)))
	}
}

func (a *Allocator) isBrief(v mir.Reg) bool {
	segments := a.segmentsOf(v)
	return len(segments) == 1 && segments[0].end-segments[0].start <= briefPoints
}

func (a *Allocator) priority(v mir.Reg) uint32 {
	var cost, length int64
	for m := range a.mentionsOf(v) {
		cost += a.memoryCost(v, m)
	}
	for _, s := range a.segmentsOf(v) {
		length += int64(s.end - s.start)
	}
	// Division and square root are rounded alike on every host, and the bits of a positive float sort as it does.
	return math.Float32bits(float32(float64(cost) / math.Sqrt(float64(length))))
}

// memoryCost returns what a mention would cost if v were in memory there.
func (a *Allocator) memoryCost(v mir.Reg, m *mention) int64 {
	var cost int64
	isRead, isWrite := m.kind&(reads|leaving) != 0, m.kind&(writes|entering) != 0
	switch {
	case isRead && a.isConstant(v):
		cost = recomputeCost
	case isRead && m.kind&demands == 0 && m.partner == mir.NoReg:
		cost = foldedCost
	case isRead:
		cost = loadCost
	}
	if isWrite && !a.isConstant(v) {
		cost += storeCost
	}
	return cost * a.weightOf(m)
}

// markWanted lets each variable that is copied to or from a physical register
// ask others to leave it alone, if nothing fixed is in the way.
func (a *Allocator) markWanted() {
	budget := 16 * len(a.insts)
	for v := mir.FirstVirtual; int(v) < len(a.variables) && budget > 0; v++ {
		var partners mir.RegSet
		for m := range a.mentionsOf(v) {
			if m.partner.IsPhysical() {
				partners |= m.partner.Set()
			}
		}
		if partners == 0 {
			continue
		}
		if wanted := a.vacancyOf(v, partners).free; wanted != 0 {
			for _, s := range a.segmentsOf(v) {
				for i := s.start.inst(); i <= (s.end - 1).inst(); i++ {
					a.insts[i].wanted |= wanted
				}
				budget -= int(s.end - s.start)
			}
		}
	}
}

func (a *Allocator) vacancyOf(v mir.Reg, among mir.RegSet) vacancy {
	class := a.f.Virtuals[v].Class
	vacant := vacancy{free: among & a.usable[class]}
	for _, s := range a.segmentsOf(v) {
		if a.narrow(&vacant, class, s); vacant.free == 0 {
			break
		}
	}
	return vacant
}

// adjustSpare changes the spare registers wherever v demands one: by 1 to
// hand them to v, by -1 to keep them for the rewriter.
func (a *Allocator) adjustSpare(v mir.Reg, change int16) {
	class := a.f.Virtuals[v].Class
	for m := range a.mentionsOf(v) {
		if m.kind&demands != 0 {
			a.insts[m.inst].spare[class] += change
		}
	}
}

// placeWhole tries to give v one register, not among those excluded, for all its life.
func (a *Allocator) placeWhole(v mir.Reg, excluded mir.RegSet) bool {
	a.adjustSpare(v, 1)
	vacant := a.vacancyOf(v, ^excluded)
	if vacant.free == 0 {
		a.adjustSpare(v, -1)
		return false
	}
	a.settle(v, vacant)
	return true
}

func (a *Allocator) settle(v mir.Reg, vacant vacancy) {
	var best preference
	for m := range a.mentionsOf(v) {
		a.considerPartner(&best, m, vacant.free)
	}
	class := a.f.Virtuals[v].Class
	if best.reg == mir.NoReg {
		best.reg = a.cheapest(class, vacant)
	}
	a.variables[v].home = best.reg
	for _, s := range a.segmentsOf(v) {
		a.occupy(best.reg, class, s)
	}
}

// place gives v one register if that is best, and otherwise splits it.
func (a *Allocator) place(v mir.Reg) {
	a.adjustSpare(v, 1)
	vacant := vacancy{}
	if !a.idlesInCrowd(v) {
		vacant = a.vacancyOf(v, ^mir.RegSet(0))
	}
	switch {
	case vacant.free&^a.unsaved() != 0:
		a.settle(v, vacant)
	case vacant.free == 0:
		a.split(v, 0, math.MaxInt64)
	case !a.mayAvoidSaving(v) || !a.split(v, a.unsaved(), a.worthSaving(v)):
		a.settle(v, vacant)
	}
}

// mayAvoidSaving reports whether splitting v is worth a try: not if it crosses a frequent call.
func (a *Allocator) mayAvoidSaving(v mir.Reg) bool {
	if a.isConstant(v) {
		return true
	}
	for _, s := range a.segmentsOf(v) {
		for i := s.start.inst(); i < s.end.inst(); i++ {
			if a.f.Insts[i].Traits&mir.Calls != 0 && loadCost*int64(a.f.Blocks[a.insts[i].block].Frequency) >= a.worthSaving(v) {
				return false
			}
		}
	}
	return true
}

// worthSaving returns the cost of splitting v above which it had better take a
// callee-saved register that is still unused. Later variables may share that
// register, so v is charged only a part of the save and restore.
func (a *Allocator) worthSaving(v mir.Reg) int64 {
	if a.isConstant(v) {
		return mir.EntryFrequency * (loadCost + storeCost) * 2
	}
	return mir.EntryFrequency * (loadCost + storeCost) / 3
}

// A preference is the register that would save the most copies so far.
type preference struct {
	reg    mir.Reg
	saving int64
}

func (a *Allocator) considerPartner(best *preference, m *mention, free mir.RegSet) {
	reg := m.partner
	if reg.IsVirtual() {
		reg = a.locate(reg, a.partnerPoint(m))
	}
	if !reg.IsPhysical() || !free.Has(reg) {
		return
	}
	saving := a.weightOf(m)
	if reg == best.reg {
		best.saving += saving
	} else if saving > best.saving {
		*best = preference{reg, saving}
	}
}

// partnerPoint returns a point where the partner of a mention is live.
func (a *Allocator) partnerPoint(m *mention) point {
	switch {
	case m.kind&entering != 0:
		return a.endOf(a.f.Edges[m.edge].From)
	case m.kind&leaving != 0:
		return a.startOf(a.f.Edges[m.edge].To)
	case m.kind&writes != 0:
		return readPoint(m.inst)
	}
	return writePoint(m.inst)
}

func (a *Allocator) startOf(block uint32) point { return readPoint(a.f.Blocks[block].First) }
func (a *Allocator) endOf(block uint32) point   { return writePoint(a.f.Blocks[block].End - 1) }
