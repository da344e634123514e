package playlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/trackcodec"
)

var validVerdicts = []history.Verdict{history.Like, history.Block, history.Pin, history.Mute, history.Forget, history.Lift, history.Unforget}

func validateRule(rule *history.Rule) error {
	subjectCount := 0
	for _, isSet := range []bool{rule.Track != nil, strings.TrimSpace(rule.Artist) != "", strings.TrimSpace(rule.Tag) != ""} {
		if isSet {
			subjectCount++
		}
	}
	switch nameSize := len(rule.Artist) + len(rule.Tag); {
	case subjectCount != 1:
		return fmt.Errorf("the rule is %w: it must name one track, artist or tag", history.ErrInvalid)
	case nameSize > history.MaxTrackBytes:
		return fmt.Errorf("the rule is %w: its artist or tag has %d bytes, and the limit is %d", history.ErrInvalid, nameSize, history.MaxTrackBytes)
	case !slices.Contains(validVerdicts, rule.Verdict):
		return fmt.Errorf("the rule %.20q is %w", rule.Verdict, history.ErrInvalid)
	case rule.Track == nil:
		return nil
	case rule.Verdict != history.Like && rule.Verdict != history.Block && rule.Verdict != history.Lift:
		return fmt.Errorf("%q is %w for a track: it requires an artist or a tag", rule.Verdict, history.ErrInvalid)
	}
	return validateTrack(rule.Track, len(trackcodec.Append(nil, rule.Track)))
}

func isLiftingVerdict(verdict history.Verdict) bool {
	return verdict == history.Lift || verdict == history.Unforget
}

// A ruleKey is a hash of a rule's subject. Its lowest bit is set for a forget rule, which can coexist with another.
// A track's key depends on all of its metadata, because [track.IsSameTrack] is not transitive.
type ruleKey int64

func (k ruleKey) isForget() bool { return k&1 != 0 }

func newRuleKey(rule *history.Rule) ruleKey {
	var hash uint64
	switch {
	case rule.Track != nil:
		hash = hashText(0, encodeOptionalTrack(rule.Track))
	case strings.TrimSpace(rule.Artist) != "":
		hash = hashText(1, track.ArtistKey(rule.Artist))
	default:
		hash = hashText(2, track.NameKey(rule.Tag))
	}
	if rule.Verdict == history.Forget || rule.Verdict == history.Unforget {
		return ruleKey(hash | 1)
	}
	return ruleKey(hash &^ 1)
}

// A ruleEdit sets or lifts the rule with a key.
type ruleEdit struct {
	key  ruleKey
	time editTime
	rule history.Rule // zero if the rule is lifted, so that its subject is not retained
}

func newRuleEdit(rule history.Rule, time editTime) ruleEdit {
	edit := ruleEdit{key: newRuleKey(&rule), time: time}
	if !isLiftingVerdict(rule.Verdict) {
		edit.rule = rule
	}
	return edit
}

func (e *ruleEdit) isLifted() bool { return e.rule.Verdict == history.Lift }

// measureBytes returns the approximate encoded size of the rule, or 0 if it is lifted.
func (e *ruleEdit) measureBytes() int {
	const overheadBytes = 12
	if e.isLifted() {
		return 0
	}
	return overheadBytes + len(e.rule.Artist) + len(e.rule.Tag) + len(encodeOptionalTrack(e.rule.Track))
}

// compareRuleEdits orders edits by time, and breaks ties in the same way on every device.
func compareRuleEdits(a, b ruleEdit) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.rule.Verdict, b.rule.Verdict), cmp.Compare(a.rule.At, b.rule.At),
		cmp.Compare(a.rule.Artist, b.rule.Artist), cmp.Compare(a.rule.Tag, b.rule.Tag))
}

// isEquivalentRule reports whether a and b have identical subjects and verdicts.
// It compares At only for Forget, where that is the cutoff time.
func isEquivalentRule(a, b *history.Rule) bool {
	return a.Verdict == b.Verdict && (a.Verdict != history.Forget || a.At == b.At) &&
		a.Artist == b.Artist && a.Tag == b.Tag && encodeOptionalTrack(a.Track) == encodeOptionalTrack(b.Track)
}

// cloneTrack returns a deep copy of a rule's track, which may be nil.
func cloneTrack(metadata *track.Track) *track.Track {
	return decodeOptionalTrack(encodeOptionalTrack(metadata))
}
