package flow_test

import (
	"testing"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/opt"
	"lucc/internal/opt/flow"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

var passes = map[string]func(*ir.Func, *flow.Scratch) bool{
	"constants":      flow.Constants,
	"ranges":         flow.Ranges,
	"thread-jumps":   flow.ThreadJumps,
	"tail-recursion": flow.TailRecursion,
	"tail-calls":     flow.TailCalls,
	"tidy": func(f *ir.Func, s *flow.Scratch) bool {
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
			scratch := &flow.Scratch{Scratch: &opt.Scratch{Module: m, Target: abi.Target{}, Gate: new(diag.Gate)}}
			for _, sym := range m.Symbols {
				if sym.Body != nil {
					pass(sym.Body, scratch)
				}
			}
		}
	})
}
