package catalog

import "github.com/ebb/ebb/core/track"

// HasPlainCredit reports whether item credits nothing but the name of its [Catalog.Artist]. It is
// a conservative check that parses no credit. That name may still list several artists.
func (c *Catalog) HasPlainCredit(item Item) bool {
	artist := c.Artist(item)
	if artist == None {
		return false
	}
	names := c.TrackNames(item)
	return names.Artist == c.ArtistName(artist) && len(names.Artists) == 0 && !track.MayHaveFeaturedCredit(names.Title) &&
		len(c.locals.getVariantIDs(item)) == 0
}

// ListPossibleCredits returns every name for which [Catalog.CreditsAny] can be true of item, whichever names are artists.
func (c *Catalog) ListPossibleCredits(item Item) (names []string) {
	// A credit that stays undivided is tested for every run of its parts.
	credits := c.listCredits(item, func(part string) bool {
		names = append(names, part)
		return false
	})
	return append(names, credits...)
}
