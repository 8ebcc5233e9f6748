// 128-bit integers become pairs of words.
//
// Blocks are visited in reverse postorder, so an operand is split before its
// users; only phis need a second visit. Operations that need the library first
// turn into calls that still pass I128, and those are split like any other.

package legal

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// A pair is the two words of an I128.
type pair struct{ low, high ir.Value }

func (l *Legalizer) splitWideInts() {
	f := l.Func
	for v := range f.Values() {
		if l.touchesWide(v) {
			l.Builder = f.Before(v)
			l.wideLibraryCall(v)
		}
	}
	l.order.Compute(f)
	l.halves = dense.Zeroed(l.halves, f.NumValues())
	l.phis = l.phis[:0]
	for _, b := range l.order.Blocks {
		for v := range f.Insts(b) {
			if l.touchesWide(v) {
				l.Builder = f.Before(v)
				l.split(v)
			}
		}
	}
	for _, phi := range l.phis {
		for i := range f.NumArgs(phi) {
			arg := l.pairOf(f.Arg(phi, i))
			f.AddArg(l.halves[phi].low, arg.low)
			f.AddArg(l.halves[phi].high, arg.high)
		}
	}
	for v, halves := range l.halves {
		if halves.low != 0 && f.Block(ir.Value(v)) != 0 {
			f.Remove(ir.Value(v))
		}
	}
}

func (l *Legalizer) touchesWide(v ir.Value) bool {
	f := l.Func
	return f.Type(v) == ir.I128 || slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return f.Type(arg) == ir.I128 })
}

// wideLibraryCall turns v into a call if the library does that operation.
func (l *Legalizer) wideLibraryCall(v ir.Value) {
	f := l.Func
	op, t := f.Op(v), f.Type(v)
	switch op {
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		name := [...]string{"__divti3", "__udivti3", "__modti3", "__umodti3"}[op-ir.SDiv]
		f.Replace(v, l.call(name, t, f.Arg(v, 0), f.Arg(v, 1)))
	case ir.SToF, ir.UToF, ir.FToS, ir.FToU:
		f.Replace(v, l.softConversion(op, t, f.Arg(v, 0)))
	case ir.Load, ir.Store, ir.Atomic, ir.CmpXchg:
		if f.Flags(v).Ordering() != ir.NotAtomic {
			l.wideAtomic(v)
		}
	}
}

func (l *Legalizer) wideAtomic(v ir.Value) {
	const sequential = 5 // __ATOMIC_SEQ_CST, which serves for every ordering
	f := l.Func
	addr, order := f.Arg(v, 0), f.Int(ir.I32, sequential)
	switch f.Op(v) {
	case ir.Load:
		f.Replace(v, l.call("__atomic_load_16", ir.I128, l.Offset(addr, int64(f.Offset(v))), order))
	case ir.Store:
		l.call("__atomic_store_16", ir.Void, l.Offset(addr, int64(f.Offset(v))), f.Arg(v, 1), order)
		f.Remove(v)
	case ir.Atomic:
		name := [...]string{"exchange", "fetch_add", "fetch_sub", "fetch_and", "fetch_or", "fetch_xor", "fetch_nand"}[f.Aux(v)]
		f.Replace(v, l.call("__atomic_"+name+"_16", ir.I128, addr, f.Arg(v, 1), order))
	case ir.CmpXchg:
		expected := l.temporary()
		l.Store(expected, f.Arg(v, 1), ir.Access{})
		l.call("__atomic_compare_exchange_16", ir.Void, addr, expected, f.Arg(v, 2), order, order)
		f.Replace(v, l.Load(ir.I128, expected, ir.Access{}))
	}
}

// pairOf returns the halves of an I128. One from unreachable code is zero.
func (l *Legalizer) pairOf(v ir.Value) pair {
	if l.Func.Op(v) == ir.WideConst {
		low, high := l.Func.WideBits(v)
		return pair{l.word(int64(low)), l.word(int64(high))}
	}
	if int(v) < len(l.halves) && l.halves[v].low != 0 {
		return l.halves[v]
	}
	return pair{l.word(0), l.word(0)}
}

