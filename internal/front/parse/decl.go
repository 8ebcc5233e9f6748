// Declarations, function definitions and initializers.

package parse

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
)

func (p *parser) externalDeclaration() {
	switch kind := p.tok.Kind; {
	case kind == lex.Semicolon:
		p.c.Pedantic(p.advance(), sema.GNUOnly, "an extra ';' outside a function")
	case kind == lex.KwExtension:
		for p.tok.Kind == lex.KwExtension {
			p.advance()
		}
		p.c.Extension(1)
		p.externalDeclaration()
		p.c.Extension(-1)
	case kind == lex.KwAsm:
		pos := p.advance()
		p.open()
		p.c.FileAsm(pos, p.text())
		p.expect(lex.RParen)
		p.semicolon()
	case kind == lex.Identifier || kind == lex.Star || kind == lex.LParen || p.atDeclaration():
		p.declaration(&sema.Specifiers{})
	default:
		p.expected("a declaration")
	}
}

// atDeclaration reports whether a declaration, rather than a statement, starts here.
func (p *parser) atDeclaration() bool {
	if p.tok.Kind != lex.Identifier {
		return roles[p.tok.Kind] != 0 || p.tok.Kind == lex.KwStaticAssert || p.atAttribute()
	}
	return p.c.IsTypedef(p.tok.Ident()) || p.atUnknownType()
}

// declaration reads a declaration or a function definition. Any attributes
// that led it are already in spec.
func (p *parser) declaration(spec *sema.Specifiers) {
	if p.tok.Kind == lex.KwStaticAssert {
		p.staticAssert()
		return
	}
	sizes := p.c.PendingSizes()
	p.specifiers(spec, false)
	if p.accept(lex.Semicolon) {
		p.c.EmptyDeclaration(spec)
		p.c.RunSizes(sizes)
		return
	}
	first := len(p.derivations)
	for isFirst := true; isFirst || p.accept(lex.Comma); isFirst = false {
		var d sema.Declarator
		p.declarator(&d, named)
		p.declaratorSuffixes(&d)
		if list := d.Function(); isFirst && list != nil && d.Name != 0 && (p.tok.Kind == lex.LBrace || list.IsIdentifierList() && p.atDeclaration()) {
			p.definition(spec, &d)
			p.derivations = p.derivations[:first]
			return
		}
		if d.Name != 0 {
			p.initDeclarator(spec, &d, sizes)
		}
		p.derivations = p.derivations[:first]
	}
	p.semicolon()
}

func (p *parser) declaratorSuffixes(d *sema.Declarator) {
	if p.attributes(&d.Attrs); p.accept(lex.KwAsm) {
		p.open()
		d.AsmName = p.text()
		p.expect(lex.RParen)
		p.attributes(&d.Attrs)
	}
}

func (p *parser) initDeclarator(spec *sema.Specifiers, d *sema.Declarator, sizes int) {
	switch {
	case !p.accept(lex.Assign):
		p.c.Declare(spec, d, false, sizes)
	case spec.IsInferred():
		value := p.c.Infer(spec, d, p.assignment())
		p.c.Initialize(p.c.Declare(spec, d, true, sizes), value)
	case p.tok.Kind == lex.LBrace:
		p.bracedInitializer(p.c.Declare(spec, d, true, sizes))
	default:
		decl := p.c.Declare(spec, d, true, sizes)
		former := p.c.InStaticInit(decl)
		p.c.Initialize(decl, p.assignment())
		p.c.LeaveStaticInit(former)
	}
}

func (p *parser) definition(spec *sema.Specifiers, d *sema.Declarator) {
	if p.c.InFunction() {
		p.errorf(d.Pos, "nested functions are not supported")
		p.stop()
		p.c.Declare(spec, d, false, p.c.PendingSizes())
		return
	}
	p.c.BeginFunction(spec, d)
	for p.tok.Kind != lex.LBrace && p.atDeclaration() {
		p.oldStyleDeclaration()
	}
	p.c.BeginBody()
	p.c.EndFunction(p.blockItems())
}

func (p *parser) oldStyleDeclaration() {
	var spec sema.Specifiers
	p.specifiers(&spec, false)
	for more := true; more; more = p.accept(lex.Comma) {
		var d sema.Declarator
		first := len(p.derivations)
		p.declarator(&d, named)
		p.attributes(&d.Attrs)
		p.c.OldStyleParam(&spec, &d)
		p.derivations = p.derivations[:first]
	}
	p.expect(lex.Semicolon)
}

func (p *parser) staticAssert() {
	pos := p.advance()
	p.open()
	cond, message := p.conditional(), ast.Expr(0)
	if p.accept(lex.Comma) {
		message = p.stringLiteral()
	}
	p.expect(lex.RParen)
	p.c.StaticAssert(pos, cond, message)
	p.semicolon()
}

// bracedInitializer reads the initializer of d, at its opening brace.
func (p *parser) bracedInitializer(d ast.Decl) {
	in := p.c.BeginInit(d)
	p.initializerList(in)
	in.End()
}

func (p *parser) initializerList(in *sema.Initializer) {
	p.enter()
	if in.Open(p.advance()); p.tok.Kind == lex.RBrace {
		p.c.Pedantic(p.tok.Pos, lex.C23, "empty initializers")
	}
	for p.tok.Kind != lex.RBrace {
		if p.designators(in); p.tok.Kind == lex.LBrace {
			p.initializerList(in)
		} else {
			in.Value(p.assignment())
		}
		if !p.accept(lex.Comma) {
			break
		}
	}
	in.Close()
	p.expect(lex.RBrace)
	p.leave()
}

func (p *parser) designators(in *sema.Initializer) {
	if p.tok.Kind == lex.Identifier && p.peek(1).Kind == lex.Colon { // GNU's old form
		in.Member(p.name())
		p.advance()
		return
	}
	for count := 0; ; count++ {
		switch pos := p.tok.Pos; {
		case p.accept(lex.Dot):
			in.Member(p.name())
		case p.accept(lex.LBracket):
			first, last := p.conditional(), ast.Expr(0)
			if p.accept(lex.Ellipsis) {
				last = p.conditional()
			}
			p.expect(lex.RBracket)
			in.Index(first, last, pos)
		default:
			// GNU lets a lone array designator do without the sign.
			if count > 0 && !p.accept(lex.Assign) && (count > 1 || p.previous.Kind != lex.RBracket) {
				p.missing(lex.Assign)
			}
			return
		}
	}
}
