// Finding, entering and leaving files.
//
// A path is tried once, whether or not it exists. A header that is wholly
// inside #ifndef X is not even scanned again while X is defined.

package pp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"lucc/internal/front/lex"
	"lucc/internal/source"
)

const (
	maxIncludeDepth = 200
	tooMuchText     = "translation unit is larger than the limit of 2 GiB"
)

// A header is a file as one path leads to it.
type header struct {
	path     string
	raw      []byte          // until it is first entered
	content  *source.Content // from then on
	identity source.Identity
	guard    lex.Ident
	embedded bool // it is not on disk
	listed   bool // among the dependencies
}

// An openFile is a file that is being read.
type openFile struct {
	*source.File
	header          *header
	outer           lex.Lexer // where to go on afterwards
	name            string    // as #line left it
	system          bool
	nextDir         int // where #include_next starts, or -1
	outerConditions int
	firstToken      source.Pos
}

// A Dependency is a file that the translation unit was made from.
type Dependency struct {
	Path   string
	System bool
}

type includer struct {
	loader       source.Loader
	headers      map[string]*header    // by path; nil if there is no such file
	hasDirectory map[string][]presence // by the first part of a header's name, and by index in Dirs
	onlyOnce     map[source.Identity]bool
	open         []openFile
	inPreamble   bool
	preamble     int // how many of the steps before the main file have been taken
	dependencies []Dependency
}

// Dependencies returns the files read from disk so far, each once, the main file first.
func (p *Preprocessor) Dependencies() []Dependency { return p.dependencies }

func (p *Preprocessor) file() *openFile { return &p.open[len(p.open)-1] }

// start opens the main file, and over it the predefined macros.
func (p *Preprocessor) start() {
	p.headers = make(map[string]*header, 128)
	p.hasDirectory = map[string][]presence{}
	main := &header{path: p.config.Path, raw: p.config.Text, embedded: p.config.Text != nil}
	var err error
	if !main.embedded {
		main.raw, main.identity, err = p.loader.Read(main.path)
	}
	p.enter(found{header: main, nextDir: -1}, 0)
	if err != nil {
		p.fatalf(0, "%s: %s", main.path, describe(err))
	} else if !p.config.Preprocessed {
		p.inPreamble = true
		p.enterText("<built-in>", p.config.Predefined, true)
	}
}

