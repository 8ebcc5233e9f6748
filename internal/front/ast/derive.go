// Making types.
//
// Derived types are interned in one open-addressed table keyed by their parts.
// A type made from sugared parts points at the one made from canonical parts.
//
// Cost: constant per type, and linear in a function's parameters.

package ast

import (
	"math/bits"
	"slices"
)

// longArray is the first aux value that indexes longArrays instead of being a length.
const longArray = 1 << 31

type typeTable struct {
	types      []typeNode
	typeLists  pool[Type]
	interned   []Type // open addressing; a power of two in size
	internings int
	longArrays []int64
	vlas       []vla
	records    []*Record
	enums      []*Enum
	fields     table[FieldNode]
	vaList     Type
}

type vla struct {
	size Decl
	len  int64
}

func log2(n int64) uint8 { return uint8(bits.TrailingZeros64(uint64(n))) }

func (u *Unit) addType(n typeNode) Type {
	t := Type(len(u.types)) << qualBits
	if n.canonical == 0 {
		n.canonical = t
	}
	u.types = append(u.types, n)
	return t
}

func (u *Unit) predeclareTypes() {
	m := &u.Model
	u.types = make([]typeNode, KindNullptr+1, 1024)
	u.interned = make([]Type, 1024)
	u.fields.add()
	define := func(k Kind, size int, flags typeFlags, aux uint32) {
		u.types[k] = typeNode{
			kind: k, size: int64(size), alignLog: log2(int64(size)),
			canonical: Type(k) << qualBits, flags: flags, aux: aux,
		}
	}
	define(KindInvalid, 1, 0, 0)
	define(KindVoid, 1, typeIncomplete, 0)
	define(KindBool, 1, 0, 0)
	define(KindChar, 1, 0, 0)
	if m.CharSigned {
		u.types[KindChar].flags = typeSigned
	}
	for i, size := range [...]int{1, 2, 4, m.LongSize, 8, 16} {
		signed := KindSChar + Kind(2*i)
		define(signed, size, typeSigned, 0)
		define(signed+1, size, 0, 0)
	}
	formats := [...]FloatFormat{Binary16, Binary32, Binary32, Binary64, Binary64, Binary64, m.LongDouble, m.LongDouble, Binary128}
	for i, format := range formats {
		define(KindFloat16+Kind(i), format.Size(), 0, uint32(format))
	}
	define(KindPointer, m.PointerSize, 0, 0)
	define(KindNullptr, m.PointerSize, 0, 0)
	u.node(VoidPtr).elem = Void
	u.node(Void).pointer = VoidPtr
}

// SetVaList records the type __builtin_va_list.
func (u *Unit) SetVaList(t Type) { u.vaList = t }

func hashType(n *typeNode, params []Type) uint32 {
	const prime = 0x9e3779b1
	h := (uint32(n.elem)*prime + uint32(n.kind)) * prime
	if n.kind != KindFunc {
		h += n.aux
	}
	for _, p := range params {
		h = (h + uint32(p)) * prime
	}
	return h * prime >> 8
}

// slot returns the place in the intern table that holds n, or else should.
func (u *Unit) slot(n *typeNode, params []Type) *Type {
	const identity = typeSigned | typeIncomplete | typeVariableLength | typeVariadic | typeNoPrototype
	mask := uint32(len(u.interned) - 1)
	for i := hashType(n, params); ; i++ {
		slot := &u.interned[i&mask]
		if *slot == 0 {
			return slot
		}
		old := u.node(*slot)
		if old.kind != n.kind || old.elem != n.elem || (old.flags^n.flags)&identity != 0 {
			continue
		}
		if n.kind == KindFunc && slices.Equal(u.typeLists.at(old.aux), params) || n.kind != KindFunc && old.aux == n.aux {
			return slot
		}
	}
}

// intern returns the type described by n and, for a function, params.
func (u *Unit) intern(n typeNode, params []Type) Type {
	if t := *u.slot(&n, params); t != 0 {
		return t
	}
	n.canonical = u.canonicalOf(n, params)
	if n.kind == KindFunc {
		n.aux = u.typeLists.add(params)
	}
	if u.internings++; u.internings*2 > len(u.interned) {
		u.growInterned()
	}
	t := u.addType(n)
	*u.slot(&n, params) = t
	return t
}

// canonicalOf returns the type like n with canonical parts, or zero if that is n.
func (u *Unit) canonicalOf(n typeNode, params []Type) Type {
	sugared := u.Canonical(n.elem) != n.elem
	var room [16]Type
	bare := room[:0]
	for _, p := range params {
		bare = append(bare, u.Canonical(p))
		sugared = sugared || u.Canonical(p) != p
	}
	if !sugared {
		return 0
	}
	n.elem = u.Canonical(n.elem)
	switch n.kind {
	case KindPointer:
		return u.PointerTo(n.elem)
	case KindArray:
		n.alignLog = u.node(n.elem).alignLog
		n.flags &^= typeMayAlias
	}
	return u.intern(n, bare)
}

func (u *Unit) growInterned() {
	old := u.interned
	u.interned = make([]Type, 4*len(old))
	for _, t := range old {
		if t == 0 {
			continue
		}
		var params []Type
		if u.Kind(t) == KindFunc {
			params = u.Params(t)
		}
		*u.slot(u.node(t), params) = t
	}
}

