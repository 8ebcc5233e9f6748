// The global offset table, the procedure linkage table, copies of imported
// variables, and the dynamic relocations that fill them in.
//
// An indirect function that is bound within the output always has a PLT
// entry, which also serves as its address.

package link

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"

	"lucc/internal/link/elffile"
	"lucc/internal/machine/psabi"
)

const wordSize = 8

type tables struct {
	got, gotPLT, plt     *section
	relaDyn, relaPLT     *section
	gotWords             []gotWord
	pltSymbols           []*symbol // imports, then indirect functions
	dynamicRelocs        []dynamicReloc
	relativeCount        int
	thisModule           symbol // holds the slots of local-dynamic TLS
	staticTLS, textReloc bool
}

// slots holds a symbol's indices: those of GOT words, and of its PLT entry.
type slots struct {
	address, tlsOffset, tlsPair, descriptor uint32
	plt                                     uint32
}

// A gotWord is a word of the GOT, as the linker writes it.
type gotWord struct {
	symbol *symbol // nil for zero
	value  valueKind
}

// A valueKind is one of the numbers that a symbol stands for.
type valueKind uint8

const (
	valueAddress valueKind = iota
	valueModuleOffset
	valueThreadOffset
)

// A dynamicReloc is work for the dynamic linker. It names its symbol if that
// is preemptible, and otherwise has the symbol's value in its addend.
type dynamicReloc struct {
	section *section
	offset  uint64
	symbol  *symbol
	addend  int64
	typ     uint32
	value   valueKind
}

func (l *linker) allocateSlots() {
	l.got = l.addSection(".got", elf.SHT_PROGBITS, flagsData, wordSize, 0)
	for _, o := range l.objects {
		l.adoptDynamicRelocs(o)
		for i := range o.locals {
			l.allocate(&o.locals[i])
		}
	}
	for _, sym := range l.globals {
		if sym.typ == typeIndirect && sym.is(exported) && !sym.is(preemptible) {
			sym.need(needsPLT)
		}
		l.allocate(sym)
	}
	l.allocate(&l.thisModule)
	l.got.size = wordSize * uint64(len(l.gotWords))
	l.got.fill = l.writeGOT
	l.buildPLT()
	if len(l.dynamicRelocs) > 0 {
		l.relaDyn = l.addRelocSection(".rela.dyn", len(l.dynamicRelocs), l.writeDynamicRelocs)
	}
}

func (l *linker) adoptDynamicRelocs(o *object) {
	for _, reloc := range o.dynamicRelocs {
		if !l.textReloc && !reloc.section.has(elf.SHF_WRITE) {
			l.textReloc = true
			l.warnf("%s: the read-only section %s must be patched at run time; recompile with -fPIC",
				reloc.section.describe(reloc.offset), reloc.section.name)
		}
		l.addDynamicReloc(reloc)
	}
}

func (l *linker) addDynamicReloc(reloc dynamicReloc) {
	if reloc.typ == l.abi.Dynamic.Relative {
		l.relativeCount++
	}
	l.dynamicRelocs = append(l.dynamicRelocs, reloc)
}

// addGOTWord adds a word that holds a value of sym. If typ is not zero, the
// dynamic linker works the value out.
func (l *linker) addGOTWord(sym *symbol, value valueKind, typ uint32) uint32 {
	index := uint32(len(l.gotWords))
	if typ != 0 {
		l.addDynamicReloc(dynamicReloc{section: l.got, offset: wordSize * uint64(index), symbol: sym, typ: typ, value: value})
		if typ != l.abi.Dynamic.Relative {
			sym = nil
		}
	}
	l.gotWords = append(l.gotWords, gotWord{sym, value})
	return index
}

// allocate gives a symbol what the scan found it to need.
func (l *linker) allocate(sym *symbol) {
	needs := sym.needs.Load()
	if needs&^needsImport == 0 {
		return
	}
	sym.slots = new(slots)
	types := &l.abi.Dynamic
	if needs&needsAddress != 0 {
		if sym.isFunction() {
			sym.need(needsPLT)
		} else if sym.section == nil {
			l.copyVariable(sym)
		}
	}
	if sym.needs.Load()&needsPLT != 0 {
		l.pltSymbols = append(l.pltSymbols, sym)
	}
	if needs&needsGOT != 0 {
		var typ uint32
		if sym.is(preemptible) {
			typ = types.GlobalData
		} else if l.positionIndependent() && sym.section != nil {
			typ = types.Relative
		}
		sym.slots.address = l.addGOTWord(sym, valueAddress, typ)
	}
	l.allocateTLS(sym, needs)
}

