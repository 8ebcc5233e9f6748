// Rewriting GOT and TLS sequences.
//
// A compiler must assume that a symbol may live in another module. When the
// linker knows better, it replaces the sequence by a cheaper one of the same
// length. In the byte strings here a dot stands for a byte of a field.

package reloc

import (
	"debug/elf"

	"lucc/internal/machine/psabi"
)

const (
	opAdd      = 0x03 // add r/m, reg
	opMov      = 0x8b // mov r/m, reg
	opLea      = 0x8d
	opIndirect = 0xff // call or jmp, by its ModRM byte
	opAddImm   = 0x81
	opMovImm   = 0xc7

	modRMCall = 0x15 // call *disp(%rip)
	modRMJump = 0x25 // jmp *disp(%rip)

	rexW = 0x48
	rexR = 0x04

	loadThreadPointer = "\x64\x48\x8b\x04\x25\x00\x00\x00\x00" // mov %fs:0, %rax
	nop6              = "\x66\x0f\x1f\x44\x00\x00"
)

// CanRelax reports whether an instruction can do without its GOT slot.
func (Target) CanRelax(code []byte, rel *psabi.Rela) bool {
	// Any other addend reads part of the slot, or has an immediate after it.
	if rel.Addend != -4 || rel.Offset < 2 {
		return false
	}
	op, modRM := code[rel.Offset-2], code[rel.Offset-1]
	switch elf.R_X86_64(rel.Type) {
	case elf.R_X86_64_GOTPCRELX:
		return op == opMov || op == opIndirect && (modRM == modRMCall || modRM == modRMJump)
	case elf.R_X86_64_REX_GOTPCRELX:
		return op == opMov
	case elf.R_X86_64_GOTTPOFF:
		return isWideRIPRelative(code, rel.Offset) && (op == opMov || op == opAdd)
	}
	return false
}

// isWideRIPRelative reports whether the field at offset is the displacement
// of a 64-bit instruction with a one-byte opcode.
func isWideRIPRelative(code []byte, offset uint64) bool {
	return offset >= 3 && code[offset-3]&^rexR == rexW && code[offset-1]&0xc7 == 0x05
}

func rewrite(site *psabi.Site) error {
	switch elf.R_X86_64(site.Type) {
	case elf.R_X86_64_GOTTPOFF:
		return rewriteToImmediate(site)
	case elf.R_X86_64_TLSGD:
		return rewriteGeneralDynamic(site)
	case elf.R_X86_64_TLSLD:
		return rewriteLocalDynamic(site)
	case elf.R_X86_64_GOTPC32_TLSDESC:
		return rewriteDescriptor(site)
	case elf.R_X86_64_TLSDESC_CALL:
		copy(site.Code[site.Offset:], "\x66\x90") // nop
		return nil
	}
	return rewriteGOTLoad(site)
}

func rewriteGOTLoad(site *psabi.Site) error {
	inst := site.Code[site.Offset-2:]
	switch {
	case inst[0] == opMov:
		inst[0] = opLea
	case inst[1] == modRMCall:
		copy(inst, "\x67\xe8") // addr32 call
	default:
		copy(inst, "\x90\xe9") // nop; jmp
	}
	return putSigned(inst[2:], 4, site.Value-(site.Place+4))
}

// rewriteToImmediate turns "op disp(%rip), reg" into "op $value, reg".
func rewriteToImmediate(site *psabi.Site) error {
	inst := site.Code[site.Offset-3:]
	inst[0] = rexW | inst[0]&rexR>>2 // the register moves from the reg field to r/m
	inst[2] = 0xc0 | inst[2]>>3&7
	if inst[1] == opAdd {
		inst[1] = opAddImm
	} else {
		inst[1] = opMovImm
	}
	return putSigned(inst[3:], 4, site.Value+uint64(site.Addend+4))
}

func rewriteDescriptor(site *psabi.Site) error {
	if !isWideRIPRelative(site.Code, site.Offset) || site.Code[site.Offset-2] != opLea {
		return psabi.ErrSequence
	}
	if site.Rewrite == psabi.ToLocalExec {
		return rewriteToImmediate(site)
	}
	site.Code[site.Offset-2] = opMov
	return putSigned(site.Code[site.Offset:], 4, site.Value-(site.Place+4))
}

// The calls of __tls_get_addr that may follow "lea x@tlsgd(%rip), %rdi".
const (
	leaArgument = "\x48\x8d\x3d...."
	largeCall   = leaArgument + "\x48\xb8........" + ".\x01." + "\xff\xd0" // movabs; add; call *%rax
)

func rewriteGeneralDynamic(site *psabi.Site) error {
	before := uint64(4)
	switch {
	case matches(site, 4, "\x66"+leaArgument+"\x66\x66\x48\xe8...."):
	case matches(site, 4, "\x66"+leaArgument+"\x66\x48\xff\x15...."):
	case matches(site, 3, largeCall):
		before = 3
		copy(site.Code[site.Offset-before+16:], nop6)
	default:
		return psabi.ErrSequence
	}
	code := site.Code[site.Offset-before:]
	if site.Rewrite == psabi.ToLocalExec {
		copy(code, loadThreadPointer+"\x48\x8d\x80") // lea offset(%rax), %rax
		return putSigned(code[12:], 4, site.Value+uint64(site.Addend+4))
	}
	copy(code, loadThreadPointer+"\x48\x03\x05") // add slot(%rip), %rax
	return putSigned(code[12:], 4, site.Value-(site.Place-before+16))
}

func rewriteLocalDynamic(site *psabi.Site) error {
	var replacement string
	switch {
	case matches(site, 3, leaArgument+"\xe8...."):
		replacement = "\x66\x66\x66" + loadThreadPointer
	case matches(site, 3, leaArgument+"\xff\x15...."):
		replacement = "\x66\x66\x66\x66" + loadThreadPointer
	case matches(site, 3, largeCall):
		replacement = "\x66" + nop6 + nop6 + loadThreadPointer
	default:
		return psabi.ErrSequence
	}
	copy(site.Code[site.Offset-3:], replacement)
	return nil
}

// matches reports whether pattern starts so many bytes before the site.
func matches(site *psabi.Site, before uint64, pattern string) bool {
	if site.Offset < before || uint64(len(site.Code))-(site.Offset-before) < uint64(len(pattern)) {
		return false
	}
	code := site.Code[site.Offset-before:]
	for i := range len(pattern) {
		if pattern[i] != '.' && pattern[i] != code[i] {
			return false
		}
	}
	return true
}