// describe words a system error as the C library does.
func describe(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

func (p *Preprocessor) enterText(name, text string, system bool) {
	raw := p.loader.Buffer(len(text))
	copy(raw, text)
	p.enter(found{&header{path: name, raw: raw, embedded: true}, -1, system}, 0)
}

// continuePreamble opens the next thing that comes before the main file's first line, if any.
func (p *Preprocessor) continuePreamble() {
	macroFiles, includes := p.config.MacroFiles, p.config.Includes
	for len(p.open) == 1 && !p.stopped && p.inPreamble {
		step := p.preamble
		p.preamble++
		switch forced := step - 2; {
		case step == 0:
			p.enterText("<command-line>", p.config.CommandLine, false)
		case step == 1:
			if f := p.search(p.config.Prelude, true, -1, 0); f.header != nil {
				p.enter(f, 0)
			}
		case forced < len(macroFiles):
			p.readMacros(macroFiles[forced])
		case forced < len(macroFiles)+len(includes):
			p.includeForced(includes[forced-len(macroFiles)])
		default:
			if p.inPreamble = false; p.output != nil {
				p.output.marker(p.config.Path, 1, "", false)
			}
		}
	}
}

// includeForced handles -include, which looks in the working directory first.
func (p *Preprocessor) includeForced(name string) {
	f := found{header: p.load(name, 0), nextDir: 0}
	if f.header == nil {
		f = p.search(name, false, 0, 0)
	}
	p.enterFound(f, name, 0)
}

// readMacros handles -imacros: a file of which only the directives count.
func (p *Preprocessor) readMacros(name string) {
	p.includeForced(name)
	for len(p.open) > 1 && !p.stopped {
		switch t := p.lexer.Next(); {
		case t.Kind == lex.Hash && t.Flags&lex.LineStart != 0:
			p.directive(t)
			p.contexts = p.contexts[:0]
		case t.Kind == lex.EOF:
			p.closeFile()
		}
	}
}

// found is the outcome of a search.
type found struct {
	header  *header // nil if there is none
	nextDir int
	system  bool
}

// search looks for a header from Dirs[from], or in the usual places if from is negative.
func (p *Preprocessor) search(name string, angled bool, from int, pos source.Pos) found {
	current := p.file()
	if name == "" {
		return found{}
	}
	if filepath.IsAbs(name) {
		return found{p.load(name, pos), -1, current.system}
	}
	if !angled && from < 0 {
		dir, _ := filepath.Split(current.Name)
		if h := p.load(dir+name, pos); h != nil {
			return found{h, 0, current.system}
		}
	}
	subdirectory, presences := p.subdirectoryOf(name)
	for i := max(from, 0); i < len(p.config.Dirs); i++ {
		var h *header
		switch dir := &p.config.Dirs[i]; {
		case dir.QuoteOnly && angled && from < 0:
		case presences != nil && !dir.mayHave(subdirectory, &presences[i]):
		case dir.FS != nil:
			h = p.loadEmbedded(dir, name)
		default:
			h = p.load(dir.join(name), pos)
		}
		if h != nil {
			return found{h, i + 1, current.system || p.config.Dirs[i].System}
		}
	}
	return found{}
}

// A presence says whether a Dir has some subdirectory. Most lack bits/ and sys/
// altogether, which one probe settles for all the headers in them.
type presence uint8

const (
	unprobed presence = iota
	absent
	possible
)

// subdirectoryOf returns the directory with which name starts, if any, and its presence in each Dir.
func (p *Preprocessor) subdirectoryOf(name string) (string, []presence) {
	subdirectory, _, nested := strings.Cut(name, "/")
	if !nested {
		return "", nil
	}
	presences := p.hasDirectory[subdirectory]
	if presences == nil {
		presences = make([]presence, len(p.config.Dirs))
		p.hasDirectory[subdirectory] = presences
	}
	return subdirectory, presences
}

func (d *Dir) join(name string) string { return strings.TrimSuffix(d.Path, "/") + "/" + name }

func (d *Dir) mayHave(subdirectory string, known *presence) bool {
	if *known == unprobed {
		var err error
		if d.FS != nil {
			_, err = fs.Stat(d.FS, subdirectory)
		} else {
			_, err = os.Stat(d.join(subdirectory))
		}
		if *known = possible; errors.Is(err, fs.ErrNotExist) {
			*known = absent
		}
	}
	return *known == possible
}

// load returns the file at path, or nil.
func (p *Preprocessor) load(path string, pos source.Pos) *header {
	h, tried := p.headers[path]
	if tried {
		return h
	}
	switch raw, identity, err := p.loader.Read(path); {
	case err == nil:
		h = &header{path: path, raw: raw, identity: identity}
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR):
		p.fatalf(pos, "%s: %s", path, describe(err))
	}
	p.headers[path] = h
	return h
}

func (p *Preprocessor) loadEmbedded(dir *Dir, name string) *header {
	path := "<" + dir.Path + "/" + name + ">"
	h, tried := p.headers[path]
	if !tried {
		if raw, err := fs.ReadFile(dir.FS, name); err == nil {
			h = &header{path: path, raw: raw, embedded: true}
		}
		p.headers[path] = h
	}
	return h
}

