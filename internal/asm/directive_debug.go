// Directives for call frames and source lines.

package asm

import (
	"math"
	"slices"

	"lucc/internal/dwarf"
)

// frameOperands says what follows a .cfi directive.
type frameOperands uint8

const (
	takesNothing frameOperands = iota
	takesRegister
	takesNumber
	takesRegisterAndNumber
	takesRegisters
	takesBytes
	takesPointer
)

type frameSyntax struct {
	name     string
	operands frameOperands
}

var frameDirectives = [...]frameSyntax{
	dwarf.StartProc:       {"startproc", takesNothing},
	dwarf.EndProc:         {"endproc", takesNothing},
	dwarf.DefCFA:          {"def_cfa", takesRegisterAndNumber},
	dwarf.DefCFARegister:  {"def_cfa_register", takesRegister},
	dwarf.DefCFAOffset:    {"def_cfa_offset", takesNumber},
	dwarf.AdjustCFAOffset: {"adjust_cfa_offset", takesNumber},
	dwarf.Offset:          {"offset", takesRegisterAndNumber},
	dwarf.RelOffset:       {"rel_offset", takesRegisterAndNumber},
	dwarf.ValOffset:       {"val_offset", takesRegisterAndNumber},
	dwarf.Register:        {"register", takesRegisters},
	dwarf.Restore:         {"restore", takesRegister},
	dwarf.Undefined:       {"undefined", takesRegister},
	dwarf.SameValue:       {"same_value", takesRegister},
	dwarf.RememberState:   {"remember_state", takesNothing},
	dwarf.RestoreState:    {"restore_state", takesNothing},
	dwarf.Escape:          {"escape", takesBytes},
	dwarf.ReturnColumn:    {"return_column", takesRegister},
	dwarf.SignalFrame:     {"signal_frame", takesNothing},
	dwarf.Personality:     {"personality", takesPointer},
	dwarf.LSDA:            {"lsda", takesPointer},
}

func (p *parser) frameDirective(name string) {
	if name == "sections" {
		p.frameSections()
		return
	}
	index := slices.IndexFunc(frameDirectives[:], func(d frameSyntax) bool { return d.name == name })
	if index < 0 {
		p.Failf("unknown directive '.cfi_%s'", name)
		return
	}
	switch op := dwarf.FrameOp(index); frameDirectives[op].operands {
	case takesNothing:
		var simple int64
		if op == dwarf.StartProc && p.acceptWord("simple") {
			simple = 1
		}
		p.addFrameStep(op, 0, simple, 0)
	case takesRegister:
		p.forEachItem(func(int) { p.addFrameStep(op, p.frameRegister(), 0, 0) }, 0)
	case takesNumber:
		p.addFrameStep(op, 0, p.Number(), 0)
	case takesRegisterAndNumber:
		register := p.frameRegister()
		p.Expect(',')
		offset, unit := p.Number(), int64(p.target.FrameRules().DataAlign)
		if op != dwarf.DefCFA && offset%unit != 0 {
			p.Failf("the offset must be a multiple of %d", max(unit, -unit))
		}
		p.addFrameStep(op, register, offset, 0)
	case takesRegisters:
		register := p.frameRegister()
		p.Expect(',')
		p.addFrameStep(op, register, int64(p.frameRegister()), 0)
	case takesBytes:
		p.forEachItem(func(int) { p.addFrameStep(op, 0, p.Number(), 0) }, 0)
	case takesPointer:
		p.framePointer(op)
	}
}

func (p *parser) frameSections() {
	p.ehFrame, p.debugFrame = false, false
	p.forEachItem(func(int) {
		switch {
		case p.acceptWord(".eh_frame"):
			p.ehFrame = true
		case p.acceptWord(".debug_frame"):
			p.debugFrame = true
		default:
			p.Expected(".eh_frame or .debug_frame")
		}
	}, 0)
}

// frameRegister reads a register's name or its DWARF number.
func (p *parser) frameRegister() uint32 {
	start := p.rest
	p.Accept('%')
	if number, ok := p.target.DwarfRegister(p.Word()); ok {
		return uint32(number)
	}
	p.rest = start
	return uint32(p.numberIn("a register's number", 0, math.MaxUint16))
}

