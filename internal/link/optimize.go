// Link-time optimization: letting an optimizer replace objects.
//
// Such an object is complete, and only carries a section of IR besides. So
// symbols are resolved as in any link, the optimizer learns the outcome, and
// whatever it leaves alone is linked as it is. A replaced object is emptied,
// its definitions are withdrawn, and the new one is resolved in its place.
//
// Cost: a look at each section's flags, unless some object has IR.

package link

import (
	"debug/elf"
	"slices"

	"lucc/internal/link/script"
)

// IRSection names the section that holds an object's IR.
const IRSection = ".lucc.ir"

// An Optimizer makes new objects out of some that have IR.
type Optimizer func(program *Program) []Replacement

// A Program is a link whose symbols are resolved.
type Program struct {
	// Units are the objects with IR that may be replaced, in the order of the link.
	Units []*Unit
	// Shared means that the output is a shared library.
	Shared bool

	l *linker
}

// A Unit is an object with IR.
type Unit struct {
	Object
	IR []byte

	object *object
}

// A Replacement is an object that stands for some units.
type Replacement struct {
	Object
	Units []*Unit
}

// Warn reports a warning of the link.
func (p *Program) Warn(format string, args ...any) { p.l.warnf(format, args...) }

// Knows reports whether any input mentions a global name.
func (p *Program) Knows(name string) bool { return p.l.byName[name] != nil }

// Prevails reports whether the link uses this unit's definition of a name.
// The linker itself allocates common symbols.
func (p *Program) Prevails(u *Unit, name string) bool {
	sym := p.l.byName[name]
	return sym != nil && sym.kind == defined && sym.file == u.object
}

// Needed returns a test for whether anything but those units may refer to a name.
func (p *Program) Needed(units []*Unit) func(name string) bool {
	l := p.l
	inside, needed := objectsOf(units), map[*symbol]bool{}
	for _, o := range l.objects {
		if !inside[o] {
			for _, sym := range o.symbols[len(o.locals):] {
				needed[sym] = true
			}
		}
	}
	for _, target := range l.redirects {
		needed[target] = true
	}
	return func(name string) bool {
		sym := l.byName[name]
		return sym == nil || needed[sym] || sym.is(isRoot) || l.mayExport(sym)
	}
}

func objectsOf(units []*Unit) map[*object]bool {
	set := make(map[*object]bool, len(units))
	for _, u := range units {
		set[u.object] = true
	}
	return set
}

// mayExport anticipates chooseExports, leaving aside what a version script hides.
func (l *linker) mayExport(sym *symbol) bool {
	if sym.isHidden() || !l.isDynamic() {
		return false
	}
	isListed := slices.ContainsFunc(l.exportPatterns, func(p script.Pattern) bool { return p.Match(sym.name) })
	return l.shared || l.exportAll || isListed || sym.is(usedByLibrary) || l.interposes(sym)
}

// optimize runs the job's optimizer, if any object has IR.
func (l *linker) optimize() {
	if l.job.Optimizer == nil {
		return
	}
	program := &Program{Shared: l.shared, l: l}
	for _, o := range l.objects {
		for _, s := range o.sections {
			if s != nil && s.has(flagExclude) && s.name == IRSection && l.canReplace(o) {
				program.Units = append(program.Units, &Unit{Object{o.name, o.file.Data}, s.data, o})
				break
			}
		}
	}
	if len(program.Units) == 0 {
		return
	}
	for _, replacement := range l.job.Optimizer(program) {
		l.replace(replacement)
	}
	l.defineAliases()
	l.finishResolution() // the new code may call more of the libraries
}

// canReplace reports whether an object's names mean to the link what they mean to its IR.
func (l *linker) canReplace(o *object) bool {
	isSpecial := func(sym *symbol) bool { return sym.file == o && sym.is(isWrapped) }
	return len(o.groups) == 0 && !slices.ContainsFunc(o.symbols[len(o.locals):], isSpecial) &&
		!slices.ContainsFunc(l.explicitVersions, func(e explicitVersion) bool { return e.file == o })
}

func (l *linker) replace(r Replacement) {
	added, err := l.parseObject(r.Name, r.Data)
	if err != nil {
		l.errorf("%s: %v", r.Name, err)
		return
	}
	for _, u := range r.Units {
		l.withdraw(u.object)
	}
	// A definition that was weak and prevailed has no strong rival, so it prevails again.
	l.addObject(added)
	place := slices.Index(l.objects, r.Units[0].object)
	l.objects = slices.Insert(l.objects[:len(l.objects)-1], place, added)
}

// withdraw empties an object. It stays in the link as the home of its common symbols.
func (l *linker) withdraw(o *object) {
	for i := len(o.locals); i < len(o.symbols); i++ {
		sym := o.symbols[i]
		if sym.file != o || sym.kind != defined || o.rawSymbols[i].Shndx == uint16(elf.SHN_UNDEF) {
			continue
		}
		sym.kind, sym.file, sym.section, sym.source = undefined, nil, nil, 0
		sym.flags &^= referenced | required
		if o.hidesSymbols {
			sym.flags |= localized
		}
	}
	*o = object{name: o.name, file: o.file, hidesSymbols: o.hidesSymbols, wantsExec: o.wantsExec}
}
