package compile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lucc/internal/filetest"
	"lucc/ir"
)

// TestBottomUp shows the functions as they rest before the late passes.
func TestBottomUp(t *testing.T) {
	filetest.Run(t, "testdata/*.txt", func(name string) filetest.Pass {
		level, ok := map[string]Level{"bottom-up": O2, "bottom-up-Os": Os}[name]
		if !ok {
			return nil
		}
		return func(t *testing.T, m *ir.Module) {
			c := newCompilation(m, &Options{Level: level, Verify: true})
			if c.bottomUp(); c.failure != nil {
				t.Fatal(c.failure)
			}
			for _, u := range c.units {
				if u != nil {
					u.Sym.Body = u.Body
				}
			}
		}
	})
}

// tangle returns a module of many functions that call each other, in chains and in cycles.
func tangle(t *testing.T) *ir.Module {
	t.Helper()
	const count = 1500
	var text strings.Builder
	for i := range count {
		linkage := "internal"
		if i%3 == 0 {
			linkage = "direct"
		}
		fmt.Fprintf(&text, `func @f%d(p0 i32) i32 %s {
b0:
	v1 = sgt p0, %d
	branch v1, b1, b2
b1:
	v2 = lshr p0, 1
	v3 = call i32 @f%d(v2)
	v4 = call i32 @f%d(v3)
	v5 = udiv v4, 7
	ret v5
b2:
	ret p0
}
`, i, linkage, i, i/2, i-i%4+(i+1)%4)
	}
	m, err := ir.Parse("tangle", text.String())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compileTangle(t *testing.T, options Options) *Result {
	t.Helper()
	result, err := Module(tangle(t), &options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestThreadsDoNotShow(t *testing.T) {
	for _, level := range []Level{O0, O2} {
		one := compileTangle(t, Options{Level: level, Jobs: 1, Remarks: true})
		many := compileTangle(t, Options{Level: level, Jobs: 8, Remarks: true})
		if !bytes.Equal(one.Object.Bytes(), many.Object.Bytes()) || !slices.Equal(one.Remarks, many.Remarks) {
			t.Errorf("level %d: one thread and eight give different results", level)
		}
	}
}

func TestReportsDoNotChangeCode(t *testing.T) {
	plain := compileTangle(t, Options{Level: O2})
	watched := compileTangle(t, Options{Level: O2, Remarks: true, Time: true, Verify: true, DumpAfter: []string{"inline"}})
	if !bytes.Equal(plain.Object.Bytes(), watched.Object.Bytes()) {
		t.Error("asking for reports changed the object")
	}
	if len(watched.Remarks) == 0 || len(watched.Times) == 0 || !bytes.Contains(watched.Dump, []byte("// after inline")) {
		t.Error("a report is missing")
	}
}

func TestLimitStopsChanges(t *testing.T) {
	result := compileTangle(t, Options{Level: O2, Remarks: true, Limits: []Limit{{Changes: 0}, {First: "f3", Last: "f3", Changes: 1}}})
	made := slices.DeleteFunc(result.Remarks, func(r Remark) bool { return r.Missed })
	if len(made) != 1 || made[0].Function != "f3" {
		t.Errorf("got %d changes, want one to f3", len(made))
	}
}

func TestInternalErrorNamesFunctionAndPass(t *testing.T) {
	m := tangle(t)
	broken := m.Lookup("f3").Body
	broken.Remove(broken.Last(ir.Entry))
	_, err := Module(m, &Options{Level: O2, Verify: true})
	if fault, ok := errors.AsType[*InternalError](err); !ok || fault.Function != "f3" || fault.Pass != "input" {
		t.Errorf("got %v", err)
	}
}
