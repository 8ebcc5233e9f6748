// Call frame information: the .eh_frame section.
//
// A frame is a function's list of directives, each with its offset in the
// code. It becomes a frame description entry (FDE), which points to a common
// information entry (CIE). As in GNU as, the directives that precede a frame's
// first instruction go into the CIE, and frames share a CIE when they can.
//
// Cost: linear in directives, with a bounded search for a CIE.

package dwarf

import (
	"bytes"
	"encoding/binary"
)

// A FrameOp is a call-frame directive. CFA is the canonical frame address: the
// stack pointer before the call.
type FrameOp uint8

// The directives, with the meaning of their register and operand.
const (
	StartProc       FrameOp = iota // opens a frame, in the target's state at entry
	EndProc                        // closes it
	DefCFA                         // CFA = register + operand
	DefCFARegister                 // CFA = register + the current offset
	DefCFAOffset                   // CFA = the current register + operand
	AdjustCFAOffset                // adds operand to the current offset
	Offset                         // register is saved at CFA + operand
	RelOffset                      // register is saved at CFA's register + operand
	ValOffset                      // register's old value is CFA + operand
	Register                       // register is saved in the register numbered operand
	Restore                        // register has its rule at entry again
	Undefined                      // register cannot be recovered
	SameValue                      // register is unchanged
	RememberState                  // pushes every rule
	RestoreState                   // pops them
	Escape                         // operand is one raw byte of a DW_CFA instruction
	ReturnColumn                   // register holds the return address
	SignalFrame                    // the frame was made by a signal
	Personality                    // names the personality routine
	LSDA                           // names the language-specific data
)

// A PointerEncoding is a DW_EH_PE value.
type PointerEncoding uint8

// The parts of a PointerEncoding.
const (
	PointerSigned4  PointerEncoding = 0x0b
	PointerRelative PointerEncoding = 0x10
	PointerIndirect PointerEncoding = 0x80
	PointerOmitted  PointerEncoding = 0xff
)

// Size returns the size of a pointer, or zero if it has no fixed size or is
// relative to something other than itself.
func (e PointerEncoding) Size() int {
	if e&0x60 != 0 {
		return 0
	}
	return [8]int{0: 8, 2: 2, 3: 4, 4: 8}[e&7]
}

// FrameRules holds what the frames of one processor have in common.
type FrameRules struct {
	CodeAlign    int
	DataAlign    int
	ReturnColumn uint32
	Entry        []FrameDirective // the state at a function's first instruction
}

// A FrameDirective changes the rules from some point in a function onwards.
type FrameDirective struct {
	Op       FrameOp
	Register uint32
	Operand  int64
	At       int64 // the distance from the start of the function
}

// A Pointer is an address and the way to store it.
type Pointer struct {
	Ref      Ref
	Encoding PointerEncoding
}

// A Frame describes how to unwind one function.
type Frame struct {
	Start        Ref
	Size         int64
	Directives   []FrameDirective // in order; from DefCFA to Escape
	ReturnColumn uint32
	Signal       bool
	Personality  Pointer
	LSDA         Pointer
}

// A FrameTable builds the contents of .eh_frame or .debug_frame.
type FrameTable struct {
	Rules   *FrameRules
	Debug   bool // build .debug_frame
	Section Ref  // with Debug, the start of the table
	Table

	cies      []cie
	lastEntry int     // the offset of the entry being written
	program   []byte  // the current frame's instructions
	offsets   []int64 // the CFA offsets under RememberState
}

// A cieKey is what frames must agree on to share a CIE, besides instructions.
type cieKey struct {
	returnColumn uint32
	signal       bool
	personality  Pointer
	lsdaEncoding PointerEncoding
}

type cie struct {
	cieKey
	program []byte
	offset  int
}

// The instructions of a frame program.
const (
	cfaAdvanceLoc1      = 0x02
	cfaAdvanceLoc2      = 0x03
	cfaAdvanceLoc4      = 0x04
	cfaOffsetExtended   = 0x05
	cfaRestoreExtended  = 0x06
	cfaUndefined        = 0x07
	cfaSameValue        = 0x08
	cfaRegister         = 0x09
	cfaRememberState    = 0x0a
	cfaRestoreState     = 0x0b
	cfaDefCFA           = 0x0c
	cfaDefCFARegister   = 0x0d
	cfaDefCFAOffset     = 0x0e
	cfaOffsetExtendedSF = 0x11
	cfaDefCFASF         = 0x12
	cfaDefCFAOffsetSF   = 0x13
	cfaValOffset        = 0x14
	cfaValOffsetSF      = 0x15
	cfaAdvanceLoc       = 0x40
	cfaOffset           = 0x80
	cfaRestore          = 0xc0

	cfaInlineLimit = 0x40 // smaller operands fit in the opcode's byte
)

