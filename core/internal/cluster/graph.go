package cluster

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

const (
	maxEventCount = 20_000
	neighborCount = 4 // of each listen: the preceding changes of artist in its session

	// The weights of the table and of tags, relative to the user's own sessions.
	tableWeight, tagWeight = 0.25, 0.1
)

// iterateNeighbors yields each pair of different artists that the user played close together.
func iterateNeighbors(c *catalog.Catalog, events []catalog.Event) iter.Seq2[catalog.Artist, catalog.Artist] {
	return func(yield func(a, b catalog.Artist) bool) {
		var window []catalog.Artist
		events = events[max(len(events)-maxEventCount, 0):]
		for i := range events {
			if i > 0 && events[i].At-events[i-1].At > track.SessionGapMs {
				window = window[:0]
			}
			artist := c.Artist(events[i].Item)
			if !events[i].IsOrganicListen() || artist == catalog.None || len(window) > 0 && window[len(window)-1] == artist {
				continue
			}
			for _, other := range window {
				if other != artist && !yield(other, artist) {
					return
				}
			}
			window = append(slices.Delete(window, 0, max(len(window)+1-neighborCount, 0)), artist)
		}
	}
}

// buildGraph returns the symmetric similarity matrix of artists.
func buildGraph(c *catalog.Catalog, events []catalog.Event, artists []catalog.Artist) [][]float32 {
	var nodes dense.Column[int] // by artist: 1 + its index in artists, or 0
	edges, tags := make([][]float32, len(artists)), make([][]catalog.Tag, len(artists))
	for i, artist := range artists {
		*nodes.Ensure(artist), edges[i], tags[i] = i+1, make([]float32, len(artists)), collectTags(c, artist)
	}
	counts := make([]float32, len(artists))
	for a, b := range iterateNeighbors(c, events) {
		if i, j := nodes.Get(a)-1, nodes.Get(b)-1; i >= 0 && j >= 0 {
			edges[max(i, j)][min(i, j)]++
			counts[i]++
			counts[j]++
		}
	}
	rows := &c.Table.ArtistNear
	for i, a := range artists {
		for j, b := range artists[:i] {
			const pseudocount = 10
			weight := edges[i][j] / fastmath.Sqrt((counts[i]+pseudocount)*(counts[j]+pseudocount))
			weight += tableWeight * (rows.Weight(int(a), int(b)) + rows.Weight(int(b), int(a)))
			weight += tagWeight * computeSquaredCosine(tags[i], tags[j]) / fastmath.Sqrt(float32(len(artists)))
			edges[i][j], edges[j][i] = weight, weight
		}
	}
	return edges
}

// collectTags returns the sorted tags of the artist's first few items.
func collectTags(c *catalog.Catalog, artist catalog.Artist) (tags []catalog.Tag) {
	const maxItemCount = 3
	items := c.ItemsByArtist(artist)
	for _, item := range items[:min(len(items), maxItemCount)] {
		tags = slices.AppendSeq(tags, c.AllTags(item))
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// computeSquaredCosine compares two sorted sets. The square suppresses the overlap from one broad tag.
func computeSquaredCosine(a, b []catalog.Tag) float32 {
	commonCount := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			commonCount, i, j = commonCount+1, i+1, j+1
		}
	}
	return float32(commonCount*commonCount) / float32(max(len(a)*len(b), 1))
}
