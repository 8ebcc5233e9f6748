// Macro definitions.
//
// Most macros are never used, so #define notes only where the definition is; its
// tokens are made when something first needs them. The exception is a definition
// that could be faulty, outside a system header: it is checked at once.

package pp

import (
	"bytes"
	"slices"

	"lucc/internal/dense"
	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A macro is one definition. It outlives #undef, since a use may be in progress.
type macro struct {
	name source.Pos // in the #define
	size uint32     // of the definition, from the name on

	// These are set once the macro is parsed. The tokens of the parameters,
	// then those of the replacement list, start at blocks[block][first].
	block, first   uint32
	params, length uint32
	parsed         bool
	isFunction     bool
	variadic       bool
	verbatim       bool // the replacement has no parameters or operators

	builtin  builtin
	disabled bool // its replacement is being read
}

type macroTable struct {
	macros  []macro                // indexed by lex.Entry.Macro
	blocks  [][]lex.Token          // of parsed definitions
	parsing []lex.Token            // the definition being parsed
	pushed  map[lex.Ident][]uint32 // by #pragma push_macro
}

// While a definition is parsed, each parameter's lex.Entry.Macro is its index plus this.
const parameterMark = 1 << 31

func (p *Preprocessor) parameters(m *macro) []lex.Token {
	return p.blocks[m.block][m.first:][:m.params]
}

func (p *Preprocessor) body(m *macro) []lex.Token {
	return p.blocks[m.block][m.first+m.params:][:m.length]
}

// tokensPerBlock is the size of a block, unless one definition needs more.
const tokensPerBlock = 2048

// store gives the tokens just parsed to m.
func (p *Preprocessor) store(m *macro) {
	last := len(p.blocks) - 1
	if len(p.blocks[last])+len(p.parsing) > cap(p.blocks[last]) {
		p.blocks = append(p.blocks, make([]lex.Token, 0, max(tokensPerBlock, len(p.parsing))))
		last++
	}
	m.block, m.first = uint32(last), uint32(len(p.blocks[last]))
	p.blocks[last] = append(p.blocks[last], p.parsing...)
}

func (p *Preprocessor) isDefined(id lex.Ident) bool {
	index := p.Names.Entry(id).Macro
	return index != 0 && p.macros[index].builtin != poisoned
}

// macroName reads the operand of a directive that names a macro.
func (p *Preprocessor) macroName(directive string) (name lex.Token, ok bool) {
	name = p.lexer.Next()
	switch {
	case name.Kind == lex.Newline:
		p.Diags.Errorf(name.Pos, "no macro name given in #%s directive", directive)
	case name.Kind != lex.Identifier:
		p.Diags.Errorf(name.Pos, "macro names must be identifiers")
	case name.Ident() == p.words.defined && (directive == "define" || directive == "undef"):
		p.Diags.Errorf(name.Pos, "'defined' cannot be used as a macro name")
	default:
		return name, true
	}
	return name, false
}

func (p *Preprocessor) define() {
	name, ok := p.macroName("define")
	if !ok || p.config.Preprocessed {
		return
	}
	m := macro{name: name.Pos}
	rest := p.lexer.SkipLine()
	m.size = uint32(p.lexer.Pos() - name.Pos)
	if !p.file().system && !p.isSurelyValid(name, rest) && !p.parseMacro(&m) {
		return
	}
	entry := p.Names.Entry(name.Ident())
	if entry.Macro != 0 {
		p.checkRedefinition(name, &p.macros[entry.Macro], &m)
	}
	entry.Macro = uint32(len(p.macros))
	p.macros = dense.Append(p.macros, m)
	if p.output != nil && p.output.Defines {
		p.output.directive(name.Pos, p.definition(name.Ident()))
	}
}

// isSurelyValid reports whether the rest of a definition has no operator, and at most a few plain parameters.
func (p *Preprocessor) isSurelyValid(name lex.Token, rest []byte) bool {
	if bytes.IndexByte(rest, '#') >= 0 || bytes.Contains(rest, []byte("%:")) {
		return false
	}
	if !bytes.HasPrefix(rest, []byte("(")) {
		return true
	}
	l := p.lexerAt(name.Pos)
	l.Next()
	l.Next()
	var params [8]lex.Ident
	for i := range params {
		param, after := l.Next(), l.Next()
		if param.Kind != lex.Identifier || slices.Contains(params[:i], param.Ident()) {
			break
		}
		if params[i] = param.Ident(); after.Kind != lex.Comma {
			return after.Kind == lex.RParen
		}
	}
	return false
}

func (p *Preprocessor) undef() {
	name, ok := p.macroName("undef")
	if !ok {
		return
	}
	p.Names.Entry(name.Ident()).Macro = 0
	p.expectEnd("undef")
	if p.output != nil && p.output.Defines {
		p.output.directive(name.Pos, "#undef "+p.Spelling(name))
	}
}

func (p *Preprocessor) checkRedefinition(name lex.Token, old, m *macro) {
	switch {
	case old.builtin == poisoned:
		p.Diags.Errorf(name.Pos, "attempt to use poisoned '%s'", p.Spelling(name))
	case old.builtin != notBuiltin:
		p.Diags.Warnf(diag.BuiltinMacroRedefined, name.Pos, "'%s' redefined", p.Spelling(name))
	case !p.file().system && !p.sameDefinition(old, m):
		p.Diags.Pedanticf(diag.MacroRedefined, name.Pos, "'%s' redefined", p.Spelling(name)).
			Notef(old.name, "the previous definition is here")
	}
}

func (p *Preprocessor) sameDefinition(a, b *macro) bool {
	p.ensureParsed(a)
	p.ensureParsed(b)
	sameToken := func(x, y lex.Token) bool {
		if x.Kind != y.Kind || (x.Flags^y.Flags)&lex.SpaceBefore != 0 {
			return false
		}
		if x.Kind == lex.Parameter {
			return x.Val == y.Val
		}
		return p.Spelling(x) == p.Spelling(y)
	}
	return a.isFunction == b.isFunction && a.variadic == b.variadic &&
		slices.EqualFunc(p.parameters(a), p.parameters(b), sameToken) && slices.EqualFunc(p.body(a), p.body(b), sameToken)
}

func (p *Preprocessor) ensureParsed(m *macro) {
	if !m.parsed {
		p.parseMacro(m)
	}
}

// parseMacro reads the definition. A faulty definition is left empty.
func (p *Preprocessor) parseMacro(m *macro) (ok bool) {
	l := new(p.lexerAt(m.name))
	l.Next()
	p.parsing, m.parsed, m.verbatim = p.parsing[:0], true, true
	t := l.Next()
	if m.isFunction = t.Kind == lex.LParen && t.Flags&lex.SpaceBefore == 0; m.isFunction {
		var buf [16]uint32
		var hidden []uint32
		hidden, ok = p.parseParameters(m, l, buf[:0])
		ok = ok && p.parseBody(m, l, l.Next())
		for i, param := range p.parsing[:m.params] {
			p.Names.Entry(param.Ident()).Macro = hidden[i]
		}
	} else {
		ok = p.parseBody(m, l, t)
	}
	p.store(m)
	return ok
}

// parseParameters marks each parameter in the name table, and returns the macros that this hid.
func (p *Preprocessor) parseParameters(m *macro, l *lex.Lexer, hidden []uint32) (_ []uint32, ok bool) {
	for {
		t := l.Next()
		if t.Kind == lex.RParen && m.params == 0 {
			return hidden, true
		}
		if m.variadic = t.Kind == lex.Ellipsis; m.variadic {
			t.Kind, t.Val = lex.Identifier, uint32(p.words.vaArgs)
		}
		if t.Kind != lex.Identifier {
			p.Diags.Errorf(t.Pos, "expected a macro parameter name")
			return hidden, false
		}
		entry := p.Names.Entry(t.Ident())
		if entry.Macro >= parameterMark {
			p.Diags.Errorf(t.Pos, "duplicate macro parameter '%s'", p.Spelling(t))
			return hidden, false
		}
		hidden, entry.Macro = append(hidden, entry.Macro), parameterMark+m.params
		t.Flags = 0
		p.parsing = append(p.parsing, t)
		m.params++

		if t = l.Next(); t.Kind == lex.Ellipsis && !m.variadic {
			m.variadic, t = true, l.Next()
		}
		if t.Kind == lex.RParen {
			return hidden, true
		}
		if t.Kind != lex.Comma || m.variadic {
			p.Diags.Errorf(t.Pos, "expected ')' to end the macro parameter list")
			return hidden, false
		}
	}
}

// parseBody reads a replacement list that starts with t.
func (p *Preprocessor) parseBody(m *macro, l *lex.Lexer, t lex.Token) (ok bool) {
	for t.Flags &^= spacing; t.Kind != lex.Newline; t = l.Next() {
		switch {
		case t.Kind == lex.HashHash:
			t.Kind, m.verbatim = lex.Paste, false
		case !m.isFunction:
		case t.Kind == lex.Hash:
			t.Kind, m.verbatim = lex.Stringify, false
		case t.Kind != lex.Identifier:
		case t.Ident() == p.words.vaOpt && m.variadic:
			t.Kind, m.verbatim = lex.VaOpt, false
		default:
			if mark := p.Names.Entry(t.Ident()).Macro; mark >= parameterMark {
				t.Kind, t.Val, m.verbatim = lex.Parameter, mark-parameterMark, false
			}
		}
		p.parsing = dense.Append(p.parsing, t)
	}
	body := p.parsing[m.params:]
	if !m.verbatim && !p.checkOperators(body) {
		return false
	}
	m.length = uint32(len(body))
	return true
}

// checkOperators checks the uses of #, ## and __VA_OPT__. It sets the Val of
// the last to the number of tokens between its parentheses.
func (p *Preprocessor) checkOperators(body []lex.Token) bool {
	for i := range body {
		switch t, rest := &body[i], body[i+1:]; t.Kind {
		case lex.Paste:
			if i == 0 || len(rest) == 0 {
				p.Diags.Errorf(t.Pos, "'##' cannot appear at either end of a macro expansion")
				return false
			}
		case lex.Stringify:
			if len(rest) > 0 && (rest[0].Kind == lex.Parameter || rest[0].Kind == lex.VaOpt) {
				break
			}
			if !p.Lang.Assembler {
				p.Diags.Errorf(t.Pos, "'#' is not followed by a macro parameter")
				return false
			}
			t.Kind = lex.Hash
		case lex.VaOpt:
			end := closingParen(rest)
			if end < 0 || slices.ContainsFunc(rest[:end], func(t lex.Token) bool { return t.Kind == lex.VaOpt }) {
				p.Diags.Errorf(t.Pos, "__VA_OPT__ needs a parenthesized operand with no other __VA_OPT__ in it")
				return false
			}
			if t.Val = uint32(end - 1); !p.checkOperators(rest[1:end]) {
				return false
			}
		}
	}
	return true
}

// closingParen returns the index of the match of the parenthesis that opens tokens, or -1.
func closingParen(tokens []lex.Token) int {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.Kind == lex.LParen:
			depth++
		case depth == 0:
			return -1
		case t.Kind == lex.RParen:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// definition returns the #define line of a macro, as gcc's -dM writes it.
func (p *Preprocessor) definition(id lex.Ident) string {
	m := &p.macros[p.Names.Entry(id).Macro]
	p.ensureParsed(m)
	text := append([]byte("#define "), p.Names.Name(id)...)
	params := p.parameters(m)
	if m.isFunction {
		text = append(text, '(')
		for i, param := range params {
			if i > 0 {
				text = append(text, ',')
			}
			if param.Ident() != p.words.vaArgs {
				text = append(text, p.Spelling(param)...)
			}
		}
		if m.variadic {
			text = append(text, "..."...)
		}
		text = append(text, ')')
	}
	text = append(text, ' ')
	for _, t := range p.body(m) {
		switch t.Kind {
		case lex.Parameter:
			t.Kind, t.Val = lex.Identifier, params[t.Val].Val
		case lex.VaOpt:
			t.Kind, t.Val = lex.Identifier, uint32(p.words.vaOpt)
		case lex.Stringify:
			t.Kind = lex.Hash
		case lex.Paste:
			t.Kind, t.Flags = lex.HashHash, t.Flags|lex.SpaceBefore
		}
		if t.Flags&lex.SpaceBefore != 0 {
			text = append(text, ' ')
		}
		text = append(text, p.Spelling(t)...)
	}
	return string(text)
}
