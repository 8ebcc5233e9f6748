// Calls that end a function.
//
// A function's call of itself becomes a jump back to its start. If the result
// is first combined with another value by an associative operation, the loop
// carries the combination so far. Other calls are marked for the back end.
// Neither is done while a callee could hold an address within the frame.
//
// Cost: linear.

package flow

import (
	"lucc/ir"
)

// A tail is a call whose result the function returns.
type tail struct {
	call    ir.Value
	combine ir.Value // an operation on the result that is returned instead, or zero
}

// TailRecursion turns a function's final calls of itself into a loop.
func TailRecursion(f *ir.Func, s *Scratch) bool {
	if !f.Sym.Has(ir.Direct) || f.Sym.Linkage == ir.Weak || f.Sym.Linkage == ir.InlineOnly || f.Sig.Variadic {
		return false
	}
	refersToItself := false
	for sym := range f.Symbols() {
		refersToItself = refersToItself || sym == f.Sym
	}
	if !refersToItself {
		return false
	}
	s.tails = s.tails[:0]
	op := ir.Invalid
	for v := range f.Values() {
		if f.Op(v) != ir.Call || f.Callee(v) != f.Sym || !passesOwnParameters(f, v) {
			continue
		}
		found, ok := findTail(f, v)
		if combining := f.Op(found.combine); ok && (found.combine == 0 || op == ir.Invalid || op == combining) {
			op = max(op, combining)
			s.tails = append(s.tails, found)
		}
	}
	if len(s.tails) == 0 || !canLeaveFrame(f) || !s.Allow("tail-recursion", f, s.tails[0].call) {
		return false
	}
	if s.Gate.Recording() {
		s.Gate.Describe("turned the recursion into a loop")
	}
	makeLoop(f, s.tails, op)
	return true
}

func passesOwnParameters(f *ir.Func, call ir.Value) bool {
	params := f.Signature(call).Params
	for i, param := range params {
		if len(params) != len(f.Sig.Params) || param.Type != f.Sig.Params[i].Type || param.Role != ir.Plain {
			return false
		}
	}
	return len(params) == len(f.Sig.Params) && f.Type(call) == f.Sig.ResultType()
}

// findTail reports whether only harmless instructions lie between a call and the return of its result.
func findTail(f *ir.Func, call ir.Value) (found tail, ok bool) {
	const maxBetween = 8
	found.call = call
	v := f.Next(call)
	for between := 0; !f.Op(v).IsTerminator(); between, v = between+1, f.Next(v) {
		if between == maxBetween || !f.CanSpeculate(v) && f.Op(v) != ir.LifeEnd {
			return found, false
		}
		uses := 0
		for _, arg := range f.Args(v) {
			if arg == call || arg == found.combine {
				uses++
			}
		}
		if uses > 1 || uses == 1 && (found.combine != 0 || !isAssociative(f, v)) {
			return found, false
		}
		if uses == 1 {
			found.combine = v
		}
	}
	result, returns := returned(f, f.Block(call))
	return found, returns && (result == 0 || result == found.combine || result == call && found.combine == 0)
}

func isAssociative(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor:
		return f.Type(v).IsInt()
	}
	return false
}

// returned reports whether b returns, at once or through blocks that do
// nothing else, and what: zero if the function has no result.
func returned(f *ir.Func, b ir.Block) (result ir.Value, ok bool) {
	const maxJumps = 3
	var edges [maxJumps]ir.Edge
	jumps, v := 0, f.Last(b)
	for ; f.Op(v) == ir.Jump && jumps < maxJumps; jumps++ {
		edges[jumps] = f.Succs(f.Block(v))[0]
		for v = f.FirstNonPhi(edges[jumps].Block); f.Op(v) == ir.LifeEnd; {
			v = f.Next(v)
		}
	}
	if f.Op(v) != ir.Ret || f.NumArgs(v) != 1 {
		return 0, f.Op(v) == ir.Ret && f.NumArgs(v) == 0
	}
	result = f.Arg(v, 0)
	for i := jumps - 1; i >= 0; i-- {
		if f.Op(result) == ir.Phi && f.Block(result) == edges[i].Block {
			result = f.Arg(result, int(edges[i].Index))
		}
	}
	return result, true
}

// canLeaveFrame reports whether nothing that f calls can need its frame.
func canLeaveFrame(f *ir.Func) bool {
	for _, param := range f.Sig.Params {
		if param.Role != ir.Plain {
			return false
		}
	}
	for v := range f.Values() {
		switch f.Op(v) {
		case ir.Alloca, ir.VaStart, ir.FrameAddress:
			return false
		}
		if len(f.Slots) > 0 && leaksSlot(f, v) {
			return false
		}
	}
	return !f.Has(ir.CallsSetjmp)
}

