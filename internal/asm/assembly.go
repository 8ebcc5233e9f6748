// An object under construction, which pieces and source text both add to.
//
// A section holds the bytes whose size is known, and beside them a list of
// fragments: the branches, padding and other parts whose size depends on
// addresses. A place is an offset in the bytes together with the last fragment
// before it. Each fragment knows the total size of the fragments up to itself,
// so the address of a place is one addition, and relaxation moves no bytes.

package asm

import (
	"cmp"
	"debug/elf"
	"slices"

	"lucc/internal/dense"
	"lucc/internal/dwarf"
	"lucc/internal/obj"
	"lucc/internal/source"
)

// Limits, far above what real programs need.
const (
	maxSectionBytes = 1 << 30 // the bytes of a section that are not in runs of zeros
	maxSectionSize  = 1 << 46
	maxAlignLog2    = 30
)

// A position is a place within a section that is known from context.
type position struct {
	fragment uint32 // the index of the last fragment before it
	offset   uint32 // in section.data
}

// A place is a position in some section.
type place struct {
	position
	section uint32 // an index into assembly.sections, or 0 if not yet defined
}

type fragmentKind uint8

const (
	fragmentFill      fragmentKind = iota // value copies of the byte variant
	fragmentShort                         // a branch that reaches its target with one byte so far
	fragmentLong                          // a branch that does not
	fragmentExternal                      // a branch that needs a relocation
	fragmentAlign                         // padding with the byte variant
	fragmentAlignCode                     // padding with no-ops
	fragmentULEB
	fragmentSLEB
	fragmentDistance // a ULEB of symbol less the Symbol value, which needs no formula
	fragmentSpace    // symbol+value copies of the byte variant
	fragmentOrg      // padding with the byte variant up to symbol+value
)

// A fragment is a part of a section whose size depends on addresses, or which
// is too large to store. It is 32 bytes and holds no pointers.
type fragment struct {
	kind     fragmentKind
	variant  uint8
	modifier Modifier
	log2     uint8  // of an alignment, whose greatest skip is value
	offset   uint32 // in section.data
	symbol   Symbol
	origin   originID
	value    int64
	shift    int64 // the size of this fragment and all before it
}

// A reference is a field whose value waits for addresses.
type reference struct {
	position
	field  Field
	origin originID
	symbol Symbol
	minus  Symbol
	addend int64
}

// A sectionKey holds what tells sections apart.
type sectionKey struct {
	name        string
	group, link Symbol
	unique      uint32
}

type section struct {
	SectionSpec
	index      uint32        // in assembly.sections
	id         obj.SectionID // in the object
	symbol     obj.SymbolID  // its section symbol, once a relocation needs one
	origin     originID
	log2Align  uint8
	data       []byte
	fragments  []fragment // the first is empty, so that every position follows one
	references []reference
	frameSteps []frameStep
	rows       []lineRow
	view       Expr // of the last row that .loc added
	inFrame    bool
	computed   bool // the size of some fragment comes from an expression

	parent      *section // of a subsection
	subsections map[int64]*section
}

func (s *section) here() position {
	return position{uint32(len(s.fragments) - 1), uint32(len(s.data))}
}

func (s *section) address(p position) int64 {
	return int64(p.offset) + s.fragments[p.fragment].shift
}

func (s *section) isCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

type assembly struct {
	*Unit
	modifiers []ModifierInfo
	branches  []BranchShape
	options   Options

	sections     []*section // the first is nil
	sectionByKey map[sectionKey]*section
	sectionCount obj.SectionID
	reserved     []*section // by Section
	current      *section
	previous     *section

	symbols  []symbol // by Symbol
	defined  []Symbol // in order of definition
	labels   []place  // by label
	pieces   []labelRange
	formulas []formula
	versions []version

	sourceNames []string
	lineFiles   []dwarf.LineFile
	frames      []frameStart
	ehFrame     bool
	debugFrame  bool

	laidOut    bool   // fragments have sizes, if provisional ones
	generation uint32 // changes whenever the value of a formula may have
	depth      int    // of formulas being evaluated

	parser   *parser
	origin   Origin
	origins  []Origin
	errors   ErrorList
	warnings []Error
}

// A labelRange says where a piece's labels are in assembly.labels.
type labelRange struct{ first, end, piece uint32 }

func newAssembly(u *Unit, options Options) *assembly {
	a := &assembly{
		Unit:         u,
		modifiers:    u.target.Modifiers(),
		branches:     u.target.Branches(),
		options:      options,
		sections:     []*section{nil},
		sectionByKey: map[sectionKey]*section{},
		symbols:      make([]symbol, len(u.names), 2*len(u.names)), // labels gain names
		formulas:     []formula{{}},
		origins:      []Origin{{}},
		ehFrame:      true,
		generation:   1,
	}
	a.current = a.section(u.specs[Text])
	a.previous = a.current
	a.section(u.specs[Data])
	a.section(u.specs[BSS])
	return a
}

