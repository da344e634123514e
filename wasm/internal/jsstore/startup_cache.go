//go:build js && wasm

package jsstore

import (
	"io"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/playlog"
	"github.com/ebb/ebb/wasm/internal/jshost"
)

// A cachingStore adapts the interface CachingStore in src/stores/store.ts.
type cachingStore struct{ store }

var _ playlog.CachingStore = cachingStore{}

func (s cachingStore) OpenStartupCache() (cache io.Reader, size int) {
	array, err := jshost.AwaitCall(s.database, "takeStartupCache")
	if err != nil || array.IsUndefined() {
		return nil, 0
	}
	return &arrayReader{array: array}, jshost.Must(array.Length())
}

func (s cachingStore) SaveStartupCache(base history.Version, parts [][]byte) {
	jshost.Must(s.database.Call("saveStartupCache", encodeVersion(base), copyArraysToJS(parts)))
}

func (s cachingStore) CommitAndPurge(base history.Version, deletedKeys []int64, addedRecords [][]byte) (history.Version, error) {
	return s.commitRecords(base, deletedKeys, addedRecords, true)
}

// An arrayReader reads a Uint8Array, so that the module's memory never has a second copy of it.
type arrayReader struct {
	array  safejs.Value
	offset int
}

func (r *arrayReader) Read(destination []byte) (int, error) {
	byteCount := jshost.Must(safejs.CopyBytesToGo(destination, jshost.Must(r.array.Call("subarray", r.offset))))
	if r.offset += byteCount; byteCount < len(destination) {
		return byteCount, io.EOF
	}
	return byteCount, nil
}
