// "lucc bisect", and the part that each compilation of its build plays.

package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"lucc/internal/bisect"
)

const bisectUsage = `lucc bisect --test 'COMMAND' [--timeout SECONDS] -- BUILD COMMAND...
Finds the transformation that makes a test fail which passes at -O0. The build is one
lucc command, make or the like. The test goes to the shell, and fails by its status or by hanging`

// bisectVariable names the directory of the search that a build belongs to.
const bisectVariable = "LUCC_BISECT"

var errInterrupted = errors.New("interrupted; the build may be partly unoptimized, so clean it")

func bisectBuild(args []string) error {
	var command []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, command = args[:i], args[i+1:]
	}
	var test, timeout string
	rest, err := takeOptions(args, bisectUsage, map[string]any{"--test": &test, "--timeout": &timeout})
	if err != nil {
		return err
	}
	if test == "" || len(rest) > 0 || len(command) == 0 {
		return errors.New("usage: " + bisectUsage)
	}
	const longest = 1e6
	seconds, err := strconv.ParseFloat(timeout, 64)
	if timeout != "" && (err != nil || !(seconds > 0 && seconds <= longest)) {
		return fmt.Errorf("invalid argument '%s' to '--timeout': expected a number of seconds", timeout)
	}
	dir, err := os.MkdirTemp("", "lucc")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the search is over either way
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	search := bisect.Search{
		Dir:      dir,
		Limit:    time.Duration(seconds * float64(time.Second)),
		Build:    func(fromScratch bool) error { return runBuild(ctx, command, dir, fromScratch) },
		Test:     func(limit time.Duration) (bisect.Outcome, error) { return runTest(ctx, test, limit) },
		Progress: func(text string) { printTo(os.Stderr, "%s\n", text) },
	}
	finding, err := search.Run()
	if ctx.Err() != nil {
		return errInterrupted
	}
	if finding != nil {
		printTo(os.Stdout, "%v", finding)
	}
	return err
}

func runBuild(ctx context.Context, words []string, dir string, fromScratch bool) error {
	switch tool := filepath.Base(words[0]); {
	case fromScratch && (tool == "make" || tool == "gmake"):
		words = slices.Insert(slices.Clone(words), 1, "-B")
	case fromScratch && tool == "cmake" && len(words) > 2 && words[1] == "--build":
		words = slices.Insert(slices.Clone(words), 3, "--clean-first")
	}
	command := groupCommand(ctx, words...)
	command.Env = append(os.Environ(), bisectVariable+"="+dir, "CCACHE_DISABLE=1")
	output, err := command.CombinedOutput()
	if err != nil {
		const shown = 4000
		return fmt.Errorf("the build failed:%s: %w\n%s", commandLine(words), err, output[max(len(output)-shown, 0):])
	}
	return nil
}

func runTest(ctx context.Context, test string, limit time.Duration) (bisect.Outcome, error) {
	limited, cancel := ctx, func() {}
	if limit > 0 {
		limited, cancel = context.WithTimeout(ctx, limit)
	}
	defer cancel()
	err := groupCommand(limited, "sh", "-c", test).Run()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return bisect.Fails, errInterrupted
	case err == nil:
		return bisect.Passes, nil
	case limited.Err() != nil:
		return bisect.Hangs, nil
	case hasExited:
		return bisect.Fails, nil
	}
	return bisect.Fails, err
}

// joinBisection makes an optimizing compilation follow the search that started it, if one did.
func (j *job) joinBisection() error {
	dir := os.Getenv(bisectVariable)
	if dir == "" || j.text != nil || j.isAside || j.level == 0 || j.stage < assembly || j.language != languageC && j.language != languagePreprocessed {
		return nil
	}
	output := j.output
	if output == "" {
		output = j.executablePath()
	}
	path, pathErr := filepath.Abs(j.path)
	output, outputErr := filepath.Abs(output)
	part, err := bisect.Join(dir, path, output)
	if err := errors.Join(pathErr, outputErr, err); err != nil {
		return err
	}
	b, err := j.withFlags(append(part.Flags, "-fno-lto")...) // the linker would follow no plan
	if err == nil {
		j.build, j.watchers = b, append(j.watchers, part.Watch)
	}
	return err
}
