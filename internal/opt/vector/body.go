// What a loop's body consists of, and the values that it carries from one
// iteration to the next: each must be an induction or a reduction.

package vector

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// A reduction folds a value of each iteration into a total, in any order.
type reduction struct {
	phi, result ir.Value
	op          ir.Op
	flags       ir.Flags
}

func isElement(t ir.Type) bool { return ir.I8 <= t && t <= ir.I64 || t == ir.F32 || t == ir.F64 }

// readBody numbers the instructions, and reports whether all are of kinds that vectors have.
func (z *Vectorizer) readBody() bool {
	f := z.f
	z.numbers = dense.Extended(z.numbers, f.NumValues())
	for _, b := range z.blocks {
		for v := range f.Insts(b) {
			switch op, t := f.Op(v), f.AccessType(v); {
			case len(z.nodes) == maxBodySize || t.IsWide():
				return false
			case op == ir.Load || op == ir.Store:
				if !f.Flags(v).IsPlain() || !isElement(t) {
					return false
				}
			case op == ir.Call:
				return z.refuse("it makes a call")
			case op != ir.Phi && op != ir.Branch && op != ir.Jump && (op < ir.Add || op > ir.Freeze):
				return false
			}
			z.numbers[v] = int32(len(z.nodes))
			z.nodes = append(z.nodes, node{value: v})
		}
	}
	return true
}

func (z *Vectorizer) findCarriedValues() bool {
	f := z.f
	for phi := range f.Phis(z.cycle.Header) {
		if iv, ok := z.cycle.Induction(phi); ok {
			z.inductions = append(z.inductions, iv)
		} else if !z.findReduction(phi) {
			return false
		}
	}
	z.findLiveOut()
	return true
}

// findReduction follows everything that depends on phi. Each such value must be
// a step of one operation, or a choice between steps.
func (z *Vectorizer) findReduction(phi ir.Value) bool {
	f := z.f
	r := reduction{phi: phi, result: f.Arg(phi, z.cycle.Back), flags: ir.FastMath}
	inChain := func(v ir.Value) bool { return !z.cycle.IsInvariant(v) && z.node(v).chain == phi }
	z.node(phi).chain = phi
	for i := range z.nodes {
		v := z.nodes[i].value
		if v == phi || !slices.ContainsFunc(f.Args(v), inChain) {
			continue
		}
		if z.nodes[i].chain != 0 || !r.admits(f, v, inChain) || f.Op(v) == ir.Phi && f.Block(v) == z.cycle.Header {
			return z.refuse("an iteration needs a value that the one before computed")
		}
		z.nodes[i].chain = phi
	}
	if r.op == ir.Invalid || !inChain(r.result) || !isElement(f.Type(phi)) {
		return z.refuse("an iteration needs a value that the one before computed")
	}
	if f.Type(phi).IsFloat() && r.flags&ir.Reassociate == 0 {
		return z.refuse("reordering its floating-point total would change the rounding; -ffast-math allows that")
	}
	z.reductions = append(z.reductions, r)
	z.narrowest = min(z.narrowest, f.Type(phi).Size())
	return true
}

// admits reports whether v, which uses the running total, is a step of the reduction.
func (r *reduction) admits(f *ir.Func, v ir.Value, inChain func(ir.Value) bool) bool {
	op, args := f.Op(v), f.Args(v)
	switch op {
	case ir.Select:
		return inChain(args[1]) && inChain(args[2])
	case ir.Phi:
		return !slices.ContainsFunc(args, func(arg ir.Value) bool { return !inChain(arg) })
	case ir.Sub, ir.FSub:
		if inChain(args[1]) {
			return false
		}
		op-- // the addition
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.FAdd, ir.FMul:
		if inChain(args[0]) && inChain(args[1]) {
			return false
		}
	default:
		return false
	}
	if r.op != ir.Invalid && r.op != op {
		return false
	}
	r.op, r.flags = op, r.flags&f.Flags(v)
	return true
}

// findLiveOut decides who computes the values that are used after the loop.
// The vector loop can give a reduction's result or anything that has a stride;
// for any other, the scalar loop must run last.
func (z *Vectorizer) findLiveOut() {
	z.findUses()
	for _, n := range z.nodes {
		if !z.usedOutside.Has(n.value) || z.reductionEndingIn(n.value) >= 0 {
			continue
		}
		if _, linear := z.cycle.Stride(n.value); !linear {
			z.leavesOne = true
		}
	}
}

// reductionEndingIn returns the index of the reduction whose result is v, or -1.
func (z *Vectorizer) reductionEndingIn(v ir.Value) int {
	return slices.IndexFunc(z.reductions, func(r reduction) bool { return r.result == v })
}

// findUses notes, once for the function, which values are used outside their loops.
func (z *Vectorizer) findUses() {
	if z.haveUses {
		return
	}
	f := z.f
	z.haveUses = true
	z.usedOutside.Reset(f.NumValues())
	for v := range f.Values() {
		for _, arg := range f.Args(v) {
			if z.loops.Of(f.Block(arg)) != z.loops.Of(f.Block(v)) {
				z.usedOutside.Add(arg)
			}
		}
	}
}

// runsAlways reports whether every path through the body meets a block for which within holds.
func (z *Vectorizer) runsAlways(within func(b ir.Block) bool) bool {
	var reached [maxBodySize]bool
	reached[0] = true
	first := z.loops.Position(z.cycle.Header)
	for i, b := range z.blocks {
		if !reached[i] || within(b) {
			continue
		}
		if b == z.cycle.Latch {
			return false
		}
		for _, succ := range z.f.Succs(b) {
			reached[z.loops.Position(succ.Block)-first] = true
		}
	}
	return true
}

func (z *Vectorizer) isUnconditional(b ir.Block) bool {
	return b == z.cycle.Header || z.runsAlways(func(other ir.Block) bool { return other == b })
}
