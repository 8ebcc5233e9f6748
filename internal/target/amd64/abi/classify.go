// Parameter passing, after section 3.2.3 of the System V psABI.
//
// Each eightbyte of a value takes the strongest class of the scalars in it.
// The value goes in registers only if all of its eightbytes can.

package abi

import (
	"lucc/internal/machine"
	"lucc/ir"
)

const (
	intArgRegisters   = 6
	floatArgRegisters = 8
)

type class uint8

const (
	noClass class = iota
	sse
	sseUp // the rest of the register that the eightbyte before it is in
	integer
	x87
	x87Up
	memory
)

func (c class) merge(d class) class {
	switch {
	case c == d || d == noClass:
		return c
	case c == noClass:
		return d
	case c == memory || d == memory:
		return memory
	case c == integer || d == integer:
		return integer
	case c >= x87 || d >= x87:
		return memory
	}
	return sse
}

// leafClasses returns the class of a scalar's first eightbyte, and that of the others.
func leafClasses(t ir.Type) (first, rest class) {
	switch {
	case t == ir.F80:
		return x87, x87Up
	case t.Elem().IsFloat(), t.IsVector() && t.Size() >= 8:
		return sse, sseUp
	}
	return integer, integer
}

// split returns the pieces of a value that may pass in registers.
func (t Target) split(shape *machine.Shape, features machine.Features) (pieces []ir.Piece, ok bool) {
	if shape.Size > max(16, t.VectorSize(features)) {
		return nil, false
	}
	var storage [machine.MaxShapeSize / 8]class
	classes := storage[:(shape.Size+7)/8]
	for _, leaf := range shape.Leaves {
		size := leaf.Type.Size()
		if leaf.Type == ir.F80 {
			size = 16
		}
		if leaf.Offset%size != 0 {
			return nil, false
		}
		next, rest := leafClasses(leaf.Type)
		for i := leaf.Offset / 8; i*8 < leaf.Offset+size; i++ {
			classes[i], next = classes[i].merge(next), rest
		}
	}
	for i := 0; i < len(classes); {
		first, end := classes[i], i+1
		for end < len(classes) && first == sse && classes[end] == sseUp {
			end++
		}
		switch {
		case first == x87 && classes[end] == x87Up:
			return []ir.Piece{{Type: ir.F80}}, len(classes) == 2
		case first >= x87, len(classes) > 2 && end-i != len(classes):
			return nil, false
		case first != noClass:
			pieces = append(pieces, piece(shape, first, int64(i)*8, int64(end)*8))
		}
		i = end
	}
	return pieces, true
}

// piece returns the scalar that carries a value's bytes from start to end. It
// has the type of what lies there where it can, which keeps a pointer a pointer.
func piece(shape *machine.Shape, c class, start, end int64) ir.Piece {
	var used int64
	var widest ir.Type
	for _, leaf := range shape.Leaves {
		size := leaf.Type.Size()
		if leaf.Offset >= end || leaf.Offset+size <= start {
			continue
		}
		used = max(used, min(leaf.Offset+size, end)-start)
		if size > widest.Size() || size == widest.Size() && leaf.Type == ir.Ptr {
			widest = leaf.Type
		}
	}
	t := ir.F64
	switch {
	case end-start > 8, c == integer && widest == ir.Ptr:
		t = widest
	case c == integer:
		for t = ir.I8; t.Size() < used; {
			t++
		}
	case used <= 2:
		t = ir.F16
	case used <= 4:
		t = ir.F32
	}
	return ir.Piece{Type: t, Offset: start}
}

// PassResult classifies the result of a call.
func (t Target) PassResult(call *machine.CallState, shape *machine.Shape) machine.Passing {
	if shape.Kind == machine.Complex && shape.Leaves[0].Type == ir.F80 {
		return machine.Passing{Pieces: []ir.Piece{{Type: ir.F80}, {Type: ir.F80, Offset: 16}}}
	}
	pieces, ok := t.split(shape, call.Features)
	if !ok {
		call.Used.Int++
		return machine.Passing{Mode: machine.InMemory}
	}
	return machine.Passing{Pieces: pieces}
}

// PassArgument classifies the next argument of a call.
func (t Target) PassArgument(call *machine.CallState, shape *machine.Shape) machine.Passing {
	features := call.Features
	if call.Unnamed {
		features &^= AVX // the register save area holds sixteen bytes of each
	}
	pieces, ok := t.split(shape, features)
	used := call.Used
	for _, p := range pieces {
		switch {
		case p.Type == ir.F80:
			ok = ok && shape.Kind == machine.Scalar
		case p.Type.IsInt() || p.Type == ir.Ptr:
			used.Int++
		default:
			used.Float++
		}
	}
	switch {
	case ok && used.Int <= intArgRegisters && used.Float <= floatArgRegisters:
		call.Used = used
	case ok && shape.Kind == machine.Scalar && len(pieces) == 1:
		// A plain parameter goes on the stack by itself.
	default:
		return machine.Passing{Mode: machine.InMemory}
	}
	return machine.Passing{Pieces: pieces}
}

// PassVariadic says where VaArg finds an argument.
func (t Target) PassVariadic(shape *machine.Shape) *ir.Passing {
	passing := &ir.Passing{Size: shape.Size, Align: shape.Align}
	if pieces, ok := t.split(shape, V1); ok && len(pieces) > 0 && pieces[0].Type != ir.F80 {
		passing.Pieces = pieces
	}
	return passing
}
