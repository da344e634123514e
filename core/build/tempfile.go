package build

import (
	"fmt"
	"os"
	"slices"
)

// A tempFile is an append-only temporary file. While it fits in the operating
// system's page cache, it is as fast as memory.
type tempFile struct {
	file *os.File
	size int64
}

type byteRange struct{ offset, size int64 }

func newTempFile() (*tempFile, error) {
	file, err := os.CreateTemp("", "ebb-plays-")
	if err != nil {
		return nil, wrapTempFileError(err)
	}
	// Unlinking now ensures that private plays do not survive a crash. Windows cannot
	// unlink an open file, so close retries.
	_ = os.Remove(file.Name())
	return &tempFile{file: file}, nil
}

func (f *tempFile) write(data []byte) (byteRange, error) {
	written := byteRange{f.size, int64(len(data))}
	f.size += written.size
	_, err := f.file.Write(data)
	return written, wrapTempFileError(err)
}

// read returns a decoder that is valid until buffer is reused.
func (f *tempFile) read(source byteRange, buffer *[]byte) (decoder, error) {
	*buffer = slices.Grow((*buffer)[:0], int(source.size))[:source.size]
	_, err := f.file.ReadAt(*buffer, source.offset)
	return decoder{aliasString(*buffer)}, wrapTempFileError(err)
}

func (f *tempFile) close() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}

func wrapTempFileError(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", ErrTempFile, err)
	}
	return nil
}
