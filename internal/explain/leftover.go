// A last look at a function's finished IR, for costs that the user could remove.
//
// A pass sees only its own refusal, which a later pass may make good. What is
// still here when selection starts is in the program. The same alias analysis
// that stopped the passes names the instruction that was in their way.
//
// Cost: linear; searches for writers are bounded.

package explain

import (
	"fmt"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/source"
	"lucc/ir"
)

const (
	maxWriters   = 32 // of a loop, that are searched
	reloadWindow = 12 // instructions searched for an earlier access
	largeCopy    = 64 // bytes
)

type looker struct {
	files   *source.Table
	f       *ir.Func
	trace   *trace
	order   ir.Order
	loops   analysis.Loops
	aliases analysis.Aliases
	writers []ir.Value // of the innermost loop at hand
}

func (l *looker) look(f *ir.Func, t *trace, isOptimized bool) {
	l.f, l.trace = f, t
	l.order.Compute(f)
	l.loops.Compute(f, &l.order)
	for range l.loops.All() {
		t.loops++
	}
	if !isOptimized {
		return
	}
	l.aliases.Reset(f)
	for _, b := range l.order.Blocks {
		depth := l.loops.Depth(l.loops.Of(b))
		for v := range f.Insts(b) {
			if isCall := f.Op(v) == ir.Call; isCall || depth > 0 {
				t.survivors = append(t.survivors, survivor{f.Loc(v).Pos, depth, isCall, f.Sym.Name})
			}
			l.lookAt(v)
		}
	}
	for loop := range l.loops.All() {
		if l.loops.IsInnermost(loop) {
			l.lookAtLoop(loop)
		}
	}
}

func (l *looker) miss(name string, v ir.Value, advice, format string, args ...any) {
	remark := Remark{Name: name, Text: fmt.Sprintf(format, args...), Missed: true, Advice: advice, pos: l.f.Loc(v).Pos}
	l.trace.leftovers = append(l.trace.leftovers, remark)
}

// describe names a writer as seen from v: "the store at line 12".
func (l *looker) describe(writer, v ir.Value) string {
	f, what := l.f, "the store"
	if f.Op(writer) == ir.Call {
		if what = "the call"; f.Callee(writer) != nil {
			what += " of '" + f.Callee(writer).Name + "'"
		}
	}
	switch where := l.files.Location(f.Loc(writer).Pos); where.File {
	case "":
		return what
	case l.files.Location(f.Loc(v).Pos).File:
		return fmt.Sprintf("%s at line %d", what, where.Line)
	default:
		return fmt.Sprintf("%s at %s:%d", what, where.File, where.Line)
	}
}

func (l *looker) lookAt(v ir.Value) {
	f := l.f
	hasConstant := func(x ir.Value) bool { return f.Op(f.Arg(x, 1)) == ir.Const }
	switch op := f.Op(v); op {
	case ir.Call:
		l.lookAtCall(v)
	case ir.Load:
		l.lookForReload(v)
	case ir.FDiv:
		if hasConstant(v) && f.Flags(v)&ir.Reciprocal == 0 {
			l.miss("reciprocal", v, "multiply by the reciprocal, or try -freciprocal-math",
				"division not replaced: the constant's reciprocal is inexact")
		}
	case ir.FAdd, ir.FMul:
		if x := f.Arg(v, 0); hasConstant(v) && f.Op(x) == op && hasConstant(x) && f.Flags(v)&ir.Reassociate == 0 {
			l.miss("reassociate", v, "group them in parentheses, or try -ffast-math", "constants not combined: that would change the rounding")
		}
	case ir.FConvert:
		x := f.Arg(v, 0)
		if inner := f.Op(x); f.Type(v) == ir.F32 && ir.FAdd <= inner && inner <= ir.FDiv && hasConstant(x) && f.Op(f.Arg(x, 0)) == ir.FConvert {
			l.miss("double", x, "give the constant the suffix f", "a float is converted to double and back, since the constant is a double")
		}
	}
}

func (l *looker) lookAtCall(v ir.Value) {
	f := l.f
	for _, param := range f.Signature(v).Params {
		if param.Role == ir.Copied && param.Size >= largeCopy {
			l.miss("by-value", v, "pass a pointer to const", "an argument of %d bytes is copied", param.Size)
		}
	}
	callee := f.Callee(v)
	if callee == nil {
		if pointer := f.Arg(v, 0); f.Op(pointer) == ir.Load {
			if sym := f.Symbol(f.Arg(pointer, 0)); sym != nil && sym.Data != nil && len(sym.Data.Relocs) > 0 && !sym.Has(ir.ReadOnly) {
				l.miss("indirect-call", v, "declare it const if it never changes", "call not made direct: '%s' may be changed", sym.Name)
			}
		}
		return
	}
	switch name := callee.Name; {
	case callee.Body != nil:
	case (name == "sqrt" || name == "sqrtf") && f.HasEffect(v) && !f.Has(ir.NoLibrary):
		l.miss("errno", v, "try -fno-math-errno", "the call of '%s' stays, since it may have to set errno", name)
	case (name == "memcpy" || name == "memset") && f.Flags(v)&ir.NoBuiltin != 0 && f.NumArgs(v) == 4:
		if size, ok := f.Const(f.Arg(v, 3)); ok && size <= largeCopy {
			l.miss("builtin", v, "call __builtin_"+name, "'%s' not done in line: built-in functions are turned off", name)
		}
	}
}

