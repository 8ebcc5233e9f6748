package opt_test

import (
	"testing"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/opt"
	"lucc/ir"
)

var passes = map[string]opt.Pass{
	"promote":   opt.Promote,
	"simplify":  opt.Simplify,
	"dead-code": opt.DeadCode,
	"clean-cfg": opt.CleanCFG,
	"queries":   opt.ResolveQueries,
	"minimal":   opt.Minimal,
}

func TestPasses(t *testing.T) {
	filetest.Run(t, "testdata/*.txt", func(name string) filetest.Pass {
		pass := passes[name]
		if pass == nil {
			return nil
		}
		return func(_ *testing.T, m *ir.Module) {
			scratch := &opt.Scratch{Module: m, Gate: new(diag.Gate)}
			for _, sym := range m.Symbols {
				if sym.Body != nil {
					pass(sym.Body, scratch)
				}
			}
		}
	})
}
