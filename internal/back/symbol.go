// Symbols and sections: from the IR's description to the assembler's.

package back

import (
	"debug/elf"

	"lucc/internal/asm"
	"lucc/internal/dense"
	"lucc/internal/obj"
	"lucc/ir"
)

// Symbol returns the assembler's symbol for sym. A cache spares the unit's locked table.
func (w *Worker) Symbol(sym *ir.Symbol) asm.Symbol {
	if sym.Index < 0 {
		return w.Asm.Symbol(sym.Name)
	}
	w.symbols = dense.Extended(w.symbols, sym.Index+1)
	cached := &w.symbols[sym.Index]
	if *cached == 0 {
		*cached = w.Asm.Symbol(sym.Name)
	}
	return *cached
}

// Export gives a symbol the binding and visibility that its linkage implies.
func Export(out *asm.Buffer, s asm.Symbol, sym *ir.Symbol) {
	switch {
	case sym.IsLocal():
		return
	case sym.Linkage == ir.Weak:
		out.SetBinding(s, elf.STB_WEAK)
	case sym.Linkage == ir.External && sym.IsDefined():
		out.SetBinding(s, elf.STB_GLOBAL)
	}
	out.SetVisibility(s, [...]elf.SymVis{elf.STV_DEFAULT, elf.STV_HIDDEN, elf.STV_PROTECTED, elf.STV_INTERNAL}[sym.Visibility])
}

// section returns the section for the current function.
func (w *Worker) section() asm.Section {
	sym := w.Func.Sym
	isRare, isApart := sym.Has(ir.Rare) && w.Optimize, w.FunctionSections || sym.Has(ir.Retained)
	if sym.Section == "" && !isRare && !isApart {
		return asm.Text
	}
	spec := asm.ConventionalSection(".text")
	if isRare {
		spec.Name += ".unlikely"
	}
	if sym.Section != "" {
		spec.Name = sym.Section
	} else if isApart {
		spec.Name += "." + sym.Name
	}
	if sym.Has(ir.Retained) {
		spec.Flags |= obj.FlagRetain
	}
	return w.Asm.Section(spec)
}

// TableSection returns the section for the current function's jump tables.
// A function that the linker may drop must not be kept alive by a shared one.
func (w *Worker) TableSection() asm.Section {
	if !w.FunctionSections {
		return asm.ReadOnly
	}
	return w.Asm.Section(asm.ConventionalSection(".rodata." + w.Func.Sym.Name))
}
