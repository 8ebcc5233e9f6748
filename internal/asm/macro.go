// Macros, repetition and conditions.
//
// All three work on text. A body is kept as its statements without comments,
// and an expansion is the body with arguments substituted, read as new input.

package asm

import (
	"slices"
	"strconv"
	"strings"
)

type macro struct {
	name       string
	parameters []parameter
	body       string
}

type parameter struct {
	name     string
	value    string // the default, or in an expansion the argument
	required bool
	variadic bool // takes all remaining arguments
}

func indexOfParameter(parameters []parameter, name string) int {
	return slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name })
}

func (p *parser) macroDirective(name string) bool {
	switch name {
	case ".macro":
		p.defineMacro()
	case ".purgem":
		delete(p.macros, strings.ToLower(p.Word()))
	case ".exitm":
		p.exitMacro()
	case ".rept", ".rep":
		count := int(p.numberIn("the count", 0, maxExpansion))
		if body := p.readBody(name); p.spend(min(count*len(body), maxExpansion)) {
			p.expanded -= count * len(body) // push counts it again
			p.pushExpansion(strings.Repeat(body, count), false)
		}
	case ".irp", ".irpc":
		p.repeatOverList(name)
	case ".endm", ".endr":
		p.Failf("%s has nothing to end", name)
	default:
		return false
	}
	return true
}

func (p *parser) pushExpansion(text string, isMacro bool) {
	p.push(input{text: text, origin: p.origin, expansion: true, isMacro: isMacro})
}

// readBody reads the statements up to the end of the directive just read.
func (p *parser) readBody(directive string) string {
	if !p.AtEnd() {
		p.Failf("unexpected '%s'", p.rest)
	}
	openers, closer := []string{".rept", ".rep", ".irp", ".irpc"}, ".endr"
	if directive == ".macro" {
		openers, closer = []string{".macro"}, ".endm"
	}
	start := p.origin
	defer func() { p.origin = start }()

	var body strings.Builder
	for depth := 1; ; {
		text, ok := p.nextStatement()
		if !ok {
			p.origin = start
			p.Failf("%s has no %s", directive, closer)
			return ""
		}
		line := Statement{parser: p, rest: text}
		labels, word := "", line.Word()
		for word != "" && line.Accept(':') {
			labels, word = text[:len(text)-len(line.rest)], line.Word()
		}
		if word = strings.ToLower(word); slices.Contains(openers, word) {
			depth++
		} else if word == closer {
			depth--
		}
		if depth == 0 && labels == "" {
			return body.String()
		} else if depth == 0 {
			return body.String() + labels + "\n"
		}
		body.WriteString(text)
		body.WriteByte('\n')
	}
}

func (p *parser) defineMacro() {
	m := &macro{name: strings.ToLower(p.symbolName())}
	for p.Accept(','); !p.AtEnd(); p.Accept(',') {
		next := parameter{name: p.symbolName()}
		if p.Accept(':') {
			if next.required = p.acceptWord("req"); !next.required {
				if next.variadic = p.acceptWord("vararg"); !next.variadic {
					p.Expected("'req' or 'vararg'")
				}
			}
		}
		if p.Accept('=') {
			next.value = p.argument()
		}
		m.parameters = append(m.parameters, next)
	}
	if p.macros[m.name] != nil {
		p.Failf("macro '%s' is already defined", m.name)
	}
	if m.body = p.readBody(".macro"); !p.failed {
		p.macros[m.name] = m
	}
}

// argument reads an argument of a macro or .irp. A string loses its quotes.
// Anything else ends at a comma, or at a space that is outside parentheses and
// not next to an operator.
func (p *parser) argument() string {
	text := p.Rest()
	if strings.HasPrefix(text, `"`) {
		end := quotedLength(text)
		p.rest = text[end:]
		return strings.TrimSuffix(text[1:end], `"`)
	}
	const joiners = "+-*/&|^<>=!~"
	end, depth := 0, 0
	for ; end < len(text) && (depth > 0 || text[end] != ','); end++ {
		switch c := text[end]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '"' || c == '\'':
			end += quotedLength(text[end:]) - 1
		case isSpace(c) && depth <= 0:
			after := strings.TrimLeft(text[end:], " \t\r\v\f")
			if after == "" || !strings.ContainsAny(text[end-1:end]+after[:1], joiners) {
				p.rest = after
				return text[:end]
			}
			end = len(text) - len(after) - 1
		}
	}
	p.rest = text[end:]
	return strings.TrimSpace(text[:end])
}

