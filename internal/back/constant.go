// Constants in registers.
//
// A constant is computed at each use, which costs an instruction but no
// register in between. One that a loop uses on most iterations is computed
// ahead of the loop instead; the allocator goes back to computing it at each
// use if registers run short. Likewise, uses that lie close together in a block
// share one computation.

package back

import (
	"lucc/internal/analysis"
	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/ir"
)

// hoistGain is how many times more often than its new place a use must run.
const hoistGain = 2

type hoisting struct {
	loops     []hoistingLoop
	constants []hoistedConstant // the first is unused
	latest    []uint32          // by value: its last entry in constants
}

type hoistingLoop struct {
	entry ir.Block // the one block that enters it, if there is such
	calls uint64   // their total frequency
	first uint32   // of its constants
}

type hoistedConstant struct {
	reg  mir.Reg
	loop analysis.Loop
	next uint32
}

func (h *hoisting) reset(s *Selector) {
	h.loops = dense.Zeroed(h.loops, s.loops.Len())
	h.constants = append(h.constants[:0], hoistedConstant{})
	if s.loops.Len() > 1 {
		h.latest = dense.Zeroed(h.latest, s.f.NumValues())
	}
	for l := range s.loops.All() {
		entries := 0
		for _, pred := range s.f.Preds(s.loops.Header(l)) {
			if s.order.Reachable(pred.Block) && !s.loops.Contains(l, pred.Block) {
				h.loops[l].entry = pred.Block
				entries++
			}
		}
		if entries != 1 || s.loops.IsIrreducible(l) {
			h.loops[l].entry = 0
		}
	}
}

func (h *hoisting) noteCall(s *Selector, b ir.Block) {
	loop := &h.loops[s.loops.Of(b)]
	loop.calls = min(loop.calls+s.frequencies.Block(b), analysis.MaxFrequency)
}

// materialize computes the constants of the loop, if any, that the current block enters at header.
func (h *hoisting) materialize(s *Selector, header ir.Block) {
	l := s.loops.Of(header)
	if loop := &h.loops[l]; loop.entry == s.block && s.loops.Header(l) == header {
		for i := loop.first; i != 0; i = h.constants[i].next {
			s.machine.Materialize(h.constants[i].reg, h.constants[i].reg)
		}
	}
}

// hoistingLoop returns the loop ahead of which the current block's constants belong, or zero.
func (s *Selector) hoistingLoop() analysis.Loop {
	if !s.optimize {
		return 0
	}
	l := s.loops.Of(s.block)
	loop := &s.hoisting.loops[l]
	if loop.entry == 0 || s.frequencies.Block(s.block) < hoistGain*max(s.frequencies.Block(loop.entry), loop.calls) {
		return 0
	}
	return l
}

// IsInHotLoop reports whether constants that Root uses are computed ahead of a loop.
func (s *Selector) IsInHotLoop() bool { return s.hoistingLoop() != 0 }

// SetRecipe makes a register a constant that is computed wherever it is used.
func (s *Selector) SetRecipe(reg mir.Reg, recipe mir.Inst) {
	twin := s.machine.NewConstant(s.machine.Virtuals[reg].Class, s.machine.Virtuals[reg].Size, recipe)
	s.machine.Virtuals[reg].Recipe = s.machine.Virtuals[twin].Recipe
}

// DefineConstant defines a register here by a recipe, which the allocator may repeat instead of spilling it.
func (s *Selector) DefineConstant(reg mir.Reg, recipe mir.Inst) {
	s.SetRecipe(reg, recipe)
	s.machine.Materialize(reg, reg)
}

