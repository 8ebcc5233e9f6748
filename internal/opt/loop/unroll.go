// Unrolling.
//
// A loop is unrolled fully if rehearsing it, an iteration at a time, comes to
// its end soon enough, and what does not fold is small enough. That covers
// shifting masks and tests of the counter as well as plain counting.
//
// Partial unrolling repeats a small body within the loop. The copies keep
// their tests unless the number of iterations is a multiple of theirs.
//
// Cost: linear in the code made, which is bounded for each loop.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxIterations   = 32  // of a loop that is unrolled fully
	maxUnrolledBody = 300 // instructions in such a loop
	maxRepeatedSize = 64  // instructions in a loop after partial unrolling
	maxRepetitions  = 4
)

// UnrollFully replaces innermost loops of a few iterations by copies of their bodies.
func UnrollFully(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) {
		return false
	}
	s.repairer.Begin(f)
	for c := range s.cycles {
		if !s.loops.IsInnermost(c.Loop) || !s.exits(c.Loop, c.Latch) || !s.canCopy(c.Loop) {
			continue
		}
		iterations := s.rehearse(c)
		if iterations == 0 || !s.Allow("unroll-fully", f, f.Last(c.Latch)) {
			continue
		}
		if s.Gate.Recording() {
			s.Gate.Describe("unrolled all %d iterations of the loop", iterations)
		}
		back, entry := f.Preds(c.Header)[c.Back], f.Preds(c.Header)[c.Entry]
		for range iterations - 1 {
			entry = s.insertCopy(c, entry, back)
		}
		f.JumpTo(c.Latch, 1-int(back.Index))
		changed = true
	}
	s.repairer.Repair(f, s.Scratch)
	return changed
}

// rehearse returns the number of iterations of a loop that is worth unrolling fully, or zero.
func (s *Scratch) rehearse(c *analysis.Cycle) int {
	f, blocks := s.f, s.loops.Blocks(c.Loop)
	back := f.Preds(c.Header)[c.Back]
	s.rehearsal.Reset(f)
	s.takeOperands(f.Preds(c.Header)[c.Entry])
	if !s.assumeConstants(c.Header) {
		return 0
	}
	size := analysis.BlocksSize(f, blocks...)
	if size > maxUnrolledBody {
		return 0
	}
	limit := max(size+2, s.unrolledLimit(c))
	total := 0
	for iteration := 1; iteration <= maxIterations && total <= limit; iteration++ {
		total += s.rehearsal.Walk(blocks)
		if !s.rehearsal.CanTake(c.Latch, int(back.Index)) && total <= limit {
			return iteration
		}
		if _, decided := s.rehearsal.Value(f.Arg(f.Last(c.Latch), 0)); !decided && len(blocks) == 1 {
			break
		}
		for phi := range f.Phis(c.Header) {
			if next, ok := s.rehearsal.Value(f.Arg(phi, c.Back)); ok {
				s.rehearsal.SetPhi(phi, next)
			}
		}
	}
	return 0
}

// unrolledLimit returns the size that a loop may grow to. Calls and branches
// hide the cost of looping, and a local array gains by losing its subscripts.
func (s *Scratch) unrolledLimit(c *analysis.Cycle) int {
	f, limit := s.f, s.UnrolledSize
	if f.Has(ir.OptimizeSize) {
		return 0
	}
	for v := range s.insts(c.Loop) {
		switch {
		case f.Op(v) == ir.Call:
			return s.UnrolledSize / 8
		case f.Op(v) == ir.PtrAdd && f.Op(f.Arg(v, 0)) == ir.SlotAddr:
			limit = 2 * s.UnrolledSize
		}
	}
	if len(s.loops.Blocks(c.Loop)) > 1 {
		return limit / 2
	}
	return limit
}

// insertCopy puts a copy of the loop's body on an edge into its header, and
// returns the edge from that copy to the header.
func (s *Scratch) insertCopy(c *analysis.Cycle, edge, back ir.Edge) ir.Edge {
	s.copyLoop(c.Loop)
	onward := ir.Edge{Block: s.cloner.Block(c.Latch), Index: back.Index}
	s.divert(onward, c.Header)
	s.divert(edge, s.cloner.Block(c.Header))
	return onward
}

// Unroll repeats the bodies of small counted loops.
func Unroll(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) || f.Has(ir.OptimizeSize) {
		return false
	}
	s.repairer.Begin(f)
	for c := range s.cycles {
		count, counted := c.Count()
		blocks := s.loops.Blocks(c.Loop)
		if !counted || len(blocks) > 1 || !s.canCopy(c.Loop) {
			continue
		}
		times := maxRepetitions
		for times*analysis.BlocksSize(f, blocks...) > maxRepeatedSize {
			times /= 2
		}
		if times < 2 || !s.Allow("unroll", f, f.Last(c.Latch)) {
			continue
		}
		if s.Gate.Recording() {
			s.Gate.Describe("unrolled the loop %d times", times)
		}
		repeats, known := count.Repeats(f)
		s.repeatBody(c, times, known && (repeats+1)%uint64(times) == 0)
		changed = true
	}
	s.repairer.Repair(f, s.Scratch)
	return changed
}

// repeatBody puts copies of the body ahead of the original. If divides, only the original can be the last.
func (s *Scratch) repeatBody(c *analysis.Cycle, times int, divides bool) {
	f := s.f
	back, entry := f.Preds(c.Header)[c.Back], f.Preds(c.Header)[c.Entry]
	edge := entry
	var latches []ir.Block
	for range times - 1 {
		edge = s.insertCopy(c, edge, back)
		latches = append(latches, edge.Block)
	}
	s.divert(back, f.Succs(entry.Block)[entry.Index].Block)
	for _, latch := range latches {
		if divides {
			f.JumpTo(latch, int(back.Index))
		}
	}
}
