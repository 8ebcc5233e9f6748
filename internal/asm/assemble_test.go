package asm_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/asm"
	"lucc/internal/filetest"
	"lucc/internal/obj/objtest"
	"lucc/internal/target/amd64/isa"
)

func assemble(t testing.TB, text []byte, options asm.Options) []byte {
	t.Helper()
	file, warnings, err := asm.Assemble(isa.Target{}, "test.s", text, options)
	if err != nil || warnings != nil {
		t.Fatal(err, warnings)
	}
	return file.Bytes()
}

// sources returns the files under testdata/gnu, by name.
func sources(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/gnu/*.s")
	texts := map[string][]byte{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(path)] = text
	}
	return texts
}

func TestSameAsGNU(t *testing.T) {
	for name, text := range sources(t) {
		t.Run(name, func(t *testing.T) {
			objtest.Same(t, assemble(t, text, asm.Options{}), objtest.GNUAs(t, text))
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range sources(t) {
		saved := bytes.TrimSpace(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
		saved = append([]byte("\xef\xbb\xbf# caf\xe9\r\n"), saved...)
		if !bytes.Equal(assemble(t, saved, asm.Options{}), assemble(t, text, asm.Options{})) {
			t.Errorf("%s changes with a byte-order mark, CRLF and no final newline", name)
		}
	}
}

func TestMessages(t *testing.T) {
	filetest.Each(t, "testdata/messages/*.txt", func(t *testing.T, test *filetest.Test) {
		_, warnings, err := asm.Assemble(isa.Target{}, "in.s", []byte(test.Text(t, "in.s")), asm.Options{})
		var got strings.Builder
		for _, warning := range warnings {
			fmt.Fprintln(&got, "warning:", warning)
		}
		if err != nil {
			fmt.Fprintln(&got, err)
		}
		test.Expect(t, "messages", got.String())
	})
}

func TestOptions(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"part.s": ".byte given\n", "blob": "abcdef"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	options := asm.Options{IncludeDirs: []string{dir}, Symbols: []string{"given=7"}, Stack: asm.StackNotExecutable}
	objtest.Same(t,
		assemble(t, []byte(`.include "part.s"; .incbin "blob", 1, 3`), options),
		assemble(t, []byte(`given = 7; .ascii "\7bcd"; .section .note.GNU-stack`), asm.Options{}))
}

// A chain in which each jump lengthens the one before it would take a pass for
// each, were the passes not limited.
func TestLongChainOfJumps(t *testing.T) {
	const count = 20000
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "jmp .L%d\n.skip 25\n.L%d:\n.skip 73\n", i+1, i)
	}
	fmt.Fprintf(&text, ".skip 200\n.L%d:\n", count)
	file, _, err := asm.Assemble(isa.Target{}, "chain.s", []byte(text.String()), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := file.Sections[0].Size(), int64(count*(5+25+73)+200); got != want {
		t.Errorf("the code has %d bytes, want %d", got, want)
	}
}

func FuzzAssemble(f *testing.F) {
	for _, text := range sources(f) {
		for part := range bytes.SplitSeq(text, []byte("\n\n")) {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if bytes.Contains(bytes.ToLower(text), []byte("inc")) {
			t.Skip("this could name a file to read")
		}
		file, _, err := asm.Assemble(isa.Target{}, "fuzz.s", text, asm.Options{})
		if err != nil {
			return
		}
		for _, section := range file.Sections {
			if section.Size() > 1<<20 {
				return
			}
		}
		if !bytes.HasPrefix(file.Bytes(), []byte("\x7fELF")) {
			t.Error("the output is not ELF")
		}
	})
}
