// Huge pages for the heap.
//
// A compiler touches most of its memory once, so it pays for every page, and
// one huge page costs about a seventh of the 512 small ones that it replaces.
// Many systems give them only to ranges that ask. Go's runtime neither asks nor
// says when its heap grows, so the heap is made to grow once, in advance.
//
// A goroutine's stack is the one kind of heap memory that is not touched when
// allocated and is freed without a collection. A goroutine with a vast stack
// therefore maps the range, advises the system of it, and by ending leaves it
// for all later allocations.
//
// Only speed depends on how the runtime places memory: the advice changes no
// byte, and no address is turned back into a pointer.

package driver

import (
	"iter"
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// reserveHugePages asks that the next allocations, about as large as Room in all, lie in huge pages.
func reserveHugePages[Room any]() {
	start := skipToHugePage()
	// Unlike a go statement, a coroutine wakes no other thread.
	run, _ := iter.Pull(func(func(struct{}) bool) {
		growStack[Room](nil)
		var top byte
		if end := uintptr(unsafe.Pointer(&top)); end > start {
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
		}
	})
	run()
	skipCachedPages(start)
}

// skipToHugePage uses up, without touching it, the rest of the huge page that
// the runtime has already begun to fill with small ones. It returns the next.
func skipToHugePage() uintptr {
	const probeSize = 128 << 10 // too large for the allocator's caches, so it comes from the end of the heap
	end := allocate(probeSize) + probeSize
	allocate(-end % hugePage)
	return end + -end%hugePage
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

// allocate returns the address of a new block of the heap.
//
//go:noinline
func allocate(size uintptr) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
}
