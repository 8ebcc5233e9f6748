// Making lanes wider and narrower.

package amd64

import (
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// isMask reports whether each lane of v is surely all ones or all zeros.
func (m *generator) isMask(v ir.Value, depth int) bool {
	switch op := m.f.Op(v); {
	case op.IsCompare() || m.isAllOnes(v):
		return true
	case op == ir.And || op == ir.Or || op == ir.Xor:
		return depth > 0 && m.isMask(m.f.Arg(v, 0), depth-1) && m.isMask(m.f.Arg(v, 1), depth-1)
	}
	return false
}

const maskDepth = 3

// wholeOf looks through a Shuffle that takes the first lanes of a vector, or those from its eighth byte on.
func (m *generator) wholeOf(x ir.Value) (whole ir.Value, upper bool) {
	f := m.f
	if f.Op(x) != ir.Shuffle {
		return x, false
	}
	plan := planShuffle(f, x)
	upper = len(plan.bytes) <= xmmSize/2 && runs(plan.bytes, len(plan.bytes)) && plan.bytes[0] == xmmSize/2
	if upper || plan.kind == byNothing {
		return f.Arg(x, 0), upper
	}
	return x, false
}

func (m *generator) extendLanes(v, x ir.Value) {
	signed, from, t := m.f.Op(v) == ir.SExt, m.f.Type(x), m.f.Type(v)
	whole, upper := m.wholeOf(x)
	if m.has(abi.SSE41) && (!upper || t.Bits() > 2*from.Bits() || t.Size() > xmmSize) {
		forms := [3][3]isa.Op{{isa.PMOVZXBW, isa.PMOVZXBD, isa.PMOVZXBQ}, {1: isa.PMOVZXWD, 2: isa.PMOVZXWQ}, {2: isa.PMOVZXDQ}}
		if signed {
			forms = [3][3]isa.Op{{isa.PMOVSXBW, isa.PMOVSXBD, isa.PMOVSXBQ}, {1: isa.PMOVSXWD, 2: isa.PMOVSXWQ}, {2: isa.PMOVSXDQ}}
		}
		in := m.plain(forms[laneIndex(from)][laneIndex(t)-1], width(t)).result(v)
		if m.isLoad(x) && t.Size() >= xmmSize {
			in.accessed(x).emit()
		} else if upper {
			in.value(x).emit()
		} else {
			in.value(whole).emit()
		}
		return
	}
	source, unpack := m.Reg(whole), interleaving(laneIndex(from), upper)
	zero := func() mir.Reg { return m.NewConstant(ir.F128, m.special(opZero).Inst) }
	switch {
	case !signed:
		source = m.combine(unpack, source, zero())
	case m.isMask(whole, maskDepth):
		source = m.combine(unpack, source, source)
	case from.Elem() == ir.I32:
		source = m.combine(unpack, source, m.combine(isa.PCMPGTD, zero(), source))
	default:
		source = m.shiftedBy(packedOperation(ir.AShr, t).op, m.combine(unpack, source, source), int64(from.Bits()))
	}
	m.copyTo(m.Reg(v), source)
}

func (m *generator) truncateLanes(v, x ir.Value) {
	if t := m.f.Type(v); t.Elem() == ir.I32 {
		m.copyTo(m.Reg(v), m.permuted(isa.PSHUFD, m.Reg(x), 0b10_00))
	} else {
		m.copyTo(m.Reg(v), m.pack(t.Elem(), x, x, false))
	}
}

// pack returns the even or odd lanes, of 8 or 16 bits, of two vectors.
// The packing instructions saturate, so pairs of lanes are put in range first.
func (m *generator) pack(lane ir.Type, x, y ir.Value, odd bool) mir.Reg {
	f := m.f
	pairs := func(v ir.Value) ir.Value {
		if f.Op(v) == ir.Bitcast && f.Type(f.Arg(v, 0)).Elem() == lane+1 {
			return f.Arg(v, 0)
		}
		return v
	}
	x, y = pairs(x), pairs(y)
	op, signed := isa.PACKSSDW, true
	if lane == ir.I8 {
		if op, signed = isa.PACKSSWB, m.inRange(x, lane, true) != 0 && !odd; !signed {
			op = isa.PACKUSWB
		}
	}
	low := m.putInRange(x, lane, signed, odd)
	if y == x {
		return m.combineLike(op, x, low, low)
	}
	return m.combineLike(op, x, low, m.putInRange(y, lane, signed, odd))
}

// inRange returns a vector that saturating to the narrow type would turn into
// v: v itself if it is known to fit, or what v is that clamp of. Otherwise zero.
func (m *generator) inRange(v ir.Value, narrow ir.Type, signed bool) ir.Value {
	f := m.f
	if f.Type(v).Elem() != narrow+1 {
		return 0
	}
	low, high := int64(0), int64(narrow.Unsigned(-1))
	if signed {
		low, high = -high/2-1, high/2
	}
	if x := m.withUniform(m.withUniform(v, ir.SMin, high), ir.SMax, low); x != 0 {
		return x
	}
	if x := m.withUniform(m.withUniform(v, ir.SMax, low), ir.SMin, high); x != 0 {
		return x
	}
	fits := signed && m.isMask(v, maskDepth)
	if op := f.Op(v); op == ir.And || op == ir.LShr || op == ir.AShr {
		c, ok := m.uniform(f.Arg(v, 1))
		fits = fits || ok && (op == ir.And && 0 <= c && c <= high ||
			op == ir.LShr && f.Type(v).Unsigned(-1)>>uint64(c) <= uint64(high) || op == ir.AShr && signed && c >= int64(narrow.Bits()))
	}
	if !fits {
		return 0
	}
	return v
}

func (m *generator) putInRange(v ir.Value, lane ir.Type, signed, odd bool) mir.Reg {
	if x := m.inRange(v, lane, signed); x != 0 && !odd {
		return m.Reg(x)
	}
	pairs, bits, source := ir.VectorOf(lane+1, 2), int64(lane.Bits()), m.Reg(v)
	shift := func(op ir.Op, x mir.Reg) mir.Reg {
		result := m.NewReg(m.wholeRegister(v))
		m.plain(packedOperation(op, pairs).op, width(m.f.Type(v))).onto(result, x).imm(bits).emit()
		return result
	}
	switch {
	case signed && odd:
		return shift(ir.AShr, source)
	case signed:
		return shift(ir.AShr, shift(ir.Shl, source))
	case odd:
		return shift(ir.LShr, source)
	}
	return m.combineLike(isa.PAND, v, source, m.repeatedBytes(v, 0x00ff_00ff_00ff_00ff))
}

// wholeRegister returns a type as large as the register that holds v.
func (m *generator) wholeRegister(v ir.Value) ir.Type {
	return ir.VectorOf(ir.I8, int(width(m.f.Type(v))))
}

// repeatedBytes returns a register as large as that of v, filled with copies of word.
func (m *generator) repeatedBytes(v ir.Value, word uint64) mir.Reg {
	return m.vectorConstant(width(m.f.Type(v)), word, word, word, word)
}

// combineLike adds an operation on two registers as large as that of v, and returns its result.
func (m *generator) combineLike(op isa.Op, v ir.Value, x, y mir.Reg) mir.Reg {
	result := m.NewReg(m.wholeRegister(v))
	m.plain(op, width(m.f.Type(v))).onto(result, x).use(y).emit()
	return result
}
