package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"lucc/internal/analysis"
	"lucc/internal/filetest"
	"lucc/internal/fold"
	"lucc/ir"
)

// TestLoopsAndFrequencies lists each block with its loop and how often it runs.
func TestLoopsAndFrequencies(t *testing.T) {
	filetest.Each(t, "testdata/loops/*.txt", func(t *testing.T, test *filetest.Test) {
		for _, sym := range test.Module(t).Symbols {
			if sym.Body != nil {
				test.Expect(t, "want "+sym.Name, describeBlocks(sym.Body))
			}
		}
	})
}

func findLoops(f *ir.Func) *analysis.Loops {
	var order ir.Order
	order.Compute(f)
	loops := new(analysis.Loops)
	loops.Compute(f, &order)
	return loops
}

func describeBlocks(f *ir.Func) string {
	loops := findLoops(f)
	var frequencies analysis.Frequencies
	frequencies.Compute(f, loops)
	var text strings.Builder
	for _, b := range loops.Order {
		fmt.Fprintf(&text, "b%d runs %.3f", b-ir.Entry, float64(frequencies.Block(b))/analysis.EntryFrequency)
		if l := loops.Of(b); l != 0 {
			fmt.Fprintf(&text, " in b%d at depth %d", loops.Header(l)-ir.Entry, loops.Depth(l))
		}
		if loops.IsIrreducible(loops.Of(b)) {
			text.WriteString(" irreducible")
		}
		if frequencies.IsCold(b) {
			text.WriteString(" cold")
		}
		text.WriteString("\n")
	}
	return text.String()
}

// TestCountsAgreeWithRunning checks both forms of the trip count on loops of 8 bits.
func TestCountsAgreeWithRunning(t *testing.T) {
	edges := []int64{-128, -127, -3, -1, 0, 1, 7, 126, 127}
	counted := 0
	for _, op := range comparisons {
		for _, step := range []int64{-3, -1, 1, 2} {
			for _, start := range edges {
				for _, limit := range edges {
					if checkCount(t, op, start, step, limit) {
						counted++
					}
				}
			}
		}
	}
	if counted < 1000 {
		t.Errorf("only %d loops were counted", counted)
	}
}

func checkCount(t *testing.T, op ir.Op, start, step, limit int64) (counted bool) {
	t.Helper()
	f := ir.NewFunc(nil, &ir.Signature{})
	b, body, exit := f.AtEnd(ir.Entry), f.NewBlock(), f.NewBlock()
	b.Jump(body)
	b.MoveTo(body)
	phi := f.NewPhi(body, ir.I8, f.Int(ir.I8, start))
	next := b.Binary(ir.Add, 0, phi, f.Int(ir.I8, step))
	b.Branch(b.Compare(op, next, f.Int(ir.I8, limit)), body, exit)
	f.AddArg(phi, next)
	b.MoveTo(exit)
	cycle, _ := findLoops(f).Cycle(f, 1)
	count, counted := cycle.Count()
	if !counted {
		return false
	}

	want := int64(0)
	for x := ir.I8.Wrap(start + step); holds(op, x, limit) && want <= 256; x = ir.I8.Wrap(x + step) {
		want++
	}
	emitted := count.EmitRepeats(&b)
	for v := range f.Insts(exit) {
		if f.Op(v) == ir.Select {
			chosen, _ := f.Const(f.Arg(v, 0))
			f.Replace(v, f.Arg(v, 2+int(chosen)))
		} else {
			f.Replace(v, fold.Inst(f, v))
		}
	}
	if got, _ := count.Repeats(f); int64(got) != want || !f.IsConst(f.Resolve(emitted), want) {
		t.Errorf("from %d by %d while %s %d: counted %d, want %d", start, step, op, limit, got, want)
	}
	return true
}
