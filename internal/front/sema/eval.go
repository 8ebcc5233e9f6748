// The constant evaluator.
//
// It reads the tree and changes nothing, so lowering may call it from many
// goroutines. A tree marked Runtime is refused without being walked.
//
// Cost: linear in the expression.

package sema

import (
	"math"
	"math/big"
	"slices"

	"lucc/internal/front/ast"
)

// A ValueKind says which fields of a Value matter.
type ValueKind uint8

// The kinds of value.
const (
	// IntValue is an integer, or a pointer made from one. Int has its low 64
	// bits, extended by its type's sign; Big has a wider type's value.
	IntValue ValueKind = iota + 1
	// FloatValue is Float.
	FloatValue
	// AddressValue is Addr, as a pointer or an integer.
	AddressValue
	// PartsValue is a complex number or a vector, with its elements in Parts.
	PartsValue
	// ObjectValue is the contents of the constant aggregate at Addr.
	ObjectValue
)

// A Value is the value of a constant expression.
type Value struct {
	Kind  ValueKind
	Int   int64
	Big   *big.Int
	Float ast.FloatBits
	Addr  ast.Address
	Parts []Value
}

func intValue(v int64) Value { return Value{Kind: IntValue, Int: v} }

func floatValue(b ast.FloatBits) Value { return Value{Kind: FloatValue, Float: b} }

func addressValue(a ast.Address) Value {
	if a.Base == ast.BaseNone {
		return intValue(a.Addend)
	}
	return Value{Kind: AddressValue, Addr: a}
}

func (v Value) address() ast.Address {
	if v.Kind == IntValue {
		return ast.Address{Addend: v.Int}
	}
	return v.Addr
}

// A mode says how hard the evaluator tries.
type mode uint8

const (
	// anywhere gives only what evaluation at run time is sure to give.
	anywhere mode = iota
	// required is for where the language needs a constant: floating-point
	// exceptions are ignored, and __builtin_constant_p gives up.
	required
	// initializer also reads objects that are const and initialized, as gcc does.
	initializer
)

type evaluator struct {
	u    *ast.Unit
	mode mode
}

// Fold returns the value of e, if it has no effects and is known now.
// A label in the result has no Decl.
func Fold(u *ast.Unit, e ast.Expr) (Value, bool) { return evaluate(u, e, anywhere) }

// Truth returns whether the scalar e is not zero, if Fold could tell.
func Truth(u *ast.Unit, e ast.Expr) (value, known bool) {
	switch n := u.Expr(e); {
	case n.Op == ast.IntConst:
		return n.Int() != 0, true
	case n.Is(ast.Runtime):
		return false, false
	}
	return evaluator{u, anywhere}.truthOf(e)
}

func evaluate(u *ast.Unit, e ast.Expr, m mode) (Value, bool) { return evaluator{u, m}.value(e) }

func (c *Checker) constant(e ast.Expr) (Value, bool) { return evaluate(c.u, e, required) }

// requireInt returns the value of the integer constant e, or reports that what
// is not one. A value beyond 64 bits saturates.
func (c *Checker) requireInt(e ast.Expr, what string) (int64, bool) {
	e = c.value(e)
	n := c.u.Expr(e)
	if n.Op == ast.IntConst {
		return n.Int(), true
	}
	v, ok := c.constant(e)
	switch {
	case !ok || v.Kind != IntValue || !c.u.Kind(n.Type).IsInteger():
		c.reject(n.Pos, e, "%s is not an integer constant", what)
		return 0, false
	case v.Big != nil && !v.Big.IsInt64():
		return int64(v.Big.Sign()) * math.MaxInt64, true
	}
	return v.Int, true
}

// intInRange is requireInt within bounds. After an error it returns zero.
func (c *Checker) intInRange(e ast.Expr, what string, low, high int64) int64 {
	v, ok := c.requireInt(e, what)
	if ok && (v < low || v > high) {
		c.reject(c.u.Expr(e).Pos, e, "%s must be from %d to %d", what, low, high)
		return 0
	}
	return v
}

func (ev evaluator) value(e ast.Expr) (Value, bool) {
	u := ev.u
	n := u.Expr(e)
	switch {
	case n.Is(ast.Runtime):
		return Value{}, false
	case n.Op.IsBinary():
		return ev.chain(n)
	}
	switch n.Op {
	case ast.IntConst:
		return intValue(n.Int()), true
	case ast.BigConst:
		return fromBig(u, u.BigInt(n), n.Type), true
	case ast.FloatConst:
		return floatValue(u.FloatBits(n)), true
	case ast.LabelAddr:
		return addressValue(ast.Address{Base: ast.BaseLabel, Label: n.Label()}), true
	case ast.AddrOf, ast.Decay:
		a, ok := ev.address(n.X)
		return addressValue(a), ok
	case ast.Load:
		return ev.load(n.X)
	case ast.Not:
		truth, ok := ev.truthOf(n.X)
		return intValue(boolToInt(!truth)), ok
	case ast.Cond, ast.CondElse:
		return ev.conditional(n)
	case ast.BuiltinCall:
		return ev.builtin(n)
	case ast.Cast, ast.Neg, ast.BitNot, ast.RealPart, ast.ImagPart:
		if x, ok := ev.value(n.X); ok {
			return ev.unary(n, x)
		}
	}
	return Value{}, false
}

