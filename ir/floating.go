// Floating values: constants, parameters and addresses, interned per function.

package ir

import "math"

const minFloatingTable = 32

// Int returns the constant of a scalar type whose bits are x, wrapped or
// sign-extended to its width. A vector gets x in every lane.
func (f *Func) Int(t Type, x int64) Value {
	if t.IsWide() {
		return f.repeated(t, x)
	}
	x = t.Wrap(x)
	return f.intern(Const, t, [3]Value{Value(x), Value(x >> 32)}, 0)
}

func (f *Func) repeated(t Type, x int64) Value {
	if !t.IsVector() {
		return f.Wide(t, uint64(x), uint64(x>>63))
	}
	word := t.Unsigned(x)
	for filled := t.Bits(); filled < 64; filled *= 2 {
		word |= word << filled
	}
	return f.Wide(t, word, word)
}

// Bool returns true or false.
func (f *Func) Bool(b bool) Value {
	if b {
		return f.Int(Bool, -1)
	}
	return f.Int(Bool, 0)
}

// Float returns x as a constant of type F32 or F64.
func (f *Func) Float(t Type, x float64) Value {
	if t == F32 {
		return f.Int(t, int64(math.Float32bits(float32(x))))
	}
	return f.Int(t, int64(math.Float64bits(x)))
}

// Wide returns the constant of any type up to 128 bits that has those bits.
// Bits beyond the type's size are dropped.
func (f *Func) Wide(t Type, low, high uint64) Value {
	if !t.IsWide() {
		return f.Int(t, int64(low))
	}
	if bits := uint(t.Size()) * 8; bits <= 64 {
		low, high = low&(1<<bits-1), 0
	} else if bits < 128 {
		high &= 1<<(bits-64) - 1
	}
	return f.intern(WideConst, t, [3]Value{Value(low), Value(low >> 32), Value(high)}, uint32(high>>32))
}

// Poison returns the poison of a type.
func (f *Func) Poison(t Type) Value { return f.intern(Poison, t, [3]Value{}, 0) }

// Param returns parameter i.
func (f *Func) Param(i int) Value {
	return f.intern(Param, f.Sig.Params[i].Type, [3]Value{}, uint32(i))
}

// SlotAddr returns the address of slot i.
func (f *Func) SlotAddr(i int) Value { return f.intern(SlotAddr, Ptr, [3]Value{}, uint32(i)) }

// Const returns the bits of v, sign-extended, if it is a Const.
func (f *Func) Const(v Value) (int64, bool) {
	in := &f.insts[v]
	return int64(in.args[0]) | int64(in.args[1])<<32, in.op == Const
}

// IsConst reports whether v is the Const x.
func (f *Func) IsConst(v Value, x int64) bool {
	c, ok := f.Const(v)
	return ok && c == x
}

// WideBits returns the bits of a WideConst.
func (f *Func) WideBits(v Value) (low, high uint64) {
	in := &f.insts[v]
	return uint64(in.args[0]) | uint64(in.args[1])<<32, uint64(in.args[2]) | uint64(in.aux)<<32
}

// Addr returns the address of a symbol.
func (f *Func) Addr(sym *Symbol) Value {
	// The key holds the index, since a symbol's pointer cannot be hashed
	// cheaply. Symbols outside the module share one and probe past each other.
	key := inst{op: Addr, typ: Ptr, args: [3]Value{Value(sym.Index), Value(len(sym.Name))}}
	mask := uint32(len(f.floating) - 1)
	for i := key.hash(); ; i++ {
		entry := &f.floating[i&mask]
		if *entry == 0 {
			key.aux = f.addDetail(sym)
			return f.addFloating(entry, key)
		}
		if f.Symbol(*entry) == sym {
			return *entry
		}
	}
}

func (f *Func) intern(op Op, t Type, args [3]Value, aux uint32) Value {
	key := inst{op: op, typ: t, args: args, aux: aux}
	mask := uint32(len(f.floating) - 1)
	for i := key.hash(); ; i++ {
		entry := &f.floating[i&mask]
		if *entry == 0 {
			return f.addFloating(entry, key)
		}
		if in := &f.insts[*entry]; in.op == op && in.typ == t && in.args == args && in.aux == aux {
			return *entry
		}
	}
}

func (in *inst) hash() uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(in.args[0]) | uint64(in.args[1])<<32) * odd
	h = h>>32 ^ h ^ uint64(in.args[2])<<16 ^ uint64(in.op)<<8 ^ uint64(in.typ)
	if in.op != Addr {
		h ^= uint64(in.aux) << 24
	}
	return uint32(h * odd >> 32)
}

func (f *Func) addFloating(entry *Value, in inst) Value {
	v := f.newValue()
	f.insts[v] = in
	*entry = v
	if f.numFloating++; 2*f.numFloating > len(f.floating) {
		f.growFloating()
	}
	return v
}

// growFloating rehashes into a table four times as large. The old table waits
// just beyond the new one, so that a reused Func allocates nothing.
func (f *Func) growFloating() {
	oldSize := len(f.floating)
	both := append(f.floating, make([]Value, 4*oldSize)...)
	table, old := both[:4*oldSize], both[4*oldSize:]
	copy(old, both[:oldSize])
	clear(both[:oldSize])
	mask := uint32(len(table) - 1)
	for _, v := range old {
		if v == 0 {
			continue
		}
		i := f.insts[v].hash()
		for table[i&mask] != 0 {
			i++
		}
		table[i&mask] = v
	}
	f.floating = table
}
