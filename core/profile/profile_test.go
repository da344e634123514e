package profile_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// simulateDecade returns playCount plays over 10 years, of tracks with 5 tags each.
func simulateDecade(playCount int) (*catalog.Catalog, []catalog.Event) {
	const trackCount = 30_000
	c, rng := catalog.New(nil), rand.New(rand.NewPCG(1, 2))
	for i := range trackCount {
		next := track.Track{Title: fmt.Sprint("Track ", i), Artist: fmt.Sprint("Artist ", i/10)}
		for j := range 5 {
			next.Tags = append(next.Tags, fmt.Sprint("tag ", (i/10*(j+1)+j)%400))
		}
		c.Add(&next)
	}
	zipf := rand.NewZipf(rng, 1.2, 50, trackCount-1)
	events := make([]catalog.Event, playCount)
	for i := range events {
		drift := i * trackCount / playCount
		events[i] = catalog.Event{
			At: int64(i) * 3650 * dayMs / int64(playCount), Item: catalog.Item((int(zipf.Uint64()) + drift) % trackCount),
			PlayedMs: 200_000, Skip: rng.IntN(5) == 0,
		}
	}
	return c, events
}

func replayEvents(c *catalog.Catalog, events []catalog.Event) *profile.Profile {
	p := profile.New(c)
	for _, event := range events {
		p.Observe(event)
	}
	return p
}

func TestAffinityMatchesWeightsWithoutAllocating(t *testing.T) {
	c, events := simulateDecade(30_000)
	p := replayEvents(c, events)
	top := p.GetTopPreferences(profile.Artist, make([]profile.Preference, 3))
	if len(top) != 3 || top[0].Weight < top[2].Weight {
		t.Fatalf("top artists = %v, expected 3 by descending weight", top)
	}
	item := c.ItemsByArtist(top[0].ID)[0]
	if artist, tags := p.ComputeAffinity(item); artist != top[0].Weight || tags <= 0 || tags > 1 {
		t.Errorf("ComputeAffinity = %v, %v; expected %v and a value in (0, 1]", artist, tags, top[0].Weight)
	}
	if actual := testing.AllocsPerRun(10, func() { p.ComputeAffinity(item); p.GetTopPreferences(profile.Tag, top) }); actual > 0 {
		t.Errorf("allocations = %v, expected 0", actual)
	}
}

func BenchmarkReplay300k(b *testing.B) {
	c, events := simulateDecade(300_000)
	for b.Loop() {
		replayEvents(c, events)
	}
}

func BenchmarkAffinity200(b *testing.B) {
	c, events := simulateDecade(300_000)
	p := replayEvents(c, events)
	for b.Loop() {
		for _, event := range events[len(events)-200:] {
			p.ComputeAffinity(event.Item)
		}
	}
}

func BenchmarkReport300k(b *testing.B) {
	c, events := simulateDecade(300_000)
	for b.Loop() {
		profile.New(c).BuildReport(events, events[len(events)-1].At)
	}
}
