// Expressions.
//
// A node is an operator, a type and two operands. Operands already have the
// types that their operator needs, and are values unless it says otherwise.
// Integer operations on constants are folded as they are built.
//
// Nesting is limited, but chains are not: a + b + c + ... and a, b, c, ... may
// be a million nodes deep along X. Walk that spine with a loop.

package ast

import (
	"math/big"

	"lucc/internal/source"
)

// An Expr names an expression. Each has at most one parent.
type Expr uint32

// An Op is the operator of an expression.
type Op uint8

// The operators. Where X and Y are not described as expressions, use the
// accessor that the comment names.
const (
	OpInvalid Op = iota // stands for an expression already reported as wrong

	IntConst   // Int; an integer type of at most 64 bits
	BigConst   // Unit.BigInt; a wider integer type
	FloatConst // Unit.FloatBits; a real floating type
	// StringLit is an array lvalue: Unit.StringBytes of Str. __func__ is one too.
	StringLit
	// DeclRef designates the variable (an lvalue) or function Decl.
	DeclRef
	// CompoundLit runs the initializer of the unnamed automatic variable Decl,
	// and designates it. It has no StmtDecl, and lives to the end of the
	// enclosing block. A static compound literal is just a DeclRef.
	CompoundLit
	// LabelAddr is &&Label, of type void *.
	LabelAddr

	// Deref is the lvalue, function or void that the pointer X points to.
	Deref
	// Index is the lvalue X[Y]: X is a pointer and Y a ptrdiff_t.
	Index
	// Member is Field of the record X, and is an lvalue if X is. If X is not,
	// the result is a value and no Load follows; an array member then decays
	// to the address of a temporary. Anonymous members are spelled out.
	Member
	// Arrow is the lvalue Field of the record that X points to.
	Arrow
	// Lane is element Y (a ptrdiff_t) of the vector X, an lvalue if X is.
	Lane
	// RealPart and ImagPart are parts of the complex X, lvalues if X is.
	RealPart
	ImagPart

	// Load is the value of the lvalue X, whose type says whether the access is
	// volatile or atomic (sequentially consistent). A bit-field is extended to
	// its declared type. X may be a record.
	Load
	// AddrOf is the address of the lvalue or function X.
	AddrOf
	// Decay is the address of the array or function X.
	Decay
	// Cast converts X to the node's type, as Cast says.
	Cast

	Neg    // arithmetic or vector; signed overflow is undefined
	BitNot // integer or vector; the conjugate of a complex number
	Not    // X is any scalar; the result is an int

	// Both operands of Add to Xor have the node's type, which is promoted or a
	// vector. The exception: if that is complex, one operand may have its real
	// element type instead, which matters to infinities and signed zeros.
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	// The count Y of a shift is converted to the type of X, also for vectors.
	Shl
	Shr
	// PtrAdd and PtrSub move the pointer X by Y (a ptrdiff_t) elements.
	PtrAdd
	PtrSub
	// PtrDiff is the number of elements from the pointer Y to the pointer X.
	PtrDiff

	// Comparisons take two pointers, or two operands of one arithmetic or vector
	// type. The result is an int, 0 or 1, or a vector of integers, 0 or -1.
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	// LogAnd and LogOr take any scalars and give an int.
	LogAnd
	LogOr
	// Comma evaluates X, as a StmtExpr does, and has the value of Y.
	Comma
	// Cond tests the scalar X and evaluates one of Unit.Arms. Both have the
	// node's type, unless that is void: then their values are dropped.
	Cond
	// CondElse is X ?: Y. It tests the scalar X; if that is not zero, it is X
	// converted to the node's type (see Unit.CastKind), else Y, of that type.
	CondElse

	// Assign stores Y, which has its unqualified type, in the lvalue X. Its value
	// is what was stored: for a bit-field, after truncation.
	Assign
	// CompoundAssign is X op= Y. It loads the lvalue X, converts the value to
	// Unit.ComputationType, applies Operator (Add to PtrSub) with Y, converts the
	// result back (see Unit.CastKind) and stores it. On an _Atomic lvalue the
	// whole is one atomic update.
	CompoundAssign
	// PreInc to PostDec step the lvalue X, of any scalar or vector type, by one.
	// Types narrower than int wrap; bool converts back as any value would.
	PreInc
	PreDec
	PostInc
	PostDec

	// Call calls X with Unit.Args. X is a DeclRef to a function (see
	// Unit.Callee), or else a pointer to one. Arguments are converted to their
	// parameters or promoted; a transparent union is passed as its first member.
	Call
	// BuiltinCall applies Builtin to Unit.Args.
	BuiltinCall
	// StmtValue is ({ ... }): it runs the block Body and then, still within that
	// block's scope, evaluates Y for its value. Y is zero if there is none.
	StmtValue
	// InitListExpr (Unit.InitList) appears only as the Init of a variable.
	InitListExpr
)

