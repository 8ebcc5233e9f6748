// Vector operations that the target lacks.
//
// Such an operation is put in terms of simpler ones on the same vectors where
// there is a way, and is otherwise done lane by lane. What this adds is looked
// at in its turn. A target must therefore have, for every type that fits in its
// registers: loads, stores, constants, Bitcast, Select, Splat, Vector, Extract
// and the bitwise operations.

package legal

import "lucc/ir"

// isLaneWise reports whether op computes each lane from the same lane of its operands.
func isLaneWise(op ir.Op) bool {
	return ir.Add <= op && op <= ir.IntToPtr && op != ir.Bitcast || op == ir.PtrAdd
}

func (l *Legalizer) expandVectors() {
	f := l.Func
	for v := range f.Values() {
		op := f.Op(v)
		if !f.Type(v).IsVector() || !isLaneWise(op) && op != ir.Insert && op != ir.Shuffle || l.Target.Selects(f, v) {
			continue
		}
		l.Builder = f.Before(v)
		result := l.simplerVector(v)
		if result == 0 {
			result = l.Emit(ir.Vector, f.Type(v), 0, l.lanesOf(v)...)
		}
		f.Replace(v, result)
	}
}

// Uniform returns what is in every lane of v, as a value or else as bits, if all lanes are alike.
func Uniform(f *ir.Func, v ir.Value) (scalar ir.Value, bits int64, ok bool) {
	t := f.Type(v)
	switch f.Op(v) {
	case ir.Splat:
		if c, isConst := f.Const(f.Arg(v, 0)); isConst {
			return 0, c, true
		}
		return f.Arg(v, 0), 0, true
	case ir.WideConst:
		for i := range t.Lanes() {
			if constantLane(f, v, i) != constantLane(f, v, 0) {
				return 0, 0, false
			}
		}
		return 0, constantLane(f, v, 0), true
	}
	return 0, 0, false
}

func constantLane(f *ir.Func, v ir.Value, i int) int64 {
	t := f.Type(v)
	low, high := f.WideBits(v)
	bit := i * t.Bits()
	if bit >= 64 {
		low = high
	}
	return t.Wrap(int64(low >> (bit % 64)))
}

// repeated returns a vector with c in every lane.
func (l *Legalizer) repeated(t ir.Type, c int64) ir.Value {
	if t.Size() <= widestChunk {
		return l.Func.Int(t, c)
	}
	return l.Convert(ir.Splat, t, l.Func.Int(t.Elem(), c))
}

// withLanes returns the vector of integers of that many bytes that is as large as t.
func withLanes(t ir.Type, bytes int64) ir.Type {
	return ir.VectorOf(ir.IntOfSize(bytes), int(t.Size()/bytes))
}

// merge takes the bits of x where mask has ones, and those of y elsewhere.
func (l *Legalizer) merge(mask, x, y ir.Value) ir.Value {
	return l.binary(ir.Xor, l.binary(ir.And, l.binary(ir.Xor, x, y), mask), y)
}

// twiceOver computes v, a pair of floats, in both halves of a vector of four.
func (l *Legalizer) twiceOver(v ir.Value) ir.Value {
	f := l.Func
	pairs, four := ir.VectorOf(ir.F64, 2), ir.VectorOf(ir.F32, 4)
	var args []ir.Value
	for i := range f.NumArgs(v) {
		doubled := l.Convert(ir.Splat, pairs, l.Convert(ir.Bitcast, ir.F64, f.Arg(v, i)))
		args = append(args, l.Convert(ir.Bitcast, four, doubled))
	}
	both := l.Convert(ir.Bitcast, pairs, l.Emit(f.Op(v), four, 0, args...))
	return l.Convert(ir.Bitcast, f.Type(v), l.lane(both, 0))
}

