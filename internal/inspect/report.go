// Comparing files, and writing the summaries as tables.

package inspect

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A Report summarizes files, and compares each with the one before it.
type Report struct {
	Version     int          `json:"version"`
	Files       []*File      `json:"files"`
	Comparisons []Comparison `json:"comparisons"`
}

// A Comparison lists the functions that differ between two files.
type Comparison struct {
	From      string       `json:"from"`
	To        string       `json:"to"`
	Functions []Difference `json:"functions"`
}

// A Difference says what became of one function.
type Difference struct {
	Name    string   `json:"name"`
	Changes []string `json:"changes"`
}

// NewReport compares the files.
func NewReport(files []*File) *Report {
	r := &Report{Version: 1, Files: files}
	for i := 1; i < len(files); i++ {
		r.Comparisons = append(r.Comparisons, compare(files[i-1], files[i]))
	}
	return r
}

func compare(from, to *File) Comparison {
	c := Comparison{From: from.Name, To: to.Name}
	remaining := map[string][]*Function{} // a program may have several statics of one name
	for _, fn := range to.Functions {
		remaining[fn.Name] = append(remaining[fn.Name], fn)
	}
	for _, old := range from.Functions {
		changes := []string{"no longer exists"}
		if same := remaining[old.Name]; len(same) > 0 {
			changes, remaining[old.Name] = changesOf(old, same[0]), same[1:]
		}
		if len(changes) > 0 {
			c.Functions = append(c.Functions, Difference{old.Name, changes})
		}
	}
	for _, fn := range to.Functions {
		if slices.Contains(remaining[fn.Name], fn) {
			c.Functions = append(c.Functions, Difference{fn.Name, []string{"is new"}})
		}
	}
	return c
}

func changesOf(old, fn *Function) (changes []string) {
	sayIf := func(condition bool, format string, args ...any) {
		if condition {
			changes = append(changes, fmt.Sprintf(format, args...))
		}
	}
	sayIf(fn.Constant != "" && fn.Constant != old.Constant, "folded to the constant %s", fn.Constant)
	sayIf(fn.Constant == "" && old.Constant != "", "no longer just the constant %s", old.Constant)
	oldCallees, callees := slices.Concat(old.Calls, old.TailCalls), slices.Concat(fn.Calls, fn.TailCalls)
	if !slices.Contains(oldCallees, unknownCallee) && !slices.Contains(callees, unknownCallee) {
		for _, name := range without(oldCallees, callees) {
			sayIf(true, "the call of %s vanished", name)
		}
		for _, name := range without(callees, oldCallees) {
			sayIf(true, "now calls %s", name)
		}
	} else {
		sayIf(len(oldCallees) != len(callees), "calls %d -> %d", len(oldCallees), len(callees))
	}
	for _, name := range without(fn.TailCalls, old.TailCalls) {
		sayIf(slices.Contains(old.Calls, name), "the call of %s became a jump", name)
	}
	for _, divisor := range without(fn.Divisors, old.Divisors) {
		sayIf(true, "division by %s became a multiplication", divisor)
	}
	for _, divisor := range without(fn.Divisors, without(fn.Divisors, old.Divisors)) {
		sayIf(fn.Instructions != old.Instructions, "divides by %s by multiplying, as before", divisor)
	}
	sayIf(old.Loops == 0 && fn.Loops > 0, "has a new loop")
	sayIf(old.Loops > 0 && fn.Loops == 0, "has no loop left")
	sayIf(old.Loops > 0 && fn.Loops > 0 && old.Loops != fn.Loops, "loops %d -> %d", old.Loops, fn.Loops)
	sayIf(fn.VectorBits > 0 && fn.VectorBits != old.VectorBits, "now uses %d-bit vectors", fn.VectorBits)
	sayIf(fn.VectorBits == 0 && old.VectorBits > 0, "no longer uses vectors")
	for _, count := range [...]struct {
		name     string
		old, new int
	}{
		{"instructions", old.Instructions, fn.Instructions}, {"divisions", old.Kinds.Divide, fn.Kinds.Divide},
		{"stack accesses", old.StackAccesses, fn.StackAccesses},
		{"allocas", old.Kinds.Alloca, fn.Kinds.Alloca}, {"phis", old.Kinds.Phi, fn.Kinds.Phi},
	} {
		sayIf(count.old != count.new, "%s %d -> %d", count.name, count.old, count.new)
	}
	return changes
}

