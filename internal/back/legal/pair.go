// Arithmetic on pairs of words. Most wide values are extended words, so a half
// that is zero costs no instruction.

package legal

import "lucc/ir"

func (l *Legalizer) isZero(x ir.Value) bool { return l.Func.IsConst(x, 0) }

// wordOp adds an operation on words, unless a zero operand decides it.
func (l *Legalizer) wordOp(op ir.Op, x, y ir.Value) ir.Value {
	if op.IsCommutative() && l.isZero(x) {
		x, y = y, x
	}
	switch {
	case l.isZero(y) && (op == ir.And || op == ir.Mul || op == ir.UMulHi):
		return y
	case l.isZero(y), l.isZero(x) && op != ir.Sub:
		return x
	}
	return l.binary(op, x, y)
}

func (l *Legalizer) eachHalf(op ir.Op, x, y pair) pair {
	return pair{l.wordOp(op, x.low, y.low), l.wordOp(op, x.high, y.high)}
}

func (l *Legalizer) choose(cond ir.Value, ifTrue, ifFalse pair) pair {
	return pair{l.Select(cond, ifTrue.low, ifFalse.low), l.Select(cond, ifTrue.high, ifFalse.high)}
}

func (l *Legalizer) small(x int64) pair { return pair{l.word(x), l.word(x >> 63)} }

func (l *Legalizer) wideUnary(op ir.Op, x pair) pair {
	zero := l.word(0)
	switch op {
	case ir.Neg:
		return l.wideBinary(ir.Sub, l.small(0), x)
	case ir.Not:
		return pair{l.Unary(op, 0, x.low), l.Unary(op, 0, x.high)}
	case ir.Abs:
		sign := l.withConst(ir.AShr, x.high, 63)
		return l.wideBinary(ir.Sub, l.eachHalf(ir.Xor, x, pair{sign, sign}), pair{sign, sign})
	case ir.ByteSwap:
		return pair{l.Unary(op, 0, x.high), l.Unary(op, 0, x.low)}
	case ir.Popcount:
		return pair{l.binary(ir.Add, l.Unary(op, 0, x.low), l.Unary(op, 0, x.high)), zero}
	case ir.Clz, ir.Ctz:
		near, far := x.low, x.high
		if op == ir.Clz {
			near, far = far, near
		}
		beyond := l.withConst(ir.Add, l.Unary(op, 0, far), 64)
		return pair{l.Select(l.Compare(ir.Eq, near, zero), beyond, l.Unary(op, 0, near)), zero}
	}
	return x // Freeze
}

func (l *Legalizer) wideBinary(op ir.Op, x, y pair) pair {
	switch op {
	case ir.Add:
		sum := l.eachHalf(op, x, y)
		if !l.isZero(x.low) && !l.isZero(y.low) {
			sum.high = l.wordOp(op, sum.high, l.Convert(ir.ZExt, ir.I64, l.Compare(ir.ULt, sum.low, x.low)))
		}
		return sum
	case ir.Sub:
		difference := l.eachHalf(op, x, y)
		difference.high = l.wordOp(op, difference.high, l.Convert(ir.ZExt, ir.I64, l.Compare(ir.ULt, x.low, y.low)))
		return difference
	case ir.Mul:
		return l.wideProduct(x, y)
	case ir.UMulHi, ir.SMulHi:
		return l.wideMulHi(op, x, y)
	case ir.Shl, ir.LShr, ir.AShr:
		return l.wideShift(op, x, y.low)
	case ir.RotL:
		left := l.withConst(ir.And, y.low, 127)
		right := l.withConst(ir.And, l.Unary(ir.Neg, 0, y.low), 127)
		return l.eachHalf(ir.Or, l.wideShift(ir.Shl, x, left), l.wideShift(ir.LShr, x, right))
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return l.choose(l.wideCompare(Chooser(op), x, y), x, y)
	}
	return l.eachHalf(op, x, y)
}

// Chooser returns the comparison that holds when a minimum or maximum is its first operand.
func Chooser(op ir.Op) ir.Op { return [...]ir.Op{ir.SLt, ir.SGt, ir.ULt, ir.UGt}[op-ir.SMin] }

func (l *Legalizer) isSignExtended(x pair) bool {
	f := l.Func
	if low, ok := f.Const(x.low); ok {
		return f.IsConst(x.high, low>>63)
	}
	return f.Op(x.high) == ir.AShr && f.Arg(x.high, 0) == x.low && f.IsConst(f.Arg(x.high, 1), 63)
}

// fullProduct multiplies two unsigned words.
func (l *Legalizer) fullProduct(x, y ir.Value) pair {
	return pair{l.wordOp(ir.Mul, x, y), l.wordOp(ir.UMulHi, x, y)}
}

