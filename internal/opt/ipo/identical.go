// Merging identical functions.
//
// Of functions with the same code, the first stays. A later one that is static
// and only ever called goes, and its calls go to the first. Any other must keep
// an address of its own, so its body becomes a call of the first, which the
// late passes make a jump.
//
// Needs: a survey. Cost: linear; a function is compared with one other at most.

package ipo

import (
	"math/bits"
	"slices"

	"lucc/ir"
)

// minThunkedSize is the size from which a jump is clearly smaller than the function.
const minThunkedSize = 6

// MergeIdentical merges what it can. The caller must survey the program again.
func (p *Program) MergeIdentical() {
	first := map[uint64]*Function{}
	var pairs [][2]*Function
	for _, fn := range p.Live {
		if !fn.isMergeable() {
			continue
		}
		hash := hashCode(fn.Body)
		if kept := first[hash]; kept == nil {
			first[hash] = fn
		} else if ir.SameCode(kept.Body, fn.Body) && kept.Sym.Attrs&ir.Rare == fn.Sym.Attrs&ir.Rare {
			pairs = append(pairs, [2]*Function{kept, fn})
		}
	}
	// Calls move while the survey's sites are still valid; bodies are replaced afterwards.
	for _, pair := range pairs {
		if kept, fn := pair[0], pair[1]; !fn.addressTaken && fn.allowMerge(kept) {
			for _, s := range fn.calls {
				s.redirect(kept.Sym)
			}
		}
	}
	for _, pair := range pairs {
		if kept, fn := pair[0], pair[1]; fn.addressTaken && fn.size >= minThunkedSize && hasPlainSignature(fn.Body) && fn.allowMerge(kept) {
			fn.becomeCallOf(kept.Sym)
		}
	}
}

func (fn *Function) isMergeable() bool {
	sym := fn.Sym
	return sym.IsDefined() && sym.IsExact() && sym.Section == "" && sym.Align == 0 && sym.CallError == "" && sym.CallWarning == "" &&
		!sym.Has(ir.AlwaysInline|ir.NoInline|ir.NoClone|ir.Naked) && !fn.Body.Has(ir.NoOptimize) && fn.obstacle == noObstacle
}

func (fn *Function) allowMerge(kept *Function) bool {
	if !fn.Gate.Allow("identical-function", fn.Sym.Pos) {
		return false
	}
	if fn.Gate.Recording() {
		fn.Gate.Describe("it has the same code as '%s', and shares it", kept.Sym.Name)
	}
	return true
}

// hashCode covers all that commonly tells two functions apart.
func hashCode(f *ir.Func) (hash uint64) {
	add := func(word uint64) { hash = (bits.RotateLeft64(hash, 5) ^ word) * 0x9e3779b97f4a7c15 }
	for v := ir.Value(1); int(v) < f.NumValues(); v++ {
		add(uint64(f.Op(v))<<32 | uint64(f.Type(v))<<16 | uint64(f.Flags(v)))
		if c, ok := f.Const(v); ok {
			add(uint64(c))
		} else if sym := f.Symbol(v); sym != nil {
			add(uint64(sym.Index))
		} else if op := f.Op(v); op == ir.Load || op == ir.Store {
			add(uint64(f.Aux(v))<<32 | uint64(f.Tag(v)))
		}
		for _, arg := range f.Args(v) {
			add(uint64(arg))
		}
	}
	return hash
}

// redirect makes the call go to another function of the same signature.
func (s site) redirect(to *ir.Symbol) {
	f := s.caller.Body
	f.SetArg(s.call, 0, f.Addr(to))
	s.caller.Changed = true
}

// hasPlainSignature reports whether f's parameters and result can be passed on as they are.
func hasPlainSignature(f *ir.Func) bool {
	isSpecial := func(param ir.Parameter) bool { return param.Role != ir.Plain }
	return !f.Sig.Variadic && len(f.Sig.Results) <= 1 && !slices.ContainsFunc(f.Sig.Params, isSpecial)
}

func (fn *Function) becomeCallOf(target *ir.Symbol) {
	old := fn.Body
	f := ir.NewFunc(fn.Sym, old.Sig)
	f.Traits, f.Features = old.Traits, old.Features
	args := make([]ir.Value, len(f.Sig.Params))
	for i := range args {
		args[i] = f.Param(i)
	}
	at := f.AtEnd(ir.Entry)
	at.Loc.Pos = fn.Sym.Pos
	if call := at.Call(f.Sig, 0, f.Addr(target), args...); len(f.Sig.Results) == 0 {
		at.Ret()
	} else {
		at.Ret(call)
	}
	fn.Body = f
	fn.Summarize()
}
