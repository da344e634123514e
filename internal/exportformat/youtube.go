package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// variousArtists is the credit of a compilation, and not an artist.
const variousArtists = "Various Artists"

var youTube = &Format{
	Name:             "YouTube Music",
	Source:           "youtube",
	NewestFirst:      true,
	signatureColumns: []string{"header", "title", "time"},
	columns:          columnNames{fieldTime: "time", fieldTitle: "title", fieldURL: "titleUrl"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if entry.URL != "" && !strings.Contains(entry.URL, "/watch") {
			return formats.NotPlay // a search or a visit
		}
		row.sampleTitle(entry.Title)
		entry.Artist, _, _ = strings.Cut(row.getCell("subtitles.name"), tabular.ListSeparator)
		isMusicApp := strings.EqualFold(strings.Join(strings.Fields(row.getCell("header")), " "), "YouTube Music")
		// The label is localized, so in other languages an advert is detected by its missing channel.
		isAdvert := row.matchesKeyword("details.name", "From Google Ads") || row.getCell("details.name") != "" && entry.Artist == ""
		switch _, isTopic := cutTopicSuffix(entry.Artist); {
		case !isMusicApp && !isTopic, isAdvert:
			return formats.NotMusic
		case entry.Artist == "":
			return formats.NoTitle // a removed video, whose title is its URL
		}
		if !strings.HasPrefix(entry.URL, "https://") {
			entry.URL = ""
		}
		return ""
	},
	newNormalizer: func(titleSamples []string) TrackNormalizer {
		template := inferTitleTemplate(titleSamples)
		return func(item *track.Track) formats.Reason {
			if !template.matches(item.Title) {
				return formats.NotPlay // "My Activity" lists likes and dislikes among the plays
			}
			item.Title = template.extractTitle(item.Title)
			name, isTopic := cutTopicSuffix(item.Artist)
			item.Title = removeVideoLabels(item.Title)
			artist, title := splitArtistAndTitle(item.Title)
			switch {
			case isTopic && (name == "Release" || name == variousArtists):
				item.Artist = ""
			case !isTopic && artist != "": // an upload titled "Artist - Title"
				item.Artist, item.Title = artist, title
			default:
				item.Artist = strings.TrimSuffix(name, "VEVO")
			}
			return ""
		}
	},
}

// cutTopicSuffix returns the artist's name if channel is an auto-generated topic channel.
func cutTopicSuffix(channel string) (name string, isTopic bool) {
	for _, suffix := range [...]string{" - Topic", " - Thema", " - Tema", " - тема", " - トピック"} {
		if name, ok := strings.CutSuffix(channel, suffix); ok {
			return name, true
		}
	}
	return channel, false
}
