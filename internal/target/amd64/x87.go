// F80, on the x87.
//
// A value lives in a slot of its own. A tree of operations is evaluated on the
// x87's stack, which is empty again when its root has been stored, so the
// allocator need not know of it.

package amd64

import (
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// maxTreeDepth keeps a tree, and a second one to compare it with, within the stack's eight registers.
const maxTreeDepth = 5

func (m *generator) selectExtended(v ir.Value) bool {
	if op := m.f.Op(v); op == ir.Call || op == ir.Proj || op == ir.Asm || op == ir.AsmGoto || !m.evaluate(v, 0) {
		return false
	}
	m.pop(v)
	return true
}

// pop stores the top of the stack as v, or drops it if v is not wanted.
func (m *generator) pop(v ir.Value) {
	if m.IsWanted(v) {
		m.plain(isa.FSTP, 10).atSlot(m.Home(v), 0).emit()
	} else {
		m.plain(isa.FSTP, 0).use(st0).emit()
	}
}

// push puts an F80 on the stack.
func (m *generator) push(v ir.Value) { m.pushAt(v, 0) }

func (m *generator) pushAt(v ir.Value, depth int) {
	f := m.f
	switch low, high := m.constantBits(v); {
	case f.Op(v) == ir.Param:
		m.plain(isa.FLD, 10).at(atIncoming, 0, m.parameters.places[f.Aux(v)].offset).emit()
	case f.Op(v).IsFloating() && low|high == 0:
		m.plain(isa.FLDZ, 0).emit()
	case f.Op(v).IsFloating():
		m.plain(isa.FLD, 10).at(atSymbol, uint32(m.pooled(v)), 0).emit()
	case depth >= maxTreeDepth || !m.Covers(v) || !m.evaluate(v, depth+1):
		m.plain(isa.FLD, 10).atSlot(m.Home(v), 0).emit()
	}
}

// evaluate computes v on the stack, if it is an operation of the x87.
func (m *generator) evaluate(v ir.Value, depth int) bool {
	f := m.f
	switch op := f.Op(v); op {
	case ir.Load:
		m.plain(isa.FLD, 10).accessed(v).emit()
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv:
		m.pushAt(f.Arg(v, 0), depth)
		m.pushAt(f.Arg(v, 1), depth)
		m.plain([...]isa.Op{isa.FADDP, isa.FSUBP, isa.FMULP, isa.FDIVP}[op-ir.FAdd], 0).use(st0 + 1).use(st0).emit()
	case ir.FNeg, ir.FAbs, ir.FSqrt:
		m.pushAt(f.Arg(v, 0), depth)
		m.plain([...]isa.Op{isa.FCHS, isa.FABS, isa.FSQRT}[op-ir.FNeg], 0).emit()
	case ir.FCopySign:
		m.copyExtendedSign(f.Arg(v, 0), f.Arg(v, 1), depth)
	case ir.Freeze:
		m.pushAt(f.Arg(v, 0), depth)
	case ir.FConvert:
		m.pushConverted(isa.FLD, f.Arg(v, 0))
	case ir.SToF:
		m.pushConverted(isa.FILD, f.Arg(v, 0))
	default:
		return false
	}
	return true
}

// pushConverted pushes a value of another type, which the x87 can read only from memory.
func (m *generator) pushConverted(op isa.Op, x ir.Value) {
	t := m.f.Type(x)
	if m.isLoad(x) {
		m.plain(op, exactSize(t)).accessed(x).emit()
		return
	}
	m.plain(storing(t)).value(x).atSlot(m.scratchSlot(), 0).mode(memoryFirst).emit()
	m.plain(op, exactSize(t)).atSlot(m.scratchSlot(), 0).emit()
}

func (m *generator) copyExtendedSign(magnitude, sign ir.Value, depth int) {
	const signByte = 9
	bit, scratch := m.NewReg(ir.I32), m.scratchSlot()
	masked := m.NewReg(ir.I32)
	m.pushAt(sign, depth)
	m.plain(isa.FSTP, 10).atSlot(scratch, 0).emit()
	m.plain(isa.MOVZXB, 4).def(bit).atSlot(scratch, signByte).emit()
	m.plain(isa.AND, 4).update(masked, bit).imm(0x80).emit()
	m.pushAt(magnitude, depth)
	m.plain(isa.FABS, 0).emit()
	m.plain(isa.FSTP, 10).atSlot(scratch, 0).emit()
	m.plain(isa.OR, 1).use(masked).atSlot(scratch, signByte).mode(memoryFirst).emit()
	m.plain(isa.FLD, 10).atSlot(scratch, 0).emit()
}

func (m *generator) narrowExtended(v, x ir.Value) {
	m.push(x)
	m.popNarrowed(v)
}

// popNarrowed makes the top of the stack v, an F32 or F64.
func (m *generator) popNarrowed(v ir.Value) {
	t := m.f.Type(v)
	m.plain(isa.FSTP, exactSize(t)).atSlot(m.scratchSlot(), 0).emit()
	m.plain(loading(t, anyAbove)).result(v).atSlot(m.scratchSlot(), 0).emit()
}

func (m *generator) truncateExtended(v, x ir.Value) {
	t := m.f.Type(v)
	m.push(x)
	m.special(opTruncate).does(isa.FISTP, exactSize(t)).add(mir.EarlyDef(m.NewReg(ir.I32))).atSlot(m.scratchSlot(), 0).emit()
	m.plain(loading(t, anyAbove)).result(v).atSlot(m.scratchSlot(), 0).emit()
}
