//go:build js && wasm

package main

import (
	"io"
	"sync"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/wasm/internal/jshost"
)

// readBufferBytes makes the latency of each read small relative to the time spent parsing it.
const readBufferBytes = 1 << 20

// A readBuffer caches the byte range last read from any file of one import.
type readBuffer struct {
	mutex  sync.Mutex
	source *blobReader
	offset int64
	data   []byte
}

// A blobReader is an [io.ReaderAt] over a JavaScript Blob.
type blobReader struct {
	blob   safejs.Value
	size   int64
	buffer *readBuffer
}

// openFiles wraps a JavaScript array of Files in readers that share one buffer.
func openFiles(array safejs.Value) (files []importer.File) {
	buffer := &readBuffer{data: make([]byte, 0, readBufferBytes)}
	for _, blob := range jshost.GetElements(array) {
		reader := &blobReader{blob: blob, size: jshost.ToInt64(jshost.GetProperty(blob, "size")), buffer: buffer}
		files = append(files, importer.File{Name: jshost.GetString(blob, "name"), Size: reader.size, ReaderAt: reader})
	}
	return files
}

func (r *blobReader) ReadAt(destination []byte, offset int64) (byteCount int, err error) {
	buffer := r.buffer
	buffer.mutex.Lock()
	defer buffer.mutex.Unlock()
	for byteCount < len(destination) {
		position := offset + int64(byteCount)
		if position < 0 || position >= r.size {
			return byteCount, io.EOF
		}
		if buffer.source != r || position < buffer.offset || position >= buffer.offset+int64(len(buffer.data)) {
			if err := r.fillBuffer(position); err != nil {
				return byteCount, err
			}
		}
		byteCount += copy(destination[byteCount:], buffer.data[position-buffer.offset:])
	}
	return byteCount, nil
}

// fillBuffer reads up to readBufferBytes, starting at offset.
func (r *blobReader) fillBuffer(offset int64) error {
	array, err := jshost.AwaitCall(jshost.Host, "readBlob", r.blob, offset, offset+readBufferBytes)
	if err != nil {
		return err
	}
	buffer := r.buffer
	byteCount := jshost.Must(safejs.CopyBytesToGo(buffer.data[:readBufferBytes], array))
	buffer.source, buffer.offset, buffer.data = r, offset, buffer.data[:byteCount]
	if byteCount == 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}
