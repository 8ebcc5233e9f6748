package runtime_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"lucc/internal/link/ar"
	"lucc/internal/runtime"
	"lucc/internal/testenv"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func compile(name string, source []byte) ([]byte, error) {
	dir, _ := os.MkdirTemp("", "rt")
	defer os.RemoveAll(dir)
	cmd := exec.Command("gcc", append(strings.Fields(runtime.Flags), "-xc", "-c", "-", "-o", dir+"/o")...)
	cmd.Stdin = bytes.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %s", name, out)
	}
	return os.ReadFile(dir + "/o")
}

var library = runtime.Library{Compile: compile}

var compileAll = sync.OnceValues(func() ([]ar.Member, error) {
	var members []ar.Member
	for _, name := range library.Members() {
		object, err := library.Object(name)
		if err != nil {
			return nil, err
		}
		members = append(members, ar.Member{Name: name, Data: object})
	}
	return members, nil
})

func members(t *testing.T) []ar.Member {
	t.Helper()
	members, err := compileAll()
	if err != nil {
		t.Fatal(err)
	}
	return members
}

func TestIndexListsEveryDefinition(t *testing.T) {
	for _, member := range members(t) {
		symbols, err := ar.Definitions(member.Data)
		if err != nil || len(symbols) == 0 {
			t.Fatalf("%s defines %v: %v", member.Name, symbols, err)
		}
		for _, symbol := range symbols {
			if got := library.Member(symbol); got != member.Name && !strings.HasPrefix(symbol, "__lucc_") {
				t.Errorf("%s defines %s, but the index says %q", member.Name, symbol, got)
			}
		}
	}
	if got := library.Member("printf"); got != "" {
		t.Errorf("the index has printf in %s", got)
	}
}

// Each program of testdata must print the same with this library as with gcc's.
func TestAgreesWithGCC(t *testing.T) {
	gcc := testenv.Tool(t, "gcc")
	archive, err := ar.Build(members(t))
	if err != nil {
		t.Fatal(err)
	}
	ours := filepath.Join(t.TempDir(), "runtime.a")
	if err := os.WriteFile(ours, archive, 0o666); err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob("testdata/*.c")
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), "program")
			run(t, gcc, "-O1", "-fexceptions", "-frounding-math", "-c", source, "-o", program+".o")
			output := func(libraries ...string) []string {
				run(t, gcc, slices.Concat([]string{"-static", "-Wl,--eh-frame-hdr", "-o", program, program + ".o"}, libraries)...)
				return strings.Split(run(t, program), "\n")
			}
			want := output("-lm", "-latomic")
			got := output("-nodefaultlibs", "-Wl,--start-group", ours, "-lm", "-lc", "-Wl,--end-group")
			if len(got) != len(want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			for i := range want {
				if got[i] != want[i] {
					t.Errorf("got %s, want %s", got[i], want[i])
				}
			}
		})
	}
}
