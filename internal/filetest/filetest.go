// Package filetest runs tests that are files of IR and expectations.
//
// A test is a txtar archive. Its comment explains it, and has a line
// "passes: NAME..." if the runner takes passes. Its sections are:
//
//	-- in --              a module in the text form
//	-- want NAME --       the body of that function afterwards; "absent" if it is gone
//	-- unchanged NAME --  empty: that function must come out as it went in
//
// go test -update rewrites each want section.
package filetest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lucc/ir"
)

var update = flag.Bool("update", false, "rewrite the expectations of file tests")

// A Pass transforms a module.
type Pass func(t *testing.T, m *ir.Module)

// Run runs the tests that match pattern. It looks up each one's passes by
// name, and verifies the module after every pass.
func Run(t *testing.T, pattern string, lookup func(name string) Pass) {
	t.Helper()
	Each(t, pattern, func(t *testing.T, test *Test) {
		before := test.Module(t)
		module := test.Module(t)
		for _, name := range test.Setting("passes") {
			pass := lookup(name)
			if pass == nil {
				t.Fatalf("unknown pass %q", name)
			}
			pass(t, module)
			if err := module.Verify(); err != nil {
				t.Fatalf("after %s: %v", name, err)
			}
		}
		for _, name := range test.Sections("unchanged") {
			if got, want := Body(module, name), Body(before, name); got != want || want == absent {
				t.Errorf("%s should be unchanged, but is:\n%s", name, got)
			}
		}
		for _, name := range test.Sections("want") {
			test.Expect(t, "want "+name, Body(module, name))
		}
	})
}

const absent = "absent\n"

// Body returns the text of a function without its first and last lines.
func Body(m *ir.Module, name string) string {
	sym := m.Lookup(name)
	if sym == nil || sym.Body == nil {
		return absent
	}
	owned, function, found := strings.Cut(sym.Body.String(), "\nfunc ")
	if !found {
		owned, function = "", owned
	}
	_, body, _ := strings.Cut(function, "{\n")
	return owned + strings.TrimSuffix(body, "}\n")
}

// A Test is one archive.
type Test struct {
	Path    string
	archive *txtar.Archive
	checks  int
}

// Each runs a subtest for every archive that matches pattern.
func Each(t *testing.T, pattern string, run func(t *testing.T, test *Test)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test matches %s (%v)", pattern, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test := &Test{Path: path, archive: archive}
			run(t, test)
			if test.checks == 0 {
				t.Error("the test expects nothing")
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// Setting returns the words of the comment's line that starts with "key:".
func (test *Test) Setting(key string) []string {
	for line := range strings.Lines(string(test.archive.Comment)) {
		if words, ok := strings.CutPrefix(line, key+":"); ok {
			return strings.Fields(words)
		}
	}
	return nil
}

// Sections returns the rest of the title of each section whose title starts with that word.
func (test *Test) Sections(kind string) []string {
	var names []string
	for _, file := range test.archive.Files {
		if name, ok := strings.CutPrefix(file.Name, kind+" "); ok {
			names = append(names, name)
			test.checks++
		}
	}
	return names
}

// Text returns the contents of a section.
func (test *Test) Text(t *testing.T, title string) string {
	t.Helper()
	return string(test.section(t, title).Data)
}

// Module parses the section "in".
func (test *Test) Module(t *testing.T) *ir.Module {
	t.Helper()
	module, err := ir.Parse(test.Path, test.Text(t, "in"))
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// Expect compares a result with a section or, under -update, stores it there.
func (test *Test) Expect(t *testing.T, title, got string) {
	t.Helper()
	test.checks++
	section := test.section(t, title)
	if *update {
		section.Data = []byte(got)
	} else if got != string(section.Data) {
		t.Errorf("%s: got\n%s\nwant\n%s", title, got, section.Data)
	}
}

func (test *Test) section(t *testing.T, title string) *txtar.File {
	t.Helper()
	for i := range test.archive.Files {
		if file := &test.archive.Files[i]; file.Name == title {
			return file
		}
	}
	t.Fatalf("%s has no section %q", test.Path, title)
	return nil
}
