// Switches become tables, bit tests and trees of comparisons.
//
// The cases are gathered greedily into clusters: a run dense enough for a
// table, a run within one word that has few destinations, or a single range.
// A binary search, balanced by weight, then picks the cluster. Every step knows
// the bounds that earlier ones established, and omits checks they imply.
//
// A table stays a Switch, in a form that selection relies on: its operand is
// an I64 from zero to the last case's High, and successor 0 takes the gaps.
//
// Cost: n log n in the cases, with a bounded look-ahead for each cluster.

package legal

import (
	"math"
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

const (
	minTableCases     = 5
	maxEntriesPerCase = 10
	maxSparseRun      = 256 // cases to look past for density to recover
	maxBitTests       = 3
	maxLinearClusters = 3
	maxEdgeWeight     = 1 << 30
	guessedWeight     = 1 << 10
)

type clusterKind uint8

const (
	rangeCluster clusterKind = iota
	bitsCluster
	tableCluster
)

type cluster struct {
	kind      clusterKind
	cases     []ir.Case
	low, high int64
	weight    uint64
}

// bounds are what is known of the operand on some path.
type bounds struct{ low, high int64 }

type switchLowering struct {
	ir.Builder
	source     ir.Block // keeps its edges, and so the phi operands, until the end
	operand    ir.Value
	exhaustive bool     // the default is never taken
	weights    []uint64 // by successor: that of one of its cases
	tableSucc  []int    // by successor: its place in the current table
	cases      []ir.Case
	clusters   []cluster
}

func (s *switchLowering) lower(f *ir.Func, v ir.Value) {
	s.Builder = f.Before(v)
	s.source, s.operand = f.Block(v), f.Arg(v, 0)
	fallback := f.Succs(s.source)[0].Block
	s.exhaustive = f.Op(f.FirstNonPhi(fallback)) == ir.Unreachable
	s.mergeCases(f.Cases(v))
	s.weigh()
	s.gather()

	root := f.NewBlock()
	s.MoveTo(root)
	largest := int64(math.MaxInt64) >> (64 - f.Type(s.operand).Bits())
	s.search(s.clusters, bounds{^largest, largest}.narrowed(f, s.operand), s.weights[0])
	f.ClearSuccs(s.source)
	f.Remove(v)
	s.MoveTo(s.source)
	s.Jump(root)
	f.Absorb(s.source)
}

// narrowed returns the bounds of x that its own instruction shows.
func (b bounds) narrowed(f *ir.Func, x ir.Value) bounds {
	switch f.Op(x) {
	case ir.ZExt:
		return bounds{0, int64(f.Type(f.Arg(x, 0)).Unsigned(-1))}
	case ir.And:
		if mask, ok := f.Const(f.Arg(x, 1)); ok && mask >= 0 {
			return bounds{0, mask}
		}
	case ir.LShr:
		if count, ok := f.Const(f.Arg(x, 1)); ok && count > 0 {
			return bounds{0, int64(f.Type(x).Unsigned(-1) >> count)}
		}
	}
	return b
}

// mergeCases joins neighbours with one destination, and drops cases that go to the default.
func (s *switchLowering) mergeCases(cases []ir.Case) {
	s.cases = s.cases[:0]
	for _, c := range cases {
		last := len(s.cases) - 1
		switch {
		case c.Succ == 0:
		case last >= 0 && s.cases[last].Succ == c.Succ && s.cases[last].High+1 == c.Low:
			s.cases[last].High = c.High
		default:
			s.cases = append(s.cases, c)
		}
	}
}

// weigh shares each successor's weight among its cases.
func (s *switchLowering) weigh() {
	succs := s.Func.Succs(s.source)
	known := slices.ContainsFunc(succs, func(e ir.Edge) bool { return e.Weight != 0 })
	s.weights = dense.Zeroed(s.weights, len(succs))
	s.tableSucc = dense.Zeroed(s.tableSucc, len(succs))
	for _, c := range s.cases {
		s.weights[c.Succ]++
	}
	for i, succ := range succs {
		weight := uint64(guessedWeight)
		if known {
			weight *= uint64(succ.Weight)
		}
		s.weights[i] = weight/max(s.weights[i], 1) + 1
	}
}

func (s *switchLowering) gather() {
	s.clusters = s.clusters[:0]
	for rest := s.cases; len(rest) > 0; {
		kind, n := rangeCluster, 1
		table, bits := tableRun(rest), bitsRun(rest)
		if bits > 1 && bits >= table {
			kind, n = bitsCluster, bits
		} else if table > 1 {
			kind, n = tableCluster, table
		}
		next := cluster{kind: kind, cases: rest[:n], low: rest[0].Low, high: rest[n-1].High}
		for _, c := range next.cases {
			next.weight += s.weights[c.Succ]
		}
		s.clusters = append(s.clusters, next)
		rest = rest[n:]
	}
}

// tableRun returns how many of the first cases make a good table, or zero.
func tableRun(cases []ir.Case) (n int) {
	for i := 0; i < len(cases) && i < n+maxSparseRun; i++ {
		span := uint64(cases[i].High - cases[0].Low)
		if span >= uint64(len(cases))*maxEntriesPerCase {
			break
		}
		if i+1 >= minTableCases && span < uint64(i+1)*maxEntriesPerCase {
			n = i + 1
		}
	}
	return n
}

// bitsRun returns how many of the first cases are best tested as bits of a word, or zero.
func bitsRun(cases []ir.Case) (n int) {
	succs := make([]int, 0, maxBitTests+1)
	for i, c := range cases {
		if !slices.Contains(succs, c.Succ) {
			succs = append(succs, c.Succ)
		}
		if len(succs) > maxBitTests || uint64(c.High-cases[0].Low) >= 64 {
			break
		}
		if i+1 > 2*len(succs) {
			n = i + 1
		}
	}
	return n
}

func totalWeight(clusters []cluster) (weight uint64) {
	for _, c := range clusters {
		weight += c.weight
	}
	return weight
}

// search ends the current block with code that picks among clusters. The
// default has the weight missed here.
func (s *switchLowering) search(clusters []cluster, known bounds, missed uint64) {
	if len(clusters) <= maxLinearClusters {
		s.testInTurn(clusters, known, missed)
		return
	}
	// Each side gets at least an eighth of the clusters, which bounds the depth.
	margin := max(len(clusters)/8, 1)
	total, below := totalWeight(clusters), totalWeight(clusters[:margin])
	split := margin
	for ; split < len(clusters)-margin && 2*below+clusters[split].weight < total; split++ {
		below += clusters[split].weight
	}
	pivot := clusters[split].low
	left, right := s.Func.NewBlock(), s.Func.NewBlock()
	s.branch(s.compare(ir.SLt, s.operand, pivot), destination{block: left}, below, destination{block: right}, total-below)
	s.MoveTo(left)
	s.search(clusters[:split], bounds{known.low, pivot - 1}, missed/2)
	s.MoveTo(right)
	s.search(clusters[split:], bounds{pivot, known.high}, missed/2)
}

// A destination is a new block, or else a successor of the switch.
type destination struct {
	block ir.Block
	succ  int
}

func (s *switchLowering) testInTurn(clusters []cluster, known bounds, missed uint64) {
	if len(clusters) == 0 {
		s.jump(destination{})
		return
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return int(int64(b.weight - a.weight)) })
	for i := range clusters {
		c, isLast := &clusters[i], i == len(clusters)-1
		var miss destination
		if !isLast {
			miss.block = s.Func.NewBlock()
		}
		certain := isLast && s.exhaustive || c.low <= known.low && known.high <= c.high
		s.test(c, known, certain, miss, totalWeight(clusters[i+1:])+missed)
		s.MoveTo(miss.block)
	}
}

