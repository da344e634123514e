// Package exportformat describes the formats in which services, players and users record plays. [Read] detects
// the format from its columns, whether the file is CSV, JSON or a workbook, and streams its plays.
//
// To add a format, declare it in a new file and list it in knownFormats.
package exportformat

import (
	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
)

// knownFormats lists the formats in detection order.
var knownFormats = []*Format{
	iTunesLibrary, iTunesTextLibrary, rhythmboxLibrary, spotifyLibrary,
	spotifyExtended, spotifyAccount, youTube, deezer, tidal, maloja, koito, pano, listenBrainz, listenBrainzSpark,
	Apple, AppleDailyTracks, appleTrackHistory, appleLibrary, Amazon, AmazonLibrary,
	lastfmAPI, ghanCSV, lastfmstats, lastfmArchive,
	Table,
	scrobblerLog, playbackLog, jellyfin, lastExport, lastfm1K, lastfmToCSV,
}

// A Format describes one file layout of a listening history.
type Format struct {
	// Name is stored with imported plays, so it must never change.
	Name string
	// Source identifies the service that recorded the plays. The formats of one service share it.
	Source string
	// NewestFirst is the format's usual row order. It breaks ties if the timestamps show no order.
	NewestFirst bool
	// TimeIsEnd is set if the file records the end time of a play. Entry.At is still the start time.
	TimeIsEnd bool
	// IsMetadata is set if the rows are not plays, but provide the artists for the plays of another file.
	IsMetadata bool
	// IsLibrary is set if each row has a track's play count or marks it as a favorite, and is not a play.
	IsLibrary bool

	signatureColumns []string // columns that identify the format if all are present
	// matches, if set, must also return true for the header or, in a headerless format, the first row.
	matches        func(*rowContext) bool
	implicitHeader []string // the column names of a headerless format
	literalQuotes  bool     // quotes are part of names
	columns        columnNames
	allowsAnyYear  bool   // a time before firstScrobbleMs is valid, not a placeholder
	note           string // a warning about every file of the format

	// refineEntry, if set, applies format-specific rules. A non-empty result skips the row.
	refineEntry func(*Entry, *rowContext) formats.Reason
	// expandEntry, if set, calls visit for each play of a row that sums several.
	expandEntry func(entry *Entry, row *rowContext, visit func(*Entry) error) error
	// newNormalizer, if set, builds [Summary.Normalizer] from the titles that refineEntry sampled.
	newNormalizer func(titleSamples []string) TrackNormalizer
}

// isSingleUser reports whether the format's entries are incomplete until package importer has processed them.
func (f *Format) isSingleUser() bool {
	return f.IsMetadata || f.IsLibrary || f.newNormalizer != nil || f == AppleDailyTracks || f == Amazon
}

// A TrackNormalizer applies to a track the corrections that depend on the whole file. A non-empty result skips
// the track's plays.
type TrackNormalizer func(*track.Track) formats.Reason

// A field is an attribute of a play that a column can provide.
type field int

const (
	fieldUser field = iota
	fieldTime
	fieldTitle
	fieldArtist
	fieldAlbum
	fieldPlayedMs
	fieldPlayedSeconds
	fieldDurationMs
	fieldDurationSeconds
	fieldSkipped
	fieldID
	fieldURL
	fieldTags
	fieldMBID
	fieldAlbumArtist
	fieldTrackNumber
	fieldDiscNumber
	fieldYear
	fieldRating
	fieldMediaType
	fieldCount
)

// columnNames lists the accepted column names of each field, in priority order and separated by "|".
type columnNames [fieldCount]string
