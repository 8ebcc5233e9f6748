// Macros whose replacement is computed.

package pp

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
)

type builtin uint8

const (
	notBuiltin builtin = iota
	poisoned           // by #pragma GCC poison
	fileMacro
	fileNameMacro
	baseFileMacro
	lineMacro
	counterMacro
	includeLevelMacro
	dateMacro
	timeMacro
	timestampMacro
	pragmaOperator
	hasInclude
	hasIncludeNext
	hasEmbed
	hasBuiltin
	hasAttribute
	hasCAttribute
	hasCPPAttribute
)

var builtinNames = [...]string{
	fileMacro: "__FILE__", fileNameMacro: "__FILE_NAME__", baseFileMacro: "__BASE_FILE__",
	lineMacro: "__LINE__", counterMacro: "__COUNTER__", includeLevelMacro: "__INCLUDE_LEVEL__",
	dateMacro: "__DATE__", timeMacro: "__TIME__", timestampMacro: "__TIMESTAMP__",
	pragmaOperator: "_Pragma",
	hasInclude:     "__has_include", hasIncludeNext: "__has_include_next", hasEmbed: "__has_embed",
	hasBuiltin: "__has_builtin", hasAttribute: "__has_attribute",
	hasCAttribute: "__has_c_attribute", hasCPPAttribute: "__has_cpp_attribute",
}

func (p *Preprocessor) defineBuiltins() {
	for b := fileMacro; int(b) < len(builtinNames); b++ {
		p.defineBuiltin(p.Names.Intern(builtinNames[b]), b)
	}
}

func (p *Preprocessor) defineBuiltin(id lex.Ident, b builtin) {
	p.Names.Entry(id).Macro = uint32(len(p.macros))
	p.macros = append(p.macros, macro{builtin: b, parsed: true})
}

// expandBuiltin is expand for a built-in macro.
func (p *Preprocessor) expandBuiltin(name lex.Token, b builtin) bool {
	switch b {
	case poisoned:
		if !name.Pos.InMacro() {
			p.Diags.Errorf(name.Pos, "attempt to use poisoned '%s'", p.Spelling(name))
		}
		return false
	case pragmaOperator:
		return p.pragmaOperator(name)
	case fileMacro, fileNameMacro, baseFileMacro, dateMacro, timeMacro, timestampMacro:
		p.unread(p.literal(lex.String, quote(p.builtinString(name, b)), name))
	default:
		p.unread(p.literal(lex.Number, strconv.Itoa(p.builtinNumber(name, b)), name))
	}
	return true
}

func (p *Preprocessor) builtinString(name lex.Token, b builtin) string {
	path := p.file().name
	switch b {
	case dateMacro, timeMacro, timestampMacro:
		p.Diags.Warnf(diag.DateTime, name.Pos, "macro '%s' might prevent reproducible builds", builtinNames[b])
		return p.timeString(b)
	case fileNameMacro:
		return filepath.Base(path)
	case baseFileMacro:
		path = p.config.Path
	}
	if p.config.MapPath != nil {
		return p.config.MapPath(path)
	}
	return path
}

func (p *Preprocessor) timeString(b builtin) string {
	if b == timestampMacro {
		info, err := os.Stat(p.file().Name)
		if err != nil {
			return "??? ??? ?? ??:??:?? ????"
		}
		return info.ModTime().Format(time.ANSIC)
	}
	if p.config.Now == nil {
		now := time.Now() // one moment serves the whole unit
		p.config.Now = func() time.Time { return now }
	}
	if b == dateMacro {
		return p.config.Now().Format("Jan _2 2006")
	}
	return p.config.Now().Format(time.TimeOnly)
}

func (p *Preprocessor) builtinNumber(name lex.Token, b builtin) int {
	switch b {
	case lineMacro:
		site := p.Files.Site(name.Pos)
		return p.Files.File(site).CountLine(site)
	case includeLevelMacro:
		return len(p.open) - 1
	case counterMacro:
		p.counter++
		return p.counter - 1
	}
	if !p.parenFollows() {
		p.Diags.Errorf(name.Pos, "missing '(' after '%s'", builtinNames[b])
		return 0
	}
	if !p.descend(name.Pos) {
		return 0
	}
	p.read()
	answer, last := p.query(name, b)
	p.argumentDepth--
	if last.Kind != lex.RParen {
		p.Diags.Errorf(name.Pos, "malformed operand of '%s'", builtinNames[b])
	}
	return answer
}

// query reads the operand of a __has_ operator, and returns its answer and the token after it.
func (p *Preprocessor) query(name lex.Token, b builtin) (answer int, last lex.Token) {
	switch b {
	case hasInclude, hasIncludeNext:
		path, angled, ok := p.headerName()
		if ok && p.search(path, angled, p.searchStart(b == hasIncludeNext), name.Pos).header != nil {
			answer = 1
		}
		return answer, p.expanded()
	case hasEmbed:
		return p.hasEmbed(name)
	}
	word := p.expanded()
	if word.Kind != lex.Identifier {
		return 0, lex.Token{}
	}
	if last = p.expanded(); b == hasBuiltin {
		spelling := p.Spelling(word)
		isKeyword := p.Names.Entry(word.Ident()).Keyword.IsKeyword() && strings.HasPrefix(spelling, "__builtin_")
		return int(truth(isKeyword || p.Features != nil && p.Features.HasBuiltin(spelling)).bits), last
	}
	scope := ""
	if last.Kind == lex.ColonColon || last.Kind == lex.Colon && p.expanded().Kind == lex.Colon {
		scope, word = bare(p.Spelling(word)), p.expanded()
		last = p.expanded()
	}
	if p.Features != nil {
		answer = p.Features.HasAttribute(scope, bare(p.Spelling(word)), b == hasCAttribute)
	}
	return answer, last
}

// bare turns __name__ into name.
func bare(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}
