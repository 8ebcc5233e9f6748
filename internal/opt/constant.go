// Reading constant data at compile time.

package opt

import (
	"bytes"
	"encoding/binary"
	"sort"

	"lucc/internal/analysis"
	"lucc/ir"
)

// constantAt returns the constant variable that base is the address of, or nil.
func constantAt(f *ir.Func, base ir.Value) *ir.Symbol {
	if sym := f.Symbol(base); sym != nil && sym.Has(ir.ReadOnly) && sym.Data != nil && sym.IsExact() {
		return sym
	}
	return nil
}

// relocIn returns the first relocation that overlaps the size bytes at offset, or nil.
func relocIn(data *ir.Data, offset, size int64) *ir.Reloc {
	relocs := data.Relocs
	i := sort.Search(len(relocs), func(i int) bool { return relocs[i].Offset+relocs[i].Size > offset })
	if i < len(relocs) && relocs[i].Offset < offset+size {
		return &relocs[i]
	}
	return nil
}

// readConstant fills the zeroed buffer from a variable, and reports whether those bytes are known.
func readConstant(sym *ir.Symbol, offset int64, buffer []byte) bool {
	end := offset + int64(len(buffer))
	if offset < 0 || end > sym.Size || relocIn(sym.Data, offset, end-offset) != nil {
		return false
	}
	runs := sym.Data.Runs
	i := sort.Search(len(runs), func(i int) bool { return runs[i].Offset+int64(len(runs[i].Bytes)) > offset })
	for ; i < len(runs) && runs[i].Offset < end; i++ {
		run := runs[i]
		copy(buffer[max(run.Offset-offset, 0):], run.Bytes[max(offset-run.Offset, 0):])
	}
	return true
}

// constantValue returns the value of type t at an offset in a constant variable, or zero.
func constantValue(f *ir.Func, sym *ir.Symbol, offset int64, t ir.Type) ir.Value {
	var buffer [16]byte
	if t.Size() > int64(len(buffer)) || !readConstant(sym, offset, buffer[:t.Size()]) {
		return 0
	}
	return f.Wide(t, binary.LittleEndian.Uint64(buffer[:]), binary.LittleEndian.Uint64(buffer[8:]))
}

// maxString bounds the strings that are examined.
const maxString = 1 << 10

// constantString returns the text that a pointer points to, without its terminator, if that is known.
func constantString(f *ir.Func, ptr ir.Value) ([]byte, bool) {
	base, offset := analysis.SplitAddress(f, ptr)
	sym := constantAt(f, base)
	if sym == nil || offset < 0 || offset >= sym.Size {
		return nil, false
	}
	buffer := make([]byte, min(sym.Size-offset, maxString))
	if !readConstant(sym, offset, buffer) {
		return nil, false
	}
	text, _, terminated := bytes.Cut(buffer, []byte{0})
	return text, terminated
}

// constantBytes returns the size bytes that a pointer points to, if they are known.
func constantBytes(f *ir.Func, ptr ir.Value, size int64) ([]byte, bool) {
	base, offset := analysis.SplitAddress(f, ptr)
	sym := constantAt(f, base)
	if sym == nil {
		return nil, false
	}
	buffer := make([]byte, size)
	return buffer, readConstant(sym, offset, buffer)
}

// loadConstant returns the value that a load from a constant variable gives, or zero.
func (w *walk) loadConstant(v ir.Value, loc analysis.Location) ir.Value {
	const name, sentence = "constant-load", "this constant was read at compile time"
	f := w.f
	sym := constantAt(f, loc.Base)
	if sym == nil {
		return 0
	}
	if value := constantValue(f, sym, loc.Offset, f.Type(v)); value != 0 && w.explain(name, f, v, sentence) {
		return value
	}
	reloc := relocIn(sym.Data, loc.Offset, loc.Size)
	if reloc == nil || reloc.Offset != loc.Offset || reloc.Size != loc.Size || reloc.Minus != nil || reloc.Target.Kind == ir.Label ||
		f.Type(v) != ir.Ptr && f.Type(v) != ir.I64 || !w.explain(name, f, v, sentence) {
		return 0
	}
	e := w.editor(v)
	return e.reinterpret(e.binary(ir.PtrAdd, f.Addr(reloc.Target), f.Int(ir.I64, reloc.Addend)), f.Type(v))
}
