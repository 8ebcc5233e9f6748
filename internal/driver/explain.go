// "lucc explain" and "lucc inspect".

package driver

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/explain"
	"lucc/internal/inspect"
	"lucc/internal/link/fileio"
)

const explainUsage = `lucc explain [OPTION]... FILE...
Says what the optimizer does to C files, at -O2 unless told otherwise. Takes the compiler's options, and:
  --function NAME   only this function; may be repeated
  --missed          only what you can act on, the most promising first
  --profile FILE    rank by perf.data, the text of perf report, or callgrind's data
  --all             also housekeeping, and every line of long functions
  --json            write JSON
  --html FILE       write a page with the source, each pass's IR and the assembly
  -p DIR            take files and flags from DIR/compile_commands.json`

// An explanation is one run of "lucc explain".
type explanation struct {
	functions               []string
	page, profile, database string
	missed, json            bool
	style                   explain.Style

	report *explain.Report
	jobs   []*job
}

func explainFiles(args []string) error {
	e := &explanation{report: explain.NewReport()}
	args, err := takeOptions(args, explainUsage, map[string]any{
		"--function": &e.functions, "--html": &e.page, "--profile": &e.profile, "-p": &e.database,
		"--missed": &e.missed, "--json": &e.json, "--all": &e.style.All,
	})
	if err != nil {
		return err
	}
	given, err := newBuild(args)
	switch {
	case err != nil:
		return err
	case e.database == "" && !given.has(keyInput, ""):
		return errors.New("usage: " + explainUsage)
	}
	e.style.Color = given.colorOfReports()
	profile, err := readProfile(e.profile)
	if err != nil {
		return err
	}
	if e.database == "" {
		err = e.add(args)
	} else {
		err = e.addProject(given)
	}
	if err != nil && (e.database == "" || len(e.report.Functions) == 0) {
		return err
	}
	return errors.Join(err, e.checkFunctions(), e.write(profile))
}

func (e *explanation) isWanted(function string) bool {
	return e.functions == nil || slices.Contains(e.functions, function)
}

func (e *explanation) checkFunctions() error {
	var faults []error
	for _, name := range e.functions {
		if !slices.ContainsFunc(e.report.Functions, func(fn *explain.Function) bool { return fn.Name == name }) {
			hint := ""
			if meant := diag.Closest(name, e.report.Names); meant != "" {
				hint = fmt.Sprintf("; did you mean '%s'?", meant)
			}
			faults = append(faults, fmt.Errorf("no function '%s' was compiled%s", name, hint))
		}
	}
	return errors.Join(faults...)
}

// add explains the C files of a command line.
func (e *explanation) add(args []string) error {
	b, err := newBuild(slices.Concat([]string{"-O2"}, args))
	if err != nil {
		return err
	}
	b.stage, b.settings[keyOutput], b.settings[keyDependFile] = checked, nil, nil
	jobs, err := b.plan()
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if j.language != languageC && j.language != languagePreprocessed {
			return fmt.Errorf("%s: 'lucc explain' takes C; 'lucc inspect' reads assembly and objects", j.path)
		}
		err := e.addFile(j)
		if _, _ = j.messages.WriteTo(os.Stderr); err != nil {
			return err
		}
	}
	e.jobs = append(e.jobs, jobs...)
	return nil
}

func (e *explanation) addFile(j *job) (err error) {
	count := func(r *explain.Recorder, flags ...string) (map[string]*explain.Counts, error) {
		code, err := j.again(object, r.Watch, append(flags, "-g0")...)
		if err != nil {
			return nil, err
		}
		return r.Counts(code)
	}
	if err := j.readStandardInput(); err != nil {
		return err
	}
	c := &explain.Compilation{Recorder: new(explain.Recorder), Level: j.last(keyOptimize).String()}
	c.Brief = !e.style.All && !e.json && e.page == ""
	if e.page != "" {
		c.Steps = e.isWanted
		if c.Assembly, err = j.again(assembly, nil, "-g1", "-ffile-prefix-map==", "-fdebug-prefix-map=="); err != nil {
			return err
		}
	}
	if c.Optimized, err = count(c.Recorder); err != nil {
		return err
	}
	if c.Unit = j.unit; !e.missed || e.page != "" {
		if c.Unoptimized, err = count(new(explain.Recorder), "-O0"); err != nil {
			return err
		}
	}
	e.report.Add(c, e.isWanted)
	j.unit = nil
	return nil
}

// A compileCommand is an entry of compile_commands.json.
type compileCommand struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
	Command   string   `json:"command"`
}

func readDatabase(path string) (commands []compileCommand, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	data, err := readInput(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &commands); err != nil {
		return nil, fmt.Errorf("%s is no compilation database: %w", path, err)
	}
	for i := range commands {
		c := &commands[i]
		if !filepath.IsAbs(c.Directory) {
			c.Directory = filepath.Join(filepath.Dir(path), c.Directory)
		}
		if c.Directory, err = filepath.Abs(c.Directory); err != nil {
			return nil, err
		}
		if !filepath.IsAbs(c.File) {
			c.File = filepath.Join(c.Directory, c.File)
		}
		if c.Arguments == nil {
			c.Arguments = splitWords(c.Command)
		}
	}
	return commands, nil
}

