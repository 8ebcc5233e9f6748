// The ELF writer.
//
// The file is the header, the contents of each section in order, and the
// section headers. Group sections come first, as the format requires; each
// section is followed by its relocations, and the symbol and string tables
// come last.
//
// Cost: linear. Section contents are not copied and holes are not allocated.

package obj

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
)

const (
	headerSize  = 64 // of the file header and of a section header alike
	symbolSize  = 24
	relocSize   = 24
	groupComdat = 1

	// maxFileAlign caps the padding between sections. Linkers read a
	// section's alignment from its header, not from its offset.
	maxFileAlign = 64
)

// An outSection is a section of the output: one of the File's, or a table
// derived from them.
type outSection struct {
	Section    // Relocs is set only in a relocation section
	nameOffset uint32
	link, info uint32
	offset     int64
	size       int64
}

// An image is a File that has been numbered and laid out.
type image struct {
	file         *File
	sections     []outSection
	sectionIndex []uint32 // by SectionID
	symbolIndex  []uint32 // by SymbolID
	symtabIndex  uint32
	headersAt    int64
}

// WriteTo writes the object as ELF.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	im := newImage(f)
	out := bufio.NewWriterSize(w, int(min(im.size(), 64<<10)))
	im.write(out)
	if err := out.Flush(); err != nil {
		return 0, err
	}
	return im.size(), nil
}

// Bytes returns the object as ELF.
func (f *File) Bytes() []byte {
	im := newImage(f)
	out := bytes.NewBuffer(make([]byte, 0, im.size()))
	im.write(out)
	return out.Bytes()
}

func (im *image) size() int64 {
	return im.headersAt + int64(len(im.sections))*headerSize
}

func newImage(f *File) *image {
	im := &image{file: f, sectionIndex: make([]uint32, len(f.Sections))}
	next := uint32(1 + len(f.Groups))
	for id := range f.Sections {
		im.sectionIndex[id] = next
		next++
		if len(f.Sections[id].Relocs) > 0 {
			next++
		}
	}
	im.symtabIndex = next
	im.sections = make([]outSection, next, next+4)
	im.addSymbolTables()
	im.addContents()
	im.addGroups()
	im.addSectionNames()

	offset := int64(headerSize)
	for i := 1; i < len(im.sections); i++ {
		s := &im.sections[i]
		s.offset = alignUp(offset, int64(min(max(s.Align, 1), maxFileAlign)))
		s.size = s.Size() + int64(len(s.Relocs))*relocSize
		offset = s.offset
		if s.Type != elf.SHT_NOBITS {
			offset += s.size
		}
	}
	im.headersAt = alignUp(offset, 8)
	return im
}

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func (im *image) addContents() {
	for id, s := range im.file.Sections {
		index := im.sectionIndex[id]
		if len(s.Relocs) > 0 {
			im.sections[index+1] = outSection{
				Name: ".rela" + s.Name, Type: elf.SHT_RELA, Flags: elf.SHF_INFO_LINK,
				Align: 8, EntrySize: relocSize, Relocs: s.Relocs,
				link: im.symtabIndex, info: index,
			}
		}
		s.Relocs = nil
		im.sections[index].Section = s
		if s.Flags&elf.SHF_LINK_ORDER != 0 && s.Link >= 0 {
			im.sections[index].link = im.sectionIndex[s.Link]
		}
	}
}

func (im *image) addGroups() {
	for i, group := range im.file.Groups {
		var flags uint32
		if group.Comdat {
			flags = groupComdat
		}
		data := binary.LittleEndian.AppendUint32(nil, flags)
		addMember := func(index uint32) {
			im.sections[index].Flags |= elf.SHF_GROUP
			data = binary.LittleEndian.AppendUint32(data, index)
		}
		for _, id := range group.Sections {
			addMember(im.sectionIndex[id])
			if len(im.file.Sections[id].Relocs) > 0 {
				addMember(im.sectionIndex[id] + 1)
			}
		}
		im.sections[1+i] = outSection{
			Name: ".group", Type: elf.SHT_GROUP, Align: 4, EntrySize: 4, Data: data,
			link: im.symtabIndex, info: im.symbolIndex[group.Signature],
		}
	}
}

