// Package obj describes a relocatable object (sections, symbols, relocations
// and groups) and writes it as 64-bit little-endian ELF.
//
// The description leaves out everything that the format derives: string
// tables, relocation and group sections, and the rule that local symbols come
// first. The same description always gives the same bytes.
package obj

import "debug/elf"

// A File is a relocatable object.
type File struct {
	Machine  elf.Machine
	Flags    uint32 // the processor's e_flags
	Sections []Section
	Symbols  []Symbol
	Groups   []Group
}

// A SectionID is an index into File.Sections, or one of the negative
// constants below.
type SectionID int32

// The places of symbols that lie in no section.
const (
	Undefined SectionID = -1 - iota
	Absolute
	Common
)

// A SymbolID is an index into File.Symbols.
type SymbolID int32

// NoSymbol is the symbol of a relocation that has only an addend.
const NoSymbol SymbolID = -1

// Section flags that debug/elf lacks.
const (
	FlagRetain  elf.SectionFlag = 0x200000   // exempt from --gc-sections
	FlagLarge   elf.SectionFlag = 0x10000000 // may lie more than 2 GB from the rest
	FlagExclude elf.SectionFlag = 0x80000000 // left out of a final link
)

// BindUnique is the binding of a symbol with one definition in a process.
const BindUnique = elf.STB_LOOS

// A Section is a run of bytes that the linker moves as a whole.
type Section struct {
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	EntrySize uint64
	Link      SectionID // read only if Flags has SHF_LINK_ORDER
	Data      []byte    // the contents, less the holes
	Holes     []Hole    // in order
	Relocs    []Reloc
}

// A Hole is a run of zeros that takes no memory. An SHT_NOBITS section is
// usually one hole.
type Hole struct {
	Before int // the index in Data of the byte that follows the hole
	Size   int64
}

// Size returns the size of the section, holes included.
func (s *Section) Size() int64 {
	size := int64(len(s.Data))
	for _, hole := range s.Holes {
		size += hole.Size
	}
	return size
}

// A Reloc asks the linker to store a value that depends on a symbol.
type Reloc struct {
	Offset int64 // within the section, counting holes
	Addend int64
	Symbol SymbolID
	Type   uint32 // one of the processor's R_ constants
}

// A Symbol names a place in a section, a number, or something defined in
// another file.
type Symbol struct {
	Name       string
	Value      uint64 // an offset; for a Common symbol, its alignment
	Size       uint64
	Section    SectionID
	Binding    elf.SymBind
	Type       elf.SymType
	Visibility elf.SymVis
}

// A Group is a set of sections that the linker keeps or drops together.
type Group struct {
	Signature SymbolID
	Comdat    bool // keep only the first group with this signature
	Sections  []SectionID
}
