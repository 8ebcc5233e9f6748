// Moving through text without making tokens: for false conditionals, for
// macro bodies that may never be needed, and for looking ahead.

package lex

import (
	"bytes"

	"lucc/internal/source"
)

// Peek moves past blanks and comments and returns the byte that starts the
// next token: zero at the end of the file, a newline at the end of a directive.
func (l *Lexer) Peek() byte {
	for {
		switch c := l.text[l.at]; {
		case classes[c] == blank, c == 0 && l.at < l.end:
			l.at, l.flags = l.at+1, l.flags|SpaceBefore
		case c == '\n' && !l.InDirective:
			l.at, l.flags = l.at+1, LineStart
		case c == '/' && l.startsComment(l.at):
			l.at, l.flags = l.commentEnd(l.at), l.flags|SpaceBefore
		default:
			return c
		}
	}
}

// endsPlainText marks the bytes that may end a line or hide its end.
var endsPlainText = [256]bool{'\n': true, '/': true, '"': true, '\'': true}

// SkipLine moves to the newline that ends the logical line, and returns the text that it passed.
func (l *Lexer) SkipLine() []byte {
	text, start := l.text, l.at
	for at := start; at < l.end; {
		for !endsPlainText[text[at]] {
			at++
		}
		switch c := text[at]; {
		case c == '\n':
			l.at = at
			return text[start:at]
		case c != '/':
			at = l.skipQuoted(at)
		case l.startsComment(at):
			at = l.commentEnd(at)
		default:
			at++
		}
	}
	return nil
}

// skipQuoted moves past the token around a quote, which may be a raw string or a number.
func (l *Lexer) skipQuoted(open int) int {
	start := open
	for start > l.at && classes[l.text[start-1]] <= digit {
		start--
	}
	if classes[l.text[start]] == digit {
		if end := numberEnd(l.text, start, l.opts); end > open {
			return end
		}
	}
	kind, end := l.prefixedLiteral(start, open)
	if kind == Other {
		_, end = l.quoted(open)
	}
	return end
}

// SkipToDirective moves from within a line to just after the next # that opens
// a directive, and returns its position and the word that follows it, which it
// leaves unread. The position is zero at the end of the file.
func (l *Lexer) SkipToDirective() (hash source.Pos, name string) {
	for {
		l.SkipLine()
		l.InDirective = false
		c := l.Peek()
		l.InDirective = true
		switch hash = l.Pos(); {
		case c == 0:
			return 0, ""
		case c == '#':
			l.at++
		case c == '%' && l.text[l.at+1] == ':':
			l.at += 2
		default:
			continue
		}
		l.Peek()
		end := l.at
		for classes[l.text[end]] <= digit {
			end++
		}
		return hash, view(l.text[l.at:end])
	}
}

// HeaderName reads <name> or "name" if one comes next on the line. Neither has escapes or comments.
func (l *Lexer) HeaderName() (name string, angled, ok bool) {
	closer := l.Peek()
	if angled = closer == '<'; angled {
		closer = '>'
	} else if closer != '"' {
		return "", false, false
	}
	rest := l.text[l.at+1:]
	length := bytes.IndexByte(rest[:bytes.IndexByte(rest, '\n')], closer)
	if length < 0 {
		return "", false, false
	}
	l.at += length + 2
	return view(rest[:length]), angled, true
}
