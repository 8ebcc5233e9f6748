// Every rule is checked against the interpreter.
//
// From a rule's own pattern the test builds many functions, with random types,
// constants and flags, and with operands that have known bits. Wherever the
// rule fires, the function must give the same results as before on edge values
// and random ones, and on all values if it takes a single byte. With
// -exhaustive the test tries many more functions, some on all pairs of bytes.

package rules_test

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lucc/internal/diag"
	"lucc/internal/fold"
	language "lucc/internal/gen/rules"
	"lucc/internal/interp"
	"lucc/internal/opt/rules"
	"lucc/ir"
)

var exhaustive = flag.Bool("exhaustive", false, "check the rules thoroughly, which takes minutes")

func allRules(t *testing.T) []*language.Rule {
	files, err := filepath.Glob("*.rules")
	if err != nil {
		t.Fatal(err)
	}
	matchers := []*language.Matcher{{}}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if matchers, err = language.Parse(matchers, file, string(text)); err != nil {
			t.Fatal(err)
		}
	}
	var all []*language.Rule
	for _, matcher := range matchers {
		all = append(all, matcher.Rules...)
	}
	return all
}

func TestRules(t *testing.T) {
	wanted, attempts := 12, 20000
	if *exhaustive {
		wanted, attempts = 200, 50000
	}
	for _, rule := range allRules(t) {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			before, after, fired := new(ir.Func), new(ir.Func), 0
			var rewriter rules.Rewriter
			for range attempts {
				if !instantiate(before, rule.Pattern, random) {
					continue
				}
				after.CopyFrom(before)
				if !slices.Contains(rewrite(after, &rewriter), rule.Name) {
					continue
				}
				compare(t, before, after, random, *exhaustive && fired%50 == 0)
				if fired++; fired == wanted {
					break
				}
			}
			if fired == 0 {
				t.Error("the rule never fired")
			}
		})
	}
}

type host struct {
	f        *ir.Func
	rewriter *rules.Rewriter
}

func (h host) Visit(v ir.Value) ir.Value {
	simpler := h.rewriter.Rewrite(v)
	if simpler == 0 {
		return v
	}
	h.rewriter.Moved(v, simpler)
	h.f.Replace(v, simpler)
	return simpler
}

// rewrite simplifies f and returns the names of the rules that fired.
func rewrite(f *ir.Func, rewriter *rules.Rewriter) []string {
	var gate diag.Gate
	gate.Record()
	h := host{f, rewriter}
	rewriter.Begin(f, &gate, h)
	for v := range f.Insts(ir.Entry) {
		if f.Op(v).IsPure() {
			h.Visit(v)
		}
	}
	var names []string
	for _, remark := range gate.Remarks {
		names = append(names, remark.Name)
	}
	return names
}

func compare(t *testing.T, before, after *ir.Func, random *rand.Rand, allPairs bool) {
	if err := ir.Verify(after); err != nil {
		t.Fatalf("%v\n%v\nbecame\n%v", err, before, after)
	}
	params, runs := before.Sig.Params, 150
	enumerate := !slices.ContainsFunc(params, func(p ir.Parameter) bool { return p.Type != ir.I8 }) &&
		(len(params) <= 1 || len(params) == 2 && allPairs)
	if enumerate {
		runs = 1 << (8 * len(params))
	}
	args := make([]interp.Value, len(params))
	for run := range runs {
		for i, param := range params {
			if args[i] = sample(param.Type, random); enumerate {
				args[i] = interp.Int(ir.I8.Wrap(int64(run >> (8 * i))))
			}
		}
		want, err := interp.New(100).Call(before, args...)
		if _, undefined := errors.AsType[*interp.Undefined](err); undefined || errors.Is(err, errors.ErrUnsupported) {
			continue
		}
		got, err := interp.New(1000).Call(after, args...)
		if err != nil || !refines(before, before.Sig.Results[0], got[0], want[0]) {
			t.Fatalf("%v\nbecame\n%v\nand on %v gives %v (%v), not %v", before, after, args, got, err, want)
		}
	}
}

// refines reports whether got may stand for want.
func refines(f *ir.Func, t ir.Type, got, want interp.Value) bool {
	if t.IsVector() {
		return slices.EqualFunc(got.Lanes, want.Lanes, func(x, y interp.Value) bool { return refines(f, t.Elem(), x, y) })
	}
	if want.Poison || got.Poison || got.Bits == want.Bits || !t.IsFloat() {
		return want.Poison || !got.Poison && got.Bits == want.Bits
	}
	var flags ir.Flags
	for v := range f.Values() {
		flags |= f.Flags(v)
	}
	x, y := fold.Float(t, got.Low), fold.Float(t, want.Low)
	return math.IsNaN(x) && math.IsNaN(y) || flags&ir.NoSignedZero != 0 && x == y ||
		flags&(ir.Reassociate|ir.Reciprocal) != 0 // these allow any rounding, and so any result
}
