// A minimum cut between registers and memory.
//
// The source pulls each node towards a register with its supply; a sink must
// be in memory; an arc is what it costs to have its tail in a register and its
// head in memory. Flow is pushed from one supplied node at a time to the
// nearest sinks. What a node can still reach when no sink is left is on the
// register side for good, and is never searched again. Ties go to memory.

package regalloc

import "lucc/internal/dense"

type network struct {
	nodes []node
	arcs  []arc // in pairs, each the reverse of the other; the first pair is unused
	queue []uint32
	round uint32
}

type node struct {
	supply     int64
	arcs       uint32 // the first out of it
	via        uint32 // the arc by which the current search came
	round      uint32
	sink       bool
	inRegister bool
}

type arc struct {
	capacity   int64
	head, next uint32
}

func (n *network) reset() {
	n.nodes, n.arcs, n.round = n.nodes[:0], append(n.arcs[:0], arc{}, arc{}), 0
}

func (n *network) connect(x, y uint32, forward, backward int64) {
	if n.nodes[x].sink && n.nodes[y].sink {
		return
	}
	n.arcs = dense.Append(n.arcs, arc{forward, y, n.nodes[x].arcs})
	n.nodes[x].arcs = uint32(len(n.arcs) - 1)
	n.arcs = dense.Append(n.arcs, arc{backward, x, n.nodes[y].arcs})
	n.nodes[y].arcs = uint32(len(n.arcs) - 1)
}

// cut marks the register side and returns the cost. It gives up once the cost
// reaches limit. When the budget runs out, what is undecided stays in memory.
func (n *network) cut(limit int64, budget *int) (cost int64) {
	for i := range n.nodes {
		start := &n.nodes[i]
		for start.supply > 0 && !start.inRegister && cost < limit {
			if start.sink || *budget < 0 {
				cost += start.supply
				break
			}
			flow := n.search(uint32(i))
			*budget -= len(n.queue)
			if cost += flow; flow > 0 {
				continue
			}
			for _, reached := range n.queue {
				n.nodes[reached].inRegister = true
			}
		}
	}
	return cost
}

// search goes breadth first from start, and sends flow to each sink that it meets
// until the supply is spent. It leaves the nodes that it reached in the queue.
func (n *network) search(start uint32) (flow int64) {
	n.round++
	n.nodes[start].round = n.round
	n.queue = append(n.queue[:0], start)
	for i := 0; i < len(n.queue); i++ {
		tail := n.queue[i]
		for a := n.nodes[tail].arcs; a != 0; a = n.arcs[a].next {
			if tail != start && n.arcs[n.nodes[tail].via].capacity == 0 {
				break // the way here has filled up
			}
			arc := &n.arcs[a]
			head := &n.nodes[arc.head]
			if arc.capacity == 0 || head.round == n.round || head.inRegister {
				continue
			}
			if head.via = a; !head.sink {
				head.round = n.round
				n.queue = append(n.queue, arc.head)
			} else if flow += n.push(start, arc.head); n.nodes[start].supply == 0 {
				return flow
			}
		}
	}
	return flow
}

// push sends what it can along the path that search found.
func (n *network) push(start, sink uint32) int64 {
	flow := n.nodes[start].supply
	for at := sink; at != start; at = n.arcs[n.nodes[at].via^1].head {
		if flow = min(flow, n.arcs[n.nodes[at].via].capacity); flow == 0 {
			return 0
		}
	}
	for at := sink; at != start; at = n.arcs[n.nodes[at].via^1].head {
		n.arcs[n.nodes[at].via].capacity -= flow
		n.arcs[n.nodes[at].via^1].capacity += flow
	}
	n.nodes[start].supply -= flow
	return flow
}
