// Package psabi is the interface between the linker and a processor.
//
// The linker decides how a reference reaches its symbol: directly, through a
// slot of the global offset table (GOT), or through the procedure linkage
// table (PLT). A target knows the encodings: which relocation types exist,
// how a value goes into an instruction, and which sequences can be rewritten
// into cheaper ones.
package psabi

import (
	"debug/elf"
	"errors"
)

// A Target is one processor's supplement to the ELF ABI. Its methods are
// called from several goroutines at once.
type Target interface {
	// ABI returns the processor's constants. The caller must not change them.
	ABI() *ABI
	// RelocName returns the name of a relocation type, for messages.
	RelocName(typ uint32) string
	// CanRelax reports whether the instruction of a GOTLoad or TLSInitialExec
	// relocation can be rewritten to do without its GOT slot.
	CanRelax(code []byte, rel *Rela) bool
	// Apply patches one place.
	Apply(site *Site) error
	// ThreadPointer returns the address, in terms of the TLS template at
	// start, that the thread pointer stands for.
	ThreadPointer(start, size, align uint64) uint64
	// WritePLTHeader writes the code at plt that calls the lazy binder, whose
	// words are at gotPLT.
	WritePLTHeader(buf []byte, plt, gotPLT uint64)
	// WritePLTEntry writes one entry of the PLT.
	WritePLTEntry(buf []byte, entry PLTEntry)
	// UnboundSlot returns what an entry's slot holds until it is bound.
	UnboundSlot(entry PLTEntry) uint64
}

// An ABI holds the constants of a target.
type ABI struct {
	Machine     elf.Machine
	Emulation   string // the argument of ld's -m
	Format      string // the argument of OUTPUT_FORMAT
	Interpreter string // the dynamic linker, if the command line names none
	ImageBase   uint64 // where a position-dependent executable starts
	PageSize    uint64 // the usual page size
	MaxPageSize uint64 // the largest that a kernel may use
	Nop         []byte // fills the gaps between sections of code

	// Sections with LargeFlag are placed last, out of the way of short offsets.
	LargeFlag elf.SectionFlag

	Relocs  []Reloc // indexed by relocation type
	Dynamic DynamicTypes

	PLTHeaderSize, PLTEntrySize uint64
	ReservedPLTSlots            uint64 // words of .got.plt that the dynamic linker owns
}

// DynamicTypes are the relocation types that the dynamic linker applies.
type DynamicTypes struct {
	Word, Relative, IndirectRelative uint32
	GlobalData, JumpSlot, Copy       uint32
	TLSModule, TLSOffset             uint32
	TLSThreadOffset, TLSDescriptor   uint32
}

// A Reloc describes a relocation type.
type Reloc struct {
	Kind Kind
	Size uint8 // bytes patched
	// Plain says that the place is just value plus addend as an unsigned
	// little-endian integer, so the linker may store it without calling Apply.
	Plain bool
	// Paired says that a rewrite also replaces the call which the next
	// relocation belongs to.
	Paired bool
}

// A Kind says what a relocation asks of its symbol.
type Kind uint8

// The kinds, each with the Site.Value that it gets when nothing is rewritten.
const (
	Unknown           Kind = iota
	Ignored                // nothing
	Word                   // the address, at a width that the dynamic linker can patch
	Absolute               // the address, at any other width
	Relative               // the address, to be measured from another in the output
	Call                   // the address of the function or of its PLT entry
	GOTLoad                // the address of a slot that holds the address
	GOTBase                // nothing: it uses Site.GOT
	SymbolSize             // the size
	TLSGeneralDynamic      // the address of two slots: module and offset
	TLSLocalDynamic        // the address of two slots: this module and zero
	TLSDescriptor          // the address of a descriptor
	TLSModuleOffset        // the offset in this module's TLS block
	TLSInitialExec         // the address of a slot that holds the offset from the thread pointer
	TLSLocalExec           // the offset from the thread pointer
)

// IsTLS reports whether the kind refers to thread-local storage.
func (k Kind) IsTLS() bool { return k >= TLSGeneralDynamic }

// A Rewrite asks for a cheaper sequence than the compiler wrote.
type Rewrite uint8

// The rewrites. Each gets the Site.Value of the kind that it turns into.
const (
	AsWritten Rewrite = iota
	ToRelative
	ToInitialExec
	ToLocalExec
)

// A Rela is a relocation, laid out as in a little-endian ELF64 file.
type Rela struct {
	Offset uint64
	Type   uint32
	Symbol uint32
	Addend int64
}

// A Site is a relocation whose symbol has been resolved.
type Site struct {
	Code    []byte // the section; it has Reloc.Size bytes at Offset
	Offset  uint64
	Type    uint32
	Rewrite Rewrite
	Value   uint64 // see Kind
	Addend  int64
	Place   uint64 // the address of Code[Offset]
	GOT     uint64 // the address of _GLOBAL_OFFSET_TABLE_
}

// A PLTEntry locates one entry of the procedure linkage table.
type PLTEntry struct {
	Index  uint32 // among the entries, and among their relocations
	Addr   uint64
	Slot   uint64 // the address of the word that it jumps through
	Header uint64 // the address of the table's header
}

// The errors of Target.Apply.
var (
	ErrRange    = errors.New("is out of range")
	ErrSequence = errors.New("is not on the instructions that the ABI prescribes")
)