// without returns the names that are not among the others, once each and in order.
func without(names, others []string) (rest []string) {
	seen := map[string]bool{}
	for _, name := range others {
		seen[name] = true
	}
	for _, name := range names {
		if !seen[name] {
			rest, seen[name] = append(rest, name), true
		}
	}
	return rest
}

func (fn *Function) notes() string {
	var notes []string
	list := func(verb string, names ...string) {
		if len(names) > 0 && names[0] != "" {
			notes = append(notes, verb+" "+strings.Join(without(names, nil), ", "))
		}
	}
	list("returns the constant", fn.Constant)
	list("multiplies to divide by", fn.Divisors...)
	list("calls", fn.Calls...)
	list("jumps to", fn.TailCalls...)
	if fn.VectorBits > 0 {
		list("uses", fmt.Sprintf("%d-bit vectors", fn.VectorBits))
	}
	return strings.Join(notes, "; ")
}

func (file *File) table() [][]string {
	heading := "function insts arith mul div cmp branch call float vector back loops move stack notes"
	if file.Format == LLVM {
		heading = strings.Replace(heading, "move stack", "alloca load store phi", 1)
	}
	rows := [][]string{strings.Fields(heading)}
	for _, fn := range file.Functions {
		k := &fn.Kinds
		counts := []int{fn.Instructions, k.Arithmetic, k.Multiply, k.Divide, k.Compare, k.Branch, k.Call, k.Float, k.Vector, fn.BackwardJumps, fn.Loops}
		if file.Format == LLVM {
			counts = append(counts, k.Alloca, k.Load, k.Store, k.Phi)
		} else {
			counts = append(counts, k.Move, fn.StackAccesses)
		}
		row := []string{fn.Name}
		for _, count := range counts {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, append(row, fn.notes()))
	}
	return rows
}

// tables yields the title and the rows of each table.
func (r *Report) tables(yield func(string, [][]string) bool) {
	for _, file := range r.Files {
		if !yield(fmt.Sprintf("%s (%s)", file.Name, file.Format), file.table()) {
			return
		}
	}
	for _, c := range r.Comparisons {
		rows := [][]string{{"function", "changes"}}
		for _, difference := range c.Functions {
			rows = append(rows, []string{difference.Name, strings.Join(difference.Changes, "; ")})
		}
		if len(c.Functions) == 0 {
			rows = append(rows, []string{"(all)", "none in these counts"})
		}
		if !yield("From "+c.From+" to "+c.To, rows) {
			return
		}
	}
}

// Table writes the report for a terminal.
func (r *Report) Table() []byte {
	var aligned bytes.Buffer
	for title, rows := range r.tables {
		fmt.Fprintf(&aligned, "\n%s\n", title)
		columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
		for _, row := range rows {
			_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a buffer cannot fail
		}
		_ = columns.Flush()
	}
	var text []byte
	for line := range bytes.Lines(aligned.Bytes()[1:]) {
		text = append(append(text, bytes.TrimRight(line, " \n")...), '\n')
	}
	return text
}

// Markdown writes the report as tables in GitHub's Markdown.
func (r *Report) Markdown() []byte {
	escaper := strings.NewReplacer(`\`, `\\`, "|", `\|`, "_", `\_`, "*", `\*`, "<", `\<`, "`", "\\`", "[", `\[`)
	var text bytes.Buffer
	for title, rows := range r.tables {
		fmt.Fprintf(&text, "\n## %s\n\n", escaper.Replace(title))
		for i, row := range rows {
			for _, cell := range row {
				fmt.Fprintf(&text, "| %s ", escaper.Replace(cell))
			}
			if text.WriteString("|\n"); i == 0 {
				text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
			}
		}
	}
	return text.Bytes()[1:]
}