// PointerTo returns the type of a pointer to elem.
func (u *Unit) PointerTo(elem Type) Type {
	if p := u.node(elem).pointer; p != 0 && elem&qualMask == 0 {
		return p
	}
	return u.newPointer(elem)
}

func (u *Unit) newPointer(elem Type) Type {
	size := int64(u.Model.PointerSize)
	n := typeNode{kind: KindPointer, elem: elem, size: size, alignLog: log2(size)}
	n.flags = u.node(elem).flags & typeVariablyModified
	if elem&qualMask != 0 {
		return u.intern(n, nil)
	}
	n.canonical = u.canonicalOf(n, nil)
	t := u.addType(n)
	u.node(elem).pointer = t
	return t
}

func (u *Unit) arrayNode(elem Type) typeNode {
	return typeNode{
		kind: KindArray, elem: elem.Unqualified(), alignLog: log2(u.Align(elem)),
		flags: u.node(elem).flags & (typeVariablyModified | typeMayAlias),
	}
}

// ArrayOf returns the type of an array of length elements of a fixed size.
// A negative length is unknown.
func (u *Unit) ArrayOf(elem Type, length int64) Type {
	n := u.arrayNode(elem)
	switch {
	case length < 0:
		n.flags |= typeIncomplete
	case length < longArray:
		n.aux, n.size = uint32(length), length*u.Size(elem)
	default:
		i := slices.Index(u.longArrays, length)
		if i < 0 {
			i = int(appendIndex(&u.longArrays, length))
		}
		n.aux, n.size = longArray+uint32(i), length*u.Size(elem)
	}
	return u.intern(n, nil).With(elem.Quals())
}

// NewVLA returns an array type whose size in bytes is in the variable size.
// The length is -1 unless it is only the elements whose size varies.
func (u *Unit) NewVLA(elem Type, length int64, size Decl) Type {
	n := u.arrayNode(elem)
	n.flags |= typeVariableLength | typeVariablyModified
	n.aux = appendIndex(&u.vlas, vla{size, length})
	return u.intern(n, nil).With(elem.Quals())
}

// VectorOf returns the type of a vector of lanes elements, a power of two.
func (u *Unit) VectorOf(elem Type, lanes int64) Type {
	size := lanes * u.Size(elem)
	align := size
	if limit := int64(u.Model.MaxVectorAlign); limit != 0 {
		align = min(align, limit)
	}
	return u.intern(typeNode{kind: KindVector, elem: u.Bare(elem), aux: uint32(lanes), size: size, alignLog: log2(align)}, nil)
}

// ComplexOf returns the complex type whose parts have the real type elem.
func (u *Unit) ComplexOf(elem Type) Type {
	elem = u.Bare(elem)
	return u.intern(typeNode{kind: KindComplex, elem: elem, size: 2 * u.Size(elem), alignLog: u.node(elem).alignLog}, nil)
}

// BitInt returns the type _BitInt(width) or unsigned _BitInt(width).
func (u *Unit) BitInt(width int, signed bool) Type {
	size := int64(1) << bits.Len(uint(width-1)/8)
	align := size
	if width > 64 {
		align = max(8, int64(u.Model.BitIntAlign))
		size = (int64(width) + align*8 - 1) / (align * 8) * align
	}
	n := typeNode{kind: KindBitInt, aux: uint32(width), size: size, alignLog: log2(align)}
	if signed {
		n.flags = typeSigned
	}
	return u.intern(n, nil)
}

// A FuncStyle says how a function type describes its parameters.
type FuncStyle uint8

// The styles.
const (
	Prototyped FuncStyle = iota
	Variadic
	Unprototyped
)

// FuncOf returns a function type. It does not keep params.
func (u *Unit) FuncOf(result Type, params []Type, style FuncStyle) Type {
	n := typeNode{kind: KindFunc, elem: result.Unqualified(), size: 1, flags: typeIncomplete}
	n.flags |= u.node(result).flags & typeVariablyModified
	switch style {
	case Variadic:
		n.flags |= typeVariadic
	case Unprototyped:
		n.flags |= typeNoPrototype
	}
	return u.intern(n, params)
}

// Style returns the style of the function type t.
func (u *Unit) Style(t Type) FuncStyle {
	switch {
	case u.IsVariadic(t):
		return Variadic
	case u.HasPrototype(t):
		return Prototyped
	}
	return Unprototyped
}

// A Sugar is what a typedef or an attribute adds to a type.
type Sugar struct {
	Typedef     Decl
	Align       int64 // zero keeps the alignment
	MayAlias    bool
	Transparent bool
}

// NewSugared returns a type that is canonically t.
func (u *Unit) NewSugared(t Type, s Sugar) Type {
	n := *u.node(t)
	if n.kind == KindInvalid {
		return Invalid
	}
	n.pointer = 0
	if s.Typedef != 0 {
		n.typedef = s.Typedef
	}
	if s.Align != 0 {
		n.alignLog = log2(s.Align)
		n.flags |= typeOwnAlign
	}
	if s.MayAlias {
		n.flags |= typeMayAlias
	}
	if s.Transparent {
		n.flags |= typeTransparent
	}
	sugared := u.addType(n)
	if tag := u.Tag(t); tag != nil && !u.IsComplete(t) {
		tag.waiting = append(tag.waiting, sugared)
	}
	return sugared | t&qualMask
}
