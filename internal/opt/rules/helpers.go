// What the rules' conditions and results call.

package rules

import (
	"math"
	"math/bits"

	"lucc/internal/fold"
	"lucc/ir"
)

const noWrap = ir.NoSignedWrap | ir.NoUnsignedWrap

func width(t ir.Type) int64 { return int64(t.Bits()) }

func minOf(t ir.Type) int64 { return -1 << (t.Bits() - 1) }

func maxOf(t ir.Type) int64 { return ^minOf(t) }

// maskOf returns the bits of type t, as a wider type sees them.
func maskOf(t ir.Type) int64 { return int64(t.Unsigned(-1)) }

func isPowerOfTwo(t ir.Type, c int64) bool { return bits.OnesCount64(t.Unsigned(c)) == 1 }

func log2(c int64) int64 { return int64(bits.TrailingZeros64(uint64(c))) }

// isCount reports whether c is a valid count for shifting type t.
func isCount(t ir.Type, c int64) bool { return 0 <= c && c < width(t) }

// eval applies an operation that cannot fail to constants of type t.
func eval(op ir.Op, t ir.Type, x, y int64) int64 {
	result, _ := fold.Scalar(op, t, t, x, y)
	return result
}

// shared returns those of the flags that both instructions have.
func (m *Rewriter) shared(flags ir.Flags, v, w ir.Value) ir.Flags {
	return flags & m.f.Flags(v) & m.f.Flags(w)
}

// regrouped returns the promises that hold when (x op c) op d becomes x op (c op d).
func (m *Rewriter) regrouped(outer, inner ir.Value, c, d int64) ir.Flags {
	var kept ir.Flags
	for _, flag := range [...]ir.Flags{ir.NoSignedWrap, ir.NoUnsignedWrap} {
		if m.shared(flag, outer, inner) != 0 && !fold.Breaks(m.f.Op(outer), flag, m.f.Type(outer), fold.Bits{Low: c}, fold.Bits{Low: d}) {
			kept |= flag
		}
	}
	return kept
}

// nswUnless returns v's promise of no signed overflow, unless it is lost.
func (m *Rewriter) nswUnless(lost bool, v ir.Value) ir.Flags {
	if lost {
		return 0
	}
	return m.f.Flags(v) & ir.NoSignedWrap
}

// unsignedForm returns the operation that agrees with op on operands of one sign.
func unsignedForm(op ir.Op) ir.Op {
	switch op {
	case ir.SDiv, ir.SRem:
		return op + (ir.UDiv - ir.SDiv)
	case ir.SMin, ir.SMax:
		return op + (ir.UMin - ir.SMin)
	case ir.SLt, ir.SGe, ir.SGt, ir.SLe:
		return op + (ir.ULt - ir.SLt)
	}
	return op
}

// extended returns what op on two extended values becomes on the values themselves.
func extended(extension, op ir.Op) ir.Op {
	if extension == ir.ZExt {
		return unsignedForm(op)
	}
	return op
}

// extremum returns the operation that "x op y ? x : y" is.
func extremum(op ir.Op) ir.Op {
	switch op {
	case ir.SLt, ir.SLe:
		return ir.SMin
	case ir.SGt, ir.SGe:
		return ir.SMax
	case ir.ULt, ir.ULe:
		return ir.UMin
	}
	return ir.UMax
}

// nearestInside returns the value next to c that satisfies the strict comparison "x op c".
func nearestInside(op ir.Op, t ir.Type, c int64) int64 {
	if op == ir.SLt || op == ir.ULt {
		return t.Wrap(c - 1)
	}
	return t.Wrap(c + 1)
}

// resize converts an integer to type t.
func (m *Rewriter) resize(extension ir.Op, t ir.Type, x ir.Value) ir.Value {
	if m.f.Type(x).Bits() > t.Bits() {
		return m.convert(ir.Trunc, t, 0, x)
	}
	return m.convert(extension, t, 0, x)
}

// shift moves x left by count, or right if that is negative.
func (m *Rewriter) shift(x ir.Value, count int64) ir.Value {
	if count < 0 {
		return m.withConst(ir.LShr, 0, x, -count)
	}
	return m.withConst(ir.Shl, 0, x, count)
}

// narrowsFreely reports whether truncating x to type t costs nothing, since the
// truncation can move up through x's operands until it meets extensions.
func (m *Rewriter) narrowsFreely(t ir.Type, x ir.Value, depth int) bool {
	f := m.f
	switch f.Op(x) {
	case ir.Const:
		return true
	case ir.ZExt, ir.SExt:
		return f.Type(f.Arg(x, 0)) == t || m.HasOneUse(x) && f.Type(f.Arg(x, 0)).Bits() < t.Bits()
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		return depth > 0 && m.HasOneUse(x) && m.narrowsFreely(t, f.Arg(x, 0), depth-1) && m.narrowsFreely(t, f.Arg(x, 1), depth-1)
	}
	return false
}

// isSolid reports whether the instructions that compute x add no poison to their inputs.
func (m *Rewriter) isSolid(x ir.Value, depth int) bool {
	f := m.f
	op := f.Op(x)
	if !op.IsPure() {
		return op != ir.Poison
	}
	if depth == 0 || f.Flags(x) != 0 || op == ir.Clz || op == ir.Ctz || op == ir.FToS || op == ir.FToU {
		return false
	}
	if ir.Shl <= op && op <= ir.AShr {
		if count, ok := f.Const(f.Arg(x, 1)); !ok || !isCount(f.Type(x), count) {
			return false
		}
	}
	for _, arg := range f.Args(x) {
		if !m.isSolid(arg, depth-1) {
			return false
		}
	}
	return true
}

