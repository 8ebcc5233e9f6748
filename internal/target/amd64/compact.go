// Encodings that are shorter but slower, for code that is optimized for size.

package amd64

import (
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// putCompact emits a shorter form of an instruction, if there is one and size
// matters. Nothing may depend on the carry flag that the instruction leaves.
func (m *generator) putCompact(in *isa.Inst) bool {
	to, from := &in.Args[0], &in.Args[1]
	if !m.f.Has(ir.OptimizeSize) || from.Kind != isa.Immediate || from.Symbol != 0 || in.Prefix != 0 {
		return false
	}
	switch c := from.Value; {
	case in.Op == isa.ADD && c == 1, in.Op == isa.SUB && c == -1:
		m.put(isa.INC, in.Size, *to)
	case in.Op == isa.ADD && c == -1, in.Op == isa.SUB && c == 1:
		m.put(isa.DEC, in.Size, *to)
	case in.Op == isa.MOV && m.Smallest && to.Kind == isa.Register && in.Size >= 4 && c == int64(int8(c)) && (c >= 0 || in.Size == wordSize):
		return m.putThroughStack(*to, *from)
	default:
		return false
	}
	return true
}

// putThroughStack pushes a constant and pops it, unless the function may keep something below the stack pointer.
func (m *generator) putThroughStack(to, constant isa.Operand) bool {
	fr := &m.frame
	if !m.emitter.framed || !fr.calls {
		return false
	}
	m.put(isa.PUSH, wordSize, constant)
	m.movedStack(fr.pushed + fr.reserved + wordSize)
	m.put(isa.POP, wordSize, to)
	m.movedStack(fr.pushed + fr.reserved)
	return true
}

// addImmediate emits an addition whose carry is not needed.
func (m *generator) addImmediate(size uint8, to isa.Operand, c int64) {
	in := isa.Inst{Op: isa.ADD, Size: size, Args: [4]isa.Operand{to, isa.Imm(c)}}
	if !m.putCompact(&in) {
		m.encode(&in)
	}
}

// pushesPadding reports whether the frame is one word, which a push or pop moves past in one byte.
func (m *generator) pushesPadding() bool {
	return m.frame.reserved == wordSize && m.f.Has(ir.OptimizeSize)
}
