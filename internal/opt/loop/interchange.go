// Loop interchange.
//
// If the inner loop of a nest walks down columns and the outer one along rows,
// they change places. What precedes and follows the inner loop gets loops of
// its own, and a sum that the inner loop carries moves into the element where
// it ends up. Each element still sees the same operations in the same order, so
// results do not change by a bit, and the new inner loop usually vectorizes.
//
// The old nest stays, for short loops and for pointers that do overlap.
//
// Needs: loops that are not yet rotated. Cost: linear; see nest.go.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	cacheLine = 64
	minTrips  = 8 // of both loops; shorter ones gain nothing
)

// Interchange exchanges the two innermost loops of each nest that gains by it.
func Interchange(f *ir.Func, s *Scratch) (changed bool) {
	if f.Has(ir.OptimizeSize|ir.CallsSetjmp) || !mayHaveNest(f) || !s.survey(f) {
		return false
	}
	prepared := false
	for l := range s.reducible {
		n := s.findNest(l)
		if n == nil || n.isShort() {
			continue
		}
		if !prepared {
			s.aliases, prepared = s.Aliases(f), true
			s.countUses()
		}
		if n.findStreams(); !n.gains() {
			continue
		}
		test := f.Last(n.ranges[outer].Header)
		if reason := n.objection(); reason != "" {
			if s.Gate.Recording() {
				s.Gate.Miss("interchange", f.Loc(test).Pos, "the inner loop strides through memory, but cannot change places with this one: %s", reason)
			}
		} else if s.allow("interchange", test, "exchanged this loop with its inner loop, so that memory is walked in order") {
			n.interchange()
			changed = true
		}
	}
	return changed
}

// mayHaveNest spares most functions a search for their loops. It looks for a
// loop of one test and one block, whose exit jumps straight to another test.
func mayHaveNest(f *ir.Func) bool {
	for b := range f.Blocks() {
		if f.Op(f.Last(b)) != ir.Branch {
			continue
		}
		body, after := f.Succs(f.Succs(b)[0].Block), f.Succs(f.Succs(b)[1].Block)
		if len(body) == 1 && body[0].Block == b && len(after) == 1 && f.Op(f.Last(after[0].Block)) == ir.Branch {
			return true
		}
	}
	return false
}

func (n *nest) isShort() bool {
	for i := range n.ranges {
		start, startKnown := n.f.Const(n.ranges[i].counter.Start)
		limit, limitKnown := n.f.Const(n.ranges[i].limit)
		if startKnown && limitKnown && limit-start < minTrips {
			return true
		}
	}
	return false
}

// gains reports whether fewer streams would move to a new cache line in each iteration.
func (n *nest) gains() bool {
	var striding [2]int
	for _, s := range n.streams {
		isInnermost := false
		for _, v := range s.accesses {
			b := n.f.Block(v)
			// Whatever the old inner loop kept in a register, the new one has to fetch.
			isInnermost = isInnermost || b == n.body || n.f.Op(v) == ir.Load && b == n.before || b == n.after && len(n.sums) > 0
		}
		for which, moves := range s.slopes {
			if isInnermost && s.linear && (moves.symbolic || max(moves.bytes, -moves.bytes) >= cacheLine) {
				striding[which]++
			}
		}
	}
	return striding[outer] < striding[inner]
}

// A rebuilder writes the new nest. It copies each value of the old one when it is first needed.
type rebuilder struct {
	*nest
	at       ir.Builder
	copies   map[ir.Value]ir.Value
	original ir.Block // leads to the old nest

	starts, lasts [2]ir.Value // of the counters
}

func (n *nest) interchange() {
	f, out := n.f, &n.ranges[outer]
	entry := f.Preds(out.Header)[out.Entry]
	head := f.SplitEdge(entry.Block, int(entry.Index))
	r := &rebuilder{nest: n, at: f.AtEnd(head), original: f.SplitEdge(head, 0)}
	exit := f.SplitEdge(out.Header, 1)
	r.at.Loc = f.Loc(f.Last(out.Header))
	f.Remove(f.Last(head))
	f.ClearSuccs(head)

	r.checkTrips(outer)
	r.checkTrips(inner)
	r.checkMemory()
	r.repeat(outer, func(j ir.Value) {
		r.begin(j, 0)
		r.copyAccesses(n.before)
		r.storeSums(n.ranges[inner].Entry)
	})
	r.repeat(inner, func(k ir.Value) {
		r.repeat(outer, func(j ir.Value) {
			r.begin(j, k)
			r.loadSums()
			r.copyAccesses(n.body)
			r.storeSums(n.ranges[inner].Back)
		})
	})
	r.repeat(outer, func(j ir.Value) {
		r.begin(j, 0)
		r.loadSums()
		r.copyAccesses(n.after)
	})
	r.at.Jump(exit)
}

// begin forgets the copies made so far, and gives the counters these values.
func (r *rebuilder) begin(j, k ir.Value) {
	r.copies = map[ir.Value]ir.Value{r.ranges[outer].counter.Phi: j, r.ranges[inner].counter.Phi: k}
}

func (r *rebuilder) copy(old ir.Value) ir.Value {
	if !r.contains(old) {
		return old
	}
	if v, ok := r.copies[old]; ok {
		return v
	}
	f := r.f
	args := make([]ir.Value, f.NumArgs(old))
	for i := range args {
		args[i] = r.copy(f.Arg(old, i))
	}
	r.cloner.Begin(f, f)
	v := r.cloner.Inst(old, &r.at)
	f.SetArgs(v, args...)
	r.copies[old] = v
	return v
}

