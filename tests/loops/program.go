// Package loops generates C programs full of loops, floating point and
// aliasing, where Csmith's are weak. A program prints a checksum after each
// call, and has no undefined behaviour, so every compiler must print the same.
package loops

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A scalar is a C arithmetic type.
type scalar struct {
	name    string
	bits    int
	isFloat bool
}

var scalars = []scalar{
	{"u8", 8, false}, {"i8", 8, false}, {"u16", 16, false}, {"i16", 16, false},
	{"u32", 32, false}, {"i32", 32, false}, {"u64", 64, false}, {"i64", 64, false},
	{"f32", 32, true}, {"f64", 64, true},
}

// A pointer starts margin to margin+8 elements into its array, and no subscript strays further than margin.
const (
	margin    = 100
	maxTrips  = 40
	functions = 10
)

const prelude = `int printf(const char *, ...);
void *memcpy(void *, const void *, unsigned long), *memmove(void *, const void *, unsigned long);
void *memset(void *, int, unsigned long);
typedef unsigned char u8; typedef signed char i8; typedef unsigned short u16; typedef short i16;
typedef unsigned u32; typedef int i32; typedef unsigned long u64; typedef long i64;
typedef float f32; typedef double f64;

struct record { u8 tag; i16 small; u32 count; u32 low : 5; i32 high : 11; f64 real; u64 wide; };
union pun { u64 whole; u32 half[2]; u8 byte[8]; };
static struct record records[210];
static union pun pun;
static u32 grid[42][42], total;
static u64 sum, seed = 1;

static u64 next(void) { seed = seed * 6364136223846793005u + 1442695040888963407u; return seed >> (seed >> 58); }
static void mix(u64 x) { sum = (sum ^ x) * 1099511628211u + (sum >> 40); }
static void mix_real(f64 x) { u64 bits = 0; if (x == x) memcpy(&bits, &x, 8); mix(bits); }
static i32 to_int(f64 x) { return x > -2e9 && x < 2e9 ? (i32)x : 7; }
static i32 clamp(i32 x, i32 low, i32 high) { return x < low ? low : x > high ? high : x; }
static struct record bumped(struct record r, u32 by) { r.count += by; r.low ^= by; return r; }
__attribute__((noinline)) static u32 touch(u32 x) { return total += x; }
__attribute__((noinline)) static u32 peek(u32 x) { return total ^ x; }
`

type generator struct {
	*rand.Rand
	text   strings.Builder
	indent int

	pointers []variable // the current function's
	locals   []variable
	counters []string // expressions from 0 to maxTrips, one for each enclosing loop
	fixed    string   // if set, the only subscript
	names    int
	plain    bool // keeps to the simple statements that loop optimizers look for
	regular  bool // and to what vectorizers do: locals are only totals, and subscripts mostly the counter
}

type variable struct {
	name string
	scalar
}

// Generate returns the program for a seed.
func Generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(prelude)
	g.arrays()
	var calls []string
	for i := range functions {
		calls = append(calls, g.function(fmt.Sprint("kernel", i))...)
	}
	g.open("int main(void)")
	for i, call := range calls {
		if i%4 == 0 {
			g.line("fill();")
		}
		g.line("mix(%s);", call)
		g.line("report(%d);", i)
	}
	g.line("return 0;")
	g.close("")
	return g.text.String()
}

func (g *generator) line(format string, args ...any) {
	g.text.WriteString(strings.Repeat("    ", g.indent) + fmt.Sprintf(format, args...) + "\n")
}

func (g *generator) open(format string, args ...any) {
	g.line(format+" {", args...)
	g.indent++
}

func (g *generator) close(after string) {
	g.indent--
	g.line("}%s", after)
}

func (g *generator) oneOf[T any](items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// arrays declares two arrays of each type, and the functions that fill and sum everything.
func (g *generator) arrays() {
	for _, t := range scalars {
		g.line("static %s %[1]s_data[2][210];", t.name)
	}
	g.open("__attribute__((noinline)) static void fill(void)")
	g.open("for (int i = 0; i < 420; i++)")
	for _, t := range scalars {
		value := "next()"
		if t.isFloat {
			value = "(i32)(next() % 2001 - 1000) / 37.0"
		}
		g.line("%s_data[i & 1][i / 2] = %s;", t.name, value)
	}
	g.line("records[i / 2] = (struct record){i, i * 91, i * 77777u, i, -i, i / 8.0, next()};")
	g.close("")
	g.close("")

	g.open("__attribute__((noinline)) static void report(int call)")
	g.open("for (int i = 0; i < 420; i++)")
	for _, t := range scalars {
		g.line("%s(%s_data[i & 1][i / 2]);", mixer(t), t.name)
	}
	g.line("struct record *r = &records[i / 2];")
	g.line("mix(r->tag + r->small + r->count + r->low + r->high + r->wide), mix_real(r->real);")
	g.close("")
	g.line("for (int i = 0; i < 42 * 42; i++) mix(grid[i / 42][i %% 42]);")
	g.line(`printf("%%d %%lx\n", call, sum + total + pun.whole);`)
	g.close("")
}

func mixer(t scalar) string {
	if t.isFloat {
		return "mix_real"
	}
	return "mix"
}

// function writes a function, and returns some calls of it.
func (g *generator) function(name string) (calls []string) {
	g.pointers, g.locals, g.regular = nil, nil, g.chance(50)
	g.plain = g.regular || g.chance(40)
	usual, restricted := g.oneOf(scalars...), g.chance(25)
	var params []string
	for i := range 3 {
		t := usual
		if g.chance(30) {
			t = g.oneOf(scalars...)
		}
		g.pointers = append(g.pointers, variable{g.newName("p"), t})
		qualifier := ""
		if restricted && i == 0 {
			qualifier = "restrict "
		}
		params = append(params, fmt.Sprintf("%s *%s%s", t.name, qualifier, g.pointers[i].name))
	}
	linkage := g.oneOf("static", "", "__attribute__((noinline)) static", "__attribute__((noinline))")
	g.open("%s u64 %s(%s, struct record *r, int n, u32 k)", linkage, name, strings.Join(params, ", "))
	g.body(usual)
	g.close("")

	for range 1 + g.IntN(4) {
		var args []string
		for i, p := range g.pointers {
			array := g.IntN(2)
			if restricted {
				array = min(i, 1)
			}
			args = append(args, fmt.Sprintf("%s_data[%d] + %d", p.scalar.name, array, margin+g.IntN(9)))
		}
		trips := g.oneOf(0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 33, maxTrips, g.IntN(maxTrips))
		calls = append(calls, fmt.Sprintf("%s(%s, records + %d, %d, %du)", name, strings.Join(args, ", "), margin, trips, g.Uint32()>>g.IntN(32)))
	}
	return calls
}

func (g *generator) body(usual scalar) {
	for range 2 + g.IntN(g.oneOf(3, 3, 16)) {
		local := variable{g.newName("x"), g.oneOf(usual, g.oneOf(scalars...))}
		g.line("%s %s = %s;", local.scalar.name, local.name, g.oneOf("k", "n", "0", "1", "k % 100"))
		g.locals = append(g.locals, local)
	}
	for range 1 + g.IntN(3) {
		g.loop()
	}
	for _, local := range g.locals {
		g.line("%s(%s);", mixer(local.scalar), local.name)
	}
	g.line("return %s;", g.integer(2))
}
