// Package regalloc assigns registers, for every target.
//
// Each instruction has two points: one where it reads, one where it writes.
// A variable is a virtual register together with those coalesced into it, and
// it is live over some segments of points. The allocator keeps, for each
// point, the set of registers that are taken. One pass over a variable's
// segments therefore finds every register that could hold it.
//
// Variables are placed once each, the most valuable first, and nothing is
// ever evicted. What makes that safe is demand: an operand that is still
// unplaced keeps one register free at its instruction. If its variable ends
// up in memory, the rewriter loads it into that register.
//
// A variable that fits in no one register is split. Its life is cut into
// pieces at blocks and uses; a minimum cut, weighted by frequency, says which
// pieces are better off in memory; and the others are joined into clusters,
// hottest edge first, for as long as one register suits a whole cluster. That
// single mechanism spills around cold calls, keeps a value in a register just
// within a loop, and leaves an interpreter's state in place across its cases.
//
// The steps, a file each:
//
//	mentions   where each variable is read and written; what is fixed
//	liveness   segments, by walking up from the uses
//	coalesce   join the two sides of copies and ties
//	assign     priorities, hints and the choice of register
//	crowding   loops that idle values should stay out of
//	split      pieces and clusters, with mincut
//	slots      shared spill slots
//	rewrite    operands, loads and stores, with moves for parallel copies
//	check      proves the result right, symbolically
//
// Cost: linear in the total length of the live ranges. Liveness has a budget,
// past which variables simply live in memory, and cuts are then approximate.
package regalloc

import (
	"errors"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

// Options choose between speed and quality.
type Options struct {
	// Quick keeps values in registers only within a block, and never splits.
	Quick bool
	// Check verifies the result.
	Check bool
}

// ErrImpossible reports an instruction that needs more registers than there are.
var ErrImpossible = errors.New("an instruction needs more registers than are available")

// An Allocator holds storage that is reused from one function to the next.
type Allocator struct {
	f       *mir.Func
	regs    *mir.Registers
	options Options

	usable      [mir.NumClasses]mir.RegSet
	callerSaved mir.RegSet

	variables []variable // by virtual register
	mentions  []mention
	segments  []segment
	insts     []occupancy // by instruction
	preds     predecessors
	jumps     dense.Set[uint32] // the blocks that end in one
	budget    int               // steps left for liveness and minimum cuts

	liveness  liveness
	queue     []uint64 // sort keys
	affinity  []affinity
	crowding  crowding
	splitter  splitter
	placed    []placement
	slots     slotTable
	transfers []transfer
	rewriter  rewriter
	checker   checker
}

// A variable is a virtual register and all that were coalesced into it.
type variable struct {
	leader   mir.Reg // itself, unless it was coalesced into another
	mentions uint32  // the first in Allocator.mentions; zero if none
	segments span    // empty if it is to live in memory throughout
	placed   span    // in Allocator.placed, if it was split

	home       mir.Reg // its register, if it has one throughout
	slot       mir.Reg
	defined    bool
	inMemory   bool // for some of its life
	storeAtDef bool // the slot is always current, so leaving a register is free
}

// A span is part of one of the allocator's arrays, with room to grow.
type span struct{ first, len, cap uint32 }

// What a step costs, each time that it runs. A copy between registers is 1.
const (
	loadCost      = 4
	storeCost     = 3
	foldedCost    = 2 // of reading a slot as an operand
	recomputeCost = 2
	jumpCost      = 2 // of the block that splits a critical edge
)

// weight scales the cost of a step that runs that often. Even one that never runs takes room.
func weight(frequency uint32) int64 { return int64(frequency) + mir.EntryFrequency/32 }

// Allocate replaces the virtual registers of f.
func (a *Allocator) Allocate(f *mir.Func, regs *mir.Registers, options Options) error {
	a.begin(f, regs, options)
	if options.Check {
		a.checker.remember(f)
	}
	a.findMentions()
	a.findSegments()
	// After longjmp, a slot must still hold what it did at setjmp, on a path that the CFG lacks.
	if !options.Quick && !f.CallsSetjmp && a.coalesce() {
		a.findMentions()
	}
	a.assign()
	a.assignSlots()
	if err := a.rewrite(); err != nil {
		return err
	}
	if options.Check {
		return a.checker.check(f, a.usable[mir.General]|a.usable[mir.Vector], a.callerSaved)
	}
	return nil
}

func (a *Allocator) begin(f *mir.Func, regs *mir.Registers, options Options) {
	a.f, a.regs, a.options = f, regs, options
	for class, order := range regs.Order {
		a.usable[class] = 0
		for _, reg := range order {
			a.usable[class] |= reg.Set() &^ f.Reserved
		}
	}
	a.callerSaved = (a.usable[mir.General] | a.usable[mir.Vector]) &^ regs.CalleeSaved
	a.variables = dense.Sized(a.variables, len(f.Virtuals))
	for i := range a.variables {
		a.variables[i] = variable{leader: mir.Reg(i)}
	}
	a.segments, a.placed, a.transfers = a.segments[:0], a.placed[:0], a.transfers[:0]
	a.budget = 200_000 + 400*len(f.Insts)
	a.preds.compute(f)
	a.jumps.Reset(len(f.Blocks))
	for b, block := range f.Blocks {
		if f.Insts[block.End-1].Op == mir.Jump {
			a.jumps.Add(uint32(b))
		}
	}
	a.splitter.begin(f)
}

func (a *Allocator) isConstant(v mir.Reg) bool { return a.f.Virtuals[v].Recipe != 0 }

// predecessors lists the edges into each block.
type predecessors struct {
	first []uint32 // by block, and one more
	edges []uint32
}

func (p *predecessors) compute(f *mir.Func) {
	p.first = dense.Zeroed(p.first, len(f.Blocks)+1)
	p.edges = dense.Sized(p.edges, len(f.Edges))
	for i := range f.Edges {
		p.first[f.Edges[i].To]++
	}
	for b := range f.Blocks {
		p.first[b+1] += p.first[b]
	}
	for i, edge := range slices.Backward(f.Edges) {
		first := &p.first[edge.To]
		*first--
		p.edges[*first] = uint32(i)
	}
}

func (p *predecessors) of(block uint32) []uint32 { return p.edges[p.first[block]:p.first[block+1]] }
