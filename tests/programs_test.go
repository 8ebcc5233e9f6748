package tests

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var peer = flag.String("cc", "", "run the programs through this `compiler` instead, to check the programs themselves")

// TestPrograms runs each C file in programs, which must exit with status 0.
// A line "// flags: ..." in one gives it more options.
func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("programs/*.c")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	compiler, common := lucc, []string{"-fverify-ir", "-w"}
	if *peer != "" {
		compiler, common = *peer, []string{"-w", "-Wl,--no-as-needed", "-latomic"}
	}
	for _, path := range paths {
		for _, level := range levels {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".c")+level, func(t *testing.T) {
				t.Parallel()
				program := filepath.Join(t.TempDir(), "program")
				run(t, compiler, slices.Concat(common, []string{level, path, "-o", program, "-lm"}, flagsOf(t, path))...)
				run(t, program)
			})
		}
	}
}

func flagsOf(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if flags, ok := strings.CutPrefix(line, "// flags:"); ok {
			return strings.Fields(flags)
		}
	}
	return nil
}
