package lower_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"lucc/cc"
	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/source"
	"lucc/internal/target/amd64/abi"
	"lucc/ir"
)

// TestLowering lowers the section "in.c" of each file, with the comment's
// "options:", and compares the module or the errors with the section "want".
func TestLowering(t *testing.T) {
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		var options cc.Options
		for _, option := range test.Setting("options") {
			switch option {
			case "optimize":
				options.Optimize = true
			case "wrapv":
				options.Wrapv = true
			case "no-strict-aliasing":
				options.NoStrictAliasing = true
			case "pic":
				options.Relocation = cc.PIC
			case "zero-init":
				options.AutoInit = cc.ZeroInit
			default:
				t.Fatalf("unknown option %q", option)
			}
		}
		m, errors := lower(t, test.Text(t, "in.c"), options)
		if m == nil {
			test.Expect(t, "want", errors)
			return
		}
		test.Expect(t, "want", m.String())
	})
}

// TestLongChains checks that the depth of recursion does not follow the input.
func TestLongChains(t *testing.T) {
	const length = 50_000
	for name, body := range map[string]string{
		"sum":     "return x" + strings.Repeat(" + x", length) + ";",
		"and":     "return x" + strings.Repeat(" && x", length) + ";",
		"comma":   "return x++" + strings.Repeat(", x++", length) + ";",
		"else-if": strings.Repeat("if (x--) return 1; else ", length) + "return 0;",
	} {
		t.Run(name, func(t *testing.T) {
			defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
			if m, errors := lower(t, "int f(int x) {"+body+"}", cc.Options{}); m == nil {
				t.Fatal(errors)
			}
		})
	}
}

// lower returns the verified module for a text, or else its errors.
func lower(t *testing.T, text string, options cc.Options) (*ir.Module, string) {
	t.Helper()
	options.Target = abi.Target{}
	sink := diag.NewSink(new(source.Table), diag.Policy{Silent: true})
	config := pp.Config{Lang: lex.Options{Std: lex.C17, GNU: true}, Path: "in.c", Text: []byte(text)}
	if unit, err := cc.Check(pp.New(config, sink), &options); err == nil {
		if m, err := unit.Lower("in.c"); err == nil {
			if err := m.Verify(); err != nil {
				t.Fatal(err)
			}
			return m, ""
		}
	}
	var errors strings.Builder
	for _, d := range sink.Diagnostics() {
		fmt.Fprintf(&errors, "%s: %s\n", sink.Files.Location(d.Pos), d.Message)
	}
	return nil, errors.String()
}
