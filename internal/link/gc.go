// Garbage collection of sections.
//
// A section is live if it is a root or a live section refers to it. Unwind
// tables and debug sections keep nothing alive; but a function keeps its
// exception table, and a section keeps those that are marked as describing it.
//
// Cost: linear in the relocations of live sections.

package link

import (
	"debug/elf"
	"strings"

	"lucc/internal/machine/psabi"
)

type collector struct {
	pending    []*section
	dependents map[*section][]*section
	byName     map[string][]*section // those that __start_NAME and __stop_NAME keep
}

func (l *linker) collectGarbage() {
	if !l.gcSections {
		return
	}
	c := collector{dependents: map[*section][]*section{}, byName: map[string][]*section{}}
	for _, o := range l.objects {
		for _, s := range o.sections {
			if s != nil && s.live && s.has(elf.SHF_ALLOC) && s.name != frameName {
				c.addCandidate(s)
			}
		}
	}
	for _, o := range l.objects {
		for i := range o.frames {
			c.addFrames(&o.frames[i])
		}
	}
	for _, sym := range l.globals {
		if sym.is(isRoot|exported) || l.keepExported && !sym.isHidden() || sym.name == l.initName || sym.name == l.finiName {
			c.mark(sym.section)
		}
	}
	for len(c.pending) > 0 {
		s := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.markTargets(s.file, s.relocs)
		for _, dependent := range c.dependents[s] {
			c.mark(dependent)
		}
	}
	if l.printGC {
		l.printCollected()
	}
}

func (l *linker) printCollected() {
	for _, o := range l.objects {
		for _, s := range o.sections {
			if s != nil && s.unreached && s.size > 0 {
				l.logf("removing unused section '%s' in file '%s'", s.name, o.name)
			}
		}
	}
}

func (c *collector) addCandidate(s *section) {
	s.live, s.unreached = false, true
	switch {
	case isAlwaysLive(s):
		c.mark(s)
	case s.partner != nil:
		c.dependents[s.partner] = append(c.dependents[s.partner], s)
	case isIdentifier(s.name):
		c.byName[s.name] = append(c.byName[s.name], s)
	}
}

func isAlwaysLive(s *section) bool {
	switch s.typ {
	case elf.SHT_NOTE, elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		return true
	}
	return s.has(flagRetain) || hasWord(".init .fini .init_array .fini_array .preinit_array .ctors .dtors .jcr", outputName(s.name))
}

func (c *collector) addFrames(f *frameSection) {
	o := f.section.file
	for i := range f.records {
		r := &f.records[i]
		if r.cie < 0 {
			c.markTargets(o, f.relocsOf(r))
		} else if function := f.function(r); function != nil {
			for _, rel := range f.relocsOf(r)[1:] {
				c.dependents[function] = append(c.dependents[function], o.symbols[rel.Symbol].section)
			}
		}
	}
}

func (c *collector) mark(s *section) {
	if s != nil && s.unreached {
		s.live, s.unreached = true, false
		c.pending = append(c.pending, s)
	}
}

func (c *collector) markTargets(o *object, relocs []psabi.Rela) {
	for i := range relocs {
		if uint64(relocs[i].Symbol) >= uint64(len(o.symbols)) {
			continue // the scan reports it
		}
		sym := o.symbols[relocs[i].Symbol]
		if sym.kind == defined {
			c.mark(sym.section)
		} else if name, _, ok := boundedSection(sym.name); ok {
			for _, s := range c.byName[name] {
				c.mark(s)
			}
			delete(c.byName, name)
		}
	}
}

// boundedSection returns the section whose start or end a symbol stands for.
func boundedSection(symbol string) (name string, isEnd, ok bool) {
	if name, ok = strings.CutPrefix(symbol, "__start_"); !ok {
		name, isEnd = strings.CutPrefix(symbol, "__stop_")
	}
	return name, isEnd, (ok || isEnd) && isIdentifier(name)
}

func isIdentifier(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}
