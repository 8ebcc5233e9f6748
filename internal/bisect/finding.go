// What a search found, in words.

package bisect

import (
	"fmt"
	"slices"
	"strings"

	"lucc/internal/explain"
	"lucc/internal/source"
)

// A Finding is the result of a search.
type Finding struct {
	File          string
	Function      string // empty if no one function makes the difference
	FunctionPlace source.Location
	Number        int // of the change, from 1; zero if no change to the IR does
	Change
	Before, After []explain.Line
	Cures         []Cure
	Trials        int
}

// A Cure is a flag that gives one kind of undefined behaviour a meaning.
type Cure struct{ Flag, Behaviour string }

var cures = [...]Cure{
	{"-fwrapv", "signed overflow"},
	{"-fno-strict-aliasing", "an access through a pointer to the wrong type"},
	{"-fno-delete-null-pointer-checks", "an access through a null pointer"},
	{"-fwrapv-pointer", "pointer arithmetic that leaves its object"},
	{"-ftrivial-auto-var-init=zero", "a read of an uninitialized variable"},
}

// describe takes the IR at the end of the pass that made the change, from the builds without and with it.
func (f *Finding) describe(good, bad *record) {
	at := slices.IndexFunc(bad.Snapshots, func(s snapshot) bool { return s.Remarks > bad.ChangeAt })
	linesOf := func(r *record) (lines []explain.Line) {
		for _, s := range r.Snapshots[:min(at+1, len(r.Snapshots))] {
			if len(s.Lines) > 0 {
				lines = s.Lines
			}
		}
		return lines
	}
	f.Change, f.Before, f.After = bad.Change, linesOf(good), linesOf(bad)
	for _, line := range difference(f.Before, f.After) {
		if f.Place.Line == 0 && line.mark != ' ' { // a phi has no position
			f.Place = line.Place
		}
	}
	if f.Place.Line == 0 {
		f.Place = f.FunctionPlace
	}
}

type markedLine struct {
	mark byte
	explain.Line
}

// difference merges two listings in linear time. Nearly all their lines are unique.
func difference(before, after []explain.Line) (merged []markedLine) {
	remaining := map[explain.Line]int{}
	for _, line := range after {
		remaining[line]++
	}
	for _, line := range before {
		if remaining[line] == 0 {
			merged = append(merged, markedLine{'-', line})
			continue
		}
		for mark := byte('+'); mark != ' '; after = after[1:] {
			if remaining[after[0]]--; after[0] == line {
				mark = ' '
			}
			merged = append(merged, markedLine{mark, after[0]})
		}
	}
	for _, line := range after {
		merged = append(merged, markedLine{'+', line})
	}
	return merged
}

func (f *Finding) String() string {
	var text strings.Builder
	field := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "%-10s%s\n", name, fmt.Sprintf(format, args...))
	}
	field("file", "%s", f.File)
	switch {
	case f.Function == "":
		field("change", "none: it fails even with no function optimized, so look for code that depends on __OPTIMIZE__, or on where data lies")
	case f.Number == 0:
		field("function", "%s (%v)", f.Function, f.FunctionPlace)
		field("change", "none to the IR: it fails once this function gets the frame and registers of optimized code")
	default:
		field("function", "%s (%v)", f.Function, f.FunctionPlace)
		field("line", "%v", f.Place)
		field("change", "%s [%s], number %d in this function", f.Sentence, f.Name, f.Number)
		f.writeDifference(&text)
	}
	for _, cure := range f.Cures {
		fmt.Fprintf(&text, "\nThe test passes with %s, so this most likely relies on undefined behaviour: %s.\n", cure.Flag, cure.Behaviour)
	}
	if len(f.Cures) == 0 {
		text.WriteString("\nNo flag that defines undefined behaviour makes the test pass. The cause is another kind,\n" +
			"such as an access out of bounds or a missing volatile, or else a fault in lucc.\n")
	}
	return text.String()
}

func (f *Finding) writeDifference(text *strings.Builder) {
	const context, most = 3, 60
	lines, shown, last := difference(f.Before, f.After), 0, -1
	text.WriteString("\nThe IR without (-) and with (+) that change:\n")
	for i, line := range lines {
		near := lines[max(i-context, 0):min(i+context+1, len(lines))]
		if !slices.ContainsFunc(near, func(l markedLine) bool { return l.mark != ' ' }) {
			continue
		}
		if shown++; i > last+1 || shown > most {
			text.WriteString("  ...\n")
		}
		switch last = i; {
		case shown > most:
			return
		case strings.HasSuffix(line.Text, ":"):
			fmt.Fprintf(text, "%c %s\n", line.mark, line.Text)
		case line.Place.Line == 0:
			fmt.Fprintf(text, "%c     %s\n", line.mark, line.Text)
		default:
			fmt.Fprintf(text, "%c     %-48s // line %d\n", line.mark, line.Text, line.Place.Line)
		}
	}
}
