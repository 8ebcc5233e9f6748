// IsConstant and ObjectSize: questions that a program asks the optimizer.
//
// The walk answers them as soon as it can. Those that are still open after the
// last inlining get their fallback answers here.
//
// Cost: linear.

package opt

import (
	"lucc/internal/analysis"
	"lucc/internal/fold"
	"lucc/ir"
)

// ResolveQueries answers every IsConstant and ObjectSize. Code generation needs
// that, so it does not ask the gate.
func ResolveQueries(f *ir.Func, _ *Scratch) {
	for v := range f.Values() {
		if op := f.Op(v); op == ir.IsConstant || op == ir.ObjectSize {
			f.Replace(v, finalAnswer(f, v))
		}
	}
}

// wantsMinimum is the bit of an ObjectSize's mode that asks for a lower bound.
const wantsMinimum = 2

func finalAnswer(f *ir.Func, v ir.Value) ir.Value {
	if f.Op(v) == ir.IsConstant {
		return f.Bool(f.Op(f.Arg(v, 0)) <= ir.WideConst)
	}
	size, ok := objectSize(f, v)
	if !ok && f.Aux(v)&wantsMinimum == 0 {
		size = -1
	}
	return f.Int(ir.I64, size)
}

// objectSize returns the answer to an ObjectSize, if its object is known.
func objectSize(f *ir.Func, v ir.Value) (int64, bool) {
	const smallestMember = 3 // the whole object says nothing about this mode
	base, offset := analysis.SplitAddress(f, f.Arg(v, 0))
	size := analysis.ObjectSize(f, base)
	if sym := f.Symbol(base); size == 0 || f.Aux(v) == smallestMember || sym != nil && sym.Data == nil {
		return 0, false
	}
	if offset < 0 {
		return 0, true
	}
	return max(size-offset, 0), true
}

// Minimal does what programs rely on even when they are not optimized: it
// answers the queries, and removes code behind conditions that are constant.
func Minimal(f *ir.Func, s *Scratch) {
	for _, b := range s.Reachable(f).Blocks {
		if b != ir.Entry && len(f.Preds(b)) == 0 {
			f.ClearSuccs(b)
			continue
		}
		for v := range f.Insts(b) {
			if value := evident(f, v); value != 0 {
				f.Replace(v, value)
			}
		}
		if succ, ok := chosenSuccessor(f, b); ok {
			f.JumpTo(b, succ)
		}
	}
	s.Reachable(f)
}

// evident returns the constant that v plainly is, or zero.
func evident(f *ir.Func, v ir.Value) ir.Value {
	var value ir.Value
	switch f.Op(v) {
	case ir.IsConstant, ir.ObjectSize:
		return finalAnswer(f, v)
	case ir.Phi:
		if f.NumArgs(v) == 1 {
			value = f.Arg(v, 0)
		}
	case ir.Select:
		if cond, ok := f.Const(f.Arg(v, 0)); ok {
			value = f.Arg(v, int(2+cond))
		}
	default:
		return fold.Inst(f, v)
	}
	if f.Op(value) != ir.Const {
		return 0
	}
	return value
}