// simplerVector returns v in terms of other vector operations, or zero.
func (l *Legalizer) simplerVector(v ir.Value) ir.Value {
	f := l.Func
	op, t, x := f.Op(v), f.Type(v), f.Arg(v, 0)
	from := f.Type(x)
	if op == ir.Shuffle {
		return l.shuffleByHalves(v)
	}
	if t.Bits() > 64 || from.Elem() == ir.Ptr || from.Elem() == ir.I64 && op.Arity() == 2 && t.Lanes() == 2 {
		return 0
	}
	switch op {
	case ir.Neg:
		return l.binary(ir.Sub, l.repeated(t, 0), x)
	case ir.Not:
		return l.binary(ir.Xor, x, l.repeated(t, -1))
	case ir.Abs:
		sign := l.Compare(ir.SGt, l.repeated(t, 0), x)
		return l.binary(ir.Sub, l.binary(ir.Xor, x, sign), sign)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return l.merge(l.Compare(Chooser(op), x, f.Arg(v, 1)), x, f.Arg(v, 1))
	case ir.Ne, ir.SGe, ir.SLe, ir.UGe, ir.ULe:
		return l.Unary(ir.Not, 0, l.Compare(op.Negated(), x, f.Arg(v, 1)))
	case ir.SLt, ir.ULt:
		return l.Compare(op.Swapped(), f.Arg(v, 1), x)
	case ir.UGt:
		sign := l.repeated(t, 1<<(t.Bits()-1))
		return l.Compare(ir.SGt, l.binary(ir.Xor, x, sign), l.binary(ir.Xor, f.Arg(v, 1), sign))
	case ir.Shl, ir.LShr, ir.AShr, ir.RotL:
		return l.simplerShift(op, x, f.Arg(v, 1))
	case ir.FDiv, ir.FSqrt:
		if t == ir.VectorOf(ir.F32, 2) {
			return l.twiceOver(v)
		}
	case ir.Mul:
		if t.Elem() == ir.I8 {
			return l.multiplyBytes(x, f.Arg(v, 1))
		}
	case ir.Trunc:
		if from.Bits() > 2*t.Bits() {
			return l.Convert(op, t, l.Convert(op, from-1, x))
		}
		if from.Size() > widestChunk {
			return l.pick(l.inHalfLanes([]ir.Value{x}), laneRun(0, 2, t.Lanes()))
		}
	case ir.ZExt, ir.SExt:
		if t.Bits() > 2*from.Bits() {
			return l.Convert(op, t, l.Convert(op, from+1, x))
		}
	case ir.Insert:
		return l.simplerInsert(x, f.Arg(v, 1), int(f.Aux(v)))
	}
	return 0
}

// simplerShift rewrites a rotation, or a shift of bytes, by one constant.
func (l *Legalizer) simplerShift(op ir.Op, x, counts ir.Value) ir.Value {
	t := l.Func.Type(x)
	scalar, n, ok := Uniform(l.Func, counts)
	n &= int64(t.Bits() - 1)
	switch {
	case !ok || scalar != 0:
		return 0
	case op == ir.RotL:
		return l.binary(ir.Or, l.binary(ir.Shl, x, l.repeated(t, n)), l.binary(ir.LShr, x, l.repeated(t, -n&int64(t.Bits()-1))))
	case op == ir.AShr && t.Elem() == ir.I8:
		sign := l.repeated(t, 0x80>>n)
		return l.binary(ir.Sub, l.binary(ir.Xor, l.binary(ir.LShr, x, counts), sign), sign)
	case t.Elem() != ir.I8:
		return 0
	}
	pairs, kept := withLanes(t, 2), int64(0xff)>>n
	if op == ir.Shl {
		kept = 0xff << n
	}
	return l.binary(ir.And, l.reinterpret(t, l.binary(op, l.reinterpret(pairs, x), l.repeated(pairs, n))), l.repeated(t, kept))
}