// headerName reads "name" or <name>, which macros may produce.
func (p *Preprocessor) headerName() (name string, angled, ok bool) {
	if len(p.contexts) == 0 {
		if name, angled, ok = p.lexer.HeaderName(); ok {
			return name, angled, true
		}
	}
	first := p.expanded()
	if spelling := p.Spelling(first); first.Kind == lex.String && spelling[0] == '"' {
		return spelling[1 : len(spelling)-1], false, true
	}
	if first.Kind == lex.Less {
		var tokens []lex.Token
		for t := p.expanded(); !atEnd(t); t = p.expanded() {
			if t.Kind == lex.Greater {
				return p.joinSpellings(tokens), true, true
			}
			tokens = append(tokens, t)
		}
	}
	p.Diags.Errorf(first.Pos, `expected "FILENAME" or <FILENAME>`)
	return "", false, false
}

func (p *Preprocessor) searchStart(next bool) int {
	if next {
		return p.file().nextDir
	}
	return -1
}

// include handles #include and its relatives, to the end of the line.
func (p *Preprocessor) include(directive string) {
	p.lexer.Peek()
	pos := p.lexer.Pos()
	name, angled, ok := p.headerName()
	if ok {
		p.expectEnd(directive)
	}
	if p.endDirective(); !ok {
		return
	}
	f := p.search(name, angled, p.searchStart(directive == "include_next"), pos)
	if f.header == nil {
		f.system = angled || p.file().system
	}
	if p.enterFound(f, name, pos); directive == "import" && f.header != nil {
		p.includeOnlyOnce(f.header)
	}
}

func (p *Preprocessor) includeOnlyOnce(h *header) {
	if p.onlyOnce == nil {
		p.onlyOnce = map[source.Identity]bool{}
	}
	p.onlyOnce[h.identity] = !h.embedded
}

func (p *Preprocessor) enterFound(f found, name string, pos source.Pos) {
	switch h := f.header; {
	case p.stopped:
	case h == nil && p.config.AllowMissing:
		p.dependencies = append(p.dependencies, Dependency{name, f.system})
	case h == nil:
		p.fatalf(pos, "%s: No such file or directory", name)
	case h.guard != 0 && p.isDefined(h.guard), p.onlyOnce[h.identity]:
	case len(p.open) > maxIncludeDepth:
		p.fatalf(pos, "#include is nested more than %d deep", maxIncludeDepth)
	default:
		p.enter(f, pos)
	}
}

func (p *Preprocessor) depend(h *header, system bool) {
	if !h.listed && !h.embedded {
		h.listed = true
		p.dependencies = append(p.dependencies, Dependency{h.path, system})
	}
}

func (p *Preprocessor) enter(f found, includedAt source.Pos) {
	h := f.header
	if h.content == nil {
		h.content, h.raw = source.Clean(h.raw, p.Lang.Trigraphs && !p.config.Preprocessed), nil
	}
	file := p.Files.Add(h.path, h.content, includedAt, f.system)
	if file == nil {
		p.fatalf(includedAt, tooMuchText)
		return
	}
	p.depend(h, f.system)
	if p.output != nil {
		p.output.enter(file)
	}
	outer := p.lexer
	p.lexer = lex.NewLexer(file.Base, p.Lang, p.Names, p.Diags)
	p.lexer.Peek()
	p.open = append(p.open, openFile{
		File: file, header: h, outer: outer, name: h.path, system: f.system,
		nextDir: f.nextDir, outerConditions: len(p.conditions), firstToken: p.lexer.Pos(),
	})
}

// leaveFile handles the end of a file, and reports whether there is more input.
func (p *Preprocessor) leaveFile() bool {
	if p.stopped || !p.closeFile() {
		return false
	}
	if p.inPreamble {
		p.continuePreamble()
	}
	return true
}

func (p *Preprocessor) closeFile() bool {
	f := p.file()
	for _, c := range p.conditions[f.outerConditions:] {
		p.Diags.Errorf(c.pos, "unterminated conditional directive")
	}
	if p.conditions = p.conditions[:f.outerConditions]; len(p.open) == 1 {
		return false
	}
	p.lexer = f.outer
	p.open = p.open[:len(p.open)-1]
	if p.output != nil {
		p.output.leave(f.File)
	}
	return true
}
