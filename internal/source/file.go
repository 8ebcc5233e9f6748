// Files, their lines, and the first two phases of translation.
//
// Line ends are unified and continued lines joined once, in place, when a file
// is loaded. The lexer therefore never meets a backslash-newline, and every
// token is a plain slice of the text. The joints are remembered as line starts.

package source

import (
	"bytes"
	"slices"
	"sort"
	"sync"
)

// Padding is how many bytes Clean adds at most. A buffer with that much spare
// capacity is not copied.
const Padding = 1 + sentinels

const sentinels = 8

// Content is the text of a file, shared by all inclusions of it.
type Content struct {
	// Text ends in a newline and then eight zero bytes, so that scanners need
	// not test for the end and may load a word at a time.
	Text []byte

	joints     []uint32 // offsets at which a backslash-newline was removed
	linesOnce  sync.Once
	lineStarts []uint32
}

// Clean takes over text, drops a byte-order mark, turns CRLF and CR into LF,
// replaces trigraphs if asked to, and joins continued lines.
func Clean(text []byte, trigraphs bool) *Content {
	text = bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(text, '\r') >= 0 {
		text = unifyLineEnds(text)
	}
	if trigraphs {
		text = replaceTrigraphs(text)
	}
	c := new(Content)
	text = c.joinLines(text)
	if len(text) == 0 || text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	c.Text = append(text, make([]byte, sentinels)...)
	return c
}

// Size returns the length of the text up to and including its last newline.
func (c *Content) Size() int { return len(c.Text) - sentinels }

func unifyLineEnds(text []byte) []byte {
	out := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte{'\r'})
		out = append(out, line...)
		if !found {
			return out
		}
		out = append(out, '\n')
		text = bytes.TrimPrefix(rest, []byte{'\n'})
	}
}

func replaceTrigraphs(text []byte) []byte {
	const from, to = `=/'()!<>-`, `#\^[]|{}~`
	out := text[:0]
	for {
		i := bytes.IndexByte(text, '?')
		if i < 0 || i+2 >= len(text) {
			return append(out, text...)
		}
		if which := bytes.IndexByte([]byte(from), text[i+2]); text[i+1] == '?' && which >= 0 {
			out, text = append(append(out, text[:i]...), to[which]), text[i+3:]
		} else {
			out, text = append(out, text[:i+1]...), text[i+1:]
		}
	}
}

// joinLines removes each backslash-newline. As in gcc, blanks may part the two.
func (c *Content) joinLines(text []byte) []byte {
	kept, pending := 0, 0 // text[:kept] is final; text[pending:] is yet to be moved there
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '\\')
		if i < 0 {
			break
		}
		backslash := at + i
		for at = backslash + 1; at < len(text) && (text[at] == ' ' || text[at] == '\t'); {
			at++
		}
		if at < len(text) && text[at] == '\n' {
			kept += copy(text[kept:], text[pending:backslash])
			pending = at + 1
			c.joints = append(c.joints, uint32(kept))
		}
	}
	if pending == 0 {
		return text
	}
	return text[:kept+copy(text[kept:], text[pending:])]
}

func (c *Content) findLines() {
	starts := make([]uint32, 1, bytes.Count(c.Text, []byte{'\n'})+len(c.joints)+1)
	joints := c.joints
	for at := 0; ; {
		i := bytes.IndexByte(c.Text[at:], '\n')
		if i < 0 {
			break
		}
		at += i + 1
		for ; len(joints) > 0 && int(joints[0]) < at; joints = joints[1:] {
			starts = append(starts, joints[0])
		}
		starts = append(starts, uint32(at))
	}
	c.lineStarts = starts
}

// lineIndex returns the physical line, counted from 0, that holds offset.
func (c *Content) lineIndex(offset uint32) int {
	c.linesOnce.Do(c.findLines)
	next, _ := slices.BinarySearch(c.lineStarts, offset+1)
	return next - 1
}

// A File is one inclusion of some content.
type File struct {
	*Content
	Name       string
	Base       Pos  // the position of Text[0]
	IncludedAt Pos  // the #include directive, or zero
	System     bool // found in a system directory
	marks      []lineMark
	counted    struct{ offset, newlines int } // how far CountLine has come
}

// A lineMark is the effect of a #line directive or a line marker.
type lineMark struct {
	offset uint32
	line   int
	name   string
	system bool
}

// SetLine says that the line starting at p has the given number and file name.
// Calls must come in the order of the text.
func (f *File) SetLine(p Pos, name string, line int, system bool) {
	f.marks = append(f.marks, lineMark{uint32(p - f.Base), line, name, system})
}

func (f *File) markAt(offset uint32) *lineMark {
	next := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].offset > offset })
	if next == 0 {
		return nil
	}
	return &f.marks[next-1]
}

func (f *File) location(offset uint32) Location {
	index := f.lineIndex(offset)
	loc := Location{f.Name, index + 1, int(offset-f.lineStarts[index]) + 1}
	if mark := f.markAt(offset); mark != nil {
		loc.File, loc.Line = mark.name, mark.line+index-f.lineIndex(mark.offset)
	}
	return loc
}

// CountLine returns the line of Location(p) without building the table of
// lines. It is for the goroutine that is still reading the file, and is fast
// when successive positions are close.
func (f *File) CountLine(p Pos) int {
	offset, c := int(p-f.Base), &f.counted
	if len(f.marks) > 0 {
		return f.location(uint32(offset)).Line
	}
	c.newlines += bytes.Count(f.Text[min(c.offset, offset):offset], []byte{'\n'})
	c.newlines -= bytes.Count(f.Text[offset:max(c.offset, offset)], []byte{'\n'})
	c.offset = offset
	joints, _ := slices.BinarySearch(f.joints, uint32(offset)+1)
	return 1 + c.newlines + joints
}

// Line returns the physical line that holds p, without its end, and the
// position at which it starts.
func (f *File) Line(p Pos) (text []byte, start Pos) {
	index := f.lineIndex(uint32(p - f.Base))
	first := f.lineStarts[index]
	if index+1 < len(f.lineStarts) {
		text = bytes.TrimSuffix(f.Text[first:f.lineStarts[index+1]], []byte{'\n'})
	}
	return text, f.Base + Pos(first)
}

// Names yields the file's name and each one that #line gave it.
func (f *File) Names(yield func(string) bool) {
	more := yield(f.Name)
	for i := 0; more && i < len(f.marks); i++ {
		more = yield(f.marks[i].name)
	}
}