// Object joins pieces into an object, after which the unit is spent. The error
// is an [ErrorList].
func (u *Unit) Object(pieces []Piece) (file *obj.File, warnings []Error, err error) {
	a := newAssembly(u, Options{IncludeDirs: u.IncludeDirs})
	a.reserve(pieces)
	for i := range pieces {
		piece, first := &pieces[i], len(a.labels)
		if piece.labels > 0 {
			a.pieces = append(a.pieces, labelRange{uint32(first), uint32(first) + piece.labels, piece.id})
			a.labels = append(a.labels, make([]place, piece.labels)...)
		}
		a.replay(piece, Symbol(first))
	}
	return a.finish()
}

// reserve sizes the arrays that pieces will fill, since growing them by
// doubling would touch twice as many fresh pages.
func (a *assembly) reserve(pieces []Piece) {
	const forSplices = 256
	type tally struct{ bytes, fragments, references, steps, rows int }
	tallies, labels := make([]tally, len(a.specs)), 0
	for i := range pieces {
		piece := &pieces[i]
		labels += int(piece.labels)
		t, start := &tallies[Text], 0
		for j := range piece.events {
			switch e := &piece.events[j]; e.kind {
			case eventSection:
				t.bytes += int(e.at) - start
				t, start = &tallies[e.value], int(e.at)
			case eventBranch, eventAlign, eventZeros, eventLEB:
				t.fragments++
			case eventReference:
				t.references++
			case eventDefine, eventEndSymbol:
				if !e.symbol.isLabel() {
					labels += 2 // its own, and that of a frame or a sequence of rows
				}
			case eventFrame:
				t.steps++
			case eventLine:
				t.rows++
			}
		}
		t.bytes += len(piece.data) - start
	}
	a.labels = make([]place, 0, labels+forSplices)
	a.formulas = slices.Grow(a.formulas, len(a.symbols))
	a.reserved = make([]*section, len(tallies))
	for handle, t := range tallies {
		a.reserved[handle] = &section{
			data:       make([]byte, 0, t.bytes+min(t.bytes/16, forSplices)),
			fragments:  make([]fragment, 1, 1+t.fragments+t.fragments/16),
			references: make([]reference, 0, t.references+t.references/64),
			frameSteps: make([]frameStep, 0, t.steps),
			rows:       make([]lineRow, 0, t.rows),
		}
	}
}

// replay adds a piece whose labels have been given the numbers from first up.
func (a *assembly) replay(piece *Piece, first Symbol) {
	done := uint32(0)
	for i := range piece.events {
		e := piece.events[i]
		s := a.current
		s.data = append(s.data, piece.data[done:e.at]...)
		done = e.at
		if e.symbol.isLabel() {
			e.symbol += first
		}
		switch e.kind {
		case eventDefine:
			a.define(e.symbol)
		case eventBranch:
			a.addFragment(fragment{
				kind: fragmentShort, variant: e.field.Size, modifier: e.field.Modifier, symbol: e.symbol, value: e.value,
			})
		case eventFrame:
			a.addFrameStep(dwarf.FrameOp(e.field.Size), uint32(e.other), e.value, e.symbol)
		case eventLine:
			a.addRow(lineRow{
				file: uint32(e.symbol), line: uint32(e.other), column: uint32(e.value), flags: dwarf.LineFlags(e.field.Size),
			})
		case eventSplice:
			done += uint32(e.value)
			a.splice(string(piece.data[e.at:done]), source.Pos(e.other))
		default:
			if e.other.isLabel() {
				e.other += first
			}
			a.apply(&e)
		}
	}
	a.current.data = append(a.current.data, piece.data[done:]...)
}

// apply carries out an event whose operands are symbols and numbers.
func (a *assembly) apply(e *event) {
	switch e.kind {
	case eventReference:
		a.addReference(e.field, Expr{Symbol: e.symbol, Minus: e.other, Addend: e.value})
	case eventAlign:
		a.align(e.field.Size, e.value, a.current.isCode(), 0)
	case eventZeros:
		a.fill(e.value, 0)
	case eventLEB:
		a.addComputed(fragmentULEB, Expr{Symbol: e.symbol, Minus: e.other, Addend: e.value}, 0)
	case eventSection:
		a.enter(a.reservedSection(Section(e.value)))
	case eventSubsection:
		a.enter(a.subsection(a.current, e.value))
	case eventBinding:
		a.setBinding(e.symbol, elf.SymBind(e.value))
	case eventType:
		a.declare(e.symbol).typ = elf.SymType(e.value)
	case eventVisibility:
		a.declare(e.symbol).visibility = elf.SymVis(e.value)
	case eventSize:
		a.setSize(e.symbol, Expr{Addend: e.value})
	case eventEndSymbol:
		a.setSize(e.symbol, Expr{Symbol: a.labelHere(), Minus: e.symbol})
	case eventCommon:
		a.defineCommon(e.symbol, e.value, e.field.Size)
	case eventAlias:
		a.equate(e.symbol, Expr{Symbol: e.other, Addend: e.value})
	case eventExposeLabel:
		a.nameLabel(e.symbol)
	}
}

