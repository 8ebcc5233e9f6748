package opt_test

import (
	"math/rand/v2"
	"testing"

	"lucc/internal/fold"
	"lucc/internal/interp"
	"lucc/internal/opt"
	"lucc/ir"
)

// Every 8-bit division is tried. A wider one is tried around the multiples of
// its divisor that lie at each end of the range, where an error would first show.
func TestDivisionByConstants(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, op := range []ir.Op{ir.SDiv, ir.UDiv, ir.SRem, ir.URem} {
		for divisor := range int64(256) {
			var all []int64
			for x := range int64(256) {
				all = append(all, x)
			}
			checkDivision(t, op, ir.I8, 0, divisor, all)
		}
		for _, typ := range []ir.Type{ir.I16, ir.I32, ir.I64} {
			for i := range int64(250) {
				divisor := typ.Wrap(i - 30)
				if i >= 100 {
					divisor = typ.Wrap(int64(random.Uint64())) >> random.IntN(typ.Bits())
				}
				if divisor != 0 {
					checkDivision(t, op, typ, 0, divisor, hardDividends(typ, divisor))
					checkDivision(t, op, typ, ir.Exact, divisor, hardDividends(typ, divisor))
				}
			}
		}
	}
}

func hardDividends(t ir.Type, divisor int64) []int64 {
	smallest := int64(-1) << (t.Bits() - 1)
	lastMultiple := int64(t.Unsigned(-1) / t.Unsigned(divisor) * t.Unsigned(divisor))
	var dividends []int64
	for _, x := range []int64{0, divisor, -divisor, smallest, smallest / divisor * divisor, ^smallest / divisor * divisor, lastMultiple} {
		dividends = append(dividends, x-1, x, x+1)
	}
	return dividends
}

func checkDivision(t *testing.T, op ir.Op, typ ir.Type, flags ir.Flags, divisor int64, dividends []int64) {
	if op >= ir.SRem && flags != 0 {
		return
	}
	divisor = typ.Wrap(divisor)
	f := ir.NewFunc(ir.NewSymbol("f", ir.Function, ir.External), &ir.Signature{Params: []ir.Parameter{{Type: typ}}, Results: []ir.Type{typ}})
	b := f.AtEnd(ir.Entry)
	b.Ret(b.Binary(op, flags, f.Param(0), f.Int(typ, divisor)))
	opt.Expand(f, newScratch(nil))
	for _, x := range dividends {
		x = typ.Wrap(x)
		want, defined := fold.Scalar(op, typ, typ, x, divisor)
		if !defined || fold.Breaks(op, flags, typ, fold.Bits{Low: x}, fold.Bits{Low: divisor}) {
			continue
		}
		if got, err := interp.New(100).Call(f, interp.Int(x)); err != nil || got[0].Poison || got[0].Low != want {
			t.Fatalf("%v %v %d, %d gives %v (%v), not %d:\n%v", op, typ, x, divisor, got, err, want, f)
		}
	}
}
