// Package mir is the machine IR: a target's instructions over virtual registers.
//
// Instructions lie in one array, block after block, each block ending in its
// terminator, which names targets by their index among its successors. There
// are no phis: an edge carries copies, all made at once. A virtual register
// usually has one definition, but may have several.
//
// Allocation replaces every virtual register, turns the copies of edges into
// instructions, and appends a block for each edge that it had to split.
package mir

import "lucc/internal/dense"

// EntryFrequency is how often the entry block runs; other frequencies are relative to it.
const EntryFrequency = 1 << 10

// A Func is a function in machine IR. Its storage is reused.
type Func struct {
	Insts    []Inst
	Operands []Operand
	Blocks   []Block // the entry first; at best in reverse postorder, with each loop together
	Edges    []Edge  // by source block
	Copies   []EdgeCopy
	Virtuals []Virtual // by Reg; those below FirstVirtual are unused
	Loops    []Loop    // outer before inner; the first stands for the whole function

	// Recipes are instructions that compute constants. Operand 0 is the result
	// and no other is virtual. The first is unused.
	Recipes []Inst

	Reserved    RegSet // not to be allocated, such as the frame pointer when one is needed
	CallsSetjmp bool

	// The allocator fills in these two.
	SpillSizes []uint8 // a slot is aligned to its size
	Written    RegSet  // the allocatable registers that it or an operand uses
}

// A Block is a basic block.
type Block struct {
	First, End         uint32 // in Insts
	FirstEdge, EndEdge uint32 // its successors, in Edges
	Frequency          uint32
	Loop               uint32 // the innermost, in Loops
	Source             uint32 // for the selector; zero in a block that the allocator added
}

// An Edge is a control-flow edge.
type Edge struct {
	From, To           uint32 // in Blocks
	Frequency          uint32
	FirstCopy, EndCopy uint32 // in Copies
}

// An EdgeCopy gives a virtual register its value as control takes an edge.
type EdgeCopy struct{ To, From Reg }

// A Loop is a node of the loop tree.
type Loop struct{ Parent uint32 }

// Reset empties the function.
func (f *Func) Reset() {
	f.Insts, f.Operands, f.Blocks = f.Insts[:0], f.Operands[:0], f.Blocks[:0]
	f.Edges, f.Copies, f.SpillSizes = f.Edges[:0], f.Copies[:0], f.SpillSizes[:0]
	f.Virtuals = dense.Zeroed(f.Virtuals, int(FirstVirtual))
	f.Loops = append(f.Loops[:0], Loop{})
	f.Recipes = append(f.Recipes[:0], Inst{})
	f.Reserved, f.Written, f.CallsSetjmp = 0, 0, false
}

// NewVirtual returns a new virtual register.
func (f *Func) NewVirtual(class Class, size uint8) Reg {
	f.Virtuals = dense.Append(f.Virtuals, Virtual{Class: class, Size: size})
	return Reg(len(f.Virtuals) - 1)
}

// NewConstant returns a virtual register that recipe computes. If no instruction
// defines it, it is computed wherever it is used, which suits the source of an
// edge's copy. If Materialize defines it, ahead of a loop, it stays in a register
// as long as there is room.
func (f *Func) NewConstant(class Class, size uint8, recipe Inst) Reg {
	reg := f.NewVirtual(class, size)
	f.Virtuals[reg].Recipe = uint32(len(f.Recipes))
	f.Recipes = dense.Append(f.Recipes, recipe)
	f.SetOperands(&f.Recipes[len(f.Recipes)-1], Def(reg))
	return reg
}

// Materialize appends the recipe of a constant, with result as its operand.
func (f *Func) Materialize(constant, result Reg) *Inst {
	return f.Append(f.Recipes[f.Virtuals[constant].Recipe], Def(result))
}

// Append adds an instruction with those operands. The result is valid until the next one is added.
func (f *Func) Append(in Inst, operands ...Operand) *Inst {
	f.Insts = dense.Append(f.Insts, in)
	added := &f.Insts[len(f.Insts)-1]
	f.SetOperands(added, operands...)
	return added
}

// AppendCopy adds a Copy.
func (f *Func) AppendCopy(to, from Reg) *Inst { return f.Append(Inst{Op: Copy}, Def(to), UseAny(from)) }

// SetOperands gives an instruction new operands.
func (f *Func) SetOperands(in *Inst, operands ...Operand) {
	in.first, in.count = uint32(len(f.Operands)), uint8(len(operands))
	for _, operand := range operands {
		f.Operands = dense.Append(f.Operands, operand)
	}
}

// OperandsOf returns the operands of an instruction, in f's own storage.
func (f *Func) OperandsOf(in *Inst) []Operand {
	return f.Operands[in.first : in.first+uint32(in.count)]
}

// StartBlock begins the next block. Its instructions and edges follow, then EndBlock.
func (f *Func) StartBlock(block Block) {
	block.First, block.FirstEdge = uint32(len(f.Insts)), uint32(len(f.Edges))
	f.Blocks = dense.Append(f.Blocks, block)
}

// AddEdge adds a successor to the current block.
func (f *Func) AddEdge(to, frequency uint32) {
	copies := uint32(len(f.Copies))
	from := uint32(len(f.Blocks) - 1)
	f.Edges = dense.Append(f.Edges, Edge{From: from, To: to, Frequency: frequency, FirstCopy: copies, EndCopy: copies})
}

// AddEdgeCopy adds a copy between virtual registers to the latest edge.
// Every edge into a block must define the same registers.
func (f *Func) AddEdgeCopy(to, from Reg) {
	f.Copies = dense.Append(f.Copies, EdgeCopy{To: to, From: from})
	f.Edges[len(f.Edges)-1].EndCopy++
}

// EndBlock ends the current block, which has at least its terminator.
func (f *Func) EndBlock() {
	block := &f.Blocks[len(f.Blocks)-1]
	block.End, block.EndEdge = uint32(len(f.Insts)), uint32(len(f.Edges))
}

// InstsOf returns the instructions of a block.
func (f *Func) InstsOf(b *Block) []Inst { return f.Insts[b.First:b.End] }

// SuccsOf returns the edges out of a block.
func (f *Func) SuccsOf(b *Block) []Edge { return f.Edges[b.FirstEdge:b.EndEdge] }

// CopiesOf returns the copies of an edge.
func (f *Func) CopiesOf(e *Edge) []EdgeCopy { return f.Copies[e.FirstCopy:e.EndCopy] }
