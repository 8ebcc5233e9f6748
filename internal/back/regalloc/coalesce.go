// Coalescing: the two sides of a copy or a tie become one variable if they are
// never live together. The hottest go first. Joining too much does no harm,
// since splitting cuts a variable wherever that is cheapest.

package regalloc

import (
	"slices"
	"sort"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

// An affinity is two virtual registers that would save a copy by sharing a register.
type affinity struct{ to, from mir.Reg }

// coalesce joins variables and renames their operands. It reports whether it joined any.
func (a *Allocator) coalesce() bool {
	a.findAffinities()
	slices.Sort(a.queue)
	joined := false
	for _, key := range a.queue {
		pair := a.affinity[uint32(key)]
		if a.join(a.leaderOf(pair.to), a.leaderOf(pair.from)) {
			joined = true
		}
	}
	if joined {
		a.rename()
	}
	return joined
}

func (a *Allocator) findAffinities() {
	f := a.f
	a.affinity, a.queue = a.affinity[:0], a.queue[:0]
	for e := range f.Edges {
		for _, c := range f.CopiesOf(&f.Edges[e]) {
			a.addAffinity(c.To, c.From, f.Edges[e].Frequency)
		}
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		operands := f.OperandsOf(in)
		for _, operand := range operands {
			if !operand.IsDef() || operand.Role&mir.Tied == 0 && in.Op != mir.Copy {
				continue
			}
			frequency := f.Blocks[a.insts[i].block].Frequency
			if in.Op == mir.Copy {
				a.addAffinity(operand.Reg, operands[1].Reg, frequency)
				continue
			}
			// A tie yields to a copy of the same frequency, which may be on a critical edge.
			frequency -= frequency / 4
			a.addAffinity(operand.Reg, operands[operand.Tie].Reg, frequency)
			if in.Traits&mir.Commutes != 0 {
				a.addAffinity(operand.Reg, operands[2].Reg, frequency)
			}
		}
	}
}

func (a *Allocator) addAffinity(to, from mir.Reg, frequency uint32) {
	if a.canJoin(to) && a.canJoin(from) {
		a.queue = dense.Append(a.queue, uint64(^frequency)<<32|uint64(len(a.affinity)))
		a.affinity = dense.Append(a.affinity, affinity{to, from})
	}
}

func (a *Allocator) canJoin(v mir.Reg) bool {
	return v.IsVirtual() && a.variables[v].segments.len > 0 && !a.isConstant(v)
}

func (a *Allocator) leaderOf(v mir.Reg) mir.Reg {
	for a.variables[v].leader != v {
		next := &a.variables[v].leader
		*next = a.variables[*next].leader
		v = *next
	}
	return v
}

// join merges the variable with fewer segments into the other, unless they overlap.
func (a *Allocator) join(x, y mir.Reg) bool {
	if a.variables[x].segments.len < a.variables[y].segments.len {
		x, y = y, x
	}
	if x == y || a.f.Virtuals[x].Class != a.f.Virtuals[y].Class || overlap(a.segmentsOf(x), a.segmentsOf(y)) {
		return false
	}
	large, small := &a.variables[x].segments, &a.variables[y].segments
	kept, total := large.len, large.len+small.len
	if total > large.cap {
		first := uint32(len(a.segments))
		a.segments = dense.Extended(a.segments, int(first+2*total))
		copy(a.segments[first:], a.segmentsOf(x))
		large.first, large.cap = first, 2*total
	}
	large.len = total
	mergeBackward(a.segmentsOf(x), int(kept), a.segmentsOf(y))
	small.len = 0
	a.variables[y].leader = x
	a.f.Virtuals[x].Size = max(a.f.Virtuals[x].Size, a.f.Virtuals[y].Size)
	return true
}

// endingAfter returns the index of the first segment that ends after p.
func endingAfter(segments []segment, p point) int {
	return sort.Search(len(segments), func(i int) bool { return segments[i].end > p })
}

func overlap(large, small []segment) bool {
	for _, s := range small {
		if large = large[endingAfter(large, s.start):]; len(large) > 0 && large[0].start < s.end {
			return true
		}
	}
	return false
}

// mergeBackward merges extra into all[:kept], which has just the room for it.
func mergeBackward(all []segment, kept int, extra []segment) {
	for i, s := range slices.Backward(extra) {
		at := endingAfter(all[:kept], s.start)
		copy(all[at+i+1:], all[at:kept])
		all[at+i], kept = s, at
	}
}

// rename makes every operand name its leader, and fuses segments that touch.
func (a *Allocator) rename() {
	for v := mir.FirstVirtual; int(v) < len(a.variables); v++ {
		variable := &a.variables[v]
		variable.leader, variable.mentions = a.leaderOf(v), 0
		if variable.segments.len > 1 {
			variable.segments.len = uint32(fuse(a.segmentsOf(v)))
		}
	}
	for i := range a.f.Operands {
		reg := &a.f.Operands[i].Reg
		*reg = a.variables[*reg].leader
	}
	for i, c := range a.f.Copies {
		a.f.Copies[i] = mir.EdgeCopy{To: a.variables[c.To].leader, From: a.variables[c.From].leader}
	}
}

func fuse(segments []segment) (count int) {
	for _, s := range segments {
		if count > 0 && segments[count-1].end == s.start {
			segments[count-1].end = s.end
		} else {
			segments[count] = s
			count++
		}
	}
	return count
}
