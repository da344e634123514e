package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

var testFormat = Format{Name: "Test", Version: 2, MaxBytes: 1 << 20, Level: 1}

func encodeSample(t testing.TB) []byte {
	var writer Writer
	var column StringColumn
	for _, value := range []string{"", "潮", strings.Repeat("long", 100)} {
		column.Append(value)
	}
	writer.WriteStrings("strings", &column)
	writer.WriteFloats("floats", []float32{-1.5, 0})
	WriteInts(&writer, "ints", []int64{0, -1, math.MaxInt64})
	data, err := testFormat.Encode(&writer)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// encodeRaw returns a document with a valid checksum and any other content, without calling Format.Encode.
func encodeRaw(t testing.TB, version, size any, columnMap []byte) []byte {
	body := deflate(columnMap, 1)
	data, err := msgpack.Marshal([]any{testFormat.Name, version, size, int(crc32.ChecksumIEEE(body)), body})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestColumnsRoundTrip(t *testing.T) {
	reader, err := testFormat.Decode(encodeSample(t))
	if err != nil {
		t.Fatal(err)
	}
	if actual := reader.ReadStrings("strings"); actual.Len() != 3 || actual.At(1) != "潮" || actual.At(3) != "" {
		t.Errorf("ReadStrings = %v", actual)
	}
	if actual := reader.ReadFloats("floats"); !slices.Equal(actual, []float32{-1.5, 0}) {
		t.Errorf("ReadFloats = %v", actual)
	}
	if actual := ReadInts[int64](reader, "ints"); !slices.Equal(actual, []int64{0, -1, math.MaxInt64}) {
		t.Errorf("ReadInts = %v", actual)
	}
	if actual := reader.ReadBytes("missing"); actual != nil || reader.Err() != nil {
		t.Errorf("missing column = %v, Err = %v, expected nil and nil", actual, reader.Err())
	}
	if ReadInts[int32](reader, "ints") != nil || !errors.Is(reader.Err(), ErrCorrupt) {
		t.Errorf("int32 overflow: error %v, expected ErrCorrupt", reader.Err())
	}
}

// The sizes are the boundaries between msgpack's length encodings.
func TestEncodeMatchesMarshal(t *testing.T) {
	for _, size := range []int{1, 15, 16, 31, 32, 127, 128, 255, 256, 65535, 65536} {
		name, column := strings.Repeat("n", size), bytes.Repeat([]byte{7}, size)
		columnMap, err := msgpack.Marshal(map[string][]byte{name: column})
		if err != nil {
			t.Fatal(err)
		}
		var writer Writer
		writer.WriteBytes(name, column)
		expected := encodeRaw(t, testFormat.Version, len(columnMap), columnMap)
		if actual, err := testFormat.Encode(&writer); err != nil || !bytes.Equal(actual, expected) {
			t.Errorf("size %d: Encode = %.32x, %v, expected %.32x", size, actual, err, expected)
		}
		if writer.Size() != len(columnMap) {
			t.Errorf("size %d: Size = %d, expected %d", size, writer.Size(), len(columnMap))
		}
		if reader, err := testFormat.Decode(expected); err != nil || !bytes.Equal(reader.ReadBytes(name), column) {
			t.Errorf("size %d: Decode did not return the column; error %v", size, err)
		}
	}
}

func TestDecodeRejectsEveryTruncationAndBitFlip(t *testing.T) {
	data := encodeSample(t)
	for offset := range data {
		if _, err := testFormat.Decode(data[:offset]); !errors.Is(err, ErrTruncated) {
			t.Errorf("truncated to %d bytes: error %v, expected ErrTruncated", offset, err)
		}
		for bit := range 8 {
			corrupted := bytes.Clone(data)
			corrupted[offset] ^= 1 << bit
			if _, err := testFormat.Decode(corrupted); err == nil {
				t.Errorf("bit %d of byte %d flipped: no error", bit, offset)
			}
		}
	}
}

func TestDecodeClassifiesErrorsWithBoundedAllocation(t *testing.T) {
	const maxAllocatedBytes = 1 << 20
	emptyMap := []byte{0x80}
	withColumnMap := func(columnMap string) []byte { return encodeRaw(t, 1, len(columnMap), []byte(columnMap)) }
	for name, testCase := range map[string]struct {
		data     []byte
		expected error
	}{
		"valid":               {encodeRaw(t, 1, 1, emptyMap), nil},
		"HTML error page":     {[]byte("<!doctype html>"), ErrUnrecognized},
		"newer version":       {encodeRaw(t, 3, 1, emptyMap), ErrNewerVersion},
		"negative version":    {encodeRaw(t, -1, 1, emptyMap), ErrCorrupt},
		"impossible size":     {encodeRaw(t, 1, 1<<40, emptyMap), ErrCorrupt},
		"body exceeds size":   {encodeRaw(t, 1, 1, []byte{0x80, 0}), ErrCorrupt},
		"size exceeds limit":  {encodeRaw(t, 1, 2<<20, make([]byte, 2<<20)), ErrTooLarge},
		"bytes after body":    {append(encodeRaw(t, 1, 1, emptyMap), 0), ErrCorrupt},
		"huge body length":    {append(testFormat.encodeMagic(), "\x01\x01\x00\xc6\xff\xff\xff\xff"...), ErrTruncated},
		"huge map length":     {withColumnMap("\xdf\xff\xff\xff\xff"), ErrCorrupt},
		"huge name length":    {withColumnMap("\x81\xdb\x7f\xff\xff\xff"), ErrCorrupt},
		"huge column length":  {withColumnMap("\x81\xa0\xc6\x7f\xff\xff\xff"), ErrCorrupt},
		"too many columns":    {withColumnMap("\xde\x01\x01" + strings.Repeat("\xa0\xc4\x00", maxColumnCount+1)), ErrCorrupt},
		"nil map":             {withColumnMap("\xc0"), ErrCorrupt},
		"nil column":          {withColumnMap("\x81\xa0\xc0"), ErrCorrupt},
		"column of type str":  {withColumnMap("\x81\xa0\xa0"), ErrCorrupt},
		"bytes after the map": {withColumnMap("\x80\x00"), ErrCorrupt},
		"nested maps":         {withColumnMap(strings.Repeat("\x81", 5000)), ErrCorrupt},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := testFormat.Decode(testCase.data)
		runtime.ReadMemStats(&after)
		if !errors.Is(err, testCase.expected) {
			t.Errorf("%s: error %v, expected %v", name, err, testCase.expected)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxAllocatedBytes {
			t.Errorf("%s: allocated %d bytes, expected at most %d", name, allocated, maxAllocatedBytes)
		}
	}
}

func TestDecodeColumnMapDoesNotCopy(t *testing.T) {
	data := []byte("\x81\xa1c\xc4\x01x")
	if columns, ok := decodeColumnMap(data); !ok || &columns["c"][0] != &data[len(data)-1] {
		t.Errorf("columns %q do not alias the input", columns)
	}
}

func FuzzReadIntsMatchesStandardLibrary(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for length := range 40 {
		var column []byte
		for range length {
			column = binary.AppendVarint(column, int64(rng.Uint64())>>rng.IntN(64))
		}
		f.Add(column)
		f.Add(append(column, 0x80))
	}
	f.Fuzz(func(t *testing.T, column []byte) {
		var expected []int64
		isValid := true
		for remaining := column; len(remaining) > 0 && isValid; {
			value, size := binary.Varint(remaining)
			expected, remaining, isValid = append(expected, value), remaining[max(size, 0):], size > 0
		}
		reader := &Reader{columns: map[string][]byte{"ints": column}}
		if actual := ReadInts[int64](reader, "ints"); isValid != (reader.Err() == nil) || isValid && !slices.Equal(actual, expected) {
			t.Errorf("ReadInts = %v, error %v, expected %v", actual, reader.Err(), expected)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(encodeSample(f))
	f.Add([]byte("\x82\xa1t\xc4\x02ab\xa9t.lengths\xc4\x02\x02\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		// The second document has a valid checksum, so it reaches the column decoder.
		for _, document := range [][]byte{data, encodeRaw(t, 1, len(data), data)} {
			reader, err := testFormat.Decode(document)
			if err != nil {
				continue
			}
			column, totalLength := reader.ReadStrings("t"), 0
			for i := range column.Len() {
				totalLength += len(column.At(i))
			}
			if expected := len(reader.ReadBytes("t")); reader.Err() == nil && totalLength != expected {
				t.Errorf("the strings total %d bytes, expected %d", totalLength, expected)
			}
		}
	})
}
