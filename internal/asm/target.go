// What the assembler asks of a processor.

package asm

import (
	"debug/elf"

	"lucc/internal/dwarf"
)

// A Modifier says what to take of a symbol, such as its entry in the global
// offset table. The target defines the values; zero is the symbol's address.
type Modifier uint8

// A ModifierInfo describes a Modifier.
type ModifierInfo struct {
	Name        string // as written after @, in any case
	ThreadLocal bool   // the symbol is thread-local
	InBlock     bool   // the value is its offset in its module's thread-local block
	Indirect    bool   // the value is not the symbol's address, so only the linker knows it
}

// A Use is a set of facts about how an instruction reads a field.
type Use uint8

// The facts that the assembler understands. A target may define more, from
// FirstTargetUse up, to choose among its relocations.
const (
	PCRelative   Use = 1 << iota
	SignExtended     // the value must fit as a signed number
	Transfer         // the field is the target of a call or jump
	FirstTargetUse
)

// A Field describes bytes whose value depends on a symbol.
type Field struct {
	Size     uint8
	Use      Use
	Modifier Modifier
}

// A BranchShape holds the opcodes of a jump. The distance from the end of the
// instruction follows: one byte after Short, four after Long.
type BranchShape struct{ Short, Long string }

// A Target is the assembler's view of a processor.
type Target interface {
	Machine() elf.Machine

	// Modifiers describes the modifiers, indexed by value.
	Modifiers() []ModifierInfo

	// Relocation returns the ELF relocation type for a field, if one exists.
	Relocation(field Field) (typ uint32, ok bool)

	// Branches describes the variants given to Buffer.Branch, indexed by value.
	Branches() []BranchShape

	// AppendNops appends count bytes of instructions that do nothing.
	AppendNops(dst []byte, count int) []byte

	// FrameRules describes a call frame at a function's first instruction.
	FrameRules() *dwarf.FrameRules

	// DwarfRegister returns the DWARF number of the register with this name.
	DwarfRegister(name string) (number int, ok bool)

	// Assemble reads an instruction's operands and emits it to s.Buffer(). The
	// mnemonic is in lower case; it is empty if s does not start with a word.
	Assemble(mnemonic string, s *Statement)
}
