package analysis

import "lucc/ir"

// Size estimates the machine instructions that v will take.
func Size(f *ir.Func, v ir.Value) int {
	switch f.Op(v) {
	case ir.Phi, ir.Jump, ir.Ret, ir.Unreachable, ir.Proj, ir.LifeStart, ir.LifeEnd, ir.Freeze,
		ir.Trunc, ir.ZExt, ir.Bitcast, ir.PtrToInt, ir.IntToPtr, ir.PtrAdd, ir.IsConstant, ir.ObjectSize:
		return 0
	case ir.Call:
		return callSize + f.NumArgs(v) - 1
	case ir.Switch:
		return 2 + len(f.Succs(f.Block(v)))
	case ir.Copy, ir.Move, ir.Fill, ir.VaArg:
		return 4
	}
	return 1
}

// callSize counts a call, the move of its result and the saving of a register around it.
const callSize = 3

// BlocksSize estimates the machine instructions that some blocks will take.
func BlocksSize(f *ir.Func, blocks ...ir.Block) (size int) {
	for _, b := range blocks {
		for v := range f.Insts(b) {
			size += Size(f, v)
		}
	}
	return size
}
