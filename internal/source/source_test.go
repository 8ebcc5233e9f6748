package source

import (
	"bytes"
	"testing"
)

func add(t *Table, name, text string, includedAt Pos) (at func(string) Pos) {
	f := t.Add(name, Clean([]byte(text), true), includedAt, false)
	return func(word string) Pos { return f.Base + Pos(bytes.Index(f.Text, []byte(word))) }
}

func TestLocationsArePhysical(t *testing.T) {
	var table Table
	at := add(&table, "a.c", "\ufeffone \\\r\n\\ \n two\rthr??/\nee four", 0)
	for word, want := range map[string]string{"one": "a.c:1:1", "two": "a.c:3:2", "three": "a.c:4:1", "four": "a.c:5:4"} {
		got := table.Location(at(word))
		if counted := table.File(at(word)).CountLine(at(word)); got.String() != want || counted != got.Line {
			t.Errorf("%s is at %s, counted line %d; want %s", word, got, counted, want)
		}
	}
	table.File(at("one")).SetLine(at("three"), "b.y", 70, true)
	if got := table.Location(at("four")).String(); got != "b.y:71:4" || !table.InSystemHeader(at("four")) || table.InSystemHeader(at("two")) {
		t.Errorf("after SetLine, four is at %s", got)
	}
}

func TestExpansionsAndOrder(t *testing.T) {
	var table Table
	main := add(&table, "a.c", "before include use", 0)
	header := add(&table, "a.h", "OUTER x; INNER y", main("include"))
	outer := table.Expand(header("OUTER"), 7, main("use"))
	inner := table.Expand(header("INNER"), 7, outer+6)
	y := inner + 6
	if spelled, definition, use := table.Expansion(y); spelled != header("y") || definition != header("INNER") || table.Spelled(use) != header("x") {
		t.Error("the inner expansion was not recovered")
	}
	if table.Site(y) != main("use") {
		t.Error("the site is not the outermost use")
	}
	if table.Compare(main("before"), header("x")) >= 0 || table.Compare(header("x"), y) >= 0 {
		t.Error("a header does not sort at its #include")
	}
	if table.Expand(header("OUTER"), 1<<31-1, main("use")) != 0 {
		t.Error("positions overflowed")
	}
}
