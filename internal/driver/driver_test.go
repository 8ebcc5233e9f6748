package driver

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"lucc/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lucc": func() { os.Exit(Main(os.Args)) }})
}

// TestScripts runs testdata/*.txt. The condition [has:TOOL] is false if the tool is absent, except under CI.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", env.WorkDir+"/cache")
			return nil
		},
		Condition: func(condition string) (bool, error) {
			_, err := exec.LookPath(strings.TrimPrefix(condition, "has:"))
			if os.Getenv("CI") == "" {
				return err == nil, nil
			}
			return true, err
		},
	})
}

// TestTable checks that every row can be reached, and that none is also listed as having no effect.
func TestTable(t *testing.T) {
	for i := range options {
		row := &options[i]
		if row.form == heading {
			continue
		}
		arg := row.name
		if row.form == joined {
			arg += "0"
		}
		if got, _ := match(arg); got != row {
			t.Errorf("%s does not match its row", arg)
		}
		if listed(tuningFlags, strings.TrimPrefix(row.name, "-f")) {
			t.Errorf("%s is also a tuning flag", row.name)
		}
	}
}

func TestQuotingRoundTrips(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a \t\n\"'\\$`é"))), 1, 5).Draw(t, "words")
		if got := splitWords(commandLine(words)); !slices.Equal(got, words) {
			t.Fatalf("got %q", got)
		}
	})
}

// FuzzCommandLine checks that no arguments make the driver panic before it starts work.
func FuzzCommandLine(f *testing.F) {
	f.Add("-O2 -Wp,-MD,x -Wno-error=a -std=c99 --sysroot=/x -fno-pic -Wa,-I -march=native -fopt-limit=1:a -D'a\\' -ffile-prefix-map=a=b -g3 -")
	f.Fuzz(func(_ *testing.T, line string) {
		if b, err := newBuild(splitWords(line)); err == nil {
			b.frontOptions()
			b.predefinedMacros(b.lang)
			b.commandLineMacros()
			b.mapPath("a", "")
		}
	})
}
