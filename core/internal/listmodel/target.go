package listmodel

// A Horizon is the period in which a listen is predicted.
type Horizon uint8

// The horizons. Unseen items are predicted over a month if the horizon is not Session.
const (
	Session Horizon = iota // the remainder of the open session
	Week
	Month // for items that have been idle for a month or more
)

// A target is one of the model's five prediction problems. Each has its own weights.
type target uint8

const (
	seenInSession target = iota
	seenInWeek
	idleInMonth
	unseenInSession
	unseenInMonth
	targetCount

	fittedTargetCount = unseenInSession
)

func selectTarget(horizon Horizon, isSeen bool) target {
	switch {
	case isSeen:
		return seenInSession + target(horizon)
	case horizon == Session:
		return unseenInSession
	}
	return unseenInMonth
}

// A term is a feature and its weight in a log-odds score.
type term struct {
	feature feature
	weight  float32
}

// weights are a linear model of the log-odds of a listen.
type weights struct {
	bias  float32
	terms []term
}

func (w *weights) score(x *featureVector) float32 {
	score := w.bias
	for _, t := range w.terms {
		score += t.weight * x[t.feature]
	}
	return score
}

// baseWeights are the plain scores that every user starts from. For seen items, the trainer learns
// a residual for each term, so a weight of 0 is a feature that only a personal fit uses.
var baseWeights = [targetCount]weights{
	seenInSession: {-5, []term{
		{follow, 0.4}, {nearLift, 0.6}, {agreement, 0.1}, {listens8, 0.1}, {recentListens, 0.2}, {hourOfDay, 0.15}, {artistInContext, 0.15},
		{albumInContext, 0.3}, {tableItem, 0.1}, {activeDays, 0.06}, {tagsInContext, 0.6},
		{near, 0}, {listens512, 0}, {retention, 0}, {skips, 0}, {artistNear, 0}, {profileArtist, 0},
	}},
	seenInWeek: {-3, []term{
		{listens32, 0.2}, {recentListens, 0.15}, {activeDays, 0.15}, {retention, 0.25}, {artistRecentDays, 0.1}, {listens512, 0.01},
		{listens8, 0}, {skips, 0}, {albumListens, 0}, {profileArtist, 0}, {profilePersistence, 0},
	}},
	idleInMonth: {-3.4, []term{
		{activeWeeks, 0.65}, {retention, 0.3}, {artistIdleTime, -0.08}, {listens512, 0.07}, {artistRecentDays, 0.05},
		{skips, 0}, {profileArtist, 0}, {profilePersistence, 0}, {profileTags, 0},
	}},
	unseenInSession: {-5.5, []term{
		{artistInContext, 0.6}, {albumInContext, 1}, {artistNear, 0.15}, {tagsInContext, 0.8}, {tableItem, 0.5}, {tableArtist, 0.2},
		{artistNewItems, 0.15}, {artistIdleTime, -0.1}, {artistUnplayedCount, -1}, {albumListens, 0.15}, {profileTags, 0.3}, {popularity, 0.1},
		{skipCount, -1}, {artistListens, 0.01},
	}},
	unseenInMonth: {-2.4, []term{
		{artistRecentListens, 0.4}, {artistRecentNewItems, 0.08}, {artistAge, -0.06}, {artistUnplayedCount, -0.4}, {artistSkips, -0.1},
		{artistListens, 0.02}, {skipCount, -1.5},
		{albumListens, 0.15}, {profileTags, 0.1}, {tableItem, 0.4}, {tableArtist, 0.1}, {popularity, 0.1},
	}},
}

// regularization is the precision of the Gaussian prior on each residual weight. Overlapping windows make
// the examples of a week or a month far from independent, so their prior is stronger. The targets for unseen
// items have no examples: today's library does not show which items the user could have played in the past.
var regularization = [fittedTargetCount]float64{seenInSession: 150, seenInWeek: 600, idleInMonth: 600}
