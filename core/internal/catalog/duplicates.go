package catalog

// Canonical returns the first item that is the same recording as item. Others are copies
// under different IDs, as when a library has an album twice, or a table has two spellings.
func (c *Catalog) Canonical(item Item) Item { return item - c.canonicalOffsets.Get(item) }

// linkCopies sets the canonical item of a new item, and of the table's unused copies of item.
func (c *Catalog) linkCopies(item Item, isNew bool, copies []Item) {
	for _, other := range copies {
		if isNew {
			*c.canonicalOffsets.Ensure(item) = max(c.canonicalOffsets.Get(item), item-c.Canonical(other))
		} else if other > item && c.locals.get(other) == nil {
			*c.canonicalOffsets.Ensure(other) = other - c.Canonical(item)
		}
	}
}
