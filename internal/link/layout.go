// Addresses and file offsets.
//
// Sections are sorted by rank, and a new segment starts wherever permissions
// change: read-only data with the headers, then code, then writable data,
// whose first pages become read-only after relocation. No page of the file is
// mapped with two permissions, so no data is executable.

package link

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"

	"lucc/internal/link/elffile"
)

type layout struct {
	outputs      []*outputSection // in the end, in the order of the file
	outputsByKey map[outputKey]*outputSection
	loaded       []*outputSection // those of outputs that take memory
	listed       []*outputSection // those that have a header, from index 1 on
	marked       []markedSymbol
	segments     []elf.Prog64

	base                    uint64
	tlsStart, threadPointer uint64
	entryAddr               uint64
	sectionNames            *section
	sectionTable            uint64 // its offset
	buildIDNote             *section
}

// A rank orders the sections of the output.
type rank uint8

const (
	rankInterpreter rank = iota
	rankNote
	rankDynamicTable
	rankDynamicRelocs
	rankPLTRelocs
	rankReadOnly
	rankCode
	rankTLSData
	rankTLSZero
	rankRelro
	rankData
	rankZero
	rankLargeData
	rankLargeZero
	rankUnloaded
)

func (l *linker) rankOf(out *outputSection) rank {
	zero := out.typ == elf.SHT_NOBITS
	pick := func(ifZero, otherwise rank) rank {
		if zero {
			return ifZero
		}
		return otherwise
	}
	switch {
	case !out.has(elf.SHF_ALLOC) || l.relocatable:
		return rankUnloaded
	case out.has(elf.SHF_TLS):
		return pick(rankTLSZero, rankTLSData)
	case out.has(l.abi.LargeFlag):
		return pick(rankLargeZero, rankLargeData)
	case out.has(elf.SHF_WRITE):
		if hasWord(".preinit_array .init_array .fini_array .ctors .dtors .jcr .data.rel.ro .dynamic .got", out.name) ||
			out.name == ".got.plt" && l.bindsNow() {
			return pick(rankZero, rankRelro)
		}
		return pick(rankZero, rankData)
	case out.has(elf.SHF_EXECINSTR):
		return rankCode
	case out.name == ".interp":
		return rankInterpreter
	case out.typ == elf.SHT_NOTE:
		return rankNote
	case out.name == ".rela.plt":
		return rankPLTRelocs
	case out.typ == elf.SHT_RELA:
		return rankDynamicRelocs
	case out.typ != elf.SHT_PROGBITS && !zero:
		return rankDynamicTable
	}
	return rankReadOnly
}

func (r rank) isRelro() bool { return r >= rankTLSData && r <= rankRelro }

func (l *linker) assignAddresses() {
	l.sortOutputs()
	offset := uint64(elffile.HeaderSize)
	if !l.relocatable {
		// The number of segments decides where the first section goes, and does not depend on it.
		l.placeSegments(0)
		offset = l.placeSegments(elffile.HeaderSize + uint64(len(l.segments))*elffile.SegmentSize)
	}
	for _, out := range l.outputs {
		if out.rank == rankUnloaded {
			out.offset = elffile.AlignUp(offset, min(out.align, l.abi.PageSize))
			if offset = out.offset; out.typ != elf.SHT_NOBITS {
				offset += out.size
			}
		}
	}
	l.sectionTable = elffile.AlignUp(offset, wordSize)
	if l.sectionTable > maxFileSize {
		l.errorf("the output would have %d bytes; the limit is %d", l.sectionTable, uint64(maxFileSize))
	}
	l.placeMarkers()
	l.resolveAddresses()
	l.findEntry()
}

const maxFileSize = 1 << 35

// sortOutputs puts the sections in order, and numbers and names them.
func (l *linker) sortOutputs() {
	l.sectionNames = l.addSection(".shstrtab", elf.SHT_STRTAB, 0, 1, 1)
	l.sectionNames.out.place()
	for _, out := range l.outputs {
		out.rank = l.rankOf(out)
		if out.rank <= rankCode && out.typ == elf.SHT_NOBITS { // a loader zeroes only writable memory
			out.typ = elf.SHT_PROGBITS
		}
	}
	slices.SortStableFunc(l.outputs, func(a, b *outputSection) int { return cmp.Compare(a.rank, b.rank) })
	names := elffile.Strings{0}
	for _, out := range l.outputs {
		if out.size > 0 || l.relocatable {
			l.listed = append(l.listed, out)
			names.Add(out.name)
			if out.rank != rankUnloaded {
				l.loaded = append(l.loaded, out)
			}
		}
		out.index = uint32(max(len(l.listed), 1)) // symbols of an empty section count to its neighbour
	}
	if len(l.listed) >= int(elf.SHN_LORESERVE)-1 {
		l.errorf("the output would have %d sections; the limit is %d", len(l.listed), elf.SHN_LORESERVE-2)
	}
	l.sectionNames.data, l.sectionNames.size = names, uint64(len(names))
	l.sectionNames.out.place()
}

