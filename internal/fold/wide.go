// Integers of 128 bits, which are rare enough for math/big.

package fold

import (
	"math"
	"math/big"
	"math/bits"

	"lucc/ir"
)

const wideBits = 128

func wide(op ir.Op, t, from ir.Type, x, y Bits) (Bits, Outcome) {
	switch {
	case op == ir.SExt:
		return Bits{x.Low, x.Low >> 63}, Defined
	case op == ir.ZExt:
		return Bits{Low: int64(from.Unsigned(x.Low))}, Defined
	case op == ir.Trunc:
		return Bits{Low: t.Wrap(x.Low)}, Defined
	case op == ir.ByteSwap:
		return Bits{int64(bits.ReverseBytes64(uint64(x.High))), int64(bits.ReverseBytes64(uint64(x.Low)))}, Defined
	case op.IsIntCompare():
		less, below := x.signed().Cmp(y.signed()) < 0, x.unsigned().Cmp(y.unsigned()) < 0
		return Bits{Low: truth(compares(op, x == y, less, below))}, Defined
	case op.IsDivision() && y == Bits{}:
		return Bits{}, Undefined
	case (op == ir.SDiv || op == ir.SRem) && x == Bits{High: math.MinInt64} && y == Bits{-1, -1}:
		return Bits{}, Undefined
	case ir.Shl <= op && op <= ir.AShr && (y.High != 0 || uint64(y.Low) >= wideBits):
		return Bits{}, Poison
	case (op == ir.Clz || op == ir.Ctz) && x == Bits{}:
		return Bits{}, Poison
	}
	exact := unbounded(op, x, y)
	switch {
	case exact == nil:
		return Bits{}, Unsupported
	case op == ir.UAddOverflows || op == ir.UMulOverflows:
		return Bits{Low: truth(exact.BitLen() > wideBits)}, Defined
	case t == ir.Bool:
		return Bits{Low: truth(wrapped(exact).signed().Cmp(exact) != 0)}, Defined
	}
	return wrapped(exact), Defined
}

// unbounded returns an operation's result before it wraps, or nil.
func unbounded(op ir.Op, x, y Bits) *big.Int {
	sx, sy, ux, uy := x.signed(), y.signed(), x.unsigned(), y.unsigned()
	count := uint(y.Low) % wideBits
	switch z := new(big.Int); op {
	case ir.Add, ir.SAddOverflows:
		return z.Add(sx, sy)
	case ir.UAddOverflows:
		return z.Add(ux, uy)
	case ir.Sub, ir.SSubOverflows:
		return z.Sub(sx, sy)
	case ir.Mul, ir.SMulOverflows:
		return z.Mul(sx, sy)
	case ir.UMulOverflows:
		return z.Mul(ux, uy)
	case ir.SMulHi:
		return z.Rsh(z.Mul(sx, sy), wideBits)
	case ir.UMulHi:
		return z.Rsh(z.Mul(ux, uy), wideBits)
	case ir.SDiv:
		return z.Quo(sx, sy)
	case ir.UDiv:
		return z.Quo(ux, uy)
	case ir.SRem:
		return z.Rem(sx, sy)
	case ir.URem:
		return z.Rem(ux, uy)
	case ir.And:
		return z.And(sx, sy)
	case ir.Or:
		return z.Or(sx, sy)
	case ir.Xor:
		return z.Xor(sx, sy)
	case ir.Shl:
		return z.Lsh(sx, count)
	case ir.LShr:
		return z.Rsh(ux, count)
	case ir.AShr:
		return z.Rsh(sx, count)
	case ir.RotL:
		return z.Or(z.Lsh(ux, count), uy.Rsh(ux, wideBits-count))
	case ir.SMin, ir.SMax:
		return pick(sx, sy, op == ir.SMin)
	case ir.UMin, ir.UMax:
		return pick(ux, uy, op == ir.UMin)
	case ir.Neg:
		return z.Neg(sx)
	case ir.Not:
		return z.Not(sx)
	case ir.Abs:
		return z.Abs(sx)
	case ir.Clz:
		return z.SetInt64(int64(wideBits - ux.BitLen()))
	case ir.Ctz:
		return z.SetInt64(int64(ux.TrailingZeroBits()))
	case ir.Popcount:
		return z.SetInt64(int64(bits.OnesCount64(uint64(x.Low)) + bits.OnesCount64(uint64(x.High))))
	}
	return nil
}

func pick(x, y *big.Int, smaller bool) *big.Int {
	if (x.Cmp(y) < 0) == smaller {
		return x
	}
	return y
}

func (b Bits) signed() *big.Int { return b.withHigh(big.NewInt(b.High)) }

func (b Bits) unsigned() *big.Int { return b.withHigh(new(big.Int).SetUint64(uint64(b.High))) }

func (b Bits) withHigh(high *big.Int) *big.Int {
	return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(uint64(b.Low)))
}

func wrapped(x *big.Int) Bits {
	word := func(shift uint) int64 {
		z := new(big.Int).Rsh(x, shift)
		return int64(z.And(z, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	}
	return Bits{word(0), word(64)}
}
