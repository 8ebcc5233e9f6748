package asm_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/asm"
	"lucc/internal/driver"
	"lucc/internal/obj/objtest"
)

func compile(t *testing.T, flags string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	if status := driver.Main(append(strings.Fields("lucc testdata/program.c "+flags), "-o", path)); status != 0 {
		t.Fatalf("lucc %s: status %d", flags, status)
	}
	output, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestCompilerTextGivesItsObject(t *testing.T) {
	for _, flags := range []string{"-O0 -g", "-O2 -g -fPIC", "-O2 -fno-pic -ffunction-sections -fdata-sections"} {
		t.Run(flags, func(t *testing.T) {
			direct, text := compile(t, flags+" -c"), compile(t, flags+" -S")
			if assembled := assemble(t, text, asm.Options{}); !bytes.Equal(assembled, direct) {
				t.Error("assembling the output of -S does not give that of -c")
				objtest.Same(t, assembled, direct)
			}
			objtest.Same(t, direct, objtest.GNUAs(t, text))
		})
	}
}
