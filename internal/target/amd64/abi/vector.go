package abi

import (
	"slices"
	"strings"

	"lucc/internal/machine"
	"lucc/ir"
)

// VectorCost estimates how many instructions an operation on vectors takes,
// after it has been split into registers.
func (t Target) VectorCost(f *ir.Func, v ir.Value) int {
	op, result := f.Op(v), f.AccessType(v)
	register := t.VectorSize(f.Features)
	if f.Features&AVX2 == 0 && !result.Elem().IsFloat() {
		register = 16
	}
	parts := func(t ir.Type) int { return int(max(t.Size()/register, 1)) }
	switch op {
	case ir.Phi, ir.Bitcast, ir.Freeze:
		return 0
	case ir.Extract:
		return 2
	case ir.Splat, ir.Vector:
		return buildCost(f, v)
	case ir.Shuffle:
		return parts(result) * shuffleCost(f, v)
	}
	from := f.Type(f.Arg(v, 0))
	switch op {
	case ir.ZExt, ir.SExt:
		return parts(result) * (1 + int(result.Elem()-from.Elem()+ir.Type(op-ir.ZExt))/2)
	case ir.Trunc:
		return 2 * parts(from)
	}
	if op.IsCompare() || op.IsConversion() {
		result = max(result, from)
	}
	if cost := laneWiseCost(f, v, op, result.Elem(), from.Elem()); cost > 0 {
		return parts(result) * cost
	}
	const extractAndInsert = 5
	return result.Lanes() * extractAndInsert
}

// buildCost counts the instructions that gather the lanes that are not constants.
func buildCost(f *ir.Func, v ir.Value) (cost int) {
	for _, lane := range f.Args(v) {
		if f.Op(lane) != ir.Const {
			return 2 * f.NumArgs(v)
		}
	}
	return 0
}

func shuffleCost(f *ir.Func, v ir.Value) int {
	lanes, t := f.Lanes(v), f.Type(v)
	step := func(i, distance int) int { return int(lanes[(i+distance)%len(lanes)]) - int(lanes[i%len(lanes)]) }
	alternates, evenSteps := step(0, 1) == f.Type(f.Arg(v, 0)).Lanes(), true
	for i := range len(lanes) - 1 {
		evenSteps = evenSteps && step(i, 1) == 2
		alternates = alternates && (i+2 >= len(lanes) || step(i, 2) == 1)
	}
	switch crossing := min(int(f.Features&AVX), 1); {
	case alternates:
		return 1 + 2*crossing
	case t.Bits() >= 32:
		return 2 + crossing
	case evenSteps:
		return 4 + crossing
	case f.Features&SSSE3 != 0:
		return 4 + 6*crossing
	}
	return 48 / int(t.Elem().Size())
}

// laneWiseCost returns the instructions for one register, or zero if the lanes are done one by one.
func laneWiseCost(f *ir.Func, v ir.Value, op ir.Op, lane, from ir.Type) int {
	either := func(feature uint64, with, without int) int {
		if f.Features&feature != 0 {
			return with
		}
		return without
	}
	switch {
	case op == ir.Mul:
		return [...]int{7, 1, either(SSE41, 2, 7), 0}[lane-ir.I8]
	case ir.Shl <= op && op <= ir.RotL:
		if lane == ir.I64 && op == ir.AShr {
			return 0
		}
		if f.Op(f.Arg(v, 1)) != ir.Splat || lane == ir.I8 && f.Op(f.Arg(f.Arg(v, 1), 0)) != ir.Const {
			return either(AVX2, int(lane)/int(ir.I32), 0)
		}
		if op == ir.RotL || lane == ir.I8 {
			return 3
		}
	case ir.SMin <= op && op <= ir.UMax, op == ir.Abs:
		if lane == ir.I64 {
			return either(SSE42, 5, 0)
		}
		if lane != ir.I16 && op <= ir.SMax || lane != ir.I8 && op > ir.SMax {
			return either(SSE41, 1, 5)
		}
	case op.IsIntCompare():
		if lane == ir.I64 {
			return either(SSE42, 2, 0)
		}
		return 1 + int(op-ir.Eq)%2 + 2*int((op-ir.Eq)/(ir.ULt-ir.Eq))
	case op == ir.FDiv || op == ir.FSqrt:
		return 2
	case op == ir.UToF || op == ir.FToU, op == ir.SToF && from != ir.I32, op == ir.FToS && f.Type(v).Elem() != ir.I32:
		return 0
	}
	return 1
}

// An Extension is a set of features that a program can test for as it runs:
// they are there if a word of the runtime's has the mask's bit.
type Extension struct {
	Name     string
	Features machine.Features
	Variable string
	Offset   int32
	Mask     int64
}

// WiderVectors returns the extension that is worth a second copy of vector code, unless set has it.
func (t Target) WiderVectors(set machine.Features) (Extension, bool) {
	const name, firstFeatureWord = "avx2", 12
	wider, _ := t.ApplyFeature(set, name)
	bit := slices.Index(strings.Fields(cpuFeatures), name)
	return Extension{name, wider, "__cpu_model", firstFeatureWord, 1 << bit}, set&AVX2 == 0
}
