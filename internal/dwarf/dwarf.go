// Package dwarf encodes unwind tables and DWARF 5 debug information.
//
// It produces bytes and lists of fields that need addresses; package asm
// places them in sections.
package dwarf

import "encoding/binary"

const (
	version     = 5
	addressSize = 8
)

// A Ref is the caller's name for an address that is not known yet. Zero means
// none.
type Ref uint32

// A Patch is a field that the caller must fill with Ref - Minus + Addend.
type Patch struct {
	Offset      uint32
	Size        uint8 // or 0 for a ULEB128 number, which takes no room in the data
	Relative    bool  // less the field's own address
	ThreadLocal bool  // Ref stands for an offset in its module's thread-local block
	Defines     bool  // this is no field, but the place that Ref names
	Ref, Minus  Ref
	Addend      int64
}

// A Table is the contents of a section, or a part of one.
type Table struct {
	Data    []byte
	Patches []Patch // in order
}

// Reset empties the table and keeps its storage.
func (t *Table) Reset() { t.Data, t.Patches = t.Data[:0], t.Patches[:0] }

func (t *Table) bytes(data ...byte) { t.Data = append(t.Data, data...) }
func (t *Table) uint32(n uint32)    { t.Data = binary.LittleEndian.AppendUint32(t.Data, n) }
func (t *Table) unsigned(n int64)   { t.Data = AppendULEB(t.Data, uint64(n)) }
func (t *Table) signed(n int64)     { t.Data = AppendSLEB(t.Data, n) }
func (t *Table) string(s string)    { t.Data = append(append(t.Data, s...), 0) }
func (t *Table) address(ref Ref)    { t.refer(Patch{Size: addressSize, Ref: ref}) }

func (t *Table) flag(set bool) {
	if set {
		t.bytes(1)
	} else {
		t.bytes(0)
	}
}

// refer appends a field.
func (t *Table) refer(p Patch) {
	p.Offset = uint32(len(t.Data))
	t.Patches = append(t.Patches, p)
	t.Data = append(t.Data, make([]byte, p.Size)...)
}

// AppendULEB appends n as an unsigned LEB128 number.
func AppendULEB(dst []byte, n uint64) []byte { return binary.AppendUvarint(dst, n) }

// AppendSLEB appends n as a signed LEB128 number.
func AppendSLEB(dst []byte, n int64) []byte {
	for n < -0x40 || n >= 0x40 {
		dst = append(dst, byte(n)|0x80)
		n >>= 7
	}
	return append(dst, byte(n)&0x7f)
}