// section returns the section that spec names, which gains spec's flags.
func (a *assembly) section(spec SectionSpec) *section {
	key := sectionKey{spec.Name, spec.Group, spec.Link, spec.Unique}
	s := a.sectionByKey[key]
	if s == nil {
		s = a.newSection(spec, a.sectionCount)
		s.Flags |= ConventionalSection(spec.Name).Flags
		a.sectionByKey[key] = s
		a.sectionCount++
	}
	s.Flags |= spec.Flags &^ (elf.SHF_MERGE | elf.SHF_STRINGS)
	return s
}

func (a *assembly) newSection(spec SectionSpec, id obj.SectionID) *section {
	s := &section{
		SectionSpec: spec, index: uint32(len(a.sections)), id: id, symbol: obj.NoSymbol,
		origin: a.originID(), fragments: []fragment{{}},
	}
	a.sections = append(a.sections, s)
	return s
}

// reservedSection returns the section for a handle. At first use it moves into
// the arrays that reserve made.
func (a *assembly) reservedSection(handle Section) *section {
	room := a.reserved[handle]
	if room.index != 0 {
		return room
	}
	s := a.section(a.specs[handle])
	s.data = append(room.data, s.data...)
	s.fragments = append(room.fragments, s.fragments[1:]...)
	s.references = append(room.references, s.references...)
	s.frameSteps = append(room.frameSteps, s.frameSteps...)
	s.rows = append(room.rows, s.rows...)
	a.reserved[handle] = s
	return s
}

// subsection returns a part of s that follows the parts with lower numbers.
func (a *assembly) subsection(s *section, number int64) *section {
	s = cmp.Or(s.parent, s)
	if number == 0 {
		return s
	}
	if s.subsections == nil {
		s.subsections = map[int64]*section{}
	}
	if s.subsections[number] == nil {
		sub := a.newSection(s.SectionSpec, s.id)
		sub.parent = s
		s.subsections[number] = sub
	}
	return s.subsections[number]
}

func (a *assembly) enter(s *section) {
	a.previous, a.current = a.current, s
	if s.origin == 0 {
		s.origin = a.originID()
	}
}

func (a *assembly) addReference(field Field, x Expr) {
	s := a.current
	s.references = append(s.references, reference{s.here(), field, a.originID(), x.Symbol, x.Minus, x.Addend})
}

func (a *assembly) addFragment(f fragment) {
	s := a.current
	f.offset, f.origin = uint32(len(s.data)), a.originID()
	s.fragments = dense.Append(s.fragments, f)
}

// addComputed adds a fragment whose size depends on the value of x.
func (a *assembly) addComputed(kind fragmentKind, x Expr, fill byte) {
	a.current.computed = true
	if kind == fragmentULEB && x.Minus != 0 && x.Addend == 0 {
		a.addFragment(fragment{kind: fragmentDistance, symbol: x.Symbol, value: int64(x.Minus)})
		return
	}
	x = a.withoutMinus(x)
	a.addFragment(fragment{kind: kind, variant: fill, symbol: x.Symbol, value: x.Addend})
}

// fill adds count copies of a byte.
func (a *assembly) fill(count int64, fill byte) {
	const smallest = 64 // shorter runs are cheaper as bytes
	switch {
	case count > maxSectionSize:
		a.errorf("%d bytes are more than a section can hold", count)
	case count >= smallest:
		a.addFragment(fragment{kind: fragmentFill, variant: fill, value: count})
	default:
		a.current.data = appendCopies(a.current.data, fill, int(count))
	}
}

func appendCopies(dst []byte, fill byte, count int) []byte {
	dst = slices.Grow(dst, count)
	for range count {
		dst = append(dst, fill)
	}
	return dst
}

func (a *assembly) align(log2 uint8, maxSkip int64, nops bool, fill byte) {
	if log2 > maxAlignLog2 {
		a.errorf("the alignment is greater than 2**%d", maxAlignLog2)
		return
	}
	kind := fragmentAlign
	if nops {
		kind = fragmentAlignCode
	}
	if log2 > 0 {
		a.current.log2Align = max(a.current.log2Align, log2)
		a.addFragment(fragment{kind: kind, variant: fill, log2: log2, value: maxSkip})
	}
}
