package profile

import (
	"math"

	"github.com/ebb/ebb/core/internal/decay"
)

const (
	// An active day lasts ticksPerDay and an inactive day 1 tick, so that inactivity decays the profile slowly.
	ticksPerDay = 8
	// maxIdleDays is the number of calendar days for which an unplayed concept can remain in the stack.
	maxIdleDays = 364
	// referenceVolume is the number of listens per day at which 1 listen is 1 occurrence.
	referenceVolume = 30
	// maxOccurrenceScale keeps 1 listen below the insertion threshold at any volume.
	maxOccurrenceScale = 1.7
)

// A clock counts the paper's update periods, and the organic listens in each.
type clock struct {
	day          int32 // UTC days since 1970
	tick         int32
	listensToday float32
	isStarted    bool

	windowListens, windowDays float32 // decayed sums, excluding today
	volume                    float32 // x: listens per active day
	occurrenceScale           float32 // occurrences per listen, which normalizes for volume

	repeatExponent float64
	decayFactors   lookupTable // by age in ticks
	spanDays       lookupTable // by age in ticks: the windowed and smoothed D − d
	repeatGains    lookupTable // by earlier listens today: the occurrences that one more adds
}

func newClock(params Params) clock {
	const tickCount, repeatCount = (maxIdleDays + 1) * ticksPerDay, 128
	c := clock{
		windowListens: referenceVolume, windowDays: 1, volume: referenceVolume, occurrenceScale: 1,
		repeatExponent: float64(params.RepeatExponent),
		decayFactors:   make(lookupTable, tickCount), spanDays: make(lookupTable, tickCount), repeatGains: make(lookupTable, repeatCount),
	}
	decayPerTick, factor := math.Exp(-1/float64(params.WindowDays*ticksPerDay)), 1.0
	for i := range c.decayFactors {
		c.decayFactors[i] = float32(factor)
		c.spanDays[i] = params.SmoothingDays + params.WindowDays*float32(1-factor)
		factor *= decayPerTick
	}
	for i := range c.repeatGains {
		c.repeatGains[i] = float32(math.Pow(float64(i+1), c.repeatExponent) - math.Pow(float64(i), c.repeatExponent))
	}
	return c
}

// advanceTo moves c to the day that contains at, unless that precedes c.day.
func (c *clock) advanceTo(at int64) {
	day := computeDay(at)
	if !c.isStarted {
		c.day, c.isStarted = day, true
	}
	if day <= c.day {
		return
	}
	c.tick += day - c.day
	c.day = day
	if c.listensToday > 0 {
		c.tick += ticksPerDay - 1
		c.windowListens = c.windowListens*c.decayFactors[ticksPerDay] + c.listensToday
		c.windowDays = c.windowDays*c.decayFactors[ticksPerDay] + 1
		c.volume, c.listensToday = c.windowListens/c.windowDays, 0
		c.occurrenceScale = min(float32(math.Pow(float64(referenceVolume/c.volume), c.repeatExponent)), maxOccurrenceScale)
	}
}

func (c *clock) countListen() { c.listensToday++ }

// computeDay returns the UTC day of at, which is independent of the user's time zone.
func computeDay(at int64) int32 { return int32(min(max(at/decay.DayMs, 0), 1<<24)) }

// computeDayEnd returns the last millisecond of day.
func computeDayEnd(day int32) int64 { return int64(day+1)*decay.DayMs - 1 }
