// The tables that the dynamic linker reads: symbols, their hash tables,
// and the dynamic section that leads to them all.

package link

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"
	"strings"

	"lucc/internal/link/elffile"
)

type dynamicTables struct {
	dynamicSymbols []*symbol // from index 1 on
	dynamicNames   elffile.Strings
	entries        []dynamicEntry

	dynamic, interp, dynsym *section
}

// A dynamicEntry is an entry of the dynamic section. Its value is the address
// of section or of symbol, if either is set.
type dynamicEntry struct {
	tag     elf.DynTag
	value   uint64
	section *outputSection
	isSize  bool // of section
	symbol  *symbol
}

func (l *linker) addEntry(tag elf.DynTag, value uint64) {
	l.entries = append(l.entries, dynamicEntry{tag: tag, value: value})
}

func (l *linker) addNameEntry(tag elf.DynTag, name string) {
	l.addEntry(tag, uint64(l.dynamicNames.Add(name)))
}

// addSectionEntry adds the address of a section and, unless sizeTag is zero, its size.
func (l *linker) addSectionEntry(out *outputSection, tag, sizeTag elf.DynTag) {
	if out == nil {
		return
	}
	l.entries = append(l.entries, dynamicEntry{tag: tag, section: out})
	if sizeTag != elf.DT_NULL {
		l.entries = append(l.entries, dynamicEntry{tag: sizeTag, section: out, isSize: true})
	}
}

func (l *linker) buildDynamicTables() {
	if !l.isDynamic() {
		return
	}
	if !l.noInterpreter && !l.shared {
		l.interp = l.addTable(".interp", elf.SHT_PROGBITS, 1, []byte(cmp.Or(l.interpreter, l.abi.Interpreter)+"\x00"))
	}
	l.dynamicNames = make(elffile.Strings, 1, 512)
	l.addNameEntries()
	l.buildDynamicSymbols()
	needsNames := append(l.buildVersionTables(), l.dynsym.out)
	names := l.addTable(".dynstr", elf.SHT_STRTAB, 1, l.dynamicNames).out
	l.addSectionEntry(names, elf.DT_STRTAB, elf.DT_STRSZ)
	l.addStartupEntries()
	l.addRelocEntries()
	l.addFlagEntries()

	l.dynamic = l.addSection(".dynamic", elf.SHT_DYNAMIC, flagsData, wordSize, (len(l.entries)+1)*elffile.DynamicSize)
	l.dynamic.fill, l.dynamic.out.entrySize = l.writeDynamic, elffile.DynamicSize
	for _, out := range append(needsNames, l.dynamic.out) {
		out.link = names
	}
}

func (l *linker) addNameEntries() {
	for _, lib := range l.libraries {
		if lib.needed {
			l.addNameEntry(elf.DT_NEEDED, lib.soname)
		}
	}
	if l.soname != "" {
		l.addNameEntry(elf.DT_SONAME, l.soname)
	}
	if len(l.runPaths) > 0 {
		tag := elf.DT_RUNPATH
		if l.oldDynamicTags {
			tag = elf.DT_RPATH
		}
		l.addNameEntry(tag, strings.Join(l.runPaths, ":"))
	}
}

func (l *linker) addStartupEntries() {
	addFunction := func(tag elf.DynTag, name string) {
		if sym := l.byName[name]; sym != nil && sym.kind == defined {
			l.entries = append(l.entries, dynamicEntry{tag: tag, symbol: sym})
		}
	}
	addFunction(elf.DT_INIT, l.initName)
	addFunction(elf.DT_FINI, l.finiName)
	l.addSectionEntry(l.findOutput(".preinit_array"), elf.DT_PREINIT_ARRAY, elf.DT_PREINIT_ARRAYSZ)
	l.addSectionEntry(l.findOutput(".init_array"), elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ)
	l.addSectionEntry(l.findOutput(".fini_array"), elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ)
	if !l.shared {
		l.addEntry(elf.DT_DEBUG, 0)
	}
}

func (l *linker) addRelocEntries() {
	l.addSectionEntry(l.gotPLT.out, elf.DT_PLTGOT, elf.DT_NULL)
	if l.relaDyn != nil {
		l.relaDyn.out.link = l.dynsym.out
		l.addSectionEntry(l.relaDyn.out, elf.DT_RELA, elf.DT_RELASZ)
		l.addEntry(elf.DT_RELAENT, elffile.RelaSize)
		l.addEntry(elf.DT_RELACOUNT, uint64(l.relativeCount))
	}
	if l.relaPLT != nil {
		l.relaPLT.out.link = l.dynsym.out
		l.addSectionEntry(l.relaPLT.out, elf.DT_JMPREL, elf.DT_PLTRELSZ)
		l.addEntry(elf.DT_PLTREL, uint64(elf.DT_RELA))
	}
}

func (l *linker) bindsNow() bool { return elf.DynFlag(l.flags)&elf.DF_BIND_NOW != 0 }

func (l *linker) addFlagEntries() {
	flags, flags1 := elf.DynFlag(l.flags), elf.DynFlag1(l.flags1)
	if l.textReloc {
		flags |= elf.DF_TEXTREL
		l.addEntry(elf.DT_TEXTREL, 0)
	}
	if l.staticTLS {
		flags |= elf.DF_STATIC_TLS
	}
	if l.shared && l.symbolic == symbolicAll && len(l.exportPatterns) == 0 {
		flags |= elf.DF_SYMBOLIC
	}
	if l.bindsNow() {
		flags1 |= elf.DF_1_NOW
	}
	if flags&elf.DF_ORIGIN != 0 {
		flags1 |= elf.DF_1_ORIGIN
	}
	if l.pie {
		flags1 |= elf.DF_1_PIE
	}
	if flags != 0 {
		l.addEntry(elf.DT_FLAGS, uint64(flags))
	}
	if flags1 != 0 {
		l.addEntry(elf.DT_FLAGS_1, uint64(flags1))
	}
}

