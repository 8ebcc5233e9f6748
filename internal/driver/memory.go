// Setting up Go's runtime for a process that lives a few milliseconds.

package driver

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareMemory is the first thing that a process does.
func prepareMemory() {
	runtime.MemProfileRate = 0
	deferCollection()
	reserveHugePages[[24 << 20]byte]()
	// Doubling the stack from deep in the parser would walk every frame, several times.
	growStack[[48 << 10]byte](nil)
}

// prepareForSource makes further room if there are so many bytes of source that it will be needed.
func prepareForSource(size int64) {
	if size >= 128<<10 {
		reserveHugePages[[96 << 20]byte]()
	}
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
