// The compilation unit: the start of .debug_info, which holds the types.
//
// Types are written once, before any code, so their offsets are plain numbers
// to the workers that then describe functions. Names are stored in place, which
// costs the assembler and the linker less than a table of strings.
//
// Cost: linear in types and their members.

package dwarf

import (
	"encoding/binary"

	"lucc/internal/source"
	"lucc/ir"
)

// Anchors are the places that a unit's header refers to.
type Anchors struct {
	Abbreviations, Lines Ref // the starts of .debug_abbrev and .debug_line
	Info, InfoEnd        Ref // the bounds of .debug_info
	Ranges, RangesEnd    Ref // the bounds of .debug_rnglists
	Code                 Ref // the list of all code, within that
}

// A Unit is what the writers of one object share. They only read it.
type Unit struct {
	// Files lists the source files by their numbers.
	Files []LineFile

	// The start of each section. Writers add to Info and Ranges.
	Abbreviations, Info, Ranges Table

	debug      *ir.Debug
	sources    *source.Table
	anchors    Anchors
	codes      [len(shapes)][1 + hasName + hasType]uint8
	fileNumber map[string]uint32
	offsets    []uint32 // of each type
	origins    []uint32 // of each function's abstract entry
}

// NewUnit describes the types of a module, which has debug information.
func NewUnit(m *ir.Module, anchors Anchors) *Unit {
	u := &Unit{debug: m.Debug, sources: m.Files, anchors: anchors, fileNumber: map[string]uint32{}}
	u.numberFiles(m.Name)
	u.abbreviations(&u.Abbreviations)

	const lengthSize = 4
	u.Ranges.refer(Patch{Size: lengthSize, Ref: anchors.RangesEnd, Minus: anchors.Ranges, Addend: -lengthSize})
	u.Ranges.bytes(version, 0, addressSize, 0, 0, 0, 0, 0)

	const unitCompile, languageC11 = 1, 0x1d
	w := u.NewWriter()
	w.Info.refer(Patch{Size: lengthSize, Ref: anchors.InfoEnd, Minus: anchors.Info, Addend: -lengthSize})
	w.Info.bytes(version, 0, unitCompile, addressSize)
	w.Info.refer(Patch{Size: 4, Ref: anchors.Abbreviations})
	w.begin(shapeUnit, u.Files[0].Name, 0)
	w.Info.string(m.Debug.Producer)
	w.Info.string(u.Files[0].Directory)
	w.Info.bytes(languageC11, 0, 0, 0, 0, 0, 0, 0, 0)
	w.Info.refer(Patch{Size: 4, Ref: anchors.Code})
	w.Info.refer(Patch{Size: 4, Ref: anchors.Lines})
	w.types()
	w.abstractFunctions()
	u.Info = w.Info
	return u
}

func (u *Unit) numberFiles(main string) {
	path := u.debug.MapPath
	if path == nil {
		path = func(name string) string { return name }
	}
	// Tools that predate DWARF 5 count from 1, so the main file is there too.
	u.Files = []LineFile{{Directory: path(u.debug.Directory), Name: path(main)}, {Name: path(main)}}
	u.fileNumber[main] = 1
	for _, file := range u.sources.Files() {
		for name := range file.Names {
			if u.fileNumber[name] == 0 && name != "" {
				u.fileNumber[name] = uint32(len(u.Files))
				u.Files = append(u.Files, LineFile{Name: path(name)})
			}
		}
	}
}

// A Writer describes functions and variables. Each goroutine has its own.
type Writer struct {
	Info   Table // continues .debug_info
	Ranges Table // continues .debug_rnglists
	Code   Table // continues the list of all code, which ends that section

	unit     *Unit
	forward  []typeUse // of types that had no offset yet
	lastName string    // of the last file looked up
	lastFile uint32
	function
}

// A typeUse is a reference to a type.
type typeUse struct {
	at uint32
	id ir.DebugTypeID
}

// NewWriter returns a writer whose tables are empty.
func (u *Unit) NewWriter() *Writer { return &Writer{unit: u, lastFile: 1} }

// Locate returns the number of the file that holds pos, its line and its column.
func (w *Writer) Locate(pos ir.Pos) (file, line, column uint32) {
	at := w.unit.sources.Location(pos)
	if at.File != w.lastName {
		w.lastName, w.lastFile = at.File, max(w.unit.fileNumber[at.File], 1)
	}
	return w.lastFile, uint32(at.Line), uint32(at.Column)
}

func (w *Writer) position(pos ir.Pos) {
	file, line, _ := w.Locate(pos)
	w.Info.unsigned(int64(file))
	w.Info.unsigned(int64(line))
}

// begin starts an entry, whose name and type may be absent.
func (w *Writer) begin(s shape, name string, typ ir.DebugTypeID) {
	present := 0
	if name != "" {
		present |= hasName
	}
	if typ != 0 {
		present |= hasType
	}
	w.Info.bytes(w.unit.codes[s][present])
	if name != "" {
		w.Info.string(name)
	}
	if typ != 0 {
		w.referToType(typ)
	}
}

