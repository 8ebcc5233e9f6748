// If-conversion.
//
// Where the two sides of a branch do little and meet again, both run and
// selects choose the results. That trades a few instructions for a branch that
// may be mispredicted, so a branch that is known to be lopsided stays. Blocks
// are taken from the end backwards, so inner choices go first.
//
// Leaves: dead code and blocks to join. Cost: linear.

package opt

import (
	"slices"

	"lucc/ir"
)

const (
	maxSpeculatedCost = 5 // of both sides and their selects, in additions
	lopsided          = 16
	maxArmLength      = 8
)

// IfConvert replaces short branches by selects.
func IfConvert(f *ir.Func, s *Scratch) {
	order := s.Reachable(f).Blocks
	s.Aliases(f)
	JoinTests(f, s)
	for _, b := range slices.Backward(order) {
		if f.Op(f.Last(b)) != ir.Branch {
			continue
		}
		hoistCommon(f, s, b)
		if convertBranch(f, s, b) && canAbsorb(f, b) && isShort(f, f.Succs(b)[0].Block) {
			f.Absorb(b)
		}
	}
}

// hoistCommon does ahead of a branch what both of its sides begin with.
func hoistCommon(f *ir.Func, s *Scratch, b ir.Block) {
	left, right := f.Succs(b)[0].Block, f.Succs(b)[1].Block
	if len(f.Preds(left)) != 1 || len(f.Preds(right)) != 1 {
		return
	}
	for range maxArmLength {
		x, y := f.First(left), f.First(right)
		isLoad := f.Op(x) == ir.Load && (f.Flags(x) | f.Flags(y)).IsPlain() && f.Offset(x) == f.Offset(y)
		if !isLoad && !f.Op(x).IsPure() || !computes(f, y, x, f.Args(x)) || !s.Allow("hoist-common", f, x) {
			return
		}
		f.MoveBefore(x, f.Last(b))
		f.Merge(y, x)
	}
}

func isShort(f *ir.Func, b ir.Block) bool {
	v := f.First(b)
	for length := 0; v != 0 && length < maxArmLength; length++ {
		v = f.Next(v)
	}
	return v == 0
}

// An arm is one side of a branch.
type arm struct {
	block ir.Block // zero if the branch goes straight to the join
	exit  ir.Edge
	end   ir.Value // the jump, or a store just before it
}

func armOf(f *ir.Func, succ ir.Edge) arm {
	if len(f.Preds(succ.Block)) == 1 && f.Op(f.Last(succ.Block)) == ir.Jump && f.Op(f.First(succ.Block)) != ir.Phi {
		end := f.Last(succ.Block)
		if store := f.Prev(end); f.Op(store) == ir.Store && f.Flags(store).IsPlain() {
			end = store
		}
		return arm{succ.Block, f.Succs(succ.Block)[0], end}
	}
	return arm{exit: succ}
}

func sameBytes(f *ir.Func, x, y ir.Value) bool {
	return f.Arg(x, 0) == f.Arg(y, 0) && f.Offset(x) == f.Offset(y) && f.AccessType(x) == f.AccessType(y)
}

// storesOf returns the store that decides one location on each side, or zeros if
// neither side stores. For a side without one, it is the last before the branch:
// that shows that the location may be written, and by this thread.
func storesOf(f *ir.Func, arms [2]arm, branch ir.Value) (stores [2]ir.Value, ok bool) {
	if f.Op(arms[0].end) != ir.Store && f.Op(arms[1].end) != ir.Store {
		return stores, true
	}
	for i, side := range arms {
		if stores[i] = side.end; f.Op(side.end) != ir.Store {
			stores[i] = f.Prev(branch)
			for distance := 0; stores[i] != 0 && distance < maxArmLength && !f.WritesMemory(stores[i]); distance++ {
				stores[i] = f.Prev(stores[i])
			}
		}
		if f.Op(stores[i]) != ir.Store || !f.Flags(stores[i]).IsPlain() {
			return stores, false
		}
	}
	return stores, sameBytes(f, stores[0], stores[1]) && f.Tag(stores[0]) == f.Tag(stores[1])
}

