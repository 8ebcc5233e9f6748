// From scalar operations to vector ones.
//
// C computes in int what it stores as bytes, and narrow lanes are many times
// faster. So each value is asked for in the width that its user needs: the low
// bits of a sum need only the low bits of its operands, and an operation that
// needs them all is done in the narrowest type that their ranges fit.

package vector

import (
	"math/bits"

	"lucc/internal/analysis"
	"lucc/ir"
)

func sizeIndex(t ir.Type) int { return bits.TrailingZeros64(uint64(t.Size())) % 4 }

func (z *Vectorizer) vectorOf(lane ir.Type) ir.Type {
	z.build.widest = max(z.build.widest, lane.Size())
	return ir.VectorOf(lane, z.build.lanes)
}

func splat(at *ir.Builder, t ir.Type, scalar ir.Value) ir.Value {
	return at.Convert(ir.Splat, t, scalar)
}

func (z *Vectorizer) constant(t ir.Type, c int64) ir.Value {
	return splat(&z.build.setup, z.vectorOf(t), z.f.Int(t, c))
}

// fail gives up on the loop, and returns a stand-in to go on with.
func (z *Vectorizer) fail(t ir.Type) ir.Value {
	z.build.failed = true
	return z.f.Poison(z.vectorOf(t))
}

// vector returns v for each iteration, in lanes of type t: v's own type, or for
// an integer a narrower one, which gets the low bits. A Bool gives a mask.
func (z *Vectorizer) vector(v ir.Value, t ir.Type) ir.Value {
	f, b := z.f, &z.build
	switch {
	case !isElement(t):
		return z.fail(ir.I64)
	case z.cycle.IsInvariant(v) && f.Op(v) == ir.Const:
		c, _ := f.Const(v)
		return z.constant(t, c)
	case z.cycle.IsInvariant(v):
		return splat(&b.setup, z.vectorOf(t), b.setup.Resize(ir.SExt, t, v))
	}
	known := &z.node(v).vectors[sizeIndex(t)]
	if *known == 0 {
		outer := b.body.Loc
		b.body.Loc = f.Loc(v)
		*known = z.compute(v, t)
		b.body.Loc = outer
	}
	return *known
}

// resize changes the width of integer lanes, if it differs.
func (z *Vectorizer) resize(extension ir.Op, t ir.Type, v ir.Value) ir.Value {
	return z.build.body.Resize(extension, z.vectorOf(t), v)
}

func (z *Vectorizer) compute(v ir.Value, t ir.Type) ir.Value {
	f, at := z.f, &z.build.body
	op, own := f.Op(v), f.Type(v)
	if stride, linear := z.cycle.Stride(v); linear && own != ir.Bool {
		return z.progression(z.cycle.EmitFirst(&z.build.setup, v), f.Int(t, stride), t)
	}
	if iv, ok := z.cycle.Induction(v); ok {
		return z.progression(iv.Start, z.build.setup.Resize(ir.SExt, t, iv.Step), t)
	}
	switch {
	case f.MayRaise(v) && !z.isUnconditional(f.Block(v)):
		return z.guarded(v, t)
	case op.IsCompare():
		return z.compare(v, t)
	case op == ir.Load && t == own:
		return z.load(&z.accesses[z.node(v).access])
	case op == ir.Load, t != own && own != ir.Bool && z.node(v).chain != 0:
		return z.resize(ir.Trunc, t, z.vector(v, own))
	case op == ir.Phi && f.Block(v) != z.cycle.Header:
		return z.merge(v, t)
	case op == ir.Select:
		return z.choose(v, t)
	case op == ir.Freeze:
		return at.Unary(op, 0, z.vector(f.Arg(v, 0), t))
	case op.IsConversion():
		return z.convert(v, t)
	case ir.FAdd <= op && op <= ir.FSqrt && f.CanSpeculate(v):
		return z.alike(v, t, f.Flags(v))
	}
	return z.integer(v, t)
}

