package ir

import (
	"os"
	"strings"
	"testing"
)

func sample(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/everything.ir")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func mustParse(t *testing.T, text string) *Module {
	t.Helper()
	m, err := Parse("test.ir", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTextParsesBack(t *testing.T) {
	want := sample(t)
	saved := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(want, "\n", "\r\n"))
	for _, text := range []string{want, saved} {
		if got := mustParse(t, text).String(); got != want {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for body, want := range map[string]string{
		"y = frobnicate x\nret x":   `test.ir:2:16: unknown operation "frobnicate"`,
		"ret y":                     "y is not defined",
		"y = add 1, 2\nret y":       "1 needs a type",
		"y = zext i8 x\nret x":      "does not apply to these types",
		"y = add x, 1:i64\nret y":   "should be i64",
		"y = add x, x":              "has no terminator",
		"jump entry":                "the entry block has a predecessor",
		"branch true, a\na:\nret x": "does not suit its branch",
		"branch true, a, b\na:\ny = neg x\njump b\nb:\nret y":           "is not dominated",
		"branch true, a, b\na:\njump b\nb:\ny = phi i32 a: x\nret y":    "lacks an operand",
		"indirectjump 0, a, b\na:\njump b\nb:\nret x":                   "cannot be split",
		"switch x, a, a [1 to 4], a [3]\na:\nret x":                     "does not suit its switch",
		"y = call (i32, i32) @g()\nz = proj i32 y aux=2\nret z":         "does not apply",
		"s = slot size=4 align=4\nstore s, true\ny = load i32 s\nret y": "does not apply",
	} {
		_, err := Parse("test.ir", "func f(x i32) i32 {\n"+body+"\n}\n")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse("fuzz.ir", text)
		if err == nil && !strings.HasPrefix(m.String(), "version") {
			t.Error("the text has no version")
		}
	})
}
