// A minimum cut between registers and memory.
//
// A node's supply pulls it towards a register; a sink must be in memory; an
// arc is what it costs to have its tail in a register and its head in memory.
// Each round finds how far every node is from a sink, and sweeps all supply
// downhill at once. Supply that is left when none can reach a sink, and all
// that it can reach, is the register side. Ties thus go to memory.
//
// Augmenting one path at a time is quadratic on an interpreter, where every
// search goes through the dispatch.

package regalloc

import (
	"slices"

	"lucc/internal/dense"
)

type network struct {
	nodes []node
	arcs  []arc // in pairs, each the reverse of the other; the first pair is unused
	queue []uint32
}

type node struct {
	supply     int64
	arcs       uint32 // the first out of it
	height     uint32 // 1 at a sink; zero if it cannot reach one
	sink       bool
	inRegister bool
}

type arc struct {
	capacity   int64
	head, next uint32
}

func (n *network) reset() { n.nodes, n.arcs = n.nodes[:0], append(n.arcs[:0], arc{}, arc{}) }

func (n *network) connect(x, y uint32, forward, backward int64) {
	if n.nodes[x].sink && n.nodes[y].sink {
		return
	}
	n.arcs = dense.Append(n.arcs, arc{forward, y, n.nodes[x].arcs})
	n.nodes[x].arcs = uint32(len(n.arcs) - 1)
	n.arcs = dense.Append(n.arcs, arc{backward, x, n.nodes[y].arcs})
	n.nodes[y].arcs = uint32(len(n.arcs) - 1)
}

// cut marks the register side and returns the cost. If the budget runs out,
// the cut is a sound one, but not the least.
func (n *network) cut(budget *int) (cost int64) {
	const maxRounds = 12
	for round := 0; round < maxRounds && (round == 0 || *budget > 0); round++ {
		*budget -= len(n.nodes)
		if n.measure(); !n.sweep() {
			break
		}
	}
	n.queue = n.queue[:0]
	for i := range n.nodes {
		if node := &n.nodes[i]; node.sink {
			cost += node.supply
		} else if node.supply > 0 {
			node.inRegister = true
			n.queue = append(n.queue, uint32(i))
		}
	}
	for i := 0; i < len(n.queue); i++ {
		for a := n.nodes[n.queue[i]].arcs; a != 0; a = n.arcs[a].next {
			if arc := &n.arcs[a]; arc.capacity > 0 && !n.nodes[arc.head].inRegister && !n.nodes[arc.head].sink {
				n.nodes[arc.head].inRegister = true
				n.queue = append(n.queue, arc.head)
			}
		}
	}
	return cost
}

// measure finds the heights, and leaves the nodes that have one in the queue, lowest first.
func (n *network) measure() {
	n.queue = n.queue[:0]
	for i := range n.nodes {
		node := &n.nodes[i]
		if node.height = 0; node.sink && node.arcs != 0 {
			node.height = 1
			n.queue = append(n.queue, uint32(i))
		}
	}
	for i := 0; i < len(n.queue); i++ {
		below := &n.nodes[n.queue[i]]
		for a := below.arcs; a != 0; a = n.arcs[a].next {
			if above := &n.nodes[n.arcs[a].head]; above.height == 0 && n.arcs[a^1].capacity > 0 {
				above.height = below.height + 1
				n.queue = append(n.queue, n.arcs[a].head)
			}
		}
	}
}

// sweep moves supply downhill, and reports whether any got stuck on the way.
func (n *network) sweep() (stuck bool) {
	for _, i := range slices.Backward(n.queue) {
		tail := &n.nodes[i]
		if tail.sink {
			break
		}
		for a := tail.arcs; a != 0 && tail.supply > 0; a = n.arcs[a].next {
			arc := &n.arcs[a]
			if head := &n.nodes[arc.head]; head.height != 0 && head.height < tail.height {
				flow := min(tail.supply, arc.capacity)
				tail.supply, head.supply = tail.supply-flow, head.supply+flow
				arc.capacity, n.arcs[a^1].capacity = arc.capacity-flow, n.arcs[a^1].capacity+flow
			}
		}
		stuck = stuck || tail.supply > 0
	}
	return stuck
}