// constant returns a register for a floating value.
func (s *Selector) constant(v ir.Value, mayHoist bool) mir.Reg {
	var l analysis.Loop
	if mayHoist {
		l = s.hoistingLoop()
	}
	h := &s.hoisting
	if l != 0 && h.constants[h.latest[v]].loop == l {
		return h.constants[h.latest[v]].reg
	}
	sharable := l == 0 && mayHoist && s.optimize
	entry := &s.values[v].epoch // a floating value has no other use for it
	if sharable {
		if reg := s.sharing.reuse(*entry, len(s.machine.Insts)); reg != mir.NoReg {
			return reg
		}
	}
	recipe, reg := s.target.Recipe(v)
	if reg != mir.NoReg {
		return reg
	}
	reg = s.newConstant(s.f.Type(v), recipe, l)
	if l != 0 {
		h.latest[v] = h.loops[l].first
	} else if sharable {
		*entry = s.sharing.add(reg, len(s.machine.Insts))
	}
	return reg
}

// maxSharingDistance is how many instructions may lie between two uses that share a constant.
const maxSharingDistance = 24

type sharing struct {
	stretch   uint32           // differs across a call or a block's end
	constants []sharedConstant // the first is unused
	due       []uint32         // those that Root uses again
}

type sharedConstant struct {
	reg        mir.Reg
	stretch    uint32
	used       int // the number of instructions at its latest use
	definition int // one more than the index of the instruction that defines it
}

func (sh *sharing) reset() {
	sh.constants, sh.due = append(sh.constants[:0], sharedConstant{}), sh.due[:0]
}

func (sh *sharing) add(reg mir.Reg, now int) uint32 {
	sh.constants = append(sh.constants, sharedConstant{reg: reg, stretch: sh.stretch, used: now})
	return uint32(len(sh.constants) - 1)
}

// reuse returns the register of entry i, if that was used a moment ago.
func (sh *sharing) reuse(i uint32, now int) mir.Reg {
	c := &sh.constants[i]
	if i == 0 || c.stretch != sh.stretch || now-c.used > maxSharingDistance {
		return mir.NoReg
	}
	c.used, sh.due = now, append(sh.due, i)
	return c.reg
}

// defineShared moves the definitions of the constants that Root shares to just ahead of it.
func (s *Selector) defineShared() {
	m := s.machine
	for _, i := range s.sharing.due {
		c := &s.sharing.constants[i]
		if c.definition != 0 {
			m.Insts[c.definition-1] = mir.Inst{Op: mir.Nop}
		}
		m.Materialize(c.reg, c.reg)
		c.definition = len(m.Insts)
	}
	s.sharing.due = s.sharing.due[:0]
}

// NewConstant returns a register for a constant that has no IR value.
func (s *Selector) NewConstant(t ir.Type, recipe mir.Inst) mir.Reg {
	const maxSearched = 16
	l, h, m := s.hoistingLoop(), &s.hoisting, s.machine
	if l == 0 {
		return s.newConstant(t, recipe, 0)
	}
	for i, n := h.loops[l].first, 0; i != 0 && n < maxSearched; i, n = h.constants[i].next, n+1 {
		known := m.Virtuals[h.constants[i].reg]
		if known.Class == ClassOf(t) && known.Size >= registerSize(t) && isSameRecipe(&m.Recipes[known.Recipe], &recipe) {
			return h.constants[i].reg
		}
	}
	return s.newConstant(t, recipe, l)
}

func isSameRecipe(a, b *mir.Inst) bool {
	return a.Op == b.Op && a.Aux == b.Aux && a.Size == b.Size && a.Mode == b.Mode && a.Ref == b.Ref && a.Disp == b.Disp && a.Imm == b.Imm
}

func (s *Selector) newConstant(t ir.Type, recipe mir.Inst, l analysis.Loop) mir.Reg {
	// A whole word, since a phi may rely on the zeros above a narrow constant.
	reg := s.machine.NewConstant(ClassOf(t), max(registerSize(t), pointerSize), recipe)
	if h := &s.hoisting; l != 0 {
		h.constants = append(h.constants, hoistedConstant{reg: reg, loop: l, next: h.loops[l].first})
		h.loops[l].first = uint32(len(h.constants) - 1)
	}
	return reg
}
