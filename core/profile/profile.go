// Package profile tracks a user's interest in artists and tags. It implements
// Picault and Ribière, "An empirical user profile adaptation mechanism that
// reacts to shifts of interests". Call [New], then [Profile.Observe] with each
// play in time order. Equation and section numbers are the paper's.
package profile

import (
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
)

// A Kind is a type of concept.
type Kind uint8

// The kinds of concept.
const (
	Artist Kind = iota
	Tag
)

func (k Kind) String() string { return [...]string{"artist", "tag"}[k] }

// A Concept is an artist or a tag, identified by its catalog ID.
type Concept struct {
	Kind Kind
	ID   int32
}

// Name returns the name of the concept in c.
func (concept Concept) Name(c *catalog.Catalog) string {
	if concept.Kind == Tag {
		return c.TagName(concept.ID)
	}
	return c.ArtistName(concept.ID)
}

// A Profile contains the concept history stack and the weighted preferences.
// It depends only on the observed plays, not on the catalog's other items.
type Profile struct {
	catalog     *catalog.Catalog
	params      Params
	clock       clock
	idf         idfTable
	stack       [2][]stackEntry // by Kind, then by ID
	activeIDs   [2][]int32      // by Kind: preferences and concepts with a rule, and former ones until pruned
	prunedTicks [2]int32        // by Kind: when GetTopPreferences last pruned activeIDs
	durationsMs []int32         // by item; 0 if not yet observed
	tagBuffer   [maxTagCount]weightedTag
}

// New returns an empty profile with the default parameters.
func New(c *catalog.Catalog) *Profile { return Defaults.New(c) }

// New returns an empty profile that uses params.
func (params Params) New(c *catalog.Catalog) *Profile {
	return &Profile{catalog: c, params: params, clock: newClock(params), idf: newIDFTable(c.Table)}
}

// An observation is the input that one play gives to each of its concepts.
type observation struct {
	at           int64
	isOccurrence bool    // counts toward persistence
	feedback     float32 // f × r × the time factor
	beta         float32
}

// Observe updates p with the next play. A recommended play can slightly change the
// weight of a preference, but can neither insert a concept nor prevent its removal.
func (p *Profile) Observe(event catalog.Event) { p.observeEvent(&event) }

// observeEvent is [Profile.Observe]. It returns the item's tag vector, which is valid until the next is computed.
func (p *Profile) observeEvent(event *catalog.Event) []weightedTag {
	input := observation{at: event.At, isOccurrence: event.IsOrganicListen(), feedback: p.params.ListenFeedback, beta: p.params.ListenBeta}
	switch {
	case event.Skip:
		input.feedback, input.beta = p.params.SkipFeedback, p.params.SkipBeta
	case event.Chosen:
		input.feedback *= p.params.ChosenRank
	}
	input.feedback *= computeTimeFactor(event.PlayedMs, p.observeDuration(event))
	p.Advance(event.At)
	if input.isOccurrence {
		p.clock.countListen()
	}
	if artist := p.catalog.Artist(event.Item); artist != catalog.None {
		p.updateConcept(Concept{Artist, artist}, 1, &input)
	}
	tags := p.computeTagVector(event.Item)
	for _, tag := range tags {
		p.updateConcept(Concept{Tag, tag.id}, tag.weight, &input)
	}
	return tags
}

// Advance moves the profile's clock forward to at. An earlier time has no effect.
func (p *Profile) Advance(at int64) { p.clock.advanceTo(at) }

// computeTimeFactor replaces the paper's log(t/l), which is negative for every
// partial listen and would invert the feedback.
func computeTimeFactor(playedMs, durationMs int32) float32 {
	if playedMs == catalog.Unknown {
		return 1
	}
	return (1 + float32(playedMs)/float32(durationMs)) / 2
}

// observeDuration updates and returns l: the larger of the item's duration and its
// longest play. On the item's first play, it also adds the item to p.idf.
func (p *Profile) observeDuration(event *catalog.Event) int32 {
	if int(event.Item) >= len(p.durationsMs) {
		p.durationsMs = dense.Grow(p.durationsMs, p.catalog.Len())
	}
	durationMs := &p.durationsMs[event.Item]
	if *durationMs == 0 {
		*durationMs = int32(min(max(p.catalog.DurationMs(event.Item), 1), math.MaxInt32))
		p.idf.addDocument(p.catalog, event.Item)
	}
	*durationMs = max(*durationMs, event.PlayedMs)
	return *durationMs
}
