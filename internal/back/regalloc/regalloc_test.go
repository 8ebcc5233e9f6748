package regalloc

import (
	"errors"
	"math/rand/v2"
	"testing"

	"lucc/internal/back/mir"
)

const opaque = mir.FirstTargetOp

// tinyMachine has so few registers that every path of the allocator is taken.
func tinyMachine(count int) *mir.Registers {
	regs := &mir.Registers{CalleeSaved: mir.Physical(count-1).Set() | mir.Physical(count-2).Set()}
	for i := range count {
		regs.Order[mir.General] = append(regs.Order[mir.General], mir.Physical(i))
		regs.Order[mir.Vector] = append(regs.Order[mir.Vector], mir.Physical(32+i))
	}
	return regs
}

// A generator makes functions in which a block's values come from its
// parameters, from itself, and from one earlier block that dominates it.
type generator struct {
	*rand.Rand
	f       *mir.Func
	params  [][]mir.Reg
	visible []mir.Reg
}

func (g *generator) fresh(class mir.Class) mir.Reg { return g.f.NewVirtual(class, 8) }

func (g *generator) pick(class mir.Class) mir.Reg {
	for range 6 {
		if len(g.visible) == 0 {
			break
		}
		back := g.IntN(min(len(g.visible), 1+g.IntN(20)))
		if v := g.visible[len(g.visible)-1-back]; g.f.Virtuals[v].Class == class {
			return v
		}
	}
	return g.f.NewConstant(class, 8, mir.Inst{Op: opaque})
}

func (g *generator) instruction() {
	f, class := g.f, mir.Class(g.IntN(5)/4)
	x, y, result := g.pick(class), g.pick(class), g.fresh(class)
	second := mir.Operand{Reg: y, Role: mir.Folds * mir.Role(g.IntN(2))}
	first, other := mir.Physical(32*int(class)), mir.Physical(32*int(class)+1)
	switch g.IntN(12) {
	case 0:
		f.Append(mir.Inst{Op: opaque, Traits: mir.Commutes | mir.UpdatesMemory, Size: 8}, mir.TiedDef(result, 1), mir.Use(x), second)
	case 1:
		f.Append(mir.Inst{Op: opaque, Traits: mir.UpdatesMemory, Size: 8}, mir.TiedDef(result, 1), mir.Use(x), second)
	case 2:
		f.Append(mir.Inst{Op: opaque, Traits: mir.Commutes | mir.PrefersTie | mir.UpdatesMemory, Size: 8}, mir.Def(result), mir.Use(x), second)
	case 3:
		f.Append(mir.Inst{Op: opaque}, mir.EarlyDef(result), mir.UseAny(x), second)
	case 4:
		f.AppendCopy(first, x)
		f.AppendCopy(other, y)
		f.Append(mir.Inst{Op: opaque, Traits: mir.Calls}, mir.Def(first), mir.Use(first), mir.Use(other), mir.UseAny(g.pick(mir.General)))
		f.AppendCopy(result, first)
	case 5:
		f.AppendCopy(result, x)
	case 6:
		result = f.NewConstant(class, 8, mir.Inst{Op: opaque})
		f.Materialize(result, result)
	case 7:
		extra := g.fresh(class)
		f.Append(mir.Inst{Op: opaque}, mir.TiedDef(result, 2), mir.TiedDef(extra, 3), mir.Use(x), mir.Use(y))
		g.visible = append(g.visible, extra)
	case 8:
		f.AppendCopy(other, y)
		f.Append(mir.Inst{Op: opaque}, mir.TiedDef(result, 1), mir.Use(x), mir.Use(other))
	case 9:
		f.AppendCopy(result, x)
		f.Append(mir.Inst{Op: opaque}, mir.TiedDef(result, 1), mir.Use(result), second)
	case 10:
		f.Append(mir.Inst{Op: opaque}, mir.TiedDef(result, 1), mir.Use(x), mir.Use(y), mir.Use(x), second)
	default:
		f.Append(mir.Inst{Op: opaque}, mir.Def(result), mir.Use(x), mir.Use(mir.NoReg), second)
	}
	g.visible = append(g.visible, result)
}

// randomFunction chains its blocks and adds edges anywhere within, or to the
// start of, a run of four. The first block of a run so dominates all later ones.
func randomFunction(seed uint64) *mir.Func {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), f: &mir.Func{}}
	f := g.f
	f.Reset()
	count := 1 + g.IntN(16)
	g.params = make([][]mir.Reg, count)
	for b := 1; b < count; b++ {
		for range g.IntN(8) {
			g.params[b] = append(g.params[b], g.fresh(mir.Class(g.IntN(5)/4)))
		}
	}
	var dominating []mir.Reg
	for b := range count {
		if b%4 == 1 {
			f.Loops = append(f.Loops, mir.Loop{Parent: uint32(g.IntN(len(f.Loops)))})
		}
		frequency := uint32(1) << g.IntN(16)
		f.StartBlock(mir.Block{Frequency: frequency, Loop: uint32(len(f.Loops) - 1)})
		g.visible = append(append(g.visible[:0], dominating...), g.params[b]...)
		for range g.IntN(12) {
			g.instruction()
		}
		if b%4 == 0 {
			dominating = append(dominating[:0], g.visible...)
		}
		g.terminator(b, count, frequency)
		f.EndBlock()
	}
	return f
}

