// Unwind tables.
//
// An .eh_frame section is a list of records: a CIE holds what many functions
// share, and an FDE describes one function. The output keeps the FDEs of live
// functions and one copy of each CIE, and gets an index, sorted by address,
// through which an unwinder finds them.

package link

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"

	"lucc/internal/link/elffile"
	"lucc/internal/machine/psabi"
)

const frameName = ".eh_frame"

// A frameSection is an input's .eh_frame, split into records.
type frameSection struct {
	section *section
	records []frameRecord
}

type frameRecord struct {
	start, end           uint32 // in the section
	firstReloc, endReloc uint32
	cie                  int32 // the index of an FDE's CIE; -1 for a CIE
	offset               int32 // of a CIE in the output; -1 until it is placed
}

type frameState struct {
	frameIndex  []frameEntry
	frameHeader *section
}

// A frameEntry is an FDE that is in the output.
type frameEntry struct {
	function *symbol
	addend   int64
	offset   uint32
}

func (f *frameSection) relocsOf(r *frameRecord) []psabi.Rela {
	return f.section.relocs[r.firstReloc:r.endReloc]
}

// function returns the section that an FDE describes, or nil.
func (f *frameSection) function(r *frameRecord) *section {
	relocs := f.relocsOf(r)
	if r.cie < 0 || len(relocs) == 0 || relocs[0].Offset != uint64(r.start)+8 {
		return nil
	}
	o := f.section.file
	if sym := o.symbols[relocs[0].Symbol]; sym.file == o {
		return sym.section
	}
	return nil
}

func (l *linker) splitFrames() {
	l.eachObject(func(o *object) {
		for _, s := range o.sections {
			if s == nil || !s.live || s.name != frameName {
				continue
			}
			records, err := splitRecords(s)
			if err != nil {
				l.errorf("%s: %v", o.name, err)
			}
			o.frames = append(o.frames, frameSection{s, records})
		}
	})
}

func splitRecords(s *section) ([]frameRecord, error) {
	byOffset := func(a, b psabi.Rela) int { return cmp.Compare(a.Offset, b.Offset) }
	if !slices.IsSortedFunc(s.relocs, byOffset) {
		s.relocs = slices.SortedStableFunc(slices.Values(s.relocs), byOffset)
	}
	records := make([]frameRecord, 0, len(s.relocs)+1)
	var start, reloc uint32
	for elffile.Within(s.data, uint64(start), 8) {
		length := binary.LittleEndian.Uint32(s.data[start:])
		if length == 0 { // a terminator; the output gets its own
			start += 4
			continue
		}
		if length < 4 || !elffile.Within(s.data, uint64(start)+4, uint64(length)) {
			return nil, corrupt("the record at %s+%#x has length %d", s.name, start, length)
		}
		r := frameRecord{start: start, end: start + 4 + length, firstReloc: reloc, cie: -1, offset: -1}
		for ; int(reloc) < len(s.relocs) && s.relocs[reloc].Offset < uint64(r.end); reloc++ {
			if uint64(s.relocs[reloc].Symbol) >= uint64(len(s.file.symbols)) {
				return nil, corrupt("a relocation in %s has no symbol", s.name)
			}
		}
		r.endReloc = reloc
		if back := binary.LittleEndian.Uint32(s.data[start+4:]); back != 0 {
			cie, ok := slices.BinarySearchFunc(records, start+4-back, func(r frameRecord, start uint32) int {
				return cmp.Compare(r.start, start)
			})
			if !ok || records[cie].cie >= 0 {
				return nil, corrupt("the FDE at %s+%#x has no CIE", s.name, start)
			}
			r.cie = int32(cie)
		}
		records = append(records, r)
		start = r.end
	}
	return records, nil
}

// pruneFrames rewrites each .eh_frame to hold only what the output needs.
// After it they are ordinary sections, which lie end to end.
func (l *linker) pruneFrames() {
	cies := map[string]int32{} // those without relocations, by contents
	var size uint32
	for _, o := range l.objects {
		for i := range o.frames {
			size += l.pruneFrameSection(&o.frames[i], size, cies)
		}
	}
}

// pruneFrameSection rewrites a section that will lie at base, and returns its size.
func (l *linker) pruneFrameSection(f *frameSection, base uint32, cies map[string]int32) uint32 {
	s := f.section
	data := make([]byte, 0, len(s.data))
	relocs := make([]psabi.Rela, 0, len(s.relocs))
	keep := func(r *frameRecord) uint32 {
		start := uint32(len(data))
		data = append(data, s.data[r.start:r.end]...)
		for _, rel := range f.relocsOf(r) {
			rel.Offset += uint64(start) - uint64(r.start)
			relocs = append(relocs, rel)
		}
		return start
	}
	for i := range f.records {
		fde := &f.records[i]
		if function := f.function(fde); function == nil || !function.live {
			continue
		}
		cie := &f.records[fde.cie]
		if cie.offset < 0 {
			text, shareable := elffile.String(s.data[cie.start:cie.end]), cie.firstReloc == cie.endReloc
			offset, seen := cies[text]
			if !seen || !shareable {
				offset = int32(base + keep(cie))
			}
			if cie.offset = offset; shareable {
				cies[text] = offset
			}
		}
		start := keep(fde)
		binary.LittleEndian.PutUint32(data[start+4:], base+start+4-uint32(cie.offset))
		rel := &s.relocs[fde.firstReloc]
		l.frameIndex = append(l.frameIndex, frameEntry{s.file.symbols[rel.Symbol], rel.Addend, base + start})
	}
	s.data, s.relocs, s.size, s.align = data, relocs, uint64(len(data)), 1
	s.typ, s.flags = elf.SHT_PROGBITS, s.flags&elf.SHF_WRITE|elf.SHF_ALLOC
	return uint32(len(data))
}

// buildFrameHeader ends the unwind tables and adds their index.
func (l *linker) buildFrameHeader() {
	if len(l.frameIndex) == 0 {
		return
	}
	terminator := l.addSection(frameName, elf.SHT_PROGBITS, elf.SHF_ALLOC, 1, 4)
	terminator.out.align = 8
	if l.noFrameHeader {
		return
	}
	l.frameHeader = l.addSection(".eh_frame_hdr", elf.SHT_PROGBITS, elf.SHF_ALLOC, 4, 12+8*len(l.frameIndex))
	l.frameHeader.fill = func(buf []byte) { l.writeFrameHeader(buf, terminator.out.addr) }
}

func (l *linker) writeFrameHeader(buf []byte, frames uint64) {
	const (
		version          = 1
		pcRelativeInt32  = 0x1b
		absoluteUint32   = 0x03
		hdrRelativeInt32 = 0x3b
	)
	header := l.frameHeader.addr()
	copy(buf, []byte{version, pcRelativeInt32, absoluteUint32, hdrRelativeInt32})
	binary.LittleEndian.PutUint32(buf[4:], uint32(frames-(header+4)))
	binary.LittleEndian.PutUint32(buf[8:], uint32(len(l.frameIndex)))
	type row struct{ function, fde int32 }
	rows := elffile.Table[row](buf[12:])
	for i, entry := range l.frameIndex {
		function := entry.function.definedAddr() + uint64(entry.addend)
		rows[i] = row{int32(function - header), int32(frames + uint64(entry.offset) - header)}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.function, b.function) })
}
