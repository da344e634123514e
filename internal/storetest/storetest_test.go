package storetest_test

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/storetest"
)

// A defectiveStore is a MemoryStore with one named defect.
type defectiveStore struct {
	history.MemoryStore
	defect string
}

func (s *defectiveStore) Load(since history.Version) (history.Snapshot, error) {
	switch s.defect {
	case "ignores since":
		since = history.Version{}
	case "ignores epoch":
		since.Epoch = s.Version.Epoch
	}
	snapshot, err := s.MemoryStore.Load(since)
	if s.defect == "unsorted keys" {
		slices.Reverse(snapshot.Keys)
	}
	return snapshot, err
}

func (s *defectiveStore) Commit(base history.Version, drop []int64, add [][]byte) (history.Version, error) {
	switch s.defect {
	case "ignores base":
		base = s.Version
	case "ignores drop":
		drop = nil
	}
	version, err := s.MemoryStore.Commit(base, drop, add)
	if s.defect == "constant epoch" && err == nil {
		version.Epoch, s.Version.Epoch = "constant", "constant"
	}
	return version, err
}

func (s *defectiveStore) Erase() error {
	if s.defect == "ignores Erase" {
		return nil
	}
	return s.MemoryStore.Erase()
}

func TestCheckDetectsDefects(t *testing.T) {
	for _, defect := range []string{"", "ignores since", "ignores epoch", "unsorted keys", "ignores base", "ignores drop", "constant epoch", "ignores Erase"} {
		err := storetest.Check(func() history.Store { return &defectiveStore{defect: defect} })
		if (err != nil) != (defect != "") {
			t.Errorf("defect %q: Check returned %v", defect, err)
		}
	}
}
