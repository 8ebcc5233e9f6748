// Sharing slots by their lifetime marks.
//
// A slot may be live from a LifeStart, or any access that names it, to the
// next LifeEnd. Two slots conflict if one becomes live where the other may be.
// Largest first, each slot joins the first host with whose tenants it has no conflict.
//
// Cost: a bit vector per block, and quadratic in the slots that take part,
// which are limited to maxSharedSlots.

package back

import (
	"cmp"
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

const (
	maxSharedSlots = 256
	maxLifeRounds  = 16
)

type slotSet [maxSharedSlots / 64]uint64

func (s *slotSet) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }
func (s *slotSet) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s *slotSet) remove(i int)   { s[i/64] &^= 1 << (i % 64) }

// merge adds the members of t, and reports whether any was new.
func (s *slotSet) merge(t slotSet) bool {
	old := *s
	for i := range s {
		s[i] |= t[i]
	}
	return *s != old
}

type lifetimes struct {
	slots     []int32   // those with marks
	entry     []slotSet // by block: what may be live at its start
	conflicts []slotSet // by index in slots: what may be live as it starts
	visited   dense.Set[ir.Block]
}

// noteLifetime has the slot of a LifeStart take part in sharing.
func (fr *Frame) noteLifetime(f *ir.Func, start ir.Value) {
	addr, l := f.Arg(start, 0), &fr.lifetimes
	if f.Op(addr) != ir.SlotAddr || len(l.slots) == maxSharedSlots {
		return
	}
	if slot := &fr.slots[f.Aux(addr)]; slot.marked == 0 && slot.align <= StackAlign {
		l.slots = append(l.slots, int32(f.Aux(addr)))
		slot.marked = int32(len(l.slots))
	}
}

func (fr *Frame) shareSlots(f *ir.Func, blocks []ir.Block) {
	l := &fr.lifetimes
	if len(l.slots) < 2 || !fr.findConflicts(f, blocks) {
		return
	}
	slices.SortStableFunc(l.slots, func(a, b int32) int { return cmp.Compare(fr.slots[b].size, fr.slots[a].size) })
	for i, index := range l.slots {
		host := &fr.slots[index]
		if !host.used || host.host != index {
			continue
		}
		excluded := l.conflicts[host.marked-1]
		for _, other := range l.slots[i+1:] {
			slot := &fr.slots[other]
			number := int(slot.marked - 1)
			if slot.used && slot.host == other && !excluded.has(number) {
				slot.host, host.align = index, max(host.align, slot.align)
				excluded.merge(l.conflicts[number])
			}
		}
	}
}

// findConflicts reports false if it gave up.
func (fr *Frame) findConflicts(f *ir.Func, blocks []ir.Block) bool {
	l := &fr.lifetimes
	l.entry = dense.Zeroed(l.entry, f.NumBlocks())
	l.conflicts = dense.Zeroed(l.conflicts, len(l.slots))
	l.visited.Reset(f.NumBlocks())
	for round, changed := 0, true; changed; round++ {
		if round == maxLifeRounds {
			return false
		}
		changed = false
		for _, b := range blocks {
			if !l.visited.Add(b) {
				continue
			}
			changed = true
			live := fr.walkLifetimes(f, b)
			for _, succ := range f.Succs(b) {
				if l.entry[succ.Block].merge(live) {
					l.visited.Remove(succ.Block)
				}
			}
		}
	}
	for i := range l.slots {
		for j := range l.slots {
			if l.conflicts[i].has(j) {
				l.conflicts[j].add(i)
			}
		}
	}
	return true
}

// walkLifetimes notes the conflicts in a block, and returns what may be live at its end.
func (fr *Frame) walkLifetimes(f *ir.Func, b ir.Block) slotSet {
	l := &fr.lifetimes
	live := l.entry[b]
	for v := range f.Insts(b) {
		if op := f.Op(v); op < ir.Load || op == ir.Phi {
			continue
		}
		for _, arg := range f.Args(v) {
			if f.Op(arg) != ir.SlotAddr || fr.slots[f.Aux(arg)].marked == 0 {
				continue
			}
			if number := int(fr.slots[f.Aux(arg)].marked - 1); f.Op(v) == ir.LifeEnd {
				live.remove(number)
			} else {
				l.conflicts[number].merge(live)
				live.add(number)
			}
		}
	}
	return live
}
