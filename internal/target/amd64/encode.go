// From allocated machine IR to the instructions of package isa.

package amd64

import (
	"slices"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// An emitter is the state of emitting one block.
type emitter struct {
	block, next uint32
	framed      bool
	text        []byte
}

// EmitBlock emits a block, which the block numbered next will follow.
func (m *generator) EmitBlock(place back.Place, next uint32) {
	e, block := &m.emitter, &m.Machine.Blocks[place.Block]
	e.block, e.next, e.framed = place.Block, next, place.Framed && !m.f.Sym.Has(ir.Naked)
	if m.ProtectBranches && m.f.IsPinned(ir.Block(block.Source)) {
		m.put(isa.ENDBR64, 0)
	}
	if place.Prologue && e.framed {
		m.prologue()
	}
	m.describe(e.framed)
	insts := m.Machine.InstsOf(block)
	for i := range insts {
		in := &insts[i]
		m.Locate(in.Loc)
		switch operands := m.Machine.OperandsOf(in); {
		case in.Traits&mir.UpdatesMemory != 0 && len(operands) == 1 && operands[0].Reg.IsSlot(): // a constant
			slot := operands[0].Reg
			m.put(isa.MOV, min(m.Machine.SpillSizes[slot.Slot()], wordSize), m.argument(slot), isa.Imm(in.Imm))
		case in.Op == opPlain:
			m.putPlain(in, operands[in.Cond:])
		case in.Op == mir.Copy:
			m.move(operands[0].Reg, operands[1].Reg, in.Size)
		default:
			m.putSpecial(in, operands)
		}
	}
}

func (m *generator) put(op isa.Op, size uint8, args ...isa.Operand) {
	in := isa.Inst{Op: op, Size: size}
	copy(in.Args[:], args)
	m.encode(&in)
}

// encode emits an instruction. Mixing SSE with AVX is slow, so a function that may use AVX uses only that.
func (m *generator) encode(in *isa.Inst) {
	if m.has(abi.AVX) {
		preferVEX(in)
	}
	isa.Emit(m.Out, in)
}

func preferVEX(in *isa.Inst) {
	if !slices.ContainsFunc(in.Args[:], func(arg isa.Operand) bool { return arg.Kind == isa.Register && arg.Reg&^15 == isa.X0 }) {
		return
	}
	switch { // the table lists a VEX form right after its SSE form
	case in.Op == isa.MOVD:
		in.Op = isa.VMOVD
	case in.Op == isa.MOVQ:
		in.Op = isa.VMOVQ
	case in.Op.String()[0] != 'v':
		in.Op++
	}
	if !in.HasForm() { // the destination is also the first source
		copy(in.Args[1:], in.Args[:])
	}
}

// clearUpperHalves spares code that uses SSE the cost of keeping them, unless a transfer passes them.
func (m *generator) clearUpperHalves(transfer *mir.Inst) {
	if m.frame.hasWideVectors && transfer.Mode&wideResult == 0 {
		m.put(isa.VZEROUPPER, 0)
	}
}

func register(r mir.Reg) isa.Operand { return isa.R(encoded(r)) }

// argument returns a register or a spill slot.
func (m *generator) argument(r mir.Reg) isa.Operand {
	if r.IsSlot() {
		return m.local(m.Frame.SpillOffset(r.Slot()))
	}
	return register(r)
}

func isVector(r mir.Reg) bool { return xmm0 <= r && r < st0 }

func (m *generator) move(to, from mir.Reg, size uint8) {
	op := isa.MOVAPS
	switch {
	case to == from:
		return
	case !isVector(to) && !isVector(from):
		op, size = isa.MOV, min(size, wordSize)
	case size != xmmSize && (to.IsSlot() || from.IsSlot()):
		op = vectorMove(int64(size))
	}
	out := isa.Inst{Op: op, Size: size}
	m.decodePlace(&out.Args[0], to)
	m.decodePlace(&out.Args[1], from)
	m.encode(&out)
}

// memoryArgument returns an instruction's memory argument. Its registers are the last of operands.
func (m *generator) memoryArgument(in *mir.Inst, operands []mir.Operand) (memory isa.Operand) {
	m.decodeMemory(&memory, in, operands)
	return memory
}

// decodeMemory fills in a zero operand. Like decode it sets single fields,
// since copying a struct that was just written by bytes stalls the processor.
func (m *generator) decodeMemory(out *isa.Operand, in *mir.Inst, operands []mir.Operand) {
	out.Kind, out.Value = isa.Memory, int64(in.Disp)
	switch symbol := asm.Symbol(in.Ref); in.Mode & placeMask {
	case atRegister, atBased:
		out.Reg, out.Symbol = encoded(operands[len(operands)-addressOperands(in)].Reg), symbol
	case atSlot:
		out.Reg, out.Value = m.fromCFA(m.Frame.Offset(int(in.Ref)) + out.Value - m.frame.locals)
	case atIncoming:
		out.Reg, out.Value = m.fromCFA(out.Value)
	case atOutgoing:
		out.Reg = isa.RSP
	case atSymbol:
		if out.Symbol = symbol; in.Scale == 0 {
			out.Reg = isa.RIP
		}
	case atGOT:
		out.Reg, out.Symbol, out.Modifier = isa.RIP, symbol, isa.GOTPCREL
	case atThread:
		if out.Segment = isa.FS; symbol != 0 {
			out.Symbol, out.Modifier = symbol, isa.TPOFF
		}
	case atCallee:
		if out.Kind, out.Symbol = isa.Direct, symbol; in.Mode&prefixed != 0 {
			out.Modifier = isa.PLT
		}
	}
	if in.Scale != 0 {
		out.Index, out.Scale = encoded(operands[len(operands)-1].Reg), in.Scale
	}
}

// decodePlace makes a zero operand a register or a spill slot.
func (m *generator) decodePlace(out *isa.Operand, r mir.Reg) {
	if r.IsSlot() {
		*out = m.argument(r)
	} else {
		out.Kind, out.Reg = isa.Register, encoded(r)
	}
}

// decode makes a zero instruction the plain one that has those operands.
func (m *generator) decode(out *isa.Inst, in *mir.Inst, operands []mir.Operand) {
	out.Op, out.Size = operation(in), in.Size
	n := 0
	if in.Mode&memoryFirst != 0 {
		m.decodeMemory(&out.Args[0], in, operands)
		n++
	}
	for i, named := 0, len(operands)-addressOperands(in); i < named; i++ {
		m.decodePlace(&out.Args[n], operands[i].Reg)
		n++
		if operands[i].Role&mir.Tied != 0 {
			i++
		}
	}
	if in.Mode&placeMask != noMemory && in.Mode&memoryFirst == 0 {
		m.decodeMemory(&out.Args[n], in, operands)
		n++
	}
	if in.Mode&hasImmediate != 0 {
		out.Args[n].Kind, out.Args[n].Value = isa.Immediate, in.Imm
	}
}

func (m *generator) putPlain(in *mir.Inst, operands []mir.Operand) {
	var out isa.Inst
	m.decode(&out, in, operands)
	if source := &out.Args[1]; out.Op == isa.LEA && *source == isa.Mem(source.Reg, 0) && source.Reg != isa.NoReg {
		out.Op, source.Kind = isa.MOV, isa.Register
	}
	if in.Mode&prefixed != 0 {
		if out.Prefix = isa.Lock; out.Op == isa.MOVS {
			out.Prefix = isa.Rep
		}
	}
	if !m.putCompact(&out) {
		m.encode(&out)
	}
}

func (m *generator) putSpecial(in *mir.Inst, operands []mir.Operand) {
	switch in.Op {
	case mir.Jump:
		m.jumpTo(m.successor(0))
	case opBranch, opSet, opSelect, opCarry, opMask:
		m.putUser(in, operands)
	case opSum:
		m.putSum(in, operands)
	case opZero:
		m.zero(operands[0].Reg)
	case opSplitUp:
		if !m.f.Has(ir.OptimizeSize) && !mentions(operands[1:], operands[0].Reg) {
			m.zero(operands[0].Reg)
		}
		m.putPlain(in, operands)
	case opAlignedAddress:
		m.putPlain(in, operands)
		m.put(isa.AND, 8, register(operands[0].Reg), isa.Imm(-in.Imm))
	case opThreadAddress:
		m.putThreadAddress(register(operands[0].Reg), asm.Symbol(in.Ref), ir.TLSModel(in.Cond))
	case opTruncate:
		m.putTruncate(in, register(operands[0].Reg))
	case opSaveVectors:
		m.putSaveVectors(in, operands[1:])
	case opAlloca:
		m.emitAlloca(register(operands[0].Reg), register(operands[1].Reg), in.Imm)
	case opCheckGuard:
		difference := register(operands[0].Reg)
		m.put(isa.MOV, 8, difference, m.memoryArgument(in, nil))
		m.put(isa.SUB, 8, difference, threadData(guardOffset))
		m.jumpIf(isa.CondNE, m.frame.guardFailure)
	case opAsm:
		m.putAssembly(&m.statements[in.Ref], operands)
	case opCall, opTailCall, opTableJump, opIndirectJump:
		m.putTransfer(in, operands)
	case opReturn:
		m.putReturn(in)
	case opUnreachable:
		if operation(in) != 0 {
			m.put(isa.UD2, 0)
		}
	}
}

// putReturn emits an epilogue or, if it is long and this way out is not a usual one, a jump to an earlier one.
func (m *generator) putReturn(in *mir.Inst) {
	const longEpilogue, usual = 3, mir.EntryFrequency / 4
	fr := &m.frame
	if m.f.Sym.Has(ir.Naked) {
		return
	}
	if m.Optimize && m.emitter.framed && len(fr.saved) >= longEpilogue {
		if fr.epilogue != 0 && (m.Machine.Blocks[m.emitter.block].Frequency < usual || m.f.Has(ir.OptimizeSize)) {
			m.put(isa.JMP, 8, isa.To(fr.epilogue, 0))
			return
		}
		fr.epilogue = m.Out.NewLabel()
		m.Out.Define(fr.epilogue)
	}
	m.clearUpperHalves(in)
	m.epilogue(true)
	m.put(isa.RET, 8)
}

func mentions(operands []mir.Operand, r mir.Reg) bool {
	return slices.ContainsFunc(operands, func(operand mir.Operand) bool { return operand.Reg == r })
}

func (m *generator) zero(r mir.Reg) {
	if isVector(r) {
		m.put(isa.XORPS, 0, register(r), register(r))
	} else {
		m.put(isa.XOR, 4, register(r), register(r))
	}
}

func (m *generator) putSum(in *mir.Inst, operands []mir.Operand) {
	result, x := operands[0].Reg, operands[1].Reg
	switch {
	case in.Mode&hasImmediate != 0 && result == x:
		m.addImmediate(in.Size, m.argument(result), in.Imm)
	case in.Mode&hasImmediate != 0:
		m.put(isa.LEA, in.Size, register(result), isa.Mem(encoded(x), in.Imm))
	case result == x:
		m.put(isa.ADD, in.Size, m.argument(result), m.argument(operands[2].Reg))
	case result == operands[2].Reg:
		m.put(isa.ADD, in.Size, register(result), register(x))
	default:
		y := operands[2].Reg
		if x == rbp || x == r13 { // as a base, these need an offset
			x, y = y, x
		}
		m.put(isa.LEA, in.Size, register(result), isa.Indexed(encoded(x), encoded(y), 1, 0))
	}
}

func (m *generator) putTransfer(in *mir.Inst, operands []mir.Operand) {
	var out isa.Inst
	m.decode(&out, in, operands[ownOperands(in):])
	switch in.Op {
	case opCall:
		m.clearUpperHalves(in)
	case opTailCall:
		m.clearUpperHalves(in)
		m.epilogue(false)
		out.Op = isa.JMP
	case opTableJump:
		table := &m.tables[in.Imm]
		table.block, table.used = m.emitter.block, true
		if m.ProtectBranches {
			out.Prefix = isa.NoTrack
		}
	}
	m.encode(&out)
	if in.Op == opCall && in.Imm == returnsTwice && m.ProtectBranches {
		m.put(isa.ENDBR64, 0)
	}
}

// returnsTwice, as the Imm of a call, says that a jump may come back after it.
const returnsTwice = 1

func threadData(offset int64) isa.Operand {
	return isa.Operand{Kind: isa.Memory, Segment: isa.FS, Value: offset}
}

// putThreadAddress emits the exact sequences that linkers know how to shorten.
func (m *generator) putThreadAddress(result isa.Operand, symbol asm.Symbol, model ir.TLSModel) {
	switch model {
	case ir.LocalExec:
		m.put(isa.MOV, 8, result, threadData(0))
		m.put(isa.LEA, 8, result, isa.Operand{Kind: isa.Memory, Reg: result.Reg, Symbol: symbol, Modifier: isa.TPOFF})
	case ir.InitialExec:
		m.put(isa.MOV, 8, result, isa.Global(symbol, isa.GOTTPOFF, 0))
		m.put(isa.ADD, 8, result, threadData(0))
	default:
		args := [4]isa.Operand{register(rdi), isa.Global(symbol, isa.TLSGD, 0)}
		m.encode(&isa.Inst{Op: isa.LEA, Size: 8, Prefix: isa.Data16, Args: args})
		m.Out.String("\x66\x66\x48")
		m.put(isa.CALL, 8, isa.To(m.Asm.Symbol("__tls_get_addr"), isa.PLT))
	}
}

// putTruncate stores the top of the x87's stack as an integer, with the rounding mode changed meanwhile.
func (m *generator) putTruncate(in *mir.Inst, temporary isa.Operand) {
	const towardZero = 0xc00
	result := m.memoryArgument(in, nil)
	usual, changed := result, result
	usual.Value += wordSize
	changed.Value += wordSize + 2
	m.put(isa.FNSTCW, 0, usual)
	m.put(isa.MOVZXW, 4, temporary, usual)
	m.put(isa.OR, 4, temporary, isa.Imm(towardZero))
	m.put(isa.MOV, 2, changed, temporary)
	m.put(isa.FLDCW, 0, changed)
	m.put(isa.FISTP, in.Size, result)
	m.put(isa.FLDCW, 0, usual)
}

// putSaveVectors skips the stores if AL says that no vector was passed.
func (m *generator) putSaveVectors(in *mir.Inst, vectors []mir.Operand) {
	done := m.Out.NewLabel()
	m.put(isa.TEST, 1, register(rax), register(rax))
	m.jumpIf(isa.CondE, done)
	for _, vector := range vectors {
		saved := m.memoryArgument(in, nil)
		saved.Value += int64(vector.Reg-xmm0) * savedVectorSize
		m.put(isa.MOVAPS, 0, saved, register(vector.Reg))
	}
	m.Out.Define(done)
}

// Describe says what layout must know of an allocated instruction.
func (m *generator) Describe(in *mir.Inst) (facts back.Facts) {
	switch in.Op {
	case opReturn, opTailCall:
		facts = back.Returns
	case opTableJump, opIndirectJump:
		facts = back.Dispatches
	case opAsm, opAlloca, opCall:
		facts = back.Unique | back.NeedsFrame
	}
	place := in.Mode & placeMask
	if in.Traits&mir.Calls != 0 || place == atSlot || place == atOutgoing || mentions(m.Machine.OperandsOf(in), rsp) {
		facts |= back.NeedsFrame
	}
	return facts
}
