package mir

import (
	"iter"
	"math/bits"
)

// A Reg names a physical register, a virtual one or, after allocation, a spill slot.
type Reg uint32

const (
	// NoReg is the absence of a register.
	NoReg Reg = 0
	// FirstVirtual is the first virtual register.
	FirstVirtual Reg = 65

	slotBit Reg = 1 << 31
)

// Physical returns the target's register number n, which is below 64.
func Physical(n int) Reg { return Reg(n + 1) }

// SpillSlot returns the place that is entry i of Func.SpillSizes.
func SpillSlot(i int) Reg { return Reg(i) | slotBit }

// IsPhysical reports whether r is a physical register.
func (r Reg) IsPhysical() bool { return r-1 < FirstVirtual-1 }

// IsVirtual reports whether r is a virtual register.
func (r Reg) IsVirtual() bool { return r-FirstVirtual < slotBit-FirstVirtual }

// IsSlot reports whether r is a spill slot.
func (r Reg) IsSlot() bool { return r >= slotBit }

// Number returns the target's number for a physical register.
func (r Reg) Number() int { return int(r - 1) }

// Slot returns the index of a spill slot.
func (r Reg) Slot() int { return int(r &^ slotBit) }

// Set returns the set that holds just this physical register.
func (r Reg) Set() RegSet { return 1 << ((r - 1) % 64) }

// A RegSet is a set of physical registers, a bit for each number.
type RegSet uint64

// Has reports whether physical register r is in the set.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// Len returns the number of registers in the set.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Physical(bits.TrailingZeros64(uint64(s))) }

// All yields the registers in increasing order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for ; s != 0; s &= s - 1 {
			if !yield(s.First()) {
				return
			}
		}
	}
}

// A Class is a kind of register.
type Class uint8

// The classes.
const (
	General Class = iota
	Vector        // floating-point values too
	NumClasses
)

// Registers describes a target's registers to the allocator.
type Registers struct {
	// Order lists the registers of each class, the cheapest first. Those
	// not listed, such as the stack pointer, may appear in any operand.
	Order       [NumClasses][]Reg
	CalleeSaved RegSet
}

// A Virtual describes a virtual register.
type Virtual struct {
	Class Class
	// Size is how many bytes a move or spill must keep. Widen it when a user
	// relies on upper bits that the defining instruction cleared. A copy moves
	// no more than its source has, so a constant should claim the whole register.
	Size uint8
	// Recipe, unless zero, indexes Func.Recipes: the register is a constant,
	// recomputed instead of spilled.
	Recipe uint32
}
