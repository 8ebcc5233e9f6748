// The tokens of the text form. A fault unwinds to Parse as a *SyntaxError.

package ir

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"text/scanner"
)

// A SyntaxError is a fault in the text form.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

type tokens struct {
	scanner scanner.Scanner
	kind    rune // of the current token
	text    string
}

func isWordRune(r rune, i int) bool {
	return r == '_' || r == '.' || r == '$' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || i > 0 && '0' <= r && r <= '9'
}

func (t *tokens) start(name, text string) {
	t.scanner.Init(strings.NewReader(text))
	t.scanner.Filename = name
	t.scanner.Whitespace &^= 1 << '\n'
	t.scanner.IsIdentRune = isWordRune
	t.scanner.Error = func(_ *scanner.Scanner, message string) { t.fail("%s", message) }
	t.advance()
}

func (t *tokens) fail(format string, args ...any) {
	at := t.scanner.Position
	panic(&SyntaxError{File: t.scanner.Filename, Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...)})
}

func (t *tokens) unexpected(wanted string) {
	found := strconv.Quote(t.text)
	if t.atLineEnd() {
		found = "the end of the line"
	}
	t.fail("expected %s, found %s", wanted, found)
}

// advance moves to the next token, and returns the text of the one that it leaves.
func (t *tokens) advance() string {
	text := t.text
	t.kind = t.scanner.Scan()
	t.text = t.scanner.TokenText()
	return text
}

func (t *tokens) accept(text string) bool {
	if t.text != text {
		return false
	}
	t.advance()
	return true
}

func (t *tokens) expect(text string) {
	if !t.accept(text) {
		t.unexpected(strconv.Quote(text))
	}
}

func (t *tokens) atLineEnd() bool { return t.kind == '\n' || t.kind == scanner.EOF }

// endLine consumes the end of a line, and any empty ones after it.
func (t *tokens) endLine() {
	if !t.atLineEnd() {
		t.unexpected("the end of the line")
	}
	t.skipLines()
}

func (t *tokens) skipLines() {
	for t.kind == '\n' {
		t.advance()
	}
}

func (t *tokens) word() string {
	if t.kind != scanner.Ident {
		t.unexpected("a name")
	}
	return t.advance()
}

func (t *tokens) quoted() string {
	text, err := strconv.Unquote(t.text)
	if t.kind != scanner.String || err != nil {
		t.unexpected("a string")
	}
	t.advance()
	return text
}

// number returns the text of a number with its sign.
func (t *tokens) number() string {
	sign := ""
	if t.kind == '-' || t.kind == '+' {
		sign = t.advance()
	}
	if t.kind != scanner.Int && t.kind != scanner.Float {
		t.unexpected("a number")
	}
	return sign + t.advance()
}

func (t *tokens) integer() int64 { return t.integerFrom(t.number()) }

func (t *tokens) integerFrom(text string) int64 {
	if x, err := strconv.ParseUint(text, 0, 64); err == nil {
		return int64(x)
	}
	x, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		t.fail("%s is not a 64-bit integer", text)
	}
	return x
}

// offset reads an optional signed number.
func (t *tokens) offset() int64 {
	if t.kind == '+' || t.kind == '-' {
		return t.integer()
	}
	return 0
}

func (t *tokens) boolean() bool {
	if t.accept("false") {
		return false
	}
	t.expect("true")
	return true
}

// settings yields each name of a run of name=value; the loop reads the value.
func (t *tokens) settings() iter.Seq[string] {
	return func(yield func(string) bool) {
		for t.kind == scanner.Ident {
			name := t.advance()
			t.expect("=")
			if !yield(name) {
				return
			}
		}
	}
}

// list yields once for each item up to the closing token; the loop reads the item.
func (t *tokens) list(closing string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; !t.accept(closing); i++ {
			if i > 0 {
				t.expect(",")
			}
			if !yield(i) {
				return
			}
		}
	}
}

func typeNamed(name string) (Type, bool) {
	elemName, lanesText, isVector := strings.Cut(name, "x")
	for elem := Void; elem <= Tuple; elem++ {
		if scalarNames[elem] != elemName {
			continue
		}
		lanes, _ := strconv.Atoi(lanesText)
		if !isVector {
			return elem, true
		}
		t := VectorOf(elem, lanes)
		return t, t.Lanes() == lanes
	}
	return Void, false
}

func (t *tokens) typeName() Type {
	typ, ok := typeNamed(t.text)
	if !ok {
		t.unexpected("a type")
	}
	t.advance()
	return typ
}
