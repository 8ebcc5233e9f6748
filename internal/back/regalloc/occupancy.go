// Which registers are taken at each point.

package regalloc

import "lucc/internal/back/mir"

// A point is twice an instruction's index where it reads, and one more where it writes.
type point uint32

func readPoint(inst uint32) point  { return point(2 * inst) }
func writePoint(inst uint32) point { return point(2*inst + 1) }

func (p point) inst() uint32 { return uint32(p / 2) }

// A segment is the points from start up to, but without, end.
type segment struct{ start, end point }

// An occupancy is the state of the registers at one instruction.
type occupancy struct {
	busy   [2]mir.RegSet // at its two points
	wanted mir.RegSet    // by a variable that is live here and has a copy to or from them
	block  uint32
	// spare counts the registers that are free at both points, less the
	// demand of operands that are not placed yet.
	spare [mir.NumClasses]int16
}

func (o *occupancy) touched() mir.RegSet { return o.busy[0] | o.busy[1] }

// A vacancy is the registers that could hold a value over some points.
type vacancy struct {
	free   mir.RegSet
	wanted mir.RegSet // by others, so best left alone
}

// narrow removes from v what is taken within s. It stops when nothing is left.
func (a *Allocator) narrow(v *vacancy, class mir.Class, s segment) {
	free, wanted := v.free, v.wanted
	for p := s.start; p < s.end && free != 0; {
		at := &a.insts[p.inst()]
		taken := at.busy[p%2]
		if p%2 == 0 && p+1 < s.end {
			taken |= at.busy[1]
			p++
		}
		p++
		if at.spare[class] <= 0 {
			taken |= ^at.touched()
		}
		free &^= taken
		wanted |= at.wanted
	}
	v.free, v.wanted = free, wanted
}

// occupy gives reg to a value over s.
func (a *Allocator) occupy(reg mir.Reg, class mir.Class, s segment) {
	set := reg.Set()
	a.f.Written |= set
	for p := s.start; p < s.end; p++ {
		at := &a.insts[p.inst()]
		if at.touched()&set == 0 {
			at.spare[class]--
		}
		at.busy[p%2] |= set
	}
}

// unsaved returns the callee-saved registers whose first use would cost a save and a restore.
func (a *Allocator) unsaved() mir.RegSet { return a.regs.CalleeSaved &^ a.f.Written }

// cheapest returns the best register of a vacancy that is not empty.
func (a *Allocator) cheapest(class mir.Class, v vacancy) mir.Reg {
	choices := v.free
	if paid := choices &^ a.unsaved(); paid != 0 {
		choices = paid
	}
	if unwanted := choices &^ v.wanted; unwanted != 0 {
		choices = unwanted
	}
	for _, reg := range a.regs.Order[class] {
		if choices.Has(reg) {
			return reg
		}
	}
	return mir.NoReg
}
