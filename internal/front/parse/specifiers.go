// Declaration specifiers, with the bodies of structures, unions and enumerations.

package parse

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
)

// A role is what a keyword does among specifiers.
type role uint8

const (
	plainSpecifier role = iota + 1 // stands alone
	longSpecifier                  // has more after it
)

var roles = [lex.NumKinds]role{
	lex.KwTypedef: plainSpecifier, lex.KwExtern: plainSpecifier, lex.KwStatic: plainSpecifier,
	lex.KwAuto: plainSpecifier, lex.KwRegister: plainSpecifier, lex.KwThreadLocal: plainSpecifier,
	lex.KwConstexpr: plainSpecifier, lex.KwInline: plainSpecifier, lex.KwNoreturn: plainSpecifier,
	lex.KwConst: plainSpecifier, lex.KwVolatile: plainSpecifier, lex.KwRestrict: plainSpecifier,
	lex.KwVoid: plainSpecifier, lex.KwBool: plainSpecifier, lex.KwChar: plainSpecifier,
	lex.KwShort: plainSpecifier, lex.KwInt: plainSpecifier, lex.KwLong: plainSpecifier,
	lex.KwSigned: plainSpecifier, lex.KwUnsigned: plainSpecifier, lex.KwInt128: plainSpecifier,
	lex.KwFloat: plainSpecifier, lex.KwDouble: plainSpecifier, lex.KwComplex: plainSpecifier,
	lex.KwImaginary: plainSpecifier, lex.KwFloat16: plainSpecifier, lex.KwFloat32: plainSpecifier,
	lex.KwFloat64: plainSpecifier, lex.KwFloat128: plainSpecifier, lex.KwFloat32x: plainSpecifier,
	lex.KwFloat64x: plainSpecifier, lex.KwDecimal32: plainSpecifier, lex.KwDecimal64: plainSpecifier,
	lex.KwDecimal128: plainSpecifier, lex.KwAutoType: plainSpecifier,

	lex.KwStruct: longSpecifier, lex.KwUnion: longSpecifier, lex.KwEnum: longSpecifier,
	lex.KwTypeof: longSpecifier, lex.KwTypeofUnqual: longSpecifier, lex.KwAtomic: longSpecifier,
	lex.KwBitInt: longSpecifier, lex.KwAlignas: longSpecifier, lex.KwAttribute: longSpecifier,
	lex.KwExtension: longSpecifier,
}

func (p *parser) startsSpecifiers(t lex.Token) bool {
	if t.Kind == lex.Identifier {
		return p.c.IsTypedef(t.Ident())
	}
	return roles[t.Kind] != 0
}

// atUnknownType reports whether the current identifier, which is no typedef
// name, must have been meant as one.
func (p *parser) atUnknownType() bool {
	next := p.peek(1).Kind
	return next == lex.Identifier || (next == lex.Star || next == lex.KwConst) && !p.c.IsDeclared(p.tok.Ident())
}

// specifiers reads declaration specifiers, of which there may be none. If a
// type is needed, any identifier that could be one is taken for it.
func (p *parser) specifiers(s *sema.Specifiers, typeNeeded bool) {
	s.Pos = p.tok.Pos
	for {
		switch kind := p.tok.Kind; {
		case roles[kind] == plainSpecifier:
			p.c.AddKeyword(s, kind, p.advance())
		case roles[kind] == longSpecifier:
			p.enter()
			p.longSpecifier(s)
			p.leave()
		case kind == lex.Identifier && !s.HasType() && p.atTypeName(s, typeNeeded):
			name, pos := p.name()
			p.c.AddTypedefName(s, name, pos)
		case kind == lex.LBracket && p.atAttribute():
			p.attributes(&s.Attrs)
		default:
			p.c.FinishSpecifiers(s)
			return
		}
	}
}

func (p *parser) atTypeName(s *sema.Specifiers, typeNeeded bool) bool {
	if p.c.IsTypedef(p.tok.Ident()) {
		return !s.IsInferred() || p.peek(1).Kind != lex.Assign
	}
	return typeNeeded || p.atUnknownType()
}

func (p *parser) longSpecifier(s *sema.Specifiers) {
	kind := p.tok.Kind
	if kind == lex.KwAttribute {
		p.attributes(&s.Attrs)
		return
	}
	pos := p.advance()
	switch kind {
	case lex.KwStruct, lex.KwUnion, lex.KwEnum:
		p.tagSpecifier(s, kind)
	case lex.KwTypeof:
		p.c.AddType(s, p.typeofOperand(), pos)
	case lex.KwTypeofUnqual:
		p.c.AddType(s, p.typeofOperand().Unqualified(), pos)
	case lex.KwBitInt:
		p.c.AddBitInt(s, p.parenthesized(), pos)
	case lex.KwAtomic:
		if !p.accept(lex.LParen) {
			p.c.AddKeyword(s, kind, pos)
			return
		}
		p.c.AddType(s, p.c.AtomicType(p.typeName(), pos), pos)
		p.expect(lex.RParen)
	case lex.KwAlignas:
		p.open()
		if sizes := p.c.PendingSizes(); p.startsSpecifiers(p.tok) {
			p.c.AddAlignas(s, p.c.MeasureType(lex.KwAlignof, pos, p.typeName(), sizes))
		} else {
			p.c.AddAlignas(s, p.conditional())
		}
		p.expect(lex.RParen)
	}
}

