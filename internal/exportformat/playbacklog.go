package exportformat

import (
	"path"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// playbackLog is written by Rockbox when a track ends, in local time. It identifies a track only by its path.
var playbackLog = &Format{
	Name:           "Rockbox playback.log",
	Source:         "playback.log",
	TimeIsEnd:      true,
	implicitHeader: []string{"time", "elapsed", "length", "path"},
	literalQuotes:  true,
	matches: func(row *rowContext) bool {
		return len(row.cells) == 4 && isDigits(row.cells[0]) && isDigits(row.cells[1]) && isDigits(row.cells[2]) && strings.HasPrefix(row.cells[3], "/")
	},
	columns: columnNames{fieldTime: "time", fieldPlayedMs: "elapsed", fieldDurationMs: "length"},
	note:    "this file has no tags, so the names come from paths of the form Artist/Album/Title",
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if strings.HasPrefix(row.getCell("time"), "#") {
			return formats.NotPlay // Rockbox writes a comment each time it starts
		}
		directory, fileName := path.Split(row.getCell("path"))
		directories := strings.Split(directory, "/")
		if slices.ContainsFunc(directories, isSpokenWord) {
			return formats.NotMusic
		}
		parseTrackPath(&entry.Track, slices.DeleteFunc(directories, isGenericDirectory), fileName)
		return ""
	},
}

// isGenericDirectory reports whether name, such as "Music", "<microSD1>" or "CD 2", is neither an artist nor an album.
func isGenericDirectory(name string) bool {
	folded := tabular.FoldName(name)
	switch prefix := strings.TrimRight(folded, "0123456789"); prefix {
	case "cd", "disc", "disk":
		return prefix != folded
	}
	return name == "" || name[0] == '<' || folded == "music"
}

// parseTrackPath sets the names of item from Artist/Album/01 Title.ext, Artist - Album/01 Title.ext or
// Artist - Title.ext.
func parseTrackPath(item *track.Track, directories []string, fileName string) {
	if count := len(directories); count > 0 {
		item.Artist, item.Album = splitArtistAndTitle(directories[count-1])
		if count > 1 && (item.Artist == "" || isDigits(item.Artist)) { // "2019 - Album"
			item.Artist = directories[count-2]
		} else if item.Artist == "" {
			item.Artist, item.Album = item.Album, ""
		}
	}
	item.Title = trimTrackNumber(strings.TrimSuffix(fileName, path.Ext(fileName)))
	// In an artist's album, a dash after any other name is part of the title, as in "Title - Live".
	artist, title := splitArtistAndTitle(item.Title)
	if artist != "" && (item.Album == "" || item.Artist == variousArtists || strings.EqualFold(artist, item.Artist)) {
		item.Artist, item.Title = artist, trimTrackNumber(strings.TrimPrefix(title, item.Album+" - "))
	}
}

// trimTrackNumber removes a prefix such as "01 ", "1-01 " or "1. " from name. It keeps the number in "7 Seas".
func trimTrackNumber(name string) string {
	afterNumber := strings.TrimLeft(name, "0123456789-")
	title := strings.TrimLeft(afterNumber, " .-_")
	number, separator := name[:len(name)-len(afterNumber)], afterNumber[:len(afterNumber)-len(title)]
	number, hasDash := strings.CutSuffix(number, "-")
	digitCount := len(number) - strings.LastIndexByte(number, '-') - 1
	isNumber := digitCount == 2 && (separator != "" || hasDash) || (digitCount == 1 || digitCount == 3) && len(separator) > 1
	if !isNumber || title == "" {
		return name
	}
	return title
}
