// Crowded loops.
//
// A variable's priority is one number for its whole life. One that is hot in
// this loop and idle in the next would keep its register through both, at the
// cost of the values that the second loop works on. So a variable stays out of
// the registers in any loop that never mentions it and has too few to go round.

package regalloc

import (
	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

type crowding struct {
	loops    []loopState
	pressure [][mir.NumClasses]int32 // by instruction: the change in the number of live variables
	any      [mir.NumClasses]bool
}

type loopState struct {
	entries  int64                 // how often it is entered
	shortage [mir.NumClasses]int64 // the frequency of its hottest block that lacks registers
	depth    int32
	mentions mir.Reg // the latest variable found to be mentioned in it
	judged   mir.Reg // the latest variable that shunned was worked out for
	shunned  bool
}

func (a *Allocator) findCrowding() {
	c, f := &a.crowding, a.f
	c.any = [mir.NumClasses]bool{}
	if len(f.Loops) == 1 {
		return
	}
	c.loops = dense.Zeroed(c.loops, len(f.Loops))
	for i := 1; i < len(f.Loops); i++ {
		c.loops[i].depth = c.loops[f.Loops[i].Parent].depth + 1
	}
	for _, edge := range f.Edges {
		from, to := f.Blocks[edge.From].Loop, f.Blocks[edge.To].Loop
		if from != to && c.loops[to].depth >= c.loops[from].depth {
			c.loops[to].entries += int64(edge.Frequency)
		}
	}
	a.findShortages()
	for i := len(f.Loops) - 1; i > 0; i-- {
		loop, parent := &c.loops[i], &c.loops[f.Loops[i].Parent]
		for class, shortage := range loop.shortage {
			parent.shortage[class] = max(parent.shortage[class], shortage)
			c.any[class] = c.any[class] || loop.isCrowded(mir.Class(class))
		}
	}
}

func (l *loopState) isCrowded(class mir.Class) bool { return l.shortage[class] > 2*l.entries }

// findShortages counts the variables at each instruction's write point.
func (a *Allocator) findShortages() {
	c, f := &a.crowding, a.f
	c.pressure = dense.Zeroed(c.pressure, len(f.Insts)+1)
	for v := mir.FirstVirtual; int(v) < len(a.variables); v++ {
		for _, s := range a.segmentsOf(v) {
			c.pressure[s.start.inst()][f.Virtuals[v].Class]++
			c.pressure[s.end.inst()][f.Virtuals[v].Class]--
		}
	}
	var live [mir.NumClasses]int32
	for i := range f.Insts {
		at := &a.insts[i]
		for class, usable := range a.usable {
			if live[class] += c.pressure[i][class]; int(live[class]) > (usable &^ at.busy[1]).Len() {
				block := &f.Blocks[at.block]
				shortage := &c.loops[block.Loop].shortage[class]
				*shortage = max(*shortage, int64(block.Frequency))
			}
		}
	}
}

// idlesInCrowd reports whether v passes through a loop that it should shun.
// It prepares shuns for v.
func (a *Allocator) idlesInCrowd(v mir.Reg) bool {
	c, f := &a.crowding, a.f
	if !c.any[f.Virtuals[v].Class] {
		return false
	}
	for m := range a.mentionsOf(v) {
		loop := f.Blocks[a.insts[m.inst].block].Loop
		if m.kind&entering != 0 {
			loop = f.Blocks[f.Edges[m.edge].From].Loop
		}
		for ; loop != 0 && c.loops[loop].mentions != v; loop = f.Loops[loop].Parent {
			c.loops[loop].mentions = v
		}
	}
	for _, s := range a.segmentsOf(v) {
		for b := a.insts[s.start.inst()].block; b <= a.insts[(s.end-1).inst()].block; b++ {
			if a.shuns(v, f.Blocks[b].Loop) {
				return true
			}
		}
	}
	return false
}

// shuns reports whether a loop is, or lies within, a crowded one that never mentions v.
func (a *Allocator) shuns(v mir.Reg, loop uint32) bool {
	class := a.f.Virtuals[v].Class
	if loop == 0 || !a.crowding.any[class] {
		return false
	}
	state := &a.crowding.loops[loop]
	if state.judged != v {
		state.judged, state.shunned = v, false
		for ; loop != 0 && a.crowding.loops[loop].mentions != v && !state.shunned; loop = a.f.Loops[loop].Parent {
			state.shunned = a.crowding.loops[loop].isCrowded(class)
		}
	}
	return state.shunned
}