func permissions(out *outputSection) uint32 {
	flags := elf.PF_R
	if out.has(elf.SHF_WRITE | elf.SHF_TLS) {
		flags |= elf.PF_W
	}
	if out.has(elf.SHF_EXECINSTR) {
		flags |= elf.PF_X
	}
	return uint32(flags)
}

// placeSegments lays out the loaded sections after so many bytes of headers,
// and returns the offset at which they end.
func (l *linker) placeSegments(headers uint64) uint64 {
	l.base = l.abi.ImageBase
	if l.imageBase != nil {
		l.base = *l.imageBase &^ (l.pageSize - 1)
	} else if l.positionIndependent() {
		l.base = 0
	}
	l.alignTLS()
	loads := []elf.Prog64{l.newLoad(uint32(elf.PF_R), 0, l.base)}
	load := &loads[0]
	load.Filesz, load.Memsz = headers, headers
	var tlsEnd uint64
	inRelro := false
	for _, out := range l.outputs {
		end := load.Vaddr + load.Memsz
		switch {
		case out.rank == rankUnloaded:
			continue
		case out.size == 0:
			out.addr, out.offset = end, load.Off+load.Filesz
			continue
		case permissions(out) != load.Flags || load.Memsz > load.Filesz && out.typ != elf.SHT_NOBITS:
			offset := elffile.AlignUp(load.Off+load.Filesz, l.abi.PageSize)
			end = elffile.AlignUp(end, l.pageSize) + offset%l.pageSize
			loads = append(loads, l.newLoad(permissions(out), offset, end))
			load = &loads[len(loads)-1]
		case inRelro && !out.rank.isRelro():
			end = elffile.AlignUp(end, l.pageSize)
		}
		inRelro = out.rank.isRelro() && !l.noRelro
		if out.rank == rankTLSZero {
			end = max(end, tlsEnd)
		}
		out.addr = elffile.AlignUp(end, out.align)
		out.offset = load.Off + out.addr - load.Vaddr
		load.Align = max(load.Align, out.align)
		if out.rank == rankTLSZero { // each thread has its own; the image needs no room
			tlsEnd = out.end()
			continue
		}
		if load.Memsz = out.end() - load.Vaddr; out.typ != elf.SHT_NOBITS {
			load.Filesz = load.Memsz
		}
	}
	if inRelro { // the last page is protected whole, so it must be mapped whole
		load.Memsz = elffile.AlignUp(load.Vaddr+load.Memsz, l.pageSize) - load.Vaddr
	}
	l.listSegments(loads, headers)
	return load.Off + load.Filesz
}

func (l *linker) newLoad(flags uint32, offset, addr uint64) elf.Prog64 {
	return elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: flags, Off: offset, Vaddr: addr, Paddr: addr, Align: l.pageSize}
}

// alignTLS aligns the start of the TLS template as its strictest part needs.
func (l *linker) alignTLS() {
	tls := l.loadedIn(rankTLSData, rankTLSZero)
	for _, out := range tls {
		tls[0].align = max(tls[0].align, out.align)
	}
}

// loadedIn returns the sections whose ranks lie in a range.
func (l *linker) loadedIn(first, last rank) []*outputSection {
	byRank := func(out *outputSection, r rank) int { return cmp.Compare(out.rank, r) }
	start, _ := slices.BinarySearchFunc(l.loaded, first, byRank)
	end, _ := slices.BinarySearchFunc(l.loaded, last+1, byRank)
	return l.loaded[start:end]
}

