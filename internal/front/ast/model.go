package ast

// A Model is what the front end needs to know of a target's data layout.
// Bytes have 8 bits, short 16, int 32 and long long 64. Every scalar is
// aligned to its size, stored little-endian, and bit-fields are allocated
// from the least significant bit.
type Model struct {
	PointerSize int
	LongSize    int
	// MaxAlign is the alignment that a bare "aligned" attribute asks for.
	MaxAlign int
	// MaxVectorAlign, if not zero, caps the alignment of vector types.
	MaxVectorAlign int
	// BitIntAlign is the alignment of a _BitInt wider than 64 bits.
	BitIntAlign int
	CharSigned  bool
	// UnnamedBitFieldsAlign says that the type of an unnamed bit-field
	// contributes to the alignment of its record.
	UnnamedBitFieldsAlign bool
	// LongDouble is also the format of _Float64x.
	LongDouble FloatFormat
	// SizeT, PtrdiffT and WcharT are predeclared types, such as ULong.
	SizeT, PtrdiffT, WcharT Type
	VaList                  VaListShape
	// CPUFeatures and CPUVendors are the arguments that __builtin_cpu_supports
	// and __builtin_cpu_is accept, separated by spaces, in the runtime's order.
	CPUFeatures, CPUVendors string
}

// A VaListShape describes __builtin_va_list. With no fields it is void *.
type VaListShape struct {
	Tag    string
	Fields []VaListField
	// Array makes it an array of one structure instead of the structure.
	Array bool
}

// A VaListField is a member of the va_list structure, of a predeclared type.
type VaListField struct {
	Name string
	Type Type
}

// A FloatFormat is an encoding of floating-point numbers.
type FloatFormat uint8

// The formats, from the least precise to the most.
const (
	Binary16 FloatFormat = iota + 1
	Binary32
	Binary64
	Extended80 // 64-bit significand with an explicit leading bit, in 16 bytes
	Binary128
)

// Size returns the number of bytes that a value occupies in memory.
func (f FloatFormat) Size() int { return min(1<<f, 16) }

// FloatBits is an encoded floating-point number, in the low bits of 128.
type FloatBits struct{ Lo, Hi uint64 }
