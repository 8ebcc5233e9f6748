// The subcommands that work on IR: "lucc opt" and "lucc run --interpret".

package driver

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/interp"
	"lucc/internal/source"
	"lucc/ir"
)

const optUsage = `lucc opt --passes=NAME,... [OPTION]... FILE
Runs those passes on a .ir or C file, and writes the IR to standard output or the file of -o`

// withModule gives use the IR of a command line's one input, and then prints the job's messages.
func withModule(args []string, usage string, use func(*job, *ir.Module) error) error {
	b, err := newBuild(args)
	if err != nil {
		return err
	}
	b.stage, b.includes = checked, b.includeDirs()
	jobs, err := b.plan()
	if err != nil {
		return err
	}
	if len(jobs) != 1 || jobs[0].language != languageIR && jobs[0].language != languageC && jobs[0].language != languagePreprocessed {
		return errors.New("expected one .ir or C file; usage: " + usage)
	}
	j := jobs[0]
	j.sink = diag.NewSink(new(source.Table), j.policy)
	flush := func() {
		j.showDiagnostics()
		_, _ = j.messages.WriteTo(os.Stderr)
		j.sink = diag.NewSink(j.sink.Files, j.policy)
	}
	defer flush()
	m, err := j.module()
	if flush(); err != nil {
		return err
	}
	return use(j, m)
}

func (j *job) module() (m *ir.Module, err error) {
	if err := j.readStandardInput(); err != nil {
		return nil, err
	}
	if j.language == languageIR {
		if j.text == nil {
			if j.text, err = readInput(j.path); err != nil {
				return nil, err
			}
		}
		return ir.Parse(j.name(), string(j.text))
	}
	p, err := j.newPreprocessor()
	if err != nil {
		return nil, err
	}
	options := j.frontOptions()
	options.Optimize = true // marks the lifetimes of variables
	unit, err := cc.Check(p, options)
	if err == nil {
		m, err = unit.Lower(j.unitName())
	}
	if errors.Is(err, cc.ErrReported) {
		err = errReported
	}
	return m, err
}

func runPasses(args []string) error {
	var passes string
	args, err := takeOptions(args, optUsage, map[string]any{"--passes": &passes, "-passes": &passes})
	if err != nil {
		return err
	}
	if passes == "" {
		return errors.New("usage: " + optUsage)
	}
	return withModule(append([]string{"-O2", "-fverify-ir"}, args...), optUsage, func(j *job, m *ir.Module) error {
		result, err := compile.Transform(m, strings.Split(passes, ","), &j.back)
		if err != nil {
			return err
		}
		j.messages.Write(result.Dump)
		j.showRemarks(result.Remarks)
		output := cmp.Or(j.last(keyOutput).value, "-")
		if err := checkOverwrite([]*job{j}, output); err != nil {
			return err
		}
		return writeOutput(output, []byte(m.String()))
	})
}

// statusUndefined is the status of an interpreted program that was stopped: that of an internal software error.
const statusUndefined = 70

func interpret(args, programArgs []string) error {
	const usage = "lucc run --interpret [OPTION]... FILE [-- ARGUMENT...]"
	// Fortified headers would call the C library's private functions.
	return withModule(append(args, "-U_FORTIFY_SOURCE", "-O0"), usage, func(j *job, m *ir.Module) error {
		output := bufio.NewWriter(os.Stdout)
		machine := interp.New(math.MaxInt)
		machine.Stream, machine.Errors, machine.Input = output, os.Stderr, bufio.NewReader(os.Stdin)
		machine.Strict = j.language != languageIR
		status, err := machine.Main(m, append([]string{stem(j.path)}, programArgs...))
		if err := output.Flush(); err != nil {
			return writeError("standard output", err)
		}
		if undefined, ok := errors.AsType[*interp.Undefined](err); ok {
			fault := j.sink.Errorf(undefined.Pos, "%v", undefined)
			for _, call := range undefined.Calls {
				if call != 0 {
					fault.Notef(call, "called from here")
				}
			}
			return exitStatus(statusUndefined)
		}
		switch {
		case errors.Is(err, errors.ErrUnsupported):
			return fmt.Errorf("the interpreter cannot run this program: %w", err)
		case err == nil && status != 0:
			return exitStatus(status & 0xff)
		}
		return err
	})
}
