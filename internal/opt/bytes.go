// Values as bytes: taking part of one, and putting a part back. Every target is little-endian.

package opt

import (
	"lucc/internal/opt/rules"
	"lucc/ir"
)

// An editor is a builder that may hand what it makes to the walk.
type editor struct {
	ir.Builder
	host rules.Host // may be nil
}

func (e *editor) made(v ir.Value) ir.Value {
	if e.host == nil {
		return v
	}
	// The host may borrow this editor for what it makes in turn.
	saved := *e
	v = e.host.Visit(v)
	*e = saved
	return v
}

func (e *editor) convert(op ir.Op, t ir.Type, x ir.Value) ir.Value {
	if e.Func.Type(x) == t {
		return x
	}
	return e.made(e.Convert(op, t, x))
}

func (e *editor) binary(op ir.Op, x, y ir.Value) ir.Value { return e.made(e.Binary(op, 0, x, y)) }

func (e *editor) withConst(op ir.Op, x ir.Value, c int64) ir.Value {
	return e.binary(op, x, e.Func.Int(e.Func.Type(x), c))
}

func (e *editor) shift(op ir.Op, x ir.Value, bits int64) ir.Value {
	if bits == 0 {
		return x
	}
	return e.withConst(op, x, bits)
}

// canExtract reports whether extract and insert can handle a part of type t at that offset in a whole.
func canExtract(whole ir.Type, offset int64, t ir.Type) bool {
	size := t.Size()
	switch {
	case offset+size > whole.Size():
		return false
	case whole == t:
		return true
	case whole == ir.F80 || t == ir.F80 || whole == ir.F16 || t == ir.F16:
		return false
	case whole.IsVector() && size < whole.Size():
		return whole.Size() >= 16 && size <= 8 && offset%size == 0 && !t.IsVector()
	}
	return !t.IsVector() || whole.IsVector() && size == whole.Size()
}

// reinterpret returns the bytes of x as a value of another type of the same size.
func (e *editor) reinterpret(x ir.Value, t ir.Type) ir.Value {
	f := e.Func
	switch from := f.Type(x); {
	case from == t:
		return x
	case f.Op(x) == ir.Poison:
		return f.Poison(t)
	case from == ir.Ptr:
		return e.reinterpret(e.convert(ir.PtrToInt, ir.I64, x), t)
	case t == ir.Ptr:
		return e.convert(ir.IntToPtr, t, e.reinterpret(x, ir.I64))
	}
	return e.convert(ir.Bitcast, t, x)
}

func (e *editor) asInteger(x ir.Value) ir.Value {
	return e.reinterpret(x, ir.IntOfSize(e.Func.Type(x).Size()))
}

// asLanes returns a vector as one whose lanes are like type t.
func (e *editor) asLanes(vector ir.Value, t ir.Type) ir.Value {
	if t == ir.Ptr {
		t = ir.I64
	}
	return e.reinterpret(vector, ir.VectorOf(t, int(e.Func.Type(vector).Size()/t.Size())))
}

// extract returns the value of type t that lies at an offset in whole.
func (e *editor) extract(whole ir.Value, offset int64, t ir.Type) ir.Value {
	f := e.Func
	switch from := f.Type(whole); {
	case f.Op(whole) == ir.WideConst:
		low, high := f.WideBits(whole)
		if offset >= 8 {
			low, high, offset = high, 0, offset-8
		}
		return f.Wide(t, low>>(8*offset)|high<<(64-8*offset), high>>(8*offset))
	case from.Size() == t.Size():
		return e.reinterpret(whole, t)
	case f.Op(whole) == ir.Poison:
		return f.Poison(t)
	case from.IsVector():
		lanes := e.asLanes(whole, t)
		return e.reinterpret(e.made(e.EmitAux(ir.Extract, f.Type(lanes).Elem(), 0, uint32(offset/t.Size()), lanes)), t)
	}
	shifted := e.shift(ir.LShr, e.asInteger(whole), 8*offset)
	return e.reinterpret(e.convert(ir.Trunc, ir.IntOfSize(t.Size()), shifted), t)
}

// insert returns whole, with part in place of the bytes at an offset.
func (e *editor) insert(whole ir.Value, offset int64, part ir.Value) ir.Value {
	f := e.Func
	t, size := f.Type(whole), f.Type(part).Size()
	switch {
	case t.Size() == size:
		return e.reinterpret(part, t)
	case t.IsVector():
		lanes := e.asLanes(whole, f.Type(part))
		lane := e.reinterpret(part, f.Type(lanes).Elem())
		return e.reinterpret(e.made(e.EmitAux(ir.Insert, f.Type(lanes), 0, uint32(offset/size), lanes, lane)), t)
	case f.Op(part) == ir.Poison:
		return whole
	}
	wide := ir.IntOfSize(t.Size())
	place := func(x ir.Value) ir.Value { return e.shift(ir.Shl, e.convert(ir.ZExt, wide, x), 8*offset) }
	result := place(e.asInteger(part))
	if f.Op(whole) != ir.Poison {
		others := e.made(e.Unary(ir.Not, 0, place(f.Int(ir.IntOfSize(size), -1))))
		result = e.binary(ir.Or, e.binary(ir.And, e.asInteger(whole), others), result)
	}
	return e.reinterpret(result, t)
}

const everyByte = 0x0101010101010101

// repeatedByte returns the constant of up to 16 bytes that are all the same.
func repeatedByte(f *ir.Func, t ir.Type, b int64) ir.Value {
	word := uint64(uint8(b)) * everyByte
	return f.Wide(t, word, word)
}

// spread returns the value of type t whose bytes are all b. It has up to 8 bytes, or 16 if b is a constant.
func (e *editor) spread(b ir.Value, t ir.Type) ir.Value {
	f := e.Func
	c, isConst := f.Const(b)
	switch {
	case isConst:
		return repeatedByte(f, t, c)
	case t == ir.I8:
		return b
	}
	return e.reinterpret(e.withConst(ir.Mul, e.convert(ir.ZExt, ir.IntOfSize(t.Size()), b), everyByte), t)
}

// chunk returns the largest integer type, up to I64, that fits in size bytes and divides offset.
func chunk(offset, size int64) ir.Type {
	t := ir.I64
	for t > ir.I8 && (t.Size() > size || offset%t.Size() != 0) {
		t--
	}
	return t
}
