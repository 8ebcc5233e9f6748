// Promotion of memory in loops.
//
// If a loop stores to a fixed address that nothing else in it can write, the
// value can live in a register: loaded before the loop, and never inside. If
// nothing else can read it either, and the loop is sure to store, the stores
// give way to one at each exit. No store is ever added to a path that had
// none, which another thread could notice.
//
// The accesses are redirected to a new slot, which ordinary promotion removes.
// Outer loops go first, and so cover their inner ones.
//
// Cost: linear, with a bound on the accesses of a loop.

package loop

import (
	"iter"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/opt"
	"lucc/ir"
)

const (
	maxAccesses = 96 // in a loop that is searched
	maxPromoted = 6  // locations in one loop
)

type promoter struct {
	settled dense.Set[ir.Value] // accesses that were promoted in an outer loop
	group   []ir.Value          // the accesses to the location at hand
}

// Promote keeps in registers the memory that loops update.
func Promote(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) || f.Has(ir.CallsSetjmp) {
		return false
	}
	p := &s.promoter
	s.effects.compute(f, &s.loops)
	s.aliases = s.Aliases(f)
	p.settled.Reset(f.NumValues())
	for l := analysis.Loop(s.loops.Len() - 1); l > 0; l-- {
		writers := s.effects.writers(l)
		if s.loops.IsIrreducible(l) || len(writers)+len(s.effects.readers(l)) > maxAccesses {
			continue
		}
		count, marked := 0, false
		for _, store := range writers {
			if count == maxPromoted || !s.isFixedStore(l, store) {
				continue
			}
			if !marked {
				s.markCertain(l)
				marked = true
			}
			if s.promote(l, store) {
				count, changed = count+1, true
			}
		}
	}
	if changed {
		opt.Promote(f, s.Scratch)
	}
	return changed
}

func (s *Scratch) isFixedStore(l analysis.Loop, v ir.Value) bool {
	f, p := s.f, &s.promoter
	if f.Op(v) != ir.Store || !f.Flags(v).IsPlain() || p.settled.Has(v) {
		return false
	}
	base, _ := analysis.SplitAddress(f, f.Arg(v, 0))
	return !s.loops.Contains(l, f.Block(base))
}

// gather collects the accesses in list that match store exactly, and reports whether no other conflicts with it.
func (s *Scratch) gather(list []ir.Value, store ir.Value, conflicts func(ir.Value, analysis.Location) bool) bool {
	f, p := s.f, &s.promoter
	loc := s.aliases.Location(store)
	alone := true
	for _, v := range list {
		if p.settled.Has(v) {
			continue
		}
		if op := f.Op(v); (op == ir.Load || op == ir.Store) && f.Flags(v).IsPlain() && f.AccessType(v) == f.AccessType(store) {
			if s.aliases.Location(v) == loc {
				p.group = append(p.group, v)
				continue
			}
		}
		alone = alone && !conflicts(v, loc)
	}
	return alone
}

func (s *Scratch) promote(l analysis.Loop, store ir.Value) bool {
	f, p := s.f, &s.promoter
	p.group = p.group[:0]
	if !s.gather(s.effects.writers(l), store, s.aliases.MayWrite) {
		return false
	}
	stores := len(p.group)
	unread := s.gather(s.effects.readers(l), store, s.aliases.MayRead)
	loc := s.aliases.Location(store)
	sinks := unread && (slices.ContainsFunc(p.group[:stores], s.marked.Has) || f.Op(loc.Object) == ir.SlotAddr && s.aliases.IsPrivate(loc.Object))
	canLoad := slices.ContainsFunc(p.group, s.marked.Has) || s.aliases.CanLoad(loc)
	if !canLoad || !sinks && len(p.group) == stores || loc.Offset != int64(int32(loc.Offset)) {
		return false
	}
	if !s.allow("promote-in-loop", store, "kept this memory in a register while the loop runs") {
		return false
	}

	t, access := f.AccessType(store), f.Access(store)
	access.Offset = int32(loc.Offset)
	slot := f.NewSlot(ir.Slot{Size: t.Size(), Align: 1})
	before := f.Before(f.Last(s.entry(l).Block))
	before.Loc = f.Loc(store)
	before.Store(slot, before.Load(t, loc.Base, access), ir.Access{})
	for _, v := range p.group {
		p.settled.Add(v)
		if f.Op(v) == ir.Store && !sinks {
			at := f.Before(v)
			at.Store(slot, f.Arg(v, 1), ir.Access{})
		} else {
			f.SetArg(v, 0, slot)
			f.SetAccess(v, ir.Access{})
		}
	}
	if sinks {
		for at := range s.exitPoints(l) {
			at.Loc = f.Loc(store)
			at.Store(loc.Base, at.Load(t, slot, ir.Access{}), access)
		}
	}
	return true
}

// exitPoints yields a builder for code that runs on each edge out of l.
func (s *Scratch) exitPoints(l analysis.Loop) iter.Seq[*ir.Builder] {
	return func(yield func(*ir.Builder) bool) {
		f := s.f
		for _, b := range s.loops.Blocks(l) {
			for i := range f.Succs(b) {
				target := f.Succs(b)[i].Block
				if s.loops.Contains(l, target) {
					continue
				}
				if len(f.Preds(target)) > 1 {
					target = f.SplitEdge(b, i)
				}
				first := f.FirstNonPhi(target)
				for f.Op(first) == ir.Proj {
					first = f.Next(first)
				}
				if !yield(new(f.Before(first))) {
					return
				}
			}
		}
	}
}