// maxCIESearch bounds the search for a CIE to share.
const maxCIESearch = 64

// Add appends a frame's entry, and a CIE if none fits.
func (t *FrameTable) Add(f *Frame) {
	initial := t.compile(f.Directives)
	key := cieKey{f.ReturnColumn, f.Signal, f.Personality, PointerOmitted}
	if t.Debug {
		key.personality = Pointer{}
	} else if f.LSDA.Ref != 0 {
		key.lsdaEncoding = f.LSDA.Encoding
	}
	common := t.findCIE(key, t.program[:initial])

	t.beginEntry()
	if t.Debug {
		t.refer(Patch{Size: 4, Ref: t.Section, Addend: int64(common.offset)})
		t.appendPointer(Pointer{Ref: f.Start})
		t.Data = binary.LittleEndian.AppendUint64(t.Data, uint64(f.Size))
	} else {
		t.Data = binary.LittleEndian.AppendUint32(t.Data, uint32(len(t.Data)-common.offset))
		t.appendPointer(Pointer{f.Start, PointerRelative | PointerSigned4})
		t.Data = binary.LittleEndian.AppendUint32(t.Data, uint32(f.Size))
		t.Data = append(t.Data, byte(key.lsdaEncoding.Size()))
		if f.LSDA.Ref != 0 {
			t.appendPointer(f.LSDA)
		}
	}
	t.Data = append(t.Data, t.program[len(common.program):]...)
	t.endEntry()
}

// Finish pads the last entry so that the table ends on a word.
func (t *FrameTable) Finish() { t.padEntry(8) }

func (t *FrameTable) beginEntry() {
	t.lastEntry = len(t.Data)
	t.Data = append(t.Data, 0, 0, 0, 0)
}

func (t *FrameTable) endEntry() {
	if t.Debug {
		t.padEntry(8)
	} else {
		t.padEntry(4)
	}
}

// padEntry pads the current entry with DW_CFA_nop and sets its length.
func (t *FrameTable) padEntry(align int) {
	t.Data = append(t.Data, make([]byte, -len(t.Data)&(align-1))...)
	binary.LittleEndian.PutUint32(t.Data[t.lastEntry:], uint32(len(t.Data)-t.lastEntry-4))
}

func (t *FrameTable) appendPointer(p Pointer) {
	t.refer(Patch{Size: uint8(p.Encoding.Size()), Relative: p.Encoding&PointerRelative != 0, Ref: p.Ref})
}

// findCIE returns the latest CIE whose instructions start the given ones, or
// else a new CIE that holds them all.
func (t *FrameTable) findCIE(key cieKey, initial []byte) *cie {
	for i := len(t.cies) - 1; i >= max(0, len(t.cies)-maxCIESearch); i-- {
		if c := &t.cies[i]; c.cieKey == key && bytes.HasPrefix(initial, c.program) {
			return c
		}
	}
	t.cies = append(t.cies, cie{key, bytes.Clone(initial), len(t.Data)})

	const version = 1 // of the CIE
	t.beginEntry()
	if t.Debug {
		t.Data = append(t.Data, 0xff, 0xff, 0xff, 0xff, version)
	} else {
		t.Data = append(t.Data, 0, 0, 0, 0, version, 'z')
		if key.personality.Ref != 0 {
			t.Data = append(t.Data, 'P')
		}
		if key.lsdaEncoding != PointerOmitted {
			t.Data = append(t.Data, 'L')
		}
		t.Data = append(t.Data, 'R')
	}
	if key.signal {
		t.Data = append(t.Data, 'S')
	}
	t.Data = AppendULEB(append(t.Data, 0), uint64(t.Rules.CodeAlign))
	t.Data = AppendSLEB(t.Data, int64(t.Rules.DataAlign))
	t.Data = append(t.Data, byte(key.returnColumn))
	if !t.Debug {
		t.appendAugmentation(key)
	}
	t.Data = append(t.Data, initial...)
	t.endEntry()
	return &t.cies[len(t.cies)-1]
}

