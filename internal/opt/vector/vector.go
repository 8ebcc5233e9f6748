// Package vector turns loops, and runs of alike statements, into vector code.
//
// A vector loop runs ahead of the scalar one, which stays to finish the last
// iterations and to do them all if a check for overlap fails. Branches in the
// body become masks. Vectors may be wider than the target's registers: the back
// end splits them, which also unrolls.
//
// The price of a loop is found by building it, apart from the function, and
// asking the target about each instruction. No result changes, bit for bit:
// floating-point sums are reordered only where their flags allow it.
//
// Cost: linear in the loop, whose size is bounded.
package vector

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/opt"
	"lucc/internal/opt/duplicate"
	"lucc/ir"
)

const (
	maxBodySize  = 400 // instructions
	maxBodyParts = 2   // registers for each value, unless the body is small
	smallBody    = 14  // in the target's cost
	maxLanes     = 64
)

// A Vectorizer holds the storage that one worker reuses.
type Vectorizer struct {
	*opt.Scratch

	f        *ir.Func
	aliases  *analysis.Aliases
	loops    *analysis.Loops
	repairer *duplicate.Repairer

	usedOutside dense.Set[ir.Value] // of the loop that defines it
	haveUses    bool
	numbers     []int32 // by value of the loop: its index in nodes

	loop
	build    builder
	straight straight
}

// loop is what is known of the loop at hand.
type loop struct {
	cycle  *analysis.Cycle
	count  analysis.Count
	blocks []ir.Block
	nodes  []node // its instructions, in order

	inductions []analysis.Induction
	reductions []reduction
	accesses   []access
	streams    []stream
	checks     []check

	leavesOne bool  // the scalar loop must run the last iteration
	narrowest int64 // the size of the smallest element in memory or in a reduction
	refusal   string
}

// A node is an instruction of the loop.
type node struct {
	value    ir.Value
	access   int32 // for a Load or Store: its index in accesses
	interval analysis.Interval
	bounded  bool     // interval is known
	chain    ir.Value // the phi of the reduction that it is a step of

	// What it has become, by the logarithm of the size of the lanes.
	vectors [4]ir.Value
}

// Begin starts on a function. The caller repairs SSA form after the last loop.
func (z *Vectorizer) Begin(f *ir.Func, s *opt.Scratch, loops *analysis.Loops, repairer *duplicate.Repairer) {
	z.Scratch, z.f, z.loops, z.repairer = s, f, loops, repairer
	z.aliases, z.haveUses = nil, false
}

func (z *Vectorizer) node(v ir.Value) *node { return &z.nodes[z.numbers[v]] }

// Loop vectorizes an innermost loop that is left only at its latch, if that is possible and pays.
func (z *Vectorizer) Loop(c *analysis.Cycle, count analysis.Count) bool {
	f := z.f
	z.loop = loop{
		cycle: c, count: count, blocks: z.loops.Blocks(c.Loop), nodes: z.nodes[:0], narrowest: 8,
		inductions: z.inductions[:0], reductions: z.reductions[:0],
		accesses: z.accesses[:0], streams: z.streams[:0], checks: z.checks[:0],
	}
	latch := f.Last(c.Latch)
	if z.readBody() && z.findCarriedValues() && z.findStreams() && z.buildBest() {
		if z.Allow("vectorize", f, latch) {
			z.connect()
			z.describe()
			return true
		}
		z.discard()
	}
	if z.refusal != "" && z.Gate.Recording() {
		z.Gate.Miss("vectorize", f.Loc(latch).Pos, "loop not vectorized: %s", z.refusal)
	}
	return false
}

func (z *Vectorizer) refuse(reason string) bool {
	z.refusal = reason
	return false
}

func (z *Vectorizer) describe() {
	switch {
	case !z.Gate.Recording():
	case len(z.checks) > 0:
		z.Gate.Describe("loop vectorized, %d iterations at a time, behind a check for overlap that restrict would save", z.build.lanes)
	default:
		z.Gate.Describe("loop vectorized, %d iterations at a time", z.build.lanes)
	}
}

// buildBest builds the vector loop with the number of lanes that suits it, and reports whether it pays.
func (z *Vectorizer) buildBest() bool {
	register := z.Target.VectorSize(z.f.Features)
	limit := z.mostLanes()
	lanes := min(int(register/z.narrowest), limit)
	if lanes < 2 || !z.buildLoop(lanes) {
		return false
	}
	switch cost, widest := z.vectorCost(), z.build.widest; {
	case cost > 2*smallBody && int64(lanes)*widest > maxBodyParts*register:
		lanes = int(maxBodyParts * register / widest)
	case cost <= smallBody && int64(lanes)*widest <= register && lanes <= 8:
		lanes = min(2*lanes, limit)
	}
	if lanes != z.build.lanes {
		if z.discard(); !z.buildLoop(lanes) {
			return false
		}
	}
	if 4*z.vectorCost() >= 3*lanes*analysis.BlocksSize(z.f, z.blocks...) {
		z.discard()
		return z.refuse("the vector code would be no faster")
	}
	return true
}

// mostLanes returns the most iterations that may, and are likely to, run at once.
func (z *Vectorizer) mostLanes() int {
	trips := uint64(maxLanes)
	succs := z.f.Succs(z.cycle.Latch)
	if repeats, known := z.count.Repeats(z.f); known {
		if trips = min(repeats, maxLanes); !z.leavesOne {
			trips++
		}
	} else if exit := succs[z.count.Exit].Weight; exit != 0 {
		trips = uint64(succs[1-z.count.Exit].Weight / exit)
	}
	lanes := maxLanes
	for lanes > 1 && uint64(lanes) > trips {
		lanes /= 2
	}
	for lanes > 1 && !z.isIndependent(lanes) {
		z.refuse("an iteration needs what a recent one stored")
		lanes /= 2
	}
	return lanes
}

func (z *Vectorizer) vectorCost() (cost int) {
	for v := range z.f.Insts(z.build.body.Block) {
		if !slices.Contains(z.build.fused, v) {
			cost += z.cost(v)
		}
	}
	return cost
}

// markFused says that the instructions from number first on are an idiom, which costs what its last one does.
func (z *Vectorizer) markFused(first int, last ir.Value) {
	for v := ir.Value(first); v < last; v++ {
		z.build.fused = append(z.build.fused, v)
	}
}

func (z *Vectorizer) cost(v ir.Value) int {
	f := z.f
	if f.AccessType(v).IsVector() || f.Op(v) == ir.Extract {
		return z.Target.VectorCost(f, v)
	}
	return analysis.Size(f, v)
}
