// Package bisect finds the one transformation that breaks a program.
//
// Three binary searches narrow it down: how many of the files are optimized, how
// many of that file's functions, and how many changes are made to that function.
// Each ends with two builds that differ by one thing, of which one passes and one
// fails. Then the flags that each define one kind of undefined behaviour are tried.
package bisect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"
)

// A Search is one run over a project.
type Search struct {
	// Dir is an empty directory, which the build's compilers must be told of.
	Dir string
	// Build runs the build, if need be as if nothing were up to date.
	Build func(fromScratch bool) error
	// Test runs the test, for no longer than the limit unless that is zero.
	Test func(limit time.Duration) (Outcome, error)
	// Limit is the time after which the test hangs. Zero leaves it to the time at -O0.
	Limit time.Duration
	// Progress is told of each trial.
	Progress func(text string)

	built   *plan
	records map[string]*record // by the path of their files
	trials  int
}

// An Outcome is how a test ended.
type Outcome uint8

// The outcomes.
const (
	Passes Outcome = iota
	Fails
	Hangs
)

func (o Outcome) String() string { return [...]string{"passes", "fails", "hangs"}[o] }

// repeats is how often the test must agree with itself at the start and the end.
const repeats = 3

// A stop carries an error out of the nested searches.
type stop struct{ error }

func check(err error) {
	if err != nil {
		panic(stop{err})
	}
}

// Run searches. Whatever the result, it then leaves the project built as it asks to be.
func (s *Search) Run() (finding *Finding, err error) {
	defer func() {
		cause := recover()
		if stopped, ok := cause.(stop); ok {
			err = stopped.error
		} else if cause != nil {
			panic(cause)
		}
		if len(s.records) > 0 {
			err = errors.Join(err, s.build(&plan{}))
		}
	}()
	s.checkEnds()
	file, base := s.findFile()
	finding = &Finding{File: file}
	functions := s.findFunction(finding, base)
	s.findCures(finding, functions)
	finding.Trials = s.trials
	return finding, nil
}

func unoptimized() Setting { return Setting{Flags: []string{"-O0"}} }

// checkEnds makes sure that the test passes at -O0 and fails optimized, every time.
func (s *Search) checkEnds() {
	atO0 := &plan{Default: unoptimized()}
	if check(s.build(atO0)); len(s.records) == 0 {
		check(errors.New("the build did not make lucc optimize any C file; check that it uses lucc with -O, and clean it first"))
	}
	start := time.Now()
	outcome := s.try(atO0, "all at -O0")
	const slack, least = 10, 3 * time.Second
	s.Limit = cmp.Or(s.Limit, slack*time.Since(start)+least)
	if s.confirm(outcome, "at -O0"); outcome != Passes {
		check(fmt.Errorf("the test %v at -O0 too, so optimization is not the cause", outcome))
	}
	outcome = s.try(&plan{}, "all optimized")
	if s.confirm(outcome, "optimized"); outcome == Passes {
		check(errors.New("the test passes with the optimized build, so there is nothing to find"))
	}
}

// confirm runs the test again on the current build.
func (s *Search) confirm(expected Outcome, build string) {
	for range repeats - 1 {
		outcome, err := s.Test(s.Limit)
		if check(err); (outcome == Passes) != (expected == Passes) {
			check(fmt.Errorf("the test is flaky: it both passes and fails with the same program (%s)", build))
		}
		if outcome == Hangs {
			return // each repeat takes the whole limit
		}
	}
}

// build brings the project up to date with a plan, by removing what was compiled otherwise.
func (s *Search) build(p *plan) error {
	p.Version = planVersion
	faults := []error{save(planPath(s.Dir), p)}
	var stale []string
	for path, r := range s.records {
		if !reflect.DeepEqual(s.built.settingOf(r.Source), p.settingOf(r.Source)) {
			stale = append(stale, path)
			faults = append(faults, removeFile(path), removeFile(r.Output))
		}
	}
	isFirst := s.built == nil
	s.built = p
	if err := errors.Join(faults...); err != nil {
		return err
	}
	err := s.Build(isFirst)
	isMissing := func(path string) bool { _, err := os.Stat(path); return err != nil }
	if !isFirst && (err != nil || slices.ContainsFunc(stale, isMissing)) { // the build does not watch those outputs
		err = s.Build(true)
	}
	if err != nil {
		return err
	}
	return s.readRecords()
}

// removeFile removes a regular file if it is there.
func removeFile(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		return os.Remove(path)
	}
	return nil
}

func (s *Search) readRecords() error {
	entries, err := os.ReadDir(s.Dir)
	s.records = map[string]*record{}
	for _, entry := range entries {
		if path := filepath.Join(s.Dir, entry.Name()); path != planPath(s.Dir) {
			s.records[path] = new(record)
			err = errors.Join(err, load(path, s.records[path]))
		}
	}
	return err
}

