// Package statistics summarizes a listener's plays over a period. Call [Summarize].
package statistics

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

// A Query selects the plays with From <= At < To.
type Query struct {
	From, To int64
	Count    int // the maximum length of each ranking
	// UTCOffsetMs returns the listener's offset from UTC at a time. If it is nil, the offset is 0.
	UTCOffsetMs func(at int64) int64
}

// A Play is an event with the metadata that the play itself had, since one item can be on several albums.
type Play struct {
	catalog.Event
	Variant int32 // a dense ID of that metadata
	// IsUndecided means that the play has not ended and is still shorter than a listen. Only its time counts.
	IsUndecided bool
}

// A Summary describes a period. All counts but SkipCount are of listens: plays that are not skips.
type Summary struct {
	ListenCount, SkipCount int
	// ListenedMs sums the played time of all plays. An untimed listen counts as its track's duration.
	ListenedMs int64
	// UntimedListenCount counts the listens that ListenedMs omits, because they have neither.
	UntimedListenCount int
	// FirstAt and LastAt are the starts of the first and last listen, if there is any.
	FirstAt, LastAt int64

	ArtistCount, TrackCount, AlbumCount int
	TopArtists                          []Artist
	TopTracks                           []Track
	TopAlbums                           []Album

	// New artists and tracks had their first listen of the whole history in the period.
	NewArtistCount, NewTrackCount int
	NewArtists                    []Artist
	NewTracks                     []Track

	ListensByHour    [24]int // in local time
	ListensByWeekday [7]int  // in local time, from Sunday
	Timeline         Timeline
}

// An Artist is a ranked first artist.
type Artist struct {
	Name        string
	ListenCount int
}

// A Track is a ranked track.
type Track struct {
	track.Track
	ListenCount int
}

// An Album is a ranked album.
type Album struct {
	Name, Artist string
	ListenCount  int
}

// Summarize computes the summary of query. plays must yield the whole history, oldest first,
// and getVariant returns the metadata of a play's variant.
func Summarize(c *catalog.Catalog, plays iter.Seq[*Play], getVariant func(id int32) track.Track, query Query) Summary {
	a := accumulator{catalog: c, query: query, getVariant: getVariant, albumByKey: map[albumKey]int32{}}
	for play := range plays {
		if play.At >= query.To {
			break
		}
		a.addPlay(play)
	}
	return a.buildSummary()
}

// A counter contains the listens of one artist, track or album.
type counter struct {
	listenCount int  // in the period
	isKnown     bool // it has a listen before the period
}

// variantDetails are the parts of a variant that a summary uses.
type variantDetails struct {
	durationMs int64
	album      int32 // or catalog.None
	isResolved bool
}

type albumKey struct{ name, artist string }

type accumulator struct {
	catalog    *catalog.Catalog
	query      Query
	getVariant func(id int32) track.Track
	summary    Summary

	artists, tracks, albums []counter        // by ID
	albumNames              []Album          // by album ID
	variants                []variantDetails // by ID
	albumByKey              map[albumKey]int32
	listens                 []timelineListen
}

func (a *accumulator) addPlay(play *Play) {
	item, artist := a.catalog.Canonical(play.Item), a.catalog.Artist(play.Item)
	isListen := !play.Skip && !play.IsUndecided
	if play.At < a.query.From {
		if isListen {
			getCounter(&a.tracks, item).isKnown = true
			getCounter(&a.artists, artist).isKnown = true
		}
		return
	}
	a.addPlayedTime(play, isListen)
	if play.Skip {
		a.summary.SkipCount++
	}
	if !isListen {
		return
	}
	getCounter(&a.tracks, item).listenCount++
	getCounter(&a.artists, artist).listenCount++
	getCounter(&a.albums, a.resolveVariant(play).album).listenCount++
	a.addListenTime(play.At, artist)
}

// getCounter returns the counter of id, or a scratch counter if id is [catalog.None].
func getCounter(counters *[]counter, id int32) *counter {
	if id == catalog.None {
		return new(counter)
	}
	return dense.EnsureIndex(counters, id)
}

