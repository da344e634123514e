package track

import (
	"slices"
	"strings"
)

const (
	// durationToleranceMs allows for the different fades and gaps of one recording's releases.
	durationToleranceMs = 10_000
	// fileToleranceMs allows for two measurements of one file.
	fileToleranceMs = 1000
)

// IsSameTrack reports whether a and b describe one track. It is symmetric, but not
// transitive: an "Intro" without an album matches that of every album.
func IsSameTrack(a, b *Track) bool {
	refA, refB := a.Ref(), b.Ref()
	switch {
	case refA != "" && refA == refB:
		return CanShareRef(a, b)
	case HasSameMBID(a, b):
		return true
	case refA == "" || refB == "":
		return HasSameName(a, b)
	}
	// Two IDs are two tracks, unless the metadata shows that the host has renumbered one.
	return a.FirstArtist() != "" && AlbumKey(a.Album) == AlbumKey(b.Album) && (a.Album != "" || !isGenericTitle(a.Title)) && HasSameName(a, b)
}

// HasSameMBID reports whether a and b have one MusicBrainz recording ID.
// Different MBIDs prove nothing, because one song has many.
func HasSameMBID(a, b *Track) bool {
	key := a.MBIDKey()
	return key != "" && key == b.MBIDKey()
}

// HasSameName reports whether a and b are one track, judging without their IDs.
func HasSameName(a, b *Track) bool {
	return HasSameTitle(a, b) && hasNestedCredits(a, b) && !isOtherRecording(a, b)
}

// HasSameTitle reports whether the keys of a and b have one title.
func HasSameTitle(a, b *Track) bool {
	if a.Title == b.Title {
		return true
	}
	var bufferA, bufferB [128]byte
	hasArtist := a.FirstArtist() != ""
	return string(AppendTitleKey(bufferA[:0], a.Title, hasArtist)) == string(AppendTitleKey(bufferB[:0], b.Title, hasArtist))
}

func hasEqualCredits(a, b *Track) bool {
	return a.Artist == b.Artist && slices.Equal(a.Artists, b.Artists)
}

// hasNestedCredits reports whether the main artists of one track include those of the other.
func hasNestedCredits(a, b *Track) bool {
	if hasEqualCredits(a, b) {
		return true
	}
	keysA, keysB := a.ArtistKeys(), b.ArtistKeys()
	if len(keysA) == 0 || len(keysB) == 0 {
		return len(keysA) == len(keysB)
	}
	// A name has fewer parts where a source omits its commas.
	return countShared(keysA, keysB) == min(len(keysA), len(keysB)) || len(keysA) != len(keysB) && hasSameFirstArtist(a, b)
}

func hasSameFirstArtist(a, b *Track) bool {
	return ArtistKey(a.FirstArtist()) == ArtistKey(b.FirstArtist())
}

func countShared(a, b []string) (count int) {
	for _, key := range a {
		if slices.Contains(b, key) {
			count++
		}
	}
	return count
}

// CanBeSameArtist reports whether two reports of one title at one time can be of one
// artist: either omits the artist, or their credits have a name in common.
func CanBeSameArtist(a, b *Track) bool {
	if hasEqualCredits(a, b) {
		return true
	}
	keysA, keysB := a.ArtistKeys(), b.ArtistKeys()
	return len(keysA) == 0 || len(keysB) == 0 || countShared(keysA, keysB) > 0 || hasSameFirstArtist(a, b)
}

// isOtherRecording reports whether the details of two tracks with one name show that they are different.
func isOtherRecording(a, b *Track) bool {
	hasOtherAlbum := a.Album != b.Album && a.Album != "" && b.Album != ""
	hasOtherDuration := areKnownAndDiffer(a.DurationMs, b.DurationMs, durationToleranceMs)
	if !hasOtherAlbum && !hasOtherDuration && !hasOtherPosition(a, b) {
		return false
	}
	if isGenericTitle(a.Title) || isGenericTitle(b.Title) {
		return hasOtherDuration || hasOtherPosition(a, b) || AlbumKey(a.Album) != AlbumKey(b.Album)
	}
	// A short duration may be the played time of a resumed play, from a source that has no durations.
	return hasOtherAlbum && hasOtherDuration && min(a.DurationMs, b.DurationMs) >= MinListenMs && AlbumKey(a.Album) != AlbumKey(b.Album)
}

func hasOtherPosition(a, b *Track) bool {
	return areKnownAndDiffer(a.TrackNumber, b.TrackNumber, 0) || areKnownAndDiffer(a.DiscNumber, b.DiscNumber, 0)
}

func areKnownAndDiffer[T int | int64](a, b, tolerance T) bool {
	return a > 0 && b > 0 && max(a-b, b-a) > tolerance
}

// CanShareRef reports whether a and b, which have one [Track.Ref], are one track whose metadata
// may have been corrected. Otherwise the host has reused the ID for another track.
func CanShareRef(a, b *Track) bool {
	switch {
	case IsNullID(a.ID.Text), HasSameName(a, b), HasSameMBID(a, b), isSameFile(a, b): // the first is a page's URL
		return true
	case areKnownAndDiffer(a.DurationMs, b.DurationMs, durationToleranceMs):
		return false
	case a.FirstArtist() == "" || b.FirstArtist() == "": // pages and products are often retitled
		return HasSameTitle(a, b) || !areKnownAndDiffer(a.Year, b.Year, 0)
	case isGenericTitle(a.Title) || isGenericTitle(b.Title):
		return false
	}
	return HasSameTitle(a, b) || CanBeSameArtist(a, b) && isCorrectedTitle(TitleKey(a.Title), TitleKey(b.Title))
}

// isSameFile reports whether a and b have one duration and one position on one album.
func isSameFile(a, b *Track) bool {
	return a.DurationMs > 0 && b.DurationMs > 0 && !areKnownAndDiffer(a.DurationMs, b.DurationMs, fileToleranceMs) &&
		a.TrackNumber > 0 && a.TrackNumber == b.TrackNumber && !hasOtherPosition(a, b) && a.Album == b.Album
}

// isCorrectedTitle reports whether two title keys differ only by an added version, or by a typing error
// within a word. A different number or last letter makes another title: "Part 2", "Side B".
func isCorrectedTitle(a, b string) bool {
	const maxErrorLength, minCommonLength = 2, 6
	if strings.HasPrefix(a, b+"-") || strings.HasPrefix(b, a+"-") {
		return true
	}
	prefixLength, suffixLength, length := 0, 0, min(len(a), len(b))
	for prefixLength < length && a[prefixLength] == b[prefixLength] {
		prefixLength++
	}
	for prefixLength+suffixLength < length && a[len(a)-1-suffixLength] == b[len(b)-1-suffixLength] {
		suffixLength++
	}
	errorA, errorB := a[prefixLength:len(a)-suffixLength], b[prefixLength:len(b)-suffixLength]
	return suffixLength > 0 && prefixLength+suffixLength >= minCommonLength &&
		max(len(errorA), len(errorB)) <= maxErrorLength && !strings.ContainsAny(errorA+errorB, "0123456789")
}
