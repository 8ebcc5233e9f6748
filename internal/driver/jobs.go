// One job for each input: what it is, where its result goes, and running them.
//
// Jobs run in parallel, and their messages appear in the order of the inputs.

package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"lucc/cc"
	"lucc/internal/diag"
	"lucc/internal/link/fileio"
	"lucc/internal/source"
)

// The languages of inputs, as -x spells them.
const (
	languageC            = "c"
	languageHeader       = "c-header"
	languagePreprocessed = "cpp-output"
	languageAssembly     = "assembler"
	languageAssemblyCPP  = "assembler-with-cpp"
	languageIR           = "ir"
	languageLinker       = "" // objects, libraries and scripts
)

// A job takes one input as far as the build's stage, or to an object.
type job struct {
	*build
	path     string
	language string
	text     []byte // the input, if it is not to be read from path
	output   string // empty if the result is only linked

	watchers []watcher
	isAside  bool              // it only serves a report
	unit     *cc.Unit          // as the last job that served its report checked it
	dumped   map[string][]byte // what its dumps have written to files that were named

	sink     *diag.Sink
	messages bytes.Buffer
	result   []byte
	failed   bool
}

func languageOf(path string) (string, error) {
	switch filepath.Ext(path) {
	case ".c":
		return languageC, nil
	case ".h":
		return languageHeader, nil
	case ".i":
		return languagePreprocessed, nil
	case ".s":
		return languageAssembly, nil
	case ".S", ".sx":
		return languageAssemblyCPP, nil
	case ".ir":
		return languageIR, nil
	case ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".ii", ".hh", ".hpp", ".m", ".mm":
		return "", fmt.Errorf("%s: lucc compiles only C", path)
	}
	return languageLinker, nil
}

// stem returns a file's name without directory or suffix.
func stem(path string) string { return withSuffix(filepath.Base(path), "") }

func withSuffix(path, suffix string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + suffix
}

// plan returns a job for each input file, in order.
func (b *build) plan() (jobs []*job, err error) {
	var faults []error
	forced := "none"
	for _, given := range b.settings[keyInput] {
		if given.name == "-x" {
			forced = given.value
		}
		if given.name != "" {
			continue
		}
		j := &job{build: b, path: given.value, language: forced}
		if forced == "none" {
			faults = append(faults, j.inferLanguage())
		}
		j.output = j.outputPath()
		jobs = append(jobs, j)
	}
	return jobs, errors.Join(append(faults, b.checkOutputs(jobs))...)
}

func (j *job) inferLanguage() (err error) {
	switch {
	case j.path != "-":
		j.language, err = languageOf(j.path)
	case j.stage == preprocessed:
		j.language = languageC
	default:
		err = errors.New("-E or -x is required when the input is standard input")
	}
	return err
}

func (j *job) outputPath() string {
	isHeader := j.language == languageHeader
	switch {
	case j.language == languageLinker, j.stage == checked, j.stage == linked && !isHeader:
		return ""
	case j.on(keyOutput):
		return j.last(keyOutput).value
	case j.stage == preprocessed:
		return "-"
	case isHeader:
		return j.path + ".gch"
	}
	return stem(j.path) + [...]string{intermediate: ".ir", assembly: ".s", object: ".o"}[j.stage]
}

// checkOutputs refuses to let a result destroy an input, or another result.
func (b *build) checkOutputs(jobs []*job) error {
	var outputs []string
	for _, j := range jobs {
		if j.output != "" {
			outputs = append(outputs, j.output)
		}
	}
	if len(outputs) > 1 && b.on(keyOutput) {
		return errors.New("cannot specify '-o' with '-c', '-S' or '-E' with multiple files")
	}
	if b.stage == linked {
		outputs = append(outputs, b.executablePath())
	}
	return checkOverwrite(jobs, append(outputs, b.values(keyDependFile)...)...)
}

func checkOverwrite(jobs []*job, outputs ...string) error {
	var existing []fs.FileInfo
	for _, path := range outputs {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			existing = append(existing, info)
		}
	}
	for i := 0; i < len(jobs) && existing != nil; i++ {
		input, err := os.Stat(jobs[i].path)
		for _, output := range existing {
			if err == nil && os.SameFile(input, output) {
				return fmt.Errorf("input file '%s' is the same as output file", jobs[i].path)
			}
		}
	}
	return nil
}

