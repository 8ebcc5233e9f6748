// Stripping one ELF file.
//
// What the segments cover stays where it is. The other sections are written
// after it, and whatever holds the number of a section or of a symbol is
// renumbered. A symbol that a relocation or a group names always stays, so a
// stripped object still links.

package strip

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lucc/internal/link/elffile"
	"lucc/internal/link/script"
	"lucc/internal/machine/psabi"
)

// A stripper edits a private copy of a file.
type stripper struct {
	*options
	file     elffile.File
	contents [][]byte // by section
	dropped  []bool
	symtab   uint32 // 0 if there is none
}

// typeAddressSignificance is clang's list of symbol numbers, which is only a hint.
const typeAddressSignificance = 0x6fff4c03

var errCorrupt = errors.New("file is corrupt: it refers to a section or symbol that it does not have")

func (o *options) stripELF(data []byte) ([]byte, error) {
	file, err := elffile.Parse(bytes.Clone(data))
	switch {
	case err != nil:
		return nil, err
	case len(file.Sections) == 0:
		return data, nil
	case len(file.Sections) >= int(elf.SHN_LORESERVE):
		return nil, fmt.Errorf("file has %d sections; the limit is %d", len(file.Sections), elf.SHN_LORESERVE-1)
	}
	s := &stripper{options: o, file: file, symtab: file.Find(elf.SHT_SYMTAB), dropped: make([]bool, len(file.Sections))}
	count := uint32(len(file.Sections))
	for i := range count {
		header := &file.Sections[i]
		if header.Link >= count || infoIsSection(header) && header.Info >= count || file.NamesIndex >= count {
			return nil, errCorrupt
		}
		s.contents = append(s.contents, bytes.Clone(file.Contents(i)))
	}
	s.chooseSections()
	if s.symtab != 0 {
		if err := s.rewriteSymbols(); err != nil {
			return nil, err
		}
	}
	return s.write()
}

func infoIsSection(header *elf.Section64) bool {
	return header.Type == uint32(elf.SHT_RELA) || header.Type == uint32(elf.SHT_REL) || header.Flags&uint64(elf.SHF_INFO_LINK) != 0
}

func isLoaded(header *elf.Section64) bool { return header.Flags&uint64(elf.SHF_ALLOC) != 0 }

func (s *stripper) isObject() bool { return elf.Type(s.file.Header.Type) == elf.ET_REL }

func (s *stripper) chooseSections() {
	for i := uint32(1); i < uint32(len(s.dropped)); i++ {
		header, name := &s.file.Sections[i], s.file.SectionName(i)
		matches := func(p script.Pattern) bool { return p.Match(name) }
		unwanted := s.level >= levelDebug && elffile.IsDebug(name) && !isLoaded(header) ||
			header.Type == typeAddressSignificance || slices.ContainsFunc(s.dropSections, matches)
		s.dropped[i] = unwanted && !slices.ContainsFunc(s.keptSections, matches) &&
			i != s.file.NamesIndex && i != s.symtab && i != s.file.Sections[s.symtab].Link
	}
	for i := range s.file.Sections {
		if header := &s.file.Sections[i]; infoIsSection(header) && s.dropped[header.Info] && !isLoaded(header) {
			s.dropped[i] = true
		}
	}
	for i := range s.file.Sections {
		if words := elffile.Table[uint32](s.contents[i]); s.file.Sections[i].Type == uint32(elf.SHT_GROUP) && len(words) > 0 {
			members := slices.DeleteFunc(words[1:], s.isDropped)
			s.contents[i], s.dropped[i] = s.contents[i][:4+4*len(members)], s.dropped[i] || len(members) == 0
		}
	}
}

func (s *stripper) isDropped(index uint32) bool {
	return index < uint32(len(s.dropped)) && s.dropped[index]
}

// symbolNumbers yields each place that holds the number of a symbol.
func (s *stripper) symbolNumbers(yield func(*uint32) bool) {
	for i := range s.file.Sections {
		header := &s.file.Sections[i]
		if s.dropped[i] || header.Link != s.symtab || isLoaded(header) {
			continue
		}
		switch elf.SectionType(header.Type) {
		case elf.SHT_GROUP:
			if !yield(&header.Info) {
				return
			}
		case elf.SHT_RELA:
			relocs := elffile.Table[psabi.Rela](s.contents[i])
			for j := range relocs {
				if !yield(&relocs[j].Symbol) {
					return
				}
			}
		}
	}
}

func (s *stripper) wantsSymbol(sym *elf.Sym64, name string) bool {
	local := elf.ST_BIND(sym.Info) == elf.STB_LOCAL
	switch {
	case s.isDropped(uint32(sym.Shndx)):
		return false
	case slices.Contains(s.keptSymbols, name):
		return true
	case slices.Contains(s.droppedSymbols, name), s.level == levelAll, s.level == levelUnneeded && !s.isObject():
		return false
	case elf.ST_TYPE(sym.Info) == elf.STT_FILE:
		return s.level < levelDebug
	}
	return !local || s.level < levelLocals && (!s.dropTemporaries || !strings.HasPrefix(name, ".L"))
}

