// Package pp is the C preprocessor.
//
// The parser pulls tokens one at a time through three layers. read takes the
// next token from the innermost macro replacement, or else from the file,
// obeying the directives that it meets. expanded replaces macro names. Next
// recognises keywords. Nothing is buffered but the arguments and replacements
// of the macros in progress.
package pp

import (
	"io/fs"
	"time"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// Config says what to preprocess and how.
type Config struct {
	Lang lex.Options

	Path         string // the main file
	Text         []byte // its content, which is taken over; nil to read Path
	Preprocessed bool   // it is the output of -E, so macros are not expanded

	Dirs []Dir // where to look for headers, in order

	// Predefined is the text of <built-in> and CommandLine that of
	// <command-line>: #define and #undef lines read before the main file.
	Predefined, CommandLine string

	Prelude    string   // a system header to read first, if it exists
	MacroFiles []string // -imacros
	Includes   []string // -include

	AllowMissing bool                // -MG: a header that is not found is only a dependency
	MapPath      func(string) string // rewrites __FILE__; may be nil
	Now          func() time.Time    // for __DATE__ and __TIME__; nil for the clock
}

// A Dir is one place to look for headers.
type Dir struct {
	Path      string
	FS        fs.FS // if not nil, where the files really are; one is called <Path/name>
	QuoteOnly bool  // -iquote; these come first
	System    bool
}

// Features answers the preprocessor's questions about the compiler proper.
type Features interface {
	// HasBuiltin answers __has_builtin.
	HasBuiltin(name string) bool
	// HasAttribute answers __has_attribute, or __has_c_attribute if standard
	// is set. The scope is "" or what preceded "::". Both names have lost any
	// surrounding double underscores.
	HasAttribute(scope, name string, standard bool) int
}

// A Preprocessor yields the tokens of one translation unit.
type Preprocessor struct {
	Lang     lex.Options
	Names    *lex.Names
	Files    *source.Table
	Diags    *diag.Sink
	Features Features // set it before the first call of Next

	lexer    lex.Lexer // of the innermost file
	contexts []context // replacements being read, innermost last
	expander
	macroTable
	includer

	config     Config
	conditions []condition
	scratch    scratch
	counter    int      // __COUNTER__
	output     *printer // nil unless under Print
	stopped    bool
	words      struct{ defined, vaArgs, vaOpt lex.Ident }
}

// New returns a preprocessor that adds files to diags.Files.
func New(config Config, diags *diag.Sink) *Preprocessor {
	p := &Preprocessor{Lang: config.Lang, Names: lex.NewNames(config.Lang), Files: diags.Files, Diags: diags, config: config}
	p.words.defined = p.Names.Intern("defined")
	p.words.vaArgs = p.Names.Intern("__VA_ARGS__")
	p.words.vaOpt = p.Names.Intern("__VA_OPT__")
	p.macros = make([]macro, 1, 4096)
	p.blocks = make([][]lex.Token, 1)
	if !config.Preprocessed {
		p.defineBuiltins()
	}
	p.start()
	return p
}

// Next returns the next token for the parser, and EOF for ever after the last.
func (p *Preprocessor) Next() lex.Token {
	for {
		t := p.expanded()
		switch t.Kind {
		case lex.Identifier:
			t.Kind = p.Names.Entry(t.Ident()).Keyword
		case lex.Other, lex.Hash, lex.HashHash:
			p.stray(t)
			continue
		}
		return t
	}
}

// Expanding reports whether the last token came from a macro or from its arguments.
func (p *Preprocessor) Expanding() bool { return len(p.contexts) > 0 }

// Spelling returns the text of a token, without allocating.
func (p *Preprocessor) Spelling(t lex.Token) string { return lex.Spelling(t, p.Files, p.Names, p.Lang) }

func (p *Preprocessor) stray(t lex.Token) {
	const mostStrays = 100 // beyond which the file is surely not C
	switch text := p.Spelling(t); {
	case text[0] == '"' || text[0] == '\'':
		p.Diags.Errorf(t.Pos, "missing terminating %c character", text[0])
	case len(text) == 1 && (text[0] < ' ' || text[0] > '~'):
		p.Diags.Errorf(t.Pos, `stray '\%o' in program`, text[0])
	default:
		p.Diags.Errorf(t.Pos, "stray '%s' in program", text)
	}
	if p.strays++; p.strays == mostStrays {
		p.fatalf(t.Pos, "too many stray characters; is this a C file?")
	}
}

// read returns the next token without expanding it.
func (p *Preprocessor) read() lex.Token {
	for {
		if n := len(p.contexts); n > 0 {
			c := &p.contexts[n-1]
			if c.next < len(c.tokens) {
				t := c.tokens[c.next]
				c.next++
				t.Pos += c.shift
				return t
			}
			if c.isArgument {
				return lex.Token{Kind: lex.EOF}
			}
			p.leaveContext()
			continue
		}
		t := p.lexer.Next()
		switch {
		case t.Kind == lex.Hash && t.Flags&lex.LineStart != 0 && !p.lexer.InDirective:
			if p.directive(t) {
				continue
			}
		case t.Kind == lex.EOF:
			if p.leaveFile() {
				continue
			}
		}
		return t
	}
}

// fatalf reports an error after which the preprocessor yields only EOF.
func (p *Preprocessor) fatalf(pos source.Pos, format string, args ...any) {
	p.Diags.Fatalf(pos, format, args...)
	p.stop()
}

func (p *Preprocessor) stop() {
	p.stopped = true
	p.lexer.Stop()
	for i := range p.contexts {
		p.contexts[i].tokens, p.contexts[i].embedded = nil, nil
	}
}

// atEnd reports whether t ends the input, an argument or a directive.
func atEnd(t lex.Token) bool { return t.Kind == lex.EOF || t.Kind == lex.Newline }

// scratch holds the spelling of tokens that no file contains.
type scratch struct {
	file  *source.File
	used  int
	bytes [256]source.Pos // the spellings of 0 to 255, for #embed
}

// spell stores text as a line of its own and returns its position.
func (p *Preprocessor) spell(text string) source.Pos {
	const block = 16 << 10
	s := &p.scratch
	if s.file == nil || s.used+len(text)+1 >= s.file.Size() {
		blank := p.loader.Buffer(max(block, len(text)+1))
		file := p.Files.Add("<scratch space>", source.Clean(blank, false), 0, false)
		if file == nil {
			p.fatalf(p.lexer.Pos(), tooMuchText)
			return s.file.Base
		}
		s.file, s.used = file, 0
	}
	pos := s.file.Base + source.Pos(s.used)
	s.used += copy(s.file.Text[s.used:], text)
	s.file.Text[s.used] = '\n'
	s.used++
	return pos
}

// literal makes a Number or String that stands where at does.
func (p *Preprocessor) literal(kind lex.Kind, text string, at lex.Token) lex.Token {
	t := lex.Token{Kind: kind, Flags: at.Flags & spacing, Pos: at.Pos, Val: uint32(p.spell(text))}
	if p.stopped {
		t.Kind = lex.Semicolon // the text may not have been stored
	}
	return t
}

// lexerAt returns a lexer for the rest of the line at pos.
func (p *Preprocessor) lexerAt(pos source.Pos) lex.Lexer {
	l := lex.NewLexer(pos, p.Lang, p.Names, p.Diags)
	l.InDirective = true
	return l
}
