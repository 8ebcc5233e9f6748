// The tokens and expressions of one statement.
//
// The first error is reported and empties the rest of the statement, so callers
// need not check after each step: every loop ends, and later steps see zeros.

package asm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Statement is what remains of a statement of assembly source. A Target
// reads an instruction's operands from it.
type Statement struct {
	parser   *parser
	buffer   *Buffer
	rest     string
	failed   bool
	nesting  int
	modifier Modifier // seen in the current expression
}

func (s *Statement) begin(text string) { s.rest, s.failed = text, false }

// Buffer returns the buffer that takes the statement's instruction.
func (s *Statement) Buffer() *Buffer { return s.buffer }

// Failf reports an error, unless the statement has one, and skips to its end.
func (s *Statement) Failf(format string, args ...any) {
	if !s.failed {
		s.parser.errorf(format, args...)
	}
	s.rest, s.failed = "", true
}

// Failed reports whether the statement has an error.
func (s *Statement) Failed() bool { return s.failed }

// Warnf reports a warning.
func (s *Statement) Warnf(format string, args ...any) { s.parser.warnf(format, args...) }

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// Rest skips spaces and returns the text that remains.
func (s *Statement) Rest() string {
	for s.rest != "" && isSpace(s.rest[0]) {
		s.rest = s.rest[1:]
	}
	return s.rest
}

// AtEnd reports whether nothing remains.
func (s *Statement) AtEnd() bool { return s.Rest() == "" }

// Peek returns the next character that is not a space, or 0 at the end.
func (s *Statement) Peek() byte {
	if s.AtEnd() {
		return 0
	}
	return s.rest[0]
}

// Accept skips the next character if it is c.
func (s *Statement) Accept(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// Expect skips the next character, which must be c.
func (s *Statement) Expect(c byte) {
	if !s.Accept(c) {
		s.Expected("'" + string(c) + "'")
	}
}

// Expected reports that something else should have come next.
func (s *Statement) Expected(what string) {
	if s.AtEnd() {
		s.Failf("expected %s at the end of the statement", what)
	} else {
		s.Failf("expected %s before '%s'", what, strings.TrimSpace(s.rest))
	}
}

// Word reads a run of the characters that names and numbers are made of.
func (s *Statement) Word() string {
	text, end := s.Rest(), 0
	for end < len(text) && continuesName(text[end]) {
		end++
	}
	s.rest = text[end:]
	return text[:end]
}

// acceptWord skips the next word if it is word.
func (s *Statement) acceptWord(word string) bool {
	start := s.rest
	if s.Word() == word {
		return true
	}
	s.rest = start
	return false
}

// until reads the text before the next of the given characters, or all of it.
func (s *Statement) until(stops string) string {
	text := s.Rest()
	end := strings.IndexAny(text, stops)
	if end < 0 {
		end = len(text)
	}
	s.rest = text[end:]
	return strings.TrimSpace(text[:end])
}

// symbolName reads a name, which may be in quotes.
func (s *Statement) symbolName() string {
	if s.Peek() != '"' {
		if isDigit(s.Peek()) || !continuesName(s.Peek()) {
			s.Expected("a name")
		}
		return s.Word()
	}
	var name []byte
	for i := 1; i < len(s.rest) && s.rest[i] != 0; i++ {
		if s.rest[i] == '"' && i > 1 {
			s.rest = s.rest[i+1:]
			return string(name)
		}
		if strings.HasPrefix(s.rest[i:], `\"`) || strings.HasPrefix(s.rest[i:], `\\`) {
			i++
		}
		name = append(name, s.rest[i])
	}
	s.Expected("a name")
	return ""
}

func (s *Statement) symbol() Symbol { return s.parser.intern(s.symbolName()) }

// stringConstant reads a string in quotes.
func (s *Statement) stringConstant() string {
	value, rest, ok := cutString(s.Rest())
	if !ok {
		s.Expected("a string in quotes")
		return ""
	}
	s.rest = rest
	return value
}

// cutString decodes the string constant that starts text.
func cutString(text string) (value, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `"`)
	var decoded []byte
	for ok && rest != "" {
		if rest[0] == '"' {
			return string(decoded), rest[1:], true
		}
		var c byte
		c, rest = cutCharacter(rest)
		decoded = append(decoded, c)
	}
	return "", text, false
}

