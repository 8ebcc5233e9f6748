// Instruction selection: the part that no processor changes.
//
// The function is walked backwards, so every user of a value is selected
// before the value is. An instruction is selected only if it has an effect or
// some user asked for its register. To cover a tree, a rule simply does not ask:
// it reads the inner instruction's operands instead, and if no other user wants
// the inner result, that instruction vanishes. Covering is thus always safe but
// for loads, which must not move past a write.
//
// Conversions that change no bits share their operand's register. Constants
// are recipes that the allocator computes at each use, or ahead of a loop.
//
// Needs: legal IR. Cost: linear; two visits of each instruction.

package back

import (
	"math"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/ir"
)

// Selecting is the part of a Generator that selects instructions.
type Selecting interface {
	// Begin starts a function, whose uses have been counted.
	Begin()
	// Select appends the instructions that compute v, or end its block.
	Select(v ir.Value)
	// SelectEntry appends those that open the function, once all else is selected.
	SelectEntry()
	// Share returns a register that already holds the result of an extension, or else NoReg.
	Share(v ir.Value) mir.Reg
	// Recipe returns the instruction that computes a floating value other than
	// a parameter. If there is none, it appends code and returns the result.
	Recipe(v ir.Value) (recipe mir.Inst, result mir.Reg)
}

// A Selector drives selection, and answers a target's questions about values.
type Selector struct {
	// Root is the instruction being selected.
	Root ir.Value

	f       *ir.Func
	machine *mir.Func
	frame   *Frame
	target  Selecting

	optimize    bool
	order       ir.Order
	loops       analysis.Loops
	frequencies analysis.Frequencies
	blocks      []ir.Block // by machine block
	position    []uint32   // by IR block: its machine block
	values      []valueState
	block       ir.Block // of Root
	hoisting    hoisting
	sharing     sharing
	steps       []ir.Value // those that are sinking
	dynamic     bool
}

type valueState struct {
	reg   mir.Reg // nonzero once a user has asked for it
	epoch uint32  // of an instruction: differs across a write or a block's end
	uses  uint8   // saturates
	usage Usage
	note  uint8
}

// A Usage says how a value is used, apart from being the address of a load or store.
type Usage uint8

// The usages.
const (
	InOffset Usage = 1 << iota // as an operand of PtrAdd
	InPhi
	AsValue // in any other way

	sinking // a step that has yet to find its place
	shared  // the register belongs to another value
)

func (s *Selector) run(f *ir.Func, optimize bool) {
	s.f, s.optimize = f, optimize
	s.order.Compute(f)
	s.blocks = s.order.Blocks
	if optimize {
		s.loops.Compute(f, &s.order)
		s.frequencies.Compute(f, &s.loops)
		s.blocks = s.loops.Order
		s.hoisting.reset(s)
		s.sharing.reset()
	}
	m := s.machine
	m.Reset()
	m.CallsSetjmp = f.Has(ir.CallsSetjmp)
	s.survey()
	s.copyGraph()
	s.target.Begin()

	// Each group of instructions is reversed as it is made, and the whole at the end.
	for i, b := range slices.Backward(s.blocks) {
		m.Blocks[i].End = uint32(len(m.Insts))
		s.selectBlock(b, &m.Blocks[i])
		m.Blocks[i].First = uint32(len(m.Insts))
	}
	s.Root = 0
	s.target.SelectEntry()
	slices.Reverse(m.Insts[m.Blocks[0].First:])
	slices.Reverse(m.Insts)
	total := uint32(len(m.Insts))
	m.Blocks[0].First = total
	for i := range m.Blocks {
		b := &m.Blocks[i]
		b.First, b.End = total-b.First, total-b.End
	}
}

