// Conditions as masks: lanes of all ones or all zeros, as wide as what they choose between.

package vector

import "lucc/ir"

// A blockMask says in which lanes a block runs.
type blockMask struct {
	block ir.Block
	lane  ir.Type
	mask  ir.Value
}

// integerLike returns the integer type that is as large as t.
func integerLike(t ir.Type) ir.Type { return ir.IntOfSize(t.Elem().Size()) }

// mask returns a Bool as a mask for lanes of type t.
func (z *Vectorizer) mask(v ir.Value, t ir.Type) ir.Value { return z.vector(v, integerLike(t)) }

func (z *Vectorizer) compare(v ir.Value, t ir.Type) ir.Value {
	f := z.f
	op, x, y := f.Op(v), f.Arg(v, 0), f.Arg(v, 1)
	lane := f.Type(x)
	if op.IsIntCompare() && lane != ir.Bool {
		var extension ir.Op
		switch lane, extension = z.exactLane(op < ir.ULt, x, y); {
		case extension == ir.ZExt && ir.SLt <= op && op <= ir.SLe:
			op += ir.ULt - ir.SLt
		case op >= ir.ULt && z.fits(x, ir.ZExt, lane-1) && z.fits(y, ir.ZExt, lane-1):
			op -= ir.ULt - ir.SLt // which every target has
		}
	}
	if !isElement(lane) {
		return z.fail(t)
	}
	return z.resize(ir.SExt, t, z.build.body.Compare(op, z.vector(x, lane), z.vector(y, lane)))
}

// blockMask returns the lanes in which a block that does not always run does.
func (z *Vectorizer) blockMask(block ir.Block, t ir.Type) ir.Value {
	b, t := &z.build, integerLike(t)
	for _, known := range b.masks {
		if known.block == block && known.lane == t {
			return known.mask
		}
	}
	var mask ir.Value
	for _, pred := range z.f.Preds(block) {
		mask = z.combine(ir.Or, mask, z.edgeMask(pred, t))
	}
	b.masks = append(b.masks, blockMask{block, t, mask})
	return mask
}

// edgeMask returns the lanes that take an edge, given as a predecessor, which some do not.
func (z *Vectorizer) edgeMask(edge ir.Edge, t ir.Type) (mask ir.Value) {
	f := z.f
	if last := f.Last(edge.Block); f.Op(last) == ir.Branch {
		if mask = z.mask(f.Arg(last, 0), t); edge.Index == 1 {
			mask = z.build.body.Unary(ir.Not, 0, mask)
		}
	}
	if z.isUnconditional(edge.Block) {
		return mask
	}
	return z.combine(ir.And, z.blockMask(edge.Block, t), mask)
}

// combine applies op to two masks, of which either may be missing.
func (z *Vectorizer) combine(op ir.Op, x, y ir.Value) ir.Value {
	if x == 0 || y == 0 {
		return x + y
	}
	return z.build.body.Binary(op, 0, x, y)
}

// merge builds a phi within the body.
func (z *Vectorizer) merge(phi ir.Value, t ir.Type) ir.Value {
	f := z.f
	result := z.vector(f.Arg(phi, 0), t)
	for i := 1; i < f.NumArgs(phi); i++ {
		result = z.blend(z.edgeMask(f.Preds(f.Block(phi))[i], integerLike(t)), z.vector(f.Arg(phi, i), t), result)
	}
	return result
}

// blend takes the lanes of x where the mask is set, and those of y elsewhere.
func (z *Vectorizer) blend(mask, x, y ir.Value) ir.Value {
	f, at := z.f, &z.build.body
	if f.Op(mask) == ir.Not {
		z.build.fused = append(z.build.fused, mask)
		mask, x, y = f.Arg(mask, 0), y, x
	}
	t, bits := f.Type(x), f.Type(mask)
	switch {
	case t != bits:
		return at.Convert(ir.Bitcast, t, z.blend(mask, at.Convert(ir.Bitcast, bits, x), at.Convert(ir.Bitcast, bits, y)))
	case isZero(f, y):
		return at.Binary(ir.And, 0, x, mask)
	case isZero(f, x):
		return at.Binary(ir.And, 0, y, at.Unary(ir.Not, 0, mask))
	}
	if step, ok := z.stepFrom(y, x); ok {
		return at.Binary(f.Op(x), 0, y, at.Binary(ir.And, 0, step, mask))
	}
	if step, ok := z.stepFrom(x, y); ok {
		return at.Binary(f.Op(y), 0, x, at.Binary(ir.And, 0, step, at.Unary(ir.Not, 0, mask)))
	}
	return at.Binary(ir.Xor, 0, at.Binary(ir.And, 0, at.Binary(ir.Xor, 0, x, y), mask), y)
}

// stepFrom reports whether to is from changed by a step that does nothing if it is zero.
func (z *Vectorizer) stepFrom(from, to ir.Value) (step ir.Value, ok bool) {
	f := z.f
	switch op := f.Op(to); {
	case op != ir.Add && op != ir.Sub && op != ir.Or && op != ir.Xor:
		return 0, false
	case f.Arg(to, 0) == from:
		step = f.Arg(to, 1)
	case f.Arg(to, 1) == from && op != ir.Sub:
		step = f.Arg(to, 0)
	default:
		return 0, false
	}
	z.build.fused = append(z.build.fused, to)
	return step, true
}

func isZero(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.Splat && f.IsConst(f.Arg(v, 0), 0) }