func (ev evaluator) unary(n *ast.ExprNode, x Value) (Value, bool) {
	switch n.Op {
	case ast.Cast:
		return ev.cast(n.Cast(), x, ev.u.TypeOf(n.X), n.Type)
	case ast.RealPart, ast.ImagPart:
		return x.Parts[n.Op-ast.RealPart], true
	}
	return ev.negate(n.Op, x, n.Type)
}

// negate applies Neg or BitNot.
func (ev evaluator) negate(op ast.Op, x Value, t ast.Type) (Value, bool) {
	u := ev.u
	switch {
	case x.Kind == FloatValue:
		format := u.Format(t)
		return floatValue(withSignBit(format, x.Float, !isNegative(format, x.Float))), true
	case x.Kind == PartsValue && op == ast.BitNot && u.Kind(t) == ast.KindComplex:
		im, ok := ev.negate(ast.Neg, x.Parts[1], u.Elem(t))
		return partsValue(x.Parts[0], im), ok
	case x.Kind == PartsValue:
		return mapParts(len(x.Parts), func(i int) (Value, bool) { return ev.negate(op, x.Parts[i], u.Elem(t)) })
	case x.Big != nil && op == ast.Neg:
		return fromBig(u, new(big.Int).Neg(x.Big), t), true
	case x.Big != nil:
		return fromBig(u, new(big.Int).Not(x.Big), t), true
	}
	return intValue(intUnary(u, op, t, x.Int)), x.Kind == IntValue
}

func partsValue(parts ...Value) Value { return Value{Kind: PartsValue, Parts: parts} }

func mapParts(count int, part func(int) (Value, bool)) (Value, bool) {
	parts := make([]Value, count)
	for i := range parts {
		var ok bool
		if parts[i], ok = part(i); !ok {
			return Value{}, false
		}
	}
	return partsValue(parts...), true
}

func (ev evaluator) truthOf(e ast.Expr) (truth, known bool) {
	if v, ok := ev.value(e); ok {
		return ev.truth(v, ev.u.TypeOf(e))
	}
	return false, false
}

func (ev evaluator) truth(v Value, t ast.Type) (truth, known bool) {
	switch v.Kind {
	case IntValue:
		return v.Int != 0 || v.Big != nil && v.Big.Sign() != 0, true
	case FloatValue:
		return classify(ev.u.Format(t), v.Float) != zero, true
	case PartsValue:
		re, _ := ev.truth(v.Parts[0], ev.u.Elem(t))
		im, _ := ev.truth(v.Parts[1], ev.u.Elem(t))
		return re || im, true
	}
	return true, ev.isNonNull(v.Addr)
}

// isNonNull reports whether a is surely not a null pointer. Where nothing needs
// the answer it is left open, since a later declaration may yet be weak.
func (ev evaluator) isNonNull(a ast.Address) bool {
	if a.Base == ast.BaseDecl {
		return ev.mode != anywhere && !ev.u.Decl(a.Decl).Is(ast.Weak|ast.WeakRef)
	}
	return a.Base != ast.BaseLabelDiff
}

func (ev evaluator) conditional(n *ast.ExprNode) (Value, bool) {
	cond, ok := ev.value(n.X)
	if !ok || ev.u.Kind(n.Type) == ast.KindVoid {
		return Value{}, false
	}
	from := ev.u.TypeOf(n.X)
	switch truth, known := ev.truth(cond, from); {
	case !known:
		return Value{}, false
	case n.Op == ast.Cond:
		return ev.value(ev.u.Args(n)[boolToInt(!truth)])
	case truth:
		return ev.convert(cond, from, n.Type)
	}
	return ev.value(n.Y)
}

func (ev evaluator) convert(x Value, from, to ast.Type) (Value, bool) {
	return ev.cast(ev.u.CastKind(from, to), x, from, to)
}

