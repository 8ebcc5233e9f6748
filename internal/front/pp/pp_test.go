package pp_test

import (
	"bytes"
	"io"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"lucc/internal/diag"
	"lucc/internal/filetest"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/source"
	"lucc/internal/testenv"
)

var gnu17 = lex.Options{Std: lex.C17, GNU: true}

func newPreprocessor(text string, lang lex.Options, dirs ...pp.Dir) *pp.Preprocessor {
	config := pp.Config{Lang: lang, Path: "in.c", Text: append([]byte{}, text...), Dirs: dirs}
	return pp.New(config, diag.NewSink(new(source.Table), diag.Policy{}))
}

// spellings returns the tokens that the parser would get.
func spellings(p *pp.Preprocessor) (all []string) {
	for t := p.Next(); t.Kind != lex.EOF; t = p.Next() {
		all = append(all, p.Spelling(t))
	}
	return all
}

// TestFiles prints the section "in", followed by its diagnostics. Sections
// "file DIR/NAME" are headers in the directories first and second.
func TestFiles(t *testing.T) {
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		trees := map[string]fstest.MapFS{"first": {}, "second": {}}
		for _, name := range test.Sections("file") {
			trees[path.Dir(name)][path.Base(name)] = &fstest.MapFile{Data: []byte(test.Text(t, "file "+name))}
		}
		options, lang := test.Setting("options"), gnu17
		if slices.Contains(options, "c23") {
			lang = lex.Options{Std: lex.C23}
		}
		lang.Assembler = slices.Contains(options, "assembler")
		p := newPreprocessor(test.Text(t, "in"), lang, pp.Dir{Path: "first", FS: trees["first"]}, pp.Dir{Path: "second", FS: trees["second"]})
		var out bytes.Buffer
		if err := p.Print(&out, pp.Format{NoMarkers: !slices.Contains(options, "markers")}); err != nil {
			t.Fatal(err)
		}
		if err := (diag.Printer{NoSource: !slices.Contains(options, "source")}).Print(&out, p.Diags); err != nil {
			t.Fatal(err)
		}
		test.Expect(t, "out", out.String())
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "#define A 1 \\\n + 2\n// caf\xe9\nint x = A, y = __LINE__;\nchar *s = \"\xe9\";\n"
	want := spellings(newPreprocessor(clean, gnu17))
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"no final newline": strings.TrimSuffix(clean, "\n"),
	} {
		if got := spellings(newPreprocessor(text, gnu17)); !slices.Equal(got, want) || !slices.Contains(got, "4") {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const deep = 100_000
	self := pp.Dir{Path: "dir", FS: fstest.MapFS{"self.h": {Data: []byte("#include <self.h>\n#include <self.h>\n")}}}
	for text, want := range map[string]string{
		"#include <self.h>":                "nested more than 200 deep",
		"#if " + strings.Repeat("(", deep): "nested more than 10000 deep",
		"#if " + strings.Repeat("!", deep): "nested more than 10000 deep",
		strings.Repeat("_Pragma(", deep):   "_Pragma takes",
		"#define F(x) x\n" + strings.Repeat("F(", 1100) + strings.Repeat(")", 1100):                 "nested more than 1000 deep",
		"#define D(x) x x x x x x x x\n" + strings.Repeat("D(", 20) + "1" + strings.Repeat(")", 20): "expansion is too large",
	} {
		p := newPreprocessor(text, gnu17, self)
		spellings(p)
		if got := p.Diags.Diagnostics(); len(got) == 0 || !strings.Contains(got[0].Message, want) {
			t.Errorf("%.30q: want an error with %q", text, want)
		}
	}
}

// randomProgram defines a few macros in terms of each other, and uses them.
func randomProgram(t *rapid.T) string {
	pieces := func(from string, most int) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(strings.Split(from, ";")), 0, most).Draw(t, "pieces"), " ")
	}
	const common = "A;B;F;G;V;1;q;+;F(A);G(B,);V();V(1,A);F(F);G(F,(q));()"
	return "#define A " + pieces(common, 3) +
		"\n#define B " + pieces(common, 3) +
		"\n#define F(x) " + pieces(common+";x;x;#x;x(1);F(x);G(x,x)", 4) +
		"\n#define G(x,y) " + pieces(common+";x;y;x y;x##y;#y;V(x,y)", 4) +
		"\n#define V(x,...) " + pieces(common+";x;__VA_ARGS__;#__VA_ARGS__;(q,##__VA_ARGS__);__VA_OPT__(x+);F((__VA_ARGS__))", 4) +
		"\n" + pieces(common, 8) + "\n"
}

func TestAgreesWithGCC(t *testing.T) {
	gcc := testenv.Tool(t, "gcc")
	testenv.Check(t, func(t *rapid.T) {
		program := randomProgram(t)
		command := exec.Command(gcc, "-E", "-P", "-nostdinc", "-")
		command.Stdin = strings.NewReader(program)
		expanded, err := command.Output()
		p := newPreprocessor(program, gnu17)
		got := spellings(p)
		if (err != nil) != (p.Diags.Errors() > 0) {
			t.Fatalf("%s\ngcc: %v, lucc: %d errors", program, err, p.Diags.Errors())
		}
		if want := spellings(newPreprocessor(string(expanded), gnu17)); err == nil && !slices.Equal(got, want) {
			t.Fatalf("%s\n got %s\nwant %s", program, got, want)
		}
	})
}

// FuzzPreprocess checks that no input panics, whether it is parsed, printed or reported.
func FuzzPreprocess(f *testing.F) {
	f.Add("#define F(a,...) #a a##b __VA_OPT__(,) ,##__VA_ARGS__\nF(x,F(y)) _Pragma(\"pack(1)\")\n", true)
	f.Add("#if defined A || 1 ? 'a' : __has_include(<a>)\n#line 3 \"b\"\n#elif 0\n#else\n#endif\nR\"x(a)x\" 1'0 \\u00e9 /*\n", true)
	f.Add("#embed <a> limit(2) prefix(1,)\n#pragma push_macro(\"A\")\n#include <a>\n%:undef A\n??/\n__LINE__ __has_attribute(a::b)", false)
	headers := pp.Dir{Path: "dir", FS: fstest.MapFS{"a": {Data: []byte("#ifndef A\n#define A(x) x\n#endif\n")}}, System: true}
	f.Fuzz(func(t *testing.T, text string, gnu bool) {
		if strings.ContainsAny(text, `/"`) && (strings.Contains(text, "include") || strings.Contains(text, "embed") || strings.Contains(text, "import")) {
			text = strings.ReplaceAll(text, "/", "|") // keep to the headers above
		}
		lang := lex.Options{Std: lex.C23, GNU: gnu, Trigraphs: !gnu}
		p := newPreprocessor(text, lang, headers)
		spellings(p)
		if err := (diag.Printer{}).Print(io.Discard, p.Diags); err != nil {
			t.Fatal(err)
		}
		if err := diag.WriteSARIF(io.Discard, p.Diags, "lucc", "0"); err != nil {
			t.Fatal(err)
		}
		if err := newPreprocessor(text, lang, headers).Print(io.Discard, pp.Format{Defines: true}); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkTokens(b *testing.B) {
	text := "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define LIMIT 100\n" +
		strings.Repeat("/* Keeps the larger. */\nstatic int larger(struct node *n) {\n    return MAX(n->left_count, LIMIT) + 1;\n}\n", 10000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for p := newPreprocessor(text, gnu17); p.Next().Kind != lex.EOF; {
			continue
		}
	}
}
