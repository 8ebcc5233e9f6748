package parse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lucc/internal/diag"
)

// In testdata/warnings, a line that ends in "// warns: NAME..." must draw just
// those warnings, and every other line none. The first line gives the options.
func TestWarnings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/warnings/*.c")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(string(text), "\n")
			var want, got []string
			for i, line := range lines {
				code, names, _ := strings.Cut(line, "// warns:")
				for name := range strings.FieldsSeq(names) {
					want = append(want, fmt.Sprintf("%d: %s", i+1, name))
				}
				lines[i] = code // such a comment must not announce a fallthrough
			}
			_, sink := check(strings.Join(lines, "\n"), strings.Fields(strings.TrimPrefix(lines[0], "// options:"))...)
			for _, d := range sink.Diagnostics() {
				name := d.Warning.String()
				if d.Warning == diag.Unnamed {
					name = d.Message
				}
				got = append(got, fmt.Sprintf("%d: %s", sink.Files.Location(d.Pos).Line, name))
			}
			if !slices.Equal(got, want) {
				t.Errorf("unexpected: %q\nmissing: %q", without(got, want), without(want, got))
			}
		})
	}
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(others, s) })
}
