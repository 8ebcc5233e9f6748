// Vectors. One of a single lane is just its element.

package lower

import (
	"encoding/binary"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// maxConstantSize is the size of the widest vector that can be a constant.
const maxConstantSize = 16

func (l *lowerer) splat(x ir.Value, t ir.Type) ir.Value {
	if !t.IsVector() {
		return x
	}
	if c, ok := l.f.Const(x); ok && t.Size() <= maxConstantSize {
		return l.f.Int(t, c)
	}
	return l.b.Emit(ir.Splat, t, 0, x)
}

func (l *lowerer) extract(vector ir.Value, lane int) ir.Value {
	t := l.f.Type(vector)
	if !t.IsVector() {
		return vector
	}
	return l.b.EmitAux(ir.Extract, t.Elem(), 0, uint32(lane), vector)
}

// vectorOf returns the vector with those lanes.
func (l *lowerer) vectorOf(t ir.Type, lanes []ir.Value) ir.Value {
	if !t.IsVector() {
		return lanes[0]
	}
	var image []byte
	for _, lane := range lanes {
		c, ok := l.f.Const(lane)
		if !ok || t.Size() > maxConstantSize {
			return l.b.Emit(ir.Vector, t, 0, lanes...)
		}
		image = binary.LittleEndian.AppendUint64(image, uint64(c))[:len(image)+int(t.Elem().Size())]
	}
	image = append(image, make([]byte, maxConstantSize)...)
	return l.f.Wide(t, binary.LittleEndian.Uint64(image), binary.LittleEndian.Uint64(image[8:]))
}

// vectorOfItems returns the vector that an initializer describes.
func (l *lowerer) vectorOfItems(vector ast.Type, items []ast.InitItem) ir.Value {
	t := l.typeOf(vector)
	lanes := make([]ir.Value, l.u.Len(vector))
	for i := range lanes {
		lanes[i] = l.f.Int(t.Elem(), 0)
	}
	for _, item := range items {
		if l.u.Kind(item.Type) == ast.KindVector {
			return l.value(item.X)
		}
		lanes[item.Offset/l.u.Size(item.Type)] = l.value(item.X)
	}
	return l.vectorOf(t, lanes[:t.Lanes()])
}

// lane returns an element of a vector that is not an lvalue.
func (l *lowerer) lane(e ast.Expr, n *ast.ExprNode) ir.Value {
	if index := l.u.Expr(n.Y); index.Op == ast.IntConst {
		vector := l.value(n.X)
		return l.extract(vector, int(index.Int())&(l.f.Type(vector).Lanes()-1))
	}
	return l.load(l.place(e))
}

// pickLanes returns the vector of type t made of those lanes of x and y.
func (l *lowerer) pickLanes(t ir.Type, x, y ir.Value, picks []uint8) ir.Value {
	count := l.f.Type(x).Lanes()
	if l.f.Type(x) == l.f.Type(y) && count > 1 && t.IsVector() {
		return l.b.Shuffle(x, y, picks)
	}
	lanes := make([]ir.Value, len(picks))
	for i, pick := range picks {
		if int(pick) < count {
			lanes[i] = l.extract(x, int(pick))
		} else {
			lanes[i] = l.extract(y, int(pick)-count)
		}
	}
	return l.vectorOf(t, lanes)
}

// shuffleVector lowers __builtin_shufflevector.
func (l *lowerer) shuffleVector(n *ast.ExprNode) ir.Value {
	args := l.u.Args(n)
	x, y := l.value(args[0]), l.value(args[1])
	picks := make([]uint8, len(args)-2)
	for i, arg := range args[2:] {
		picks[i] = uint8(max(l.u.Expr(arg).Int(), 0))
	}
	return l.pickLanes(l.typeOf(n.Type), x, y, picks)
}

// shuffle lowers __builtin_shuffle. A mask that is not constant indexes a copy in memory.
func (l *lowerer) shuffle(n *ast.ExprNode) ir.Value {
	args, t := l.u.Args(n), l.typeOf(n.Type)
	x := l.value(args[0])
	y := x
	if len(args) == 3 {
		y = l.value(args[1])
	}
	mask, last := l.value(args[len(args)-1]), 2*t.Lanes()-1
	if l.f.Op(mask) == ir.WideConst {
		low, high := l.f.WideBits(mask)
		image := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, low), high)
		picks := make([]uint8, t.Lanes())
		for i := range picks {
			picks[i] = image[int64(i)*t.Elem().Size()] & uint8(last)
		}
		return l.pickLanes(t, x, y, picks)
	}
	elem := l.u.Elem(n.Type)
	both := place{addr: l.f.NewSlot(ir.Slot{Size: 2 * t.Size(), Align: l.u.Align(elem)}), align: l.u.Align(elem), punned: true}
	l.write(both, x)
	l.write(both.advanced(t.Size()), y)
	lanes := make([]ir.Value, t.Lanes())
	for i := range lanes {
		index := l.b.Binary(ir.And, 0, l.resize(l.extract(mask, i), ir.I64, false), l.f.Int(ir.I64, int64(last)))
		at := both
		at.addr = l.pointerAdd(both.addr, l.scaled(index, elem))
		lanes[i] = l.read(at, t.Elem())
	}
	return l.vectorOf(t, lanes)
}

func (l *lowerer) convertVector(n *ast.ExprNode) ir.Value {
	arg := l.u.Args(n)[0]
	x, from, to := l.value(arg), l.u.Elem(l.u.TypeOf(arg)), l.u.Elem(n.Type)
	return l.convertLanes(x, l.u.CastKind(from, to), from, to, l.typeOf(n.Type))
}
