// Expressions. Binary operators are read by precedence climbing, which loops
// along a chain of them and recurses only as deep as there are precedences.

package parse

import (
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
)

var precedence = [lex.NumKinds]uint8{
	lex.OrOr: 1, lex.AndAnd: 2, lex.Pipe: 3, lex.Caret: 4, lex.Amp: 5,
	lex.Eq: 6, lex.NotEq: 6,
	lex.Less: 7, lex.Greater: 7, lex.LessEq: 7, lex.GreaterEq: 7,
	lex.Shl: 8, lex.Shr: 8,
	lex.Plus: 9, lex.Minus: 9,
	lex.Star: 10, lex.Slash: 10, lex.Percent: 10,
}

func (p *parser) expression() ast.Expr {
	x := p.assignment()
	for p.tok.Kind == lex.Comma {
		pos := p.advance()
		x = p.c.Binary(lex.Comma, pos, x, p.assignment())
	}
	return x
}

func (p *parser) parenthesized() ast.Expr {
	p.open()
	x := p.expression()
	p.expect(lex.RParen)
	return x
}

func (p *parser) assignment() ast.Expr {
	x := p.conditional()
	if kind := p.tok.Kind; kind >= lex.Assign && kind <= lex.PipeAssign {
		p.enter()
		pos := p.advance()
		x = p.c.Assign(kind, pos, x, p.assignment())
		p.leave()
	}
	return x
}

func (p *parser) conditional() ast.Expr {
	cond := p.unary()
	if precedence[p.tok.Kind] != 0 {
		cond = p.binary(cond, 1)
	}
	if p.tok.Kind != lex.Question {
		return cond
	}
	p.enter()
	pos := p.advance()
	truth, known := p.c.Known(cond)
	var x ast.Expr
	if p.tok.Kind != lex.Colon {
		x = p.operand(known && !truth, (*parser).expression)
	} else {
		p.c.Pedantic(pos, sema.GNUOnly, "omitting the middle of '?:'")
	}
	p.expect(lex.Colon)
	y := p.operand(known && truth, (*parser).conditional)
	p.leave()
	return p.c.Conditional(pos, cond, x, y)
}

// operand applies rule to an operand that is never evaluated if dead is set.
func (p *parser) operand(dead bool, rule func(*parser) ast.Expr) ast.Expr {
	if dead {
		p.c.Unevaluated(1)
		defer p.c.Unevaluated(-1)
	}
	return rule(p)
}

// binary reads the operators after x that have at least the given precedence.
func (p *parser) binary(x ast.Expr, least uint8) ast.Expr {
	for precedence[p.tok.Kind] >= least {
		kind, dead := p.tok.Kind, 0
		pos := p.advance()
		if kind == lex.AndAnd || kind == lex.OrOr {
			if truth, known := p.c.Known(x); known && truth == (kind == lex.OrOr) {
				dead = 1
			}
		}
		p.c.Unevaluated(dead)
		y := p.unary()
		if precedence[p.tok.Kind] > precedence[kind] {
			y = p.binary(y, precedence[kind]+1)
		}
		p.c.Unevaluated(-dead)
		x = p.c.Binary(kind, pos, x, y)
	}
	return x
}

// unary reads a cast expression: prefixes, a primary, and postfixes.
func (p *parser) unary() ast.Expr {
	switch p.tok.Kind {
	case lex.Identifier:
		return p.postfix(p.identifier())
	case lex.Number:
		x := p.c.Number(p.pp.Spelling(p.tok), p.tok.Pos)
		p.advance()
		return p.postfix(x)
	}
	p.enter()
	x := p.nestedUnary()
	p.leave()
	return x
}

func (p *parser) nestedUnary() ast.Expr {
	switch kind := p.tok.Kind; kind {
	case lex.LParen:
		if p.startsCast() {
			return p.cast()
		}
		return p.postfix(p.group())
	case lex.Amp, lex.Star, lex.Plus, lex.Minus, lex.Tilde, lex.Not, lex.Inc, lex.Dec, lex.KwReal, lex.KwImag:
		pos := p.advance()
		return p.c.Unary(kind, pos, p.unary())
	case lex.KwSizeof, lex.KwAlignof, lex.KwGNUAlignof:
		return p.measure()
	case lex.AndAnd:
		pos := p.advance()
		if name, _ := p.name(); name != 0 {
			return p.c.LabelAddress(pos, name)
		}
		return sema.Invalid
	case lex.KwExtension:
		p.advance()
		p.c.Extension(1)
		defer p.c.Extension(-1)
		return p.unary()
	}
	return p.postfix(p.primary())
}

func (p *parser) identifier() ast.Expr {
	name, use := p.tok.Ident(), sema.NameRead
	alone := p.previous.Kind == lex.Semicolon || p.previous.Kind == lex.LBrace || p.previous.Kind == lex.RBrace
	pos := p.advance()
	if p.tok.Kind == lex.LParen {
		use = sema.NameCalled
	} else if p.tok.Kind == lex.Assign && alone {
		use = sema.NameAssigned
	}
	return p.c.Name(name, pos, use)
}

// startsCast reports whether the current parenthesis opens a type name.
func (p *parser) startsCast() bool {
	next := p.peek(1)
	return p.startsSpecifiers(next) && next.Kind != lex.KwExtension
}

