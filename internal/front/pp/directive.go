// Directives: dispatch, conditionals, #line and #error.

package pp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A condition is an #if whose #endif is yet to come.
type condition struct {
	pos     source.Pos
	taken   bool // one of its groups has been read
	sawElse bool
	guard   lex.Ident // if it may be all that its file holds, the macro that it tests
}

// directive obeys the line that hash opens. It returns false if the line is
// only text, such as a comment in assembly.
func (p *Preprocessor) directive(hash lex.Token) bool {
	if p.Diags.Stopped() {
		p.stop()
		return true
	}
	afterHash := p.lexer
	p.lexer.InDirective = true
	t := p.lexer.Next()
	name := p.Spelling(t)
	switch name {
	case "define":
		p.define()
	case "undef":
		p.undef()
	case "if", "ifdef", "ifndef":
		p.openCondition(hash, name)
	case "elif", "elifdef", "elifndef", "else", "endif":
		if p.continueCondition(hash.Pos, name) {
			p.skipGroups()
		}
	case "include", "include_next", "import":
		p.include(name)
		return true
	case "embed":
		p.embed(hash)
		return true
	case "pragma":
		p.pragma(hash.Pos, &p.lexer)
		return true
	case "line":
		p.setLine(p.expanded(), false)
	case "error":
		p.Diags.Errorf(t.Pos, "#error %s", p.joinSpellings(restOfLine(&p.lexer, nil)))
	case "warning":
		p.Diags.Warnf(diag.CPP, t.Pos, "#warning %s", p.joinSpellings(restOfLine(&p.lexer, nil)))
	case "ident", "sccs":
	default:
		switch {
		case t.Kind == lex.Newline:
		case p.Lang.Assembler:
			p.lexer = afterHash
			return false
		case t.Kind == lex.Number:
			p.setLine(t, true)
		default:
			p.unknownDirective(t, name)
		}
	}
	p.endDirective()
	return true
}

func (p *Preprocessor) unknownDirective(t lex.Token, name string) {
	known := strings.FieldsSeq("define undef if ifdef ifndef elif elifdef elifndef else endif include embed pragma line error warning")
	if meant := diag.Closest(name, known); meant != "" {
		p.Diags.Errorf(t.Pos, "invalid preprocessing directive #%s; did you mean #%s?", name, meant).Fix(t.Pos, len(name), meant)
	} else {
		p.Diags.Errorf(t.Pos, "invalid preprocessing directive #%s", name)
	}
}

// endDirective drops what is left of the line.
func (p *Preprocessor) endDirective() {
	for len(p.contexts) > 0 {
		p.leaveContext()
	}
	p.lexer.SkipLine()
	p.lexer.InDirective = false
}

func (p *Preprocessor) expectEnd(directive string) {
	if len(p.contexts) == 0 && p.lexer.Peek() != '\n' {
		warning := diag.Unnamed
		if directive == "else" || directive == "endif" {
			warning = diag.EndifLabels
		}
		p.Diags.Pedanticf(warning, p.lexer.Pos(), "extra tokens at end of #%s directive", directive)
	}
}

func restOfLine(l *lex.Lexer, tokens []lex.Token) []lex.Token {
	for t := l.Next(); t.Kind != lex.Newline; t = l.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

func (p *Preprocessor) openCondition(hash lex.Token, directive string) {
	c := condition{pos: hash.Pos}
	if hash.Pos == p.file().firstToken {
		c.guard = p.guardMacro(directive)
	}
	c.taken = p.test(directive)
	p.conditions = append(p.conditions, c)
	if !c.taken {
		p.skipGroups()
	}
}

// guardMacro returns X if the directive is #ifndef X or #if !defined X.
func (p *Preprocessor) guardMacro(directive string) lex.Ident {
	ahead := p.lexer
	var buf [8]lex.Token
	line := slices.DeleteFunc(restOfLine(&ahead, buf[:0]), func(t lex.Token) bool { return t.Kind == lex.LParen || t.Kind == lex.RParen })
	if directive == "if" && len(line) == 3 && line[0].Kind == lex.Not && p.Spelling(line[1]) == "defined" {
		directive, line = "ifndef", line[2:]
	}
	if directive == "ifndef" && len(line) == 1 && line[0].Kind == lex.Identifier {
		return line[0].Ident()
	}
	return 0
}

// test evaluates the condition of a directive of the #if or #elif family.
func (p *Preprocessor) test(directive string) bool {
	if !strings.HasSuffix(directive, "def") {
		return p.evaluateLine(directive)
	}
	name, ok := p.macroName(directive)
	if !ok {
		return false
	}
	p.expectEnd(directive)
	return p.isDefined(name.Ident()) != strings.HasSuffix(directive, "ndef")
}

// continueCondition handles #elif, #else or #endif, and reports whether what follows is to be skipped.
func (p *Preprocessor) continueCondition(pos source.Pos, directive string) (skip bool) {
	last := len(p.conditions) - 1
	if last < p.file().outerConditions {
		p.Diags.Errorf(pos, "#%s without #if", directive)
		return false
	}
	c := &p.conditions[last]
	if directive == "endif" {
		p.expectEnd(directive)
		if c.guard != 0 {
			p.endDirective()
			if ahead := p.lexer; ahead.Peek() == 0 {
				p.file().header.guard = c.guard
			}
		}
		p.conditions = p.conditions[:last]
		return false
	}
	if c.sawElse {
		p.Diags.Errorf(pos, "#%s after #else", directive).Notef(c.pos, "the conditional began here")
	}
	if c.guard, c.sawElse = 0, directive == "else"; c.sawElse {
		p.expectEnd(directive)
	}
	if c.taken {
		return true
	}
	c.taken = c.sawElse || p.test(directive)
	return !c.taken
}

// skipGroups moves to the directive that ends the innermost conditional or opens a true group of it.
func (p *Preprocessor) skipGroups() {
	for depth := 0; ; {
		hash, name := p.lexer.SkipToDirective()
		switch name {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 {
				if p.lexer.Next(); !p.continueCondition(hash, name) {
					return
				}
			} else if name == "endif" {
				depth--
			}
		}
		if hash == 0 {
			return
		}
	}
}

// setLine handles #line, or a line marker with its flags, from the number on.
func (p *Preprocessor) setLine(number lex.Token, isMarker bool) {
	line, err := strconv.ParseUint(strings.ReplaceAll(p.Spelling(number), "'", ""), 10, 32)
	if err != nil || line > math.MaxInt32 {
		p.Diags.Errorf(number.Pos, "a line number must be a decimal integer below 2147483648")
		return
	}
	f := p.file()
	if t := p.expanded(); t.Kind == lex.String {
		f.name = p.unquote(t)
		f.system = f.system && !isMarker
	} else if t.Kind != lex.Newline {
		p.Diags.Errorf(t.Pos, "'%s' is not a valid file name", p.Spelling(t))
		return
	}
	change := ""
	for t := p.read(); isMarker && t.Kind == lex.Number; t = p.read() {
		switch flag := p.Spelling(t); flag {
		case "1", "2":
			change = " " + flag
		case "3":
			f.system = true
		}
	}
	p.markLine(int(line), change)
}

// markLine numbers the line that follows the current directive.
func (p *Preprocessor) markLine(line int, change string) {
	p.lexer.SkipLine()
	f := p.file()
	f.SetLine(p.lexer.Pos()+1, f.name, line, f.system)
	if p.output != nil {
		p.output.marker(f.name, line, change, f.system)
	}
}
