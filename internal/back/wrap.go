// Shrink-wrapping: paths that return early run without a frame.
//
// From the entry, blocks are copied for as long as they need no frame and can
// still reach a return. An edge that leaves this tree gets a block with the
// prologue. Where a copied block has no other predecessor, its original dies.
//
// The allocator gives a callee-saved register to anything that lives across a
// call, also on paths that make none. So within the tree each such register is
// hosted by a caller-saved one, the one that it was copied from or else an idle
// one, and gets its value only after the prologue.
//
// Needs: allocated machine IR. Cost: at most maxWrappedInsts steps.

package back

import (
	"slices"

	"lucc/internal/back/mir"
)

const (
	maxWrappedInsts = 150 // examined
	maxRepeated     = 12  // instructions whose originals stay
	maxPrologueCost = 15  // for all prologues; one costs three, and one for each saved register
	minBareShare    = 16  // one call in this many must return without a frame
)

// A barePath is what is known on one path from the entry.
type barePath struct {
	hosts    [64]uint8  // by register number: the mir.Reg that hosts it, if any
	hosted   mir.RegSet // the registers that have hosts
	taken    mir.RegSet // those that may hold something else than a guest
	repeated bool       // the path has passed a join
}

// A wrapMark says how far the function had grown, so that a failed attempt can be undone.
type wrapMark struct {
	insts, operands, blocks, edges, exits int
	repeated                              int
	bare                                  uint64
}

// A frameExit is an edge out of the tree.
type frameExit struct {
	edge, target uint32
	path         barePath
}

type wrapper struct {
	*Layout
	registers *mir.Registers
	repeated  int
	bare      uint64 // the frequency of returns without a frame
	prologues int    // allowed
	budget    int
	exits     []frameExit
	operands  []mir.Operand
}

func (w *wrapper) mark() wrapMark {
	m := w.m
	return wrapMark{len(m.Insts), len(m.Operands), len(m.Blocks), len(m.Edges), len(w.exits), w.repeated, w.bare}
}

func (w *wrapper) undo(to wrapMark) {
	m := w.m
	m.Insts, m.Operands, m.Blocks, m.Edges = m.Insts[:to.insts], m.Operands[:to.operands], m.Blocks[:to.blocks], m.Edges[:to.edges]
	w.blocks, w.exits, w.repeated, w.bare = w.blocks[:to.blocks], w.exits[:to.exits], to.repeated, to.bare
}

// run wraps the function, in whose entry those registers hold arguments.
func (w *wrapper) run(l *Layout, arguments mir.RegSet) {
	*w = wrapper{Layout: l, registers: l.generator.Registers(), budget: maxWrappedInsts, exits: w.exits[:0], operands: w.operands}
	w.prologues = maxPrologueCost / (3 + (w.m.Written & w.registers.CalleeSaved).Len())
	start := w.mark()
	entry, ok := w.expand(0, barePath{taken: arguments}, mir.EntryFrequency)
	if !ok || len(w.exits) == 0 || w.bare*minBareShare < mir.EntryFrequency {
		w.undo(start)
		return
	}
	for i, exit := range w.exits {
		if j := slices.IndexFunc(w.exits[:i], w.sharesPrologue(exit)); j >= 0 {
			shared := w.m.Edges[w.exits[j].edge].To
			w.m.Blocks[shared].Frequency += w.m.Edges[exit.edge].Frequency
			w.m.Edges[exit.edge].To = shared
		} else {
			w.addPrologue(exit)
		}
	}
	w.m.Blocks[0], l.blocks[0] = w.m.Blocks[entry], l.blocks[entry]
}

// sharesPrologue returns a test for the exits that can use the same prologue as exit.
func (w *wrapper) sharesPrologue(exit frameExit) func(frameExit) bool {
	return func(other frameExit) bool { return other.target == exit.target && other.path.hosts == exit.path.hosts }
}

func (w *wrapper) countPrologues() (n int) {
	for i, exit := range w.exits {
		if !slices.ContainsFunc(w.exits[:i], w.sharesPrologue(exit)) {
			n++
		}
	}
	return n
}

func (w *wrapper) addPrologue(exit frameExit) {
	m := w.m
	frequency := m.Edges[exit.edge].Frequency
	m.Edges[exit.edge].To = uint32(len(m.Blocks))
	m.StartBlock(mir.Block{Frequency: frequency})
	for reg := range exit.path.hosted.All() {
		m.AppendCopy(reg, exit.path.hostOf(reg)).Size = pointerSize
	}
	m.Append(mir.Inst{Op: mir.Jump})
	m.AddEdge(exit.target, frequency)
	m.EndBlock()
	w.blocks = append(w.blocks, layoutBlock{rank: w.blocks[exit.target].rank, prologue: true, framed: true})
}

