// Package container implements the file format of everything that Ebb stores:
// named columns in a versioned, checksummed, compressed msgpack document.
//
// A [Format] identifies one document type. To write a document, fill a [Writer] and
// call [Format.Encode]. To read one, call [Format.Decode] and use the [Reader].
// docs/table-format.md specifies the bytes.
package container

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// Every error from [Format.Decode] and [Reader.Err] wraps one of these.
var (
	ErrUnrecognized = errors.New("not recognized")
	ErrTruncated    = errors.New("cut off")
	ErrCorrupt      = errors.New("corrupt")
	ErrNewerVersion = errors.New("made by a newer Ebb")
	ErrTooLarge     = errors.New("too large")
)

const (
	documentArrayLength = 5
	// maxDeflateRatio is deflate's highest possible compression ratio. A header that implies a higher one is corrupt.
	maxDeflateRatio = 1032
)

// A Format is one document type.
type Format struct {
	Name     string // the first element of every document; also the subject of error messages
	Version  int    // the version that Encode writes, and the highest that Decode accepts
	MaxBytes int    // the maximum decompressed size
	Level    int    // the deflate level, from 1 (fastest) to 9 (smallest)
}

// Encode returns the msgpack array [name, version, decompressed size, CRC-32, body],
// where body is the deflated msgpack map of the columns in w.
func (f Format) Encode(w *Writer) ([]byte, error) {
	columnMap := w.encodeColumnMap()
	if len(columnMap) > f.MaxBytes {
		return nil, f.newSizeError(uint64(len(columnMap)))
	}
	body := deflate(columnMap, f.Level)
	document := bytes.NewBuffer(f.encodeMagic())
	encoder := msgpack.NewEncoder(document)
	mustSucceed(
		encoder.EncodeUint(uint64(f.Version)),
		encoder.EncodeUint(uint64(len(columnMap))),
		encoder.EncodeUint(uint64(crc32.ChecksumIEEE(body))),
		encoder.EncodeBytes(body),
	)
	return document.Bytes(), nil
}

// ComputeChecksum returns the CRC-32 that [Format.Encode] writes for w. It ignores MaxBytes.
func (f Format) ComputeChecksum(w *Writer) uint32 {
	return crc32.ChecksumIEEE(deflate(w.encodeColumnMap(), f.Level))
}

// Matches reports whether a document that starts with prefix has this format.
func (f Format) Matches(prefix []byte) bool { return bytes.HasPrefix(prefix, f.encodeMagic()) }

// encodeMagic returns the prefix of every document: the array header and the name.
func (f Format) encodeMagic() []byte {
	var magic bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&magic)
	mustSucceed(encoder.EncodeArrayLen(documentArrayLength), encoder.EncodeString(f.Name))
	return magic.Bytes()
}

// Decode verifies and decompresses a document. The Reader does not retain data.
func (f Format) Decode(data []byte) (*Reader, error) {
	magic := f.encodeMagic()
	if bytes.HasPrefix(magic, data) {
		return nil, f.newError(ErrTruncated, "it has only %d bytes", len(data))
	}
	if !bytes.HasPrefix(data, magic) {
		return nil, f.newError(ErrUnrecognized, "it starts with %.16q", data)
	}
	decoder := newBoundedDecoder(data[len(magic):])
	version := decoder.decodeUint()
	if version > uint64(f.Version) {
		return nil, f.newError(ErrNewerVersion, "it is version %d, and this Ebb reads up to %d", version, f.Version)
	}
	size, checksum, body := decoder.decodeUint(), decoder.decodeUint(), decoder.decodeBinary()
	switch err := decoder.finish(); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, f.newError(ErrTruncated, "it ends after %d bytes", len(data))
	case err != nil, version == 0, size > uint64(len(body))*maxDeflateRatio:
		return nil, f.newError(ErrCorrupt, "its header is not valid")
	case checksum != uint64(crc32.ChecksumIEEE(body)):
		return nil, f.newError(ErrCorrupt, "its checksum does not match")
	case size > uint64(f.MaxBytes):
		return nil, f.newSizeError(size)
	}
	columnMap, ok := inflate(body, int(size))
	if !ok {
		return nil, f.newError(ErrCorrupt, "it does not decompress to the %d bytes that its header declares", size)
	}
	columns, ok := decodeColumnMap(columnMap)
	if !ok {
		return nil, f.newError(ErrCorrupt, "its columns are not a valid map")
	}
	return &Reader{format: f, version: int(version), columns: columns, checksum: uint32(checksum)}, nil
}

func (f Format) newSizeError(size uint64) error {
	return f.newError(ErrTooLarge, "it decompresses to %d bytes, and the limit is %d", size, f.MaxBytes)
}

func (f Format) newError(kind error, format string, args ...any) error {
	return fmt.Errorf("%s is %w: %s", f.Name, kind, fmt.Sprintf(format, args...))
}

// mustSucceed panics on an error that only a bug can cause, such as a failed write to a bytes.Buffer.
func mustSucceed(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}
