// Package archive walks the files inside nested gzip, zip and tar archives, which it detects by content.
// Configure a [Walker] and call [Walker.Walk].
package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Limits that apply to every [Walker].
const (
	MaxDepth = 8
	MaxFiles = 200_000
	// MaxBufferedBytes is the maximum size of a file that must be buffered in memory, such as a nested zip.
	MaxBufferedBytes = 1 << 30

	headBytes = 4096
)

var (
	// ErrLimit is wrapped by the error for input that exceeds a limit.
	ErrLimit = errors.New("limit exceeded")
	// ErrCorrupt is wrapped by the error for an archive that cannot be extracted.
	ErrCorrupt = errors.New("the archive is corrupt or truncated; download it again")

	errTooManyFiles   = fmt.Errorf("%w: there are more than %d files; select those that contain plays", ErrLimit, MaxFiles)
	errTarUnsupported = errors.New("it is a tar archive; extract it first, or ask for the export as a zip")
)

// A Walker visits files. Its limits apply to the sum of all its walks.
type Walker struct {
	// Visit is called for each file that is not an archive, and for each corrupt archive. An error aborts the
	// walk.
	Visit func(*File) error
	// OnProgress, if set, is called after each read with the completed fraction of the walk. An error aborts
	// the walk.
	OnProgress func(fraction float64) error
	// Decompress, if set, adds compression formats. It returns nil if it does not recognize head.
	Decompress func(head []byte, compressed io.Reader) (io.ReadCloser, error)
	// Untar, if set, calls visit for each file in a tar archive. The WebAssembly module omits it to reduce its
	// size.
	Untar func(archive io.Reader, visit func(name string, content io.Reader, size int64) error) error
	// MaxBytes, if not 0, limits the total extracted size.
	MaxBytes int64

	root           *File
	extractedBytes int64
	fileCount      int
	err            error // aborts the walk, even if Visit ignores the read error
}

// A File is the decompressed content of one file.
type File struct {
	*bufio.Reader
	Name     string // includes the enclosing archives: "export.zip/history.json"
	IsMember bool   // it is a member of a zip or tar archive
	Parts    *Parts // set if it is a workbook
	Err      error  // set if it cannot be extracted

	meteredReader
	readerAt io.ReaderAt // set if it supports random access without buffering
	depth    int
}

// Walk visits the files in reader. size is 0 if unknown. If reader is an [io.ReaderAt] and size is known, a
// zip is not buffered in memory.
func (w *Walker) Walk(name string, reader io.Reader, size int64) error {
	w.root = w.newFile(name, reader, size)
	if readerAt, ok := reader.(io.ReaderAt); ok && size > 0 {
		w.root.readerAt = readerAt
	}
	return w.walkFile(w.root)
}

func (w *Walker) newFile(name string, reader io.Reader, size int64) *File {
	file := &File{Name: name, meteredReader: meteredReader{walker: w, source: reader, size: size}}
	file.Reader = bufio.NewReaderSize(&file.meteredReader, headBytes)
	return file
}

// Read reads through the buffer. It resolves the ambiguity between the two embedded readers.
func (f *File) Read(buffer []byte) (int, error) { return f.Reader.Read(buffer) }

// Head returns up to 4,096 leading bytes without consuming them.
func (f *File) Head() []byte {
	head, _ := f.Peek(headBytes) // Read returns the error again
	return head
}

// HasRandomAccess reports whether f is the input of [Walker.Walk] itself and supports random access, unlike a pipe.
func (f *File) HasRandomAccess() bool { return f.readerAt != nil }

// ReportProgress reports the completed fraction of a file that is read through [File.OpenRandomAccess]. An
// error means that the walk was aborted.
func (f *File) ReportProgress(fraction float64) error {
	f.progressOverride = func() float64 { return fraction }
	return f.walker.notifyProgress()
}

