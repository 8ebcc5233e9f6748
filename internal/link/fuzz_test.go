package link_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/link"
	"lucc/internal/link/ar"
	"lucc/internal/link/elffile"
	"lucc/internal/testenv"
)

// sample has a little of everything that the linker treats specially.
const sample = `
extern int imported; int tentative; _Thread_local int local = 1;
int function(const char *);
static int chosen(void) { return function("text") + local; }
static void *choose(void) { return chosen; }
int indirect(void) __attribute__((ifunc("choose")));
int *pointer = &imported;
__attribute__((constructor)) void _start(void) { tentative = imported + indirect(); }
__asm__(".section .text.shared,\"axG\",@progbits,shared,comdat; .weak shared; shared: ret; .text");
`

const provider = `int imported; int function(const char *text) { return *text; }`

// compile returns what gcc makes of some C.
func compile(tb testing.TB, source string, flags ...string) []byte {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "out")
	cmd := exec.Command(testenv.Tool(tb, "gcc"), append(flags, "-fuse-ld=bfd", "-fcommon", "-O1", "-xc", "-", "-o", path)...)
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// FuzzInput links a damaged object, library or archive beside sound inputs.
// The link may fail, but must then say why.
func FuzzInput(f *testing.F) {
	object := compile(f, sample, "-c", "-fPIC", "-g")
	direct := compile(f, sample, "-c", "-fno-pic")
	library := compile(f, provider, "-shared", "-fPIC", "-nostdlib", "-s", "-Wl,-N,--default-symver,-soname,x")
	archive, err := ar.Build([]ar.Member{{Name: "a_member_with_a_long_name.o", Data: object}})
	if err != nil {
		f.Fatal(err)
	}
	commands := []string{
		"-pie --gc-sections --build-id input library",
		"-shared -M input",
		"-r input",
		"-z muldefs direct input library",
	}
	for i := range commands {
		for _, seed := range [][]byte{object, library, archive} {
			f.Add(seed, uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, command uint8) {
		if !elffile.Is(data) && !bytes.HasPrefix(data, []byte("!<arch>\n")) {
			t.Skip("scripts and thin archives would open other files")
		}
		job := newJob(strings.Fields("-o " + os.DevNull + " " + commands[int(command)%len(commands)])...)
		job.Objects = []link.Object{{Name: "input", Data: data}, {Name: "library", Data: library}, {Name: "direct", Data: direct}}
		if diagnostics, ok := link.Link(job); !ok && len(diagnostics) == 0 {
			t.Error("the link failed in silence")
		}
	})
}
