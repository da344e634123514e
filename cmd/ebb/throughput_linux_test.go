package main

import (
	"bytes"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestEnableHugePagesOccupiesNoMemory(t *testing.T) {
	getPeakMegabytes := func() int {
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return int(usage.Maxrss / 1000)
	}
	// The heap now ends with free pages that have been used.
	runtime.KeepAlive(bytes.Repeat([]byte{1}, 64<<20))
	runtime.GC()
	before := getPeakMegabytes()
	enableHugePages()
	if growth := getPeakMegabytes() - before; growth > 200 {
		t.Errorf("peak memory grew by %d MB, expected at most 200", growth)
	}
}