// split rewrites one instruction that has an I128 operand or result.
func (l *Legalizer) split(v ir.Value) {
	f := l.Func
	switch op := f.Op(v); {
	case op == ir.Call:
		l.splitCall(v)
	case op == ir.Store:
		value, addr := l.pairOf(f.Arg(v, 1)), f.Arg(v, 0)
		low, high := halfAccesses(f.Access(v))
		l.Store(addr, value.low, low)
		l.Store(addr, value.high, high)
		f.Remove(v)
	case op == ir.Phi:
		l.halves[v] = pair{f.NewPhi(f.Block(v), ir.I64), f.NewPhi(f.Block(v), ir.I64)}
		l.phis = append(l.phis, v)
	case op == ir.Asm, op == ir.AsmGoto, op == ir.Proj, op == ir.Ret:
		l.Target.Refuse(v, ir.I128)
	case f.Type(v) == ir.I128:
		l.halves[v] = l.wideResult(v)
	case op == ir.IsConstant:
		f.Replace(v, f.Bool(false))
	default:
		f.Replace(v, l.narrowResult(v))
	}
}

func halfAccesses(whole ir.Access) (low, high ir.Access) {
	whole.Flags = whole.Flags.WithAlign(min(whole.Flags.Align(), 8))
	high = whole
	high.Offset += 8
	return whole, high
}

func (l *Legalizer) splitCall(v ir.Value) {
	f := l.Func
	sig := *f.Signature(v)
	params := sig.Params
	sig.Params = nil
	var args []ir.Value
	for i, param := range params {
		arg := f.Arg(v, i+1)
		if param.Type == ir.I128 {
			halves := l.pairOf(arg)
			param.Type, arg = ir.I64, halves.high
			sig.Params, args = append(sig.Params, param), append(args, halves.low)
		}
		sig.Params, args = append(sig.Params, param), append(args, arg)
	}
	if f.Type(v) != ir.I128 {
		f.Replace(v, l.Call(&sig, f.Flags(v), f.Arg(v, 0), args...))
		return
	}
	sig.Results = []ir.Type{ir.I64, ir.I64}
	call := l.Call(&sig, f.Flags(v)&^ir.Tail, f.Arg(v, 0), args...)
	l.halves[v] = pair{l.Proj(ir.I64, call, 0), l.Proj(ir.I64, call, 1)}
}

// wideResult computes an instruction of type I128.
func (l *Legalizer) wideResult(v ir.Value) pair {
	f := l.Func
	op, arg := f.Op(v), f.Arg(v, 0)
	switch op {
	case ir.Load:
		low, high := halfAccesses(f.Access(v))
		return pair{l.Load(ir.I64, arg, low), l.Load(ir.I64, arg, high)}
	case ir.ZExt:
		return pair{l.extendToWord(op, arg), l.word(0)}
	case ir.SExt:
		low := l.extendToWord(op, arg)
		return pair{low, l.withConst(ir.AShr, low, 63)}
	case ir.Bitcast:
		words := l.reinterpret(ir.VectorOf(ir.I64, 2), arg)
		return pair{l.EmitAux(ir.Extract, ir.I64, 0, 0, words), l.EmitAux(ir.Extract, ir.I64, 0, 1, words)}
	case ir.Select:
		return l.choose(arg, l.pairOf(f.Arg(v, 1)), l.pairOf(f.Arg(v, 2)))
	}
	if op.Arity() == 1 {
		return l.wideUnary(op, l.pairOf(arg))
	}
	return l.wideBinary(op, l.pairOf(arg), l.pairOf(f.Arg(v, 1)))
}

// narrowResult computes an instruction that takes I128 and yields something else.
func (l *Legalizer) narrowResult(v ir.Value) ir.Value {
	f := l.Func
	op, x := f.Op(v), l.pairOf(f.Arg(v, 0))
	switch {
	case op == ir.Trunc:
		return l.Resize(ir.ZExt, f.Type(v), x.low)
	case op == ir.Bitcast:
		return l.reinterpret(f.Type(v), l.Emit(ir.Vector, ir.VectorOf(ir.I64, 2), 0, x.low, x.high))
	case op.IsCompare():
		return l.wideCompare(op, x, l.pairOf(f.Arg(v, 1)))
	}
	return l.wideOverflows(op, x, l.pairOf(f.Arg(v, 1)))
}

func (l *Legalizer) reinterpret(t ir.Type, x ir.Value) ir.Value {
	if l.Func.Type(x) == t {
		return x
	}
	return l.Convert(ir.Bitcast, t, x)
}
