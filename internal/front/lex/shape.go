// Where each kind of token ends. The scanner and Spelling share these.

package lex

import (
	"bytes"
	"unicode/utf8"

	"lucc/internal/source"
)

// The classes of bytes. Their order lets one comparison test for several.
const (
	letter   = 'a'
	digit    = 'd'
	single   = 'f' // a punctuator that nothing extends
	operator = 'g' // any other punctuator, or a stray byte
	zero     = 'h'
	blank    = 'i'
	newline  = 'n'
	quote    = 'q'
	exotic   = 'x' // may be part of an identifier
)

// classes gives the class of each byte, thirty-two to a row.
const classes = "" +
	"hggggggggi" + "niiigggggggggggggggggg" +
	"igqgxggqffggfggg" + "dddddddddd" + "gfgggf" +
	"gaaaaaaaaaaaaaaaaaaaaaaaaaa" + "fxfga" +
	"gaaaaaaaaaaaaaaaaaaaaaaaaaa" + "fgffg" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

var singles = [256]Kind{
	'(': LParen, ')': RParen, '[': LBracket, ']': RBracket, '{': LBrace, '}': RBrace,
	',': Comma, ';': Semicolon, '?': Question, '~': Tilde,
}

// An operatorFamily lists the tokens c, c=, cc and cc= for one byte c.
type operatorFamily struct{ alone, assign, doubled, doubledAssign Kind }

var families = [256]operatorFamily{
	'+': {Plus, PlusAssign, Inc, 0},
	'-': {Minus, MinusAssign, Dec, 0},
	'*': {Star, StarAssign, 0, 0},
	'/': {Slash, SlashAssign, 0, 0},
	'%': {Percent, PercentAssign, 0, 0},
	'&': {Amp, AmpAssign, AndAnd, 0},
	'|': {Pipe, PipeAssign, OrOr, 0},
	'^': {Caret, CaretAssign, 0, 0},
	'<': {Less, LessEq, Shl, ShlAssign},
	'>': {Greater, GreaterEq, Shr, ShrAssign},
	'=': {Assign, Eq, 0, 0},
	'!': {Not, NotEq, 0, 0},
	'#': {Hash, 0, HashHash, 0},
	':': {Colon, 0, ColonColon, 0},
	'.': {Dot, 0, 0, 0},
}

// punctuator scans a token that starts with a byte of the operator class.
func punctuator(text []byte, opts Options) (kind Kind, length int, flags Flags) {
	c, next := text[0], text[1]
	family := families[c]
	switch {
	case family.alone == 0:
		return Other, 1, 0
	case classes[next] != operator && c != '.':
	case next == '=' && family.assign != 0:
		return family.assign, 2, 0
	case c == '-' && next == '>':
		return Arrow, 2, 0
	case c == '.' && classes[next] == digit:
		return Number, numberEnd(text, 0, opts), 0
	case c == '.' && next == '.' && text[2] == '.':
		return Ellipsis, 3, 0
	case next == c && family.doubledAssign != 0 && text[2] == '=':
		return family.doubledAssign, 3, 0
	case next == c && family.doubled != 0 && (c != ':' || opts.GNU || opts.Std >= C23):
		return family.doubled, 2, 0
	case opts.GNU || opts.Std >= C94:
		for _, d := range &digraphs {
			if c == d.text[0] && bytes.HasPrefix(text, []byte(d.text)) {
				return d.kind, len(d.text), Digraph
			}
		}
	}
	return family.alone, 1, 0
}

var digraphs = [...]struct {
	text string
	kind Kind
}{{"%:%:", HashHash}, {"%:", Hash}, {"<:", LBracket}, {":>", RBracket}, {"<%", LBrace}, {"%>", RBrace}}

func numberEnd(text []byte, at int, opts Options) int {
	for at++; ; at++ {
		switch c := text[at]; {
		case classes[c] <= digit, c == '.':
		case c == '+' || c == '-':
			if before := text[at-1] | 0x20; before != 'e' && (before != 'p' || opts.Std < C99 && !opts.GNU) {
				return at
			}
		case c == '\'' && opts.Std >= C23 && classes[text[at+1]] <= digit:
		default:
			return at
		}
	}
}

// quotedEnd returns the offset after the closing quote, or else that of the end of the line.
func quotedEnd(text []byte, open int) (end int, closed bool) {
	for at := open + 1; ; at++ {
		switch text[at] {
		case text[open]:
			return at + 1, true
		case '\n':
			return at, false
		case '\\':
			if text[at+1] != '\n' {
				at++
			}
		}
	}
}

// rawStringEnd returns the offset after "delimiter( ... )delimiter". It is zero if no delimiter starts one.
func rawStringEnd(text []byte, open int) (end int, closed bool) {
	const longestDelimiter = 16
	rest := text[open+1:]
	paren := bytes.IndexAny(rest[:min(len(rest), longestDelimiter+1)], "() \t\n\\")
	if paren < 0 || rest[paren] != '(' {
		return 0, false
	}
	closer := ")" + string(rest[:paren]) + `"`
	i := bytes.Index(rest, []byte(closer))
	return open + 1 + i + len(closer), i >= 0
}

// Spelling returns the text of a token, without allocating.
func Spelling(t Token, files *source.Table, names *Names, opts Options) string {
	switch {
	case t.Kind.IsWord():
		return names.Name(t.Ident())
	case t.Kind >= Number && t.Kind <= Other:
		text := files.Text(source.Pos(t.Val))
		return view(text[:literalLength(t.Kind, text, opts)])
	case t.Flags&Digraph != 0:
		for _, d := range &digraphs {
			if d.kind == t.Kind {
				return d.text
			}
		}
	}
	return kindNames[t.Kind]
}

func literalLength(kind Kind, text []byte, opts Options) (length int) {
	if kind == Number {
		return numberEnd(text, 0, opts)
	}
	if kind == Other && classes[text[0]] != quote {
		_, length = utf8.DecodeRune(text)
		return length
	}
	open := 0
	for classes[text[open]] != quote {
		open++
	}
	if open > 0 && text[open-1] == 'R' {
		length, _ = rawStringEnd(text, open)
	} else {
		length, _ = quotedEnd(text, open)
	}
	return length
}

// WouldJoin reports whether two tokens, written with nothing between them,
// might be read as something else.
func WouldJoin(kind Kind, spelling, next string, opts Options) bool {
	c := next[0]
	switch {
	case kind.IsWord():
		return classes[c] <= digit || classes[c] >= quote && !opts.Assembler
	case kind == Number:
		return classes[c] <= digit || c == '.' || c == '+' || c == '-' || c == '\''
	case kind < firstPunctuator || classes[spelling[0]] == single:
		return false
	case kind == Slash && (c == '/' || c == '*'), kind == Dot && c == '.', spelling == "%:" && c == '%':
		return true
	}
	var joined [16]byte
	joined[copy(joined[:], spelling)] = c
	_, length, _ := punctuator(joined[:], opts)
	return length > len(spelling)
}
