package main

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/profile"
)

const (
	warmUpDays = 28

	// An interest is a concept with listens on interestDays days within interestWindowDays. It is
	// adopted if more than idleDays without a listen precede those days, and abandoned if they follow.
	interestDays       = 5
	interestWindowDays = 28
	idleDays           = 120
)

// dailyRankings contains a model's top concepts at the end of each day of a userHistory.
type dailyRankings [][]profile.Concept

func computeDailyRankings(user *userHistory, model interestModel, kind profile.Kind, k int) dailyRankings {
	rankings, buffer := make(dailyRankings, len(user.days)), make([]profile.Preference, k)
	for i, day := range user.days {
		for _, event := range day.events {
			model.Observe(event)
		}
		for _, preference := range model.GetTopPreferences(kind, buffer) {
			rankings[i] = append(rankings[i], preference.Concept)
		}
	}
	return rankings
}

// metrics accumulates the results of one method.
type metrics struct {
	precisions, coverages     []float64 // per user: the mean over weeks
	adoptionLags, removalLags []float64 // per interest, in days; +Inf if over idleDays
}

// addForecasts evaluates the top k concepts against each following week. Precision is the fraction
// of them with a listen, and coverage is the fraction of the week's listens that they account for.
func (m *metrics) addForecasts(user *userHistory, rankings dailyRankings, kind profile.Kind, k int) {
	var precisions, coverages []float64
	for date := user.getFirstDate() + warmUpDays; date <= user.getLastDate(); date += 7 {
		weekCounts, totalCount := map[profile.Concept]int{}, 0
		for _, day := range user.days[user.findDayIndex(date):user.findDayIndex(date+7)] {
			for concept, listenCount := range day.listenCounts {
				if concept.Kind == kind {
					weekCounts[concept] += listenCount
					totalCount += listenCount
				}
			}
		}
		if totalCount == 0 {
			continue
		}
		hitCount, coveredCount := 0, 0
		for _, concept := range rankings[user.findDayIndex(date)-1] {
			hitCount += min(weekCounts[concept], 1)
			coveredCount += weekCounts[concept]
		}
		precisions = append(precisions, float64(hitCount)/float64(k))
		coverages = append(coverages, float64(coveredCount)/float64(totalCount))
	}
	if len(precisions) > 0 {
		m.precisions, m.coverages = append(m.precisions, computeMean(precisions)), append(m.coverages, computeMean(coverages))
	}
}

// addShifts measures the days until an adopted interest enters rankings, and until an abandoned one that is in rankings leaves.
func (m *metrics) addShifts(user *userHistory, rankings dailyRankings, kind profile.Kind) {
	measureLag := func(concept profile.Concept, startDate int, isRanked bool) float64 {
		for i := user.findDayIndex(startDate); i < user.findDayIndex(startDate+idleDays); i++ {
			if slices.Contains(rankings[i], concept) == isRanked {
				return float64(user.days[i].date - startDate)
			}
		}
		return math.Inf(1)
	}
	for concept, dates := range user.listenDates {
		if concept.Kind != kind {
			continue
		}
		dates = slices.Concat([]int{user.getFirstDate()}, dates, []int{user.getLastDate()})
		for first := 1; first+interestDays < len(dates); first++ {
			last := first + interestDays - 1
			if dates[last]-dates[first] >= interestWindowDays {
				continue
			}
			if dates[first]-dates[first-1] > idleDays {
				m.adoptionLags = append(m.adoptionLags, measureLag(concept, dates[first], true))
			}
			if dates[last+1]-dates[last] > idleDays && slices.Contains(rankings[user.findDayIndex(dates[last])], concept) {
				m.removalLags = append(m.removalLags, measureLag(concept, dates[last], false))
			}
		}
	}
}

func computeMean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// computeMedian returns the upper median of values, which must not be empty.
func computeMedian(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
