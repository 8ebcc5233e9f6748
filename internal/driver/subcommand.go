// What the subcommands that report on compilations have in common.

package driver

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"lucc/compile"
	"lucc/ir"
)

// takeOptions removes a subcommand's own options from args. Each sets a *bool,
// a *string or a *[]string. With --help it prints the usage and ends the command.
func takeOptions(args []string, usage string, targets map[string]any) (rest []string, err error) {
	for ; len(args) > 0; args = args[1:] {
		if args[0] == "--help" {
			printTo(os.Stdout, "usage: %s\n", usage)
			return nil, exitStatus(0)
		}
		name, value, hasValue := strings.Cut(args[0], "=")
		on, isSwitch := targets[name].(*bool)
		if targets[name] == nil || isSwitch && hasValue {
			rest = append(rest, args[0])
			continue
		}
		if !isSwitch && !hasValue && len(args) > 1 {
			args = args[1:]
			value = args[0]
		}
		if !isSwitch && value == "" {
			return nil, fmt.Errorf("missing argument to '%s'", name)
		}
		switch target := targets[name].(type) {
		case *string:
			*target = value
		case *[]string:
			*target = append(*target, value)
		default:
			*on = true
		}
	}
	return rest, nil
}

func printJSON(value any) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return writeOutput("-", append(data, '\n'))
}

// colorOfReports is color for standard output.
func (b *build) colorOfReports() bool {
	if given := b.last(keyColor); given.name != "" && given.value != "auto" {
		return b.color()
	}
	return b.color() && term.IsTerminal(int(os.Stdout.Fd()))
}

// A watcher adjusts the options with which a module is compiled, and returns the function that takes the result.
type watcher func(*ir.Module, *compile.Options) func(*compile.Result) error

// compileWatched is compileModule with whatever watches it.
func (j *job) compileWatched(m *ir.Module, shared *compile.Options) (*compile.Result, error) {
	options := *shared
	j.warnOfRemovedChecks(&options)
	var finishers []func(*compile.Result) error
	for _, watch := range j.watchers {
		finishers = append(finishers, watch(m, &options))
	}
	result, err := j.compileModule(m, &options)
	for i := 0; i < len(finishers) && err == nil && j.sink.Errors() == 0; i++ {
		err = finishers[i](result)
	}
	return result, err
}

// withFlags returns the build with more options after its own.
func (b *build) withFlags(flags ...string) (*build, error) {
	other, err := newBuild(slices.Concat(b.args, flags))
	if err == nil {
		other.includes, other.back.Jobs, other.times = other.includeDirs(), b.back.Jobs, b.times
	}
	return other, err
}

// again compiles the job's input once more, with more flags, to a result in
// memory. It writes no file, and prints nothing unless it fails.
func (j *job) again(to stage, watch watcher, flags ...string) ([]byte, error) {
	b, err := j.withFlags(append(flags, "-w", "-fno-lto")...)
	if err != nil {
		return nil, err
	}
	b.stage, b.back.Assembly, b.back.Remarks, b.back.DumpAfter = to, to == assembly, false, nil
	for _, k := range []key{keySaveTemps, keyDepend, keyShowHeaders, keyRemarks, keyRemarkPattern, keyDumps, keyFormat} {
		b.settings[k] = nil
	}
	other := &job{build: b, path: j.path, language: j.language, text: j.text, isAside: true}
	if watch != nil {
		other.watchers = []watcher{watch}
	}
	if other.run(); other.failed {
		_, _ = other.messages.WriteTo(&j.messages)
		return nil, errReported
	}
	j.unit = other.unit
	return other.result, nil
}
