// #pragma and _Pragma.

package pp

import (
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// pragmaOperator is expand for _Pragma. Within an argument it waits for the
// rescan, so that the pragma acts where the argument ends up.
func (p *Preprocessor) pragmaOperator(name lex.Token) bool {
	if p.argumentDepth > 0 || p.lexer.InDirective || !p.descend(name.Pos) {
		return false
	}
	left, operand, right := p.expanded(), p.expanded(), p.expanded()
	p.argumentDepth--
	if left.Kind != lex.LParen || operand.Kind != lex.String || right.Kind != lex.RParen {
		p.Diags.Errorf(name.Pos, "_Pragma takes a parenthesized string literal")
		return true
	}
	_, text, _ := strings.Cut(p.Spelling(operand), `"`)
	text = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text[:len(text)-1])
	l := p.lexerAt(p.spell(text))
	p.pragma(name.Pos, &l)
	return true
}

// pragma reads a pragma to the end of l's line, and obeys it or passes it on.
func (p *Preprocessor) pragma(pos source.Pos, l *lex.Lexer) {
	tokens := restOfLine(l, append(p.borrow(), lex.Token{Kind: lex.Pragma, Pos: pos}))
	l.InDirective = false
	for i := range tokens {
		if tokens[i].Flags = tokens[i].Flags&^lex.LineStart | lex.NoExpand; l != &p.lexer {
			tokens[i].Pos = pos
		}
	}
	name, operands := "", tokens[1:]
	if len(operands) > 0 {
		name, operands = p.Spelling(operands[0]), operands[1:]
	}
	if (name == "GCC" || name == "STDC") && len(operands) > 0 {
		name, operands = name+" "+p.Spelling(operands[0]), operands[1:]
	}
	if p.preprocessorPragma(pos, name, operands) {
		return
	}
	if p.output != nil || p.compilerPragma(pos, name, operands) {
		p.pushTokens(append(tokens, lex.Token{Kind: lex.PragmaEnd, Pos: tokens[len(tokens)-1].Pos}))
	}
}

// preprocessorPragma obeys the pragmas that -E consumes, and reports whether this is one.
func (p *Preprocessor) preprocessorPragma(pos source.Pos, name string, operands []lex.Token) bool {
	switch name {
	case "once":
		p.includeOnlyOnce(p.file().header)
	case "push_macro", "pop_macro":
		p.saveOrRestore(pos, name, operands)
	case "GCC poison":
		for _, t := range operands {
			if t.Kind == lex.Identifier {
				p.defineBuiltin(t.Ident(), poisoned)
			}
		}
	case "GCC system_header":
		if len(p.open) > 1 && len(p.contexts) == 0 {
			p.file().system = true
			p.markLine(p.Files.Location(p.lexer.Pos()).Line+1, "")
		}
	case "GCC warning":
		p.Diags.Warnf(diag.Unnamed, pos, "%s", p.stringOperand(operands))
	case "GCC error":
		p.Diags.Errorf(pos, "%s", p.stringOperand(operands))
	case "GCC dependency":
	case "GCC diagnostic":
		p.diagnosticPragma(pos, operands)
		return p.output == nil // the compiler of -E's output needs it too
	default:
		return false
	}
	return true
}

// compilerPragma reports whether the parser must see a pragma.
func (p *Preprocessor) compilerPragma(pos source.Pos, name string, operands []lex.Token) bool {
	switch name {
	case "pack", "weak", "redefine_extname", "scalar_storage_order",
		"GCC visibility", "GCC optimize", "GCC target", "GCC push_options", "GCC pop_options", "GCC reset_options",
		"GCC unroll", "GCC ivdep", "GCC novector",
		"STDC FENV_ACCESS", "STDC FP_CONTRACT", "STDC CX_LIMITED_RANGE", "STDC FENV_ROUND":
		return true
	case "message":
		p.Diags.Notef(pos, "#pragma message: %s", p.stringOperand(p.expandAll(operands)))
	default:
		p.Diags.Warnf(diag.UnknownPragmas, pos, "ignoring '#pragma %s'", name)
	}
	return false
}

// expandAll replaces the macros in a pragma's operands.
func (p *Preprocessor) expandAll(tokens []lex.Token) []lex.Token {
	for i := range tokens {
		tokens[i].Flags &^= lex.NoExpand
	}
	c := call{raw: tokens, firstArgument: len(p.arguments)}
	p.arguments = append(p.arguments, argument{end: len(tokens)})
	expanded := p.expandedArgument(&c, 0)
	p.arguments = p.arguments[:c.firstArgument]
	return expanded
}

// stringOperand joins the string literals among tokens.
func (p *Preprocessor) stringOperand(tokens []lex.Token) string {
	var text strings.Builder
	for _, t := range tokens {
		if t.Kind == lex.String {
			text.WriteString(p.unquote(t))
		}
	}
	return text.String()
}

func (p *Preprocessor) saveOrRestore(pos source.Pos, pragma string, operands []lex.Token) {
	name := p.stringOperand(operands)
	if name == "" {
		p.Diags.Errorf(pos, `expected #pragma %s("NAME")`, pragma)
		return
	}
	if p.pushed == nil {
		p.pushed = map[lex.Ident][]uint32{}
	}
	id := p.Names.Intern(name)
	entry, stack := p.Names.Entry(id), p.pushed[id]
	if pragma == "push_macro" {
		p.pushed[id] = append(stack, entry.Macro)
	} else if n := len(stack); n > 0 {
		entry.Macro, p.pushed[id] = stack[n-1], stack[:n-1]
	}
}

func (p *Preprocessor) diagnosticPragma(pos source.Pos, operands []lex.Token) {
	action := ""
	if len(operands) > 0 {
		action = p.Spelling(operands[0])
	}
	option := strings.TrimPrefix(p.stringOperand(operands), "-W")
	switch action {
	case "push":
		p.Diags.PushLevels()
	case "pop":
		p.Diags.PopLevels(p.lexer.Pos()) // in a macro, only after the arguments that it may have guarded
	case "ignored":
		p.Diags.SetLevel(pos, option, diag.Ignore)
	case "warning":
		p.Diags.SetLevel(pos, option, diag.Warn)
	case "error":
		p.Diags.SetLevel(pos, option, diag.Error)
	case "ignored_attributes":
	default:
		p.Diags.Warnf(diag.Pragmas, pos, "expected error, warning, ignored, push or pop after '#pragma GCC diagnostic'")
	}
}
