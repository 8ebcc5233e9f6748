// What the rules do for floats in vector registers.

package amd64

import (
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

func byPrecision(t ir.Type, single, double isa.Op) isa.Op {
	if t.Elem() == ir.F32 {
		return single
	}
	return double
}

func floatArithmetic(op ir.Op, t ir.Type) isa.Op {
	pair := [...][2]isa.Op{{isa.ADDSS, isa.ADDSD}, {isa.SUBSS, isa.SUBSD}, {isa.MULSS, isa.MULSD}, {isa.DIVSS, isa.DIVSD}}[op-ir.FAdd]
	return byPrecision(t, pair[0], pair[1])
}

// crossMove returns the instruction that moves a type between a general and a vector register.
func crossMove(t ir.Type) isa.Op {
	if t.Size() == 8 {
		return isa.MOVQ
	}
	return isa.MOVD
}

func (m *generator) floatBinary(v ir.Value, op isa.Op, x, y ir.Value) {
	m.plain(op, 0).onto(m.Reg(v), m.Reg(x)).from(y).emit()
}

func (m *generator) floatCommutative(v ir.Value, op isa.Op, x, y ir.Value) {
	if (m.isLoad(x) || m.isPooled(x)) && !m.isLoad(y) {
		x, y = y, x
	}
	m.plain(op, 0).onto(m.Reg(v), m.Reg(x)).from(y).commutesIf(true).emit()
}

// splitUp selects an instruction that writes only the low part of its result.
func (m *generator) splitUp(v ir.Value, op isa.Op, size uint8, x ir.Value) {
	m.special(opSplitUp).does(op, size).result(v).from(x).emit()
}

// bitwise combines two whole registers, so neither may be a shorter spill slot.
func (m *generator) bitwise(result mir.Reg, op isa.Op, x, y mir.Reg) mir.Reg {
	m.plain(op, m.Machine.Virtuals[result].Size).onto(result, x).use(y).commutesIf(op != isa.ANDNPS).emit()
	return result
}

// signMask returns a register with the sign bit of each lane of t, or with all the others.
func (m *generator) signMask(t ir.Type, inverted bool) mir.Reg {
	low, high := uint64(0), uint64(1<<63)
	if t.Elem() != ir.F128 {
		for bit := t.Bits() - 1; bit < 64; bit += t.Bits() {
			low |= 1 << bit
		}
		high = low
	}
	if inverted {
		low, high = ^low, ^high
	}
	return m.vectorConstant(width(t), low, high, low, high)
}

func (m *generator) copySign(v, magnitude, sign ir.Value) {
	t := m.f.Type(v)
	x := m.bitwise(m.NewReg(t), isa.ANDPS, m.Reg(magnitude), m.signMask(t, true))
	y := m.bitwise(m.NewReg(t), isa.ANDPS, m.Reg(sign), m.signMask(t, false))
	m.bitwise(m.Reg(v), isa.ORPS, x, y)
}

// predicate returns the immediate that makes a vector comparison do op.
func predicate(op ir.Op) int64 { return [...]int64{0, 4, 1, 2, 3}[op-ir.FEq] }

// blend chooses between floats by the mask that comparing others gives.
func (m *generator) blend(v, compare, ifTrue, ifFalse ir.Value) {
	f := m.f
	t := f.Type(v)
	mask := m.NewReg(t)
	m.plain(byPrecision(t, isa.CMPSS, isa.CMPSD), 0).onto(mask, m.Reg(f.Arg(compare, 0))).from(f.Arg(compare, 1)).imm(predicate(f.Op(compare))).emit()
	switch {
	case f.IsConst(ifFalse, 0):
		m.bitwise(m.Reg(v), isa.ANDPS, mask, m.Reg(ifTrue))
	case f.IsConst(ifTrue, 0):
		m.bitwise(m.Reg(v), isa.ANDNPS, mask, m.Reg(ifFalse))
	default:
		chosen := m.bitwise(m.NewReg(t), isa.ANDPS, m.Reg(ifTrue), mask)
		m.bitwise(m.Reg(v), isa.ORPS, chosen, m.bitwise(m.NewReg(t), isa.ANDNPS, mask, m.Reg(ifFalse)))
	}
}

// loadHalf loads two bytes into a vector register.
func (m *generator) loadHalf(v ir.Value) {
	bits := m.NewReg(ir.I32)
	m.plain(isa.MOVZXW, 4).def(bits).accessed(v).emit()
	m.plain(isa.MOVD, 0).result(v).use(bits).emit()
}
