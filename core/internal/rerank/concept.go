package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
)

var noConcept = newArtistConcept(catalog.None)

func newArtistConcept(artist catalog.Artist) profile.Concept {
	return profile.Concept{Kind: profile.Artist, ID: artist}
}

func newTagConcept(tag catalog.Tag) profile.Concept {
	return profile.Concept{Kind: profile.Tag, ID: tag}
}
