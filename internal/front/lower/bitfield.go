// Bit-fields.
//
// An access stays within the bytes that the layout allows, so it never races
// with a neighbouring member. Usually that is one word; in a packed record it
// may take several.

package lower

import (
	"iter"
	"math/bits"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// A bitChunk is a word that holds part of a bit-field.
type bitChunk struct {
	offset int64 // from the field's first byte
	typ    ir.Type
	low    int // of the part's bits within the word
	width  int
	shift  int // of the part within the field
}

// bitChunks yields the words that hold a field. Where it can, it takes the
// whole unit, so that all the fields in it are accessed alike.
func bitChunks(field *ast.FieldNode) iter.Seq[bitChunk] {
	return func(yield func(bitChunk) bool) {
		start, end := int(field.UnitStart), int(field.UnitEnd)
		size := min(1<<(bits.Len(uint(end-start))-1), 8)
		for done := 0; done < int(field.Width); {
			next := int(field.Bit) + done
			offset := min(next/8, end-size)
			low := next - offset*8
			width := min(size*8-low, int(field.Width)-done)
			if !yield(bitChunk{int64(offset), ir.IntOfSize(int64(size)), low, width, done}) {
				return
			}
			done += width
		}
	}
}

func (l *lowerer) loadBitField(p place) ir.Value {
	field, t := l.u.Field(p.member), l.typeOf(p.typ)
	signed := l.u.IsSigned(field.Type)
	var whole ir.Value
	for chunk := range bitChunks(field) {
		word := l.read(p.advanced(chunk.offset), chunk.typ)
		isTop := chunk.shift+chunk.width == int(field.Width)
		part := l.extractBits(word, chunk.low, chunk.width, signed && isTop)
		part = l.shift(ir.Shl, l.resize(part, t, signed && isTop), chunk.shift)
		if whole != 0 {
			part = l.b.Binary(ir.Or, 0, whole, part)
		}
		whole = part
	}
	return whole
}

func (l *lowerer) storeBitField(p place, v ir.Value) {
	for chunk := range bitChunks(l.u.Field(p.member)) {
		at := p.advanced(chunk.offset)
		word := l.resize(l.shift(ir.LShr, v, chunk.shift), chunk.typ, false)
		if chunk.width < chunk.typ.Bits() {
			mask := int64(uint64(1)<<chunk.width-1) << chunk.low
			others := l.b.Binary(ir.And, 0, l.read(at, chunk.typ), l.f.Int(chunk.typ, ^mask))
			word = l.shift(ir.Shl, l.extractBits(word, 0, chunk.width, false), chunk.low)
			if l.f.IsConst(word, 0) {
				word = others
			} else {
				word = l.b.Binary(ir.Or, 0, others, word)
			}
		}
		l.write(at, word)
	}
}

// stored returns what loading p gives after v was stored there.
func (l *lowerer) stored(p place, v ir.Value) ir.Value {
	if !p.isBitField {
		return v
	}
	field := l.u.Field(p.member)
	return l.extractBits(v, 0, int(field.Width), l.u.IsSigned(field.Type))
}

// extractBits returns some bits of x, extended to its type.
func (l *lowerer) extractBits(x ir.Value, low, width int, signed bool) ir.Value {
	t := l.f.Type(x)
	above := t.Bits() - low - width
	if _, constant := l.f.Const(x); signed || constant || above == 0 || width > 32 {
		return l.shift(choose(signed, ir.AShr, ir.LShr), l.shift(ir.Shl, x, above), above+low)
	}
	return l.b.Binary(ir.And, 0, l.shift(ir.LShr, x, low), l.f.Int(t, 1<<width-1))
}

// shift shifts an integer by a constant.
func (l *lowerer) shift(op ir.Op, x ir.Value, count int) ir.Value {
	t := l.f.Type(x)
	switch c, constant := l.f.Const(x); {
	case count == 0:
		return x
	case !constant:
		return l.b.Binary(op, 0, x, l.f.Int(t, int64(count)))
	case op == ir.Shl:
		return l.f.Int(t, c<<count)
	case op == ir.AShr:
		return l.f.Int(t, c>>count)
	default:
		return l.f.Int(t, int64(t.Unsigned(c)>>count))
	}
}
