// Statements.

package parse

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/sema"
	"lucc/internal/source"
)

// blockItems reads { ... } into the open block, and returns where its braces are.
func (p *parser) blockItems() (open, end source.Pos) {
	if p.tok.Kind != lex.LBrace {
		p.missing(lex.LBrace)
		return p.tok.Pos, p.tok.Pos
	}
	p.enter()
	open = p.advance()
	afterStatement := false
	for p.tok.Kind != lex.RBrace && p.tok.Kind != lex.EOF {
		pos := p.tok.Pos
		declared := p.blockItem()
		if declared && afterStatement {
			p.c.Pedantic(pos, lex.C99, "declarations after statements")
			p.diags.Warnf(diag.DeclarationAfterStatement, pos, "declaration after a statement")
		}
		afterStatement = !declared
		p.recover()
	}
	p.leave()
	return open, p.expect(lex.RBrace)
}

// blockItem reads a declaration, a label or a statement, and reports whether it was the first.
func (p *parser) blockItem() (declared bool) {
	switch {
	case p.label():
		return false
	case p.accept(lex.KwLabel):
		for more := true; more; more = p.accept(lex.Comma) {
			if name, pos := p.name(); name != 0 {
				p.c.LocalLabel(name, pos)
			}
		}
		p.semicolon()
		return true
	case p.tok.Kind == lex.KwExtension:
		if next := p.peek(1); p.startsSpecifiers(next) {
			p.advance()
			p.extended(func(p *parser) { p.blockItem() })
			return true
		}
	case p.atDeclaration():
		var spec sema.Specifiers
		if p.attributes(&spec.Attrs); p.atDeclaration() {
			p.declaration(&spec)
			return true
		}
	}
	p.statement()
	return false
}

// label reads a label, if one is here.
func (p *parser) label() bool {
	if kind := p.tok.Kind; (kind == lex.KwCase || kind == lex.KwDefault) && p.diags.Enabled(diag.ImplicitFallthrough) && p.announcesFallthrough() {
		p.c.AllowFallthrough()
	}
	switch p.tok.Kind {
	case lex.KwCase:
		pos := p.advance()
		low, high := p.conditional(), ast.Expr(0)
		if p.accept(lex.Ellipsis) {
			p.c.Pedantic(pos, sema.GNUOnly, "case ranges")
			high = p.conditional()
		}
		p.expect(lex.Colon)
		p.c.Case(pos, low, high)
	case lex.KwDefault:
		p.c.Default(p.advance())
		p.expect(lex.Colon)
	case lex.Identifier:
		if p.peek(1).Kind != lex.Colon {
			return false
		}
		var attrs sema.Attributes
		name, pos := p.name()
		p.advance()
		p.trailingAttributes(&attrs)
		p.c.Label(name, pos, &attrs)
	default:
		return false
	}
	return true
}

// body reads the statement that another controls.
func (p *parser) body() ast.Stmt {
	p.enter()
	block := p.c.OpenBlock()
	p.statement()
	p.leave()
	return p.c.CloseBody(block, p.previous.Pos)
}

// guarded reads the body of the if, else or loop whose keyword is guard.
func (p *parser) guarded(guard lex.Token) ast.Stmt {
	first := p.tok
	body := p.body()
	if first.Kind != lex.LBrace && guard.Kind != lex.KwDo && p.c.Vigilant() {
		p.warnUnguarded(guard, first)
	}
	return body
}

// statement reads a statement, with any labels and attributes before it.
func (p *parser) statement() {
	var ignored sema.Attributes
	p.attributes(&ignored)
	for p.label() {
		p.attributes(&ignored)
	}
	switch pos := p.tok.Pos; p.tok.Kind {
	case lex.LBrace:
		block := p.c.OpenBlock()
		open, end := p.blockItems()
		p.c.Add(p.c.CloseBlock(block, open, end))
	case lex.KwIf, lex.KwSwitch, lex.KwWhile, lex.KwDo, lex.KwFor:
		block := p.c.OpenBlock()
		p.control()
		p.c.Add(p.c.CloseBody(block, p.previous.Pos))
	case lex.KwGoto, lex.KwBreak, lex.KwContinue, lex.KwReturn:
		p.jump()
		p.semicolon()
	case lex.KwAsm:
		p.asm()
		p.semicolon()
	case lex.Semicolon:
		p.advance()
	default:
		p.c.ExprStmt(pos, p.expression())
		p.semicolon()
	}
}

func (p *parser) control() {
	keyword, kind := p.tok, p.tok.Kind
	if kind == lex.KwIf {
		p.ifChain()
		return
	}
	loop := p.c.NewLoop(p.tok.Pos)
	p.advance()
	switch kind {
	case lex.KwSwitch:
		p.c.BeginSwitch(p.parenthesized())
		p.c.EndSwitch(loop.Pos, p.body())
		return
	case lex.KwWhile:
		loop.Cond = p.c.Test(p.parenthesized())
	case lex.KwFor:
		p.forClauses(&loop)
	}
	p.c.InLoop(1)
	loop.Body = p.guarded(keyword)
	p.c.InLoop(-1)
	if kind == lex.KwDo {
		p.expect(lex.KwWhile)
		loop.Cond, loop.TestLast = p.c.Test(p.parenthesized()), true
		p.semicolon()
	}
	p.c.AddLoop(&loop)
}