// multiplyBytes multiplies the even bytes and the odd ones as halves of 16-bit lanes.
func (l *Legalizer) multiplyBytes(x, y ir.Value) ir.Value {
	t := l.Func.Type(x)
	pairs := withLanes(t, 2)
	x, y = l.reinterpret(pairs, x), l.reinterpret(pairs, y)
	even := l.binary(ir.And, l.binary(ir.Mul, x, y), l.repeated(pairs, 0x00ff))
	odd := l.binary(ir.Mul, l.binary(ir.LShr, x, l.repeated(pairs, 8)), l.binary(ir.And, y, l.repeated(pairs, 0xff00)))
	return l.reinterpret(t, l.binary(ir.Or, even, odd))
}

// simplerInsert leaves a vector whose lanes are all at hand to be built afresh.
func (l *Legalizer) simplerInsert(vector, scalar ir.Value, lane int) ir.Value {
	t := l.Func.Type(vector)
	if op := l.Func.Op(vector); op == ir.Poison || op == ir.Vector {
		return 0
	}
	if t.Bits() >= 32 && t.Size() <= widestChunk {
		lanes := laneRun(0, 1, t.Lanes())
		lanes[lane] += t.Lanes()
		return l.pick([]ir.Value{vector, l.Convert(ir.Splat, t, scalar)}, lanes)
	}
	integers := withLanes(t, t.Elem().Size())
	mask := make([]ir.Value, t.Lanes())
	for i := range mask {
		mask[i] = l.Func.Int(integers.Elem(), 0)
	}
	mask[lane] = l.Func.Int(integers.Elem(), -1)
	everywhere := l.reinterpret(integers, l.Convert(ir.Splat, t, scalar))
	return l.reinterpret(t, l.merge(l.Emit(ir.Vector, integers, 0, mask...), everywhere, l.reinterpret(integers, vector)))
}

// lane returns lane i of a vector, which may have been split.
func (l *Legalizer) lane(v ir.Value, i int) ir.Value {
	f := l.Func
	if parts := l.splitParts(v); parts != nil {
		perPart := f.Type(parts[0]).Lanes()
		v, i = parts[i/perPart], i%perPart
	}
	t := f.Type(v)
	switch op := f.Op(v); {
	case !t.IsVector():
		return v
	case op == ir.Vector:
		return f.Arg(v, i)
	case op == ir.Splat:
		return f.Arg(v, 0)
	case op == ir.WideConst:
		return f.Int(t.Elem(), constantLane(f, v, i))
	case op == ir.Poison:
		return f.Poison(t.Elem())
	}
	return l.EmitAux(ir.Extract, t.Elem(), 0, uint32(i), v)
}

// lanesOf computes each lane of v's result as a scalar.
func (l *Legalizer) lanesOf(v ir.Value) []ir.Value {
	f := l.Func
	op, t, x := f.Op(v), f.Type(v), f.Arg(v, 0)
	lanes := make([]ir.Value, t.Lanes())
	for i := range lanes {
		switch {
		case op == ir.Shuffle:
			source, count := int(f.Lanes(v)[i]), f.Type(x).Lanes()
			lanes[i] = l.lane(f.Arg(v, source/count%2), source%count)
		case op == ir.Insert && i == int(f.Aux(v)):
			lanes[i] = f.Arg(v, 1)
		case op == ir.Insert:
			lanes[i] = l.lane(x, i)
		case op.IsCompare() || ir.SAddOverflows <= op && op <= ir.UMulOverflows:
			lanes[i] = l.Convert(ir.SExt, t.Elem(), l.Compare(op, l.lane(x, i), l.lane(f.Arg(v, 1), i)))
		case op.Arity() == 1:
			lanes[i] = l.Emit(op, t.Elem(), f.Flags(v), l.lane(x, i))
		default:
			lanes[i] = l.Binary(op, f.Flags(v), l.lane(x, i), l.lane(f.Arg(v, 1), i))
		}
	}
	return lanes
}