// group reads (expression) or ({ statements }).
func (p *parser) group() ast.Expr {
	pos := p.advance()
	var x ast.Expr
	switch {
	case p.tok.Kind != lex.LBrace:
		x = p.c.Paren(p.expression())
	case !p.c.InFunction():
		p.errorf(pos, "a statement expression is allowed only inside a function")
		p.stop()
		x = sema.Invalid
	default:
		value := p.c.BeginStmtValue(pos)
		open, end := p.blockItems()
		x = p.c.EndStmtValue(value, open, end)
	}
	p.expect(lex.RParen)
	return x
}

// cast reads a cast or a compound literal.
func (p *parser) cast() ast.Expr {
	pos, sizes := p.tok.Pos, p.c.PendingSizes()
	t, literal := p.typeOrLiteral()
	if literal != 0 {
		return p.postfix(p.c.WithSizes(sizes, literal))
	}
	return p.c.WithSizes(sizes, p.c.Cast(pos, t, p.unary()))
}

// typeOrLiteral reads a type name in parentheses, and the rest of the compound
// literal that it may start.
func (p *parser) typeOrLiteral() (ast.Type, ast.Expr) {
	pos := p.advance()
	var spec sema.Specifiers
	t := p.typeNameWith(&spec)
	p.expect(lex.RParen)
	if p.tok.Kind != lex.LBrace {
		p.c.NoStorage(&spec)
		return t, 0
	}
	d := p.c.BeginCompoundLiteral(pos, &spec, t)
	p.bracedInitializer(d)
	return t, p.c.EndCompoundLiteral(d)
}

// measure reads sizeof or _Alignof.
func (p *parser) measure() ast.Expr {
	kind := p.tok.Kind
	pos, sizes := p.advance(), p.c.PendingSizes()
	if p.tok.Kind != lex.LParen || !p.startsCast() {
		return p.c.MeasureExpr(kind, pos, p.unevaluated((*parser).unary))
	}
	t, literal := p.typeOrLiteral()
	if literal != 0 {
		return p.c.MeasureExpr(kind, pos, p.postfix(literal))
	}
	return p.c.MeasureType(kind, pos, t, sizes)
}

// unevaluated applies rule to an operand of which only the type matters.
func (p *parser) unevaluated(rule func(*parser) ast.Expr) ast.Expr {
	former := p.c.InStaticInit(0)
	defer p.c.LeaveStaticInit(former)
	return p.operand(true, rule)
}

func (p *parser) postfix(x ast.Expr) ast.Expr {
	for depth := p.depth; ; p.enter() {
		switch kind := p.tok.Kind; kind {
		case lex.LParen:
			x = p.call(x)
		case lex.LBracket:
			x = p.subscript(x)
		case lex.Dot, lex.Arrow:
			x = p.member(x, kind == lex.Arrow)
		case lex.Inc:
			x = p.c.Step(ast.PostInc, p.advance(), x)
		case lex.Dec:
			x = p.c.Step(ast.PostDec, p.advance(), x)
		default:
			p.depth = depth
			return x
		}
	}
}

func (p *parser) subscript(x ast.Expr) ast.Expr {
	p.enter()
	pos := p.advance()
	index := p.expression()
	p.expect(lex.RBracket)
	p.leave()
	return p.c.Subscript(pos, x, index)
}

// member reads the name after the current token.
func (p *parser) member(x ast.Expr, arrow bool) ast.Expr {
	pos := p.advance()
	name, namePos := p.name()
	if name == 0 {
		return sema.Invalid
	}
	return p.c.Member(pos, x, arrow, name, namePos)
}

func (p *parser) call(callee ast.Expr) ast.Expr {
	p.advance()
	first := len(p.exprs)
	p.arguments()
	end := p.expect(lex.RParen)
	x := p.c.Call(callee, p.exprs[first:], end)
	p.exprs = p.exprs[:first]
	return x
}

// arguments pushes a list of expressions, perhaps empty, on p.exprs.
func (p *parser) arguments() {
	p.enter()
	for more := p.tok.Kind != lex.RParen; more; more = p.accept(lex.Comma) {
		arg := p.assignment()
		p.exprs = append(p.exprs, arg)
	}
	p.leave()
}

func (p *parser) primary() ast.Expr {
	switch kind := p.tok.Kind; kind {
	case lex.String:
		return p.stringLiteral()
	case lex.Char:
		spelling := p.pp.Spelling(p.tok)
		return p.c.Char(spelling, p.advance())
	case lex.KwTrue, lex.KwFalse:
		return p.c.Bool(kind == lex.KwTrue, p.advance())
	case lex.KwNullptr:
		return p.c.Nullptr(p.advance())
	case lex.KwFunc, lex.KwFunction, lex.KwPrettyFunction:
		return p.c.FunctionName(p.advance())
	case lex.KwGeneric, lex.KwBuiltinVaArg, lex.KwBuiltinOffsetof, lex.KwBuiltinTypesCompatible,
		lex.KwBuiltinChooseExpr, lex.KwBuiltinConvertVector, lex.KwBuiltinHasAttribute:
		return p.specialForm()
	}
	p.expected("an expression")
	return sema.Invalid
}

// stringLiteral reads one or more adjacent string literals.
func (p *parser) stringLiteral() ast.Expr {
	if p.tok.Kind != lex.String {
		p.expected("a string literal")
		return sema.Invalid
	}
	pos := p.tok.Pos
	for p.spellings = p.spellings[:0]; p.tok.Kind == lex.String; p.advance() {
		p.spellings = append(p.spellings, p.pp.Spelling(p.tok))
	}
	return p.c.String(p.spellings, pos)
}

func (p *parser) text() string { return p.c.Text(p.stringLiteral()) }
