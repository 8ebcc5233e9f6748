// The emitter: a worker's record of one function or variable.
//
// Bytes go into one array, whatever their section. Everything else is an
// event that notes how many bytes preceded it. Nothing here looks at another
// piece or takes a lock, except to spell a name for text output.
//
// Cost: constant for each call; no allocation once the arrays have grown.

package asm

import (
	"debug/elf"
	"encoding/binary"
	"math/bits"
	"slices"

	"lucc/internal/dense"
	"lucc/internal/dwarf"
	"lucc/internal/source"
)

// An Expr is the value Symbol@Modifier - Minus + Addend. Minus, if set, must
// lie in Symbol's section or in the section that holds the value.
type Expr struct {
	Symbol   Symbol
	Minus    Symbol
	Addend   int64
	Modifier Modifier
}

type eventKind uint8

// The comments say which fields an event uses besides at.
const (
	eventDefine      eventKind = iota // symbol
	eventReference                    // field, symbol, other: Minus, value: Addend
	eventBranch                       // field.Size: variant, field.Modifier, symbol, value: addend
	eventFrame                        // field.Size: operation, other: register, value: operand, symbol
	eventLine                         // symbol: file, other: line, value: column, field.Size: flags
	eventAlign                        // field.Size: log2, value: greatest skip
	eventZeros                        // value: count
	eventLEB                          // symbol, other: Minus, value: Addend
	eventSection                      // value: Section
	eventSubsection                   // value
	eventBinding                      // symbol, value
	eventType                         // symbol, value
	eventVisibility                   // symbol, value
	eventSize                         // symbol, value
	eventEndSymbol                    // symbol
	eventCommon                       // symbol, field.Size: log2 of the alignment, value: size
	eventAlias                        // symbol, other: target, value: offset
	eventExposeLabel                  // symbol
	eventSplice                       // other: source.Pos, value: length of the text that follows
	eventText                         // value: length of the line that follows
)

// An event is 24 bytes and holds no pointers; a test pins both facts.
type event struct {
	kind   eventKind
	field  Field
	at     uint32
	symbol Symbol
	other  Symbol
	value  int64
}

// A Piece is a finished part of a Unit. The zero Piece is empty.
type Piece struct {
	id     uint32
	labels uint32
	data   []byte
	events []event
}

// A Buffer records one piece at a time. It belongs to one goroutine.
type Buffer struct {
	Piece
	unit *Unit
}

// NewBuffer returns an empty buffer for pieces of u.
func (u *Unit) NewBuffer() *Buffer { return &Buffer{unit: u} }

// Unit returns the unit that b's pieces belong to.
func (b *Buffer) Unit() *Unit { return b.unit }

// Begin starts a piece, which should select a section first. Its labels are
// spelled ".L<id>_<n>", so pieces with labels need distinct ids that do not
// depend on timing.
func (b *Buffer) Begin(id int) {
	b.Piece = Piece{id: uint32(id), data: b.data[:0], events: b.events[:0]}
}

// Take returns what was recorded since Begin. The piece shares nothing with b,
// whose next call should be Begin.
func (b *Buffer) Take() Piece {
	const worthReusing = 1 << 20 // a larger array is given away, not copied
	piece := Piece{id: b.id, labels: b.labels, data: b.data, events: slices.Clone(b.events)}
	if len(b.data) > worthReusing {
		b.data = nil
	} else {
		piece.data = slices.Clone(b.data)
	}
	return piece
}

func (b *Buffer) record(e event) {
	e.at += uint32(len(b.data))
	b.events = dense.Append(b.events, e)
}

// Section directs what follows to the end of section s.
func (b *Buffer) Section(s Section) { b.record(event{kind: eventSection, value: int64(s)}) }

// Subsection directs what follows to a numbered part of the current section.
// The parts are joined in order, and Section selects part 0.
func (b *Buffer) Subsection(number int) { b.record(event{kind: eventSubsection, value: int64(number)}) }

// NewLabel returns a symbol that only this piece can define and use, in any
// section. A place that other pieces refer to needs a name, such as ".Lx".
func (b *Buffer) NewLabel() Symbol { return b.NewLabels(1) }

