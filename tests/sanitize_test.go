package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const undefinedProgram = "sanitize/undefined.c"

// sanitized builds the program with flags, runs it, and returns its reports and how it ended.
func sanitized(t *testing.T, flags string, args ...string) (reports []string, end string) {
	program := filepath.Join(t.TempDir(), "program")
	run(t, lucc, append(strings.Fields(flags), "-w", "-fverify-ir", undefinedProgram, "-o", program)...)
	command := exec.Command(program, args...)
	command.Dir = filepath.Dir(program)
	output, _ := command.CombinedOutput() // the status is part of the result
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }), command.ProcessState.String()
}

func TestSanitizerReports(t *testing.T) {
	text, err := os.ReadFile(undefinedProgram)
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range levels {
		reports, end := sanitized(t, level+" -fsanitize=undefined")
		for i, line := range strings.Split(string(text), "\n") {
			_, want, expected := strings.Cut(line, "; // ")
			if !expected {
				continue
			}
			where := fmt.Sprintf("%s:%d:", undefinedProgram, i+1)
			if len(reports) == 0 || !strings.HasPrefix(reports[0], where) || !strings.Contains(reports[0], ": runtime error: "+want) {
				t.Fatalf("%s: want %s %s, but the remaining reports are %q", level, where, want, reports)
			}
			reports = reports[1:]
		}
		if len(reports) > 0 || end != "exit status 0" {
			t.Errorf("%s: %s, after also %q", level, end, reports)
		}
	}
}

func TestSanitizerEndings(t *testing.T) {
	for _, test := range []struct{ flags, arg, report, end string }{
		{"-fsanitize=undefined -fno-sanitize-recover", "", "signed integer overflow", "exit status 1"},
		{"-fsanitize=integer-divide-by-zero -fno-sanitize-recover=all", "d", "division by zero", "exit status 1"},
		{"-fsanitize=null -fno-sanitize-recover=null", "n", "member access within null pointer of type 'struct record'", "exit status 1"},
		{"-fsanitize=unreachable", "u", "execution reached an unreachable program point", "exit status 1"},
		{"-fsanitize=undefined -fsanitize-undefined-trap-on-error", "", "", "signal: illegal instruction"},
		{"-ftrapv", "", "", "signal: aborted"},
		{"-ftrapv -fwrapv -fsanitize=undefined -fno-sanitize=all", "", "", "exit status 0"},
	} {
		reports, end := sanitized(t, "-O2 "+test.flags, test.arg)
		if got := strings.Join(reports, "\n"); len(reports) != min(len(test.report), 1) || !strings.Contains(got, test.report) || !strings.HasPrefix(end, test.end) {
			t.Errorf("%s: %s after %q", test.flags, end, got)
		}
	}
}