// IsComparison reports whether op is one of Eq to Ge.
func (op Op) IsComparison() bool { return op >= Eq && op <= Ge }

// IsBinary reports whether op is one of Add to Comma, whose chains along X can
// be of any length.
func (op Op) IsBinary() bool { return op >= Add && op <= Comma }

// A CastKind says what a conversion does.
type CastKind uint8

// The kinds of conversion.
const (
	CastNoOp        CastKind = iota // the representation is unchanged; also pointer to pointer
	CastToVoid                      // evaluates X as a StmtExpr does
	CastToBool                      // compares any scalar with zero
	CastInt                         // truncates, or extends by the operand's sign
	CastIntToFloat                  // from any integer type, bool included
	CastFloatToInt                  // toward zero
	CastFloat                       // between floating types, perhaps of one format
	CastIntToPtr                    // extends by the operand's sign
	CastPtrToInt                    // truncates, or extends with the sign
	CastToComplex                   // converts a real to the element type; the imaginary part is zero
	CastFromComplex                 // converts the real part
	CastComplex                     // converts both parts
	CastSplat                       // copies X, of the element type, to every lane
	CastBits                        // reinterprets between vectors, or a vector and an integer, of one size
	CastToUnion                     // makes a union that starts with X, the value of a member
)

// ExprFlags are facts about an expression.
type ExprFlags uint8

// The flags.
const (
	Lvalue ExprFlags = 1 << iota
	// HasEffects marks a tree with a call, a store, a statement or a volatile or
	// atomic access. One without can be dropped.
	HasEffects
	// Runtime marks a tree that cannot be constant, so that the evaluator
	// refuses it at once. One without it may or may not be.
	Runtime
	Parenthesized
	// Implicit marks a conversion that was not written.
	Implicit
	// Folded marks an IntConst that was not written as a literal.
	Folded
)

// An ExprNode is 20 bytes and holds no pointers.
type ExprNode struct {
	Op    Op
	Flags ExprFlags
	Aux   uint16 // see Cast, Operator and Builtin
	// Type is qualified only for an lvalue.
	Type Type
	// Pos is that of the operator, the member's name, or the only token.
	Pos  source.Pos
	X, Y Expr
}

// Expr returns the node of e.
func (u *Unit) Expr(e Expr) *ExprNode { return u.exprs.at(uint32(e)) }

// TypeOf returns the type of e.
func (u *Unit) TypeOf(e Expr) Type { return u.Expr(e).Type }

// Is reports whether n has any of the flags f.
func (n *ExprNode) Is(f ExprFlags) bool { return n.Flags&f != 0 }

// Int returns the value of an IntConst, extended to 64 bits by its type's sign.
func (n *ExprNode) Int() int64 { return int64(n.X) | int64(n.Y)<<32 }

// SetInt sets the value of an IntConst.
func (n *ExprNode) SetInt(v int64) { n.X, n.Y = Expr(v), Expr(v>>32) }

// Decl returns the declaration of a DeclRef or CompoundLit.
func (n *ExprNode) Decl() Decl { return Decl(n.X) }

// Str returns the string of a StringLit.
func (n *ExprNode) Str() String { return String(n.X) }

// Label returns the label of a LabelAddr.
func (n *ExprNode) Label() Label { return Label(n.X) }

// Field returns the member of a Member or Arrow.
func (n *ExprNode) Field() Field { return Field(n.Y) }

// Body returns the block of a StmtValue.
func (n *ExprNode) Body() Stmt { return Stmt(n.X) }

// Cast returns the kind of a Cast.
func (n *ExprNode) Cast() CastKind { return CastKind(n.Aux) }

// Operator returns the binary operator of a CompoundAssign.
func (n *ExprNode) Operator() Op { return Op(n.Aux) }

// Builtin returns the builtin of a BuiltinCall.
func (n *ExprNode) Builtin() Builtin { return Builtin(n.Aux) }

// Args returns the arguments of a Call or BuiltinCall.
func (u *Unit) Args(n *ExprNode) []Expr { return u.exprLists.at(uint32(n.Y)) }

// Arms returns the second and third operands of a Cond.
func (u *Unit) Arms(n *ExprNode) (then, otherwise Expr) {
	arms := u.Args(n)
	return arms[0], arms[1]
}

// Callee returns the function that a Call names, or zero if it is indirect.
func (u *Unit) Callee(n *ExprNode) Decl {
	if x := u.Expr(n.X); x.Op == DeclRef {
		return x.Decl()
	}
	return 0
}

