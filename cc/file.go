// The front end for tools: a file in, plain data out.

package cc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/identity"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/front/sema"
	"lucc/internal/runtime"
	"lucc/internal/source"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/predef"
)

// A Config says how [ParseFile] reads a file. The dialect is GNU C17, for x86-64 Linux.
type Config struct {
	Text        []byte   // the contents, such as an editor's buffer; nil to read the file
	IncludeDirs []string // as with -I
	Defines     []string // as with -D: NAME or NAME=VALUE
	Warnings    []string // as after -W: "all", "shadow", "no-overflow"
}

// A Position is a place in a file. Lines and columns count from 1, and columns in bytes.
type Position = source.Location

// A Diagnostic is an error, a warning, or a note on the one before it.
type Diagnostic struct {
	Position
	Severity string // "error", "fatal error", "warning" or "note"
	Message  string
	Option   string // that controls it, or ""
}

func (d Diagnostic) String() string {
	return fmt.Sprintf("%v: %s: %s", d.Position, d.Severity, d.Message)
}

// dialectMacros describe the one dialect of ParseFile.
const dialectMacros = "__STDC__ __STDC_HOSTED__ __STDC_VERSION__=201710L __STDC_UTF_16__ __STDC_UTF_32__ linux unix " +
	"__GNUC_STDC_INLINE__ __NO_INLINE__ __PIC__=2 __pic__=2 __PIE__=2 __pie__=2 __FINITE_MATH_ONLY__=0 __GCC_IEC_559=2 __GCC_IEC_559_COMPLEX=2"

// ParseFile preprocesses, parses and checks a file. It returns every diagnostic,
// since errors do not stop it. If there are errors, err is [ErrReported].
func ParseFile(path string, config Config) (unit *Unit, diagnostics []Diagnostic, err error) {
	var policy diag.Policy
	for _, warning := range config.Warnings {
		if name, off := strings.CutPrefix(warning, "no-"); !policy.Enable(name, !off) {
			return nil, nil, fmt.Errorf("there is no warning '%s'", name)
		}
	}
	var dirs []pp.Dir
	for _, dir := range config.IncludeDirs {
		dirs = append(dirs, pp.Dir{Path: dir})
	}
	dirs = append(dirs, pp.Dir{Path: "lucc", FS: runtime.Headers{}, System: true})
	for _, dir := range [...]string{"/usr/local/include", "/usr/include/" + predef.Triple, "/usr/include"} {
		dirs = append(dirs, pp.Dir{Path: dir, System: true})
	}
	target, sink := abi.Target{}, diag.NewSink(new(source.Table), policy)
	p := pp.New(pp.Config{
		Lang: lex.Options{Std: lex.C17, GNU: true}, Path: path, Text: bytes.Clone(config.Text), Dirs: dirs, Prelude: "stdc-predef.h",
		Predefined:  identity.Macros + predef.Macros + directives(slices.Concat(strings.Fields(dialectMacros), target.FeatureMacros(target.BaseFeatures()))),
		CommandLine: directives(config.Defines),
	}, sink)
	p.Features = sema.Features{}
	unit, err = Check(p, &Options{Target: target, Optimize: true})
	return unit, diagnosticsOf(sink), err
}

// directives turns definitions in the form of -D into lines of #define.
func directives(definitions []string) string {
	var text strings.Builder
	for _, definition := range definitions {
		name, value, hasValue := strings.Cut(strings.Join(strings.FieldsFunc(definition, isLineEnd), " "), "=")
		if !hasValue {
			value = "1"
		}
		fmt.Fprintf(&text, "#define %s %s/**/\n", name, value+" ") // a final backslash must not join lines
	}
	return text.String()
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// Diagnostics returns all that has been said of the unit, by [Unit.Lower] too.
func (u *Unit) Diagnostics() []Diagnostic { return diagnosticsOf(u.diags) }

func diagnosticsOf(sink *diag.Sink) (all []Diagnostic) {
	for _, d := range sink.Diagnostics() {
		all = append(all, Diagnostic{sink.Files.Location(d.Pos), d.Severity.String(), d.Message, d.Option()})
		for _, note := range d.Notes {
			all = append(all, Diagnostic{Position: sink.Files.Location(note.Pos), Severity: diag.SeverityNote.String(), Message: note.Message})
		}
	}
	return all
}

// A Definition is a function, or a variable with static storage.
type Definition struct {
	Position
	Name       string
	Type       string // as C spells it
	IsFunction bool
}

// Definitions lists what the unit defines outside system headers, in order.
func (u *Unit) Definitions() (all []Definition) {
	files := u.diags.Files
	for _, decl := range u.tree.Globals {
		if n := u.tree.Decl(decl); n.Name != 0 && !files.InSystemHeader(files.Site(n.Pos)) {
			all = append(all, Definition{files.Location(n.Pos), u.tree.Spelling(n.Name), u.tree.TypeString(n.Type), n.Kind == ast.DeclFunc})
		}
	}
	return all
}