func (p *parser) framePointer(op dwarf.FrameOp) {
	encoding := dwarf.PointerEncoding(p.numberIn("an encoding", 0, math.MaxUint8))
	if encoding == dwarf.PointerOmitted {
		return
	}
	if encoding.Size() == 0 {
		p.Failf("the encoding %#x is not supported", encoding)
	}
	p.addFrameStep(op, 0, int64(encoding), p.symbolAfterComma())
}

func (p *parser) symbolAfterComma() Symbol {
	p.Expect(',')
	return p.symbol()
}

// maxLineFiles limits the numbers of source files, since their table is dense.
const maxLineFiles = 1 << 20

// fileDirective reads `"name"`, or `number ["directory"] "name" [md5 sum]`.
func (p *parser) fileDirective() {
	if p.Peek() == '"' {
		if name := p.stringConstant(); !slices.Contains(p.sourceNames, name) {
			p.sourceNames = append(p.sourceNames, name)
		}
		return
	}
	number := int(p.numberIn("a file's number", 0, maxLineFiles))
	file := dwarf.LineFile{Name: p.stringConstant()}
	if p.Peek() == '"' {
		file = dwarf.LineFile{Directory: file.Name, Name: p.stringConstant()}
	}
	if p.acceptWord("md5") {
		p.Word() // the sum is optional in the table, and left out
	}
	if missing := number + 1 - len(p.lineFiles); missing > 0 {
		p.lineFiles = append(p.lineFiles, make([]dwarf.LineFile, missing)...)
	}
	if old := p.lineFiles[number]; number > 0 && old.Name != "" && old != file {
		p.Failf("file %d is already '%s'", number, old.Name)
	}
	p.lineFiles[number] = file
}

var lineFlagNames = [...]struct {
	name string
	flag dwarf.LineFlags
}{{"basic_block", dwarf.BasicBlock}, {"prologue_end", dwarf.PrologueEnd}, {"epilogue_begin", dwarf.EpilogueBegin}}

// locDirective reads "file line [column] option...".
func (p *parser) locDirective() {
	number := func(what string) uint32 { return uint32(p.numberIn(what, 0, math.MaxUint32)) }
	row := lineRow{file: number("a file's number"), line: number("a line")}
	if int(row.file) >= len(p.lineFiles) {
		p.Failf("no .file has the number %d", row.file)
	}
	if isDigit(p.Peek()) {
		p.column = number("a column")
	}
	row.column = p.column
	view := p.nextView()
	for !p.AtEnd() {
		switch {
		case p.acceptWord("is_stmt"):
			p.notStatement = p.numberIn("is_stmt", 0, 1) == 0
		case p.acceptWord("discriminator"):
			row.discriminator = uint16(number("a discriminator"))
		case p.acceptWord("isa"):
			p.numberIn("isa", 0, 0)
		case p.acceptWord("view"):
			view = p.nameView(view)
		default:
			row.flags |= p.lineFlag()
		}
	}
	if p.notStatement {
		row.flags |= dwarf.NotStatement
	}
	p.current.view = view
	p.addRow(row)
}

func (p *parser) lineFlag() dwarf.LineFlags {
	for _, f := range &lineFlagNames {
		if p.acceptWord(f.name) {
			return f.flag
		}
	}
	p.Expected("an option of .loc")
	return 0
}

// nextView returns the view of a row added here: the number of rows before it
// that have the same address.
func (p *parser) nextView() Expr {
	s := p.current
	if len(s.rows) == 0 || s.rows[len(s.rows)-1].offset != s.here().offset {
		return Expr{}
	}
	next := p.combine(opAdd, s.view, Expr{Addend: 1})
	previous := s.rows[len(s.rows)-1].position
	if previous == s.here() {
		return next
	}
	unmoved := p.combine(opEqual, Expr{Symbol: p.labelAt(s, previous)}, Expr{Symbol: p.labelHere()})
	return p.combine(opAnd, unmoved, next)
}

// nameView reads the operand of the view option: a symbol to hold the view, or
// a zero, which starts the count again.
func (p *parser) nameView(view Expr) Expr {
	if p.Peek() == '-' || isDigit(p.Peek()) {
		p.numberIn("a view", 0, 0)
		return Expr{}
	}
	p.equate(p.symbol(), view)
	return view
}
