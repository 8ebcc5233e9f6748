// Package abi describes x86-64 with the System V ABI to the front end and the optimizer.
package abi

import (
	"strings"

	"lucc/internal/machine"
	"lucc/ir"
)

// Target implements [machine.Target].
type Target struct{}

var _ machine.Target = Target{}

var layout = machine.Layout{
	MaxAlign:          16,
	BitIntAlign:       8,
	LargeArrayAlign:   16,
	MaxAtomicSize:     8,
	CharSigned:        true,
	WideCharSigned:    true,
	LongDouble:        ir.F80,
	CPUFeatures:       cpuFeatures,
	CPUVendors:        "intel amd",
	ReadThreadPointer: "movq %%fs:0, %0",
	VaList: machine.VaList{
		Tag:      "__va_list_tag",
		Array:    true,
		Unsigned: true,
		Fields: []machine.VaListField{
			{Name: "gp_offset", Type: ir.I32},
			{Name: "fp_offset", Type: ir.I32},
			{Name: "overflow_arg_area", Type: ir.Ptr},
			{Name: "reg_save_area", Type: ir.Ptr},
		},
	},
}

// Layout returns the sizes and formats of data.
func (Target) Layout() *machine.Layout { return &layout }

// Constraint says what an operand of inline assembly may be.
func (Target) Constraint(text string) machine.Constraint {
	if strings.HasPrefix(text, "@cc") {
		return machine.AllowsRegister
	}
	var forms machine.Constraint
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.IndexByte("&%,*?!# ", c) >= 0:
		case c == 'Y' && i+1 < len(text):
			i++
			forms |= machine.AllowsRegister
		case strings.IndexByte("0123456789rRqQlabcdSDAUftuxvp", c) >= 0:
			forms |= machine.AllowsRegister
		case strings.IndexByte("moV<>", c) >= 0:
			forms |= machine.AllowsMemory
		case strings.IndexByte("insEFGCIJKLMNOeZ", c) >= 0:
			forms |= machine.AllowsImmediate
		case c == 'g' || c == 'X':
			forms |= machine.AllowsRegister | machine.AllowsMemory | machine.AllowsImmediate
		default:
			return 0
		}
	}
	return forms
}

// Cost estimates the latency of an operation, in cycles of a recent core.
func (Target) Cost(op ir.Op, t ir.Type) int {
	const libraryCall = 40
	switch {
	case t == ir.F128 && ir.FAdd <= op && op <= ir.FDiv, t == ir.I128 && op.IsDivision():
		return libraryCall
	case op.IsDivision():
		return 20 * t.Lanes()
	}
	switch op {
	case ir.Trunc, ir.PtrToInt, ir.IntToPtr, ir.Freeze, ir.Proj, ir.Phi:
		return 0
	case ir.Mul, ir.SMulHi, ir.UMulHi, ir.SMulOverflows, ir.UMulOverflows, ir.Clz, ir.Ctz, ir.Popcount:
		return 3
	case ir.FAdd, ir.FSub, ir.FMul, ir.FConvert, ir.SToF, ir.UToF, ir.FToS, ir.FToU, ir.Load:
		return 4
	case ir.FDiv, ir.FSqrt:
		return 14
	case ir.Atomic, ir.CmpXchg, ir.Fence:
		return 20
	}
	return 1
}

// Registers returns how many registers the allocator may use: all but the stack pointer.
func (Target) Registers() machine.Registers { return machine.Registers{Int: 15, Float: 16} }

// VectorSize returns the bytes in the widest vector register.
func (Target) VectorSize(set machine.Features) int64 {
	switch {
	case set&AVX != 0:
		return 32
	case set&SSE2 != 0:
		return 16
	}
	return 0
}

// FitsAddress reports whether one memory operand can hold base + index*scale + offset.
func (Target) FitsAddress(_ ir.Type, scale, offset int64) bool {
	return offset == int64(int32(offset)) && 0 <= scale && scale <= 8 && scale&(scale-1) == 0
}
