package storetest

import (
	"strconv"
	"strings"

	"github.com/ebb/ebb/core/history"
)

var zeroVersion history.Version

// Cases is the conformance suite.
var Cases = []Case{
	{"Commit assigns consecutive keys", func(v *verifier) {
		version := v.commit(zeroVersion, nil, "a", "b")
		version = v.commit(version, nil, "c")
		v.expectSnapshot(zeroVersion, newSnapshot(version, []int64{1, 2, 4}, "a", "b", "c"))
	}},
	{"Commit drops and adds records in one call", func(v *verifier) {
		version := v.commit(zeroVersion, nil, "a", "b", "c")
		version = v.commit(version, []int64{3, 1}, "d")
		v.expectSnapshot(zeroVersion, newSnapshot(version, []int64{2, 5}, "b", "d"))
	}},
	{"Commit that only drops advances the version, and keys are not reused", func(v *verifier) {
		first := v.commit(zeroVersion, nil, "a")
		second := v.commit(first, []int64{1})
		v.expectSnapshot(first, newSnapshot(second, nil))
		third := v.commit(second, nil, "b")
		v.expectSnapshot(zeroVersion, newSnapshot(third, []int64{4}, "b"))
	}},
	{"Commit on a stale base changes nothing", func(v *verifier) {
		first := v.commit(zeroVersion, nil, "a")
		second := v.commit(first, nil, "b")
		v.expectStale(zeroVersion)
		v.expectStale(first)
		v.expectStale(history.Version{Epoch: second.Epoch, Last: second.Last + 1})
		v.expectStale(history.Version{Epoch: "other", Last: second.Last})
		v.expectSnapshot(zeroVersion, newSnapshot(second, []int64{1, 3}, "a", "b"))
	}},
	{"Load returns all keys and only the newer records", func(v *verifier) {
		first := v.commit(zeroVersion, nil, "a", "b")
		second := v.commit(first, []int64{1}, "c")
		third := v.commit(second, nil, "d")
		keys := []int64{2, 4, 6}
		v.expectSnapshot(first, newSnapshot(third, keys, "c", "d"))
		v.expectSnapshot(second, newSnapshot(third, keys, "d"))
		v.expectSnapshot(third, newSnapshot(third, keys))
		v.expectSnapshot(zeroVersion, newSnapshot(third, keys, "b", "c", "d"))
	}},
	{"Load sorts keys numerically", func(v *verifier) {
		var keys []int64
		var records []string
		for key := 1; key <= 300; key++ {
			keys, records = append(keys, int64(key)), append(records, strconv.Itoa(key))
		}
		version := v.commit(zeroVersion, nil, records...)
		v.expectSnapshot(zeroVersion, newSnapshot(version, keys, records...))
	}},
	{"Load returns empty, binary and large records unchanged", func(v *verifier) {
		records := []string{"", "\x00\xff\xc0\x80", strings.Repeat("\x00\x01\xfe\xff", 1<<18)}
		version := v.commit(zeroVersion, nil, records...)
		v.expectSnapshot(zeroVersion, newSnapshot(version, []int64{1, 2, 3}, records...))
	}},
	{"Erase succeeds on an empty store", func(v *verifier) {
		v.erase()
		v.expectSnapshot(zeroVersion, history.Snapshot{})
	}},
	{"Erase deletes all records and resets the version", func(v *verifier) {
		erased := v.commit(zeroVersion, nil, "a", "b")
		v.erase()
		v.expectSnapshot(erased, history.Snapshot{})
		v.expectStale(erased)
		v.expectSnapshot(zeroVersion, history.Snapshot{})
		version := v.commit(zeroVersion, nil, "c")
		v.expectSnapshot(zeroVersion, newSnapshot(version, []int64{1}, "c"))
	}},
	{"Commit after Erase starts a new epoch", func(v *verifier) {
		erased := v.commit(zeroVersion, nil, "old")
		v.erase()
		// The two versions have the same Last, so only Epoch distinguishes them.
		version := v.commit(zeroVersion, nil, "new")
		v.expectStale(erased)
		v.expectSnapshot(erased, newSnapshot(version, []int64{1}, "new"))
	}},
}