// CalleeType returns the function type through which a Call is made.
func (u *Unit) CalleeType(n *ExprNode) Type {
	t := u.TypeOf(n.X)
	if u.Kind(t) == KindPointer {
		return u.Elem(t)
	}
	return t
}

// ComputationType returns the type in which a CompoundAssign operates. That is
// the type of Y, except that a pointer stays a pointer, and that it is complex
// when X is complex and Y is real.
func (u *Unit) ComputationType(n *ExprNode) Type {
	t := u.TypeOf(n.Y)
	switch kind := u.Kind(n.Type); {
	case kind == KindPointer:
		return n.Type
	case kind == KindComplex && u.Kind(t) != KindComplex:
		// The checker made this type, so this only looks it up.
		return u.ComplexOf(t)
	}
	return t
}

// CastKind returns the conversion between two scalar types, or from a vector
// type to another.
func (u *Unit) CastKind(from, to Type) CastKind {
	f, t := u.Kind(from), u.Kind(to)
	switch {
	case u.Bare(from) == u.Bare(to):
		return CastNoOp
	case t == KindBool:
		return CastToBool
	case f == KindVector || t == KindVector:
		return CastBits
	case t == KindComplex && f == KindComplex:
		return CastComplex
	case t == KindComplex:
		return CastToComplex
	case f == KindComplex:
		return CastFromComplex
	case t.IsInteger() && f.IsInteger():
		return CastInt
	case t.IsInteger() && f.IsFloat():
		return CastFloatToInt
	case t.IsInteger():
		return CastPtrToInt
	case t.IsFloat() && f.IsFloat():
		return CastFloat
	case t.IsFloat():
		return CastIntToFloat
	case f.IsInteger():
		return CastIntToPtr
	}
	return CastNoOp
}

// BitField returns the bit-field that n designates, or nil.
func (u *Unit) BitField(n *ExprNode) *FieldNode {
	if n.Op == Member || n.Op == Arrow {
		if f := u.Field(n.Field()); f.IsBitField {
			return f
		}
	}
	return nil
}

// EndsRecord reports whether n is a member that no other follows in memory.
// Programs let such an array be longer than it says.
func (u *Unit) EndsRecord(n *ExprNode) bool {
	if n.Op != Member && n.Op != Arrow {
		return false
	}
	parent := u.Field(n.Field()).Parent
	return u.Kind(parent) == KindUnion || n.Field()+1 == u.Record(parent).End
}

// BigInt returns the value of a BigConst, which the caller must not change.
func (u *Unit) BigInt(n *ExprNode) *big.Int { return u.bigInts[n.X] }

// FloatBits returns the value of a FloatConst, in its type's format.
func (u *Unit) FloatBits(n *ExprNode) FloatBits {
	if u.Size(n.Type) <= 8 {
		return FloatBits{Lo: uint64(n.Int())}
	}
	return u.bigFloats[n.X]
}

// A String names the contents of a string literal. Equal ones are not merged.
type String uint32

// StringBytes returns the memory image of s, with its terminator. The
// literal's Aux is the size of one character, which is also its alignment.
func (u *Unit) StringBytes(s String) []byte { return u.strings[s] }

// NumStrings returns a bound on String handles, which start at zero.
func (u *Unit) NumStrings() int { return len(u.strings) }

// NewString keeps image as the contents of a literal.
func (u *Unit) NewString(image []byte) String { return String(appendIndex(&u.strings, image)) }

// NewExpr adds a node.
func (u *Unit) NewExpr(op Op, flags ExprFlags, t Type, pos source.Pos, x, y Expr) Expr {
	e, n := u.exprs.add()
	*n = ExprNode{Op: op, Flags: flags, Type: t, Pos: pos, X: x, Y: y}
	return Expr(e)
}

// ReleaseExpr discards e, to which nothing may refer, if it is the newest node.
func (u *Unit) ReleaseExpr(e Expr) {
	if uint32(e) == u.exprs.len-1 {
		u.exprs.len--
	}
}

// NewArgs copies a list of operands, and returns it in the form that Y holds.
func (u *Unit) NewArgs(args []Expr) Expr { return Expr(u.exprLists.add(args)) }

// NewBigConst adds a BigConst that keeps v.
func (u *Unit) NewBigConst(t Type, pos source.Pos, v *big.Int) Expr {
	return u.NewExpr(BigConst, 0, t, pos, Expr(appendIndex(&u.bigInts, v)), 0)
}

// NewFloatConst adds a FloatConst.
func (u *Unit) NewFloatConst(t Type, pos source.Pos, v FloatBits) Expr {
	if u.Size(t) <= 8 {
		return u.NewExpr(FloatConst, 0, t, pos, Expr(v.Lo), Expr(v.Lo>>32))
	}
	return u.NewExpr(FloatConst, 0, t, pos, Expr(appendIndex(&u.bigFloats, v)), 0)
}
