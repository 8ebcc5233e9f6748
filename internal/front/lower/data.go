// Static data: initial values, string literals and the addresses of labels.

package lower

import (
	"bytes"
	"slices"
	"strconv"

	"lucc/internal/front/ast"
	"lucc/ir"
)

func (p *Program) defineData() {
	u := p.unit
	for _, d := range u.Globals {
		if n := u.Decl(d); n.Kind == ast.DeclVar && n.Is(ast.Defined) && p.entityOf[d] != 0 {
			p.entity(d).sym.Data = p.data(u.Data(d))
		}
	}
	for _, d := range u.Globals {
		if !u.Decl(d).Is(ast.Defined|ast.InlineOnly|ast.WeakRef) && p.entityOf[d] != 0 {
			p.checkAlias(d)
		}
	}
}

// data translates an image, whose bytes it shares.
func (p *Program) data(image *ast.Data) *ir.Data {
	if image == nil {
		return &ir.Data{}
	}
	data := &ir.Data{Runs: make([]ir.Run, len(image.Runs)), Relocs: make([]ir.Reloc, len(image.Relocs))}
	for i, run := range image.Runs {
		data.Runs[i] = ir.Run(run)
	}
	for i, from := range image.Relocs {
		reloc := ir.Reloc{Offset: from.Offset, Size: int64(from.Size), Addend: from.Addend}
		switch from.Base {
		case ast.BaseDecl:
			reloc.Target = p.entity(from.Decl).sym
		case ast.BaseString:
			reloc.Target = p.stringSymbol(from.Str, int(from.CharSize))
		case ast.BaseLabelDiff:
			reloc.Target, reloc.Minus = p.labelSymbol(from.Decl, from.Label), p.labelSymbol(from.Decl, from.Minus)
		default:
			reloc.Target = p.labelSymbol(from.Decl, from.Label)
		}
		data.Relocs[i] = reloc
	}
	return data
}

// addConstant finishes a private, read-only symbol. Its number, with its prefix, must be unique.
func (p *Program) addConstant(sym *ir.Symbol, prefix string, number int) {
	var buffer [32]byte
	sym.Name = string(strconv.AppendInt(append(buffer[:0], prefix...), int64(number), 10))
	sym.Kind, sym.Linkage = ir.Variable, ir.Private
	sym.Attrs |= ir.Direct | ir.ReadOnly
	if sym.Index = -1; !p.shared {
		p.Module.Add(sym)
	}
}

// stringSymbol returns the symbol of a literal, which loaders may race to make.
func (p *Program) stringSymbol(s ast.String, charSize int) *ir.Symbol {
	if sym := p.strings[s].Load(); sym != nil {
		return sym
	}
	text := p.unit.StringBytes(s)
	literal := new(struct { // one allocation for three objects
		sym  ir.Symbol
		data ir.Data
		runs [1]ir.Run
	})
	literal.runs[0].Bytes = text
	literal.data.Runs = literal.runs[:]
	literal.sym = ir.Symbol{Size: int64(len(text)), Align: int64(charSize), Attrs: ir.Mergeable, Data: &literal.data}
	if endsAtFirstZero(text, charSize) {
		literal.sym.Attrs |= ir.CString
	}
	p.addConstant(&literal.sym, ".Lstr.", int(s))
	if p.shared {
		literal.sym.Index = len(p.Module.Symbols) + int(s) // unique, so that later phases can cache by it
	}
	p.strings[s].CompareAndSwap(nil, &literal.sym)
	return p.strings[s].Load()
}

func endsAtFirstZero(text []byte, charSize int) bool {
	body := text[:len(text)-charSize]
	if charSize == 1 {
		return bytes.IndexByte(body, 0) < 0
	}
	for char := range slices.Chunk(body, charSize) {
		if bytes.Equal(char, text[len(body):]) {
			return false
		}
	}
	return true
}

type labelKey struct {
	function ast.Decl
	label    ast.Label
}

// labelSymbol returns the symbol of a label. All are made before any body is lowered.
func (p *Program) labelSymbol(function ast.Decl, label ast.Label) *ir.Symbol {
	key := labelKey{function, label}
	sym := p.labels[key]
	if sym == nil {
		sym = ir.NewSymbol(".Llabel."+strconv.Itoa(len(p.labels)), ir.Label, ir.Private)
		p.labels[key] = sym
		p.Module.Add(sym)
	}
	return sym
}
