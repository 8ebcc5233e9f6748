// Attributes: __attribute__((...)) and [[...]].

package parse

import (
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
)

func (p *parser) atAttribute() bool {
	return p.tok.Kind == lex.KwAttribute || p.tok.Kind == lex.LBracket && p.peek(1).Kind == lex.LBracket
}

// attributes reads any attribute specifiers into attrs.
func (p *parser) attributes(attrs *sema.Attributes) {
	if p.tok.Kind == lex.KwAttribute || p.tok.Kind == lex.LBracket {
		p.attributeSpecifiers(attrs)
	}
}

func (p *parser) attributeSpecifiers(attrs *sema.Attributes) {
	for p.atAttribute() {
		if p.accept(lex.KwAttribute) {
			p.open()
			p.open()
			p.attributeList(attrs, "gnu")
			p.expect(lex.RParen)
			p.expect(lex.RParen)
		} else {
			p.advance()
			p.advance()
			p.attributeList(attrs, "")
			p.expect(lex.RBracket)
			p.expect(lex.RBracket)
		}
	}
}

func (p *parser) attributeList(attrs *sema.Attributes, defaultScope string) {
	for more := true; more; more = p.accept(lex.Comma) {
		if !p.tok.Kind.IsWord() {
			continue
		}
		pos := p.tok.Pos
		scope, name := defaultScope, p.word()
		if p.tok.Kind == lex.Colon && p.peek(1).Kind == lex.Colon {
			p.advance()
			p.tok.Kind = lex.ColonColon // strict modes before C23 have no such token
		}
		if p.accept(lex.ColonColon) {
			scope, name = name, p.word()
		}
		a, first := sema.LookupAttribute(scope, name, pos), len(p.exprs)
		hasArgs := p.tok.Kind == lex.LParen
		if hasArgs {
			p.attributeArguments(&a)
		}
		a.Args = p.exprs[first:]
		p.c.AddAttribute(attrs, &a, hasArgs)
		p.exprs = p.exprs[:first]
	}
}

func (p *parser) attributeArguments(a *sema.Attribute) {
	p.advance()
	switch a.Form {
	case sema.SkippedArgs:
		for depth := 0; p.tok.Kind != lex.EOF && (depth > 0 || p.tok.Kind != lex.RParen); p.advance() {
			depth += parenDelta(p.tok.Kind)
		}
	case sema.WordThenExprArgs:
		if a.Word = p.word(); p.accept(lex.Comma) {
			p.arguments()
		}
	default:
		p.arguments()
	}
	p.expect(lex.RParen)
}

func parenDelta(kind lex.Kind) int {
	switch kind {
	case lex.LParen:
		return 1
	case lex.RParen:
		return -1
	}
	return 0
}

// word consumes an identifier or keyword, and returns its spelling.
func (p *parser) word() string {
	if !p.tok.Kind.IsWord() {
		p.expected("an identifier")
		return ""
	}
	spelling := p.pp.Names.Name(p.tok.Ident())
	p.advance()
	return spelling
}

// peekPastAttributes returns the first token, from n places ahead, that is not
// part of an __attribute__.
func (p *parser) peekPastAttributes(n int) lex.Token {
	const horizon = 1000 // keeps nested attributes from costing quadratic time
	for p.peek(n).Kind == lex.KwAttribute && n < horizon {
		n++
		for depth := 0; n < horizon; {
			depth += parenDelta(p.peek(n).Kind)
			if n++; depth <= 0 {
				break
			}
		}
	}
	return p.peek(n)
}