// cutCharacter decodes the character or escape sequence that starts text.
func cutCharacter(text string) (c byte, rest string) {
	if text[0] != '\\' || len(text) == 1 {
		return text[0], text[1:]
	}
	switch rest = text[1:]; {
	case isDigit(rest[0]):
		for count := 0; count < 3 && rest != "" && isDigit(rest[0]); count++ {
			c, rest = c<<3+rest[0]-'0', rest[1:]
		}
		return c, rest
	case rest[0]|0x20 == 'x':
		for rest = rest[1:]; rest != ""; rest = rest[1:] {
			digit := strings.IndexByte("0123456789abcdef", rest[0]|0x20)
			if digit < 0 || rest[0] < '0' {
				break
			}
			c = c<<4 | byte(digit)
		}
		return c, rest
	}
	if i := strings.IndexByte("bfnrtv", rest[0]); i >= 0 {
		return "\b\f\n\r\t\v"[i], rest[1:]
	}
	return rest[0], rest[1:]
}

// Operand reads an expression, and returns it without a Minus.
func (s *Statement) Operand() Expr { return s.parser.withoutMinus(s.expression()) }

// Number reads an expression whose value must be known already.
func (s *Statement) Number() int64 {
	x := s.expression()
	if !x.isConstant() {
		s.Failf("the value must be a number that is known at this point")
	}
	if s.failed {
		return 0
	}
	return x.Addend
}

// numberIn reads a number that must lie between low and high.
func (s *Statement) numberIn(what string, low, high int64) int64 {
	n := s.Number()
	if n < low || n > high {
		s.Failf("%s must be from %d to %d, not %d", what, low, high, n)
		return low
	}
	return n
}

// expression reads an expression. A modifier applies to the whole of it,
// wherever it stands.
func (s *Statement) expression() Expr {
	s.modifier = 0
	x := s.binary(0)
	if x.Modifier = s.modifier; x.Modifier != 0 && x.Symbol == 0 {
		s.Failf("@%s needs a symbol", s.parser.modifiers[x.Modifier].Name)
	}
	return x
}

// operators lists the binary operators, longer spellings first. The ranks are
// GNU as's, not C's.
var operators = [...]struct {
	text string
	op   operator
	rank int
}{
	{"<<", opShiftLeft, 6}, {">>", opShiftRight, 6}, {"==", opEqual, 3}, {"!=", opNotEqual, 3}, {"<>", opNotEqual, 3},
	{"<=", opLessOrEqual, 3}, {">=", opGreaterOrEqual, 3}, {"&&", opLogicalAnd, 2}, {"||", opLogicalOr, 1},
	{"+", opAdd, 4}, {"-", opSubtract, 4}, {"*", opMultiply, 6}, {"/", opDivide, 6}, {"%", opRemainder, 6},
	{"|", opOr, 5}, {"&", opAnd, 5}, {"^", opXor, 5}, {"!", opOrNot, 5}, {"<", opLess, 3}, {">", opGreater, 3},
}

// binary reads operands joined by operators that rank above floor.
func (s *Statement) binary(floor int) Expr {
	left := s.unary()
	for next := s.Peek(); next != 0 && next != ',' && next != '('; next = s.Peek() {
		i := 0
		for i < len(operators) && !strings.HasPrefix(s.rest, operators[i].text) {
			i++
		}
		if i == len(operators) || operators[i].rank <= floor {
			break
		}
		o := &operators[i]
		s.rest = s.rest[len(o.text):]
		right := s.binary(o.rank)
		if (o.op == opDivide || o.op == opRemainder) && right == (Expr{}) {
			s.Failf("division by zero")
		}
		left = s.parser.combine(o.op, left, right)
	}
	return left
}

