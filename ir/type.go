package ir

import "strconv"

// A Type is the type of a value: a scalar in the low four bits, and above
// them the logarithm of the number of lanes. Aggregates live in memory.
type Type uint8

// The scalar types.
const (
	Void Type = iota
	Bool      // a condition; never in memory, a parameter or a result
	I8
	I16
	I32
	I64
	I128
	Ptr
	F16
	F32
	F64
	F80 // x87 extended precision: ten bytes, stored in sixteen
	F128
	Tuple // several results, taken apart by Proj
)

const laneShift = 4

var (
	scalarNames = [16]string{"void", "bool", "i8", "i16", "i32", "i64", "i128", "ptr", "f16", "f32", "f64", "f80", "f128", "tuple"}
	scalarBits  = [16]uint8{Bool: 1, I8: 8, I16: 16, I32: 32, I64: 64, I128: 128, Ptr: 64, F16: 16, F32: 32, F64: 64, F80: 80, F128: 128}
)

// IntOfSize returns the integer type of that many bytes, or Void.
func IntOfSize(bytes int64) Type {
	for t := I8; t <= I128; t++ {
		if t.Size() == bytes {
			return t
		}
	}
	return Void
}

// VectorOf returns the vector of lanes elements, a power of two.
// One lane gives the element itself.
func VectorOf(elem Type, lanes int) Type {
	for ; lanes > 1; lanes >>= 1 {
		elem += 1 << laneShift
	}
	return elem
}

// Elem returns the type of one lane. A scalar is its own element.
func (t Type) Elem() Type { return t & (1<<laneShift - 1) }

// Lanes returns the number of lanes, which is 1 for a scalar.
func (t Type) Lanes() int { return 1 << (t >> laneShift) }

// IsVector reports whether t has several lanes.
func (t Type) IsVector() bool { return t >= 1<<laneShift }

// IsInt reports whether t is a scalar integer. Bool is one; Ptr is not.
func (t Type) IsInt() bool { return Bool <= t && t <= I128 }

// IsFloat reports whether t is a scalar floating-point type.
func (t Type) IsFloat() bool { return F16 <= t && t <= F128 }

// IsWide reports whether a constant of type t is a WideConst, not a Const.
func (t Type) IsWide() bool { return t.IsVector() || t.Bits() > 64 }

// Bits returns the width of one lane.
func (t Type) Bits() int { return int(scalarBits[t&(1<<laneShift-1)]) }

// Size returns the number of bytes that a load or store of t touches.
func (t Type) Size() int64 { return int64(t.Bits()+7) >> 3 << (t >> laneShift) }

// Wrap sign-extends x from the width of t: the form in which every Const is held.
func (t Type) Wrap(x int64) int64 {
	unused := uint(max(64-t.Bits(), 0))
	return x << unused >> unused
}

// Unsigned zero-extends x from the width of t.
func (t Type) Unsigned(x int64) uint64 {
	unused := uint(max(64-t.Bits(), 0))
	return uint64(x) << unused >> unused
}

func (t Type) String() string {
	if t.IsVector() {
		return scalarNames[t.Elem()] + "x" + strconv.Itoa(t.Lanes())
	}
	return scalarNames[t]
}
