// Gathering sections into the sections of the output.

package link

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/link/elffile"
)

// An outputSection is a section of the output: its members, one after another.
type outputSection struct {
	name      string
	typ       elf.SectionType
	flags     elf.SectionFlag
	align     uint64
	entrySize uint64
	members   []*section

	// The header's sh_link, and its sh_info as a section or a number.
	link, infoSection *outputSection
	info              uint32

	size, addr, offset uint64
	rank               rank
	index              uint32  // in the section table
	symbol             *symbol // under -r, its section symbol
}

func (out *outputSection) has(flag elf.SectionFlag) bool { return out.flags&flag != 0 }

func (out *outputSection) end() uint64 { return out.addr + out.size }

// An outputKey tells which sections belong together.
type outputKey struct {
	name  string
	flags elf.SectionFlag
	// Under -r, sections stay apart unless a later link could not tell them apart.
	entrySize uint32
	only      *section
}

const (
	flagsCode = elf.SHF_ALLOC | elf.SHF_EXECINSTR
	flagsData = elf.SHF_ALLOC | elf.SHF_WRITE
	flagsPool = elf.SHF_MERGE | elf.SHF_STRINGS
)

// families are the sections that also collect those named FAMILY.SUFFIX.
var families = [...]string{
	".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".tdata", ".tbss", ".gcc_except_table",
	".init_array", ".fini_array", ".ctors", ".dtors", ".ltext", ".lrodata", ".ldata", ".lbss",
	".srodata", ".sdata", ".sbss",
}

func inFamily(name, family string) bool {
	return strings.HasPrefix(name, family) && (len(name) == len(family) || name[len(family)] == '.')
}

func outputName(name string) string {
	for _, family := range families {
		if inFamily(name, family) {
			return family
		}
	}
	return name
}

func (l *linker) keyOf(s *section) outputKey {
	switch {
	case !l.relocatable:
		return outputKey{name: outputName(s.name), flags: s.flags & (elf.SHF_ALLOC | elf.SHF_TLS)}
	case s.has(elf.SHF_GROUP | elf.SHF_LINK_ORDER):
		return outputKey{name: s.name, only: s}
	}
	return outputKey{name: s.name, flags: s.flags, entrySize: s.entrySize}
}

func (l *linker) groupSections() {
	l.outputsByKey = make(map[outputKey]*outputSection, 48)
	for _, o := range l.objects {
		for _, s := range o.sections {
			if s == nil || !s.live {
				continue
			}
			if !l.relocatable {
				convertLegacyConstructors(s)
			} else if s.name == frameName {
				s.align = 4 // padding would read as the end of the table
			}
			l.gather(s, l.keyOf(s))
		}
	}
	if l.relocatable {
		return
	}
	for _, out := range l.outputs {
		switch out.name {
		case ".text":
			sortMembers(out, textTemperature)
		case ".init_array", ".fini_array":
			sortMembers(out, constructorPriority)
		}
	}
}

// gather appends a section to the output section of a key.
func (l *linker) gather(s *section, key outputKey) {
	flags := s.flags
	if !l.relocatable {
		flags &^= elf.SHF_GROUP | elf.SHF_LINK_ORDER | elf.SHF_INFO_LINK | flagRetain
	}
	out := l.outputsByKey[key]
	if out == nil {
		out = &outputSection{name: key.name, typ: s.typ, flags: flags, entrySize: uint64(s.entrySize)}
		l.outputsByKey[key] = out
		l.outputs = append(l.outputs, out)
	}
	if out.flags&flagsPool != flags&flagsPool || out.entrySize != uint64(s.entrySize) {
		out.flags &^= flagsPool
		out.entrySize = 0
	}
	if out.typ == elf.SHT_NOBITS {
		out.typ = s.typ
	}
	out.flags |= flags &^ flagsPool
	out.align = max(out.align, uint64(s.align))
	out.members = append(out.members, s)
	s.out = out
}

// addSection adds a section of the linker's own to the output.
func (l *linker) addSection(name string, typ elf.SectionType, flags elf.SectionFlag, align uint32, size int) *section {
	s := &section{name: name, typ: typ, flags: flags, align: align, size: uint64(size), live: true}
	l.gather(s, l.keyOf(s))
	return s
}

// addTable adds a read-only section whose contents are known.
func (l *linker) addTable(name string, typ elf.SectionType, align uint32, data []byte) *section {
	s := l.addSection(name, typ, elf.SHF_ALLOC, align, len(data))
	s.data = data
	return s
}

func (l *linker) findOutput(name string) *outputSection {
	return l.outputsByKey[outputKey{name: name, flags: elf.SHF_ALLOC}]
}

func sortMembers(out *outputSection, key func(name string) int) {
	slices.SortStableFunc(out.members, func(a, b *section) int { return cmp.Compare(key(a.name), key(b.name)) })
}

// textTemperature keeps the code that rarely runs away from the rest.
func textTemperature(name string) int {
	families := [...]string{".text.unlikely", ".text.exit", ".text.startup", ".text.hot"}
	for i, family := range families {
		if inFamily(name, family) {
			return i
		}
	}
	return len(families)
}

const lowestPriority = 65535

func constructorPriority(name string) int {
	if priority, err := strconv.Atoi(name[strings.LastIndexByte(name, '.')+1:]); err == nil {
		return priority
	}
	return lowestPriority + 1
}

// convertLegacyConstructors turns .ctors and .dtors, which only a crtbegin of
// old would run, into .init_array and .fini_array, whose order is the reverse.
func convertLegacyConstructors(s *section) {
	switch {
	case len(s.relocs) == 0: // such as the list's own end marks
		return
	case inFamily(s.name, ".ctors"):
		s.name, s.typ = ".init_array"+reversePriority(s.name), elf.SHT_INIT_ARRAY
	case inFamily(s.name, ".dtors"):
		s.name, s.typ = ".fini_array"+reversePriority(s.name), elf.SHT_FINI_ARRAY
	default:
		return
	}
	s.relocs = slices.Clone(s.relocs)
	for i := range s.relocs {
		s.relocs[i].Offset = s.size - wordSize - s.relocs[i].Offset
	}
}

func reversePriority(name string) string {
	if priority := constructorPriority(name); priority <= lowestPriority {
		return "." + strconv.Itoa(lowestPriority-priority)
	}
	return ""
}

// placeMembers gives every section its offset in its output section.
func (l *linker) placeMembers() {
	l.parallel(l.workers(), len(l.outputs), func(_, i int) { l.outputs[i].place() })
}

func (out *outputSection) place() {
	out.size = 0
	for _, s := range out.members {
		s.offset = elffile.AlignUp(out.size, uint64(s.align))
		if s.pieces != nil {
			s.placePieces()
		}
		out.size = s.offset + s.size
	}
}
