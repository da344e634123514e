package listmodel

import "github.com/ebb/ebb/core/internal/model"

// A feature is an index into a featureVector. Counts are compressed as log2(1 + 4x).
type feature uint8

const (
	// The item's own history.
	listens8 feature = iota
	listens32
	listens512
	activeDays
	activeWeeks // unlike days, they distinguish a lasting favorite from a short obsession
	recentListens
	hourOfDay
	retention // the log hazard of a return, by the user's retention curve
	skips
	skipCount

	// Its artist's and its album's.
	artistRecentDays
	artistListens
	artistRecentListens
	artistNewItems
	artistRecentNewItems
	artistIdleTime
	artistAge
	artistUnplayedCount
	artistSkips
	albumListens

	// The taste profile.
	profileArtist
	profilePersistence
	profileTags

	// The open session.
	follow
	near
	nearLift  // near, relative to how often the item is played anyway
	agreement // near, but highest if several of the session's items lead to it
	artistInContext
	artistNear
	albumInContext
	tagsInContext

	// The table.
	tableItem
	tableArtist
	popularity

	featureCount
)

type featureVector [featureCount]float32

// A Group is a set of features that an ablation can disable together.
type Group uint16

// The groups. The last two are not features: the residual weights, and the next-item model that package rerank adds.
const (
	ItemHistory Group = 1 << iota
	Retention
	ArtistHistory
	Albums
	Profile
	Tags
	Cooccurrence
	Table
	PersonalFit
	NextItem
)

// featureInfo gives each feature's group, and the cause that it is evidence for, if any.
var featureInfo = [featureCount]struct {
	group Group
	cause model.Cause
}{
	listens8:      {ItemHistory, model.Recent},
	listens32:     {ItemHistory, model.Favorite},
	listens512:    {ItemHistory, model.Favorite},
	activeDays:    {ItemHistory, model.Favorite},
	activeWeeks:   {ItemHistory, model.Favorite},
	recentListens: {ItemHistory, model.Recent},
	hourOfDay:     {ItemHistory, model.Favorite},
	retention:     {Retention, ""},
	skipCount:     {ItemHistory, ""},
	skips:         {ItemHistory, ""},

	artistRecentDays:     {ArtistHistory, model.LikedArtist},
	artistListens:        {ArtistHistory, model.LikedArtist},
	artistNewItems:       {ArtistHistory, model.LikedArtist},
	artistRecentListens:  {ArtistHistory, model.LikedArtist},
	artistRecentNewItems: {ArtistHistory, model.LikedArtist},
	artistIdleTime:       {ArtistHistory, ""},
	artistAge:            {ArtistHistory, ""},
	artistUnplayedCount:  {ArtistHistory, ""},
	artistSkips:          {ArtistHistory, ""},
	albumListens:         {Albums, model.LikedAlbum},

	profileArtist:      {Profile, model.LikedArtist},
	profilePersistence: {Profile, model.LikedArtist},
	profileTags:        {Tags, model.LikedTags},

	follow:          {Cooccurrence, model.OwnSequence},
	near:            {Cooccurrence, model.OwnSequence},
	nearLift:        {Cooccurrence, model.OwnSequence},
	agreement:       {Cooccurrence, model.OwnSequence},
	artistInContext: {ArtistHistory, model.SameArtist},
	artistNear:      {Cooccurrence, model.RelatedArtist},
	albumInContext:  {Albums, model.SameAlbum},
	tagsInContext:   {Tags, model.LikedTags},

	tableItem:   {Table, model.CrowdSequence},
	tableArtist: {Table, model.RelatedArtist},
	popularity:  {Table, model.Popular},
}
