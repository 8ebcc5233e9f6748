// The sections that ELF and its linkers know by name.

package asm

import (
	"debug/elf"
	"fmt"
	"strings"
)

const (
	flagsReadOnly = elf.SHF_ALLOC
	flagsCode     = elf.SHF_ALLOC | elf.SHF_EXECINSTR
	flagsData     = elf.SHF_ALLOC | elf.SHF_WRITE
)

var conventions = [...]SectionSpec{
	{Name: ".text", Type: elf.SHT_PROGBITS, Flags: flagsCode},
	{Name: ".data", Type: elf.SHT_PROGBITS, Flags: flagsData},
	{Name: ".bss", Type: elf.SHT_NOBITS, Flags: flagsData},
	{Name: ".rodata", Type: elf.SHT_PROGBITS, Flags: flagsReadOnly},
	{Name: ".tdata", Type: elf.SHT_PROGBITS, Flags: flagsData | elf.SHF_TLS},
	{Name: ".tbss", Type: elf.SHT_NOBITS, Flags: flagsData | elf.SHF_TLS},
	{Name: ".init_array", Type: elf.SHT_INIT_ARRAY, Flags: flagsData},
	{Name: ".fini_array", Type: elf.SHT_FINI_ARRAY, Flags: flagsData},
	{Name: ".preinit_array", Type: elf.SHT_PREINIT_ARRAY, Flags: flagsData},
	{Name: ".init", Type: elf.SHT_PROGBITS, Flags: flagsCode},
	{Name: ".fini", Type: elf.SHT_PROGBITS, Flags: flagsCode},
	{Name: ".noinit", Type: elf.SHT_NOBITS, Flags: flagsData},
	{Name: ".note.GNU-stack", Type: elf.SHT_PROGBITS},
	{Name: ".note", Type: elf.SHT_NOTE},
}

// ConventionalSection describes the section of the given name with the type
// and flags that the name implies: ".text.hot" holds code, ".tbss" holds
// thread-local zeros. Any other name gives SHT_PROGBITS without flags.
func ConventionalSection(name string) SectionSpec {
	for _, spec := range &conventions {
		if rest, ok := strings.CutPrefix(name, spec.Name); ok && (rest == "" || rest[0] == '.') {
			spec.Name = name
			return spec
		}
	}
	return SectionSpec{Name: name, Type: elf.SHT_PROGBITS}
}

// StringSection describes the section whose zero-terminated strings, of
// charSize-byte characters and the given alignment, the linker merges.
func StringSection(charSize, align int) SectionSpec {
	return SectionSpec{
		Name:      fmt.Sprintf(".rodata.str%d.%d", charSize, align),
		Type:      elf.SHT_PROGBITS,
		Flags:     flagsReadOnly | elf.SHF_MERGE | elf.SHF_STRINGS,
		EntrySize: uint64(charSize),
	}
}

// ConstantSection describes the section whose size-byte constants the linker
// merges.
func ConstantSection(size int) SectionSpec {
	return SectionSpec{
		Name:      fmt.Sprintf(".rodata.cst%d", size),
		Type:      elf.SHT_PROGBITS,
		Flags:     flagsReadOnly | elf.SHF_MERGE,
		EntrySize: uint64(size),
	}
}
