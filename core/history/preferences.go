package history

import "github.com/ebb/ebb/core/track"

// Preferences are a listener's explicit feedback and settings.
type Preferences struct {
	Rules    []Rule // oldest first
	Settings Settings
}

// A Rule assigns a verdict to a subject.
type Rule struct {
	Subject
	Verdict Verdict
	At      int64 // when the rule was set, in ms since 1970
}

// A Subject is the target of a rule. Exactly one field is set.
type Subject struct {
	Track  *track.Track
	Artist string
	Tag    string
}

// A Verdict is the effect of a rule. Its string value is stored.
type Verdict string

// A subject has at most one of Like, Block, Pin and Mute, and may also have Forget.
// Pin, Mute, Forget and Unforget apply only to artists and tags.
const (
	Like     Verdict = "like"
	Block    Verdict = "block"
	Pin      Verdict = "pin"
	Mute     Verdict = "mute"
	Forget   Verdict = "forget"   // the profile ignores the subject's plays up to Rule.At
	Lift     Verdict = ""         // removes the subject's Like, Block, Pin or Mute rule
	Unforget Verdict = "unforget" // removes the subject's Forget rule
)
