// Package driver is lucc's command line. It turns gcc's options into jobs, runs
// them, and is the only package that reads the environment or prints.
package driver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"lucc/internal/front/identity"
	"lucc/internal/link/ar"
	"lucc/internal/link/strip"
)

// Version is lucc's own version.
const Version = identity.Version

// The release of gcc that lucc passes for.
const gccMajor, gccVersion = identity.GCCMajor, identity.GCCVersion

// errReported is the failure of a step that has already said why.
var errReported = errors.New("failed")

// An exitStatus is an outcome with a status of its own and nothing to print.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Main is Run for a process that does nothing else, and so may tune Go's runtime.
func Main(args []string) int {
	prepareRuntime()
	return Run(args)
}

// Run runs a command line and returns the exit status.
func Run(args []string) int {
	program := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	err := guard(func() error { return dispatch(program, args[1:]) })
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		report(os.Stderr, program, err)
		return 1
	}
	return 0
}

// report prints an error, or each of several that were joined.
func report(w io.Writer, program string, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			report(w, program, err)
		}
	} else if err != nil && !errors.Is(err, errReported) {
		printTo(w, "%s: error: %v\n", program, err)
	}
}

// printTo writes a message. If that fails there is nowhere left to say so.
func printTo(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func dispatch(program string, args []string) error {
	args, err := expandResponseFiles(args)
	if err != nil {
		return err
	}
	tool := toolNamed(program)
	if tool == nil && len(args) > 0 {
		if tool = subcommand(args[0]); tool != nil {
			args = args[1:]
		}
	}
	if tool != nil {
		return tool(args)
	}
	b, err := newBuild(args)
	if err != nil {
		return err
	}
	return b.run()
}

// toolNamed returns the tool that a name such as ld.lucc or gcc-ar asks for, or nil.
func toolNamed(program string) func([]string) error {
	last, _, _ := strings.Cut(program[strings.LastIndexByte(program, '-')+1:], ".")
	if listed(" run links explain inspect bisect opt ", last) {
		return nil
	}
	return subcommand(last)
}

func subcommand(name string) func([]string) error {
	switch name {
	case "run":
		return compileAndRun
	case "explain":
		return explainFiles
	case "inspect":
		return inspectFiles
	case "bisect":
		return bisectBuild
	case "opt":
		return runPasses
	case "links":
		return makeLinks
	case "ld":
		return standaloneLinker
	case "ar":
		return func(args []string) error { return ar.Run(args, os.Stdout) }
	case "ranlib":
		return func(args []string) error { return ar.Ranlib(args, os.Stdout) }
	case "strip":
		return func(args []string) error { return strip.Run(args, os.Stdout) }
	}
	return nil
}
