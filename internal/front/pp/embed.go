// #embed and __has_embed.
//
// The bytes become tokens a block at a time, so a large file costs no more
// memory here than its own size.

package pp

import (
	"strconv"

	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A resource is the operand of #embed.
type resource struct {
	name                    string
	found                   bool
	data                    []byte
	prefix, suffix, ifEmpty []lex.Token
	unknown                 string // a parameter that is not supported
}

// readResource reads a name and its parameters, and returns the token that follows.
func (p *Preprocessor) readResource(pos source.Pos) (r resource, last lex.Token) {
	name, angled, ok := p.headerName()
	if r.name = name; !ok {
		return r, lex.Token{}
	}
	if f := p.search(name, angled, -1, pos); f.header != nil {
		r.found, r.data = true, f.header.raw
		if p.depend(f.header, f.system); !f.header.embedded {
			var err error
			if r.data, _, err = p.loader.Read(f.header.path); err != nil { // afresh: an #include cleans raw in place
				p.fatalf(pos, "%s: %s", name, describe(err))
			}
		}
	}
	for last = p.expanded(); last.Kind == lex.Identifier; {
		parameter := bare(p.Spelling(last))
		if last = p.expanded(); last.Kind == lex.ColonColon {
			parameter += "::" + p.Spelling(p.expanded())
			last = p.expanded()
		}
		if last.Kind != lex.LParen {
			r.unknown = parameter
			continue
		}
		last = p.readEmbedParameter(&r, parameter, last)
	}
	return r, last
}

func (p *Preprocessor) readEmbedParameter(r *resource, parameter string, paren lex.Token) (next lex.Token) {
	switch parameter {
	case "limit":
		e := evaluator{Preprocessor: p, token: paren}
		limit := e.unary()
		if limit.bits < 0 && !limit.unsigned {
			p.Diags.Errorf(paren.Pos, "#embed limit is negative")
		}
		r.data = r.data[:min(uint64(limit.bits), uint64(len(r.data)))]
		return e.token
	case "prefix":
		r.prefix = p.balancedTokens(paren)
	case "suffix":
		r.suffix = p.balancedTokens(paren)
	case "if_empty":
		r.ifEmpty = p.balancedTokens(paren)
	default:
		r.unknown = parameter
		p.balancedTokens(paren)
	}
	return p.expanded()
}

// balancedTokens reads up to the match of paren.
func (p *Preprocessor) balancedTokens(paren lex.Token) (tokens []lex.Token) {
	for depth := 0; ; {
		t := p.read()
		switch {
		case atEnd(t):
			p.Diags.Errorf(paren.Pos, "unbalanced '('")
			return nil
		case t.Kind == lex.LParen:
			depth++
		case t.Kind == lex.RParen:
			if depth--; depth < 0 {
				return tokens
			}
		}
		tokens = append(tokens, t)
	}
}

func (p *Preprocessor) hasEmbed(name lex.Token) (answer int, last lex.Token) {
	const notFound, found, empty = 0, 1, 2
	r, last := p.readResource(name.Pos)
	switch {
	case !r.found || r.unknown != "":
		return notFound, last
	case len(r.data) == 0:
		return empty, last
	}
	return found, last
}

func (p *Preprocessor) embed(hash lex.Token) {
	r, last := p.readResource(hash.Pos)
	p.outermostUse = hash.Pos
	switch p.endDirective(); {
	case last.Kind != lex.Newline:
		p.Diags.Errorf(hash.Pos, "malformed #embed directive")
	case r.unknown != "":
		p.Diags.Errorf(hash.Pos, "unknown #embed parameter '%s'", r.unknown)
	case !r.found:
		p.fatalf(hash.Pos, "%s: No such file or directory", r.name)
	case len(r.data) == 0:
		p.contexts = append(p.contexts, context{tokens: r.ifEmpty})
	default:
		first := p.byteToken(r.data[0])
		first.Flags = hash.Flags & spacing
		p.contexts = append(p.contexts,
			context{tokens: r.suffix},
			context{tokens: append(p.borrow(), first), shift: hash.Pos, pooled: true, embedded: r.data[1:]},
			context{tokens: r.prefix})
	}
}

func (p *Preprocessor) refillEmbedded(c *context) {
	n := min(len(c.embedded), 1024)
	c.tokens, c.next = c.tokens[:0], 0
	for _, b := range c.embedded[:n] {
		c.tokens = append(c.tokens, lex.Token{Kind: lex.Comma}, p.byteToken(b))
	}
	c.embedded = c.embedded[n:]
}

func (p *Preprocessor) byteToken(b byte) lex.Token {
	if p.scratch.bytes[b] == 0 {
		p.scratch.bytes[b] = p.spell(strconv.Itoa(int(b)))
	}
	return lex.Token{Kind: lex.Number, Val: uint32(p.scratch.bytes[b])}
}