func (g *generator) terminator(b, count int, frequency uint32) {
	var targets []int
	if b+1 < count {
		targets = append(targets, b+1)
	}
	for range g.IntN(3) {
		if to := b/4*4 + g.IntN(5); to > 0 && to < count {
			targets = append(targets, to)
		}
	}
	if len(targets) == 1 {
		g.f.Append(mir.Inst{Op: mir.Jump})
	} else {
		g.f.Append(mir.Inst{Op: opaque}, mir.Use(g.pick(mir.General)), mir.UseAny(g.pick(mir.General)))
	}
	for _, to := range targets {
		g.f.AddEdge(uint32(to), frequency/uint32(len(targets)))
		for _, param := range g.params[to] {
			g.f.AddEdgeCopy(param, g.pick(g.f.Virtuals[param].Class))
		}
	}
}

func TestRandomFunctionsPassTheChecker(t *testing.T) {
	var a Allocator
	for seed := range uint64(1200) {
		f := randomFunction(seed)
		f.CallsSetjmp = seed%7 == 0
		if err := a.Allocate(f, tinyMachine(4+int(seed%5)), Options{Quick: seed%4 == 0, Check: true}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestCheckerFindsAMissingMove(t *testing.T) {
	var a Allocator
	f := &mir.Func{}
	f.Reset()
	x := f.NewVirtual(mir.General, 8)
	f.StartBlock(mir.Block{Frequency: mir.EntryFrequency})
	f.Append(mir.Inst{Op: opaque}, mir.Def(x))
	f.Append(mir.Inst{Op: opaque, Traits: mir.Calls})
	f.Append(mir.Inst{Op: opaque}, mir.Use(x))
	f.EndBlock()
	regs := tinyMachine(4)
	regs.CalleeSaved = 0
	if err := a.Allocate(f, regs, Options{Check: true}); err != nil {
		t.Fatal(err)
	}
	f.Insts[1] = mir.Inst{Op: mir.Nop} // the store
	if a.checker.check(f, a.usable[mir.General], a.callerSaved) == nil {
		t.Error("the checker accepts a load of a slot that nothing wrote")
	}
}

func TestTooManyOperandsIsAnError(t *testing.T) {
	f := &mir.Func{}
	f.Reset()
	f.StartBlock(mir.Block{Frequency: mir.EntryFrequency})
	var operands []mir.Operand
	for range 5 {
		operands = append(operands, mir.Use(f.NewConstant(mir.General, 8, mir.Inst{Op: opaque})))
	}
	f.Append(mir.Inst{Op: opaque}, operands...)
	f.EndBlock()
	if err := new(Allocator).Allocate(f, tinyMachine(4), Options{}); !errors.Is(err, ErrImpossible) {
		t.Errorf("got %v", err)
	}
}

// A value that crosses only a rare call is saved and restored around that
// call: the hot loop has no moves, and no callee-saved register is spent.
func TestSpillsGoAroundARareCall(t *testing.T) {
	f := &mir.Func{}
	f.Reset()
	f.Loops = append(f.Loops, mir.Loop{})
	start, current, next := f.NewVirtual(mir.General, 8), f.NewVirtual(mir.General, 8), f.NewVirtual(mir.General, 8)
	const entry, loop, rare = 0, 1, 2

	f.StartBlock(mir.Block{Frequency: mir.EntryFrequency})
	f.Append(mir.Inst{Op: opaque}, mir.Def(start))
	f.Append(mir.Inst{Op: mir.Jump})
	f.AddEdge(loop, mir.EntryFrequency)
	f.AddEdgeCopy(current, start)
	f.EndBlock()

	f.StartBlock(mir.Block{Frequency: 10 * mir.EntryFrequency, Loop: 1})
	f.Append(mir.Inst{Op: opaque}, mir.TiedDef(next, 1), mir.Use(current))
	f.Append(mir.Inst{Op: opaque}, mir.Use(next))
	f.AddEdge(loop, 9*mir.EntryFrequency)
	f.AddEdgeCopy(current, next)
	f.AddEdge(rare, 8)
	f.EndBlock()

	f.StartBlock(mir.Block{Frequency: 8, Loop: 1})
	f.Append(mir.Inst{Op: opaque, Traits: mir.Calls})
	f.Append(mir.Inst{Op: mir.Jump})
	f.AddEdge(loop, 8)
	f.AddEdgeCopy(current, next)
	f.EndBlock()

	regs := tinyMachine(6)
	if err := new(Allocator).Allocate(f, regs, Options{Check: true}); err != nil {
		t.Fatal(err)
	}
	for block, want := range map[int]int{entry: 2, loop: 2, rare: 4} {
		if got := len(f.InstsOf(&f.Blocks[block])); got != want {
			t.Errorf("block %d has %d instructions, want %d", block, got, want)
		}
	}
	if len(f.Blocks) != 3 || f.Written&regs.CalleeSaved != 0 {
		t.Errorf("%d blocks, registers %b", len(f.Blocks), f.Written)
	}
}
