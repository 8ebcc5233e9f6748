// Scalar operations that a target may lack, in terms of those that all have.

package legal

import (
	"math"

	"lucc/ir"
)

func (l *Legalizer) expandScalar(v ir.Value) {
	f := l.Func
	op, t, x := f.Op(v), f.Type(v), f.Arg(v, 0)
	var result ir.Value
	switch op {
	case ir.SMulHi:
		result = l.narrowMulHi(ir.SExt, x, f.Arg(v, 1))
	case ir.UMulHi:
		result = l.narrowMulHi(ir.ZExt, x, f.Arg(v, 1))
	case ir.SMulOverflows:
		product := l.binary(ir.Mul, l.extendToWord(ir.SExt, x), l.extendToWord(ir.SExt, f.Arg(v, 1)))
		result = l.Compare(ir.Ne, product, l.Convert(ir.SExt, ir.I64, l.Convert(ir.Trunc, f.Type(x), product)))
	case ir.UMulOverflows:
		if f.Type(x) == ir.I64 {
			result = l.withConst(ir.Ne, l.binary(ir.UMulHi, x, f.Arg(v, 1)), 0)
		} else {
			result = l.withConst(ir.Ne, l.narrowMulHi(ir.ZExt, x, f.Arg(v, 1)), 0)
		}
	case ir.Abs:
		result = l.Unary(op, 0, l.Resize(ir.SExt, ir.I32, x))
	case ir.Clz:
		result = l.withConst(ir.Sub, l.Unary(op, 0, l.Resize(ir.ZExt, ir.I32, x)), int64(32-t.Bits()))
	case ir.Ctz:
		result = l.Unary(op, 0, l.Resize(ir.ZExt, ir.I32, x))
	case ir.Popcount:
		result = l.popcount(x)
	case ir.SToF:
		result = l.Convert(op, t, l.Resize(ir.SExt, ir.I32, x))
	case ir.UToF:
		result = l.unsignedToFloat(t, x)
	case ir.FToS:
		result = l.Convert(op, ir.I32, x)
	case ir.FToU:
		result = l.floatToUnsigned(t, x)
	case ir.Atomic:
		result = l.atomicLoop(v)
	}
	f.Replace(v, l.Resize(ir.ZExt, t, result))
}

// narrowMulHi multiplies integers of up to 32 bits in a word.
func (l *Legalizer) narrowMulHi(extension ir.Op, x, y ir.Value) ir.Value {
	product := l.binary(ir.Mul, l.extendToWord(extension, x), l.extendToWord(extension, y))
	return l.withConst(ir.LShr, product, int64(l.Func.Type(x).Bits()))
}

func (l *Legalizer) extendToWord(extension ir.Op, x ir.Value) ir.Value {
	c, ok := l.Func.Const(x)
	switch {
	case !ok:
		return l.Resize(extension, ir.I64, x)
	case extension == ir.ZExt:
		return l.word(int64(l.Func.Type(x).Unsigned(c)))
	}
	return l.word(c)
}

// popcount sums neighbouring bits, pairs and nibbles, and then all bytes by a multiplication.
func (l *Legalizer) popcount(x ir.Value) ir.Value {
	f := l.Func
	if f.Type(x).Bits() < 32 {
		x = l.Convert(ir.ZExt, ir.I32, x)
		count := l.Unary(ir.Popcount, 0, x)
		if l.Target.Selects(f, count) {
			return count
		}
		f.Remove(count)
	}
	field := func(x ir.Value, shift, mask int64) ir.Value {
		return l.withConst(ir.And, l.withConst(ir.LShr, x, shift), mask)
	}
	x = l.binary(ir.Sub, x, field(x, 1, 0x55*everyByte))
	x = l.binary(ir.Add, l.withConst(ir.And, x, 0x33*everyByte), field(x, 2, 0x33*everyByte))
	x = l.withConst(ir.And, l.binary(ir.Add, x, l.withConst(ir.LShr, x, 4)), 0x0f*everyByte)
	return l.withConst(ir.LShr, l.withConst(ir.Mul, x, everyByte), int64(f.Type(x).Bits()-8))
}