func convertBranch(f *ir.Func, s *Scratch, b ir.Block) bool {
	succs, branch := f.Succs(b), f.Last(b)
	arms := [2]arm{armOf(f, succs[0]), armOf(f, succs[1])}
	join := arms[0].exit.Block
	if join != arms[1].exit.Block {
		return mergeReturns(f, s, b)
	}
	if min(succs[0].Weight, succs[1].Weight) < max(succs[0].Weight, succs[1].Weight)/lopsided {
		return false
	}
	first, second := int(arms[0].exit.Index), int(arms[1].exit.Index)
	stores, ok := storesOf(f, arms, branch)
	if !ok {
		return false
	}
	cost := speculationCost(f, s, arms[0].end, branch) + speculationCost(f, s, arms[1].end, branch)
	if stores[0] != 0 {
		cost += selectCost(f, f.Arg(branch, 0), f.Arg(stores[0], 1), f.Arg(stores[1], 1))
	}
	for phi := range f.Phis(join) {
		if cost += selectCost(f, f.Arg(branch, 0), f.Arg(phi, first), f.Arg(phi, second)); cost > maxSpeculatedCost {
			return false
		}
	}
	if cost > maxSpeculatedCost || !s.explain("if-convert", f, branch, "both sides are computed and one is chosen, with no branch") {
		return false
	}
	speculate(f, arms[0].end, branch)
	speculate(f, arms[1].end, branch)
	build := f.Before(branch)
	if stores[0] != 0 {
		access := f.Access(stores[0])
		access.Flags = ir.Aligned(min(access.Flags.Align(), f.Flags(stores[1]).Align()))
		build.Store(f.Arg(stores[0], 0), choose(&build, f.Arg(branch, 0), f.Arg(stores[0], 1), f.Arg(stores[1], 1)), access)
	}
	for phi := range f.Phis(join) {
		f.AddArg(phi, choose(&build, f.Arg(branch, 0), f.Arg(phi, first), f.Arg(phi, second)))
	}
	f.AddEdge(b, join, 0)
	f.JumpTo(b, 2)
	for _, side := range arms {
		if side.block != 0 {
			f.RemoveBlock(side.block)
		}
	}
	return true
}

// mergeReturns converts a branch whose sides both return.
func mergeReturns(f *ir.Func, s *Scratch, b ir.Block) bool {
	branch, succs := f.Last(b), [2]ir.Edge(f.Succs(b))
	cost := 0
	for _, succ := range succs {
		ret := f.Last(succ.Block)
		if f.Op(ret) != ir.Ret || f.NumArgs(ret) != 1 || len(f.Preds(succ.Block)) != 1 || succ.Weight != 0 {
			return false
		}
		cost += speculationCost(f, s, ret, branch)
	}
	x, y := f.Arg(f.Last(succs[0].Block), 0), f.Arg(f.Last(succs[1].Block), 0)
	if cost+selectCost(f, f.Arg(branch, 0), x, y) > maxSpeculatedCost ||
		!s.explain("if-convert", f, branch, "both results are computed and one is chosen, with no branch") {
		return false
	}
	speculate(f, f.Last(succs[0].Block), branch)
	speculate(f, f.Last(succs[1].Block), branch)
	build := f.Before(branch)
	result := choose(&build, f.Arg(branch, 0), x, y)
	f.ClearSuccs(b)
	f.Rewrite(branch, ir.Ret, 0, result)
	f.RemoveBlock(succs[0].Block)
	f.RemoveBlock(succs[1].Block)
	return true
}

func choose(b *ir.Builder, cond, x, y ir.Value) ir.Value {
	if x == y {
		return x
	}
	return b.Select(cond, x, y)
}

const tooCostly = 1 << 10

func selectCost(f *ir.Func, cond, x, y ir.Value) int {
	switch t := f.Type(x); {
	case x == y || f.Op(x) == ir.Poison || f.Op(y) == ir.Poison:
		return 0
	case t == ir.F32 || t == ir.F64:
		// Only a minimum or maximum is cheap.
		if f.Op(cond) != ir.FLt || !slices.Contains(f.Args(cond), x) || !slices.Contains(f.Args(cond), y) {
			return tooCostly
		}
	case t.IsWide() || t.IsFloat():
		return tooCostly
	}
	return 1
}

// speculationCost returns the cost of running a block's instructions, up to end, ahead of a branch.
func speculationCost(f *ir.Func, s *Scratch, end, branch ir.Value) int {
	cost := 0
	for v, length := f.First(f.Block(end)), 0; v != end; v, length = f.Next(v), length+1 {
		switch op := f.Op(v); {
		case length == maxArmLength:
			return tooCostly
		case op == ir.Load && f.Flags(v).IsPlain() && (s.aliases.CanLoad(s.aliases.Location(v)) || wasAccessed(f, v, branch)):
			cost += 2
		case !f.CanSpeculate(v) || f.MayRaise(v) || f.Type(v).IsWide():
			return tooCostly
		case op != ir.Trunc && op != ir.PtrToInt && op != ir.IntToPtr:
			cost += s.Target.Cost(op, f.Type(v))
		}
	}
	return cost
}

// wasAccessed reports whether the bytes of a load are accessed shortly before another instruction.
func wasAccessed(f *ir.Func, load, before ir.Value) bool {
	v := f.Prev(before)
	for distance := 0; v != 0 && distance < 2*maxArmLength; v, distance = f.Prev(v), distance+1 {
		if op := f.Op(v); op != ir.Load && op != ir.Store {
			if f.WritesMemory(v) {
				return false // it may free them
			}
		} else if f.Arg(v, 0) == f.Arg(load, 0) && f.Offset(v) == f.Offset(load) && f.AccessType(v).Size() >= f.Type(load).Size() {
			return true
		}
	}
	return false
}

// speculate moves what precedes end in its block. An end of zero has nothing before it.
func speculate(f *ir.Func, end, before ir.Value) {
	for b := f.Block(end); f.First(b) != end; {
		f.MoveBefore(f.First(b), before)
	}
}
