package interp_test

import (
	"fmt"
	"testing"

	"lucc/internal/filetest"
	"lucc/internal/interp"
)

// Each section "run NAME" holds what that function prints, and then its results or its error.
func TestRun(t *testing.T) {
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		module := test.Module(t)
		for _, name := range test.Sections("run") {
			machine := interp.New(10000)
			results, err := machine.Call(module.Lookup(name).Body)
			got := machine.Output.String()
			for _, result := range results {
				if result.Poison {
					got += "poison\n"
				} else {
					got += fmt.Sprintln(result.Low)
				}
			}
			if err != nil {
				got += fmt.Sprintln(err)
			}
			test.Expect(t, "run "+name, got)
		}
	})
}
