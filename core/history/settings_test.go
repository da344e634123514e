package history_test

import (
	"errors"
	"math"
	"testing"

	"github.com/ebb/ebb/core/history"
)

func TestValidateAcceptsBoundaryValues(t *testing.T) {
	for name, settings := range map[string]history.Settings{
		"defaults": {},
		"minimums": {Novelty: new(0.0), NoRepeatHours: new(0.0), MaxPerArtist: new(1)},
		"maximums": {Novelty: new(1.0), NoRepeatHours: new(float64(history.MaxTime)), MaxPerArtist: new(history.MaxPerArtistLimit)},
	} {
		if err := settings.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestValidateReportsNameRangeAndValue(t *testing.T) {
	for expected, settings := range map[string]history.Settings{
		"novelty must be from 0 to 1, not -0.1":                      {Novelty: new(-0.1)},
		"novelty must be from 0 to 1, not 2":                         {Novelty: new(2.0)},
		"novelty must be from 0 to 1, not NaN":                       {Novelty: new(math.NaN())},
		"noRepeatHours must be from 0 to 8640000000000000, not -1":   {NoRepeatHours: new(-1.0)},
		"noRepeatHours must be from 0 to 8640000000000000, not +Inf": {NoRepeatHours: new(math.Inf(1))},
		"maxPerArtist must be from 1 to 9007199254740991, not 0":     {MaxPerArtist: new(0)},
	} {
		if err := settings.Validate(); !errors.Is(err, history.ErrInvalid) || err.Error() != expected {
			t.Errorf("error %v, expected %q wrapping ErrInvalid", err, expected)
		}
	}
}
