// Types.
//
// A type is an index with qualifier bits, and derived types are interned, so
// two types are the same exactly when their Canonical handles are equal. A
// typedef is a copy of its underlying type's entry that remembers its name:
// every question about a type is one load, whatever sugar it wears.

package ast

// A Type names a type with its qualifiers. The qualifier bits are complete:
// they include those that a typedef brought. The qualifiers of an array's
// elements are kept on the array.
type Type uint32

// Quals is a set of type qualifiers.
type Quals uint8

// The qualifiers.
const (
	Const Quals = 1 << iota
	Volatile
	Restrict
	Atomic

	qualBits = 4
	qualMask = 1<<qualBits - 1
)

// Quals returns the qualifiers of t.
func (t Type) Quals() Quals { return Quals(t & qualMask) }

// Is reports whether t has any of the qualifiers q.
func (t Type) Is(q Quals) bool { return t&Type(q) != 0 }

// With returns t with the qualifiers q added.
func (t Type) With(q Quals) Type { return t | Type(q) }

// Without returns t with the qualifiers q removed.
func (t Type) Without(q Quals) Type { return t &^ Type(q) }

// Unqualified returns t with no qualifiers, not even _Atomic.
func (t Type) Unqualified() Type { return t &^ qualMask }

// A Kind classifies a type, looking through typedefs. An enumeration has the
// kind of its underlying integer type; see [Unit.Enum].
type Kind uint8

// The kinds. Integers are in order of rank.
const (
	KindInvalid Kind = iota // the type of something already reported as wrong
	KindVoid
	KindBool
	KindChar
	KindSChar
	KindUChar
	KindShort
	KindUShort
	KindInt
	KindUInt
	KindLong
	KindULong
	KindLongLong
	KindULongLong
	KindInt128
	KindUInt128
	KindBitInt // _BitInt(N) of either sign; see Bits
	KindFloat16
	KindFloat
	KindFloat32
	KindFloat32x
	KindDouble
	KindFloat64
	KindFloat64x
	KindLongDouble
	KindFloat128
	KindComplex // of Elem, a floating or an integer type
	KindPointer
	KindNullptr // nullptr_t, represented as a null pointer
	KindVector
	KindArray // of fixed, unknown or variable length
	KindStruct
	KindUnion
	KindFunc
)

// IsInteger reports whether k is bool, a character, integer or enumerated type.
func (k Kind) IsInteger() bool { return k >= KindBool && k <= KindBitInt }

// IsFloat reports whether k is a real floating type.
func (k Kind) IsFloat() bool { return k >= KindFloat16 && k <= KindFloat128 }

// IsReal reports whether k is an integer or a real floating type.
func (k Kind) IsReal() bool { return k >= KindBool && k <= KindFloat128 }

// IsArithmetic reports whether k is real or complex.
func (k Kind) IsArithmetic() bool { return k >= KindBool && k <= KindComplex }

// IsScalar reports whether k is arithmetic, a pointer or nullptr_t.
func (k Kind) IsScalar() bool { return k >= KindBool && k <= KindNullptr }

// IsRecord reports whether k is a structure or a union.
func (k Kind) IsRecord() bool { return k == KindStruct || k == KindUnion }

// The predeclared types, which have the same handle in every unit.
const (
	Invalid    = Type(KindInvalid) << qualBits
	Void       = Type(KindVoid) << qualBits
	Bool       = Type(KindBool) << qualBits
	Char       = Type(KindChar) << qualBits
	SChar      = Type(KindSChar) << qualBits
	UChar      = Type(KindUChar) << qualBits
	Short      = Type(KindShort) << qualBits
	UShort     = Type(KindUShort) << qualBits
	Int        = Type(KindInt) << qualBits
	UInt       = Type(KindUInt) << qualBits
	Long       = Type(KindLong) << qualBits
	ULong      = Type(KindULong) << qualBits
	LongLong   = Type(KindLongLong) << qualBits
	ULongLong  = Type(KindULongLong) << qualBits
	Int128     = Type(KindInt128) << qualBits
	UInt128    = Type(KindUInt128) << qualBits
	Float16    = Type(KindFloat16) << qualBits
	Float      = Type(KindFloat) << qualBits
	Float32    = Type(KindFloat32) << qualBits
	Float32x   = Type(KindFloat32x) << qualBits
	Double     = Type(KindDouble) << qualBits
	Float64    = Type(KindFloat64) << qualBits
	Float64x   = Type(KindFloat64x) << qualBits
	LongDouble = Type(KindLongDouble) << qualBits
	Float128   = Type(KindFloat128) << qualBits
	VoidPtr    = Type(KindPointer) << qualBits
	Nullptr    = Type(KindNullptr) << qualBits
)

type typeFlags uint16

const (
	typeSigned typeFlags = 1 << iota
	typeIncomplete
	typeEnum
	typeVariableLength // an array whose size is not a constant
	typeVariablyModified
	typeMayAlias
	typeVariadic
	typeNoPrototype
	typeTransparent
	typeOwnAlign // a typedef's attribute set the alignment
)

