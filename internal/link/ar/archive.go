// Package ar reads and writes static libraries in the format of GNU ar, and
// implements the ar and ranlib commands.
//
// An archive is a list of members, each behind a 60-byte text header. Two
// special members come first: an index from symbols to members, and a table
// of the names that do not fit in a header. A thin archive has the headers
// only, and its names are paths.
package ar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"lucc/internal/link/elffile"
)

const (
	magic     = "!<arch>\n"
	thinMagic = "!<thin>\n"

	headerSize = 60
	headerEnd  = "`\n"

	indexName     = "/"
	wideIndexName = "/SYM64/"
	longNamesName = "//"
)

// An Archive is a view of an archive's bytes.
type Archive struct {
	Thin bool

	data      []byte
	first     uint64 // the offset of the first ordinary member
	longNames []byte
	wordSize  int    // of the index; 0 if there is none
	offsets   []byte // of the member that defines each symbol
	symbols   []byte // their names, one after another
}

// A Member is one file of an archive.
type Member struct {
	Name string
	Data []byte // nil when read from a thin archive
	// Offset locates a member that was read from an archive.
	Offset uint64
	next   uint64
}

// Is reports whether data starts as an archive does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(thinMagic))
}

// Parse reads an archive's special members.
func Parse(data []byte) (*Archive, error) {
	if !Is(data) {
		return nil, errors.New("not an archive")
	}
	a := &Archive{Thin: bytes.HasPrefix(data, []byte(thinMagic)), data: data, first: uint64(len(magic))}
	for a.first < uint64(len(data)) {
		m, err := a.rawMember(a.first)
		if err != nil {
			return nil, err
		}
		switch m.Name {
		case indexName:
			err = a.parseIndex(m.Data, 4)
		case wideIndexName:
			err = a.parseIndex(m.Data, 8)
		case longNamesName:
			a.longNames = m.Data
		default:
			return a, nil
		}
		if err != nil {
			return nil, err
		}
		a.first = m.next
	}
	return a, nil
}

func (a *Archive) parseIndex(index []byte, wordSize int) error {
	a.wordSize = wordSize
	if len(index) < wordSize || a.word(index) >= uint64(len(index)/wordSize) {
		return errors.New("archive is corrupt: its index is cut short")
	}
	end := (int(a.word(index)) + 1) * wordSize
	a.offsets, a.symbols = index[wordSize:end], index[end:]
	if end > wordSize && a.word(index[end-wordSize:]) >= uint64(len(a.data)) {
		return errors.New("archive is truncated: its index refers to a member beyond its end")
	}
	return nil
}

func (a *Archive) word(data []byte) uint64 {
	if a.wordSize == 8 {
		return binary.BigEndian.Uint64(data)
	}
	return uint64(binary.BigEndian.Uint32(data))
}

// HasIndex reports whether the archive has an index of symbols.
func (a *Archive) HasIndex() bool { return a.wordSize != 0 }

// Index yields each symbol of the index, with the offset of its member.
func (a *Archive) Index() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		names := elffile.String(a.symbols)
		for i := 0; i < len(a.offsets); i += a.wordSize {
			var name string
			name, names, _ = strings.Cut(names, "\x00")
			if !yield(name, a.word(a.offsets[i:])) {
				return
			}
		}
	}
}

// Members returns the ordinary members in order.
func (a *Archive) Members() ([]Member, error) {
	var members []Member
	for offset := a.first; offset < uint64(len(a.data)); {
		m, err := a.MemberAt(offset)
		if err != nil {
			return nil, err
		}
		members = append(members, m)
		offset = m.next
	}
	return members, nil
}

// MemberAt returns the member whose header is at an offset.
func (a *Archive) MemberAt(offset uint64) (Member, error) {
	m, err := a.rawMember(offset)
	if err != nil {
		return m, err
	}
	if digits, ok := strings.CutPrefix(m.Name, "/"); ok {
		start, err := strconv.ParseUint(strings.TrimRight(digits, " /"), 10, 32)
		if err != nil || start >= uint64(len(a.longNames)) {
			return m, fmt.Errorf("archive is corrupt: the member at offset %d has no name", offset)
		}
		m.Name, _, _ = strings.Cut(elffile.String(a.longNames[start:]), "\n")
	} else if digits, ok := strings.CutPrefix(m.Name, "#1/"); ok { // BSD: the name precedes the data
		if length, err := strconv.ParseUint(digits, 10, 32); err == nil && length <= uint64(len(m.Data)) {
			m.Name = strings.TrimRight(elffile.String(m.Data[:length]), "\x00")
			m.Data = m.Data[length:]
		}
	}
	m.Name = strings.TrimSuffix(m.Name, "/")
	return m, nil
}

// rawMember returns a member with the name that its header has.
func (a *Archive) rawMember(offset uint64) (Member, error) {
	if !elffile.Within(a.data, offset, headerSize) {
		return Member{}, fmt.Errorf("archive is truncated: no member at offset %d", offset)
	}
	start := offset + headerSize
	header := elffile.String(a.data[offset:start])
	size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 63)
	if err != nil || header[58:] != headerEnd {
		return Member{}, fmt.Errorf("archive is corrupt: bad member header at offset %d", offset)
	}
	m := Member{Name: strings.TrimRight(header[:16], " "), Offset: offset, next: start}
	if a.Thin && m.Name != indexName && m.Name != wideIndexName && m.Name != longNamesName {
		return m, nil
	}
	if !elffile.Within(a.data, start, size) {
		return Member{}, fmt.Errorf("archive is truncated inside the member at offset %d", offset)
	}
	m.Data = a.data[start : start+size : start+size]
	m.next = start + size + size&1
	return m, nil
}

// ThinPath returns the file that a member of the thin archive at path stands for.
func ThinPath(path, member string) string {
	if filepath.IsAbs(member) {
		return member
	}
	dir, _ := filepath.Split(path) // not cleaned: ".." after a symbolic link must stay
	return dir + member
}
