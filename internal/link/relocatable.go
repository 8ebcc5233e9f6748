// Combining objects into one for a later link (-r).
//
// Sections of one name are joined, and relocations are kept: only their
// offsets and symbol numbers change. Members of a group stay sections of
// their own, so that the later link can still discard them.

package link

import (
	"debug/elf"
	"slices"

	"lucc/internal/link/elffile"
	"lucc/internal/machine/psabi"
)

func (l *linker) buildRelocatable() {
	var stackFlags elf.SectionFlag
	if l.execStack.allows(l.execStackUser() != nil) {
		stackFlags = elf.SHF_EXECINSTR
	}
	l.addSection(".note.GNU-stack", elf.SHT_PROGBITS, stackFlags, 1, 0)

	contents := slices.Clone(l.outputs)
	sectionSymbols := make([]*symbol, len(contents))
	for i, out := range contents {
		out.symbol = &symbol{kind: defined, typ: typeSection, section: &section{out: out, live: true}}
		sectionSymbols[i] = out.symbol
		if partner := out.members[0].partner; partner != nil {
			out.link = partner.out
		}
	}
	symbols := l.addSymbolTable(sectionSymbols)
	relocsOf := map[*outputSection]*outputSection{}
	for _, out := range contents {
		relocsOf[out] = l.keepRelocs(out, symbols)
	}
	firstGroup := len(l.outputs)
	for _, o := range l.objects {
		for i := range o.groups {
			if !o.groups[i].discarded {
				l.keepGroup(&o.groups[i], symbols, relocsOf)
			}
		}
	}
	// The header of a group must precede those of its members.
	l.outputs = slices.Concat(l.outputs[firstGroup:], l.outputs[:firstGroup])
}

// keepRelocs adds the section that holds the relocations of out, if it has any.
func (l *linker) keepRelocs(out, symbols *outputSection) *outputSection {
	var relocs *outputSection
	key := outputKey{name: ".rela" + out.name, only: out.symbol.section}
	for _, s := range out.members {
		if len(s.relocs) == 0 {
			continue
		}
		part := &section{
			typ: elf.SHT_RELA, flags: elf.SHF_INFO_LINK | out.flags&elf.SHF_GROUP, align: wordSize,
			entrySize: elffile.RelaSize, size: uint64(len(s.relocs)) * elffile.RelaSize,
			fill: func(buf []byte) { l.renumberRelocs(s, elffile.Table[psabi.Rela](buf)) },
		}
		l.gather(part, key)
		relocs = part.out
	}
	if relocs != nil {
		relocs.link, relocs.infoSection = symbols, out
		relocs.place()
	}
	return relocs
}

func (l *linker) renumberRelocs(s *section, renumbered []psabi.Rela) {
	for i, rel := range s.relocs {
		if _, ok := l.checkReloc(s, &rel); !ok {
			return
		}
		rel.Offset += s.offset
		switch sym := s.file.symbols[rel.Symbol]; {
		case sym.section != nil && !sym.section.live:
			rel = psabi.Rela{Offset: rel.Offset} // type zero does nothing
		case sym.typ == typeSection && sym.section != nil:
			rel.Symbol = sym.section.out.symbol.index
			rel.Addend += int64(sym.addr)
		default:
			rel.Symbol = sym.index
		}
		renumbered[i] = rel
	}
}

func (l *linker) keepGroup(group *comdat, symbols *outputSection, relocsOf map[*outputSection]*outputSection) {
	var members []*outputSection
	for _, index := range group.members {
		if s := group.file.section(index); s != nil && s.live {
			if members = append(members, s.out); relocsOf[s.out] != nil {
				members = append(members, relocsOf[s.out])
			}
		}
	}
	if len(members) == 0 {
		return
	}
	s := &section{typ: elf.SHT_GROUP, align: 4, entrySize: 4, size: 4 * uint64(1+len(members))}
	s.fill = func(buf []byte) {
		words := elffile.Table[uint32](buf)
		words[0] = group.flags
		for i, member := range members {
			words[1+i] = member.index
		}
	}
	l.gather(s, outputKey{name: ".group", only: s})
	signature := group.file.symbols[group.signature]
	if signature.typ == typeSection && signature.section != nil && signature.section.live {
		signature = signature.section.out.symbol
	}
	s.out.link, s.out.info = symbols, signature.index
	s.out.place()
}
