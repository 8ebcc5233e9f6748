// Shared libraries as inputs.
//
// A library's symbols are never entered in the link's table. Each name that
// the link lacks is looked up in the library's own hash table instead, as the
// dynamic linker would, so using the C library costs a few pages of it.

package link

import (
	"debug/elf"
	"errors"
	"slices"
	"strings"

	"lucc/internal/link/elffile"
)

// A library is a shared library.
type library struct {
	path, soname string
	file         elffile.File
	dependencies []string
	needed       bool
	visited      bool // its own references have been followed

	symbols      []elf.Sym64
	names        elffile.Strings
	versions     []uint16 // by symbol; empty if the library has none
	versionNames []string // by version; read on first use

	// The GNU hash table. Symbols before firstHashed are not in it.
	bloom           []uint64
	bloomShift      uint32
	buckets, chains []uint32
	firstHashed     uint32
	// byName replaces the hash table if the library has none.
	byName map[string][]uint32
}

func (l *linker) addLibrary(path, fallbackName string, data []byte, mode inputMode) error {
	if mode.static || l.relocatable {
		return errors.New("a shared library cannot be part of a static or relocatable link")
	}
	file, err := l.parseELF(data)
	if err != nil {
		return err
	}
	lib := &library{path: path, soname: fallbackName, file: file, needed: !mode.asNeeded}
	if err := lib.parse(); err != nil {
		return err
	}
	if l.trace {
		l.printf("%s\n", path)
	}
	if earlier := l.findLibrary(lib.soname); earlier != nil {
		earlier.needed = earlier.needed || lib.needed
	} else {
		l.libraries = append(l.libraries, lib)
	}
	return nil
}

func (l *linker) findLibrary(soname string) *library {
	for _, lib := range l.libraries {
		if lib.soname == soname {
			return lib
		}
	}
	return nil
}

func (lib *library) parse() error {
	file := &lib.file
	dynamic := file.Find(elf.SHT_DYNAMIC)
	if dynamic == 0 {
		return errors.New("shared library has no dynamic section")
	}
	lib.symbols, lib.names = file.Symbols(elf.SHT_DYNSYM)
	for _, entry := range elffile.Table[elf.Dyn64](file.Contents(dynamic)) {
		switch elf.DynTag(entry.Tag) {
		case elf.DT_SONAME:
			lib.soname = lib.names.At(uint32(entry.Val))
		case elf.DT_NEEDED:
			lib.dependencies = append(lib.dependencies, lib.names.At(uint32(entry.Val)))
		case elf.DT_FLAGS_1:
			if entry.Val&uint64(elf.DF_1_PIE) != 0 {
				return errors.New("file is an executable, not a library")
			}
		}
	}
	if index := file.Find(elf.SHT_GNU_VERSYM); index != 0 {
		if lib.versions = elffile.Table[uint16](file.Contents(index)); len(lib.versions) < len(lib.symbols) {
			return corrupt("its table of versions is cut short")
		}
	}
	if index := file.Find(elf.SHT_GNU_HASH); index != 0 {
		return lib.parseHashTable(file.Contents(index))
	}
	lib.firstHashed = uint32(len(lib.symbols))
	lib.byName = make(map[string][]uint32, len(lib.symbols))
	for i := range lib.firstHashed {
		name := lib.names.At(lib.symbols[i].Name)
		lib.byName[name] = append(lib.byName[name], i)
	}
	return nil
}

func (lib *library) parseHashTable(data []byte) error {
	words := elffile.Table[uint32](data)
	if len(words) < 4 || words[0] == 0 || words[2] == 0 || 4+2*uint64(words[2])+uint64(words[0]) > uint64(len(words)) {
		return corrupt("its hash table is cut short")
	}
	bucketCount, bloomEnd := words[0], 4+2*words[2]
	lib.firstHashed, lib.bloomShift = min(words[1], uint32(len(lib.symbols))), words[3]
	lib.bloom = elffile.Table[uint64](elffile.Bytes(words[4:bloomEnd]))
	lib.buckets, lib.chains = words[bloomEnd:][:bucketCount], words[bloomEnd:][bucketCount:]
	lib.chains = lib.chains[:min(len(lib.chains), len(lib.symbols)-int(lib.firstHashed))]
	return nil
}

