// Symbols that the linker defines, when an input uses one and none defines it.

package link

import (
	"debug/elf"
	"slices"
)

const dsoHandle = "__dso_handle"

// A marker says where a symbol of the linker's points.
type marker struct {
	names   string // separated by spaces
	section string // if the place is an end of one section
	place   markerPlace
	visible bool // to other modules
}

type markerPlace uint8

const (
	atSectionStart markerPlace = iota
	atSectionEnd
	atImageStart
	atCodeEnd
	atDataEnd
	atImageEnd
	atModuleTLS
)

var markers = [...]marker{
	{names: "__ehdr_start __executable_start", place: atImageStart},
	{names: "_etext __etext etext", place: atCodeEnd, visible: true},
	{names: "_edata edata __bss_start", place: atDataEnd, visible: true},
	{names: "_end end", place: atImageEnd, visible: true},
	{names: "_TLS_MODULE_BASE_", place: atModuleTLS},
	{names: "_GLOBAL_OFFSET_TABLE_", section: ".got.plt"},
	{names: "_DYNAMIC", section: ".dynamic"},
	{names: "__GNU_EH_FRAME_HDR", section: ".eh_frame_hdr"},
	{names: "__preinit_array_start", section: ".preinit_array"},
	{names: "__preinit_array_end", section: ".preinit_array", place: atSectionEnd},
	{names: "__init_array_start", section: ".init_array"},
	{names: "__init_array_end", section: ".init_array", place: atSectionEnd},
	{names: "__fini_array_start", section: ".fini_array"},
	{names: "__fini_array_end", section: ".fini_array", place: atSectionEnd},
	{names: "__rela_iplt_start", section: ".rela.plt"},
	{names: "__rela_iplt_end", section: ".rela.plt", place: atSectionEnd},
}

func findMarker(name string) (marker, bool) {
	if section, isEnd, ok := boundedSection(name); ok {
		if isEnd {
			return marker{section: section, place: atSectionEnd, visible: true}, true
		}
		return marker{section: section, visible: true}, true
	}
	for _, m := range markers {
		if hasWord(m.names, name) {
			return m, true
		}
	}
	return marker{}, false
}

// A markedSymbol waits for the layout to give it its place.
type markedSymbol struct {
	symbol *symbol
	marker marker
}

func (l *linker) defineLinkerSymbols() {
	for _, sym := range l.globals {
		if sym.kind == defined || !sym.is(referenced) {
			continue
		}
		m, ok := findMarker(sym.name)
		switch {
		case sym.name == dsoHandle && !l.shared:
			sym.section = l.addSection(".bss", elf.SHT_NOBITS, flagsData, wordSize, wordSize)
		case ok && l.wantsMarker(m):
			sym.section = &section{live: true}
			l.marked = append(l.marked, markedSymbol{sym, m})
		default:
			continue
		}
		sym.kind, sym.binding, sym.typ, sym.value, sym.size = defined, bindGlobal, typeNone, 0, 0
		if m.place == atModuleTLS {
			sym.typ = typeTLS
		}
		if m.visible {
			sym.restrictVisibility(visibleProtected)
		} else {
			sym.restrictVisibility(visibleHidden)
		}
		sym.flags &^= preemptible
		if (l.exportAll || sym.is(usedByLibrary)) && l.isDynamic() && !sym.isHidden() {
			sym.flags |= exported
		}
	}
}

// wantsMarker reports whether a marker exists in this output. Code tests the
// others, through weak references, to learn what kind of output it is in.
func (l *linker) wantsMarker(m marker) bool {
	switch {
	case m.section == ".dynamic":
		return l.isDynamic()
	case isIdentifier(m.section):
		return l.findOutput(m.section) != nil
	}
	return true
}

// placeMarkers runs once sections have addresses.
func (l *linker) placeMarkers() {
	for _, m := range l.marked {
		out, addr := l.locate(m.marker)
		m.symbol.section.out, m.symbol.value = out, addr-out.addr
	}
}

// locate returns a marker's address, and a section to count it to.
func (l *linker) locate(m marker) (*outputSection, uint64) {
	out := l.findOutput(m.section)
	switch m.place {
	case atSectionStart, atSectionEnd:
		// In a dynamic output the indirect relocations are the loader's to apply.
		if out == nil || m.section == ".rela.plt" && l.isDynamic() {
			return l.loaded[0], l.loaded[0].addr
		}
		if m.place == atSectionEnd {
			return out, out.end()
		}
		return out, out.addr
	case atImageStart:
		return l.loaded[0], l.base
	case atModuleTLS:
		if l.shared {
			return l.loaded[0], l.tlsStart
		}
		return l.loaded[0], l.threadPointer // offsets from it were rewritten to match
	}
	for _, out := range slices.Backward(l.loaded) {
		if m.place == atImageEnd || m.place == atDataEnd && out.typ != elf.SHT_NOBITS || out.has(elf.SHF_EXECINSTR) {
			return out, out.end()
		}
	}
	return l.loaded[0], l.loaded[0].addr
}
