// The reports for a terminal.

package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Style says how to write a report.
type Style struct {
	Color bool
	All   bool // show housekeeping, and every line of the source
}

// shortFunction is the most lines that are shown whether or not they have remarks.
const shortFunction = 24

// The parameters of terminal colours.
const bold, faint, green, yellow = "1", "2", "32", "33"

func (s Style) paint(color, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// Text writes each function's counts, and its source with the remarks.
func (report *Report) Text(style Style) []byte {
	var out bytes.Buffer
	for i, fn := range report.Functions {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(&out, "%s  %s:%d\n", style.paint(bold, fn.Name), fn.File, fn.Line)
		fn.writeCounts(&out, style)
		if fn.Outcome != "" {
			fmt.Fprintf(&out, "  %s\n", style.paint(green, fn.Outcome))
		}
		fn.writeSource(&out, style)
	}
	return out.Bytes()
}

func (fn *Function) writeCounts(out *bytes.Buffer, style Style) {
	const row = "  %-6v %12v %6v %6v %6v %7v"
	if fn.Unoptimized == nil && fn.Optimized == nil {
		return
	}
	fmt.Fprintln(out, style.paint(faint, fmt.Sprintf(row, "", "instructions", "calls", "loops", "stack", "bytes")))
	write := func(level string, c *Counts) {
		if c != nil {
			fmt.Fprintf(out, row+"\n", level, c.Instructions, c.Calls, c.Loops, c.StackAccesses, c.Bytes)
		}
	}
	if write("-O0", fn.Unoptimized); fn.Level != "-O0" {
		write(fn.Level, fn.Optimized)
	}
}

func (fn *Function) writeSource(out *bytes.Buffer, style Style) {
	byLine := map[Place][]Remark{}
	for _, remark := range fn.Remarks {
		if place := (Place{File: remark.File, Line: remark.Line}); style.All || !remark.Minor {
			byLine[place] = append(byLine[place], remark)
		}
	}
	heading := ""
	for i, line := range fn.source {
		remarks := byLine[line.Place]
		if len(remarks) == 0 && (i >= fn.own || fn.own > shortFunction && !style.All) {
			continue
		}
		if i >= fn.own && heading != line.File {
			heading = line.File
			fmt.Fprintf(out, "  %s\n", style.paint(faint, "from elsewhere in "+heading+":"))
		}
		fmt.Fprintf(out, "%7d | %s\n", line.Line, printable(line.text))
		for _, sentence := range style.sentences(remarks) {
			fmt.Fprintf(out, "%7s   %s\n", "", sentence)
		}
	}
}

// printable keeps source text from acting on the terminal, or filling it.
func printable(text string) string {
	const longest = 200
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// sentences words the remarks of one line, each once, and all its rules together.
func (s Style) sentences(remarks []Remark) (sentences []string) {
	var rules []string
	seen := map[string]bool{}
	for _, remark := range remarks {
		switch {
		case seen[remark.Text]:
		case remark.isRule:
			rules = append(rules, remark.Name)
		case remark.Missed:
			sentences = append(sentences, s.paint(yellow, "- "+remark.withAdvice()))
		default:
			sentences = append(sentences, s.paint(green, "+ "+remark.Text))
		}
		seen[remark.Text] = true
	}
	if len(rules) > 0 {
		sentences = append(sentences, s.paint(green, "+ simplified by algebra")+s.paint(faint, " ("+strings.Join(rules, ", ")+")"))
	}
	return sentences
}

func (r *Remark) withAdvice() string {
	if r.Advice == "" {
		return r.Text
	}
	return r.Text + "; " + r.Advice
}

// Misses lists what the user could act on.
type Misses struct {
	Version int      `json:"version"`
	Missed  []Remark `json:"missed"`
}

// Misses returns the remarks that have advice, once each and the most promising first. The profile may be nil.
func (report *Report) Misses(profile *Profile) *Misses {
	type key struct {
		Place
		name, advice string
	}
	var all []Remark
	for _, fn := range report.Functions {
		for _, remark := range fn.Remarks {
			if remark.Advice != "" {
				remark.Share = profile.share(&remark)
				all = append(all, remark)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Remark) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(b.promise(), a.promise()))
	})
	seen := map[key]bool{}
	return &Misses{report.Version, slices.DeleteFunc(all, func(r Remark) bool {
		k := key{Place{File: r.File, Line: r.Line}, r.Name, r.Advice}
		defer func() { seen[k] = true }()
		return seen[k]
	})}
}

// promise guesses what following the advice gains: what it saves each time, by how often it may run.
func (r *Remark) promise() int {
	const iterations, deepest = 3, 3 // the first as a power of two
	saving := 4
	switch {
	case strings.Contains(r.Text, "noinline"), r.Name == "volatile", r.Name == "tail-call", r.Name == "hoist-past-call",
		r.Name == "vectorize" && strings.Contains(r.Text, "call"):
		saving = 1 // probably meant, or small beside the call
	case r.Name == "vectorize", r.Name == "loop-idiom", r.Name == "hoist-call":
		saving = 24
	case r.Name == "variable-divisor", r.Name == "reciprocal", r.Name == "by-value", r.Name == "hoist":
		saving = 12
	}
	return saving << (iterations * min(r.LoopDepth, deepest))
}

// Text writes a line for each miss, in the form that editors follow.
func (m *Misses) Text(style Style) []byte {
	var out bytes.Buffer
	for _, r := range m.Missed {
		context := "in " + r.Function
		if r.LoopDepth > 0 {
			context += fmt.Sprint(", loop depth ", r.LoopDepth)
		}
		if r.Share > 0 {
			context += fmt.Sprintf(", %.1f%% of the profile", 100*r.Share)
		}
		where := style.paint(bold, fmt.Sprintf("%s:%d:%d:", r.File, r.Line, r.Column))
		fmt.Fprintf(&out, "%s %s; %s %s\n", where, r.Text, style.paint(green, r.Advice), style.paint(faint, "["+context+"]"))
	}
	if len(m.Missed) == 0 {
		out.WriteString("nothing to suggest\n")
	}
	return out.Bytes()
}
