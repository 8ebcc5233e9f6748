// lucc's care of itself: timing, profiles and its own faults.

package driver

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"time"
)

// An internalError is a fault of lucc's own.
type internalError struct {
	cause   any
	stack   []byte
	input   string
	command []string
}

func (e *internalError) Error() string {
	text := fmt.Sprintf("internal compiler error: %v", e.cause)
	if e.input != "" {
		text = e.input + ": " + text + "\nThis is a fault in lucc-" + Version + "+" + buildHash() + ", not in your code. To reproduce it:\n" +
			commandLine(append([]string{"lucc"}, e.command...)) + "\nPlease report it, with the .i file that -save-temps leaves."
	}
	return strings.TrimSpace(text + "\n\n" + string(e.stack))
}

// guard turns a panic in work into an internalError.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &internalError{cause: cause, stack: debug.Stack()}
		}
	}()
	return work()
}

// A timeReport sums the time of each phase over all inputs and threads. A nil one does nothing.
type timeReport struct {
	mu     sync.Mutex
	phases []phaseTime
}

type phaseTime struct {
	name string
	time time.Duration
}

func (r *timeReport) add(name string, elapsed time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.phases, func(p phaseTime) bool { return p.name == name }); i >= 0 {
		r.phases[i].time += elapsed
	} else {
		r.phases = append(r.phases, phaseTime{name, elapsed})
	}
}

// measure starts a phase and returns the function that ends it.
func (r *timeReport) measure(name string) func() {
	if r == nil {
		return func() {}
	}
	start := time.Now()
	return func() { r.add(name, time.Since(start)) }
}

func (r *timeReport) print(wall time.Duration) {
	var total time.Duration
	for _, phase := range r.phases {
		total += phase.time
	}
	milliseconds := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	for _, phase := range append(r.phases, phaseTime{"total, all threads", total}) {
		printTo(os.Stderr, "%-28s %10.2f ms %5.1f%%\n", phase.name, milliseconds(phase.time), 100*float64(phase.time)/float64(max(total, 1)))
	}
	printTo(os.Stderr, "%-28s %10.2f ms\n", "wall clock", milliseconds(wall))
}

// startMeasuring starts -ftime-report and -fcpu-profile, and returns the function that writes them.
func (b *build) startMeasuring() (finish func(), err error) {
	start := time.Now()
	if b.on(keyTimeReport) {
		b.times = new(timeReport)
	}
	var profile *os.File
	if b.on(keyProfile) {
		if profile, err = os.Create(b.last(keyProfile).value); err != nil {
			return nil, err
		}
		if err := pprof.StartCPUProfile(profile); err != nil {
			return nil, err
		}
	}
	return func() {
		if b.times != nil {
			b.times.print(time.Since(start))
		}
		if profile != nil {
			pprof.StopCPUProfile()
			report(os.Stderr, "lucc", profile.Close())
		}
	}, nil
}
