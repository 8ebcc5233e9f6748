// What the rules do for integer arithmetic.

package amd64

import (
	"math"
	"math/bits"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// arithmetic returns the instruction for an operation with a two-operand form.
func arithmetic(op ir.Op) isa.Op {
	return [...]isa.Op{
		ir.Add: isa.ADD, ir.PtrAdd: isa.ADD, ir.Sub: isa.SUB, ir.And: isa.AND, ir.Or: isa.OR, ir.Xor: isa.XOR,
		ir.Shl: isa.SHL, ir.LShr: isa.SHR, ir.AShr: isa.SAR, ir.RotL: isa.ROL,
	}[op]
}

func log2(c int64) int64 { return int64(bits.TrailingZeros64(uint64(c))) }

func (m *generator) unary(v ir.Value, op isa.Op, x ir.Value) {
	m.plain(op, roomySize(m.f.Type(v))).update(m.Reg(v), m.Reg(x)).traits(mir.UpdatesMemory).emit()
}

func (m *generator) withImmediate(v ir.Value, op isa.Op, size uint8, x ir.Value, c int64) {
	m.plain(op, size).update(m.Reg(v), m.Reg(x)).imm(c).traits(mir.UpdatesMemory).emit()
}

func (m *generator) binary(v ir.Value, op isa.Op, x, y ir.Value) {
	t := m.f.Type(v)
	in := m.plain(op, roomySize(t)).update(m.Reg(v), m.Reg(x))
	if t < ir.I32 { // the operation is wider than a load would be
		in.register(y)
	} else {
		in.source(y)
	}
	if in.Mode&placeMask == noMemory && op != isa.IMUL {
		in.traits(mir.UpdatesMemory)
	}
	if in.Mode == 0 && op != isa.SUB {
		in.traits(mir.Commutes)
	}
	in.emit()
}

// commutative is binary, with the operand that needs no register put second.
func (m *generator) commutative(v ir.Value, op isa.Op, x, y ir.Value) {
	if m.f.Op(x) == ir.Const || m.f.Op(y) != ir.Const && m.isLoad(x) && !m.isLoad(y) {
		x, y = y, x
	}
	m.binary(v, op, x, y)
}

func (m *generator) sum(v, x, y ir.Value) {
	f := m.f
	size := roomySize(f.Type(v))
	if x != y && (isAddressPart(f.Op(x)) || isAddressPart(f.Op(y))) {
		if a, ok := m.compound(v); ok {
			m.plain(isa.LEA, size).result(v).address(&a).emit()
			return
		}
	}
	if c, ok := m.immediate(y); ok {
		m.addConstant(v, x, c)
	} else if x != y && m.isLoad(x) && f.Type(v) >= ir.I32 {
		m.binary(v, isa.ADD, y, x)
	} else {
		m.special(opSum).does(isa.ADD, size).result(v).value(x).value(y).traits(mir.PrefersTie | mir.Commutes | mir.UpdatesMemory).emit()
	}
}

func isAddressPart(op ir.Op) bool {
	return op == ir.Shl || op == ir.Add || op == ir.PtrAdd || op == ir.SlotAddr || op == ir.Addr
}

func (m *generator) addConstant(v, x ir.Value, c int64) {
	m.special(opSum).does(isa.ADD, roomySize(m.f.Type(v))).result(v).value(x).imm(c).traits(mir.PrefersTie | mir.UpdatesMemory).emit()
}

func (m *generator) bitOp(v ir.Value, op isa.Op, x, n ir.Value) {
	m.plain(op, roomySize(m.f.Type(v))).update(m.Reg(v), m.Reg(x)).value(m.unmasked(n)).emit()
}

// unmasked strips from a shift's count a mask that the processor applies anyway.
func (m *generator) unmasked(n ir.Value) ir.Value {
	f := m.f
	needed := int64(8*roomySize(f.Type(n)) - 1)
	inner := n
	for op := f.Op(inner); op == ir.ZExt || op == ir.SExt; op = f.Op(inner) {
		if f.Type(f.Arg(inner, 0)) == ir.Bool {
			return inner
		}
		inner = f.Arg(inner, 0)
	}
	if f.Op(inner) == ir.And && m.IsNear(inner) {
		if mask, ok := f.Const(f.Arg(inner, 1)); ok && mask&needed == needed {
			return f.Arg(inner, 0)
		}
	}
	return inner
}

// shifted returns x in a register, and the size of the instruction that shifts it.
func (m *generator) shifted(op ir.Op, x ir.Value) (mir.Reg, uint8) {
	t := m.f.Type(x)
	switch op {
	case ir.LShr:
		return m.extended(ir.ZExt, x), roomySize(t)
	case ir.AShr:
		return m.extended(ir.SExt, x), roomySize(t)
	case ir.RotL:
		return m.Reg(x), exactSize(t)
	}
	return m.Reg(x), roomySize(t)
}

func (m *generator) shiftByConstant(v ir.Value, op ir.Op, x ir.Value, count int64) {
	source, size := m.shifted(op, x)
	count &= int64(8*size - 1)
	if op == ir.RotL && size >= 4 && m.has(abi.BMI2) {
		m.plain(isa.RORX, size).result(v).useAny(source).imm(-count & int64(8*size-1)).emit()
		return
	}
	m.plain(arithmetic(op), size).update(m.Reg(v), source).imm(count).traits(mir.UpdatesMemory).emit()
}

func (m *generator) shift(v ir.Value, op ir.Op, x, n ir.Value) {
	source, size := m.shifted(op, x)
	if op != ir.RotL && m.has(abi.BMI2) {
		flagless := [...]isa.Op{isa.SHLX, isa.SHRX, isa.SARX}[op-ir.Shl]
		m.plain(flagless, size).result(v).useAny(source).value(m.unmasked(n)).emit()
		return
	}
	m.shiftByRegister(v, arithmetic(op), source, n)
}

func (m *generator) shiftByRegister(v ir.Value, op isa.Op, source mir.Reg, n ir.Value) {
	size := roomySize(m.f.Type(v))
	if op == isa.ROL {
		size = exactSize(m.f.Type(v))
	}
	m.copyTo(rcx, m.Reg(m.unmasked(n)))
	m.plain(op, size).update(m.Reg(v), source).use(rcx).emit()
}

func (m *generator) count(result mir.Reg, op isa.Op, x ir.Value) {
	m.special(opSplitUp).does(op, roomySize(m.f.Type(x))).def(result).from(x).emit()
}

func (m *generator) leadingZeros(v, x ir.Value) {
	index := m.NewReg(m.f.Type(v))
	m.count(index, isa.BSR, x)
	m.plain(isa.XOR, 4).update(m.Reg(v), index).imm(int64(m.f.Type(v).Bits() - 1)).emit()
}

func (m *generator) extendConstant(v ir.Value, c int64) {
	f := m.f
	if f.Op(v) == ir.ZExt {
		c = int64(f.Type(f.Arg(v, 0)).Unsigned(c))
	}
	m.materialize(m.Reg(v), m.integerRecipe(f.Type(v).Unsigned(c)))
}

func isLeaFactor(c int64) bool { return c == 3 || c == 5 || c == 9 }

// multiplyByConstant uses up to two one-cycle instructions instead of a three-cycle IMUL.
func (m *generator) multiplyByConstant(v, x ir.Value, c int64) {
	t := m.f.Type(v)
	size := roomySize(t)
	scaled := func(result, base, index mir.Reg, scale int64) mir.Reg {
		m.plain(isa.LEA, size).def(result).indexed(base, index, uint8(scale)).emit()
		return result
	}
	times := func(result, source mir.Reg, factor int64) mir.Reg { return scaled(result, source, source, factor-1) }
	switch {
	case c > 1 && c&(c-1) == 0:
		m.shiftByConstant(v, ir.Shl, x, log2(c))
		return
	case isLeaFactor(c):
		times(m.Reg(v), m.Reg(x), c)
		return
	case c <= 1 || m.f.Has(ir.OptimizeSize) || !m.Optimize:
	case isLeaFactor(c >> log2(c)):
		m.plain(isa.SHL, size).update(m.Reg(v), times(m.NewReg(t), m.Reg(x), c>>log2(c))).imm(log2(c)).emit()
		return
	default:
		for _, factor := range [...]int64{3, 5, 9} {
			if c%factor == 0 && isLeaFactor(c/factor) {
				times(m.Reg(v), times(m.NewReg(t), m.Reg(x), factor), c/factor)
				return
			}
			if (c-1)%factor == 0 && isLeaFactor((c-1)/factor+1) {
				scaled(m.Reg(v), m.Reg(x), times(m.NewReg(t), m.Reg(x), factor), (c-1)/factor)
				return
			}
		}
	}
	in := m.plain(isa.IMUL, size).result(v)
	if t >= ir.I32 {
		in.from(x)
	} else {
		in.value(x)
	}
	in.imm(c).emit()
}

// A twin is a pair of IR instructions that one machine instruction computes.
type twin struct{ first, second ir.Value }

// maxTwinDistance is how many instructions may lie between twins.
const maxTwinDistance = 16

// deferToTwin looks just ahead of v for an instruction that does op on v's
// operands. If there is one, it will compute v too.
func (m *generator) deferToTwin(v ir.Value, op ir.Op) bool {
	f := m.f
	w := f.Prev(v)
	for range maxTwinDistance {
		if w == 0 || !m.Optimize {
			break
		}
		if f.Op(w) == op && f.Arg(w, 0) == f.Arg(v, 0) && f.Arg(w, 1) == f.Arg(v, 1) && *m.Note(w) == 0 {
			m.Reg(w)
			*m.Note(w) = 1
			m.twins = append(m.twins, twin{w, v})
			return true
		}
		w = f.Prev(w)
	}
	return false
}

// twinOf returns the instruction that deferred to v, or zero.
func (m *generator) twinOf(v ir.Value) ir.Value {
	if *m.Note(v) != 0 {
		for _, pair := range slices.Backward(m.twins) {
			if pair.first == v {
				return pair.second
			}
		}
	}
	return 0
}

// takeHalves copies RAX and RDX to the values that want them.
func (m *generator) takeHalves(low, high ir.Value) {
	if low != 0 {
		m.copyTo(m.Reg(low), rax)
	}
	if high != 0 {
		m.copyTo(m.Reg(high), rdx)
	}
}

func (m *generator) multiply(v, x, y ir.Value) {
	switch high := m.twinOf(v); {
	case high != 0:
		m.widening(m.f.Op(high), x, y)
		m.takeHalves(v, high)
	case m.f.Type(v) != ir.I64 || !m.deferToTwin(v, ir.UMulHi):
		m.commutative(v, isa.IMUL, x, y)
	}
}

func (m *generator) fullProduct(v ir.Value, op ir.Op, x, y ir.Value) {
	low := m.twinOf(v)
	if c, ok := m.f.Const(y); low != 0 || ok && fitsInt32(c) || m.f.Op(x) == ir.Const || !m.deferToTwin(v, ir.Mul) {
		m.widening(op, x, y)
		m.takeHalves(low, v)
	}
}

// widening leaves the full product of two words in RDX and RAX.
func (m *generator) widening(op ir.Op, x, y ir.Value) {
	if m.f.Op(y) == ir.Const || m.isLoad(x) {
		x, y = y, x
	}
	in := m.plain(isa.MUL, 8).def(rax).def(rdx).use(rax).implied().from(y)
	if op == ir.SMulHi {
		in.does(isa.IMUL, 8)
	}
	m.copyTo(rax, m.Reg(x))
	in.emit()
}

// byteIn returns the value whose low byte v is a zero extension of, or zero.
func (m *generator) byteIn(v ir.Value) ir.Value {
	f := m.f
	if f.Op(v) == ir.ZExt && f.Type(f.Arg(v, 0)) == ir.I8 || f.Op(v) == ir.And && f.IsConst(f.Arg(v, 1), math.MaxUint8) {
		return f.Arg(v, 0)
	}
	return 0
}

// divideBytes divides AX, which leaves the quotient in AL and the remainder in AH.
func (m *generator) divideBytes(v ir.Value, op ir.Op, dividend mir.Reg, divisor ir.Value) {
	division, _ := divisionFor(op)
	in := m.plain(division, 1).def(rax).use(rax).implied().from(divisor)
	m.copyTo(rax, dividend)
	in.emit()
	both := m.NewReg(ir.I32)
	m.copyTo(both, rax)
	if op == ir.SDiv || op == ir.UDiv {
		m.plain(isa.MOVZXB, 4).result(v).use(both).emit()
	} else {
		m.plain(isa.SHR, 4).update(m.Reg(v), both).imm(8).emit()
	}
}

// divisionFor returns the instruction for a division, and the extension that its dividend needs.
func divisionFor(op ir.Op) (isa.Op, ir.Op) {
	if op == ir.SDiv || op == ir.SRem {
		return isa.IDIV, ir.SExt
	}
	return isa.DIV, ir.ZExt
}

func (m *generator) divide(v ir.Value, op ir.Op, x, y ir.Value) {
	const toRemainder = ir.SRem - ir.SDiv
	t := m.f.Type(v)
	division, extend := divisionFor(op)
	if t == ir.I8 {
		m.divideBytes(v, op, m.extended(extend, x), y)
		return
	}
	quotient, remainder, other := v, m.twinOf(v), op+toRemainder
	if op >= ir.SRem {
		quotient, remainder, other = remainder, v, op-toRemainder
	}
	if m.twinOf(v) == 0 && m.deferToTwin(v, other) {
		return
	}
	dividend := m.extended(extend, x)
	in := m.plain(division, exactSize(t)).def(rax).def(rdx).use(rax).use(rdx).implied().from(y)
	m.copyTo(rax, dividend)
	switch {
	case division == isa.DIV:
		m.special(opZero).def(rdx).emit()
	case t == ir.I64:
		m.plain(isa.CQTO, 0).def(rdx).use(rax).implied().emit()
	default:
		m.plain(isa.CLTD, 0).def(rdx).use(rax).implied().emit()
	}
	in.emit()
	m.takeHalves(quotient, remainder)
}
