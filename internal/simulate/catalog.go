package simulate

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

// A catalog is the synthetic music. Track IDs are contiguous per album, and album IDs per
// artist. Artists are assigned to genres round-robin, in descending order of popularity.
type catalog struct {
	seed          uint64
	genreCount    int
	artists       []artist
	albums        []album
	albumByTrack  []int32
	artistByTrack []int32 // redundant, but it saves a dependent cache miss
	titles        container.StringColumn

	chartsMutex sync.Mutex
	charts      map[[2]int32][]int32 // by genre and chart ID
}

// An idRange is the half-open interval [first, end).
type idRange struct{ first, end int32 }

func (s idRange) len() int32 { return s.end - s.first }

type artist struct {
	name           string
	albums, tracks idRange
}

type album struct {
	title  string
	artist int32
	tracks idRange
}

const (
	minArtistsPerGenre     = 12
	nonLatinArtistInterval = 13 // one artist in this many has a non-Latin name
)

func newCatalog(seed uint64, tracks int) *catalog {
	c := &catalog{seed: seed, albumByTrack: make([]int32, 0, tracks), artistByTrack: make([]int32, 0, tracks), charts: map[[2]int32][]int32{}}
	rng := rand.New(rand.NewPCG(seed, 0))
	names, titles := map[string]bool{}, map[string]bool{}
	for len(c.albumByTrack) < tracks {
		generator, id := nameGenerator{rng: rng}, len(c.artists)
		if id%nonLatinArtistInterval == nonLatinArtistInterval/2 {
			generator.language = &languages[id/nonLatinArtistInterval%len(languages)]
		}
		a := artist{name: generator.generateUniqueArtist(names)}
		a.albums.first, a.tracks.first = int32(len(c.albums)), int32(len(c.albumByTrack))
		clear(titles)
		for albums := 1 + toLongTailRank(rng.Float64(), 5); albums > 0 && len(c.albumByTrack) < tracks; albums-- {
			c.addAlbum(generator, titles, min(6+rng.IntN(8), tracks-len(c.albumByTrack)))
		}
		a.albums.end, a.tracks.end = int32(len(c.albums)), int32(len(c.albumByTrack))
		c.artists = append(c.artists, a)
	}
	c.genreCount = min(max(len(c.artists)/minArtistsPerGenre, 1), len(genres))
	return c
}

func (c *catalog) addAlbum(generator nameGenerator, used map[string]bool, tracks int) {
	first := int32(len(c.albumByTrack))
	for range tracks {
		c.titles.Append(generator.generateUniqueTitle(used))
		c.albumByTrack, c.artistByTrack = append(c.albumByTrack, int32(len(c.albums))), append(c.artistByTrack, int32(len(c.artists)))
	}
	c.albums = append(c.albums, album{generator.generateUniqueTitle(used), int32(len(c.artists)), idRange{first, first + int32(tracks)}})
}

// toLongTailRank maps uniform, in [0, 1), to a rank in [0, limit) with a long-tailed distribution.
func toLongTailRank(uniform float64, limit int32) int32 {
	return int32(uniform * uniform * uniform * float64(limit))
}

// A hashDomain identifies an attribute that is derived by hashing instead of being stored.
type hashDomain uint64

const (
	durationDomain hashDomain = iota
	topTrackDomain
	similarArtistDomain
	chartDomain
	tagDomain
	trackRatingDomain
	artistRatingDomain
)

// hashToUniform returns a value in [0, 1) that depends only on the seed, domain, a and b.
func (c *catalog) hashToUniform(domain hashDomain, a, b int32) float64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	source := rand.NewPCG((c.seed+uint64(domain))*goldenRatio+uint64(a), (uint64(a)<<32|uint64(b))*goldenRatio)
	return float64(source.Uint64()>>11) * 0x1p-53
}

func (c *catalog) getArtist(item int32) int32 { return c.artistByTrack[item] }

func (c *catalog) getDurationMs(item int32) int32 {
	uniform := c.hashToUniform(durationDomain, item, 0)
	return 1000 * int32(140+120*uniform+200*uniform*uniform*uniform*uniform)
}

