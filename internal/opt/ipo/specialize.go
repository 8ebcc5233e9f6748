// Copies of a function for constant arguments.
//
// The calls that pass the same constants get a static copy of their callee, if
// those constants fold much of it away or name a function that it calls. This
// only copies and redirects; SimplifyParameters then finds that every call of
// the copy passes the same constants.
//
// Needs: a survey. Cost: linear in calls, and a bounded number of copies of each function.

package ipo

import (
	"fmt"
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxCopies       = 4 // of one function
	maxTrials       = 8 // sets of constants that are tried on one function
	minFoldedShare  = 4 // at least one part in this many must fold away
	minModuleGrowth = 1000
	moduleShare     = 10 // beyond that, the module grows by one part in this many
)

// A constant is an argument that is a number or a function. The zero value stands for any other.
type constant struct {
	isNumber bool
	bits     int64
	function *ir.Symbol
}

// A callSet holds calls that pass the same constants.
type callSet struct {
	args  []constant
	calls []site
}

// Specialize makes the copies, and returns them. It leaves functions up to
// inlinedSize to the inliner. The caller must survey the program again.
func (p *Program) Specialize(inlinedSize int) (copies []*Function) {
	room := 0
	for _, fn := range p.Live {
		room += fn.size
	}
	room = minModuleGrowth + room/moduleShare
	var rehearsal analysis.Rehearsal
	for _, fn := range p.Live {
		if fn.size <= inlinedSize || !fn.isCopyable() {
			continue
		}
		made := 0
		for _, set := range fn.callSets() {
			isAll := len(set.calls) == len(fn.calls) && !fn.addressTaken
			if isAll || made == maxCopies || fn.size > room || !fn.gainsFrom(set.args, &rehearsal) || !fn.Gate.Allow("specialize", fn.Sym.Pos) {
				continue
			}
			special := p.addCopy(fn)
			if fn.Gate.Recording() {
				fn.Gate.Describe("made '%s', a copy for the constant arguments of some calls", special.Sym.Name)
			}
			for _, s := range set.calls {
				s.redirect(special.Sym)
			}
			copies, made, room = append(copies, special), made+1, room-fn.size
		}
	}
	return copies
}

func (fn *Function) isCopyable() bool {
	f, sym := fn.Body, fn.Sym
	return len(fn.calls) > 0 && fn.size <= maxFoldedSize && fn.obstacle == noObstacle && len(f.Owned) == 0 && !f.Sig.Variadic &&
		sym.IsDefined() && sym.IsExact() && sym.Section == "" && sym.CallError == "" && sym.CallWarning == "" &&
		!sym.Has(ir.AlwaysInline|ir.NoInline|ir.NoClone|ir.Naked|ir.Rare) && !f.Has(ir.NoOptimize|ir.OptimizeSize) && !hasAssembly(f)
}

// hasAssembly reports whether f has a statement that might define a label, which a copy would repeat.
func hasAssembly(f *ir.Func) bool {
	for v := range f.Values() {
		if op := f.Op(v); op == ir.Asm || op == ir.AsmGoto {
			return true
		}
	}
	return false
}

// callSets groups the calls of fn from other functions by their constant arguments.
func (fn *Function) callSets() (sets []callSet) {
	for _, s := range fn.calls {
		f := s.caller.Body
		if s.caller == fn || f.Has(ir.NoOptimize) || f.Flags(s.call)&ir.Cold != 0 || !matches(f.Signature(s.call), fn.Body.Sig) {
			continue
		}
		args := make([]constant, len(fn.Body.Sig.Params))
		for i := range args {
			arg := f.Arg(s.call, 1+i)
			if bits, ok := f.Const(arg); ok {
				args[i] = constant{isNumber: true, bits: bits}
			} else if sym := f.Symbol(arg); sym != nil && sym.Kind == ir.Function {
				args[i].function = sym
			}
		}
		isKnown := func(c constant) bool { return c != constant{} }
		if i := slices.IndexFunc(sets, func(set callSet) bool { return slices.Equal(set.args, args) }); i >= 0 {
			sets[i].calls = append(sets[i].calls, s)
		} else if len(sets) < maxTrials && slices.ContainsFunc(args, isKnown) {
			sets = append(sets, callSet{args, []site{s}})
		}
	}
	return sets
}

// gainsFrom reports whether those arguments make a call direct or fold a good share of fn away.
func (fn *Function) gainsFrom(args []constant, rehearsal *analysis.Rehearsal) bool {
	f := fn.Body
	for v := range f.Values() {
		if f.Op(v) == ir.Call && f.Op(f.Arg(v, 0)) == ir.Param && args[f.Aux(f.Arg(v, 0))].function != nil {
			return true
		}
	}
	rehearsal.Reset(f)
	for i, arg := range args {
		if arg.isNumber {
			rehearsal.SetParam(i, arg.bits)
		}
	}
	return fn.size-rehearsal.Walk(slices.Collect(f.Blocks())) >= fn.size/minFoldedShare
}

// addCopy adds a static copy of fn to the module.
func (p *Program) addCopy(fn *Function) *Function {
	name := fn.Sym.Name
	for i := 0; p.module.Lookup(name) != nil || i == 0; i++ {
		name = fmt.Sprintf("%s.constprop.%d", fn.Sym.Name, i)
	}
	sym := ir.NewSymbol(name, ir.Function, ir.Internal)
	sym.Pos, sym.Align, sym.Body = fn.Sym.Pos, fn.Sym.Align, new(ir.Func)
	sym.Attrs |= fn.Sym.Attrs & (ir.InlineHint | ir.Flatten | ir.Hot)
	sym.Body.CopyFrom(fn.Body)
	sym.Body.Sym = sym
	p.module.Add(sym)
	special := &Function{Sym: sym, Body: sym.Body, summary: fn.summary}
	p.functions = append(p.functions, special)
	return special
}
