package baseline

import (
	"cmp"
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
)

// NewPopular returns a model that ranks the table's items by their number of users.
func NewPopular(c *catalog.Catalog) *Model { return newModel(popular{catalog: c}) }

// NewMostPlayed returns a model that ranks the user's items by listen count. The most recent item wins a tie.
func NewMostPlayed(*catalog.Catalog) *Model { return newModel(&mostPlayed{}) }

// NewOwnMarkov returns the user's first-order Markov model. It ranks items by how often
// they directly followed the latest listen's item. The most recent transition wins a tie.
func NewOwnMarkov(*catalog.Catalog) *Model {
	return newModel(&userMarkov{transitionCounts: map[transition]int32{}, successors: map[catalog.Item]frequencyRanking{}})
}

// NewCrowdRules returns the sequential-rules model. It ranks by the table's Next row of the latest listen's item.
func NewCrowdRules(c *catalog.Catalog) *Model { return newModel(globalRules{catalog: c}) }

// stateless is embedded by the strategies that read only the table.
type stateless struct{}

func (stateless) addListen(listen)    {}
func (stateless) removeListen(listen) {}

type popular struct {
	stateless
	catalog *catalog.Catalog
}

func (p popular) rankItems(catalog.Item, listenCounts) iter.Seq[catalog.Item] {
	return slices.Values(p.catalog.ItemsByPopularity())
}

func (popular) explainRanking(catalog.Item) model.Contribution {
	return model.Contribution{Cause: model.Popular, Source: catalog.None, Share: 1}
}

type mostPlayed struct{ ranking frequencyRanking }

func (m *mostPlayed) addListen(added listen) { m.ranking.addIncrement(added.item, added.itemCount) }

func (m *mostPlayed) removeListen(removed listen) { m.ranking.removeIncrement(removed.itemCount) }

func (m *mostPlayed) rankItems(_ catalog.Item, counts listenCounts) iter.Seq[catalog.Item] {
	return m.ranking.rankItems(counts.getCount)
}

func (*mostPlayed) explainRanking(catalog.Item) model.Contribution {
	return model.Contribution{Cause: model.Favorite, Source: catalog.None, Share: 1}
}

type transition struct{ source, target catalog.Item }

type userMarkov struct {
	transitionCounts map[transition]int32
	successors       map[catalog.Item]frequencyRanking // by source
}

func (m *userMarkov) addListen(added listen) {
	key := transition{added.previousItem, added.item}
	m.transitionCounts[key]++
	ranking := m.successors[key.source]
	ranking.addIncrement(key.target, m.transitionCounts[key])
	m.successors[key.source] = ranking
}

func (m *userMarkov) removeListen(removed listen) {
	key := transition{removed.previousItem, removed.item}
	ranking := m.successors[key.source]
	ranking.removeIncrement(m.transitionCounts[key])
	m.successors[key.source] = ranking
	m.transitionCounts[key]--
}

func (m *userMarkov) rankItems(latestItem catalog.Item, _ listenCounts) iter.Seq[catalog.Item] {
	ranking := m.successors[latestItem]
	return ranking.rankItems(func(item catalog.Item) int32 { return m.transitionCounts[transition{latestItem, item}] })
}

func (*userMarkov) explainRanking(latestItem catalog.Item) model.Contribution {
	return model.Contribution{Cause: model.OwnSequence, Source: latestItem, Share: 1}
}

type globalRules struct {
	stateless
	catalog *catalog.Catalog
}

func (g globalRules) rankItems(latestItem catalog.Item, _ listenCounts) iter.Seq[catalog.Item] {
	rows := &g.catalog.Table.Next
	var successors []catalog.Item
	if latestItem != catalog.None {
		successors, _ = rows.At(int(latestItem))
	}
	return slices.Values(slices.SortedStableFunc(slices.Values(successors), func(a, b catalog.Item) int {
		return cmp.Compare(rows.Weight(int(latestItem), int(b)), rows.Weight(int(latestItem), int(a)))
	}))
}

func (globalRules) explainRanking(latestItem catalog.Item) model.Contribution {
	return model.Contribution{Cause: model.CrowdSequence, Source: latestItem, Share: 1}
}
