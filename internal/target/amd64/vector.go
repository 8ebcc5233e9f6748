// Arithmetic on vectors, with SSE2 to AVX2.
//
// A vector of less than sixteen bytes lies in the low part of its register,
// with arbitrary bits above. Instructions are named by their SSE forms; in a
// function that may use AVX, encode.go takes the VEX form of each.

package amd64

import (
	"lucc/internal/back/legal"
	"lucc/internal/back/mir"
	"lucc/internal/machine"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

const (
	xmmSize = 16
	ymmSize = 32
)

// VectorSize returns the bytes in the widest register that f may use.
func (m *generator) VectorSize(f *ir.Func) int64 {
	if f.Features&abi.AVX != 0 {
		return ymmSize
	}
	return xmmSize
}

// width returns the size of the register that holds a type.
func width(t ir.Type) uint8 { return uint8(max(t.Size(), xmmSize)) }

// A packedForm is an instruction, with the extension that brought it.
type packedForm struct {
	op    isa.Op
	needs machine.Features
}

// byLane lists the forms for lanes of 1, 2, 4 and 8 bytes.
type byLane [4]packedForm

var packedForms = [ir.FSqrt + 1]byLane{
	ir.Add:    {{op: isa.PADDB}, {op: isa.PADDW}, {op: isa.PADDD}, {op: isa.PADDQ}},
	ir.Sub:    {{op: isa.PSUBB}, {op: isa.PSUBW}, {op: isa.PSUBD}, {op: isa.PSUBQ}},
	ir.Mul:    {1: {op: isa.PMULLW}, 2: {op: isa.PMULLD}},
	ir.SMulHi: {1: {op: isa.PMULHW}},
	ir.UMulHi: {1: {op: isa.PMULHUW}},
	ir.And:    {{op: isa.PAND}, {op: isa.PAND}, {op: isa.PAND}, {op: isa.PAND}},
	ir.Or:     {{op: isa.POR}, {op: isa.POR}, {op: isa.POR}, {op: isa.POR}},
	ir.Xor:    {{op: isa.PXOR}, {op: isa.PXOR}, {op: isa.PXOR}, {op: isa.PXOR}},
	ir.Shl:    {1: {op: isa.PSLLW}, 2: {op: isa.PSLLD}, 3: {op: isa.PSLLQ}},
	ir.LShr:   {1: {op: isa.PSRLW}, 2: {op: isa.PSRLD}, 3: {op: isa.PSRLQ}},
	ir.AShr:   {1: {op: isa.PSRAW}, 2: {op: isa.PSRAD}},
	ir.SMin:   {{isa.PMINSB, abi.SSE41}, {op: isa.PMINSW}, {isa.PMINSD, abi.SSE41}},
	ir.SMax:   {{isa.PMAXSB, abi.SSE41}, {op: isa.PMAXSW}, {isa.PMAXSD, abi.SSE41}},
	ir.UMin:   {{op: isa.PMINUB}, {isa.PMINUW, abi.SSE41}, {isa.PMINUD, abi.SSE41}},
	ir.UMax:   {{op: isa.PMAXUB}, {isa.PMAXUW, abi.SSE41}, {isa.PMAXUD, abi.SSE41}},
	ir.Abs:    {{isa.PABSB, abi.SSSE3}, {isa.PABSW, abi.SSSE3}, {isa.PABSD, abi.SSSE3}},
	ir.Eq:     {{op: isa.PCMPEQB}, {op: isa.PCMPEQW}, {op: isa.PCMPEQD}, {isa.PCMPEQQ, abi.SSE41}},
	ir.SGt:    {{op: isa.PCMPGTB}, {op: isa.PCMPGTW}, {op: isa.PCMPGTD}, {isa.PCMPGTQ, abi.SSE42}},
	ir.FAdd:   {2: {op: isa.ADDPS}, 3: {op: isa.ADDPD}},
	ir.FSub:   {2: {op: isa.SUBPS}, 3: {op: isa.SUBPD}},
	ir.FMul:   {2: {op: isa.MULPS}, 3: {op: isa.MULPD}},
	ir.FDiv:   {2: {op: isa.DIVPS}, 3: {op: isa.DIVPD}},
	ir.FSqrt:  {2: {op: isa.SQRTPS}, 3: {op: isa.SQRTPD}},
}

// laneIndex returns the logarithm of a lane's size.
func laneIndex(t ir.Type) int64 { return log2(t.Elem().Size()) }

func packedOperation(op ir.Op, t ir.Type) packedForm {
	if op > ir.FSqrt {
		return packedForm{}
	}
	return packedForms[op][laneIndex(t)]
}

func packedConversion(op ir.Op, from, to ir.Type) isa.Op {
	type types struct{ from, to ir.Type }
	switch pair := (types{from.Elem(), to.Elem()}); {
	case pair == types{ir.F32, ir.F64}:
		return isa.CVTPS2PD
	case pair == types{ir.F64, ir.F32}:
		return isa.CVTPD2PS
	case op == ir.SToF && pair.from == ir.I32 && pair.to != ir.F16:
		return byPrecision(to, isa.CVTDQ2PS, isa.CVTDQ2PD)
	case op == ir.FToS && pair.to == ir.I32 && pair.from != ir.F16:
		return byPrecision(from, isa.CVTTPS2DQ, isa.CVTTPD2DQ)
	}
	return 0
}

// variableShift returns the AVX2 instruction that shifts each lane by its own count, or zero.
func variableShift(op ir.Op, t ir.Type) isa.Op {
	return [...][4]isa.Op{{2: isa.VPSLLVD, 3: isa.VPSLLVQ}, {2: isa.VPSRLVD, 3: isa.VPSRLVQ}, {2: isa.VPSRAVD}}[op-ir.Shl][laneIndex(t)]
}

// selectsVector reports whether the rules take a lane-wise operation, an Insert or a Shuffle.
func selectsVector(f *ir.Func, v ir.Value) bool {
	features := f.Features
	op, t, from := f.Op(v), f.Type(v), f.Type(f.Arg(v, 0))
	// AVX by itself widened only the operations on floats.
	fits := t.Size() <= xmmSize || features&abi.AVX2 != 0
	switch op {
	case ir.And, ir.Or, ir.Xor, ir.FNeg, ir.FAbs, ir.FCopySign:
		return true
	case ir.FEq, ir.FNe, ir.FLt, ir.FLe, ir.FUnordered:
		return from.Elem() != ir.F16
	case ir.FDiv, ir.FSqrt:
		if t.Size() < xmmSize {
			return false // the rest of the register could raise an exception
		}
	case ir.FConvert, ir.SToF, ir.FToS:
		return packedConversion(op, from, t) != 0
	case ir.ZExt, ir.SExt:
		return fits && (features&abi.SSE41 != 0 || t.Bits() == 2*from.Bits())
	case ir.Trunc:
		return from.Size() <= xmmSize && from.Bits() == 2*t.Bits()
	case ir.Insert:
		return t.Size() <= xmmSize && t.Elem() <= ir.Ptr && (t.Elem() == ir.I16 || features&abi.SSE41 != 0)
	case ir.Shuffle:
		return planShuffle(f, v).kind != noShuffle
	case ir.Shl, ir.LShr, ir.AShr:
		scalar, count, uniform := legal.Uniform(f, f.Arg(v, 1))
		if !uniform {
			return features&abi.AVX2 != 0 && variableShift(op, t) != 0
		}
		if op == ir.LShr && t.Elem() == ir.I8 && scalar == 0 && count == 1 {
			return fits
		}
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		if emulatesExtreme(op, t) {
			return true
		}
	}
	form := packedOperation(op, t)
	return form.op != 0 && features&form.needs == form.needs && (fits || t.Elem().IsFloat())
}

// onto adds a vector result and its first source, which only AVX keeps apart.
func (in *inst) onto(result, source mir.Reg) *inst {
	if in.m.has(abi.AVX) {
		return in.def(result).use(source)
	}
	return in.update(result, source)
}

// vector adds a source that is read whole. Without AVX, memory must be aligned.
func (in *inst) vector(v ir.Value) *inst {
	m := in.m
	if m.f.Type(v).Size() < xmmSize {
		return in.value(v)
	}
	if m.isLoad(v) && m.f.Flags(v).Align() < xmmSize && !m.has(abi.AVX) {
		return in.useAny(m.Reg(v))
	}
	return in.from(v)
}

func (m *generator) packed(v ir.Value, op isa.Op, x, y ir.Value) *inst {
	return m.plain(op, width(m.f.Type(v))).onto(m.Reg(v), m.Reg(x)).vector(y)
}

func (m *generator) packedBinary(v ir.Value, op isa.Op, x, y ir.Value) {
	if m.f.Type(v).Size() == ymmSize && !m.has(abi.AVX2) && ir.And <= m.f.Op(v) && m.f.Op(v) <= ir.Xor {
		op = [...]isa.Op{isa.ANDPS, isa.ORPS, isa.XORPS}[m.f.Op(v)-ir.And]
	}
	commutes := m.f.Op(v).IsCommutative()
	if commutes && m.isLoad(x) && !m.isLoad(y) {
		x, y = y, x
	}
	m.packed(v, op, x, y).commutesIf(commutes).emit()
}

// commutesIf lets the allocator exchange two sources in registers, if one is tied.
func (in *inst) commutesIf(commutes bool) *inst {
	if commutes && in.Mode == 0 && in.operands[0].Role&mir.Tied != 0 {
		in.traits(mir.Commutes)
	}
	return in
}

func (m *generator) isAllOnes(v ir.Value) bool {
	c, ok := m.uniform(v)
	return ok && c == -1 && (m.f.Type(v).Size() <= xmmSize || m.has(abi.AVX2))
}

func (m *generator) newVector() mir.Reg { return m.Machine.NewVirtual(mir.Vector, xmmSize) }

// combine adds an operation on two 16-byte registers, and returns its result.
func (m *generator) combine(op isa.Op, x, y mir.Reg) mir.Reg {
	result := m.newVector()
	m.plain(op, xmmSize).onto(result, x).use(y).commutesIf(op == isa.PAND || op == isa.PXOR || op == isa.POR).emit()
	return result
}

// shiftedBy adds a shift of a 16-byte register by a constant, and returns its result.
func (m *generator) shiftedBy(op isa.Op, x mir.Reg, count int64) mir.Reg {
	result := m.newVector()
	m.plain(op, xmmSize).onto(result, x).imm(count).emit()
	return result
}

// permuted adds a PSHUFD or its like, and returns its result.
func (m *generator) permuted(op isa.Op, x mir.Reg, order int64) mir.Reg {
	result := m.newVector()
	m.plain(op, xmmSize).def(result).use(x).imm(order).emit()
	return result
}

func (m *generator) shiftLanes(v, x, counts ir.Value) {
	op, t := m.f.Op(v), m.f.Type(v)
	scalar, c, uniform := legal.Uniform(m.f, counts)
	switch in := m.plain(packedOperation(op, t).op, width(t)); {
	case !uniform:
		m.packed(v, variableShift(op, t), x, counts).emit()
	case scalar == 0:
		in.onto(m.Reg(v), m.Reg(x)).imm(c & int64(t.Bits()-1)).emit()
	default:
		count := m.newVector()
		m.plain(isa.MOVD, 0).def(count).use(m.extended(ir.ZExt, scalar)).emit()
		in.onto(m.Reg(v), m.Reg(x)).use(count).emit()
	}
}

// multiplyDoublewords multiplies the even lanes and the odd ones into 64 bits each.
func (m *generator) multiplyDoublewords(v, x, y ir.Value) {
	const oddLanes, evenLanes = 0b11_11_01_01, 0b10_00
	even := m.combine(isa.PMULUDQ, m.Reg(x), m.Reg(y))
	odd := m.combine(isa.PMULUDQ, m.permuted(isa.PSHUFD, m.Reg(x), oddLanes), m.permuted(isa.PSHUFD, m.Reg(y), oddLanes))
	m.copyTo(m.Reg(v), m.combine(isa.PUNPCKLDQ, m.permuted(isa.PSHUFD, even, evenLanes), m.permuted(isa.PSHUFD, odd, evenLanes)))
}

// emulatesExtreme reports whether extremeLanes does a minimum or maximum that SSE2 lacks.
func emulatesExtreme(op ir.Op, t ir.Type) bool {
	return t.Size() <= xmmSize && (t.Elem() == ir.I16 && op >= ir.UMin || t.Elem() == ir.I32 && op <= ir.SMax)
}

func (m *generator) extremeLanes(v, x, y ir.Value) {
	a, b := m.Reg(x), m.Reg(y)
	var result mir.Reg
	switch op := m.f.Op(v); op {
	case ir.UMin:
		result = m.combine(isa.PSUBW, a, m.combine(isa.PSUBUSW, a, b))
	case ir.UMax:
		result = m.combine(isa.PADDW, m.combine(isa.PSUBUSW, a, b), b)
	default:
		differing := m.combine(isa.PAND, m.combine(isa.PXOR, a, b), m.combine(isa.PCMPGTD, a, b))
		result = m.combine(isa.PXOR, differing, [...]mir.Reg{a, b}[op-ir.SMin])
	}
	m.copyTo(m.Reg(v), result)
}

// halveBytes shifts bytes right by one. Legalization leaves this one to be part of an average.
func (m *generator) halveBytes(v, x ir.Value) {
	shifted := m.NewReg(m.wholeRegister(v))
	m.plain(isa.PSRLW, width(m.f.Type(v))).onto(shifted, m.Reg(x)).imm(1).emit()
	m.copyTo(m.Reg(v), m.combineLike(isa.PAND, v, shifted, m.repeatedBytes(v, 0x7f7f_7f7f_7f7f_7f7f)))
}
