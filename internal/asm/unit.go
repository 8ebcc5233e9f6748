// Package asm turns instructions and data into an object file or into
// assembly text, and assembles GNU-syntax source. It knows a processor only
// through [Target].
//
// The compiler makes one [Unit] for each object and one [Buffer] for each
// worker. A worker records a function or variable in its buffer and takes the
// result as a [Piece]. When all are done, [Unit.Object] or [Unit.Text] joins
// the pieces in the order given:
//
//	u := asm.NewUnit(target, asm.ObjectOutput)
//	b := u.NewBuffer()
//
//	b.Begin(0)
//	main := u.Symbol("main")
//	b.Section(asm.Text)
//	b.Align(16, 0)
//	b.SetBinding(main, elf.STB_GLOBAL)
//	b.SetType(main, elf.STT_FUNC)
//	b.Define(main)
//	... instructions, through the target's package ...
//	b.EndSymbol(main)
//	pieces = append(pieces, b.Take())
//
//	file, warnings, err := u.Object(pieces)
//
// A piece is encoded bytes plus a log of what must wait for addresses:
// labels, branches, alignment, references. Replaying the logs drives the same
// code that the directives of a source file drive, and printing them gives
// those directives, so assembling the text yields the same object.
package asm

import (
	"debug/elf"
	"sync"
)

// An Output says what a Unit will be turned into.
type Output uint8

// The kinds of output.
const (
	ObjectOutput Output = iota
	TextOutput
)

// A Symbol is a name from [Unit.Symbol] or a label from [Buffer.NewLabel].
// Zero means none. The numbers never reach the output.
type Symbol uint32

// labelBit marks a label, which has no name and belongs to one piece.
const labelBit Symbol = 1 << 31

func (s Symbol) isLabel() bool { return s&labelBit != 0 }

// A Unit holds the names that the pieces of one object share. Symbol, Section
// and NewBuffer are safe for concurrent use.
type Unit struct {
	// IncludeDirs is searched by .include and .incbin in splices.
	IncludeDirs []string

	target Target
	output Output

	mu           sync.Mutex
	names        []string // by Symbol
	symbolByName map[string]Symbol
	specs        []SectionSpec // by Section
	sectionOf    map[SectionSpec]Section
}

// NewUnit starts an object, or its text, for the given processor.
func NewUnit(target Target, output Output) *Unit {
	u := &Unit{
		target:       target,
		output:       output,
		names:        []string{""},
		symbolByName: map[string]Symbol{},
		sectionOf:    map[SectionSpec]Section{},
	}
	for _, name := range [...]string{Text: ".text", Data: ".data", BSS: ".bss", ReadOnly: ".rodata"} {
		u.Section(ConventionalSection(name))
	}
	return u
}

// Symbol returns the symbol with the given name, which may hold any byte but
// NUL and newline. A symbol is local if the unit defines it and global if not,
// unless its binding is set. A local name that starts with ".L" stays out of
// the symbol table.
func (u *Unit) Symbol(name string) Symbol {
	u.mu.Lock()
	defer u.mu.Unlock()
	sym, ok := u.symbolByName[name]
	if !ok {
		sym = Symbol(len(u.names))
		u.names = append(u.names, name)
		u.symbolByName[name] = sym
	}
	return sym
}

// Section returns the section that spec describes. Specs with the same name,
// group and unique number are one section of the object.
func (u *Unit) Section(spec SectionSpec) Section {
	u.mu.Lock()
	defer u.mu.Unlock()
	section, ok := u.sectionOf[spec]
	if !ok {
		section = Section(len(u.specs))
		u.specs = append(u.specs, spec)
		u.sectionOf[spec] = section
	}
	return section
}

// A Section is a handle from [Unit.Section], or one of the constants below.
type Section uint32

// The sections that every Unit knows.
const (
	Text Section = iota
	Data
	BSS
	ReadOnly
)

// A SectionSpec holds the arguments of a .section directive.
type SectionSpec struct {
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	EntrySize uint64 // with SHF_MERGE
	Group     Symbol // the signature of the section's group, if it has one
	Comdat    bool   // whether that group is COMDAT
	Link      Symbol // with SHF_LINK_ORDER
	Unique    uint32 // if not zero, tells sections of one name apart
}
