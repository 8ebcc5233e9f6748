// Package reloc is the x86-64 part of the linker: relocations, the rewriting
// of GOT and TLS sequences, and the procedure linkage table.
package reloc

import (
	"debug/elf"
	"encoding/binary"

	"lucc/internal/machine/psabi"
)

// Target implements psabi.Target for the System V x86-64 ABI.
type Target struct{}

var abi = psabi.ABI{
	Machine:     elf.EM_X86_64,
	Emulation:   "elf_x86_64",
	Format:      "elf64-x86-64",
	Interpreter: "/lib64/ld-linux-x86-64.so.2",
	ImageBase:   0x400000,
	PageSize:    0x1000,
	MaxPageSize: 0x1000,
	Nop:         []byte{0x90},
	LargeFlag:   0x10000000,
	Relocs:      relocs[:],
	Dynamic: psabi.DynamicTypes{
		Word:             uint32(elf.R_X86_64_64),
		Relative:         uint32(elf.R_X86_64_RELATIVE),
		IndirectRelative: uint32(elf.R_X86_64_IRELATIVE),
		GlobalData:       uint32(elf.R_X86_64_GLOB_DAT),
		JumpSlot:         uint32(elf.R_X86_64_JMP_SLOT),
		Copy:             uint32(elf.R_X86_64_COPY),
		TLSModule:        uint32(elf.R_X86_64_DTPMOD64),
		TLSOffset:        uint32(elf.R_X86_64_DTPOFF64),
		TLSThreadOffset:  uint32(elf.R_X86_64_TPOFF64),
		TLSDescriptor:    uint32(elf.R_X86_64_TLSDESC),
	},
	PLTHeaderSize:    16,
	PLTEntrySize:     16,
	ReservedPLTSlots: 3,
}

var relocs = [...]psabi.Reloc{
	elf.R_X86_64_NONE:            {Kind: psabi.Ignored},
	elf.R_X86_64_64:              {Kind: psabi.Word, Size: 8, Plain: true},
	elf.R_X86_64_32:              {Kind: psabi.Absolute, Size: 4, Plain: true},
	elf.R_X86_64_32S:             {Kind: psabi.Absolute, Size: 4},
	elf.R_X86_64_16:              {Kind: psabi.Absolute, Size: 2},
	elf.R_X86_64_8:               {Kind: psabi.Absolute, Size: 1},
	elf.R_X86_64_PC64:            {Kind: psabi.Relative, Size: 8},
	elf.R_X86_64_PC32:            {Kind: psabi.Relative, Size: 4},
	elf.R_X86_64_PC16:            {Kind: psabi.Relative, Size: 2},
	elf.R_X86_64_PC8:             {Kind: psabi.Relative, Size: 1},
	elf.R_X86_64_GOTOFF64:        {Kind: psabi.Relative, Size: 8},
	elf.R_X86_64_PLT32:           {Kind: psabi.Call, Size: 4},
	elf.R_X86_64_PLTOFF64:        {Kind: psabi.Call, Size: 8},
	elf.R_X86_64_GOT32:           {Kind: psabi.GOTLoad, Size: 4},
	elf.R_X86_64_GOT64:           {Kind: psabi.GOTLoad, Size: 8},
	elf.R_X86_64_GOTPLT64:        {Kind: psabi.GOTLoad, Size: 8},
	elf.R_X86_64_GOTPCREL:        {Kind: psabi.GOTLoad, Size: 4},
	elf.R_X86_64_GOTPCRELX:       {Kind: psabi.GOTLoad, Size: 4},
	elf.R_X86_64_REX_GOTPCRELX:   {Kind: psabi.GOTLoad, Size: 4},
	elf.R_X86_64_GOTPCREL64:      {Kind: psabi.GOTLoad, Size: 8},
	elf.R_X86_64_GOTPC32:         {Kind: psabi.GOTBase, Size: 4},
	elf.R_X86_64_GOTPC64:         {Kind: psabi.GOTBase, Size: 8},
	elf.R_X86_64_SIZE32:          {Kind: psabi.SymbolSize, Size: 4},
	elf.R_X86_64_SIZE64:          {Kind: psabi.SymbolSize, Size: 8},
	elf.R_X86_64_TLSGD:           {Kind: psabi.TLSGeneralDynamic, Size: 4, Paired: true},
	elf.R_X86_64_TLSLD:           {Kind: psabi.TLSLocalDynamic, Size: 4, Paired: true},
	elf.R_X86_64_GOTPC32_TLSDESC: {Kind: psabi.TLSDescriptor, Size: 4},
	elf.R_X86_64_TLSDESC_CALL:    {Kind: psabi.TLSDescriptor, Size: 2},
	elf.R_X86_64_DTPOFF32:        {Kind: psabi.TLSModuleOffset, Size: 4},
	elf.R_X86_64_DTPOFF64:        {Kind: psabi.TLSModuleOffset, Size: 8},
	elf.R_X86_64_GOTTPOFF:        {Kind: psabi.TLSInitialExec, Size: 4},
	elf.R_X86_64_TPOFF32:         {Kind: psabi.TLSLocalExec, Size: 4},
	elf.R_X86_64_TPOFF64:         {Kind: psabi.TLSLocalExec, Size: 8},
}

