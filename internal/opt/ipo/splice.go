// Putting a copy of a callee in the place of a call.
//
// Cost: linear in the callee, and in what follows the call in its block.

package ipo

import (
	"slices"

	"lucc/ir"
)

// inheritedTraits are those that a function takes over with another's code.
const inheritedTraits = ir.NullIsValid | ir.RoundingMath | ir.TrappingMath | ir.NoLibrary

// splice inlines one call. The copy's values are those from the old f.NumValues() on.
func (in *Inliner) splice(f *ir.Func, call ir.Value, callee *Function) {
	body, sig := callee.Body, f.Signature(call)
	in.args = append(in.args[:0], f.Args(call)[1:]...)
	head := f.AtEnd(f.Block(call))
	head.Loc = f.Loc(call)
	tail := f.SplitBefore(call)
	after := f.Before(call)

	in.copyArguments(&head, &after, body.Sig)
	firstSlot, firstValue := len(f.Slots), ir.Value(f.NumValues())
	in.cloner.BeginInline(body, f, head.Loc, in.args)
	in.blocks = slices.AppendSeq(in.blocks[:0], body.Blocks())
	in.cloner.Blocks(in.blocks)
	f.Traits |= body.Traits & inheritedTraits
	if body.Sig.Variadic {
		in.forwardVarargs(f, firstValue, sig, len(body.Sig.Params))
	}

	// What the callee had for the length of its call must not outlive the copy.
	if callee.hasAlloca {
		after.Emit(ir.StackRestore, ir.Void, 0, head.Emit(ir.StackSave, ir.Ptr, 0))
	}
	in.findMarkedSlots(f, firstValue, firstSlot)
	for i := firstSlot; i < len(f.Slots); i++ {
		if !in.marked.Has(uint32(i - firstSlot)) {
			head.Emit(ir.LifeStart, ir.Void, 0, f.SlotAddr(i))
			after.Emit(ir.LifeEnd, ir.Void, 0, f.SlotAddr(i))
		}
	}
	head.Jump(in.cloner.Block(ir.Entry))
	in.joinReturns(f, call, tail)
}

// copyArguments gives each argument that is passed in memory a slot of its own.
func (in *Inliner) copyArguments(at, after *ir.Builder, sig *ir.Signature) {
	f := at.Func
	for i, param := range sig.Params {
		if param.Role == ir.Copied {
			slot := f.NewSlot(ir.Slot{Size: param.Size, Align: param.Align, Loc: at.Loc})
			at.Emit(ir.LifeStart, ir.Void, 0, slot)
			at.Emit(ir.Copy, ir.Void, ir.Aligned(1), slot, in.args[i], f.Int(ir.I64, param.Size))
			after.Emit(ir.LifeEnd, ir.Void, 0, slot)
			in.args[i] = slot
		}
	}
}

// findMarkedSlots notes which of the slots from firstSlot on have lifetime
// marks among the values from firstValue on.
func (in *Inliner) findMarkedSlots(f *ir.Func, firstValue ir.Value, firstSlot int) {
	in.marked.Reset(len(f.Slots) - firstSlot)
	for v := firstValue; int(v) < f.NumValues() && firstSlot < len(f.Slots); v++ {
		if op := f.Op(v); op == ir.LifeStart || op == ir.LifeEnd {
			in.marked.Add(f.Aux(f.Arg(v, 0)) - uint32(firstSlot))
		}
	}
}

// forwardVarargs resolves the VaPack instructions of a copy to the arguments beyond the named ones.
func (in *Inliner) forwardVarargs(f *ir.Func, firstValue ir.Value, outer *ir.Signature, named int) {
	extra, end := in.args[named:], ir.Value(f.NumValues())
	for v := firstValue; v < end; v++ {
		if f.Op(v) != ir.Call {
			continue
		}
		last := f.NumArgs(v) - 1
		if pack := f.Arg(v, last); pack < firstValue || f.Op(pack) != ir.VaPack || f.Aux(pack) != 0 {
			continue
		}
		sig := *f.Signature(v)
		sig.Params = slices.Concat(sig.Params[:last-1], outer.Params[named:])
		f.SetSignature(v, &sig)
		f.SetArgs(v, slices.Concat(f.Args(v)[:last], extra)...)
	}
	for v := firstValue; v < end; v++ {
		if f.Op(v) != ir.VaPack {
			continue
		}
		count := len(extra)
		if count > 0 && f.Op(extra[count-1]) == ir.VaPack && f.Aux(extra[count-1]) == 0 {
			// The caller forwards its own arguments, which are yet to be counted.
			at := f.Before(v)
			f.Replace(v, at.Binary(ir.Add, 0, at.EmitAux(ir.VaPack, ir.I32, 0, 1), f.Int(ir.I32, int64(count-1))))
		} else {
			f.Replace(v, f.Int(ir.I32, int64(count)))
		}
	}
}

// joinReturns turns the copy's returns into jumps to tail, and replaces the call by their results.
func (in *Inliner) joinReturns(f *ir.Func, call ir.Value, tail ir.Block) {
	in.returns = in.returns[:0]
	for _, old := range in.blocks {
		if last := f.Last(in.cloner.Block(old)); f.Op(last) == ir.Ret {
			in.returns = append(in.returns, last)
			f.AddEdge(f.Block(last), tail, 0)
		}
	}
	result := func(t ir.Type, i int) ir.Value {
		switch len(in.returns) {
		case 0:
			return f.Poison(t)
		case 1:
			return f.Arg(in.returns[0], i)
		}
		phi := f.NewPhi(tail, t)
		for _, ret := range in.returns {
			f.AddArg(phi, f.Arg(ret, i))
		}
		return phi
	}
	switch t := f.Type(call); t {
	case ir.Void:
		f.Remove(call)
	case ir.Tuple:
		for proj := f.Next(call); f.Op(proj) == ir.Proj; proj = f.Next(call) {
			f.Replace(proj, result(f.Type(proj), int(f.Aux(proj))))
		}
		f.Remove(call)
	default:
		f.Replace(call, result(t, 0))
	}
	for _, ret := range in.returns {
		at := f.Before(ret)
		at.Emit(ir.Jump, ir.Void, 0)
		f.Remove(ret)
	}
}