func (ev evaluator) cast(kind ast.CastKind, x Value, from, to ast.Type) (Value, bool) {
	u := ev.u
	switch kind {
	case ast.CastNoOp:
		return x, true
	case ast.CastToBool:
		truth, known := ev.truth(x, from)
		return intValue(boolToInt(truth)), known
	case ast.CastInt, ast.CastIntToPtr, ast.CastPtrToInt:
		switch {
		case x.Kind == AddressValue:
			return x, u.Size(to) == int64(u.Model.PointerSize) || x.Addr.Base == ast.BaseLabelDiff && u.Size(to) < 8
		case u.Size(to) > 8:
			return fromBig(u, toBig(u, x, from), to), true
		}
		return intValue(wrap(u, x.Int, to)), true
	case ast.CastIntToFloat:
		if x.Big == nil && x.Int == int64(int32(x.Int)) && (x.Int >= 0 || u.IsSigned(from)) {
			return floatValue(EncodeFloat(u.Format(to), float64(x.Int))), x.Kind == IntValue
		}
		return floatValue(round(u.Format(to), new(big.Float).SetInt(toBig(u, x, from)))), true
	case ast.CastFloatToInt:
		v, _ := floatToInt(u, u.Format(from), x.Float, to)
		return v, true
	case ast.CastFloat:
		return floatValue(convertFloat(u.Format(from), u.Format(to), x.Float)), true
	case ast.CastToComplex:
		re, ok := ev.convert(x, from, u.Elem(to))
		return partsValue(re, ev.zero(u.Elem(to))), ok && re.Kind != AddressValue
	case ast.CastFromComplex:
		return ev.convert(x.Parts[0], u.Elem(from), to)
	case ast.CastComplex:
		return mapParts(2, func(i int) (Value, bool) { return ev.convert(x.Parts[i], u.Elem(from), u.Elem(to)) })
	case ast.CastSplat:
		return partsValue(slices.Repeat([]Value{x}, int(u.Len(to)))...), x.Kind != AddressValue
	case ast.CastBits:
		return decodeValue(u, appendValue(u, nil, x, from), to), x.Kind != AddressValue
	}
	return Value{}, false
}

func (ev evaluator) zero(t ast.Type) Value { return decodeValue(ev.u, make([]byte, ev.u.Size(t)), t) }

// chain evaluates a binary operator, walking the spine of its left operands with a loop.
func (ev evaluator) chain(n *ast.ExprNode) (Value, bool) {
	var room [8]*ast.ExprNode
	spine := append(room[:0], n)
	for next := ev.u.Expr(n.X); next.Op.IsBinary(); next = ev.u.Expr(next.X) {
		spine = append(spine, next)
	}
	x, ok := ev.value(spine[len(spine)-1].X)
	for i := len(spine) - 1; i >= 0 && ok; i-- {
		x, ok = ev.binary(spine[i], x)
	}
	return x, ok
}

// binary evaluates n, given the value x of its left operand.
func (ev evaluator) binary(n *ast.ExprNode, x Value) (Value, bool) {
	u := ev.u
	t := u.TypeOf(n.X)
	if n.Op == ast.LogAnd || n.Op == ast.LogOr {
		truth, known := ev.truth(x, t)
		if known && truth == (n.Op == ast.LogAnd) {
			truth, known = ev.truthOf(n.Y)
		}
		return intValue(boolToInt(truth)), known
	}
	y, ok := ev.value(n.Y)
	switch kind := u.Kind(t); {
	case !ok || n.Op == ast.Comma:
		return Value{}, false
	case kind == ast.KindPointer || x.Kind == AddressValue || y.Kind == AddressValue:
		return ev.addressBinary(n.Op, t, x, y)
	case kind == ast.KindVector:
		return mapParts(len(x.Parts), func(i int) (Value, bool) {
			lane, ok := ev.realBinary(n.Op, u.Elem(t), x.Parts[i], y.Parts[i])
			if n.Op.IsComparison() {
				lane = fromBig(u, big.NewInt(-lane.Int), u.Elem(n.Type))
			}
			return lane, ok
		})
	case kind == ast.KindComplex:
		return ev.complexBinary(n.Op, u.Elem(t), x, y)
	case y.Kind == PartsValue:
		return ev.complexBinary(n.Op, t, x, y)
	}
	return ev.realBinary(n.Op, t, x, y)
}

// realBinary applies op to two integers or floats of type t.
func (ev evaluator) realBinary(op ast.Op, t ast.Type, x, y Value) (Value, bool) {
	u := ev.u
	switch {
	case x.Kind == FloatValue && op.IsComparison():
		order, ordered := compareFloats(u.Format(t), x.Float, y.Float)
		return intValue(boolToInt(ordered && holds(op, order) || !ordered && op == ast.Ne)), true
	case x.Kind == FloatValue:
		bits, status := floatBinary(op, u.Format(t), x.Float, y.Float)
		return floatValue(bits), status != undefined || ev.mode != anywhere
	case x.Big == nil:
		v, status := intBinary(u, op, t, x.Int, y.Int)
		return intValue(v), status != undefined
	}
	z := bigBinary(op, x.Big, y.Big)
	if z == nil {
		return Value{}, false
	}
	if op.IsComparison() {
		t = ast.Int
	}
	return fromBig(u, z, t), true
}

