// The facts about x86-64 that package asm needs.

package isa

import (
	"debug/elf"
	"encoding/binary"
	"math"

	"lucc/internal/asm"
	"lucc/internal/dwarf"
)

// Target is x86-64 as an [asm.Target].
type Target struct{}

// Machine implements [asm.Target].
func (Target) Machine() elf.Machine { return elf.EM_X86_64 }

var modifiers = [...]asm.ModifierInfo{
	PLT:      {Name: "PLT"},
	GOTPCREL: {Name: "GOTPCREL", Indirect: true},
	TPOFF:    {Name: "TPOFF", Indirect: true, ThreadLocal: true},
	GOTTPOFF: {Name: "GOTTPOFF", Indirect: true, ThreadLocal: true},
	TLSGD:    {Name: "TLSGD", Indirect: true, ThreadLocal: true},
	TLSLD:    {Name: "TLSLD", Indirect: true, ThreadLocal: true},
	DTPOFF:   {Name: "DTPOFF", Indirect: true, ThreadLocal: true, InBlock: true},
	GOT:      {Name: "GOT", Indirect: true},
	GOTOFF:   {Name: "GOTOFF", Indirect: true},
	PLTOFF:   {Name: "PLTOFF", Indirect: true},
	GOTPLT:   {Name: "GOTPLT", Indirect: true},
	SIZE:     {Name: "SIZE", Indirect: true},
	TLSDESC:  {Name: "TLSDESC", Indirect: true, ThreadLocal: true},
}

// Modifiers implements [asm.Target].
func (Target) Modifiers() []asm.ModifierInfo { return modifiers[:] }

// relocations holds, by modifier and field size, the types of relocation.
var relocations = [len(modifiers)]struct{ absolute, relative [9]elf.R_X86_64 }{
	0: {
		absolute: [9]elf.R_X86_64{1: elf.R_X86_64_8, 2: elf.R_X86_64_16, 4: elf.R_X86_64_32, 8: elf.R_X86_64_64},
		relative: [9]elf.R_X86_64{1: elf.R_X86_64_PC8, 2: elf.R_X86_64_PC16, 4: elf.R_X86_64_PC32, 8: elf.R_X86_64_PC64},
	},
	PLT: {
		absolute: [9]elf.R_X86_64{4: elf.R_X86_64_PLT32},
		relative: [9]elf.R_X86_64{4: elf.R_X86_64_PLT32},
	},
	GOTPCREL: {
		absolute: [9]elf.R_X86_64{4: elf.R_X86_64_GOTPCREL, 8: elf.R_X86_64_GOTPCREL64},
		relative: [9]elf.R_X86_64{4: elf.R_X86_64_GOTPCREL},
	},
	TPOFF:    {absolute: [9]elf.R_X86_64{4: elf.R_X86_64_TPOFF32, 8: elf.R_X86_64_TPOFF64}},
	GOTTPOFF: {relative: [9]elf.R_X86_64{4: elf.R_X86_64_GOTTPOFF}},
	TLSGD:    {relative: [9]elf.R_X86_64{4: elf.R_X86_64_TLSGD}},
	TLSLD:    {relative: [9]elf.R_X86_64{4: elf.R_X86_64_TLSLD}},
	DTPOFF:   {absolute: [9]elf.R_X86_64{4: elf.R_X86_64_DTPOFF32, 8: elf.R_X86_64_DTPOFF64}},
	GOT:      {absolute: [9]elf.R_X86_64{4: elf.R_X86_64_GOT32, 8: elf.R_X86_64_GOT64}},
	GOTOFF:   {absolute: [9]elf.R_X86_64{8: elf.R_X86_64_GOTOFF64}},
	PLTOFF:   {absolute: [9]elf.R_X86_64{8: elf.R_X86_64_PLTOFF64}},
	GOTPLT:   {absolute: [9]elf.R_X86_64{8: elf.R_X86_64_GOTPLT64}},
	SIZE:     {absolute: [9]elf.R_X86_64{4: elf.R_X86_64_SIZE32, 8: elf.R_X86_64_SIZE64}},
	TLSDESC:  {relative: [9]elf.R_X86_64{4: elf.R_X86_64_GOTPC32_TLSDESC}},
}

