// The subcommands that are not other tools: run and links.

package driver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// compileAndRun is "lucc run FILE... -- ARGS". Its status is the program's.
func compileAndRun(args []string) error {
	var programArgs []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, programArgs = args[:i:i], args[i+1:]
	}
	if i := slices.Index(args, "--interpret"); i >= 0 {
		return interpret(slices.Delete(args, i, i+1), programArgs)
	}
	dir, err := os.MkdirTemp("", "lucc")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the program has run either way
	program := filepath.Join(dir, "a.out")
	b, err := newBuild(append(args, "-lm", "-o", program))
	switch {
	case err != nil:
		return err
	case b.stage != linked || len(b.settings[keyOutput]) > 1:
		return errors.New("'lucc run' keeps no output, so it takes none of -o, -c, -S and -E")
	case !b.has(keyInput, ""):
		return errors.New("usage: lucc run [OPTION]... FILE... [-- ARGUMENT...]")
	}
	if err := b.run(); err != nil {
		return err
	}
	return execute(exec.Command(program, programArgs...))
}

// execute runs a program in lucc's place, passing on signals and the status.
func execute(command *exec.Cmd) error {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if err := command.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			if s != os.Interrupt { // which the terminal sends to both
				_ = command.Process.Signal(s)
			}
		}
	}()
	err := command.Wait()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		printTo(os.Stderr, "lucc run: %v\n", status.Signal())
		return exitStatus(128 + status.Signal())
	}
	return exitStatus(exit.ExitCode())
}

// The other names of lucc. The second list is for machines without gcc and binutils.
const (
	ownNames      = "lucc++ ld.lucc lucc-ar lucc-ranlib lucc-strip"
	borrowedNames = "cc ld ar ranlib strip gcc-ar gcc-ranlib"
)

// makeLinks is "lucc links [--all] [DIR]". It replaces nothing.
func makeLinks(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	names, dir, target := ownNames, filepath.Dir(self), filepath.Base(self)
	if len(args) > 0 && args[0] == "--all" {
		names, args = names+" "+borrowedNames, args[1:]
	}
	if len(args) > 1 || len(args) == 1 && strings.HasPrefix(args[0], "-") {
		return errors.New("usage: lucc links [--all] [DIR]")
	}
	if len(args) == 1 {
		dir, target = args[0], self
	}
	var faults []error
	for name := range strings.FieldsSeq(names) {
		faults = append(faults, linkTo(target, filepath.Join(dir, name)))
	}
	return errors.Join(faults...)
}

// linkTo makes path a link to target, which is lucc, unless it already leads there.
func linkTo(target, path string) error {
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(target, path))
	switch {
	case err == nil || isSelf(path):
		return nil
	case errors.Is(err, os.ErrExist):
		return fmt.Errorf("%s exists and is not lucc; it was left alone", path)
	}
	return err
}

func isSelf(path string) bool {
	self, err := os.Executable()
	selfInfo, selfErr := os.Stat(self)
	info, pathErr := os.Stat(path)
	return errors.Join(err, selfErr, pathErr) == nil && os.SameFile(selfInfo, info)
}