func (p *parser) invoke(m *macro) {
	arguments := slices.Clone(m.parameters)
	for position := 0; !p.AtEnd(); p.Accept(',') {
		start := p.rest
		index := indexOfParameter(arguments, p.Word())
		if index < 0 || !p.Accept('=') || p.Peek() == '=' {
			p.rest, index = start, position
			position++
		}
		switch {
		case index >= len(arguments):
			p.Failf("too many arguments for macro '%s'", m.name)
		case arguments[index].variadic:
			arguments[index].value = p.until("\n")
		default:
			if value := p.argument(); value != "" {
				arguments[index].value = value
			}
		}
	}
	for _, argument := range arguments {
		if argument.required && argument.value == "" {
			p.Failf("macro '%s' needs an argument for '%s'", m.name, argument.name)
		}
	}
	if !p.failed {
		p.pushExpansion(string(p.substitute(nil, m.body, arguments)), true)
		p.expansions++
	}
}

// substitute appends body with each \name replaced by that argument, \@ by the
// number of macros expanded so far, and \() by nothing. It stops early once
// the result is too long to be pushed.
func (p *parser) substitute(dst []byte, body string, arguments []parameter) []byte {
	for len(dst) <= maxExpansion {
		before, after, found := strings.Cut(body, `\`)
		if dst = append(dst, before...); !found {
			break
		}
		end := 0
		for end < len(after) && continuesName(after[end]) {
			end++
		}
		switch index := indexOfParameter(arguments, after[:end]); {
		case index >= 0:
			dst, body = append(dst, arguments[index].value...), after[end:]
		case strings.HasPrefix(after, "@"):
			dst, body = strconv.AppendInt(dst, int64(p.expansions), 10), after[1:]
		case strings.HasPrefix(after, "()"):
			body = after[2:]
		default:
			dst, body = append(dst, '\\'), after
		}
	}
	return dst
}

func (p *parser) exitMacro() {
	for i, in := range slices.Backward(p.inputs) {
		if in.isMacro {
			p.inputs, p.conditions = p.inputs[:i], p.conditions[:min(in.conditions, len(p.conditions))]
			return
		}
	}
	p.Failf(".exitm is outside a macro")
}

// repeatOverList expands .irp for each argument, or .irpc for each character.
func (p *parser) repeatOverList(directive string) {
	name := p.symbolName()
	var values []string
	for p.Accept(','); !p.AtEnd(); p.Accept(',') {
		if value := p.argument(); directive == ".irp" {
			values = append(values, value)
		} else {
			values = append(values, strings.Split(value, "")...)
		}
	}
	if values == nil {
		values = []string{""}
	}
	body := p.readBody(directive)
	var text []byte
	for _, value := range values {
		text = p.substitute(text, body, []parameter{{name: name, value: value}})
	}
	p.pushExpansion(string(text), false)
}

// A condition is an open .if.
type condition struct {
	active  bool // the statements of this branch count
	decided bool // no later branch can be active
	hasElse bool
	origin  originID
}

func (p *parser) active() bool {
	return len(p.conditions) == 0 || p.conditions[len(p.conditions)-1].active
}

// conditional carries out the directive if it is one of the .if family.
func (p *parser) conditional(directive string) bool {
	if strings.HasPrefix(directive, ".if") {
		c := condition{decided: !p.active(), origin: p.originID()}
		p.decide(&c, directive)
		p.conditions = append(p.conditions, c)
		return true
	}
	if directive != ".else" && directive != ".elseif" && directive != ".endif" {
		return false
	}
	if len(p.conditions) == 0 {
		p.Failf("%s has no .if", directive)
		return true
	}
	switch c := &p.conditions[len(p.conditions)-1]; {
	case directive == ".endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
	case c.hasElse:
		p.Failf("%s comes after .else", directive)
	case directive == ".else":
		c.active, c.hasElse = !c.decided, true
	default:
		p.decide(c, ".if")
	}
	return true
}

func (p *parser) decide(c *condition, directive string) {
	if c.decided {
		c.active, p.rest = false, ""
		return
	}
	c.active = p.holds(directive)
	c.decided = c.active
}

func (p *parser) holds(directive string) bool {
	switch directive {
	case ".if", ".ifne":
		return p.Number() != 0
	case ".ifeq":
		return p.Number() == 0
	case ".ifge":
		return p.Number() >= 0
	case ".ifgt":
		return p.Number() > 0
	case ".ifle":
		return p.Number() <= 0
	case ".iflt":
		return p.Number() < 0
	case ".ifdef", ".ifndef", ".ifnotdef":
		s := p.symbol()
		return (p.symbols[s].kind != symbolUndefined) == (directive == ".ifdef")
	case ".ifb", ".ifnb":
		return (p.until("\n") == "") == (directive == ".ifb")
	case ".ifc", ".ifnc":
		first := p.until(",")
		p.Expect(',')
		return (first == p.until("\n")) == (directive == ".ifc")
	case ".ifeqs", ".ifnes":
		first := p.stringConstant()
		p.Expect(',')
		return (first == p.stringConstant()) == (directive == ".ifeqs")
	}
	p.Failf("unknown directive '%s'", directive)
	return false
}
