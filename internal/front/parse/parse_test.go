package parse_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/parse"
	"lucc/internal/front/pp"
	"lucc/internal/front/sema"
	"lucc/internal/source"
	"lucc/internal/testenv"
)

var lp64 = ast.Model{
	PointerSize: 8, LongSize: 8, MaxAlign: 16, BitIntAlign: 8, CharSigned: true, LongDouble: ast.Extended80,
	SizeT: ast.ULong, PtrdiffT: ast.Long, WcharT: ast.Int,
	VaList: ast.VaListShape{Tag: "__va_list_tag", Array: true, Fields: []ast.VaListField{{Name: "area", Type: ast.VoidPtr}}},
}

// check parses text under options, which are "c89", "c23" or the names of warnings.
func check(text string, options ...string) (*ast.Unit, *diag.Sink) {
	var policy diag.Policy
	lang := lex.Options{Std: lex.C17, GNU: true}
	for _, option := range options {
		switch option {
		case "c89":
			lang.Std = lex.C89
		case "c23":
			lang.Std = lex.C23
		default:
			policy.Enable(option, true)
		}
	}
	sink := diag.NewSink(new(source.Table), policy)
	tokens := pp.New(pp.Config{Lang: lang, Path: "test.c", Text: []byte(text + "\n")}, sink)
	return parse.File(tokens, sink, sema.Options{Model: lp64, Optimize: true}), sink
}

// summary prints diagnostics a line each, with their notes and fixes.
func summary(sink *diag.Sink) string {
	var out strings.Builder
	at := func(pos source.Pos) string {
		l := sink.Files.Location(pos)
		return fmt.Sprintf("%d:%d", l.Line, l.Column)
	}
	for _, d := range sink.Diagnostics() {
		fmt.Fprintf(&out, "%s: %s: %s\n", at(d.Pos), d.Severity, d.Message)
		for _, fix := range d.Fixes {
			fmt.Fprintf(&out, "\t%s: replace %d with %q\n", at(fix.Pos), fix.Remove, fix.Insert)
		}
		for _, note := range d.Notes {
			fmt.Fprintf(&out, "\t%s: note: %s\n", at(note.Pos), note.Message)
		}
	}
	return out.String()
}

func TestDiagnostics(t *testing.T) {
	filetest.Each(t, "testdata/diagnostics/*.txt", func(t *testing.T, test *filetest.Test) {
		_, sink := check(test.Text(t, "in"), test.Setting("options")...)
		test.Expect(t, "want", summary(sink))
	})
}

// The valid programs state what they mean with static assertions. Those for
// C17 are also shown to gcc, so that the assertions are not only our opinion.
func TestValid(t *testing.T) {
	paths, _ := filepath.Glob("testdata/valid/*.c")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			edition := "c17"
			if strings.Contains(path, "c23") {
				edition = "c23"
			}
			if _, sink := check(string(text), edition); summary(sink) != "" {
				t.Fatal(summary(sink))
			}
			if edition == "c17" {
				if out, err := exec.Command(testenv.Tool(t, "gcc"), "-std=gnu17", "-fsyntax-only", path).CombinedOutput(); err != nil {
					t.Fatalf("gcc disagrees: %s", out)
				}
			}
		})
	}
}

func TestChainsAreNotNesting(t *testing.T) {
	const n = 3 * parse.MaxNesting
	for name, text := range map[string]string{
		"sum":       "int f(int x) { return x" + strings.Repeat("+x", n) + "; }",
		"float sum": "double d = 0.5" + strings.Repeat("+0.5", n) + ";",
		"commas":    "void f(int x) { x++" + strings.Repeat(",x++", n) + "; }",
		"else-if":   "int f(int x) { " + strings.Repeat("if (x) return 1; else ", n) + "return 0; }",
		"labels":    "void f(int x) { switch (x) { " + strings.Repeat("case __COUNTER__: ", n) + "; } }",
	} {
		if _, sink := check(text, "all", "extra"); summary(sink) != "" {
			t.Errorf("%s: %.200s", name, summary(sink))
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	deep := func(s string) string { return strings.Repeat(s, 2*parse.MaxNesting) }
	for _, text := range []string{
		"int x = " + deep("("), "int x = " + deep("!"), "int x = " + deep("1?1:"), "int x = " + deep("{"),
		"int x = " + deep("(int)"), "int x = " + deep("sizeof "), "int " + deep("*"), "int " + deep("("), "int a" + deep("[1]"),
		"void f" + deep("(void g"), deep("struct {"), deep("typeof("), "void f(void) " + deep("{"),
		"void f(int x) {" + deep("if (x)"), "void f(int x) {" + deep("x ="), "void f(int x) {" + deep("__extension__ "),
		"int f(int *p) {" + deep("p["), "int f(int x) {" + deep("f("), "struct s { struct s *p; } *p; int x = p" + deep("->p"),
	} {
		if _, sink := check(text); !strings.Contains(summary(sink), "nesting is deeper") {
			t.Errorf("%.40s: %.200s", text, summary(sink))
		}
	}
}

// FuzzFile checks that no text makes the front end panic.
func FuzzFile(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text), strings.Contains(path, "c23"))
	}
	f.Fuzz(func(t *testing.T, text string, c23 bool) {
		if strings.Contains(text, "include") || strings.Contains(text, "embed") {
			t.Skip("may read files")
		}
		edition := "c17"
		if c23 {
			edition = "c23"
		}
		check(text, edition, "all", "extra")
	})
}

// BenchmarkFile checks functions in the style of hand-written systems code.
func BenchmarkFile(b *testing.B) {
	var text strings.Builder
	text.WriteString("typedef struct node { struct node *next; unsigned flags; char name[16]; } node;\n")
	for i := range 2000 {
		fmt.Fprintf(&text, `extern int g%d(const char *__restrict s, unsigned long n) __attribute__((__nothrow__, __leaf__));
static int f%[1]d(node *list, int limit) {
	int sum = 0;
	for (node *p = list; p && sum < limit; p = p->next)
		if ((p->flags & (1u << 3)) != 0) sum += g%[1]d(p->name, sizeof p->name); else sum--;
	return sum;
}
`, i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		check(text.String())
	}
}
