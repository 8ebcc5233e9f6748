// Macro expansion.
//
// A replacement is pushed as a context and read like any other input, which is
// the standard's rescanning. Its macro is disabled while the context lasts; a
// name read at such a time is flagged NoExpand for good. That does the work of
// hide sets with one bit.
//
// Cost: linear in the tokens produced, which a budget bounds.

package pp

import (
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// Limits on what one use of a macro in a file may lead to.
const (
	maxArgumentDepth = 1000    // calls within arguments
	maxReplacement   = 1 << 23 // tokens in one argument or replacement
	maxWork          = 1 << 27 // tokens copied, plus expansionWork for each macro
	expansionWork    = 16
)

// spacing is the flags that a replacement inherits from the macro's name.
const spacing = lex.SpaceBefore | lex.LineStart

// A context is a run of tokens that comes before the rest of the input.
type context struct {
	tokens     []lex.Token
	next       int
	shift      source.Pos // added to each position
	macro      uint32     // enabled again at the end
	pooled     bool       // tokens goes back to the pool at the end
	isArgument bool       // reading past the end gives EOF
	embedded   []byte     // what #embed has yet to turn into tokens
}

type expander struct {
	pool          [][]lex.Token
	arguments     []argument // of all calls in progress
	argumentDepth int
	work          int // done for outermostUse
	outermostUse  source.Pos
	strays        int
	text          []byte // for building one spelling
}

// An argument is a part of a call's raw tokens, and of its expanded ones.
type argument struct {
	start, end                 int
	expandedStart, expandedEnd int
	state                      argumentState
}

type argumentState uint8

const (
	unexamined argumentState = iota
	macroFree                // expansion would not change it
	preExpanded
)

// A call is one use of a macro that needs substitution.
type call struct {
	macro
	use           source.Pos
	shift         source.Pos
	raw, expanded []lex.Token
	ownsRaw       bool // raw is borrowed, not a part of a context
	firstArgument int  // in expander.arguments
	omitted       bool // there is no variable argument, not even an empty one
	inOption      bool // the operand of __VA_OPT__ is being substituted
	placemarkers  int  // in the replacement, at most
}

func (p *Preprocessor) borrow() []lex.Token {
	n := len(p.pool)
	if n == 0 {
		return make([]lex.Token, 0, 64)
	}
	buf := p.pool[n-1]
	p.pool = p.pool[:n-1]
	return buf
}

func (p *Preprocessor) release(buf []lex.Token) {
	if buf != nil {
		p.pool = append(p.pool, buf[:0])
	}
}

// pushTokens makes borrowed tokens the next input.
func (p *Preprocessor) pushTokens(tokens []lex.Token) {
	p.contexts = append(p.contexts, context{tokens: tokens, pooled: true})
}

func (p *Preprocessor) unread(t lex.Token) {
	if !atEnd(t) { // which repeats by itself
		p.pushTokens(append(p.borrow(), t))
	}
}

func (p *Preprocessor) leaveContext() {
	c := &p.contexts[len(p.contexts)-1]
	if len(c.embedded) > 0 {
		p.refillEmbedded(c)
		return
	}
	p.macros[c.macro].disabled = false
	if c.pooled {
		p.release(c.tokens)
	}
	p.contexts = p.contexts[:len(p.contexts)-1]
}

// expanded returns the next token that is not a macro to be replaced.
func (p *Preprocessor) expanded() lex.Token {
	var inherited lex.Flags
	for {
		t := p.read()
		t.Flags |= inherited
		if t.Kind != lex.Identifier {
			return t
		}
		index := p.Names.Entry(t.Ident()).Macro
		if index == 0 || t.Flags&lex.NoExpand != 0 {
			return t
		}
		if p.macros[index].disabled {
			t.Flags |= lex.NoExpand
			return t
		}
		if !p.expand(t, index) {
			return t
		}
		inherited = t.Flags & spacing
	}
}

// expand pushes the replacement of the macro called name, and reports whether this is a use of it.
func (p *Preprocessor) expand(name lex.Token, index uint32) bool {
	m := &p.macros[index]
	if len(p.contexts) == 0 {
		p.work, p.outermostUse = 0, name.Pos
	}
	if m.builtin != notBuiltin {
		return p.expandBuiltin(name, m.builtin)
	}
	p.ensureParsed(m)
	if m.isFunction && !p.parenFollows() {
		return false
	}
	c := call{macro: *m, use: name.Pos, firstArgument: len(p.arguments)}
	if !c.isFunction || p.collectArguments(&c, name) {
		if c.length > 0 {
			p.pushReplacement(&c, index)
		}
		p.charge(name.Pos, expansionWork+int(c.length))
	}
	if c.ownsRaw {
		p.release(c.raw)
	}
	p.release(c.expanded)
	p.arguments = p.arguments[:c.firstArgument]
	return true
}

func (p *Preprocessor) pushReplacement(c *call, index uint32) {
	if base := p.Files.Expand(c.name, c.size, c.use); base != 0 {
		c.shift = base - c.name
	}
	replacement := context{tokens: p.body(&c.macro), shift: c.shift, macro: index}
	if !c.verbatim {
		tokens := p.substitute(p.borrow(), c, replacement.tokens)
		if c.placemarkers > 0 {
			tokens = dropPlacemarkers(tokens)
		}
		replacement = context{tokens: tokens, macro: index, pooled: true}
	}
	if !p.stopped {
		p.macros[index].disabled = true
		p.contexts = append(p.contexts, replacement)
	}
}

// charge counts work against the budget.
func (p *Preprocessor) charge(pos source.Pos, tokens int) {
	if p.work += tokens; p.work > maxWork {
		p.tooLarge(pos)
	}
}

func (p *Preprocessor) tooLarge(pos source.Pos) {
	p.fatalf(p.Files.Site(pos), "macro expansion is too large")
}

// parenFollows reports whether the next token is a left parenthesis.
func (p *Preprocessor) parenFollows() bool {
	for len(p.contexts) > 0 {
		c := &p.contexts[len(p.contexts)-1]
		if c.next < len(c.tokens) {
			return c.tokens[c.next].Kind == lex.LParen
		}
		if c.isArgument {
			return false
		}
		p.leaveContext()
	}
	return p.lexer.Peek() == '('
}

// collectArguments reads a call from its left parenthesis, and reports whether it fits the macro.
func (p *Preprocessor) collectArguments(c *call, name lex.Token) bool {
	p.read()
	if !p.takeFromContext(c) {
		if c.raw, c.ownsRaw = p.readArguments(), true; !p.splitArguments(c, c.raw) {
			p.Diags.Errorf(name.Pos, "unterminated argument list invoking macro '%s'", p.Spelling(name))
			return false
		}
	}
	p.charge(name.Pos, len(c.raw))
	return p.checkArgumentCount(c, name, uint32(len(p.arguments)-c.firstArgument))
}

// takeFromContext leaves the arguments where they are, if they all lie in the
// innermost context. That outlasts the replacement, and so do the macros that
// are disabled now, so no name needs to be flagged.
func (p *Preprocessor) takeFromContext(c *call) bool {
	if len(p.contexts) == 0 {
		return false
	}
	from := &p.contexts[len(p.contexts)-1]
	if from.shift != 0 || !p.splitArguments(c, from.tokens[from.next:]) {
		return false
	}
	from.next += len(c.raw) + len(")")
	return true
}

// readArguments copies the input up to and including the parenthesis that ends a call, if there is one.
func (p *Preprocessor) readArguments() []lex.Token {
	raw := p.borrow()
	for depth := 0; depth >= 0; {
		t := p.read()
		switch t.Kind {
		case lex.EOF, lex.Newline:
			return raw
		case lex.Identifier:
			if p.macros[p.Names.Entry(t.Ident()).Macro].disabled {
				t.Flags |= lex.NoExpand
			}
		case lex.LParen:
			depth++
		case lex.RParen:
			depth--
		}
		if t.Flags&lex.LineStart != 0 {
			t.Flags = t.Flags&^lex.LineStart | lex.SpaceBefore
		}
		raw = append(raw, t)
	}
	return raw
}

// splitArguments finds the arguments that start tokens, and reports whether a parenthesis ends them.
func (p *Preprocessor) splitArguments(c *call, tokens []lex.Token) bool {
	start, depth, state := 0, 0, macroFree
	for i := range tokens {
		switch t := &tokens[i]; t.Kind {
		case lex.Identifier:
			if p.Names.Entry(t.Ident()).Macro != 0 {
				state = unexamined
			}
		case lex.LParen:
			depth++
		case lex.RParen:
			if depth--; depth < 0 {
				p.arguments, c.raw = append(p.arguments, argument{start: start, end: i, state: state}), tokens[:i]
				return true
			}
		case lex.Comma:
			if depth == 0 && (!c.variadic || len(p.arguments)-c.firstArgument+1 < int(c.params)) {
				p.arguments = append(p.arguments, argument{start: start, end: i, state: state})
				start, state = i+1, macroFree
			}
		}
	}
	p.arguments = p.arguments[:c.firstArgument]
	return false
}

func (p *Preprocessor) checkArgumentCount(c *call, name lex.Token, count uint32) bool {
	empty := count == 1 && len(c.raw) == 0
	switch {
	case count == c.params, empty && c.params == 0:
		c.omitted = empty && p.Lang.GNU
	case c.variadic && count+1 == c.params:
		p.arguments = append(p.arguments, argument{state: macroFree})
		c.omitted = true
	default:
		p.Diags.Errorf(name.Pos, "wrong number of arguments to macro '%s': expected %d, have %d", p.Spelling(name), c.params, count).
			Notef(c.name, "macro '%s' is defined here", p.Spelling(name))
		return false
	}
	return true
}

func (p *Preprocessor) rawArgument(c *call, param uint32) []lex.Token {
	a := &p.arguments[c.firstArgument+int(param)]
	return c.raw[a.start:a.end]
}

// expandedArgument returns an argument with its macros replaced, as if it were all the input.
func (p *Preprocessor) expandedArgument(c *call, param uint32) []lex.Token {
	index := c.firstArgument + int(param)
	switch a := &p.arguments[index]; a.state {
	case macroFree:
		return c.raw[a.start:a.end]
	case preExpanded:
		return c.expanded[a.expandedStart:a.expandedEnd]
	}
	if !p.descend(c.use) {
		return nil
	}
	if c.expanded == nil {
		c.expanded = p.borrow()
	}
	start := len(c.expanded)
	p.contexts = append(p.contexts, context{tokens: p.rawArgument(c, param), isArgument: true})
	for t := p.expanded(); t.Kind != lex.EOF; t = p.expanded() {
		if c.expanded = append(c.expanded, t); len(c.expanded) > maxReplacement {
			p.tooLarge(c.use)
		}
	}
	p.leaveContext()
	p.argumentDepth--
	a := &p.arguments[index]
	a.expandedStart, a.expandedEnd, a.state = start, len(c.expanded), preExpanded
	return c.expanded[start:]
}

// descend counts one more level of operands within operands, if that is allowed.
func (p *Preprocessor) descend(pos source.Pos) bool {
	if p.argumentDepth == maxArgumentDepth {
		p.fatalf(p.Files.Site(pos), "macro calls are nested more than %d deep", maxArgumentDepth)
	}
	if p.stopped {
		return false
	}
	p.argumentDepth++
	return true
}
