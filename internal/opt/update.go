// The SSA updater: given a variable's definitions, it finds the value at any
// point and adds the phis that this takes.
//
// Phis belong on the iterated dominance frontier of the definitions, but one
// is made only when a query reaches it, so none is dead. The value in a block
// is that of the nearest dominator with a definition or a phi. Those
// dominators cut the tree's preorder into stretches, so a query is one binary
// search, however far away the definition lies.
//
// Cost: n log n in a variable's definitions, frontier and uses, once the
// frontiers of the function are known.

package opt

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// An Updater puts one variable at a time into SSA form. For each variable call
// Begin, then Define for all its definitions, and only then AtStart and AtEnd.
type Updater struct {
	f   *ir.Func
	dom *ir.Dominators
	typ ir.Type

	blocks        []updaterBlock
	frontiers     []frontierLink
	haveFrontiers bool

	marked    []ir.Block // the blocks with a definition or a phi
	stretches []stretch  // empty until the first query
	keys      []uint32
	open      []ir.Block
	unfilled  []ir.Value
}

type updaterBlock struct {
	def, phi ir.Value
	needsPhi bool
	frontier uint32 // the head of a list in Updater.frontiers
}

type frontierLink struct {
	block ir.Block
	next  uint32
}

// A stretch is a run of the preorder, up to the next stretch, whose blocks
// share their nearest marked dominator.
type stretch struct {
	start uint32
	owner ir.Block
}

// Updater returns the SSA updater, prepared for f. That is linear in f, and the
// CFG must not change while it is in use: make all edits, then repair all values.
func (s *Scratch) Updater(f *ir.Func) *Updater {
	u := &s.updater
	u.f, u.dom = f, s.Dominators(f)
	u.blocks = dense.Zeroed(u.blocks, f.NumBlocks())
	u.marked, u.haveFrontiers = u.marked[:0], false
	return u
}

// Begin starts a variable of type t, which is poison until it is defined.
func (u *Updater) Begin(t ir.Type) {
	for _, b := range u.marked {
		state := &u.blocks[b]
		state.def, state.phi, state.needsPhi = 0, 0, false
	}
	u.typ, u.marked, u.stretches = t, u.marked[:0], u.stretches[:0]
}

// Define says that the variable holds v at the end of b. The last call for a block counts.
func (u *Updater) Define(b ir.Block, v ir.Value) {
	if !u.dom.Reachable(b) {
		return
	}
	if u.blocks[b].def == 0 {
		u.marked = append(u.marked, b)
	}
	u.blocks[b].def = v
}

// AtStart returns the variable's value on entry to b.
func (u *Updater) AtStart(b ir.Block) ir.Value {
	u.prepare()
	if !u.blocks[b].needsPhi {
		return u.AtEnd(u.dom.Parent(b))
	}
	v := u.phi(b)
	u.fillPhis()
	return v
}

// AtEnd returns the variable's value at the end of b, which is what a phi in a successor takes.
func (u *Updater) AtEnd(b ir.Block) ir.Value {
	u.prepare()
	v := u.reaching(b)
	u.fillPhis()
	return v
}

func (u *Updater) reaching(b ir.Block) ir.Value {
	if !u.dom.Reachable(b) {
		return u.f.Poison(u.typ)
	}
	index := uint32(u.dom.Index(b))
	low, high := 0, len(u.stretches)
	for high-low > 1 {
		if middle := (low + high) / 2; u.stretches[middle].start <= index {
			low = middle
		} else {
			high = middle
		}
	}
	owner := u.stretches[low].owner
	if owner == 0 {
		return u.f.Poison(u.typ)
	}
	if def := u.blocks[owner].def; def != 0 {
		return u.f.Resolve(def)
	}
	return u.phi(owner)
}

func (u *Updater) phi(b ir.Block) ir.Value {
	state := &u.blocks[b]
	if state.phi == 0 {
		state.phi = u.f.NewPhi(b, u.typ)
		u.unfilled = append(u.unfilled, state.phi)
	}
	return u.f.Resolve(state.phi)
}

func (u *Updater) fillPhis() {
	for len(u.unfilled) > 0 {
		phi := pop(&u.unfilled)
		for _, pred := range u.f.Preds(u.f.Block(phi)) {
			u.f.AddArg(phi, u.reaching(pred.Block))
		}
	}
}

func (u *Updater) prepare() {
	if len(u.stretches) == 0 {
		u.markFrontier()
		u.cutStretches()
	}
}

func (u *Updater) markFrontier() {
	if !u.haveFrontiers {
		u.findFrontiers()
	}
	for i := 0; i < len(u.marked); i++ {
		for link := u.blocks[u.marked[i]].frontier; link != 0; link = u.frontiers[link].next {
			join := u.frontiers[link].block
			state := &u.blocks[join]
			if !state.needsPhi && state.def == 0 {
				u.marked = append(u.marked, join)
			}
			state.needsPhi = true
		}
	}
}

func (u *Updater) findFrontiers() {
	u.haveFrontiers = true
	u.frontiers = append(u.frontiers[:0], frontierLink{})
	for _, join := range u.dom.Blocks {
		top := u.dom.Parent(join)
		for _, pred := range u.f.Preds(join) {
			for b := pred.Block; b != top && u.dom.Reachable(b); b = u.dom.Parent(b) {
				head := &u.blocks[b].frontier
				if u.frontiers[*head].block == join {
					break // an earlier predecessor went on from here
				}
				u.frontiers = dense.Append(u.frontiers, frontierLink{join, *head})
				*head = uint32(len(u.frontiers) - 1)
			}
		}
	}
}

func (u *Updater) cutStretches() {
	u.keys = u.keys[:0]
	for _, b := range u.marked {
		u.keys = append(u.keys, uint32(u.dom.Index(b)))
	}
	slices.Sort(u.keys)
	u.stretches = append(u.stretches, stretch{})
	u.open = append(u.open[:0], 0)
	for _, index := range u.keys {
		u.closeSubtrees(index)
		b := u.dom.Preorder[index]
		u.open = append(u.open, b)
		u.stretches = append(u.stretches, stretch{index, b})
	}
	u.closeSubtrees(uint32(len(u.dom.Preorder)))
}

// closeSubtrees hands the preorder back to the enclosing owner wherever an open subtree ends by index.
func (u *Updater) closeSubtrees(index uint32) {
	for top := len(u.open) - 1; top > 0; top-- {
		b := u.open[top]
		end := uint32(u.dom.Index(b) + len(u.dom.Subtree(b)))
		if end > index {
			return
		}
		u.open = u.open[:top]
		u.stretches = append(u.stretches, stretch{end, u.open[top-1]})
	}
}
