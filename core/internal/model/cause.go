package model

// A Cause is a reason for which an item is recommended. The values are public API.
type Cause string

// The causes that a [Model] can report. The first five have a source item.
const (
	OwnSequence   Cause = "own-sequence"   // the user plays the item after or near the source
	CrowdSequence Cause = "crowd-sequence" // other users do
	SameArtist    Cause = "same-artist"    // as the source
	RelatedArtist Cause = "related-artist" // its artist co-occurs with the source's
	SameAlbum     Cause = "same-album"     // as the source
	Favorite      Cause = "favorite"       // the user has chosen it more than once
	Recent        Cause = "recent"         // the user chose it recently
	LikedArtist   Cause = "liked-artist"   // the user plays its artist
	LikedTags     Cause = "liked-tags"     // the user plays its tags
	Popular       Cause = "popular"        // many users play it
)

// The causes that only re-ranking reports.
const (
	Heard        Cause = "heard"       // the user has chosen it once
	LikedAlbum   Cause = "liked-album" // the user plays its album
	Liked        Cause = "liked"       // by a rule on it, its artist or a tag, or in the library
	NearRadio    Cause = "radio"       // it is similar to the radio's seed
	LongUnplayed Cause = "forgotten"   // the user played it often, and not recently
)
