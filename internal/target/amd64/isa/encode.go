// The encoder.
//
// An instruction is: legacy prefixes, REX or VEX, opcode, ModRM, SIB,
// displacement, immediates. One loop over the operands sorts them into those
// fields by their roles in the form, and then the fields are written in order.
//
// Cost: constant, without allocation.

package isa

import (
	"encoding/binary"
	"errors"
	"fmt"

	"lucc/internal/asm"
)

// Emit adds an instruction to b, as bytes or as text. It panics if the
// instruction cannot be encoded, which is a fault in the compiler.
func Emit(b *asm.Buffer, in *Inst) {
	f := in.form()
	if f == nil {
		panic(fmt.Sprintf("isa: no form of %v fits %+v", in.Op, *in))
	}
	if b.WantsText() {
		var line [96]byte
		b.Text(in.appendText(append(line[:0], '\t'), f, b))
	} else if err := in.encode(b, f); err != nil {
		panic(fmt.Sprintf("isa: %v in %+v", err, *in))
	}
}

var (
	errHighByte     = errors.New("%ah, %bh, %ch and %dh cannot be used in an instruction that needs a REX prefix")
	errDisplacement = errors.New("the displacement does not fit in 32 bits")
	errAddress      = errors.New("these registers cannot form an address")
	errScale        = errors.New("the scale must be 1, 2, 4 or 8")
)

// The bits of a REX prefix.
const (
	rexB = 1 << iota
	rexX
	rexR
	rexW

	rexPresent = 0x40
)

// Facts about a GOTPCREL field that let the linker rewrite its instruction.
const (
	useRelaxable = asm.FirstTargetUse << iota
	useREX
)

// An encoder holds the fields of one instruction.
type encoder struct {
	code [32]byte // room to store a whole word past the longest instruction
	size uint8

	opcode   uint16
	rex      uint8
	reg      uint8
	vvvv     uint8
	highByte bool
	rm       Operand // a copy, since a pointer would move the caller's Inst to the heap
	trailing uint8   // the bytes that follow the displacement
}

func (e *encoder) put(b uint8) {
	e.code[e.size&31] = b
	e.size++
}

func (e *encoder) putInt(value int64, size uint8) {
	binary.LittleEndian.PutUint64(e.code[e.size:], uint64(value))
	e.size += size
}

func (in *Inst) encode(b *asm.Buffer, f *form) error {
	if f.pattern[0] == argJr {
		return in.encodeBranch(b, f)
	}
	e := encoder{opcode: f.opcode, reg: f.digit}
	e.assign(in, f)
	if in.Prefix != 0 || e.rm.Segment != NoReg {
		e.putLegacyPrefixes(in, f)
	} else {
		e.putOpcodePrefixes(in, f)
	}

	switch {
	case f.flags&vex != 0:
		e.putVEX(in, f)
	case e.rex != 0 && e.highByte:
		return errHighByte
	default:
		e.putEscapes(f)
	}
	if e.opcode > 0xff {
		e.put(uint8(e.opcode >> 8))
	}
	e.put(uint8(e.opcode))

	switch e.rm.Kind {
	case Register:
		e.put(modRM(3, e.reg, e.rm.Reg.Number()))
	case Memory:
		if err := e.putAddress(b, in, f); err != nil {
			return err
		}
	}
	if e.trailing != 0 {
		e.putTrailing(b, in, f)
	}
	b.Bytes(e.code[:e.size])
	return nil
}

// assign sorts the operands into fields.
func (e *encoder) assign(in *Inst, f *form) {
	if f.flags&conditional != 0 {
		e.opcode += uint16(in.Cond)
	}
	if f.flags&setsW != 0 || in.Size == 8 && f.family == integer && f.flags&default64 == 0 {
		e.rex = rexW
	}
	for i, kind := range f.pattern {
		if kind == 0 {
			break
		}
		o, info := &in.Args[i], &args[kind]
		number := o.Reg.Number()
		switch info.role {
		case inRM:
			e.rm = *o
			e.rex |= number>>3*rexB | o.Index.Number()>>3*rexX
		case inReg:
			e.reg = number
			e.rex |= number >> 3 * rexR
		case inRegAndRM:
			e.rm, e.reg = *o, number
			e.rex |= number >> 3 * (rexR | rexB)
		case inVVVV:
			e.vvvv = number
		case inOpcode:
			e.opcode += uint16(number & 7)
			e.rex |= number >> 3 * rexB
		case inSelector:
			e.trailing++
		case inImmediate, inDistance, inAddress:
			e.trailing += f.width(kind, in.Size)
		}
		if o.Kind == Register && (info.width == 1 || info.width == sizeWide && in.Size == 1) {
			// Without REX, the numbers of SPL to DIL mean AH to BH.
			if o.Reg >= AH {
				e.highByte = true
			} else if o.Reg >= RSP {
				e.rex |= rexPresent
			}
		}
	}
}

