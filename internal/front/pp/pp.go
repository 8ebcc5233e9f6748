// Package pp is the C preprocessor.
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

	Includes []string         // -include
	Now      func() time.Time // for __DATE__ and __TIME__; nil for the clock
}

// A Dir is one place to look for headers.
type Dir struct {
	Path      string
	FS        fs.FS // if not nil, where the files really are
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
}

// New returns a preprocessor that adds files to diags.Files.
func New(config Config, diags *diag.Sink) *Preprocessor {
	return &Preprocessor{Lang: config.Lang, Names: lex.NewNames(config.Lang), Files: diags.Files, Diags: diags}
}

// Next returns the next token for the parser, and EOF for ever after the last.
func (p *Preprocessor) Next() lex.Token { return lex.Token{} }

// Spelling returns the text of a token, without allocating.
func (p *Preprocessor) Spelling(t lex.Token) string { return t.Kind.String() }
