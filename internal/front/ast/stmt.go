// Statements.
//
// Labels are statements of their own, with no operand, so a run of cases is a
// flat list. An else-if chain may be of any length along Else: walk it with a
// loop.

package ast

import "lucc/internal/source"

// A Stmt names a statement. Zero is the empty statement.
type Stmt uint32

// A StmtKind classifies a statement.
type StmtKind uint8

// The kinds of statement. A condition has any scalar type, and is compared
// with zero.
const (
	StmtEmpty StmtKind = iota
	// StmtBlock runs Unit.Children in a scope that closes at End.
	StmtBlock
	// StmtExpr evaluates X and drops its value, which may be void.
	StmtExpr
	// StmtDecl reaches the declaration of the local Decl. An automatic variable
	// is allocated if it is a VLA, initialized if it has an Init, and then its
	// cleanup is armed. A static one needs nothing, and is here for debuggers.
	StmtDecl
	// StmtIf runs Body if X holds, and otherwise Else.
	StmtIf
	// StmtLoop is while and for: it tests X (zero is true), runs Body, and then
	// evaluates Step (if not zero). A for's first clause is a statement before
	// it, in a block around both.
	StmtLoop
	// StmtDo runs Body and then tests X.
	StmtDo
	// StmtSwitch jumps into Body by the promoted integer X; see Unit.Switch.
	StmtSwitch
	// StmtLabel places Label: a name, a case or a default.
	StmtLabel
	// StmtGoto jumps to Label.
	StmtGoto
	// StmtGotoIndirect jumps to the pointer X, which is a label with AddressTaken.
	StmtGotoIndirect
	StmtBreak
	StmtContinue
	// StmtReturn returns X, which has the result type, or zero: a function with
	// a result may still return none. In a void function X is only evaluated.
	StmtReturn
	// StmtAsm is inline assembly; see Unit.Asm.
	StmtAsm
)

// StmtFlags are facts about a statement.
type StmtFlags uint8

// The flags.
const (
	// HasLabel marks a statement that can be entered in the middle: it is or
	// contains a named label, or a case of a switch outside it. One without can
	// be dropped when control does not reach its start.
	HasLabel StmtFlags = 1 << iota
)

// A StmtNode is 20 bytes and holds no pointers.
type StmtNode struct {
	Kind  StmtKind
	Flags StmtFlags
	// Unroll is the count of a "#pragma GCC unroll" before a loop: 1 forbids
	// unrolling, and zero means that there was none.
	Unroll uint16
	Pos    source.Pos
	X      Expr
	Body   Stmt
	Aux    uint32 // read through the accessors
}

// Stmt returns the node of s.
func (u *Unit) Stmt(s Stmt) *StmtNode { return u.stmts.at(uint32(s)) }

// Else returns the else branch of a StmtIf.
func (n *StmtNode) Else() Stmt { return Stmt(n.Aux) }

// Step returns the third clause of a StmtLoop.
func (n *StmtNode) Step() Expr { return Expr(n.Aux) }

// Decl returns the variable of a StmtDecl.
func (n *StmtNode) Decl() Decl { return Decl(n.Aux) }

// Label returns the label of a StmtLabel or StmtGoto.
func (n *StmtNode) Label() Label { return Label(n.Aux) }

// End returns the position of a StmtBlock's closing brace.
func (n *StmtNode) End() source.Pos { return source.Pos(n.Body) }

// Children returns the statements of a StmtBlock, none of which is zero.
func (u *Unit) Children(n *StmtNode) []Stmt { return u.stmtLists.at(n.Aux) }

// Switch returns the cases of a StmtSwitch.
func (u *Unit) Switch(n *StmtNode) *Switch { return u.switches[n.Aux] }

// Asm returns the parts of a StmtAsm.
func (u *Unit) Asm(n *StmtNode) *Asm { return u.asms[n.Aux] }

// A Label is an index into the Labels of its function, from 1.
type Label uint32

// A LabelInfo describes a label.
type LabelInfo struct {
	Name Name // zero for a case or default
	Pos  source.Pos
	// Guard is the innermost variable in scope at the label that is a VLA or has
	// a cleanup, or zero. A goto must undo all that are inside it. No jump
	// enters the scope of a VLA.
	Guard        Decl
	AddressTaken bool
	Used         bool
	Defined      bool
	Cold, Hot    bool
	// FallenInto says that the program means to fall into this case.
	FallenInto bool
}

// A Switch holds the labels of a switch statement.
type Switch struct {
	// Cases are disjoint, and sorted in the order of the operand's type.
	Cases   []Case
	Default Label // zero if there is none
}

// A Case is a range of values, usually of one. They are extended to 64 bits by
// the sign of the operand's type. An operand is never wider: the checker maps
// a wider one to the number of its case.
type Case struct {
	Low, High int64
	Label     Label
}

// An Asm is an asm statement. Its operands are numbered outputs first, then
// inputs, then labels. Constraints are the target's to check.
type Asm struct {
	Template string
	// Outputs are modifiable lvalues, with constraints that start with = or +.
	Outputs []AsmOperand
	// Inputs are values. One that was written as an lvalue is a Load or a Decay
	// of it, so that a memory constraint can take that node's X.
	Inputs   []AsmOperand
	Clobbers []string
	Labels   []AsmLabel
	// Basic says that there was no colon, so that % is not special.
	Basic bool
	// Volatile is set also when implied: by goto, or by having no outputs.
	Volatile, Inline, Goto bool
}

// An AsmOperand is [Name] "Constraint" (X).
type AsmOperand struct {
	Name       string
	Constraint string
	X          Expr
	Pos        source.Pos
}

// An AsmLabel is a target of an asm goto.
type AsmLabel struct {
	Name  string
	Label Label
}

// NewStmt adds a node.
func (u *Unit) NewStmt(node StmtNode) Stmt {
	s, n := u.stmts.add()
	*n = node
	return Stmt(s)
}

// NewBlock adds a block with a copy of children.
func (u *Unit) NewBlock(pos, end source.Pos, flags StmtFlags, children []Stmt) Stmt {
	return u.NewStmt(StmtNode{Kind: StmtBlock, Flags: flags, Pos: pos, Body: Stmt(end), Aux: u.stmtLists.add(children)})
}

// AddSwitch keeps s, and returns the Aux of its statement.
func (u *Unit) AddSwitch(s *Switch) uint32 { return appendIndex(&u.switches, s) }

// AddAsm keeps a, and returns the Aux of its statement.
func (u *Unit) AddAsm(a *Asm) uint32 { return appendIndex(&u.asms, a) }
