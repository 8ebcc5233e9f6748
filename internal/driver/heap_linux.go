// Huge pages for the heap.
//
// A compiler touches most of its memory once, so it pays for every page: a
// fault costs as much as scanning a thousand bytes of C. One huge page costs a
// tenth of the 512 small ones that it replaces. Many systems give them only to
// ranges that ask, and Go's runtime neither asks nor says when its heap grows.
//
// So the heap is made to grow once, in advance. A goroutine's stack is the one
// kind of heap memory that is not touched when allocated and is freed without a
// collection: a goroutine with a vast, unused frame maps the range, marks it,
// and by ending leaves it for all later allocations. Nothing but speed depends
// on this.

package driver

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// prepareHeap asks for huge pages for a compilation of so many bytes of source.
func prepareHeap(sourceSize int64) {
	const largeSource = 256 << 10
	start := skipToHugePage()
	done := make(chan struct{})
	if sourceSize < largeSource {
		go adviseStack[[6 << 20]byte](start, done, nil)
	} else {
		go adviseStack[[96 << 20]byte](start, done, nil)
	}
	<-done
	skipCachedPages(start)
}

// skipCachedPages likewise uses up the pages below start that the allocator had set aside.
func skipCachedPages(start uintptr) {
	const justLarge = 33 << 10 // the least that is not cleared when allocated
	for range hugePage / justLarge {
		if allocate(justLarge) >= start {
			return
		}
	}
}

// skipToHugePage uses up, without touching it, the rest of the huge page that
// the runtime has already begun to fill with small ones. It returns the next.
func skipToHugePage() uintptr {
	const probeSize = 128 << 10 // too large for the allocator's caches, so it comes from the end of the heap
	end := allocate(probeSize) + probeSize
	allocate(-end % hugePage)
	return end + -end%hugePage
}

// allocate returns the address of a new block of the heap.
//
//go:noinline
func allocate(size uintptr) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
}

// adviseStack has room in its frame for the argument of a call that it never makes.
func adviseStack[Frame any](start uintptr, done chan<- struct{}, never func(Frame)) {
	if never != nil {
		never(*new(Frame))
	}
	var top byte
	if end := uintptr(unsafe.Pointer(&top)); end > start {
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, end-start+hugePage, syscall.MADV_HUGEPAGE)
	}
	close(done)
}
