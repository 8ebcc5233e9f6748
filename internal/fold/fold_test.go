package fold

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"lucc/internal/testenv"
	"lucc/ir"
)

func TestScalar(t *testing.T) {
	const none = 12345
	double := func(x float64) int64 { return FloatBits(ir.F64, x) }
	for _, test := range []struct {
		op         ir.Op
		t, from    ir.Type
		x, y, want int64
	}{
		{ir.Add, ir.I8, ir.I8, 127, 1, -128},
		{ir.UDiv, ir.I8, ir.I8, -1, 2, 127},
		{ir.SDiv, ir.I32, ir.I32, math.MinInt32, -1, none},
		{ir.SRem, ir.I32, ir.I32, -7, 2, -1},
		{ir.URem, ir.I32, ir.I32, 1, 0, none},
		{ir.Shl, ir.I16, ir.I16, 1, 16, none},
		{ir.RotL, ir.I8, ir.I8, -127, 9, 3},
		{ir.UMulHi, ir.I32, ir.I32, -1, -1, -2},
		{ir.SMulHi, ir.I64, ir.I64, math.MinInt64, math.MinInt64, 1 << 62},
		{ir.Clz, ir.I16, ir.I16, 1, 0, 15},
		{ir.ByteSwap, ir.I16, ir.I16, 0x0180, 0, -0x7fff},
		{ir.SMulOverflows, ir.Bool, ir.I8, -128, -1, -1},
		{ir.SMulOverflows, ir.Bool, ir.I8, -64, 2, 0},
		{ir.ZExt, ir.I32, ir.Bool, -1, 0, 1},
		{ir.FToS, ir.I8, ir.F64, double(-128.9), 0, -128},
		{ir.FToS, ir.I8, ir.F64, double(128), 0, none},
		{ir.FToU, ir.I64, ir.F64, double(1 << 63), 0, math.MinInt64},
		{ir.FLe, ir.Bool, ir.F64, double(math.NaN()), 0, 0},
		{ir.SToF, ir.F32, ir.I64, 1<<60 + 1<<36 + 1, 0, 0x5d800001}, // rounding twice would give ...000
	} {
		got, ok := Scalar(test.op, test.t, test.from, test.x, test.y)
		if !ok {
			got = none
		}
		if got != test.want {
			t.Errorf("%v %v %d, %d = %d, want %d", test.op, test.from, test.x, test.y, got, test.want)
		}
	}
}

// On extended operands, 128-bit arithmetic agrees with the 64-bit kind, which shares no code with it.
func TestWideAgreesWithNarrow(t *testing.T) {
	signed := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.SDiv, ir.SRem, ir.And, ir.Or, ir.Xor, ir.AShr, ir.SMin, ir.SMax, ir.Neg, ir.Not, ir.Abs}
	unsigned := []ir.Op{ir.UDiv, ir.URem, ir.Shl, ir.LShr, ir.UMin, ir.UMax, ir.Ctz, ir.Popcount}
	testenv.Check(t, func(t *rapid.T) {
		x, y := rapid.Int64().Draw(t, "x"), rapid.Int64().Draw(t, "y")
		check := func(extension ir.Op, ops []ir.Op) {
			wideX, _ := Apply(extension, ir.I128, ir.I64, Bits{Low: x}, Bits{})
			wideY, _ := Apply(extension, ir.I128, ir.I64, Bits{Low: y}, Bits{})
			for _, op := range ops {
				want, ok := Scalar(op, ir.I64, ir.I64, x, y)
				if got, outcome := Apply(op, ir.I128, ir.I128, wideX, wideY); ok && (outcome != Defined || got.Low != want) {
					t.Errorf("%v gives %d in 128 bits, but %d in 64", op, got.Low, want)
				}
			}
		}
		check(ir.SExt, signed)
		check(ir.ZExt, unsigned)
	})
}
