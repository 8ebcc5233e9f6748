// The meaning of string literals and character constants.
//
// The source and execution character sets are both UTF-8. A narrow literal
// passes other bytes through, so Latin-1 text stays as it was saved.

package lex

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An Encoding is the prefix of a quoted literal.
type Encoding uint8

// The encodings.
const (
	Plain Encoding = iota
	UTF8           // u8
	UTF16          // u
	UTF32          // U
	Wide           // L
)

// Size returns the bytes in one code unit.
func (e Encoding) Size() int {
	switch e {
	case UTF16:
		return 2
	case UTF32, Wide:
		return 4
	}
	return 1
}

// EncodingOf returns the encoding that the spelling of a Char or String asks for.
func EncodingOf(spelling string) Encoding {
	switch spelling[0] {
	case 'L':
		return Wide
	case 'U':
		return UTF32
	case 'u':
		if spelling[1] == '8' {
			return UTF8
		}
		return UTF16
	}
	return Plain
}

// A Problem is a fault in a quoted literal. The literal still has a value.
type Problem struct {
	Message   string
	IsError   bool // otherwise it deserves a warning
	Multichar bool // the warning is -Wmultichar
}

// AppendString appends the code units of a quoted literal in the given
// encoding, little-endian and without a terminator. Adjacent literals are
// joined by calling it on each with the encoding of the whole.
func AppendString(dst []byte, spelling string, enc Encoding) ([]byte, *Problem) {
	open := strings.IndexByte(spelling, spelling[len(spelling)-1])
	body := spelling[open+1 : len(spelling)-1]
	d := decoder{out: dst, size: enc.Size()}
	if open > 0 && spelling[open-1] == 'R' {
		delimiter := strings.IndexByte(body, '(') + 1
		d.text(body[delimiter : len(body)-delimiter])
		return d.out, d.problem
	}
	for {
		text, rest, found := strings.Cut(body, `\`)
		d.text(text)
		if !found {
			return d.out, d.problem
		}
		body = d.escape(rest)
	}
}

// CharValue returns the value of a character constant as its type has it.
// That type is int for Plain and Wide, and unsigned for the others.
func CharValue(spelling string, opts Options) (int64, *Problem) {
	enc := EncodingOf(spelling)
	var buf [16]byte
	units, problem := AppendString(buf[:0], spelling, enc)
	count := len(units) / enc.Size()
	switch {
	case count == 0:
		return 0, &Problem{Message: "empty character constant", IsError: true}
	case problem != nil || count == 1:
	case enc == Plain && count <= 4:
		problem = &Problem{Message: "multi-character character constant", Multichar: true}
	default:
		problem = &Problem{Message: "character constant too long for its type", IsError: enc == UTF8}
	}
	last := units[len(units)-enc.Size():]
	switch {
	case enc == Wide:
		return int64(int32(binary.LittleEndian.Uint32(last))), problem
	case enc == UTF32:
		return int64(binary.LittleEndian.Uint32(last)), problem
	case enc == UTF16:
		return int64(binary.LittleEndian.Uint16(last)), problem
	case enc == Plain && count == 1 && !opts.UnsignedChar:
		return int64(int8(last[0])), problem
	}
	var value int32
	for _, unit := range units {
		value = value<<8 | int32(unit)
	}
	return int64(value), problem
}

type decoder struct {
	out     []byte
	size    int
	problem *Problem
}

func (d *decoder) complain(isError bool, message string) {
	if d.problem == nil || isError && !d.problem.IsError {
		d.problem = &Problem{Message: message, IsError: isError}
	}
}

func (d *decoder) unit(value uint32) {
	for i := range d.size {
		d.out = append(d.out, byte(value>>(8*i)))
	}
}

func (d *decoder) character(r rune) {
	switch {
	case d.size == 1:
		d.out = utf8.AppendRune(d.out, r)
	case d.size == 2 && r > 0xffff:
		high, low := utf16.EncodeRune(r)
		d.unit(uint32(high))
		d.unit(uint32(low))
	default:
		d.unit(uint32(r))
	}
}

func (d *decoder) text(s string) {
	if d.size == 1 {
		d.out = append(d.out, s...)
		return
	}
	if !utf8.ValidString(s) {
		d.complain(true, "wide literal is not valid UTF-8")
	}
	for _, r := range s {
		d.character(r)
	}
}

// escape decodes the sequence whose backslash precedes s, and returns what follows.
func (d *decoder) escape(s string) string {
	const letters, meanings = `abefnrtvE\'"?({[%`, "\a\b\x1b\f\n\r\t\v\x1b\\'\"?({[%"
	c := s[0]
	if i := strings.IndexByte(letters, c); i >= 0 {
		d.unit(uint32(meanings[i]))
		return s[1:]
	}
	switch {
	case c-'0' < 8:
		end := skipDigits(s[:min(3, len(s))], 0, 8)
		d.numeric(s[:end], 3)
		return s[end:]
	case c == 'x':
		end := skipDigits(s, 1, 16)
		if end == 1 {
			d.complain(true, `\x used with no following hex digits`)
		}
		d.numeric(s[1:end], 4)
		return s[end:]
	case c == 'u' || c == 'U':
		r, length := universalCharacter(s)
		if length == 0 {
			d.complain(true, "incomplete universal character name")
			return s
		}
		if !utf8.ValidRune(r) {
			d.complain(true, fmt.Sprintf(`\%s is not a valid universal character`, s[:length]))
		}
		d.character(r)
		return s[length:]
	}
	r, _ := utf8.DecodeRuneInString(s)
	d.complain(false, fmt.Sprintf(`unknown escape sequence '\%c'`, r))
	return s
}

func (d *decoder) numeric(digits string, bitsPerDigit int) {
	var value uint64
	for i := range len(digits) {
		value = value<<bitsPerDigit | uint64(digitValue(digits[i]))
		if value>>(8*d.size) != 0 {
			d.complain(false, "escape sequence out of range")
		}
	}
	d.unit(uint32(value))
}

// universalCharacter decodes uXXXX or UXXXXXXXX. The length is zero if s starts with neither.
func universalCharacter(s string) (r rune, length int) {
	switch s[0] {
	case 'u':
		length = 5
	case 'U':
		length = 9
	}
	if length == 0 || length > len(s) || skipDigits(s[:length], 1, 16) < length {
		return 0, 0
	}
	for i := 1; i < length; i++ {
		r = r<<4 | rune(digitValue(s[i]))
	}
	return r, length
}
