// Package link is lucc's ELF linker.
//
// A link is the list of steps in this file: read the inputs and resolve
// symbols, find what is live, work out the tables that relocations need, give
// everything an address, then copy and relocate. Inputs are mapped, never
// copied, and the output goes through small reused buffers, so a link touches
// few fresh pages. Large links run each step over the objects in parallel;
// the output does not depend on how many threads there were.
package link

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"lucc/internal/link/fileio"
	"lucc/internal/machine/psabi"
)

// Link runs a job. If ok is false, diagnostics holds at least one error and
// no output was written.
func Link(job *Job) (diagnostics []Diagnostic, ok bool) {
	l := &linker{job: job}
	if !job.KeepMapped {
		defer l.closeInputs()
	}
	l.run((*linker).configure)
	switch {
	case l.onlyQuery:
	case l.relocatable:
		l.run(
			(*linker).readInputs,
			(*linker).protectInputs,
			(*linker).groupSections,
			(*linker).placeMembers,
			(*linker).buildRelocatable,
			(*linker).assignAddresses,
			(*linker).writeOutput,
		)
	default:
		l.run(
			(*linker).readInputs,
			(*linker).finishResolution,
			(*linker).readExportLists,
			(*linker).optimize,
			(*linker).protectInputs,
			(*linker).allocateCommons,
			(*linker).assignVersions,
			(*linker).chooseExports,
			(*linker).splitFrames,
			(*linker).collectGarbage,
			(*linker).pruneFrames,
			(*linker).groupSections,
			(*linker).defineLinkerSymbols,
			(*linker).scanRelocations,
			(*linker).allocateSlots,
			(*linker).buildDynamicTables,
			(*linker).buildFrameHeader,
			(*linker).buildNotes,
			(*linker).mergeConstants,
			(*linker).placeMembers,
			(*linker).buildSymbolTable,
			(*linker).assignAddresses,
			(*linker).writeOutput,
		)
	}
	if more := len(l.diagnostics) - maxDiagnostics; more > 0 {
		summary := Diagnostic{Warning: !l.failed, Text: fmt.Sprintf("%d more messages are not shown", more)}
		l.diagnostics = append(l.diagnostics[:maxDiagnostics], summary)
	}
	return l.diagnostics, !l.failed
}

const maxDiagnostics = 100

// A linker is the state of one link. Each embedded part belongs to the file
// that declares it.
type linker struct {
	job    *Job
	target psabi.Target
	abi    *psabi.ABI

	config
	inputState
	resolution
	versioning
	frameState
	tables
	dynamicTables
	layout

	mu          sync.Mutex // guards the fields below
	diagnostics []Diagnostic
	failed      bool
}

// run runs steps until one reports an error.
func (l *linker) run(steps ...func(*linker)) {
	for _, step := range steps {
		if l.failed {
			return
		}
		step(l)
	}
}

func (l *linker) report(d Diagnostic) {
	d.Warning = d.Warning && !l.fatalWarnings
	if d.Warning && l.noWarnings {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.diagnostics = append(l.diagnostics, d)
	l.failed = l.failed || !d.Warning
}

func (l *linker) errorf(format string, args ...any) {
	l.report(Diagnostic{Text: fmt.Sprintf(format, args...)})
}

func (l *linker) warnf(format string, args ...any) {
	l.report(Diagnostic{Warning: true, Text: fmt.Sprintf(format, args...)})
}

// parallelThreshold is the total size of objects below which starting threads
// costs more than it saves.
const parallelThreshold = 4 << 20

// workers returns how many goroutines the link deserves.
func (l *linker) workers() int {
	if l.objectBytes < parallelThreshold {
		return 1
	}
	return l.maxWorkers()
}

func (l *linker) maxWorkers() int {
	procs := runtime.GOMAXPROCS(0)
	return min(cmp.Or(l.threads, procs), procs)
}

// parallel calls body for each i below n, on at most so many workers, and
// puts what they report in an order that does not depend on timing.
func (l *linker) parallel(workers, n int, body func(worker, i int)) {
	reported := len(l.diagnostics)
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
			body(worker, i-1)
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	slices.SortFunc(l.diagnostics[reported:], func(a, b Diagnostic) int { return cmp.Compare(a.Text, b.Text) })
}

func (l *linker) eachObject(body func(*object)) {
	l.parallel(l.workers(), len(l.objects), func(_, i int) { body(l.objects[i]) })
}

// protectInputs refuses to write over anything that the link has read.
func (l *linker) protectInputs() {
	for _, path := range []string{l.output, l.mapFile, l.dependencyFile} {
		if path == "" {
			continue
		}
		if i := fileio.IndexOf(l.files, path); i >= 0 {
			l.errorf("output file '%s' is the same as input file '%s'", path, l.paths[i])
		}
	}
}