// expand copies block b and as much after it as can do without a frame. It
// fails if that does not include a return.
func (w *wrapper) expand(b uint32, path barePath, frequency uint32) (copied uint32, ok bool) {
	m, start := w.m, w.mark()
	block := m.Blocks[b]
	if path.repeated = path.repeated || w.blocks[b].entries > 1; path.repeated {
		w.repeated += int(block.End - block.First)
	}
	copied = uint32(len(m.Blocks))
	m.StartBlock(mir.Block{Frequency: frequency, Source: block.Source})
	if block.Loop != 0 || w.repeated > maxRepeated || !w.copyInsts(&block, &path) {
		w.undo(start)
		return 0, false
	}
	for _, edge := range m.SuccsOf(&block) {
		m.AddEdge(edge.To, uint32(max(uint64(edge.Frequency)*uint64(frequency)/uint64(block.Frequency), 1)))
	}
	m.EndBlock()
	w.blocks = append(w.blocks, layoutBlock{rank: w.blocks[b].rank})
	if w.facts(b)&Returns != 0 {
		w.bare += uint64(frequency)
	}
	for i, end := m.Blocks[copied].FirstEdge, m.Blocks[copied].EndEdge; i < end; i++ {
		if next, ok := w.expand(m.Edges[i].To, path, m.Edges[i].Frequency); ok {
			m.Edges[i].To = next
		} else {
			w.exits = append(w.exits, frameExit{edge: i, target: m.Edges[i].To, path: path})
		}
	}
	if w.bare == start.bare || w.countPrologues() > w.prologues {
		w.undo(start)
		return 0, false
	}
	return copied, true
}

func (w *wrapper) copyInsts(block *mir.Block, path *barePath) bool {
	m := w.m
	for i := block.First; i < block.End; i++ {
		in := m.Insts[i]
		if w.budget--; w.budget < 0 || w.generator.Describe(&in)&(NeedsFrame|Unique|Dispatches) != 0 {
			return false
		}
		if !IsIdle(m, &in) && !w.copyInst(in, path) {
			return false
		}
	}
	return true
}

func (p *barePath) hostOf(reg mir.Reg) mir.Reg {
	if reg.IsPhysical() && p.hosted.Has(reg) {
		return mir.Reg(p.hosts[reg.Number()])
	}
	return reg
}

func (p *barePath) host(guest, host mir.Reg) {
	p.hosts[guest.Number()] = uint8(host)
	p.hosted |= guest.Set()
}

func (w *wrapper) isSaved(reg mir.Reg) bool {
	return reg.IsPhysical() && w.registers.CalleeSaved.Has(reg)
}

// copyInst appends an instruction with hosts in place of callee-saved registers.
func (w *wrapper) copyInst(in mir.Inst, path *barePath) bool {
	original := w.m.OperandsOf(&in)
	operands := append(w.operands[:0], original...)
	w.operands = operands
	for _, operand := range original {
		if reg := operand.Reg; reg.IsSlot() || reg.IsPhysical() && w.m.Reserved.Has(reg) {
			return false
		} else if reg != mir.NoReg {
			path.taken |= reg.Set()
		}
	}
	if in.Op == mir.Copy && w.isSaved(original[0].Reg) && path.taken.Has(path.hostOf(original[1].Reg)) {
		path.host(original[0].Reg, path.hostOf(original[1].Reg))
		return !w.isSaved(path.hostOf(original[0].Reg))
	}
	// Whatever is written must host nothing, apart from the very register that is written.
	for _, operand := range original {
		if operand.IsDef() && operand.Reg != mir.NoReg && !w.vacate(operand, path) {
			return false
		}
	}
	for i := range operands {
		if operands[i].Reg = path.hostOf(operands[i].Reg); w.isSaved(operands[i].Reg) {
			return false
		}
	}
	w.m.Append(in, operands...)
	return true
}

// vacate makes room for a result.
func (w *wrapper) vacate(result mir.Operand, path *barePath) bool {
	if w.isSaved(result.Reg) {
		old := path.hostOf(result.Reg)
		return !path.taken.Has(old) || w.rehost(result.Reg, path)
	}
	for guest := range path.hosted.All() {
		if path.hostOf(guest) == result.Reg && !w.rehost(guest, path) {
			return false
		}
	}
	return true
}

// rehost moves a guest to a register of its own.
func (w *wrapper) rehost(guest mir.Reg, path *barePath) bool {
	busy := path.taken | w.registers.CalleeSaved
	for other := range path.hosted.All() {
		busy |= path.hostOf(other).Set()
	}
	for _, idle := range slices.Backward(w.registers.Order[mir.General]) {
		if !busy.Has(idle) {
			if path.hosted.Has(guest) {
				w.m.AppendCopy(idle, path.hostOf(guest)).Size = pointerSize
			}
			path.host(guest, idle)
			return true
		}
	}
	return false
}