func (p *parser) typeofOperand() (t ast.Type) {
	p.open()
	if p.startsSpecifiers(p.tok) && p.tok.Kind != lex.KwExtension {
		t = p.typeName()
	} else {
		t = p.c.TypeOf(p.unevaluated((*parser).expression))
	}
	p.expect(lex.RParen)
	return t
}

// tagSpecifier reads what follows struct, union or enum.
func (p *parser) tagSpecifier(s *sema.Specifiers, keyword lex.Kind) {
	var attrs sema.Attributes
	var name ast.Name
	alone := s.Pos == p.previous.Pos
	p.attributes(&attrs)
	pos := p.tok.Pos
	if p.tok.Kind == lex.Identifier {
		name, _ = p.name()
	}
	fixed := keyword == lex.KwEnum && p.tok.Kind == lex.Colon && p.startsSpecifiers(p.peek(1))
	var underlying sema.Specifiers
	if fixed {
		p.advance()
		p.specifiers(&underlying, true)
	}
	use := sema.TagReference
	switch {
	case p.tok.Kind == lex.LBrace:
		use = sema.TagDefinition
	case name == 0:
		p.expected("a tag or '{'")
		p.c.AddType(s, ast.Invalid, pos)
		return
	case p.tok.Kind == lex.Semicolon && alone || fixed:
		use = sema.TagDeclaration
	}
	t := p.c.Tag(keyword, name, pos, use)
	if fixed {
		p.c.FixEnum(t, p.c.TypeName(&underlying, &sema.Declarator{Pos: pos}), pos)
	}
	switch {
	case use != sema.TagDefinition:
	case keyword == lex.KwEnum:
		t = p.enumBody(p.c.BeginEnum(t, pos), &attrs)
	default:
		t = p.recordBody(p.c.BeginRecord(t, pos), &attrs)
	}
	p.c.AddTag(s, t, use == sema.TagDefinition, pos)
}

// trailingAttributes reads the attributes after a closing brace that belong to the type.
func (p *parser) trailingAttributes(attrs *sema.Attributes) {
	if p.tok.Kind == lex.KwAttribute {
		p.attributes(attrs)
	}
}

func (p *parser) enumBody(body sema.EnumBody, attrs *sema.Attributes) ast.Type {
	p.advance()
	for more := true; more; more = p.accept(lex.Comma) && p.tok.Kind != lex.RBrace {
		name, pos := p.name()
		var own sema.Attributes
		var value ast.Expr
		if p.attributes(&own); p.accept(lex.Assign) {
			value = p.conditional()
		}
		if name != 0 {
			p.c.Enumerator(&body, name, pos, value, &own)
		}
	}
	if p.previous.Kind == lex.Comma {
		p.c.Pedantic(p.previous.Pos, lex.C99, "a comma after the last enumerator")
	}
	p.expect(lex.RBrace)
	p.trailingAttributes(attrs)
	return p.c.EndEnum(&body, attrs)
}

func (p *parser) recordBody(body sema.RecordBody, attrs *sema.Attributes) ast.Type {
	if pos := p.advance(); p.tok.Kind == lex.RBrace {
		p.c.Pedantic(pos, sema.GNUOnly, "a structure or union without members")
	}
	for p.tok.Kind != lex.RBrace && p.tok.Kind != lex.EOF {
		p.memberDeclaration()
		p.recover()
	}
	p.c.CloseRecord(&body)
	p.expect(lex.RBrace)
	p.trailingAttributes(attrs)
	return p.c.EndRecord(body, attrs)
}

func (p *parser) memberDeclaration() {
	switch {
	case p.accept(lex.Semicolon):
		return
	case p.accept(lex.KwExtension):
		p.extended((*parser).memberDeclaration)
		return
	case p.tok.Kind == lex.KwStaticAssert:
		p.staticAssert()
		return
	case p.tok.Kind != lex.Identifier && !p.startsSpecifiers(p.tok) && !p.atAttribute():
		p.expected("a member declaration")
		return
	}
	var spec sema.Specifiers
	p.specifiers(&spec, p.tok.Kind == lex.Identifier)
	if p.accept(lex.Semicolon) {
		p.c.AnonymousField(&spec)
		return
	}
	for more := true; more; more = p.accept(lex.Comma) {
		d, first := sema.Declarator{Pos: p.tok.Pos}, len(p.derivations)
		var width ast.Expr
		if p.tok.Kind != lex.Colon {
			p.declarator(&d, named)
		}
		if p.accept(lex.Colon) {
			width = p.conditional()
		}
		p.attributes(&d.Attrs)
		p.c.Field(&spec, &d, width)
		p.derivations = p.derivations[:first]
	}
	if p.tok.Kind != lex.RBrace {
		p.semicolon()
	}
}

// extended applies rule to what follows __extension__.
func (p *parser) extended(rule func(*parser)) {
	p.enter()
	p.c.Extension(1)
	rule(p)
	p.c.Extension(-1)
	p.leave()
}
