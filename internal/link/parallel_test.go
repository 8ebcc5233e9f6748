package link_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"lucc/internal/link"
)

func TestOutputDoesNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "int import%d(const char *, const char *);\n", i)
		fmt.Fprintf(&source, "int unit000_%d(void) { return import%[1]d(\"unit000 %[1]d\", \"all %[1]d\"); }\n", i)
	}
	template := compile(t, source.String(), "-c", "-g", "-fPIC")
	output := filepath.Join(t.TempDir(), "out")
	job := newJob("--threads=1", "-shared", "--build-id", "-o", output)
	for i := range 100 { // enough to be worth threads
		name := fmt.Sprintf("unit%03d", i)
		job.Objects = append(job.Objects, link.Object{Name: name, Data: bytes.ReplaceAll(template, []byte("unit000"), []byte(name))})
		job.Args = append(job.Args, name)
	}
	var first []byte
	for _, threads := range []string{"--threads=1", "--threads=3", "--threads=8"} {
		job.Args[0] = threads
		if diagnostics, ok := link.Link(job); !ok {
			t.Fatal(diagnostics)
		}
		got, err := os.ReadFile(output)
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = got
		} else if !bytes.Equal(got, first) {
			t.Errorf("the output with %s differs from that with one thread", threads)
		}
	}
}
