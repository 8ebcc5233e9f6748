package abi

import (
	"testing"

	"lucc/internal/machine"
)

func TestApplyFeature(t *testing.T) {
	for _, test := range []struct {
		before machine.Features
		option string
		want   machine.Features
		known  bool
	}{
		{V1, "ssse3", V1 | SSE3 | SSSE3, true},
		{V1, "avx2", V2&^CX16 | XSAVE | AVX | AVX2, true},
		{V1, "bmi2", V1 | BMI2, true},
		{V3, "no-avx", V3 &^ (AVX | AVX2 | FMA | F16C), true},
		{V2, "no-sse4", V2 &^ (SSE41 | SSE42), true},
		{V1, "arch=x86-64-v3", V3, true},
		{V1, "quantum", V1, false},
	} {
		if got, known := (Target{}).ApplyFeature(test.before, test.option); got != test.want || known != test.known {
			t.Errorf("%s: got %#x, %t; want %#x, %t", test.option, got, known, test.want, test.known)
		}
	}
}