func (l *linker) writeDynamic(buf []byte) {
	table := elffile.Table[elf.Dyn64](buf)
	for i, entry := range l.entries {
		switch {
		case entry.symbol != nil:
			entry.value = entry.symbol.addr
		case entry.isSize:
			entry.value = entry.section.size
		case entry.section != nil:
			entry.value = entry.section.addr
		}
		table[i] = elf.Dyn64{Tag: int64(entry.tag), Val: entry.value}
	}
}

// A hashedSymbol is a dynamic symbol that other modules can find.
type hashedSymbol struct {
	symbol       *symbol
	hash, bucket uint32
}

func (l *linker) buildDynamicSymbols() {
	var hashed []hashedSymbol
	for _, sym := range l.globals {
		switch needs := sym.needs.Load(); {
		case sym.is(exported) && (sym.section == nil || sym.section.live),
			sym.kind == imported && (sym.section != nil || needs&needsAddress != 0):
			hashed = append(hashed, hashedSymbol{symbol: sym, hash: gnuHash(sym.baseName())})
		case sym.is(preemptible) && needs != 0:
			l.dynamicSymbols = append(l.dynamicSymbols, sym)
		}
	}
	buckets := uint32(len(hashed)/2 | 1)
	for i := range hashed {
		hashed[i].bucket = hashed[i].hash % buckets
	}
	slices.SortStableFunc(hashed, func(a, b hashedSymbol) int { return cmp.Compare(a.bucket, b.bucket) })
	firstHashed := uint32(1 + len(l.dynamicSymbols))
	for _, h := range hashed {
		l.dynamicSymbols = append(l.dynamicSymbols, h.symbol)
	}

	names := make([]uint32, len(l.dynamicSymbols))
	for i, sym := range l.dynamicSymbols {
		sym.index, names[i] = uint32(i+1), l.dynamicNames.Add(sym.baseName())
	}
	l.dynsym = l.addSection(".dynsym", elf.SHT_DYNSYM, elf.SHF_ALLOC, wordSize, (1+len(names))*elffile.SymbolSize)
	l.dynsym.out.entrySize, l.dynsym.out.info = elffile.SymbolSize, 1
	l.dynsym.fill = func(buf []byte) {
		table := elffile.Table[elf.Sym64](buf)
		for i, sym := range l.dynamicSymbols {
			table[i+1] = l.encodeDynamicSymbol(sym, names[i])
		}
	}
	l.addSectionEntry(l.dynsym.out, elf.DT_SYMTAB, elf.DT_NULL)
	l.addEntry(elf.DT_SYMENT, elffile.SymbolSize)

	if !l.noGNUHash {
		l.addSymbolAnnex(".gnu.hash", elf.SHT_GNU_HASH, elf.DT_GNU_HASH, 0, gnuHashTable(hashed, firstHashed, buckets))
	}
	if l.sysvHash {
		l.addSymbolAnnex(".hash", elf.SHT_HASH, elf.DT_HASH, 4, sysvHashTable(l.dynamicSymbols))
	}
}

// addSymbolAnnex adds a table that goes with the dynamic symbols.
func (l *linker) addSymbolAnnex(name string, typ elf.SectionType, tag elf.DynTag, entrySize uint64, data []byte) {
	out := l.addTable(name, typ, wordSize, data).out
	out.link, out.entrySize = l.dynsym.out, entrySize
	l.addSectionEntry(out, tag, elf.DT_NULL)
}

func (l *linker) encodeDynamicSymbol(sym *symbol, name uint32) elf.Sym64 {
	raw := l.encodeSymbol(sym, name)
	if sym.typ == typeIndirect && !sym.is(preemptible) { // every module must see one address
		raw.Info = raw.Info&0xf0 | typeFunc
		raw.Shndx, raw.Value, raw.Size = uint16(l.plt.out.index), sym.addr, 0
	}
	return raw
}

func gnuHashTable(symbols []hashedSymbol, first, bucketCount uint32) []byte {
	const bloomShift = 26
	bloomWords := uint32(1) << bits.Len(uint(len(symbols)/8)) // 8 to 16 bits a symbol
	words := make([]uint32, 4+2*bloomWords+bucketCount+uint32(len(symbols)))
	copy(words, []uint32{bucketCount, first, bloomWords, bloomShift})
	bloom := elffile.Table[uint64](elffile.Bytes(words[4:]))
	buckets := words[4+2*bloomWords:]
	chains := buckets[bucketCount:]
	for i, sym := range symbols {
		bloom[sym.hash/64%bloomWords] |= bloomBits(sym.hash, bloomShift)
		if buckets[sym.bucket] == 0 {
			buckets[sym.bucket] = first + uint32(i)
		}
		chains[i] = sym.hash &^ 1
		if i+1 == len(symbols) || symbols[i+1].bucket != sym.bucket {
			chains[i] |= 1
		}
	}
	return elffile.Bytes(words)
}

func sysvHash(name string) uint32 {
	var hash uint32
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash&0xf0000000>>24) & 0x0fffffff
	}
	return hash
}

func sysvHashTable(symbols []*symbol) []byte {
	count := uint32(len(symbols) + 1)
	words := make([]uint32, 2+2*count)
	words[0], words[1] = count, count
	buckets, chains := words[2:], words[2+count:]
	for _, sym := range symbols {
		bucket := sysvHash(sym.baseName()) % count
		chains[sym.index], buckets[bucket] = buckets[bucket], sym.index
	}
	return elffile.Bytes(words)
}
