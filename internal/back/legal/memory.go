// Copies and fills: loads and stores if they are short, else library calls.

package legal

import (
	"iter"

	"lucc/ir"
)

const (
	maxInlineBytes      = 256
	maxInlineBytesSmall = 64  // when optimizing for size
	maxInlineMoveBytes  = 128 // all of a Move is in registers at once
	widestChunk         = 16

	everyByte = 0x0101010101010101
)

// Chunks yields the offsets and types of accesses that cover size bytes.
// The last may overlap the one before, which saves several narrow ones.
func Chunks(size int64) iter.Seq2[int32, ir.Type] {
	return func(yield func(int32, ir.Type) bool) {
		width := int64(widestChunk)
		for offset := int64(0); offset < size; offset += width {
			for width > size || width/2 >= size-offset {
				width /= 2
			}
			t := ir.IntOfSize(width)
			if width == widestChunk {
				t = ir.VectorOf(ir.I64, 2)
			}
			if !yield(int32(min(offset, size-width)), t) {
				return
			}
		}
	}
}

// inlineSize returns the size of a Copy, Move or Fill, if it is worth doing in line.
func (l *Legalizer) inlineSize(v ir.Value) (int64, bool) {
	f := l.Func
	limit := uint64(maxInlineBytes)
	if f.Has(ir.OptimizeSize) {
		limit = maxInlineBytesSmall
	} else if f.Op(v) == ir.Move {
		limit = maxInlineMoveBytes
	}
	size, known := f.Const(f.Arg(v, 2))
	return size, known && uint64(size) <= limit
}

func (l *Legalizer) expandCopy(v ir.Value) {
	f := l.Func
	to, from, flags := f.Arg(v, 0), f.Arg(v, 1), f.Flags(v)&ir.Volatile
	size, inline := l.inlineSize(v)
	switch {
	case !inline && f.Op(v) == ir.Move:
		l.call("memmove", ir.Void, to, from, f.Arg(v, 2))
	case !inline:
		l.call("memcpy", ir.Void, to, from, f.Arg(v, 2))
	default:
		loads := l.Builder
		for offset, t := range Chunks(size) {
			access := ir.Access{Offset: offset, Flags: flags}
			store := l.Store(to, loads.Load(t, from, access), access)
			if offset == 0 && (f.Op(v) == ir.Move || size <= 2*widestChunk) {
				loads.Before = store
			}
		}
	}
	f.Remove(v)
}

func (l *Legalizer) expandFill(v ir.Value) {
	f := l.Func
	to, filler := f.Arg(v, 0), f.Arg(v, 1)
	size, inline := l.inlineSize(v)
	if !inline {
		l.call("memset", ir.Void, to, l.extendToWord(ir.ZExt, filler), f.Arg(v, 2))
		f.Remove(v)
		return
	}
	var word, vector ir.Value
	c, isConst := f.Const(filler)
	if !isConst {
		word = l.withConst(ir.Mul, l.Convert(ir.ZExt, ir.I64, filler), everyByte)
		if size >= widestChunk {
			vector = l.Convert(ir.Splat, ir.VectorOf(ir.I64, 2), word)
		}
	}
	for offset, t := range Chunks(size) {
		value := vector
		if isConst {
			value = f.Int(t, int64(uint8(c))*everyByte)
		} else if !t.IsVector() {
			value = l.Resize(ir.ZExt, t, word)
		}
		l.Store(to, value, ir.Access{Offset: offset, Flags: f.Flags(v) & ir.Volatile})
	}
	f.Remove(v)
}
