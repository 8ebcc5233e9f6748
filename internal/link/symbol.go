// Symbols, and the rules by which one definition wins over another.

package link

import (
	"debug/elf"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
)

// A symbol is a local symbol of one object, or all that the link knows about
// one global name.
type symbol struct {
	name    string
	file    *object  // the object that defines it; nil if the linker does
	section *section // nil if it is absolute or has no place in the output
	value   uint64   // see symbolKind
	size    uint64
	addr    uint64 // what references resolve to; set by the layout
	slots   *slots

	needs   atomic.Uint32 // set by the scan of relocations
	source  uint32        // see symbolKind
	index   uint32        // in .dynsym or, under -r, in .symtab
	version uint16
	flags   symbolFlags

	kind       symbolKind
	typ        uint8
	binding    uint8
	visibility uint8
}

type symbolKind uint8

const (
	// If source is not zero, archives[source-1] has a definition in the
	// member at offset value.
	undefined symbolKind = iota
	// libraries[source] defines it as its symbol number value.
	imported
	// A tentative definition, whose value is its alignment.
	common
	// Its value is an offset in its section.
	defined
)

type symbolFlags uint16

const (
	referenced    symbolFlags = 1 << iota // by an object or the command line
	required                              // by a reference that is not weak
	usedByLibrary                         // a shared library refers to it
	isRoot                                // garbage collection keeps it
	isWrapped                             // linker.redirects has an entry
	isTraced                              // by --trace-symbol
	localized                             // by a version script or --exclude-libs
	listed                                // in a dynamic list
	exported                              // it is defined, and other modules see it
	preemptible                           // only the dynamic linker knows its address
	versioned                             // its name in the object fixed its version
)

const (
	typeNone     = uint8(elf.STT_NOTYPE)
	typeObject   = uint8(elf.STT_OBJECT)
	typeFunc     = uint8(elf.STT_FUNC)
	typeSection  = uint8(elf.STT_SECTION)
	typeFile     = uint8(elf.STT_FILE)
	typeTLS      = uint8(elf.STT_TLS)
	typeIndirect = uint8(elf.STT_GNU_IFUNC)

	bindLocal  = uint8(elf.STB_LOCAL)
	bindGlobal = uint8(elf.STB_GLOBAL)
	bindWeak   = uint8(elf.STB_WEAK)
	bindUnique = uint8(elf.STB_LOOS)

	visibleDefault   = uint8(elf.STV_DEFAULT)
	visibleHidden    = uint8(elf.STV_HIDDEN)
	visibleProtected = uint8(elf.STV_PROTECTED)
)

func (s *symbol) is(flag symbolFlags) bool { return s.flags&flag != 0 }

// isMissing reports whether the link still looks for a definition.
func (s *symbol) isMissing() bool { return s.kind == undefined && s.is(required) }

// isHidden reports whether other modules cannot see the symbol.
func (s *symbol) isHidden() bool {
	return s.visibility != visibleDefault && s.visibility != visibleProtected || s.is(localized)
}

func (s *symbol) isFunction() bool { return s.typ == typeFunc || s.typ == typeIndirect }

func (s *symbol) isTLS() bool {
	return s.typ == typeTLS || s.section != nil && s.section.has(elf.SHF_TLS)
}

// baseName returns the name without a version.
func (s *symbol) baseName() string {
	name, _, _ := strings.Cut(s.name, "@")
	return name
}

func (s *symbol) define(o *object, home *section, raw *elf.Sym64) {
	s.kind, s.file, s.section = defined, o, home
	s.value, s.size = raw.Value, raw.Size
	s.typ, s.binding = raw.Info&0xf, raw.Info>>4
}

// restrictVisibility keeps the stricter of two visibilities.
func (s *symbol) restrictVisibility(other uint8) {
	if other != visibleDefault && (s.visibility == visibleDefault || other < s.visibility) {
		s.visibility = other
	}
}

// intern returns the global symbol of a name, and makes it if it is new.
func (l *linker) intern(name string) *symbol {
	if sym := l.byName[name]; sym != nil {
		return sym
	}
	if len(l.spareSymbols) == 0 {
		l.spareSymbols = make([]symbol, min(64+len(l.globals), 1024))
	}
	sym := &l.spareSymbols[0]
	l.spareSymbols = l.spareSymbols[1:]
	sym.name, sym.binding = name, bindGlobal
	l.byName[name] = sym
	l.globals = append(l.globals, sym)
	return sym
}

// addObject enters an object's groups and global symbols.
func (l *linker) addObject(o *object) {
	if l.trace {
		l.printf("%s\n", o.name)
	}
	l.objects = append(l.objects, o)
	l.objectBytes += len(o.file.Data)
	l.selectGroups(o)
	for i := len(o.locals); i < len(o.rawSymbols); i++ {
		raw := &o.rawSymbols[i]
		name := o.names.At(raw.Name)
		home, _ := o.sectionOf(i)
		var sym *symbol
		if raw.Shndx == uint16(elf.SHN_UNDEF) || home != nil && home.discarded {
			sym = l.addReference(name, raw)
		} else {
			sym = l.addDefinition(o, name, home, raw)
		}
		sym.restrictVisibility(uint8(elf.ST_VISIBILITY(raw.Other)))
		o.symbols[i] = sym
		if sym.is(isTraced) {
			l.traceSymbol(o, sym, raw)
		}
	}
}