func (a *accumulator) addPlayedTime(play *Play, isListen bool) {
	switch durationMs := cmp.Or(a.resolveVariant(play).durationMs, a.catalog.DurationMs(play.Item)); {
	case play.PlayedMs != catalog.Unknown:
		a.summary.ListenedMs += int64(play.PlayedMs)
	case isListen && durationMs > 0:
		a.summary.ListenedMs += durationMs
	case isListen:
		a.summary.UntimedListenCount++
	}
}

func (a *accumulator) addListenTime(at int64, artist catalog.Artist) {
	s := &a.summary
	if s.ListenCount++; s.ListenCount == 1 {
		s.FirstAt = at
	}
	s.LastAt = at
	if a.query.UTCOffsetMs != nil {
		at += a.query.UTCOffsetMs(at)
	}
	localTime := time.UnixMilli(at).UTC()
	s.ListensByHour[localTime.Hour()]++
	s.ListensByWeekday[localTime.Weekday()]++
	a.listens = append(a.listens, timelineListen{int32(dayUnit.getIndex(localTime)), artist})
}

func (a *accumulator) resolveVariant(play *Play) *variantDetails {
	details := dense.EnsureIndex(&a.variants, play.Variant)
	if !details.isResolved {
		metadata := a.getVariant(play.Variant)
		*details = variantDetails{metadata.DurationMs, a.internAlbum(&metadata, a.catalog.Artist(play.Item)), true}
	}
	return details
}

// internAlbum returns the ID of the album that metadata names, or [catalog.None].
func (a *accumulator) internAlbum(metadata *track.Track, artist catalog.Artist) int32 {
	if metadata.Album == "" {
		return catalog.None
	}
	album := Album{Name: metadata.Album, Artist: metadata.AlbumArtist}
	if album.Artist == "" && artist != catalog.None {
		album.Artist = a.catalog.ArtistName(artist)
	}
	key := albumKey{track.NameKey(album.Name), track.NameKey(album.Artist)}
	id, exists := a.albumByKey[key]
	if !exists {
		id = int32(len(a.albumNames))
		a.albumByKey[key], a.albumNames = id, append(a.albumNames, album)
	}
	return id
}

func (a *accumulator) buildSummary() Summary {
	newArtist := func(id int32, listenCount int) Artist { return Artist{a.catalog.ArtistName(id), listenCount} }
	newTrack := func(id int32, listenCount int) Track { return Track{a.catalog.Track(id), listenCount} }
	newAlbum := func(id int32, listenCount int) Album {
		return Album{a.albumNames[id].Name, a.albumNames[id].Artist, listenCount}
	}
	s, k := a.summary, a.query.Count
	s.TopArtists, s.ArtistCount = rankCounters(a.artists, k, newArtist)
	s.TopTracks, s.TrackCount = rankCounters(a.tracks, k, newTrack)
	s.TopAlbums, s.AlbumCount = rankCounters(a.albums, k, newAlbum)
	s.NewArtists, s.NewArtistCount = rankCounters(clearKnown(a.artists), k, newArtist)
	s.NewTracks, s.NewTrackCount = rankCounters(clearKnown(a.tracks), k, newTrack)
	s.Timeline = buildTimeline(a.catalog, a.listens)
	return s
}

// clearKnown returns a copy of counters in which the known ones have no listens.
func clearKnown(counters []counter) []counter {
	counters = slices.Clone(counters)
	for i := range counters {
		if counters[i].isKnown {
			counters[i].listenCount = 0
		}
	}
	return counters
}

// rankCounters returns the k IDs with the most listens, converted by newEntry, and the number of IDs with any.
func rankCounters[T any](counters []counter, k int, newEntry func(id int32, listenCount int) T) (top []T, total int) {
	var keys []topk.Key
	for id, counter := range counters {
		if counter.listenCount > 0 {
			keys = append(keys, topk.NewKey(float32(counter.listenCount), id))
		}
	}
	for _, key := range topk.SelectSorted(keys, k) {
		top = append(top, newEntry(int32(key.Index()), counters[key.Index()].listenCount))
	}
	return top, len(keys)
}
