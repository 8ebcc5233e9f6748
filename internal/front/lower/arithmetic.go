// Operators and conversions on scalars and vectors.

package lower

import (
	"math/bits"

	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/ir"
)

// operators gives the instruction for each operator from Add to Ge.
var operators = [...]struct{ signed, unsigned, float ir.Op }{
	ast.Add: {ir.Add, ir.Add, ir.FAdd},
	ast.Sub: {ir.Sub, ir.Sub, ir.FSub},
	ast.Mul: {ir.Mul, ir.Mul, ir.FMul},
	ast.Div: {ir.SDiv, ir.UDiv, ir.FDiv},
	ast.Rem: {signed: ir.SRem, unsigned: ir.URem},
	ast.And: {signed: ir.And, unsigned: ir.And},
	ast.Or:  {signed: ir.Or, unsigned: ir.Or},
	ast.Xor: {signed: ir.Xor, unsigned: ir.Xor},
	ast.Shl: {signed: ir.Shl, unsigned: ir.Shl},
	ast.Shr: {signed: ir.AShr, unsigned: ir.LShr},
	ast.Eq:  {ir.Eq, ir.Eq, ir.FEq},
	ast.Ne:  {ir.Ne, ir.Ne, ir.FNe},
	ast.Lt:  {ir.SLt, ir.ULt, ir.FLt},
	ast.Le:  {ir.SLe, ir.ULe, ir.FLe},
	ast.Gt:  {ir.SGt, ir.UGt, ir.FLt},
	ast.Ge:  {ir.SGe, ir.UGe, ir.FLe},
}

// laneType returns the element of a vector or complex type, or else t.
func (l *lowerer) laneType(t ast.Type) ast.Type {
	if kind := l.u.Kind(t); kind == ast.KindVector || kind == ast.KindComplex {
		return l.u.Elem(t)
	}
	return t
}

func (l *lowerer) integerOp(op ast.Op, t ast.Type) ir.Op {
	return choose(l.u.IsSigned(l.laneType(t)), operators[op].signed, operators[op].unsigned)
}

// overflowFlags returns what arithmetic in an integer type may assume.
// Vectors, and types that C would have promoted, wrap.
func (l *lowerer) overflowFlags(t ast.Type) ir.Flags {
	if l.u.IsSigned(t) && l.u.Kind(t) >= ast.KindInt {
		return l.signedFlags
	}
	return 0
}

// arithmetic applies an operator from Add to PtrDiff, whose first operand has type t.
func (l *lowerer) arithmetic(op ast.Op, t ast.Type, x, y ir.Value) ir.Value {
	if l.checks != 0 {
		y = l.checkArithmetic(op, t, x, y)
	}
	switch {
	case op == ast.PtrAdd:
		return l.pointerAdd(x, l.scaled(y, l.u.Elem(t)))
	case op == ast.PtrSub:
		return l.pointerAdd(x, l.negate(l.scaled(y, l.u.Elem(t)), 0))
	case op == ast.PtrDiff:
		return l.pointerDifference(x, y, l.u.Elem(t))
	case l.f.Type(x).Elem().IsFloat():
		return l.b.Binary(operators[op].float, l.floatFlags, x, y)
	case op <= ast.Mul:
		return l.wrap(l.b.Binary(operators[op].signed, l.overflowFlags(t), x, y), t)
	}
	return l.wrap(l.b.Binary(l.integerOp(op, t), 0, x, y), t)
}

func (l *lowerer) pointerDifference(x, y ir.Value, elem ast.Type) ir.Value {
	bytes := l.b.Binary(ir.Sub, 0, l.pointerToInt(x), l.pointerToInt(y))
	switch size := l.u.Size(elem); {
	case l.u.IsVLA(elem), size&(size-1) != 0:
		return l.b.Binary(ir.SDiv, ir.Exact, bytes, l.sizeOf(elem))
	case size > 1:
		return l.b.Binary(ir.AShr, ir.Exact, bytes, l.f.Int(ir.I64, int64(bits.TrailingZeros64(uint64(size)))))
	}
	return bytes
}

func (l *lowerer) negate(x ir.Value, flags ir.Flags) ir.Value {
	if c, ok := l.f.Const(x); ok {
		return l.f.Int(l.f.Type(x), -c)
	}
	return l.b.Unary(ir.Neg, flags, x)
}

// unary applies Neg or BitNot.
func (l *lowerer) unary(op ast.Op, t ast.Type, x ir.Value) ir.Value {
	switch {
	case op == ast.BitNot:
		return l.wrap(l.b.Unary(ir.Not, 0, x), t)
	case l.f.Type(x).Elem().IsFloat():
		return l.b.Unary(ir.FNeg, l.floatFlags, x)
	case l.checks&CheckOverflow != 0:
		l.checkNegation(t, x)
	}
	return l.wrap(l.negate(x, l.overflowFlags(t)), t)
}

// compare returns whether a comparison of two values of type t holds, or if !sense, fails.
func (l *lowerer) compare(op ast.Op, t ast.Type, x, y number, sense bool) ir.Value {
	if !sense && op <= ast.Ne {
		op, sense = ast.Eq+ast.Ne-op, true
	}
	if x.im != 0 {
		re := l.compare(op, t, number{re: x.re}, number{re: y.re}, true)
		im := l.compare(op, t, number{re: x.im}, number{re: y.im}, true)
		return l.b.Binary(choose(op == ast.Eq, ir.And, ir.Or), 0, re, im)
	}
	if !l.f.Type(x.re).Elem().IsFloat() {
		test := l.integerOp(op, t)
		return l.b.Compare(choose(sense, test, test.Negated()), x.re, y.re)
	}
	if op >= ast.Gt {
		x, y = y, x
	}
	holds := l.floatCompare(operators[op].float, x.re, y.re)
	if !sense {
		return l.b.Unary(ir.Not, 0, holds)
	}
	return holds
}

