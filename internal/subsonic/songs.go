package subsonic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ebb/ebb/core/track"
)

// pageSize is the largest songCount that every server accepts.
const pageSize = 500

// ErrEmptyLibrary means that the server listed no songs.
var ErrEmptyLibrary = errors.New("the server returned an empty page instead of its library")

// A Song is a track in the server's library, with the user's statistics.
type Song struct {
	track.Track
	PlayCount    int
	LastPlayedAt int64 // in ms since 1970, or 0
	IsStarred    bool
}

// A song is the type Child of the OpenSubsonic specification.
type song struct {
	ID          identifier `json:"id"`
	Type        string     `json:"type"`
	Title       string     `json:"title"`
	Artist      string     `json:"artist"`
	Artists     []named    `json:"artists"`
	Album       string     `json:"album"`
	AlbumArtist string     `json:"displayAlbumArtist"`
	Track       int        `json:"track"`
	DiscNumber  int        `json:"discNumber"`
	Year        int        `json:"year"`
	Genre       string     `json:"genre"`
	Genres      []named    `json:"genres"`
	Duration    float64    `json:"duration"` // in seconds
	MBID        string     `json:"musicBrainzId"`
	PlayCount   int        `json:"playCount"`
	Played      string     `json:"played"`
	Starred     string     `json:"starred"`
	UserRating  int        `json:"userRating"`
}

type named struct {
	Name string `json:"name"`
}

// ListSongs returns the music in the library, or an error if it has over maxCount entries. After each
// page it calls onProgress with the number of entries read and the server's total, which is 0 if unknown.
//
// Navidrome reports a failed query as an empty page, which would look like the end of the library. Each
// page therefore overlaps the previous one by a song: the last page contains only that song.
func (c *Client) ListSongs(ctx context.Context, maxCount int, onProgress func(count, total int)) ([]Song, error) {
	total := 0
	if status, err := c.callMethod(ctx, "getScanStatus", nil); err == nil { // optional, and may be for administrators only
		total = status.ScanStatus.Count
	}
	var songs []Song
	var lastID identifier
	for isListed := map[identifier]bool{}; len(isListed) <= maxCount; onProgress(len(isListed), total) {
		page, err := c.fetchPageAfter(ctx, len(isListed), lastID)
		if err != nil || len(page) == 0 {
			return songs, err
		}
		for i := range page {
			if lastID = page[i].ID; lastID == "" || isListed[lastID] {
				return nil, fmt.Errorf("%s: entry %d of the library has a missing or repeated id", c.server, len(isListed)+1)
			}
			if isListed[lastID] = true; page[i].isMusic() {
				songs = append(songs, page[i].convertToSong())
			}
		}
	}
	return nil, fmt.Errorf("%s: the library has over %d tracks", c.server, maxCount)
}

// fetchPageAfter returns the next entries after the first readCount, of which the last has lastID.
func (c *Client) fetchPageAfter(ctx context.Context, readCount int, lastID identifier) ([]song, error) {
	result, err := c.callMethod(ctx, "search3", url.Values{
		"query": {""}, "artistCount": {"0"}, "albumCount": {"0"},
		"songCount": {strconv.Itoa(pageSize)}, "songOffset": {strconv.Itoa(max(readCount-1, 0))},
	})
	if err != nil {
		return nil, err
	}
	isEmpty := result.SearchResult == nil || len(result.SearchResult.Songs) == 0
	switch {
	case isEmpty && readCount == 0:
		return nil, fmt.Errorf("%s: %w", c.server, ErrEmptyLibrary)
	case isEmpty:
		return nil, fmt.Errorf("%s: the server returned an empty page after %d tracks", c.server, readCount)
	case readCount == 0:
		return result.SearchResult.Songs, nil
	case result.SearchResult.Songs[0].ID != lastID:
		return nil, fmt.Errorf("%s: the library changed while it was read, after %d tracks", c.server, readCount)
	}
	return result.SearchResult.Songs[1:], nil
}

func (s *song) isMusic() bool {
	return s.Type != "podcast" && s.Type != "audiobook" && s.Type != "video"
}

func (s *song) convertToSong() Song {
	converted := Song{PlayCount: max(s.PlayCount, 0), LastPlayedAt: parseTime(s.Played), IsStarred: s.Starred != "", Track: track.Track{
		ID: track.ID{Text: string(s.ID)}, Title: cmp.Or(strings.TrimSpace(s.Title), string(s.ID)), MBID: s.MBID,
		Artist: cleanName(s.Artist), Artists: listNames(s.Artists), Album: cleanName(s.Album), AlbumArtist: cleanName(s.AlbumArtist),
		TrackNumber: max(s.Track, 0), DiscNumber: max(s.DiscNumber, 0), Tags: listNames(s.Genres),
		DurationMs: int64(max(s.Duration, 0) * 1000), Rating: min(max(s.UserRating, 0), track.MaxRating),
	}}
	if s.Year > 0 && s.Year <= track.MaxYear {
		converted.Year = s.Year
	}
	if len(converted.Tags) == 0 {
		converted.Tags = listNames([]named{{s.Genre}})
	}
	return converted
}

// placeholderNames are what Navidrome and supysonic report for a missing tag.
var placeholderNames = []string{"[Unknown Artist]", "[Unknown Album]", "[unknown]", "[non-album tracks]"}

func cleanName(name string) string {
	if slices.Contains(placeholderNames, name) {
		return ""
	}
	return strings.TrimSpace(name)
}

func listNames(entries []named) (names []string) {
	for _, entry := range entries {
		if name := cleanName(entry.Name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// parseTime returns an xs:dateTime in ms since 1970, or 0 if it is invalid or earlier. One without a zone is in UTC.
func parseTime(text string) int64 {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if parsed, err := time.Parse(layout, text); err == nil {
			return max(parsed.UnixMilli(), 0)
		}
	}
	return 0
}