// NewLabels makes count labels and returns the first; first+Symbol(i) is the
// i-th.
func (b *Buffer) NewLabels(count int) Symbol {
	first := labelBit | Symbol(b.labels)
	b.labels += uint32(count)
	return first
}

// Define places a symbol or label here.
func (b *Buffer) Define(s Symbol) { b.record(event{kind: eventDefine, symbol: s}) }

// SetBinding makes a symbol local, global, weak or unique.
func (b *Buffer) SetBinding(s Symbol, binding elf.SymBind) {
	b.record(event{kind: eventBinding, symbol: s, value: int64(binding)})
}

// SetType makes a symbol a function, an object or an indirect function. One
// in a thread-local section becomes STT_TLS by itself.
func (b *Buffer) SetType(s Symbol, typ elf.SymType) {
	b.record(event{kind: eventType, symbol: s, value: int64(typ)})
}

// SetVisibility sets a symbol's visibility, unless that is the default.
func (b *Buffer) SetVisibility(s Symbol, visibility elf.SymVis) {
	if visibility != elf.STV_DEFAULT {
		b.record(event{kind: eventVisibility, symbol: s, value: int64(visibility)})
	}
}

// SetSize sets a symbol's size.
func (b *Buffer) SetSize(s Symbol, size int64) {
	b.record(event{kind: eventSize, symbol: s, value: size})
}

// EndSymbol sets a symbol's size to the distance from its definition to here.
func (b *Buffer) EndSymbol(s Symbol) { b.record(event{kind: eventEndSymbol, symbol: s}) }

// Common declares a global common symbol.
func (b *Buffer) Common(s Symbol, size, align int64) {
	b.record(event{kind: eventCommon, symbol: s, field: Field{Size: log2(align)}, value: size})
}

// Alias defines s as target+offset. It takes target's type and size unless it
// has its own.
func (b *Buffer) Alias(s, target Symbol, offset int64) {
	b.record(event{kind: eventAlias, symbol: s, other: target, value: offset})
}

// Align pads to a multiple of align, a power of two: with no-ops in code and
// zeros elsewhere. If maxSkip is not zero and more bytes than that are needed,
// it adds none.
func (b *Buffer) Align(align int64, maxSkip int) {
	if align > 1 {
		b.record(event{kind: eventAlign, field: Field{Size: log2(align)}, value: int64(maxSkip)})
	}
}

func log2(powerOfTwo int64) uint8 { return uint8(bits.Len64(uint64(max(powerOfTwo, 1))) - 1) }

// Bytes emits data.
func (b *Buffer) Bytes(data []byte) {
	if needed := len(b.data) + len(data); needed > cap(b.data) { // append would add only a quarter
		b.data = append(make([]byte, 0, max(needed, 2*len(b.data))), b.data...)
	}
	b.data = append(b.data, data...)
}

// String emits the bytes of s and no terminator.
func (b *Buffer) String(s string) { b.data = append(b.data, s...) }

// Int emits the low size bytes of value, least significant first.
func (b *Buffer) Int(size int, value uint64) {
	b.data = binary.LittleEndian.AppendUint64(b.data, value)[:len(b.data)+size]
}

// Zeros emits count zeros. They take no memory until the file is written, and
// none in it if the section is SHT_NOBITS.
func (b *Buffer) Zeros(count int64) {
	if count > 0 {
		b.record(event{kind: eventZeros, value: count})
	}
}

// Value emits x as a size-byte integer, with a relocation if it needs one. An
// entry of a jump table is Value(4, Expr{Symbol: block, Minus: table}).
func (b *Buffer) Value(size int, x Expr) {
	field := Field{Size: uint8(size), Modifier: x.Modifier}
	b.record(event{kind: eventReference, field: field, symbol: x.Symbol, other: x.Minus, value: x.Addend})
	b.Int(size, 0)
}

// ULEB emits x, a distance within one section, as an unsigned LEB128 number.
func (b *Buffer) ULEB(x Expr) {
	b.record(event{kind: eventLEB, symbol: x.Symbol, other: x.Minus, value: x.Addend})
}