func (r *rebuilder) copyAccesses(b ir.Block) {
	for v := range r.f.Insts(b) {
		if r.streamOf[v] != nil {
			r.copy(v)
		}
	}
}

func (r *rebuilder) loadSums() {
	for _, sum := range r.sums {
		r.copies[sum.phi] = r.at.Load(r.f.Type(sum.phi), r.copy(r.f.Arg(sum.home, 0)), r.f.Access(sum.home))
	}
}

// storeSums stores what each accumulator would get from one edge.
func (r *rebuilder) storeSums(edge int) {
	for _, sum := range r.sums {
		r.at.Store(r.copy(r.f.Arg(sum.home, 0)), r.copy(r.f.Arg(sum.phi, edge)), r.f.Access(sum.home))
	}
}

// repeat adds a loop over the values of one counter, in the form that it had.
func (r *rebuilder) repeat(which int, body func(counter ir.Value)) {
	f, c := r.f, &r.ranges[which]
	r.begin(0, 0)
	limit := r.copy(c.limit)
	header, first, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
	r.at.Jump(header)
	r.at.MoveTo(header)
	r.at.Loc = f.Loc(f.Last(c.Header))
	counter := f.NewPhi(header, f.Type(c.counter.Phi), r.starts[which])
	r.at.Branch(r.at.Compare(c.op, counter, limit), first, done)
	for i, succ := range f.Succs(c.Header) {
		f.Succs(header)[i].Weight = succ.Weight
	}
	r.at.MoveTo(first)
	body(counter)
	f.AddArg(counter, r.at.Binary(ir.Add, f.Flags(c.counter.Next), counter, c.counter.Step))
	r.at.Jump(header)
	r.at.MoveTo(done)
}

// require goes on if a condition holds, and otherwise to the old nest.
func (r *rebuilder) require(cond ir.Value) {
	const usual = 15
	next := r.f.NewBlock()
	r.at.Branch(cond, next, r.original)
	succs := r.f.Succs(r.at.Block)
	succs[0].Weight, succs[1].Weight = usual, 1
	r.at.MoveTo(next)
}

// checkTrips requires that a loop runs often enough. What it would compute may then be computed ahead of it.
func (r *rebuilder) checkTrips(which int) {
	f, c, at := r.f, &r.ranges[which], &r.at
	r.begin(0, 0)
	start, last := r.copy(c.counter.Start), r.copy(c.limit)
	r.require(at.Compare(c.op, start, last))
	if c.op != ir.SLe {
		last = at.Binary(ir.Sub, 0, last, c.counter.Step)
	}
	r.require(at.Compare(ir.UGe, at.Binary(ir.Sub, 0, last, start), f.Int(f.Type(start), minTrips-1)))
	r.starts[which], r.lasts[which] = start, last
}

// A footprint bounds the addresses of a stream in the whole nest.
type footprint struct{ low, high ir.Value }

// checkMemory requires that the rows of each written stream are apart, and so are the streams that may overlap.
func (r *rebuilder) checkMemory() {
	f, at := r.f, &r.at
	for _, s := range r.streams {
		if !s.written || s.slopes[inner] == (slope{}) {
			continue
		}
		first, second := r.addressAt(s, r.starts[outer], r.starts[inner]), at.Binary(ir.Add, 0, r.starts[inner], r.ranges[inner].counter.Step)
		row := at.Unary(ir.Abs, 0, at.Binary(ir.Sub, 0, r.addressAt(s, r.lasts[outer], r.starts[inner]), first))
		pitch := at.Unary(ir.Abs, 0, at.Binary(ir.Sub, 0, r.addressAt(s, r.starts[outer], second), first))
		r.require(at.Compare(ir.ULe, at.Binary(ir.Add, 0, row, f.Int(ir.I64, s.extent)), pitch))
	}
	for _, pair := range r.apart {
		x, y := r.footprint(pair[0]), r.footprint(pair[1])
		r.require(at.Binary(ir.Or, 0, at.Compare(ir.ULe, x.high, y.low), at.Compare(ir.ULe, y.high, x.low)))
	}
}

// addressAt returns, as an integer, the lowest address that a stream touches in one iteration.
func (r *rebuilder) addressAt(s *stream, j, k ir.Value) ir.Value {
	f, access := r.f, s.accesses[0]
	r.begin(j, k)
	address := r.at.Convert(ir.PtrToInt, ir.I64, r.copy(f.Arg(access, 0)))
	return r.at.Binary(ir.Add, 0, address, f.Int(ir.I64, int64(f.Offset(access))+s.low-analysis.AffineAddress(f, access).Offset))
}

func (r *rebuilder) footprint(s *stream) footprint {
	f, at := r.f, &r.at
	first, zero := r.addressAt(s, r.starts[outer], r.starts[inner]), f.Int(ir.I64, 0)
	bounds := footprint{first, at.Binary(ir.Add, 0, first, f.Int(ir.I64, s.high-s.low))}
	for _, corner := range [...]ir.Value{r.addressAt(s, r.lasts[outer], r.starts[inner]), r.addressAt(s, r.starts[outer], r.lasts[inner])} {
		travel := at.Binary(ir.Sub, 0, corner, first)
		bounds.low = at.Binary(ir.Add, 0, bounds.low, at.Binary(ir.SMin, 0, travel, zero))
		bounds.high = at.Binary(ir.Add, 0, bounds.high, at.Binary(ir.SMax, 0, travel, zero))
	}
	return bounds
}
