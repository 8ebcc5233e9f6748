package opt_test

import (
	"testing"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/opt"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

var passes = map[string]opt.Pass{
	"promote":       opt.Promote,
	"simplify":      opt.Simplify,
	"dead-code":     opt.DeadCode,
	"clean-cfg":     opt.CleanCFG,
	"queries":       opt.ResolveQueries,
	"minimal":       opt.Minimal,
	"expand":        opt.Expand,
	"dead-stores":   opt.DeadStores,
	"if-convert":    opt.IfConvert,
	"switch-tables": opt.SwitchTables,
	"partial":       opt.PartialRedundancy,
	"merge":         opt.MergeAccesses,
	"sink":          opt.Sink,
}

func newScratch(m *ir.Module) *opt.Scratch {
	return &opt.Scratch{Module: m, Target: abi.Target{}, Gate: new(diag.Gate)}
}

func TestPasses(t *testing.T) {
	filetest.Run(t, "testdata/*.txt", func(name string) filetest.Pass {
		pass := passes[name]
		if pass == nil {
			return nil
		}
		return func(_ *testing.T, m *ir.Module) {
			scratch := newScratch(m)
			for _, sym := range m.Symbols {
				if sym.Body != nil {
					pass(sym.Body, scratch)
				}
			}
		}
	})
}
