// Hoisting of loop invariants.
//
// Inner loops first, each instruction whose operands and memory the loop does
// not change is a candidate. A hoisted value holds a register for the whole
// loop, and if it is spilled its reload costs as much as a cheap operation.
// So costly expressions always move, cheap ones only while registers last, and
// those on rare paths, or free where they are, stay.
//
// Keeps: the CFG, but for preheaders. Cost: linear, with a bound on the
// writes that a load is checked against.

package loop

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

const (
	maxWriters = 64 // in a loop whose loads are checked against them
	costly     = 3  // an expression that is better reloaded than recomputed
	maxCost    = 100
	// temporaries is how many registers a body is taken to need for its own values.
	temporaries = 4
)

type hoister struct {
	cost       []uint8    // by value: 1 + the cost of the invariant expression that it ends, or zero
	invariants []ir.Value // operands before users
	wanted     dense.Set[ir.Value]
	counted    []analysis.Loop // by value: the last loop that was found to need it in a register
	free       [2]int          // registers, by class
}

// Hoist moves invariant code out of loops.
func Hoist(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) {
		return false
	}
	h := &s.hoister
	s.effects.compute(f, &s.loops)
	s.frequencies.Compute(f, &s.loops)
	s.aliases = s.Aliases(f)
	h.cost = dense.Zeroed(h.cost, f.NumValues())
	h.counted = dense.Zeroed(h.counted, f.NumValues())
	h.wanted.Reset(f.NumValues())
	for l := range s.reducible {
		s.findInvariants(l)
		if len(h.invariants) > 0 {
			s.countFreeRegisters(l)
			changed = s.hoist(l) || changed
		}
	}
	return changed
}

func (s *Scratch) findInvariants(l analysis.Loop) {
	f, h := s.f, &s.hoister
	h.invariants = h.invariants[:0]
	s.markCertain(l)
next:
	for v := range s.insts(l) {
		if op := f.Op(v); !op.IsPure() && op != ir.Load && op != ir.Call {
			continue
		}
		cost := 0
		for _, arg := range f.Args(v) {
			if h.cost[arg] != 0 {
				cost += int(h.cost[arg]) - 1
			} else if s.loops.Contains(l, f.Block(arg)) {
				continue next
			}
		}
		if s.canHoist(l, v) {
			h.cost[v] = uint8(1 + min(cost+s.costOf(v), maxCost))
			h.invariants = append(h.invariants, v)
		}
	}
}

// canHoist reports whether v, whose operands are invariant, may run before the loop.
func (s *Scratch) canHoist(l analysis.Loop, v ir.Value) bool {
	f, aliases := s.f, s.aliases
	isCertain, writers := s.marked.Has(v), s.effects.writers(l)
	switch op := f.Op(v); {
	case op == ir.Call:
		return isCertain && !f.HasEffect(v) && f.Type(v) != ir.Tuple && f.Flags(v)&ir.Fresh == 0 && (!f.ReadsMemory(v) || len(writers) == 0)
	case op != ir.Load:
		return f.CanSpeculate(v) && (isCertain || !f.MayRaise(v)) || isCertain && op.IsDivision()
	case !f.Flags(v).IsPlain():
		return false
	}
	loc := aliases.Location(v)
	if !isCertain && !aliases.CanLoad(loc) {
		return false
	}
	if len(writers) > maxWriters {
		return aliases.IsReadOnly(loc.Object)
	}
	i := slices.IndexFunc(writers, func(w ir.Value) bool { return aliases.MayWrite(w, loc) })
	if i >= 0 && s.Gate.Recording() && f.Op(writers[i]) == ir.Store && aliases.Location(writers[i]).Base != loc.Base {
		s.Gate.Miss("hoist", f.Loc(v).Pos, "this load stays in the loop, since a store there may change it; use a local copy, or restrict")
	}
	return i < 0
}

// costOf returns what v costs each time it runs.
func (s *Scratch) costOf(v ir.Value) int {
	switch f := s.f; f.Op(v) {
	case ir.Call:
		return maxCost
	case ir.Load:
		return costly - 1 // no slower than the reload of a spill
	case ir.PtrAdd:
		if f.Op(f.Arg(v, 1)) == ir.Const {
			return 0 // part of an address
		}
	}
	return s.Target.Cost(s.f.Op(v), s.f.Type(v))
}

func registerClass(t ir.Type) int {
	if t.IsFloat() || t.IsVector() {
		return 1
	}
	return 0
}

// countFreeRegisters estimates how many more values could stay in registers throughout l.
func (s *Scratch) countFreeRegisters(l analysis.Loop) {
	f, h := s.f, &s.hoister
	registers := s.Target.Registers()
	h.free = [2]int{registers.Int - temporaries, registers.Float - temporaries}
	hasCall := false
	for v := range s.insts(l) {
		if s.frequencies.IsCold(f.Block(v)) || h.cost[v] != 0 {
			continue
		}
		if f.Op(v) == ir.Phi {
			if f.Block(v) == s.loops.Header(l) {
				h.free[registerClass(f.Type(v))]--
			}
			continue
		}
		hasCall = hasCall || f.Op(v) == ir.Call
		for _, arg := range f.Args(v) {
			s.countRegister(l, arg)
		}
	}
	if hasCall {
		// Most registers do not survive a call.
		h.free[0] -= registers.Int/2 - temporaries/2
		h.free[1] = 0
	}
}

// countRegister notes that l needs v, if that comes from outside it.
func (s *Scratch) countRegister(l analysis.Loop, v ir.Value) {
	f, h := s.f, &s.hoister
	if b := f.Block(v); h.counted[v] != l && (f.Op(v) == ir.Param || b != 0 && !s.loops.Contains(l, b)) {
		h.counted[v] = l
		h.free[registerClass(f.Type(v))]--
	}
}

// hoist moves the invariants that are worth it, with those that they use.
func (s *Scratch) hoist(l analysis.Loop) (changed bool) {
	f, h := s.f, &s.hoister
	for _, v := range slices.Backward(h.invariants) {
		if h.wanted.Has(v) || s.isWorthHoisting(l, v) {
			h.wanted.Add(v)
			for _, arg := range f.Args(v) {
				if h.cost[arg] != 0 {
					h.wanted.Add(arg)
				}
			}
		}
	}
	end := f.Last(s.entry(l).Block)
	for _, v := range h.invariants {
		// Once the gate refuses it refuses all, so no user can go without its operand.
		if h.wanted.Has(v) && s.allow("hoist", v, "moved this out of the loop, which does not change it") {
			f.MoveBefore(v, end)
			changed = true
		}
		h.wanted.Remove(v)
		h.cost[v] = 0
	}
	return changed
}

func (s *Scratch) isWorthHoisting(l analysis.Loop, v ir.Value) bool {
	f, h := s.f, &s.hoister
	cost, free := int(h.cost[v])-1, &h.free[registerClass(f.Type(v))]
	frequency, header := s.frequencies.Block(f.Block(v)), s.frequencies.Block(s.loops.Header(l))
	switch {
	case f.Type(v) == ir.Bool || s.costOf(v) == 0:
		return false // a test travels with its user
	case frequency < s.frequencies.Block(s.entry(l).Block) || frequency < header/16:
		return false
	case cost < costly && (*free <= 0 || frequency < header/4):
		return false
	}
	*free--
	return true
}
