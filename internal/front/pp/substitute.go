// Building a replacement: parameters, #, ## and __VA_OPT__.
//
// As in the standard, an empty operand of ## becomes a placemarker, which
// pastes with anything and is dropped at the end.

package pp

import (
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// substitute appends to out what body, a part of c's replacement list, becomes.
func (p *Preprocessor) substitute(out []lex.Token, c *call, body []lex.Token) []lex.Token {
	pasting := false
	var space lex.Flags // that came before an empty argument
	for i := 0; i < len(body); i++ {
		t, start := body[i], len(out)
		t.Pos, t.Flags, space = t.Pos+c.shift, t.Flags|space, 0
		switch t.Kind {
		case lex.Paste:
			pasting = true
			continue
		case lex.Stringify:
			out, i = p.appendOperand(out, c, body, i+1, true)
			out = append(out[:start], p.stringify(out[start:], t))
		case lex.Parameter, lex.VaOpt:
			raw := pasting || i+1 < len(body) && body[i+1].Kind == lex.Paste
			afterComma := pasting && c.isOptionalComma(body, i)
			if afterComma {
				if pasting = false; c.omitted {
					out, start = out[:start-1], start-1
				}
			}
			if out, i = p.appendOperand(out, c, body, i, raw); len(out) == start {
				if !raw && !c.inOption && t.Kind == lex.Parameter {
					space = t.Flags & lex.SpaceBefore
					continue
				}
				out = append(out, lex.Token{Kind: lex.Placemarker})
				c.placemarkers++
			}
			if !afterComma {
				out[start].Flags = out[start].Flags&^spacing | t.Flags&spacing
			}
		default:
			out = append(out, t)
		}
		if pasting {
			out, pasting = p.paste(c, out, start), false
		}
	}
	return out
}

// isOptionalComma recognises GNU's ", ## __VA_ARGS__" at the operand body[i].
func (c *call) isOptionalComma(body []lex.Token, i int) bool {
	return c.variadic && body[i].Kind == lex.Parameter && body[i].Val == c.params-1 && body[i-2].Kind == lex.Comma
}

// appendOperand appends the parameter or __VA_OPT__ at body[i], and returns the index of its last token.
func (p *Preprocessor) appendOperand(out []lex.Token, c *call, body []lex.Token, i int, raw bool) ([]lex.Token, int) {
	t := body[i]
	var tokens []lex.Token
	switch {
	case t.Kind == lex.VaOpt:
		operand := body[i+2:][:t.Val]
		if len(p.expandedArgument(c, c.params-1)) > 0 {
			c.inOption = true
			out, c.inOption = p.substitute(out, c, operand), false
		}
		return out, i + 2 + len(operand)
	case raw:
		tokens = p.rawArgument(c, t.Val)
	default:
		tokens = p.expandedArgument(c, t.Val)
	}
	if p.charge(c.use, len(tokens)); len(out)+len(tokens) > maxReplacement {
		p.tooLarge(c.use)
		return out, i
	}
	return append(out, tokens...), i
}

func dropPlacemarkers(tokens []lex.Token) []lex.Token {
	kept := tokens[:0]
	var space lex.Flags
	for _, t := range tokens {
		if t.Flags |= space; t.Kind == lex.Placemarker {
			space = t.Flags & lex.SpaceBefore
		} else {
			kept, space = append(kept, t), 0
		}
	}
	return kept
}

// paste joins tokens[right] to the token before it.
func (p *Preprocessor) paste(c *call, tokens []lex.Token, right int) []lex.Token {
	a, b := tokens[right-1], tokens[right]
	joined := a
	switch {
	case a.Kind == lex.Placemarker:
		joined = b
		c.placemarkers--
	case b.Kind == lex.Placemarker:
		c.placemarkers--
	default:
		var ok bool
		if joined, ok = p.join(a, b); !ok {
			if !p.Lang.Assembler {
				p.Diags.Errorf(a.Pos, "pasting '%s' and '%s' does not give a valid preprocessing token", p.Spelling(a), p.Spelling(b))
			}
			tokens[right].Flags &^= spacing
			return tokens
		}
	}
	joined.Flags = joined.Flags&^spacing | a.Flags&spacing
	tokens[right-1] = joined
	return append(tokens[:right], tokens[right+1:]...)
}

func (p *Preprocessor) join(a, b lex.Token) (t lex.Token, ok bool) {
	text := p.Spelling(a) + p.Spelling(b)
	p.charge(a.Pos, len(text))
	if a.Kind == lex.Identifier && b.Kind == lex.Identifier {
		return lex.Token{Kind: lex.Identifier, Pos: a.Pos, Val: uint32(p.Names.Intern(text))}, true
	}
	if a.Kind == lex.Slash && b.Kind != lex.Assign { // it must not open a comment
		return a, false
	}
	start := p.spell(text)
	l := p.lexerAt(start)
	t = l.Next()
	t.Pos = a.Pos
	return t, l.Pos() == start+source.Pos(len(text))
}

// stringify applies the # operator at hash.
func (p *Preprocessor) stringify(tokens []lex.Token, hash lex.Token) lex.Token {
	text := append(p.text[:0], '"')
	for i, t := range dropPlacemarkers(tokens) {
		if i > 0 && t.Flags&spacing != 0 {
			text = append(text, ' ')
		}
		switch spelling := p.Spelling(t); {
		case t.Kind == lex.Pragma || t.Kind == lex.PragmaEnd:
		case t.Kind == lex.Other && spelling == `\`:
			text = append(text, '\\')
		default:
			text = appendEscaped(text, spelling)
		}
	}
	backslashes := 0
	for text[len(text)-1-backslashes] == '\\' {
		backslashes++
	}
	p.text = append(text[:len(text)-backslashes%2], '"') // an odd one would escape the quote
	p.charge(hash.Pos, len(text))
	return p.literal(lex.String, string(p.text), hash)
}

// appendEscaped appends s as the inside of a string literal.
func appendEscaped(text []byte, s string) []byte {
	for i := range len(s) {
		switch c := s[i]; c {
		case '"', '\\':
			text = append(text, '\\', c)
		case '\n':
			text = append(text, `\n`...)
		default:
			text = append(text, c)
		}
	}
	return text
}

func quote(s string) string { return string(append(appendEscaped([]byte{'"'}, s), '"')) }

// unquote returns the value of a narrow string literal.
func (p *Preprocessor) unquote(t lex.Token) string {
	value, _ := lex.AppendString(nil, p.Spelling(t), lex.Plain)
	return string(value)
}

// joinSpellings writes tokens as they were spaced.
func (p *Preprocessor) joinSpellings(tokens []lex.Token) string {
	var text []byte
	for i, t := range tokens {
		if i > 0 && t.Flags&spacing != 0 {
			text = append(text, ' ')
		}
		text = append(text, p.Spelling(t)...)
	}
	return string(text)
}