// alike builds v's own operation on lanes of type t.
func (z *Vectorizer) alike(v ir.Value, t ir.Type, flags ir.Flags) ir.Value {
	f, at := z.f, &z.build.body
	// A lane that is masked off must not turn into poison.
	flags &^= ir.Finite
	x := z.vector(f.Arg(v, 0), t)
	if f.Op(v).Arity() == 1 {
		return at.Unary(f.Op(v), flags, x)
	}
	return at.Binary(f.Op(v), flags, x, z.vector(f.Arg(v, 1), t))
}

// guarded builds a quotient or root that runs under a condition. The lanes that
// are masked off get an operand for which it raises no exception.
func (z *Vectorizer) guarded(v ir.Value, t ir.Type) ir.Value {
	f, b := z.f, &z.build
	op := f.Op(v)
	if op != ir.FDiv && op != ir.FSqrt || !f.CanSpeculate(v) {
		return z.fail(t)
	}
	one := splat(&b.setup, z.vectorOf(t), f.Float(t, 1))
	operand := z.blend(z.blockMask(f.Block(v), t), z.vector(f.Arg(v, op.Arity()-1), t), one)
	flags := f.Flags(v) &^ ir.Finite
	if op == ir.FSqrt {
		return b.body.Unary(op, flags, operand)
	}
	return b.body.Binary(op, flags, z.vector(f.Arg(v, 0), t), operand)
}

// progression returns a vector of first, first+step and so on, which advances with the loop.
func (z *Vectorizer) progression(first, step ir.Value, t ir.Type) ir.Value {
	f, b := z.f, &z.build
	if !f.Type(first).IsInt() {
		return z.fail(t)
	}
	vector := z.vectorOf(t)
	offsets := make([]ir.Value, b.lanes)
	for i := range offsets {
		offsets[i] = b.setup.Binary(ir.Mul, 0, step, f.Int(t, int64(i)))
	}
	start := splat(&b.setup, vector, b.setup.Resize(ir.SExt, t, first))
	phi := f.NewPhi(b.body.Block, vector, b.setup.Binary(ir.Add, 0, start, b.setup.Emit(ir.Vector, vector, 0, offsets...)))
	leap := splat(&b.setup, vector, b.setup.Binary(ir.Mul, 0, step, f.Int(t, int64(b.lanes))))
	next := b.body.Binary(ir.Add, 0, phi, leap)
	f.AddArg(phi, next)
	b.advances = append(b.advances, next)
	return phi
}

func (z *Vectorizer) choose(v ir.Value, t ir.Type) ir.Value {
	f := z.f
	x, y := z.vector(f.Arg(v, 1), t), z.vector(f.Arg(v, 2), t)
	return z.blend(z.mask(f.Arg(v, 0), t), x, y)
}

func (z *Vectorizer) convert(v ir.Value, t ir.Type) ir.Value {
	f, at := z.f, &z.build.body
	op, x := f.Op(v), f.Arg(v, 0)
	from, own := f.Type(x), f.Type(v)
	switch {
	case op == ir.ZExt && from == ir.Bool:
		return at.Unary(ir.Neg, 0, z.mask(x, t))
	case op == ir.Trunc, (op == ir.ZExt || op == ir.SExt) && (t <= from || from == ir.Bool):
		return z.vector(x, t)
	case op == ir.ZExt || op == ir.SExt:
		return z.resize(op, t, z.vector(x, from))
	case !f.CanSpeculate(v):
		return z.fail(t)
	case (op == ir.SToF && from < ir.I32) || (op == ir.UToF && from < ir.I32):
		extension := ir.SExt
		if op == ir.UToF {
			extension = ir.ZExt
		}
		return at.Convert(ir.SToF, z.vectorOf(t), z.resize(extension, ir.I32, z.vector(x, from)))
	case op == ir.SToF && z.fits(x, ir.SExt, ir.I32), op == ir.UToF && z.fits(x, ir.ZExt, ir.I16):
		return at.Convert(ir.SToF, z.vectorOf(t), z.vector(x, ir.I32))
	case (op == ir.FToS || op == ir.FToU) && own < ir.I32:
		op, own = ir.FToS, ir.I32 // whose result agrees wherever the narrow one has any
	}
	result := at.Convert(op, z.vectorOf(own), z.vector(x, from))
	if own.IsFloat() {
		return result
	}
	if op != ir.Bitcast {
		result = at.Unary(ir.Freeze, 0, result) // a lane that is masked off may be out of range
	}
	return z.resize(ir.Trunc, t, result)
}