func (s *Statement) unary() (x Expr) {
	if s.nesting++; s.nesting > maxDepth {
		s.Failf("the expression nests more than %d deep", maxDepth)
	}
	switch p := s.parser; {
	case s.Accept('-'):
		x = p.combine(opSubtract, Expr{}, s.unary())
	case s.Accept('+'):
		x = s.unary()
	case s.Accept('~'):
		x = p.combine(opOrNot, Expr{}, s.unary())
	case s.Accept('!'):
		x = p.combine(opSubtract, Expr{}, p.combine(opEqual, s.unary(), Expr{}))
	case s.Accept('('):
		x = s.binary(0)
		s.Expect(')')
	case s.Accept('['):
		x = s.binary(0)
		s.Expect(']')
	default:
		x = s.primary()
	}
	if s.Accept('@') {
		s.readModifier()
	}
	s.nesting--
	return x
}

func (s *Statement) readModifier() {
	name := s.Word()
	index := slices.IndexFunc(s.parser.modifiers, func(m ModifierInfo) bool { return strings.EqualFold(m.Name, name) })
	if index <= 0 {
		s.Failf("unknown modifier '@%s'", name)
		return
	}
	s.modifier = Modifier(index)
}

func (s *Statement) primary() Expr {
	p := s.parser
	switch c := s.Peek(); {
	case isDigit(c):
		return s.numeral()
	case c == '\'' && len(s.rest) > 1:
		c, s.rest = cutCharacter(s.rest[1:])
		s.rest = strings.TrimPrefix(s.rest, "'")
		return Expr{Addend: int64(c)}
	case c != '"' && !continuesName(c):
		s.Expected("an expression")
		return Expr{}
	case s.acceptWord("."):
		return Expr{Symbol: p.labelHere()}
	}
	sym := s.symbol()
	if value := p.valueOf(sym); value.isConstant() {
		return value
	}
	return Expr{Symbol: sym}
}

// numeral reads an integer, or a reference to a local label such as 1f.
func (s *Statement) numeral() Expr {
	word := s.Word()
	if direction := word[len(word)-1]; direction == 'f' || direction == 'b' {
		if number, err := strconv.ParseUint(word[:len(word)-1], 10, 64); err == nil {
			return Expr{Symbol: s.parser.referToLocalLabel(number, direction == 'f')}
		}
	}
	// C's suffixes are allowed, for the sake of constants shared with C.
	value, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
	if err != nil {
		s.Failf("'%s' is not a number that fits in 64 bits", word)
	}
	return Expr{Addend: int64(value)}
}

// A localLabel is a number that may be defined many times. Each definition is
// a symbol whose name no source can spell.
type localLabel struct {
	definitions int
	awaited     bool     // something refers to the next definition
	origin      originID // of that reference
}

const localLabelSeparator = "\x02"

func (p *parser) localLabel(number uint64) *localLabel {
	if p.localLabels[number] == nil {
		p.localLabels[number] = new(localLabel)
	}
	return p.localLabels[number]
}

func (p *parser) localLabelSymbol(number uint64, definition int) Symbol {
	return p.intern(fmt.Sprint(temporaryPrefix, number, localLabelSeparator, definition))
}

func numberOfLocalLabel(name string) (string, bool) {
	number, _, ok := strings.Cut(strings.TrimPrefix(name, temporaryPrefix), localLabelSeparator)
	return number, ok
}

func (p *parser) referToLocalLabel(number uint64, forward bool) Symbol {
	label := p.localLabel(number)
	if forward {
		label.awaited, label.origin = true, p.originID()
		return p.localLabelSymbol(number, label.definitions+1)
	}
	if label.definitions == 0 {
		p.Failf("no label '%d' comes before '%[1]db'", number)
	}
	return p.localLabelSymbol(number, label.definitions)
}

func (p *parser) defineLabel(name string, quoted bool) {
	if quoted || !isDigit(name[0]) {
		p.define(p.intern(name))
		return
	}
	number, err := strconv.ParseUint(name, 10, 64)
	if err != nil {
		p.Failf("'%s' is neither a name nor a number", name)
		return
	}
	label := p.localLabel(number)
	label.definitions++
	label.awaited = false
	p.define(p.localLabelSymbol(number, label.definitions))
}

func (p *parser) checkLocalLabels() {
	for _, number := range slices.Sorted(maps.Keys(p.localLabels)) {
		if label := p.localLabels[number]; label.awaited {
			p.errorAt(label.origin, "no label '%d' comes after '%[1]df'", number)
		}
	}
}
