package profile

// Params are the constants of the mechanism. A day is an active day: one with an organic
// listen. Occurrences are normalized to a user with 30 listens per day.
type Params struct {
	WindowDays     float32 // the time constant of the exponential window over Eq. 1
	SmoothingDays  float32 // added to D − d, so that 1 listen does not reach InsertionThreshold
	RepeatExponent float32 // n listens on one day are n^RepeatExponent occurrences

	// Thresholds on persistence.
	InsertionThreshold float32 // a concept enters the profile at this
	RemovalThreshold   float32 // a preference leaves the profile and the stack below this
	CandidateThreshold float32 // a concept that is not a preference leaves the stack below this

	ListenFeedback, SkipFeedback float32 // f
	ListenBeta, SkipBeta         float32 // β
	ChosenRank                   float32 // r for a recommended listen; r is 1 for other plays
	Lambda                       float32 // scales λ; at 0, Eq. 3 reduces to Eq. 2
}

// Defaults are the parameters that [New] uses.
var Defaults = Params{
	WindowDays: 28, SmoothingDays: 6, RepeatExponent: 0.5,
	InsertionThreshold: 0.3, RemovalThreshold: 0.1, CandidateThreshold: 0.04,
	ListenFeedback: 0.01, SkipFeedback: -0.006, ListenBeta: 0.0002, SkipBeta: 0.0004, ChosenRank: 0.25,
	Lambda: 1,
}

// EntryWeight is the weight of a concept on the day that it enters the profile (section 4.5).
const EntryWeight = 0.5