// powerOfTwo returns 2 to the n as an F32, F64 or F80.
func (l *Legalizer) powerOfTwo(t ir.Type, n int) ir.Value {
	const extendedBias = 16383
	if t == ir.F80 {
		return l.Func.Wide(t, 1<<63, uint64(extendedBias+n))
	}
	return l.Func.Float(t, math.Ldexp(1, n))
}

func (l *Legalizer) unsignedToFloat(t ir.Type, x ir.Value) ir.Value {
	f := l.Func
	if f.Type(x) != ir.I64 {
		return l.Convert(ir.SToF, t, l.Convert(ir.ZExt, ir.I64, x))
	}
	large := l.withConst(ir.SLt, x, 0)
	if t == ir.F80 { // holds every word exactly
		signed := l.Convert(ir.SToF, t, x)
		return l.Select(large, l.binary(ir.FAdd, signed, l.powerOfTwo(t, 64)), signed)
	}
	// The bit that halving drops is kept sticky, so there is one rounding.
	half := l.binary(ir.Or, l.withConst(ir.LShr, x, 1), l.withConst(ir.And, x, 1))
	converted := l.Convert(ir.SToF, t, l.Select(large, half, x))
	return l.Select(large, l.binary(ir.FAdd, converted, converted), converted)
}

func (l *Legalizer) floatToUnsigned(t ir.Type, x ir.Value) ir.Value {
	if t != ir.I64 {
		return l.Convert(ir.FToS, ir.I64, x)
	}
	from := l.Func.Type(x)
	limit := l.powerOfTwo(from, 63)
	large := l.Compare(ir.FLe, limit, x)
	reduced := l.binary(ir.FSub, x, l.Select(large, limit, l.Func.Int(from, 0)))
	topBit := l.withConst(ir.Shl, l.Convert(ir.ZExt, t, large), 63)
	return l.binary(ir.Xor, l.Convert(ir.FToS, t, reduced), topBit)
}

// atomicLoop does an Atomic by comparing and exchanging until nothing intervenes.
func (l *Legalizer) atomicLoop(v ir.Value) ir.Value {
	f := l.Func
	t, flags, addr, operand := f.Type(v), f.Flags(v), f.Arg(v, 0), f.Arg(v, 1)
	head, loop := f.Block(v), f.NewBlock()
	tail := f.SplitBefore(v)
	l.MoveTo(head)
	first := l.Load(t, addr, ir.Access{Flags: ir.Aligned(flags.Align()) | ir.Ordered(ir.Relaxed)})
	l.Jump(loop)

	l.MoveTo(loop)
	expected := f.NewPhi(loop, t, first)
	desired := l.applyAtomic(ir.AtomicOp(f.Aux(v)), expected, operand)
	found := l.Emit(ir.CmpXchg, t, flags, addr, expected, desired)
	l.Branch(l.Compare(ir.Eq, found, expected), tail, loop)
	f.AddArg(expected, found)
	return found
}

func (l *Legalizer) applyAtomic(op ir.AtomicOp, old, operand ir.Value) ir.Value {
	switch op {
	case ir.AtomicAdd:
		return l.binary(ir.Add, old, operand)
	case ir.AtomicSub:
		return l.binary(ir.Sub, old, operand)
	case ir.AtomicAnd:
		return l.binary(ir.And, old, operand)
	case ir.AtomicOr:
		return l.binary(ir.Or, old, operand)
	case ir.AtomicXor:
		return l.binary(ir.Xor, old, operand)
	case ir.AtomicNand:
		return l.Unary(ir.Not, 0, l.binary(ir.And, old, operand))
	}
	return operand
}
