package flat

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// allocate makes an array that is about to be filled. A large one asks for huge
// pages: faulting it in 4 KiB at a time, and then probing it at random, takes
// a good part of a cold load. The kernel is free to refuse.
func allocate[T any](length, capacity int) []T {
	a := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		// Go puts an allocation of this size at the start of a page, as madvise wants.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a))), size), unix.MADV_HUGEPAGE)
	}
	return a
}
