// From finished functions to an object.

package compile

import (
	"cmp"
	"errors"
	"slices"

	"lucc/internal/asm"
	"lucc/internal/opt/ipo"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// CodeOptions say how code and data are laid out and described.
type CodeOptions struct {
	FunctionSections bool   // each function gets its own section
	DataSections     bool   // each variable does
	NoUnwindTables   bool   // frames are not described
	Ident            string // names the compiler in the .comment section
}

type output struct{ unit *asm.Unit }

func (o *output) start(options *Options) {
	kind := asm.ObjectOutput
	if options.Assembly {
		kind = asm.TextOutput
	}
	o.unit = asm.NewUnit(isa.Target{}, kind)
}

type code = asm.Piece

type generator struct{}

func (g *generator) start(*output) {}

func (g *generator) function(w *worker, u *unit, _ *ir.Func) {
	w.report(u.Sym.Pos, "generating code is not implemented yet")
}

func (w *worker) configure() {}

// usedSymbols returns what the object defines or refers to: the module's
// symbols in source order, then those that passes made, in order of first use.
func (c *Compilation) usedSymbols() []*ir.Symbol {
	var used []*ir.Symbol
	ipo.Reach(c.module, c.isRoot, func(sym *ir.Symbol, refer func(*ir.Symbol)) {
		used = append(used, sym)
		if u := c.unitOf(sym); u != nil {
			for _, target := range u.references {
				refer(target)
			}
		}
	})
	slices.SortStableFunc(used, func(a, b *ir.Symbol) int { return cmp.Compare(uint(a.Index), uint(b.Index)) })
	return used
}

// pieces returns the parts of the object in order.
func (c *Compilation) pieces() []asm.Piece {
	b := c.output.unit.NewBuffer()
	b.Begin(len(c.module.Symbols))
	b.SourceName(c.module.Name)
	for _, text := range c.module.Assembly {
		b.Section(asm.Text)
		b.Splice([]byte(text.Text), text.Pos)
	}
	pieces := []asm.Piece{b.Take()}

	b.Begin(len(c.module.Symbols) + 1)
	data := dataWriter{b, &c.options.Code}
	for _, sym := range c.usedSymbols() {
		if u := c.unitOf(sym); u != nil && sym.IsDefined() {
			pieces = append(pieces, u.code)
		}
		data.symbol(sym)
	}
	if ident := c.options.Code.Ident; ident != "" {
		b.Ident(ident)
	}
	b.Section(b.Unit().Section(asm.ConventionalSection(".note.GNU-stack")))
	return append(pieces, b.Take())
}

func (c *Compilation) assemble(*Result) error {
	c.pieces()
	return errors.New("writing objects is not implemented yet")
}
