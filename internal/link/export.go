// Which definitions other modules see, under which version, and which of
// them another module may replace.

package link

import (
	"slices"
	"strings"

	"lucc/internal/link/elffile"
	"lucc/internal/link/script"
)

type versioning struct {
	versions         []script.Version // the nodes of all version scripts
	versionNames     []string         // of those that are defined, from firstVersion on
	explicitVersions []explicitVersion
}

// An explicitVersion is a definition named NAME@VERSION or NAME@@VERSION.
type explicitVersion struct {
	symbol  *symbol
	file    *object
	version string
}

const (
	versionGlobal = 1
	firstVersion  = 2
	versionHidden = 0x8000 // not the default version of its symbol
)

// resolveVersionedReferences lets NAME@@VERSION satisfy references to NAME@VERSION.
func (l *linker) resolveVersionedReferences() {
	replacements := map[*symbol]*symbol{}
	for _, e := range l.explicitVersions {
		if ref := l.byName[e.symbol.name+"@"+e.version]; ref != nil && ref.kind == undefined {
			replacements[ref] = e.symbol
			ref.flags &^= referenced | required
		}
	}
	if len(replacements) == 0 {
		return
	}
	l.eachObject(func(o *object) {
		for i, sym := range o.symbols {
			if replacement := replacements[sym]; replacement != nil {
				o.symbols[i] = replacement
			}
		}
	})
}

func (l *linker) readVersionScripts(paths []string) []script.Version {
	var all []script.Version
	for _, path := range paths {
		text, err := l.open(path)
		if err != nil {
			l.errorf("cannot open %s: %v", path, err)
		}
		versions, err := script.ParseVersions(elffile.String(text))
		if err != nil {
			l.errorf("%s: %v", path, err)
		}
		all = append(all, versions...)
	}
	return all
}

// readExportLists reads the version scripts and dynamic lists that options name.
func (l *linker) readExportLists() {
	l.versions = append(l.versions, l.readVersionScripts(l.versionScripts)...)
	for _, list := range l.readVersionScripts(slices.Concat(l.dynamicLists, l.exportLists)) {
		l.exportPatterns = append(l.exportPatterns, list.Patterns...)
	}
}

// versionIndex returns the number of a version that the output defines, or 0.
func (l *linker) versionIndex(name string) uint16 {
	if name == "" {
		return versionGlobal
	}
	if i := slices.Index(l.versionNames, name); i >= 0 {
		return uint16(firstVersion + i)
	}
	return 0
}

// assignVersions applies the version scripts and the versions in symbols' names.
func (l *linker) assignVersions() {
	for _, v := range l.versions {
		switch {
		case v.Name == "" && slices.ContainsFunc(l.versions, func(v script.Version) bool { return v.Name != "" }):
			l.errorf("a version script cannot have both an anonymous version and named ones")
		case v.Name != "" && l.versionIndex(v.Name) != 0:
			l.errorf("version '%s' is defined twice", v.Name)
		case v.Name != "":
			l.versionNames = append(l.versionNames, v.Name)
		}
		for _, parent := range v.Parents {
			if l.versionIndex(parent) == 0 {
				l.errorf("version '%s' inherits from '%s', which is not defined before it", v.Name, parent)
			}
		}
	}
	for _, e := range l.explicitVersions {
		if e.symbol.file == e.file {
			l.applyExplicitVersion(e)
		}
	}
	// A name outranks a wildcard, a wildcard outranks a lone star, and global outranks local.
	for rank := range 6 {
		for _, v := range l.versions {
			for _, pattern := range v.Patterns {
				if patternRank(pattern) == rank {
					l.applyVersionPattern(pattern, l.versionIndex(v.Name))
				}
			}
		}
	}
	for _, e := range l.explicitVersions {
		l.retireUnversioned(e.symbol)
	}
}

func patternRank(pattern script.Pattern) int {
	rank := 0
	if pattern.Glob {
		rank = 2
		if pattern.Text == "*" {
			rank = 4
		}
	}
	if pattern.Local {
		rank++
	}
	return rank
}