func gnuHash(name string) uint32 {
	hash := uint32(5381)
	for i := range len(name) {
		hash = hash*33 + uint32(name[i])
	}
	return hash
}

// bloomBits returns the two bits that a hash sets in its word of the filter.
func bloomBits(hash, shift uint32) uint64 { return 1<<(hash%64) | 1<<(hash>>shift%64) }

// A query asks libraries for a symbol.
type query struct {
	name    string
	version string // empty for the default version
	hash    uint32
}

// anyVersion matches even the versions that only old programs bind to.
const anyVersion = "*"

func newQuery(name string) query {
	name, version, _ := strings.Cut(name, "@")
	return query{name, version, gnuHash(name)}
}

// find returns the number of the symbol that answers a query, or 0.
func (lib *library) find(q query) uint32 {
	if lib.byName != nil {
		for _, i := range lib.byName[q.name] {
			if lib.provides(i, q.version) {
				return i
			}
		}
		return 0
	}
	bits := bloomBits(q.hash, lib.bloomShift)
	if lib.bloom[q.hash/64%uint32(len(lib.bloom))]&bits != bits {
		return 0
	}
	for i := lib.buckets[q.hash%uint32(len(lib.buckets))]; i != 0 && i-lib.firstHashed < uint32(len(lib.chains)); i++ {
		link := lib.chains[i-lib.firstHashed]
		if link|1 == q.hash|1 && lib.names.At(lib.symbols[i].Name) == q.name && lib.provides(i, q.version) {
			return i
		}
		if link&1 != 0 {
			break
		}
	}
	return 0
}

// provides reports whether symbol i is a definition in a version.
func (lib *library) provides(i uint32, version string) bool {
	switch raw := &lib.symbols[i]; {
	case raw.Shndx == uint16(elf.SHN_UNDEF), elf.ST_BIND(raw.Info) == elf.STB_LOCAL:
		return false
	case version == "":
		return len(lib.versions) == 0 || lib.versions[i]&versionHidden == 0
	}
	return version == anyVersion || lib.versionOf(i) == version
}

// versionOf returns the version of symbol i, or "".
func (lib *library) versionOf(i uint32) string {
	if len(lib.versions) == 0 {
		return ""
	}
	if lib.versionNames == nil {
		lib.readVersionNames()
	}
	if version := int(lib.versions[i] &^ versionHidden); version > versionGlobal && version < len(lib.versionNames) {
		return lib.versionNames[version]
	}
	return ""
}

func (lib *library) readVersionNames() {
	data := lib.file.Contents(lib.file.Find(elf.SHT_GNU_VERDEF))
	lib.versionNames = make([]string, len(data)/versionDefinitionSize+2)
	for len(data) >= versionDefinitionSize {
		def := &elffile.Table[versionDefinition](data)[0]
		if int(def.index) < len(lib.versionNames) && elffile.Within(data, uint64(def.names), 4) {
			lib.versionNames[def.index] = lib.names.At(elffile.Table[uint32](data[def.names:])[0])
		}
		if def.next == 0 || uint64(def.next) > uint64(len(data)) {
			break
		}
		data = data[def.next:]
	}
}

// findExport returns the first library that answers a query, and the symbol's
// number in it, which is 0 if none does.
func (l *linker) findExport(q query, onlyNeeded bool) (lib int, index uint32) {
	for i, lib := range l.libraries {
		if lib.needed || !onlyNeeded {
			if index := lib.find(q); index != 0 {
				return i, index
			}
		}
	}
	return 0, 0
}

