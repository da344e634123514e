//go:build js && wasm

package jshost

import (
	"time"

	"github.com/hack-pad/safejs"
)

// timeSlice is the longest that background work may delay a queued call.
const timeSlice = 2 * time.Millisecond

var (
	timeSliceStart time.Time
	startYield     = safejs.Unsafe(GetProperty(Host, "startYield"))
	yieldEnded     = make(chan struct{})
)

// YieldIfDue runs the JavaScript event loop once if the current time slice has expired.
// It avoids [AwaitCall], whose callback would take a tenth of the slice.
func YieldIfDue() {
	if time.Since(timeSliceStart) >= timeSlice {
		startYield.Invoke()
		<-yieldEnded
		timeSliceStart = time.Now()
	}
}

// EndYield does not block: JavaScript runs only after the yielding goroutine has started to wait.
//
//go:wasmexport endYield
func EndYield() { yieldEnded <- struct{}{} }
