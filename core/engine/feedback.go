package engine

import (
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
)

// Feedback is what the listener has expressed about a track, an artist or a tag.
type Feedback struct {
	// Rule is the like, block, pin or mute on the subject under any variant of its name, or nil. It is read-only.
	Rule *history.Rule
	// IsBlocked reports a block on the subject or, for a track, on one of its artists or tags.
	IsBlocked bool
	// IsHeard reports that the subject is a track with a listen.
	IsHeard bool
}

// A subjectKey is equal for subjects that the catalog identifies. A subject that it lacks is keyed by name.
type subjectKey struct {
	kind string
	id   int32
	name track.Key
}

// GetFeedback returns the feedback on each of subjects.
func (e *Engine) GetFeedback(subjects []history.Subject) []Feedback {
	defer e.lock()()
	subjects = slices.Clone(subjects)
	for i, subject := range subjects {
		subjects[i], _ = e.resolveSubject(subject) // an unknown ID is a track without feedback
	}
	user, timeline, compiledRules := e.derived.GetUser(), e.derived.GetTimeline(), e.derived.GetRules()
	c := timeline.Catalog
	rulesByKey := map[subjectKey]*history.Rule{}
	for _, rule := range e.log.Preferences().Rules {
		if rule.Verdict != history.Forget && rule.Verdict != history.Lift {
			rulesByKey[newSubjectKey(c, rule.Subject)] = &rule
		}
	}
	feedback := make([]Feedback, len(subjects))
	for i, subject := range subjects {
		feedback[i].Rule = rulesByKey[newSubjectKey(c, subject)]
		feedback[i].IsBlocked = feedback[i].Rule != nil && feedback[i].Rule.Verdict == history.Block
	}

	c.BeginTentative()
	defer c.Rollback()
	for i, subject := range subjects {
		if subject.Track != nil {
			item := c.AddTentative(subject.Track)
			listenCount, _ := user.State.GetListenStats(item)
			canonicalListenCount, _ := user.State.GetListenStats(c.Canonical(item))
			feedback[i].IsHeard = listenCount+canonicalListenCount > 0
			feedback[i].IsBlocked = feedback[i].IsBlocked || !compiledRules.Allows(item)
		}
	}
	return feedback
}

func newSubjectKey(c *catalog.Catalog, subject history.Subject) subjectKey {
	if subject.Track != nil {
		if item, found := c.Find(subject.Track); found {
			return subjectKey{kind: "track", id: c.Canonical(item)}
		}
		return subjectKey{kind: "track", id: catalog.None, name: subject.Track.Key()}
	}
	key, nameKey := subjectKey{kind: "tag", id: c.FindTag(subject.Tag)}, track.NameKey(subject.Tag)
	if subject.Artist != "" {
		key, nameKey = subjectKey{kind: "artist", id: c.FindArtist(subject.Artist)}, track.ArtistKey(subject.Artist)
	}
	if key.id == catalog.None {
		key.name.Title = nameKey
	}
	return key
}
