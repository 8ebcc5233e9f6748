// Applying relocations to a section that has been copied.

package link

import (
	"encoding/binary"
	"math"

	"lucc/internal/machine/psabi"
)

// relocate patches a loaded section, whose relocations the scan has checked.
// The caller lends it site.
func (l *linker) relocate(s *section, buf []byte, site *psabi.Site) {
	*site = psabi.Site{Code: buf, GOT: l.gotPLT.addr()}
	addr := s.addr()
	for i := 0; i < len(s.relocs); i++ {
		rel := &s.relocs[i]
		info, sym := l.abi.Relocs[rel.Type], s.file.symbols[rel.Symbol]
		if info.Kind == psabi.Ignored || sym.section != nil && !sym.section.live {
			continue
		}
		site.Offset, site.Type, site.Addend, site.Place = rel.Offset, rel.Type, rel.Addend, addr+rel.Offset
		site.Rewrite = l.rewriteOf(info.Kind, sym, s, rel)
		site.Value = l.siteValue(info.Kind, site.Rewrite, sym, rel.Addend)
		if err := l.target.Apply(site); err != nil {
			l.relocError(s, rel, err.Error())
			return
		}
		if info.Paired && site.Rewrite != psabi.AsWritten {
			i++
		}
	}
}

// siteValue returns the psabi.Site.Value of a reference.
func (l *linker) siteValue(kind psabi.Kind, rewrite psabi.Rewrite, sym *symbol, addend int64) uint64 {
	switch rewrite {
	case psabi.ToRelative:
		return sym.addr
	case psabi.ToInitialExec:
		kind = psabi.TLSInitialExec
	case psabi.ToLocalExec:
		kind = psabi.TLSLocalExec
	}
	switch kind {
	case psabi.Call:
		if sym.is(preemptible) {
			return l.pltEntry(sym.slots.plt).Addr
		}
	case psabi.GOTLoad:
		return l.slotAddr(sym.slots.address)
	case psabi.SymbolSize:
		return sym.size
	case psabi.TLSGeneralDynamic:
		return l.slotAddr(sym.slots.tlsPair)
	case psabi.TLSLocalDynamic:
		return l.slotAddr(l.thisModule.slots.tlsPair)
	case psabi.TLSDescriptor:
		return l.slotAddr(sym.slots.descriptor)
	case psabi.TLSInitialExec:
		return l.slotAddr(sym.slots.tlsOffset)
	case psabi.TLSModuleOffset:
		if l.shared {
			return l.valueOf(sym, valueModuleOffset, 0)
		}
		fallthrough // the module's base was rewritten into the thread pointer
	case psabi.TLSLocalExec:
		return l.valueOf(sym, valueThreadOffset, 0)
	}
	return l.valueOf(sym, valueAddress, addend) - uint64(addend)
}

// relocateUnloaded patches a section such as .debug_info. These have most of
// a large link's relocations, nearly all of them plain stores.
func (l *linker) relocateUnloaded(s *section, buf []byte, site *psabi.Site) {
	// A reference to what was discarded gets a value that no address has. In
	// these two a pair of zeros would end the list.
	var tombstone uint64
	if s.name == ".debug_loc" || s.name == ".debug_ranges" {
		tombstone = 1
	}
	kinds, symbols := l.abi.Relocs, s.file.symbols
	for i := range s.relocs {
		rel := &s.relocs[i]
		if uint64(rel.Type) < uint64(len(kinds)) && kinds[rel.Type].Plain &&
			uint64(rel.Symbol) < uint64(len(symbols)) && rel.Offset < uint64(len(buf)) {
			sym, place := symbols[rel.Symbol], buf[rel.Offset:]
			value := sym.addr + uint64(rel.Addend)
			if home := sym.section; home != nil && !home.live {
				value = tombstone
			} else if home != nil && home.pieces != nil && sym.typ == typeSection {
				value = home.addrOf(sym.value + uint64(rel.Addend))
			}
			if size := kinds[rel.Type].Size; size == 4 && len(place) >= 4 && value <= math.MaxUint32 {
				binary.LittleEndian.PutUint32(place, uint32(value))
				continue
			} else if size == 8 && len(place) >= 8 {
				binary.LittleEndian.PutUint64(place, value)
				continue
			}
		}
		if !l.relocateRare(s, rel, buf, site) {
			return
		}
	}
}

// relocateRare applies any relocation of an unloaded section, or reports why it cannot.
func (l *linker) relocateRare(s *section, rel *psabi.Rela, buf []byte, site *psabi.Site) bool {
	info, ok := l.checkReloc(s, rel)
	if !ok {
		return false
	}
	sym := s.file.symbols[rel.Symbol]
	if sym.section != nil && !sym.section.live {
		return true
	}
	*site = psabi.Site{
		Code: buf, Offset: rel.Offset, Type: rel.Type, Addend: rel.Addend,
		Place: s.addr() + rel.Offset, GOT: l.gotPLT.addr(),
	}
	switch info.Kind {
	case psabi.Ignored, psabi.Word, psabi.Absolute, psabi.Relative, psabi.GOTBase, psabi.SymbolSize:
		site.Value = l.siteValue(info.Kind, psabi.AsWritten, sym, rel.Addend)
	case psabi.TLSModuleOffset:
		site.Value = l.valueOf(sym, valueModuleOffset, 0)
	default:
		l.relocError(s, rel, "cannot be used in a section that is not loaded")
		return false
	}
	err := l.target.Apply(site)
	if err != nil {
		l.relocError(s, rel, err.Error())
	}
	return err == nil
}
