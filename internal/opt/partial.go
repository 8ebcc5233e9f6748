// Partial redundancy.
//
// A load, or a costly operation, that follows a join may have been done on the
// paths into it. If it was on all, it becomes a phi. If one path lacks it, and
// it was going to run anyway, it moves to that path. Its operands are
// translated through the join's phis, so a value stored in one iteration of a
// loop reaches the load in the next. Cheap operations are left alone: holding
// them in registers would cost more than it saves.
//
// Cost: linear, with bounded searches.

package opt

import (
	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

const (
	maxJoinEdges     = 8
	maxTranslation   = 4 // levels of an address that are translated
	minRedundantCost = 4
)

type partial struct {
	*Scratch
	f   *ir.Func
	dom *ir.Dominators

	buckets []ir.Value // all accesses and pure instructions
	next    []ir.Value // by instruction
	moves   []edgeMove
}

// An edgeMove is an instruction that belongs on an edge into a join. It waits
// in the predecessor, since splitting the edge now would spoil the analyses.
type edgeMove struct {
	inst ir.Value
	join ir.Block
	edge int
}

// PartialRedundancy reuses values that only some paths have computed.
func PartialRedundancy(f *ir.Func, s *Scratch) {
	p := &s.partial
	p.Scratch, p.f, p.dom, p.moves = s, f, s.Reachable(f), p.moves[:0]
	if len(p.dom.Blocks) < 3 {
		return
	}
	s.memory.Compute(f, p.dom.Blocks, s.Aliases(f))
	p.buckets = dense.Zeroed(p.buckets, tableSize(f))
	p.next = dense.Sized(p.next, f.NumValues())
	for v := range f.Values() {
		if op := f.Op(v); op == ir.Load || op == ir.Store {
			if f.Flags(v).IsPlain() {
				p.add(mix(uint32(f.Offset(v)), uint32(f.Arg(v, 0))), v)
			}
		} else if isTranslatable(op) || p.isCostly(v) {
			p.add(hashOf(op, f.Type(v), f.Args(v)), v)
		}
	}
	for _, b := range p.dom.Blocks {
		p.visitBlock(b)
	}
	for _, move := range p.moves {
		if pred := f.Preds(move.join)[move.edge]; len(f.Succs(pred.Block)) > 1 {
			f.SplitEdge(pred.Block, int(pred.Index))
		}
		f.MoveBefore(move.inst, f.Last(f.Preds(move.join)[move.edge].Block))
	}
}

func isTranslatable(op ir.Op) bool {
	return op == ir.PtrAdd || op == ir.Add || op == ir.Shl || op == ir.Mul || op == ir.SExt || op == ir.ZExt
}

func (p *partial) isCostly(v ir.Value) bool {
	op := p.f.Op(v)
	return (op.IsDivision() || ir.FAdd <= op && op <= ir.FSqrt) && p.Target.Cost(op, p.f.Type(v)) >= minRedundantCost
}

func (p *partial) bucket(hash uint32) *ir.Value { return &p.buckets[hash&uint32(len(p.buckets)-1)] }

func (p *partial) add(hash uint32, v ir.Value) {
	head := p.bucket(hash)
	p.next[v], *head = *head, v
}

func (p *partial) visitBlock(b ir.Block) {
	f := p.f
	isJoin, surelyRuns := len(f.Preds(b)) > 1, true
	for v := range f.Insts(b) {
		switch op := f.Op(v); {
		case int(v) >= len(p.next):
		case op == ir.Load && f.Flags(v).IsPlain():
			version := p.memory.LastWrite(p.aliases.Location(v), p.memory.Before(v), 8)
			if isJoin && f.Block(version.Write()) != b {
				p.eliminate(v, b, surelyRuns)
			} else if join := version.Merge(); join > ir.Entry {
				p.eliminate(v, join, false)
			}
		case isJoin && p.isCostly(v):
			p.eliminate(v, b, surelyRuns)
		case op > ir.Store && op != ir.Phi && op != ir.LifeStart && op != ir.LifeEnd && f.HasEffect(v):
			surelyRuns = false
		}
	}
}

// eliminate tries to replace v by a phi in join.
func (p *partial) eliminate(v ir.Value, join ir.Block, mayInsert bool) {
	f := p.f
	preds := f.Preds(join)
	if len(preds) > maxJoinEdges || !p.canTranslate(v, join, maxTranslation) {
		return
	}
	var values [maxJoinEdges]ir.Value
	missing := -1
	for i, pred := range preds {
		if values[i] = p.available(v, join, i); values[i] != 0 {
			continue
		}
		if missing >= 0 || !mayInsert || f.Has(ir.OptimizeSize) || p.dom.Position(pred.Block) >= p.dom.Position(join) {
			return
		}
		missing = i
	}
	if !p.explain("partial-redundancy", f, v, "the paths that lead here already have this value") {
		return
	}
	for _, value := range values[:len(preds)] {
		if f.Op(value).IsPure() && f.Op(v) != ir.Load {
			f.SetFlags(value, f.Flags(value)&f.Flags(v))
		}
	}
	if missing >= 0 {
		values[missing] = p.insert(v, join, missing)
	}
	phi := f.NewPhi(join, f.Type(v), values[:len(preds)]...)
	f.SetLoc(phi, f.Loc(v))
	f.Replace(v, phi)
}

// isAbove reports whether a value is the same on every edge into join.
func (p *partial) isAbove(v ir.Value, join ir.Block) bool {
	home := p.f.Block(v)
	return home != join && p.dom.Dominates(home, join)
}

// canTranslate reports whether the operands of v can be computed on the edges into join.
func (p *partial) canTranslate(v ir.Value, join ir.Block, depth int) bool {
	f := p.f
	for _, arg := range f.Args(v) {
		if p.isAbove(arg, join) || f.Op(arg) == ir.Phi && f.Block(arg) == join {
			continue
		}
		if depth == 0 || !isTranslatable(f.Op(arg)) || !p.canTranslate(arg, join, depth-1) {
			return false
		}
	}
	return true
}

// operandOn returns what an operand is on an edge into join, or zero if that has not been computed.
func (p *partial) operandOn(arg ir.Value, join ir.Block, edge int) ir.Value {
	switch {
	case p.isAbove(arg, join):
		return arg
	case p.f.Op(arg) == ir.Phi:
		return p.f.Arg(arg, edge)
	}
	return p.available(arg, join, edge)
}

// available returns a value that equals v on an edge into join, or zero.
func (p *partial) available(v ir.Value, join ir.Block, edge int) ir.Value {
	f := p.f
	var storage [2]ir.Value
	args := storage[:f.NumArgs(v)]
	for i := range args {
		if args[i] = p.operandOn(f.Arg(v, i), join, edge); args[i] == 0 {
			return 0
		}
	}
	pred := f.Preds(join)[edge].Block
	if f.Op(v) == ir.Load {
		return p.availableLoad(v, args[0], pred)
	}
	other := *p.bucket(hashOf(f.Op(v), f.Type(v), args))
	for probes := 0; other != 0 && probes < maxProbes; other, probes = p.next[other], probes+1 {
		if computes(f, other, v, args) && p.dom.Dominates(f.Block(other), pred) {
			return other
		}
	}
	return 0
}

func (p *partial) availableLoad(v, addr ir.Value, pred ir.Block) ir.Value {
	f, t := p.f, p.f.Type(v)
	base, offset := analysis.SplitAddress(f, addr)
	offset += int64(f.Offset(v))
	loc := analysis.Location{Base: base, Object: p.aliases.Object(base), Tag: f.Tag(v), Offset: offset, Size: t.Size()}
	other := *p.bucket(mix(uint32(offset), uint32(base)))
	for probes := 0; other != 0 && probes < maxProbes; other, probes = p.next[other], probes+1 {
		if op := f.Op(other); (op == ir.Load || op == ir.Store) && int64(f.Offset(other)) == offset && f.Arg(other, 0) == base &&
			f.AccessType(other) == t && p.dom.Dominates(f.Block(other), pred) &&
			p.memory.Unchanged(loc, p.memory.After(other), p.memory.AtEnd(pred)) {
			return accessed(f, other)
		}
	}
	return 0
}

// insert computes v on an edge into join.
func (p *partial) insert(v ir.Value, join ir.Block, edge int) ir.Value {
	f := p.f
	var storage [2]ir.Value
	args := storage[:f.NumArgs(v)]
	for i := range args {
		if args[i] = p.operandOn(f.Arg(v, i), join, edge); args[i] == 0 {
			args[i] = p.insert(f.Arg(v, i), join, edge)
		}
	}
	b := f.Before(f.Last(f.Preds(join)[edge].Block))
	b.Loc = f.Loc(v)
	inst := b.Emit(f.Op(v), f.Type(v), f.Flags(v), args...)
	if f.Op(v) == ir.Load {
		f.SetAccess(inst, f.Access(v))
	}
	p.moves = append(p.moves, edgeMove{inst, join, edge})
	return inst
}
