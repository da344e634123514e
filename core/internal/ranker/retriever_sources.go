package ranker

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/profile"
)

// The limits of the candidate sources.
const (
	maxRecentPlays        = 60
	maxPopularItems       = 12
	itemsPerArtist        = 30  // at weight 1
	maxAlbumScanLength    = 500 // of the last artist's items
	maxLastPlayTags       = 12  // of the item's tags, and again of its artist's
	itemsPerLastPlayTag   = 32
	maxProfilePreferences = 3 // of artists, and again of tags
	itemsPerPreference    = 6
)

// addSourceCandidates adds the candidates that need no transition. Each
// source adds to a candidate's sourceScore, on the scale of a probability.
func (r *retriever) addSourceCandidates() {
	candidates := &r.candidates
	candidates.reserve(maxRecentPlays + len(r.state.GetFavorites()) + maxPopularItems)
	for lag := 1; lag <= min(maxRecentPlays, int(r.state.Len())); lag++ {
		if play := r.state.GetRecentPlay(lag); !play.Chosen {
			candidates.getOrAddReserved(play.Item).sourceScore += 0.03 * (8/float32(lag+7) + fastmath.Indicator(lag == 1))
		}
	}
	for _, favorite := range r.state.GetFavorites() {
		candidates.getOrAddReserved(catalog.Item(favorite.Index())).sourceScore += favorite.Score()
	}
	popularItems := r.catalog.ItemsByPopularity()
	for rank, item := range popularItems[:min(maxPopularItems, len(popularItems))] {
		candidates.getOrAddReserved(item).sourceScore += 0.01 / float32(rank+10)
	}
	for i := range candidates.artists {
		scores := &candidates.artists[i]
		if weight := scores.interest + 3*scores.globalCooccurrence + scores.userCooccurrence/2; weight > 0.1 && scores.artist != catalog.None {
			r.addArtistItems(scores.artist, fastmath.Min(weight, 1.5))
		}
	}
	r.addAlbumItems()
	r.addProfileItems()
	r.addSharedTagItems()
}

// addArtistItems adds the latest played and the most popular items of artist, in numbers proportional to weight.
func (r *retriever) addArtistItems(artist catalog.Artist, weight float32) {
	plays, count := r.state.Plays(), int(weight*itemsPerArtist)
	index := r.state.GetArtistStats(artist).LastPlay()
	r.candidates.reserve(count + count/2)
	for rank := 0; rank < count && index != userstate.NoIndex; rank, index = rank+1, plays[index].PreviousOfArtist {
		if play := &plays[index]; !play.Chosen {
			r.candidates.getOrAddReserved(play.Item).sourceScore += 0.15 * weight / float32(rank+10)
		}
	}
	items := r.getListedItems(artist)
	for rank, item := range items[:min(count/2, len(items))] {
		r.candidates.getOrAddReserved(item).sourceScore += 0.06 * weight / float32(rank+10)
	}
}

// addAlbumItems adds the items on the last play's album.
func (r *retriever) addAlbumItems() {
	context := &r.context
	if context.lastAlbum == catalog.None {
		return
	}
	items := r.getListedItems(context.lastPlay.Artist)
	for _, item := range items[:min(len(items), maxAlbumScanLength)] {
		if r.catalog.Album(item) == context.lastAlbum {
			r.candidates.getOrAdd(item).sourceScore += 0.02 + fastmath.Indicator(context.isNextOnAlbum(r.catalog.TrackNumber(item)))
		}
	}
}

// addProfileItems adds items of the profile's top artists and tags.
func (r *retriever) addProfileItems() {
	var buffer [maxProfilePreferences]profile.Preference
	for _, preference := range r.state.Profile().GetTopPreferences(profile.Artist, buffer[:]) {
		r.addArtistItems(preference.ID, preference.Weight*itemsPerPreference/itemsPerArtist)
	}
	for _, preference := range r.state.Profile().GetTopPreferences(profile.Tag, buffer[:]) {
		r.addTagItems(preference.ID, itemsPerPreference)
	}
}

// addSharedTagItems adds items that share a tag with the last play, unless it is a skip.
func (r *retriever) addSharedTagItems() {
	last := &r.context.lastPlay
	if r.state.Len() == 0 || last.Skip {
		return
	}
	itemTags, artistTags := r.catalog.Tags(last.Item)
	for _, tag := range itemTags[:min(len(itemTags), maxLastPlayTags)] {
		r.addTagItems(tag, itemsPerLastPlayTag)
	}
	for _, tag := range artistTags[:min(len(artistTags), maxLastPlayTags)] {
		r.addTagItems(tag, itemsPerPreference)
	}
}

// addTagItems adds up to count items with tag, from an offset that advances with
// each play. It is the only source that finds a cold item by its tags.
func (r *retriever) addTagItems(tag catalog.Tag, count int) {
	items, score := r.catalog.ItemsByTag(tag), 0.002*r.computeIDF(tag)
	r.candidates.reserve(count)
	for i := range min(count, len(items)) {
		if item := items[(int(r.state.Len())*count+i)%len(items)]; r.isListed(item) {
			r.candidates.getOrAddReserved(item).sourceScore += score
		}
	}
}

// isListed reports whether item is in the table or the library. During
// a replay, the catalog's other items would leak future plays.
func (r *retriever) isListed(item catalog.Item) bool {
	return r.catalog.InTable(item) || r.catalog.InLibrary(item)
}

// getListedItems returns the listed items of artist, most popular first. It caches the result.
func (r *retriever) getListedItems(artist catalog.Artist) []catalog.Item {
	if version := r.catalog.LibraryVersion(); version != r.libraryVersion {
		clear(r.listedByArtist)
		r.libraryVersion = version
	}
	items, ok := r.listedByArtist[artist]
	if !ok {
		c := r.catalog
		items = slices.DeleteFunc(slices.Clone(c.ItemsByArtist(artist)), func(item catalog.Item) bool { return !r.isListed(item) })
		slices.SortStableFunc(items, func(a, b catalog.Item) int { return cmp.Compare(c.Popularity(b), c.Popularity(a)) })
		r.listedByArtist[artist] = items
	}
	return items
}

// yieldPlayableItems iterates over the backfill source: the table's items, most
// popular first, and then the other library or played items, newest first.
func (r *retriever) yieldPlayableItems(yield func(catalog.Item) bool) {
	c := r.catalog
	for _, item := range c.ItemsByPopularity() {
		if !yield(item) {
			return
		}
	}
	for item := catalog.Item(c.Len() - 1); item >= 0 && !c.InTable(item); item-- {
		if (c.InLibrary(item) || r.state.GetItemStats(item).LastPlay() != userstate.NoIndex) && !yield(item) {
			return
		}
	}
}
