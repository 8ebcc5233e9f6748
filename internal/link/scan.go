// The scan of relocations.
//
// Before anything has an address, each relocation of a loaded section says
// what its symbol needs: a GOT slot, a PLT entry, a copy in the executable,
// or work for the dynamic linker. Objects are scanned in parallel; they set
// bits in shared symbols, and keep everything else to themselves.

package link

import (
	"debug/elf"
	"fmt"
	"slices"

	"lucc/internal/link/elffile"
	"lucc/internal/machine/psabi"
)

// The bits of symbol.needs.
const (
	needsGOT        = 1 << iota
	needsPLT        // for calls
	needsAddress    // an import needs one within the executable: a copy, or its PLT entry
	needsTLSOffset  // a slot for initial-exec
	needsTLSPair    // two for general-dynamic
	needsDescriptor // two for a TLS descriptor
	needsImport     // only an entry in .dynsym
)

func (s *symbol) need(bits uint32) {
	if s.needs.Load()&bits != bits { // most find them set, and leave the cache line shared
		s.needs.Or(bits)
	}
}

// A reference is a use of a symbol that nothing defines.
type reference struct {
	symbol  *symbol
	section *section
	offset  uint64
}

func (l *linker) scanRelocations() {
	l.eachObject(func(o *object) {
		for _, s := range o.sections {
			if s != nil && s.live && s.has(elf.SHF_ALLOC) {
				l.scanSection(s)
			}
		}
	})
	l.reportMissing()
}

// checkReloc returns the description of a relocation, or reports why there is none.
func (l *linker) checkReloc(s *section, rel *psabi.Rela) (psabi.Reloc, bool) {
	switch {
	case uint64(rel.Type) >= uint64(len(l.abi.Relocs)) || l.abi.Relocs[rel.Type].Kind == psabi.Unknown:
		l.errorf("%s: relocation type %s in %s is not supported", s.file.name, l.target.RelocName(rel.Type), s.name)
	case uint64(rel.Symbol) >= uint64(len(s.file.symbols)):
		l.errorf("%s: %v", s.file.name, corrupt("a relocation in %s has no symbol", s.name))
	case !elffile.Within(s.data, rel.Offset, uint64(l.abi.Relocs[rel.Type].Size)):
		l.errorf("%s: %v", s.file.name, corrupt("a relocation lies outside %s", s.name))
	default:
		return l.abi.Relocs[rel.Type], true
	}
	return psabi.Reloc{}, false
}

func (l *linker) relocError(s *section, rel *psabi.Rela, problem string) {
	l.errorf("%s: relocation %s against '%s' %s",
		s.describe(rel.Offset), l.target.RelocName(rel.Type), s.file.symbols[rel.Symbol].name, problem)
}

// scanError reports an object's first bad relocation. One that was built with
// the wrong options has thousands, and the first says it all.
func (l *linker) scanError(s *section, rel *psabi.Rela, problem string) {
	if !s.file.faulty {
		s.file.faulty = true
		l.relocError(s, rel, problem)
	}
}

// rewriteOf chooses the cheapest sequence for a reference. The scan and the
// writer both ask, and must get one answer.
func (l *linker) rewriteOf(kind psabi.Kind, sym *symbol, s *section, rel *psabi.Rela) psabi.Rewrite {
	local := !sym.is(preemptible)
	switch {
	case kind == psabi.GOTLoad:
		// A static PIE runs some code before it has relocated its GOT.
		wanted := !l.noRelax || !l.hasLoader()
		if wanted && local && sym.section != nil && !sym.section.has(l.abi.LargeFlag) && l.target.CanRelax(s.data, rel) {
			return psabi.ToRelative
		}
	case l.shared:
	case kind == psabi.TLSLocalDynamic:
		return psabi.ToLocalExec
	case kind == psabi.TLSGeneralDynamic, kind == psabi.TLSDescriptor:
		if local {
			return psabi.ToLocalExec
		}
		return psabi.ToInitialExec
	case kind == psabi.TLSInitialExec && local && l.target.CanRelax(s.data, rel):
		return psabi.ToLocalExec
	}
	return psabi.AsWritten
}

func (l *linker) scanSection(s *section) {
	for i := 0; i < len(s.relocs); i++ {
		rel := &s.relocs[i]
		info, ok := l.checkReloc(s, rel)
		if !ok {
			return
		}
		sym := s.file.symbols[rel.Symbol]
		if info.Kind == psabi.Ignored || !l.checkTarget(s, rel, info.Kind, sym) {
			continue
		}
		if sym.typ == typeIndirect && !sym.is(preemptible) {
			sym.need(needsPLT)
		}
		rewrite := l.rewriteOf(info.Kind, sym, s, rel)
		if rewrite == psabi.AsWritten {
			l.scanReloc(s, rel, info.Kind, sym)
			continue
		}
		if rewrite == psabi.ToInitialExec {
			sym.need(needsTLSOffset)
		}
		if info.Paired {
			i++
		}
	}
}

