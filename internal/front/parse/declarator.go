// Declarators and type names.

package parse

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
)

// A naming says whether a declarator has an identifier.
type naming uint8

const (
	named naming = iota
	abstract
	eitherWay
)

// declarator reads a declarator. Its derivations stay on p.derivations, for the
// caller to pop when it has done with them.
func (p *parser) declarator(d *sema.Declarator, naming naming) {
	first := len(p.derivations)
	d.Pos = p.tok.Pos
	p.derive(d, naming)
	d.Derivations = p.derivations[first:]
}

// derive pushes the derivations of a declarator, from its name outwards.
func (p *parser) derive(d *sema.Declarator, naming naming) {
	p.enter()
	if p.attributes(&d.Attrs); p.tok.Kind == lex.Star {
		pos := p.advance()
		quals := p.qualifiers(d)
		p.derive(d, naming)
		p.derivations = append(p.derivations, sema.Derivation{Kind: ast.KindPointer, Quals: quals, Pos: pos})
	} else {
		p.directDeclarator(d, naming)
	}
	p.leave()
}

func (p *parser) qualifiers(d *sema.Declarator) (quals ast.Quals) {
	for p.attributes(&d.Attrs); sema.Qualifier(p.tok.Kind) != 0; p.attributes(&d.Attrs) {
		quals |= sema.Qualifier(p.tok.Kind)
		p.advance()
	}
	return quals
}

func (p *parser) directDeclarator(d *sema.Declarator, naming naming) {
	switch {
	case p.tok.Kind == lex.Identifier && naming != abstract:
		d.Name, d.Pos = p.name()
	case p.tok.Kind == lex.LParen && (naming == named || !p.opensParams()):
		p.advance()
		p.derive(d, naming)
		p.expect(lex.RParen)
	case naming == named:
		p.expected("an identifier or '('")
	}
	for depth := p.depth; ; p.enter() {
		var step sema.Derivation
		switch {
		case p.tok.Kind == lex.LParen:
			step = sema.Derivation{Kind: ast.KindFunc, Pos: p.advance()}
			step.Params = p.parameters(naming)
		case p.tok.Kind != lex.LBracket:
			p.depth = depth
			return
		case p.atAttribute():
			p.attributes(&d.Attrs)
			continue
		default:
			step = p.arrayDerivation(d)
		}
		p.derivations = append(p.derivations, step)
	}
}

// opensParams reports whether the current parenthesis, where a name may be left
// out, opens a parameter list rather than a nested declarator.
func (p *parser) opensParams() bool {
	next := p.peekPastAttributes(1)
	return next.Kind == lex.RParen || next.Kind == lex.Ellipsis || p.startsSpecifiers(next) ||
		p.peek(1).Kind == lex.LBracket && p.peek(2).Kind == lex.LBracket
}

func (p *parser) arrayDerivation(d *sema.Declarator) sema.Derivation {
	step := sema.Derivation{Kind: ast.KindArray, Pos: p.advance()}
	step.Quals = p.qualifiers(d)
	step.Static = p.accept(lex.KwStatic)
	step.Quals |= p.qualifiers(d)
	if p.tok.Kind == lex.Star && p.peek(1).Kind == lex.RBracket {
		step.Star = p.accept(lex.Star)
	} else if p.tok.Kind != lex.RBracket {
		step.Len = p.assignment()
	}
	p.expect(lex.RBracket)
	return step
}

// parameters reads a parameter list after its opening parenthesis.
func (p *parser) parameters(outer naming) sema.ParamList {
	open, style := p.c.BeginParams(), ast.Unprototyped
	switch {
	case p.tok.Kind == lex.RParen:
	case p.tok.Kind == lex.Identifier && outer == named && !p.c.IsTypedef(p.tok.Ident()) && (p.peek(1).Kind == lex.Comma || p.peek(1).Kind == lex.RParen):
		for more := true; more; more = p.accept(lex.Comma) {
			p.c.ParamName(p.name())
		}
	default:
		for style = ast.Prototyped; style == ast.Prototyped; {
			if p.accept(lex.Ellipsis) {
				style = ast.Variadic
			} else if p.parameter(); !p.accept(lex.Comma) {
				break
			}
		}
	}
	p.expect(lex.RParen)
	return p.c.EndParams(open, style)
}

func (p *parser) parameter() {
	if p.tok.Kind != lex.Identifier && roles[p.tok.Kind] == 0 && !p.atAttribute() {
		p.expected("a parameter declaration")
		return
	}
	var spec sema.Specifiers
	var d sema.Declarator
	first := len(p.derivations)
	p.specifiers(&spec, p.tok.Kind == lex.Identifier)
	p.declarator(&d, eitherWay)
	p.attributes(&d.Attrs)
	p.c.Param(&spec, &d)
	p.derivations = p.derivations[:first]
}

func (p *parser) typeName() ast.Type {
	var spec sema.Specifiers
	t := p.typeNameWith(&spec)
	p.c.NoStorage(&spec)
	return t
}

func (p *parser) typeNameWith(spec *sema.Specifiers) ast.Type {
	if p.tok.Kind != lex.Identifier && roles[p.tok.Kind] == 0 {
		p.expected("a type name")
		return ast.Invalid
	}
	var d sema.Declarator
	first := len(p.derivations)
	p.specifiers(spec, true)
	p.declarator(&d, abstract)
	t := p.c.TypeName(spec, &d)
	p.derivations = p.derivations[:first]
	return t
}
