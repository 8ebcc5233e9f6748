// Forms that look like calls but take types or choose among their operands.

package parse

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
	"lucc/internal/source"
)

func (p *parser) specialForm() ast.Expr {
	kind, sizes := p.tok.Kind, p.c.PendingSizes()
	pos := p.advance()
	p.open()
	x := p.specialOperands(kind, pos)
	p.expect(lex.RParen)
	if kind == lex.KwBuiltinVaArg {
		return p.c.WithSizes(sizes, x)
	}
	p.c.DropSizes(sizes)
	return x
}

func (p *parser) specialOperands(kind lex.Kind, pos source.Pos) ast.Expr {
	switch kind {
	case lex.KwGeneric:
		return p.generic(pos)
	case lex.KwBuiltinOffsetof:
		return p.offsetof(pos)
	case lex.KwBuiltinTypesCompatible:
		t := p.typeName()
		p.expect(lex.Comma)
		return p.c.TypesCompatible(pos, t, p.typeName())
	}
	first := p.assignment()
	p.expect(lex.Comma)
	switch kind {
	case lex.KwBuiltinVaArg:
		return p.c.VaArg(pos, first, p.typeName())
	case lex.KwBuiltinConvertVector:
		return p.c.ConvertVector(pos, first, p.typeName())
	case lex.KwBuiltinHasAttribute:
		a := sema.LookupAttribute("gnu", p.word(), pos)
		return p.c.HasAttribute(pos, first, &a)
	}
	truth, _ := p.c.Known(first)
	x := p.operand(!truth, (*parser).assignment)
	p.expect(lex.Comma)
	return p.c.Choose(first, x, p.operand(truth, (*parser).assignment))
}

func (p *parser) generic(pos source.Pos) ast.Expr {
	p.c.Pedantic(pos, lex.C11, "'_Generic'")
	var controlling ast.Type
	if p.startsSpecifiers(p.tok) && p.tok.Kind != lex.KwExtension {
		controlling = p.typeName()
	} else {
		controlling = p.c.ControllingType(p.unevaluated((*parser).assignment))
	}
	p.expect(lex.Comma)
	var list []sema.Association
	for more := true; more; more = p.accept(lex.Comma) {
		a := sema.Association{Pos: p.tok.Pos, IsDefault: p.accept(lex.KwDefault)}
		if !a.IsDefault {
			a.Type = p.typeName()
		}
		p.expect(lex.Colon)
		a.X = p.operand(a.IsDefault || !p.c.Selects(controlling, a.Type), (*parser).assignment)
		list = append(list, a)
	}
	return p.c.Generic(pos, controlling, list)
}

func (p *parser) offsetof(pos source.Pos) ast.Expr {
	x := p.c.BeginOffsetof(pos, p.typeName())
	if p.tok.Kind != lex.Comma {
		p.missing(lex.Comma)
	}
	depth := p.depth
	for x = p.member(x, false); p.tok.Kind == lex.Dot || p.tok.Kind == lex.LBracket || p.tok.Kind == lex.Arrow; p.enter() {
		if p.tok.Kind == lex.LBracket {
			x = p.subscript(x)
		} else {
			x = p.member(x, p.tok.Kind == lex.Arrow)
		}
	}
	p.depth = depth
	return p.c.EndOffsetof(pos, x)
}