// complexBinary applies op where x, y or both are complex, with parts of type t.
func (ev evaluator) complexBinary(op ast.Op, t ast.Type, x, y Value) (Value, bool) {
	ok := true
	apply := func(op ast.Op, a, b Value) Value {
		v, defined := ev.realBinary(op, t, a, b)
		if !defined {
			ok, v = false, a
		}
		return v
	}
	if x.Kind != PartsValue && (op == ast.Add || op == ast.Mul) {
		x, y = y, x
	}
	switch {
	case y.Kind != PartsValue && op <= ast.Sub:
		return partsValue(apply(op, x.Parts[0], y), x.Parts[1]), ok
	case y.Kind != PartsValue:
		v := partsValue(apply(op, x.Parts[0], y), apply(op, x.Parts[1], y))
		return v, ok
	case x.Kind != PartsValue && op == ast.Sub:
		im, _ := ev.negate(ast.Neg, y.Parts[1], t)
		return partsValue(apply(op, x, y.Parts[0]), im), ok
	case x.Kind != PartsValue:
		x = partsValue(x, ev.zero(t))
	}
	a, b, c, d := x.Parts[0], x.Parts[1], y.Parts[0], y.Parts[1]
	var v Value
	switch op {
	case ast.Eq, ast.Ne:
		equal := apply(ast.Eq, a, c).Int&apply(ast.Eq, b, d).Int != 0
		return intValue(boolToInt(equal == (op == ast.Eq))), true
	case ast.Add, ast.Sub:
		v = partsValue(apply(op, a, c), apply(op, b, d))
		return v, ok
	case ast.Mul:
		v = partsValue(apply(ast.Sub, apply(op, a, c), apply(op, b, d)), apply(ast.Add, apply(op, a, d), apply(op, b, c)))
	default:
		norm := apply(ast.Add, apply(ast.Mul, c, c), apply(ast.Mul, d, d))
		re := apply(ast.Add, apply(ast.Mul, a, c), apply(ast.Mul, b, d))
		im := apply(ast.Sub, apply(ast.Mul, b, c), apply(ast.Mul, a, d))
		v = partsValue(apply(op, re, norm), apply(op, im, norm))
	}
	// The run-time routines treat infinities specially, so leave those to them.
	return v, ok && (a.Kind == IntValue || ev.mode != anywhere)
}

// addressBinary applies op where x is a pointer, or either operand an address, of type t.
func (ev evaluator) addressBinary(op ast.Op, t ast.Type, x, y Value) (Value, bool) {
	a, b := x.address(), y.address()
	scale := int64(1)
	if op >= ast.PtrAdd && op <= ast.PtrDiff {
		if scale = ev.u.Size(ev.u.Elem(t)); ev.u.IsVLA(ev.u.Elem(t)) {
			return Value{}, false
		}
	}
	if op == ast.Add && a.Base == ast.BaseNone {
		a, b = b, a
	}
	sameBase := a
	sameBase.Addend = b.Addend
	switch subtracts := op == ast.Sub || op == ast.PtrDiff; {
	case (op == ast.Add || op == ast.PtrAdd) && b.Base == ast.BaseNone:
		a.Addend += b.Addend * scale
		return addressValue(a), true
	case (op == ast.Sub || op == ast.PtrSub) && b.Base == ast.BaseNone:
		a.Addend -= b.Addend * scale
		return addressValue(a), true
	case subtracts && sameBase == b && scale != 0:
		return intValue((a.Addend - b.Addend) / scale), true
	case subtracts && scale == 1 && a.Base == ast.BaseLabel && b.Base == ast.BaseLabel:
		return addressValue(ast.Address{Base: ast.BaseLabelDiff, Label: a.Label, Minus: b.Label, Addend: a.Addend - b.Addend}), true
	case subtracts && scale == 1 && b == ast.Address{}:
		return x, true
	case op.IsComparison() && sameBase == b:
		return intValue(boolToInt(holds(op, compareInts(a.Addend, b.Addend, a.Base != ast.BaseNone)))), true
	case op == ast.Eq || op == ast.Ne:
		differ := a == ast.Address{} && ev.isNonNull(b) || b == ast.Address{} && ev.isNonNull(a)
		return intValue(boolToInt(op == ast.Ne)), differ
	}
	return Value{}, false
}
