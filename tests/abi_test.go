// Agreement with gcc on layout and calls.
//
// Random types and signatures go into one source file with two halves: the
// callers and the callees. Each compiler builds one half. Both halves know the
// value of every scalar that passes, and check those they receive.

package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/testenv"
)

var abiSeeds = flag.Uint64("abi-seeds", 2, "how many random files TestABI tries")

func TestABI(t *testing.T) {
	gcc := testenv.Tool(t, "gcc")
	for seed := range *abiSeeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			dir := t.ArtifactDir()
			source, program := filepath.Join(dir, "abi.c"), filepath.Join(dir, "abi")
			if err := os.WriteFile(source, generateABI(seed), 0o666); err != nil {
				t.Fatal(err)
			}
			for _, halves := range [][2]string{{"CALLERS", "CALLEES"}, {"CALLEES", "CALLERS"}} {
				theirs := filepath.Join(dir, halves[0]+".o")
				run(t, gcc, "-w", "-Wno-psabi", "-c", "-D"+halves[0], source, "-o", theirs)
				for _, level := range levels {
					run(t, lucc, "-w", "-fverify-ir", level, "-D"+halves[1], source, theirs, "-o", program)
					run(t, program)
				}
			}
		})
	}
}

// A cType is a type, with the scalars that make up a value of it.
type cType struct {
	name     string
	leaves   []leaf
	promotes bool // so it cannot be a variadic argument
}

// A leaf is a scalar within a value.
type leaf struct {
	path   string // as it follows the value's name
	bits   int    // that can be set, if it is an integer
	format string // makes a value from a number
}

func integerType(name string, bits int) cType {
	return cType{name, []leaf{{"", bits, "%du"}}, bits < 31}
}

func otherType(name, format string, paths ...string) cType {
	t := cType{name: name, promotes: name == "float"}
	for _, path := range paths {
		t.leaves = append(t.leaves, leaf{path, 20, format})
	}
	return t
}

var integerTypes = []cType{
	integerType("_Bool", 1), integerType("char", 7), integerType("unsigned char", 8), integerType("short", 15),
	integerType("unsigned short", 16), integerType("int", 31), integerType("unsigned", 32), integerType("long", 63),
}

var commonTypes = append([]cType{
	otherType("float", "%d.5", ""), otherType("float", "-%d.25", ""), otherType("double", "%d.125", ""),
	otherType("double", "-%d.1", ""), otherType("void *", "(void *)0x7%d", ""),
}, integerTypes...)

var rareTypes = []cType{
	otherType("long double", "%d.1L", ""), otherType("_Float128", "%d.1f128", ""),
	otherType("__int128", "(((__int128)%[1]d << 70) + %[1]d)", ""),
	otherType("_Complex float", "(%[1]d.5f - %[1]d.0fi)", ""), otherType("_Complex double", "(%[1]d.1 - %[1]d.0i)", ""),
	otherType("_Complex long double", "(%[1]d.1L - %[1]d.0Li)", ""),
	otherType("floats2", "%d.5", "[0]", "[1]"), otherType("ints4", "%d", "[0]", "[1]", "[2]", "[3]"),
	otherType("doubles2", "%d.1", "[0]", "[1]"),
}

const abiPrologue = `#include <stdarg.h>
#include <stddef.h>
int printf(const char *, ...);
void exit(int);
#define CHECK(x) if (!(x)) printf("line %d: %s\n", __LINE__, #x), exit(1)
typedef float floats2 __attribute__((vector_size(8)));
typedef int ints4 __attribute__((vector_size(16)));
typedef double doubles2 __attribute__((vector_size(16)));
`

type abiGenerator struct {
	*rand.Rand
	records                        []cType
	shared, callees, callers, main strings.Builder
}

func generateABI(seed uint64) []byte {
	const numRecords, numFunctions = 60, 60
	g := &abiGenerator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for i := range numRecords {
		g.record(i)
	}
	for i := range numFunctions {
		g.function(i)
	}
	return fmt.Appendf(nil, "%s%s#ifdef CALLEES\n%s#else\n%sint main(void) {\n%s}\n#endif\n",
		abiPrologue, &g.shared, &g.callees, &g.callers, &g.main)
}

func (g *abiGenerator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *abiGenerator) oneOf(types []cType) cType { return types[g.IntN(len(types))] }

// anyType returns a record once in so many times, and otherwise a scalar.
func (g *abiGenerator) anyType(recordOdds int) cType {
	const maxLeaves = 16
	if len(g.records) > 0 && g.oneIn(recordOdds) {
		if t := g.oneOf(g.records); len(t.leaves) <= maxLeaves {
			return t
		}
	}
	if g.oneIn(7) {
		return g.oneOf(rareTypes)
	}
	return g.oneOf(commonTypes)
}

