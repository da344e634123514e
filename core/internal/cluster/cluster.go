// Package cluster divides a user's artists into tastes. It builds a similarity graph from the user's
// sessions, the table and tags, and maximizes modularity by greedy merging (Clauset, Newman and Moore, 2004).
package cluster

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

const (
	maxNodeCount = 150 // the top artists are clustered, and the others assigned afterwards
	// resolution is below modularity's usual 1, so that noise does not split a uniform taste.
	resolution = 0.8
)

// A Cluster is one taste.
type Cluster struct {
	Artists []catalog.Artist // its core, by descending weight
	Tags    []catalog.Tag    // the tags that distinguish it, most specific first

	weight float32
	id     int32
	ids    *dense.Column[int32] // by artist: the id of its cluster, or 0; shared by all clusters
}

// Contains reports whether artist is in the cluster's core, or closer to it than to any other.
func (c *Cluster) Contains(artist catalog.Artist) bool { return c.ids.Get(artist) == c.id }

// Find returns the clusters by descending weight. getWeight measures the user's interest in an artist.
func Find(c *catalog.Catalog, events []catalog.Event, getWeight func(catalog.Artist) float32) []*Cluster {
	artists := selectTopArtists(c, getWeight)
	ids := new(dense.Column[int32])
	var clusters []*Cluster
	for _, nodes := range mergeByModularity(buildGraph(c, events, artists)) {
		cluster := &Cluster{ids: ids}
		for _, node := range nodes {
			cluster.Artists = append(cluster.Artists, artists[node])
			cluster.weight += getWeight(artists[node])
		}
		clusters = append(clusters, cluster)
	}
	slices.SortStableFunc(clusters, func(a, b *Cluster) int { return cmp.Compare(b.weight, a.weight) })
	for i, cluster := range clusters {
		cluster.id = int32(i + 1)
		for _, artist := range cluster.Artists {
			*ids.Ensure(artist) = cluster.id
		}
	}
	shares := computeTagShares(c, clusters, getWeight)
	for i, cluster := range clusters {
		cluster.Tags = shares.findDistinctiveTags(c, i)
	}
	assignOtherArtists(c, events, clusters, shares, ids)
	return clusters
}

func selectTopArtists(c *catalog.Catalog, getWeight func(catalog.Artist) float32) []catalog.Artist {
	collector := topk.NewCollector(maxNodeCount, func(a, b catalog.Artist) int {
		return cmp.Or(cmp.Compare(getWeight(b), getWeight(a)), cmp.Compare(c.ArtistName(a), c.ArtistName(b)))
	})
	for artist := range catalog.Artist(c.ArtistCount()) {
		if getWeight(artist) > 0 {
			collector.Add(artist)
		}
	}
	return collector.Sort()
}

// mergeByModularity returns the communities of a symmetric graph, each in ascending order. It overwrites
// edges. Communities with no edge between them are never merged.
func mergeByModularity(edges [][]float32) (communities [][]int) {
	degrees, totalDegree := make([]float32, len(edges)), float32(0)
	for i, row := range edges {
		communities = append(communities, []int{i})
		for _, weight := range row {
			degrees[i] += weight
		}
		totalDegree += degrees[i]
	}
	for {
		bestGain, a, b := float32(0), 0, 0
		for i, row := range edges {
			for j := 0; j < i && communities[i] != nil; j++ {
				if gain := row[j] - resolution*degrees[i]*degrees[j]/totalDegree; gain > bestGain && communities[j] != nil {
					bestGain, a, b = gain, j, i
				}
			}
		}
		if bestGain == 0 {
			return slices.DeleteFunc(communities, func(nodes []int) bool { return nodes == nil })
		}
		for k := range edges {
			edges[a][k] += edges[b][k]
			edges[k][a] = edges[a][k]
		}
		degrees[a] += degrees[b]
		communities[a], communities[b] = append(communities[a], communities[b]...), nil
		slices.Sort(communities[a])
	}
}
