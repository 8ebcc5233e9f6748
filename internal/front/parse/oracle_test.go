// Random layouts, initializers and constant expressions, against gcc's bytes.

package parse_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/internal/testenv"
)

var seeds = flag.Uint64("seeds", 1, "how many random programs to compare with gcc")

// gccImages returns the contents of each variable that gcc makes of text.
func gccImages(t *testing.T, text string) map[string][]byte {
	t.Helper()
	gcc := testenv.Tool(t, "gcc")
	if machine, _ := exec.Command(gcc, "-dumpmachine").Output(); !bytes.HasPrefix(machine, []byte("x86_64")) {
		t.Skip("gcc has another data model")
	}
	path := filepath.Join(t.TempDir(), "test.c")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(gcc, "-std=gnu17", "-w", "-fno-zero-initialized-in-bss", "-c", path, "-o", path+".o").CombinedOutput(); err != nil {
		t.Fatalf("gcc: %s", out)
	}
	object, err := elf.Open(path + ".o")
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	data, _ := object.Section(".data").Data()
	symbols, _ := object.Symbols()
	images := map[string][]byte{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && object.Sections[s.Section].Name == ".data" {
			images[s.Name] = data[s.Value : s.Value+s.Size]
		}
	}
	return images
}

func flatten(data *ast.Data, size int64) []byte {
	image := make([]byte, size)
	if data != nil {
		for _, run := range data.Runs {
			copy(image[run.Offset:], run.Bytes)
		}
	}
	return image
}

// run carries out the initializer of an automatic variable whose values are integer constants.
func run(u *ast.Unit, d *ast.DeclNode) []byte {
	list := u.InitList(u.Expr(d.Init))
	image := flatten(list.Image, u.Size(d.Type))
	if !list.Zero && list.Image == nil {
		image = bytes.Repeat([]byte{0xaa}, len(image))
	}
	for _, item := range list.Items {
		v, _ := sema.Fold(u, item.X)
		value := binary.LittleEndian.AppendUint64(nil, uint64(v.Int))
		if n := u.Expr(item.X); n.Op == ast.StringLit {
			value = u.StringBytes(n.Str())
		}
		if item.Field == 0 {
			copy(image[item.Offset:], value[:u.Size(item.Type)])
			continue
		}
		f := u.Field(item.Field)
		for i := range int64(f.Width) {
			at := item.Offset*8 + int64(f.Bit) + i
			image[at/8] = image[at/8]&^(1<<(at%8)) | byte(v.Int>>i&1)<<(at%8)
		}
	}
	return image
}

// compare checks each variable against gcc's. A local must equal the global of its name.
func compare(t *testing.T, text string) {
	t.Helper()
	u, sink := check(text)
	if sink.Errors() > 0 {
		t.Fatal(summary(sink))
	}
	want := gccImages(t, text)
	lines := strings.Split(text, "\n")
	for d := range ast.Decl(u.NumDecls()) {
		n := u.Decl(d)
		if n.Kind != ast.DeclVar || n.Name == 0 {
			continue
		}
		var got []byte
		if n.Storage == ast.Auto {
			got = run(u, n)
		} else {
			got = flatten(u.Data(d), u.SizeOf(d))
		}
		if name := u.Spelling(n.Name); !bytes.Equal(got, want[name]) {
			line := sink.Files.Location(n.Pos).Line
			t.Fatalf("%s\n%s is %x\ngcc has %x", strings.Join(lines[max(line-6, 0):line], "\n"), name, got, want[name])
		}
	}
}

