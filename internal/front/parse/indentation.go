// Warnings about the layout of the text, which only the parser sees.

package parse

import (
	"bytes"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// between returns the text from one token up to a later one, if both are written in one file.
func (p *parser) between(from, to source.Pos) (text []byte, ok bool) {
	files := p.diags.Files
	if from.InMacro() || to.InMacro() || from > to || files.File(from) != files.File(to) {
		return nil, false
	}
	return files.Text(from)[:to-from], true
}

// indentation returns the blanks that start the line of pos, and whether only they precede it.
func (p *parser) indentation(pos source.Pos) (blanks []byte, isFirst bool) {
	line, start := p.diags.Files.File(pos).Line(pos)
	blanks = line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	return blanks, int(pos-start) == len(blanks)
}

// warnUnguarded is called after a body without braces, which started with the
// token first. It warns if the next statement seems to be part of that body.
func (p *parser) warnUnguarded(guard, first lex.Token) {
	next := p.tok
	switch next.Kind {
	case lex.RBrace, lex.KwElse, lex.Semicolon, lex.EOF, lex.KwCase, lex.KwDefault:
		return
	}
	if p.previous.Kind != lex.Semicolon || first.Kind == lex.Semicolon || guard.Pos.InMacro() {
		return
	}
	files := p.diags.Files
	if first.Pos.InMacro() && next.Pos.InMacro() && p.previous.Pos.InMacro() && files.Site(first.Pos) == files.Site(next.Pos) {
		p.diags.Warnf(diag.MultistatementMacros, first.Pos, "macro expands to several statements, and this '%s' guards only the first", guard.Kind)
		return
	}
	if p.diags.Enabled(diag.MisleadingIndentation) && p.looksGuarded(guard.Pos, first.Pos, next.Pos) && !p.pp.Expanding() &&
		(next.Kind != lex.Identifier || p.peek(1).Kind != lex.Colon) {
		p.diags.Warnf(diag.MisleadingIndentation, guard.Pos, "this '%s' does not guard all that is indented under it", guard.Kind).
			Notef(next.Pos, "this statement is not guarded")
	}
}

func (p *parser) looksGuarded(guard, first, next source.Pos) bool {
	gap, ok := p.between(p.previous.Pos, next)
	if !ok || first.InMacro() || first < guard || first > next || p.diags.Files.File(guard) != p.diags.Files.File(next) {
		return false
	}
	outer, guardStarts := p.indentation(guard)
	inner, bodyStarts := p.indentation(first)
	if !bytes.Contains(gap, []byte("\n")) {
		_, bodyLine := p.diags.Files.File(first).Line(first)
		_, nextLine := p.diags.Files.File(next).Line(next)
		return bodyLine == nextLine && (bodyStarts || guardStarts && guard >= bodyLine)
	}
	following, nextStarts := p.indentation(next)
	if !bodyStarts || !nextStarts || !bytes.Equal(inner, following) || len(inner) <= len(outer) || !bytes.HasPrefix(inner, outer) {
		return false
	}
	whole, _ := p.between(guard, next)
	return !bytes.Contains(whole, []byte("#")) // conditional compilation excuses any layout
}

// announcesFallthrough reports whether a comment before the current token may
// say that control is meant to fall into it.
func (p *parser) announcesFallthrough() bool {
	gap, ok := p.between(p.diags.Files.Site(p.previous.Pos), p.tok.Pos)
	if !ok {
		return true
	}
	_, comment, found := bytes.Cut(gap, []byte("/"))
	if !found {
		return false
	}
	comment = bytes.ToLower(comment)
	return bytes.Contains(comment, []byte("fall")) || bytes.Contains(comment, []byte("thr")) || bytes.Contains(comment, []byte("break"))
}
