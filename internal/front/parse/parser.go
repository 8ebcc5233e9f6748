// Package parse reads C by recursive descent and hands each construct to sema.
//
// After a syntax error the parser pretends that the text has ended. Every rule
// then returns by its ordinary path, with the checker muted, until one that
// reads a list of declarations or statements skips to the next of them and
// carries on. So rules need no error handling, and one fault gives one message.
package parse

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/front/sema"
	"lucc/internal/source"
)

// MaxNesting is how deeply expressions, statements, declarators and
// initializers may nest, together. Lists and chains of binary operators or of
// else-ifs do not count.
const MaxNesting = 10000

type parser struct {
	pp    *pp.Preprocessor
	c     *sema.Checker
	diags *diag.Sink

	tok      lex.Token
	previous lex.Token
	// ahead[next:] holds the tokens read beyond tok.
	ahead []lex.Token
	next  int

	depth int
	// stopped says that tok is a false end of file, which hides faulty.
	stopped bool
	faulty  lex.Token
	// openParens and openBraces count the brackets that stopping left unclosed.
	openParens, openBraces int

	// Stacks for constructs that nest.
	exprs       []ast.Expr
	derivations []sema.Derivation
	branches    []branch
	spellings   []string
}

// File parses and checks the translation unit that tokens yields. The unit may
// be lowered only if no error was reported.
func File(tokens *pp.Preprocessor, diags *diag.Sink, opts sema.Options) *ast.Unit {
	opts.Lang, opts.Expanding = tokens.Lang, tokens.Expanding
	tokens.Features = sema.Features{}
	p := &parser{pp: tokens, diags: diags, c: sema.New(tokens.Names, diags, opts)}
	p.advance()
	for p.tok.Kind != lex.EOF {
		if p.tok.Kind == lex.RBrace {
			p.errorf(p.tok.Pos, "unmatched '}'")
			p.advance()
			continue
		}
		p.externalDeclaration()
		p.recover()
		p.c.EndExternalDeclaration()
	}
	unit := p.c.Finish()
	if !diags.Stopped() {
		diags.SortFrom(0) // some are found at the end of their scope
	}
	return unit
}

// advance moves to the next token, and returns the position of the one that it leaves.
func (p *parser) advance() source.Pos {
	if p.stopped {
		return p.tok.Pos
	}
	if p.previous = p.tok; len(p.ahead) == 0 {
		p.tok = p.pp.Next()
	} else {
		p.tok = p.read()
	}
	if p.tok.Kind == lex.Pragma {
		p.pragmas()
	}
	return p.previous.Pos
}

// pragmas applies the pragmas from the current token on. They can come between any two tokens.
func (p *parser) pragmas() {
	for ; p.tok.Kind == lex.Pragma; p.tok = p.read() {
		var words []string
		for t := p.read(); t.Kind != lex.PragmaEnd && t.Kind != lex.EOF; t = p.read() {
			words = append(words, p.pp.Spelling(t))
		}
		p.c.Pragma(p.tok.Pos, words)
	}
}

func (p *parser) read() lex.Token {
	if len(p.ahead) == 0 {
		return p.pp.Next()
	}
	t := p.ahead[p.next]
	if p.next++; p.next == len(p.ahead) {
		p.ahead, p.next = p.ahead[:0], 0
	}
	return t
}

// peek returns the token n places after the current one.
func (p *parser) peek(n int) lex.Token {
	for len(p.ahead)-p.next < n {
		p.ahead = append(p.ahead, p.pp.Next())
	}
	return p.ahead[p.next+n-1]
}

func (p *parser) accept(kind lex.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.advance()
	return true
}

// expect consumes a token of the given kind, and returns its position.
func (p *parser) expect(kind lex.Kind) source.Pos {
	if p.tok.Kind != kind {
		p.missing(kind)
	}
	return p.advance()
}