func (s *stripper) rewriteSymbols() error {
	symbols, names := s.file.Symbols(elf.SHT_SYMTAB)
	if s.isObject() && s.file.Find(elf.SHT_REL) != 0 {
		return errors.New("relocations without addends are not supported")
	}
	used := make([]bool, len(symbols))
	for number := range s.symbolNumbers {
		if uint64(*number) >= uint64(len(symbols)) {
			return errCorrupt
		}
		used[*number] = true
	}
	header := &s.file.Sections[s.symtab]
	header.Info = 1
	kept, keptNames := make([]elf.Sym64, 1), elffile.Strings{0}
	newNumbers := make([]uint32, len(symbols))
	for i := 1; i < len(symbols); i++ {
		sym, name := symbols[i], names.At(symbols[i].Name)
		if used[i] && s.isDropped(uint32(sym.Shndx)) {
			return fmt.Errorf("cannot remove %s: a section that stays refers to it", s.file.SectionName(uint32(sym.Shndx)))
		}
		if !used[i] && !s.wantsSymbol(&sym, name) {
			continue
		}
		if name != "" {
			sym.Name = keptNames.Add(name)
		} else {
			sym.Name = 0
		}
		newNumbers[i], kept = uint32(len(kept)), append(kept, sym)
		if elf.ST_BIND(sym.Info) == elf.STB_LOCAL {
			header.Info = uint32(len(kept))
		}
	}
	for number := range s.symbolNumbers {
		*number = newNumbers[*number]
	}
	s.contents[s.symtab], s.contents[header.Link] = elffile.Bytes(kept), keptNames
	if len(kept) == 1 && !s.isObject() {
		s.dropped[s.symtab], s.dropped[header.Link] = true, header.Link != s.file.NamesIndex && header.Link != 0
	}
	return nil
}

// renumberSections returns the new number of each section, having stored it wherever the old one was.
func (s *stripper) renumberSections() []uint32 {
	numbers := make([]uint32, len(s.dropped))
	next := uint32(0)
	for i, dropped := range s.dropped {
		if !dropped {
			numbers[i] = next
			next++
		}
	}
	renumber := func(index uint32) uint32 {
		if index >= uint32(len(numbers)) { // special, such as that of absolute symbols
			return index
		}
		return numbers[index]
	}
	for i := range s.file.Sections {
		header := &s.file.Sections[i]
		if header.Link = renumber(header.Link); infoIsSection(header) {
			header.Info = renumber(header.Info)
		}
		switch elf.SectionType(header.Type) {
		case elf.SHT_SYMTAB, elf.SHT_DYNSYM:
			symbols := elffile.Table[elf.Sym64](s.contents[i])
			for j := range symbols {
				if old := symbols[j].Shndx; s.isDropped(uint32(old)) {
					symbols[j].Shndx = 1 // zero would make it undefined
				} else {
					symbols[j].Shndx = uint16(renumber(uint32(old)))
				}
			}
		case elf.SHT_GROUP:
			words := elffile.Table[uint32](s.contents[i])
			for j := 1; j < len(words); j++ {
				words[j] = renumber(words[j])
			}
		}
	}
	return numbers
}

// fixedSize returns how much of the file's start must stay as it is.
func (s *stripper) fixedSize() (uint64, error) {
	header, data := s.file.Header, s.file.Data
	size, tableSize := uint64(elffile.HeaderSize), uint64(header.Phnum)*elffile.SegmentSize
	truncated := errors.New("file is truncated: a segment lies beyond its end")
	if !elffile.Within(data, header.Phoff, tableSize) {
		return 0, truncated
	}
	for _, segment := range elffile.Table[elf.Prog64](data[header.Phoff:][:tableSize]) {
		if segment.Filesz == 0 {
			continue
		}
		if !elffile.Within(data, segment.Off, segment.Filesz) {
			return 0, truncated
		}
		size = max(size, header.Phoff+tableSize, segment.Off+segment.Filesz)
	}
	return size, nil
}

func (s *stripper) write() ([]byte, error) {
	fixed, err := s.fixedSize()
	if err != nil {
		return nil, err
	}
	// One table may hold the names of both symbols and sections.
	names := elffile.Strings{0}
	if s.symtab != 0 && s.file.Sections[s.symtab].Link == s.file.NamesIndex {
		names = s.contents[s.file.NamesIndex]
	}
	newNames := make([]uint32, len(s.dropped))
	for i := uint32(1); i < uint32(len(s.dropped)); i++ {
		if !s.dropped[i] {
			newNames[i] = names.Add(s.file.SectionName(i))
		}
	}
	s.contents[s.file.NamesIndex] = names
	numbers := s.renumberSections()

	out := bytes.Clone(s.file.Data[:fixed])
	pad := func(align uint64) {
		out = append(out, make([]byte, -uint64(len(out))&(min(max(align, 1), 4096)-1))...)
	}
	headers := make([]elf.Section64, 1)
	for i := 1; i < len(s.dropped); i++ {
		header := s.file.Sections[i]
		switch {
		case s.dropped[i]:
			continue
		case isLoaded(&header) && !s.isObject():
			copy(out[min(header.Off, fixed):fixed], s.contents[i])
		case elffile.HasContents(&header):
			pad(header.Addralign)
			header.Off, header.Size = uint64(len(out)), uint64(len(s.contents[i]))
			out = append(out, s.contents[i]...)
		default:
			header.Off = uint64(len(out))
		}
		header.Name = newNames[i]
		headers = append(headers, header)
	}
	pad(8)
	header := &elffile.Table[elf.Header64](out)[0]
	header.Shoff, header.Shnum, header.Shstrndx = uint64(len(out)), uint16(len(headers)), uint16(numbers[s.file.NamesIndex])
	return append(out, elffile.Bytes(headers)...), nil
}