func (l *Legalizer) crossTerms(x, y pair) ir.Value {
	return l.wordOp(ir.Add, l.wordOp(ir.Mul, x.low, y.high), l.wordOp(ir.Mul, x.high, y.low))
}

func (l *Legalizer) wideProduct(x, y pair) pair {
	if l.isSignExtended(x) && l.isSignExtended(y) {
		return pair{l.binary(ir.Mul, x.low, y.low), l.binary(ir.SMulHi, x.low, y.low)}
	}
	product := l.fullProduct(x.low, y.low)
	return pair{product.low, l.wordOp(ir.Add, product.high, l.crossTerms(x, y))}
}

// wideMulHi is long multiplication with words for digits.
func (l *Legalizer) wideMulHi(op ir.Op, x, y pair) pair {
	addWord := func(sum pair, word ir.Value) pair { return l.wideBinary(ir.Add, sum, pair{word, l.word(0)}) }
	first := addWord(l.fullProduct(x.high, y.low), l.wordOp(ir.UMulHi, x.low, y.low))
	second := addWord(l.fullProduct(x.low, y.high), first.low)
	high := addWord(addWord(l.fullProduct(x.high, y.high), first.high), second.high)
	if op == ir.SMulHi {
		for range 2 {
			sign := l.withConst(ir.AShr, x.high, 63)
			high = l.wideBinary(ir.Sub, high, l.eachHalf(ir.And, y, pair{sign, sign}))
			x, y = y, x
		}
	}
	return high
}

// wideShift moves bits from the source half toward the other one.
func (l *Legalizer) wideShift(op ir.Op, x pair, count ir.Value) pair {
	source, other, forward, backward := x.high, x.low, ir.LShr, ir.Shl
	if op == ir.Shl {
		source, other, forward, backward = x.low, x.high, ir.Shl, ir.LShr
	}
	fill := l.word(0)
	if op == ir.AShr {
		fill = l.withConst(ir.AShr, source, 63)
	}
	switch n, known := l.Func.Const(count); {
	case known && n&127 == 0:
	case known && n&64 != 0:
		source, other = fill, l.wordOp(op, source, l.word(n&63))
	case known:
		carried := l.wordOp(backward, source, l.word(64-n&63))
		source, other = l.wordOp(op, source, l.word(n&63)), l.wordOp(ir.Or, l.wordOp(forward, other, l.word(n&63)), carried)
	default:
		within := l.withConst(ir.And, count, 63)
		// In two steps, since a count of zero would need a shift by 64.
		carried := l.wordOp(backward, l.wordOp(backward, source, l.word(1)), l.withConst(ir.Xor, within, 63))
		moved, merged := l.wordOp(op, source, within), l.wordOp(ir.Or, l.wordOp(forward, other, within), carried)
		far := l.withConst(ir.Ne, l.withConst(ir.And, count, 64), 0)
		source, other = l.Select(far, fill, moved), l.Select(far, moved, merged)
	}
	if op == ir.Shl {
		return pair{source, other}
	}
	return pair{other, source}
}

func (l *Legalizer) wideCompare(op ir.Op, x, y pair) ir.Value {
	if op == ir.Eq || op == ir.Ne {
		difference := l.eachHalf(ir.Xor, x, y)
		return l.withConst(op, l.wordOp(ir.Or, difference.low, difference.high), 0)
	}
	unsigned := op
	if op < ir.ULt {
		unsigned += ir.ULt - ir.SLt
	}
	return l.Select(l.Compare(ir.Eq, x.high, y.high), l.Compare(unsigned, x.low, y.low), l.Compare(op, x.high, y.high))
}

func (l *Legalizer) wideOverflows(op ir.Op, x, y pair) ir.Value {
	bothDiffer := func(a, b, c pair) ir.Value { // whether a's sign differs from b's and from c's
		return l.withConst(ir.SLt, l.binary(ir.And, l.binary(ir.Xor, a.high, b.high), l.binary(ir.Xor, a.high, c.high)), 0)
	}
	switch op {
	case ir.SAddOverflows:
		return bothDiffer(l.wideBinary(ir.Add, x, y), x, y)
	case ir.SSubOverflows:
		return bothDiffer(x, y, l.wideBinary(ir.Sub, x, y))
	case ir.UAddOverflows:
		return l.wideCompare(ir.ULt, l.wideBinary(ir.Add, x, y), x)
	case ir.UMulOverflows:
		return l.wideCompare(ir.Ne, l.wideMulHi(ir.UMulHi, x, y), l.small(0))
	}
	sign := l.withConst(ir.AShr, l.wideProduct(x, y).high, 63)
	return l.wideCompare(ir.Ne, l.wideMulHi(ir.SMulHi, x, y), pair{sign, sign})
}
