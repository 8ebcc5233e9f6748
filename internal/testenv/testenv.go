// Package testenv makes tests repeatable: it finds outside tools and fixes random seeds.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of a program. If there is none the test is skipped,
// except under CI, where a skip would hide lost coverage.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI must install %s: %v", name, err)
	}
	tb.Skipf("needs %s, which is not installed", name)
	return ""
}
