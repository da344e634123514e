package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// minPauseMs is well above the clock skew between a device and Spotify.
const minPauseMs = tabular.Minute

var spotifyExtended = &Format{
	Name:             "Spotify extended streaming history",
	Source:           "spotify",
	TimeIsEnd:        true,
	signatureColumns: []string{"ts", "ms_played", "master_metadata_track_name|spotify_track_uri|episode_name|reason_end|conn_country|track_name"},
	columns: columnNames{
		fieldUser:     "user|user id|listener", // not "username": older exports repeat it on every row of a single user
		fieldTime:     "ts",
		fieldTitle:    "master_metadata_track_name|track name|track title|title|track|song",
		fieldArtist:   "master_metadata_album_artist_name|artist name|album artist name|album artist|artist",
		fieldAlbum:    "master_metadata_album_album_name|album name|album",
		fieldPlayedMs: "ms_played",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		switch {
		case row.isTrue("incognito_mode"):
			return formats.PrivateSession
		case isSpotifyVideo(row.fileName), isSpotifySpokenWord(entry, row):
			return formats.NotMusic
		case entry.PlayedMs < track.MinListenMs && row.matchesKeyword("reason_end", "trackerror"):
			return formats.NotPlay
		}
		if start, err := row.timeParser.Parse(row.getCell("offline_timestamp")); err == nil && start.Ms >= firstScrobbleMs {
			if row.isTrue("offline") { // its "ts" is the time at which the device reconnected
				entry.At, entry.PrecisionMs = start.Ms, start.Precision
			} else if pausedMs := entry.At - start.Ms; minPauseMs <= pausedMs && pausedMs <= tabular.Day {
				entry.PausedMs = pausedMs
			}
		}
		entry.URL = convertSpotifyURI(row.getCell("spotify_track_uri"))
		// A play that is paused until the app closes continues in the next row.
		endReason := row.getCell("reason_end")
		entry.IsUnfinished = endReason == "logout" || strings.HasPrefix(endReason, "unexpected-exit")
		entry.IsResumed = row.getCell("reason_start") == "appload"
		// Spotify also flags a track change after track.MinListenMs as a skip, but that is not negative
		// feedback.
		if entry.Timed && entry.PlayedMs < track.MinListenMs {
			entry.Skipped = row.matchesKeyword("reason_end", "fwdbtn", "backbtn", "endplay") || row.isTrue("skipped")
			if row.matchesKeyword("reason_end", "trackdone") && row.matchesKeyword("reason_start", "trackdone") {
				entry.DurationMs = entry.PlayedMs // a short track, played in full
			}
		}
		return ""
	},
}

// convertSpotifyURI returns the URL of a track's URI, or "" for any other URI.
func convertSpotifyURI(uri string) string {
	if trackID, ok := strings.CutPrefix(uri, "spotify:track:"); ok {
		return "https://open.spotify.com/track/" + trackID
	}
	return ""
}

func isSpotifySpokenWord(entry *Entry, row *rowContext) bool {
	return entry.Title == "" && row.getFirstNonEmpty("episode_name", "episode_show_name", "spotify_episode_uri", "audiobook_title", "audiobook_uri") != "" ||
		isEpisodeLink(row.getCell("spotify_track_uri"))
}

// isSpotifyVideo tests fileName, because no column distinguishes video rows.
func isSpotifyVideo(fileName string) bool {
	return strings.Contains(fileName, "streaming_history_video") || strings.Contains(fileName, "endvideo")
}

var spotifyAccount = &Format{
	Name:             "Spotify account data",
	Source:           "spotify",
	TimeIsEnd:        true,
	signatureColumns: []string{"endTime", "msPlayed"},
	columns:          columnNames{fieldTime: "endTime", fieldTitle: "trackName", fieldArtist: "artistName", fieldPlayedMs: "msPlayed"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		switch {
		case row.getFirstNonEmpty("podcastName", "episodeName", "audiobookName") != "" && entry.Title == "":
			return formats.NotMusic
		case entry.Title == "Unknown Track" && (entry.Artist == "Unknown Artist" || entry.Artist == ""):
			return formats.NoTitle
		case entry.Artist == "Unknown Artist":
			entry.Artist = ""
		}
		return ""
	},
}
