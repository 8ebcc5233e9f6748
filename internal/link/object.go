// Relocatable objects.
//
// Parsing an object touches nothing that is shared, so it may run on any
// goroutine. Sections and local symbols each take one allocation, and their
// names and contents stay in the mapped file.

package link

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"lucc/internal/link/elffile"
	"lucc/internal/machine/psabi"
)

// An object is a relocatable input.
type object struct {
	name     string
	file     elffile.File
	sections []*section // by ELF index; nil for those that are not linked
	symbols  []*symbol  // by ELF index; the globals are shared among objects
	locals   []symbol
	groups   []comdat

	rawSymbols   []elf.Sym64
	names        elffile.Strings
	wideIndices  []uint32 // for symbols whose section index needs more than 16 bits
	hidesSymbols bool     // from the dynamic symbol table
	wantsExec    bool     // an executable stack

	decoder *elf.File // for compressed sections
	faulty  bool      // the scan has reported an error in it

	frames        []frameSection
	dynamicRelocs []dynamicReloc
	missing       []reference
}

// A comdat is a group of sections of which a link keeps one copy.
type comdat struct {
	file      *object
	signature uint32 // a symbol's index
	flags     uint32
	members   []uint32
	discarded bool
}

// A section is a run of bytes that is placed as a whole: a section of an
// object, or one that the linker makes.
type section struct {
	file   *object // nil if the linker made it
	name   string
	data   []byte
	relocs []psabi.Rela
	// fill, if set, writes the contents into zeroed memory once addresses are known.
	fill   func(buf []byte)
	pieces *pieces // set if equal constants were merged

	out    *outputSection
	offset uint64 // in out
	size   uint64

	// partner is the section that an SHF_LINK_ORDER section describes or, for
	// a discarded section, the copy that was kept.
	partner   *section
	flags     elf.SectionFlag
	typ       elf.SectionType
	align     uint32
	entrySize uint32
	live      bool
	discarded bool // another object's copy of its group was kept
	unreached bool // garbage collection found no use for it
}

func (s *section) addr() uint64 { return s.out.addr + s.offset }

func (s *section) has(flag elf.SectionFlag) bool { return s.flags&flag != 0 }

const (
	flagRetain   elf.SectionFlag = 0x200000
	flagExclude  elf.SectionFlag = 0x80000000
	groupComdat                  = 1
	maxAlignment                 = 1 << 30
	maxSize                      = 1 << 46 // of a section or symbol; sums of these do not wrap
)

func corrupt(format string, args ...any) error {
	return fmt.Errorf("file is corrupt: "+format, args...)
}

func (l *linker) parseObject(name string, data []byte) (*object, error) {
	file, err := l.parseELF(data)
	if err != nil {
		return nil, err
	}
	if elf.Type(file.Header.Type) != elf.ET_REL {
		return nil, errors.New("not a relocatable object")
	}
	o := &object{name: name, file: file}
	if err := o.parseSections(l.stripDebug); err != nil {
		return nil, err
	}
	if err := o.parseSymbols(); err != nil {
		return nil, err
	}
	return o, o.connectSections()
}

// isStructural reports whether sections of a type describe other sections,
// and so are not linked themselves.
func isStructural(typ elf.SectionType) bool {
	switch typ {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_REL, elf.SHT_GROUP, elf.SHT_SYMTAB_SHNDX:
		return true
	}
	return false
}

func (o *object) parseSections(stripDebug bool) error {
	headers := o.file.Sections
	count := 0
	for i := range headers {
		if !isStructural(elf.SectionType(headers[i].Type)) {
			count++
		}
	}
	storage := make([]section, 0, count)
	o.sections = make([]*section, len(headers))
	for i := range uint32(len(headers)) {
		header := &headers[i]
		if isStructural(elf.SectionType(header.Type)) {
			continue
		}
		storage = append(storage, section{
			file: o, name: o.file.SectionName(i), data: o.file.Contents(i), size: header.Size,
			flags: elf.SectionFlag(header.Flags), typ: elf.SectionType(header.Type), entrySize: uint32(header.Entsize),
		})
		s := &storage[len(storage)-1]
		o.sections[i] = s
		s.live = o.isLinked(s) && (!stripDebug || s.has(elf.SHF_ALLOC) || !elffile.IsDebug(s.name))
		align := header.Addralign
		if s.live && (s.has(elf.SHF_COMPRESSED) || strings.HasPrefix(s.name, ".zdebug")) {
			var err error
			if align, err = o.decompress(s, i); err != nil {
				return corrupt("cannot decompress %s: %w", s.name, err)
			}
		}
		if bits.OnesCount64(align) > 1 || align > maxAlignment || s.size > maxSize {
			return corrupt("section %s has size %d and alignment %d", s.name, s.size, align)
		}
		s.align = uint32(max(align, 1))
	}
	return nil
}

// isLinked reports whether a section is more than a message to the linker.
func (o *object) isLinked(s *section) bool {
	switch {
	case s.name == ".note.GNU-stack":
		o.wantsExec = s.has(elf.SHF_EXECINSTR)
		return false
	case s.name == ".note.gnu.property": // promises, such as CET's, that our PLT does not keep
		return false
	case s.name == ".note.gnu.build-id", strings.HasPrefix(s.name, ".gnu.warning"):
		return false
	}
	return !s.has(flagExclude) || s.has(elf.SHF_ALLOC)
}

