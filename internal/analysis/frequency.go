// Block and edge frequencies.
//
// One unit of flow enters the function and splits at each branch by its
// probabilities. A loop multiplies what enters it by 1/(1-p), where p is the
// share of its header's flow that comes back; inner loops are measured first.
// Flow into the side of an irreducible loop counts as entering its header.
// All arithmetic is in fixed point, so every host gets the same numbers.
//
// Cost: linear in edges for each level of nesting, up to maxMeasuredDepth.

package analysis

import (
	"math/bits"

	"lucc/internal/dense"
	"lucc/ir"
)

const (
	// EntryFrequency is the frequency of a block that runs once per call.
	EntryFrequency = 1 << 24
	// MaxFrequency is where frequencies saturate; 65,536 of them can be summed.
	MaxFrequency = 1 << 47
	// Certain is the probability of an edge that is always taken.
	Certain = 1 << probabilityBits

	probabilityBits  = 20
	minFrequency     = 4 // leaves room for a loop in cold code to stand out
	maxIterations    = 4096
	maxMeasuredDepth = 12
	coldRatio        = 400 // an edge is cold if it has this much less than an even share
)

// Frequencies estimates how often each block and edge of a function runs.
type Frequencies struct {
	blocks        []uint64
	firstEdge     []int32  // by block: where its successors start in probabilities
	probabilities []uint32 // by edge
	iterations    []uint64 // by loop: per entry, times Certain
	warm          dense.Set[ir.Block]

	predictor
}

// Compute estimates the frequencies of f. Edge weights are believed where
// there are any; other branches are predicted from their shape.
func (q *Frequencies) Compute(f *ir.Func, loops *Loops) {
	q.survey(f, loops)
	q.firstEdge = dense.Sized(q.firstEdge, f.NumBlocks())
	q.probabilities = q.probabilities[:0]
	for _, b := range loops.Order {
		q.firstEdge[b] = int32(len(q.probabilities))
		if len(f.Succs(b)) == 1 {
			q.probabilities = append(q.probabilities, Certain)
		} else {
			q.addProbabilities(q.weigh(b))
		}
	}

	q.blocks = dense.Zeroed(q.blocks, f.NumBlocks())
	q.iterations = dense.Sized(q.iterations, loops.Len())
	for l := range loops.All() {
		q.iterations[l] = Certain
		if loops.Depth(l) <= maxMeasuredDepth {
			back := min(q.flow(l), EntryFrequency-EntryFrequency/maxIterations)
			q.iterations[l] = EntryFrequency * Certain / (EntryFrequency - back)
		}
	}
	q.flow(0)
	q.findWarmBlocks()
}

func (q *Frequencies) addProbabilities(weights []uint64) {
	var total uint64
	for _, weight := range weights {
		total += weight
	}
	for _, weight := range weights {
		q.probabilities = append(q.probabilities, uint32(max(weight*Certain/total, 1)))
	}
}

// flow sends one unit through a single iteration of l, and returns how much comes back.
func (q *Frequencies) flow(l Loop) (back uint64) {
	f, loops := q.f, q.loops
	blocks := loops.Blocks(l)
	for _, b := range blocks {
		q.blocks[b] = 0
	}
	q.blocks[blocks[0]] = EntryFrequency
	for i, b := range blocks {
		frequency := max(q.blocks[b], minFrequency)
		if i > 0 && loops.IsHeader(b) {
			frequency = scale(frequency, q.iterations[loops.Of(b)])
		}
		q.blocks[b] = min(frequency, MaxFrequency)
		for j, succ := range f.Succs(b) {
			switch to := succ.Block; {
			case to == blocks[0]:
				back += q.Edge(b, j)
			case !loops.IsBackEdge(b, to) && loops.Contains(l, to):
				to = q.entered(b, to)
				q.blocks[to] = min(q.blocks[to]+q.Edge(b, j), MaxFrequency)
			}
		}
	}
	return back
}

// entered returns the header of the outermost loop that an edge enters, or else its target.
func (q *Frequencies) entered(from, to ir.Block) ir.Block {
	l := q.loops.Of(to)
	for steps := 0; steps < maxMeasuredDepth && !q.loops.Contains(l, from); steps++ {
		to, l = q.loops.Header(l), q.loops.Parent(l)
	}
	return to
}

// scale returns x*factor/Certain, for x up to MaxFrequency.
func scale(x, factor uint64) uint64 {
	high, low := bits.Mul64(x, factor)
	return high<<(64-probabilityBits) | low>>probabilityBits
}

// Block returns how often b runs, against EntryFrequency. It is zero only if b is unreachable.
func (q *Frequencies) Block(b ir.Block) uint64 { return q.blocks[b] }

// Edge returns how often reachable block b goes to its successor i.
func (q *Frequencies) Edge(b ir.Block, i int) uint64 {
	return scale(q.blocks[b], uint64(q.Probability(b, i)))
}

// Probability returns the chance, against Certain, that reachable block b goes to its successor i.
func (q *Frequencies) Probability(b ir.Block, i int) uint32 {
	return q.probabilities[int(q.firstEdge[b])+i]
}

// IsCold reports whether every path to b takes a branch that is all but never
// taken. A low frequency alone may only mean that b is one case of many.
func (q *Frequencies) IsCold(b ir.Block) bool { return !q.warm.Has(b) }

func (q *Frequencies) findWarmBlocks() {
	q.warm.Reset(q.f.NumBlocks())
	q.warm.Add(ir.Entry)
	for _, b := range q.loops.Order {
		if !q.warm.Has(b) {
			continue
		}
		succs := q.f.Succs(b)
		for i, succ := range succs {
			if uint64(q.Probability(b, i))*uint64(len(succs)) > Certain/coldRatio {
				q.warm.Add(succ.Block)
			}
		}
	}
}
