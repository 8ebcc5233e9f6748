// Moving parallel loops into a function that threads can run.
//
// The function around a loop stores what the loop needs in a context, and has
// the runtime call outlined(context, first, end, share) for each share of the
// iterations. It then enters the old loop with the counter at its end and the
// totals summed, so all that follows stays as it was; and it enters from the
// start if the checks fail. All loops of a function share one outlined
// function, and the first cell of the context says which to run.
//
// Cost: linear.

package loop

import (
	"math"
	"slices"

	"lucc/ir"
)

// cellSize is the room for one value in a context.
const cellSize = 16

// The parameters of an outlined function.
const (
	contextParam = iota
	firstParam
	endParam
	shareParam
)

func cell(index int) ir.Access {
	return ir.Access{Offset: int32(index * cellSize), Flags: ir.Aligned(cellSize)}
}

// totalCell returns the cell for the first share's part of a total. Those of the other shares follow.
func (p *parallelLoop) totalCell(i int) int { return 1 + len(p.inputs) + i*p.Threads }

// isShared reports whether v means the same in any function and thread.
func isShared(f *ir.Func, v ir.Value) bool {
	sym := f.Symbol(v)
	return f.Op(v) <= ir.Poison || sym != nil && sym.TLS == ir.NotThreadLocal
}

// baseOf returns the pointer that v is some offsets from.
func baseOf(f *ir.Func, v ir.Value) ir.Value {
	for steps := 0; f.Op(v) == ir.PtrAdd && steps < maxSlopeDepth; steps++ {
		v = f.Arg(v, 0)
	}
	return v
}

// findInputs lists the values from outside. An address within a variable is
// computed again, since a static may be known to have no pointers to it.
func (p *parallelLoop) findInputs() bool {
	f := p.f
	hasUnexposed := slices.ContainsFunc(slices.Collect(f.Symbols()), func(sym *ir.Symbol) bool { return sym.Has(ir.Unexposed) })
	ok := true
	var need func(v ir.Value)
	need = func(v ir.Value) {
		switch base := baseOf(f, v); {
		case !p.IsInvariant(v) || isShared(f, v) || slices.Contains(p.inputs, v):
		case base != v && isShared(f, base):
			need(f.Arg(v, 0))
			need(f.Arg(v, 1))
		default:
			op := f.Op(base)
			mayExpose := hasUnexposed && f.Type(v) == ir.Ptr && op != ir.Param && op != ir.SlotAddr && op != ir.Load && op != ir.Call
			ok, p.inputs = ok && !mayExpose && f.Type(v).Size() <= cellSize, append(p.inputs, v)
		}
	}
	for v := range p.insts {
		for _, arg := range f.Args(v) {
			need(arg)
		}
	}
	return ok
}

func (s *Scratch) outline(loops []*parallelLoop) {
	f, g := s.f, new(ir.Func)
	g.CopyFrom(f)
	word := ir.Parameter{Type: ir.I64}
	g.Sym = ir.NewSymbol(f.Sym.Name+".parallel", ir.Function, ir.Internal)
	g.Sym.Pos, g.Sig = f.Sym.Pos, &ir.Signature{Params: []ir.Parameter{{Type: ir.Ptr}, word, word, word}}
	g.Labels, g.Owned = nil, nil // f defines them
	for v := range g.Insts(ir.Entry) {
		g.Remove(v)
	}
	g.ClearSuccs(ir.Entry)
	var cases []ir.Case
	starts := make([]ir.Block, len(loops))
	for i, p := range loops {
		if starts[i] = p.detach(g); i > 0 {
			cases = append(cases, ir.Case{Low: int64(i), High: int64(i), Succ: i})
		}
	}
	at := g.AtEnd(ir.Entry)
	at.Switch(at.Load(ir.I64, g.Param(contextParam), cell(0)), cases, starts...)
	s.Outlined = new(ir.Func)
	s.cloner.Compact(g, s.Outlined)
	for i, p := range loops {
		p.dispatch(i, g.Sym)
	}
}

