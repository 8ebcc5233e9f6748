// The loop tree.
//
// A block that a retreating edge enters heads a loop: the blocks that reach
// that edge without going back past the header in reverse postorder. Headers
// are taken last to first, so inner loops are found first, and the search
// for an outer loop steps over each in one move. A cycle with several
// entries is a loop too, marked irreducible; its header dominates nothing
// in particular.
//
// Cost: nearly linear in edges. A side entry is seen once for each loop that it
// enters, up to a budget; past that, the loops around it count as irreducible.

package analysis

import (
	"iter"
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

const sideEntriesPerBlock = 4

// A Loop names a loop. An inner loop has a lower number than the loops
// around it. Zero means none, and stands for the whole function.
type Loop uint32

// Loops is the loop tree of a function.
type Loops struct {
	// Order has the reachable blocks with each loop in one stretch, header
	// first. A block comes before its successors, except along a back edge.
	Order []ir.Block

	loops    []loopNode
	of       []Loop  // by block: the innermost loop that holds it
	position []int32 // by block: 1 + its index in Order

	budget      int // side entries that may still be followed
	pending     []ir.Block
	entered     []Loop     // by block: the last loop whose side it was found to enter
	sideEntries []ir.Block // blocks that enter an irreducible loop other than at its header
}

type loopNode struct {
	header      ir.Block
	parent      Loop
	outermost   Loop // while searching: towards the root of its tree so far
	depth       int32
	first, size int32 // its blocks are Order[first:first+size]
	nextFree    int32
	sideStart   int32 // its stretch of sideEntries
	sideEnd     int32
	hasInner    bool
	incomplete  bool // lacks blocks that lead only into the side of an inner loop
}

// Compute finds the loops of f, whose blocks order lists.
func (t *Loops) Compute(f *ir.Func, order *ir.Order) {
	t.loops = append(t.loops[:0], loopNode{})
	t.of = dense.Zeroed(t.of, f.NumBlocks())
	t.entered = dense.Zeroed(t.entered, f.NumBlocks())
	t.sideEntries, t.budget = t.sideEntries[:0], sideEntriesPerBlock*len(order.Blocks)
	for position, b := range slices.Backward(order.Blocks) {
		t.pending = t.pending[:0]
		for _, pred := range f.Preds(b) {
			if order.Position(pred.Block) >= position {
				t.pending = append(t.pending, pred.Block)
			}
		}
		if len(t.pending) > 0 {
			t.gather(f, order, b)
		}
	}
	t.arrange(f, order)
}

// gather makes the loop of header, searching backwards from the pending blocks.
func (t *Loops) gather(f *ir.Func, order *ir.Order, header ir.Block) {
	l := Loop(len(t.loops))
	t.loops = append(t.loops, loopNode{header: header, outermost: l, sideStart: int32(len(t.sideEntries))})
	t.of[header] = l
	for len(t.pending) > 0 {
		b := t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		if order.Position(b) < order.Position(header) {
			if order.Reachable(b) && t.entered[b] != l {
				t.entered[b] = l
				t.sideEntries = append(t.sideEntries, b)
			}
			continue
		}
		if t.of[b] == 0 {
			t.of[b] = l
		} else {
			root := t.root(t.of[b])
			if root == l {
				continue
			}
			inner := &t.loops[root]
			inner.parent, inner.outermost, t.loops[l].hasInner = l, l, true
			if sides := t.sideEntries[inner.sideStart:inner.sideEnd]; len(sides) <= t.budget {
				t.pending = append(t.pending, sides...)
				t.budget -= len(sides)
			} else {
				t.loops[l].incomplete = true
			}
			t.loops[l].incomplete = t.loops[l].incomplete || inner.incomplete
			b = inner.header
		}
		for _, pred := range f.Preds(b) {
			t.pending = append(t.pending, pred.Block)
		}
	}
	t.loops[l].sideEnd = int32(len(t.sideEntries))
}

// root returns the outermost loop found so far around l, and halves the path to it.
func (t *Loops) root(l Loop) Loop {
	for t.loops[l].outermost != l {
		node := &t.loops[l]
		node.outermost = t.loops[node.outermost].outermost
		l = node.outermost
	}
	return l
}

// arrange fills Order: each loop takes the next free stretch of its parent's.
func (t *Loops) arrange(f *ir.Func, order *ir.Order) {
	for _, b := range order.Blocks {
		t.loops[t.of[b]].size++
	}
	for l := range t.All() {
		t.loops[t.Parent(l)].size += t.loops[l].size
	}
	t.Order = dense.Sized(t.Order, len(order.Blocks))
	t.position = dense.Zeroed(t.position, f.NumBlocks())
	for _, b := range order.Blocks {
		node := &t.loops[t.of[b]]
		if node.header == b {
			parent := &t.loops[node.parent]
			node.first, node.nextFree, node.depth = parent.nextFree, parent.nextFree, parent.depth+1
			parent.nextFree += node.size
		}
		t.Order[node.nextFree] = b
		node.nextFree++
		t.position[b] = node.nextFree
	}
}

// Len returns a bound on the loops: the size for a table indexed by them. It is 1 if there are none.
func (t *Loops) Len() int { return len(t.loops) }

// All yields the loops, inner ones before those around them.
func (t *Loops) All() iter.Seq[Loop] {
	return func(yield func(Loop) bool) {
		for l := Loop(1); int(l) < len(t.loops); l++ {
			if !yield(l) {
				return
			}
		}
	}
}

// Of returns the innermost loop that holds b. A block made since Compute is in none.
func (t *Loops) Of(b ir.Block) Loop {
	if int(b) >= len(t.of) {
		return 0
	}
	return t.of[b]
}

// Header returns the block that the back edges of l enter.
func (t *Loops) Header(l Loop) ir.Block { return t.loops[l].header }

// IsHeader reports whether b heads a loop.
func (t *Loops) IsHeader(b ir.Block) bool { return t.loops[t.Of(b)].header == b }

// Parent returns the loop around l, or zero.
func (t *Loops) Parent(l Loop) Loop { return t.loops[l].parent }

// Depth returns 1 for an outermost loop, and 0 for none.
func (t *Loops) Depth(l Loop) int { return int(t.loops[l].depth) }

// IsInnermost reports whether l holds no other loop.
func (t *Loops) IsInnermost(l Loop) bool { return !t.loops[l].hasInner }

// IsIrreducible reports whether l can be entered other than at its header.
func (t *Loops) IsIrreducible(l Loop) bool {
	node := &t.loops[l]
	return node.sideEnd > node.sideStart || node.incomplete
}

// Blocks returns the stretch of Order that holds l and its inner loops.
func (t *Loops) Blocks(l Loop) []ir.Block {
	node := &t.loops[l]
	return t.Order[node.first : node.first+node.size]
}

// Position returns the index of b in Order, or -1.
func (t *Loops) Position(b ir.Block) int {
	if int(b) >= len(t.position) {
		return -1
	}
	return int(t.position[b]) - 1
}

// Contains reports whether b is in l or one of its inner loops.
func (t *Loops) Contains(l Loop, b ir.Block) bool {
	node := &t.loops[l]
	return uint32(int32(t.Position(b))-node.first) < uint32(node.size)
}

// IsBackEdge reports whether an edge between two reachable blocks closes a loop.
func (t *Loops) IsBackEdge(from, to ir.Block) bool { return t.position[to] <= t.position[from] }
