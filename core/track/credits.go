package track

import (
	"slices"
	"strings"
)

// FirstArtist returns the track's primary artist, or "" if it has none.
// Commas and ampersands are not separators, because many artist names contain them: see [DivideCredit].
func (t *Track) FirstArtist() string {
	credit := t.Artist
	if len(t.Artists) > 0 {
		credit = t.Artists[0]
	}
	var classUnion byteClass
	for i := range len(credit) {
		classUnion |= byteClasses[credit[i]]
	}
	if classUnion&featuredBit != 0 {
		credit, _ = cutFeatured(credit, false)
	}
	if classUnion&listBit != 0 {
		credit, _, _ = cutSeparator(credit, listSeparators)
	}
	return trimSpace(credit)
}

// Credits returns the distinct credited artists, starting with [Track.FirstArtist]
// and including featured artists named in the title.
func (t *Track) Credits() []string {
	var names []string
	addNames := func(candidates ...string) {
		for _, name := range candidates {
			name = strings.TrimSpace(name)
			isDuplicate := func(other string) bool { return ArtistKey(other) == ArtistKey(name) }
			if name != "" && len(names) < maxCredits && !slices.ContainsFunc(names, isDuplicate) {
				names = append(names, name)
			}
		}
	}
	addFeatured := func(featured string) {
		// "Simon & Garfunkel" may be one artist or two, so add both interpretations.
		addNames(featured)
		for _, name := range splitList(featured) {
			addNames(SplitCredit(name)...)
		}
	}

	for _, credit := range t.listCredits() {
		primary, featured := cutFeatured(credit, false)
		addNames(splitList(primary)...)
		addFeatured(strings.TrimRight(featured, ")] "))
	}
	if len(names) == 0 {
		return nil
	}
	isVersion := false
	for part := range splitTitle(t.Title) {
		_, featured := cutFeatured(part, isVersion)
		addFeatured(featured)
		isVersion = true
	}
	return names
}

func (t *Track) listCredits() []string {
	if len(t.Artists) > 0 {
		return t.Artists[:min(len(t.Artists), maxCredits)]
	}
	return []string{t.Artist}
}

// ArtistKeys returns the [ArtistKey] of each name that may be a main artist of the track.
// It omits featured artists, and splits every credit that [SplitCredit] can.
func (t *Track) ArtistKeys() (keys []string) {
	for _, credit := range t.listCredits() {
		primary, _ := cutFeatured(credit, false)
		for _, name := range splitList(primary) {
			for _, part := range SplitCredit(name) {
				if key := ArtistKey(part); key != "" && len(keys) < maxCredits && !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

// maxCredits exceeds the artist count of the largest charity single, and keeps Credits linear in its input.
const maxCredits = 64

func hasFeatured(title string) bool {
	primary, _ := cutFeatured(title, false)
	return primary != title
}

// cutFeatured splits "A feat. B" into A and B. The marker may start text only if isVersion
// is set, as for a title's bracketed part or suffix: "Ft. Worth Blues" has no featured artist.
func cutFeatured(text string, isVersion bool) (primary, featured string) {
	if isVersion {
		if names, found := cutWithCredit(text); found {
			return "", names
		}
	}
	for i := range len(text) {
		if text[i]|0x20 != 'f' || i > 0 && !strings.Contains(" ([", text[i-1:i]) {
			continue
		}
		before := strings.TrimRight(text[:i], " ([")
		if before == "" && !isVersion {
			continue
		}
		if markerLength := matchFeaturedMarker(before, text[i:]); markerLength > 0 {
			return before, text[i+markerLength:]
		}
	}
	return text, ""
}

// cutWithCredit returns B for the version "with B", but nothing for the rest of a title, as in "Stay (With Me)".
func cutWithCredit(version string) (names string, found bool) {
	const marker = "with "
	if version = strings.TrimSpace(version); !hasPrefixFold(version, marker) {
		return "", false
	}
	names = strings.TrimSpace(version[len(marker):])
	firstWord, _, _ := strings.Cut(names, " ")
	return names, !nonNameWords.contains(NameKey(firstWord))
}

var nonNameWords = newWordSet(`a all an applause band choir chorus commentary dialogue drums every guitar her him his intro introduction it love
	lyrics me my narration no orchestra our outro piano rap somebody someone spoken strings that them this u us vocal vocals ya you your`)

// matchFeaturedMarker returns the length of the featured-artist marker at the start of text, or 0.
// before is the text that precedes it.
func matchFeaturedMarker(before, text string) int {
	markers := []string{"feat.", "featuring ", "ft.", "feat ", "ft "}
	if before != "" {
		// Within a name, the last two markers are ordinary words: "Little Feat Live".
		markers = markers[:3]
		if last := before[len(before)-1]; '0' <= last && last <= '9' {
			markers = markers[:2] // "50 ft. Wave"
		}
	}
	for _, marker := range markers {
		if len(text) > len(marker) && strings.EqualFold(text[:len(marker)], marker) {
			return len(marker)
		}
	}
	return 0
}

// MayHaveFeaturedCredit reports whether [Track.Credits] could find a name in title. It is much faster than that.
func MayHaveFeaturedCredit(title string) bool {
	// Every marker starts with "fe", "ft" or "with ".
	for i := range len(title) {
		lower, suffix := title[i]|0x20, title[i:]
		if (lower == 'f' || lower == 'w') && (hasPrefixFold(suffix, "fe") || hasPrefixFold(suffix, "ft") || hasPrefixFold(suffix, "with ")) {
			return true
		}
	}
	return false
}
