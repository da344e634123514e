package derived

import "github.com/ebb/ebb/core/internal/model"

// A Fit is the weights that predictions use.
type Fit struct {
	Weights   model.Weights
	PlayCount int // the number of plays that they were fitted on; 0 for the default weights
}

// Fit returns the current fit.
func (s *State) Fit() Fit { return s.fit }

// GetDefaultWeights returns the weights from before any fit.
func (s *State) GetDefaultWeights() model.Weights { return s.getDefaultWeights() }

// maxFitEvents is the number of latest events that a fit replays, which bounds its time and memory.
// Its examples are only the last few thousand, whose features hardly depend on anything earlier.
const maxFitEvents = 1 << 17

// Refit fits the model on the first playCount events of snapshot, and makes that the current fit.
func (s *State) Refit(snapshot *Snapshot, playCount int) error {
	events := snapshot.Events[max(playCount-maxFitEvents, 0):playCount]
	user, generation := s.newUser(snapshot.timeline, events), s.userGeneration
	weights, err := user.Model.Fit(events, snapshot.Checkpoint)
	if err != nil {
		return err
	}
	// Reusing the fitted user saves a replay. A complete fit also replaces a user that observed plays when their items had less metadata.
	isComplete := playCount == snapshot.timeline.finalizedCount
	if s.userGeneration == generation && len(events) == playCount && (isComplete || playCount < snapshot.timeline.finalizedCount && s.user == nil) {
		s.user, user.observedCount = user, playCount
	} else if isComplete && s.hasObservedOldMetadata {
		s.Invalidate(Change{Scope: ScopeUser})
	}
	s.fit = Fit{weights, playCount}
	s.applyWeights()
	return nil
}

// UseDefaultWeights makes the user's model ignore the fit until restore is called.
func (s *State) UseDefaultWeights() (restore func()) {
	s.setWeights(s.getDefaultWeights())
	return s.applyWeights
}

func (s *State) applyWeights() { s.setWeights(s.fit.Weights) }

func (s *State) setWeights(weights model.Weights) {
	if s.user == nil {
		return
	}
	if err := s.user.Model.SetWeights(weights); err != nil {
		panic(err) // the model and the weights come from one ModelSpec
	}
}