func (l *linker) allocateTLS(sym *symbol, needs uint32) {
	types := &l.abi.Dynamic
	if needs&needsTLSOffset != 0 {
		if l.shared || sym.is(preemptible) {
			sym.slots.tlsOffset = l.addGOTWord(sym, valueModuleOffset, types.TLSThreadOffset)
		} else {
			sym.slots.tlsOffset = l.addGOTWord(sym, valueThreadOffset, 0)
		}
		l.staticTLS = l.shared
	}
	if needs&needsTLSPair != 0 {
		switch {
		case sym.is(preemptible):
			sym.slots.tlsPair = l.addGOTWord(sym, valueAddress, types.TLSModule)
			l.addGOTWord(sym, valueModuleOffset, types.TLSOffset)
		default:
			sym.slots.tlsPair = l.addGOTWord(&l.thisModule, valueAddress, types.TLSModule)
			l.addGOTWord(sym, valueModuleOffset, 0)
		}
	}
	if needs&needsDescriptor != 0 {
		sym.slots.descriptor = l.addGOTWord(sym, valueModuleOffset, types.TLSDescriptor)
		l.addGOTWord(nil, valueAddress, 0)
	}
}

// copyVariable moves a library's variable, under all its names, into the
// executable, whose code assumed that it was near.
func (l *linker) copyVariable(sym *symbol) {
	lib := l.libraries[sym.source]
	raw := &lib.symbols[sym.value]
	var obstacle string
	switch {
	case l.noCopyRelocs:
		obstacle = "-z nocopyreloc forbids it"
	case elf.ST_VISIBILITY(raw.Other) == elf.STV_PROTECTED:
		obstacle = "it is protected"
	case int(raw.Shndx) >= len(lib.file.Sections) || raw.Size > maxSize:
		obstacle = "it has no valid place or size"
	}
	if obstacle != "" {
		l.errorf("cannot copy '%s' from %s: %s; recompile with -fPIC", sym.name, lib.path, obstacle)
		return
	}
	home := &lib.file.Sections[raw.Shndx]
	align := uint32(1) << bits.TrailingZeros64(raw.Value|max(home.Addralign, 1)|maxAlignment)
	var space *section
	if home.Flags&uint64(elf.SHF_WRITE) == 0 || lib.file.SectionName(uint32(raw.Shndx)) == ".data.rel.ro" {
		space = l.addSection(".data.rel.ro", elf.SHT_PROGBITS, flagsData, align, int(raw.Size))
	} else {
		space = l.addSection(".bss", elf.SHT_NOBITS, flagsData, align, int(raw.Size))
	}
	sym.section = space
	l.addDynamicReloc(dynamicReloc{section: space, symbol: sym, typ: l.abi.Dynamic.Copy})
	for i := range uint32(len(lib.symbols)) {
		other := &lib.symbols[i]
		if other.Value != raw.Value || other.Shndx != raw.Shndx || !lib.provides(i, "") {
			continue
		}
		alias := l.intern(lib.names.At(other.Name))
		if alias.kind == undefined {
			l.bindImport(alias, sym.source, i)
			alias.flags |= preemptible
		}
		if alias.kind == imported && alias.source == sym.source {
			alias.section = space
			alias.need(needsImport)
		}
	}
}

func (l *linker) buildPLT() {
	// Resolvers of indirect functions run last, since they may call imports.
	slices.SortStableFunc(l.pltSymbols, func(a, b *symbol) int {
		return cmp.Compare(b.flags&preemptible, a.flags&preemptible)
	})
	for i, sym := range l.pltSymbols {
		sym.slots.plt = uint32(i)
	}
	count := len(l.pltSymbols)
	l.gotPLT = l.addSection(".got.plt", elf.SHT_PROGBITS, flagsData, wordSize, wordSize*(int(l.abi.ReservedPLTSlots)+count))
	l.gotPLT.fill = l.writePLTSlots
	if count == 0 {
		return
	}
	l.plt = l.addSection(".plt", elf.SHT_PROGBITS, flagsCode, 16, int(l.abi.PLTHeaderSize)+count*int(l.abi.PLTEntrySize))
	l.plt.fill = l.writePLT
	l.plt.out.entrySize = l.abi.PLTEntrySize
	l.relaPLT = l.addRelocSection(".rela.plt", count, l.writePLTRelocs)
	l.relaPLT.out.infoSection = l.gotPLT.out
	l.relaPLT.out.flags |= elf.SHF_INFO_LINK
}

