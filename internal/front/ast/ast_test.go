package ast

import (
	"slices"
	"testing"
	"unsafe"

	"lucc/internal/front/lex"
)

func TestNodeSizes(t *testing.T) {
	got := [...]uintptr{unsafe.Sizeof(ExprNode{}), unsafe.Sizeof(StmtNode{}), unsafe.Sizeof(DeclNode{}), unsafe.Sizeof(typeNode{})}
	if want := [...]uintptr{20, 20, 40, 32}; got != want {
		t.Errorf("sizes are %v, want %v", got, want)
	}
}

func TestPoolKeepsListsOfAnyLength(t *testing.T) {
	var p pool[Expr]
	var handles []uint32
	lengths := []int{0, 1, chunkSize - 3, 1, chunkSize - 1, 3 * chunkSize, 2}
	for i, n := range lengths {
		handles = append(handles, p.add(slices.Repeat([]Expr{Expr(i)}, n)))
	}
	for i, n := range lengths {
		if !slices.Equal(p.at(handles[i]), slices.Repeat([]Expr{Expr(i)}, n)) {
			t.Errorf("list %d of length %d came back changed", i, n)
		}
	}
}

func TestTypedefsAreCanonicallyTransparent(t *testing.T) {
	u := NewUnit(Model{PointerSize: 8, LongSize: 8, LongDouble: Binary128}, lex.NewNames(lex.Options{}))
	d, _ := u.NewDecl(DeclTypedef, u.Names.Intern("name"), Int.With(Const), 0)
	name := u.NewSugared(Int.With(Const), Sugar{Typedef: d})
	derive := func(t Type, length int64) Type {
		return u.PointerTo(u.FuncOf(Void, []Type{u.PointerTo(u.ArrayOf(t, length))}, Variadic))
	}
	for length := range int64(2000) { // enough to make the intern table grow
		if u.Canonical(derive(name, length)) != derive(Int.With(Const), length) {
			t.Fatalf("two spellings of %s differ", u.TypeString(derive(name, length)))
		}
	}
	if got, want := u.TypeString(derive(name, 3)), "void (*)(name (*)[3], ...)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
