// Package dwarf encodes unwind tables and DWARF 5 debug information.
//
// It produces bytes and lists of fields that need addresses; package asm
// places them in sections.
package dwarf

import "encoding/binary"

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