// leaksSlot reports whether v does more with an address in the frame than access it or add to it.
func leaksSlot(f *ir.Func, v ir.Value) bool {
	const maxSteps = 8
	args := f.Args(v)
	switch f.Op(v) {
	case ir.Load, ir.PtrAdd, ir.Copy, ir.Move, ir.Fill, ir.LifeStart, ir.LifeEnd:
		return false
	case ir.Store:
		args = args[1:]
	}
	for _, arg := range args {
		for steps := 0; f.Op(arg) == ir.PtrAdd && steps < maxSteps; steps++ {
			arg = f.Arg(arg, 0)
		}
		if f.Op(arg) == ir.SlotAddr || f.Op(arg) == ir.PtrAdd {
			return true
		}
	}
	return false
}

// makeLoop replaces the tails by jumps to the start. Unless op is Invalid, it accumulates their operands.
func makeLoop(f *ir.Func, tails []tail, op ir.Op) {
	loc := f.Loc(f.First(ir.Entry))
	header := f.SplitBefore(f.First(ir.Entry))
	entry := ir.Builder{Func: f, Block: ir.Entry, Loc: loc}
	entry.Jump(header)
	phis := parameterPhis(f, header)
	var accumulator ir.Value
	if t := f.Sig.ResultType(); op != ir.Invalid {
		identity := [...]int64{ir.Mul: 1, ir.And: -1, ir.Xor: 0}[op]
		accumulator = f.NewPhi(header, t, f.Int(t, identity))
	}
	for _, tail := range tails {
		b := f.Block(tail.call)
		at := endAfter(f, b, tail.call)
		if combine := tail.combine; combine != 0 {
			other := f.Arg(combine, 0) ^ f.Arg(combine, 1) ^ tail.call
			f.AddArg(accumulator, at.Binary(op, 0, accumulator, other))
		} else if accumulator != 0 {
			f.AddArg(accumulator, accumulator)
		}
		at.Jump(header)
		for i, phi := range phis {
			f.AddArg(phi, f.Arg(tail.call, 1+i))
		}
		if f.Type(tail.call) == ir.Void {
			f.Remove(tail.call)
		} else {
			f.Replace(tail.call, f.Poison(f.Type(tail.call)))
		}
	}
	for b := range f.Blocks() {
		if ret := f.Last(b); f.Op(ret) == ir.Ret && accumulator != 0 {
			at := f.Before(ret)
			f.SetArg(ret, 0, at.Binary(op, 0, accumulator, f.Arg(ret, 0)))
		}
	}
}

// parameterPhis gives header, which only the entry leads to, a phi for each parameter to stand for it.
func parameterPhis(f *ir.Func, header ir.Block) []ir.Value {
	phis := make([]ir.Value, len(f.Sig.Params))
	for i, param := range f.Sig.Params {
		phis[i] = f.NewPhi(header, param.Type)
	}
	for v := range f.Values() {
		args := f.Args(v)
		for i, arg := range args {
			if f.Op(arg) == ir.Param {
				args[i] = phis[f.Aux(arg)]
			}
		}
	}
	for i, phi := range phis {
		f.AddArg(phi, f.Param(i))
	}
	return phis
}

// endAfter removes the terminator of b, and returns a builder for a new one at the position of a call.
func endAfter(f *ir.Func, b ir.Block, call ir.Value) ir.Builder {
	f.ClearSuccs(b)
	f.Remove(f.Last(b))
	return ir.Builder{Func: f, Block: b, Loc: f.Loc(call)}
}

// TailCalls marks the calls that nothing but a return follows.
func TailCalls(f *ir.Func, s *Scratch) (changed bool) {
	s.tails = s.tails[:0]
	for b := range f.Blocks() {
		call := f.Prev(f.Last(b))
		for f.Op(call) == ir.LifeEnd {
			call = f.Prev(call)
		}
		if f.Op(call) != ir.Call || !canJumpTo(f, call) {
			continue
		}
		if result, ok := returned(f, b); ok && (result == 0 || result == call) {
			s.tails = append(s.tails, tail{call: call})
		}
	}
	if len(s.tails) == 0 {
		return false
	}
	if !canLeaveFrame(f) {
		if s.Gate.Recording() {
			s.Gate.Miss("tail-call", f.Loc(s.tails[0].call).Pos, "this call cannot become a jump: the callee might use the caller's frame")
		}
		return false
	}
	for _, tail := range s.tails {
		if s.Allow("tail-call", f, tail.call) {
			markTail(f, tail.call)
			changed = true
		}
	}
	return changed
}

func canJumpTo(f *ir.Func, call ir.Value) bool {
	for _, param := range f.Signature(call).Params {
		if param.Role != ir.Plain {
			return false
		}
	}
	// A result on a register stack must be popped even if it is ignored.
	ignoresStacked := f.Type(call) == ir.F80 && len(f.Sig.Results) == 0
	return f.Flags(call)&(ir.NoReturn|ir.ReturnsTwice) == 0 && !ignoresStacked && f.Type(call) != ir.Tuple
}

func markTail(f *ir.Func, call ir.Value) {
	for f.Op(f.Next(call)) == ir.LifeEnd {
		f.Remove(f.Next(call))
	}
	f.SetFlags(call, f.Flags(call)|ir.Tail)
	at := endAfter(f, f.Block(call), call)
	if len(f.Sig.Results) == 0 {
		at.Ret()
	} else {
		at.Ret(call)
	}
}