func (p *parser) forClauses(loop *sema.Loop) {
	p.open()
	switch pos := p.tok.Pos; {
	case p.accept(lex.Semicolon):
	case p.atDeclaration() && (p.tok.Kind != lex.KwExtension || p.startsSpecifiers(p.peek(1))):
		p.c.Pedantic(pos, lex.C99, "declarations in 'for'")
		p.declaration(&sema.Specifiers{})
	default:
		p.c.ExprStmt(pos, p.expression())
		p.expect(lex.Semicolon)
	}
	if p.tok.Kind != lex.Semicolon {
		loop.Cond = p.c.Test(p.expression())
	}
	if p.expect(lex.Semicolon); p.tok.Kind != lex.RParen {
		loop.Step = p.expression()
	}
	p.expect(lex.RParen)
}

// A branch is one link of an else-if chain.
type branch struct {
	pos  source.Pos
	cond ast.Expr
	then ast.Stmt
}

// ifChain reads an if statement and all its else-ifs with a loop.
func (p *parser) ifChain() {
	first := len(p.branches)
	var rest ast.Stmt
	for {
		keyword := p.tok
		b := branch{pos: p.advance()}
		b.cond = p.c.Test(p.parenthesized())
		if p.tok.Kind == lex.Semicolon && p.previous.Pos+1 == p.tok.Pos && p.peek(1).Kind != lex.KwElse {
			p.diags.Warnf(diag.EmptyBody, p.tok.Pos, "suggest braces around the empty body of this 'if'")
		}
		nested := p.tok.Kind == lex.KwIf
		b.then = p.guarded(keyword)
		p.branches = append(p.branches, b)
		if !p.accept(lex.KwElse) {
			if inner := p.c.Unit().Stmt(b.then); nested && inner.Kind == ast.StmtIf && inner.Else() != 0 {
				p.diags.Warnf(diag.DanglingElse, b.pos, "suggest braces, to show which 'if' the 'else' belongs to")
			}
			break
		}
		if p.tok.Kind != lex.KwIf {
			if p.tok.Kind == lex.Semicolon && p.previous.Pos+source.Pos(len("else")) == p.tok.Pos {
				p.diags.Warnf(diag.EmptyBody, p.tok.Pos, "suggest braces around the empty body of this 'else'")
			}
			rest = p.guarded(p.previous)
			break
		}
	}
	for i := len(p.branches) - 1; i >= first; i-- {
		b := p.branches[i]
		rest = p.c.If(b.pos, b.cond, b.then, rest)
	}
	p.branches = p.branches[:first]
	p.c.Add(rest)
}

func (p *parser) jump() {
	kind := p.tok.Kind
	switch pos := p.advance(); {
	case kind == lex.KwBreak:
		p.c.Break(pos)
	case kind == lex.KwContinue:
		p.c.Continue(pos)
	case kind == lex.KwReturn && p.tok.Kind == lex.Semicolon:
		p.c.Return(pos, 0)
	case kind == lex.KwReturn:
		p.c.Return(pos, p.expression())
	case p.accept(lex.Star):
		p.c.GotoIndirect(pos, p.expression())
	default:
		if name, namePos := p.name(); name != 0 {
			p.c.Goto(pos, p.c.JumpTarget(name, namePos))
		}
	}
}

func (p *parser) asm() {
	pos, asm := p.advance(), new(ast.Asm)
	for ; p.tok.Kind == lex.KwVolatile || p.tok.Kind == lex.KwInline || p.tok.Kind == lex.KwGoto; p.advance() {
		asm.Volatile = asm.Volatile || p.tok.Kind == lex.KwVolatile
		asm.Inline = asm.Inline || p.tok.Kind == lex.KwInline
		asm.Goto = asm.Goto || p.tok.Kind == lex.KwGoto
	}
	p.open()
	asm.Template = p.text()
	asm.Basic = p.tok.Kind == lex.RParen
	sections := 3
	if asm.Goto {
		sections++
	}
	for section := 0; section < sections && p.asmColon(); section++ {
		for more := p.tok.Kind != lex.Colon && p.tok.Kind != lex.ColonColon && p.tok.Kind != lex.RParen; more; more = p.accept(lex.Comma) {
			p.asmItem(asm, section)
		}
	}
	p.expect(lex.RParen)
	p.c.Asm(pos, asm)
}

// asmColon consumes a colon, which may be half of "::".
func (p *parser) asmColon() bool {
	if p.tok.Kind == lex.ColonColon {
		p.tok.Kind = lex.Colon
		return true
	}
	return p.accept(lex.Colon)
}

func (p *parser) asmItem(asm *ast.Asm, section int) {
	switch section {
	case 0:
		asm.Outputs = append(asm.Outputs, p.asmOperand(true))
	case 1:
		asm.Inputs = append(asm.Inputs, p.asmOperand(false))
	case 2:
		asm.Clobbers = append(asm.Clobbers, p.text())
	default:
		if name, pos := p.name(); name != 0 {
			asm.Labels = append(asm.Labels, ast.AsmLabel{Name: p.pp.Names.Name(name), Label: p.c.JumpTarget(name, pos)})
		}
	}
}

func (p *parser) asmOperand(isOutput bool) ast.AsmOperand {
	operand := ast.AsmOperand{Pos: p.tok.Pos}
	if p.accept(lex.LBracket) {
		operand.Name = p.word()
		p.expect(lex.RBracket)
	}
	operand.Constraint = p.text()
	operand.X = p.parenthesized()
	p.c.AsmOperand(&operand, isOutput)
	return operand
}
