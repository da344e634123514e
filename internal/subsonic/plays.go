package subsonic

import (
	"slices"

	"github.com/ebb/ebb/core/track"
)

// maxClockSkewMs is how far a last-played date may be in the future. A later one is from a wrong clock.
const maxClockSkewMs = 24 * 60 * 60 * 1000

// A PlayTracker accumulates the plays of a server's songs. The API has no history, only each song's count and
// last-played date. A date that changes between two runs is one play at a known time. All other plays remain
// undated counts, because any times assigned to them would invent sequences. The zero value has observed nothing.
type PlayTracker struct {
	ObservedAt int64         `json:"observedAt"` // the time of the last call of Observe
	Records    []*playRecord `json:"songs"`      // including songs that have left the library, since they may return
}

type playRecord struct {
	ID           string  `json:"id"`
	Name         string  `json:"name"`
	PlayCount    int     `json:"playCount"`
	LastPlayedAt int64   `json:"lastPlayedAt,omitzero"`
	PlayTimes    []int64 `json:"playTimes,omitempty"`
	UndatedAt    int64   `json:"undatedAt,omitzero"` // an estimate of the time of the latest undated play
}

// Observe updates the tracker with the library at the time now, and returns all dated plays of its songs.
// It sets each song's LastPlayedAt to the time of its undated plays, or to 0.
func (t *PlayTracker) Observe(songs []Song, now int64) (plays []track.Play) {
	for i, record := range t.matchRecords(songs) {
		song := &songs[i]
		if song.LastPlayedAt > now+maxClockSkewMs {
			song.LastPlayedAt = 0
		}
		if record == nil {
			if song.PlayCount == 0 && song.LastPlayedAt == 0 {
				continue
			}
			record = t.addRecord(song)
		}
		record.update(song, t.ObservedAt, now)

		song.LastPlayedAt = record.UndatedAt
		for _, at := range record.PlayTimes {
			plays = append(plays, track.Play{Track: song.Track, At: at})
		}
	}
	t.ObservedAt = now
	return plays
}

// addRecord adds a record for song. Its statistics are a baseline, unless it may have been played since the last run.
func (t *PlayTracker) addRecord(song *Song) *playRecord {
	record := &playRecord{}
	if t.ObservedAt == 0 || song.LastPlayedAt != 0 && song.LastPlayedAt <= t.ObservedAt {
		*record = playRecord{PlayCount: song.PlayCount, LastPlayedAt: song.LastPlayedAt, UndatedAt: song.LastPlayedAt}
	}
	t.Records = append(t.Records, record)
	return record
}

func (r *playRecord) update(song *Song, previousRunAt, now int64) {
	addedCount := song.PlayCount - r.PlayCount
	switch {
	case song.LastPlayedAt > r.LastPlayedAt:
		r.PlayTimes, r.LastPlayedAt = append(r.PlayTimes, song.LastPlayedAt), song.LastPlayedAt
		if addedCount > 1 {
			r.UndatedAt = max(r.UndatedAt, min(previousRunAt, song.LastPlayedAt))
		}
	case addedCount > 0 && song.LastPlayedAt == 0: // the server reports no dates
		r.UndatedAt = now
	}
	r.ID, r.Name, r.PlayCount = song.ID.Text, formatSongName(song), song.PlayCount
}

// matchRecords returns the record of each song, or nil. A server can rewrite its IDs,
// so a song that has no record takes an unmatched one that has its name.
func (t *PlayTracker) matchRecords(songs []Song) []*playRecord {
	unmatchedByID := make(map[string]*playRecord, len(t.Records))
	for _, record := range t.Records {
		unmatchedByID[record.ID] = record
	}
	records := make([]*playRecord, len(songs))
	for i := range songs {
		records[i] = unmatchedByID[songs[i].ID.Text]
		delete(unmatchedByID, songs[i].ID.Text)
	}
	unmatchedByName := map[string]*playRecord{}
	for _, record := range slices.Backward(t.Records) {
		if unmatchedByID[record.ID] == record {
			unmatchedByName[record.Name] = record
		}
	}
	for i := range songs {
		if records[i] == nil && len(unmatchedByName) > 0 {
			name := formatSongName(&songs[i])
			records[i] = unmatchedByName[name]
			delete(unmatchedByName, name)
		}
	}
	return records
}

func formatSongName(song *Song) string { return song.Artist + " / " + song.Album + " / " + song.Title }
