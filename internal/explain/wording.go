// Sentences and advice for the remarks that passes give tersely.
//
// A new pass needs nothing here: its own sentence is shown, and in that of a
// miss, whatever follows a semicolon is taken for advice.

package explain

import (
	"strings"

	"lucc/compile"
)

// Sentence returns the words for a remark.
func Sentence(raw compile.Remark) string { return word(raw).Text }

func word(raw compile.Remark) Remark {
	remark := Remark{Name: raw.Name, Text: raw.Text, Missed: raw.Missed, pos: raw.Pos}
	if raw.Missed {
		remark.Text, remark.Advice, _ = strings.Cut(raw.Text, "; ")
		for _, row := range &advice {
			if remark.Advice == "" && row.name == raw.Name && strings.Contains(raw.Text, row.reason) {
				remark.Advice = row.advice
			}
		}
		return remark
	}
	text, isMinor := sentence(raw.Name)
	remark.Minor = isMinor
	switch {
	case raw.Name == "range-unsigned" && strings.Contains(raw.Text, "sext"):
		remark.Minor = true
	case raw.Name == "range-unsigned":
		remark.Text = "done as unsigned, since its operands are never negative"
	case raw.Name == "range-constant":
		remark.Text = "the ranges of the operands leave only one possible result"
	case remark.Text != "":
	case text != "":
		remark.Text = text
	default:
		remark.Text, remark.isRule = "simplified by the rule "+raw.Name, true
	}
	return remark
}

func sentence(name string) (text string, isMinor bool) {
	switch name {
	case "fold", "known-bits", "object-size":
		return "computed at compile time", false
	case "promote":
		return "this variable needs no memory", false
	case "redundant":
		return "reuses a value that was already computed", false
	case "known-value":
		return "an earlier test gives this operand's value", false
	case "tail-call":
		return "this call became a jump", false
	case "load-from-store", "load-from-fill", "load-from-copy":
		return "takes the value that was just stored, without loading it", false
	case "no-return":
		return "this call never returns, so what follows it was removed", false
	case "needless-branch":
		return "this branch makes no difference, and was removed", false
	case "sink":
		return "computed later, only on the paths that need it", false
	case "sum-exceeds", "sum-falls-short":
		return "compared without adding, since a signed sum may not overflow", false
	case "abs-is-negative", "abs-is-positive":
		return "a magnitude is taken to be positive, since negation may not overflow", false
	case "rotate-constant":
		return "these shifts became one rotation", false
	case "select-extreme":
		return "recognized as a minimum or maximum", false
	case "select-abs":
		return "recognized as an absolute value", false
	case "divide-unsigned":
		return "divides in the operands' own narrower type", false
	case "add-neg":
		return "adding a negation became a subtraction", false
	case "dead-code":
		return "removed code whose result is unused", true
	case "trivial-phi":
		return "where paths join, took the only value that is defined on any of them", true
	case "join-blocks", "skip-block", "merge-cases", "switch-to-branch":
		return "tidied the flow of control", true
	case "range-no-wrap", "counter-no-wrap":
		return "proved that this cannot overflow", true
	case "delay-step", "delay-counter":
		return "moved this step past the last use of the old value", true
	}
	return "", name == "infer-effects" || name == "rotate" || name == "regroup-address"
}

// decides reports whether a transformation claims that something has one fixed outcome.
func decides(raw compile.Remark) bool {
	switch raw.Name {
	case "constant-branch", "fold", "implied-test", "range-constant", "needless-branch":
		return true
	}
	return raw.Name == "library-call" && strings.Contains(raw.Text, "is not called")
}

// advice says what would help, by the words in a refusal.
var advice = [...]struct{ name, reason, advice string }{
	{"inline", "marked noinline", "remove the attribute"},
	{"inline", "the limit here", "mark it always_inline, or move its rare paths into another function"},
	{"inline", "frame too large", "mark it always_inline, or make its arrays smaller"},
	{"inline", "grown too large", "mark it always_inline"},
	{"inline", "not to be optimized", "remove its optimize attribute"},
	{"inline", "target features", "give the caller the same target attribute, or -m option"},
	{"inline", "does not match", "declare it with a prototype before the call"},
	{"inline", "alloca", "use an array of fixed size"},
	{"inline", "va_start", "give it fixed parameters"},
	{"tail-call", "caller's frame", "do not let the address of a local variable escape"},
	{"unswitch", "too large", "make the test once, outside the loop"},
	{"vectorize", "makes a call", "let the callee be inlined, or move the call to a loop of its own"},
	{"vectorize", "under a condition", "load and store in every iteration, and choose only the value"},
}