// A typeNode is 32 bytes and holds no pointers.
type typeNode struct {
	size      int64
	canonical Type // unqualified
	elem      Type // pointee, element or result
	// aux is an array's length (see longArrays), a VLA's size variable, a
	// vector's lanes, an integer's width, a float's format, a function's
	// parameter list, or the index of a record or enumeration.
	aux      uint32
	typedef  Decl
	pointer  Type // the pointer to this type, once made
	flags    typeFlags
	kind     Kind
	alignLog uint8
}

func (u *Unit) node(t Type) *typeNode { return &u.types[t>>qualBits] }

func (u *Unit) has(t Type, f typeFlags) bool { return u.node(t).flags&f != 0 }

// NumTypes returns a bound on [Type.Index], for tables indexed by type.
func (u *Unit) NumTypes() int { return len(u.types) }

// Index returns a small number that identifies t without its qualifiers.
func (t Type) Index() int { return int(t >> qualBits) }

// Kind returns the kind of t.
func (u *Unit) Kind(t Type) Kind { return u.node(t).kind }

// Canonical returns t with all typedefs removed, at every depth.
func (u *Unit) Canonical(t Type) Type { return u.node(t).canonical | t&qualMask }

// Bare returns the canonical type of t without its outermost qualifiers.
func (u *Unit) Bare(t Type) Type { return u.node(t).canonical }

// Typedef returns the typedef by which t was written, or zero.
// That declaration's Type is what the name stands for.
func (u *Unit) Typedef(t Type) Decl { return u.node(t).typedef }

// Size returns the size of t in bytes. It is 1 for void and functions, as in
// GNU pointer arithmetic, and 0 for incomplete and variable-length types.
func (u *Unit) Size(t Type) int64 { return u.node(t).size }

// Align returns the alignment of t in bytes.
func (u *Unit) Align(t Type) int64 {
	n := u.node(t)
	align := int64(1) << n.alignLog
	if t.Is(Atomic) && n.kind != KindArray && n.size <= 16 && n.size&(n.size-1) == 0 {
		return max(align, n.size)
	}
	return align
}

// IsComplete reports whether t is an object type whose size is known, if only
// at run time.
func (u *Unit) IsComplete(t Type) bool { return !u.has(t, typeIncomplete) }

// IsSigned reports whether t is a signed integer type.
func (u *Unit) IsSigned(t Type) bool { return u.has(t, typeSigned) }

// Bits returns the width of the integer type t: 1 for bool, N for _BitInt(N).
func (u *Unit) Bits(t Type) int {
	n := u.node(t)
	switch n.kind {
	case KindBool:
		return 1
	case KindBitInt:
		return int(n.aux)
	}
	return int(n.size) * 8
}

// Format returns the encoding of the real floating type t.
func (u *Unit) Format(t Type) FloatFormat { return FloatFormat(u.node(t).aux) }

// Elem returns what a pointer points to, the element of an array, vector or
// complex type, or the result of a function.
func (u *Unit) Elem(t Type) Type {
	n := u.node(t)
	if n.kind == KindArray {
		return n.elem | t&qualMask
	}
	return n.elem
}

// Len returns the number of elements of a vector or an array, or -1 if it is
// unknown or not a constant.
func (u *Unit) Len(t Type) int64 {
	n := u.node(t)
	switch {
	case n.flags&typeVariableLength != 0:
		return u.vlas[n.aux].len
	case n.flags&typeIncomplete != 0:
		return -1
	case n.aux >= longArray:
		return u.longArrays[n.aux-longArray]
	}
	return int64(n.aux)
}

// IsVLA reports whether t is an array whose size is known only at run time.
func (u *Unit) IsVLA(t Type) bool { return u.has(t, typeVariableLength) }

// SizeVar returns the hidden local variable, of type size_t, that holds the
// size in bytes of the variable-length array t. The tree assigns it before any
// use, so lowering only reads it: to allocate the array and to scale indices.
// It is zero for the [*] of a prototype.
func (u *Unit) SizeVar(t Type) Decl { return u.vlas[u.node(t).aux].size }

// IsVariablyModified reports whether t is, or is derived from, a VLA.
func (u *Unit) IsVariablyModified(t Type) bool { return u.has(t, typeVariablyModified) }

// MayAlias reports whether t has the may_alias attribute. Canonical drops it.
func (u *Unit) MayAlias(t Type) bool { return u.has(t, typeMayAlias) }

// IsTransparent reports whether t is a transparent union, which as a parameter
// is passed like its first member.
func (u *Unit) IsTransparent(t Type) bool { return u.has(t, typeTransparent) }

// Result returns the unqualified result type of the function type t.
func (u *Unit) Result(t Type) Type { return u.node(t).elem }

// Params returns the adjusted, unqualified parameter types of the function
// type t. The caller must not change them.
func (u *Unit) Params(t Type) []Type { return u.typeLists.at(u.node(t).aux) }

// IsVariadic reports whether the function type t ends in "...".
func (u *Unit) IsVariadic(t Type) bool { return u.has(t, typeVariadic) }

// HasPrototype reports whether the function type t declares its parameters.
// A call without a prototype passes its promoted arguments as if variadic.
func (u *Unit) HasPrototype(t Type) bool { return !u.has(t, typeNoPrototype) }

// VaList returns the type __builtin_va_list.
func (u *Unit) VaList() Type { return u.vaList }
