// Package elffile reads ELF files in place.
//
// Headers and tables are views of the file's bytes, so a file costs only the
// pages that are looked at. That needs a host with the file's byte order:
// every target and every supported host is little-endian. Parse checks each
// section against the size of the file; what a table's entries refer to is
// for the caller to check.
package elffile

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// A File is a 64-bit little-endian ELF file.
type File struct {
	Data     []byte
	Header   *elf.Header64
	Sections []elf.Section64
	// NamesIndex is the section that holds the names of sections.
	NamesIndex uint32
}

// The sizes of the fixed records.
const (
	HeaderSize  = 64
	SectionSize = 64
	SegmentSize = 56
	SymbolSize  = 24
	RelaSize    = 24
	DynamicSize = 16
)

// Is reports whether data starts as an ELF file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Parse checks a file's header and section table.
func Parse(data []byte) (File, error) {
	switch {
	case !Is(data):
		return File{}, errors.New("not an ELF file")
	case len(data) < HeaderSize:
		return File{}, errors.New("file is truncated inside its ELF header")
	case elf.Class(data[elf.EI_CLASS]) != elf.ELFCLASS64:
		return File{}, errors.New("not a 64-bit ELF file")
	case elf.Data(data[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return File{}, errors.New("not a little-endian ELF file")
	}
	f := File{Data: data, Header: &Table[elf.Header64](data)[0]}
	if f.Header.Shoff == 0 {
		return f, nil
	}
	if f.Header.Shentsize != SectionSize {
		return File{}, fmt.Errorf("file is corrupt: a section header has %d bytes", f.Header.Shentsize)
	}
	f.Sections = Table[elf.Section64](data[min(f.Header.Shoff, uint64(len(data))):])
	count := uint64(f.Header.Shnum)
	if count == 0 && len(f.Sections) > 0 { // too many for the header's field
		count = f.Sections[0].Size
	}
	if count == 0 || count > uint64(len(f.Sections)) {
		return File{}, errors.New("file is truncated: its section table lies beyond its end")
	}
	f.Sections = f.Sections[:count]
	f.NamesIndex = uint32(f.Header.Shstrndx)
	if f.NamesIndex == uint32(elf.SHN_XINDEX) {
		f.NamesIndex = f.Sections[0].Link
	}
	for i := range f.Sections {
		if s := &f.Sections[i]; HasContents(s) && !Within(data, s.Off, s.Size) {
			return File{}, fmt.Errorf("file is truncated: section %d lies beyond its end", i)
		}
	}
	return f, nil
}

// Within reports whether data has size bytes at offset.
func Within(data []byte, offset, size uint64) bool {
	return offset <= uint64(len(data)) && size <= uint64(len(data))-offset
}

// HasContents reports whether a section takes room in the file.
func HasContents(s *elf.Section64) bool {
	return s.Type != uint32(elf.SHT_NOBITS) && s.Type != uint32(elf.SHT_NULL)
}

// IsDebug reports whether a section of this name is only for debuggers.
func IsDebug(name string) bool {
	return strings.HasPrefix(name, ".debug") || strings.HasPrefix(name, ".zdebug") ||
		strings.HasPrefix(name, ".stab") || name == ".gdb_index"
}

// Contents returns the bytes of a section, or nil if there is no such section.
func (f *File) Contents(index uint32) []byte {
	if uint64(index) >= uint64(len(f.Sections)) || !HasContents(&f.Sections[index]) {
		return nil
	}
	s := &f.Sections[index]
	return f.Data[s.Off : s.Off+s.Size : s.Off+s.Size]
}

// SectionName returns the name of a section.
func (f *File) SectionName(index uint32) string {
	return Strings(f.Contents(f.NamesIndex)).At(f.Sections[index].Name)
}

// Find returns the index of the first section of a type, or 0.
func (f *File) Find(typ elf.SectionType) uint32 {
	for i := range f.Sections {
		if f.Sections[i].Type == uint32(typ) {
			return uint32(i)
		}
	}
	return 0
}

// Symbols returns the first symbol table of a type and the names that it uses.
func (f *File) Symbols(typ elf.SectionType) ([]elf.Sym64, Strings) {
	index := f.Find(typ)
	if index == 0 {
		return nil, nil
	}
	return Table[elf.Sym64](f.Contents(index)), f.Contents(f.Sections[index].Link)
}

// Strings is a string table.
type Strings []byte

// At returns the string at an offset, which shares the table's memory. It is
// empty if the offset is out of range.
func (s Strings) At(offset uint32) string {
	if uint64(offset) >= uint64(len(s)) {
		return ""
	}
	return String(s[offset : int(offset)+max(bytes.IndexByte(s[offset:], 0), 0)])
}

// Add appends a string to the table and returns its offset.
func (s *Strings) Add(text string) uint32 {
	offset := len(*s)
	*s = append(append(*s, text...), 0)
	return uint32(offset)
}

// String views bytes that will not change as a string.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Table views data as whole records of a type that holds no pointers.
func Table[T any](data []byte) []T {
	count := len(data) / int(unsafe.Sizeof(*new(T)))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), count)
}

// Bytes is the inverse of Table.
func Bytes[T any](table []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), len(table)*int(unsafe.Sizeof(*new(T))))
}

// AlignUp rounds n up to a multiple of align, which is a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
