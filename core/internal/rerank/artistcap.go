package rerank

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// An artistCap limits the number of recommendations that credit one artist.
type artistCap struct {
	catalog *catalog.Catalog

	limit            int
	radioArtist      catalog.Artist // or catalog.None
	radioArtistLimit int

	counts dense.Column[int] // by artist
	// countsByKey is for featured artists that have no ID. Interning them would modify the catalog.
	countsByKey map[string]int
}

// newArtistCap returns the cap for the list of s, with no recommendations counted.
func newArtistCap(s *scope) artistCap {
	c, request, itemCount := s.catalog, &s.Request, s.estimateLength()
	defaultLimit := max(2, itemCount/10)
	if len(request.Filter.Artists) > 0 {
		defaultLimit = mix.MaxCount // the caller asked for these artists
	}
	a := artistCap{catalog: c, limit: cmp.Or(request.MaxPerArtist, defaultLimit), radioArtist: catalog.None, countsByKey: map[string]int{}}
	if request.Radio != nil {
		a.radioArtist, a.radioArtistLimit = request.Radio.Artist, cmp.Or(request.MaxPerArtist, max(defaultLimit, itemCount/3))
	}
	return a
}

// addCredits counts one recommendation for each artist credited on item.
func (a *artistCap) addCredits(item catalog.Item) {
	for _, name := range a.catalog.Credits(item) {
		if artist := a.catalog.FindArtist(name); artist != catalog.None {
			*a.counts.Ensure(artist)++
		} else {
			a.countsByKey[track.ArtistKey(name)]++
		}
	}
}

func (a *artistCap) isReached(artist catalog.Artist) bool {
	count := a.counts.Get(artist)
	if artist == a.radioArtist {
		return count > 0 && count >= a.radioArtistLimit
	}
	return count >= a.limit
}

func (a *artistCap) isReachedByAnyCredit(item catalog.Item) bool {
	return slices.ContainsFunc(a.catalog.Credits(item), func(name string) bool {
		if artist := a.catalog.FindArtist(name); artist != catalog.None {
			return a.isReached(artist)
		}
		return a.countsByKey[track.ArtistKey(name)] >= a.limit
	})
}
