package exportformat

import (
	"strings"

	"github.com/ebb/ebb/internal/tabular"
)

// isSpokenWord reports whether label, a media type, a genre or a directory name, denotes podcasts or audiobooks.
func isSpokenWord(label string) bool {
	switch strings.TrimSuffix(tabular.FoldName(label), "s") {
	case "podcast", "podcastepisode", "podcastpost", "podcastfeed", "audiobook", "audiobookchapter", "hörbuch", "hörbücher", "livreaudio", "audiolibro":
		return true
	}
	return false
}

// isEpisodeLink reports whether link is the URI or URL of a podcast episode or an audiobook chapter on Spotify.
func isEpisodeLink(link string) bool {
	path := strings.TrimPrefix(strings.TrimPrefix(link, "spotify:"), "https://open.spotify.com/")
	return path != link && (strings.HasPrefix(path, "episode") || strings.HasPrefix(path, "chapter"))
}

var spokenWordPlayerKeywords = strings.Fields("podcast audiobook audible antennapod pocketcasts castbox overcast")

// isSpokenWordPlayer reports whether name, of an app or its package, is a player of podcasts or audiobooks.
func isSpokenWordPlayer(name string) bool {
	return name != "" && containsAny(tabular.FoldName(name), spokenWordPlayerKeywords)
}
