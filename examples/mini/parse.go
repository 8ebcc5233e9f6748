// The syntax tree, and a parser that also resolves names.
//
//	program    = { "func" name "(" [ name { "," name } ] ")" block }
//	block      = "{" { statement } "}"
//	statement  = [ "let" ] name "=" expression ";" | ( "print" | "return" ) expression ";"
//	           | "if" expression block [ "else" block ] | "while" expression block
//	expression = operands joined by == != < >, then + -, then * / %
//	operand    = number | name | name "(" [ expression { "," expression } ] ")" | "-" operand | "(" expression ")"

package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

type program struct {
	name      string
	functions []*function
	main      *function
}

type function struct {
	name      string
	params    int // its first variables
	variables int
	body      []*statement
}

type statement struct {
	kind            string // "=", or its keyword
	variable        int
	value           *expression
	body, otherwise []*statement
}

type expression struct {
	op       string // "number", "variable", "call" or an operator
	number   int64
	variable int
	callee   *function
	operands []*expression
}

type parser struct {
	scanner.Scanner
	token    string
	kind     rune
	function *function
	scope    map[string]int
	links    []func(map[string]*function) // resolve the calls, once all functions are known
}

type syntaxError struct{ error }

func fail(at scanner.Position, format string, args ...any) {
	panic(syntaxError{fmt.Errorf("%v: %s", at, fmt.Sprintf(format, args...))})
}

func parse(name, text string) (result *program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = cause.(syntaxError)
		}
	}()
	var p parser
	p.Init(strings.NewReader(text))
	p.Filename, p.Error = name, func(s *scanner.Scanner, message string) { fail(s.Pos(), "%s", message) }
	result = &program{name: name}
	byName := map[string]*function{}
	for p.next(); p.kind != scanner.EOF; {
		p.expect("func")
		if byName[p.token] != nil {
			fail(p.Position, "'%s' is defined twice", p.token)
		}
		f := p.definition()
		result.functions, byName[f.name] = append(result.functions, f), f
	}
	for _, link := range p.links {
		link(byName)
	}
	if result.main = byName["main"]; result.main == nil || result.main.params > 0 {
		fail(p.Pos(), "expected a function 'main' without parameters")
	}
	return result, nil
}

func (p *parser) next() {
	p.kind = p.Scan()
	if p.token = p.TokenText(); (p.kind == '=' || p.kind == '!') && p.Peek() == '=' {
		at := p.Position
		p.token, p.Position = p.token+string(p.Next()), at
	}
}

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		fail(p.Position, "expected '%s'", token)
	}
}

func (p *parser) name() string {
	name := p.token
	if p.kind != scanner.Ident {
		fail(p.Position, "expected a name")
	}
	p.next()
	return name
}

// list parses the items that follow an opening parenthesis.
func (p *parser) list(item func()) {
	for first := true; !p.accept(")"); first = false {
		if !first {
			p.expect(",")
		}
		item()
	}
}

func (p *parser) declare(name string) int {
	p.scope[name] = p.function.variables
	p.function.variables++
	return p.scope[name]
}

func (p *parser) variable(name string, at scanner.Position) int {
	index, ok := p.scope[name]
	if !ok {
		fail(at, "'%s' is not declared", name)
	}
	return index
}

func (p *parser) definition() *function {
	f := &function{name: p.name()}
	p.function, p.scope = f, map[string]int{}
	p.expect("(")
	p.list(func() { p.declare(p.name()) })
	f.params = f.variables
	f.body = p.block()
	return f
}

func (p *parser) block() (body []*statement) {
	outer := p.scope
	p.scope = maps.Clone(outer)
	for p.expect("{"); !p.accept("}"); {
		body = append(body, p.statement())
	}
	p.scope = outer
	return body
}

func (p *parser) statement() *statement {
	s, at := &statement{kind: p.token}, p.Position
	switch {
	case p.accept("if"), p.accept("while"):
		s.value = p.expression(0)
		if s.body = p.block(); s.kind == "if" && p.accept("else") {
			s.otherwise = p.block()
		}
		return s
	case p.accept("print"), p.accept("return"):
		s.value = p.expression(0)
	case p.accept("let"):
		name := p.name()
		p.expect("=")
		s.value = p.expression(0)
		s.kind, s.variable = "=", p.declare(name)
	default:
		s.kind, s.variable = "=", p.variable(p.name(), at)
		p.expect("=")
		s.value = p.expression(0)
	}
	p.expect(";")
	return s
}

// operators go from those that bind least to those that bind most.
var operators = [][]string{{"==", "!=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}

func (p *parser) expression(level int) *expression {
	if level == len(operators) {
		return p.operand()
	}
	left := p.expression(level + 1)
	for op := p.token; slices.Contains(operators[level], op); op = p.token {
		p.next()
		left = &expression{op: op, operands: []*expression{left, p.expression(level + 1)}}
	}
	return left
}

func (p *parser) operand() *expression {
	at := p.Position
	switch {
	case p.kind == scanner.Int:
		number, err := strconv.ParseInt(p.token, 0, 64)
		if err != nil {
			fail(at, "%s does not fit in 64 bits", p.token)
		}
		p.next()
		return &expression{op: "number", number: number}
	case p.accept("-"):
		return &expression{op: "-", operands: []*expression{{op: "number"}, p.operand()}}
	case p.accept("("):
		inner := p.expression(0)
		p.expect(")")
		return inner
	}
	name := p.name()
	if !p.accept("(") {
		return &expression{op: "variable", variable: p.variable(name, at)}
	}
	call := &expression{op: "call"}
	p.list(func() { call.operands = append(call.operands, p.expression(0)) })
	p.links = append(p.links, func(byName map[string]*function) {
		if call.callee = byName[name]; call.callee == nil || call.callee.params != len(call.operands) {
			fail(at, "there is no function '%s' of %d parameters", name, len(call.operands))
		}
	})
	return call
}