// addSymbolTables numbers the symbols, locals first, and builds their tables.
func (im *image) addSymbolTables() {
	symbols := im.file.Symbols
	im.symbolIndex = make([]uint32, len(symbols))
	firstGlobal, nameBytes := uint32(1), 1
	for i := range symbols {
		nameBytes += len(symbols[i].Name) + 1
		if symbols[i].Binding == elf.STB_LOCAL {
			firstGlobal++
		}
	}

	table := make([]byte, (1+len(symbols))*symbolSize)
	names := make([]byte, 1, nameBytes)
	var extended []byte // section indices too large for a symbol's 16 bits
	nextLocal, nextGlobal := uint32(1), firstGlobal
	for id := range symbols {
		sym := &symbols[id]
		next := &nextGlobal
		if sym.Binding == elf.STB_LOCAL {
			next = &nextLocal
		}
		index := *next
		*next++
		im.symbolIndex[id] = index

		entry := table[index*symbolSize:]
		if sym.Name != "" {
			binary.LittleEndian.PutUint32(entry, uint32(len(names)))
			names = append(append(names, sym.Name...), 0)
		}
		section := im.indexOf(sym.Section)
		if sym.Section >= 0 && section >= uint32(elf.SHN_LORESERVE) {
			if extended == nil {
				extended = make([]byte, 4*(1+len(symbols)))
			}
			binary.LittleEndian.PutUint32(extended[4*index:], section)
			section = uint32(elf.SHN_XINDEX)
		}
		entry[4] = elf.ST_INFO(sym.Binding, sym.Type)
		entry[5] = byte(sym.Visibility)
		binary.LittleEndian.PutUint16(entry[6:], uint16(section))
		binary.LittleEndian.PutUint64(entry[8:], sym.Value)
		binary.LittleEndian.PutUint64(entry[16:], sym.Size)
	}

	im.sections = append(im.sections, outSection{
		Name: ".symtab", Type: elf.SHT_SYMTAB, Align: 8, EntrySize: symbolSize, Data: table,
		link: im.symtabIndex + 1, info: firstGlobal,
	}, outSection{
		Name: ".strtab", Type: elf.SHT_STRTAB, Align: 1, Data: names,
	})
	if extended != nil {
		im.sections = append(im.sections, outSection{
			Name: ".symtab_shndx", Type: elf.SHT_SYMTAB_SHNDX, Align: 4, EntrySize: 4, Data: extended,
			link: im.symtabIndex,
		})
	}
}

func (im *image) indexOf(id SectionID) uint32 {
	switch id {
	case Undefined:
		return uint32(elf.SHN_UNDEF)
	case Absolute:
		return uint32(elf.SHN_ABS)
	case Common:
		return uint32(elf.SHN_COMMON)
	}
	return im.sectionIndex[id]
}

func (im *image) addSectionNames() {
	im.sections = append(im.sections, outSection{
		Name: ".shstrtab", Type: elf.SHT_STRTAB, Align: 1,
	})
	names := []byte{0}
	for i := 1; i < len(im.sections); i++ {
		im.sections[i].nameOffset = uint32(len(names))
		names = append(append(names, im.sections[i].Name...), 0)
	}
	im.sections[len(im.sections)-1].Data = names
}

// A sink is a buffered writer that keeps its first error for later.
type sink interface {
	io.Writer
	AvailableBuffer() []byte
}

func put(out sink, data []byte) { _, _ = out.Write(data) }

var zeros [4096]byte

func putZeros(out sink, count int64) {
	for ; count > 0; count -= int64(len(zeros)) {
		put(out, zeros[:min(count, int64(len(zeros)))])
	}
}