func (l *lowerer) floatCompare(op ir.Op, x, y ir.Value) ir.Value {
	v := l.b.Compare(op, x, y)
	l.f.SetFlags(v, l.floatFlags)
	return v
}

// comparisonValue returns the result of the comparison n as a number.
func (l *lowerer) comparisonValue(n *ast.ExprNode, t ast.Type, x, y ir.Value) ir.Value {
	holds := l.compare(n.Op, t, number{re: x}, number{re: y}, true)
	return l.resize(holds, l.typeOf(n.Type), l.u.Kind(n.Type) == ast.KindVector)
}

// resize converts an integer or Bool to another width.
func (l *lowerer) resize(x ir.Value, to ir.Type, signed bool) ir.Value {
	from := l.f.Type(x)
	switch c, constant := l.f.Const(x); {
	case from == to:
		return x
	case constant && signed:
		return l.f.Int(to, c)
	case constant:
		return l.f.Wide(to, from.Unsigned(c), 0)
	}
	return l.b.Resize(choose(signed, ir.SExt, ir.ZExt), to, x)
}

// wrap extends a _BitInt through the unused bits of the integer that holds it.
func (l *lowerer) wrap(x ir.Value, t ast.Type) ir.Value {
	if l.u.Kind(t) != ast.KindBitInt {
		return x
	}
	return l.extractBits(x, 0, l.u.Bits(t), l.u.IsSigned(t))
}

func (l *lowerer) pointerToInt(x ir.Value) ir.Value {
	if c, ok := l.f.Const(x); ok {
		return l.f.Int(ir.I64, c)
	}
	return l.b.Convert(ir.PtrToInt, ir.I64, x)
}

func (l *lowerer) intToPointer(x ir.Value) ir.Value {
	if c, ok := l.f.Const(x); ok {
		return l.f.Int(ir.Ptr, c)
	}
	return l.b.Convert(ir.IntToPtr, ir.Ptr, x)
}

// reinterpret returns the value of another type that has the bits of x.
func (l *lowerer) reinterpret(x ir.Value, to ir.Type) ir.Value {
	switch from := l.f.Type(x); {
	case from == to:
		return x
	case from == ir.Ptr:
		return l.reinterpret(l.pointerToInt(x), to)
	case to == ir.Ptr:
		return l.intToPointer(l.reinterpret(x, ir.I64))
	}
	return l.b.Convert(ir.Bitcast, to, x)
}

// convert converts between real, pointer or vector types.
func (l *lowerer) convert(x ir.Value, kind ast.CastKind, from, to ast.Type) ir.Value {
	switch kind {
	case ast.CastNoOp:
		return x
	case ast.CastBits:
		return l.reinterpret(x, l.typeOf(to))
	case ast.CastSplat:
		return l.splat(x, l.typeOf(to))
	}
	return l.convertLanes(x, kind, from, to, l.typeOf(to))
}

// convertLanes converts x, or each of its lanes, between two scalar types. The result is a t.
func (l *lowerer) convertLanes(x ir.Value, kind ast.CastKind, from, to ast.Type, t ir.Type) ir.Value {
	signed := l.u.IsSigned(from)
	switch kind {
	case ast.CastToBool:
		return l.resize(l.isNonzero(number{re: x}, true), t, false)
	case ast.CastInt:
		return l.wrap(l.resize(x, t, signed), to)
	case ast.CastIntToPtr:
		return l.intToPointer(l.resize(x, ir.I64, signed))
	case ast.CastPtrToInt:
		return l.wrap(l.resize(l.pointerToInt(x), t, true), to)
	case ast.CastIntToFloat:
		if t.IsVector() || l.f.Type(x) >= ir.I32 {
			return l.b.Convert(choose(signed, ir.SToF, ir.UToF), t, x)
		}
		return l.b.Convert(ir.SToF, t, l.resize(x, ir.I32, signed))
	case ast.CastFloatToInt:
		if l.checks&CheckFloatCast != 0 && !t.IsVector() {
			l.checkFloatCast(x, from, to)
		}
		if t.IsVector() || t >= ir.I32 {
			return l.wrap(l.b.Convert(choose(l.u.IsSigned(to), ir.FToS, ir.FToU), t, x), to)
		}
		// Programs count on a value that fits an int to wrap.
		return l.wrap(l.resize(l.b.Convert(ir.FToS, ir.I32, x), t, true), to)
	}
	if l.f.Type(x) == t {
		return x
	}
	return l.b.Convert(ir.FConvert, t, x)
}

// small returns a small whole number in a real or vector type.
func (l *lowerer) small(t ast.Type, x int64) ir.Value {
	switch kind := l.u.Kind(t); {
	case kind == ast.KindVector:
		return l.splat(l.small(l.u.Elem(t), x), l.typeOf(t))
	case kind.IsFloat():
		return l.float(t, sema.EncodeFloat(l.u.Format(t), float64(x)))
	}
	return l.f.Int(l.typeOf(t), x)
}