// survey counts the uses of each value and numbers the epochs.
func (s *Selector) survey() {
	f := s.f
	for i := range f.Sig.Params { // so that asking for one later adds no value
		f.Param(i)
	}
	if f.Has(ir.ProtectStack | ir.ProtectStackStrong | ir.ProtectStackAlways) {
		for i := range f.Slots {
			f.SlotAddr(i)
		}
	}
	s.values = dense.Zeroed(s.values, f.NumValues())
	s.position = dense.Zeroed(s.position, f.NumBlocks())
	s.dynamic = false
	values, epoch := s.values, uint32(0)
	for i, b := range s.blocks {
		s.position[b] = uint32(i)
		epoch++
		for v := f.First(b); v != 0; v = f.Next(v) {
			values[v].epoch = epoch
			if s.optimize {
				s.sinkSteps(v)
			}
			op, usage, later := f.Op(v), AsValue, AsValue
			switch op {
			case ir.Load, ir.Store, ir.LifeEnd:
				usage = 0
			case ir.LifeStart:
				usage = 0
				s.frame.noteLifetime(f, v)
			case ir.PtrAdd:
				usage, later = InOffset, InOffset
			case ir.Phi:
				usage, later = InPhi, InPhi
			case ir.Alloca, ir.StackRestore:
				s.dynamic = true
			}
			for _, arg := range f.Args(v) {
				state := &values[arg]
				state.uses = min(state.uses, math.MaxUint8-1) + 1
				state.usage |= usage
				usage = later
			}
			if op >= ir.Load && (f.WritesMemory(v) || op == ir.Call) {
				epoch++ // a load folded past a call would keep its address alive across it
				if op == ir.Call && s.optimize {
					s.hoisting.noteCall(s, b)
				}
			}
		}
	}
}

// copyGraph gives the machine function its blocks, edges and loops.
func (s *Selector) copyGraph() {
	m := s.machine
	for _, b := range s.blocks {
		block := mir.Block{Frequency: mir.EntryFrequency, Source: uint32(b)}
		if s.optimize {
			block.Frequency, block.Loop = machineFrequency(s.frequencies.Block(b)), s.machineLoop(s.loops.Of(b))
		}
		m.StartBlock(block)
		for i, succ := range s.f.Succs(b) {
			frequency := block.Frequency
			if s.optimize {
				frequency = machineFrequency(s.frequencies.Edge(b, i))
			}
			m.AddEdge(s.position[succ.Block], frequency)
		}
		m.EndBlock()
	}
	if s.optimize {
		for l := analysis.Loop(s.loops.Len() - 1); l > 0; l-- {
			m.Loops = append(m.Loops, mir.Loop{Parent: s.machineLoop(s.loops.Parent(l))})
		}
	}
}

func machineFrequency(frequency uint64) uint32 {
	const limit = 1 << 30
	return uint32(min(max(frequency/(analysis.EntryFrequency/mir.EntryFrequency), 1), limit))
}

// machineLoop renumbers a loop, since machine IR lists outer loops first.
func (s *Selector) machineLoop(l analysis.Loop) uint32 {
	if l == 0 {
		return 0
	}
	return uint32(s.loops.Len()) - uint32(l)
}

func (s *Selector) selectBlock(b ir.Block, block *mir.Block) {
	f, m := s.f, s.machine
	s.block, s.Root = b, f.Last(b)
	s.sharing.stretch++
	start := len(m.Insts)
	for i, succ := range f.Succs(b) {
		if s.optimize {
			s.hoisting.materialize(s, succ.Block)
		}
		s.copyPhiOperands(succ, &m.Edges[int(block.FirstEdge)+i])
	}
	for v := s.Root; v != 0; v = f.Prev(v) {
		op := f.Op(v)
		if op == ir.Phi {
			break
		}
		if state := s.values[v]; state.reg != 0 && state.usage&shared == 0 || op >= ir.Load && f.HasEffect(v) {
			s.Root = v
			if op == ir.Call {
				s.sharing.stretch++
			}
			s.target.Select(v)
			if len(m.Insts) > start+1 {
				slices.Reverse(m.Insts[start:])
			}
			if len(s.sharing.due) > 0 {
				s.defineShared()
			}
			start = len(m.Insts)
		}
	}
}

func (s *Selector) copyPhiOperands(succ ir.Edge, edge *mir.Edge) {
	f, m := s.f, s.machine
	edge.FirstCopy = uint32(len(m.Copies))
	for phi := range f.Phis(succ.Block) {
		if s.values[phi].uses > 0 {
			from := s.resolve(f.Arg(phi, int(succ.Index)), false)
			m.Copies = dense.Append(m.Copies, mir.EdgeCopy{To: s.Reg(phi), From: from})
		}
	}
	edge.EndCopy = uint32(len(m.Copies))
}

// Reg returns the register that holds v, and so has v selected. It may append
// instructions, even a call, so ask before filling physical registers.
func (s *Selector) Reg(v ir.Value) mir.Reg {
	if reg := s.values[v].reg; reg != 0 {
		return reg
	}
	return s.resolve(v, true)
}

