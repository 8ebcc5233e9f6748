// The kinds of operand that the instruction table names.
//
// The notation is that of the opcode maps in Intel's manual. The capital says
// what the operand may be and where it is encoded:
//
//	E  general register or memory    W  vector register or memory   (ModRM.rm)
//	R  general register              U  vector register             (ModRM.rm)
//	G  general register              V  vector register             (ModRM.reg)
//	B  general register              H  vector register             (VEX.vvvv)
//	Z  general register, in the opcode    L  vector register, in an immediate
//	A  the accumulator    M  memory    T  memory with a vector index
//	I  immediate    J  branch target    O  64-bit address
//	X, Y  the source and destination of a string operation
//	P, Q, N  MMX's V, W and U    S, C, D  segment, control and debug register
//
// The small letter is the width: b, w, d, q and x are 1, 2, 4, 8 and 16 bytes,
// a is 4 or 8, and v or none is Inst.Size.

package isa

import "math"

// A class is a set of operands. Each actual operand belongs to exactly one of
// the single-bit classes, so matching it against a form is one AND.
type class uint32

const (
	classNone class = 1 << iota
	classRAX
	classRCX
	classRDX
	classOtherGeneral
	classX0
	classOtherVector
	classST0
	classOtherX87
	classMMX
	classSegment
	classControl
	classDebug
	classMemory
	classGather // memory with a vector index
	classOne
	classInt8
	classUint8
	classWord // fits 16 bits, signed or unsigned
	classInt32
	classInt64
	classSymbolic
	classDirect

	classGeneral = classRAX | classRCX | classRDX | classOtherGeneral
	classVector  = classX0 | classOtherVector
	classSigned8 = classOne | classInt8
	classByte    = classSigned8 | classUint8 | classSymbolic
	classImm32   = classByte | classWord | classInt32
)

// registerClasses gives the class of the first four registers of each bank.
// The fourth stands for the rest.
var registerClasses = [16][4]class{
	RAX >> 4: {classRAX, classRCX, classRDX, classOtherGeneral},
	X0 >> 4:  {classX0, classOtherVector, classOtherVector, classOtherVector},
	ST0 >> 4: {classST0, classOtherX87, classOtherX87, classOtherX87},
	MM0 >> 4: {classMMX, classMMX, classMMX, classMMX},
	CR0 >> 4: {classControl, classControl, classControl, classControl},
	DR0 >> 4: {classDebug, classDebug, classDebug, classDebug},
	ES >> 4:  {classSegment, classSegment, classSegment, classSegment},
	AH >> 4:  {3: classOtherGeneral},
}

// class returns the operand's class in an instruction of the given size.
func (o *Operand) class(size uint8) class {
	switch o.Kind {
	case None:
		return classNone
	case Register:
		return registerClasses[o.Reg>>4][min(o.Reg&15, 3)]
	case Memory:
		if o.Index.bank() == X0 {
			return classGather
		}
		return classMemory
	case Immediate:
		if o.Symbol != 0 {
			return classSymbolic
		}
		return immediateClass(o.Value, size)
	}
	return classDirect
}

func immediateClass(value int64, size uint8) class {
	if size == 1 || size == 2 || size == 4 {
		// 0xffffffff is -1 to a 32-bit operation.
		width := 8 * size
		if value < -1<<width || value >= 1<<width {
			return classInt64
		}
		value = value << (64 - width) >> (64 - width)
	}
	switch {
	case value == 1:
		return classOne
	case value == int64(int8(value)):
		return classInt8
	case value == int64(uint8(value)):
		return classUint8
	case math.MinInt16 <= value && value <= math.MaxUint16:
		return classWord
	case value == int64(int32(value)):
		return classInt32
	}
	return classInt64
}

// A role says where an operand goes in the encoding.
type role uint8

const (
	implied     role = iota
	inRM             // ModRM.rm
	inReg            // ModRM.reg
	inRegAndRM       // both
	inVVVV           // VEX.vvvv
	inOpcode         // the low three bits of the opcode
	inImmediate      // a field at the end
	inSelector       // the high four bits of a byte at the end
	inDistance       // a field at the end, relative to the next instruction
	inAddress        // a 64-bit field at the end
	inBranch         // a field whose size depends on the distance
)

// Widths other than a number of bytes.
const (
	noWidth     = 0
	sizeWide    = 0xff - iota // Inst.Size
	upTo32                    // Inst.Size, but at most 4 bytes
	vectorWide                // 32 bytes if the form has that size and Inst.Size asks for it, else 16
	eitherWidth               // 4 or 8 bytes, with the same encoding
)

