// Initializers, with braces and designators already resolved.

package ast

import "lucc/internal/source"

// Data is the constant image of an object. Whatever no run or relocation
// covers is zero.
type Data struct {
	Size int64
	// Runs are disjoint and in order.
	Runs []Run
	// Relocs are disjoint and in order. A run may span one, with zeros there.
	Relocs []Reloc
}

// A Run is a stretch of bytes, which may include zeros.
type Run struct {
	Offset int64
	Bytes  []byte
}

// A Reloc is an address within Data.
type Reloc struct {
	Offset int64
	Address
	// Size is that of a pointer, except for a BaseLabelDiff.
	Size uint8
}

// An Address is a constant offset from something that the linker places.
type Address struct {
	Addend int64
	Base   BaseKind
	// Decl is the variable or function, or else the function that has Label.
	Decl Decl
	// Str and CharSize describe a string literal.
	Str      String
	CharSize uint8
	// Label less, for a BaseLabelDiff, Minus.
	Label, Minus Label
}

// A BaseKind says what an Address is relative to.
type BaseKind uint8

// The kinds of base.
const (
	BaseNone BaseKind = iota // a plain number; never in a Reloc
	BaseDecl
	BaseString
	BaseLabel
	BaseLabelDiff
)

// An InitList initializes an automatic aggregate, vector or complex variable.
// The steps are Zero, then Image, then Items in order.
type InitList struct {
	// Zero says to clear the object first, since Items leave part of it out.
	Zero bool
	// Image, if not nil, is the constant part of a large initializer, to be
	// copied over the whole object. It has no relocations.
	Image *Data
	Items []InitItem
}

// An InitItem is one store of an InitList.
type InitItem struct {
	// Offset is in bytes from the start of the variable. For a bit-field it is
	// that of the byte that holds its first bit, as in FieldNode.
	Offset int64
	Field  Field // zero unless it is a bit-field
	// Type is that of the part stored: a scalar, vector or record, and X is a
	// value of that type. Or it is an array, and X a StringLit, of which the
	// first Size(Type) bytes are copied.
	Type Type
	X    Expr
}

// InitList returns the contents of an InitListExpr.
func (u *Unit) InitList(n *ExprNode) *InitList { return u.inits[n.X] }

// NewInitList adds an InitListExpr that keeps list.
func (u *Unit) NewInitList(t Type, pos source.Pos, flags ExprFlags, list *InitList) Expr {
	return u.NewExpr(InitListExpr, flags, t, pos, Expr(appendIndex(&u.inits, list)), 0)
}