// record defines a structure or union, and a static value of it for the other half to read.
func (g *abiGenerator) record(id int) {
	keyword, attribute := "struct", ""
	if g.oneIn(5) {
		keyword = "union"
	}
	if g.oneIn(7) {
		attribute = "__attribute__((packed))"
	}
	t := cType{name: fmt.Sprintf("%s r%d", keyword, id)}
	fmt.Fprintf(&g.shared, "%s {\n", t.name)
	for i := range 1 + g.IntN(4) {
		if leaves := g.member(fmt.Sprint("m", i)); keyword == "struct" {
			t.leaves = append(t.leaves, leaves...)
		} else if len(t.leaves) == 0 || len(leaves) > 0 && g.oneIn(2) {
			t.leaves = leaves
		}
	}
	fmt.Fprintf(&g.shared, "} %s;\nextern %s object%d;\nextern size_t layout%[3]d[2];\n", attribute, t.name, id)
	g.records = append(g.records, t)

	object := fmt.Sprint("object", id)
	set, check := g.value(t, object)
	fmt.Fprintf(&g.callees, "%s %s;\nvoid set%d(void) {\n%s}\n", t.name, object, id, set)
	fmt.Fprintf(&g.callees, "size_t layout%d[2] = {sizeof(%s), _Alignof(%[2]s)};\n", id, t.name)
	fmt.Fprintf(&g.callers, "void set%d(void);\nvoid check%[1]d(void) {\nset%[1]d();\n%s", id, check)
	fmt.Fprintf(&g.callers, "CHECK(layout%d[0] == sizeof(%s) && layout%[1]d[1] == _Alignof(%[2]s));\n}\n", id, t.name)
	fmt.Fprintf(&g.main, "check%d();\n", id)
}

// member declares a member of the record being defined.
func (g *abiGenerator) member(name string) (leaves []leaf) {
	if g.oneIn(5) {
		t := g.oneOf(integerTypes)
		width := 1 + g.IntN(t.leaves[0].bits)
		if g.oneIn(6) {
			fmt.Fprintf(&g.shared, "\t%s : %d;\n", t.name, width*g.IntN(2))
		}
		fmt.Fprintf(&g.shared, "\t%s %s : %d;\n", t.name, name, width)
		return []leaf{{"." + name, width - 1, "%du"}}
	}
	t, suffix, indexes := g.anyType(5), "", []string{""}
	switch {
	case g.oneIn(6):
		indexes = []string{"[0]", "[1]", "[2]"}[:1+g.IntN(3)]
		suffix = fmt.Sprintf("[%d]", len(indexes))
	case g.oneIn(20):
		suffix = fmt.Sprintf(" __attribute__((aligned(%d)))", 2<<g.IntN(5))
	}
	fmt.Fprintf(&g.shared, "\t%s %s%s;\n", t.name, name, suffix)
	for _, index := range indexes {
		for _, inner := range t.leaves {
			inner.path = "." + name + index + inner.path
			leaves = append(leaves, inner)
		}
	}
	return leaves
}

// value invents a value, and returns the statements that store it in a variable and that check it.
func (g *abiGenerator) value(t cType, variable string) (set, check string) {
	var sets, checks strings.Builder
	for _, leaf := range t.leaves {
		constant := fmt.Sprintf(leaf.format, g.Uint64N(1<<leaf.bits))
		fmt.Fprintf(&sets, "%s%s = %s;\n", variable, leaf.path, constant)
		fmt.Fprintf(&checks, "CHECK(%s%s == %s);\n", variable, leaf.path, constant)
	}
	return sets.String(), checks.String()
}

// function defines a function and its caller.
func (g *abiGenerator) function(id int) {
	var params, args []string
	var callee, caller strings.Builder
	count := 1 + g.IntN(14)
	named := count
	if g.oneIn(3) {
		named = 1 + g.IntN(count)
	}
	for i := range count {
		t, name := g.anyType(2), fmt.Sprint("a", i)
		for t.promotes && named < count && i >= named-1 {
			t = g.anyType(2)
		}
		switch {
		case i < named:
			params = append(params, t.name+" "+name)
		case i == named:
			params = append(params, "...")
			fmt.Fprintf(&callee, "va_list list;\nva_start(list, a%d);\n", i-1)
			fallthrough
		default:
			fmt.Fprintf(&callee, "%s %s = va_arg(list, %[1]s);\n", t.name, name)
		}
		set, check := g.value(t, name)
		fmt.Fprintf(&caller, "%s %s;\n%s", t.name, name, set)
		callee.WriteString(check)
		args = append(args, name)
	}
	result := g.anyType(2)
	set, check := g.value(result, "result")
	head := fmt.Sprintf("%s f%d(%s)", result.name, id, strings.Join(params, ", "))
	fmt.Fprintf(&g.shared, "%s;\n", head)
	fmt.Fprintf(&g.callees, "%s {\n%s%s result;\n%sreturn result;\n}\n", head, &callee, result.name, set)
	fmt.Fprintf(&g.callers, "void call%d(void) {\n%s%s result = f%[1]d(%[4]s);\n%s}\n", id, &caller, result.name, strings.Join(args, ", "), check)
	fmt.Fprintf(&g.main, "call%d();\n", id)
}
