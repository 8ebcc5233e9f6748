package rules_test

import (
	"testing"

	"pgregory.net/rapid"

	"lucc/internal/opt/rules"
	"lucc/internal/testenv"
	"lucc/ir"
)

func holds(test rules.Test, x int64) bool { return test.Has(ir.I8.Wrap(x) & test.Mask) }

func TestJoinedTestsAgreeOnEveryByte(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		bit := int64(1) << rapid.IntRange(0, 7).Draw(t, "bit")
		mask := rapid.SampledFrom([]int64{-1, ir.I8.Wrap(bit), 1, 0x0f, 0x38, -16})
		span := rapid.SampledFrom([]int64{0, 3, 25, 128, 228, 250, 254})
		first, second := rules.Test{Mask: mask.Draw(t, "first mask")}, rules.Test{Mask: mask.Draw(t, "second mask")}
		firstSpan := span.Draw(t, "first span")
		secondSpan := rapid.OneOf(rapid.Just(firstSpan), span).Draw(t, "second span")
		for low := range int64(256) {
			for _, other := range []int64{low ^ bit, low + bit, 0, 1, low + firstSpan + 1} {
				first.Range, second.Range = rules.Between(ir.I8, low, low+firstSpan), rules.Between(ir.I8, other, other+secondSpan)
				both, ok := first.And(second)
				for x := int64(0); ok && x < 256; x++ {
					if holds(both, x) != (holds(first, x) && holds(second, x)) {
						t.Fatalf("%+v and %+v is not %+v at %d", first, second, both, x)
					}
				}
			}
		}
	})
}
