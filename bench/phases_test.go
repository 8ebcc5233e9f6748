package bench

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/asm"
	"lucc/internal/driver"
	"lucc/internal/front/lex"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

func BenchmarkPreprocess(b *testing.B) {
	forEachInput(b, func(b *testing.B, in input) {
		setup, tokens := in.setup(b, "-O2"), 0
		for b.Loop() {
			p, err := setup.NewPreprocessor()
			check(b, err)
			for p.Next().Kind != lex.EOF {
				tokens++
			}
			if p.Diags.Errors() > 0 {
				b.Fatal(p.Diags.Diagnostics()[0].Message)
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(tokens), "ns/token")
	})
}

// BenchmarkCheck includes preprocessing, since the parser pulls each token from the preprocessor.
func BenchmarkCheck(b *testing.B) {
	forEachInput(b, func(b *testing.B, in input) {
		setup := in.setup(b, "-O2")
		for b.Loop() {
			checked(b, setup)
		}
	})
}

func checked(b *testing.B, setup *driver.Setup) *cc.Unit {
	p, err := setup.NewPreprocessor()
	check(b, err)
	unit, err := cc.Check(p, setup.Front)
	check(b, err)
	return unit
}

// BenchmarkLower lowers every body into one reused function, as a worker does.
func BenchmarkLower(b *testing.B) {
	forEachInput(b, func(b *testing.B, in input) {
		unit := checked(b, in.setup(b, "-O2"))
		for b.Loop() {
			m, newLoader, err := unit.Declare(in.name)
			check(b, err)
			load, f := newLoader(), new(ir.Func)
			for _, sym := range m.Symbols {
				if sym.Body != nil {
					load(sym, f)
				}
			}
		}
	})
}

func isBackEnd(pass string) bool { return pass == "back-end" || pass == "assemble" }

func BenchmarkOptimize(b *testing.B) {
	timePasses(b, "-O2", func(pass string) bool { return pass != "input" && !isBackEnd(pass) })
}

func BenchmarkBackEnd(b *testing.B) {
	for _, level := range []string{"-O0", "-O2"} {
		b.Run(level[1:], func(b *testing.B) { timePasses(b, level, isBackEnd) })
	}
}

// timePasses reports the time of some passes alone. Each function goes through
// lowering, the optimizer and the back end in turn, so they cannot run apart,
// and the allocations are those of all three.
func timePasses(b *testing.B, level string, counts func(pass string) bool) {
	forEachInput(b, func(b *testing.B, in input) {
		setup := in.setup(b, level, "-ftime-report")
		unit := checked(b, setup)
		var total time.Duration
		for b.Loop() {
			m, newLoader, err := unit.Declare(in.name)
			check(b, err)
			setup.Back.NewLoader = newLoader
			result, err := compile.Module(m, &setup.Back)
			check(b, err)
			for _, pass := range result.Times {
				if counts(pass.Name) {
					total += pass.Time
				}
			}
		}
		b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	})
}

// BenchmarkAssemble assembles the text of -S. A compilation itself makes no such text.
func BenchmarkAssemble(b *testing.B) {
	forEachInput(b, func(b *testing.B, in input) {
		text, err := os.ReadFile(in.compile(b, "-O2", "-S"))
		check(b, err)
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			_, _, err := asm.Assemble(isa.Target{}, in.name, text, asm.Options{})
			check(b, err)
		}
	})
}

// BenchmarkLink makes a shared library, which needs neither main nor the rest of a program.
func BenchmarkLink(b *testing.B) {
	forEachInput(b, func(b *testing.B, in input) {
		object, library := in.compile(b, "-O2", "-fPIC", "-c"), filepath.Join(b.TempDir(), "library.so")
		for b.Loop() {
			lucc(b, "-shared", object, "-o", library)
		}
	})
}