func (b *build) run() error {
	if b.on(keyQuery) {
		return b.answerQueries()
	}
	if b.verbose() {
		printTo(os.Stderr, "%s", versionDetails())
	}
	jobs, err := b.plan()
	if err != nil {
		return err
	}
	if len(jobs) == 0 && !b.hasLinkerInput() {
		if b.verbose() {
			return nil
		}
		return errors.New("no input files")
	}
	prepareMemory(jobs)
	finish, err := b.startMeasuring()
	if err != nil {
		return err
	}
	defer finish()

	if b.includes = b.includeDirs(); b.verbose() {
		b.describeJobs(jobs)
	}
	if !b.on(keyDryRun) && !b.runJobs(jobs) {
		return errReported
	}
	if b.stage != linked || len(jobs) > 0 && jobs[0].language == languageHeader && len(jobs) == 1 {
		return nil
	}
	return b.link(jobs)
}

func (b *build) verbose() bool { return b.on(keyVerbose) || b.on(keyDryRun) }

// runJobs reports whether all jobs succeeded.
func (b *build) runJobs(jobs []*job) bool {
	workers := min(b.threads, len(jobs))
	if b.stage == preprocessed || b.on(keyDependFile) { // the jobs share an output
		workers = 1
	}
	b.back.Jobs = max(1, b.threads/max(workers, 1))
	var next atomic.Int64
	var mu sync.Mutex
	done, shown := make([]bool, len(jobs)), 0
	work := func() {
		for i := next.Add(1) - 1; int(i) < len(jobs); i = next.Add(1) - 1 {
			jobs[i].run()
			mu.Lock()
			for done[i] = true; shown < len(jobs) && done[shown]; shown++ {
				_, _ = jobs[shown].messages.WriteTo(os.Stderr)
			}
			mu.Unlock()
		}
	}
	var wg sync.WaitGroup
	for range workers - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	for _, j := range jobs {
		if j.failed {
			return false
		}
	}
	return true
}

func (j *job) run() {
	if j.language == languageLinker {
		j.checkUnused()
		return
	}
	j.sink = diag.NewSink(new(source.Table), j.policy)
	err := guard(j.translate)
	if err == nil && j.sink.Errors() > 0 {
		err = errReported
	}
	if err == nil && j.output != "" && j.stage != preprocessed {
		err = writeOutput(j.output, j.result)
		j.result = nil
	}
	j.showDiagnostics()
	if fault, ok := errors.AsType[*internalError](err); ok {
		fault.input, fault.command = j.path, j.args
	}
	report(&j.messages, "lucc", err)
	j.failed, j.sink = err != nil, nil
}

// checkUnused complains of an input for the linker when there is no link.
func (j *job) checkUnused() {
	switch {
	case j.stage == linked:
	case exists(j.path):
		printTo(&j.messages, "lucc: warning: %s: linker input file unused because linking not done\n", j.path)
	default:
		printTo(&j.messages, "lucc: error: %s: No such file or directory\n", j.path)
		j.failed = true
	}
}

func (j *job) showDiagnostics() {
	// Writing to a buffer cannot fail.
	switch format := strings.TrimSuffix(j.last(keyFormat).value, "-stderr"); {
	case format == "json":
		_ = diag.WriteJSON(&j.messages, j.sink)
	case format == "sarif":
		_ = diag.WriteSARIF(&j.messages, j.sink, "lucc", Version)
	case len(j.sink.Diagnostics()) > 0:
		_ = diag.Printer{Color: j.color(), NoSource: j.off(keyCaret)}.Print(&j.messages, j.sink)
	}
}

// writeOutput replaces the file at path, whole or not at all. "-" is standard output.
func writeOutput(path string, data []byte) error {
	var err error
	if path == "-" {
		_, err = os.Stdout.Write(data)
	} else {
		err = fileio.WriteFile(path, data, 0o666)
	}
	return writeError(path, err)
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, fileio.Cause(err))
}
