// Package isa encodes, prints and parses x86-64 instructions.
//
// One table, instructions.txt, lists every form of every instruction. It is
// compiled into static arrays that drive the encoder, the AT&T printer and the
// assembler, so that the three cannot disagree. Where several forms fit, the
// one chosen is the one that GNU as chooses.
//
// The compiler fills in an [Inst] and calls [Emit].
package isa

import "lucc/internal/asm"

//go:generate go run lucc/internal/gen/isa instructions.txt table.go

// An Inst is one instruction with physical registers. It holds no pointers.
type Inst struct {
	Op Op

	// Size is the operand size in bytes, for an operation that has several:
	//   - integer operations: 1, 2, 4 or 8; for the MOVZX and MOVSX family the
	//     destination's size, and for CRC32 the source's;
	//   - conversions to and from integer registers: the integer's size;
	//   - x87 operations on memory: the size in memory, 2, 4, 8 or 10;
	//   - VEX vector operations: 32 for ymm registers, anything else for xmm.
	// Other operations ignore it. PUSH, POP, CALL and JMP take 0 for 8.
	Size uint8

	Cond   Cond // of JCC, SETCC and CMOVCC
	Prefix Prefix

	// Args are the explicit operands in Intel's order, destination first. A
	// shift by CL names RCX; MUL and DIV do not name RAX and RDX.
	Args [4]Operand
}

// An Op is a mnemonic without a size or a condition. Zero is invalid.
type Op uint16

// A Prefix is a set of optional prefixes and demands on the encoding.
type Prefix uint16

// The prefixes.
const (
	Lock Prefix = 1 << iota
	Rep
	RepNE
	NoTrack // exempts an indirect branch from endbr64 checks
	Data16  // a redundant 0x66, as TLS sequences need
	Addr32  // addresses are formed from 32-bit registers
	Rex64   // a redundant REX.W

	longDisplacement // {disp32}
	longVEX          // {vex3}
)

// A Kind says what an Operand is.
type Kind uint8

// The kinds of operand, with the fields that each uses.
const (
	None      Kind = iota
	Register       // Reg
	Immediate      // Value, plus Symbol if set
	Memory         // Segment:[Reg + Index*Scale + Value + Symbol]; any part may be absent
	Direct         // the target of a direct call or jump: Symbol + Value
)

// An Operand is an operand of an instruction.
type Operand struct {
	Kind     Kind
	Reg      Reg // the register, or the base of an address, which may be RIP
	Index    Reg
	Scale    uint8 // 1, 2, 4 or 8; 0 counts as 1
	Segment  Reg   // usually none; FS for thread-local storage
	Modifier asm.Modifier
	Symbol   asm.Symbol
	Value    int64
}

// R returns a register operand.
func R(r Reg) Operand { return Operand{Kind: Register, Reg: r} }

// Imm returns an immediate operand. For a Size below 8 the value may be given
// signed or unsigned.
func Imm(value int64) Operand { return Operand{Kind: Immediate, Value: value} }

// Mem returns the operand at base+offset.
func Mem(base Reg, offset int64) Operand { return Operand{Kind: Memory, Reg: base, Value: offset} }

// Indexed returns the operand at base+index*scale+offset.
func Indexed(base, index Reg, scale uint8, offset int64) Operand {
	return Operand{Kind: Memory, Reg: base, Index: index, Scale: scale, Value: offset}
}

// Global returns the operand at symbol@modifier+offset, addressed from RIP.
func Global(symbol asm.Symbol, modifier asm.Modifier, offset int64) Operand {
	return Operand{Kind: Memory, Reg: RIP, Symbol: symbol, Modifier: modifier, Value: offset}
}

// To returns the target of a direct call or jump. The modifier is 0, or PLT
// for a function that another module may define.
func To(symbol asm.Symbol, modifier asm.Modifier) Operand {
	return Operand{Kind: Direct, Symbol: symbol, Modifier: modifier}
}

// The modifiers of a symbol.
const (
	PLT      asm.Modifier = 1 + iota // its entry in the procedure linkage table
	GOTPCREL                         // its entry in the global offset table, from RIP
	TPOFF                            // its offset from the thread pointer (local exec)
	GOTTPOFF                         // the table entry that holds that offset (initial exec)
	TLSGD                            // the argument of __tls_get_addr for it (general dynamic)
	TLSLD                            // the same for its module's block (local dynamic)
	DTPOFF                           // its offset in that block
	GOT                              // the offset of its entry in the global offset table
	GOTOFF                           // its distance from that table
	PLTOFF                           // the distance of its linkage entry from that table
	GOTPLT                           // the offset of the table entry that its linkage entry uses
	SIZE                             // its size
	TLSDESC                          // its thread-local descriptor
)

// A Reg is a register of any width; the instruction gives the width. The low
// four bits are its number in an encoding, and the rest its bank.
type Reg uint8

// NoReg is the absence of a register.
const NoReg Reg = 0

// The general registers, in the order of their numbers.
const (
	RAX Reg = 0x10 + iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// The first register of each other bank: X0+3 is xmm3 or ymm3.
const (
	X0  Reg = 0x20
	ST0 Reg = 0x30
	MM0 Reg = 0x40
	CR0 Reg = 0x50
	DR0 Reg = 0x60
	RIP Reg = 0x90
)

// The segment registers.
const (
	ES Reg = 0x70 + iota
	CS
	SS
	DS
	FS
	GS
)

// The second bytes of the first four registers. An instruction that uses one
// cannot have a REX prefix.
const (
	AH Reg = 0x84 + iota
	CH
	DH
	BH
)

// Number returns the register's number within its bank.
func (r Reg) Number() uint8 { return uint8(r & 15) }

func (r Reg) bank() Reg { return r &^ 15 }

// Dwarf returns the register's number in unwind tables and debug information,
// or -1 if it has none.
func (r Reg) Dwarf() int {
	number := int(r.Number())
	switch r.bank() {
	case RAX:
		return int([16]uint8{0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15}[number])
	case RIP:
		return 16
	case X0:
		return 17 + number
	case ST0:
		return 33 + number
	case MM0:
		return 41 + number
	case ES:
		return 50 + number
	}
	return -1
}

// A Cond is a condition on the flags.
type Cond uint8

// The conditions, in the order of their encodings.
const (
	CondO Cond = iota
	CondNO
	CondB
	CondAE
	CondE
	CondNE
	CondBE
	CondA
	CondS
	CondNS
	CondP
	CondNP
	CondL
	CondGE
	CondLE
	CondG
)

// Not returns the condition that holds when c does not.
func (c Cond) Not() Cond { return c ^ 1 }
