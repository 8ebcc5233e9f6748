package script

import (
	"reflect"
	"testing"
)

const (
	libraryScript = "\ufeff/* comment */\r\nOUTPUT_FORMAT(\"a\", b, c) ENTRY(go);\r\nGROUP ( /lib/c.so, -lm AS_NEEDED(\"x y\") ) VERSION { V { local: *; }; }"
	versionScript = "A { global: f; \"g*\"; local: [!a]?; extern \"C++\" { ns::*; }; }; # comment\nB { global; } A;"
)

func TestParse(t *testing.T) {
	got, err := Parse(libraryScript)
	want := &Script{
		Format: "a", Entry: "go",
		Lists:    []List{{Group: true, Files: []File{{Name: "/lib/c.so"}, {Name: "m", Library: true}, {Name: "x y", AsNeeded: true}}}},
		Versions: []Version{{Name: "V", Patterns: []Pattern{{Text: "*", Glob: true, Local: true}}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestParseVersions(t *testing.T) {
	got, err := ParseVersions(versionScript)
	want := []Version{
		{Name: "A", Patterns: []Pattern{
			{Text: "f"}, {Text: "g*"}, {Text: "[^a]?", Glob: true, Local: true},
			{Text: "ns::*", Glob: true, Local: true, Demangled: true},
		}},
		{Name: "B", Parents: []string{"A"}, Patterns: []Pattern{{Text: "global"}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"INPUT(a":       "line 1: expected ')' at the end of the file",
		"\n/* a":        "line 2: unterminated comment",
		"INPUT(\"a)":    "line 1: unterminated string",
		"ENTRY()":       "line 1: expected a name in the parentheses",
		"INPUT(a (b))":  `line 1: expected a name, found "("`,
		"\n\nMEMORY {}": `line 3: unsupported linker script command "MEMORY"`,
	} {
		if _, err := Parse(text); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzParse checks that both parsers end, and that a final comment changes nothing.
func FuzzParse(f *testing.F) {
	f.Add(libraryScript)
	f.Add(versionScript)
	f.Fuzz(func(t *testing.T, text string) {
		const comment = "\n# comment"
		if want, err := Parse(text); err == nil {
			if got, err := Parse(text + comment); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v, want %+v", got, err, want)
			}
		}
		if want, err := ParseVersions(text); err == nil {
			if got, err := ParseVersions(text + comment); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v, want %+v", got, err, want)
			}
		}
	})
}
