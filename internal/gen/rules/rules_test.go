package rules_test

import (
	"slices"
	"testing"

	"lucc/internal/filetest"
	"lucc/internal/gen/rules"
)

// Each section "rules NAME" is compiled, and "go NAME" holds the code or the error.
func TestGenerate(t *testing.T) {
	filetest.Each(t, "testdata/*.txt", func(t *testing.T, test *filetest.Test) {
		config := rules.Config{Package: "p", Receiver: "matcher", Rewrite: slices.Contains(test.Setting("mode"), "rewrite")}
		for _, name := range test.Sections("rules") {
			var source []byte
			matchers, err := rules.Parse(nil, name, test.Text(t, "rules "+name))
			if err == nil {
				source, err = rules.Generate(config, matchers)
			}
			if err != nil {
				source = []byte(err.Error() + "\n")
			}
			test.Expect(t, "go "+name, string(source))
		}
	})
}
