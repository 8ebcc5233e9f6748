// Package tests checks lucc from end to end: it builds the command, compiles
// programs with it and runs them.
package tests

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	_ "lucc/internal/driver" // so that a change to the compiler voids cached results
)

// lucc is the path of the command under test.
var lucc string

// levels are the optimization levels at which everything runs.
var levels = []string{"-O0", "-O2"}

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		fmt.Println("skipped: lucc's programs run only on x86-64 Linux")
		return 0
	}
	dir, err := os.MkdirTemp("", "lucc-tests")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	lucc = filepath.Join(dir, "lucc")
	if output, err := exec.Command("go", "build", "-pgo=off", "-o", lucc, "lucc/cmd/lucc").CombinedOutput(); err != nil {
		fmt.Printf("building lucc: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// run runs a command that must succeed.
func run(t *testing.T, name string, args ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	if output, err := exec.CommandContext(ctx, name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, output)
	}
}