// test ends the current block with the test of one cluster.
func (s *switchLowering) test(c *cluster, known bounds, certain bool, miss destination, missed uint64) {
	f := s.Func
	if c.kind == rangeCluster {
		hit := destination{succ: c.cases[0].Succ}
		if certain {
			s.jump(hit)
		} else {
			s.branch(s.inRange(c, known), hit, c.weight, miss, missed)
		}
		return
	}
	// A few more entries, or any more bits, save the subtraction.
	base := c.low
	if base > 0 && (c.kind == bitsCluster && c.high < 64 || base < 4) && miss.block == 0 {
		base = 0
		certain = certain || known.low >= 0 && known.high <= c.high
	}
	index := s.offsetFrom(base)
	if !certain {
		within := f.NewBlock()
		s.branch(s.compare(ir.ULe, index, c.high-base), destination{block: within}, c.weight, miss, missed)
		s.MoveTo(within)
	}
	index = s.Resize(ir.ZExt, ir.I64, index)
	if c.kind == tableCluster {
		s.table(c, index, base)
	} else {
		s.testBits(c, index, base)
	}
}

func (s *switchLowering) inRange(c *cluster, known bounds) ir.Value {
	switch {
	case c.low == c.high:
		return s.compare(ir.Eq, s.operand, c.low)
	case c.low <= known.low:
		return s.compare(ir.SLe, s.operand, c.high)
	case c.high >= known.high:
		return s.compare(ir.SGe, s.operand, c.low)
	}
	return s.compare(ir.ULe, s.offsetFrom(c.low), c.high-c.low)
}

