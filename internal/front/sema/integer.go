// Integer arithmetic on constants.
//
// A value of at most 64 bits is an int64, extended by its type's sign. Wider
// ones go through math/big.

package sema

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"lucc/internal/front/ast"
)

// An outcome says whether an operation has a defined result.
type outcome uint8

const (
	exact      outcome = iota
	overflowed         // the result has wrapped
	undefined          // there is no result
)

func boolToInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// wrap reduces v to the range of t, which has at most 64 bits.
func wrap(u *ast.Unit, v int64, t ast.Type) int64 { return truncate(v, u.Bits(t), u.IsSigned(t)) }

func truncate(v int64, width int, signed bool) int64 {
	spare := uint(64-width) % 64
	if signed {
		return v << spare >> spare
	}
	return int64(uint64(v) << spare >> spare)
}

func convertInt(u *ast.Unit, v int64, t ast.Type) int64 {
	if u.Kind(t) == ast.KindBool {
		return boolToInt(v != 0)
	}
	return wrap(u, v, t)
}

// fits reports whether the type to can hold v, a value of the type from.
func (c *Checker) fits(v int64, from, to ast.Type) bool {
	return wrap(c.u, v, to) == v && (v >= 0 || c.u.IsSigned(from) == c.u.IsSigned(to))
}

func intUnary(u *ast.Unit, op ast.Op, t ast.Type, v int64) int64 {
	switch op {
	case ast.Neg:
		return wrap(u, -v, t)
	case ast.BitNot:
		return wrap(u, ^v, t)
	}
	return boolToInt(v == 0)
}

// holds reports whether the comparison op is true of operands in the given order.
func holds(op ast.Op, order int) bool {
	switch op {
	case ast.Eq:
		return order == 0
	case ast.Ne:
		return order != 0
	case ast.Lt:
		return order < 0
	case ast.Le:
		return order <= 0
	case ast.Gt:
		return order > 0
	}
	return order >= 0
}

func compareInts(a, b int64, signed bool) int {
	if signed {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(uint64(a), uint64(b))
}

// intBinary applies op to two values of type t. A shift by too much gives what
// shifting one bit at a time would.
func intBinary(u *ast.Unit, op ast.Op, t ast.Type, a, b int64) (int64, outcome) {
	signed := u.IsSigned(t)
	var v int64
	var lost bool // v itself has wrapped
	switch op {
	case ast.Add:
		v = a + b
		lost = (v^a)&(v^b) < 0
	case ast.Sub:
		v = a - b
		lost = (a^b)&(v^a) < 0
	case ast.Mul:
		v = a * b
		lost = a != 0 && (v/a != b || a == -1 && b == math.MinInt64)
	case ast.Div, ast.Rem:
		if b == 0 {
			return 0, undefined
		}
		v = divide(op, a, b, signed)
	case ast.And:
		v = a & b
	case ast.Or:
		v = a | b
	case ast.Xor:
		v = a ^ b
	case ast.Shl:
		return wrap(u, a<<uint64(b), t), exact
	case ast.Shr:
		if v = int64(uint64(a) >> uint64(b)); signed {
			v = a >> uint64(b)
		}
	default:
		return boolToInt(holds(op, compareInts(a, b, signed))), exact
	}
	result := wrap(u, v, t)
	if signed && (lost || result != v) {
		return result, overflowed
	}
	return result, exact
}

func divide(op ast.Op, a, b int64, signed bool) int64 {
	switch {
	case signed && op == ast.Div:
		return a / b
	case signed:
		return a % b
	case op == ast.Div:
		return int64(uint64(a) / uint64(b))
	}
	return int64(uint64(a) % uint64(b))
}

// toBig returns the integer v of type t. The caller must not change the result.
func toBig(u *ast.Unit, v Value, t ast.Type) *big.Int {
	switch {
	case v.Big != nil:
		return v.Big
	case u.IsSigned(t) || u.Kind(t) == ast.KindPointer:
		return big.NewInt(v.Int)
	}
	return new(big.Int).SetUint64(uint64(v.Int))
}

// fromBig reduces x to the range of t.
func fromBig(u *ast.Unit, x *big.Int, t ast.Type) Value {
	width := u.Bits(t)
	low := lowBits(x, width)
	v := Value{Kind: IntValue, Int: int64(lowBits(low, 64).Uint64())}
	if width <= 64 {
		v.Int = wrap(u, v.Int, t)
		return v
	}
	if v.Big = low; u.IsSigned(t) && low.Bit(width-1) != 0 {
		low.Sub(low, powerOfTwo(width))
	}
	return v
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// lowBits returns the low n bits of x in two's complement, as a new number.
func lowBits(x *big.Int, n int) *big.Int {
	mask := powerOfTwo(n)
	return mask.And(x, mask.Sub(mask, big.NewInt(1)))
}

// bigBinary returns the exact result of op, or nil if there is none.
func bigBinary(op ast.Op, a, b *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case ast.Add:
		return z.Add(a, b)
	case ast.Sub:
		return z.Sub(a, b)
	case ast.Mul:
		return z.Mul(a, b)
	case ast.And:
		return z.And(a, b)
	case ast.Or:
		return z.Or(a, b)
	case ast.Xor:
		return z.Xor(a, b)
	case ast.Shl:
		return z.Lsh(a, uint(min(b.Uint64(), maxBitInt)))
	case ast.Shr:
		return z.Rsh(a, uint(min(b.Uint64(), maxBitInt)))
	case ast.Div, ast.Rem:
		if b.Sign() == 0 {
			return nil
		}
		if op == ast.Div {
			return z.Quo(a, b)
		}
		return z.Rem(a, b)
	}
	return z.SetInt64(boolToInt(holds(op, a.Cmp(b))))
}

// countBits evaluates a builtin from BuiltinClz to BuiltinAbs on the low width bits of v.
func countBits(id ast.Builtin, v int64, width int) int64 {
	x := uint64(truncate(v, width, false))
	switch id {
	case ast.BuiltinClz:
		return int64(width - bits.Len64(x))
	case ast.BuiltinCtz:
		return int64(min(bits.TrailingZeros64(x), width))
	case ast.BuiltinClrsb:
		return int64(width - 1 - bits.Len64(uint64(v^v>>63)))
	case ast.BuiltinFfs:
		return int64(bits.Len64(x & -x))
	case ast.BuiltinPopcount:
		return int64(bits.OnesCount64(x))
	case ast.BuiltinParity:
		return int64(bits.OnesCount64(x) % 2)
	case ast.BuiltinBswap:
		return int64(bits.ReverseBytes64(x) >> (64 - width))
	}
	return truncate(max(v, -v), width, true)
}
