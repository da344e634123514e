//go:build js && wasm

// Package jsstore adapts the interface Store in src/stores/store.ts to [history.Store].
package jsstore

import (
	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/wasm/internal/jshost"
)

// A store is a [history.Store] that JavaScript implements. Its methods block the calling goroutine.
type store struct{ database safejs.Value }

// New returns the store for database, a JavaScript Store or CachingStore.
func New(database safejs.Value) history.Store {
	if jshost.GetProperty(database, "saveStartupCache").IsUndefined() {
		return store{database}
	}
	return cachingStore{store{database}}
}

// Load implements [history.Store].
func (s store) Load(since history.Version) (snapshot history.Snapshot, err error) {
	loaded, err := jshost.AwaitCall(s.database, "load", encodeVersion(since))
	if err != nil {
		return snapshot, err
	}
	snapshot.Version = decodeVersion(jshost.GetProperty(loaded, "version"))
	if snapshot.Version == since {
		return snapshot, nil
	}
	for _, key := range jshost.GetElements(jshost.GetProperty(loaded, "keys")) {
		snapshot.Keys = append(snapshot.Keys, jshost.ToInt64(key))
	}
	for _, record := range jshost.GetElements(jshost.GetProperty(loaded, "records")) {
		snapshot.Records = append(snapshot.Records, jshost.CopyToGo(record))
	}
	return snapshot, nil
}

// Commit implements [history.Store].
func (s store) Commit(base history.Version, deletedKeys []int64, addedRecords [][]byte) (history.Version, error) {
	return s.commitRecords(base, deletedKeys, addedRecords, false)
}

func (s store) commitRecords(base history.Version, deletedKeys []int64, addedRecords [][]byte, purgesCache bool) (history.Version, error) {
	keys := make([]any, len(deletedKeys))
	for i, key := range deletedKeys {
		keys[i] = key
	}
	version, err := jshost.AwaitCall(s.database, "commit", encodeVersion(base), keys, copyArraysToJS(addedRecords), purgesCache)
	switch {
	case err != nil:
		return base, err
	case version.IsUndefined():
		return base, history.ErrStale
	}
	return decodeVersion(version), nil
}

// Erase implements [history.Store].
func (s store) Erase() error {
	_, err := jshost.AwaitCall(s.database, "erase")
	return err
}

func copyArraysToJS(arrays [][]byte) []any {
	copies := make([]any, len(arrays))
	for i, array := range arrays {
		copies[i] = jshost.CopyToJS(array)
	}
	return copies
}

func encodeVersion(version history.Version) map[string]any {
	return map[string]any{"epoch": version.Epoch, "last": version.Last}
}

func decodeVersion(version safejs.Value) history.Version {
	return history.Version{
		Epoch: jshost.GetString(version, "epoch"),
		Last:  jshost.ToInt64(jshost.GetProperty(version, "last")),
	}
}
