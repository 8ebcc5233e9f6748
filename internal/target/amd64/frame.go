// The frame, its prologue and epilogue, and their unwind information.
//
//	stack arguments             <- the canonical frame address (CFA)
//	return address
//	saved frame pointer         <- RBP, if there is a frame pointer
//	saved registers
//	slots and spills
//	memory from alloca
//	arguments of calls          <- RSP
//
// A function that calls nothing keeps small slots in the red zone below RSP.

package amd64

import (
	"slices"
	"strings"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/dwarf"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

const (
	redZoneSize       = 128
	pageSize          = 4096
	maxUnrolledProbes = 4
	guardOffset       = 0x28 // of the stack protector's secret, from the thread pointer
	minGuardedArray   = 8
)

type frame struct {
	calls, hasPointer, dynamic bool
	scratch, guard             int // slots, plus one
	guardFailure, epilogue     asm.Symbol

	// These are known after allocation.
	saved    []mir.Reg // in the order of pushing, without the frame pointer
	pushed   int64     // the distance from the CFA to the last of them
	reserved int64     // how much further down RSP is
	locals   int64     // the distance from the CFA to the first byte of the slots

	start asm.Symbol // of the function, if it needs a landing pad
	pad   landingPad

	hasWideVectors bool
	described      description
}

// A description says what the unwind table claims at some point in the code.
type description uint8

const (
	describesEntry description = iota
	describesFrame
	describesExit // the registers as in the frame, the CFA as at entry
)

func (m *generator) beginFrame() {
	m.frame = frame{saved: m.frame.saved[:0], dynamic: m.HasDynamicStack()}
	if !m.Optimize || m.frame.dynamic || m.f.Has(ir.KeepFramePointer) {
		m.needFramePointer()
	}
	if m.needsGuard() {
		m.frame.guard = m.Frame.NewGuard() + 1
		m.frame.guardFailure, m.frame.calls = m.Out.NewLabel(), true
	}
}

func (m *generator) needFramePointer() {
	m.frame.hasPointer = true
	m.Machine.Reserved |= rbp.Set()
}

// FrameStart implements back.Generator.
func (m *generator) FrameStart() int64 { return -m.frame.locals }

// scratchSlot returns sixteen bytes that hold a value only from one instruction to the next few.
func (m *generator) scratchSlot() int {
	if m.frame.scratch == 0 {
		m.frame.scratch = m.Frame.NewSlot(16, 16) + 1
	}
	return m.frame.scratch - 1
}

func (m *generator) needsGuard() bool {
	f := m.f
	if !f.Has(ir.ProtectStack|ir.ProtectStackStrong|ir.ProtectStackAlways) || f.Sym.Has(ir.Naked) {
		return false
	}
	for i, slot := range f.Slots {
		if m.Usage(f.SlotAddr(i)) != 0 && (slot.Size >= minGuardedArray || f.Has(ir.ProtectStackStrong)) {
			return true
		}
	}
	return m.frame.dynamic || f.Has(ir.ProtectStackAlways)
}

func (m *generator) setGuard() {
	if m.frame.guard != 0 {
		secret := m.newWord()
		m.plain(isa.MOV, 8).def(secret).at(atThread, 0, guardOffset).emit()
		m.plain(isa.MOV, 8).use(secret).atSlot(m.frame.guard-1, 0).mode(memoryFirst).emit()
	}
}

func (m *generator) checkGuard() {
	if m.frame.guard != 0 {
		m.special(opCheckGuard).def(m.newWord()).atSlot(m.frame.guard-1, 0).emit()
	}
}

func (m *generator) sizeFrame() {
	fr := &m.frame
	written := m.Machine.Written & calleeSaved &^ m.Machine.Reserved
	fr.saved = slices.AppendSeq(fr.saved, written.All())
	fr.pushed = wordSize * int64(1+len(fr.saved))
	if fr.hasPointer {
		fr.pushed += wordSize
	}
	fr.locals = back.AlignUp(fr.pushed+m.Frame.Size, back.StackAlign)
	fr.reserved = fr.locals + m.Frame.Outgoing - fr.pushed
	fr.hasWideVectors = m.has(abi.AVX) && slices.ContainsFunc(m.Machine.Virtuals, func(v mir.Virtual) bool { return v.Size == ymmSize })
	isLeaf := !fr.calls && !fr.dynamic && !slices.ContainsFunc(m.statements, usesStack)
	if isLeaf && (m.Frame.Size == 0 || fr.reserved <= redZoneSize && !m.NoRedZone) {
		fr.reserved = 0
	}
}

// usesStack reports whether an asm statement may push something, and so must have no red zone.
func usesStack(s asmStatement) bool {
	return strings.Contains(s.Text, "push") || strings.Contains(s.Text, "call") || strings.Contains(s.Text, "rsp")
}

// fromCFA returns the base and offset of the memory at a distance above the canonical frame address.
func (m *generator) fromCFA(distance int64) (isa.Reg, int64) {
	switch fr := &m.frame; {
	case !m.emitter.framed:
		return isa.RSP, distance + wordSize
	case fr.hasPointer:
		return isa.RBP, distance + 2*wordSize
	default:
		return isa.RSP, distance + fr.pushed + fr.reserved
	}
}

// local returns the memory at an offset in the back.Frame.
func (m *generator) local(offset int64) isa.Operand {
	return isa.Mem(m.fromCFA(offset - m.frame.locals))
}

func (m *generator) unwind(op dwarf.FrameOp, reg mir.Reg, operand int64) {
	if !m.NoUnwindTables {
		m.Out.Frame(op, max(encoded(reg).Dwarf(), 0), operand)
	}
}

// movedStack tells the unwinder how far below the CFA the stack pointer now is.
func (m *generator) movedStack(distance int64) {
	if !m.frame.hasPointer {
		m.unwind(dwarf.DefCFAOffset, mir.NoReg, distance)
	}
}

// EmitStart opens the function's code.
func (m *generator) EmitStart() {
	m.sizeFrame()
	m.unwind(dwarf.StartProc, mir.NoReg, 0)
	if m.f.Has(ir.RunsCleanups) && m.frame.calls && !m.NoUnwindTables {
		m.frame.start = m.Out.NewLabel()
		m.Out.Define(m.frame.start)
	}
	if m.ProtectBranches {
		m.put(isa.ENDBR64, 0)
	}
}

// EmitEnd closes the function's code.
func (m *generator) EmitEnd() {
	if m.frame.guard != 0 {
		m.describe(true)
		m.Out.Define(m.frame.guardFailure)
		m.put(isa.CALL, 8, isa.To(m.Asm.Symbol("__stack_chk_fail"), isa.PLT))
	}
	if m.frame.start != 0 {
		m.emitLandingPad()
	}
	m.unwind(dwarf.EndProc, mir.NoReg, 0)
}

// eachSaved yields the saved registers with their offsets from the CFA.
func (fr *frame) eachSaved(yield func(mir.Reg, int64) bool) {
	if fr.hasPointer && !yield(rbp, -2*wordSize) {
		return
	}
	for i, reg := range fr.saved {
		if !yield(reg, wordSize*int64(len(fr.saved)-1-i)-fr.pushed) {
			return
		}
	}
}

// describe makes the unwind table fit the code that follows, which runs in the frame or ahead of it.
func (m *generator) describe(framed bool) {
	fr := &m.frame
	switch {
	case framed && fr.described != describesFrame:
		if fr.hasPointer {
			m.unwind(dwarf.DefCFA, rbp, 2*wordSize)
		} else if fr.pushed+fr.reserved > wordSize {
			m.movedStack(fr.pushed + fr.reserved)
		}
		if fr.described == describesEntry {
			for reg, offset := range fr.eachSaved {
				m.unwind(dwarf.Offset, reg, offset)
			}
		}
		fr.described = describesFrame
	case !framed && fr.described != describesEntry:
		if fr.described == describesFrame {
			m.unwind(dwarf.DefCFA, rsp, wordSize)
		}
		for reg := range fr.eachSaved {
			m.unwind(dwarf.Restore, reg, 0)
		}
		fr.described = describesEntry
	}
}

func (m *generator) prologue() {
	fr := &m.frame
	m.describe(false)
	for reg, offset := range fr.eachSaved {
		m.put(isa.PUSH, 8, register(reg))
		isPointer := fr.hasPointer && reg == rbp
		if isPointer || !fr.hasPointer {
			m.unwind(dwarf.DefCFAOffset, mir.NoReg, -offset)
		}
		m.unwind(dwarf.Offset, reg, offset)
		if isPointer {
			m.put(isa.MOV, 8, register(rbp), register(rsp))
			m.unwind(dwarf.DefCFARegister, rbp, 0)
		}
	}
	rest := fr.reserved
	if m.ProbeStack {
		rest = m.probePages()
	}
	if rest > 0 {
		if m.pushesPadding() {
			m.put(isa.PUSH, 8, register(rax))
		} else {
			m.put(isa.SUB, 8, register(rsp), isa.Imm(rest))
		}
		m.movedStack(fr.pushed + fr.reserved)
	}
	fr.described = describesFrame
}

// probePages reserves the frame's whole pages, touching each, and returns what is left.
func (m *generator) probePages() int64 {
	fr := &m.frame
	pages := fr.reserved / pageSize
	if pages <= maxUnrolledProbes {
		for page := range pages {
			m.put(isa.SUB, 8, register(rsp), isa.Imm(pageSize))
			m.movedStack(fr.pushed + (page+1)*pageSize)
			m.touchStack()
		}
		return fr.reserved % pageSize
	}
	again := m.Out.NewLabel()
	m.put(isa.LEA, 8, register(r11), isa.Mem(isa.RSP, -pages*pageSize))
	if !fr.hasPointer {
		m.unwind(dwarf.DefCFA, r11, fr.pushed+pages*pageSize)
	}
	m.Out.Define(again)
	m.put(isa.SUB, 8, register(rsp), isa.Imm(pageSize))
	m.touchStack()
	m.put(isa.CMP, 8, register(rsp), register(r11))
	m.jumpIf(isa.CondNE, again)
	if !fr.hasPointer {
		m.unwind(dwarf.DefCFARegister, rsp, 0)
	}
	return fr.reserved % pageSize
}

func (m *generator) touchStack() { m.put(isa.OR, 8, isa.Mem(isa.RSP, 0), isa.Imm(0)) }

// epilogue tears down the frame, for a return or else for a tail call, whose arguments may be in any register.
func (m *generator) epilogue(returns bool) {
	fr := &m.frame
	if !m.emitter.framed {
		return
	}
	moved := fr.reserved > 0 || fr.dynamic
	switch {
	case fr.hasPointer && len(fr.saved) == 0:
	case fr.dynamic:
		m.put(isa.LEA, 8, register(rsp), isa.Mem(m.fromCFA(-fr.pushed)))
		moved = false
	case moved:
		if returns && m.pushesPadding() {
			m.put(isa.POP, 8, register(rcx))
		} else {
			m.put(isa.ADD, 8, register(rsp), isa.Imm(fr.reserved))
		}
		m.movedStack(fr.pushed)
		moved = false
	}
	for i, reg := range slices.Backward(fr.saved) {
		m.put(isa.POP, 8, register(reg))
		m.movedStack(wordSize * int64(1+i))
	}
	if fr.hasPointer {
		if moved {
			m.put(isa.LEAVE, 8)
		} else {
			m.put(isa.POP, 8, register(rbp))
		}
		m.unwind(dwarf.DefCFA, rsp, wordSize)
	}
	fr.described = describesExit
}

// emitAlloca moves the stack pointer down, and leaves the room for arguments below the result.
func (m *generator) emitAlloca(result, size isa.Operand, align int64) {
	outgoing := m.Frame.Outgoing
	m.put(isa.LEA, 8, result, isa.Mem(isa.RSP, outgoing))
	m.put(isa.SUB, 8, result, size)
	m.put(isa.AND, 8, result, isa.Imm(-align))
	if m.ProbeStack {
		again := m.Out.NewLabel()
		m.Out.Define(again)
		m.touchStack()
		m.put(isa.SUB, 8, register(rsp), isa.Imm(pageSize))
		m.put(isa.CMP, 8, register(rsp), result)
		m.jumpIf(isa.CondA, again)
	}
	m.put(isa.LEA, 8, register(rsp), isa.Mem(result.Reg, -outgoing))
	if m.ProbeStack {
		m.touchStack()
	}
}
