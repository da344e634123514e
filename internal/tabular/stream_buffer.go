package tabular

import (
	"errors"
	"io"
)

// A streamBuffer is a sliding window over a stream, so that a row can be parsed in place.
type streamBuffer struct {
	reader    io.Reader
	storage   []byte
	remaining string // the unconsumed part of storage
	err       error  // the read error that follows remaining, if any
}

// ensure buffers at least minSize unconsumed bytes, unless the stream ends first.
func (b *streamBuffer) ensure(minSize int) {
	if len(b.remaining) < minSize && b.err == nil {
		b.fill(minSize)
	}
}

func (b *streamBuffer) fill(minSize int) {
	if size := max(2*minSize, 256<<10); len(b.storage) < size {
		b.storage = make([]byte, size)
	}
	size := copy(b.storage, b.remaining)
	for size < len(b.storage) && b.err == nil {
		var byteCount int
		byteCount, b.err = b.reader.Read(b.storage[size:])
		size += byteCount
	}
	b.remaining = unsafeString(b.storage[:size])
}

// grow buffers more input for a row that does not end within b.remaining, or returns the error that prevents
// it.
func (b *streamBuffer) grow() error {
	switch {
	case len(b.remaining) > MaxRowBytes:
		return ErrRowTooLong
	case b.isAtEOF():
		return ErrTruncated
	case b.err != nil:
		return b.err
	}
	b.fill(len(b.remaining) + 1)
	return nil
}

func (b *streamBuffer) isAtEOF() bool { return b.err != nil && errors.Is(b.err, io.EOF) }
