package container

import (
	"bytes"
	"errors"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

var (
	errUnexpectedType = errors.New("unexpected msgpack type")
	errTrailingBytes  = errors.New("trailing bytes")
)

// A boundedDecoder adapts msgpack.Decoder to untrusted input. The library allocates any length
// that the input declares, recurses without a depth limit, and converts between types. So this
// checks each value's type, lets the library decode only integers and lengths, and returns
// payloads as subslices of the input. After the first error, every method returns a zero value.
type boundedDecoder struct {
	input   *bytes.Buffer // an io.ByteScanner, so decoder does not read ahead
	decoder *msgpack.Decoder
	err     error
}

func newBoundedDecoder(data []byte) *boundedDecoder {
	input := bytes.NewBuffer(data)
	return &boundedDecoder{input: input, decoder: msgpack.NewDecoder(input)}
}

// finish returns the first error, or errTrailingBytes if input remains.
func (d *boundedDecoder) finish() error {
	if d.err == nil && d.input.Len() > 0 {
		return errTrailingBytes
	}
	return d.err
}

// expectType reports whether the type code of the next value satisfies isExpected.
func (d *boundedDecoder) expectType(isExpected func(code byte) bool) bool {
	if d.err != nil {
		return false
	}
	var code byte
	if code, d.err = d.decoder.PeekCode(); d.err == nil && !isExpected(code) {
		d.err = errUnexpectedType
	}
	return d.err == nil
}

func (d *boundedDecoder) decodeUint() (value uint64) {
	if d.expectType(isUint) {
		value, d.err = d.decoder.DecodeUint64()
	}
	return value
}

func (d *boundedDecoder) decodeMapLength() int {
	return d.decodeLength(isMap, (*msgpack.Decoder).DecodeMapLen)
}

func (d *boundedDecoder) decodeString() string {
	return string(d.input.Next(d.decodeLength(msgpcode.IsString, (*msgpack.Decoder).DecodeBytesLen)))
}

// decodeBinary returns a subslice of the input.
func (d *boundedDecoder) decodeBinary() []byte {
	return d.input.Next(d.decodeLength(msgpcode.IsBin, (*msgpack.Decoder).DecodeBytesLen))
}

// decodeLength returns a length that does not exceed the number of remaining bytes.
func (d *boundedDecoder) decodeLength(isExpected func(code byte) bool, decode func(*msgpack.Decoder) (int, error)) (length int) {
	if !d.expectType(isExpected) {
		return 0
	}
	// The length can be negative where int has 32 bits.
	if length, d.err = decode(d.decoder); length < 0 || length > d.input.Len() {
		d.err = io.ErrUnexpectedEOF
		return 0
	}
	return length
}

func isUint(code byte) bool {
	return code <= msgpcode.PosFixedNumHigh || msgpcode.Uint8 <= code && code <= msgpcode.Uint64
}

func isMap(code byte) bool {
	return msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
}