// Relocation implements [asm.Target].
func (Target) Relocation(field asm.Field) (uint32, bool) {
	typ := relocations[field.Modifier].absolute[field.Size]
	if field.Use&asm.PCRelative != 0 {
		typ = relocations[field.Modifier].relative[field.Size]
	}
	switch {
	case typ == elf.R_X86_64_32 && field.Use&asm.SignExtended != 0:
		typ = elf.R_X86_64_32S
	case typ == elf.R_X86_64_PC32 && field.Use&asm.Transfer != 0:
		typ = elf.R_X86_64_PLT32
	case field.Use&useREX != 0:
		typ = elf.R_X86_64_REX_GOTPCRELX
	case field.Use&useRelaxable != 0:
		typ = elf.R_X86_64_GOTPCRELX
	}
	return uint32(typ), typ != elf.R_X86_64_NONE
}

var branches = [...]asm.BranchShape{
	CondO:       {Short: "\x70", Long: "\x0f\x80"},
	CondNO:      {Short: "\x71", Long: "\x0f\x81"},
	CondB:       {Short: "\x72", Long: "\x0f\x82"},
	CondAE:      {Short: "\x73", Long: "\x0f\x83"},
	CondE:       {Short: "\x74", Long: "\x0f\x84"},
	CondNE:      {Short: "\x75", Long: "\x0f\x85"},
	CondBE:      {Short: "\x76", Long: "\x0f\x86"},
	CondA:       {Short: "\x77", Long: "\x0f\x87"},
	CondS:       {Short: "\x78", Long: "\x0f\x88"},
	CondNS:      {Short: "\x79", Long: "\x0f\x89"},
	CondP:       {Short: "\x7a", Long: "\x0f\x8a"},
	CondNP:      {Short: "\x7b", Long: "\x0f\x8b"},
	CondL:       {Short: "\x7c", Long: "\x0f\x8c"},
	CondGE:      {Short: "\x7d", Long: "\x0f\x8d"},
	CondLE:      {Short: "\x7e", Long: "\x0f\x8e"},
	CondG:       {Short: "\x7f", Long: "\x0f\x8f"},
	variantJump: {Short: "\xeb", Long: "\xe9"},
}

// Branches implements [asm.Target].
func (Target) Branches() []asm.BranchShape { return branches[:] }

// nops holds the one-instruction no-op of each length.
var nops = [...]string{
	"",
	"\x90",
	"\x66\x90",
	"\x0f\x1f\x00",
	"\x0f\x1f\x40\x00",
	"\x0f\x1f\x44\x00\x00",
	"\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00",
	"\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// AppendNops implements [asm.Target]. Padding of eight no-ops or more starts
// with a jump over the rest.
func (Target) AppendNops(dst []byte, count int) []byte {
	const longest = len(nops) - 1
	if jump := &branches[variantJump]; count >= 8*longest {
		if count -= 2; count <= math.MaxInt8 {
			dst = append(append(dst, jump.Short...), byte(count))
		} else {
			count -= 3
			dst = binary.LittleEndian.AppendUint32(append(dst, jump.Long...), uint32(count))
		}
	}
	for ; count > 0; count -= longest {
		dst = append(dst, nops[min(count, longest)]...)
	}
	return dst
}

// DWARF's numbers for the stack pointer and the return address.
const (
	dwarfRSP = 7
	dwarfRIP = 16
)

var frameRules = dwarf.FrameRules{
	CodeAlign:    1,
	DataAlign:    -8,
	ReturnColumn: dwarfRIP,
	Entry: []dwarf.FrameDirective{
		{Op: dwarf.DefCFA, Register: dwarfRSP, Operand: 8},
		{Op: dwarf.Offset, Register: dwarfRIP, Operand: -8},
	},
}

// FrameRules implements [asm.Target].
func (Target) FrameRules() *dwarf.FrameRules { return &frameRules }
