// Spill slots. Variables that are never live together share one, found the way
// a register is: from a set of taken slots at each point.

package regalloc

import (
	"math/bits"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

// minSlotSize lets a recipe store its constant whole.
const minSlotSize = 8

// slotTable tracks the first 64 slots that can be shared; any more are private.
type slotTable struct {
	taken  []uint64 // by point
	shared []mir.Reg
}

func (a *Allocator) assignSlots() {
	a.slots.shared = a.slots.shared[:0]
	for v := mir.FirstVirtual; int(v) < len(a.variables); v++ {
		variable := &a.variables[v]
		if !variable.inMemory || a.isConstant(v) {
			continue
		}
		if variable.segments.len > 0 && !a.f.CallsSetjmp {
			variable.slot = a.sharedSlot(a.segmentsOf(v))
		}
		if variable.slot == mir.NoReg {
			variable.slot = a.newSlot(0)
		}
		size := &a.f.SpillSizes[variable.slot.Slot()]
		*size = max(*size, a.f.Virtuals[v].Size, minSlotSize)
	}
}

func (a *Allocator) newSlot(size uint8) mir.Reg {
	a.f.SpillSizes = append(a.f.SpillSizes, size)
	return mir.SpillSlot(len(a.f.SpillSizes) - 1)
}

func (a *Allocator) sharedSlot(segments []segment) mir.Reg {
	table := &a.slots
	if len(table.shared) == 0 {
		table.taken = dense.Zeroed(table.taken, 2*len(a.f.Insts))
	}
	free := ^uint64(0)
	for _, s := range segments {
		for _, taken := range table.taken[s.start:s.end] {
			if free &^= taken; free == 0 {
				return mir.NoReg
			}
		}
	}
	index := bits.TrailingZeros64(free)
	if index == len(table.shared) {
		table.shared = append(table.shared, a.newSlot(0))
	}
	for _, s := range segments {
		for p := s.start; p < s.end; p++ {
			table.taken[p] |= 1 << index
		}
	}
	return table.shared[index]
}
