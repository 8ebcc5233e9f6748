// From finished functions to an object.

package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/target/amd64"
	"lucc/ir"
)

// CodeOptions say how code and data are laid out and described.
type CodeOptions struct {
	FunctionSections bool   // each function gets its own section
	DataSections     bool   // each variable does
	NoUnwindTables   bool   // frames are not described
	Ident            string // names the compiler in the .comment section

	PositionDependent bool // the code will be linked at a fixed, low address
	NoRedZone         bool // nothing is kept below the stack pointer
	NoPLT             bool // other modules' functions are called through the GOT
	ProbeStack        bool // the stack grows a page at a time, so it cannot skip a guard
	ProtectBranches   bool // the targets of indirect jumps and calls are marked
	ProtectReturns    bool // the object declares that it suits a shadow stack

	LoopThreads int // that independent loops run on; they need lucc's runtime if it is above 1
}

func newOutput(options *Options) *back.Unit {
	code := &options.Code
	return back.NewUnit(amd64.Target{}, back.Options{
		Text:              options.Assembly,
		Quick:             options.Level == O0,
		Verify:            options.Verify,
		MergeTails:        mergeTails.isEnabled(options),
		Smallest:          options.Level == Oz,
		PositionDependent: code.PositionDependent,
		FunctionSections:  code.FunctionSections,
		NoUnwindTables:    code.NoUnwindTables,
		NoRedZone:         code.NoRedZone,
		NoPLT:             code.NoPLT,
		ProbeStack:        code.ProbeStack,
		ProtectBranches:   code.ProtectBranches,
		ProtectReturns:    code.ProtectReturns,
	})
}

// generate runs the back end, which may add calls of library functions to f.
func (w *worker) generate(u *unit, f *ir.Func) {
	w.observe(backEnd, f)
	w.generateAs(u, f, u.Sym.Index)
}

// generateAs is generate for a piece of the object with that number.
func (w *worker) generateAs(u *unit, f *ir.Func, piece int) {
	w.reportForbiddenCalls(u, f)
	w.pass, w.phaseStart = backEnd, w.clock()
	code, err := w.generator.Function(w.module, f, piece)
	if failure, ok := errors.AsType[*back.Error](err); ok {
		w.report(failure.Pos, failure.Message)
	}
	u.code, u.references = code, slices.Collect(f.Symbols())
}

// endPhase charges the time since the last one to a phase of the back end.
func (w *worker) endPhase(name string) {
	id := backEnd
	if i := slices.IndexFunc(passes[backEnd:], func(p pass) bool { return p.name == name }); i >= 0 {
		id += passID(i)
	}
	w.charge(id, w.phaseStart)
	w.phaseStart = w.clock()
}

// reportForbiddenCalls reports the remaining calls of functions with an error or warning attribute.
func (w *worker) reportForbiddenCalls(u *unit, f *ir.Func) {
	found := false
	for sym := range f.Symbols() {
		found = found || sym.CallError != "" || sym.CallWarning != ""
	}
	for v := ir.Value(1); found && int(v) < f.NumValues(); v++ {
		if f.Op(v) != ir.Call || f.Callee(v) == nil {
			continue
		}
		const format = "call to '%s' declared with attribute %s: %s"
		switch callee, pos := f.Callee(v), f.Loc(v).Pos; {
		case callee.CallError != "":
			w.report(pos, fmt.Sprintf(format, callee.Name, "error", callee.CallError))
		case callee.CallWarning != "":
			u.warnings = append(u.warnings, &Error{pos, fmt.Sprintf(format, callee.Name, "warning", callee.CallWarning)})
		}
	}
}

// numExtraPieces counts the pieces that are numbered after the module's symbols: its start and its data.
const numExtraPieces = 2

// pieces returns the parts of the object in order.
func (c *compilation) pieces() []asm.Piece {
	b := c.output.Asm.NewBuffer()
	b.Begin(len(c.module.Symbols))
	b.SourceName(c.module.Name)
	for _, text := range c.module.Assembly {
		b.Section(asm.Text)
		b.Splice([]byte(text.Text), text.Pos)
	}
	c.output.OpenDebug(b)
	pieces := []asm.Piece{b.Take()}

	b.Begin(len(c.module.Symbols) + 1)
	data := dataWriter{b, &c.options.Code}
	slices.SortStableFunc(c.used, func(a, b *ir.Symbol) int { return cmp.Compare(uint(a.Index), uint(b.Index)) })
	for _, sym := range c.used {
		if u := c.unitOf(sym); u != nil && sym.IsDefined() {
			pieces = append(pieces, u.code)
			if u.variant != nil {
				pieces = append(pieces, *u.variant)
			}
		}
		data.symbol(sym)
	}
	if ident := c.options.Code.Ident; ident != "" {
		b.Ident(ident)
	}
	c.output.CloseDebug(b, c.used)
	c.output.EmitNotes(b)
	b.Section(b.Unit().Section(asm.ConventionalSection(".note.GNU-stack")))
	return append(pieces, b.Take())
}

func (c *compilation) assemble(result *Result) error {
	if c.options.Assembly {
		result.Text = c.output.Asm.Text(c.pieces())
		return nil
	}
	object, warnings, err := c.output.Asm.Object(c.pieces())
	if list, ok := errors.AsType[asm.ErrorList](err); ok {
		return assemblerErrors(list)
	}
	result.Object, result.Warnings = object, append(result.Warnings, assemblerErrors(warnings)...)
	return err
}

func assemblerErrors(faults []asm.Error) (list ErrorList) {
	for _, fault := range faults {
		list = append(list, &Error{Pos: fault.Pos, Message: fault.Message})
	}
	return list
}
