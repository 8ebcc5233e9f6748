// Setting up Go's runtime for a process that lives a few milliseconds.

package driver

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareRuntime is the first thing that a process does.
func prepareRuntime() {
	runtime.MemProfileRate = 0
	deferCollection()
}

// prepareMemory makes room to compile the jobs. A link alone needs none: it maps its inputs.
func prepareMemory(jobs []*job) {
	const large = 128 << 10
	size := sourceSize(jobs)
	if size == 0 {
		return
	}
	// A small file gains little from huge pages, and loses much when a virtual machine must first get them from its host.
	if size >= large {
		reserveHugePages[[96 << 20]byte]()
	}
	// Doubling the stack from deep in the parser would walk every frame, several times.
	growStack[[48 << 10]byte](nil)
}

// sourceSize returns the bytes in the inputs that are not only linked.
func sourceSize(jobs []*job) (size int64) {
	for _, j := range jobs {
		if j.language == languageLinker {
			continue
		}
		if info, err := os.Stat(j.path); err == nil {
			size += info.Size()
		}
	}
	return size
}

// deferCollection keeps the garbage collector idle until the heap is large,
// which most compilations never reach. From then on it runs as usual.
func deferCollection() {
	const (
		firstCollection = 192 << 20
		smallestGoal    = 4 << 20 // the runtime's, at 100 percent
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(100 * firstCollection / smallestGoal)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
}

// growStack makes the goroutine's stack larger than Room, without touching it:
// its frame has space for the argument of a call that is never made.
//
//go:noinline
func growStack[Room any](never func(Room)) {
	if never != nil {
		never(*new(Room))
	}
}
