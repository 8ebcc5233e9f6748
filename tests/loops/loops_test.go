package loops

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/testenv"
)

var (
	first  = flag.Uint64("first", 1, "the first seed")
	count  = flag.Uint64("count", 12, "how many programs to try")
	levels = flag.String("levels", "-O0,-O1,-O2,-O3,-Os", "sets of flags for lucc, with commas between")
	keep   = flag.String("keep", "", "a folder for the programs, instead of a temporary one")
)

func run(t *testing.T, command ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", strings.Join(command, " "), err, output)
	}
	return string(output)
}

func TestProgramsAgreeWithGCC(t *testing.T) {
	gcc, lucc := testenv.Tool(t, "gcc"), filepath.Join(t.TempDir(), "lucc")
	run(t, "go", "build", "-pgo=off", "-o", lucc, "lucc/cmd/lucc")
	for seed := *first; seed < *first+*count; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			folder := t.TempDir()
			source, program := filepath.Join(cmp.Or(*keep, folder), fmt.Sprint(seed, ".c")), filepath.Join(folder, "program")
			if err := os.WriteFile(source, []byte(Generate(seed)), 0o644); err != nil {
				t.Fatal(err)
			}
			run(t, gcc, "-w", source, "-o", program)
			want := run(t, program)
			for level := range strings.SplitSeq(*levels, ",") {
				run(t, append([]string{lucc, "-w", "-fverify-ir", source, "-o", program}, strings.Fields(level)...)...)
				if run(t, program) != want {
					t.Errorf("%s at %s prints other checksums than with gcc", source, level)
				}
			}
		})
	}
}
