package main

import (
	"os"
	"runtime/debug"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// enableHugePages makes the heap grow into transparent huge pages, which many distributions give only
// to memory that requests them. Random access to gigabytes of 4 kB pages mostly waits for page-table walks.
// The runtime has no such option, but it reuses the address range of a freed array, which retains the
// request. The array is never written, so it occupies no memory. A failure only costs speed.
func enableHugePages() {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil {
		return
	}
	const maxBytes = 32 << 30
	size := int(min(uint64(system.Totalram)*uint64(system.Unit)/4*3, maxBytes)) //nolint:unconvert // Totalram has 32 bits on some architectures
	// A failed allocation is fatal, so a plain mapping tests the limits on address space first.
	probe, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil || unix.Munmap(probe) != nil {
		return
	}
	// make would zero the whole array if any of its pages had been used before, and a Builder never does.
	var array strings.Builder
	array.Grow(size)
	array.WriteByte(0)
	_ = unix.Madvise(unsafe.Slice(unsafe.StringData(array.String()), size), unix.MADV_HUGEPAGE)
	array.Reset()
	debug.FreeOSMemory()
}

// growPipeBuffer lets the writer of file, if it is a pipe, run further ahead of its reader.
func growPipeBuffer(file *os.File) {
	const maxUnprivilegedBytes = 1 << 20
	_, _ = unix.FcntlInt(file.Fd(), unix.F_SETPIPE_SZ, maxUnprivilegedBytes)
}