// isNegatedCount reports whether a equals -b, modulo the width of their type.
func (m *Rewriter) isNegatedCount(a, b ir.Value) bool {
	f := m.f
	mask := width(f.Type(a)) - 1
	a, b = m.countWithin(mask, a), m.countWithin(mask, b)
	switch f.Op(a) {
	case ir.Neg:
		return m.countWithin(mask, f.Arg(a, 0)) == b
	case ir.Sub:
		return m.maybe(f.Arg(a, 0))&mask == 0 && m.countWithin(mask, f.Arg(a, 1)) == b
	}
	return false
}

// countWithin is like within, but also looks through changes of width.
func (m *Rewriter) countWithin(mask int64, x ir.Value) ir.Value {
	x = m.within(mask, x)
	if op := m.f.Op(x); ir.Trunc <= op && op <= ir.SExt && m.f.Type(m.f.Arg(x, 0)) != ir.Bool {
		return m.within(mask, m.f.Arg(x, 0))
	}
	return x
}

// isObject reports whether v is the address of an object, and so not null.
func (m *Rewriter) isObject(v ir.Value) bool {
	switch f := m.f; f.Op(v) {
	case ir.SlotAddr, ir.Alloca:
		return true
	case ir.Addr:
		return !f.Symbol(v).MayBeNull() && !f.Has(ir.NullIsValid)
	}
	return false
}

// areDistinct reports whether two different addresses of symbols or slots surely differ.
func (m *Rewriter) areDistinct(x, y ir.Value) bool {
	f := m.f
	isUnique := func(v ir.Value) bool {
		if sym := f.Symbol(v); sym != nil {
			return sym.IsExact() && sym.Linkage != ir.InlineOnly && !sym.Has(ir.Mergeable) && (sym.Size > 0 || sym.Kind == ir.Function)
		}
		return f.Slots[f.Aux(v)].Size > 0
	}
	return x != y && (f.Op(x) != f.Op(y) || isUnique(x) && isUnique(y))
}

// isNumber reports whether the bits of a float constant are exactly that number, sign included.
func isNumber(t ir.Type, c int64, number float64) bool {
	return (t == ir.F32 || t == ir.F64) && fold.FloatBits(t, number) == c
}

func (m *Rewriter) isNaN(v ir.Value) bool {
	c, ok := m.f.Const(v)
	return ok && m.f.Type(v) != ir.F16 && math.IsNaN(fold.Float(m.f.Type(v), c))
}

func isNegativeZero(t ir.Type, c int64) bool { return c == minOf(t) }

// reciprocal returns 1/c if that is a normal number, and whether it is exact.
func reciprocal(t ir.Type, c int64) (inverse int64, exact, ok bool) {
	if t != ir.F32 && t != ir.F64 {
		return 0, false, false
	}
	fraction, exponent := math.Frexp(fold.Float(t, c))
	fraction = math.Abs(fraction)
	return fold.FloatBits(t, 1/fold.Float(t, c)), fraction == 0.5, 0.5 <= fraction && fraction < 1 && -120 < exponent && exponent < 120
}

// isSingle reports whether an F64 is an F32 made wider.
func (m *Rewriter) isSingle(x ir.Value) bool {
	f := m.f
	if c, ok := f.Const(x); ok && f.Type(x) == ir.F64 {
		number := fold.Float(ir.F64, c)
		return float64(float32(number)) == number
	}
	return f.Op(x) == ir.FConvert && f.Type(x) == ir.F64 && f.Type(f.Arg(x, 0)) == ir.F32
}

// roundsToNearest reports whether the rounding mode is the default one.
func (m *Rewriter) roundsToNearest() bool { return !m.f.Has(ir.RoundingMath) }

// ordering returns the comparison under which a minimum or maximum is its first operand.
func ordering(op ir.Op) ir.Op { return [...]ir.Op{ir.SLe, ir.SGe, ir.ULe, ir.UGe}[op-ir.SMin] }

// relation returns the outcomes, of less, equal and greater, for which a comparison holds.
func relation(op ir.Op) uint8 {
	const less, equal, greater = 1, 2, 4
	switch unsignedForm(op) {
	case ir.Eq:
		return equal
	case ir.Ne:
		return less | greater
	case ir.ULt:
		return less
	case ir.ULe:
		return less | equal
	case ir.UGt:
		return greater
	}
	return greater | equal
}

// Implies reports whether "x given y" decides "x asked y", and how.
func Implies(given, asked ir.Op) (holds, decided bool) {
	if given > ir.Ne && asked > ir.Ne && (given < ir.ULt) != (asked < ir.ULt) {
		return false, false
	}
	holds = relation(given)&^relation(asked) == 0
	return holds, holds || relation(given)&relation(asked) == 0
}

// isSmall reports whether c is fit to become part of an access's offset.
func isSmall(c int64) bool { return -1<<16 < c && c < 1<<16 }

// isFactor reports whether a Shl or Mul by c scales an index modestly.
func isFactor(op ir.Op, c int64) bool { return 0 < c && (c < 12 || op == ir.Mul && c < 1<<12) }
