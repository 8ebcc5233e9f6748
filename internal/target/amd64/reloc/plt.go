// The procedure linkage table.
//
// An entry jumps through its slot. Until the function is bound the slot
// points back into the entry, which pushes its index and goes on to the
// header, and the header calls the dynamic linker.

package reloc

import "lucc/internal/machine/psabi"

// WritePLTHeader writes the code that calls the lazy binder.
func (Target) WritePLTHeader(buf []byte, plt, gotPLT uint64) {
	copy(buf, ""+
		"\xff\x35...."+ // push gotPLT+8(%rip)
		"\xff\x25...."+ // jmp *gotPLT+16(%rip)
		"\x0f\x1f\x40\x00") // nop
	put(buf[2:], 4, gotPLT+8-(plt+6))
	put(buf[8:], 4, gotPLT+16-(plt+12))
}

// WritePLTEntry writes one entry.
func (Target) WritePLTEntry(buf []byte, entry psabi.PLTEntry) {
	copy(buf, ""+
		"\xff\x25...."+ // jmp *slot(%rip)
		"\x68...."+ // push $index
		"\xe9....") // jmp header
	put(buf[2:], 4, entry.Slot-(entry.Addr+6))
	put(buf[7:], 4, uint64(entry.Index))
	put(buf[12:], 4, entry.Header-(entry.Addr+16))
}

// UnboundSlot returns the address of the entry's push.
func (Target) UnboundSlot(entry psabi.PLTEntry) uint64 { return entry.Addr + 6 }
