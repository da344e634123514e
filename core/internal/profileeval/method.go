package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/profile"
)

// An interestModel tracks one user's interests.
type interestModel interface {
	Observe(event catalog.Event)
	GetTopPreferences(kind profile.Kind, buffer []profile.Preference) []profile.Preference
}

type method struct {
	name     string
	newModel func(c *catalog.Catalog) interestModel
}

func newProfileMethod(name string, params profile.Params) method {
	return method{name, func(c *catalog.Catalog) interestModel { return params.New(c) }}
}

// forecastModel ranks concepts as a report does.
type forecastModel struct{ *profile.Forecaster }

var forecastMethod = method{"Reported weight", func(c *catalog.Catalog) interestModel {
	return forecastModel{profile.NewForecaster(profile.New(c))}
}}

func (m forecastModel) GetTopPreferences(kind profile.Kind, buffer []profile.Preference) []profile.Preference {
	ranking := slices.DeleteFunc(m.RankConcepts(), func(preference profile.Preference) bool { return preference.Kind != kind })
	return ranking[:min(len(ranking), cap(buffer))]
}

func newDecayMethod(halfLifeDays float64) method {
	name := fmt.Sprintf("Decay, half-life %g days", halfLifeDays)
	if math.IsInf(halfLifeDays, 1) {
		name = "Plain counts"
	}
	return method{name, func(c *catalog.Catalog) interestModel {
		return &decayModel{catalog: c, halfLifeMs: halfLifeDays * decay.DayMs, indexes: map[profile.Concept]int{}}
	}}
}

// decayModel is the baseline: exponentially decayed listen counts.
type decayModel struct {
	catalog    *catalog.Catalog
	halfLifeMs float64
	indexes    map[profile.Concept]int // into counts[kind]
	counts     [2][]decayedCount
}

// A decayedCount is stored as a logarithm relative to 1970, so that it needs no update as time passes.
type decayedCount struct {
	id   int32
	log2 float64
}

func (m *decayModel) Observe(event catalog.Event) {
	logWeight := float64(event.At) / m.halfLifeMs
	for _, concept := range listListenedConcepts(m.catalog, event) {
		counts := m.counts[concept.Kind]
		if index, found := m.indexes[concept]; found {
			counts[index].log2 = logWeight + math.Log2(1+math.Exp2(counts[index].log2-logWeight))
		} else {
			m.indexes[concept] = len(counts)
			m.counts[concept.Kind] = append(counts, decayedCount{concept.ID, logWeight})
		}
	}
}

// GetTopPreferences sets no weights. Plain counts often tie, and the results in
// docs/profile.md depend on how this insertion sort orders ties.
func (m *decayModel) GetTopPreferences(kind profile.Kind, buffer []profile.Preference) []profile.Preference {
	var top []decayedCount
	for _, count := range m.counts[kind] {
		if len(top) < cap(buffer) || count.log2 > top[len(top)-1].log2 {
			index, _ := slices.BinarySearchFunc(top, count, func(a, b decayedCount) int { return cmp.Compare(b.log2, a.log2) })
			top = slices.Insert(top, index, count)[:min(len(top)+1, cap(buffer))]
		}
	}
	buffer = buffer[:0]
	for _, count := range top {
		buffer = append(buffer, profile.Preference{Concept: profile.Concept{Kind: kind, ID: count.id}})
	}
	return buffer
}