// OpenRandomAccess returns a random-access reader of the content, which it buffers in memory if necessary.
func (f *File) OpenRandomAccess() (*io.SectionReader, error) {
	if f.readerAt != nil {
		return io.NewSectionReader(f.readerAt, 0, f.size), nil
	}
	if err := f.walker.checkSizeLimit(f.walker.extractedBytes + f.size); err != nil {
		return nil, err
	}
	var buffer bytes.Buffer
	if f.size <= MaxBufferedBytes {
		buffer.Grow(int(f.size) + bytes.MinRead)
		if _, err := buffer.ReadFrom(io.LimitReader(f, MaxBufferedBytes+1)); err != nil {
			return nil, err
		}
	}
	if max(f.size, int64(buffer.Len())) > MaxBufferedBytes {
		return nil, f.walker.abort(fmt.Errorf("%w: %s is compressed and larger than 1 GB; extract it first", ErrLimit, f.Name))
	}
	return io.NewSectionReader(bytes.NewReader(buffer.Bytes()), 0, int64(buffer.Len())), nil
}

// abort records err unless an error is already recorded, and returns the recorded error. A nil err has no effect.
func (w *Walker) abort(err error) error {
	if w.err == nil {
		w.err = err
	}
	return w.err
}

func (w *Walker) walkFile(file *File) error {
	w.fileCount++
	switch {
	case file.depth > MaxDepth:
		return w.abort(fmt.Errorf("%w: archives are nested more than %d deep in %s; extract it first", ErrLimit, MaxDepth, w.root.Name))
	case w.fileCount > MaxFiles:
		return w.abort(errTooManyFiles)
	}
	isArchive, err := w.extract(file)
	if w.err == nil && (!isArchive || err != nil) {
		file.Err = err
		_ = w.abort(w.Visit(file))
	}
	return w.err
}

func (w *Walker) extract(file *File) (isArchive bool, err error) {
	head := file.Head()
	var decompressed io.ReadCloser
	if w.Decompress != nil {
		decompressed, err = w.Decompress(head, file)
	}
	switch {
	case decompressed != nil, err != nil:
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		decompressed, err = gzip.NewReader(file.Reader) // it has a fast path for a bufio.Reader
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return w.walkZip(file)
	case len(head) >= 512 && (string(head[257:263]) == "ustar\x00" || string(head[257:265]) == "ustar  \x00"):
		return true, w.walkTar(file)
	default:
		return false, nil
	}
	if err != nil {
		return true, wrapCorrupt(err)
	}
	defer decompressed.Close()
	innerFile := w.newFile(file.Name, decompressed, 0)
	innerFile.depth, innerFile.IsMember, innerFile.isExtracted = file.depth+1, file.IsMember, true
	return true, w.walkFile(innerFile)
}

func (w *Walker) walkTar(file *File) error {
	if w.Untar == nil {
		return errTarUnsupported
	}
	err := w.Untar(file, func(name string, content io.Reader, size int64) error {
		if isSystemFile(name) {
			return nil
		}
		return w.walkFile(w.newMemberFile(file, name, content, size))
	})
	if err == nil {
		_, err = io.Copy(io.Discard, file) // verifies the checksum of any enclosing compression
	}
	return wrapCorrupt(err)
}

func (w *Walker) newMemberFile(parent *File, name string, reader io.Reader, size int64) *File {
	file := w.newFile(parent.Name+"/"+strings.ToValidUTF8(name, "?"), reader, size)
	file.depth, file.IsMember, file.isExtracted = parent.depth+1, true, true
	return file
}

// isSystemFile reports whether name is a metadata file that macOS adds to directories and archives.
func isSystemFile(name string) bool {
	return strings.HasPrefix(path.Base(name), "._") || path.Base(name) == ".DS_Store" || strings.Contains(name, "__MACOSX/")
}

func wrapCorrupt(err error) error {
	if err == nil || errors.Is(err, ErrCorrupt) {
		return err
	}
	return fmt.Errorf("%w (%w)", ErrCorrupt, err)
}
