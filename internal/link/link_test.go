package link_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lucc/internal/link"
	"lucc/internal/link/ar"
	"lucc/internal/link/strip"
	"lucc/internal/machine/psabi"
	"lucc/internal/target/amd64/reloc"
	"lucc/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"ld":          asCommand(ld),
		"lucc-ar":     asCommand(ar.Run),
		"lucc-ranlib": asCommand(ar.Ranlib),
		"lucc-strip":  asCommand(strip.Run),
	})
}

func asCommand(run func([]string, io.Writer) error) func() {
	return func() {
		if err := run(os.Args[1:], os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func newJob(args ...string) *link.Job {
	return &link.Job{Args: args, Targets: []psabi.Target{reloc.Target{}}, Version: "lucc-test", Stdout: io.Discard, Stderr: io.Discard}
}

func ld(args []string, stdout io.Writer) error {
	job := newJob(args...)
	job.Stdout, job.Stderr = stdout, os.Stderr
	diagnostics, ok := link.Link(job)
	for _, d := range diagnostics {
		severity := map[bool]string{false: "error: ", true: "warning: "}[d.Warning]
		fmt.Fprintln(os.Stderr, strings.Join(append([]string{severity + d.Text}, d.Notes...), "\n  "))
	}
	if !ok {
		os.Exit(1)
	}
	return nil
}

// TestScripts runs the files of testdata. In them ld is this linker, and:
//
//	cc ARGS...               runs gcc, which links with it; cxx runs g++
//	prints TEXT PROGRAM...   runs a program and compares its output, as one line
//	patch FILE OFFSET BYTE   changes one byte
//	cut FILE SIZE            truncates a file
func TestScripts(t *testing.T) {
	for _, tool := range []string{"gcc", "g++", "readelf"} {
		testenv.Tool(t, tool)
	}
	ours, err := exec.LookPath("ld")
	if err != nil {
		t.Fatal(err)
	}
	compiler := func(name string) func(*testscript.TestScript, bool, []string) {
		return func(ts *testscript.TestScript, negated bool, args []string) {
			if err := ts.Exec(name, append(args, "-B"+filepath.Dir(ours))...); (err != nil) != negated {
				ts.Fatalf("%s: %v", name, err)
			}
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("LD_LIBRARY_PATH", env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"cc": compiler("gcc"), "cxx": compiler("g++"), "prints": prints, "patch": patch, "cut": cut,
		},
	})
}

func prints(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(args[1], args[2:]...))
	if got := strings.Join(strings.Fields(ts.ReadFile("stdout")), " "); got != args[0] {
		ts.Fatalf("got %q, want %q", got, args[0])
	}
}

func number(ts *testscript.TestScript, text string) int64 {
	n, err := strconv.ParseInt(text, 0, 64)
	ts.Check(err)
	return n
}

func patch(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[number(ts, args[1])] = byte(number(ts, args[2]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

func cut(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), number(ts, args[1])))
}
