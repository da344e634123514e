package engine

import (
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// An Interest is an artist or a tag in the taste profile.
type Interest struct {
	profile.Interest
	Name    string
	Verdict history.Verdict // of the listener's rule on it, or ""
}

// Profile returns the listener's interests at a time, by descending weight. If at
// is nil it uses the time of the last play, so that an old history has interests too.
func (e *Engine) Profile(at *int64) []Interest {
	defer e.lock()()
	timeline := e.derived.GetTimeline()
	if at == nil {
		at = new(max(timeline.LastEventAt(), 0))
	}
	verdicts := map[history.Subject]history.Verdict{}
	for _, rule := range e.log.Preferences().Rules {
		if rule.Track == nil && rule.Verdict != history.Forget {
			verdicts[history.Subject{Artist: track.ArtistKey(rule.Artist), Tag: track.NameKey(rule.Tag)}] = rule.Verdict
		}
	}
	var interests []Interest
	for _, interest := range e.derived.BuildProfileReport(*at) {
		name := interest.Name(timeline.Catalog)
		subject := history.Subject{Artist: track.ArtistKey(name)}
		if interest.Kind == profile.Tag {
			subject = history.Subject{Tag: track.NameKey(name)}
		}
		interests = append(interests, Interest{interest, name, verdicts[subject]})
	}
	return interests
}
