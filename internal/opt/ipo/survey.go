// The survey: which functions are in use, who calls them, and what the
// program does with the address of each symbol.
//
// Cost: linear in the operands of the live functions.

package ipo

import (
	"cmp"
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// A use is a set of things that the program does with a symbol's address.
type use uint8

const (
	written use = 1 << iota
	escaped     // anything but a call, or a plain access at some offset
)

// Survey finds the live functions and their callers, and frees the bodies of the others.
func (p *Program) Survey() {
	p.uses = dense.Zeroed(p.uses, len(p.module.Symbols))
	for _, fn := range p.functions {
		if fn != nil {
			fn.calls = fn.calls[:0]
		}
	}
	live := make([]bool, len(p.module.Symbols))
	p.Live = p.Live[:0]
	search := NewSearch(p.module, IsRoot)
	for sym := range search.Pending() {
		if IsRoot(sym) || !sym.IsLocal() {
			p.note(sym, escaped)
		}
		p.note(sym.Alias, escaped)
		if sym.Data != nil {
			for _, reloc := range sym.Data.Relocs {
				p.note(reloc.Target, escaped)
			}
		}
		if fn := p.Function(sym); fn != nil && fn.Body != nil {
			live[sym.Index] = true
			p.Live = append(p.Live, fn)
			for target := range fn.Body.Symbols() {
				search.Add(target)
			}
			p.surveyBody(fn)
		}
	}
	slices.SortFunc(p.Live, func(a, b *Function) int { return cmp.Compare(a.Sym.Index, b.Sym.Index) })
	for i, fn := range p.functions {
		if fn != nil {
			fn.addressTaken = p.uses[i] != 0
			if !live[i] {
				fn.Body = nil
			}
		}
	}
}

func (p *Program) note(sym *ir.Symbol, how use) {
	if sym != nil && isIn(p.module, sym) {
		p.uses[sym.Index] |= how
	}
}

func (p *Program) surveyBody(fn *Function) {
	f := fn.Body
	// In a compact body only a phi precedes its operands, so one walk finds
	// the symbol under each PtrAdd in time for all users but those.
	p.roots = dense.Sized(p.roots, f.NumValues())
	root := func(v ir.Value) *ir.Symbol {
		if f.Op(v) == ir.PtrAdd {
			return p.roots[v]
		}
		return f.Symbol(v)
	}
	for v := range f.Values() {
		if f.Op(v) == ir.PtrAdd {
			p.roots[v] = root(f.Arg(v, 0))
		}
	}
	for v := range f.Values() {
		for i, arg := range f.Args(v) {
			sym := root(arg)
			if sym == nil {
				continue
			}
			if callee := p.Function(f.Symbol(arg)); callee != nil && i == 0 && f.Op(v) == ir.Call {
				callee.calls = append(callee.calls, site{fn, v})
			} else if sym.Kind == ir.Function {
				p.note(sym, escaped)
			} else {
				p.note(sym, useOf(f, v, i))
			}
		}
	}
}

// useOf tells what v does with the address that is its operand i.
func useOf(f *ir.Func, v ir.Value, i int) use {
	switch op := f.Op(v); {
	case op == ir.PtrAdd:
		return 0
	case !f.Flags(v).IsPlain():
		return escaped
	case op == ir.Load, (op == ir.Copy || op == ir.Move) && i == 1:
		return 0
	case i == 0 && (op == ir.Store || op == ir.Copy || op == ir.Move || op == ir.Fill):
		return written
	}
	return escaped
}

// maxConstantZeros bounds a variable of zeros that becomes read-only, and so takes room in the file.
const maxConstantZeros = 256

// MarkStatics records which static variables the survey saw no pointer to,
// and makes read-only those that nothing writes either.
func (p *Program) MarkStatics() {
	constants := map[*ir.Symbol]bool{}
	for _, fn := range p.Live {
		for sym := range fn.Body.Symbols() {
			if p.isUnexposed(sym) && !sym.Has(ir.ReadOnly|ir.Unexposed) && fn.Gate.Allow("private-static", sym.Pos) {
				sym.Attrs |= ir.Unexposed
				if p.uses[sym.Index] == 0 && fitsReadOnly(sym) {
					sym.Attrs |= ir.ReadOnly
					constants[sym] = true
					if fn.Gate.Recording() {
						fn.Gate.Describe("'%s' is never written, so it is a constant", sym.Name)
					}
				}
			}
			fn.Changed = fn.Changed || sym.Has(ir.Unexposed) && constants[sym]
		}
	}
}

func (p *Program) isUnexposed(sym *ir.Symbol) bool {
	return sym.Data != nil && isIn(p.module, sym) && p.uses[sym.Index]&escaped == 0 && sym.Section == ""
}

func fitsReadOnly(sym *ir.Symbol) bool {
	return sym.TLS == ir.NotThreadLocal && (len(sym.Data.Runs)+len(sym.Data.Relocs) > 0 || sym.Size <= maxConstantZeros)
}
