package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"
)

// A progressReporter reports a running task on standard error: by rewriting one
// line if that is a terminal, and otherwise by a new line every 10 seconds.
type progressReporter struct {
	completed              atomic.Int64 // in units
	percent                atomic.Int64
	stopRequested, stopped chan struct{}
}

// startProgress reports "task: 1,234 units (5s)" until stop is called. An empty units omits the count.
func startProgress(task, units string) *progressReporter {
	progress := &progressReporter{stopRequested: make(chan struct{}), stopped: make(chan struct{})}
	interval, format, clearLine := 10*time.Second, "%s\n", ""
	isTerminal := term.IsTerminal(int(os.Stderr.Fd()))
	if isTerminal {
		interval, format, clearLine = 200*time.Millisecond, "\r%-79.79s", fmt.Sprintf("\r%79s\r", "")
	}
	go func() {
		defer close(progress.stopped)
		start, ticks := time.Now(), time.Tick(interval)
		for {
			select {
			case <-progress.stopRequested:
				fmt.Fprint(os.Stderr, clearLine)
				return
			case <-ticks:
			}
			line := task
			if units != "" {
				line += ": " + humanize.Comma(progress.completed.Load()) + " " + units
			}
			if percent := progress.percent.Load(); percent > 0 {
				line += fmt.Sprintf(", %d%%", percent)
				if isTerminal {
					line += " " + formatProgressBar(percent)
				}
			}
			fmt.Fprintf(os.Stderr, format, fmt.Sprintf("%s (%s)", line, time.Since(start).Truncate(time.Second)))
		}
	}()
	return progress
}

func formatProgressBar(percent int64) string {
	const width = 20
	return fmt.Sprintf("[%-*s]", width, strings.Repeat("=", int(min(percent, 100)*width/100)))
}

// setFraction adds done/total to the line as a percentage, unless total is 0.
func (p *progressReporter) setFraction(done, total int64) {
	if total > 0 {
		p.percent.Store(100 * done / total)
	}
}

// stop clears the line. Call it once, before printing anything else.
func (p *progressReporter) stop() {
	close(p.stopRequested)
	<-p.stopped
}
