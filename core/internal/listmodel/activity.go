package listmodel

import "github.com/ebb/ebb/core/internal/decay"

// activity summarizes the plays of an item, an artist or an album. Plays that Ebb
// chose are not counted, so that lists cannot reinforce themselves.
type activity struct {
	hour                decay.Hour // the decayed values are as of this time
	firstHour, lastHour decay.Hour // of the listens; valid if listenCount > 0
	listenCount         int32

	listens        decay.Sums
	recentDays     float32 // days with a listen; half-life 8 days
	activeDays     float32 // the same; half-life 128 days
	activeWeeks    float32 // weeks with a listen; half-life 512 days
	newItems       float32 // first listens of items; half-life 128 days
	recentNewItems float32 // the same; half-life 8 days
	skips          float32 // half-life 128 days
}

const hoursPerWeek = 7 * 24

// advanceTo decays a to hour, unless that precedes a.hour.
func (a *activity) advanceTo(hour decay.Hour) {
	if hour <= a.hour {
		return
	}
	factors := decay.ComputeFactors(hour - a.hour)
	a.hour = hour
	a.listens.Scale(&factors)
	a.recentDays *= factors[decay.Days8]
	a.activeDays *= factors[decay.Days128]
	a.activeWeeks *= factors[decay.Days512]
	a.newItems *= factors[decay.Days128]
	a.recentNewItems *= factors[decay.Days8]
	a.skips *= factors[decay.Days128]
}

func (a *activity) addListen(hour decay.Hour, isNewItem bool) {
	a.advanceTo(hour)
	if a.listenCount == 0 || hour/24 != a.lastHour/24 {
		a.recentDays++
		a.activeDays++
	}
	if a.listenCount == 0 || hour/hoursPerWeek != a.lastHour/hoursPerWeek {
		a.activeWeeks++
	}
	if isNewItem {
		a.newItems++
		a.recentNewItems++
	}
	a.listens.Add(1)
	a.countListens(1, hour, hour)
}

func (a *activity) addSkip(hour decay.Hour) {
	a.advanceTo(hour)
	a.skips++
}

func (a *activity) countListens(count int32, firstHour, lastHour decay.Hour) {
	if a.listenCount == 0 {
		a.firstHour, a.lastHour = firstHour, lastHour
	}
	a.firstHour, a.lastHour = min(a.firstHour, firstHour), max(a.lastHour, lastHour)
	a.listenCount = min(a.listenCount+count, 1<<30)
}

// librarySpanDays is the period over which a library's play count is assumed to have accumulated.
const librarySpanDays = 365

// spreadFactors is the mean decay factor of a listen at a uniform time in librarySpanDays.
var spreadFactors = func() (mean decay.Sums) {
	for day := range decay.Hour(librarySpanDays) {
		for i, factor := range decay.ComputeFactors(24*day + 12) {
			mean[i] += factor / librarySpanDays
		}
	}
	return mean
}()

// addUnorderedListens adds count listens of one item, of which only the time of the last is known.
func (a *activity) addUnorderedListens(count int32, lastHour decay.Hour) {
	a.advanceTo(lastHour)
	listens, factors := spreadFactors, decay.ComputeFactors(a.hour-lastHour)
	for i := range listens {
		listens[i] = (1 + float32(count-1)*listens[i]) * factors[i]
		a.listens[i] += listens[i]
	}
	a.recentDays += listens[decay.Days8]
	a.activeDays += listens[decay.Days128]
	a.activeWeeks += listens[decay.Days512] / (1 + float32(count-1)*7/librarySpanDays) // some share a week
	a.countListens(count, lastHour-24*librarySpanDays, lastHour)
}

// estimateRate is a cheap, monotone proxy for the listen rate at now. It is for candidate generation.
func (a *activity) estimateRate(now decay.Hour) float32 {
	idleMonths := float32(max(now-a.hour, 0)) * (1.0 / (24 * 32))
	return (a.listens[decay.Days32]/(1+2*idleMonths) + a.listens[decay.Days512]/20) / (1 + idleMonths)
}
