// Reading source: from text to statements, and from a statement to the code
// that carries it out.
//
// The parser reads from a stack of inputs: files, splices, and expansions of
// macros. Each statement takes effect as soon as it is read, in one pass. After
// an error the rest of the statement is skipped and reading goes on.

package asm

import (
	"debug/elf"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"lucc/internal/obj"
	"lucc/internal/source"
)

// Options holds the assembler's command-line options.
type Options struct {
	IncludeDirs []string // searched by .include and .incbin, after the working directory
	Symbols     []string // each "name=value", as for --defsym
	Stack       Stack
}

// A Stack says what an object demands of the stack.
type Stack uint8

// The demands.
const (
	StackAsWritten     Stack = iota // whatever the source's .note.GNU-stack says
	StackNotExecutable              // --noexecstack
	StackExecutable                 // --execstack
)

// Assemble assembles a file of GNU-syntax source. The name is for messages.
// The error is an [ErrorList].
func Assemble(target Target, name string, text []byte, options Options) (file *obj.File, warnings []Error, err error) {
	a := newAssembly(NewUnit(target, ObjectOutput), options)
	for _, definition := range options.Symbols {
		a.read(definition, Origin{File: "--defsym"})
	}
	a.read(string(text), Origin{File: name})
	if options.Stack != StackAsWritten {
		note := a.section(ConventionalSection(".note.GNU-stack"))
		note.Flags = 0
		if options.Stack == StackExecutable {
			note.Flags = elf.SHF_EXECINSTR
		}
	}
	return a.finish()
}

func (a *assembly) splice(text string, pos source.Pos) {
	a.read(text, Origin{Pos: pos})
	a.origin = Origin{}
}

// A parser holds the state that lasts from one statement to the next.
type parser struct {
	*assembly
	Statement

	inputs       []input
	conditions   []condition
	macros       map[string]*macro
	expansions   int // of macros so far, the value of \@
	expanded     int // the bytes of all expansions and included files
	sectionStack [][2]*section
	localLabels  map[uint64]*localLabel
	notStatement bool   // the last is_stmt
	column       uint32 // the last that a .loc gave
}

// An input is text that is being read.
type input struct {
	text       string
	origin     Origin // of the last line begun
	fresh      bool   // text is at the start of a line
	expansion  bool   // its lines are not counted
	isMacro    bool
	conditions int // the number open when it began
}

// read assembles a file or a splice.
func (a *assembly) read(text string, origin Origin) {
	if a.parser == nil {
		a.parser = &parser{assembly: a, macros: map[string]*macro{}, localLabels: map[uint64]*localLabel{}}
		a.parser.Statement = Statement{parser: a.parser, buffer: a.NewBuffer()}
	}
	p := a.parser
	p.inputs = append(p.inputs, newFileInput(text, origin))
	for len(p.inputs) > 0 && len(p.errors) < maxErrors {
		if text, ok := p.nextStatement(); ok {
			p.statement(text)
		} else {
			p.inputs = p.inputs[:len(p.inputs)-1]
		}
	}
	if len(p.conditions) > 0 {
		p.errorAt(p.conditions[0].origin, ".if has no .endif")
	}
	p.inputs, p.conditions = p.inputs[:0], p.conditions[:0]
}

func newFileInput(text string, origin Origin) input {
	return input{text: strings.TrimPrefix(text, "\xef\xbb\xbf"), origin: origin, fresh: true}
}

// maxExpansion limits the text that macros, repetition and .include produce.
const maxExpansion = 64 << 20

// push makes in the next thing to be read. Past a limit it abandons all input.
func (p *parser) push(in input) {
	in.conditions = len(p.conditions)
	switch {
	case !p.spend(len(in.text)):
	case len(p.inputs) >= maxDepth:
		p.Failf("macros and included files nest more than %d deep", maxDepth)
		p.abandon()
	default:
		p.inputs = append(p.inputs, in)
	}
}

// spend counts an expansion of the given size, and reports whether the limit
// allows it.
func (p *parser) spend(size int) bool {
	const overhead = 16 // so that empty expansions count too
	if p.expanded += size + overhead; p.expanded > maxExpansion {
		p.Failf("macros, repetition and included files expand to more than %d MiB", maxExpansion>>20)
		p.abandon()
	}
	return p.expanded <= maxExpansion
}

func (p *parser) abandon() { p.inputs, p.conditions = p.inputs[:0], p.conditions[:0] }

