package catalog

// Language returns the item's language tag. It is empty unless the item is a page of a site that has several languages.
func (c *Catalog) Language(item Item) string { return c.Table.Languages.At(int(item)) }

// FindLatestLanguage returns the language of the latest of events that has one, or "".
func (c *Catalog) FindLatestLanguage(events []Event) string {
	for i := len(events) - 1; i >= 0 && c.Table.Languages.Len() > 0; i-- {
		if language := c.Language(events[i].Item); language != "" {
			return language
		}
	}
	return ""
}
