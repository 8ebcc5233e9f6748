// Straight-line code.
//
// Stores to neighbouring places become one vector store if the values that
// they write are computed alike. The tree of those values is followed down to
// neighbouring loads, constants and repeated scalars, and is built just ahead
// of the last store.
//
// Cost: linear, since both the stores looked at together and a tree are bounded.

package vector

import (
	"cmp"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/opt"
	"lucc/ir"
)

const (
	maxSeeds     = 32 // stores that are looked at together
	maxTreeDepth = 10
	maxTreeSize  = 64  // vectors
	maxSpan      = 200 // instructions that an access may move past
)

type straight struct {
	uses  []int32
	seeds []seed
	last  ir.Value   // the store ahead of which the tree is built
	moved []ir.Value // the loads and stores that the tree replaces
	made  []made
	at    ir.Builder
	saved int
}

type seed struct {
	store ir.Value
	order int
	analysis.Location
}

// made is a vector, with the scalars that it holds.
type made struct {
	vector  ir.Value
	scalars []ir.Value
}

// Straight vectorizes runs of alike statements, and reports whether there were any.
func (z *Vectorizer) Straight(f *ir.Func, s *opt.Scratch) (changed bool) {
	z.Scratch, z.f, z.aliases = s, f, nil
	st := &z.straight
	for b := range f.Blocks() {
		st.seeds = st.seeds[:0]
		for v := range f.Insts(b) {
			if f.Op(v) == ir.Store && isSeed(f, v) {
				st.seeds = append(st.seeds, seed{store: v, order: len(st.seeds)})
			}
			if op := f.Op(v); op == ir.Call || op.IsTerminator() || len(st.seeds) == maxSeeds {
				changed = len(st.seeds) > 1 && z.trySeeds() || changed
				st.seeds = st.seeds[:0]
			}
		}
	}
	return changed
}

// isSeed reports whether a store writes the result of arithmetic.
func isSeed(f *ir.Func, store ir.Value) bool {
	return isArithmetic(f.Op(f.Arg(store, 1))) && isElement(f.AccessType(store)) && f.Flags(store).IsPlain()
}

func isArithmetic(op ir.Op) bool {
	return ir.Add <= op && op <= ir.Mul || ir.And <= op && op <= ir.Abs || ir.FAdd <= op && op <= ir.FToU
}

func (z *Vectorizer) trySeeds() (changed bool) {
	f, seeds := z.f, z.straight.seeds
	for i := range seeds {
		store := seeds[i].store
		seeds[i].Base, seeds[i].Offset = analysis.SplitAddress(f, f.Arg(store, 0))
		seeds[i].Offset += int64(f.Offset(store))
		seeds[i].Size = f.AccessType(store).Size()
	}
	slices.SortFunc(seeds, func(x, y seed) int {
		return cmp.Or(cmp.Compare(x.Base, y.Base), cmp.Compare(x.Offset, y.Offset), cmp.Compare(x.order, y.order))
	})
	const smallest = 16 // bytes; less is seldom worth the risk of a stalled load
	for len(seeds) > 1 {
		run := 1
		for run < len(seeds) && z.follows(seeds[run-1], seeds[run]) {
			run++
		}
		lanes := int(z.Target.VectorSize(f.Features) / seeds[0].Size)
		for int64(lanes)*seeds[0].Size >= smallest && (lanes > run || !z.tryStores(seeds[:lanes])) {
			lanes /= 2
		}
		if int64(lanes)*seeds[0].Size < smallest {
			lanes = 1
		}
		seeds, changed = seeds[lanes:], changed || lanes > 1
	}
	return changed
}

func (z *Vectorizer) follows(x, y seed) bool {
	return x.Base == y.Base && x.Offset+x.Size == y.Offset && z.f.AccessType(x.store) == z.f.AccessType(y.store)
}

func (z *Vectorizer) prepare() {
	if z.aliases != nil {
		return
	}
	f, st := z.f, &z.straight
	z.Reachable(f)
	z.aliases = z.Aliases(f)
	st.uses = z.CountUses(f)
}

func (z *Vectorizer) tryStores(seeds []seed) bool {
	f, st := z.f, &z.straight
	if z.prepare(); f.Block(seeds[0].store) == 0 {
		return false
	}
	st.last = slices.MaxFunc(seeds, func(x, y seed) int { return cmp.Compare(x.order, y.order) }).store
	st.at, st.moved, st.made, st.saved = f.Before(st.last), st.moved[:0], st.made[:0], len(seeds)
	values := make([]ir.Value, len(seeds))
	for i, s := range seeds {
		values[i], st.moved = f.Arg(s.store, 1), append(st.moved, s.store)
	}
	first := ir.Value(f.NumValues())
	vector := z.tree(values, true, maxTreeDepth)
	st.at.Store(f.Arg(seeds[0].store, 0), vector, z.wideAccess(st.moved[:len(seeds)]))

	cost := 0
	for v := first; int(v) < f.NumValues(); v++ {
		if f.Block(v) != 0 {
			cost += z.cost(v)
		}
	}
	if 4*cost < 3*st.saved && z.canSink(first) && z.Allow("vectorize-straight", f, st.last) {
		if z.Gate.Recording() {
			z.Gate.Describe("%d alike statements became one vector statement", len(seeds))
		}
		for _, s := range seeds {
			f.Remove(s.store)
		}
		return true
	}
	for v := first; int(v) < f.NumValues(); v++ {
		if f.Block(v) != 0 {
			f.Remove(v)
		}
	}
	return false
}

