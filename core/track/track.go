// Package track defines tracks, plays and track identity: which metadata
// refers to the same track. Start with [Play] and [Track.Key].
package track

const (
	// MinListenMs is the minimum played time of a listen. A shorter play is a skip.
	MinListenMs = 30_000
	// SessionGapMs is the maximum interval between the start times of consecutive plays in a session.
	SessionGapMs = 60 * 60 * 1000
	// MaxRating is the highest [Track.Rating].
	MaxRating = 5
	// MaxYear is the highest [Track.Year].
	MaxYear = 9999

	// endToleranceMs allows for players that report slightly less than DurationMs for a complete play.
	endToleranceMs = 1000
)

// A Track is anything that can be recommended: a song, a film, a page.
// Only Title is required.
type Track struct {
	Title       string
	Artist      string   // the display credit, including featured artists
	Artists     []string // the individual artists, if the source lists them
	Album       string
	AlbumArtist string // the album's credit, such as "Various Artists"
	TrackNumber int
	DiscNumber  int
	Year        int // of release
	ID          ID
	MBID        string // a MusicBrainz recording ID
	URL         string
	Tags        []string
	DurationMs  int64
	Rating      int // in stars, up to MaxRating; 0 is unrated
}

// An ID is a catalog's identifier for a track. The zero value means no ID.
type ID struct {
	Text string
	// Numeric records that the host passed a number, so that 7 is returned as 7 rather than "7".
	// It does not affect identity.
	Numeric bool
}

// A Play is one start of a track.
type Play struct {
	Track
	At       int64 // the start time, in ms since 1970
	PlayedMs int64 // valid only if Timed is set
	Timed    bool  // PlayedMs is known, and may be 0
	Skipped  bool  // the source reports a skip, regardless of PlayedMs
	Chosen   bool  // Ebb selected the track, rather than the listener
}

// IsSkip reports whether the play is negative feedback rather than a listen.
func (p *Play) IsSkip() bool {
	isComplete := p.DurationMs > 0 && p.PlayedMs > 0 && p.PlayedMs >= p.DurationMs-endToleranceMs
	return p.Skipped || p.Timed && p.PlayedMs < MinListenMs && !isComplete
}
