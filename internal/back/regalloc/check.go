// The checker runs the allocated code on names instead of numbers.
//
// Its state is a set of facts: this place holds the current value of that
// virtual register. Facts flow through the CFG, and only those that hold on
// every path survive a join. Each use must then find its own name in its place.
// It trusts nothing of the allocator but where the original copies were.

package regalloc

import (
	"cmp"
	"fmt"
	"slices"

	"lucc/internal/back/mir"
)

type checker struct {
	names  []mir.Reg // by operand: the register that it had; NoReg in a move that was added
	copies []mir.EdgeCopy

	// These two take effect ahead of the instruction that has the key's index.
	original map[uint32][]originalCopy
	delayed  map[uint32][]uint32 // edges whose moves were put into their target

	f                   *mir.Func
	usable, callerSaved mir.RegSet
}

// An originalCopy is a Copy of the input, whose value must now be at place.
type originalCopy struct{ to, from, place mir.Reg }

type fact struct{ place, name mir.Reg }

type facts []fact

func (c *checker) remember(f *mir.Func) {
	c.names = c.names[:0]
	for _, operand := range f.Operands {
		c.names = append(c.names, operand.Reg)
	}
	c.copies = append(c.copies[:0], f.Copies...)
	c.original, c.delayed = map[uint32][]originalCopy{}, map[uint32][]uint32{}
}

func (c *checker) namesOf(in *mir.Inst) []mir.Reg {
	first, end := in.OperandRange()
	c.names = append(c.names, make([]mir.Reg, max(int(end)-len(c.names), 0))...)
	return c.names[first:end]
}

// nameConstant records that the latest instruction recomputes a constant.
func (c *checker) nameConstant(f *mir.Func, constant mir.Reg) {
	c.namesOf(&f.Insts[len(f.Insts)-1])[0] = constant
}

func (c *checker) noteCopy(f *mir.Func, in *mir.Inst, place mir.Reg) {
	names, at := c.namesOf(in), uint32(len(f.Insts))
	c.original[at] = append(c.original[at], originalCopy{names[0], names[1], place})
}

func (c *checker) delayCopies(f *mir.Func, edge uint32) {
	at := uint32(len(f.Insts))
	c.delayed[at] = append(c.delayed[at], edge)
}

func (c *checker) check(f *mir.Func, usable, callerSaved mir.RegSet) error {
	c.f, c.usable, c.callerSaved = f, usable, callerSaved
	isDelayed := map[uint32]bool{}
	for _, edges := range c.delayed {
		isDelayed[edges[0]] = true
	}
	entry := make([]facts, len(f.Blocks))
	entry[0] = facts{}
	stale := make([]bool, len(f.Blocks))
	stale[0] = true
	for again := true; again; {
		again = false
		for b := range f.Blocks {
			if !stale[b] {
				continue
			}
			stale[b] = false
			// Facts only ever shrink, so a fault found early is a real one.
			state, err := c.block(&f.Blocks[b], slices.Clone(entry[b]))
			if err != nil {
				return fmt.Errorf("wrong register allocation in block %d: %w", b, err)
			}
			for e := f.Blocks[b].FirstEdge; e < f.Blocks[b].EndEdge; e++ {
				arriving := slices.Clone(state)
				if !isDelayed[e] {
					arriving = c.edgeCopies(e, arriving)
				}
				if to := f.Edges[e].To; entry[to].meet(arriving) {
					stale[to], again = true, true
				}
			}
		}
	}
	return nil
}

// meet keeps the facts that also arrive, and reports whether that changed anything.
func (s *facts) meet(arriving facts) bool {
	compare := func(x, y fact) int { return cmp.Or(cmp.Compare(x.place, y.place), cmp.Compare(x.name, y.name)) }
	slices.SortFunc(arriving, compare)
	if *s == nil {
		*s = append(facts{}, slices.Compact(arriving)...)
		return true
	}
	count := len(*s)
	*s = slices.DeleteFunc(*s, func(old fact) bool {
		_, found := slices.BinarySearchFunc(arriving, old, compare)
		return !found
	})
	return len(*s) != count
}

func (s facts) without(drop func(fact) bool) facts { return slices.DeleteFunc(s, drop) }

// renamed makes each copy's destination a name for what its source was.
func (s facts) renamed(copies []mir.EdgeCopy) facts {
	var added facts
	for _, c := range copies {
		for _, old := range s {
			if old.name == c.From {
				added = append(added, fact{old.place, c.To})
			}
		}
	}
	for _, c := range copies {
		s = s.without(func(old fact) bool { return old.name == c.To })
	}
	return append(s, added...)
}

