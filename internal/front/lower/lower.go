// Package lower turns a checked translation unit into IR.
//
// Symbols and data are made at once. Bodies are made on demand, by any number
// of goroutines, so one that nothing reaches costs nothing and none need be
// kept. A body takes one walk over its tree, in time linear in its size.
//
// Every later phase pays for each instruction, so the walk emits few: member
// offsets fold into accesses, conditions become branches without ever being
// numbers, and code that cannot be reached is left out at every level.
package lower

import (
	"sync"
	"sync/atomic"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/machine"
	"lucc/ir"
)

// A Program is a unit with its symbols and data lowered.
type Program struct {
	// Module has an empty Body for each function that is yet to be lowered.
	Module *ir.Module

	unit    *ast.Unit
	diags   *diag.Sink
	options Options
	layout  *machine.Layout
	scalars [ast.KindFunc + 1]ir.Type // for the kinds that have just one

	entityOf []uint32 // by Decl, an index in entities
	entities []entity
	bodies   []ast.Decl // by the index of a symbol
	pending  ir.Func    // the Body of those in bodies
	strings  []atomic.Pointer[ir.Symbol]
	labels   map[labelKey]*ir.Symbol
	messages sync.Map // from the text of a check's report to its symbol

	// shared says that loaders may be running, so that Module must not change.
	shared bool
}

// New lowers the symbols and data of a unit that has no errors. It and the
// loaders report what they cannot lower to diags.
func New(name string, unit *ast.Unit, diags *diag.Sink, options Options) *Program {
	if options.Features == 0 {
		options.Features = options.Target.BaseFeatures()
	}
	p := &Program{
		Module:   ir.NewModule(name),
		unit:     unit,
		diags:    diags,
		options:  options,
		layout:   options.Target.Layout(),
		entityOf: make([]uint32, unit.NumDecls()),
		entities: make([]entity, 1, 1+len(unit.Globals)),
		strings:  make([]atomic.Pointer[ir.Symbol], unit.NumStrings()),
		labels:   map[labelKey]*ir.Symbol{},
	}
	p.Module.Files = diags.Files
	p.describeScalars()
	p.declareSymbols()
	p.defineData()
	for _, asm := range unit.FileAsm {
		p.Module.Assembly = append(p.Module.Assembly, ir.Assembly{Text: asm.Text, Pos: asm.Pos, Basic: true, Volatile: true})
	}
	p.describe()
	return p
}

// Loaders returns a function that makes loaders, one for each goroutine. A
// loader lowers the body of a symbol into a function, whose storage it reuses.
// The private data that a body needs stays outside Module.Symbols.
func (p *Program) Loaders() func() func(sym *ir.Symbol, into *ir.Func) {
	p.shared = true
	return func() func(*ir.Symbol, *ir.Func) { return newLowerer(p).function }
}

// LowerAll lowers every body that other modules can reach, and drops the rest.
func (p *Program) LowerAll() {
	m := p.Module
	seen := map[*ir.Symbol]bool{}
	var queue []*ir.Symbol
	reach := func(sym *ir.Symbol) {
		if sym != nil && !seen[sym] {
			seen[sym] = true
			queue = append(queue, sym)
		}
	}
	for _, sym := range m.Symbols {
		if sym.IsDefined() && (!sym.IsLocal() || sym.Has(ir.Used|ir.Constructor|ir.Destructor)) {
			reach(sym)
		}
	}
	l := newLowerer(p)
	var work ir.Func
	for ; len(queue) > 0; queue = queue[1:] {
		sym := queue[0]
		reach(sym.Alias)
		if sym.Data != nil {
			for _, reloc := range sym.Data.Relocs {
				reach(reloc.Target)
			}
		}
		if sym.Body == &p.pending {
			l.function(sym, &work)
			sym.Body = new(ir.Func)
			sym.Body.CopyFrom(&work)
			for used := range work.Symbols() {
				reach(used)
			}
		}
	}
	for _, sym := range m.Symbols {
		if !seen[sym] {
			sym.Body, sym.Data, sym.Alias = nil, nil, nil
		}
	}
}

func (p *Program) describeScalars() {
	u := p.unit
	for kind := ast.KindBool; kind <= ast.KindUInt128; kind++ {
		p.scalars[kind] = ir.IntOfSize(u.Size(predeclared(kind)))
	}
	for kind := ast.KindFloat16; kind <= ast.KindFloat128; kind++ {
		p.scalars[kind] = ir.F16 + ir.Type(u.Format(predeclared(kind))-ast.Binary16)
	}
	p.scalars[ast.KindPointer], p.scalars[ast.KindNullptr] = ir.Ptr, ir.Ptr
}

// predeclared returns the one type of a basic kind.
func predeclared(kind ast.Kind) ast.Type { return ast.Void * ast.Type(kind) }
