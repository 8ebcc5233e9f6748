// Signatures.
//
// How an argument passes depends only on the types before it, so plans form a
// trie: the result is the first step and each argument another. A call walks
// down it, and the target is asked just once about each distinct prefix.

package lower

import (
	"slices"

	"lucc/internal/front/ast"
	"lucc/internal/machine"
	"lucc/ir"
)

// ellipsis is the step between the named arguments and the others.
const ellipsis = ast.Invalid

// A plan says how the last of a sequence of types passes.
type plan struct {
	machine.Passing
	size, align int64

	id         uint32
	before     *plan
	state      machine.CallState
	isResult   bool
	isEllipsis bool
	numParams  int // of the ir.Signature so far
	sig        *ir.Signature
}

// A planStep is a plan's id above the type that comes next.
type planStep uint64

func (l *lowerer) nextPlanID() uint32 { return uint32(len(l.plans) + len(l.roots)) }

func (l *lowerer) rootPlan(features machine.Features) *plan {
	root := l.roots[features]
	if root == nil {
		root = &plan{id: l.nextPlanID(), state: machine.CallState{Features: features}}
		l.roots[features] = root
	}
	return root
}

// extend returns the plan for a t after those of before.
func (l *lowerer) extend(before *plan, t ast.Type) *plan {
	t = l.passedAs(t)
	step := planStep(before.id)<<32 | planStep(t)
	if known := l.plans[step]; known != nil {
		return known
	}
	p := &plan{id: l.nextPlanID(), before: before, state: before.state, numParams: before.numParams}
	l.plans[step] = p
	p.isResult, p.size, p.align = before.before == nil, l.u.Size(t), l.u.Align(t)
	switch {
	case t == ellipsis:
		p.isEllipsis, p.state.Unnamed = true, true
	case t == ast.Void:
	case p.isResult:
		p.Passing = l.options.Target.PassResult(&p.state, l.shape(t))
	default:
		p.Passing = l.options.Target.PassArgument(&p.state, l.shape(t))
		p.numParams += len(p.Pieces)
	}
	if p.Mode == machine.InMemory {
		p.numParams++
	}
	return p
}

// passedAs returns one type for all that pass alike.
func (l *lowerer) passedAs(t ast.Type) ast.Type {
	switch kind := l.u.Kind(t); {
	case kind == ast.KindPointer:
		return ast.VoidPtr
	case kind < ast.KindBitInt:
		return predeclared(kind)
	}
	return l.u.Bare(t)
}

// signature returns the signature of a call that ends with p.
func (p *plan) signature() *ir.Signature {
	if p.sig != nil {
		return p.sig
	}
	p.sig = &ir.Signature{Params: make([]ir.Parameter, 0, p.numParams)}
	sig := p.sig
	for step := p; step.before != nil; step = step.before {
		switch {
		case step.isEllipsis:
			sig.Variadic, sig.Named = true, step.numParams
		case step.Mode == machine.InMemory:
			role := choose(step.isResult, ir.ResultAddress, ir.Copied)
			sig.Params = append(sig.Params, ir.Parameter{Type: ir.Ptr, Role: role, Size: step.size, Align: step.align})
		case step.isResult:
			for _, piece := range step.Pieces {
				sig.Results = append(sig.Results, widened(piece.Type))
			}
		default:
			for _, piece := range slices.Backward(step.Pieces) {
				sig.Params = append(sig.Params, ir.Parameter{Type: widened(piece.Type)})
			}
		}
	}
	slices.Reverse(sig.Params)
	return sig
}

func widened(t ir.Type) ir.Type {
	if t == ir.I8 || t == ir.I16 {
		return ir.I32
	}
	return t
}

func (l *lowerer) shape(t ast.Type) *machine.Shape {
	shape := &machine.Shape{Size: l.u.Size(t), Align: l.u.Align(t)}
	switch {
	case l.u.Kind(t) == ast.KindComplex:
		shape.Kind = machine.Complex
	case l.inMemory(t):
		shape.Kind = machine.Aggregate
	}
	if shape.Size <= machine.MaxShapeSize {
		shape.Leaves = l.appendLeaves(nil, t, 0)
	}
	return shape
}

func (l *lowerer) appendLeaves(leaves []ir.Piece, t ast.Type, offset int64) []ir.Piece {
	u := l.u
	switch kind, size := u.Kind(t), u.Size(t); {
	case size == 0:
	case kind == ast.KindArray, kind == ast.KindComplex:
		for at := int64(0); at < size; at += u.Size(u.Elem(t)) {
			leaves = l.appendLeaves(leaves, u.Elem(t), offset+at)
		}
	case kind.IsRecord():
		for f := range u.Record(t).Fields() {
			field := u.Field(f)
			if !field.IsBitField {
				leaves = l.appendLeaves(leaves, field.Type, offset+field.Offset)
				continue
			}
			for i := int64(0); field.Width > 0 && i*8 < int64(field.Bit)+int64(field.Width); i++ {
				leaves = append(leaves, ir.Piece{Type: ir.I8, Offset: offset + field.Offset + i})
			}
		}
	case kind == ast.KindBitInt && size > 8: // aligned only as its halves are
		leaves = append(leaves, ir.Piece{Type: ir.I64, Offset: offset}, ir.Piece{Type: ir.I64, Offset: offset + 8})
	case kind == ast.KindVector && u.Len(t) == 1 && size >= 8:
		leaves = append(leaves, ir.Piece{Type: ir.VectorOf(ir.I32, int(size/4)), Offset: offset})
	default:
		leaves = append(leaves, ir.Piece{Type: l.typeOf(t), Offset: offset})
	}
	return leaves
}
