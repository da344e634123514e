package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/profile"
)

const (
	minSpanDays = 56 // of an evaluated history
)

// A userHistory is one user's events, grouped by day. Dates are UTC days since 1970.
type userHistory struct {
	days        []dailyEvents
	listenDates map[profile.Concept][]int // ascending
}

type dailyEvents struct {
	date         int
	events       []catalog.Event
	listenCounts map[profile.Concept]int
}

// buildHistories sorts each user's events, keeps one in every stride, and returns the histories that span minSpanDays.
func buildHistories(c *catalog.Catalog, eventsByUser map[string][]catalog.Event, stride int) (users []*userHistory) {
	for _, name := range slices.Sorted(maps.Keys(eventsByUser)) {
		events := eventsByUser[name]
		slices.SortStableFunc(events, func(a, b catalog.Event) int { return cmp.Compare(a.At, b.At) })
		var subsample []catalog.Event
		for chunk := range slices.Chunk(events, stride) {
			subsample = append(subsample, chunk[0])
		}
		if user := newUserHistory(c, subsample); user.getLastDate()-user.getFirstDate() >= minSpanDays {
			users = append(users, user)
		}
	}
	return users
}

func newUserHistory(c *catalog.Catalog, events []catalog.Event) *userHistory {
	h := &userHistory{listenDates: map[profile.Concept][]int{}}
	for _, event := range events {
		date := int(event.At / decay.DayMs)
		if len(h.days) == 0 || h.getLastDate() != date {
			h.days = append(h.days, dailyEvents{date: date, listenCounts: map[profile.Concept]int{}})
		}
		today := &h.days[len(h.days)-1]
		today.events = append(today.events, event)
		for _, concept := range listListenedConcepts(c, event) {
			if today.listenCounts[concept]++; today.listenCounts[concept] == 1 {
				h.listenDates[concept] = append(h.listenDates[concept], date)
			}
		}
	}
	return h
}

func (h *userHistory) getFirstDate() int { return h.days[0].date }
func (h *userHistory) getLastDate() int  { return h.days[len(h.days)-1].date }

// findDayIndex returns the index of the first day on or after date.
func (h *userHistory) findDayIndex(date int) int {
	index, _ := slices.BinarySearchFunc(h.days, date, func(day dailyEvents, date int) int { return day.date - date })
	return index
}

// listListenedConcepts returns the concepts of event, or nil if it is a skip.
func listListenedConcepts(c *catalog.Catalog, event catalog.Event) []profile.Concept {
	if event.Skip {
		return nil
	}
	var concepts []profile.Concept
	if artist := c.Artist(event.Item); artist != catalog.None {
		concepts = append(concepts, profile.Concept{Kind: profile.Artist, ID: artist})
	}
	tags, _ := c.Tags(event.Item)
	for _, tag := range tags {
		concepts = append(concepts, profile.Concept{Kind: profile.Tag, ID: tag})
	}
	return concepts
}
