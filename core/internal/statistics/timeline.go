package statistics

import (
	"cmp"
	"slices"
	"time"

	"github.com/ebb/ebb/core/internal/catalog"
)

const (
	// These limit a timeline's length: a longer one uses the next larger unit.
	maxDayBuckets   = 100
	maxMonthBuckets = 300
	// eraCount is the number of equal parts of a timeline that each contribute one artist.
	eraCount = 10
)

// A Timeline divides the time from the first listen of a period to the last into local days, months or years.
type Timeline struct {
	Dates        []string // of each bucket: "2024-03-01", "2024-03" or "2024"
	ListenCounts []int    // by bucket
	// Artists has the top artist of each era that does not lead an earlier one, so that it covers the whole period.
	Artists []ArtistSeries
}

// An ArtistSeries contains an artist's listens by bucket.
type ArtistSeries struct {
	Name         string
	ListenCounts []int
}

type timelineListen struct {
	localDay int32 // since 1970
	artist   catalog.Artist
}

// getDayStart returns the start of a local day, labeled as UTC.
func getDayStart(day int) time.Time { return time.Unix(int64(day)*secondsPerDay, 0).UTC() }

// A unit numbers consecutive calendar periods with consecutive integers.
type unit struct {
	getIndex   func(time.Time) int
	formatDate func(index int) string
}

const secondsPerDay = 24 * 60 * 60

var (
	dayUnit = unit{
		func(t time.Time) int { return int(t.Truncate(24*time.Hour).Unix() / secondsPerDay) },
		func(index int) string { return getDayStart(index).Format(time.DateOnly) },
	}
	monthUnit = unit{
		func(t time.Time) int { return t.Year()*12 + int(t.Month()) },
		func(index int) string {
			return time.Date(0, time.Month(index), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
		},
	}
	yearUnit = unit{
		time.Time.Year,
		func(index int) string { return time.Date(index, 1, 1, 0, 0, 0, 0, time.UTC).Format("2006") },
	}
)

func chooseUnit(first, last time.Time) unit {
	switch {
	case dayUnit.getIndex(last)-dayUnit.getIndex(first) < maxDayBuckets:
		return dayUnit
	case monthUnit.getIndex(last)-monthUnit.getIndex(first) < maxMonthBuckets:
		return monthUnit
	}
	return yearUnit
}

func buildTimeline(c *catalog.Catalog, listens []timelineListen) (timeline Timeline) {
	if len(listens) == 0 {
		return timeline
	}
	// Local time is not monotonic where daylight saving time ends.
	compareDays := func(a, b timelineListen) int { return cmp.Compare(a.localDay, b.localDay) }
	first, last := getDayStart(int(slices.MinFunc(listens, compareDays).localDay)), getDayStart(int(slices.MaxFunc(listens, compareDays).localDay))
	unit := chooseUnit(first, last)
	firstIndex := unit.getIndex(first)
	artistsByBucket := make([][]catalog.Artist, unit.getIndex(last)-firstIndex+1)
	var bucket *[]catalog.Artist
	for i, listen := range listens {
		if i == 0 || listen.localDay != listens[i-1].localDay {
			bucket = &artistsByBucket[unit.getIndex(getDayStart(int(listen.localDay)))-firstIndex]
		}
		*bucket = append(*bucket, listen.artist)
	}
	for i, artists := range artistsByBucket {
		timeline.Dates = append(timeline.Dates, unit.formatDate(firstIndex+i))
		timeline.ListenCounts = append(timeline.ListenCounts, len(artists))
	}
	for _, leader := range findEraLeaders(c, artistsByBucket) {
		series := ArtistSeries{c.ArtistName(leader), make([]int, len(artistsByBucket))}
		for i, artists := range artistsByBucket {
			for _, artist := range artists {
				if artist == leader {
					series.ListenCounts[i]++
				}
			}
		}
		timeline.Artists = append(timeline.Artists, series)
	}
	return timeline
}

// findEraLeaders returns, for each era in order, its most frequent artist that is not yet in the result.
func findEraLeaders(c *catalog.Catalog, artistsByBucket [][]catalog.Artist) (leaders []catalog.Artist) {
	listenCounts := make([]int, c.ArtistCount())
	for era := range eraCount {
		clear(listenCounts)
		bucketCount := len(artistsByBucket)
		for _, artists := range artistsByBucket[era*bucketCount/eraCount : (era+1)*bucketCount/eraCount] {
			for _, artist := range artists {
				if artist != catalog.None && !slices.Contains(leaders, artist) {
					listenCounts[artist]++
				}
			}
		}
		if len(listenCounts) > 0 && slices.Max(listenCounts) > 0 {
			leaders = append(leaders, catalog.Artist(slices.Index(listenCounts, slices.Max(listenCounts))))
		}
	}
	return leaders
}
