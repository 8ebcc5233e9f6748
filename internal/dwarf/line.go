// The line table: the .debug_line section.
//
// The table is a program for a small machine whose registers are an address,
// a file, a line and a column. Most rows take one byte, which advances both
// the address and the line. Each section of code is one sequence of rows.
//
// Cost: linear in rows and files.

package dwarf

import (
	"encoding/binary"
	"strings"
)

// LineFlags qualify a row of the line table.
type LineFlags uint8

// The flags of a row.
const (
	NotStatement  LineFlags = 1 << iota // a poor place for a breakpoint
	PrologueEnd                         // where a breakpoint on the function belongs
	EpilogueBegin                       // just before the frame is torn down
	BasicBlock
)

// A Row maps the code from one address onwards to a source position.
type Row struct {
	Address       int64 // within the sequence's section
	File          uint32
	Line          uint32
	Column        uint32
	Discriminator uint32
	Flags         LineFlags
}

// A LineFile is an entry in the table of source files.
type LineFile struct {
	Directory string // if empty, the directory part of Name
	Name      string
}

// A LineTable builds the contents of .debug_line.
type LineTable struct {
	Table

	state      Row
	inSequence bool
}

// The parameters and instructions of the line program.
const (
	lineBase   = -5
	lineRange  = 14
	opcodeBase = 13

	lnsExtended         = 0
	lnsCopy             = 1
	lnsAdvancePC        = 2
	lnsAdvanceLine      = 3
	lnsSetFile          = 4
	lnsSetColumn        = 5
	lnsNegateStmt       = 6
	lnsSetBasicBlock    = 7
	lnsConstAddPC       = 8
	lnsSetPrologueEnd   = 10
	lnsSetEpilogueBegin = 11

	lneEndSequence      = 1
	lneSetAddress       = 2
	lneSetDiscriminator = 4

	// constAddPC is the advance that lnsConstAddPC makes.
	constAddPC = (255 - opcodeBase) / lineRange
)

// Begin writes the header. Rows refer to files by index; the directory of
// file 0 is the one that relative names start from.
func (t *LineTable) Begin(files []LineFile) {
	const (
		path, directoryIndex = 1, 2
	)
	t.Data = append(t.Data, 0, 0, 0, 0, version, 0, addressSize, 0, 0, 0, 0, 0)
	headerStart := len(t.Data)
	t.Data = append(t.Data, 1, 1, 1, lineBase&0xff, lineRange, opcodeBase)
	t.Data = append(t.Data, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1) // operands of each opcode

	directories := append([]byte(files[0].Directory), 0)
	indexOf := map[string]int{files[0].Directory: 0}
	var entries []byte
	for _, file := range files {
		directory, name := file.Directory, file.Name
		if slash := strings.LastIndexByte(name, '/'); directory == "" && slash > 0 {
			directory, name = name[:slash], name[slash+1:]
		}
		index, known := indexOf[directory]
		if !known && directory != "" {
			index = len(indexOf)
			indexOf[directory] = index
			directories = append(append(directories, directory...), 0)
		}
		entries = AppendULEB(append(append(entries, name...), 0), uint64(index))
	}
	t.Data = AppendULEB(append(t.Data, 1, path, formString), uint64(len(indexOf)))
	t.Data = append(t.Data, directories...)
	t.Data = AppendULEB(append(t.Data, 2, path, formString, directoryIndex, formUdata), uint64(len(files)))
	t.Data = append(t.Data, entries...)
	binary.LittleEndian.PutUint32(t.Data[headerStart-4:], uint32(len(t.Data)-headerStart))
}

// Add appends a row whose address is also known as ref. The addresses of a
// sequence may not decrease.
func (t *LineTable) Add(row Row, ref Ref) {
	if !t.inSequence {
		t.inSequence = true
		t.state = Row{Address: row.Address, File: 1, Line: 1}
		t.Data = append(t.Data, lnsExtended, 9, lneSetAddress)
		t.address(ref)
	}
	if row.File != t.state.File {
		t.Data = AppendULEB(append(t.Data, lnsSetFile), uint64(row.File))
	}
	if row.Column != t.state.Column {
		t.Data = AppendULEB(append(t.Data, lnsSetColumn), uint64(row.Column))
	}
	if row.Discriminator != 0 {
		operand := AppendULEB(make([]byte, 0, 8), uint64(row.Discriminator))
		t.Data = append(append(t.Data, lnsExtended, byte(1+len(operand)), lneSetDiscriminator), operand...)
	}
	if (row.Flags^t.state.Flags)&NotStatement != 0 {
		t.Data = append(t.Data, lnsNegateStmt)
	}
	if row.Flags&BasicBlock != 0 {
		t.Data = append(t.Data, lnsSetBasicBlock)
	}
	if row.Flags&PrologueEnd != 0 {
		t.Data = append(t.Data, lnsSetPrologueEnd)
	}
	if row.Flags&EpilogueBegin != 0 {
		t.Data = append(t.Data, lnsSetEpilogueBegin)
	}
	t.advance(row.Address-t.state.Address, int64(row.Line)-int64(t.state.Line))
	t.state = row
}

// advance moves the address and the line, and appends a row.
func (t *LineTable) advance(bytes, lines int64) {
	if lines < lineBase || lines >= lineBase+lineRange {
		t.Data = AppendSLEB(append(t.Data, lnsAdvanceLine), lines)
		lines = 0
	}
	special := opcodeBase + lines - lineBase
	switch {
	case bytes == 0 && lines == 0:
		t.Data = append(t.Data, lnsCopy)
	case special+bytes*lineRange <= 255:
		t.Data = append(t.Data, byte(special+bytes*lineRange))
	case special+(bytes-constAddPC)*lineRange <= 255:
		t.Data = append(t.Data, lnsConstAddPC, byte(special+(bytes-constAddPC)*lineRange))
	default:
		t.Data = append(AppendULEB(append(t.Data, lnsAdvancePC), uint64(bytes)), byte(special))
	}
}

// EndSequence closes the current sequence, whose code stops before end.
func (t *LineTable) EndSequence(end int64) {
	if t.inSequence {
		t.inSequence = false
		t.Data = AppendULEB(append(t.Data, lnsAdvancePC), uint64(end-t.state.Address))
		t.Data = append(t.Data, lnsExtended, 1, lneEndSequence)
	}
}

// Finish completes the table.
func (t *LineTable) Finish() { binary.LittleEndian.PutUint32(t.Data, uint32(len(t.Data)-4)) }