func (s *Selector) resolve(v ir.Value, mayHoist bool) mir.Reg {
	f := s.f
	v = s.Underlying(v)
	state := &s.values[v]
	if state.reg != 0 {
		return state.reg
	}
	switch op := f.Op(v); {
	case s.isConstant(v):
		return s.constant(v, mayHoist)
	case (op == ir.ZExt || op == ir.SExt) && !s.isConstant(s.Underlying(f.Arg(v, 0))):
		if state.reg = s.target.Share(v); state.reg != 0 {
			state.usage |= shared
			return state.reg
		}
	}
	state.reg = s.NewReg(f.Type(v))
	return state.reg
}

// isConstant reports whether v has a recipe. Its register serves only the user that asked, so no value may share it.
func (s *Selector) isConstant(v ir.Value) bool {
	return s.f.Op(v).IsFloating() && s.f.Op(v) != ir.Param
}

// Underlying looks through the conversions that change no bits of a register.
func (s *Selector) Underlying(v ir.Value) ir.Value {
	for f := s.f; ; v = f.Arg(v, 0) {
		switch f.Op(v) {
		case ir.PtrToInt, ir.IntToPtr, ir.Freeze:
		case ir.Bitcast:
			if ClassOf(f.Type(v)) != ClassOf(f.Type(f.Arg(v, 0))) {
				return v
			}
		case ir.Trunc:
			if f.Type(v).IsVector() {
				return v
			}
		default:
			return v
		}
	}
}

// ClassOf returns the class of the registers that hold a type.
func ClassOf(t ir.Type) mir.Class {
	if t > ir.Ptr {
		return mir.Vector
	}
	return mir.General
}

// registerSize returns how much of a register a type needs. The bits above a
// narrow integer are arbitrary, but a Bool is a whole word of zero or one.
func registerSize(t ir.Type) uint8 {
	if t == ir.Bool {
		return pointerSize
	}
	return uint8(max(t.Size(), 4))
}

// NewReg returns a new virtual register for a type.
func (s *Selector) NewReg(t ir.Type) mir.Reg {
	return s.machine.NewVirtual(ClassOf(t), registerSize(t))
}

// Widen makes a register keep a whole word, for a user that relies on its upper bits.
func (s *Selector) Widen(reg mir.Reg) mir.Reg {
	s.machine.Virtuals[reg].Size = pointerSize
	return reg
}

// homeBase marks a value that lives in a slot, or nowhere, instead of a register.
const homeBase mir.Reg = 1 << 30

// Home returns the slot that holds v, whose type no register can, and so has v selected.
func (s *Selector) Home(v ir.Value) int {
	state := &s.values[v]
	if state.reg == 0 {
		state.reg = homeBase + mir.Reg(s.frame.NewSlot(16, 16))
	}
	return int(state.reg - homeBase)
}

// Require has a tuple selected, on behalf of one of its projections.
func (s *Selector) Require(tuple ir.Value) { s.values[tuple].reg = homeBase }

// IsWanted reports whether a user has asked for v's register or home.
func (s *Selector) IsWanted(v ir.Value) bool { return s.values[v].reg != 0 }

// Uses returns how often v is an operand, or 255 if more often than that.
func (s *Selector) Uses(v ir.Value) int { return int(s.values[v].uses) }

// Usage returns the ways in which v is used.
func (s *Selector) Usage(v ir.Value) Usage { return s.values[v].usage &^ shared }

// Note returns a byte, at first zero, in which the target may remember something about v.
func (s *Selector) Note(v ir.Value) *uint8 { return &s.values[v].note }

// HasDynamicStack reports whether the function moves the stack pointer by itself.
func (s *Selector) HasDynamicStack() bool { return s.dynamic }

// Covers reports whether inner is best done as a part of Root: nothing else
// needs it, it is in the same block and, if it is a load, no write intervenes.
func (s *Selector) Covers(inner ir.Value) bool {
	state, f := &s.values[inner], s.f
	if state.uses != 1 {
		return false
	}
	if f.Op(inner) == ir.Load {
		return state.epoch == s.values[s.Root].epoch && f.Flags(inner).IsPlain()
	}
	return f.Block(inner) == s.block
}

// IsLocal reports whether v is in Root's block, or in one of the few that lead straight to it.
func (s *Selector) IsLocal(v ir.Value) bool {
	const maxSteps = 3
	b := s.block
	for range maxSteps {
		if preds := s.f.Preds(b); b != s.f.Block(v) && len(preds) == 1 {
			b = preds[0].Block
		}
	}
	return b == s.f.Block(v)
}

// IsNear reports whether repeating v at Root would not move it into a loop.
func (s *Selector) IsNear(v ir.Value) bool {
	b := s.f.Block(v)
	return b == s.block || s.optimize && s.loops.Of(b) == s.loops.Of(s.block)
}