// An arg is a kind of operand.
type arg uint8

const (
	_ arg = iota
	argEb
	argEw
	argEd
	argEq
	argEa
	argEv
	argEi // the operand of an indirect call or jump
	argRd
	argRq
	argRa
	argRv
	argGd
	argGq
	argGa
	argGv
	argGRv // both the source and the destination
	argBv
	argZv
	argAv
	argAX
	argCL
	argDX
	argM
	argO
	argX
	argY
	arg1
	argIs // a sign-extended byte
	argIb
	argIw
	argIz // as wide as the operation, but at most 4 bytes, sign-extended
	argIq
	argJb
	argJz
	argJr // short or long, as the distance demands
	argV
	argVx
	argW
	argWx
	argU
	argH
	argHx
	argL
	argX0
	argT
	argTx
	argST
	argSTi
	argSTn // not the top
	argP
	argQ
	argN
	argS
	argC
	argD
)

type argInfo struct {
	accepts class
	role    role
	width   uint8
}

// args has an entry for every value of an arg, which spares a bounds check.
var args = [256]argInfo{
	0:      {classNone, implied, noWidth},
	argEb:  {classGeneral | classMemory, inRM, 1},
	argEw:  {classGeneral | classMemory, inRM, 2},
	argEd:  {classGeneral | classMemory, inRM, 4},
	argEq:  {classGeneral | classMemory, inRM, 8},
	argEa:  {classGeneral | classMemory, inRM, eitherWidth},
	argEv:  {classGeneral | classMemory, inRM, sizeWide},
	argEi:  {classGeneral | classMemory, inRM, 8},
	argRd:  {classGeneral, inRM, 4},
	argRq:  {classGeneral, inRM, 8},
	argRa:  {classGeneral, inRM, eitherWidth},
	argRv:  {classGeneral, inRM, sizeWide},
	argGd:  {classGeneral, inReg, 4},
	argGq:  {classGeneral, inReg, 8},
	argGa:  {classGeneral, inReg, eitherWidth},
	argGv:  {classGeneral, inReg, sizeWide},
	argGRv: {classGeneral, inRegAndRM, sizeWide},
	argBv:  {classGeneral, inVVVV, sizeWide},
	argZv:  {classGeneral, inOpcode, sizeWide},
	argAv:  {classRAX, implied, sizeWide},
	argAX:  {classRAX, implied, 2},
	argCL:  {classRCX, implied, 1},
	argDX:  {classRDX, implied, 2},
	argM:   {classMemory, inRM, noWidth},
	argO:   {classMemory, inAddress, 8},
	argX:   {classMemory, implied, noWidth},
	argY:   {classMemory, implied, noWidth},
	arg1:   {classOne, implied, noWidth},
	argIs:  {classSigned8, inImmediate, 1},
	argIb:  {classByte, inImmediate, 1},
	argIw:  {classByte | classWord, inImmediate, 2},
	argIz:  {classImm32, inImmediate, upTo32},
	argIq:  {classImm32 | classInt64, inImmediate, 8},
	argJb:  {classDirect, inDistance, 1},
	argJz:  {classDirect, inDistance, 4},
	argJr:  {classDirect, inBranch, noWidth},
	argV:   {classVector, inReg, vectorWide},
	argVx:  {classVector, inReg, 16},
	argW:   {classVector | classMemory, inRM, vectorWide},
	argWx:  {classVector | classMemory, inRM, 16},
	argU:   {classVector, inRM, vectorWide},
	argH:   {classVector, inVVVV, vectorWide},
	argHx:  {classVector, inVVVV, 16},
	argL:   {classVector, inSelector, vectorWide},
	argX0:  {classX0, implied, 16},
	argT:   {classGather, inRM, vectorWide},
	argTx:  {classGather, inRM, 16},
	argST:  {classST0, implied, noWidth},
	argSTi: {classST0 | classOtherX87, inOpcode, noWidth},
	argSTn: {classOtherX87, inOpcode, noWidth},
	argP:   {classMMX, inReg, noWidth},
	argQ:   {classMMX | classMemory, inRM, noWidth},
	argN:   {classMMX, inRM, noWidth},
	argS:   {classSegment, inReg, noWidth},
	argC:   {classControl, inReg, noWidth},
	argD:   {classDebug, inReg, noWidth},
}