// decompress replaces the contents of a compressed section, and returns their alignment.
func (o *object) decompress(s *section, index uint32) (uint64, error) {
	var err error
	if o.decoder == nil {
		if o.decoder, err = elf.NewFile(bytes.NewReader(o.file.Data)); err != nil {
			return 0, err
		}
	}
	compressed := o.decoder.Sections[index]
	s.data, err = compressed.Data()
	s.name, s.size = strings.Replace(s.name, ".zdebug", ".debug", 1), uint64(len(s.data))
	s.flags &^= elf.SHF_COMPRESSED
	return compressed.Addralign, err
}

// parseSymbols checks every symbol and makes the local ones.
func (o *object) parseSymbols() error {
	o.rawSymbols, o.names = o.file.Symbols(elf.SHT_SYMTAB)
	if len(o.rawSymbols) == 0 {
		return nil
	}
	if index := o.file.Find(elf.SHT_SYMTAB_SHNDX); index != 0 {
		o.wideIndices = elffile.Table[uint32](o.file.Contents(index))
	}
	firstGlobal := o.file.Sections[o.file.Find(elf.SHT_SYMTAB)].Info
	if firstGlobal == 0 || uint64(firstGlobal) > uint64(len(o.rawSymbols)) {
		return corrupt("its symbol table counts %d locals among %d symbols", firstGlobal, len(o.rawSymbols))
	}
	o.symbols = make([]*symbol, len(o.rawSymbols))
	o.locals = make([]symbol, firstGlobal)
	for i := range o.rawSymbols {
		raw := &o.rawSymbols[i]
		s, ok := o.sectionOf(i)
		if !ok || uint64(raw.Name) >= uint64(len(o.names)) {
			return corrupt("symbol %d has no valid name or section", i)
		}
		if i < len(o.locals) {
			sym := &o.locals[i]
			sym.name = o.names.At(raw.Name)
			sym.define(o, s, raw)
			if sym.typ == typeSection && s != nil {
				sym.name = s.name
			}
			o.symbols[i] = sym
		}
	}
	return nil
}

// sectionOf returns the section of a symbol, which is nil if it is undefined,
// common or absolute.
func (o *object) sectionOf(symbolIndex int) (s *section, ok bool) {
	index := uint64(o.rawSymbols[symbolIndex].Shndx)
	switch special := elf.SectionIndex(index); {
	case special == elf.SHN_UNDEF, special == elf.SHN_ABS, special == elf.SHN_COMMON:
		return nil, true
	case special == elf.SHN_XINDEX && symbolIndex < len(o.wideIndices):
		index = uint64(o.wideIndices[symbolIndex])
	case special >= elf.SHN_LORESERVE:
		return nil, false
	}
	if index >= uint64(len(o.sections)) {
		return nil, false
	}
	return o.sections[index], true
}

func (o *object) section(index uint32) *section {
	if uint64(index) >= uint64(len(o.sections)) {
		return nil
	}
	return o.sections[index]
}

// connectSections follows the headers that tie one section to another.
func (o *object) connectSections() error {
	for i := range uint32(len(o.sections)) {
		header := &o.file.Sections[i]
		switch elf.SectionType(header.Type) {
		case elf.SHT_RELA:
			target := o.section(header.Info)
			if target == nil {
				return corrupt("%s applies to no section", o.file.SectionName(i))
			}
			target.relocs = elffile.Table[psabi.Rela](o.file.Contents(i))
		case elf.SHT_REL:
			return fmt.Errorf("%s holds relocations without addends, which this processor does not use", o.file.SectionName(i))
		case elf.SHT_GROUP:
			words := elffile.Table[uint32](o.file.Contents(i))
			if len(words) == 0 || uint64(header.Info) >= uint64(len(o.rawSymbols)) {
				return corrupt("section group %d has no signature", i)
			}
			o.groups = append(o.groups, comdat{file: o, signature: header.Info, flags: words[0], members: words[1:]})
		default:
			if s := o.sections[i]; s != nil && s.has(elf.SHF_LINK_ORDER) {
				s.partner = o.section(header.Link)
			}
		}
	}
	return nil
}

func (g *comdat) name() string {
	if int(g.signature) < len(g.file.locals) {
		return g.file.locals[g.signature].name
	}
	return g.file.names.At(g.file.rawSymbols[g.signature].Name)
}

// discard drops a group in favour of an earlier copy.
func (g *comdat) discard(kept *comdat) {
	g.discarded = true
	for i, index := range g.members {
		s := g.file.section(index)
		if s == nil {
			continue
		}
		s.live, s.discarded, s.partner = false, true, nil
		// Debug sections of one unit refer to those in a group, as -g3 does for macros.
		if !s.has(elf.SHF_ALLOC) && i < len(kept.members) {
			if twin := kept.file.section(kept.members[i]); twin != nil && twin.name == s.name {
				s.partner = twin
			}
		}
	}
}

// describe names a place for a message, by its function or variable if it has one.
func (s *section) describe(offset uint64) string {
	o := s.file
	for i := range o.rawSymbols {
		raw := &o.rawSymbols[i]
		if home, _ := o.sectionOf(i); home != s || offset-raw.Value >= raw.Size {
			continue
		}
		what := "variable"
		if s.has(elf.SHF_EXECINSTR) {
			what = "function"
		}
		return fmt.Sprintf("%s, in %s '%s'", o.name, what, o.names.At(raw.Name))
	}
	return fmt.Sprintf("%s, at %s+%#x", o.name, s.name, offset)
}
