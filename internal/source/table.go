// The table of files and macro expansions.
//
// Cost: the file of a position is one load, its expansion a binary search.

package source

import (
	"slices"
	"sort"
)

const (
	pageBits       = 10 // files start on multiples of this, so a page has one owner
	expansionChunk = 1024
)

// A Table gives meaning to the positions of one translation unit. The zero
// value is empty. One goroutine fills it; after that any number may read it.
type Table struct {
	files []*File
	pages []uint32 // index in files of each page's owner; page 0 is unused

	expansions []*[expansionChunk]expansion
	nexpanded  int
	macroSpace Pos // how much of the upper half is taken
}

// An expansion maps a range of positions onto the definition of a macro.
type expansion struct {
	base       Pos
	definition Pos // the macro's name in its #define
	use        Pos // the name that was replaced
}

// Add gives one inclusion of content its positions. It returns nil once the
// inclusions total 2 GiB.
func (t *Table) Add(name string, content *Content, includedAt Pos, system bool) *File {
	if t.pages == nil {
		t.pages = make([]uint32, 1, 1024)
	}
	first, count := len(t.pages), len(content.Text)>>pageBits+1
	if first+count > int(firstMacroPos>>pageBits) {
		return nil
	}
	f := &File{Name: name, Content: content, Base: Pos(first << pageBits), IncludedAt: includedAt, System: system}
	for range count {
		t.pages = append(t.pages, uint32(len(t.files)))
	}
	t.files = append(t.files, f)
	return f
}

// Files returns every inclusion in the order that they were added.
func (t *Table) Files() []*File { return t.files }

// File returns the file that holds p, or the outermost macro use behind p.
// It returns nil for a position that the table did not give out.
func (t *Table) File(p Pos) *File {
	page := int(t.Site(p) >> pageBits)
	if page == 0 || page >= len(t.pages) {
		return nil
	}
	return t.files[t.pages[page]]
}

// Text returns the rest of the file from p, which must not be in a macro.
func (t *Table) Text(p Pos) []byte {
	f := t.files[t.pages[p>>pageBits]]
	return f.Text[p-f.Base:]
}

// Expand records that the macro whose definition takes size bytes from its
// name onwards was used at use. A token of the definition at p then has the
// position base + (p - definition). It returns zero when space has run out.
func (t *Table) Expand(definition Pos, size uint32, use Pos) (base Pos) {
	if uint64(t.macroSpace)+uint64(size) >= uint64(firstMacroPos) {
		return 0
	}
	if t.nexpanded%expansionChunk == 0 {
		t.expansions = append(t.expansions, new([expansionChunk]expansion))
	}
	base = firstMacroPos + t.macroSpace
	*t.expansion(t.nexpanded) = expansion{base, definition, use}
	t.nexpanded++
	t.macroSpace += Pos(size)
	return base
}

func (t *Table) expansion(i int) *expansion {
	return &t.expansions[uint(i)/expansionChunk][uint(i)%expansionChunk]
}

func (t *Table) expansionAt(p Pos) *expansion {
	if last := t.expansion(t.nexpanded - 1); last.base <= p {
		return last
	}
	return t.expansion(sort.Search(t.nexpanded, func(i int) bool { return t.expansion(i).base > p }) - 1)
}

// Expansion undoes one macro expansion behind p, which must be InMacro. It
// returns where the token is written, where the macro is named in its
// definition, and where it was used, which may lie in another macro.
func (t *Table) Expansion(p Pos) (spelled, definition, use Pos) {
	e := t.expansionAt(p)
	return e.definition + (p - e.base), e.definition, e.use
}

// Site returns p itself, or the outermost macro use that led to it.
func (t *Table) Site(p Pos) Pos {
	for p.InMacro() {
		p = t.expansionAt(p).use
	}
	return p
}

// Spelled returns the position in a file at which the token at p is written.
func (t *Table) Spelled(p Pos) Pos {
	if p.InMacro() {
		p, _, _ = t.Expansion(p)
	}
	return p
}

// Location returns the file, line and column of p's Site.
func (t *Table) Location(p Pos) Location {
	p = t.Site(p)
	f := t.File(p)
	if f == nil {
		return Location{}
	}
	return f.location(uint32(p - f.Base))
}

// InSystemHeader reports whether the token at p is written in a system header.
func (t *Table) InSystemHeader(p Pos) bool {
	p = t.Spelled(p)
	f := t.File(p)
	if f == nil {
		return false
	}
	if mark := f.markAt(uint32(p - f.Base)); mark != nil {
		return mark.system
	}
	return f.System
}

// Compare orders two positions as the preprocessor meets their Sites.
func (t *Table) Compare(a, b Pos) int {
	var bufA, bufB [16]Pos
	return slices.Compare(t.includePath(bufA[:0], a), t.includePath(bufB[:0], b))
}

// includePath lists the #include directives that lead to p, then p.
func (t *Table) includePath(path []Pos, p Pos) []Pos {
	for f := t.File(p); f != nil; f = t.File(p) {
		path = append(path, t.Site(p))
		p = f.IncludedAt
	}
	slices.Reverse(path)
	return path
}