func (l *linker) selectGroups(o *object) {
	discarded := false
	for i := range o.groups {
		group := &o.groups[i]
		if group.flags&groupComdat == 0 {
			continue
		}
		name := group.name()
		if kept := l.groups[name]; kept != nil {
			group.discard(kept)
			discarded = true
		} else {
			l.groups[name] = group
		}
	}
	if !discarded {
		return
	}
	for _, s := range o.sections {
		if s != nil && s.partner != nil && s.partner.discarded {
			s.live = false
		}
	}
}

func (l *linker) traceSymbol(o *object, sym *symbol, raw *elf.Sym64) {
	if raw.Shndx == uint16(elf.SHN_UNDEF) {
		l.logf("%s: reference to %s", o.name, sym.name)
	} else {
		l.logf("%s: definition of %s", o.name, sym.name)
	}
}

func (l *linker) addReference(name string, raw *elf.Sym64) *symbol {
	sym := l.intern(name)
	if sym.is(isWrapped) && raw.Shndx == uint16(elf.SHN_UNDEF) {
		sym = l.redirects[sym]
	}
	if sym.kind == undefined && sym.typ == typeNone {
		sym.typ = raw.Info & 0xf
	}
	sym.flags |= referenced
	if elf.ST_BIND(raw.Info) != elf.STB_WEAK {
		l.require(sym)
	}
	return sym
}

func (l *linker) addDefinition(o *object, name string, home *section, raw *elf.Sym64) *symbol {
	var version string
	if at := strings.IndexByte(name, '@'); at >= 0 && !l.relocatable {
		// NAME@@VERSION also defines plain NAME; NAME@VERSION is a symbol apart.
		if version = name[at+1:]; strings.HasPrefix(version, "@") {
			name, version = name[:at], version[1:]
		}
	}
	sym := l.intern(name)
	weak := elf.ST_BIND(raw.Info) == elf.STB_WEAK
	switch {
	case raw.Shndx == uint16(elf.SHN_COMMON):
		l.addCommon(o, sym, raw)
		return sym
	case sym.kind < common, !weak && (sym.kind == common || sym.binding == bindWeak):
		sym.define(o, home, raw)
	case sym.kind == defined && sym.section == home && sym.value == raw.Value:
		// The same definition again, as under a versioned name.
	default:
		if !weak && !l.allowDuplicates && (sym.binding != bindUnique || raw.Info>>4 != bindUnique) {
			l.reportDuplicate(sym, o)
		}
		return sym
	}
	if version != "" {
		l.explicitVersions = append(l.explicitVersions, explicitVersion{sym, o, version})
	}
	return sym
}

func (l *linker) reportDuplicate(sym *symbol, o *object) {
	l.report(Diagnostic{
		Text:  "multiple definition of '" + sym.name + "'",
		Notes: []string{"first defined in " + sym.file.name, "defined again in " + o.name},
	})
}

func (l *linker) addCommon(o *object, sym *symbol, raw *elf.Sym64) {
	switch {
	case sym.name == "__gnu_lto_slim":
		l.errorf("%s: file holds gcc's LTO bytecode, not machine code; compile it with -ffat-lto-objects or without -flto", o.name)
	case bits.OnesCount64(raw.Value) > 1 || raw.Value > maxAlignment || raw.Size > maxSize:
		l.errorf("%s: %v", o.name, corrupt("common symbol '%s' has size %d and alignment %d", sym.name, raw.Size, raw.Value))
	case sym.kind == common:
		sym.value, sym.size = max(sym.value, raw.Value), max(sym.size, raw.Size)
	case sym.kind != defined || sym.binding == bindWeak:
		sym.define(o, nil, raw)
		sym.kind = common
		l.commons = append(l.commons, sym)
	}
}

// allocateCommons gives each tentative definition that is left its own zeroed space.
func (l *linker) allocateCommons() {
	for _, sym := range slices.DeleteFunc(l.commons, func(s *symbol) bool { return s.kind != common }) {
		home := &section{name: ".bss", typ: elf.SHT_NOBITS, flags: flagsData, size: sym.size, align: uint32(max(sym.value, 1)), live: true}
		if sym.typ == typeTLS {
			home.name, home.flags = ".tbss", flagsData|elf.SHF_TLS
		} else {
			sym.typ = typeObject
		}
		sym.kind, sym.section, sym.value = defined, home, 0
		home.file = sym.file
		sym.file.sections = append(sym.file.sections, home)
	}
}