// sampleArtist maps uniform, in [0, 1), to an artist of genre, biased towards popular artists.
func (c *catalog) sampleArtist(genre int32, uniform float64) int32 {
	count := (len(c.artists) - int(genre) + c.genreCount - 1) / c.genreCount
	return genre + int32(c.genreCount)*toLongTailRank(uniform, int32(count))
}

// getSimilarArtist returns the rank-th most similar artist to artistID, which is the same for all users.
func (c *catalog) getSimilarArtist(artistID, rank int32) int32 {
	return c.sampleArtist(artistID%int32(c.genreCount), math.Sqrt(c.hashToUniform(similarArtistDomain, artistID, rank)))
}

// getTopTrack returns the rank-th most popular track of artistID.
func (c *catalog) getTopTrack(artistID, rank int32) int32 {
	const stride = 67 // a prime above any artist's number of tracks, so that ranks do not collide
	tracks := c.artists[artistID].tracks
	return tracks.first + (int32(c.hashToUniform(topTrackDomain, artistID, 0)*stride)+rank*stride)%tracks.len()
}

const chartLength = 40

// getChart returns the distinct tracks of the public playlist chartID of genre. The result is cached and read-only.
func (c *catalog) getChart(genre, chartID int32) []int32 {
	c.chartsMutex.Lock()
	defer c.chartsMutex.Unlock()
	key := [2]int32{genre, chartID}
	chart := c.charts[key]
	if chart == nil {
		for position := range int32(chartLength) {
			artistID := c.sampleArtist(genre, c.hashToUniform(chartDomain, genre<<16|chartID, position))
			if item := c.getTopTrack(artistID, (chartID+position)%3); !slices.Contains(chart, item) {
				chart = append(chart, item)
			}
		}
		c.charts[key] = chart
	}
	return chart
}

// prefetchArtists loads the artists of items into the CPU cache. The CPU overlaps the misses of one loop.
func (c *catalog) prefetchArtists(items []int32) {
	var sum int32
	for _, item := range items {
		sum += c.artistByTrack[item]
	}
	runtime.KeepAlive(sum)
}

func (c *catalog) getTags(artistID int32) []string {
	genre := genres[int(artistID)%c.genreCount]
	scene := scenes[int(c.hashToUniform(tagDomain, artistID, 0)*3+float64(artistID%int32(c.genreCount)))%len(scenes)]
	mood := moods[int(c.hashToUniform(tagDomain, artistID, 1)*2+float64(artistID%int32(c.genreCount)*3))%len(moods)]
	return []string{genre, scene + " " + genre, mood}
}

const prefetchCount = 128

// prefetchNames loads the names of the first prefetchCount events into the CPU cache. In a large catalog, fillTrack
// has four levels of dependent cache misses. Loading one level for all events lets the CPU overlap them.
func (c *catalog) prefetchNames(events []event) {
	events = events[:min(len(events), prefetchCount)]
	var albumIDs, artistIDs [prefetchCount]int32
	var names [3][prefetchCount]string
	for i, e := range events {
		albumIDs[i], names[0][i] = c.albumByTrack[e.item], c.titles.At(int(e.item))
	}
	for i, id := range albumIDs[:len(events)] {
		artistIDs[i], names[1][i] = c.albums[id].artist, c.albums[id].title
	}
	for i, id := range artistIDs[:len(events)] {
		names[2][i] = c.artists[id].name
	}
	var sum byte
	for i := range events {
		for kind := range names {
			name := names[kind][i]
			sum += name[0] + name[len(name)-1]
		}
	}
	runtime.KeepAlive(sum)
}

func (c *catalog) fillTrack(item int32, t *track.Track) {
	trackAlbum := &c.albums[c.albumByTrack[item]]
	t.Title, t.Artist, t.Album = c.titles.At(int(item)), c.artists[trackAlbum.artist].name, trackAlbum.title
	t.TrackNumber, t.DurationMs = int(item-trackAlbum.tracks.first)+1, int64(c.getDurationMs(item))
}
