package bench

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"lucc/internal/driver"
)

var (
	file  = flag.String("file", "", "time this C file instead of the generated ones")
	flags = flag.String("flags", "", "more options for lucc, separated by spaces")
)

const prologue = `#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define EACH(item, list) for (item = (list)->first; item; item = item->next)
`

// module is ordinary C: records, lists, a switch, calls and loops. Each copy has a number for N.
const module = `
struct item_N { struct item_N *next; const char *key; uint32_t hash; double weight; };
struct list_N { struct item_N *first; size_t count; };

/* Mixes the bytes of a key. */
static uint32_t hash_N(const char *key) {
    uint32_t hash = 17u + @;
    while (*key) hash = (hash ^ (unsigned char)*key++) * 16777619u;
    return hash;
}

struct item_N *find_N(struct list_N *list, const char *key) {
    uint32_t hash = hash_N(key);
    struct item_N *item;
    EACH(item, list)
        if (item->hash == hash && strcmp(item->key, key) == 0) return item;
    if (!(item = malloc(sizeof *item))) {
        fprintf(stderr, "no room for %s in list @\n", key);
        exit(1);
    }
    *item = (struct item_N){list->first, key, hash, 1.0 / ++list->count};
    return list->first = item;
}

long run_N(const unsigned char *code, long *stack, int depth) {
    for (;;) switch (*code++) {
        case 0: return depth ? stack[depth - 1] : @;
        case 1: stack[depth++] = *code++; break;
        case 2: depth--; stack[depth - 1] += stack[depth]; break;
        case 3: depth--; stack[depth - 1] = MAX(stack[depth - 1], stack[depth]); break;
        case 4: code += stack[--depth] ? *code : 1; break;
        default: stack[depth - 1] /= 3 + @;
    }
}

void scale_N(float *out, const float *in, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) out[i * columns + j] += in[j] * (i + @);
}
`

// An input is a C file to time.
type input struct{ name, path string }

func generate(tb testing.TB, name string, modules int) input {
	var text strings.Builder
	text.WriteString(prologue)
	for i := range modules {
		n := strconv.Itoa(i)
		text.WriteString(strings.NewReplacer("_N", "_"+n, "@", n).Replace(module))
	}
	path := filepath.Join(tb.TempDir(), name+".c")
	check(tb, os.WriteFile(path, []byte(text.String()), 0o666))
	return input{name, path}
}

// forEachInput runs a benchmark on the file that was named, or on about 200 and 40,000 generated lines.
func forEachInput(b *testing.B, benchmark func(*testing.B, input)) {
	inputs := []input{{filepath.Base(*file), *file}}
	if *file == "" {
		inputs = []input{generate(b, "small", 5), generate(b, "large", 1000)}
	}
	for _, in := range inputs {
		b.Run(in.name, func(b *testing.B) {
			b.ReportAllocs()
			benchmark(b, in)
		})
	}
}

func (in input) args(options ...string) []string {
	return slices.Concat([]string{"-w", "-fthreads=1", in.path}, strings.Fields(*flags), options)
}

func (in input) setup(tb testing.TB, options ...string) *driver.Setup {
	setup, err := driver.NewSetup(in.args(options...))
	check(tb, err)
	return setup
}

// compile takes the input as far as the options say, and returns the path of the result.
func (in input) compile(tb testing.TB, options ...string) string {
	output := filepath.Join(tb.TempDir(), "output")
	lucc(tb, append(in.args(options...), "-o", output)...)
	return output
}

func lucc(tb testing.TB, args ...string) {
	if status := driver.Run(append([]string{"lucc"}, args...)); status != 0 {
		tb.Fatalf("lucc %s: status %d", strings.Join(args, " "), status)
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestGeneratedInputBuilds(t *testing.T) {
	generate(t, "small", 2).compile(t, "-O2", "-fverify-ir", "-fPIC", "-shared")
}
