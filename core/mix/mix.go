// Package mix defines the kinds of list, their defaults, and the causes of a
// recommendation. Package engine builds the lists.
package mix

import "github.com/ebb/ebb/core/internal/model"

// A Kind is a type of list.
type Kind string

// The kinds of list.
const (
	Next      Kind = "next"      // continues from the latest plays and the queue
	Daily     Kind = "daily"     // depends only on the date and on earlier days' plays
	Forgotten Kind = "forgotten" // tracks that were played often, and not recently
)

// The defaults and limits of a list request.
const (
	DefaultNovelty       = 0.3
	DefaultNoRepeatHours = 6
	MaxCount             = 1000
	MaxMixCount          = 6 // themed mixes a day
	DefaultMixLength     = 25
)

// A YearRange is the years from From to To, inclusive.
type YearRange struct{ From, To int }

// A Cause is a reason for which a track is recommended. Its underlying type is string.
type Cause = model.Cause

// The causes. docs/lists.md defines each.
const (
	OwnSequence   = model.OwnSequence
	CrowdSequence = model.CrowdSequence
	SameArtist    = model.SameArtist
	RelatedArtist = model.RelatedArtist
	SameAlbum     = model.SameAlbum
	Favorite      = model.Favorite
	Recent        = model.Recent
	LikedArtist   = model.LikedArtist
	LikedTags     = model.LikedTags
	Popular       = model.Popular
	Heard         = model.Heard
	LikedAlbum    = model.LikedAlbum
	Liked         = model.Liked
	NearRadio     = model.NearRadio
	LongUnplayed  = model.LongUnplayed
)
