// Block order and dominators.
//
// One depth-first search gives both the reverse postorder and the preorder
// that the semi-NCA algorithm needs. Iterating to a fixed point would be
// shorter, but is quadratic on a long else-if chain.
//
// Cost: nearly linear in edges. Nothing recurses.

package ir

import (
	"slices"

	"lucc/internal/dense"
)

// An Order lists the reachable blocks of a function. Its storage is reused.
type Order struct {
	// Blocks is in reverse postorder: a block comes before its successors,
	// except along a back edge. A first successor tends to come first.
	Blocks []Block

	position []int32 // by block: 1 + its index in Blocks
	preorder []int32 // by block: its index in visited, from 1
	visited  []visit
	stack    []searchFrame
}

type visit struct {
	block  Block
	parent int32
}

type searchFrame struct {
	block     Block
	remaining int32 // successors, taken from the last
}

// Compute orders the blocks of f.
func (o *Order) Compute(f *Func) {
	o.preorder = dense.Zeroed(o.preorder, f.NumBlocks())
	o.preorder[Entry] = 1
	o.visited = append(o.visited[:0], visit{}, visit{block: Entry})
	o.Blocks = o.Blocks[:0]
	stack := append(o.stack[:0], searchFrame{Entry, int32(len(f.Succs(Entry)))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.remaining == 0 {
			o.Blocks = append(o.Blocks, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.remaining--
		if next := f.Succs(top.block)[top.remaining].Block; o.preorder[next] == 0 {
			o.preorder[next] = int32(len(o.visited))
			o.visited = append(o.visited, visit{next, o.preorder[top.block]})
			stack = append(stack, searchFrame{next, int32(len(f.Succs(next)))})
		}
	}
	o.stack = stack
	slices.Reverse(o.Blocks)
	o.position = dense.Zeroed(o.position, f.NumBlocks())
	for i, b := range o.Blocks {
		o.position[b] = int32(i + 1)
	}
}

// Reachable reports whether b could be reached when the order was computed.
func (o *Order) Reachable(b Block) bool { return int(b) < len(o.position) && o.position[b] != 0 }

// Position returns the index of b in Blocks, or -1 if it is unreachable.
func (o *Order) Position(b Block) int { return int(o.position[b]) - 1 }

// Dominators is the dominator tree of a function. Its storage is reused.
type Dominators struct {
	Order

	// Preorder walks the tree, children in reverse postorder. A block thus
	// also follows all its predecessors, except along back edges.
	Preorder []Block

	nodes  []treeNode   // by block
	search []searchNode // by depth-first number
	path   []int32
}

type treeNode struct {
	parent             Block
	depth, first, size int32 // the subtree is Preorder[first:first+size]
}

type searchNode struct {
	semi, label, ancestor, idom int32
}

// Compute orders the blocks of f and finds their dominators.
func (d *Dominators) Compute(f *Func) {
	d.Order.Compute(f)
	d.findParents(f)

	for _, b := range slices.Backward(d.Blocks) {
		node := &d.nodes[b]
		node.size++
		d.nodes[node.parent].size += node.size
	}
	// Each block takes the next free stretch of its parent's, found here.
	d.path = dense.Zeroed(d.path, f.NumBlocks())
	nextFree := d.path
	d.Preorder = dense.Sized(d.Preorder, len(d.Blocks))
	for _, b := range d.Blocks {
		node := &d.nodes[b]
		node.first, node.depth = nextFree[node.parent], d.nodes[node.parent].depth+1
		nextFree[node.parent] += node.size
		nextFree[b] = node.first + 1
		d.Preorder[node.first] = b
	}
}

func (d *Dominators) findParents(f *Func) {
	count := int32(len(d.visited))
	d.search = dense.Sized(d.search, int(count))
	search := d.search
	for i := range count {
		parent := d.visited[i].parent
		search[i] = searchNode{semi: i, label: i, ancestor: parent, idom: parent}
	}
	for i := count - 1; i > 1; i-- {
		semi := search[i].idom
		for _, pred := range f.Preds(d.visited[i].block) {
			from := d.preorder[pred.Block]
			if from > i {
				from = d.lowestSemi(from, i)
			}
			if from != 0 {
				semi = min(semi, from)
			}
		}
		search[i].semi, search[i].label = semi, semi
	}
	d.nodes = dense.Zeroed(d.nodes, f.NumBlocks())
	for i := int32(2); i < count; i++ {
		idom := search[i].idom
		for idom > search[i].semi {
			idom = search[idom].idom
		}
		search[i].idom = idom
		d.nodes[d.visited[i].block].parent = d.visited[idom].block
	}
}

// lowestSemi returns the least semidominator among node and its ancestors
// numbered above limit, and compresses that path.
func (d *Dominators) lowestSemi(node, limit int32) int32 {
	search, path := d.search, d.path[:0]
	for i := node; search[i].ancestor > limit; i = search[i].ancestor {
		path = append(path, i)
	}
	for _, i := range slices.Backward(path) {
		above := search[search[i].ancestor]
		search[i].label = min(search[i].label, above.label)
		search[i].ancestor = above.ancestor
	}
	d.path = path
	return search[node].label
}

// Parent returns the immediate dominator of b; zero for the entry or an unreachable block.
func (d *Dominators) Parent(b Block) Block { return d.nodes[b].parent }

// Depth returns the depth of b in the tree; that of the entry is 1.
func (d *Dominators) Depth(b Block) int { return int(d.nodes[b].depth) }

// Index returns the position of reachable block b in Preorder.
func (d *Dominators) Index(b Block) int { return int(d.nodes[b].first) }

// Subtree returns b and the blocks that it dominates, in preorder.
func (d *Dominators) Subtree(b Block) []Block {
	node := &d.nodes[b]
	return d.Preorder[node.first : node.first+node.size]
}

// Dominates reports whether every path to reachable block b passes through a.
// A block dominates itself, and block zero, where floating values are, dominates all.
func (d *Dominators) Dominates(a, b Block) bool {
	node := &d.nodes[a]
	return uint32(d.nodes[b].first-node.first) < uint32(node.size)
}

// Common returns the nearest block that dominates both a and b.
func (d *Dominators) Common(a, b Block) Block {
	if d.nodes[a].depth > d.nodes[b].depth {
		a, b = b, a
	}
	for !d.Dominates(a, b) {
		a = d.nodes[a].parent
	}
	return a
}
