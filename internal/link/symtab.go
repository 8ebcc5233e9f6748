// The symbol table that debuggers and profilers read.

package link

import (
	"debug/elf"
	"slices"
	"strings"

	"lucc/internal/link/elffile"
)

// symbolsPerChunk is how many symbols one worker encodes at a time.
const symbolsPerChunk = 8192

func (l *linker) buildSymbolTable() {
	if !l.stripAll {
		l.addSymbolTable(nil)
	}
}

// addSymbolTable adds .symtab and .strtab, with some local symbols first.
func (l *linker) addSymbolTable(symbols []*symbol) *outputSection {
	count := 1 + len(symbols) + len(l.globals)
	for _, o := range l.objects {
		count += len(o.locals)
	}
	symbols = append(append(make([]*symbol, 0, count), &symbol{kind: undefined}), symbols...)
	for _, o := range l.objects {
		for i := 1; i < len(o.locals); i++ {
			if l.keepsLocal(&o.locals[i]) {
				symbols = append(symbols, &o.locals[i])
			}
		}
	}
	var visible []*symbol
	for _, sym := range l.globals {
		switch {
		case sym.section != nil && !sym.section.live, sym.kind < common && !sym.is(referenced):
		case l.bindingOf(sym) == bindLocal:
			symbols = append(symbols, sym)
		case sym.kind >= common || l.relocatable || sym.needs.Load() != 0:
			visible = append(visible, sym)
		}
	}
	firstGlobal := len(symbols)
	symbols = append(symbols, visible...)

	var table, names *section
	for chunk := range slices.Chunk(symbols, symbolsPerChunk) {
		table, names = l.addSymbolChunk(chunk)
	}
	table.out.link, table.out.info, table.out.entrySize = names.out, uint32(firstGlobal), elffile.SymbolSize
	table.out.place()
	names.out.place()
	if l.relocatable {
		for i, sym := range symbols {
			sym.index = uint32(i)
		}
	}
	return table.out
}

func (l *linker) keepsLocal(sym *symbol) bool {
	switch {
	case sym.typ == typeSection, sym.section != nil && !sym.section.live:
		return false
	case l.relocatable: // relocations may name it
		return true
	}
	return !l.discardLocals && (l.keepTemporaries || !strings.HasPrefix(sym.name, ".L"))
}

func (l *linker) addSymbolChunk(chunk []*symbol) (table, names *section) {
	size := 0
	for _, sym := range chunk {
		size += len(sym.name) + 1
	}
	table = l.addSection(".symtab", elf.SHT_SYMTAB, 0, wordSize, len(chunk)*elffile.SymbolSize)
	names = l.addSection(".strtab", elf.SHT_STRTAB, 0, 1, size)
	table.fill = func(buf []byte) {
		entries, name := elffile.Table[elf.Sym64](buf), uint32(names.offset)
		for i, sym := range chunk {
			entries[i] = l.encodeSymbol(sym, name)
			name += uint32(len(sym.name) + 1)
		}
		if table.offset == 0 {
			entries[0] = elf.Sym64{}
		}
	}
	names.fill = func(buf []byte) {
		for _, sym := range chunk {
			buf = buf[copy(buf, sym.name)+1:]
		}
	}
	return table, names
}

func (l *linker) bindingOf(sym *symbol) uint8 {
	switch {
	case sym.kind == defined && sym.isHidden() && !l.relocatable:
		return bindLocal
	case sym.kind >= common:
		return sym.binding
	case sym.is(required):
		return bindGlobal
	}
	return bindWeak
}

func (l *linker) encodeSymbol(sym *symbol, name uint32) elf.Sym64 {
	raw := elf.Sym64{Name: name, Info: l.bindingOf(sym)<<4 | sym.typ, Other: sym.visibility, Size: sym.size}
	switch {
	case sym.section != nil:
		raw.Shndx, raw.Value = uint16(sym.section.out.index), sym.definedAddr()
		if sym.typ == typeTLS {
			raw.Value -= l.tlsStart
		}
	case sym.kind == defined:
		raw.Shndx, raw.Value = uint16(elf.SHN_ABS), sym.value
	case sym.kind == common:
		raw.Shndx, raw.Value = uint16(elf.SHN_COMMON), sym.value
	default: // the value is a PLT entry's, if that serves as the function's address
		raw.Value, raw.Size = sym.addr, 0
	}
	return raw
}
