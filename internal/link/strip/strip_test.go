package strip

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/link/elffile"
	"lucc/internal/testenv"
)

// FuzzStrip checks that stripping either fails or gives a well-formed file.
func FuzzStrip(f *testing.F) {
	for _, kind := range []string{"-c", "-shared"} {
		path := filepath.Join(f.TempDir(), "out")
		cmd := exec.Command(testenv.Tool(f, "gcc"), kind, "-g", "-fPIC", "-nostdlib", "-Wl,-N", "-xc", "-", "-o", path)
		cmd.Stdin = strings.NewReader("static int n; int f(void) { return n++; }")
		if out, err := cmd.CombinedOutput(); err != nil {
			f.Fatalf("%v\n%s", err, out)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, level := range []level{levelDebug, levelAll} {
			if stripped, err := (&options{level: level}).stripELF(data); err == nil {
				if _, err := elffile.Parse(stripped); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
