// Extensions that the machine has already done.
//
// The bits above a narrow value are arbitrary in general. But an instruction
// that writes 32 bits clears the upper half, and a narrow load can extend either
// way for free. Users are selected first, so an extension just notes on the
// load which way it wants, and shares its register.

package amd64

import (
	"slices"

	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// What the note of a load says about the bits above it.
const (
	anyAbove uint8 = iota
	zerosAbove
	signToBit32
	signToBit64
)

// maxPhiWeb limits the values examined to show that a phi's upper bits are clear.
const maxPhiWeb = 16

// Share returns the register of v's operand, if it already holds v.
func (m *generator) Share(v ir.Value) mir.Reg {
	f := m.f
	t, x := f.Type(v), f.Arg(v, 0)
	switch op := f.Op(v); {
	case t > ir.I64, op == ir.ZExt && !m.claimZeros(x), op == ir.SExt && !m.claimSign(x, t):
		return mir.NoReg
	case t == ir.I64:
		return m.Widen(m.Reg(x))
	}
	return m.Reg(x)
}

// claimSign has x loaded with its sign extended to type t, if it can.
func (m *generator) claimSign(x ir.Value, t ir.Type) bool {
	note := m.Note(x)
	if m.f.Op(x) != ir.Load || *note == zerosAbove {
		return false
	}
	*note = max(*note, signToBit32)
	if t == ir.I64 {
		*note = signToBit64
	}
	return true
}

// claimZeros reports whether x's register is zero above x, and if so keeps it that way.
func (m *generator) claimZeros(x ir.Value) bool {
	f := m.f
	web := append(m.visited[:0], x)
	for i := 0; i < len(web); i++ {
		if operand := m.loadedMask(web[i]); operand != 0 {
			web = append(web, operand)
			continue
		}
		if f.Op(web[i]) != ir.Phi {
			if !m.clearsAbove(web[i]) {
				return false
			}
			continue
		}
		if f.NumArgs(web[i]) > maxPhiWeb || len(web) > maxPhiWeb {
			return false
		}
		for _, arg := range f.Args(web[i]) {
			if op := f.Op(arg); op != ir.Const && op != ir.Poison && !slices.Contains(web, arg) {
				web = append(web, arg)
			}
		}
	}
	m.visited = web
	for _, v := range web {
		if f.Op(v) == ir.Load {
			*m.Note(v) = zerosAbove
		}
	}
	if len(web) > 1 {
		m.visited = nil // Reg may come back here
		for _, v := range web {
			m.Widen(m.Reg(v))
		}
		m.visited = web
	}
	return true
}

// loadedMask returns a load that can bring zeros above a narrow And, or zero.
func (m *generator) loadedMask(v ir.Value) ir.Value {
	f := m.f
	if t := f.Type(v); f.Op(v) == ir.And && (t == ir.I8 || t == ir.I16) && f.Op(f.Arg(v, 1)) != ir.Const && f.Op(f.Arg(v, 0)) != ir.Const {
		for _, arg := range f.Args(v) {
			if f.Op(arg) == ir.Load && m.clearsAbove(arg) {
				return arg
			}
		}
	}
	return 0
}

// clearsAbove reports whether the instructions selected for v leave zeros above it.
func (m *generator) clearsAbove(v ir.Value) bool {
	f := m.f
	op, t := f.Op(v), f.Type(v)
	switch {
	case t == ir.Bool:
		return !op.IsFloating()
	case op == ir.Load:
		return *m.Note(v) <= zerosAbove
	case op == ir.ZExt, op == ir.LShr:
		return true
	case op == ir.And && f.Op(f.Arg(v, 1)) == ir.Const:
		return true
	}
	return t == ir.I32 && (ir.Add <= op && op <= ir.ByteSwap || op == ir.Select || op == ir.FToS)
}

// extension returns the instruction that extends a type, and the size that fills a type to.
func extension(op ir.Op, from, to ir.Type) (isa.Op, uint8) {
	if op == ir.SExt {
		return [...]isa.Op{isa.MOVSXB, isa.MOVSXW, isa.MOVSXD}[from-ir.I8], roomySize(to)
	}
	return [...]isa.Op{isa.MOV, isa.MOVZXB, isa.MOVZXW, isa.MOV}[from-ir.Bool], 4
}

// extended returns a register that holds x as a whole 32-bit value, by ZExt or SExt.
func (m *generator) extended(op ir.Op, x ir.Value) mir.Reg {
	t := m.f.Type(x)
	if t >= ir.I32 || op == ir.ZExt && m.claimZeros(x) || op == ir.SExt && m.claimSign(x, ir.I32) {
		return m.Reg(x)
	}
	result := m.NewReg(ir.I32)
	m.plain(extension(op, t, ir.I32)).def(result).from(x).emit()
	return result
}

// loading returns the instruction that loads a type into a register.
func loading(t ir.Type, above uint8) (isa.Op, uint8) {
	switch {
	case back.ClassOf(t) == mir.Vector:
		return vectorMove(t.Size()), uint8(t.Size())
	case t >= ir.I64:
		return isa.MOV, 8
	case above == signToBit32:
		return extension(ir.SExt, t, ir.I32)
	case above == signToBit64:
		return extension(ir.SExt, t, ir.I64)
	}
	return extension(ir.ZExt, t, ir.I32)
}

// storing returns the instruction that stores a type from a register.
func storing(t ir.Type) (isa.Op, uint8) {
	if back.ClassOf(t) == mir.Vector {
		return vectorMove(t.Size()), uint8(t.Size())
	}
	return isa.MOV, uint8(t.Size())
}

// vectorMove returns the instruction that moves that many bytes between memory and a vector register.
func vectorMove(size int64) isa.Op {
	switch {
	case size <= 4:
		return isa.MOVSS
	case size == 8:
		return isa.MOVSD
	}
	return isa.MOVUPS
}
