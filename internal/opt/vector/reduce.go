// Reductions: a running total in each lane, added up after the loop.

package vector

import (
	"math"
	"slices"

	"lucc/ir"
)

// buildReduction builds a reduction's steps, and returns its vector of totals.
func (z *Vectorizer) buildReduction(r *reduction) ir.Value {
	f, b := z.f, &z.build
	t := f.Type(r.phi)
	if addends := z.pairedAddends(r); addends != nil {
		paired := ir.VectorOf(t, b.lanes/2)
		phi := f.NewPhi(b.body.Block, paired, splat(&b.setup, paired, f.Int(t, 0)))
		total := phi
		for _, addend := range addends {
			total = b.body.Binary(ir.Add, 0, total, z.sumOfPairs(addend))
		}
		f.AddArg(phi, total)
		return total
	}
	phi := f.NewPhi(b.body.Block, z.vectorOf(t), splat(&b.setup, z.vectorOf(t), z.neutral(r)))
	z.node(r.phi).vectors[sizeIndex(t)] = phi
	total := z.vector(r.result, t)
	f.AddArg(phi, total)
	return total
}

// neutral returns a value that a lane can start from without changing the total.
func (z *Vectorizer) neutral(r *reduction) ir.Value {
	f, t := z.f, z.f.Type(r.phi)
	switch r.op {
	case ir.Add, ir.Xor:
		return f.Int(t, 0)
	case ir.Mul:
		return f.Int(t, 1)
	case ir.FAdd:
		return f.Float(t, math.Copysign(0, -1))
	case ir.FMul:
		return f.Float(t, 1)
	}
	return f.Arg(r.phi, z.cycle.Entry)
}

// total folds the lanes together, and into the value that the loop started with.
func (z *Vectorizer) total(at *ir.Builder, r *reduction, totals ir.Value) ir.Value {
	f, t := z.f, z.f.Type(r.phi)
	flags := r.flags & ir.FastMath
	for half := f.Type(totals).Lanes() / 2; half > 1; half /= 2 {
		totals = at.Binary(r.op, flags, at.Shuffle(totals, totals, run(0, 1, half)), at.Shuffle(totals, totals, run(half, 1, half)))
	}
	sum := at.Binary(r.op, flags, at.EmitAux(ir.Extract, t, 0, 0, totals), at.EmitAux(ir.Extract, t, 0, 1, totals))
	return at.Binary(r.op, flags, sum, f.Arg(r.phi, z.cycle.Entry))
}

// pairedAddends returns the addends of a 32-bit sum if each is a 16-bit value
// or a product of two. Neighbouring lanes can then be added as they are widened.
func (z *Vectorizer) pairedAddends(r *reduction) (addends []ir.Value) {
	f := z.f
	if f.Type(r.phi) != ir.I32 || z.build.lanes < 4 || z.narrowest > 2 {
		return nil
	}
	for step := r.result; step != r.phi; {
		if f.Op(step) != ir.Add {
			return nil
		}
		total, addend := f.Arg(step, 0), f.Arg(step, 1)
		if z.cycle.IsInvariant(total) || z.node(total).chain != r.phi {
			total, addend = addend, total
		}
		step, addends = total, append(addends, addend)
	}
	if slices.ContainsFunc(addends, func(v ir.Value) bool { return !z.isShortProduct(v, ir.SExt) && !z.fits(v, ir.SExt, ir.I16) }) {
		return nil
	}
	return addends
}

func (z *Vectorizer) isShortProduct(v ir.Value, extension ir.Op) bool {
	f := z.f
	return f.Op(v) == ir.Mul && !z.cycle.IsInvariant(v) && z.fits(f.Arg(v, 0), extension, ir.I16) && z.fits(f.Arg(v, 1), extension, ir.I16)
}

// sumOfPairs returns the sums of neighbouring lanes of v. It multiplies the
// low halves and the high halves of 32-bit lanes, which targets do in one step.
func (z *Vectorizer) sumOfPairs(v ir.Value) ir.Value {
	f, b := z.f, &z.build
	x, y := v, f.Int(ir.I32, 1)
	if z.isShortProduct(v, ir.SExt) {
		x, y = f.Arg(v, 0), f.Arg(v, 1)
	}
	t := ir.VectorOf(ir.I32, b.lanes/2)
	sixteen := splat(&b.setup, t, f.Int(ir.I32, 16))
	x, y = b.body.Convert(ir.Bitcast, t, z.vector(x, ir.I16)), b.body.Convert(ir.Bitcast, t, z.vector(y, ir.I16))
	high := func(pairs ir.Value) ir.Value { return b.body.Binary(ir.AShr, 0, pairs, sixteen) }
	low := func(pairs ir.Value) ir.Value { return high(b.body.Binary(ir.Shl, 0, pairs, sixteen)) }
	first := f.NumValues()
	sum := b.body.Binary(ir.Add, 0, b.body.Binary(ir.Mul, 0, low(x), low(y)), b.body.Binary(ir.Mul, 0, high(x), high(y)))
	z.markFused(first, sum)
	return sum
}
