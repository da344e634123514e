package profile_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/profile"
)

// The four behaviors of the paper's section 4.

func newUpdateScenario() *scenario {
	return newScenario(30, phase{days: 40, listens: 1}, phase{days: 30, listens: 1, skips: 6}, phase{days: 50, listens: 4})
}

func newForgettingScenario() *scenario {
	return newScenario(30, phase{days: 40, listens: 4}, phase{days: 110})
}

func newBurstScenario() *scenario {
	return newScenario(30, phase{days: 5}, phase{days: 2, listens: 12}, phase{days: 53})
}

func newPeriodicScenario() *scenario {
	active := phase{days: 20, listens: 2}
	return newScenario(30, active, phase{days: 80}, active, phase{days: 30})
}

func isNonIncreasing(weights []float32) bool {
	return slices.IsSortedFunc(weights, func(a, b float32) int { return cmp.Compare(b, a) })
}

func TestWeightFollowsFeedbackGradually(t *testing.T) {
	s := newUpdateScenario()
	for name, weights := range map[string][]float32{"Eq. 2": s.computeUndecayedWeights(), "Eq. 3": s.computeWeights()} {
		if !slices.IsSorted(weights[:40]) || weights[39] <= profile.EntryWeight {
			t.Errorf("%s: weights = %v, expected to rise above EntryWeight", name, weights[:40])
		}
		if weights[69] > weights[39]-0.05 {
			t.Errorf("%s: weight after skips = %v, expected at least 0.05 below %v", name, weights[69], weights[39])
		}
		if weights[119] <= weights[69] {
			t.Errorf("%s: weight after more listens = %v, expected above %v", name, weights[119], weights[69])
		}
		for day := 5; day < len(weights); day++ {
			if delta := weights[day] - weights[day-1]; max(delta, -delta) > 0.1 {
				t.Errorf("%s: weight changed by %v on day %d, expected at most 0.1", name, delta, day)
			}
		}
	}
}

func TestUnplayedInterestDecaysGradually(t *testing.T) {
	s := newForgettingScenario()
	weights, undecayed := s.computeWeights(), s.computeUndecayedWeights()
	removalDay := 40 + slices.Index(weights[40:], 0)
	if removalDay < 80 {
		t.Fatalf("removal day = %d, expected at least 80", removalDay)
	}
	if !isNonIncreasing(weights[40:]) || weights[removalDay-1] > weights[40]/3 {
		t.Errorf("Eq. 3: weights = %v, expected to fall monotonically to a third before removal", weights[40:])
	}
	if undecayed[removalDay-1] != undecayed[40] || undecayed[removalDay] != 0 {
		t.Errorf("Eq. 2: weights = %v, expected constant until removal", undecayed[40:])
	}
}

func TestUnconfirmedBurstDecaysQuickly(t *testing.T) {
	if weights := newBurstScenario().computeWeights(); weights[5] != profile.EntryWeight || weights[6+14] > 0.6*weights[6] || weights[6+35] != 0 {
		t.Errorf("weights = %v, expected insertion on day 5, 40%% decay 14 days after the burst, and removal within 35", weights)
	}
	if established := newForgettingScenario().computeWeights(); established[39+14] < 0.8*established[39] {
		t.Errorf("an established interest decayed from %v to %v in 14 days, expected at most 20%%", established[39], established[39+14])
	}
}

func TestPeriodicInterestReturnsAtEntryWeight(t *testing.T) {
	weights := newPeriodicScenario().computeWeights()
	if weights[99] != 0 {
		t.Fatalf("weight between the periods = %v, expected 0", weights[99])
	}
	delayDays := slices.IndexFunc(weights[100:], func(weight float32) bool { return weight > 0 })
	if delayDays < 0 || delayDays > 2 || weights[100+delayDays] != 0.5 {
		t.Errorf("weights of the second period = %v, expected 0.5 within 2 days", weights[100:120])
	}
}

func TestInactiveMonthPreservesProfile(t *testing.T) {
	s := newScenario(30, phase{days: 60, listens: 1})
	before := s.reportTarget()
	after := s.addInactiveDays(31).addPhases(phase{days: 1}).reportTarget()
	if after.Weight < 0.9*before.Weight || after.Trend != profile.Stable {
		t.Errorf("weight %v and trend %s, expected at least 90%% of %v and stable", after.Weight, after.Trend, before.Weight)
	}
}

func TestFavoriteIsRemovedAfterUnplayedYear(t *testing.T) {
	favorite := phase{days: 9 * 365, listens: 20}
	for name, s := range map[string]*scenario{
		"active year":   newScenario(20, favorite, phase{days: 365}),
		"inactive year": newScenario(20, favorite).addInactiveDays(365),
	} {
		if actual := s.reportTarget().Weight; actual != 0 {
			t.Errorf("%s: weight = %v, expected 0", name, actual)
		}
	}
}

func TestDefaultsNormalizeDailyVolume(t *testing.T) {
	for _, volume := range []int{5, 30, 200} {
		if weights := newScenario(volume, phase{days: 1, listens: 1}, phase{days: 5}).computeWeights(); slices.Max(weights) != 0 {
			t.Errorf("volume %d: weights after 1 listen = %v, expected all 0", volume, weights)
		}
		if weights := newScenario(volume, phase{days: 30, listens: 1}).computeWeights(); weights[29] == 0 {
			t.Errorf("volume %d: weight after 30 daily listens = 0, expected positive", volume)
		}
		weights := newScenario(volume, phase{days: 30, listens: volume / 5}).computeWeights()
		if weights[1] == 0 || weights[29] < 0.8 || weights[29] > 0.92 {
			t.Errorf("volume %d: weights for 20%% of listens = %v, expected insertion by day 1 and a final 0.8 to 0.92", volume, weights)
		}
	}
}

func TestRecommendedListensNeitherInsertNorRetain(t *testing.T) {
	if actual := newScenario(30, phase{days: 60, recommended: 20}).reportTarget().Weight; actual != 0 {
		t.Errorf("weight from recommended listens alone = %v, expected 0", actual)
	}
	organic := phase{days: 20, listens: 2}
	actual := newScenario(30, organic, phase{days: 90, recommended: 20}).computeWeights()
	baseline := newScenario(30, organic, phase{days: 90}).computeWeights()
	if actual[40] > baseline[40]+0.05 || actual[109] != 0 {
		t.Errorf("weights with recommended listens = %v, expected to decay like %v", actual, baseline)
	}
}

func TestTrendClassification(t *testing.T) {
	steady := phase{days: 90, listens: 2}
	for _, test := range []struct {
		expected profile.Trend
		phases   []phase
	}{
		{profile.Stable, []phase{steady}},
		{profile.Emerging, []phase{{days: 6, listens: 3}}},
		{profile.Emerging, []phase{steady, {days: 14, listens: 25}}},
		{profile.Fading, []phase{steady, {days: 12}}},
		{profile.Fading, []phase{{days: 1, listens: 20}, {days: 5}}},
		{profile.Returning, []phase{steady, {days: 150}, {days: 5, listens: 2}}},
	} {
		if actual := newScenario(30, test.phases...).reportTarget().Trend; actual != test.expected {
			t.Errorf("trend after %+v = %q, expected %q", test.phases, actual, test.expected)
		}
	}
}
