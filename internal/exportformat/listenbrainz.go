package exportformat

import (
	"cmp"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// A user's export has "listened_at" where the public dump has "timestamp". The submitted names are used,
// because the MusicBrainz mapping may refer to another recording.
var listenBrainz = &Format{
	Name:             "ListenBrainz",
	Source:           "listenbrainz",
	signatureColumns: []string{"listened_at|timestamp", "track_metadata.track_name"},
	columns: columnNames{
		fieldTime:            "listened_at|timestamp",
		fieldTitle:           "track_metadata.track_name",
		fieldArtist:          "track_metadata.artist_name",
		fieldAlbum:           "track_metadata.release_name",
		fieldMBID:            "track_metadata.additional_info.recording_mbid",
		fieldDurationMs:      "track_metadata.additional_info.duration_ms",
		fieldDurationSeconds: "track_metadata.additional_info.duration",
	},
	// Clients write arbitrary values to additional_info, so an invalid one does not skip the row.
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		const infoPrefix = "track_metadata.additional_info."
		if isEpisodeLink(row.getFirstNonEmpty(infoPrefix+"spotify_id", infoPrefix+"origin_url")) || isSpokenWordPlayer(row.getCell(infoPrefix+"media_player")) {
			return formats.NotMusic
		}
		if played, err := tabular.ParseDurationMs(row.getCell(infoPrefix+"duration_played"), tabular.Second); err == nil {
			entry.PlayedMs, entry.Timed = played, true
		} else if played, err := tabular.ParseDurationMs(row.getCell(infoPrefix+"ms_played"), tabular.Millisecond); err == nil {
			entry.PlayedMs, entry.Timed = played, true
		}
		// A listen that ListenBrainz imported from a Spotify export retains Spotify's end time.
		if entry.Timed && row.matchesKeyword(infoPrefix+"submission_client", "ListenBrainz Archive Importer") &&
			row.matchesKeyword(infoPrefix+"music_service", "spotify.com") {
			entry.At -= entry.PlayedMs
		}
		entry.MBID = cmp.Or(getMappedMBID(entry, row), entry.MBID)
		// Only artist_names distinguishes two artists from one name that contains a comma.
		if names := row.getCell(infoPrefix + "artist_names"); names != "" && strings.ReplaceAll(names, tabular.ListSeparator, ", ") == entry.Artist {
			entry.Artist = names
		}
		return ""
	},
}

// getMappedMBID returns the recording that ListenBrainz matched to entry, or "" if its title shows it to be another.
func getMappedMBID(entry *Entry, row *rowContext) string {
	const mappingPrefix = "track_metadata.mbid_mapping."
	if title := row.getCell(mappingPrefix + "recording_name"); title != "" && title != entry.Title && track.TitleKey(title) != track.TitleKey(entry.Title) {
		return ""
	}
	return normalizeMBID(row.getCell(mappingPrefix + "recording_mbid"))
}

var listenBrainzSpark = &Format{
	Name:             "ListenBrainz Spark dump",
	Source:           "listenbrainz",
	signatureColumns: []string{"listened_at", "recording_name", "artist_name"},
	columns: columnNames{
		fieldTime:   "listened_at",
		fieldTitle:  "recording_name",
		fieldArtist: "artist_name",
		fieldAlbum:  "release_name",
		fieldMBID:   "recording_mbid",
	},
}
