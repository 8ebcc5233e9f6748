// Debug information for an object as a whole, and for its global variables.
//
// The first piece opens the compilation unit, each function's piece adds its own
// entry, and the last piece closes the unit. So functions are described in
// parallel, and one that is dropped leaves nothing behind.

package back

import (
	"lucc/internal/asm"
	"lucc/internal/dwarf"
	"lucc/internal/source"
	"lucc/ir"
)

// A debugUnit is the part of the debug information that workers share.
type debugUnit struct {
	*dwarf.Unit
	*ir.Debug
	sources      *source.Table
	anchors      dwarf.Anchors
	info, ranges asm.Section
	functionAt   map[ir.Pos]int // by the position of a symbol, an index in Functions
	framesOnly   bool           // call frames are described for debuggers alone
}

// codeList is the subsection of .debug_rnglists that lists all the unit's code.
const codeList = 1

// StartDebug prepares for debug information, if the module has any. It must
// come before any function is compiled.
func (u *Unit) StartDebug(m *ir.Module) {
	if m.Debug == nil {
		return
	}
	anchor := func(name string) dwarf.Ref { return dwarf.Ref(u.Asm.Symbol(".Ldebug." + name)) }
	d := &debugUnit{
		Debug:   m.Debug,
		sources: m.Files,
		anchors: dwarf.Anchors{
			Abbreviations: anchor("abbrev"), Lines: anchor("line"),
			Info: anchor("info"), InfoEnd: anchor("info.end"), Ranges: anchor("ranges"), RangesEnd: anchor("ranges.end"),
			Code: anchor("code"),
		},
		info:       u.Asm.Section(asm.ConventionalSection(".debug_info")),
		ranges:     u.Asm.Section(asm.ConventionalSection(".debug_rnglists")),
		functionAt: make(map[ir.Pos]int, len(m.Debug.Functions)),
		framesOnly: u.NoUnwindTables,
	}
	d.Unit = dwarf.NewUnit(m, d.anchors)
	for i := range d.Functions {
		d.functionAt[d.Functions[i].Pos] = i
	}
	u.debug, u.NoUnwindTables = d, false
}

// OpenDebug emits the start of each debug section, ahead of all functions.
func (u *Unit) OpenDebug(out *asm.Buffer) {
	d := u.debug
	if d == nil {
		return
	}
	if d.framesOnly {
		out.FramesForDebuggers()
	}
	for number, file := range d.Files {
		out.LineFile(uint32(number), file.Directory, file.Name)
	}
	open := func(section asm.Section, start dwarf.Ref, contents *dwarf.Table) {
		out.Section(section)
		out.Define(asm.Symbol(start))
		out.Table(contents)
	}
	open(d.info, d.anchors.Info, &d.Info)
	open(d.ranges, d.anchors.Ranges, &d.Ranges)
	out.Subsection(codeList)
	out.Define(asm.Symbol(d.anchors.Code))
	open(u.Asm.Section(asm.ConventionalSection(".debug_abbrev")), d.anchors.Abbreviations, &d.Abbreviations)
	open(u.Asm.Section(asm.ConventionalSection(".debug_line")), d.anchors.Lines, &dwarf.Table{})
}

// CloseDebug emits the end of each debug section, after all functions. It first
// describes the variables at file scope that are among the object's symbols.
func (u *Unit) CloseDebug(out *asm.Buffer, symbols []*ir.Symbol) {
	d := u.debug
	if d == nil {
		return
	}
	present := make(map[*ir.Symbol]bool)
	for _, sym := range symbols {
		if sym.Kind == ir.Variable && sym.Linkage != ir.Private {
			present[sym] = true
		}
	}
	writer := d.NewWriter()
	for _, id := range d.Globals {
		switch sym := d.Variables[id].Symbol; {
		case !present[sym]:
		case sym.IsDefined():
			writer.Global(id, u.staticLocation(sym))
		default:
			writer.Global(id, dwarf.Location{})
		}
	}
	writer.EndUnit()
	d.emit(out, writer)
	out.Define(asm.Symbol(d.anchors.RangesEnd))
	out.Section(d.info)
	out.Define(asm.Symbol(d.anchors.InfoEnd))
}

// emit emits what a writer holds, and ends in the list of code.
func (d *debugUnit) emit(out *asm.Buffer, writer *dwarf.Writer) {
	out.Section(d.info)
	out.Table(&writer.Info)
	out.Section(d.ranges)
	out.Table(&writer.Ranges)
	out.Subsection(codeList)
	out.Table(&writer.Code)
}

func (u *Unit) staticLocation(sym *ir.Symbol) dwarf.Location {
	return dwarf.Location{Symbol: dwarf.Ref(u.Asm.Symbol(sym.Name)), ThreadLocal: sym.TLS != ir.NotThreadLocal}
}
