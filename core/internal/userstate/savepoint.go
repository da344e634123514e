package userstate

import (
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/internal/memdump"
)

// SetSavepoint calls Rollback, and makes later events revertible, at about 300 bytes each. It replaces any earlier savepoint.
func (s *State) SetSavepoint() {
	s.Rollback()
	s.undoLog, s.savedProfile = s.undoLog[:0], s.cloneProfile(s.profile)
}

// HasSavepoint reports whether [State.SetSavepoint] has been called.
func (s *State) HasSavepoint() bool { return s.savedProfile != nil }

// RevertToSavepoint removes every event since the savepoint. It invalidates the result of [State.Profile].
func (s *State) RevertToSavepoint() {
	s.undoPlays(len(s.undoLog))
	s.tentativeCount, s.favorites.isValid, s.profile = 0, false, s.cloneProfile(s.savedProfile)
}

func (s *State) cloneProfile(original *profile.Profile) *profile.Profile {
	return memdump.Clone(original, s.catalog)
}
