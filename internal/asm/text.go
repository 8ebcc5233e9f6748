// Text output: each event of a piece as the directive that would cause it.

package asm

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strconv"

	"lucc/internal/dwarf"
	"lucc/internal/obj"
)

// Text joins pieces into source for GNU as or [Assemble]. The unit's output
// must be TextOutput.
func (u *Unit) Text(pieces []Piece) []byte {
	size := 0
	for i := range pieces {
		size += len(pieces[i].data) + 24*len(pieces[i].events)
	}
	p := printer{Unit: u, out: make([]byte, 0, size), inCode: true}
	for i := range pieces {
		p.printPiece(&pieces[i])
	}
	return p.out
}

type printer struct {
	*Unit
	out          []byte
	piece        uint32
	inCode       bool
	notStatement bool // is_stmt carries over from one .loc to the next
}

func (p *printer) printf(format string, args ...any) { p.out = fmt.Appendf(p.out, format, args...) }

func (p *printer) name(s Symbol) []byte { return p.appendName(nil, s, p.piece) }

func (p *printer) printPiece(piece *Piece) {
	p.piece = piece.id
	done := uint32(0)
	for i := range piece.events {
		e := &piece.events[i]
		p.printData(piece.data[done:e.at])
		done = e.at
		switch e.kind {
		case eventText, eventSplice:
			done += uint32(e.value)
			if e.kind == eventSplice {
				p.out = append(p.out, '\t')
			}
			p.out = append(p.out, piece.data[e.at:done]...)
		case eventReference:
			done += uint32(e.field.Size)
			p.printExpr(dataDirectives[e.field.Size], e)
		default:
			p.printEvent(e)
		}
		p.out = append(p.out, '\n')
	}
	p.printData(piece.data[done:])
}

var dataDirectives = [...]string{1: ".byte", 2: ".short", 4: ".long", 8: ".quad"}

func (p *printer) printExpr(directive string, e *event) {
	p.printf("\t%s\t", directive)
	p.out = p.appendExpr(p.out, Expr{Symbol: e.symbol, Minus: e.other, Addend: e.value, Modifier: e.field.Modifier}, p.piece)
}

func (p *printer) printEvent(e *event) {
	switch e.kind {
	case eventDefine:
		p.out = append(p.appendName(p.out, e.symbol, p.piece), ':')
	case eventFrame:
		p.printFrameStep(e)
	case eventLine:
		p.printRow(e)
	case eventAlign:
		p.printf("\t.p2align %d", e.field.Size)
		if e.value != 0 {
			p.printf(",,%d", e.value)
		}
	case eventZeros:
		p.printf("\t.zero\t%d", e.value)
	case eventLEB:
		p.printExpr(".uleb128", e)
	case eventSection:
		p.printSection(p.specs[e.value])
	case eventSubsection:
		p.printf("\t.subsection %d", e.value)
	case eventBinding:
		if elf.SymBind(e.value) == obj.BindUnique {
			p.printf("\t.type\t%s, @gnu_unique_object", p.name(e.symbol))
		} else {
			p.printf("\t%s\t%s", [...]string{".local", ".globl", ".weak"}[e.value], p.name(e.symbol))
		}
	case eventType:
		p.printf("\t.type\t%s, @%s", p.name(e.symbol), symbolTypeNames[e.value])
	case eventVisibility:
		p.printf("\t%s\t%s", [...]string{"", ".internal", ".hidden", ".protected"}[e.value], p.name(e.symbol))
	case eventSize:
		p.printf("\t.size\t%s, %d", p.name(e.symbol), e.value)
	case eventEndSymbol:
		p.printf("\t.size\t%s, .-%[1]s", p.name(e.symbol))
	case eventCommon:
		p.printf("\t.comm\t%s, %d, %d", p.name(e.symbol), e.value, int64(1)<<e.field.Size)
	case eventAlias:
		p.printf("\t.set\t%s, ", p.name(e.symbol))
		p.out = p.appendExpr(p.out, Expr{Symbol: e.other, Addend: e.value}, p.piece)
	}
}

