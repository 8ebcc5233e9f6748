// Emitting tests, and the instructions that use their flags.

package amd64

import (
	"lucc/internal/asm"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
)

func (m *generator) successor(i int) uint32 {
	return m.Machine.SuccsOf(&m.Machine.Blocks[m.emitter.block])[i].To
}

func (m *generator) jumpTo(block uint32) {
	if block != m.emitter.next {
		m.put(isa.JMP, 8, isa.To(m.Layout.Label(block), 0))
	}
}

func (m *generator) putIf(op isa.Op, cond isa.Cond, size uint8, first, second isa.Operand) {
	m.encode(&isa.Inst{Op: op, Size: size, Cond: cond, Args: [4]isa.Operand{first, second}})
}

func (m *generator) jumpIf(cond isa.Cond, label asm.Symbol) {
	switch cond {
	case condFloatEqual:
		unordered := m.Out.NewLabel()
		m.jumpIf(isa.CondP, unordered)
		m.jumpIf(isa.CondE, label)
		m.Out.Define(unordered)
	case condFloatUnequal:
		m.jumpIf(isa.CondNE, label)
		m.jumpIf(isa.CondP, label)
	default:
		m.putIf(isa.JCC, cond, 0, isa.To(label, 0), isa.Operand{})
	}
}

// putTest emits the plain instruction within a user of flags, unless polishing removed it.
func (m *generator) putTest(in *mir.Inst, operands []mir.Operand) {
	if operation(in) == 0 {
		return
	}
	var test isa.Inst
	m.decode(&test, in, operands)
	switch {
	case test.Op == isa.CMP && test.Args[0].Kind == isa.Register && test.Args[1] == isa.Imm(0):
		test.Op, test.Args[1] = isa.TEST, test.Args[0]
	case test.Op == isa.FUCOMIP:
		m.put(isa.FUCOMIP, 0, register(st0), register(st0+1))
		test.Op, test.Args[0] = isa.FSTP, register(st0)
	}
	m.encode(&test)
}

func (m *generator) putUser(in *mir.Inst, operands []mir.Operand) {
	cond, size, tested := isa.Cond(in.Cond), uint8(4), operands[ownOperands(in):]
	if in.Mode&wideResult != 0 {
		size = 8
	}
	if in.Op == opSet {
		m.putSet(in, operands[0].Reg, tested)
		return
	}
	m.putTest(in, tested)
	switch in.Op {
	case opBranch:
		m.putBranch(cond)
	case opSelect:
		m.putSelect(cond, size, operands[0].Reg, operands[2].Reg)
	case opMask:
		m.put(isa.SBB, size, register(operands[0].Reg), register(operands[0].Reg))
	case opCarry:
		if cond == isa.CondB {
			m.put(isa.ADC, size, register(operands[0].Reg), isa.Imm(0))
		} else {
			m.put(isa.SBB, size, register(operands[0].Reg), isa.Imm(0))
		}
	}
}

func (m *generator) putBranch(cond isa.Cond) {
	succs := m.Machine.SuccsOf(&m.Machine.Blocks[m.emitter.block])
	taken, other := succs[0], succs[1]
	if next := m.emitter.next; taken.To == next || other.To != next && other.Frequency > taken.Frequency {
		cond, taken, other = cond.Not(), other, taken
	}
	m.jumpIf(cond, m.Layout.Label(taken.To))
	m.jumpTo(other.To)
}

// putSet clears the result ahead of the test if it can, which is faster than extending it afterwards.
func (m *generator) putSet(in *mir.Inst, result mir.Reg, tested []mir.Operand) {
	cond, flag := isa.Cond(in.Cond), register(result)
	isWide := in.Mode&wideResult != 0
	early := isWide && operation(in) != 0 && !mentions(tested, result)
	if early {
		m.zero(result)
	}
	m.putTest(in, tested)
	if cond < condFloatEqual {
		m.putIf(isa.SETCC, cond, 0, flag, isa.Operand{})
	} else {
		ordered, unequal := m.Out.NewLabel(), cond-condFloatEqual
		m.putIf(isa.SETCC, isa.CondE+unequal, 0, flag, isa.Operand{})
		m.jumpIf(isa.CondNP, ordered)
		m.put(isa.MOV, 4, flag, isa.Imm(int64(unequal)))
		m.Out.Define(ordered)
	}
	if isWide && !early {
		m.put(isa.MOVZXB, 4, flag, flag)
	}
}

func (m *generator) putSelect(cond isa.Cond, size uint8, result, source mir.Reg) {
	to, from := register(result), register(source)
	switch {
	case isVector(result):
		done := m.Out.NewLabel()
		m.jumpIf(cond.Not(), done)
		if m.frame.hasWideVectors {
			size = ymmSize
		}
		m.move(result, source, size)
		m.Out.Define(done)
	case cond == condFloatUnequal:
		m.putIf(isa.CMOVCC, isa.CondNE, size, to, from)
		m.putIf(isa.CMOVCC, isa.CondP, size, to, from)
	default:
		m.putIf(isa.CMOVCC, cond, size, to, from)
	}
}
