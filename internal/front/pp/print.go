// The output of -E, in gcc's form.
//
// Tokens stay on the lines where they were written, and markers of the form
// # LINE "FILE" FLAGS say which those are. Other tools parse them.

package pp

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// Format selects what Print writes.
type Format struct {
	NoMarkers  bool // -P
	Defines    bool // -dD: keep #define and #undef
	OnlyMacros bool // -dM: only the macros in force at the end
}

type printer struct {
	Format
	p *Preprocessor
	w *bufio.Writer // keeps its first error for Flush

	line    int        // of the current output line, in the current file
	lineEnd source.Pos // where that source line ends
	dirty   bool       // the output line has text

	last         lex.Token
	lastSpelling string
}

// Print preprocesses all the input and writes the result to w.
func (p *Preprocessor) Print(w io.Writer, format Format) error {
	out := &printer{Format: format, p: p, w: bufio.NewWriterSize(w, 64<<10)}
	if format.OnlyMacros {
		out.macros()
		return out.w.Flush()
	}
	p.output = out
	out.marker(p.config.Path, 0, "", false)
	if len(p.open) > 1 {
		out.enter(p.file().File)
	}
	for t := p.expanded(); t.Kind != lex.EOF; t = p.expanded() {
		if t.Kind == lex.Pragma {
			out.pragma(t)
		} else {
			out.token(t)
		}
	}
	out.endLine()
	return out.w.Flush()
}

func (o *printer) write(s string) { _, _ = o.w.WriteString(s) }

func (o *printer) macros() {
	p := o.p
	for t := p.expanded(); t.Kind != lex.EOF; {
		t = p.expanded()
	}
	for id := range lex.Ident(p.Names.Len()) {
		if index := p.Names.Entry(id).Macro; index != 0 && p.macros[index].builtin == notBuiltin {
			o.write(p.definition(id) + "\n")
		}
	}
}

func (o *printer) token(t lex.Token) {
	spelling := o.p.Spelling(t)
	inFile := len(o.p.contexts) == 0
	switch {
	case t.Flags&lex.LineStart != 0 || !o.dirty,
		inFile && t.Pos > o.lineEnd && t.Flags&lex.SpaceBefore != 0 && !o.NoMarkers && !o.p.Lang.Assembler:
		place := t.Pos
		if !inFile {
			place = o.p.outermostUse
		}
		column := o.moveTo(place)
		if t.Kind == lex.Hash && !o.p.Lang.Assembler {
			column = max(column, 2) // so that it is not taken for a directive
		}
		for range min(column-1, 200) {
			o.write(" ")
		}
	case t.Flags&lex.SpaceBefore != 0,
		t.Pos != o.last.Pos+source.Pos(len(o.lastSpelling)) && lex.WouldJoin(o.last.Kind, o.lastSpelling, spelling, o.p.Lang):
		o.write(" ")
	}
	o.write(spelling)
	o.last, o.lastSpelling, o.dirty = t, spelling, true
}

func (o *printer) pragma(start lex.Token) {
	var tokens []lex.Token
	for t := o.p.read(); t.Kind != lex.PragmaEnd && t.Kind != lex.EOF; t = o.p.read() {
		tokens = append(tokens, t)
	}
	o.directive(start.Pos, "#pragma "+o.p.joinSpellings(tokens))
}

// directive writes text as a line of its own.
func (o *printer) directive(pos source.Pos, text string) {
	o.moveTo(pos)
	o.write(text)
	o.dirty = true
	o.endLine()
}

func (o *printer) endLine() {
	if o.dirty {
		o.write("\n")
		o.line, o.dirty = o.line+1, false
	}
}

// moveTo starts an output line that stands for the line of pos, and returns the column of pos.
func (o *printer) moveTo(pos source.Pos) int {
	const mostBlankLines = 7
	o.endLine()
	files := o.p.Files
	pos = files.Site(pos)
	location := files.Location(pos)
	text, start := files.File(pos).Line(pos)
	o.lineEnd = start + source.Pos(len(text))
	if gap := location.Line - o.line; gap < 0 || gap > mostBlankLines {
		o.marker(location.File, location.Line, "", files.InSystemHeader(pos))
	}
	for ; o.line < location.Line && !o.NoMarkers; o.line++ {
		o.write("\n")
	}
	return location.Column
}

func (o *printer) marker(name string, line int, change string, system bool) {
	o.endLine()
	if o.line = line; o.NoMarkers {
		return
	}
	if strings.HasPrefix(name, "<") && strings.HasSuffix(name, ".h>") {
		// An embedded header. Scripts that turn markers into make rules take
		// any name for a file's, but for the few that gcc writes.
		name = "<built-in>"
	}
	o.write("# " + strconv.Itoa(line) + " " + quote(name) + change)
	if system {
		o.write(" 3 4")
	}
	o.write("\n")
}

// isPseudo reports whether f holds predefined or command-line macros.
func isPseudo(f *source.File) bool { return f.Name == "<built-in>" || f.Name == "<command-line>" }

func (o *printer) enter(f *source.File) {
	if isPseudo(f) {
		o.marker(f.Name, 0, "", false)
		return
	}
	if f.IncludedAt != 0 {
		o.moveTo(f.IncludedAt)
	}
	o.marker(f.Name, 1, " 1", f.System)
}

// leave marks the return from f.
func (o *printer) leave(f *source.File) {
	outer := o.p.file()
	if f.IncludedAt != 0 {
		o.marker(outer.name, o.p.Files.Location(o.p.lexer.Pos()).Line+1, " 2", outer.system)
	} else if !isPseudo(f) {
		o.marker("<command-line>", 0, " 2", false)
	}
}
