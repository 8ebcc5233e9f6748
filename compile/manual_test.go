package compile_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/source"
	"lucc/internal/target/amd64/abi"
)

// TestManualExamples keeps docs/optimizations.md true, and shows the effect of every switch.
func TestManualExamples(t *testing.T) {
	manual, err := os.ReadFile("../docs/optimizations.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(string(manual), "### `-f")
	declarations := codeBlock(sections[0])
	for _, flag := range compile.Flags() {
		t.Run(flag.Name, func(t *testing.T) {
			i := slices.IndexFunc(sections, func(text string) bool { return strings.HasPrefix(text, flag.Name+"`") })
			if i < 0 {
				t.Fatal("the manual has no section for this switch")
			}
			before, after, hasAfter := strings.Cut(codeBlock(sections[i]), "// becomes\n")
			code := func(text string, on bool) string {
				return assembly(t, declarations+text, compile.Switch{Name: flag.Name, On: on})
			}
			got := code(before, true)
			if want := code(after, flag.IsOn(&compile.Options{Level: compile.O2})); hasAfter && got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if got == code(before, false) {
				t.Error("the switch makes no difference to its example")
			}
		})
	}
}

func codeBlock(text string) string {
	_, code, _ := strings.Cut(text, "```c\n")
	code, _, _ = strings.Cut(code, "```")
	return code
}

// assembly returns the instructions of a program at -O2, without the numbers of labels.
func assembly(t *testing.T, text string, change compile.Switch) string {
	t.Helper()
	sink := diag.NewSink(new(source.Table), diag.Policy{})
	preprocessor := pp.New(pp.Config{Lang: lex.Options{Std: lex.C17, GNU: true}, Path: "example.c", Text: []byte(text)}, sink)
	unit, err := cc.Check(preprocessor, &cc.Options{Target: abi.Target{}, Optimize: true})
	if err != nil {
		t.Fatal(err)
	}
	m, err := unit.Lower("example.c")
	if err != nil {
		t.Fatal(err)
	}
	result, err := compile.Module(m, &compile.Options{Level: compile.O2, Assembly: true, Verify: true, Switches: []compile.Switch{change}})
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`(?m)^\s*\..*\n|\.L\w+`).ReplaceAllString(string(result.Text), "")
}
