package simulate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ebb/ebb/core/track"
)

const (
	hourMs        = 60 * 60 * 1000
	dayMs         = 24 * hourMs
	maxAffinities = 7
)

// An event is a compact play, because a whole day's events are sorted at once.
type event struct {
	at                   int64
	user, item, playedMs int32
}

type user struct {
	userParams
	catalog    *catalog
	rng        *rand.Rand
	id         int32
	affinities []genreAffinity
	saved      []int32

	startAt, endAt int64
	now            int64 // the user's clock; between sessions, the start of the next
	remainingPlays int

	activeGenre *genreAffinity
	mode        mode
	queue       []int32 // in reverse play order
}

func newUser(c *catalog, id int32, playCount int, startAt, endAt int64) *user {
	rng := rand.New(rand.NewPCG(c.seed, uint64(id)+1))
	u := &user{userParams: sampleUserParams(rng), catalog: c, rng: rng, id: id, startAt: startAt, endAt: endAt, remainingPlays: playCount}
	primaryGenre := int32(float64(c.genreCount) * math.Pow(rng.Float64(), 1.4))
	u.affinities = make([]genreAffinity, 2+rng.IntN(maxAffinities-1))
	for i := range u.affinities {
		affinity := &u.affinities[i]
		// Genres with adjacent IDs share users.
		affinity.genre = (primaryGenre + toLongTailRank(rng.Float64(), int32(c.genreCount)) + int32(i)) % int32(c.genreCount)
		affinity.strength, affinity.hour = sampleLogNormal(rng, 1, 0.6), sampleElement(rng, u.sessionHours[:])
		affinity.peak, affinity.width = rng.Float64(), sampleLogNormal(rng, 0.3, 0.8)
		if rng.IntN(4) == 0 {
			affinity.period = affinity.width * (3 + 2*rng.Float64())
		}
	}
	u.now = startAt + int64(sampleElement(rng, u.sessionHours[:])*hourMs)
	return u
}

func (u *user) sampleBool(probability float64) bool { return u.rng.Float64() < probability }

// appendSession appends the next session's events, and schedules the following session.
func (u *user) appendSession(events []event) []event {
	start, length := u.now, min(1+int(u.meanSessionLength*sampleLogNormal(u.rng, 0.7, 0.85)), u.remainingPlays)
	if u.activeGenre == nil || !u.sampleBool(u.resumeRate) {
		u.sampleActiveGenre()
		u.queue = u.queue[:0]
	}
	u.catalog.prefetchArtists(u.queue)
	for end := len(events) + length; len(events) < end; {
		events = u.appendNextEvents(events, end)
	}
	// Scaling the gap by the remaining time per remaining play makes the history end near endAt.
	fraction := min(u.rng.ExpFloat64()*u.meanSessionLength/(float64(u.remainingPlays)+u.meanSessionLength), 0.8)
	u.remainingPlays -= length
	u.now = u.sampleSessionStart(max(start+int64(fraction*float64(u.endAt-start)), u.now+hourMs))
	return events
}

// sampleSessionStart returns the first time from earliest on that is near one of sessionHours.
func (u *user) sampleSessionStart(earliest int64) int64 {
	startAt := int64(math.MaxInt64)
	for _, hour := range u.sessionHours {
		delayMs := (int64((hour+u.rng.NormFloat64())*hourMs) - earliest%dayMs + 2*dayMs) % dayMs
		startAt = min(startAt, earliest+delayMs)
	}
	return startAt
}

func (u *user) sampleActiveGenre() {
	var weights [maxAffinities]float64
	progress := float64(u.now-u.startAt) / float64(u.endAt-u.startAt)
	for i := range u.affinities {
		weights[i] = u.affinities[i].computeWeight(progress, float64(u.now%dayMs)/hourMs)
	}
	u.activeGenre = &u.affinities[sampleWeightedIndex(u.rng, weights[:])]
}

// appendNextEvents appends one event, a run of skips or a run of repeats, up to len(events) == end.
func (u *user) appendNextEvents(events []event, end int) []event {
	browseRate := u.browseRate
	if u.mode == albumMode {
		browseRate /= 4
	}
	if u.sampleBool(browseRate) {
		for n := 2 + int(4*u.rng.ExpFloat64()); n > 0 && len(events) < end; n-- {
			events = u.appendEvent(events, u.dequeue(), 400+u.rng.Int32N(3000))
		}
		return events
	}
	item := u.dequeue()
	if u.sampleSkip(item) {
		if u.sampleBool(0.15) {
			u.queue = u.queue[:0]
		}
		return u.appendEvent(events, item, 1000+toLongTailRank(u.rng.Float64(), track.MinListenMs-1000))
	}
	u.recordListen(item)
	duration := u.catalog.getDurationMs(item)
	if u.sampleBool(u.dislikeRate + 0.03) {
		return u.appendEvent(events, item, track.MinListenMs+u.rng.Int32N(duration-track.MinListenMs))
	}
	events = u.appendEvent(events, item, duration)
	if u.sampleBool(u.repeatRate) || u.mode == manualMode && u.sampleBool(3*u.repeatRate) {
		for n := 1 + toLongTailRank(u.rng.Float64(), 8); n > 0 && len(events) < end; n-- {
			u.activeGenre.tracks.add(item)
			events = u.appendEvent(events, item, duration)
		}
	}
	return events
}

func (u *user) appendEvent(events []event, item, playedMs int32) []event {
	// Logs have a resolution of one second.
	events = append(events, event{u.now / 1000 * 1000, u.id, item, playedMs})
	u.now += int64(playedMs) + 1000
	if u.sampleBool(0.03) {
		u.now += u.rng.Int64N(hourMs / 2)
	}
	return events
}

// sampleSkip reports whether the user skips item. The probability depends on the
// user's constant ratings of the track and its artist, and on the mode.
func (u *user) sampleSkip(item int32) bool {
	disliked := u.catalog.hashToUniform(trackRatingDomain, u.id, item) < u.dislikeRate ||
		u.catalog.hashToUniform(artistRatingDomain, u.id, u.catalog.getArtist(item)) < u.dislikeRate/2
	switch {
	case disliked:
		return u.sampleBool(0.8)
	case u.mode == shuffleMode || u.mode == radioMode:
		return u.sampleBool(u.dislikeRate)
	default:
		return u.sampleBool(u.dislikeRate / 4)
	}
}

func (u *user) recordListen(item int32) {
	const maxPlaylistLength, duplicateWindow = 60, 500
	if u.mode == shuffleMode {
		return
	}
	affinity := u.activeGenre
	if u.mode == manualMode || u.sampleBool(0.3) {
		affinity.tracks.add(item)
	}
	if u.mode == playlistMode || !u.sampleBool(u.saveRate) || slices.Contains(u.saved[max(0, len(u.saved)-duplicateWindow):], item) {
		return
	}
	u.saved = append(u.saved, item)
	if u.sampleBool(0.5) {
		if affinity.playlist = append(affinity.playlist, item); len(affinity.playlist) > maxPlaylistLength {
			affinity.playlist = slices.Delete(affinity.playlist, 0, maxPlaylistLength/3)
		}
	}
}
