package ir

import (
	"reflect"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"lucc/internal/testenv"
)

func TestInstIsSmallAndHoldsNoPointers(t *testing.T) {
	if size := unsafe.Sizeof(inst{}); size != 40 {
		t.Errorf("an inst has %d bytes", size)
	}
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch kind := typ.Kind(); {
		case kind == reflect.Struct:
			for field := range typ.Fields() {
				check(field.Type)
			}
		case kind == reflect.Array:
			check(typ.Elem())
		case kind > reflect.Uint64:
			t.Errorf("an inst holds a %s", typ)
		}
	}
	check(reflect.TypeFor[inst]())
}

func TestConstantsAreInterned(t *testing.T) {
	f := NewFunc(NewSymbol("f", Function, External), &Signature{})
	values := map[int64]Value{}
	for range 2 {
		for x := range int64(1000) {
			v := f.Int(I64, x<<28)
			if old := values[x]; old != 0 && old != v || !f.IsConst(v, x<<28) {
				t.Fatalf("constant %d changed", x)
			}
			values[x] = v
		}
	}
	if f.Int(I8, 255) != f.Int(I8, -1) || f.Int(I8, 1) == f.Int(I16, 1) {
		t.Error("a constant is its type and its wrapped bits")
	}
}

func TestCompactKeepsTheFunction(t *testing.T) {
	var cloner Cloner
	for _, sym := range mustParse(t, sample(t)).Symbols {
		if sym.Body == nil {
			continue
		}
		var compact Func
		cloner.Compact(sym.Body, &compact)
		if err := Verify(&compact); err != nil {
			t.Error(err)
		}
		if compact.String() != sym.Body.String() {
			t.Errorf("got\n%s", &compact)
		}
	}
}

// randomCFG returns blocks that each switch to a few others.
func randomCFG(t *rapid.T) *Func {
	f := NewFunc(NewSymbol("f", Function, External), &Signature{})
	count := rapid.IntRange(2, 14).Draw(t, "blocks")
	for range count - 1 {
		f.NewBlock()
	}
	target := rapid.Map(rapid.IntRange(2, count), func(i int) Block { return Block(i) })
	for b := range f.Blocks() {
		build := f.AtEnd(b)
		build.Switch(f.Int(I32, 0), nil, rapid.SliceOfN(target, 1, 3).Draw(t, "successors")...)
	}
	return f
}

func reachableAvoiding(f *Func, avoided Block) map[Block]bool {
	seen := map[Block]bool{}
	var visit func(Block)
	visit = func(b Block) {
		if b != avoided && !seen[b] {
			seen[b] = true
			for _, succ := range f.Succs(b) {
				visit(succ.Block)
			}
		}
	}
	visit(Entry)
	return seen
}

func TestDominatorsMeetTheirDefinition(t *testing.T) {
	var dom Dominators
	testenv.Check(t, func(t *rapid.T) {
		f := randomCFG(t)
		dom.Compute(f)
		for _, a := range dom.Blocks {
			without := reachableAvoiding(f, a)
			for _, b := range dom.Blocks {
				if dom.Dominates(a, b) == without[b] {
					t.Fatalf("Dominates(%d, %d) is wrong in\n%s", a, b, f)
				}
			}
		}
	})
}

func TestCFGEditsKeepEdgesPaired(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		f := randomCFG(t)
		for range 8 {
			b := Block(rapid.IntRange(1, f.NumBlocks()-1).Draw(t, "block"))
			i := rapid.IntRange(0, len(f.Succs(b))-1).Draw(t, "successor")
			switch rapid.IntRange(0, 3).Draw(t, "edit") {
			case 0:
				f.SplitEdge(b, i)
			case 1:
				f.JumpTo(b, i)
			case 2:
				f.Redirect(b, i, 2)
			case 3:
				build := f.AtEnd(b)
				build.Jump(f.SplitBefore(f.Last(b)))
			}
			if err := Verify(f); err != nil {
				t.Fatal(err)
			}
		}
	})
}