func (p *printer) printSection(spec SectionSpec) {
	p.inCode = spec.Flags&elf.SHF_EXECINSTR != 0
	if spec == p.specs[Text] || spec == p.specs[Data] || spec == p.specs[BSS] {
		p.printf("\t%s", spec.Name)
		return
	}
	p.printf("\t.section ")
	if isPlainName(spec.Name) {
		p.printf("%s", spec.Name)
	} else {
		p.out = appendString(p.out, spec.Name)
	}
	p.printf(`,"`)
	if spec.Group != 0 {
		spec.Flags |= elf.SHF_GROUP
	}
	for _, f := range &sectionFlagLetters {
		if spec.Flags&f.flag != 0 {
			p.out = append(p.out, f.letter)
		}
	}
	if int(spec.Type) < len(sectionTypeNames) && sectionTypeNames[spec.Type] != "" {
		p.printf(`",@%s`, sectionTypeNames[spec.Type])
	} else {
		p.printf(`",@%#x`, uint32(spec.Type))
	}
	if spec.Flags&elf.SHF_MERGE != 0 {
		p.printf(",%d", spec.EntrySize)
	}
	if spec.Flags&elf.SHF_LINK_ORDER != 0 {
		p.printf(",%s", p.name(spec.Link))
	}
	if spec.Group != 0 {
		p.printf(",%s", p.name(spec.Group))
	}
	if spec.Comdat {
		p.printf(",comdat")
	}
	if spec.Unique != 0 {
		p.printf(",unique,%d", spec.Unique-1)
	}
}

func (p *printer) printFrameStep(e *event) {
	syntax := frameDirectives[e.field.Size]
	p.printf("\t.cfi_%s", syntax.name)
	switch syntax.operands {
	case takesRegister:
		p.printf(" %d", e.other)
	case takesNumber, takesBytes:
		p.printf(" %d", e.value)
	case takesRegisterAndNumber, takesRegisters:
		p.printf(" %d, %d", e.other, e.value)
	case takesPointer:
		p.printf(" %#x, %s", e.value, p.name(e.symbol))
	}
}

func (p *printer) printRow(e *event) {
	p.printf("\t.loc\t%d %d %d", e.symbol, e.other, e.value)
	flags := dwarf.LineFlags(e.field.Size)
	for _, f := range &lineFlagNames {
		if flags&f.flag != 0 {
			p.printf(" %s", f.name)
		}
	}
	if notStatement := flags&dwarf.NotStatement != 0; notStatement != p.notStatement {
		p.notStatement = notStatement
		p.printf(" is_stmt %d", ^flags&dwarf.NotStatement)
	}
}

// printData prints bytes as strings if they look like text, and otherwise as
// the widest numbers that divide them.
func (p *printer) printData(data []byte) {
	const bytesPerLine = 16
	if !p.inCode && looksLikeText(data) {
		for len(data) > 0 {
			text, rest, terminated := bytes.Cut(data, []byte{0})
			directive := "\t.ascii\t"
			if terminated {
				directive = "\t.string\t"
			}
			p.out, data = append(appendString(append(p.out, directive...), text), '\n'), rest
		}
		return
	}
	size := 1
	if !p.inCode && len(data)%4 == 0 {
		size = 4
	}
	for at := 0; at < len(data); at += size {
		if at%bytesPerLine == 0 {
			p.printf("\t%s\t", dataDirectives[size])
		}
		value := int64(data[at])
		if size == 4 {
			value = int64(int32(binary.LittleEndian.Uint32(data[at:])))
		}
		p.out = strconv.AppendInt(p.out, value, 10)
		if next := at + size; next%bytesPerLine == 0 || next == len(data) {
			p.out = append(p.out, '\n')
		} else {
			p.out = append(p.out, ", "...)
		}
	}
}

func looksLikeText(data []byte) bool {
	printable := 0
	for _, c := range data {
		if ' ' <= c && c <= '~' || c == '\n' || c == '\t' {
			printable++
		}
	}
	return len(data) > 1 && 4*(printable+1) > 3*len(data)
}
