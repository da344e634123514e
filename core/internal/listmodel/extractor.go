package listmodel

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/internal/dense"
)

// An extractor computes feature vectors for one point in a user's history.
type extractor struct {
	catalog      *catalog.Catalog
	stats        *Stats
	context      *sessionContext
	profile      *profile.Profile
	isSuppressed func(profile.Concept) bool
	listedCounts dense.Column[int32] // by artist: its items in the table or the library

	now            decay.Hour
	direction      *[2]float32 // of the query's hour of day
	retentionHours float32     // the scale of the user's retention curve
}

// maxIdleHours limits how far decay runs past the latest listen, so that an old history keeps its ranking.
const maxIdleHours = hoursPerWeek

func (e *extractor) setTime(at int64) {
	hour := decay.ToHour(at)
	e.now, e.direction = min(hour, e.stats.lastHour+maxIdleHours), getDirection(hour)
}

func compress(count float32) float32 { return fastmath.Log2p(4 * count) }

// compressAge returns log2(1 + days) of the time since hour. An activity with no listens counts as years old.
func (e *extractor) compressAge(a *activity, hour decay.Hour) float32 {
	const unplayedDays = 4000
	if a.listenCount == 0 {
		return fastmath.Log2p(unplayedDays)
	}
	return fastmath.Log2p(fastmath.Min(float32(max(e.now-hour, 0))/24, unplayedDays))
}

func (e *extractor) extract(item catalog.Item, x *featureVector) {
	*x = featureVector{}
	if stats := e.stats.Item(item); stats.lastEvent != 0 || stats.IsSeen {
		e.extractItem(item, stats, x)
	}
	artist := e.catalog.Artist(item)
	e.extractArtist(artist, x)
	if album := e.catalog.Album(item); album != catalog.None {
		x[albumListens] = compress(e.countAlbumListens(item))
		x[albumInContext] = fastmath.Indicator(slices.Contains(e.context.albums, album))
	}
	x[profileArtist], x[profileTags] = e.computeAffinity(item)
	x[profilePersistence] = compress(e.profile.Persistence(profile.Concept{Kind: profile.Artist, ID: artist}))
	x[tagsInContext] = e.computeContextTagShare(item)
	x[tableItem] = compress(tableScale * e.context.items.get(item).Table)
	x[popularity] = fastmath.Log2p(float32(e.catalog.Popularity(item)))
}

// unplayedCountScale is the number of an artist's unplayed items from which they dilute each other's odds.
const unplayedCountScale = 16

// tableScale brings the table's weights, which are small probabilities, to the scale of counts.
const tableScale = 25

func (e *extractor) extractItem(item catalog.Item, stats *ItemStats, x *featureVector) {
	a := stats.activity
	a.advanceTo(e.now)
	x[listens8], x[listens32] = compress(a.listens[decay.Days8]), compress(a.listens[decay.Days32])
	x[listens512], x[activeDays] = compress(a.listens[decay.Days512]), compress(a.activeDays)
	x[activeWeeks] = compress(a.activeWeeks)
	x[recentListens], x[skips] = compress(e.stats.countRecentListens(stats)), compress(a.skips)
	x[skipCount] = compress(float32(stats.SkipCount))
	alignment := (1 + stats.hourOfDay[0]*e.direction[0] + stats.hourOfDay[1]*e.direction[1]) / 2
	x[hourOfDay] = compress(a.listens[decay.Days32] * alignment * alignment)
	if stats.IsSeen {
		// The hazard of R(t) is alpha / (scale + t). An item that only Ebb chose has no listen to return from.
		idleHours := float32(max(e.now-a.lastHour, 0))
		if a.listenCount == 0 {
			idleHours = 24 * librarySpanDays
		}
		x[retention] = -fastmath.Log2p(idleHours / e.retentionHours)
	}
	links := e.context.items.get(e.catalog.Canonical(item))
	x[follow], x[near] = compress(links.follow), compress(links.near)
	x[agreement] = links.agreement
	x[nearLift] = compress(links.near / (1 + a.listens[decay.Days128]))
}

func (e *extractor) extractArtist(artist catalog.Artist, x *featureVector) {
	a := e.getArtistActivity(artist)
	a.advanceTo(e.now)
	x[artistIdleTime], x[artistAge] = e.compressAge(&a, a.lastHour), e.compressAge(&a, a.firstHour)
	if artist == catalog.None {
		return
	}
	x[artistRecentDays], x[artistListens] = compress(a.recentDays), compress(a.listens[decay.Days512])
	x[artistNewItems], x[artistSkips] = compress(a.newItems), compress(a.skips)
	x[artistRecentListens], x[artistRecentNewItems] = compress(a.listens[decay.Days32]), compress(a.recentNewItems)
	x[artistUnplayedCount] = fastmath.Log2p(float32(e.countUnplayed(artist)) / unplayedCountScale)
	links := e.context.artists.get(artist)
	x[artistInContext], x[artistNear] = compress(links.inContext), compress(links.near)
	x[tableArtist] = compress(tableScale * links.Table)
}

// getArtistActivity returns no activity for an artist that the user has muted or asked to forget.
func (e *extractor) getArtistActivity(artist catalog.Artist) activity {
	stats := e.stats.getArtist(artist)
	if stats.listenCount > 0 && e.isSuppressed(profile.Concept{Kind: profile.Artist, ID: artist}) {
		return activity{}
	}
	return stats.activity
}

func (e *extractor) countUnplayed(artist catalog.Artist) int32 {
	return max(e.listedCounts.Get(artist)-e.stats.getArtist(artist).playedListedCount, 0)
}

func (e *extractor) countAlbumListens(item catalog.Item) float32 {
	album := e.stats.albums.Get(e.catalog.Album(item))
	if album.listenCount == 0 || e.getArtistActivity(e.catalog.Artist(item)).listenCount == 0 {
		return 0
	}
	album.advanceTo(e.now)
	return album.listens[decay.Days128]
}

// computeAffinity returns the profile's affinities, with the tags' raised by the library's play counts.
func (e *extractor) computeAffinity(item catalog.Item) (artist, tags float32) {
	artist, tags = e.profile.ComputeAffinity(item)
	if len(e.stats.libraryTags) > 0 {
		var sum, count float32
		for tag := range e.catalog.AllTags(item) {
			if count++; !e.isSuppressed(profile.Concept{Kind: profile.Tag, ID: tag}) {
				sum += e.stats.libraryTags.Get(tag)
			}
		}
		if sum > tags*count {
			tags = sum / count
		}
	}
	return artist, tags
}

func (e *extractor) computeContextTagShare(item catalog.Item) float32 {
	if len(e.context.tags) == 0 {
		return 0
	}
	sum, count := float32(0), 0
	for tag := range e.catalog.AllTags(item) {
		sum, count = sum+e.context.tags.Get(tag), count+1
	}
	return sum / float32(max(count, 1))
}
