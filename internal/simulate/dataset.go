// Package simulate generates synthetic datasets: a music catalog with generated names,
// and its listeners' plays. Call [New], then [Dataset.Plays] or [Dataset.WriteLog].
package simulate

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/ebb/ebb/core/track"
)

// Options specify a dataset. Equal Options produce equal plays.
type Options struct {
	Seed      uint64
	Listeners int
	Tracks    int // in the catalog; the rarest may go unplayed
	Plays     int // by all listeners, skips included
	Days      int // approximate time span of the log
}

// DefaultOptions specify a demonstration dataset whose table builds in seconds.
var DefaultOptions = Options{Seed: 1, Listeners: 400, Tracks: 4000, Plays: 320_000, Days: 900}

const (
	firstDayAt = 1_672_531_200_000 // 1 January 2023

	maxListeners = 10_000_000
	maxTracks    = 100_000_000
	maxPlays     = 1_000_000 // for each listener, on average
	maxDays      = 36_500
)

// A Dataset is a catalog and the listeners who play it.
type Dataset struct {
	options Options
	catalog *catalog
}

// New generates the catalog. Plays are simulated lazily.
func New(options Options) (*Dataset, error) {
	for _, limit := range []struct {
		name       string
		value, max int64
	}{
		{"listeners", int64(options.Listeners), maxListeners},
		{"tracks", int64(options.Tracks), maxTracks},
		{"plays", int64(options.Plays), maxPlays * int64(options.Listeners)},
		{"days", int64(options.Days), maxDays},
	} {
		if limit.value < 1 || limit.value > limit.max {
			return nil, fmt.Errorf("%s must be from 1 to %d, not %d", limit.name, limit.max, limit.value)
		}
	}
	return &Dataset{options, newCatalog(options.Seed, options.Tracks)}, nil
}

// Artists yields each artist's name and tags.
func (d *Dataset) Artists() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for id, a := range d.catalog.artists {
			if !yield(a.name, d.catalog.getTags(int32(id))) {
				return
			}
		}
	}
}

// Plays yields all plays in time order, each with its listener's zero-based ID.
// The Play is reused between iterations, and has no tags: see [Dataset.Artists].
func (d *Dataset) Plays() iter.Seq2[int, *track.Play] {
	return func(yield func(int, *track.Play) bool) {
		var events, nextEvents []event
		var expanded track.Play
		var worker sync.WaitGroup
		defer worker.Wait()
		// The next day is simulated meanwhile, so that a reader of the log does not idle between days.
		for simulator, isLastDay := newDaySimulator(d.createUsers()), false; !isLastDay; events, nextEvents = nextEvents, events {
			if isLastDay = simulator.isFinished(); !isLastDay {
				worker.Go(func() { nextEvents = simulator.simulateDay(nextEvents) })
			}
			for i, e := range events {
				if i%prefetchCount == 0 {
					d.catalog.prefetchNames(events[i:])
				}
				if d.expandEvent(e, &expanded); !yield(int(e.user), &expanded) {
					return
				}
			}
			worker.Wait()
		}
	}
}

// expandEvent overwrites play. Returning so large a struct would cost more than filling it.
func (d *Dataset) expandEvent(e event, play *track.Play) {
	*play = track.Play{At: e.at, PlayedMs: int64(e.playedMs), Timed: true}
	d.catalog.fillTrack(e.item, &play.Track)
}

// createUsers distributes the plays log-normally. Users with few plays are active for only part of the log.
func (d *Dataset) createUsers() []*user {
	const playsPerDay = 15
	rng := rand.New(rand.NewPCG(d.options.Seed, math.MaxUint64))
	cumulativeWeights, total := make([]float64, d.options.Listeners), 0.0
	for i := range cumulativeWeights {
		total += sampleLogNormal(rng, 1, 0.9)
		cumulativeWeights[i] = total
	}
	users, assignedPlays := make([]*user, len(cumulativeWeights)), 0
	for i, cumulativeWeight := range cumulativeWeights {
		plays := int(cumulativeWeight/total*float64(d.options.Plays)) - assignedPlays
		assignedPlays += plays
		days := min(1+int(float64(plays)/sampleLogNormal(rng, playsPerDay, 0.7)), d.options.Days)
		startAt := firstDayAt + dayMs*int64(rng.IntN(d.options.Days-days+1))
		users[i] = newUser(d.catalog, int32(i), plays, startAt, startAt+dayMs*int64(days))
	}
	return users
}

// SimulateTestUser returns playCount plays, with tags, of a user who is not in the log.
// The user's genre affinities include a constant, a decaying, a rising and a periodic one.
func (d *Dataset) SimulateTestUser(playCount int) []track.Play {
	u := newUser(d.catalog, int32(d.options.Listeners), playCount, firstDayAt, firstDayAt+dayMs*int64(d.options.Days))
	u.modeWeights = [modeCount]float64{5, 3, 1.5, 4, 1, 0.5, 1}
	u.exploreRate, u.dislikeRate, u.browseRate, u.shuffleRate, u.meanSessionLength = 0.2, 0.08, 0.015, 0.3, 11
	u.affinities = []genreAffinity{
		{strength: 0.7, peak: 0.5, width: 2, hour: 14},
		{strength: 1.5, peak: 0.1, width: 0.3, hour: 20},
		{strength: 1.6, peak: 1.05, width: 0.2, hour: 20},
		{strength: 1, peak: 0.2, width: 0.1, period: 0.8, hour: 8},
		{strength: 1, peak: 0.55, width: 0.1, hour: 8},
	}
	for i := range u.affinities {
		u.affinities[i].genre = int32((3*i + 3) % d.catalog.genreCount)
	}
	var history []track.Play
	for u.remainingPlays > 0 {
		for _, e := range u.appendSession(nil) {
			var expanded track.Play
			d.expandEvent(e, &expanded)
			expanded.Tags = d.catalog.getTags(d.catalog.getArtist(e.item))
			history = append(history, expanded)
		}
	}
	return history
}