func (p *parser) missing(kind lex.Kind) {
	p.expected("'" + kind.String() + "'")
	switch kind {
	case lex.RParen:
		p.openParens++
	case lex.RBrace:
		p.openBraces++
	}
}

// open consumes the opening parenthesis that a later expect will close.
func (p *parser) open() {
	if !p.accept(lex.LParen) {
		p.expected("'('")
		p.openParens--
	}
}

// semicolon ends a declaration or statement. One that is missing at the end of
// a line is taken as read.
func (p *parser) semicolon() {
	if p.accept(lex.Semicolon) {
		return
	}
	if p.stopped || p.tok.Flags&lex.LineStart == 0 && p.tok.Kind != lex.RBrace || p.previous.Pos.InMacro() {
		p.missing(lex.Semicolon)
		return
	}
	after := p.previous.Pos + source.Pos(len(p.pp.Spelling(p.previous)))
	p.errorf(after, "expected ';' %s", p.before()).Fix(after, 0, ";")
}

// name consumes an identifier. After an error it returns zero.
func (p *parser) name() (ast.Name, source.Pos) {
	if p.tok.Kind != lex.Identifier {
		p.expected("an identifier")
	}
	return p.tok.Ident(), p.advance()
}

func (p *parser) before() string {
	if p.tok.Kind == lex.EOF {
		return "at end of input"
	}
	if p.tok.Kind == lex.String || p.tok.Kind == lex.Char {
		return "before " + p.tok.Kind.String()
	}
	return "before '" + p.pp.Spelling(p.tok) + "'"
}

func (p *parser) errorf(pos source.Pos, format string, args ...any) *diag.Diagnostic {
	if p.stopped {
		return nil
	}
	return p.diags.Errorf(pos, format, args...)
}

// expected reports a syntax error at the current token, and stops.
func (p *parser) expected(what string) {
	pos := p.tok.Pos
	if p.tok.Kind == lex.EOF {
		pos = p.previous.Pos
	}
	p.errorf(pos, "expected %s %s", what, p.before())
	p.stop()
}

func (p *parser) stop() {
	if !p.stopped {
		p.stopped, p.faulty = true, p.tok
		p.tok = lex.Token{Kind: lex.EOF, Pos: p.tok.Pos}
		p.c.Mute(true)
	}
}

// recover resumes after a stop, at the next declaration or statement of the current list.
func (p *parser) recover() {
	if p.stopped && p.faulty.Kind != lex.EOF {
		p.skipConstruct()
	}
}

func (p *parser) skipConstruct() {
	parens, braces := p.openParens, p.openBraces
	p.stopped, p.tok, p.openParens, p.openBraces = false, p.faulty, 0, 0
	p.c.Mute(false)
	for kind := p.tok.Kind; kind != lex.RBrace || braces > 0; kind = p.tok.Kind {
		if kind == lex.EOF {
			p.stop()
			return
		}
		p.advance()
		endsLine := p.tok.Flags&lex.LineStart != 0
		switch kind {
		case lex.LParen:
			parens++
		case lex.RParen:
			parens--
		case lex.LBrace:
			braces++
		case lex.RBrace:
			braces--
		}
		ends := kind == lex.Semicolon || kind == lex.RBrace && p.tok.Kind != lex.Semicolon && (endsLine || p.tok.Kind != lex.Identifier)
		if ends && braces == 0 && (parens <= 0 || endsLine) && p.tok.Kind != lex.KwElse && p.tok.Kind != lex.Comma {
			return
		}
	}
	if p.depth == 0 {
		p.advance()
	}
}

// enter counts one level of nesting, which the caller undoes with leave.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.tooDeep()
	}
}

func (p *parser) tooDeep() {
	if !p.stopped {
		p.diags.Fatalf(p.tok.Pos, "nesting is deeper than %d levels", MaxNesting)
		p.tok.Kind = lex.EOF
		p.stop()
	}
}

func (p *parser) leave() { p.depth-- }
