package lucc

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top down. One may import its own layer and
// those below. An entry covers the packages beneath it, unless a longer one does.
var layers = [][]string{
	{"cmd", "bench", "examples", "tests", "internal/gen", "internal/filetest"},
	{"internal/driver"},
	{"internal/explain", "internal/inspect", "internal/bisect"},
	{"cc"},
	{"compile"},
	{"internal/front"},
	{"internal/link", "internal/runtime"},
	{"internal/target"},
	{"internal/back", "internal/asm"},
	{"internal/opt", "internal/instrument"},
	{"internal/analysis", "internal/interp", "internal/fold"},
	{"internal/obj", "internal/dwarf"},
	{"internal/machine"},
	{"ir"},
	{"internal/source", "internal/diag"},
	{"internal/dense", "internal/testenv"},
}

// forbidden lists imports that point down, but would tie together what must stay apart.
var forbidden = [][2]string{
	{"compile", "internal/front"},
	{"internal/front", "internal/target"},
	{"internal/link", "internal/target"},
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func layerOf(t *testing.T, path string) int {
	t.Helper()
	layer, longest := -1, ""
	for i, roots := range layers {
		for _, root := range roots {
			if within(path, root) && len(root) > len(longest) {
				layer, longest = i, root
			}
		}
	}
	if layer < 0 {
		t.Fatalf("%s is in no layer", path)
	}
	return layer
}

func TestImportsPointDown(t *testing.T) {
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		if pkg, _ := build.ImportDir(dir, 0); len(pkg.GoFiles) > 0 {
			checkImports(t, filepath.ToSlash(dir), pkg.Imports)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, from string, imports []string) {
	t.Helper()
	for _, path := range imports {
		to, ours := strings.CutPrefix(path, "lucc/")
		isForbidden := func(pair [2]string) bool { return within(from, pair[0]) && within(to, pair[1]) }
		if path == "C" || ours && (layerOf(t, to) < layerOf(t, from) || slices.ContainsFunc(forbidden, isForbidden)) {
			t.Errorf("%s must not import %s", from, path)
		}
	}
}
