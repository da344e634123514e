package container

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"

	fastflate "github.com/klauspost/compress/flate"
)

// Compressors are pooled by level, because each allocates a megabyte and every recorded play needs one.
// They are the standard library's, which archive/zip links anyway.
var (
	compressorPools  [flate.BestCompression + 1]sync.Pool
	decompressorPool = sync.Pool{New: func() any { return fastflate.NewReader(nil) }}
)

func deflate(data []byte, level int) []byte {
	compressor, ok := compressorPools[level].Get().(*flate.Writer)
	if !ok {
		var err error
		compressor, err = flate.NewWriter(nil, level)
		mustSucceed(err)
	}
	defer compressorPools[level].Put(compressor)
	var compressed bytes.Buffer
	compressor.Reset(&compressed)
	_, err := compressor.Write(data)
	mustSucceed(err, compressor.Close())
	return compressed.Bytes()
}

// inflate decompresses its input, and reports whether the result has exactly size bytes.
func inflate(compressed []byte, size int) (data []byte, ok bool) {
	decompressor := decompressorPool.Get().(io.Reader)
	defer decompressorPool.Put(decompressor)
	if decompressor.(fastflate.Resetter).Reset(bytes.NewReader(compressed), nil) != nil {
		return nil, false
	}
	data = make([]byte, size+1) // the extra byte detects output longer than size
	byteCount, _ := io.ReadFull(decompressor, data)
	return data[:size], byteCount == size
}