// lookForReload finds a load of what its block has just loaded or stored.
func (l *looker) lookForReload(v ir.Value) {
	f, loc := l.f, l.aliases.Location(v)
	var obstacle ir.Value
	for w, steps := f.Prev(v), 0; w != 0 && steps < reloadWindow && f.Flags(v).IsPlain(); w, steps = f.Prev(w), steps+1 {
		op := f.Op(w)
		if (op == ir.Load || op == ir.Store) && l.aliases.Location(w).Covers(loc) {
			if obstacle != 0 {
				l.miss("reload", v, "try restrict, or keep the value in a local variable", "value loaded again: %s may alias it", l.describe(obstacle, v))
			}
			return
		}
		if f.WritesMemory(w) && l.aliases.MayWrite(w, loc) {
			if op != ir.Store || l.aliases.Location(w).Object == loc.Object {
				return
			}
			obstacle = w
		}
	}
}

func (l *looker) lookAtLoop(loop analysis.Loop) {
	f := l.f
	l.writers = l.writers[:0]
	for _, b := range l.loops.Blocks(loop) {
		for v := range f.Insts(b) {
			if f.WritesMemory(v) && len(l.writers) < maxWriters {
				l.writers = append(l.writers, v)
			}
		}
	}
	varies := func(v ir.Value) bool { return f.Block(v) != 0 && l.loops.Contains(loop, f.Block(v)) }
	for _, b := range l.loops.Blocks(loop) {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.Load && !varies(f.Arg(v, 0)):
				l.lookAtInvariantLoad(v)
			case op == ir.Call && f.Callee(v) != nil && f.Type(v) != ir.Void && f.NumArgs(v) > 1 && !slices.ContainsFunc(f.Args(v), varies):
				l.lookAtInvariantCall(v)
			case op.IsDivision() && !varies(f.Arg(v, 1)) && f.Op(f.Arg(v, 1)) != ir.Const:
				l.miss("variable-divisor", v, "make it a constant, or use a mask or shift if it is a power of two",
					"every iteration divides, since the divisor is not known at compile time")
			}
		}
	}
}

func (l *looker) lookAtInvariantLoad(v ir.Value) {
	f, loc := l.f, l.aliases.Location(v)
	if f.Flags(v)&ir.Volatile != 0 {
		l.miss("volatile", v, "read it once into a local variable, unless it may change meanwhile", "load not hoisted: it is volatile")
	}
	var obstacle ir.Value
	for _, w := range l.writers {
		switch {
		case !l.aliases.MayWrite(w, loc):
		case f.Op(w) == ir.Store && l.aliases.Location(w).Object == loc.Object:
			return // the loop may well mean to change it
		case obstacle == 0 || f.Op(w) == ir.Call && f.Op(obstacle) != ir.Call:
			obstacle = w
		}
	}
	switch {
	case !f.Flags(v).IsPlain():
	case f.Op(obstacle) == ir.Store:
		l.miss("hoist", v, "try restrict, or copy it to a local variable before the loop", "load not hoisted: %s may alias it", l.describe(obstacle, v))
	case f.Op(obstacle) == ir.Call:
		l.miss("hoist-past-call", v, "if it does not, copy it to a local variable before the loop", "load not hoisted: %s may change it", l.describe(obstacle, v))
	}
}

func (l *looker) lookAtInvariantCall(v ir.Value) {
	f, callee := l.f, l.f.Callee(v)
	isPointer := func(arg ir.Value) bool { return f.Type(arg) == ir.Ptr }
	switch {
	case !f.HasEffect(v) && f.ReadsMemory(v) && len(l.writers) > 0:
		l.miss("hoist-call", v, "if it does not, make the call once before the loop",
			"call of '%s' not hoisted: %s may change what it reads", callee.Name, l.describe(l.writers[0], v))
	case f.HasEffect(v) && callee.Body == nil && !isPointer(v) && !slices.ContainsFunc(f.Args(v)[1:], isPointer):
		l.miss("hoist-call", v, "if it has none, declare it __attribute__((const))",
			"call of '%s' not hoisted: its arguments do not change, but it may have effects", callee.Name)
	}
}
