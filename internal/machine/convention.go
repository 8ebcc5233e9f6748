package machine

import "lucc/ir"

// A Convention turns the types of a source language into the scalars that
// really pass in a call. Ask about the result first and then each argument in
// order, with one CallState.
type Convention interface {
	PassResult(call *CallState, shape *Shape) Passing
	PassArgument(call *CallState, shape *Shape) Passing
	// PassVariadic says where VaArg finds an argument.
	PassVariadic(shape *Shape) *ir.Passing
}

// Registers counts registers by class.
type Registers struct{ Int, Float int }

// A CallState follows one call through its classification.
type CallState struct {
	Features Features
	Used     Registers
	Unnamed  bool // the caller sets it on reaching the "..."
}

// MaxShapeSize is the size beyond which no target passes a value in registers.
const MaxShapeSize = 64

// A Shape is a type as a calling convention sees it.
type Shape struct {
	Kind        ShapeKind
	Size, Align int64
	// Leaves lists the scalars and vectors within, which overlap in a union. A
	// bit-field is an I8 for each byte that it touches. The list is empty if
	// Size exceeds MaxShapeSize.
	Leaves []ir.Piece
}

// A ShapeKind says how a shape is put together.
type ShapeKind uint8

// The kinds of shape.
const (
	Scalar ShapeKind = iota // also a vector
	Complex
	Aggregate
)

// A Passing says how one argument or result passes.
type Passing struct {
	Mode Mode
	// Pieces are the parameters or results of a value that passes InPieces, in
	// order. The last may reach beyond the value's end, and an integer narrower
	// than I32 is widened to that.
	Pieces []ir.Piece
}

// A Mode is a way to pass a value.
type Mode uint8

// The modes.
const (
	InPieces Mode = iota // as plain scalars; as nothing at all if there are none
	InMemory             // as an ir.Copied or ir.ResultAddress pointer
)
