// The tables of symbol versions: those that the output defines, those that it
// needs from each library, and the version of each dynamic symbol.

package link

import (
	"cmp"
	"debug/elf"
	"path/filepath"
	"slices"

	"lucc/internal/link/elffile"
)

// The records of .gnu.version_d and .gnu.version_r. Offsets count from the record.
type (
	versionDefinition struct {
		revision, flags, index, nameCount uint16
		hash, names, next                 uint32
	}
	versionName struct{ name, next uint32 }
	versionFile struct {
		revision, count      uint16
		name, versions, next uint32
	}
	versionNeed struct {
		hash       uint32
		_, index   uint16
		name, next uint32
	}
)

const (
	versionDefinitionSize = 20
	versionNameSize       = 8
	versionNeedSize       = 16 // and that of a versionFile
	versionFlagBase       = 1
)

func appendRecord[T any](data []byte, record T) []byte {
	return append(data, elffile.Bytes([]T{record})...)
}

// unlessLast returns the offset to the record after number i of count.
func unlessLast(i, count, size int) uint32 {
	if i == count-1 {
		return 0
	}
	return uint32(size)
}

// buildVersionTables returns the sections that it made which refer to names.
func (l *linker) buildVersionTables() []*outputSection {
	var made []*outputSection
	add := func(name string, typ elf.SectionType, tag, countTag elf.DynTag, data []byte, count int) {
		if count > 0 {
			out := l.addTable(name, typ, wordSize, data).out
			out.info = uint32(count)
			l.addSectionEntry(out, tag, elf.DT_NULL)
			l.addEntry(countTag, uint64(count))
			made = append(made, out)
		}
	}
	data, count := l.encodeVersionDefinitions()
	add(".gnu.version_d", elf.SHT_GNU_VERDEF, elf.DT_VERDEF, elf.DT_VERDEFNUM, data, count)
	data, count = l.encodeVersionNeeds()
	add(".gnu.version_r", elf.SHT_GNU_VERNEED, elf.DT_VERNEED, elf.DT_VERNEEDNUM, data, count)
	if len(made) > 0 {
		versions := make([]uint16, 1+len(l.dynamicSymbols))
		for _, sym := range l.dynamicSymbols {
			versions[sym.index] = cmp.Or(sym.version, versionGlobal)
		}
		l.addSymbolAnnex(".gnu.version", elf.SHT_GNU_VERSYM, elf.DT_VERSYM, 2, elffile.Bytes(versions))
	}
	return made
}

func (l *linker) encodeVersionDefinitions() (data []byte, count int) {
	if len(l.versionNames) == 0 {
		return nil, 0
	}
	all := slices.Concat([]string{cmp.Or(l.soname, filepath.Base(l.output))}, l.versionNames)
	for i, version := range all {
		def := versionDefinition{revision: 1, index: uint16(versionGlobal + i), hash: sysvHash(version), names: versionDefinitionSize}
		names := []string{version}
		if i == 0 {
			def.flags = versionFlagBase
		} else if i <= len(l.versions) {
			names = append(names, l.versions[i-1].Parents...)
		}
		def.nameCount = uint16(len(names))
		def.next = unlessLast(i, len(all), versionDefinitionSize+len(names)*versionNameSize)
		data = appendRecord(data, def)
		for j, name := range names {
			data = appendRecord(data, versionName{l.dynamicNames.Add(name), unlessLast(j, len(names), versionNameSize)})
		}
	}
	return data, len(all)
}

// encodeVersionNeeds also gives the imported symbols their version numbers.
func (l *linker) encodeVersionNeeds() (data []byte, count int) {
	type need struct {
		name  string
		index uint16
	}
	needs := make([][]need, len(l.libraries))
	next := uint16(firstVersion + len(l.versionNames))
	for _, sym := range l.dynamicSymbols {
		if sym.kind != imported {
			continue
		}
		name := l.libraries[sym.source].versionOf(uint32(sym.value))
		if name == "" {
			continue
		}
		list := &needs[sym.source]
		i := slices.IndexFunc(*list, func(n need) bool { return n.name == name })
		if i < 0 {
			i, *list = len(*list), append(*list, need{name, next})
			next++
		}
		sym.version = (*list)[i].index
	}
	lastFile := 0
	for lib, list := range needs {
		if len(list) == 0 {
			continue
		}
		if count++; count > 1 {
			elffile.Table[versionFile](data[lastFile:])[0].next = uint32(len(data) - lastFile)
		}
		lastFile = len(data)
		soname := l.dynamicNames.Add(l.libraries[lib].soname)
		data = appendRecord(data, versionFile{revision: 1, count: uint16(len(list)), name: soname, versions: versionNeedSize})
		for i, n := range list {
			data = appendRecord(data, versionNeed{
				hash: sysvHash(n.name), index: n.index, name: l.dynamicNames.Add(n.name), next: unlessLast(i, len(list), versionNeedSize),
			})
		}
	}
	return data, count
}