type generator struct {
	*rand.Rand
	strings.Builder
	names int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// rarely returns s one time in n.
func (g *generator) rarely(n int, s string) string {
	if g.IntN(n) == 0 {
		return s
	}
	return ""
}

// A shape is a generated type: a scalar, an array of parts[0], or a record.
type shape struct {
	name    string // of the member that has it
	length  int
	parts   []*shape
	isUnion bool
	isText  bool
}

// member returns a random member declaration.
func (g *generator) member(depth int) (string, *shape) {
	g.names++
	s := &shape{name: fmt.Sprint("m", g.names)}
	attrs := g.rarely(12, " __attribute__((packed))") + g.rarely(12, fmt.Sprintf(" __attribute__((aligned(%d)))", 1<<g.IntN(5)))
	size := g.IntN(4)
	scalar := g.pick("signed ", "unsigned ") + [...]string{"char", "short", "int", "long"}[size]
	switch choice := g.IntN(10); {
	case choice < 4:
		padding := g.rarely(4, fmt.Sprintf("%s :%d; ", scalar, g.IntN(2)*g.IntN(8<<size)))
		return fmt.Sprintf("%s%s %s:%d%s;", padding, scalar, s.name, 1+g.IntN(8<<size), attrs), s
	case choice < 6:
		s.length, s.parts, s.isText = 1+g.IntN(4), []*shape{{}}, size == 0
		return fmt.Sprintf("%s %s[%d]%s;", scalar, s.name, s.length, attrs), s
	case choice < 8 && depth > 0:
		text, record := g.record(depth - 1)
		if record.name = s.name; choice == 6 {
			return fmt.Sprintf("%s %s%s;", text, s.name, attrs), record
		}
		s.length, s.parts = 1+g.IntN(3), []*shape{record}
		return fmt.Sprintf("%s %s[%d];", text, s.name, s.length), s
	}
	return fmt.Sprintf("%s %s%s;", scalar, s.name, attrs), s
}

func (g *generator) record(depth int) (string, *shape) {
	s, keyword := &shape{isUnion: g.IntN(5) == 0}, "struct"
	if s.isUnion {
		keyword = "union"
	}
	members := make([]string, 1+g.IntN(5))
	for i := range members {
		var part *shape
		members[i], part = g.member(depth)
		s.parts = append(s.parts, part)
	}
	return keyword + g.rarely(5, " __attribute__((packed))") + " { " + strings.Join(members, " ") + " }", s
}

// designator returns a random path into s, and what it leads to.
func (g *generator) designator(s *shape) (path string, end *shape) {
	for end = s; end.parts != nil && (path == "" || g.IntN(2) == 0); {
		if end.length == 0 {
			end = end.parts[g.IntN(len(end.parts))]
			path += "." + end.name
			continue
		}
		first := g.IntN(end.length)
		path += fmt.Sprintf("[%d]", first)
		end = end.parts[0]
	}
	return path, end
}

func (g *generator) initializer(s *shape) string {
	switch {
	case s.parts == nil:
		return fmt.Sprint(g.Int64() >> g.IntN(64))
	case s.isText && g.IntN(2) == 0:
		return `{"` + "abcd"[:g.IntN(s.length+1)] + `"}`
	}
	var elements []string
	for range g.IntN(3) {
		elements = append(elements, g.initializer(&shape{}))
	}
	for range g.IntN(5) {
		path, end := g.designator(s)
		elements = append(elements, path+" = "+g.initializer(end)+g.rarely(3, ", 77"))
	}
	return "{" + strings.Join(elements, ", ") + "}"
}

func TestLayoutsAndInitializers(t *testing.T) {
	for seed := range *seeds {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		for i := range 300 {
			text, s := g.record(2)
			init := g.initializer(s)
			fmt.Fprintf(&g, "#pragma pack(%s)\ntypedef %s t%d;\n", g.rarely(4, g.pick("1", "2", "4", "8")), text, i)
			fmt.Fprintf(&g, "int align%d = _Alignof(t%[1]d);\nt%[1]d v%[1]d = %s;\nvoid f%[1]d(void) { t%[1]d v%[1]d = %[2]s; }\n", i, init)
		}
		compare(t, g.String())
	}
}

func (g *generator) integer(depth int) string {
	if depth == 0 {
		return fmt.Sprintf(g.pick("%d", "%#x"), g.Uint64()>>(1+g.IntN(63))) + g.pick("", "", "u", "l", "ull")
	}
	x, y := g.integer(depth-1), g.integer(g.IntN(depth))
	switch g.IntN(8) {
	case 0, 1:
		return "(" + g.pick("_Bool", "char", "unsigned char", "short", "int", "unsigned", "long", "__int128", "unsigned __int128") + ")" + x
	case 2:
		return "(" + g.pick("-", "~", "!") + x + ")"
	case 3:
		return fmt.Sprintf("(%s %s %d)", x, g.pick("<<", ">>"), g.IntN(32))
	case 4:
		return fmt.Sprintf("(%s %s (%s | 1))", x, g.pick("/", "%"), y)
	case 5:
		return fmt.Sprintf("(%s %s %s ? %s : %s)", g.float(depth-1), g.pick("<", ">=", "!="), g.float(0), x, y)
	}
	return fmt.Sprintf("(%s %s %s)", x, g.pick("+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"), y)
}

// float returns an expression that can neither overflow nor be invalid.
func (g *generator) float(depth int) string {
	switch {
	case depth == 0:
		return fmt.Sprintf("%d.%de%d%s", g.IntN(100), 1+g.Int64(), g.IntN(7)-3, g.pick("", "f", "l", "f128"))
	case g.IntN(4) == 0:
		return "(" + g.pick("float", "double", "long double", "_Float128") + ")" + g.pick(g.float(depth-1), "(long)"+g.integer(depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", g.float(depth-1), g.pick("+", "-", "*", "/"), g.float(0))
}

func TestConstants(t *testing.T) {
	for seed := range *seeds {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 2))}
		for i := range 300 {
			fmt.Fprintf(&g, "__auto_type i%d = %s;\n__auto_type f%[1]d = %[3]s;\n", i, g.integer(4), g.float(3))
			// These straddle the ends of each format's range.
			edge := g.pick("e-8f16", "e4f16", "e-45f", "e38f", "e-323", "e308", "e-4950l", "e4932l", "e-4965f128", "e-4932f128")
			fmt.Fprintf(&g, "__auto_type e%d = %d.%d%s;\n", i, g.IntN(9), g.Int64(), edge)
			fmt.Fprintf(&g, "float n%d = 0x%xp%dl;\n", i, g.Uint64()>>g.IntN(64)<<g.IntN(40), -100-g.IntN(100))
		}
		compare(t, g.String())
	}
}

func TestInitializerForms(t *testing.T) {
	text, err := os.ReadFile("testdata/valid/initializers.c")
	if err != nil {
		t.Fatal(err)
	}
	compare(t, string(text))
}