// Legacy prefixes.
const (
	prefixData16  = 0x66
	prefixAddr32  = 0x67
	prefixWait    = 0x9b
	prefixLock    = 0xf0
	prefixRepNE   = 0xf2
	prefixRep     = 0xf3
	prefixNoTrack = 0x3e
)

var segmentPrefixes = [16]uint8{0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65}

// putOpcodePrefixes writes the prefixes that the form and size demand.
func (e *encoder) putOpcodePrefixes(in *Inst, f *form) {
	if in.Size == 2 && f.family == integer {
		e.put(prefixData16)
	}
	if f.prefix != 0 && f.flags&vex == 0 {
		e.put(f.prefix)
	}
}

// putLegacyPrefixes writes those and the optional ones, in GNU as's order.
func (e *encoder) putLegacyPrefixes(in *Inst, f *form) {
	if f.prefix == prefixWait {
		e.put(prefixWait)
	}
	if e.rm.Segment != NoReg && e.rm.Segment != e.rm.defaultSegment() {
		e.put(segmentPrefixes[e.rm.Segment.Number()])
	}
	e.putIf(in.Prefix&NoTrack, prefixNoTrack)
	e.putIf(in.Prefix&Addr32, prefixAddr32)
	e.putIf(in.Prefix&Data16, prefixData16)
	if f.prefix != prefixWait {
		e.putOpcodePrefixes(in, f)
	}
	e.putIf(in.Prefix&Rep, prefixRep)
	e.putIf(in.Prefix&RepNE, prefixRepNE)
	e.putIf(in.Prefix&Lock, prefixLock)
	if in.Prefix&Rex64 != 0 {
		e.rex |= rexW
	}
}

func (e *encoder) putIf(wanted Prefix, prefix uint8) {
	if wanted != 0 {
		e.put(prefix)
	}
}

func (o *Operand) defaultSegment() Reg {
	if o.Reg == RSP || o.Reg == RBP {
		return SS
	}
	return DS
}

// putEscapes writes the REX prefix and the bytes that select the opcode map.
func (e *encoder) putEscapes(f *form) {
	if e.rex != 0 {
		e.put(rexPresent | e.rex)
	}
	if f.opcodeMap != 0 {
		e.put(0x0f)
	}
	switch f.opcodeMap {
	case map0F38:
		e.put(0x38)
	case map0F3A:
		e.put(0x3a)
	}
}

func (e *encoder) putVEX(in *Inst, f *form) {
	last := ^e.vvvv & 15 << 3
	if f.flags&setsL != 0 || f.family == vector && in.Size == 32 {
		last |= 1 << 2
	}
	switch f.prefix {
	case prefixData16:
		last |= 1
	case prefixRep:
		last |= 2
	case prefixRepNE:
		last |= 3
	}
	if e.rex&^rexR == 0 && f.opcodeMap == map0F && in.Prefix&longVEX == 0 {
		e.put(0xc5)
		e.put(^e.rex&rexR<<5 | last)
		return
	}
	e.put(0xc4)
	e.put(^e.rex<<5 | f.opcodeMap)
	e.put(e.rex&rexW<<4 | last)
}

// modRM packs a ModRM byte, or a SIB byte from its scale, index and base.
func modRM(mode, reg, rm uint8) uint8 { return mode<<6 | reg&7<<3 | rm&7 }

// Register numbers with a special meaning in ModRM.rm and in a SIB byte.
const (
	rmSIB   = 4 // a SIB byte follows; as an index, there is none
	rmPlain = 5 // in mode 0, RIP; as the base of a SIB byte, there is none
)

