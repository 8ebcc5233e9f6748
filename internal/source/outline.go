// Outlines: what it takes to turn positions into lines and columns once the
// text is gone, as it is when a stored module is compiled.

package source

import "encoding/binary"

// An Outline describes one inclusion of a file, without its text.
type Outline struct {
	Name  string
	Size  int
	Lines []byte // the length of each line, as varints
	Marks []OutlineMark
}

// An OutlineMark is the effect of a #line directive.
type OutlineMark struct {
	Offset uint32
	Line   int
	Name   string
}

// Outlines describes every inclusion, under the name that rename gives it.
func (t *Table) Outlines(rename func(string) string) []Outline {
	outlines := make([]Outline, len(t.files))
	for i, f := range t.files {
		o := &outlines[i]
		o.Name, o.Size = rename(f.Name), len(f.Text)
		f.linesOnce.Do(f.findLines)
		for line, end := range f.lineStarts[1:] {
			o.Lines = binary.AppendUvarint(o.Lines, uint64(end-f.lineStarts[line]))
		}
		for _, mark := range f.marks {
			o.Marks = append(o.Marks, OutlineMark{mark.offset, mark.line, rename(mark.name)})
		}
	}
	return outlines
}

// Adopt adds the files of another table, and returns what to add to a position
// of that table outside any macro. The files have locations but no text. It
// fails once the inclusions total 2 GiB.
func (t *Table) Adopt(outlines []Outline) (shift Pos, ok bool) {
	if t.pages == nil {
		t.pages = make([]uint32, 1)
	}
	shift = Pos(len(t.pages)-1) << pageBits
	for _, o := range outlines {
		first, count := len(t.pages), o.Size>>pageBits+1
		if first+count > int(firstMacroPos>>pageBits) {
			return 0, false
		}
		f := &File{Name: o.Name, Content: new(Content), Base: Pos(first << pageBits)}
		f.linesOnce.Do(func() { f.lineStarts = lineStartsOf(o.Lines) })
		for _, mark := range o.Marks {
			f.marks = append(f.marks, lineMark{offset: mark.Offset, line: mark.Line, name: mark.Name})
		}
		for range count {
			t.pages = append(t.pages, uint32(len(t.files)))
		}
		t.files = append(t.files, f)
	}
	return shift, true
}

func lineStartsOf(lengths []byte) []uint32 {
	starts := make([]uint32, 1, 1+len(lengths))
	for {
		length, n := binary.Uvarint(lengths)
		if n <= 0 {
			return starts
		}
		starts, lengths = append(starts, starts[len(starts)-1]+uint32(length)), lengths[n:]
	}
}