// addSegment adds a segment that spans some sections.
func (l *linker) addSegment(typ elf.ProgType, flags elf.ProgFlag, sections ...*outputSection) *elf.Prog64 {
	first := sections[0]
	segment := elf.Prog64{Type: uint32(typ), Flags: uint32(flags), Off: first.offset, Vaddr: first.addr, Paddr: first.addr, Align: first.align}
	for _, out := range sections {
		if segment.Memsz = out.end() - first.addr; out.typ != elf.SHT_NOBITS {
			segment.Filesz = segment.Memsz
		}
	}
	l.segments = append(l.segments, segment)
	return &l.segments[len(l.segments)-1]
}

func (l *linker) listSegments(loads []elf.Prog64, headers uint64) {
	l.segments = l.segments[:0]
	if !l.shared {
		l.addSegment(elf.PT_PHDR, elf.PF_R, &outputSection{
			offset: elffile.HeaderSize, addr: l.base + elffile.HeaderSize, size: headers - elffile.HeaderSize, align: wordSize,
		})
	}
	if l.interp != nil {
		l.addSegment(elf.PT_INTERP, elf.PF_R, l.interp.out)
	}
	for _, load := range loads {
		// A loader honours the largest alignment for the image as a whole, and wants each
		// segment's offset and address to agree in the bits below its own.
		for (load.Vaddr-load.Off)%load.Align != 0 {
			load.Align /= 2
		}
		l.segments = append(l.segments, load)
	}
	if l.dynamic != nil {
		l.addSegment(elf.PT_DYNAMIC, elf.PF_R|elf.PF_W, l.dynamic.out)
	}
	for _, note := range l.loadedIn(rankNote, rankNote) {
		l.addSegment(elf.PT_NOTE, elf.PF_R, note)
	}
	if tls := l.loadedIn(rankTLSData, rankTLSZero); len(tls) > 0 {
		segment := l.addSegment(elf.PT_TLS, elf.PF_R, tls...)
		l.tlsStart, l.threadPointer = segment.Vaddr, l.target.ThreadPointer(segment.Vaddr, segment.Memsz, segment.Align)
	}
	if l.frameHeader != nil {
		l.addSegment(elf.PT_GNU_EH_FRAME, elf.PF_R, l.frameHeader.out)
	}
	stack := elf.Prog64{Type: uint32(elf.PT_GNU_STACK), Flags: uint32(elf.PF_R | elf.PF_W), Memsz: l.stackSize, Align: 16}
	if l.execStack == allow {
		stack.Flags |= uint32(elf.PF_X)
	}
	l.segments = append(l.segments, stack)
	if relro := slices.Concat(l.loadedIn(rankTLSData, rankTLSData), l.loadedIn(rankRelro, rankRelro)); len(relro) > 0 && !l.noRelro {
		segment := l.addSegment(elf.PT_GNU_RELRO, elf.PF_R, relro...)
		segment.Memsz = elffile.AlignUp(segment.Vaddr+segment.Memsz, l.pageSize) - segment.Vaddr
		segment.Align = 1
	}
}

// definedAddr returns the address of a symbol's definition in the output, or 0.
func (s *symbol) definedAddr() uint64 {
	switch home := s.section; {
	case home == nil && s.kind == defined:
		return s.value
	case home == nil:
		return 0
	case s.kind == imported: // copied
		return home.addr()
	case home.live:
		return home.addrOf(s.value)
	}
	return 0
}

func (l *linker) resolveAddresses() {
	l.eachObject(func(o *object) {
		for i := range o.locals {
			sym := &o.locals[i]
			if sym.section != nil && sym.section.discarded && sym.section.partner != nil {
				sym.section = sym.section.partner
			}
			sym.addr = sym.definedAddr()
		}
	})
	for _, sym := range l.globals {
		sym.addr = sym.definedAddr()
	}
	for i, sym := range l.pltSymbols {
		if !sym.is(preemptible) || sym.needs.Load()&needsAddress != 0 {
			sym.addr = l.pltEntry(uint32(i)).Addr
		}
	}
}

func (l *linker) findEntry() {
	if sym := l.byName[l.entryName()]; sym != nil && sym.kind == defined {
		l.entryAddr = sym.addr
	} else if addr, err := strconv.ParseUint(l.entry, 0, 64); err == nil {
		l.entryAddr = addr
	} else if !l.relocatable && (l.entry != "" || !l.shared) {
		if text := l.findOutput(".text"); text != nil {
			l.entryAddr = text.addr
		}
		l.warnf("cannot find entry symbol '%s'; defaulting to %#x", l.entryName(), l.entryAddr)
	}
}
