package inspect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lucc/internal/testenv"
)

// output runs a command in which "OUT" stands for a new file, and returns that file or else what was printed.
func output(t *testing.T, command string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "out")
	words := strings.Fields(command)
	testenv.Tool(t, words[0])
	if i := slices.Index(words, "OUT"); i >= 0 {
		words[i] = path
	}
	printed, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err == nil && !strings.Contains(command, "OUT") {
		err = os.WriteFile(path, printed, 0o666)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return path
}

func read(t *testing.T, path string) *File {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := Read(path, data)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// forms returns what a compiler makes of a source, in every form of machine code.
func forms(t *testing.T, compile string) map[string]*File {
	object := output(t, compile+" -c -o OUT")
	return map[string]*File{
		"AT&T":          read(t, output(t, compile+" -S -o OUT")),
		"Intel":         read(t, output(t, compile+" -S -masm=intel -o OUT")),
		"object":        read(t, object),
		"objdump":       read(t, output(t, "objdump -dr "+object)),
		"objdump Intel": read(t, output(t, "objdump -dr -Mintel --no-show-raw-insn "+object)),
		"library":       read(t, output(t, "gcc -shared -Wl,-Bsymbolic -o OUT "+object)),
	}
}

func TestSummaries(t *testing.T) {
	for _, compiler := range []string{"gcc", "clang-19"} {
		for form, file := range forms(t, compiler+" -O2 testdata/sample.c") {
			want := map[string]string{
				"folded": "0 returns the constant 5050", "negative": "0 returns the constant -7", "caller": "0 ",
				"forwarder": "0 jumps to outside", "rarely": "0 calls outside", "gcd": "1 ", "add": "1 uses 128-bit vectors",
				"scalar": "0 ", "hash": "0 ", "scale": "0 ",
			}
			for _, fn := range file.Functions {
				if got := fmt.Sprint(fn.Loops, " ", fn.notes()); want[fn.Name] != "" && got != want[fn.Name] {
					t.Errorf("%s, %s: %s has loops and notes %q, want %q", compiler, form, fn.Name, got, want[fn.Name])
				}
				delete(want, fn.Name)
			}
			if len(want) > 0 {
				t.Errorf("%s, %s: missing %v", compiler, form, want)
			}
		}
	}
}

func TestDivisors(t *testing.T) {
	var source strings.Builder
	want := map[string]string{}
	for typ, divisors := range map[string]string{
		"int":           "3 5 6 7 10 12 19 60 100 641 1000 86400 1000000 1000000007 -7 -10",
		"unsigned":      "3 7 10 14 19 28 100 1000 3600 65521 1000000007",
		"long":          "3 7 10 15 100 1000000007 1000000000000000000 -9",
		"unsigned long": "3 7 10 14 100 1000 1000000007 10000000000",
	} {
		for divisor := range strings.FieldsSeq(divisors) {
			for _, op := range "/%" {
				name := fmt.Sprint("f", len(want))
				fmt.Fprintf(&source, "%s %s(%[1]s x) { return x %[3]c %[4]s; }\n", typ, name, op, divisor)
				if want[name] = divisor; op == '%' {
					want[name] = strings.TrimPrefix(divisor, "-")
				}
			}
		}
	}
	path := filepath.Join(t.TempDir(), "divide.c")
	if err := os.WriteFile(path, []byte(source.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, compile := range []string{"gcc -O0", "gcc -O2", "clang-19 -O2"} {
		for form, file := range forms(t, compile+" "+path) {
			for _, fn := range file.Functions {
				if got := strings.Join(fn.Divisors, " "); got != want[fn.Name] {
					t.Errorf("%s, %s: found %q, want %s in %s", compile, form, got, want[fn.Name], fn.Name)
				}
			}
		}
	}
}

func TestComparison(t *testing.T) {
	for compile, wanted := range map[string][]string{
		"gcc -S":                 {"folded to the constant 5050", "the call of twice vanished", "gcd vanished; has a new loop", "outside became a jump", "no longer exists"},
		"clang-19 -S -emit-llvm": {"folded to the constant 5050", "gcd vanished; has a new loop", "now uses 128-bit vectors", "allocas 3 -> 0; phis 0 -> "},
	} {
		compile += " testdata/sample.c -o OUT"
		report := NewReport([]*File{read(t, output(t, compile+" -O0")), read(t, output(t, compile+" -O2"))})
		for _, want := range wanted {
			if text := report.Table(); !strings.Contains(string(text), want) {
				t.Errorf("%s: no %q in\n%s", compile, want, text)
			}
		}
	}
}

func TestOtherKinds(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "found no function",
		"int f(void) {\nout:\n return 1;\n}": "found no function",
		"\x89PNG\x00":                        "found no function",
		"\x7fELF\x02":                        "damaged ELF",
		"BC\xc0\xde":                         "bitcode",
		"f:\n\tadd w0, w0, w1\n\tret\n":      "not code for x86-64",
	} {
		if _, err := Read("input", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\ufefff:\r\n\tmovl $1, %eax\r\n.L1: imul rax, QWORD PTR -8[rbp+rcx*2], 7\n\tshr rax, 3\n\tjne .L1\n\tret")
	f.Add("0000 <f>:\n 0:\te8 00 \tcall 5 <f+0x5>\n 1: R_X86_64_PLT32\tg-0x4\n 5:\tjmp 0 <f>\n")
	f.Add("define i32 @f() {\n1:\n %2 = add <4 x i32> %0, %0\n br label %1\n}\n")
	f.Fuzz(func(_ *testing.T, text string) {
		if file, err := Read("input", []byte(text)); err == nil {
			NewReport([]*File{file, file}).Markdown()
		}
	})
}
