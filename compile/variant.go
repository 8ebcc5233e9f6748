// A second copy of a function, for processors with wider vectors.
//
// A function in which a loop was vectorized goes through the late passes again
// with the wider vectors. Its usual copy then starts by asking the runtime what
// the processor has, and jumps to the other. Both compute the same results.

package compile

import (
	"slices"

	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

// maxVariantSize bounds the values of a function that is compiled twice.
const maxVariantSize = 4000

// canHaveVariant reports whether f can hand its whole call over to a copy of itself.
func canHaveVariant(f *ir.Func) bool {
	isSpecial := func(param ir.Parameter) bool { return param.Role != ir.Plain || param.Type.IsWide() }
	if f.NumValues() > maxVariantSize || f.Sig.Variadic || len(f.Labels) > 0 || f.Has(ir.NoLibrary|ir.CallsSetjmp) ||
		f.Sym.Section != "" || f.Sym.Has(ir.NoClone|ir.Rare) || len(f.Sig.Results) > 1 || slices.ContainsFunc(f.Sig.Params, isSpecial) {
		return false
	}
	for v := range f.Values() {
		if op := f.Op(v); op == ir.Asm || op == ir.AsmGoto || op == ir.ReturnAddress || op == ir.FrameAddress {
			return false
		}
	}
	return true
}

// generateWithVariant generates f, which has been through the late passes, and its wider copy if it gets one.
func (w *worker) generateWithVariant(u *unit, f *ir.Func) {
	wider, ok := abi.Target{}.WiderVectors(f.Features)
	if !ok || !canHaveVariant(f) || !u.Gate.Allow("vector-variant", u.Sym.Pos) {
		w.generate(u, w.compact(f))
		return
	}
	if u.Gate.Recording() {
		u.Gate.Describe("added a copy of the function for processors with %s", wider.Name)
	}
	usual := new(ir.Func)
	usual.CopyFrom(f)

	// The copy's remarks, warnings and errors would repeat those of the original.
	remarks, warnings, errors := len(u.Gate.Remarks), len(u.warnings), len(u.errors)
	f = w.load(u.Body)
	f.Sym, f.Features = ir.NewSymbol(u.Sym.Name+"."+wider.Name, ir.Function, ir.Internal), wider.Features
	f.Sym.Pos = u.Sym.Pos
	f.Owned = f.Owned[:0] // the usual copy defines them
	variant := f.Sym
	w.runAll(f, latePasses[:])
	w.generateAs(u, w.compact(f), len(w.module.Symbols)+numExtraPieces+u.Sym.Index)
	u.Gate.Remarks, u.warnings, u.errors = u.Gate.Remarks[:remarks], u.warnings[:warnings], u.errors[:errors]
	references := u.references
	u.variant = new(u.code)

	w.addDispatch(usual, variant, wider)
	w.inspect(vectorVariant, usual)
	w.generate(u, w.compact(usual))
	u.references = append(u.references, references...)
}

// addDispatch makes f start with a tail call of variant, on the processors that can run it.
func (w *worker) addDispatch(f *ir.Func, variant *ir.Symbol, wider abi.Extension) {
	rest := f.SplitBefore(f.First(ir.Entry))
	at := f.AtEnd(ir.Entry)
	at.Loc.Pos = f.Sym.Pos
	word := at.Load(ir.I32, f.Addr(w.module.Library(wider.Variable)), ir.Access{Offset: wider.Offset, Flags: ir.Aligned(4)})
	handOver := f.NewBlock()
	at.Branch(at.Compare(ir.Ne, at.Binary(ir.And, 0, word, f.Int(ir.I32, wider.Mask)), f.Int(ir.I32, 0)), handOver, rest)

	at.MoveTo(handOver)
	args := make([]ir.Value, len(f.Sig.Params))
	for i := range args {
		args[i] = f.Param(i)
	}
	if call := at.Call(f.Sig, ir.Tail, f.Addr(variant), args...); len(f.Sig.Results) == 0 {
		at.Ret()
	} else {
		at.Ret(call)
	}
}