// flags returns the command without the compiler, or a launcher before that.
func (c *compileCommand) flags() []string {
	args := c.Arguments
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !strings.HasPrefix(args[0], "@") && filepath.Base(args[0]) != filepath.Base(c.File) {
		args = args[1:]
	}
	return args
}

// addProject explains the files of the database that were named, or else all its C files.
func (e *explanation) addProject(given *build) error {
	commands, err := readDatabase(e.database)
	if err != nil {
		return err
	}
	var faults []error
	flags, chosen := given.args, []compileCommand(nil)
	for _, input := range given.settings[keyInput] {
		if input.name != "" {
			continue
		}
		flags = slices.DeleteFunc(slices.Clone(flags), func(arg string) bool { return arg == input.value })
		if i := slices.IndexFunc(commands, func(c compileCommand) bool { return isSameFile(c.File, input.value) }); i >= 0 {
			chosen = append(chosen, commands[i])
		} else {
			faults = append(faults, fmt.Errorf("%s is not in the compilation database", input.value))
		}
	}
	if !given.has(keyInput, "") {
		chosen = slices.DeleteFunc(commands, func(c compileCommand) bool { return filepath.Ext(c.File) != ".c" })
		if len(chosen) == 0 {
			return errors.New("the compilation database has no C file")
		}
	}
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	done := map[string]bool{}
	for _, c := range chosen {
		if !done[c.File] {
			faults, done[c.File] = append(faults, e.addCommand(c, flags, home)), true
		}
	}
	return errors.Join(faults...)
}

func (e *explanation) addCommand(c compileCommand, flags []string, home string) error {
	if err := os.Chdir(c.Directory); err != nil {
		return err
	}
	first := len(e.report.Functions)
	args, err := expandResponseFiles(c.flags())
	if err == nil {
		err = e.add(slices.Concat(args, flags))
	}
	for _, fn := range e.report.Functions[first:] {
		fn.MapPaths(func(path string) string {
			absolute, _ := filepath.Abs(path)
			return strings.TrimPrefix(absolute, home+string(filepath.Separator))
		})
	}
	if err != nil && !errors.Is(err, errReported) {
		err = fmt.Errorf("%s: %w", c.File, err)
	}
	return errors.Join(err, os.Chdir(home))
}

func isSameFile(a, b string) bool {
	x, xErr := os.Stat(a)
	y, yErr := os.Stat(b)
	return xErr == nil && yErr == nil && os.SameFile(x, y)
}

func readInput(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, fileio.Cause(err))
	}
	return data, nil
}

func readProfile(path string) (*explain.Profile, error) {
	if path == "" {
		return nil, nil
	}
	data, err := readInput(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("PERFILE2")) {
		perf := exec.Command("perf", "report", "--stdio", "--no-children", "--call-graph=none", "--sort=symbol", "--input="+path)
		perf.Stderr = os.Stderr
		if data, err = perf.Output(); err != nil {
			return nil, fmt.Errorf("%s: running 'perf report': %w", path, err)
		}
	}
	profile, err := explain.ParseProfile(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return profile, nil
}

func (e *explanation) write(profile *explain.Profile) error {
	if profile != nil {
		e.report.Rank(profile)
	}
	switch {
	case e.functions != nil && len(e.report.Functions) == 0:
		return nil
	case e.page != "":
		page, err := e.report.HTML()
		if err := errors.Join(err, checkOverwrite(e.jobs, e.page)); err != nil {
			return err
		}
		return writeOutput(e.page, page)
	case e.missed && e.json:
		return printJSON(e.report.Misses(profile))
	case e.missed:
		return writeOutput("-", e.report.Misses(profile).Text(e.style))
	case e.json:
		return printJSON(e.report)
	}
	return writeOutput("-", e.report.Text(e.style))
}

const inspectUsage = `lucc inspect [OPTION]... FILE...
Summarizes the functions in x86-64 assembly, objdump -d text, ELF files or LLVM IR,
and compares each file with the one before it. - is standard input.
  --function NAME   only this function; may be repeated
  --markdown        write Markdown
  --json            write JSON`

func inspectFiles(args []string) error {
	var functions []string
	var asJSON, asMarkdown bool
	paths, err := takeOptions(args, inspectUsage, map[string]any{"--function": &functions, "--json": &asJSON, "--markdown": &asMarkdown})
	if err != nil {
		return err
	}
	if len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool { return len(path) > 1 && path[0] == '-' }) {
		return errors.New("usage: " + inspectUsage)
	}
	var files []*inspect.File
	found := false
	for _, path := range paths {
		file, err := inspectFile(path)
		if err != nil {
			return err
		}
		file.Functions = slices.DeleteFunc(file.Functions, func(fn *inspect.Function) bool {
			return functions != nil && !slices.Contains(functions, fn.Name)
		})
		files, found = append(files, file), found || len(file.Functions) > 0
	}
	switch report := inspect.NewReport(files); {
	case !found:
		return fmt.Errorf("there is no function '%s'", strings.Join(functions, "' or '"))
	case asJSON:
		return printJSON(report)
	case asMarkdown:
		return writeOutput("-", report.Markdown())
	default:
		return writeOutput("-", report.Table())
	}
}

func inspectFile(path string) (*inspect.File, error) {
	j := &job{path: path}
	err := j.readStandardInput()
	if path != "-" {
		j.text, err = readInput(path)
	}
	if err != nil {
		return nil, err
	}
	file, err := inspect.Read(j.name(), j.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.name(), err)
	}
	return file, nil
}