// wideAccess describes one access that does the work of several, from the first on.
func (z *Vectorizer) wideAccess(accesses []ir.Value) ir.Access {
	wide := z.f.Access(accesses[0])
	for _, v := range accesses[1:] {
		wide.Tag = wide.Tag.Merge(z.f.Tag(v))
	}
	return wide
}

// tree returns a vector of those scalars. If dying, the users that lead here will be removed.
func (z *Vectorizer) tree(scalars []ir.Value, dying bool, depth int) ir.Value {
	st := &z.straight
	for _, m := range st.made {
		if slices.Equal(m.scalars, scalars) {
			return m.vector
		}
	}
	vector := z.branch(scalars, dying, depth)
	st.made = append(st.made, made{vector, scalars})
	return vector
}

func (z *Vectorizer) branch(scalars []ir.Value, dying bool, depth int) ir.Value {
	f, st, first := z.f, &z.straight, scalars[0]
	op, t := f.Op(first), ir.VectorOf(f.Type(first), len(scalars))
	differs := func(v ir.Value) bool {
		return f.Op(v) != op || f.Block(v) != f.Block(st.last) || int(v) >= len(st.uses) || f.Type(f.Arg(v, 0)) != f.Type(f.Arg(first, 0))
	}
	switch {
	case !slices.ContainsFunc(scalars, func(v ir.Value) bool { return v != first }):
		return splat(&st.at, t, first)
	case op != ir.Load && !isArithmetic(op), depth == 0, len(st.made) > maxTreeSize, slices.ContainsFunc(scalars, differs),
		op == ir.Load && !z.areNeighbours(scalars),
		op != ir.Load && (!isElement(f.Type(f.Arg(first, 0))) || !f.CanSpeculate(first)):
		return st.at.Emit(ir.Vector, t, 0, scalars...)
	}
	flags := f.Flags(first)
	for _, v := range scalars {
		dying, flags = dying && st.uses[v] == 1, flags&f.Flags(v)
	}
	if dying {
		st.saved += len(scalars)
	}
	if op == ir.Load {
		st.moved = append(st.moved, scalars...)
		return st.at.Load(t, f.Arg(first, 0), z.wideAccess(scalars))
	}
	var operands []ir.Value
	for _, column := range z.columns(scalars) {
		operands = append(operands, z.tree(column, dying, depth-1))
	}
	return st.at.Emit(op, t, flags&ir.FastMath, operands...)
}

// columns returns the first operands of scalars, then the second, swapping those of a lane if that makes them alike.
func (z *Vectorizer) columns(scalars []ir.Value) [][]ir.Value {
	f := z.f
	op := f.Op(scalars[0])
	columns := make([][]ir.Value, op.Arity())
	for i, v := range scalars {
		for j := range columns {
			columns[j] = append(columns[j], f.Arg(v, j))
		}
		if left := columns[0]; op.IsCommutative() && i > 0 && z.likeness(left[i-1], columns[1][i]) > z.likeness(left[i-1], left[i]) {
			left[i], columns[1][i] = columns[1][i], left[i]
		}
	}
	return columns
}

// likeness rates y as the lane after x.
func (z *Vectorizer) likeness(x, y ir.Value) int {
	switch f := z.f; {
	case x == y || f.Op(x) == ir.Load && f.Op(y) == ir.Load && z.areNeighbours([]ir.Value{x, y}):
		return 2
	case f.Op(x) == f.Op(y):
		return 1
	}
	return 0
}

func (z *Vectorizer) areNeighbours(loads []ir.Value) bool {
	first := z.aliases.Location(loads[0])
	for i, v := range loads {
		if place := z.aliases.Location(v); place.Base != first.Base || place.Offset != first.Offset+int64(i)*first.Size || !z.f.Flags(v).IsPlain() {
			return false
		}
	}
	return true
}

// canSink reports whether the tree's loads and stores can all move down to it,
// the loads staying ahead of the stores. The tree's own values start at first.
func (z *Vectorizer) canSink(first ir.Value) bool {
	f, st := z.f, &z.straight
	var passed []ir.Value // what touches memory between here and the tree
	pending := len(st.moved)
	for v, steps := st.last, 0; pending > 0; v, steps = f.Prev(v), steps+1 {
		if v == 0 || steps > maxSpan {
			return false
		}
		if v >= first || !f.ReadsMemory(v) && !f.HasEffect(v) {
			continue
		}
		if slices.Contains(st.moved, v) {
			if slices.ContainsFunc(passed, func(later ir.Value) bool { return z.mustPrecede(v, later) }) {
				return false
			}
			for _, moved := range st.moved {
				if moved == v {
					pending--
				}
			}
		}
		passed = append(passed, v)
	}
	return true
}

// mustPrecede reports whether an access that would move has to stay ahead of a later instruction.
func (z *Vectorizer) mustPrecede(moved, later ir.Value) bool {
	f, place := z.f, z.aliases.Location(moved)
	if f.Op(later) != ir.Load && f.Op(later) != ir.Store || !f.Flags(later).IsPlain() {
		return true
	}
	if f.Op(moved) == ir.Store {
		return z.aliases.MayWrite(later, place) || z.aliases.MayRead(later, place)
	}
	return !slices.Contains(z.straight.moved, later) && z.aliases.MayWrite(later, place)
}
