package build

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/table"
)

// A ClientCatalog maps a store's plays to catalog items as a client does: it starts
// with a table's items, and adds other tracks only when they are played.
type ClientCatalog struct {
	*catalog.Catalog
	store         *Store
	itemByVariant map[int32]catalog.Item
}

// NewClientCatalog returns a ClientCatalog that contains only the items of t.
func NewClientCatalog(t *table.Table, store *Store) *ClientCatalog {
	return &ClientCatalog{catalog.New(t), store, map[int32]catalog.Item{}}
}

// FindItem returns the play's item, or catalog.None. It does not modify the catalog.
func (c *ClientCatalog) FindItem(play Play) catalog.Item {
	if item, ok := c.itemByVariant[play.Item]; ok {
		return item
	}
	item, _ := c.Find(new(c.store.Track(play.Item)))
	return item
}

// AddStorePlay adds the play's track to the catalog, and returns the play with its catalog item.
func (c *ClientCatalog) AddStorePlay(play Play) catalog.Event {
	item, ok := c.itemByVariant[play.Item]
	if !ok {
		item = c.Add(new(c.store.Track(play.Item)))
		c.itemByVariant[play.Item] = item
	}
	play.Item = item
	return play
}

// AddStorePlays calls [ClientCatalog.AddStorePlay] for each of plays.
func (c *ClientCatalog) AddStorePlays(plays []Play) []catalog.Event {
	events := make([]catalog.Event, len(plays))
	for i, play := range plays {
		events[i] = c.AddStorePlay(play)
	}
	return events
}
