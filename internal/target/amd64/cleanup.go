// The landing pad of a function that has ir.RunsCleanups. It serves every call
// in the function, through the personality routine that all C compilers share.

package amd64

import (
	"lucc/internal/asm"
	"lucc/internal/dwarf"
	"lucc/internal/target/amd64/isa"
)

// A landingPad holds the labels of the pad and of the data that leads to it.
type landingPad struct{ code, table, personality asm.Symbol }

// emitLandingPad runs the list of cleanups and resumes unwinding. It is entered with the exception in RAX.
func (m *generator) emitLandingPad() {
	out := m.Out
	pad := landingPad{out.NewLabel(), out.NewLabel(), out.NewLabel()}
	m.frame.pad = pad
	const relative = dwarf.PointerRelative | dwarf.PointerSigned4
	out.FramePointer(dwarf.Personality, dwarf.PointerIndirect|relative, pad.personality)
	out.FramePointer(dwarf.LSDA, relative, pad.table)

	m.describe(true)
	m.emitter.framed = true
	head, exception := m.local(m.Frame.Offset(0)), m.local(m.Frame.Offset(0)+wordSize)
	record, argument := isa.R(isa.RAX), isa.R(isa.RDI)
	again, done := out.NewLabel(), out.NewLabel()
	out.Define(pad.code)
	if m.ProtectBranches {
		m.put(isa.ENDBR64, 0)
	}
	m.put(isa.MOV, 8, exception, record)
	out.Define(again)
	m.put(isa.MOV, 8, record, head)
	m.put(isa.TEST, 8, record, record)
	m.putIf(isa.JCC, isa.CondE, 0, isa.To(done, 0), isa.Operand{})
	m.put(isa.MOV, 8, argument, isa.Mem(isa.RAX, 0))
	m.put(isa.MOV, 8, head, argument)
	m.put(isa.MOV, 8, argument, isa.Mem(isa.RAX, 2*wordSize))
	m.put(isa.CALL, 8, isa.Mem(isa.RAX, wordSize))
	m.put(isa.JMP, 8, isa.To(again, 0))
	out.Define(done)
	m.put(isa.MOV, 8, argument, exception)
	m.put(isa.CALL, 8, isa.To(m.Asm.Symbol("_Unwind_Resume"), isa.PLT))
}

// emitLandingTable emits a call-site table with one row, for all the code before the pad.
func (m *generator) emitLandingTable() {
	const unsigned4, rowSize = 0x03, 3*4 + 1
	out, pad := m.Out, m.frame.pad
	distance := asm.Expr{Symbol: pad.code, Minus: m.frame.start}
	out.Section(m.TableSection())
	out.Define(pad.table)
	out.Bytes([]byte{byte(dwarf.PointerOmitted), byte(dwarf.PointerOmitted), unsigned4, rowSize})
	out.Int(4, 0)          // where the row's code starts
	out.Value(4, distance) // its length
	out.Value(4, distance) // its pad
	out.Int(1, 0)          // it catches nothing

	out.Section(m.Asm.Section(asm.ConventionalSection(".data.rel.ro")))
	out.Align(wordSize, 0)
	out.Define(pad.personality)
	out.Value(wordSize, asm.Expr{Symbol: m.Asm.Symbol("__gcc_personality_v0")})
}