// putAddress writes ModRM, SIB and the displacement of a memory operand.
func (e *encoder) putAddress(b *asm.Buffer, in *Inst, f *form) error {
	o := &e.rm
	displacement := int64(int32(o.Value))
	wraps := o.Value == int64(uint32(o.Value)) && (in.Prefix&Addr32 != 0 || in.Op == LEA && in.Size < 8)
	if displacement != o.Value && o.Symbol == 0 && !wraps {
		return errDisplacement
	}

	base := o.Reg.Number() & 7
	mode, size := uint8(2), uint8(4)
	switch {
	case o.Reg == NoReg || o.Reg == RIP:
		mode, base = 0, rmPlain
	case o.Symbol != 0 || in.Prefix&longDisplacement != 0:
	case displacement == 0 && base != rmPlain:
		mode, size = 0, 0
	case displacement == int64(int8(displacement)):
		mode, size = 1, 1
	}

	switch {
	case o.Index != NoReg:
		if o.Index == RSP || o.Reg == RIP {
			return errAddress
		}
		if o.Scale > 8 || o.Scale&(o.Scale-1) != 0 {
			return errScale
		}
		e.put(modRM(mode, e.reg, rmSIB))
		e.put(modRM([9]uint8{2: 1, 4: 2, 8: 3}[o.Scale], o.Index.Number(), base))
	case base == rmSIB || o.Reg == NoReg:
		e.put(modRM(mode, e.reg, rmSIB))
		e.put(modRM(0, rmSIB, base))
	default:
		e.put(modRM(mode, e.reg, base))
	}

	if o.Symbol != 0 {
		e.referToAddress(b, in, f)
		displacement = 0
	}
	e.putInt(displacement, size)
	return nil
}

func (e *encoder) referToAddress(b *asm.Buffer, in *Inst, f *form) {
	o := &e.rm
	field, addend := asm.Field{Size: 4, Modifier: o.Modifier}, o.Value
	switch {
	case o.Reg == RIP:
		field.Use = asm.PCRelative | asm.SignExtended
		addend -= int64(4 + e.trailing)
	case in.Prefix&Addr32 == 0 && (in.Op != LEA || in.Size == 8):
		field.Use = asm.SignExtended
	}
	if o.Modifier == GOTPCREL && o.Reg == RIP && f.flags&relaxable != 0 && in.Size != 2 && in.Prefix&Data16 == 0 {
		field.Use |= useRelaxable
		if e.rex != 0 {
			field.Use |= useREX
		}
	}
	b.Refer(int(e.size), field, o.Symbol, addend)
}

// putTrailing writes the fields that end the instruction.
func (e *encoder) putTrailing(b *asm.Buffer, in *Inst, f *form) {
	for n := range f.pattern {
		i := n
		if in.Op == ENTER {
			i ^= 1 // AT&T syntax does not reverse its operands
		}
		o, kind := &in.Args[i], f.pattern[i]
		field := asm.Field{Size: f.width(kind, in.Size), Modifier: o.Modifier}
		value := o.Value
		switch args[kind].role {
		case inSelector:
			e.put(o.Reg.Number() << 4)
			continue
		case inDistance:
			field.Use = asm.PCRelative | asm.SignExtended | asm.Transfer
			value -= int64(field.Size)
		case inImmediate, inAddress:
			if kind == argIz && f.size(in.Size) == 8 {
				field.Use = asm.SignExtended
			}
		default:
			continue
		}
		if o.Symbol != 0 || o.Kind == Direct {
			b.Refer(int(e.size), field, o.Symbol, value)
			value = 0
		}
		e.putInt(value, field.Size)
	}
}

// variantJump is the branch variant of JMP. Those of JCC are its conditions.
const variantJump = 16

// encodeBranch leaves the choice between a short and a long jump to b.
func (in *Inst) encodeBranch(b *asm.Buffer, f *form) error {
	variant := uint8(variantJump)
	if in.Op == JCC {
		variant = uint8(in.Cond)
	}
	target := &in.Args[0]
	if in.Prefix != 0 {
		var e encoder
		e.putLegacyPrefixes(in, f)
		b.Bytes(e.code[:e.size])
	}
	if in.Prefix&longDisplacement != 0 {
		field := asm.Field{Size: 4, Use: asm.PCRelative | asm.SignExtended | asm.Transfer, Modifier: target.Modifier}
		b.String(branches[variant].Long)
		b.Refer(0, field, target.Symbol, target.Value-4)
		b.Int(4, 0)
		return nil
	}
	b.Branch(variant, target.Symbol, target.Modifier, target.Value)
	return nil
}
