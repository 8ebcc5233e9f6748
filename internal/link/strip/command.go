// Package strip removes symbols and debug sections from executables, shared
// libraries, objects and archives.
package strip

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"lucc/internal/link/ar"
	"lucc/internal/link/elffile"
	"lucc/internal/link/fileio"
	"lucc/internal/link/script"
)

const usage = `Usage: lucc strip [options] file...
  -s, --strip-all             Remove debug sections and symbols (default)
  -g, -S, -d, --strip-debug   Remove debug sections only
  --strip-unneeded            Remove all but what a link needs
  -x, --discard-all           Remove local symbols
  -X, --discard-locals        Remove local symbols that start with .L
  -R, --remove-section GLOB   Remove these sections too
  --keep-section GLOB         Keep these sections
  -K, --keep-symbol NAME      Keep this symbol
  -N, --strip-symbol NAME     Remove this symbol
  -o FILE                     Write FILE and leave the input as it is
  -p, --preserve-dates        Keep the time of modification
`

// A level says how much is removed; each includes those before it.
type level int

const (
	levelNone level = iota
	levelDebug
	levelLocals
	levelUnneeded
	levelAll
)

type options struct {
	level                       level
	dropTemporaries             bool
	dropSections, keptSections  []script.Pattern
	droppedSymbols, keptSymbols []string
	output                      string
	preserveDates               bool
	paths                       []string
}

// Run is the strip command. Its arguments come without the program's name.
func Run(args []string, stdout io.Writer) error {
	var o options
	answer, err := o.parse(args)
	switch {
	case err != nil:
		return err
	case answer != "":
		_, err := io.WriteString(stdout, answer)
		return err
	case len(o.paths) == 0:
		return errors.New("no input files")
	case len(o.paths) > 1 && o.output != "":
		return errors.New("-o needs a single input file")
	}
	if o.level == levelNone && !o.dropTemporaries && len(o.droppedSymbols) == 0 {
		o.level = levelAll
	}
	var failures []error
	for _, path := range o.paths {
		if err := o.stripFile(path); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, fileio.Cause(err)))
		}
	}
	return errors.Join(failures...)
}

// parse returns the text to print, if the arguments asked for any.
func (o *options) parse(args []string) (answer string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch arg {
		case "-s", "--strip-all":
			o.level = levelAll
		case "-g", "-S", "-d", "--strip-debug":
			o.level = max(o.level, levelDebug)
		case "-x", "--discard-all":
			o.level = max(o.level, levelLocals)
		case "--strip-unneeded":
			o.level = max(o.level, levelUnneeded)
		case "-X", "--discard-locals":
			o.dropTemporaries = true
		case "-p", "--preserve-dates":
			o.preserveDates = true
		case "-D", "-U", "-v", "--verbose", "--enable-deterministic-archives", "--disable-deterministic-archives":
		case "-V", "--version":
			return "lucc strip (compatible with GNU strip) 2.40\n", nil
		case "-h", "--help":
			return usage, nil
		default:
			if len(arg) < 2 || arg[0] != '-' {
				o.paths = append(o.paths, arg)
				continue
			}
			name, value, attached := strings.Cut(arg, "=")
			if arg[1] != '-' {
				name, value, attached = arg[:2], arg[2:], len(arg) > 2
			}
			if !attached && i+1 < len(args) {
				i++
				value = args[i]
			}
			if !o.set(name, value) {
				return "", fmt.Errorf("option '%s' is not supported", arg)
			} else if value == "" {
				return "", fmt.Errorf("option '%s' needs a value", arg)
			}
		}
	}
	return "", nil
}

// set handles an option that has a value, and reports whether it knew it.
func (o *options) set(name, value string) bool {
	switch name {
	case "-o":
		o.output = value
	case "-R", "--remove-section":
		o.dropSections = append(o.dropSections, script.NewPattern(value))
	case "--keep-section":
		o.keptSections = append(o.keptSections, script.NewPattern(value))
	case "-K", "--keep-symbol":
		o.keptSymbols = append(o.keptSymbols, value)
	case "-N", "--strip-symbol":
		o.droppedSymbols = append(o.droppedSymbols, value)
	default:
		return false
	}
	return true
}

func (o *options) stripFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if ar.Is(data) {
		data, err = o.stripArchive(data)
	} else {
		data, err = o.stripELF(data)
	}
	if err != nil {
		return err
	}
	if o.output == "" {
		err = fileio.Update(path, data)
	} else if err = fileio.WriteFile(o.output, data, info.Mode().Perm()); err != nil {
		err = fmt.Errorf("cannot write %s: %w", o.output, err)
	}
	if err == nil && o.preserveDates {
		err = os.Chtimes(cmp.Or(o.output, path), info.ModTime(), info.ModTime())
	}
	return err
}

func (o *options) stripArchive(data []byte) ([]byte, error) {
	archive, err := ar.Parse(data)
	if err != nil {
		return nil, err
	}
	if archive.Thin {
		return nil, errors.New("a thin archive holds no objects; strip the files that it names")
	}
	members, err := archive.Members()
	if err != nil {
		return nil, err
	}
	for i := range members {
		if m := &members[i]; elffile.Is(m.Data) {
			if m.Data, err = o.stripELF(m.Data); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
		}
	}
	return ar.Build(members)
}
