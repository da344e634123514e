package cluster

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
)

// maxAssignedClusterCount is the number of the largest clusters that other artists can join.
const maxAssignedClusterCount = 12

// A clusterVector has one value for each of the largest clusters.
type clusterVector [maxAssignedClusterCount]float32

// tagShares gives, for each tag, the share of each cluster's weight whose artists have it.
type tagShares struct {
	dense.Column[clusterVector]
}

func computeTagShares(c *catalog.Catalog, clusters []*Cluster, getWeight func(catalog.Artist) float32) (shares tagShares) {
	for i, cluster := range clusters[:min(len(clusters), maxAssignedClusterCount)] {
		for _, artist := range cluster.Artists {
			for _, tag := range collectTags(c, artist) {
				shares.Ensure(tag)[i] += getWeight(artist) / cluster.weight
			}
		}
	}
	return shares
}

// findDistinctiveTags returns up to two tags that most of a cluster has, and that are rare in the clusters before it.
func (s tagShares) findDistinctiveTags(c *catalog.Catalog, index int) (tags []catalog.Tag) {
	const maxTagCount, minShare, minMargin = 2, 0.6, 0.3
	if index >= maxAssignedClusterCount {
		return nil
	}
	getMargin := func(tag catalog.Tag) float32 {
		shares := s.Get(tag)
		return shares[index] - slices.Max(append(shares[:index:index], 0))
	}
	for tag := range catalog.Tag(len(s.Column)) {
		if s.Column[tag][index] >= minShare && getMargin(tag) >= minMargin {
			tags = append(tags, tag)
		}
	}
	slices.SortFunc(tags, func(a, b catalog.Tag) int {
		return cmp.Or(cmp.Compare(getMargin(b), getMargin(a)), cmp.Compare(c.TagName(a), c.TagName(b)))
	})
	return tags[:min(len(tags), maxTagCount)]
}

// assignOtherArtists adds each artist outside the cores to the cluster that has the most evidence for it, if any has.
func assignOtherArtists(c *catalog.Catalog, events []catalog.Event, clusters []*Cluster, shares tagShares, ids *dense.Column[int32]) {
	const tableVote, minVote = 4, 0.2 // a co-occurrence in a session is 1, and a tag at most 1
	votes := make([]clusterVector, c.ArtistCount())
	addVote := func(artist, voter catalog.Artist, weight float32) {
		if id := ids.Get(voter); id > 0 && id <= maxAssignedClusterCount {
			votes[artist][id-1] += weight
		}
	}
	for a, b := range iterateNeighbors(c, events) {
		addVote(a, b, 1)
		addVote(b, a, 1)
	}
	for _, cluster := range clusters {
		for _, voter := range cluster.Artists {
			neighbors, weights := c.Table.ArtistNear.At(int(voter))
			for i, neighbor := range neighbors {
				addVote(neighbor, voter, tableVote*weights[i].Value())
			}
		}
	}
	for artist := range catalog.Artist(len(votes)) {
		items, vector := c.ItemsByArtist(artist), &votes[artist]
		if ids.Get(artist) != 0 || len(items) == 0 {
			continue
		}
		for tag := range c.AllTags(items[0]) {
			for i, share := range shares.Get(tag) {
				vector[i] += share
			}
		}
		bestVote := float32(minVote)
		for i, vote := range vector {
			if vote > bestVote {
				bestVote, *ids.Ensure(artist) = vote, int32(i+1)
			}
		}
	}
}