// ABI returns the constants of x86-64.
func (Target) ABI() *psabi.ABI { return &abi }

// RelocName returns the name of a relocation type.
func (Target) RelocName(typ uint32) string { return elf.R_X86_64(typ).String() }

// ThreadPointer returns the aligned end of the TLS block: variables lie below
// the thread pointer.
func (Target) ThreadPointer(start, size, align uint64) uint64 {
	return (start + size + align - 1) &^ (align - 1)
}

// Apply patches one place.
func (Target) Apply(site *psabi.Site) error {
	if site.Rewrite != psabi.AsWritten {
		return rewrite(site)
	}
	place := site.Code[site.Offset:]
	value := site.Value + uint64(site.Addend)
	size := relocs[site.Type].Size
	switch elf.R_X86_64(site.Type) {
	case elf.R_X86_64_NONE, elf.R_X86_64_TLSDESC_CALL:
		return nil
	case elf.R_X86_64_32, elf.R_X86_64_SIZE32:
		return putUnsigned(place, size, value)
	case elf.R_X86_64_16, elf.R_X86_64_8:
		if int64(value) >= 0 {
			return putUnsigned(place, size, value)
		}
	case elf.R_X86_64_64, elf.R_X86_64_32S, elf.R_X86_64_SIZE64,
		elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64, elf.R_X86_64_TPOFF32, elf.R_X86_64_TPOFF64:
	case elf.R_X86_64_GOTOFF64, elf.R_X86_64_PLTOFF64,
		elf.R_X86_64_GOT32, elf.R_X86_64_GOT64, elf.R_X86_64_GOTPLT64:
		value -= site.GOT
	case elf.R_X86_64_GOTPC32, elf.R_X86_64_GOTPC64:
		value = site.GOT + uint64(site.Addend) - site.Place
	default:
		value -= site.Place
	}
	return putSigned(place, size, value)
}

func putSigned(place []byte, size uint8, value uint64) error {
	if spare := 64 - 8*size; int64(value)<<spare>>spare != int64(value) {
		return psabi.ErrRange
	}
	put(place, size, value)
	return nil
}

func putUnsigned(place []byte, size uint8, value uint64) error {
	if value>>(8*size) != 0 {
		return psabi.ErrRange
	}
	put(place, size, value)
	return nil
}

func put(place []byte, size uint8, value uint64) {
	switch size {
	case 4:
		binary.LittleEndian.PutUint32(place, uint32(value))
	case 8:
		binary.LittleEndian.PutUint64(place, value)
	case 2:
		binary.LittleEndian.PutUint16(place, uint16(value))
	default:
		place[0] = byte(value)
	}
}
