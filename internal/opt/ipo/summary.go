// What callers may know about a function: its size, whether it can be
// inlined, and what it does to memory.
//
// Cost: linear.

package ipo

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

type summary struct {
	size      int      // roughly, in machine instructions
	frameSize int64    // bytes in slots
	facts     ir.Flags // that hold for every call
	obstacle  obstacle
	hasCalls  bool
	hasLoops  bool
	hasAlloca bool
}

// An obstacle is something in a body that stands against inlining it.
type obstacle uint8

const (
	noObstacle obstacle = iota
	usesFrame           // only this one yields to always_inline
	usesVarargs
	usesSetjmp
	usesLabels
	usesCleanups
)

func (o obstacle) String() string {
	return [...]string{
		usesFrame:    "it uses alloca or inspects its own frame",
		usesVarargs:  "it uses va_start",
		usesSetjmp:   "it calls setjmp",
		usesLabels:   "it takes the address of a label",
		usesCleanups: "it has cleanups that unwinding must find",
	}[o]
}

// Summarize records what callers may know about the function's present body.
func (fn *Function) Summarize() {
	f := fn.Body
	s := summary{facts: ir.NoReads | ir.NoWrites | ir.NoReturn}
	for _, slot := range f.Slots {
		s.frameSize += slot.Size
	}
	for v := range f.Values() {
		s.size += analysis.Size(f, v)
		if !f.Op(v).IsPure() {
			s.add(f, v)
		}
	}
	if f.Has(ir.CallsSetjmp) {
		s.obstacle = usesSetjmp
	} else if len(f.Labels) > 0 {
		s.obstacle = usesLabels
	} else if f.Has(ir.RunsCleanups) {
		s.obstacle = usesCleanups
	}
	s.addLoops(f)
	if s.facts&ir.NoReturn != 0 {
		s.facts &^= ir.NoWrites // which promises to return
	}
	if s.facts&ir.NoWrites == 0 {
		s.facts &^= ir.NoReads
	}
	if !fn.Sym.IsExact() || fn.Sym.Linkage == ir.InlineOnly || fn.Sym.Has(ir.Naked) || f.Has(ir.NoOptimize) {
		s.facts = 0 // the code that runs may be other than this
	}
	fn.summary = s
}

func (s *summary) add(f *ir.Func, v ir.Value) {
	switch op := f.Op(v); op {
	case ir.Ret:
		s.facts &^= ir.NoReturn
		return
	case ir.Phi, ir.Jump, ir.Branch, ir.Switch, ir.Unreachable, ir.LifeStart, ir.LifeEnd:
		return
	case ir.Load, ir.Store, ir.Fill:
		if f.Flags(v).IsPlain() && isOwnMemory(f, f.Arg(v, 0)) {
			return
		}
	case ir.Call:
		s.hasCalls = true
	case ir.Alloca, ir.FrameAddress, ir.ReturnAddress:
		s.hasAlloca = s.hasAlloca || op == ir.Alloca
		s.obstacle = max(s.obstacle, usesFrame)
		s.facts &^= ir.NoWrites
	case ir.VaStart:
		s.obstacle = max(s.obstacle, usesVarargs)
	case ir.Asm, ir.AsmGoto:
		s.facts &^= ir.NoReturn // it may hold a return of its own
	}
	if f.HasEffect(v) {
		s.facts &^= ir.NoWrites
	}
	if f.ReadsMemory(v) {
		s.facts &^= ir.NoReads
	}
}

// addLoops notes the function's loops. One that might not end could stop it from returning.
func (s *summary) addLoops(f *ir.Func) {
	for b := range f.Blocks() {
		backEdges := 0
		for i, pred := range f.Preds(b) {
			if pred.Block < b { // blocks are in reverse postorder
				continue
			}
			s.hasLoops = true
			if backEdges++; s.facts&ir.NoWrites != 0 && (backEdges > 1 || !mustEnd(f, b, i)) {
				s.facts &^= ir.NoWrites
			}
		}
	}
}

// mustEnd reports whether a header tests, or loads through, a counter that its
// back edge advances without wrapping. To go on for ever would then be undefined.
func mustEnd(f *ir.Func, header ir.Block, back int) bool {
	isCounter := func(v ir.Value) bool {
		if f.Op(v) == ir.Add || f.Op(v) == ir.PtrAdd {
			v = f.Arg(v, 0)
		}
		if f.Op(v) != ir.Phi || f.Block(v) != header {
			return false
		}
		next := f.Arg(v, back)
		if op := f.Op(next); op != ir.Add && op != ir.PtrAdd || f.Arg(next, 0) != v {
			return false
		}
		step, ok := f.Const(f.Arg(next, 1))
		return ok && step != 0 && f.Flags(next)&(ir.NoSignedWrap|ir.NoUnsignedWrap) != 0
	}
	for v := range f.Insts(header) {
		if f.Op(v) == ir.Load && isCounter(f.Arg(v, 0)) {
			return true
		}
		if f.Op(v) == ir.Branch && f.Op(f.Arg(v, 0)).IsIntCompare() {
			return slices.ContainsFunc(f.Args(f.Arg(v, 0)), isCounter)
		}
	}
	return false
}

// isOwnMemory reports whether addr points into a slot or a constant, where no caller can notice an access.
func isOwnMemory(f *ir.Func, addr ir.Value) bool {
	const maxSteps = 4
	for range maxSteps {
		if f.Op(addr) == ir.PtrAdd {
			addr = f.Arg(addr, 0)
		}
	}
	sym := f.Symbol(addr)
	return f.Op(addr) == ir.SlotAddr || sym != nil && sym.Has(ir.ReadOnly)
}
