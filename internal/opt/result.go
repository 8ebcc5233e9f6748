// Results built in place.
//
// A function that returns a structure in memory often fills a local and copies
// it out at the end. If every return copies the same local, that local can live
// in the result's memory from the start, which nothing else can reach meanwhile.
//
// Cost: linear.

package opt

import (
	"slices"

	"lucc/ir"
)

func buildResultInPlace(f *ir.Func, s *Scratch) {
	index := slices.IndexFunc(f.Sig.Params, func(param ir.Parameter) bool { return param.Role == ir.ResultAddress })
	if index < 0 || f.Has(ir.CallsSetjmp) {
		return
	}
	result, param := f.Param(index), f.Sig.Params[index]
	var local ir.Value
	for v := range f.Values() {
		if f.Op(v) == ir.Ret || !slices.Contains(f.Args(v), result) {
			continue
		}
		if !isFinalCopy(f, v, param.Size) || local != 0 && local != f.Arg(v, 1) {
			return
		}
		local = f.Arg(v, 1)
	}
	if local == 0 {
		return
	}
	slot := &f.Slots[f.Aux(local)]
	if slot.Size != param.Size || slot.Align > param.Align || !s.Gate.Allow("result-in-place", slot.Loc.Pos) {
		return
	}
	for v := range f.Values() {
		args := f.Args(v)
		for i, arg := range args {
			if arg == local {
				args[i] = result
			}
		}
		if op := f.Op(v); (op == ir.LifeStart || op == ir.LifeEnd) && args[0] == result {
			f.Remove(v)
		}
	}
}

// isFinalCopy reports whether v copies size bytes from a slot, after which the function just returns.
func isFinalCopy(f *ir.Func, v ir.Value, size int64) bool {
	const maxSteps = 32
	if f.Op(v) != ir.Copy || !f.Flags(v).IsPlain() || f.Op(f.Arg(v, 1)) != ir.SlotAddr || !f.IsConst(f.Arg(v, 2), size) {
		return false
	}
	v = f.Next(v)
	for range maxSteps {
		switch f.Op(v) {
		case ir.LifeEnd:
			v = f.Next(v)
		case ir.Jump:
			v = f.FirstNonPhi(f.Succs(f.Block(v))[0].Block)
		default:
			return f.Op(v) == ir.Ret
		}
	}
	return false
}
