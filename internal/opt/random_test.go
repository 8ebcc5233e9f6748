// Random functions must do the same after the passes as before.
//
// The functions are rich in what other generators make rarely: accesses of
// mixed widths, overlapping copies, pointers that may or may not alias, bytes
// moved one at a time, chains of tests and switches that pick constants.

package opt_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"lucc/internal/interp"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

var functions = flag.Uint64("functions", 400, "how many random functions to check")

var pipeline = []string{
	"promote", "simplify", "dead-code", "clean-cfg", "switch-tables", "if-convert", "clean-cfg", "partial",
	"merge", "expand", "simplify", "dead-stores", "dead-code", "clean-cfg", "sink",
}

func TestRandomFunctions(t *testing.T) {
	for seed := range *functions {
		random := rand.New(rand.NewPCG(seed, 0))
		original, f := randomFunction(random), new(ir.Func)
		f.CopyFrom(original)
		order := slices.Clone(pipeline)
		if seed%2 == 1 { // every pass must accept any function
			random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
		scratch := newScratch(nil)
		for _, name := range order {
			passes[name](f, scratch)
			if err := ir.Verify(f); err != nil {
				t.Fatalf("seed %d, after %s: %v", seed, name, err)
			}
		}
		for range 6 {
			args := []interp.Value{interp.Int(int64(random.IntN(12))), interp.Int(int64(random.Uint64()))}
			want, err := interp.New(1e6).Call(original, args...)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if got, err := interp.New(1e6).Call(f, args...); err != nil || got[0].Poison || got[0].Low != want[0].Low {
				t.Fatalf("seed %d, passes %v:\n%v\nbecame\n%v\nand on %v gives %v (%v), not %v", seed, order, original, f, args, got, err, want)
			}
		}
	}
}

const regionSize = 24

type generator struct {
	ir.Builder
	*rand.Rand
	regions   []ir.Value // each points to regionSize bytes
	variables []ir.Value // slots that hold an I64
}

func randomFunction(random *rand.Rand) *ir.Func {
	sig := &ir.Signature{Params: []ir.Parameter{{Type: ir.I64}, {Type: ir.I64}}, Results: []ir.Type{ir.I64}}
	f := ir.NewFunc(ir.NewSymbol("f", ir.Function, ir.External), sig)
	f.Features = abi.Target{}.BaseFeatures()
	g := &generator{Builder: f.AtEnd(ir.Entry), Rand: random}
	global := ir.NewSymbol("g", ir.Variable, ir.Internal)
	global.Size, global.Data = 2*regionSize, &ir.Data{Runs: []ir.Run{{Bytes: []byte("any bytes will do, if they are not all alike")}}}
	g.regions = append(g.regions, f.Addr(global), g.Binary(ir.PtrAdd, 0, f.Addr(global), f.Param(0)))
	for i := range 3 {
		slot, variable := f.NewSlot(ir.Slot{Size: regionSize, Align: 8}), f.NewSlot(ir.Slot{Size: 8, Align: 8})
		g.Emit(ir.Fill, ir.Void, 0, slot, f.Int(ir.I8, int64(i)), f.Int(ir.I64, regionSize))
		g.Store(variable, f.Param(i%2), ir.Access{})
		g.regions, g.variables = append(g.regions, slot), append(g.variables, variable)
	}
	if g.IntN(4) == 0 {
		g.regions = append(g.regions, g.Select(g.test(f.Param(0)), g.regions[2], g.regions[g.IntN(4)]))
	}
	for range 1 + g.IntN(8) {
		g.statement(2)
	}
	sum := g.variable()
	for _, region := range g.regions[:2+g.IntN(len(g.regions)-1)] {
		for offset := int32(0); offset < regionSize; offset += 8 {
			sum = g.Binary(ir.Add, 0, g.withConst(ir.Mul, sum, 31), g.Load(ir.I64, region, ir.Access{Offset: offset}))
		}
	}
	g.Ret(sum)
	return f
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) withConst(op ir.Op, x ir.Value, c int64) ir.Value {
	return g.Binary(op, 0, x, g.Func.Int(g.Func.Type(x), c))
}

func (g *generator) integer() ir.Type { return oneOf(g, ir.I8, ir.I16, ir.I32, ir.I64) }

func (g *generator) variable() ir.Value { return g.Load(ir.I64, oneOf(g, g.variables...), ir.Access{}) }

func (g *generator) assign(x ir.Value) {
	g.Store(oneOf(g, g.variables...), g.Resize(ir.SExt, ir.I64, x), ir.Access{})
}

// address returns a pointer to size bytes; mostly one of a few, so that accesses meet.
func (g *generator) address(size int64) ir.Value {
	region := oneOf(g, g.regions...)
	if g.IntN(12) == 0 && size <= 8 {
		region = g.Binary(ir.PtrAdd, 0, region, g.withConst(ir.And, g.variable(), 7))
	}
	return g.Offset(region, min(oneOf(g, 0, 0, 8, 4, g.Int64N(9)), regionSize-size))
}

func (g *generator) value(t ir.Type, depth int) ir.Value {
	switch choice := g.IntN(10); {
	case choice == 0:
		return g.Func.Int(t, oneOf(g, 0, 1, -1, g.Int64N(300), g.Int64()))
	case choice <= 2:
		return g.Load(t, g.address(t.Size()), ir.Access{})
	case choice <= 4 || depth == 0:
		return g.Resize(ir.ZExt, t, g.variable())
	case choice == 5:
		return g.Resize(oneOf(g, ir.ZExt, ir.SExt), t, g.value(g.integer(), depth-1))
	case choice == 6:
		return g.withConst(oneOf(g, ir.Shl, ir.LShr, ir.AShr, ir.SDiv, ir.URem, ir.And), g.value(t, depth-1), 1+g.Int64N(int64(t.Bits()-1)))
	case choice == 7:
		return g.Convert(ir.ZExt, t, g.test(g.value(t, depth-1)))
	}
	return g.Binary(oneOf(g, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor), 0, g.value(t, depth-1), g.value(t, depth-1))
}

func (g *generator) test(x ir.Value) ir.Value {
	switch g.IntN(8) {
	case 0:
		x = g.withConst(ir.And, g.withConst(ir.LShr, x, g.Int64N(3)), 1+g.Int64N(8))
		return g.Compare(oneOf(g, ir.Eq, ir.Ne), x, g.Func.Int(g.Func.Type(x), g.Int64N(3)))
	case 1:
		return g.Compare(ir.Eq+ir.Op(g.IntN(10)), x, g.Resize(ir.ZExt, g.Func.Type(x), g.variable()))
	}
	return g.Compare(oneOf(g, ir.Eq, ir.Eq+ir.Op(g.IntN(10))), x, g.Func.Int(g.Func.Type(x), g.Int64N(12)))
}

func (g *generator) statement(depth int) {
	f, t := g.Func, g.integer()
	size := oneOf(g, 1+g.Int64N(16), 8, 16, regionSize)
	switch g.IntN(8 + 6*min(depth, 1)) {
	case 0, 1:
		g.assign(g.value(t, 2))
	case 2, 3:
		g.Store(g.address(t.Size()), g.value(t, 1), ir.Access{})
	case 4:
		g.Emit(ir.Move, ir.Void, 0, g.address(size), g.address(size), f.Int(ir.I64, size))
	case 5:
		g.Emit(ir.Fill, ir.Void, 0, g.address(size), g.value(ir.I8, 0), f.Int(ir.I64, size))
	case 6:
		t = oneOf(g, ir.F32, ir.F64, ir.Ptr)
		g.Store(g.address(t.Size()), g.Load(t, g.address(t.Size()), ir.Access{}), ir.Access{})
	case 7:
		g.bytewise(t)
	case 8:
		g.loop(depth)
	case 9:
		g.choice()
	default:
		g.branches(depth)
	}
}

// bytewise stores or loads an integer a byte at a time, in either order.
func (g *generator) bytewise(t ir.Type) {
	addr, stores, flip := g.address(t.Size()), g.IntN(2) == 0, oneOf(g, 0, t.Size()-1)
	x, sum := g.value(t, 0), g.Func.Int(t, 0)
	for i := range t.Size() {
		if access := (ir.Access{Offset: int32(i ^ flip)}); stores {
			g.Store(addr, g.Resize(ir.ZExt, ir.I8, g.withConst(oneOf(g, ir.LShr, ir.AShr), x, 8*i)), access)
		} else {
			sum = g.Binary(oneOf(g, ir.Or, ir.Add), 0, sum, g.withConst(ir.Shl, g.Resize(ir.ZExt, t, g.Load(ir.I8, addr, access)), 8*i))
		}
		if g.IntN(16) == 0 {
			g.statement(0)
		}
	}
	g.assign(sum)
}

func (g *generator) branches(depth int) {
	f, x := g.Func, g.value(g.integer(), 0)
	taken, join := f.NewBlock(), f.NewBlock()
	for range oneOf(g, 1, 1, 2, 4) {
		next := f.NewBlock()
		if g.Branch(g.test(x), taken, next); g.IntN(4) == 0 {
			f.SwapSuccs(g.Block)
		}
		g.MoveTo(next)
	}
	for _, b := range []ir.Block{g.Block, taken} {
		g.MoveTo(b)
		for range g.IntN(3) {
			g.statement(depth - 1)
		}
		g.Jump(join)
	}
	g.MoveTo(join)
}

func (g *generator) loop(depth int) {
	f := g.Func
	counter, body, done := f.NewSlot(ir.Slot{Size: 8, Align: 8}), f.NewBlock(), f.NewBlock()
	g.Store(counter, f.Int(ir.I64, 3), ir.Access{})
	g.Jump(body)
	g.MoveTo(body)
	for range 1 + g.IntN(3) {
		g.statement(depth - 1)
	}
	left := g.withConst(ir.Add, g.Load(ir.I64, counter, ir.Access{}), -1)
	g.Store(counter, left, ir.Access{})
	g.Branch(g.Compare(ir.Ne, left, f.Int(ir.I64, 0)), body, done)
	g.MoveTo(done)
}

func (g *generator) choice() {
	f := g.Func
	x, variable, join := g.value(g.integer(), 0), oneOf(g, g.variables...), f.NewBlock()
	succs := []ir.Block{f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()}
	var cases []ir.Case
	for low := int64(-2); low < 8; low += 1 + g.Int64N(2) {
		cases = append(cases, ir.Case{Low: low, High: low, Succ: 1 + len(cases)%3})
	}
	g.Switch(x, cases, succs...)
	for _, b := range succs {
		g.MoveTo(b)
		g.Store(variable, f.Int(ir.I64, oneOf[int64](g, 1, 2, -300, 1<<40)), ir.Access{})
		g.Jump(join)
	}
	g.MoveTo(join)
}