// interval returns bounds on an integer, from its operands alone.
func (z *Vectorizer) interval(v ir.Value) analysis.Interval {
	f := z.f
	op, t := f.Op(v), f.Type(v)
	if c, ok := f.Const(v); ok {
		return analysis.Only(c)
	}
	if z.cycle.IsInvariant(v) {
		return z.invariantInterval(v, 3)
	}
	n := z.node(v)
	if !n.bounded {
		n.bounded, n.interval = true, analysis.Whole(t)
		if op != ir.Phi || f.Block(v) != z.cycle.Header {
			n.interval = z.intervalFrom(v, z.interval)
		}
	}
	return n.interval
}

func (z *Vectorizer) invariantInterval(v ir.Value, depth int) analysis.Interval {
	if c, ok := z.f.Const(v); ok {
		return analysis.Only(c)
	}
	if depth == 0 || z.f.Op(v) == ir.Phi {
		return analysis.Whole(z.f.Type(v))
	}
	return z.intervalFrom(v, func(arg ir.Value) analysis.Interval { return z.invariantInterval(arg, depth-1) })
}

// intervalFrom returns bounds on v, given those of its operands.
func (z *Vectorizer) intervalFrom(v ir.Value, of func(ir.Value) analysis.Interval) analysis.Interval {
	f := z.f
	switch op := f.Op(v); {
	case op == ir.Select:
		return of(f.Arg(v, 1)).Union(of(f.Arg(v, 2)))
	case op == ir.Phi:
		result := of(f.Arg(v, 0))
		for i := 1; i < f.NumArgs(v); i++ {
			result = result.Union(of(f.Arg(v, i)))
		}
		return result
	case ir.Add <= op && op <= ir.UMax:
		return analysis.Result(f, v, of(f.Arg(v, 0)), of(f.Arg(v, 1)))
	case (ir.Neg <= op && op <= ir.Abs || ir.Trunc <= op && op <= ir.SExt) && f.Type(f.Arg(v, 0)) != ir.I128:
		x := of(f.Arg(v, 0))
		return analysis.Result(f, v, x, x)
	}
	return analysis.Whole(f.Type(v))
}

// fits reports whether an integer is that extension of its low bits, those of type t.
func (z *Vectorizer) fits(v ir.Value, extension ir.Op, t ir.Type) bool {
	switch own := z.f.Type(v); {
	case t < ir.I8 || !own.IsInt():
		return false
	case t >= own:
		return true
	case extension == ir.ZExt:
		return analysis.Interval{High: int64(t.Unsigned(-1))}.Covers(z.interval(v))
	}
	return analysis.Whole(t).Covers(z.interval(v))
}

// exactLane returns the narrowest type that holds x and y whole, and how they
// extend from it. Only if signed may they be negative there.
func (z *Vectorizer) exactLane(signed bool, x, y ir.Value) (ir.Type, ir.Op) {
	own := z.f.Type(x)
	for t := ir.I8; t < own && own.IsInt(); t++ {
		if signed && z.fits(x, ir.SExt, t) && z.fits(y, ir.SExt, t) {
			return t, ir.SExt
		}
		if z.fits(x, ir.ZExt, t) && z.fits(y, ir.ZExt, t) {
			return t, ir.ZExt
		}
	}
	return own, ir.Invalid
}
