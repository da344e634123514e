package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// A verifier calls a store, checks each result, and retains the first violation.
type verifier struct {
	store history.Store
	err   error
}

func (v *verifier) failf(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

// commit expects Commit to succeed, and returns the new version.
func (v *verifier) commit(base history.Version, drop []int64, add ...string) history.Version {
	version, err := v.store.Commit(base, drop, toRecords(add...))
	switch expectedLast := base.Last + 1 + int64(len(add)); {
	case err != nil:
		v.failf("Commit(%+v): %w", base, err)
	case version.Last != expectedLast:
		v.failf("Commit(%+v) of %d records returned Last = %d, expected %d", base, len(add), version.Last, expectedLast)
	case version.Epoch == "":
		v.failf("Commit(%+v) returned an empty Epoch", base)
	case base.Epoch != "" && version.Epoch != base.Epoch:
		v.failf("Commit(%+v) changed Epoch to %q", base, version.Epoch)
	}
	return version
}

// expectStale expects a commit on base, which would drop key 1 and add a record, to be rejected.
func (v *verifier) expectStale(base history.Version) {
	if _, err := v.store.Commit(base, []int64{1}, toRecords("stale")); !errors.Is(err, history.ErrStale) {
		v.failf("Commit(%+v) returned error %v, expected history.ErrStale", base, err)
	}
}

func (v *verifier) erase() {
	if err := v.store.Erase(); err != nil {
		v.failf("Erase: %w", err)
	}
}

func (v *verifier) expectSnapshot(since history.Version, expected history.Snapshot) {
	actual, err := v.store.Load(since)
	mayOmitKeys := since == expected.Version
	switch {
	case err != nil:
		v.failf("Load(%+v): %w", since, err)
	case actual.Version != expected.Version:
		v.failf("Load(%+v) returned Version %+v, expected %+v", since, actual.Version, expected.Version)
	case !slices.Equal(actual.Keys, expected.Keys) && (!mayOmitKeys || len(actual.Keys) > 0):
		v.failf("Load(%+v) returned Keys %v, expected %v", since, actual.Keys, expected.Keys)
	case !slices.EqualFunc(actual.Records, expected.Records, bytes.Equal):
		v.failf("Load(%+v) returned Records %.20q, expected %.20q", since, actual.Records, expected.Records)
	}
	// The caller owns both slices, so this must not affect a later Load.
	clear(actual.Keys)
	clear(actual.Records)
}

func toRecords(values ...string) (records [][]byte) {
	for _, value := range values {
		records = append(records, []byte(value))
	}
	return records
}

func newSnapshot(version history.Version, keys []int64, records ...string) history.Snapshot {
	return history.Snapshot{Version: version, Keys: keys, Records: toRecords(records...)}
}
