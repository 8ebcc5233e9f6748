// x86-64 instructions in machine IR.
//
// Nearly all are plain: Aux names an operation of package isa, and its
// arguments are the register operands in Intel's order, less those that are
// tied. A memory argument is described by Mode, Ref, Disp and Scale, and its
// base and index are the last operands. An immediate comes last.
//
// An instruction that tests and then uses the flags is a plain test, with the
// user's own operands in front and its condition in Cond.

package amd64

import (
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

const (
	opPlain mir.Op = mir.FirstTargetOp + iota // Cond counts leading operands that the operation implies

	// The users of flags, with their own operands.

	opBranch // none; to successor 0 if Cond holds
	opSet    // a Bool result
	opSelect // the result, its value if Cond fails, and its value if it holds
	opCarry  // the result and what the carry is added to; subtracted from, if Cond is negated
	opMask   // a result of all ones if there is a carry, else zero

	opSum            // result, addend, and another or Imm: an ADD or a LEA
	opZero           // result; changes the flags
	opSplitUp        // result, source: plain, but the result is zeroed first, to end a false dependency
	opAlignedAddress // result: a slot's address, rounded up to Imm
	opThreadAddress  // result: the address of the thread-local symbol Ref, by the model Cond
	opTruncate       // like a plain FISTP, but toward zero; operand 0 is a temporary
	opSaveVectors    // stores those that a variadic function was passed
	opAlloca         // result, size; aligns to Imm
	opCheckGuard     // a temporary
	opAsm            // statement Ref
	opCall           // the Cond registers that it reads and writes, then its target
	opTailCall       // likewise
	opReturn         // what it returns
	opTableJump      // plain; owns table Imm
	opIndirectJump   // plain
	opUnreachable
)

// ownOperands returns how many operands come before those of the plain instruction within.
func ownOperands(in *mir.Inst) int {
	switch in.Op {
	case opPlain, opCall, opTailCall:
		return int(in.Cond)
	case opSet, opMask, opTruncate:
		return 1
	case opCarry:
		return 2
	case opSelect:
		return 3
	}
	return 0
}

// The low bits of Mode say where a memory argument is.
const (
	noMemory   uint8 = iota
	atRegister       // at a base register
	atAbsolute       // has no base
	atSlot           // in frame slot Ref
	atIncoming       // among this function's stack arguments
	atOutgoing       // among those of a call
	atSymbol         // at symbol Ref
	atBased          // at symbol Ref plus a base register, in code at a fixed address
	atGOT            // at the global offset table's entry for Ref
	atThread         // at thread-local symbol Ref, or at the thread pointer if that is zero
	atCallee         // not memory: a direct call of Ref

	placeMask uint8 = 0xf
)

// The other bits of Mode.
const (
	hasImmediate uint8 = 1 << (4 + iota)
	memoryFirst        // the memory argument is the destination
	prefixed           // by LOCK, or by REP if it is a string operation; a call may go through the PLT
	wideResult         // a user of flags works on 64 bits; a transfer passes a 32-byte vector
)

// Conditions after a float comparison, which also look at the parity flag.
const (
	condFloatEqual isa.Cond = 16 + iota
	condFloatUnequal
)

func operation(in *mir.Inst) isa.Op { return isa.Op(in.Aux) }

func hasBase(in *mir.Inst) bool {
	place := in.Mode & placeMask
	return place == atRegister || place == atBased
}

// addressOperands returns how many of an instruction's last operands form its address.
func addressOperands(in *mir.Inst) int {
	n := 0
	if hasBase(in) {
		n++
	}
	if in.Scale != 0 {
		n++
	}
	return n
}

// An inst is an instruction being built. Its methods add operands in order.
type inst struct {
	mir.Inst
	m        *generator
	count    int
	depth    int // of nested tests
	operands [7]mir.Operand
}

// plain starts an instruction whose operation works on that many bytes.
func (m *generator) plain(op isa.Op, size uint8) *inst {
	return &inst{Op: opPlain, Aux: uint32(op), Size: size, m: m}
}

// special starts an instruction of any other kind.
func (m *generator) special(op mir.Op) *inst { return &inst{Op: op, m: m} }

func (in *inst) emit() {
	in.Loc = in.m.f.Loc(in.m.Root)
	in.m.Machine.Append(in.Inst, in.operands[:in.count]...)
}

// does sets the operation and its size.
func (in *inst) does(op isa.Op, size uint8) *inst {
	in.Aux, in.Size = uint32(op), size
	return in
}

func (in *inst) add(operand mir.Operand) *inst {
	in.operands[in.count] = operand
	in.count++
	return in
}

func (in *inst) def(r mir.Reg) *inst    { return in.add(mir.Def(r)) }
func (in *inst) use(r mir.Reg) *inst    { return in.add(mir.Use(r)) }
func (in *inst) useAny(r mir.Reg) *inst { return in.add(mir.UseAny(r)) }

// result adds the register of v as the destination.
func (in *inst) result(v ir.Value) *inst { return in.def(in.m.Reg(v)) }

// value adds the register of v as a source.
func (in *inst) value(v ir.Value) *inst { return in.use(in.m.Reg(v)) }

// update adds a destination that starts as a copy of from.
func (in *inst) update(to, from mir.Reg) *inst {
	return in.add(mir.TiedDef(to, in.count+1)).use(from)
}

// implied says that the operation does not name the operands added so far.
func (in *inst) implied() *inst {
	in.Cond = uint8(in.count)
	return in
}

func (in *inst) imm(value int64) *inst {
	in.Mode |= hasImmediate
	in.Imm = value
	return in
}

func (in *inst) mode(bits uint8) *inst {
	in.Mode |= bits
	return in
}

func (in *inst) traits(traits mir.Traits) *inst {
	in.Traits |= traits
	return in
}

// at adds a memory argument that needs no register.
func (in *inst) at(place uint8, ref uint32, offset int64) *inst {
	in.Mode |= place
	in.Ref, in.Disp = ref, int32(offset)
	return in
}

func (in *inst) atSlot(slot int, offset int64) *inst { return in.at(atSlot, uint32(slot), offset) }

// indexed adds the memory argument at base + index*scale.
func (in *inst) indexed(base, index mir.Reg, scale uint8) *inst {
	in.Scale = scale
	return in.mode(atRegister).use(base).use(index)
}

// memory adds the memory argument at an offset from a pointer.
func (in *inst) memory(pointer ir.Value, offset int32) *inst {
	a := address{offset: offset}
	in.m.matchAddress(&a, pointer)
	return in.address(&a)
}

// accessed adds the memory that a Load or Store touches.
func (in *inst) accessed(access ir.Value) *inst {
	return in.memory(in.m.f.Arg(access, 0), in.m.f.Offset(access))
}

// from adds v as the source of an operation that can read it from memory.
func (in *inst) from(v ir.Value) *inst {
	m := in.m
	switch {
	case m.isLoad(v):
		return in.accessed(v)
	case m.isPooled(v):
		return in.at(atSymbol, uint32(m.pooled(v)), 0)
	}
	return in.useAny(m.Reg(v))
}

// source is like from, for an operation that also takes an immediate.
func (in *inst) source(v ir.Value) *inst {
	if c, ok := in.m.immediate(v); ok {
		return in.imm(c)
	}
	return in.from(v)
}

// register is like source, for an operation that has other memory to access.
func (in *inst) register(v ir.Value) *inst {
	if c, ok := in.m.immediate(v); ok {
		return in.imm(c)
	}
	return in.value(v)
}

// isLoad reports whether v is a load that the instruction being selected can do itself.
func (m *generator) isLoad(v ir.Value) bool { return m.f.Op(v) == ir.Load && m.Covers(v) }

// covers tells the generated matchers whether a rule may take in an inner instruction.
func (m *generator) covers(_, inner ir.Value) bool { return m.Covers(inner) }

func fitsInt32(x int64) bool { return x == int64(int32(x)) }

// immediate returns v if it is an integer that an instruction can hold.
func (m *generator) immediate(v ir.Value) (int64, bool) {
	c, ok := m.f.Const(v)
	if !ok {
		return 0, false
	}
	t := m.f.Type(v)
	if t == ir.Bool {
		return c & 1, true
	}
	return c, t <= ir.Ptr && fitsInt32(c)
}

func (m *generator) copyTo(to, from mir.Reg) {
	m.Machine.AppendCopy(to, from).Loc = m.f.Loc(m.Root)
}

// exactSize returns the size of an operation that must see no more than a type's bits.
func exactSize(t ir.Type) uint8 {
	if t == ir.Bool {
		return 4
	}
	return uint8(t.Size())
}

// roomySize returns the size of an operation that may also work on arbitrary upper bits.
func roomySize(t ir.Type) uint8 { return max(uint8(t.Size()), 4) }

func (m *generator) newWord() mir.Reg { return m.NewReg(ir.I64) }
