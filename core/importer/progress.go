package importer

import "context"

// stepsPerCheckpoint is the number of loop iterations between checkpoints in the phases that read no input.
const stepsPerCheckpoint = 1 << 16

// A progressReporter calls Options.Progress and detects cancellation.
type progressReporter struct {
	ctx                   context.Context
	callback              func(done, total int64) // may be nil
	doneBytes, totalBytes int64
	stepCount             int
}

// checkpoint reports the progress and returns the context's error.
func (p *progressReporter) checkpoint() error {
	if p.callback != nil {
		p.callback(p.doneBytes, p.totalBytes)
	}
	return p.ctx.Err()
}

// countStep counts one loop iteration, and calls checkpoint every stepsPerCheckpoint iterations.
func (p *progressReporter) countStep() {
	if p.stepCount++; p.stepCount%stepsPerCheckpoint == 0 {
		_ = p.checkpoint() // Read checks the context again before it returns
	}
}
