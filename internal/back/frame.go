// The stack frame: offsets for slots and spill slots.
//
// Spills come first and then slots from the smallest up, so that the busiest
// have short offsets and an array that overflows meets the guard, not a
// variable. Slots whose lifetimes never overlap share their place. A slot that
// wants more alignment than the stack has is padded, and its address is rounded
// up when taken, so no frame is ever realigned.
//
// Cost: n log n in the slots; see lifetime.go for sharing.

package back

import (
	"cmp"
	"math"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/ir"
)

// StackAlign is the alignment of the stack at a call, and so of a Frame's first byte.
const StackAlign = 16

const pointerSize = 8

const maxFrameSize = math.MaxInt32 - 1<<16 // leaves room for saved registers and offsets

// A Frame lays out the local storage of a function. Its slots are numbered as
// in the IR, and then as the target adds more.
type Frame struct {
	// Size is the number of bytes, once they are arranged.
	Size int64
	// Outgoing is how many bytes of arguments calls put on the stack.
	Outgoing int64
	// Arguments are the registers that hold something at the entry.
	Arguments mir.RegSet

	slots     []frameSlot
	spills    []int32
	sorted    []int32
	lifetimes lifetimes
}

type frameSlot struct {
	size, align int64
	offset      int64
	used        bool
	last        bool  // must lie above all others
	marked      int32 // one more than its index among the slots with lifetimes
	host        int32 // the slot whose place it shares, or itself
}

func (fr *Frame) reset(f *ir.Func) {
	fr.slots, fr.Outgoing, fr.Arguments = fr.slots[:0], 0, 0
	fr.lifetimes.slots = fr.lifetimes.slots[:0]
	for i, slot := range f.Slots {
		fr.slots = append(fr.slots, frameSlot{size: slot.Size, align: max(slot.Align, 1), host: int32(i)})
	}
}

// NewSlot adds a slot.
func (fr *Frame) NewSlot(size, align int64) int {
	fr.slots = append(fr.slots, frameSlot{size: size, align: align, used: true, host: int32(len(fr.slots))})
	return len(fr.slots) - 1
}

// NewGuard adds a word that lies between the slots and the return address.
func (fr *Frame) NewGuard() int {
	slot := fr.NewSlot(pointerSize, pointerSize)
	fr.slots[slot].last = true
	return slot
}

// Use notes that code refers to a slot. One that none refers to gets no room.
func (fr *Frame) Use(slot int) { fr.slots[slot].used = true }

// Align returns the alignment of a slot. If it is above StackAlign, the
// slot's address is that of its offset, rounded up.
func (fr *Frame) Align(slot int) int64 { return fr.slots[slot].align }

// Offset returns the distance of a slot from the frame's first byte.
func (fr *Frame) Offset(slot int) int64 { return fr.slots[slot].offset }

// SpillOffset does the same for a spill slot.
func (fr *Frame) SpillOffset(spill int) int64 { return int64(fr.spills[spill]) }

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// arrange gives everything its offset, and reports whether the frame is small enough.
func (fr *Frame) arrange(f *ir.Func, blocks []ir.Block, spillSizes []uint8, share bool) bool {
	fr.Size = 0
	fr.spills = dense.Sized(fr.spills, len(spillSizes))
	for i, size := range spillSizes {
		fr.spills[i] = int32(fr.reserve(int64(size), int64(size)))
	}
	if share {
		fr.shareSlots(f, blocks)
	}
	fr.sorted = fr.sorted[:0]
	for i, slot := range fr.slots {
		if slot.used && slot.host == int32(i) {
			fr.sorted = append(fr.sorted, int32(i))
		}
	}
	slices.SortFunc(fr.sorted, func(a, b int32) int {
		return cmp.Or(cmp.Compare(fr.slots[a].rank(), fr.slots[b].rank()), int(a-b))
	})
	for _, i := range fr.sorted {
		slot := &fr.slots[i]
		if slot.size > maxFrameSize {
			return false
		}
		slot.offset = fr.reserve(max(slot.size, 1)+max(slot.align-StackAlign, 0), slot.align)
	}
	for i, slot := range fr.slots {
		fr.slots[i].offset = fr.slots[slot.host].offset
	}
	return fr.Size+fr.Outgoing <= maxFrameSize
}

func (slot *frameSlot) rank() int64 {
	if slot.last {
		return math.MaxInt64
	}
	return slot.size
}

func (fr *Frame) reserve(size, align int64) int64 {
	offset := AlignUp(fr.Size, min(align, StackAlign))
	fr.Size = offset + size
	return offset
}