func (s *Search) recordOf(file string) *record {
	for _, path := range slices.Sorted(maps.Keys(s.records)) {
		if s.records[path].Source == file {
			return s.records[path]
		}
	}
	panic(stop{fmt.Errorf("the build no longer compiles %s", file)})
}

func (s *Search) try(p *plan, format string, args ...any) Outcome {
	check(s.build(p))
	outcome, err := s.Test(s.Limit)
	check(err)
	s.trials++
	s.Progress(fmt.Sprintf("[%d] %s: %v", s.trials, fmt.Sprintf(format, args...), outcome))
	return outcome
}

// firstFailure returns an n that fails while n-1 passes, given one of each.
func firstFailure(passing, failing int, try func(n int) Outcome) int {
	for failing-passing > 1 {
		if middle := passing + (failing-passing)/2; try(middle) == Passes {
			passing = middle
		} else {
			failing = middle
		}
	}
	return failing
}

// A planner makes the plan in which the suspect file has a setting.
type planner func(Setting) *plan

func (s *Search) findFile() (file string, base planner) {
	var files []string
	for _, r := range s.records {
		files = append(files, r.Source)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	first := func(n int) *plan {
		p := &plan{Default: unoptimized(), Files: map[string]Setting{}}
		for _, file := range files[:n] {
			p.Files[file] = Setting{}
		}
		return p
	}
	n := firstFailure(0, len(files), func(n int) Outcome { return s.try(first(n), "%d of %d files optimized", n, len(files)) })
	return files[n-1], func(setting Setting) *plan {
		p := first(n)
		p.Files[files[n-1]] = setting
		return p
	}
}

// findFunction finds the function and, if there is one, the change. It returns
// a planner that adds to a failing plan in which that function has no limit.
func (s *Search) findFunction(finding *Finding, base planner) planner {
	check(s.build(base(Setting{})))
	places := s.recordOf(finding.File).Functions
	names, file := slices.Sorted(maps.Keys(places)), filepath.Base(finding.File)
	if len(names) == 0 {
		return base
	}
	// Even without changes to the IR, optimized code has other frames and registers.
	isCodeGeneration := s.try(base(Setting{Flags: []string{"-fopt-limit=0"}}), "%s with no transformation", file) != Passes
	first := func(n int, setting Setting) *plan {
		if n < len(names) {
			if setting.Flags = append(slices.Clip(setting.Flags), "-fopt-limit=0:"+names[n]+":"); isCodeGeneration {
				setting.PlainFrom = names[n]
			}
		}
		return base(setting)
	}
	try := func(n int) Outcome {
		return s.try(first(n, Setting{}), "%d of %d functions in %s optimized", n, len(names), file)
	}
	if isCodeGeneration && try(0) != Passes {
		s.confirm(Fails, "with no function of "+file+" optimized")
		return base
	}
	n := firstFailure(0, len(names), try)
	finding.Function, finding.FunctionPlace = names[n-1], places[names[n-1]]
	functions := func(setting Setting) *plan { return first(n, setting) }
	if isCodeGeneration {
		s.confirmPair(first(n-1, Setting{}), functions(Setting{}), func(bool) {})
	} else {
		s.findChange(finding, functions)
	}
	return functions
}

// confirmPair checks the two builds between which the fault lies, and visits each.
func (s *Search) confirmPair(good, bad *plan, visit func(isBad bool)) {
	for _, p := range []*plan{good, bad} {
		outcome := s.try(p, "confirming")
		if (outcome == Passes) != (p == good) {
			check(errors.New("the test is flaky: a build that it had already judged now gets the other result"))
		}
		s.confirm(outcome, "partly optimized")
		visit(p == bad)
	}
}

func (s *Search) findChange(finding *Finding, functions planner) {
	name := finding.Function
	limited := func(n int, trace string) *plan {
		return functions(Setting{Flags: []string{fmt.Sprintf("-fopt-limit=%d:%s", n, name)}, Trace: trace})
	}
	try := func(n int) Outcome { return s.try(limited(n, ""), "%d changes to %s", n, name) }
	const growth, most = 8, 1 << 24
	passing, failing := 0, growth
	for failing < most && try(failing) == Passes {
		passing, failing = failing, failing*growth
	}
	finding.Number = firstFailure(passing, failing, try)
	var good *record
	s.confirmPair(limited(finding.Number-1, name), limited(finding.Number, name), func(isBad bool) {
		if r := s.recordOf(finding.File); isBad {
			finding.describe(good, r)
		} else {
			good = r
		}
	})
}

func (s *Search) findCures(finding *Finding, functions planner) {
	for _, cure := range &cures {
		if s.try(functions(Setting{Flags: []string{cure.Flag}}), "with %s", cure.Flag) == Passes {
			finding.Cures = append(finding.Cures, cure)
		}
	}
}
