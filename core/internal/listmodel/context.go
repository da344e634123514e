package listmodel

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

const (
	// MaxContextLength is the number of a session's latest events that a prediction uses.
	MaxContextLength = 8
	// defaultSeedCount is the number of latest listens whose table rows are used if there is no session.
	defaultSeedCount = 30

	maxOccurrenceCount = 12 // of each context item
	windowRadius       = 60 // in events, around each occurrence
)

// Links are the evidence that connects an item or an artist to the context.
type Links struct {
	follow    float32      // the user has played it soon after the context's items
	near      float32      // and in the same sessions
	agreement float32      // a concave function of each context item's part of near, summed
	newNear   float32      // the current context item's part of near
	inContext float32      // it occurs in the context; for artists only
	Table     float32      // the table's rows lead to it from the context's items
	TableSeed catalog.Item // the context item with the strongest such row; valid if Table > 0
	maxTable  float32
}

// A linkSet is a sparse map that retains its memory across queries.
type linkSet struct {
	slots dense.Column[int32] // by ID: 1 + its index in ids, or 0
	ids   []int32
	links []Links
}

var noLinks Links

func (s *linkSet) get(id int32) *Links {
	if slot := s.slots.Get(id); slot != 0 {
		return &s.links[slot-1]
	}
	return &noLinks
}

func (s *linkSet) ensure(id int32) *Links {
	slot := s.slots.Ensure(id)
	if *slot == 0 {
		s.ids, s.links = append(s.ids, id), append(s.links, Links{})
		*slot = int32(len(s.ids))
	}
	return &s.links[*slot-1]
}

func (s *linkSet) reset() {
	for _, id := range s.ids {
		*s.slots.Ensure(id) = 0
	}
	s.ids, s.links = s.ids[:0], s.links[:0]
}

// A sessionContext holds the features that depend on the latest plays.
type sessionContext struct {
	items, artists linkSet // items are canonical
	albums         []catalog.Album
	tags           dense.Column[float32] // by tag: the weighted fraction of the context that has it
}

// build computes the links from session, oldest first, or from the latest listens if it is empty.
func (x *sessionContext) build(stats *Stats, session []catalog.Event, at int64) {
	c := stats.catalog
	x.items.reset()
	x.artists.reset()
	x.albums, x.tags = x.albums[:0], x.tags[:0]
	if len(session) == 0 {
		x.addLatestListens(stats)
		return
	}
	// The session is no evidence for itself, or a long one would settle into a loop.
	sessionStartAt := session[0].At
	session = session[max(len(session)-MaxContextLength, 0):]
	weights := computeContextWeights(session)
	for i, event := range session {
		if weights[i] > 0 {
			x.addOccurrences(stats, event.Item, weights[i], sessionStartAt, at)
		}
		if !event.Skip {
			x.artists.ensure(c.Artist(event.Item)).inContext += weights[i]
			x.albums = append(x.albums, c.Album(event.Item))
			for tag := range c.AllTags(event.Item) {
				*x.tags.Ensure(tag) += weights[i] / contextMass
			}
			x.addTableRows(c, event.Item, weights[i])
		}
	}
	for i, item := range x.items.ids {
		x.artists.ensure(c.Artist(item)).near += x.items.links[i].near
	}
}

// contextMass bounds the sum of the context's weights, so that features have one scale at any session length.
const contextMass = 3

func computeContextWeights(session []catalog.Event) (weights [MaxContextLength]float32) {
	const decayPerEvent, organicSkipWeight = 0.85, 0.3 // a skip still shows which playlist is playing
	weight, total := float32(1), float32(0)
	for i, event := range slices.Backward(session) {
		weights[i] = weight
		if event.Skip {
			weights[i] *= organicSkipWeight * fastmath.Indicator(!event.Chosen)
		} else {
			weight *= decayPerEvent
		}
		total += weights[i]
	}
	for i := range session {
		weights[i] *= fastmath.Min(contextMass/total, 1)
	}
	return weights
}

