// The parameters of static functions whose every call is known.
//
// Callers first, a parameter that always gets one constant becomes that
// constant. Then, callees first, a parameter that is unused goes, and a
// pointer that only serves to load a few values on entry gives way to them.
//
// Needs: a survey. Cost: linear in the functions and their calls.

package ipo

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

// maxParameters bounds the signatures that passing values instead of a pointer may lead to.
const maxParameters = 6

// SimplifyParameters changes the functions of a schedule, and their calls.
func SimplifyParameters(stages [][]*Group) {
	var known []*Function // callees first
	for _, stage := range stages {
		for _, group := range stage {
			for _, fn := range group.Functions {
				if fn.hasOnlyKnownCalls() {
					known = append(known, fn)
				}
			}
		}
	}
	for _, fn := range slices.Backward(known) {
		fn.bindConstants()
	}
	for _, fn := range known {
		fn.reshape()
	}
}

func (fn *Function) hasOnlyKnownCalls() bool {
	f := fn.Body
	if fn.addressTaken || f.Sig.Variadic || f.Has(ir.NoOptimize) || fn.Sym.Has(ir.AlwaysInline|ir.NoClone|ir.Naked) {
		return false
	}
	if analysis.IsMemoryFunction(fn.Sym) {
		return false
	}
	return !slices.ContainsFunc(fn.calls, func(s site) bool {
		return s.caller.Body.Has(ir.NoOptimize) || !matches(s.caller.Body.Signature(s.call), f.Sig)
	})
}

func (fn *Function) bindConstants() {
	f := fn.Body
	var bound []ir.Value
	for i, param := range f.Sig.Params {
		if param.Role != ir.Plain {
			continue
		}
		from, constant := fn.commonArgument(i)
		if constant == 0 || !fn.Gate.Allow("constant-argument", fn.Sym.Pos) {
			continue
		}
		if fn.Gate.Recording() {
			fn.Gate.Describe("every call passes the same constant as argument %d", i+1)
		}
		if bound == nil {
			bound = make([]ir.Value, len(f.Sig.Params))
		}
		if bits, ok := from.Const(constant); ok {
			bound[i] = f.Int(param.Type, bits)
		} else {
			bound[i] = f.Addr(from.Symbol(constant))
		}
	}
	if bound != nil {
		replaceParameters(f, bound)
		fn.Changed = true
	}
}

// commonArgument returns the constant or variable's address that every call
// passes as argument i, and a function that has it; or else zero.
func (fn *Function) commonArgument(i int) (from *ir.Func, constant ir.Value) {
	for _, s := range fn.calls {
		caller := s.caller.Body
		arg := caller.Arg(s.call, 1+i)
		if s.caller == fn && caller.Op(arg) == ir.Param && caller.Aux(arg) == uint32(i) {
			continue
		}
		bits, isConst := caller.Const(arg)
		sym := caller.Symbol(arg)
		switch {
		case !isConst && (sym == nil || sym.Kind == ir.Label || sym.TLS != ir.NotThreadLocal):
			return nil, 0
		case constant == 0:
			from, constant = caller, arg
		case isConst && !from.IsConst(constant, bits), from.Symbol(constant) != sym:
			return nil, 0
		}
	}
	return from, constant
}

// replaceParameters makes the users of each parameter use its replacement, if that is not zero.
func replaceParameters(f *ir.Func, replacements []ir.Value) {
	for v := range f.Values() {
		args := f.Args(v)
		for i, arg := range args {
			if f.Op(arg) == ir.Param && replacements[f.Aux(arg)] != 0 {
				args[i] = replacements[f.Aux(arg)]
			}
		}
	}
}

// A parameterUse tells how a function uses one parameter.
type parameterUse struct {
	loads []ir.Value // from it, before anything else can happen
	other bool
}

func parameterUses(f *ir.Func) []parameterUse {
	uses := make([]parameterUse, len(f.Sig.Params))
	onEntry := true
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			onEntry = onEntry && !f.HasEffect(v)
			for _, arg := range f.Args(v) {
				if f.Op(arg) != ir.Param {
					continue
				}
				if use := &uses[f.Aux(arg)]; onEntry && f.Op(v) == ir.Load && isPassable(f.Type(v)) {
					use.loads = append(use.loads, v)
				} else {
					use.other = true
				}
			}
		}
	}
	return uses
}

func isPassable(t ir.Type) bool {
	return t == ir.I32 || t == ir.I64 || t == ir.Ptr || t == ir.F32 || t == ir.F64
}

// reshape replaces each parameter that is only loaded from by those loads, of which there may be none.
func (fn *Function) reshape() {
	f := fn.Body
	uses := parameterUses(f)
	sig := &ir.Signature{Results: f.Sig.Results}
	count, changed := len(uses), false
	for i, param := range f.Sig.Params {
		use := &uses[i]
		isWorthwhile := len(use.loads) == 0 || count+len(use.loads)-1 <= maxParameters && fn.isPassedLocal(i)
		if use.other || param.Role != ir.Plain || !isWorthwhile || !fn.Gate.Allow("drop-parameter", fn.Sym.Pos) {
			use.other = true
			sig.Params = append(sig.Params, param)
			continue
		}
		if fn.Gate.Recording() && len(use.loads) > 0 {
			fn.Gate.Describe("callers pass what argument %d points to instead", i+1)
		} else if fn.Gate.Recording() {
			fn.Gate.Describe("argument %d is not needed", i+1)
		}
		count, changed = count+len(use.loads)-1, true
		for _, load := range use.loads {
			sig.Params = append(sig.Params, ir.Parameter{Type: f.Type(load)})
		}
	}
	if changed {
		for _, s := range fn.calls {
			reshapeCall(s, f, uses, sig)
		}
		reshapeBody(f, uses, sig)
		fn.Changed = true
	}
}

// isPassedLocal reports whether some caller could keep a local in registers but for argument i.
func (fn *Function) isPassedLocal(i int) bool {
	return slices.ContainsFunc(fn.calls, func(s site) bool {
		return s.caller.Body.Op(s.caller.Body.Arg(s.call, 1+i)) == ir.SlotAddr
	})
}

func reshapeCall(s site, callee *ir.Func, uses []parameterUse, sig *ir.Signature) {
	f := s.caller.Body
	at := f.Before(s.call)
	args := []ir.Value{f.Arg(s.call, 0)}
	for i, use := range uses {
		arg := f.Arg(s.call, 1+i)
		if use.other {
			args = append(args, arg)
			continue
		}
		for _, load := range use.loads {
			args = append(args, at.Load(callee.Type(load), arg, callee.Access(load)))
		}
		s.caller.Changed = s.caller.Changed || f.Op(arg) > ir.Addr
	}
	f.SetArgs(s.call, args...)
	f.SetSignature(s.call, sig)
}

func reshapeBody(f *ir.Func, uses []parameterUse, sig *ir.Signature) {
	f.Sig = sig
	renumbered := make([]ir.Value, len(uses))
	next := 0
	for i, use := range uses {
		if use.other {
			renumbered[i] = f.Param(next)
			next++
		} else {
			next += len(use.loads)
		}
	}
	replaceParameters(f, renumbered)
	next = 0
	for _, use := range uses {
		if use.other {
			next++
			continue
		}
		for _, load := range use.loads {
			f.Replace(load, f.Param(next))
			next++
		}
	}
}
