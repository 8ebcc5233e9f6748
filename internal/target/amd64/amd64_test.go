package amd64_test

import (
	_ "embed"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/filetest"
	"lucc/internal/interp"
	"lucc/internal/machine"
	"lucc/internal/target/amd64"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/testenv"
	"lucc/ir"
)

var seeds = flag.Int("seeds", 3, "how many random programs to run for each configuration")

// generate compiles the functions of m, with no optimizer in front, and leaves m as it was.
func generate(unit *back.Unit, m *ir.Module, features machine.Features, sym *ir.Symbol) (asm.Piece, error) {
	var f ir.Func
	f.CopyFrom(sym.Body)
	f.Features = features
	return unit.NewWorker().Function(m, &f, f.Sym.Index)
}

// TestFiles compares each function's assembly with its section. The line
// "options:" may hold quick, fixed, cfi, probe, noplt, protect, tails, smallest and any feature.
func TestFiles(t *testing.T) {
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		words, features := test.Setting("options"), abi.V1
		for _, word := range words {
			features, _ = abi.Target{}.ApplyFeature(features, word)
		}
		has := func(word string) bool { return slices.Contains(words, word) }
		unit := back.NewUnit(amd64.Target{}, back.Options{
			Text: true, Verify: true, Quick: has("quick"), PositionDependent: has("fixed"), NoUnwindTables: !has("cfi"),
			ProbeStack: has("probe"), NoPLT: has("noplt"), ProtectBranches: has("protect"),
			MergeTails: has("tails"), Smallest: has("smallest"),
		})
		m := test.Module(t)
		for _, name := range test.Sections("want") {
			piece, err := generate(unit, m, features, m.Lookup(name))
			if err != nil {
				test.Expect(t, "want "+name, "error: "+err.Error()+"\n")
				continue
			}
			_, code, _ := strings.Cut(string(unit.Asm.Text([]asm.Piece{piece})), name+":\n")
			before, after, _ := strings.Cut(code, "\t.size")
			_, after, _ = strings.Cut(after, "\n")
			test.Expect(t, "want "+name, before+after)
		}
	})
}

// TestRandom runs random functions on the processor, and compares them with the interpreter.
func TestRandom(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("runs x86-64 code")
	}
	configurations := []struct {
		name     string
		options  back.Options
		features machine.Features
	}{
		{"quick", back.Options{Quick: true}, abi.V1},
		{"v1", back.Options{}, abi.V1},
		{"v2", back.Options{PositionDependent: true, ProbeStack: true}, abi.V2},
		{"avx", back.Options{}, abi.V2 | abi.AVX},
		{"v3", back.Options{ProtectBranches: true}, abi.V3},
	}
	for _, c := range configurations {
		t.Run(c.name, func(t *testing.T) {
			if c.features != abi.V1 && !cpu.X86.HasAVX2 {
				t.Skip("the processor lacks AVX2")
			}
			c.options.Verify = true
			for seed := range uint64(*seeds) {
				checkRandom(t, seed, c.options, c.features)
			}
		})
	}
}

func checkRandom(t *testing.T, seed uint64, options back.Options, features machine.Features) {
	const functions, leaves, calls, slowSeeds = 16, 3, 4, 8
	m, unit := ir.NewModule("random"), back.NewUnit(amd64.Target{}, options)
	p := program{Rand: rand.New(rand.NewPCG(seed, features)), vectors: seed%3 == 2}
	var pieces []asm.Piece
	var checks strings.Builder
	for i := range functions {
		sym := m.Declare(fmt.Sprint("f", i), ir.Function)
		p.function(sym)
		if p.callees = nil; i >= leaves {
			p.callees = m.Symbols[:leaves]
		}
		piece, err := generate(unit, m, features, sym)
		if err != nil {
			t.Fatalf("seed %d: %v\n%v", seed, err, sym.Body)
		}
		pieces = append(pieces, piece)
		for range calls {
			x, y := int64(p.Uint64()), pick(&p, pick(&p, edgeValues...), int64(p.Uint64()))
			results, err := interp.New(1<<20).Call(sym.Body, interp.Int(x), interp.Int(y))
			if err != nil || results[0].Poison {
				t.Fatalf("seed %d: %s is not defined: %v\n%v", seed, sym.Name, err, sym.Body)
			}
			fmt.Fprintf(&checks, "CHECK(%s, %#xUL, %#xUL, %#xUL)\n", sym.Name, uint64(x), uint64(y), uint64(results[0].Low))
		}
	}
	object, _, err := unit.Asm.Object(pieces)
	if err != nil {
		t.Fatal(err)
	}
	if name, err := run(t, object.Bytes(), checks.String(), options.PositionDependent); err != nil {
		t.Fatalf("seed %d: %s disagrees with the interpreter: %v\n%v", seed, name, err, filetest.Body(m, name))
	}
	if seed%slowSeeds == 0 {
		if name, err := run(t, object.Bytes(), checks.String(), options.PositionDependent, "step"); err != nil {
			t.Fatalf("seed %d: %s cannot be unwound: %v", seed, name, err)
		}
	}
}

//go:embed testdata/harness.c
var harness []byte

// run links an object with its checks, runs them, and returns the last function that was called.
func run(t *testing.T, object []byte, checks string, positionDependent bool, args ...string) (string, error) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{"random.o": object, "main.c": harness, "checks.h": []byte(checks)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	link := exec.Command(testenv.Tool(t, "gcc"), "main.c", "random.o", "-Wl,-z,noexecstack")
	if link.Dir = dir; positionDependent {
		link.Args = append(link.Args, "-no-pie")
	}
	if out, err := link.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, err := exec.Command(filepath.Join(dir, "a.out"), args...).Output()
	called := strings.Fields(string(out))
	return called[len(called)-1], err
}
