// Package ast holds a checked translation unit: its types, declarations,
// expressions and statements.
//
// Everything is a 32-bit handle into a table of the [Unit], and zero means
// none. The tables are chunked and hold no pointers, so a node never moves
// and the collector never scans one.
//
// The tree leaves nothing to work out: conversions are nodes, records are laid
// out, initializers are offsets and values, redeclarations are merged, and the
// sizes of variable-length arrays are assignments to hidden variables. A unit
// that was checked without errors contains no invalid node.
//
// Methods named New, Add or Release, and those that make types, write to the
// unit and belong to the checker. All others only read, and may be called from
// many goroutines once checking has finished.
package ast

import (
	"math/big"

	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A Name is an interned identifier. Zero is the absence of a name.
type Name = lex.Ident

// A Unit is one translation unit.
type Unit struct {
	Model Model
	Names *lex.Names

	// Globals lists every function and every variable of static or thread
	// storage that is defined here or is an alias, in the order of definition.
	// Static locals and compound literals at file scope are among them.
	// Entities that are only declared are reached through their uses.
	Globals []Decl
	// FileAsm lists the asm declarations at file scope, in order.
	FileAsm []FileAsm

	typeTable

	exprs     table[ExprNode]
	stmts     table[StmtNode]
	decls     table[DeclNode]
	exprLists pool[Expr]
	stmtLists pool[Stmt]

	functions []*Function
	attrs     []*Attrs
	strings   [][]byte
	bigInts   []*big.Int
	bigFloats []FloatBits
	inits     []*InitList
	data      []*Data
	switches  []*Switch
	asms      []*Asm
}

// A FileAsm is assembly text at file scope.
type FileAsm struct {
	Pos  source.Pos
	Text string
}

// NewUnit returns a unit that holds only the predeclared types.
func NewUnit(model Model, names *lex.Names) *Unit {
	u := &Unit{Model: model, Names: names}
	u.exprs.add()
	u.stmts.add()
	u.decls.add()
	u.functions = []*Function{nil}
	u.attrs = []*Attrs{{}}
	u.data = []*Data{nil}
	u.predeclareTypes()
	return u
}

// Spelling returns the text of a name, or "" for none.
func (u *Unit) Spelling(n Name) string {
	if n == 0 {
		return ""
	}
	return u.Names.Name(n)
}

// A Mark records how many expressions exist.
type Mark struct{ exprs uint32 }

// Mark returns a point to which Release can return.
func (u *Unit) Mark() Mark { return Mark{u.exprs.len} }

// Release discards the expressions made since m, to which nothing may refer.
func (u *Unit) Release(m Mark) { u.exprs.len = m.exprs }

// appendIndex appends v to *list and returns where it went.
func appendIndex[T any](list *[]T, v T) uint32 {
	*list = append(*list, v)
	return uint32(len(*list) - 1)
}
