package diag

import (
	"bytes"
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"lucc/internal/source"
)

func sinkFor(text string, system bool, policy Policy) (*Sink, source.Pos) {
	files := new(source.Table)
	return NewSink(files, policy), files.Add("a b.c", source.Clean([]byte(text), false), 0, system).Base
}

func TestPolicy(t *testing.T) {
	for name, test := range map[string]struct {
		set    func(*Policy)
		system bool
		want   string
	}{
		"off by default":    {func(*Policy) {}, false, "none"},
		"group":             {func(p *Policy) { p.Enable("all", true) }, false, "warning"},
		"name beats group":  {func(p *Policy) { p.Enable("unused-variable", false); p.Enable("all", true) }, false, "none"},
		"error turns it on": {func(p *Policy) { p.MakeError("unused", true) }, false, "error"},
		"no-error":          {func(p *Policy) { p.AllErrors = p.Enable("all", true); p.MakeError("unused-variable", false) }, false, "warning"},
		"silent":            {func(p *Policy) { p.Silent = p.MakeError("all", true) }, false, "none"},
		"system header":     {func(p *Policy) { p.Enable("all", true) }, true, "none"},
	} {
		var policy Policy
		test.set(&policy)
		sink, pos := sinkFor("x", test.system, policy)
		got := "none"
		if d := sink.Warnf(UnusedVariable, pos, "unused"); d != nil {
			got = d.Severity.String()
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestPragmasApplyByPosition(t *testing.T) {
	sink, start := sinkFor("0123456789", false, Policy{})
	sink.PushLevels()
	sink.SetLevel(start+2, "overflow", Ignore)
	sink.PopLevels(start + 6)
	for offset, reported := range map[source.Pos]bool{1: true, 4: false, 8: true} {
		if got := sink.Warnf(Overflow, start+offset, "late") != nil; got != reported {
			t.Errorf("at %d: reported = %v", offset, got)
		}
	}
}

func example() *Sink {
	sink, start := sinkFor("\té = cont + \"\x1b\";", false, Policy{})
	sink.Errorf(start+11, "bad operands").Range(start+6, start+6).Range(start+13, start+13).Fix(start+6, 4, "count").Notef(0, "a note")
	return sink
}

func TestPrint(t *testing.T) {
	const want = `a b.c:1:12: error: bad operands
    1 |         é = cont + "<1B>";
      |             ~~~~ ^ ~~~~~~
      |             count
lucc: note: a note
`
	var got strings.Builder
	if err := (Printer{}).Print(&got, example()); err != nil || got.String() != want {
		t.Errorf("got\n%s%v", &got, err)
	}
}

func TestStructuredFormats(t *testing.T) {
	var gcc, sarif bytes.Buffer
	if WriteJSON(&gcc, example()) != nil || WriteSARIF(&sarif, example(), "lucc", "1") != nil {
		t.Fatal("could not write")
	}
	for text, wants := range map[string][]string{
		gcc.String():   {`"kind":"error"`, `"caret":{"file":"a b.c","line":1,"column":12`, `"string":"count"`},
		sarif.String(): {`"uri":"a%20b.c"`, `"deletedRegion":{"startLine":1,"startColumn":6,"endLine":1,"endColumn":10}`},
	} {
		if err := json.Unmarshal([]byte(text), new(any)); err != nil {
			t.Error(err)
		}
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("no %s in %s", want, text)
			}
		}
	}
}

func TestClosest(t *testing.T) {
	for word, want := range map[string]string{"elngth": "length", "cont": "count", "x": "", "other": ""} {
		if got := Closest(word, slices.Values([]string{"count", "length", "y"})); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
