// The tables that describe code: call frames and source lines.
//
// Directives are noted with their positions as they arrive. Once layout has
// turned those into addresses, package dwarf encodes the tables.

package asm

import (
	"debug/elf"
	"slices"

	"lucc/internal/dwarf"
)

// A frameStep is a call-frame directive.
type frameStep struct {
	position
	op       dwarf.FrameOp
	register uint32 // or, with Personality and LSDA, a Symbol
	operand  int64
}

// A frameStart finds the StartProc of a frame.
type frameStart struct {
	section *section
	step    int
	origin  originID
}

// A lineRow is a row of the line table.
type lineRow struct {
	position
	file, line, column uint32
	discriminator      uint16
	flags              dwarf.LineFlags
}

// addFrameStep adds a directive. StartProc with an operand starts from no
// rules instead of the target's.
func (a *assembly) addFrameStep(op dwarf.FrameOp, register uint32, operand int64, pointer Symbol) {
	s := a.current
	switch {
	case op == dwarf.StartProc && s.inFrame:
		a.errorf(".cfi_startproc comes before the previous frame's .cfi_endproc")
	case op == dwarf.StartProc:
		a.frames = append(a.frames, frameStart{s, len(s.frameSteps), a.originID()})
	case !s.inFrame:
		a.errorf("a .cfi directive needs a .cfi_startproc before it in the same section")
		return
	case pointer != 0:
		register = uint32(pointer)
	}
	s.inFrame = op != dwarf.EndProc
	s.frameSteps = append(s.frameSteps, frameStep{s.here(), op, register, operand})
}

func (a *assembly) checkFramesClosed() {
	for _, frame := range slices.Backward(a.frames) {
		if frame.section.inFrame {
			frame.section.inFrame = false
			a.errorAt(frame.origin, ".cfi_startproc has no .cfi_endproc")
		}
	}
}

func (a *assembly) addFrameTables() {
	if a.ehFrame && len(a.frames) > 0 {
		a.addFrameTable(SectionSpec{Name: ".eh_frame", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC}, false)
	}
	if a.debugFrame && len(a.frames) > 0 {
		a.addFrameTable(ConventionalSection(".debug_frame"), true)
	}
}

func (a *assembly) addFrameTable(spec SectionSpec, debug bool) {
	out := a.section(spec)
	out.log2Align = max(out.log2Align, 3)
	table := dwarf.FrameTable{
		Rules: a.target.FrameRules(), Debug: debug, Section: dwarf.Ref(a.labelAt(out, out.here())),
	}
	table.Data, table.Patches = make([]byte, 0, 64*len(a.frames)), make([]dwarf.Patch, 0, len(a.frames))
	var frame dwarf.Frame
	for _, start := range a.frames {
		frame = dwarf.Frame{Directives: frame.Directives[:0], ReturnColumn: table.Rules.ReturnColumn}
		steps := start.section.frameSteps[start.step:]
		if steps[0].operand == 0 {
			frame.Directives = append(frame.Directives, table.Rules.Entry...)
		}
		frame.Start = dwarf.Ref(a.labelAt(start.section, steps[0].position))
		start.section.readFrame(&frame, steps)
		table.Add(&frame)
	}
	table.Finish()
	out.appendTable(table.Table)
}

// readFrame fills in a frame from its steps, the first of which is StartProc.
func (s *section) readFrame(frame *dwarf.Frame, steps []frameStep) {
	start := s.address(steps[0].position)
	for _, step := range steps[1:] {
		at := s.address(step.position) - start
		pointer := dwarf.Pointer{Ref: dwarf.Ref(step.register), Encoding: dwarf.PointerEncoding(step.operand)}
		switch step.op {
		case dwarf.EndProc:
			frame.Size = at
			return
		case dwarf.ReturnColumn:
			frame.ReturnColumn = step.register
		case dwarf.SignalFrame:
			frame.Signal = true
		case dwarf.Personality:
			frame.Personality = pointer
		case dwarf.LSDA:
			frame.LSDA = pointer
		default:
			directive := dwarf.FrameDirective{Op: step.op, Register: step.register, Operand: step.operand, At: at}
			frame.Directives = append(frame.Directives, directive)
		}
	}
}

func (s *section) appendTable(table dwarf.Table) {
	start := s.here()
	s.references = slices.Grow(s.references, len(table.Patches))
	for _, patch := range table.Patches {
		r := reference{position: start, field: Field{Size: patch.Size}, symbol: Symbol(patch.Ref), addend: patch.Addend}
		r.offset += patch.Offset
		if patch.Relative {
			r.field.Use = PCRelative
		}
		s.references = append(s.references, r)
	}
	if len(s.data) > 0 {
		table.Data = append(s.data, table.Data...)
	}
	s.data = table.Data
}

func (a *assembly) addRow(row lineRow) {
	row.position = a.current.here()
	a.current.rows = append(a.current.rows, row)
}

func (a *assembly) addLineTable() {
	if len(a.lineFiles) == 0 {
		return
	}
	rows := 0
	for _, s := range a.sections[1:] {
		rows += len(s.rows)
	}
	out := a.section(ConventionalSection(".debug_line"))
	if rows == 0 && len(out.data) > 0 {
		return // the source has its own table
	}
	if a.lineFiles[0].Name == "" && len(a.lineFiles) > 1 {
		a.lineFiles[0].Name = a.lineFiles[1].Name // before DWARF 5, files counted from 1
	}

	var table dwarf.LineTable
	table.Data = make([]byte, 0, 6*rows)
	table.Begin(a.lineFiles)
	for _, s := range a.sections[1:] {
		if len(s.rows) == 0 || !s.isCode() {
			continue
		}
		start := dwarf.Ref(a.labelAt(s, s.rows[0].position))
		for _, row := range s.rows {
			table.Add(dwarf.Row{
				Address: s.address(row.position), File: row.file, Line: row.line, Column: row.column,
				Discriminator: uint32(row.discriminator), Flags: row.flags,
			}, start)
		}
		table.EndSequence(s.address(s.here()))
	}
	table.Finish()
	out.appendTable(table.Table)
}
