// Choosing which archive members and shared libraries a link needs.
//
// As in GNU ld, an archive is searched where it stands on the command line,
// and the archives of a group are searched together. Each name of an index is
// entered once, as an offer on its symbol; a queue holds the missing symbols
// whose offers are in reach, so no index is read twice.
//
// Where GNU ld would give up, because a reference came after the archive that
// could satisfy it, a last round takes up every offer that is left. Then the
// runtime is asked.
//
// Cost: linear in the symbols of the indices and of the members linked.

package link

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/link/ar"
)

type resolution struct {
	objects     []*object
	objectBytes int
	libraries   []*library
	archives    []*archive

	byName       map[string]*symbol
	globals      []*symbol // in order of first mention
	spareSymbols []symbol
	commons      []*symbol
	groups       map[string]*comdat
	redirects    map[*symbol]*symbol // from --wrap

	wanted     []*symbol // missing symbols with an offer in reach
	reach      uint32    // how many archives are out of reach
	groupDepth int

	runtimeMembers []string // already linked
}

type archive struct {
	*ar.Archive
	path   string
	hidden bool            // by --exclude-libs
	linked map[uint64]bool // by the member's offset
}

func (l *linker) startResolution() {
	expected := 0
	for _, in := range l.inputs {
		if in.object != nil {
			expected += (len(in.object.rawSymbols) - len(in.object.locals)) / 2
		}
	}
	l.byName = make(map[string]*symbol, max(expected, 48))
	l.groups = map[string]*comdat{}
	l.redirects = map[*symbol]*symbol{}
	for _, name := range l.wrapped {
		original, alias := l.intern(name), l.intern("__real_"+name)
		l.redirects[original], l.redirects[alias] = l.intern("__wrap_"+name), original
		original.flags |= isWrapped
		alias.flags |= isWrapped
	}
	for _, name := range l.traced {
		l.intern(name).flags |= isTraced
	}
	for _, name := range slices.Concat(l.extraRoots, l.requiredRoots) {
		l.addRoot(name)
	}
	for _, alias := range l.aliases {
		if _, base, _ := parseAlias(alias); base != "" {
			l.addRoot(base)
		}
	}
	if l.entry != "" || !l.shared && !l.relocatable {
		l.addRoot(l.entryName())
	}
}

func (l *linker) entryName() string { return cmp.Or(l.entry, "_start") }

func (l *linker) addRoot(name string) {
	sym := l.intern(name)
	sym.flags |= isRoot
	l.require(sym)
}

// require records a reference that is not weak.
func (l *linker) require(sym *symbol) {
	if !sym.is(required) && sym.kind == undefined && sym.source > l.reach {
		l.wanted = append(l.wanted, sym)
	}
	sym.flags |= referenced | required
}

func (l *linker) startGroup() { l.groupDepth++ }

func (l *linker) endGroup() {
	l.groupDepth = max(l.groupDepth-1, 0)
	l.linkWanted()
}

func (l *linker) addArchive(path string, data []byte, mode inputMode) error {
	parsed, err := ar.Parse(data)
	if err != nil {
		return err
	}
	a := &archive{Archive: parsed, path: path, linked: map[uint64]bool{}}
	a.hidden = slices.ContainsFunc(l.excludedLibs, func(name string) bool {
		return name == "ALL" || name == filepath.Base(path) || name+".a" == filepath.Base(path)
	})
	l.archives = append(l.archives, a)
	defer l.linkWanted()
	if a.HasIndex() && !mode.wholeArchive {
		for name, offset := range a.Index() {
			l.offer(name, offset)
		}
		return nil
	}
	members, err := a.Members()
	for _, member := range members {
		if mode.wholeArchive {
			l.linkMember(a, member.Offset)
			continue
		}
		names, err := ar.Definitions(l.memberData(a, member))
		if err != nil {
			l.errorf("%s(%s): %v", path, member.Name, err)
		}
		for _, name := range names {
			l.offer(name, member.Offset)
		}
	}
	return err
}

// offer records that a member of the latest archive defines a name.
func (l *linker) offer(name string, offset uint64) {
	name, _, _ = strings.Cut(name, "@@")
	sym := l.intern(name)
	if sym.kind != undefined || sym.source > l.reach {
		return
	}
	sym.source, sym.value = uint32(len(l.archives)), offset
	if sym.is(required) {
		l.wanted = append(l.wanted, sym)
	}
}

// linkWanted links the members that define the wanted symbols, and those that
// they need in turn. Outside a group, that puts the archives out of reach.
func (l *linker) linkWanted() {
	for len(l.wanted) > 0 {
		sym := l.wanted[0]
		if l.wanted = l.wanted[1:]; sym.kind == undefined && !l.importSymbol(sym, false) {
			l.linkMember(l.archives[sym.source-1], sym.value)
		}
	}
	if l.groupDepth == 0 {
		l.reach = uint32(len(l.archives))
	}
}

