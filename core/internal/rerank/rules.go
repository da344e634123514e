package rerank

import (
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// Rules are the user's likes, blocks, pins and mutes, indexed by catalog ID.
// Compile them again when the catalog has grown.
type Rules struct {
	catalog         *catalog.Catalog
	itemVerdicts    dense.Column[verdict]
	conceptVerdicts [2]dense.Column[verdict]  // by profile.Kind
	concepts        []profile.Concept         // those with a verdict
	forgottenUntil  map[profile.Concept]int64 // ms since 1970
	hasLikes        bool                      // or pins

	// Featured artists and same-title tracks may have no ID, so blocks also match by name.
	blockedArtistKeys map[string]bool
	blockedTracks     map[string][]*track.Track // by title key
}

// A verdict is a one-byte encoding of a [history.Verdict].
type verdict uint8

const (
	noVerdict verdict = iota
	liked
	blocked
	pinned
	muted
)

var verdictCodes = map[history.Verdict]verdict{history.Like: liked, history.Block: blocked, history.Pin: pinned, history.Mute: muted}

// CompileRules resolves the subjects of rules to IDs in c.
func CompileRules(c *catalog.Catalog, rules []history.Rule) *Rules {
	r := &Rules{
		catalog: c, forgottenUntil: map[profile.Concept]int64{},
		blockedArtistKeys: map[string]bool{}, blockedTracks: map[string][]*track.Track{},
	}
	for _, rule := range rules {
		r.hasLikes = r.hasLikes || rule.Verdict == history.Like || rule.Verdict == history.Pin
		if rule.Track != nil {
			r.addTrackRule(rule)
		} else {
			r.addConceptRule(rule)
		}
	}
	return r
}

func (r *Rules) addTrackRule(rule history.Rule) {
	item, found := r.catalog.Find(rule.Track)
	if found {
		*r.itemVerdicts.Ensure(item) = verdictCodes[rule.Verdict]
	}
	if rule.Verdict != history.Block {
		return
	}
	// A block covers the copies of a song under other IDs, but not the pages that share a title.
	if rule.Track.Ref() == "" || rule.Track.FirstArtist() != "" {
		key := track.TitleKey(rule.Track.Title)
		r.blockedTracks[key] = append(r.blockedTracks[key], rule.Track)
	}
}

func (r *Rules) addConceptRule(rule history.Rule) {
	concept := newTagConcept(r.catalog.FindTag(rule.Tag))
	if rule.Artist != "" {
		concept = newArtistConcept(r.catalog.FindArtist(rule.Artist))
		if rule.Verdict == history.Block {
			r.blockedArtistKeys[track.ArtistKey(rule.Artist)] = true
		} else if lead := newArtistConcept(r.catalog.LeadArtist(concept.ID)); r.getVerdict(lead) == noVerdict {
			concept = lead // the profile counts the tracks of "A & B" for A
		}
	}
	switch {
	case concept.ID == catalog.None:
	case rule.Verdict == history.Forget:
		r.forgottenUntil[concept] = rule.At
	default:
		*r.conceptVerdicts[concept.Kind].Ensure(concept.ID) = verdictCodes[rule.Verdict]
		r.concepts = append(r.concepts, concept)
	}
}

// InitProfile applies the forget rules, pins and mutes to p, which must have observed no events.
func (r *Rules) InitProfile(p *profile.Profile) {
	for concept, until := range r.forgottenUntil {
		p.Forget(concept, until)
	}
	r.ApplyToProfile(p)
}

// ApplyToProfile replaces the pins and mutes of p. A block is applied as a mute.
func (r *Rules) ApplyToProfile(p *profile.Profile) {
	p.ClearRules()
	for _, concept := range r.concepts {
		switch r.getVerdict(concept) {
		case pinned:
			p.SetRule(concept, profile.Pinned)
		case muted, blocked:
			p.SetRule(concept, profile.Muted)
		}
	}
}

// Allows reports whether item, its tags and all of its credited artists are unblocked.
func (r *Rules) Allows(item catalog.Item) bool {
	return !r.isBlockedByID(item) && !r.isBlockedByName(item)
}

// isBlockedByID is the fast half of Allows.
func (r *Rules) isBlockedByID(item catalog.Item) bool {
	_, isBlocked := r.findConcept(item, blocked)
	return isBlocked || r.itemVerdicts.Get(item) == blocked
}

// isBlockedByName is the slow half of Allows: it parses the credits of item.
func (r *Rules) isBlockedByName(item catalog.Item) bool {
	if len(r.blockedArtistKeys) > 0 && r.catalog.CreditsAny(item, r.blockedArtistKeys) {
		return true
	}
	return len(r.blockedTracks) > 0 && slices.ContainsFunc(r.blockedTracks[track.TitleKey(r.catalog.TrackNames(item).Title)],
		func(blockedTrack *track.Track) bool { return r.isCopy(item, blockedTrack) })
}

// isCopy reports whether item is blockedTrack under any ID.
func (r *Rules) isCopy(item catalog.Item, blockedTrack *track.Track) bool {
	if !r.catalog.HasName(item, blockedTrack) {
		return false
	}
	// While the library lists the track under its ID, only what the play log treats as that track is a copy.
	listed, found := r.catalog.Find(blockedTrack)
	isListed := found && r.catalog.InLibrary(listed) && new(r.catalog.TrackNames(listed)).Ref() == blockedTrack.Ref()
	return !isListed || track.IsSameTrack(new(r.catalog.TrackNames(item)), blockedTrack)
}

func (r *Rules) getVerdict(concept profile.Concept) verdict {
	return r.conceptVerdicts[concept.Kind].Get(concept.ID)
}

// isSuppressed reports whether concept is muted or has a forget rule.
func (r *Rules) isSuppressed(concept profile.Concept) bool {
	if len(r.forgottenUntil) > 0 {
		if _, isForgotten := r.forgottenUntil[concept]; isForgotten {
			return true
		}
	}
	return r.getVerdict(concept) == muted
}

// findConcept returns the first artist of item if its verdict is target, or else the first such tag.
func (r *Rules) findConcept(item catalog.Item, target verdict) (concept profile.Concept, found bool) {
	if artist := r.catalog.Artist(item); r.conceptVerdicts[profile.Artist].Get(artist) == target {
		return newArtistConcept(artist), true
	}
	if len(r.conceptVerdicts[profile.Tag]) > 0 {
		for tag := range r.catalog.AllTags(item) {
			if r.conceptVerdicts[profile.Tag].Get(tag) == target {
				return newTagConcept(tag), true
			}
		}
	}
	return noConcept, false
}