func (s *switchLowering) table(c *cluster, index ir.Value, base int64) {
	succs, weights := []int{0}, []uint64{1}
	cases := make([]ir.Case, len(c.cases))
	for i, old := range c.cases {
		place := &s.tableSucc[old.Succ]
		if *place >= len(succs) || succs[*place] != old.Succ {
			*place = len(succs)
			succs, weights = append(succs, old.Succ), append(weights, 0)
		}
		weights[*place] += s.weights[old.Succ]
		cases[i] = ir.Case{Low: old.Low - base, High: old.High - base, Succ: *place}
	}
	s.Switch(index, cases)
	scale := c.weight/maxEdgeWeight + 1
	for i, succ := range succs {
		s.addEdge(destination{succ: succ}, weights[i]/scale)
	}
}

func (s *switchLowering) testBits(c *cluster, index ir.Value, base int64) {
	f := s.Func
	bit := s.Binary(ir.Shl, 0, f.Int(ir.I64, 1), index)
	rest, left := slices.Clone(c.cases), c.weight
	for len(rest) > 0 {
		succ := rest[0].Succ
		var mask, weight uint64
		rest = slices.DeleteFunc(rest, func(c ir.Case) bool {
			if c.Succ == succ {
				mask |= 2<<(c.High-base) - 1<<(c.Low-base)
				weight += s.weights[succ]
			}
			return c.Succ == succ
		})
		var miss destination
		if len(rest) > 0 {
			miss.block = f.NewBlock()
		}
		left -= weight
		isSet := s.compare(ir.Ne, s.Binary(ir.And, 0, bit, f.Int(ir.I64, int64(mask))), 0)
		s.branch(isSet, destination{succ: succ}, weight, miss, left+s.weights[0])
		s.MoveTo(miss.block)
	}
}

func (s *switchLowering) offsetFrom(base int64) ir.Value {
	if base == 0 {
		return s.operand
	}
	return s.Binary(ir.Add, 0, s.operand, s.Func.Int(s.Func.Type(s.operand), -base))
}

func (s *switchLowering) compare(op ir.Op, x ir.Value, c int64) ir.Value {
	return s.Compare(op, x, s.Func.Int(s.Func.Type(x), c))
}

func (s *switchLowering) jump(to destination) {
	s.Emit(ir.Jump, ir.Void, 0)
	s.addEdge(to, 0)
}

func (s *switchLowering) branch(cond ir.Value, ifTrue destination, trueWeight uint64, ifFalse destination, falseWeight uint64) {
	scale := max(trueWeight, falseWeight)/maxEdgeWeight + 1
	s.Emit(ir.Branch, ir.Void, 0, cond)
	s.addEdge(ifTrue, trueWeight/scale)
	s.addEdge(ifFalse, falseWeight/scale)
}

func (s *switchLowering) addEdge(to destination, weight uint64) {
	f := s.Func
	if to.block != 0 {
		f.AddEdge(s.Block, to.block, uint32(max(weight, 1)))
		return
	}
	original := f.Succs(s.source)[to.succ]
	f.AddEdge(s.Block, original.Block, uint32(max(weight, 1)))
	for phi := range f.Phis(original.Block) {
		f.AddArg(phi, f.Arg(phi, int(original.Index)))
	}
}