// readFile reads the file that an .include or .incbin names.
func (p *parser) readFile(name string) (text []byte, path string) {
	text, err := os.ReadFile(name)
	path = name
	for _, dir := range p.options.IncludeDirs {
		if errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		p.Failf("cannot read '%s': %v", name, errors.Unwrap(err))
	}
	return text, path
}

// nextStatement returns the innermost input's next statement, without comments.
func (p *parser) nextStatement() (string, bool) {
	in := &p.inputs[len(p.inputs)-1]
	if in.text == "" {
		return "", false
	}
	if in.fresh && !in.expansion {
		in.origin.Line++
		in.readLineMarker()
	}
	p.origin = in.origin
	statement, closed := in.cutStatement()
	if !closed {
		p.warnf("the file ends inside a comment")
	}
	return statement, true
}

// readLineMarker obeys a line such as `# 12 "file.S"` from the preprocessor.
func (in *input) readLineMarker() {
	if !strings.HasPrefix(in.text, "# ") || in.origin.File == "" {
		return
	}
	line, _, _ := strings.Cut(in.text[2:], "\n")
	digits, rest, _ := strings.Cut(line, " ")
	number, numberErr := strconv.Atoi(digits)
	name, _, ok := cutString(rest)
	if numberErr == nil && ok && name != "" {
		in.origin.File, in.origin.Line = name, number-1
	}
}

// cutStatement removes the text up to a semicolon or the end of the line. It
// also reports whether every comment in that was closed.
func (in *input) cutStatement() (statement string, closed bool) {
	text := in.text
	var before []byte // what precedes the last /* comment */
	finish := func(end, next int) string {
		in.text, in.fresh = text[min(next, len(text)):], next > len(text) || text[next-1] == '\n'
		if before != nil {
			return string(append(before, text[:end]...))
		}
		return text[:end]
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == ';':
			return finish(i, i+1), true
		case c == '"' || c == '\'':
			i += quotedLength(text[i:]) - 1
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			comment, rest, found := strings.Cut(text[i+2:], "*/")
			if !found {
				return finish(i, len(text)+1), false
			}
			if lines := strings.Count(comment, "\n"); lines > 0 {
				in.origin.Line += lines
				return finish(i, len(text)-len(rest)), true
			}
			before, text, i = append(append(before, text[:i]...), ' '), rest, -1
		case c == '#' || c == '/' && (strings.HasPrefix(text[i:], "//") || before == nil && strings.TrimSpace(text[:i]) == ""):
			comment, _, _ := strings.Cut(text[i:], "\n")
			return finish(i, i+len(comment)+1), true
		}
	}
	return finish(len(text), len(text)+1), true
}

// quotedLength returns the length of the string or character constant that
// starts text. Neither goes past the end of a line, and a character constant
// need not be closed.
func quotedLength(text string) int {
	i := 1
	for i < len(text) && text[i] != '\n' && (text[i] != '"' || text[0] == '\'') {
		if text[i] == '\\' && i+1 < len(text) && text[i+1] != '\n' {
			i++
		}
		i++
		if text[0] == '\'' {
			break
		}
	}
	if i < len(text) && text[i] == text[0] {
		i++
	}
	return i
}

// statement carries out one statement.
func (p *parser) statement(text string) {
	p.generation++
	p.begin(text)
	name, quoted := p.leadingName()
	for name != "" && p.Accept(':') {
		if p.active() {
			p.defineLabel(name, quoted)
		}
		name, quoted = p.leadingName()
	}

	keyword := strings.ToLower(name)
	switch {
	case strings.HasPrefix(keyword, ".") && !quoted && p.conditional(keyword):
	case !p.active():
		return
	case name != "" && p.Accept('='):
		p.Accept('=')
		p.assign(name)
	case p.macros[keyword] != nil:
		p.invoke(p.macros[keyword])
	case strings.HasPrefix(name, "."):
		p.directive(keyword)
	case name != "" || !p.AtEnd():
		p.buffer.Begin(0)
		p.target.Assemble(keyword, &p.Statement)
		p.replay(&p.buffer.Piece, 0)
	}
	if !p.AtEnd() {
		p.Failf("unexpected '%s'", strings.TrimSpace(p.rest))
	}
}

// leadingName reads the label, mnemonic or directive that starts a statement.
func (p *parser) leadingName() (name string, quoted bool) {
	if p.Peek() == '"' {
		return p.symbolName(), true
	}
	return p.Word(), false
}
