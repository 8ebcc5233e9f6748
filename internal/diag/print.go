// Diagnostics as text: the message, the source line, a caret, and the chains
// of includes and macros that led there.

package diag

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lucc/internal/source"
)

// A Printer renders diagnostics for people. The zero value writes plain text with source lines.
type Printer struct {
	Color    bool
	NoSource bool   // -fno-diagnostics-show-caret
	Program  string // stands in for a missing position; "lucc" if empty
}

const (
	longestChain = 10  // includes or macros shown for one message
	widestLine   = 160 // bytes of source shown around the caret

	bold    = "1"
	red     = "1;31"
	green   = "1;32"
	magenta = "1;35"
	cyan    = "1;36"
)

type rendering struct {
	Printer
	files        *source.Table
	out          bytes.Buffer
	lastIncluder source.Pos
}

// Print writes all that s has collected.
func (p Printer) Print(w io.Writer, s *Sink) error {
	r := rendering{Printer: p, files: s.Files}
	for _, d := range s.Diagnostics() {
		r.diagnostic(d)
	}
	_, err := r.out.WriteTo(w)
	return err
}

// Option returns the command-line option that controls d, or "".
func (d *Diagnostic) Option() string {
	switch {
	case d.Warning == Unnamed:
		return ""
	case d.Severity >= SeverityError:
		return "-Werror=" + d.Warning.String()
	}
	return "-W" + d.Warning.String()
}

func (r *rendering) diagnostic(d *Diagnostic) {
	message := d.Message
	if option := d.Option(); option != "" {
		message += " [" + option + "]"
	}
	r.includeChain(d.Pos)
	r.message(d.Severity, d.Pos, message, d)
	for _, note := range append(macroNotes(r.files, d.Pos), d.Notes...) {
		r.message(SeverityNote, note.Pos, note.Message, new(Diagnostic))
	}
}

func (r *rendering) includeChain(pos source.Pos) {
	f := r.files.File(pos)
	if f == nil || f.IncludedAt == r.lastIncluder {
		return
	}
	r.lastIncluder = f.IncludedAt
	var chain []source.Location
	for ; f.IncludedAt != 0; f = r.files.File(f.IncludedAt) {
		chain = append(chain, r.files.Location(f.IncludedAt))
	}
	for i, link := range slices.Backward(chain) {
		if !elided(i, len(chain)) {
			fmt.Fprintf(&r.out, "In file included from %s:%d:\n", link.File, link.Line)
		}
	}
}

// elided reports whether the ith of n links is left out of the middle of a long chain.
func elided(i, n int) bool { return i >= longestChain/2 && i < n-longestChain/2 }

// macroNotes describes the expansions behind pos, outermost first.
func macroNotes(files *source.Table, pos source.Pos) []Note {
	var chain []source.Pos
	for ; pos.InMacro(); _, _, pos = files.Expansion(pos) {
		chain = append(chain, pos)
	}
	var notes []Note
	for i, link := range slices.Backward(chain) {
		if !elided(i, len(chain)) {
			spelled, definition, _ := files.Expansion(link)
			name := files.Text(definition)
			notes = append(notes, Note{spelled, fmt.Sprintf("expanded from macro '%s'", name[:tokenLength(name)])})
		}
	}
	return notes
}

func (r *rendering) paint(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (r *rendering) message(severity Severity, pos source.Pos, text string, details *Diagnostic) {
	where := r.files.Location(pos)
	if where.File == "" {
		if where.File = r.Program; r.Program == "" {
			where.File = "lucc"
		}
	}
	style := [...]string{cyan, magenta, red, red}[severity]
	if severity != SeverityNote {
		text = r.paint(bold, text)
	}
	fmt.Fprintf(&r.out, "%s %s %s\n", r.paint(bold, where.String()+":"), r.paint(style, severity.String()+":"), text)
	if where.Line != 0 && !r.NoSource {
		r.snippet(r.files.Site(pos), where.Line, details)
	}
}

func (r *rendering) snippet(pos source.Pos, number int, d *Diagnostic) {
	line, start := r.files.File(pos).Line(pos)
	if caret := int(pos - start); len(line) > widestLine {
		from := max(0, min(caret-widestLine/2, len(line)-widestLine))
		line, start = line[from:from+widestLine], start+source.Pos(from)
	}
	shown, columns := display(line)
	column := func(p source.Pos) int { return columns[min(max(int(p)-int(start), 0), len(line))] }

	marks := bytes.Repeat([]byte{' '}, columns[len(line)]+1)
	for _, span := range d.Ranges {
		if span.First == 0 || span.Last == 0 {
			continue
		}
		last := r.files.Site(span.Last)
		for i := column(r.files.Site(span.First)); i < column(last+source.Pos(tokenLength(r.files.Text(last)))); i++ {
			marks[i] = '~'
		}
	}
	marks[column(pos)] = '^'
	fmt.Fprintf(&r.out, "%5d | %s\n      | %s\n", number, shown, r.paint(green, string(bytes.TrimRight(marks, " "))))
	for _, fix := range d.Fixes {
		if fix.Insert != "" && fix.Pos >= start && int(fix.Pos-start) <= len(line) {
			fmt.Fprintf(&r.out, "      | %*s%s\n", column(fix.Pos), "", r.paint(green, fix.Insert))
		}
	}
}

// display makes a source line safe for a terminal. It also returns the column
// at which each byte, and the end, appears.
func display(line []byte) (shown string, columns []int) {
	const tabStop = 8
	var out strings.Builder
	column := 0
	for len(line) > 0 {
		c, size := utf8.DecodeRune(line)
		text, width := string(c), 1
		switch {
		case c == '\t':
			width = tabStop - column%tabStop
			text = strings.Repeat(" ", width)
		case c == utf8.RuneError && size == 1, !unicode.IsGraphic(c):
			text = fmt.Sprintf("<%X>", line[:size])
			width = len(text)
		case unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			width = 2
		}
		for range size {
			columns = append(columns, column)
		}
		out.WriteString(text)
		line, column = line[size:], column+width
	}
	return out.String(), append(columns, column)
}

// tokenLength estimates the length of the token that starts text, for underlining.
func tokenLength(text []byte) int {
	if first := text[0]; first == '"' || first == '\'' {
		n := 1
		for ; text[n] != first && text[n] != '\n'; n++ {
			if text[n] == '\\' && text[n+1] != '\n' {
				n++
			}
		}
		return n + 1
	}
	inWord := func(c rune) bool { return c == '_' || c == '$' || unicode.IsLetter(c) || unicode.IsDigit(c) }
	return max(1, len(text)-len(bytes.TrimLeftFunc(text, inWord)))
}