func (w *Writer) referToType(id ir.DebugTypeID) {
	if entry, ok := w.localTypes[id]; ok {
		w.Info.refer(Patch{Size: 4, Ref: entry, Minus: w.unit.anchors.Info})
		return
	}
	if w.unit.offsets[id] == 0 {
		w.forward = append(w.forward, typeUse{uint32(len(w.Info.Data)), id})
	}
	w.Info.uint32(w.unit.offsets[id])
}

// End closes the list of children of the innermost function or block.
func (w *Writer) End() { w.Info.bytes(0) }

func (w *Writer) types() {
	u := w.unit
	u.offsets = make([]uint32, len(u.debug.Types))
	for id := 1; id < len(u.offsets); id++ {
		u.offsets[id] = uint32(len(w.Info.Data))
		w.typeEntry(&u.debug.Types[id])
	}
	for _, use := range w.forward {
		binary.LittleEndian.PutUint32(w.Info.Data[use.at:], u.offsets[use.id])
	}
}

// encodings holds the DW_ATE value of each basic kind.
var encodings = [...]byte{
	ir.DebugBool: 2, ir.DebugComplex: 3, ir.DebugFloat: 4,
	ir.DebugSigned: 5, ir.DebugSignedChar: 6, ir.DebugUnsigned: 7, ir.DebugUnsignedChar: 8,
}

var typeShapes = [...]struct{ defined, declared shape }{
	ir.DebugPointer:  {defined: shapePointer},
	ir.DebugConst:    {defined: shapeConst},
	ir.DebugVolatile: {defined: shapeVolatile},
	ir.DebugRestrict: {defined: shapeRestrict},
	ir.DebugAtomic:   {defined: shapeAtomic},
	ir.DebugTypedef:  {defined: shapeTypedef},
	ir.DebugArray:    {defined: shapeArray},
	ir.DebugVector:   {defined: shapeVector},
	ir.DebugStruct:   {shapeStruct, shapeDeclaredStruct},
	ir.DebugUnion:    {shapeUnion, shapeDeclaredUnion},
	ir.DebugEnum:     {shapeEnum, shapeDeclaredEnum},
	ir.DebugFunc:     {defined: shapeFuncType},
}

func (w *Writer) typeEntry(t *ir.DebugType) {
	if int(t.Kind) < len(encodings) {
		w.begin(shapeBase, t.Name, 0)
		w.Info.unsigned(t.Size)
		w.Info.bytes(encodings[t.Kind])
		return
	}
	if t.Incomplete && t.Kind != ir.DebugArray {
		w.begin(typeShapes[t.Kind].declared, t.Name, 0)
		return
	}
	w.begin(typeShapes[t.Kind].defined, t.Name, t.Elem)
	switch t.Kind {
	case ir.DebugPointer:
		w.Info.unsigned(t.Size)
	case ir.DebugTypedef:
		w.position(t.Pos)
	case ir.DebugArray, ir.DebugVector:
		w.count(t)
		w.End()
	case ir.DebugStruct, ir.DebugUnion, ir.DebugEnum:
		w.position(t.Pos)
		w.Info.unsigned(t.Size)
		w.members(t)
		w.End()
	case ir.DebugFunc:
		w.Info.flag(t.Prototyped)
		for _, parameter := range t.Members {
			w.begin(shapeParameterType, "", parameter.Type)
		}
		if t.Variadic || !t.Prototyped {
			w.begin(shapeEllipsis, "", 0)
		}
		w.End()
	}
}

func (w *Writer) count(t *ir.DebugType) {
	switch {
	case t.SizeVar != 0 && w.computedCount(t):
	case t.SizeVar != 0 || t.Incomplete:
		w.begin(shapeUnknownCount, "", 0)
	default:
		w.begin(shapeCount, "", 0)
		w.Info.unsigned(t.Count)
	}
}

func (w *Writer) members(t *ir.DebugType) {
	for _, member := range t.Members {
		switch {
		case t.Kind == ir.DebugEnum:
			w.begin(shapeEnumerator, member.Name, 0)
			w.Info.signed(member.Value)
		case member.Bits != 0:
			w.begin(shapeBitField, member.Name, member.Type)
			w.Info.unsigned(member.Value)
			w.Info.unsigned(int64(member.Bits))
		default:
			w.begin(shapeField, member.Name, member.Type)
			w.Info.unsigned(member.Value)
		}
	}
}

// abstractFunctions writes the entries that inlined copies will point to.
func (w *Writer) abstractFunctions() {
	const inlined = 1
	u := w.unit
	u.origins = make([]uint32, len(u.debug.Functions))
	for i := range u.debug.Functions {
		if f := &u.debug.Functions[i]; f.MayInline {
			u.origins[i] = uint32(len(w.Info.Data))
			w.begin(shapeAbstractFunction, f.Name, u.debug.Types[f.Type].Elem)
			w.position(f.Pos)
			w.Info.bytes(inlined)
		}
	}
}
