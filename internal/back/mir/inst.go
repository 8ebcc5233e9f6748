package mir

import "lucc/ir"

// An Op is a machine operation. A target numbers its own from FirstTargetOp.
type Op uint16

// The operations that all targets share.
const (
	// Nop does nothing and is not emitted.
	Nop Op = iota
	// Copy defines operand 0 as operand 1, of the same class. After
	// allocation either of them, but not both, may be a spill slot, and Size
	// is the number of bytes.
	Copy
	// Jump goes to successor 0.
	Jump

	FirstTargetOp
)

// Traits tell the allocator about an instruction.
type Traits uint8

// The traits.
const (
	// Calls marks an instruction that destroys every register that is not callee-saved.
	Calls Traits = 1 << iota
	// Commutes lets the allocator exchange operands 1 and 2, the only uses,
	// of which 1 is tied to operand 0.
	Commutes
	// PrefersTie marks an instruction that is shorter if operand 0 gets the
	// register of operand 1 (or of 2, if it commutes), but has a form for any.
	PrefersTie
	// UpdatesMemory says that operands 0 and 1, if they would both be one
	// spill slot of at most Size bytes, may name that slot. On a recipe, it says
	// that the result may be a slot, of which it writes eight bytes.
	UpdatesMemory
)

// An Inst is a machine instruction, or a few that must stay together: the
// allocator may put code that changes the condition flags between any two, so
// a comparison and its user are one Inst.
//
// The allocator reads Op, Traits and the operands. The other fields are the target's.
type Inst struct {
	Op     Op
	Traits Traits
	count  uint8
	first  uint32 // in Func.Operands

	Size, Cond, Scale, Mode uint8
	Disp                    int32
	Ref, Aux                uint32
	Imm                     int64
	Loc                     ir.Loc
}

// OperandRange returns where the instruction's operands lie in Func.Operands.
func (in *Inst) OperandRange() (first, end uint32) { return in.first, in.first + uint32(in.count) }

// Bare returns the instruction without its position and the place of its operands, for comparing.
func (in *Inst) Bare() Inst {
	bare := *in
	bare.first, bare.Loc = 0, ir.Loc{}
	return bare
}

// An Operand is a register that an instruction reads or writes.
//
// A register that must be a particular one is named as such, with a Copy
// before or after. Such a physical register is live only within one block:
// from its definition, or else from the start of the block, to its last use.
type Operand struct {
	Reg  Reg // NoReg is skipped, so operands can keep fixed positions
	Role Role
	Tie  uint8 // for a Tied definition: the index of the use
}

// A Role says how an instruction treats an operand. The zero Role is a plain use.
type Role uint8

// The roles, which combine.
const (
	// Defines marks a result. It may get the register of a use that ends here.
	Defines Role = 1 << iota
	// Early marks a result, or a temporary, that shares no register with a use.
	Early
	// Tied marks a result that replaces operand Tie in its register. The
	// allocator adds a Copy if that operand lives on.
	Tied
	// Folds marks a use that may be a spill slot instead. At most one operand
	// of an instruction becomes one; put the likeliest last.
	Folds
)

// Use returns an operand that is read.
func Use(r Reg) Operand { return Operand{Reg: r} }

// UseAny returns an operand that is read from a register or a spill slot.
func UseAny(r Reg) Operand { return Operand{Reg: r, Role: Folds} }

// Def returns an operand that is written after all uses are read.
func Def(r Reg) Operand { return Operand{Reg: r, Role: Defines} }

// EarlyDef returns an operand that is written while uses are still needed.
func EarlyDef(r Reg) Operand { return Operand{Reg: r, Role: Defines | Early} }

// TiedDef returns an operand that is written in place of the use at that index.
func TiedDef(r Reg, use int) Operand { return Operand{Reg: r, Role: Defines | Tied, Tie: uint8(use)} }

// IsDef reports whether the operand is written.
func (o Operand) IsDef() bool { return o.Role&Defines != 0 }
