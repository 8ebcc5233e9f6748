// Package source holds the files of a compilation and the positions within them.
//
// Every inclusion of a file takes a range of the lower half of a 32-bit space,
// and every macro expansion a range of the upper half. A position is thus one
// addition away while compiling; lines and columns are worked out only for
// those who ask.
package source

import "strconv"

// A Pos names one byte of a file or of a macro expansion. Zero means none.
type Pos uint32

const firstMacroPos Pos = 1 << 31

// InMacro reports whether p lies in the replacement list of an expanded macro.
// A macro's arguments keep the positions at which they were written.
func (p Pos) InMacro() bool { return p >= firstMacroPos }

// A Range runs from the token at First to the end of the token at Last.
type Range struct{ First, Last Pos }

// A Location is a position as the user sees it, after #line.
// Lines and columns count from 1, columns in bytes. The zero value means none.
type Location struct {
	File         string
	Line, Column int
}

// String formats l as file:line:column.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line) + ":" + strconv.Itoa(l.Column)
}
