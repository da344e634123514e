package archive

import (
	"errors"
	"fmt"
	"io"
)

// maxReadBytes bounds the interval between progress notifications.
const maxReadBytes = 256 << 10

// A meteredReader counts the bytes read from one file, enforces Walker.MaxBytes and reports progress.
type meteredReader struct {
	walker          *Walker
	source          io.Reader
	bytesRead, size int64
	isExtracted     bool // the bytes come from an archive, and count against Walker.MaxBytes
	err             error
	// progressOverride, if set, returns the progress through a file that is not read sequentially.
	progressOverride func() float64
}

func (m *meteredReader) Read(buffer []byte) (int, error) {
	walker := m.walker
	if walker.err != nil {
		return 0, walker.err
	}
	if m.err != nil {
		return 0, m.err
	}
	byteCount, err := m.source.Read(buffer[:min(len(buffer), maxReadBytes)])
	m.bytesRead += int64(byteCount)
	if m.isExtracted {
		walker.extractedBytes += int64(byteCount)
		if !errors.Is(err, io.EOF) {
			err = wrapCorrupt(err)
		}
	}
	m.err = err

	// A file that is read beyond its first megabyte will be read to its end, so its declared size counts
	// immediately. That of a file rejected by its first bytes, such as a video, does not.
	projectedBytes := walker.extractedBytes
	if m.isExtracted && m.bytesRead > 4*maxReadBytes {
		projectedBytes += max(m.size-m.bytesRead, 0)
	}
	if walker.checkSizeLimit(projectedBytes) != nil || walker.notifyProgress() != nil {
		return 0, walker.err
	}
	return byteCount, err
}

func (w *Walker) checkSizeLimit(totalBytes int64) error {
	if w.MaxBytes == 0 || totalBytes <= w.MaxBytes {
		return nil
	}
	return w.abort(fmt.Errorf("%w: %s expands to more than %d MB; extract it and select the files that contain plays",
		ErrLimit, w.root.Name, w.MaxBytes>>20))
}

func (w *Walker) notifyProgress() error {
	if w.OnProgress == nil {
		return w.err
	}
	return w.abort(w.OnProgress(w.root.getProgress()))
}

func (m *meteredReader) getProgress() float64 {
	if m.progressOverride != nil {
		return m.progressOverride()
	}
	return min(float64(m.bytesRead)/float64(max(m.size, 1)), 1)
}