// Table emits debug information whose every Ref is a Symbol.
func (b *Buffer) Table(table *dwarf.Table) {
	done := uint32(0)
	for _, patch := range table.Patches {
		b.Bytes(table.Data[done:patch.Offset])
		done = patch.Offset + uint32(patch.Size)
		x := Expr{Symbol: Symbol(patch.Ref), Minus: Symbol(patch.Minus), Addend: patch.Addend}
		if patch.ThreadLocal {
			x.Modifier = Modifier(slices.IndexFunc(b.unit.target.Modifiers(), func(m ModifierInfo) bool { return m.InBlock }))
		}
		switch {
		case patch.Defines:
			b.Define(x.Symbol)
		case patch.Size == 0:
			b.ULEB(x)
		default:
			b.Value(int(patch.Size), x)
		}
	}
	b.Bytes(table.Data[done:])
}

// Frame emits one call-frame directive, which takes effect here. The register
// is a DWARF number. A function is bracketed by dwarf.StartProc and
// dwarf.EndProc, and so is its cold part, which starts from the state at entry.
func (b *Buffer) Frame(op dwarf.FrameOp, register int, operand int64) {
	b.record(event{kind: eventFrame, field: Field{Size: uint8(op)}, other: Symbol(register), value: operand})
}

// FramePointer gives the open frame its personality routine or its
// language-specific data: op is dwarf.Personality or dwarf.LSDA.
func (b *Buffer) FramePointer(op dwarf.FrameOp, encoding dwarf.PointerEncoding, s Symbol) {
	b.record(event{kind: eventFrame, field: Field{Size: uint8(op)}, symbol: s, value: int64(encoding)})
}

// Line adds a row to the line table: the code that follows comes from this
// position in a file that LineFile has numbered.
func (b *Buffer) Line(file, line, column uint32, flags dwarf.LineFlags) {
	field := Field{Size: uint8(flags)}
	b.record(event{kind: eventLine, field: field, symbol: Symbol(file), other: Symbol(line), value: int64(column)})
}

// Splice inserts assembly source, such as an asm statement with its operands
// filled in. It is assembled when the pieces are joined, so it sees the macros
// and symbols of the splices before it. Its errors carry pos.
func (b *Buffer) Splice(text []byte, pos source.Pos) {
	b.record(event{kind: eventSplice, other: Symbol(pos), value: int64(len(text))})
	b.Bytes(text)
}

// AppendExpr appends x as assembly source spells it, with names in quotes if
// need be. Its labels become visible to splices under that spelling.
func (b *Buffer) AppendExpr(dst []byte, x Expr) []byte {
	for _, s := range [...]Symbol{x.Symbol, x.Minus} {
		if s.isLabel() && !b.WantsText() {
			b.record(event{kind: eventExposeLabel, symbol: s})
		}
	}
	return b.unit.appendExpr(dst, x, b.id)
}

// The remaining methods are for a target's instruction encoder.

// WantsText reports whether instructions are to be given to Text, instead of
// Bytes, Refer and Branch.
func (b *Buffer) WantsText() bool { return b.unit.output == TextOutput }

// Text emits one line of text output, which is left out of an object. The
// newline is added.
func (b *Buffer) Text(line []byte) {
	if b.WantsText() {
		b.record(event{kind: eventText, value: int64(len(line))})
		b.Bytes(line)
	}
}

// Refer says that the field which starts offset bytes from here, in bytes that
// are about to be emitted, holds s+addend. A PC-relative field counts from its
// own first byte.
func (b *Buffer) Refer(offset int, field Field, s Symbol, addend int64) {
	b.record(event{kind: eventReference, at: uint32(offset), field: field, symbol: s, value: addend})
}

// Branch emits a jump to s+addend in the shortest encoding that reaches. The
// variant is passed back to the Target.
func (b *Buffer) Branch(variant uint8, s Symbol, modifier Modifier, addend int64) {
	b.record(event{kind: eventBranch, field: Field{Size: variant, Modifier: modifier}, symbol: s, value: addend})
}
