package analysis_test

import (
	"testing"

	"pgregory.net/rapid"

	"lucc/internal/analysis"
	"lucc/internal/fold"
	"lucc/internal/testenv"
	"lucc/ir"
)

var comparisons = []ir.Op{ir.Eq, ir.Ne, ir.SLt, ir.SGe, ir.SGt, ir.SLe, ir.ULt, ir.UGe, ir.UGt, ir.ULe}

func holds(op ir.Op, x, y int64) bool {
	result, _ := fold.Scalar(op, ir.Bool, ir.I8, x, y)
	return result != 0
}

func TestArcsAreExact(t *testing.T) {
	for _, op := range comparisons {
		for c := int64(-128); c < 128; c++ {
			arc, exists := analysis.Satisfying(op, c, ir.I8)
			for x := int64(-128); x < 128; x++ {
				if got := exists && arc.Covers(analysis.Arc{First: x}, ir.I8); got != holds(op, x, c) {
					t.Fatalf("%s %d, %d: the arc says %v", op, x, c, got)
				}
			}
		}
	}
}

// drawInterval returns an interval of a type, and a value within it.
func drawInterval(t *rapid.T, typ ir.Type) (analysis.Interval, int64) {
	whole := analysis.Whole(typ)
	x := rapid.Int64Range(whole.Low, whole.High).Draw(t, "value")
	return analysis.Interval{Low: rapid.Int64Range(whole.Low, x).Draw(t, "low"), High: rapid.Int64Range(x, whole.High).Draw(t, "high")}, x
}

func TestResultHoldsEveryOutcome(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom([]ir.Type{ir.Bool, ir.I8, ir.I32, ir.I64}).Draw(t, "type")
		flags := rapid.SampledFrom([]ir.Flags{0, ir.NoSignedWrap}).Draw(t, "flags")
		xs, x := drawInterval(t, typ)
		f := ir.NewFunc(nil, &ir.Signature{})
		b := f.AtEnd(ir.Entry)
		for op := ir.Add; op <= ir.ByteSwap; op++ {
			if typ == ir.Bool && op != ir.And && op != ir.Or && op != ir.Xor && op != ir.Not {
				continue
			}
			ys, y := xs, x
			if op.Arity() == 2 {
				ys, y = drawInterval(t, typ)
			}
			result, defined := fold.Scalar(op, typ, typ, x, y)
			if !defined || fold.Breaks(op, flags, typ, fold.Bits{Low: x}, fold.Bits{Low: y}) {
				continue
			}
			v := b.Emit(op, typ, flags, []ir.Value{f.Int(typ, x), f.Int(typ, y)}[:op.Arity()]...)
			if got := analysis.Result(f, v, xs, ys); !got.Covers(analysis.Only(result)) {
				t.Fatalf("%s of %v and %v gives %v, but of %d and %d it is %d", op, xs, ys, got, x, y, result)
			}
		}
	})
}
