package loop_test

import (
	"testing"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/opt"
	"lucc/internal/opt/loop"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

var passes = map[string]func(*ir.Func, *loop.Scratch) bool{
	"rotate":         loop.Rotate,
	"hoist":          loop.Hoist,
	"promote":        loop.Promote,
	"unroll-fully":   loop.UnrollFully,
	"unroll":         loop.Unroll,
	"unswitch":       loop.Unswitch,
	"idioms":         loop.Idioms,
	"delete":         loop.Delete,
	"vectorize":      loop.Vectorize,
	"straight":       loop.VectorizeStraight,
	"inductions":     loop.Inductions,
	"exit-tests":     loop.ExitTests,
	"delay-counters": loop.DelayCounters,
	"tidy": func(f *ir.Func, s *loop.Scratch) bool {
		for _, pass := range []opt.Pass{opt.Simplify, opt.DeadCode, opt.CleanCFG} {
			pass(f, s.Scratch)
		}
		return true
	},
}

func TestPasses(t *testing.T) {
	filetest.Run(t, "testdata/*.txt", func(name string) filetest.Pass {
		pass := passes[name]
		if pass == nil {
			return nil
		}
		return func(_ *testing.T, m *ir.Module) {
			scratch := &loop.Scratch{Scratch: &opt.Scratch{Module: m, Target: abi.Target{}, Gate: new(diag.Gate)}, UnrolledSize: 80}
			for _, sym := range m.Symbols {
				if sym.Body != nil {
					pass(sym.Body, scratch)
				}
			}
		}
	})
}