func (t *FrameTable) appendAugmentation(key cieKey) {
	t.Data = append(t.Data, 0)
	start := len(t.Data)
	if key.personality.Ref != 0 {
		t.Data = append(t.Data, byte(key.personality.Encoding))
		t.appendPointer(key.personality)
	}
	if key.lsdaEncoding != PointerOmitted {
		t.Data = append(t.Data, byte(key.lsdaEncoding))
	}
	t.Data = append(t.Data, byte(PointerRelative|PointerSigned4))
	t.Data[start-1] = byte(len(t.Data) - start)
}

// compile translates directives into t.program, and returns how many of its
// bytes may go into a CIE.
func (t *FrameTable) compile(directives []FrameDirective) (initial int) {
	t.program, t.offsets = t.program[:0], t.offsets[:0]
	var at, offset int64
	shareable := true
	for _, d := range directives {
		t.advance((d.At - at) / int64(t.Rules.CodeAlign))
		at = d.At
		switch d.Op {
		case DefCFA, DefCFAOffset:
			offset = d.Operand
		case AdjustCFAOffset:
			offset += d.Operand
			d.Op, d.Operand = DefCFAOffset, offset
		case RelOffset:
			d.Op, d.Operand = Offset, d.Operand-offset
		case RememberState:
			t.offsets = append(t.offsets, offset)
		case RestoreState:
			if last := len(t.offsets) - 1; last >= 0 {
				offset, t.offsets = t.offsets[last], t.offsets[:last]
			}
		}
		t.program = t.appendInstruction(t.program, d)
		if shareable = shareable && at == 0 && d.Op != RememberState && d.Op != Escape; shareable {
			initial = len(t.program)
		}
	}
	return initial
}

func (t *FrameTable) advance(delta int64) {
	switch {
	case delta == 0:
	case delta < cfaInlineLimit:
		t.program = append(t.program, cfaAdvanceLoc|byte(delta))
	case delta < 1<<8:
		t.program = append(t.program, cfaAdvanceLoc1, byte(delta))
	case delta < 1<<16:
		t.program = binary.LittleEndian.AppendUint16(append(t.program, cfaAdvanceLoc2), uint16(delta))
	default:
		t.program = binary.LittleEndian.AppendUint32(append(t.program, cfaAdvanceLoc4), uint32(delta))
	}
}

func (t *FrameTable) appendInstruction(dst []byte, d FrameDirective) []byte {
	withRegister := func(opcode byte) []byte { return AppendULEB(append(dst, opcode), uint64(d.Register)) }
	factored := d.Operand / int64(t.Rules.DataAlign)
	switch d.Op {
	case DefCFA:
		if d.Operand < 0 {
			return AppendSLEB(withRegister(cfaDefCFASF), factored)
		}
		return AppendULEB(withRegister(cfaDefCFA), uint64(d.Operand))
	case DefCFARegister:
		return withRegister(cfaDefCFARegister)
	case DefCFAOffset:
		if d.Operand < 0 {
			return AppendSLEB(append(dst, cfaDefCFAOffsetSF), factored)
		}
		return AppendULEB(append(dst, cfaDefCFAOffset), uint64(d.Operand))
	case Offset:
		if factored < 0 {
			return AppendSLEB(withRegister(cfaOffsetExtendedSF), factored)
		}
		if d.Register < cfaInlineLimit {
			return AppendULEB(append(dst, cfaOffset|byte(d.Register)), uint64(factored))
		}
		return AppendULEB(withRegister(cfaOffsetExtended), uint64(factored))
	case ValOffset:
		if factored < 0 {
			return AppendSLEB(withRegister(cfaValOffsetSF), factored)
		}
		return AppendULEB(withRegister(cfaValOffset), uint64(factored))
	case Register:
		return AppendULEB(withRegister(cfaRegister), uint64(d.Operand))
	case Restore:
		if d.Register < cfaInlineLimit {
			return append(dst, cfaRestore|byte(d.Register))
		}
		return withRegister(cfaRestoreExtended)
	case Undefined:
		return withRegister(cfaUndefined)
	case SameValue:
		return withRegister(cfaSameValue)
	case RememberState:
		return append(dst, cfaRememberState)
	case RestoreState:
		return append(dst, cfaRestoreState)
	case Escape:
		return append(dst, byte(d.Operand))
	}
	panic("dwarf: not a frame instruction")
}
