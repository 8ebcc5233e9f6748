// Package machine is what the front end and the optimizer need to know of a
// target: how data is laid out and passed, and what operations cost.
package machine

import "lucc/ir"

// A Target is a processor with its ABI. Its methods are called from several
// goroutines at once.
type Target interface {
	// Layout returns the sizes and formats of data. The caller must not change them.
	Layout() *Layout

	Convention

	// Constraint says what an operand of inline assembly may be. The text has
	// no "=" or "+". The result is zero if the target does not understand it.
	Constraint(text string) Constraint

	// BaseFeatures returns the features that every such processor has.
	BaseFeatures() Features
	// ApplyFeature changes a set by one option, spelled as after "-m" or in the
	// target attribute: "avx2", "no-sse4.2" or "arch=x86-64-v3". It reports
	// whether it knows the option.
	ApplyFeature(set Features, option string) (Features, bool)
	// FeatureMacros returns the names of the macros that announce a set.
	FeatureMacros(set Features) []string

	// Cost estimates the latency of an operation on type t, where an addition is 1.
	Cost(op ir.Op, t ir.Type) int
	// Registers returns how many registers of each class the allocator may use.
	Registers() Registers
	// VectorSize returns the bytes in the widest vector register, or zero.
	VectorSize(set Features) int64
	// VectorCost estimates the instructions that an operation on vectors of any width takes.
	VectorCost(f *ir.Func, v ir.Value) int
	// FitsAddress reports whether base + index*scale + offset is free in an
	// access of type t. A scale of zero means that there is no index.
	FitsAddress(t ir.Type, scale, offset int64) bool
}

// Features is a set of instruction set extensions, as the target numbers them.
type Features = uint64

// A Layout gives the sizes and formats in which targets differ. Scalars are
// little-endian and aligned to their size; long and pointers have 64 bits.
type Layout struct {
	MaxAlign       int64 // of any scalar, and of the stack at a call
	MaxVectorAlign int64 // zero if vectors are always aligned to their size
	BitIntAlign    int64 // of an integer of exact width beyond 64 bits
	// LargeArrayAlign is the least alignment of an array variable of at least that size.
	LargeArrayAlign int64
	// MaxAtomicSize is the size of the largest atomic access that needs no library call.
	MaxAtomicSize int64

	CharSigned, WideCharSigned bool
	UnnamedBitFieldsAlign      bool    // their type counts in the alignment of the record
	LongDouble                 ir.Type // F64, F80 or F128

	VaList VaList
	// CPUFeatures and CPUVendors name what the runtime detects, in its order and separated by spaces.
	CPUFeatures, CPUVendors string
	// ReadThreadPointer is inline assembly that puts the thread pointer in %0.
	ReadThreadPointer string
}

// A VaList is the structure behind va_list. With no fields it is a plain pointer.
type VaList struct {
	Tag      string
	Fields   []VaListField
	Array    bool // va_list is an array of one structure
	Unsigned bool // its I32 fields are unsigned
}

// A VaListField is a member of a VaList, of type I32 or Ptr.
type VaListField struct {
	Name string
	Type ir.Type
}

// A Constraint is the set of forms that an operand of inline assembly may take.
type Constraint uint8

// The forms.
const (
	AllowsRegister Constraint = 1 << iota
	AllowsMemory
	AllowsImmediate
)
