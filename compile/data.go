// Everything in an object but code: variables, aliases, constructors, and
// the attributes of symbols that are defined elsewhere.

package compile

import (
	"debug/elf"
	"fmt"
	"slices"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/obj"
	"lucc/ir"
)

const pointerSize = 8

// A dataWriter records symbols in a piece of the object.
type dataWriter struct {
	*asm.Buffer
	options *CodeOptions
}

func (w dataWriter) name(sym *ir.Symbol) asm.Symbol {
	if sym == nil {
		return 0
	}
	return w.Unit().Symbol(sym.Name)
}

// symbol records all that the object says about sym, apart from a function's definition.
func (w dataWriter) symbol(sym *ir.Symbol) {
	switch {
	case sym.Kind == ir.Label:
	case !sym.IsDefined():
		w.export(sym)
	case sym.Alias != nil:
		w.alias(sym)
	case sym.Linkage == ir.Common:
		w.export(sym)
		w.Common(w.name(sym), sym.Size, max(sym.Align, 1))
	case sym.Data != nil:
		w.variable(sym)
	}
	if sym.Version != "" {
		w.Version(w.name(sym), sym.Version, sym.Pos)
	}
	if sym.IsDefined() && sym.Has(ir.Constructor) {
		w.register(sym, ".init_array", sym.InitPriority)
	}
	if sym.IsDefined() && sym.Has(ir.Destructor) {
		w.register(sym, ".fini_array", sym.FiniPriority)
	}
}

func (w dataWriter) export(sym *ir.Symbol) { back.Export(w.Buffer, w.name(sym), sym) }

func (w dataWriter) alias(sym *ir.Symbol) {
	if !sym.Alias.IsDefined() {
		w.WeakRef(w.name(sym), w.name(sym.Alias))
		return
	}
	w.export(sym)
	if sym.Has(ir.Resolved) {
		w.SetType(w.name(sym), elf.STT_GNU_IFUNC)
	}
	w.Alias(w.name(sym), w.name(sym.Alias), 0)
}

// register puts the address of a constructor or destructor where the loader finds it.
func (w dataWriter) register(sym *ir.Symbol, section string, priority uint16) {
	if priority != 0 {
		section = fmt.Sprintf("%s.%05d", section, priority)
	}
	w.Section(w.Unit().Section(asm.ConventionalSection(section)))
	w.Align(pointerSize, 0)
	w.Value(pointerSize, asm.Expr{Symbol: w.name(sym)})
}

func (w dataWriter) variable(sym *ir.Symbol) {
	name := w.name(sym)
	w.Section(w.Unit().Section(w.sectionOf(sym)))
	if sym.Align > 1 {
		w.Align(sym.Align, 0)
	}
	if sym.Linkage != ir.Private {
		w.export(sym)
		w.SetType(name, elf.STT_OBJECT)
		w.SetSize(name, sym.Size)
	}
	w.Define(name)

	relocs, offset := sym.Data.Relocs, int64(0)
	// fill emits up to end: the bytes that start at offset, or zeros without any, around the relocations.
	fill := func(bytes []byte, end int64) {
		for offset < end {
			stop := end
			if len(relocs) > 0 {
				stop = min(end, relocs[0].Offset)
			}
			switch {
			case stop <= offset:
				r := relocs[0]
				w.Value(int(r.Size), asm.Expr{Symbol: w.name(r.Target), Minus: w.name(r.Minus), Addend: r.Addend})
				relocs, stop = relocs[1:], offset+r.Size
			case bytes == nil:
				w.Zeros(stop - offset)
			default:
				w.Bytes(bytes[int64(len(bytes))-(end-offset):][:stop-offset])
			}
			offset = stop
		}
	}
	if !isZero(sym.Data) {
		for _, run := range sym.Data.Runs {
			fill(nil, run.Offset)
			fill(run.Bytes, run.Offset+int64(len(run.Bytes)))
		}
	}
	fill(nil, sym.Size)
}

func isZero(data *ir.Data) bool {
	return len(data.Relocs) == 0 && !slices.ContainsFunc(data.Runs, func(run ir.Run) bool {
		return slices.ContainsFunc(run.Bytes, func(b byte) bool { return b != 0 })
	})
}

func (w dataWriter) sectionOf(sym *ir.Symbol) asm.SectionSpec {
	spec, mergeable := mergeableSection(sym)
	if mergeable {
		return spec
	}
	name := w.sectionName(sym)
	if w.options.DataSections && sym.Linkage != ir.Private || sym.Has(ir.Retained) {
		name += "." + sym.Name
	}
	spec = asm.ConventionalSection(name)
	if sym.Section != "" {
		named := asm.ConventionalSection(sym.Section)
		if named.Flags == 0 {
			named.Flags = spec.Flags
		}
		if named.Type == elf.SHT_NOBITS && !isZero(sym.Data) {
			named.Type = elf.SHT_PROGBITS
		}
		spec = named
	}
	if sym.Has(ir.Retained) {
		spec.Flags |= obj.FlagRetain
	}
	return spec
}

// mergeableSection returns the section in which the linker can merge sym with its equals, if there is one.
func mergeableSection(sym *ir.Symbol) (asm.SectionSpec, bool) {
	if !sym.Has(ir.Mergeable) || sym.Section != "" || len(sym.Data.Relocs) > 0 {
		return asm.SectionSpec{}, false
	}
	align := max(sym.Align, 1)
	if sym.Has(ir.CString) {
		return asm.StringSection(int(align), int(align)), true
	}
	size := sym.Size
	return asm.ConstantSection(int(size)), align <= size && (size == 4 || size == 8 || size == 16 || size == 32)
}

func (w dataWriter) sectionName(sym *ir.Symbol) string {
	threadLocal := sym.TLS != ir.NotThreadLocal
	switch {
	case threadLocal && isZero(sym.Data):
		return ".tbss"
	case threadLocal:
		return ".tdata"
	case sym.Has(ir.ReadOnly):
		if slices.ContainsFunc(sym.Data.Relocs, func(r ir.Reloc) bool { return r.Minus == nil }) {
			return ".data.rel.ro" // the loader writes it first
		}
		return ".rodata"
	case isZero(sym.Data):
		return ".bss"
	}
	return ".data"
}
