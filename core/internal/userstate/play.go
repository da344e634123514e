package userstate

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/track"
)

// An Index is an index into [State.Plays].
type Index = int32

// NoIndex denotes a missing play. Its distance from every valid index is large.
const NoIndex Index = -1 << 30

// A Play is an event with links to the previous plays of its item and its
// artist. Those linked lists serve as the user's transition table.
type Play struct {
	At               int64 // ms since 1970
	Item             catalog.Item
	Artist           catalog.Artist
	PreviousOfItem   Index
	PreviousOfArtist Index
	SessionStart     Index // of the first play in its session
	Skip             bool
	Chosen           bool // Ebb chose it
}

// A skip has some weight, since the item was at least in the playlist.
var weightsBySkip = [2]float32{1, 0.3}

// Weight returns the play's weight as evidence for its item: 1 for a listen, 0.3 for a skip.
func (p *Play) Weight() float32 { return weightsBySkip[fastmath.IntIndicator(p.Skip)&1] }

// Plays returns all plays, tentative ones included, oldest first.
// The slice is read-only, and valid until the next update.
func (s *State) Plays() []Play { return s.plays }

// Len returns the number of plays, tentative ones included.
func (s *State) Len() Index { return Index(len(s.plays)) }

// GetRecentPlay returns the play at lag, which is 1 for the last play and at most [State.Len].
func (s *State) GetRecentPlay(lag int) *Play { return &s.plays[len(s.plays)-lag] }

// IsNewSession reports whether a play at time at would start a session.
func (s *State) IsNewSession(at int64) bool {
	return len(s.plays) == 0 || at-s.plays[len(s.plays)-1].At > track.SessionGapMs
}

// ScaleDistance maps a number of plays to a logarithmic scale on which 1,000 is about 1.
func ScaleDistance(playCount int32) float32 { return fastmath.Log2p(float32(playCount)) / 10 }
