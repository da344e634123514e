package rerank

import (
	"fmt"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/profile"
)

// A Request specifies a list.
type Request struct {
	Kind        mix.Kind
	Count       int   // the maximum number of items
	DurationMs  int64 // the maximum total duration, or 0 for none
	At          int64 // ms since 1970
	UTCOffsetMs int64 // defines the user's midnight
	Seed        int64 // another seed gives another list

	Queue   []catalog.Item // items that will play before the list
	Exclude []catalog.Item
	Radio   *Radio // nil if the list is not a radio
	Filter  Filter

	// The caller validates these three, with history.Settings.Validate.
	Novelty       float64 // the fraction of unseen items; 0 and 1 are strict
	NoRepeatHours float64
	MaxPerArtist  int // 0 means a tenth of the list, and at least 2

	LibraryOnly bool
}

func (r *Request) validate() error {
	switch {
	case r.Kind != mix.Next && r.Kind != mix.Daily && r.Kind != mix.Forgotten:
		return fmt.Errorf("unknown kind of list %.20q: use next, daily or forgotten", r.Kind)
	case r.Count < 0 || r.Count > mix.MaxCount:
		return fmt.Errorf("count must be from 0 to %d, not %d", mix.MaxCount, r.Count)
	case r.DurationMs < 0:
		return fmt.Errorf("durationMs must be positive, not %d", r.DurationMs)
	}
	for _, years := range r.Filter.Years {
		if years.From > years.To {
			return fmt.Errorf("filter.years has a range from %d to the earlier year %d", years.From, years.To)
		}
	}
	return nil
}

// estimateLength returns the expected number of items in the list.
func (r *Request) estimateLength() int {
	if r.DurationMs > 0 {
		return int(min(int64(r.Count), r.DurationMs/assumedDurationMs+1))
	}
	return r.Count
}

// A Filter restricts a list. An item must match at least one element of each non-empty field.
type Filter struct {
	Artists []string // any credited artist
	Tags    []string
	Years   []mix.YearRange
}

// A Radio restricts a list to items that are similar to seed items, an artist or a tag.
type Radio struct {
	Items  []catalog.Item // excluded from the list
	Artist catalog.Artist // or catalog.None
	Tag    catalog.Tag    // or catalog.None; every recommendation has it
}

// A UserContext is the state of the user that a list is built for.
type UserContext struct {
	Events         []catalog.Event // in time order, including plays in progress
	FinalizedCount int             // Events[:FinalizedCount] is append-only from one list to the next
	Profile        *profile.Profile
	Rules          *Rules

	Model   model.Model // has observed Events; BuildList rolls back its tentative events
	ModelAt int64       // the query time for Model, which is never before its last event
}

// A Recommendation is one item of a list.
type Recommendation struct {
	Item        catalog.Item
	Probability float32  // that the user would play Item within the list's horizon
	Weak        bool     // has no personalized reason, is mostly skipped, or has low radio similarity
	Reasons     []Reason // largest share first
}

// A Reason is the contribution of one cause to the score of a recommendation.
type Reason struct {
	Cause   mix.Cause
	Source  catalog.Item    // or catalog.None
	Concept profile.Concept // its ID may be catalog.None
	Share   float32         // of the sum of the score's positive terms
}
