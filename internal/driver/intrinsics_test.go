package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lucc/internal/target/amd64/predef"
	"lucc/internal/testenv"
)

// TestIntrinsicsAgreeWithGCC compares each intrinsic with gcc's own, on the same inputs.
func TestIntrinsicsAgreeWithGCC(t *testing.T) {
	gcc, w := testenv.Tool(t, "gcc"), newWorkspace(t)
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	if has := predef.NativeOptions(string(cpuinfo)); !slices.Contains(has, "avx2") || !slices.Contains(has, "sha") {
		t.Skip("needs a processor with AVX2 and SHA")
	}
	program, err := filepath.Abs("testdata/intrinsics.c")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"-march=haswell", "-maes", "-msha", "-madx", program}
	w.run(gcc, append(args, "-w", "-o", "expected")...)
	want := strings.Split(w.run("./expected"), "\n")
	for _, level := range []string{"-O0", "-O2"} {
		got := strings.Split(w.run("lucc", append([]string{"run", level}, args...)...), "\n")
		if len(got) != len(want) {
			t.Fatalf("%s: got %d results, want %d", level, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s: got %s, want %s", level, got[i], want[i])
			}
		}
	}
}
