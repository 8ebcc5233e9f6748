// The scanner: bytes in, preprocessing tokens out.
//
// Needs: text cleaned by source.Clean, whose final newline and zero bytes stop
// every loop here. Cost: linear; comments are crossed with vector searches.

package lex

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"lucc/internal/diag"
	"lucc/internal/source"
)

// A Lexer scans one file. It is a plain value: a copy remembers a place.
type Lexer struct {
	// InDirective makes Next stop at the end of the line and return Newline.
	InDirective bool

	unclosedRaw bool // the file was searched to its end once, which is enough

	flags Flags // of the next token
	opts  Options
	at    int
	end   int
	base  source.Pos
	text  []byte
	names *Names
	diags *diag.Sink
}

// NewLexer returns a lexer at the start of a line at pos.
func NewLexer(pos source.Pos, opts Options, names *Names, diags *diag.Sink) Lexer {
	f := diags.Files.File(pos)
	return Lexer{flags: LineStart, opts: opts, at: int(pos - f.Base), end: f.Size(), base: f.Base, text: f.Text, names: names, diags: diags}
}

// Pos returns the position of the next unread byte.
func (l *Lexer) Pos() source.Pos { return l.base + source.Pos(l.at) }

// Stop abandons the rest of the file.
func (l *Lexer) Stop() { l.at = l.end }

// Next returns the next token. Every word has the kind Identifier.
func (l *Lexer) Next() Token {
	text, at, flags := l.text, l.at, l.flags
	// Whether one space comes first is a coin's toss, so that is settled without a branch.
	var space Flags
	if text[at] == ' ' {
		space = SpaceBefore
	}
	at, flags = at+int(space/SpaceBefore), flags|space
	for {
		c := text[at]
		var kind Kind
		val, end := uint32(l.base)+uint32(at), at+1
		switch classes[c] {
		case blank:
			for at++; classes[text[at]] == blank; {
				at++
			}
			flags |= SpaceBefore
			continue
		case newline:
			if l.InDirective {
				l.at, l.flags = at, 0
				return Token{Newline, flags, source.Pos(val), 0}
			}
			at, flags = end, LineStart
			continue
		case letter:
			length, hash := scanWord(text[at:])
			if end = at + length; classes[text[end]] >= quote {
				kind, val, end = l.unusualWord(at, end)
			} else {
				kind, val = Identifier, uint32(l.names.intern(view(text[at:end]), hash))
			}
		case digit:
			kind, end = Number, numberEnd(text, at, l.opts)
		case single:
			kind = singles[c]
		case quote:
			kind, end = l.quoted(at)
		case exotic:
			kind, val, end = l.unusualWord(at, at)
		case zero:
			if at >= l.end {
				return l.endOfFile()
			}
			at, flags = end, flags|SpaceBefore
			continue
		default:
			if c == '/' && l.startsComment(at) {
				at, flags = l.commentEnd(at), flags|SpaceBefore
				continue
			}
			var length int
			var digraph Flags
			kind, length, digraph = punctuator(text[at:], l.opts)
			end, flags = at+length, flags|digraph
		}
		l.at, l.flags = end, 0
		return Token{kind, flags, l.base + source.Pos(at), val}
	}
}

func (l *Lexer) endOfFile() Token {
	l.at = l.end
	t := Token{Kind: EOF, Flags: LineStart, Pos: l.Pos() - 1}
	if l.InDirective {
		t.Kind = Newline
	}
	return t
}

func (l *Lexer) startsComment(slash int) bool {
	next := l.text[slash+1]
	// In C89, a //* b */ c divides. Any other // would be an error there, so it may as well be a comment.
	return next == '*' || next == '/' && (l.opts.Std >= C99 || l.opts.GNU || l.text[slash+2] != '*')
}

// commentEnd returns the offset that follows the comment at start.
func (l *Lexer) commentEnd(start int) int {
	text := l.text
	if text[start+1] == '/' {
		return start + bytes.IndexByte(text[start:], '\n')
	}
	for at := start + len("/**"); ; at++ {
		i := bytes.IndexByte(text[at:], '/')
		if i < 0 {
			l.diags.Fatalf(l.base+source.Pos(start), "unterminated comment")
			return l.end - 1
		}
		if at += i; text[at-1] == '*' {
			return at + 1
		}
	}
}

// quoted scans from an opening quote. One that is never closed takes the rest of its line.
func (l *Lexer) quoted(open int) (Kind, int) {
	end, closed := quotedEnd(l.text, open)
	switch {
	case !closed:
		return Other, end
	case l.text[open] == '"':
		return String, end
	}
	return Char, end
}

// unusualWord finishes a word, plain from start to at, that may be the prefix
// of a literal or go on with dollar signs or extended characters.
func (l *Lexer) unusualWord(start, at int) (kind Kind, val uint32, end int) {
	text, spelled := l.text, uint32(l.base)+uint32(start)
	if classes[text[at]] == quote {
		if kind, end := l.prefixedLiteral(start, at); kind != Other {
			return kind, spelled, end
		}
	}
	var buf [64]byte
	name := append(buf[:0], text[start:at]...)
	for {
		r, length := wordCharacter(text[at:], l.opts)
		if length == 0 {
			break
		}
		name, at = utf8.AppendRune(name, r), at+length
	}
	if at == start {
		_, length := utf8.DecodeRune(text[at:])
		return Other, spelled, at + length
	}
	return Identifier, uint32(l.names.Intern(view(name))), at
}

// wordCharacter decodes a character of an identifier. The length is zero for any other.
func wordCharacter(text []byte, opts Options) (r rune, length int) {
	switch c := text[0]; {
	case classes[c] <= digit, c == '$' && !opts.NoDollars && !opts.Assembler:
		return rune(c), 1
	case c == '\\' && !opts.Assembler:
		r, length = universalCharacter(view(text[1:]))
		length++
	case c >= utf8.RuneSelf:
		r, length = utf8.DecodeRune(text)
	}
	if r < 0xa8 || r == utf8.RuneError || !utf8.ValidRune(r) || unicode.In(r, unicode.Z, unicode.Pi, unicode.Pf, unicode.Pd) {
		return 0, 0
	}
	return r, length
}

// prefixedLiteral scans a literal whose prefix runs from start to open. It returns Other if there is none.
func (l *Lexer) prefixedLiteral(start, open int) (Kind, int) {
	isString, opts := l.text[open] == '"', l.opts
	gnu99 := opts.GNU && opts.Std >= C99 && !opts.Assembler
	unicodeLiterals := gnu99 || opts.Std >= C11
	switch prefix := view(l.text[start:open]); prefix {
	case "L":
		return l.quoted(open)
	case "u", "U", "u8":
		if unicodeLiterals && (prefix != "u8" || isString || opts.Std >= C23) {
			return l.quoted(open)
		}
	case "R", "LR", "uR", "UR", "u8R":
		if !gnu99 || !isString || l.unclosedRaw {
			break
		}
		end, closed := rawStringEnd(l.text, open)
		if closed {
			return String, end
		}
		if l.unclosedRaw = end != 0; l.unclosedRaw {
			l.diags.Fatalf(l.base+source.Pos(start), "unterminated raw string")
		}
	}
	return Other, 0
}
