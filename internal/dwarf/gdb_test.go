package dwarf_test

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"lucc/internal/driver"
	"lucc/internal/filetest"
	"lucc/internal/testenv"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func lucc(t *testing.T, args ...string) {
	t.Helper()
	if status := driver.Main(append([]string{"lucc"}, args...)); status != 0 {
		t.Fatalf("lucc %v: status %d", args, status)
	}
}

// variable matches what depends on the host or on the exact instructions.
var variable = regexp.MustCompile(`(?m)0x[0-9a-f]{4,}( in )?|^(\[Thread|Using host|warning:).*\n`)

// TestGDB runs each test's commands in gdb on its main.c, whose code -g must
// not change.
func TestGDB(t *testing.T) {
	gdb := testenv.Tool(t, "gdb")
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		checkCodeIsUnchanged(t, test.Text(t, "main.c"))
		var output []byte
		t.Run("session", func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "main.c", test.Text(t, "main.c"))
			write(t, "commands", test.Text(t, "commands"))
			lucc(t, append(test.Setting("flags"), "-g", "main.c")...)
			var err error
			output, err = exec.Command(gdb, "-nx", "-batch", "-iex", "set debuginfod enabled off",
				"-iex", "set debug-file-directory", "-x", "commands", "a.out").CombinedOutput()
			if err != nil {
				t.Errorf("gdb: %v", err)
			}
		})
		test.Expect(t, "output", variable.ReplaceAllString(string(output), ""))
	})
}

func compile(t *testing.T, text string, flags ...string) *elf.File {
	t.Helper()
	dir := t.TempDir()
	write(t, dir+"/main.c", text)
	lucc(t, append(flags, "-c", dir+"/main.c", "-o", dir+"/main.o")...)
	object, err := os.ReadFile(dir + "/main.o")
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func checkCodeIsUnchanged(t *testing.T, text string) {
	for _, level := range []string{"-O0", "-O2"} {
		plain, described := compile(t, text, level), compile(t, text, level, "-g")
		for _, section := range plain.Sections {
			if section.Type != elf.SHT_PROGBITS {
				continue
			}
			want, _ := section.Data()
			if got, _ := described.Section(section.Name).Data(); !bytes.Equal(got, want) {
				t.Errorf("-g changes %s at %s", section.Name, level)
			}
		}
	}
}

// Go's cgo learns the types of C names from pointers to them at file scope.
func TestTypesForCgo(t *testing.T) {
	data, err := compile(t, `
		typedef struct { unsigned long size; short bits : 3; char name[0]; } item;
		enum { ANSWER = 42 } constant;
		int call(const void *, ...);
		__typeof__(item) *first;
		__typeof__(constant) *second;
		__typeof__(call) *third;
		__typeof__(unsigned __int128) *fourth;
	`, "-gdwarf-2").DWARF()
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"first":  "struct {size long unsigned int@0; bits short int@0 : 3@64; name [0]char@9}",
		"second": "enum {ANSWER=42}",
		"third":  "func(*const void, ...) int",
		"fourth": "__int128 unsigned",
	}
	for entries := data.Reader(); len(want) > 0; {
		entry, err := entries.Next()
		if entry == nil {
			t.Fatalf("no variables for %v: %v", want, err)
		}
		name, _ := entry.Val(dwarf.AttrName).(string)
		if entry.Tag != dwarf.TagVariable || want[name] == "" {
			continue
		}
		pointer, err := data.Type(entry.Val(dwarf.AttrType).(dwarf.Offset))
		if err != nil {
			t.Fatal(err)
		}
		typ := pointer.(*dwarf.PtrType).Type
		if typedef, ok := typ.(*dwarf.TypedefType); ok {
			typ = typedef.Type
		}
		if typ.String() != want[name] {
			t.Errorf("%s points to %v, want %s", name, typ, want[name])
		}
		delete(want, name)
	}
}
