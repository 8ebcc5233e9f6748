// What callers may know about a function: its size, whether it can be
// inlined, and what it does to memory.
//
// Cost: linear.

package ipo

import (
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
)

func (o obstacle) String() string {
	return [...]string{
		usesFrame:   "it uses alloca or inspects its own frame",
		usesVarargs: "it uses va_start",
		usesSetjmp:  "it calls setjmp",
		usesLabels:  "it takes the address of a label",
	}[o]
}

// Summarize records what callers may know about the function's present body.
func (fn *Function) Summarize() {
	f := fn.Body
	s := summary{facts: ir.NoReads | ir.NoWrites | ir.NoReturn}
	for _, slot := range f.Slots {
		s.frameSize += slot.Size
	}
	for b := range f.Blocks() {
		for _, succ := range f.Succs(b) {
			s.hasLoops = s.hasLoops || succ.Block <= b // blocks are in reverse postorder
		}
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
	}
	if s.hasLoops || s.facts&ir.NoReturn != 0 {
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
