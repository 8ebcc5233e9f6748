package runtime_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lucc/internal/driver"
	"lucc/internal/link/ar"
	"lucc/internal/runtime"
	"lucc/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lucc": func() { os.Exit(driver.Main(os.Args)) }})
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Dir(t.TempDir()))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func TestIndexMatchesTheObjects(t *testing.T) {
	data, err := os.ReadFile(strings.TrimSpace(run(t, "lucc", "-print-libgcc-file-name")))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := ar.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	var library runtime.Library
	seen := map[string]bool{}
	for symbol, offset := range archive.Index() {
		member, err := archive.MemberAt(offset)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.TrimSuffix(member.Name, ".o") + ".c"
		if got := library.Member(symbol); got != want && !strings.HasPrefix(symbol, "__lucc_") {
			t.Errorf("%s defines %s, but the index says %q", want, symbol, got)
		}
		seen[want] = true
	}
	if len(seen) != len(library.Members()) {
		t.Errorf("only %v of %v define anything", seen, library.Members())
	}
	if got := library.Member("printf"); got != "" {
		t.Errorf("the index has printf in %s", got)
	}
}

// Each program of testdata is compiled by gcc, and must print the same when
// lucc links it with this library as when gcc links it with its own.
func TestAgreesWithGCC(t *testing.T) {
	gcc := testenv.Tool(t, "gcc")
	sources, _ := filepath.Glob("testdata/*.c")
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), "program")
			run(t, gcc, "-O1", "-fexceptions", "-frounding-math", "-c", source, "-o", program+".o")
			output := func(linker string) []string {
				run(t, linker, "-static", "-o", program, program+".o", "-lm", "-latomic")
				return slices.Collect(strings.Lines(run(t, program)))
			}
			want, got := output(gcc), output("lucc")
			if len(got) != len(want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			for i := range want {
				if got[i] != want[i] {
					t.Errorf("got %q, want %q", got[i], want[i])
				}
			}
		})
	}
}

func TestScripts(t *testing.T) {
	testenv.Tool(t, "g++")
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}