func (x *sessionContext) addLatestListens(stats *Stats) {
	seedCount := 0
	for i := len(stats.events) - 1; i >= 0 && seedCount < defaultSeedCount && stats.catalog.Table.Len() > 0; i-- {
		if event := &stats.events[i]; event.IsOrganicListen() {
			x.addTableRows(stats.catalog, event.Item, float32(contextMass)/defaultSeedCount)
			seedCount++
		}
	}
}

func (x *sessionContext) addTableRows(c *catalog.Catalog, seed catalog.Item, weight float32) {
	x.items.addTableRow(&c.Table.Next, seed, seed, weight)
	x.items.addTableRow(&c.Table.Near, seed, seed, weight)
	x.artists.addTableRow(&c.Table.ArtistNear, c.Artist(seed), seed, weight)
}

func (s *linkSet) addTableRow(rows *table.Rows, row int32, seed catalog.Item, weight float32) {
	ids, rowWeights := rows.At(int(row))
	for i, id := range ids {
		links, term := s.ensure(id), weight*rowWeights[i].Value()
		if links.Table += term; term > links.maxTable {
			links.maxTable, links.TableSeed = term, seed
		}
	}
}

// The kernels weigh a play by its distance from an occurrence of a context item.
var followKernel, nearKernel = computeKernel(20), computeKernel(40)

func computeKernel(scale float32) (kernel [windowRadius + 1]float32) {
	for distance := range kernel {
		kernel[distance] = fastmath.Exp(-float32(distance) / scale)
	}
	return kernel
}

// addOccurrences adds the plays around the latest occurrences of item before sessionStartAt, recent ones most.
func (x *sessionContext) addOccurrences(stats *Stats, item catalog.Item, weight float32, sessionStartAt, at int64) {
	const recencyScaleMs, priorWeight = 30 * decay.DayMs, 0.15
	var indexes [maxOccurrenceCount]int
	var recencies [maxOccurrenceCount]float32
	count, total := 0, float32(priorWeight)
	for index := range stats.Occurrences(item) {
		if event := &stats.events[index]; event.At < sessionStartAt && !event.Chosen {
			indexes[count], recencies[count] = index, recencyScaleMs/(recencyScaleMs+float32(max(at-event.At, 0)))
			total += recencies[count]
			if count++; count == maxOccurrenceCount {
				break
			}
		}
	}
	for i, index := range indexes[:count] {
		x.addWindow(stats, index, 1, weight*recencies[i]/total, sessionStartAt)
		x.addWindow(stats, index, -1, weight*recencies[i]/total, sessionStartAt)
	}
	for i := range x.items.links {
		const agreementScale = 30
		links := &x.items.links[i]
		links.agreement += weight * fastmath.Log2p(agreementScale*links.newNear/weight)
		links.near, links.newNear = links.near+links.newNear, 0
	}
}

// addWindow adds the plays on one side of the event at center: after it if direction is 1, and before it if -1.
func (x *sessionContext) addWindow(stats *Stats, center, direction int, weight float32, sessionStartAt int64) {
	const skipWeight = 0.15
	events, isSameSession := stats.events, true
	for distance, i := 1, center+direction; distance <= windowRadius && uint(i) < uint(len(events)); distance, i = distance+1, i+direction {
		event := &events[i]
		isSameSession = isSameSession && (event.At-events[i-direction].At)*int64(direction) <= track.SessionGapMs
		// A playlist is often resumed in the next session, so only the backward window ends with its session.
		if event.At >= sessionStartAt || !isSameSession && direction < 0 {
			return
		}
		if event.Chosen {
			continue
		}
		links, eventWeight := x.items.ensure(stats.catalog.Canonical(event.Item)), weight
		if event.Skip {
			eventWeight *= skipWeight
		}
		if direction > 0 {
			links.follow += eventWeight * followKernel[distance]
		}
		if isSameSession {
			links.newNear += eventWeight * nearKernel[distance]
		}
	}
}
