// Writing archives.
//
// Dates and owners are zero, so equal members give equal archives.

package ar

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"lucc/internal/link/elffile"
)

// Build returns an archive of members, with an index.
func Build(members []Member) ([]byte, error) { return build(members, format{index: true}) }

type format struct{ thin, index bool }

// Definitions returns the symbols that a member offers to a link: none if it
// is not an ELF object.
func Definitions(data []byte) ([]string, error) {
	if !elffile.Is(data) {
		return nil, nil
	}
	file, err := elffile.Parse(data)
	if err != nil {
		return nil, err
	}
	var names []string
	symbols, table := file.Symbols(elf.SHT_SYMTAB)
	for _, sym := range symbols {
		if elf.ST_BIND(sym.Info) != elf.STB_LOCAL && sym.Shndx != uint16(elf.SHN_UNDEF) {
			names = append(names, table.At(sym.Name))
		}
	}
	return names, nil
}

func build(members []Member, f format) ([]byte, error) {
	var (
		longNames []byte
		symbols   elffile.Strings
		owners    []uint64 // for each symbol, its member's offset from the first member
		size      uint64
	)
	headerNames := make([]string, len(members))
	for i, m := range members {
		if strings.Contains(m.Name, "\n") {
			return nil, fmt.Errorf("%q: the name of a member cannot hold a newline", m.Name)
		}
		headerNames[i] = m.Name + "/"
		if f.thin || len(m.Name) > 15 || strings.Contains(m.Name, "/") {
			headerNames[i] = "/" + strconv.Itoa(len(longNames))
			longNames = append(longNames, m.Name+"/\n"...)
		}
		names, err := Definitions(m.Data)
		if err != nil && f.index {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		for _, name := range names {
			symbols.Add(name)
			owners = append(owners, size)
		}
		size += headerSize
		if !f.thin {
			size += even(len(m.Data))
		}
	}

	f.index = f.index && len(members) > 0
	first := uint64(len(magic))
	if f.index {
		first += headerSize + even(4+4*len(owners)+len(symbols))
	}
	if len(longNames) > 0 {
		first += headerSize + even(len(longNames))
	}
	if first+size > math.MaxUint32 {
		return nil, errors.New("an archive is limited to 4 GiB; use a thin archive")
	}

	out := append(make([]byte, 0, first+size), magic...)
	if f.thin {
		copy(out, thinMagic)
	}
	if f.index {
		out = appendMember(out, indexName, encodeIndex(owners, first, symbols))
	}
	if len(longNames) > 0 {
		out = appendMember(out, longNamesName, longNames)
	}
	for i, m := range members {
		if f.thin {
			out = appendHeader(out, headerNames[i], len(m.Data))
		} else {
			out = appendMember(out, headerNames[i], m.Data)
		}
	}
	return out, nil
}

func even(size int) uint64 { return uint64(size + size&1) }

func encodeIndex(owners []uint64, first uint64, symbols []byte) []byte {
	index := binary.BigEndian.AppendUint32(nil, uint32(len(owners)))
	for _, offset := range owners {
		index = binary.BigEndian.AppendUint32(index, uint32(first+offset))
	}
	return append(index, symbols...)
}

func appendHeader(out []byte, name string, size int) []byte {
	// The format counts bytes where a width in fmt would count characters.
	out = append(out, name+strings.Repeat(" ", 16-len(name))...)
	return fmt.Appendf(out, "%-12d%-6d%-6d%-8o%-10d%s", 0, 0, 0, 0o644, size, headerEnd)
}

func appendMember(out []byte, name string, data []byte) []byte {
	out = append(appendHeader(out, name, len(data)), data...)
	if len(data)&1 != 0 {
		out = append(out, '\n')
	}
	return out
}