func (im *image) write(out sink) {
	put(out, im.appendFileHeader(out.AvailableBuffer()))
	offset := int64(headerSize)
	for i := 1; i < len(im.sections); i++ {
		s := &im.sections[i]
		putZeros(out, s.offset-offset)
		offset = s.offset
		if s.Type != elf.SHT_NOBITS {
			im.writeContents(out, &s.Section)
			offset += s.size
		}
	}
	putZeros(out, im.headersAt-offset)
	for i := range im.sections {
		put(out, im.sections[i].appendHeader(out.AvailableBuffer()))
	}
}

func (im *image) writeContents(out sink, s *Section) {
	done := 0
	for _, hole := range s.Holes {
		put(out, s.Data[done:hole.Before])
		putZeros(out, hole.Size)
		done = hole.Before
	}
	put(out, s.Data[done:])

	for _, reloc := range s.Relocs {
		var symbol uint32
		if reloc.Symbol != NoSymbol {
			symbol = im.symbolIndex[reloc.Symbol]
		}
		entry := binary.LittleEndian.AppendUint64(out.AvailableBuffer(), uint64(reloc.Offset))
		entry = binary.LittleEndian.AppendUint64(entry, elf.R_INFO(symbol, reloc.Type))
		put(out, binary.LittleEndian.AppendUint64(entry, uint64(reloc.Addend)))
	}
}

// appendFileHeader appends the ELF header. Counts that outgrow its 16-bit
// fields move to the null section's header.
func (im *image) appendFileHeader(dst []byte) []byte {
	count, namesIndex := len(im.sections), len(im.sections)-1
	if count >= int(elf.SHN_LORESERVE) {
		im.sections[0].size, count = int64(count), 0
	}
	if namesIndex >= int(elf.SHN_LORESERVE) {
		im.sections[0].link, namesIndex = uint32(namesIndex), int(elf.SHN_XINDEX)
	}
	abi := elf.ELFOSABI_NONE
	if im.file.usesGNUExtensions() {
		abi = elf.ELFOSABI_LINUX
	}

	le := binary.LittleEndian
	dst = append(dst, elf.ELFMAG...)
	dst = append(dst, byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT), byte(abi))
	dst = le.AppendUint64(dst, 0) // padding
	dst = le.AppendUint16(dst, uint16(elf.ET_REL))
	dst = le.AppendUint16(dst, uint16(im.file.Machine))
	dst = le.AppendUint32(dst, uint32(elf.EV_CURRENT))
	dst = le.AppendUint64(dst, 0) // entry point
	dst = le.AppendUint64(dst, 0) // program headers
	dst = le.AppendUint64(dst, uint64(im.headersAt))
	dst = le.AppendUint32(dst, im.file.Flags)
	dst = le.AppendUint16(dst, headerSize)
	dst = le.AppendUint32(dst, 0) // size and count of program headers
	dst = le.AppendUint16(dst, headerSize)
	dst = le.AppendUint16(dst, uint16(count))
	return le.AppendUint16(dst, uint16(namesIndex))
}

// usesGNUExtensions reports whether the file holds values whose meaning
// depends on the operating system named in its header.
func (f *File) usesGNUExtensions() bool {
	for i := range f.Symbols {
		if f.Symbols[i].Type == elf.STT_GNU_IFUNC || f.Symbols[i].Binding == BindUnique {
			return true
		}
	}
	for i := range f.Sections {
		if f.Sections[i].Flags&FlagRetain != 0 {
			return true
		}
	}
	return false
}

func (s *outSection) appendHeader(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint32(dst, s.nameOffset)
	dst = le.AppendUint32(dst, uint32(s.Type))
	dst = le.AppendUint64(dst, uint64(s.Flags))
	dst = le.AppendUint64(dst, 0) // address
	dst = le.AppendUint64(dst, uint64(s.offset))
	dst = le.AppendUint64(dst, uint64(s.size))
	dst = le.AppendUint32(dst, s.link)
	dst = le.AppendUint32(dst, s.info)
	dst = le.AppendUint64(dst, s.Align)
	return le.AppendUint64(dst, s.EntrySize)
}