// detach makes the loop in g, a copy of its function, run one share and return. It returns the block that starts it.
func (p *parallelLoop) detach(g *ir.Func) ir.Block {
	f := p.f
	at := g.AtEnd(g.NewBlock())
	at.Loc = p.at.Loc
	var fetch func(v ir.Value) ir.Value
	fetched := map[ir.Value]ir.Value{}
	for i, v := range p.inputs {
		if t := f.Type(v); t == ir.Bool {
			fetched[v] = at.Compare(ir.Ne, at.Load(ir.I8, g.Param(contextParam), cell(1+i)), g.Int(ir.I8, 0))
		} else {
			fetched[v] = at.Load(t, g.Param(contextParam), cell(1+i))
		}
	}
	fetch = func(v ir.Value) ir.Value {
		if !p.IsInvariant(v) || isShared(f, v) {
			return v
		}
		if fetched[v] == 0 {
			fetched[v] = at.Binary(ir.PtrAdd, f.Flags(v), fetch(f.Arg(v, 0)), fetch(f.Arg(v, 1)))
		}
		return fetched[v]
	}
	for v := range p.insts {
		for i, arg := range f.Args(v) {
			if f.Op(v) != ir.Phi || f.Block(v) != p.Header {
				g.SetArg(v, i, fetch(arg))
			}
		}
	}
	start := fetch(p.counter.Start)
	counterAt := func(param int) ir.Value {
		return at.Binary(ir.Add, 0, start, at.Resize(ir.ZExt, g.Type(start), g.Param(param)))
	}
	g.AddArg(p.counter.Phi, counterAt(firstParam))
	end, op := counterAt(endParam), p.op
	if op == ir.SLe {
		op = ir.SLt
	}
	test := g.Before(g.Last(p.Header))
	g.SetArg(test.Before, 0, test.Compare(op, p.counter.Phi, end))

	done := g.AtEnd(g.NewBlock())
	done.Loc = at.Loc
	g.Redirect(p.Header, 1, done.Block)
	share := done.Binary(ir.PtrAdd, 0, g.Param(contextParam), done.Binary(ir.Mul, 0, g.Param(shareParam), g.Int(ir.I64, cellSize)))
	for i, t := range p.totals {
		g.AddArg(t.phi, t.neutral(g, fetch(f.Arg(t.phi, p.Entry))))
		for _, step := range t.steps {
			g.SetFlags(step, g.Flags(step)&ir.FastMath) // a part of a sum may overflow where the whole does not
		}
		done.Store(share, t.phi, cell(p.totalCell(i)))
	}
	done.Ret()
	at.Jump(p.Header)
	return at.Block
}

// neutral returns what a share can start from without changing the total.
func (t *total) neutral(f *ir.Func, initial ir.Value) ir.Value {
	switch typ := f.Type(t.phi); t.op {
	case ir.Add, ir.Xor, ir.Or:
		return f.Int(typ, 0)
	case ir.Mul:
		return f.Int(typ, 1)
	case ir.FAdd:
		return f.Float(typ, math.Copysign(0, -1))
	case ir.FMul:
		return f.Float(typ, 1)
	}
	return initial
}

// dispatch puts the checks ahead of the loop, and the call of the runtime if they pass.
func (p *parallelLoop) dispatch(number int, outlined *ir.Symbol) {
	f, at := p.f, &p.at
	entry := f.Preds(p.Header)[p.Entry]
	head := f.SplitEdge(entry.Block, int(entry.Index))
	join, run := f.SplitEdge(head, 0), f.NewBlock()
	f.Redirect(head, 0, at.Block)

	start, end := p.counter.Start, p.fixed(p.limit)
	runs := at.Compare(p.op, start, end)
	if p.op == ir.SLe {
		end = at.Binary(ir.Add, 0, end, p.counter.Step)
	}
	trips := at.Resize(ir.ZExt, ir.I64, at.Binary(ir.Sub, 0, end, start))
	pays := at.Compare(ir.UGe, trips, f.Int(ir.I64, p.minTrips()))
	at.Branch(at.Binary(ir.And, 0, at.Binary(ir.And, 0, runs, pays), p.safe), run, join)

	at.MoveTo(run)
	context := f.NewSlot(ir.Slot{Size: int64(p.totalCell(len(p.totals)) * cellSize), Align: cellSize, Loc: at.Loc})
	at.Store(context, f.Int(ir.I64, int64(number)), cell(0))
	for i, v := range p.inputs {
		if f.Type(v) == ir.Bool {
			v = at.Convert(ir.ZExt, ir.I8, v)
		}
		at.Store(context, v, cell(1+i))
	}
	signature := &ir.Signature{Params: []ir.Parameter{{Type: ir.Ptr}, {Type: ir.Ptr}, {Type: ir.I64}, {Type: ir.I64}}}
	at.Call(signature, 0, f.Addr(p.Module.Library("__lucc_parallel")), f.Addr(outlined), context, trips, f.Int(ir.I64, int64(p.Threads)))
	resume := func(phi, reached ir.Value) {
		f.SetArg(phi, p.Entry, f.NewPhi(join, f.Type(phi), f.Arg(phi, p.Entry), reached))
	}
	resume(p.counter.Phi, end)
	for i, t := range p.totals {
		sum := f.Arg(t.phi, p.Entry)
		for share := range p.Threads {
			sum = at.Binary(t.op, 0, sum, at.Load(f.Type(sum), context, cell(p.totalCell(i)+share)))
		}
		resume(t.phi, sum)
	}
	at.Jump(join)
}