func (l *linker) applyExplicitVersion(e explicitVersion) {
	sym := e.symbol
	if l.versionIndex(e.version) == 0 {
		if l.shared {
			l.errorf("%s: symbol '%s' has version '%s', which no version script defines", e.file.name, sym.baseName(), e.version)
		}
		l.versionNames = append(l.versionNames, e.version)
	}
	sym.version = l.versionIndex(e.version)
	sym.flags |= versioned
	if sym.baseName() != sym.name {
		sym.version |= versionHidden
	}
}

// retireUnversioned hides the plain f that ".symver f, f@V" leaves beside f@V,
// unless it has been given another version.
func (l *linker) retireUnversioned(old *symbol) {
	plain := l.byName[old.baseName()]
	if plain == nil || plain == old || plain.kind != defined {
		return
	}
	sameDefinition := plain.section == old.section && plain.value == old.value
	if plain.version|versionHidden == old.version || plain.version < firstVersion && sameDefinition {
		plain.flags |= localized
	}
}

func (l *linker) applyVersionPattern(pattern script.Pattern, version uint16) {
	found := false
	l.eachMatch(pattern, func(sym *symbol) {
		found = true
		if sym.is(versioned) {
			return
		}
		sym.version = version
		sym.flags |= versioned
		if pattern.Local {
			sym.flags |= localized
		}
	})
	if !found && l.noUndefinedVersion && !pattern.Glob && !pattern.Local {
		l.errorf("the version script names '%s', which is not defined", pattern.Text)
	}
}

// eachMatch calls visit for the definitions that a pattern selects.
func (l *linker) eachMatch(pattern script.Pattern, visit func(*symbol)) {
	if pattern.Demangled && pattern.Text != "*" && slices.ContainsFunc(l.globals, isMangledDefinition) {
		l.errorf("extern \"C++\" pattern '%s' is not supported; list the mangled names", pattern.Text)
		return
	}
	if !pattern.Glob {
		if sym := l.byName[pattern.Text]; sym != nil && sym.kind == defined {
			visit(sym)
		}
		return
	}
	for _, sym := range l.globals {
		if sym.kind == defined && pattern.Match(sym.name) {
			visit(sym)
		}
	}
}

func isMangledDefinition(sym *symbol) bool {
	return sym.kind == defined && strings.HasPrefix(sym.name, "_Z")
}

// isDynamic reports whether the output has a dynamic section.
func (l *linker) isDynamic() bool { return l.positionIndependent() || len(l.libraries) > 0 }

// hasLoader reports whether the dynamic linker will look at the output's symbols.
func (l *linker) hasLoader() bool { return l.shared || l.isDynamic() && !l.noInterpreter }

func (l *linker) chooseExports() {
	if !l.isDynamic() {
		return
	}
	for _, pattern := range l.exportPatterns {
		l.eachMatch(pattern, func(sym *symbol) { sym.flags |= listed })
	}
	for _, sym := range l.globals {
		l.classify(sym)
	}
}

// classify sets the flags exported and preemptible.
func (l *linker) classify(sym *symbol) {
	sym.flags &^= exported | preemptible
	if sym.kind == defined && sym.file != nil && sym.file.hidesSymbols {
		sym.flags |= localized
	}
	switch {
	case sym.kind == imported:
		sym.flags |= preemptible
	case sym.kind == undefined:
		if sym.visibility == visibleDefault && l.hasLoader() {
			sym.flags |= preemptible
		}
	case sym.isHidden():
	case l.shared:
		sym.flags |= exported
		if sym.visibility == visibleDefault && (sym.is(listed) || !l.bindsDirectly(sym)) {
			sym.flags |= preemptible
		}
	case l.exportAll || sym.is(listed|usedByLibrary) || l.interposes(sym):
		sym.flags |= exported
	}
}

func (l *linker) bindsDirectly(sym *symbol) bool {
	return len(l.dynamicLists) > 0 || l.symbolic == symbolicAll && sym.binding != bindUnique ||
		l.symbolic == symbolicFunctions && sym.isFunction()
}

// interposes reports whether a definition replaces one that a library has
// too, as a program's own malloc does.
func (l *linker) interposes(sym *symbol) bool {
	q := newQuery(sym.name)
	q.version = anyVersion
	_, index := l.findExport(q, false)
	return index != 0
}
