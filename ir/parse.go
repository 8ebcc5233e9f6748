// Parsing the text form: symbols and data. parse_body.go reads function bodies.

package ir

import (
	"slices"
	"text/scanner"
)

// Parse reads a module in the text form, and verifies it. The line that
// states the version may be left out, and so may the "@" of a function's header.
func Parse(name, text string) (m *Module, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *SyntaxError:
			m, err = nil, fault
		default:
			panic(fault)
		}
	}()
	p := parser{module: NewModule(name), symbols: map[string]*Symbol{}}
	p.start(name, text)
	for p.skipLines(); p.kind != scanner.EOF; p.endLine() {
		p.declaration()
	}
	for _, sym := range p.mentioned {
		if sym.Index < 0 {
			p.module.Add(sym)
		}
	}
	return p.module, p.module.Verify()
}

type parser struct {
	tokens
	module    *Module
	symbols   map[string]*Symbol
	mentioned []*Symbol // one that is never declared is external
}

func (p *parser) declaration() {
	if p.accept("version") {
		if version := p.integer(); version > TextVersion {
			p.fail("this file has version %d of the IR, and this lucc reads up to version %d", version, TextVersion)
		}
		return
	}
	if p.accept("asm") {
		p.module.Assembly = append(p.module.Assembly, Assembly{Text: p.quoted(), Basic: true, Volatile: true})
		return
	}
	kind := slices.Index(kindNames, p.text)
	if kind < 0 {
		p.unexpected("func, data, label or asm")
	}
	p.advance()
	sym := p.symbol()
	if sym.Index >= 0 {
		p.fail("%s is declared twice", symbolText(sym))
	}
	sym.Kind = SymbolKind(kind)
	if sym.Kind == Function && p.kind == '(' {
		p.function(sym)
	} else {
		p.properties(sym, nil)
	}
	if sym.Kind == Variable && p.accept("{") {
		sym.Data = p.data()
	}
	p.module.Add(sym)
}

func (p *parser) symbol() *Symbol {
	p.accept("@")
	var name string
	if p.kind == scanner.String {
		name = p.quoted()
	} else {
		name = p.word()
	}
	sym := p.symbols[name]
	if sym == nil {
		sym = NewSymbol(name, Function, External)
		p.symbols[name] = sym
		p.mentioned = append(p.mentioned, sym)
	}
	return sym
}

// properties reads the words after a symbol's name. A function's body, if there is one, takes its own.
func (p *parser) properties(sym *Symbol, body *Func) {
	for p.kind == scanner.Ident {
		word := p.advance()
		if p.accept("=") {
			p.property(word, sym, body)
		} else if i := slices.Index(linkageNames, word); i >= 0 {
			sym.Linkage = Linkage(i)
		} else if i := slices.Index(visibilityNames, word); i >= 0 {
			sym.Visibility = Visibility(i)
		} else if i := slices.Index(tlsNames, word); i >= 0 {
			sym.TLS = TLSModel(i)
		} else if i := slices.Index(attrNames, word); i >= 0 {
			sym.Attrs |= 1 << i
		} else if i := slices.Index(traitNames, word); i >= 0 && body != nil {
			body.Traits |= 1 << i
		} else {
			p.fail("unknown attribute %q", word)
		}
	}
	if sym.IsLocal() {
		sym.Attrs |= Direct
	}
}

func (p *parser) property(name string, sym *Symbol, body *Func) {
	switch {
	case name == "size":
		sym.Size = p.integer()
	case name == "align":
		sym.Align = p.integer()
	case name == "section":
		sym.Section = p.quoted()
	case name == "symver":
		sym.Version = p.quoted()
	case name == "init":
		sym.InitPriority = uint16(p.integer())
	case name == "fini":
		sym.FiniPriority = uint16(p.integer())
	case name == "alias":
		sym.Alias = p.symbol()
	case name == "features" && body != nil:
		body.Features = uint64(p.integer())
	default:
		p.fail("unknown setting %q", name)
	}
}

func (p *parser) data() *Data {
	data := &Data{}
	for p.skipLines(); !p.accept("}"); p.skipLines() {
		offset := p.integer()
		p.expect(":")
		if p.kind == scanner.String {
			data.Runs = append(data.Runs, Run{Offset: offset, Bytes: []byte(p.quoted())})
			continue
		}
		reloc := Reloc{Offset: offset, Size: p.typeName().Size(), Target: p.symbol()}
		if p.accept("minus") {
			reloc.Minus = p.symbol()
		}
		reloc.Addend = p.offset()
		data.Relocs = append(data.Relocs, reloc)
	}
	return data
}

// parameters reads a parenthesized list; item reads the start of each one and returns its type.
func (p *parser) parameters(sig *Signature, item func() Type) {
	p.expect("(")
	for range p.list(")") {
		if p.accept("...") {
			sig.Variadic, sig.Named = true, len(sig.Params)
			continue
		}
		param := Parameter{Type: item()}
		if role := slices.Index(roleNames, p.text); role > 0 {
			param.Role = Role(role)
			p.advance()
			p.expect("(")
			param.Size = p.integer()
			p.expect(",")
			param.Align = p.integer()
			p.expect(")")
		}
		param.Restrict = p.accept("restrict")
		sig.Params = append(sig.Params, param)
	}
}

// results reads no type, one, or several in parentheses.
func (p *parser) results() []Type {
	var results []Type
	if p.accept("(") {
		for range p.list(")") {
			results = append(results, p.typeName())
		}
	} else if _, ok := typeNamed(p.text); ok && !p.accept("void") {
		results = append(results, p.typeName())
	}
	return results
}