// checkTarget reports whether a relocation's symbol is fit for it.
func (l *linker) checkTarget(s *section, rel *psabi.Rela, kind psabi.Kind, sym *symbol) bool {
	switch {
	case sym.kind == undefined:
		if sym.is(required) && (sym.visibility != visibleDefault || !l.undefinedInObjects.allows(l.shared)) {
			s.file.missing = append(s.file.missing, reference{sym, s, rel.Offset})
			return l.warnUndefined || slices.Contains(l.ignoredUndefined, sym.name)
		}
	case sym.section != nil && !sym.section.live:
		// The exception tables of a discarded function may have stayed behind.
		if name := outputName(s.name); name != ".gcc_except_table" && name != frameName {
			l.scanError(s, rel, "refers to the discarded section "+sym.section.name)
		}
		return false
	case kind.IsTLS() && !sym.isTLS() && kind != psabi.TLSLocalDynamic:
		l.scanError(s, rel, "is for a thread-local variable, but "+l.origin(sym)+" defines an ordinary one")
		return false
	case !kind.IsTLS() && sym.isTLS() && kind != psabi.SymbolSize:
		l.scanError(s, rel, "is for an ordinary variable, but "+l.origin(sym)+" defines a thread-local one")
		return false
	}
	return true
}

// origin names the input that defines a symbol.
func (l *linker) origin(sym *symbol) string {
	switch {
	case sym.kind == imported:
		return l.libraries[sym.source].path
	case sym.file != nil:
		return sym.file.name
	}
	return "the linker"
}

func (l *linker) scanReloc(s *section, rel *psabi.Rela, kind psabi.Kind, sym *symbol) {
	switch kind {
	case psabi.Word, psabi.Absolute, psabi.Relative:
		l.scanAddress(s, rel, kind, sym)
	case psabi.Call:
		if sym.is(preemptible) {
			sym.need(needsPLT)
		}
	case psabi.GOTLoad:
		sym.need(needsGOT)
	case psabi.TLSGeneralDynamic:
		sym.need(needsTLSPair)
	case psabi.TLSLocalDynamic:
		l.thisModule.need(needsTLSPair)
	case psabi.TLSDescriptor:
		sym.need(needsDescriptor)
	case psabi.TLSInitialExec:
		sym.need(needsTLSOffset)
	case psabi.TLSLocalExec:
		if l.shared || sym.kind == imported {
			l.notPositionIndependent(s, rel)
		}
	}
}

// scanAddress handles a relocation that wants the symbol's own address.
func (l *linker) scanAddress(s *section, rel *psabi.Rela, kind psabi.Kind, sym *symbol) {
	// Does the value change with the address at which this module is loaded?
	moves := l.positionIndependent() && kind != psabi.Relative
	switch {
	case !sym.is(preemptible) && (!moves || sym.section == nil):
		if kind == psabi.Relative && l.positionIndependent() && sym.kind == defined && sym.section == nil && rel.Symbol != 0 {
			l.scanError(s, rel, "cannot reach an absolute address from position-independent code")
		}
	case kind == psabi.Word && (moves || s.has(elf.SHF_WRITE)):
		l.addDynamicWord(s, rel, sym)
	case moves || l.shared || l.pie && sym.kind == undefined:
		l.notPositionIndependent(s, rel)
	case sym.kind == imported:
		sym.need(needsAddress)
	default: // a missing weak symbol, which position-dependent code takes as zero
	}
}

func (l *linker) notPositionIndependent(s *section, rel *psabi.Rela) {
	if l.shared {
		l.scanError(s, rel, "cannot be used in a shared library; recompile with -fPIC")
	} else {
		l.scanError(s, rel, "cannot be used in this executable; recompile with -fPIE, or link with -no-pie")
	}
}

func (l *linker) addDynamicWord(s *section, rel *psabi.Rela, sym *symbol) {
	if !s.has(elf.SHF_WRITE) && l.noTextRelocs {
		l.scanError(s, rel, "would change the read-only section "+s.name+" at run time; recompile with -fPIC")
	}
	reloc := dynamicReloc{section: s, offset: rel.Offset, typ: l.abi.Dynamic.Relative, symbol: sym, addend: rel.Addend}
	if sym.is(preemptible) {
		reloc.typ = l.abi.Dynamic.Word
		sym.need(needsImport)
	}
	s.file.dynamicRelocs = append(s.file.dynamicRelocs, reloc)
}

// reportMissing reports each undefined symbol once, with its first few uses.
func (l *linker) reportMissing() {
	const shown = 3
	var order []*symbol
	uses := map[*symbol][]reference{}
	for _, o := range l.objects {
		for _, ref := range o.missing {
			if uses[ref.symbol] == nil {
				order = append(order, ref.symbol)
			}
			uses[ref.symbol] = append(uses[ref.symbol], ref)
		}
	}
	for i, sym := range order {
		if i >= maxDiagnostics { // it will only be counted
			l.reportUndefined(sym.name, nil)
			continue
		}
		var notes []string
		for _, ref := range uses[sym][:min(len(uses[sym]), shown)] {
			notes = append(notes, "referenced by "+ref.section.describe(ref.offset))
		}
		notes = slices.Compact(notes)
		if more := len(uses[sym]) - shown; more > 0 {
			notes = append(notes, fmt.Sprintf("and %d more times", more))
		}
		l.reportUndefined(sym.name, notes)
	}
}

func (l *linker) reportUndefined(name string, notes []string) {
	if !slices.Contains(l.ignoredUndefined, name) {
		l.report(Diagnostic{Warning: l.warnUndefined, Text: "undefined reference to '" + name + "'", Notes: notes})
	}
}
