package track

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// IdentityVersion is the version of this package's key normalization. Tables store it,
// so increment it whenever the key of any name changes. Histories store hashes of [TitleKey]
// and [Track.StableKey], so such a change also needs a migration.
const IdentityVersion = 2

// A Key is equal for all spellings of one first artist and title. [IsSameTrack] compares more than names.
type Key struct{ Artist, Title string }

// Key identifies the track across sources, by its first artist and its title.
func (t *Track) Key() Key {
	artistKey := ArtistKey(t.FirstArtist())
	var buffer [64]byte
	return Key{Artist: artistKey, Title: string(AppendTitleKey(buffer[:0], t.Title, artistKey != ""))}
}

// StableKey is equal for tracks with one title whose credits start with one name, such as "A" and
// "A & B". It depends on no ID, album or catalog, and must never change, because hashes of it are stored.
func (t *Track) StableKey() string {
	lead, _, _ := cutSeparator(trimArticle(t.FirstArtist()), ambiguousSeparators)
	return ArtistKey(lead) + " " + t.Key().Title
}

// StableQualifier distinguishes tracks with one [Track.StableKey]. It is the key of
// the album if the title is generic, and otherwise "", which matches any qualifier.
func (t *Track) StableQualifier() string {
	if t.Album == "" || !isGenericTitle(t.Title) {
		return ""
	}
	return AlbumKey(t.Album)
}

// Ref identifies the track within one catalog: its ID, or a page's URL.
// It is empty if there is neither. A song's URL is not a Ref, because services
// list one song under many URLs.
func (t *Track) Ref() string {
	switch {
	case !IsNullID(t.ID.Text):
		return "id:" + t.ID.Text
	case t.URL != "" && t.Artist == "" && len(t.Artists) == 0:
		page, _, _ := strings.Cut(t.URL, "#")
		if decoded, err := url.PathUnescape(page); err == nil {
			page = decoded
		}
		return pageRefPrefix + strings.TrimSuffix(strings.TrimSuffix(page, "index.html"), "/")
	}
	return ""
}

const pageRefPrefix = "url:"

// IsNullID reports whether text is blank, or is how a database or a language prints a missing value.
func IsNullID(text string) bool {
	text = trimSpace(text)
	return text == "" || slices.ContainsFunc(nullIDs, func(null string) bool { return len(text) == len(null) && strings.EqualFold(text, null) })
}

var nullIDs = []string{
	"null", "(null)", `\N`, "NA", "N/A", "#N/A", "<NA>", "None", "nil", "<nil>", "NaN", "undefined", "00000000-0000-0000-0000-000000000000",
}

// MBIDKey returns the track's MBID in lower case, or "" if it has none.
func (t *Track) MBIDKey() string {
	if t.MBID == "" || IsNullID(t.MBID) {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(t.MBID))
}

// TrimHost returns the Ref that a page would have if its URL began at the
// site's root. It returns any other ref unchanged.
func TrimHost(ref string) string {
	scheme, hostAndPath, isAbsolute := strings.Cut(ref, "//")
	if !isAbsolute || !strings.HasPrefix(scheme, pageRefPrefix) || !strings.HasSuffix(scheme, ":") {
		return ref
	}
	if i := strings.IndexAny(hostAndPath, "/?"); i >= 0 {
		return pageRefPrefix + hostAndPath[i:]
	}
	return pageRefPrefix
}

// NameKey is equal for names that differ only in case, accents, Unicode
// form, spacing, commas, quotes, and "and" for "&".
func NameKey(name string) string {
	var buffer [64]byte
	return string(AppendNameKey(buffer[:0], name))
}

// AppendNameKey appends the [NameKey] of name to buffer. For most names it does not allocate.
func AppendNameKey(buffer []byte, name string) []byte {
	key, classUnion := appendFoldedASCII(buffer, name)
	if classUnion&multibyteBit != 0 {
		name = norm.NFKC.String(name)
		key = appendFolded(buffer, name)
	}
	if len(key) == len(buffer) {
		// A name that consists only of ignored characters still needs a distinct key.
		return append(buffer, strings.TrimSpace(name)...)
	}
	return key
}

// ArtistKey is [NameKey] that also ignores the article of "The Band" or "Band, The".
func ArtistKey(name string) string { return NameKey(trimArticle(name)) }

// AppendArtistKey appends the [ArtistKey] of name to buffer.
func AppendArtistKey(buffer []byte, name string) []byte {
	return AppendNameKey(buffer, trimArticle(name))
}

// trimArticle removes a leading "The " or a trailing ", The", unless nothing else remains.
func trimArticle(name string) string {
	const prefix, suffix = "the ", ", the"
	if name = trimSpace(name); len(name) <= len(prefix) {
		return name
	}
	if name[len(prefix)-1] == ' ' && hasPrefixFold(name, prefix) {
		return name[len(prefix):]
	}
	if end := len(name) - len(suffix); end > 0 && name[end] == ',' && hasPrefixFold(name[end:], suffix) {
		return name[:end]
	}
	return name
}

// trimSpace is [strings.TrimSpace] with a test that is inlined, because a call is slow in WebAssembly.
func trimSpace(text string) string {
	if text == "" || int8(text[0]) > ' ' && int8(text[len(text)-1]) > ' ' {
		return text
	}
	return strings.TrimSpace(text)
}

func hasPrefixFold(text, prefix string) bool {
	last := len(prefix) - 1 // comparing one byte first avoids most calls
	return last < len(text) && text[last]|0x20 == prefix[last]|0x20 && strings.EqualFold(text[:last+1], prefix)
}

// TitleKey is [ArtistKey] that also ignores a "feat." or "with" credit, a remaster
// suffix, and whether a version is delimited by brackets or by a dash.
func TitleKey(title string) string {
	var buffer [64]byte
	return string(AppendTitleKey(buffer[:0], title, true))
}

// AppendTitleKey appends the [TitleKey] of title to buffer. For most titles it does not allocate.
// Unless hasArtist is set it retains an article, which may be all that distinguishes two films or pages.
func AppendTitleKey(buffer []byte, title string, hasArtist bool) []byte {
	if hasArtist {
		title = trimArticle(title)
	}
	key, classUnion := appendFoldedASCII(buffer, title)
	if classUnion&(multibyteBit|separatorBit) == 0 && len(key) > len(buffer) && (classUnion&featuredBit == 0 || !hasFeatured(title)) {
		return key
	}
	key = buffer
	for part := range splitTitle(norm.NFKC.String(title)) {
		isVersion := len(key) > len(buffer)
		part, _ = cutFeatured(part, isVersion)
		if !isVersion {
			key = appendFolded(key, part)
		} else if extended := appendFolded(append(key, '-'), trimRemaster(part)); len(extended) > len(key)+1 {
			key = extended
		}
	}
	if len(key) == len(buffer) {
		return AppendNameKey(buffer, title)
	}
	return key
}

// AlbumKey is [TitleKey] that also ignores an edition, such as "(Deluxe)" or "- EP".
func AlbumKey(album string) string {
	var retained []string
	for part := range splitTitle(album) {
		if len(retained) == 0 || !isEdition(part) {
			retained = append(retained, part)
		}
	}
	return TitleKey(strings.Join(retained, " -"))
}