// importSymbol binds an undefined symbol to a library, if one defines it.
func (l *linker) importSymbol(sym *symbol, onlyNeeded bool) bool {
	if len(l.libraries) == 0 || sym.visibility != visibleDefault {
		return false
	}
	lib, index := l.findExport(newQuery(sym.name), onlyNeeded)
	if index != 0 {
		l.bindImport(sym, uint32(lib), index)
	}
	return index != 0
}

func (l *linker) bindImport(sym *symbol, lib, index uint32) {
	raw := &l.libraries[lib].symbols[index]
	sym.kind, sym.source, sym.value = imported, lib, uint64(index)
	sym.typ, sym.size = raw.Info&0xf, raw.Size
	if sym.typ == typeIndirect {
		sym.typ = typeFunc
	}
	if sym.is(isTraced) {
		l.logf("%s: definition of %s", l.libraries[lib].path, sym.name)
	}
}

// references yields the names that a library leaves undefined, and whether
// each must be found.
func (lib *library) references(yield func(name string, strong bool) bool) {
	end := lib.firstHashed
	if len(lib.chains) == 0 { // GNU ld's empty hash table claims to start at symbol 1
		end = uint32(len(lib.symbols))
	}
	for i := uint32(1); i < end; i++ {
		raw := &lib.symbols[i]
		if raw.Shndx == uint16(elf.SHN_UNDEF) && !yield(lib.names.At(raw.Name), elf.ST_BIND(raw.Info) != elf.STB_WEAK) {
			return
		}
	}
}

// chooseNeededLibraries marks the libraries that the output must depend on,
// and links the archive members that they refer to.
func (l *linker) chooseNeededLibraries() {
	for _, sym := range l.globals {
		if sym.kind == imported {
			l.libraries[sym.source].needed = true
		}
	}
	for i := 0; i < len(l.libraries); i++ {
		if lib := l.libraries[i]; lib.needed && !lib.visited {
			lib.visited = true
			l.followReferences(lib)
			i = -1 // it may have made an earlier one needed
		}
	}
}

func (l *linker) followReferences(lib *library) {
	for name, strong := range lib.references {
		sym := l.byName[name]
		if !strong || sym != nil && sym.kind != undefined {
			continue
		}
		if provider, index := l.findExport(query{name, anyVersion, gnuHash(name)}, false); index != 0 {
			// A library that forgot a dependency relies on the program to load it.
			if other := l.libraries[provider]; !other.needed && !l.isDependency(other) {
				other.needed = true
			}
		} else if sym != nil && sym.source != 0 {
			l.linkMember(l.archives[sym.source-1], sym.value)
		}
	}
}

// isDependency reports whether a needed library loads lib by itself.
func (l *linker) isDependency(lib *library) bool {
	return slices.ContainsFunc(l.libraries, func(other *library) bool {
		return other.needed && slices.Contains(other.dependencies, lib.soname)
	})
}

// checkLibraryReferences notes which symbols the libraries use, and reports
// those that nothing defines.
func (l *linker) checkLibraryReferences() {
	// A dependency that is not among the inputs could define anything.
	check := !l.undefinedInLibraries.allows(l.shared) && !slices.ContainsFunc(l.libraries, l.hasUnseenDependency)
	for _, lib := range l.libraries {
		if !lib.needed && !l.isDependency(lib) {
			continue
		}
		for name, strong := range lib.references {
			if sym := l.byName[name]; sym != nil && sym.kind >= common {
				sym.flags |= usedByLibrary
			} else if m, ok := findMarker(name); ok && m.visible && !l.shared {
				l.intern(name).flags |= referenced | usedByLibrary
			} else if check && strong {
				if _, index := l.findExport(query{name, anyVersion, gnuHash(name)}, false); index == 0 {
					l.reportUndefined(name, []string{"referenced by " + lib.path})
				}
			}
		}
	}
}

func (l *linker) hasUnseenDependency(lib *library) bool {
	return slices.ContainsFunc(lib.dependencies, func(name string) bool { return l.findLibrary(name) == nil })
}