func (c *checker) edgeCopies(e uint32, state facts) facts {
	return state.renamed(c.copies[c.f.Edges[e].FirstCopy:c.f.Edges[e].EndCopy])
}

func (c *checker) block(block *mir.Block, state facts) (facts, error) {
	// A physical register's own name lives within one block.
	for reg := range c.usable.All() {
		state = append(state, fact{reg, reg})
	}
	for i := block.First; i < block.End; i++ {
		for _, e := range c.delayed[i] {
			state = c.edgeCopies(e, state)
		}
		for _, copied := range c.original[i] {
			if !copied.from.IsVirtual() && !c.usable.Has(copied.from) {
				state = append(state.without(func(old fact) bool { return old.name == copied.to }), fact{copied.place, copied.to})
				continue
			}
			state = state.renamed([]mir.EdgeCopy{{To: copied.to, From: copied.from}})
		}
		in := &c.f.Insts[i]
		if err := c.operands(in, state); err != nil {
			return nil, fmt.Errorf("instruction %d (op %d, operands %v for %v) %w", i, in.Op, c.f.OperandsOf(in), c.namesOf(in), err)
		}
		state = c.execute(in, state)
	}
	return state.without(func(old fact) bool { return old.name.IsPhysical() }), nil
}

func (c *checker) operands(in *mir.Inst, state facts) error {
	operands, names := c.f.OperandsOf(in), c.namesOf(in)
	holds := func(operand, name int) bool {
		tracked := names[name].IsVirtual() || names[name].IsPhysical() && c.usable.Has(names[name])
		return !tracked || slices.Contains(state, fact{operands[operand].Reg, names[name]})
	}
	swapped := in.Traits&mir.Commutes != 0 && holds(1, 2) && holds(2, 1)
	form, slots := formOf(in, operands), 0
	for i, operand := range operands {
		switch {
		case operand.Reg.IsVirtual() || operand.Reg == mir.NoReg && names[i] != mir.NoReg && !swapped:
			return fmt.Errorf("has no place for operand %d", i)
		case !operand.IsDef() && !swapped && !holds(i, i):
			return fmt.Errorf("does not find its value in operand %d", i)
		case operand.Role&mir.Tied != 0 && operand.Reg != operands[operand.Tie].Reg:
			return fmt.Errorf("breaks the tie of operand %d", i)
		case operand.IsDef() && sharesWrongly(&form, i):
			return fmt.Errorf("shares the register of operand %d", i)
		case operand.Reg.IsSlot() && !form.isTied(i) && (i != 1 || in.Op == mir.Copy || operand.Reg != operands[0].Reg):
			slots++
			if operand.Role&mir.Folds == 0 && in.Op != mir.Copy && (i != 0 || in.Traits&mir.UpdatesMemory == 0) || slots > 1 {
				return fmt.Errorf("cannot take a slot as operand %d", i)
			}
		}
	}
	return nil
}

// sharesWrongly reports whether a result has the register of another, or, if it is early, of a use.
func sharesWrongly(form *form, result int) bool {
	def := form.operands[result]
	for i, other := range form.operands {
		isOwnTie := def.Role&mir.Tied != 0 && int(def.Tie) == i
		if i != result && other.Reg == def.Reg && def.Reg != mir.NoReg && (other.IsDef() || def.Role&mir.Early != 0 && !isOwnTie) {
			return true
		}
	}
	return false
}

func (c *checker) execute(in *mir.Inst, state facts) facts {
	operands, names := c.f.OperandsOf(in), c.namesOf(in)
	if in.Op == mir.Copy {
		to, from := operands[0].Reg, operands[1].Reg
		var moved facts
		for _, old := range state {
			if old.place == from {
				moved = append(moved, fact{to, old.name})
			}
		}
		return append(state.without(func(old fact) bool { return old.place == to }), moved...)
	}
	if in.Traits&mir.Calls != 0 {
		state = state.without(func(old fact) bool { return registerSet(old.place)&c.callerSaved != 0 })
	}
	for i, operand := range operands {
		if !operand.IsDef() || operand.Reg == mir.NoReg {
			continue
		}
		isConstant := names[i].IsVirtual() && c.f.Virtuals[names[i]].Recipe != 0
		state = state.without(func(old fact) bool { return old.place == operand.Reg || old.name == names[i] && !isConstant })
		state = append(state, fact{operand.Reg, names[i]})
	}
	return state
}
