package replay

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
)

// A spy is a model and a resolver that logs its calls. The resolver adds 10 to each item.
type spy struct {
	model.Model
	calls []string
}

func (s *spy) logCall(format string, args ...any) {
	s.calls = append(s.calls, fmt.Sprintf(format, args...))
}

func (s *spy) Observe(events ...catalog.Event) { s.logCall("observe %d", events[0].Item) }

func (s *spy) Predict(query model.Query) []model.Prediction {
	s.logCall("predict %d at %d s", query.Count, query.At/1000)
	return nil
}

func (s *spy) FindItem(event catalog.Event) catalog.Item { return event.Item + 10 }

func (s *spy) AddEvent(event catalog.Event) catalog.Event {
	s.logCall("add %d", event.Item)
	event.Item += 10
	return event
}

func (s *spy) newLoop() Loop {
	return Loop{
		Models:     []model.Model{s},
		Count:      5,
		Checkpoint: model.NoCheckpoint,
		Score:      func(result Result) { s.logCall("score %d for model %d", result.Target, result.ModelIndex) },
	}
}

// testEvents start 60 s apart and last 1 s.
var testEvents = []catalog.Event{
	{Item: 0, At: 0, PlayedMs: 1000},
	{Item: 1, At: 60_000, PlayedMs: 1000},
	{Item: 2, At: 120_000, PlayedMs: 1000, Skip: true},
	{Item: 3, At: 180_000, PlayedMs: 1000, Chosen: true},
}

func TestRunOrdersCalls(t *testing.T) {
	for name, testCase := range map[string]struct {
		configureLoop func(*Loop, *spy)
		start         int
		expected      []string
	}{
		"skips are observed but not scored": {func(*Loop, *spy) {}, 1, []string{
			"predict 5 at 1 s", "score 1 for model 0", "observe 1", "observe 2", "predict 5 at 121 s", "score 3 for model 0", "observe 3",
		}},
		"OrganicOnly does not score chosen listens": {func(loop *Loop, _ *spy) { loop.OrganicOnly = true }, 1, []string{
			"predict 5 at 1 s", "score 1 for model 0", "observe 1", "observe 2", "observe 3",
		}},
		"an item is added after every model has predicted": {func(loop *Loop, s *spy) { loop.Models, loop.Resolver = []model.Model{s, s}, s }, 3, []string{
			"predict 5 at 121 s", "score 13 for model 0", "predict 5 at 121 s", "score 13 for model 1", "add 3", "observe 13", "observe 13",
		}},
	} {
		s := &spy{}
		loop := s.newLoop()
		testCase.configureLoop(&loop, s)
		if err := loop.Run(testEvents, testCase.start); err != nil || !slices.Equal(s.calls, testCase.expected) {
			t.Errorf("%s: calls = %q, error %v; expected %q", name, s.calls, err, testCase.expected)
		}
	}
}

func TestRunStopsAtCheckpointError(t *testing.T) {
	s, expected := &spy{}, errors.New("interrupted")
	loop := s.newLoop()
	loop.Checkpoint = func() error { return expected }
	if err := loop.Run(testEvents, 2); !errors.Is(err, expected) || !slices.Equal(s.calls, []string{"observe 2"}) {
		t.Errorf("calls = %q, error %v; expected only the skip to be observed, and error %v", s.calls, err, expected)
	}
}
