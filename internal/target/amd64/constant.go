// Constants and addresses in registers.

package amd64

import (
	"math"
	"slices"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// Recipe returns the instruction that computes a floating value, or else computes it now.
func (m *generator) Recipe(v ir.Value) (mir.Inst, mir.Reg) {
	if sym := m.f.Symbol(v); sym != nil && isDynamic(sym) {
		return mir.Inst{}, m.dynamicThreadAddress(sym)
	}
	return m.recipe(v), mir.NoReg
}

func isDynamic(sym *ir.Symbol) bool { return sym.TLS == ir.GlobalDynamic || sym.TLS == ir.LocalDynamic }

// hasRecipe reports whether one instruction computes v from nothing.
func (m *generator) hasRecipe(v ir.Value) bool {
	if sym := m.f.Symbol(v); sym != nil {
		return !isDynamic(sym)
	}
	op := m.f.Op(v)
	return op.IsFloating() && op != ir.Param
}

func (m *generator) recipe(v ir.Value) mir.Inst {
	f := m.f
	t := f.Type(v)
	switch f.Op(v) {
	case ir.SlotAddr:
		slot := int(f.Aux(v))
		m.Frame.Use(slot)
		in := m.plain(isa.LEA, 8).atSlot(slot, 0)
		if align := m.Frame.Align(slot); align > back.StackAlign {
			in.Op, in.Disp, in.Imm = opAlignedAddress, int32(align-1), align
		}
		return in.Inst
	case ir.Addr:
		return m.addressRecipe(f.Symbol(v))
	}
	low, high := m.constantBits(v)
	if back.ClassOf(t) == mir.General {
		return m.integerRecipe(low)
	}
	return m.vectorRecipe(max(int(t.Size()), 4), low, high)
}

// vectorRecipe returns the instruction that puts the first size bytes of words in a vector register.
func (m *generator) vectorRecipe(size int, words ...uint64) mir.Inst {
	words = words[:min(len(words), (size+wordSize-1)/wordSize)]
	if slices.Max(words) == 0 {
		return m.special(opZero).Inst
	}
	return m.plain(vectorMove(int64(size)), uint8(size)).at(atSymbol, uint32(m.Pool.Add(size, words...)), 0).Inst
}

// vectorConstant returns a whole register that holds words.
func (m *generator) vectorConstant(size uint8, words ...uint64) mir.Reg {
	return m.NewConstant(ir.VectorOf(ir.I8, int(size)), m.vectorRecipe(int(size), words...))
}

// constantBits returns a constant's bits, with zeros above them. Those of poison are zero.
func (m *generator) constantBits(v ir.Value) (low, high uint64) {
	f := m.f
	if f.Op(v) == ir.WideConst {
		return f.WideBits(v)
	}
	if c, ok := f.Const(v); ok {
		return f.Type(v).Unsigned(c), 0
	}
	return 0, 0
}

// integerRecipe marks the recipes that can also write a spill slot.
func (m *generator) integerRecipe(bits uint64) mir.Inst {
	switch {
	case bits == 0:
		return m.special(opZero).traits(mir.UpdatesMemory).Inst
	case bits <= math.MaxInt32:
		return m.plain(isa.MOV, 4).imm(int64(bits)).traits(mir.UpdatesMemory).Inst
	case bits <= math.MaxUint32:
		return m.plain(isa.MOV, 4).imm(int64(bits)).Inst
	case fitsInt32(int64(bits)):
		return m.plain(isa.MOV, 8).imm(int64(bits)).traits(mir.UpdatesMemory).Inst
	}
	return m.plain(isa.MOVABS, 8).imm(int64(bits)).Inst
}

func (m *generator) addressRecipe(sym *ir.Symbol) mir.Inst {
	ref := uint32(m.Symbol(sym))
	switch {
	case sym.TLS != ir.NotThreadLocal:
		return mir.Inst{Op: opThreadAddress, Ref: ref, Cond: uint8(sym.TLS)}
	case m.isDirect(sym):
		return m.plain(isa.LEA, 8).at(atSymbol, ref, 0).Inst
	}
	return m.plain(isa.MOV, 8).at(atGOT, ref, 0).Inst
}

// dynamicThreadAddress asks the loader where this thread's copy of sym is.
func (m *generator) dynamicThreadAddress(sym *ir.Symbol) mir.Reg {
	in := m.special(opThreadAddress).def(rax).traits(mir.Calls)
	in.Ref, in.Cond = uint32(m.Symbol(sym)), uint8(ir.GlobalDynamic)
	in.emit()
	m.frame.calls = true
	result := m.newWord()
	m.copyTo(result, rax)
	return result
}

// materialize computes a value that has a recipe into a register.
func (m *generator) materialize(to mir.Reg, recipe mir.Inst) {
	recipe.Loc, recipe.Traits = m.f.Loc(m.Root), 0
	m.Machine.Append(recipe, mir.Def(to))
}

// isPooled reports whether v is a constant that is best read from memory where it is used.
func (m *generator) isPooled(v ir.Value) bool {
	if op := m.f.Op(v); op != ir.Const && op != ir.WideConst || m.f.Type(v) <= ir.Ptr {
		return false
	}
	low, high := m.constantBits(v)
	return low|high != 0 && !m.IsInHotLoop()
}

// pooled returns the label of a constant in memory.
func (m *generator) pooled(v ir.Value) asm.Symbol {
	low, high := m.constantBits(v)
	size := max(int(m.f.Type(v).Size()), 4)
	if size > wordSize {
		size = 16
	}
	return m.Pool.Add(size, low, high)
}
