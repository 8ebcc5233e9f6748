// The programs to link.
//
// The large one is shaped like a C project built with -g: every unit describes
// the same types, and has functions of its own that call the previous unit's.
// One unit is compiled, and the others are copies with their names changed.

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type program struct {
	name   string
	args   []string // for gcc
	output string
}

const (
	unitCount     = 400
	functionCount = 100 // in a unit
)

const hello = `#include <math.h>
#include <stdio.h>
int main(int argc, char **argv) { printf("%.2f\n", sin(argc)); }
`

func compile(dir, name, source string) ([]byte, error) {
	if err := os.WriteFile(filepath.Join(dir, name+".c"), []byte(source), 0o666); err != nil {
		return nil, err
	}
	if _, err := run(dir, "gcc", "-c", "-g", "-O2", "-ffunction-sections", name+".c"); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, name+".o"))
}

func unitSource() string {
	parts := []string{"#include <stdio.h>\n#include <string.h>\n"}
	for i := range functionCount {
		parts = append(parts, strings.ReplaceAll(`
struct record_N { long key_N, weight_N; const char *label_N; struct record_N *next_N; FILE *log_N; };
long prev000_function_N(long);
static struct record_N this000_table_N[2] = {{N, 1, "this000 label N"}, {N, 2, "shared label N"}};
long this000_function_N(long depth) {
	struct record_N *entry = &this000_table_N[depth & 1];
	if (entry->log_N)
		fprintf(entry->log_N, "%s: %ld\n", entry->label_N, entry->weight_N++);
	return depth > 0 ? prev000_function_N(depth - 1) + strlen(entry->label_N) : entry->key_N;
}
`, "N", fmt.Sprint(i)))
	}
	return strings.Join(parts, "")
}

func unitName(i int) string { return fmt.Sprintf("unit%03d", i%unitCount) }

func generate(dir string) ([]program, error) {
	if _, err := compile(dir, "hello", hello); err != nil {
		return nil, err
	}
	const driver = "#include <stdio.h>\nlong unit000_function_7(long);\nint main(void) { printf(\"%ld\\n\", unit000_function_7(1000)); }\n"
	if _, err := compile(dir, "main", driver); err != nil {
		return nil, err
	}
	template, err := compile(dir, "unit", unitSource())
	if err != nil {
		return nil, err
	}
	objects := []string{"main.o"}
	for i := 1; i <= unitCount; i++ {
		unit := bytes.ReplaceAll(template, []byte("this000"), []byte(unitName(i)))
		unit = bytes.ReplaceAll(unit, []byte("prev000"), []byte(unitName(i-1)))
		objects = append(objects, unitName(i)+".o")
		if err := os.WriteFile(filepath.Join(dir, unitName(i)+".o"), unit, 0o666); err != nil {
			return nil, err
		}
	}
	return []program{
		{"small", []string{"hello.o", "-lm"}, "0.84\n"},
		{"static", []string{"-static", "hello.o", "-lm"}, "0.84\n"},
		{fmt.Sprintf("large (%d MB)", unitCount*len(template)>>20), objects, "14507\n"},
	}, nil
}
