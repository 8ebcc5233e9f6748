package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/compile"
	"lucc/internal/driver"
	"lucc/internal/interp"
)

// A generator writes programs that end: loops count, and a function calls only earlier ones.
type generator struct {
	*rand.Rand
	functions int
}

func (g *generator) pick(choices string) string {
	words := strings.Fields(choices)
	return words[g.IntN(len(words))]
}

func (g *generator) expression(depth int) string {
	switch n := g.IntN(12); {
	case depth == 0 && n < 8:
		return g.pick("a b c")
	case depth == 0:
		return g.pick("0 1 -1 2 7 10 64 -1000 4294967296 9223372036854775807 (-9223372036854775807-1)")
	case n == 0 && g.functions > 0:
		return fmt.Sprintf("f%d(%s, %s)", g.IntN(g.functions), g.expression(depth-1), g.expression(0))
	}
	return fmt.Sprintf("(%s %s %s)", g.expression(g.IntN(depth)), g.pick("+ + - - * * / % == != < >"), g.expression(g.IntN(depth)))
}

func (g *generator) block(depth int) string {
	var text strings.Builder
	for range 1 + g.IntN(3) {
		switch n := g.IntN(8); {
		case n < 2 && depth > 0:
			fmt.Fprintf(&text, "if %s { %s } else { %s }\n", g.expression(2), g.block(depth-1), g.block(depth-1))
		case n < 4 && depth > 0:
			fmt.Fprintf(&text, "let i%d = 0; while i%[1]d < %d { %s i%[1]d = i%[1]d + 1; }\n", depth, g.IntN(5), g.block(depth-1))
		case n == 4:
			fmt.Fprintf(&text, "if %s > 9 { return %s; } print %s;\n", g.expression(1), g.expression(2), g.expression(3))
		default:
			fmt.Fprintf(&text, "%s = %s;\n", g.pick("a b c"), g.expression(3))
		}
	}
	return text.String()
}

func (g *generator) program() string {
	var text, calls strings.Builder
	for ; g.functions < 4; g.functions++ {
		fmt.Fprintf(&text, "func f%d(a, b) { let c = 3; %s return a + b * c; }\n", g.functions, g.block(2))
		fmt.Fprintf(&calls, "print f%d(%d, %d); print f%[1]d(%[4]d, -1);\n", g.functions, g.IntN(99), g.IntN(99), g.Int64())
	}
	return text.String() + "func main() {\n" + calls.String() + "}\n"
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// agreed returns what a program prints, once every way of running it has printed the same.
func agreed(t *testing.T, text string) string {
	t.Helper()
	p := must(parse("test.mini", text))
	var want strings.Builder
	if err := interpret(p, &want); err != nil {
		t.Fatal(err)
	}
	machine := interp.New(1 << 30)
	must(machine.Main(lower(p), nil))
	outputs := map[string]string{"the IR interpreter": machine.Output.String()}
	for _, level := range []compile.Level{compile.O0, compile.O2} {
		path := filepath.Join(t.TempDir(), "program")
		result := must(compile.Module(lower(p), &compile.Options{Level: level, Verify: true}))
		if err := os.WriteFile(path+".o", result.Object.Bytes(), 0o666); err != nil || driver.Main([]string{"lucc", path + ".o", "-o", path}) != 0 {
			t.Fatal("cannot link", err)
		}
		outputs[fmt.Sprint("code at level ", level)] = string(must(exec.Command(path).Output()))
	}
	for way, got := range outputs {
		if got != want.String() {
			t.Errorf("%s prints\n%s\ninstead of\n%s\nfor\n%s", way, got, &want, text)
		}
	}
	return want.String()
}

func TestPrimes(t *testing.T) {
	if got := strings.Fields(agreed(t, string(must(os.ReadFile("primes.mini"))))); fmt.Sprint(got) != "[2 3 5 7 11 13 17 19 23 29]" {
		t.Error(got)
	}
}

func TestRandomPrograms(t *testing.T) {
	for seed := range uint64(30) {
		agreed(t, (&generator{Rand: rand.New(rand.NewPCG(seed, 0))}).program())
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"func main() { print x; }":     "a.mini:1:21: 'x' is not declared",
		"func main() { print f(1); }":  "no function 'f' of 1 parameters",
		"func main() {":                "expected a name",
		"func main() {} func main(){}": "defined twice",
		"":                             "expected a function 'main'",
	} {
		if _, err := parse("a.mini", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