func (l *linker) linkMember(a *archive, offset uint64) {
	if a.linked[offset] {
		return
	}
	a.linked[offset] = true
	member, err := a.MemberAt(offset)
	if err != nil {
		l.errorf("%s: %v", a.path, err)
		return
	}
	if data := l.memberData(a, member); data != nil {
		l.addMember(a.path+"("+member.Name+")", data, a.hidden)
	}
}

func (l *linker) memberData(a *archive, member ar.Member) []byte {
	if !a.Thin {
		return member.Data
	}
	path := ar.ThinPath(a.path, member.Name)
	data, err := l.open(path)
	if err != nil {
		l.errorf("cannot open %s, a member of the thin archive %s: %v", path, a.path, err)
	}
	return data
}

func (l *linker) addMember(name string, data []byte, hidden bool) {
	o, err := l.parseObject(name, data)
	if err != nil {
		l.errorf("%s: %v", name, err)
		return
	}
	o.hidesSymbols = hidden
	l.addObject(o)
}

// finishResolution finds a definition for whatever is still missing.
func (l *linker) finishResolution() {
	l.resolveVersionedReferences()
	l.groupDepth, l.reach = 1, 0
	inputCount := func() int { return len(l.objects) + len(l.libraries) }
	for linked := -1; linked != inputCount() && !l.failed; {
		linked = inputCount()
		for _, sym := range l.globals {
			if sym.isMissing() && !l.importSymbol(sym, false) && sym.source != 0 {
				l.wanted = append(l.wanted, sym)
			}
		}
		l.linkWanted()
		l.chooseNeededLibraries()
		if linked == inputCount() {
			l.linkRuntime()
		}
	}
	for _, sym := range l.globals {
		switch {
		case sym.kind == undefined && sym.is(referenced):
			l.importSymbol(sym, true)
		case sym.kind == imported && sym.visibility != visibleDefault:
			sym.kind = undefined // a later object wants it within this module
		}
	}
	l.checkLibraryReferences()
	for _, name := range l.requiredRoots {
		if l.byName[name].kind == undefined {
			l.errorf("required symbol '%s' is not defined", name)
		}
	}
}

// linkRuntime compiles and links the members of the runtime that define
// missing symbols.
func (l *linker) linkRuntime() {
	if l.job.Runtime == nil {
		return
	}
	first := len(l.runtimeMembers)
	for _, sym := range l.globals {
		// An executable's handle is just a word, which the linker supplies.
		if !sym.isMissing() || sym.name == dsoHandle && !l.shared {
			continue
		}
		if member := l.job.Runtime.Member(sym.name); member != "" && !slices.Contains(l.runtimeMembers, member) {
			l.runtimeMembers = append(l.runtimeMembers, member)
		}
	}
	members := slices.DeleteFunc(slices.Clone(l.runtimeMembers[first:]), func(member string) bool {
		name := l.job.Runtime.SharedLibrary(member)
		return name != "" && len(l.libraries) > 0 && l.search([]string{name}, inputMode{asNeeded: true})
	})
	objects := make([][]byte, len(members))
	l.parallel(l.maxWorkers(), len(members), func(_, i int) {
		var err error
		if objects[i], err = l.job.Runtime.Object(members[i]); err != nil {
			l.errorf("cannot compile %s of the runtime: %v", members[i], err)
		}
	})
	for i, member := range members {
		if !l.failed {
			l.addMember("runtime("+member+")", objects[i], false)
		}
	}
}

// parseAlias splits the value of --defsym. Its name is empty if it is malformed.
func parseAlias(alias string) (name, base string, offset int64) {
	name, value, _ := strings.Cut(strings.ReplaceAll(alias, " ", ""), "=")
	if number, err := strconv.ParseUint(value, 0, 64); err == nil {
		return name, "", int64(number)
	}
	operator := strings.IndexAny(value, "+-*/()&|<>~!?")
	if operator < 0 && value != "" {
		return name, value, 0
	}
	offset, err := strconv.ParseInt(value[max(operator, 0):], 0, 64)
	if err != nil {
		return "", "", 0
	}
	return name, value[:operator], offset
}

// defineAliases carries out --defsym.
func (l *linker) defineAliases() {
	for _, alias := range l.aliases {
		name, baseName, offset := parseAlias(alias)
		base := &symbol{kind: defined}
		if baseName != "" {
			base = l.intern(baseName)
		}
		switch {
		case name == "":
			l.errorf("--defsym %s: the value must be a number, or a symbol plus or minus a number", alias)
		case base.kind != defined:
			l.errorf("--defsym %s: no object defines '%s'", alias, baseName)
		default:
			sym := l.intern(name)
			sym.kind, sym.binding, sym.typ, sym.size = defined, bindGlobal, base.typ, base.size
			sym.file, sym.section, sym.value = &object{name: "--defsym"}, base.section, base.value+uint64(offset)
		}
	}
}