func (l *linker) addRelocSection(name string, count int, fill func([]byte)) *section {
	s := l.addSection(name, elf.SHT_RELA, elf.SHF_ALLOC, wordSize, count*elffile.RelaSize)
	s.fill, s.out.entrySize = fill, elffile.RelaSize
	return s
}

func (l *linker) pltEntry(index uint32) psabi.PLTEntry {
	return psabi.PLTEntry{
		Index:  index,
		Addr:   l.plt.addr() + l.abi.PLTHeaderSize + uint64(index)*l.abi.PLTEntrySize,
		Slot:   l.gotPLT.addr() + wordSize*(l.abi.ReservedPLTSlots+uint64(index)),
		Header: l.plt.addr(),
	}
}

func (l *linker) slotAddr(index uint32) uint64 { return l.got.addr() + wordSize*uint64(index) }

// valueOf returns one of a symbol's values, plus an addend.
func (l *linker) valueOf(sym *symbol, kind valueKind, addend int64) uint64 {
	addr := sym.addr + uint64(addend)
	switch {
	case sym.section == nil:
		return addr
	case kind == valueModuleOffset:
		return addr - l.tlsStart
	case kind == valueThreadOffset:
		return addr - l.threadPointer
	case sym.typ == typeSection && sym.section.pieces != nil: // the addend chooses the piece
		return sym.section.addrOf(sym.value + uint64(addend))
	}
	return addr
}

func (l *linker) writeGOT(buf []byte) {
	words := elffile.Table[uint64](buf)
	for i, word := range l.gotWords {
		if word.symbol != nil {
			words[i] = l.valueOf(word.symbol, word.value, 0)
		}
	}
}

func (l *linker) writePLT(buf []byte) {
	l.target.WritePLTHeader(buf, l.plt.addr(), l.gotPLT.addr())
	for i := range uint32(len(l.pltSymbols)) {
		entry := l.pltEntry(i)
		l.target.WritePLTEntry(buf[entry.Addr-entry.Header:], entry)
	}
}

func (l *linker) writePLTSlots(buf []byte) {
	words := elffile.Table[uint64](buf)
	if l.dynamic != nil {
		words[0] = l.dynamic.addr()
	}
	for i := range uint32(len(l.pltSymbols)) {
		words[l.abi.ReservedPLTSlots+uint64(i)] = l.target.UnboundSlot(l.pltEntry(i))
	}
}

func (l *linker) writePLTRelocs(buf []byte) {
	relocs := elffile.Table[psabi.Rela](buf)
	for i, sym := range l.pltSymbols {
		slot := l.pltEntry(uint32(i)).Slot
		if sym.is(preemptible) {
			relocs[i] = psabi.Rela{Offset: slot, Type: l.abi.Dynamic.JumpSlot, Symbol: sym.index}
		} else {
			relocs[i] = psabi.Rela{Offset: slot, Type: l.abi.Dynamic.IndirectRelative, Addend: int64(sym.definedAddr())}
		}
	}
}

// writeDynamicRelocs puts the relative relocations first, where the dynamic
// linker has a fast loop for them, and groups the others by symbol, so that it
// looks each up once.
func (l *linker) writeDynamicRelocs(buf []byte) {
	relocs := elffile.Table[psabi.Rela](buf)
	relative, others := relocs[:0], relocs[l.relativeCount:l.relativeCount]
	for _, reloc := range l.dynamicRelocs {
		rela := psabi.Rela{Offset: reloc.section.addr() + reloc.offset, Type: reloc.typ, Addend: reloc.addend}
		if reloc.symbol.is(preemptible) {
			rela.Symbol = reloc.symbol.index
		} else {
			rela.Addend = int64(l.valueOf(reloc.symbol, reloc.value, reloc.addend))
		}
		if reloc.typ == l.abi.Dynamic.Relative {
			relative = append(relative, rela)
		} else {
			others = append(others, rela)
		}
	}
	slices.SortFunc(others, func(a, b psabi.Rela) int {
		return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Offset, b.Offset))
	})
}
