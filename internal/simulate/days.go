package simulate

import (
	"cmp"
	"slices"
)

// A daySimulator simulates all users one day at a time, which bounds memory,
// and keeps a user's state in the CPU cache for a session.
type daySimulator struct {
	midnight      int64 // the end of the next day
	schedule      []scheduledUser
	pendingEvents []event // from midnight on
}

// A scheduledUser has a copy of user.now, so that an idle user costs no cache miss.
type scheduledUser struct {
	*user
	nextSessionAt int64
}

func newDaySimulator(users []*user) *daySimulator {
	s := &daySimulator{midnight: firstDayAt}
	for _, u := range users {
		if u.remainingPlays > 0 {
			s.schedule = append(s.schedule, scheduledUser{u, u.now})
		}
	}
	return s
}

func (s *daySimulator) isFinished() bool { return len(s.schedule)+len(s.pendingEvents) == 0 }

// simulateDay returns the next day's events in order of time and then of user, in the memory of buffer.
func (s *daySimulator) simulateDay(buffer []event) []event {
	unfinished := s.schedule[:0]
	for _, u := range s.schedule {
		if u.nextSessionAt < s.midnight {
			for u.now < s.midnight && u.remainingPlays > 0 {
				s.pendingEvents = u.appendSession(s.pendingEvents)
			}
			if u.nextSessionAt = u.now; u.remainingPlays == 0 {
				continue
			}
		}
		unfinished = append(unfinished, u)
	}
	clear(s.schedule[len(unfinished):])
	s.schedule = unfinished
	buffer = s.extractDay(buffer)
	s.midnight += dayMs
	return buffer
}

// extractDay moves the pending events that precede midnight to buffer, with a counting sort.
func (s *daySimulator) extractDay(buffer []event) []event {
	// About one bucket per event, so that a small dataset does not pay for every second of the day.
	bucketCount := int64(min(len(s.pendingEvents)+1, dayMs/1000))
	bucketsPerMs := float64(bucketCount) / dayMs
	getBucket := func(e event) int { return int(float64(e.at-s.midnight+dayMs) * bucketsPerMs) }
	offsets := make([]int32, bucketCount+1)
	for _, e := range s.pendingEvents {
		if e.at < s.midnight {
			offsets[getBucket(e)+1]++
		}
	}
	for i := range bucketCount {
		offsets[i+1] += offsets[i]
	}
	buffer = slices.Grow(buffer[:0], int(offsets[bucketCount]))[:offsets[bucketCount]]
	later := s.pendingEvents[:0]
	for _, e := range s.pendingEvents {
		if e.at >= s.midnight {
			later = append(later, e)
			continue
		}
		offset := &offsets[getBucket(e)]
		buffer[*offset], *offset = e, *offset+1
	}
	s.pendingEvents = later
	start := int32(0)
	for _, end := range offsets[:bucketCount] {
		slices.SortFunc(buffer[start:end], compareEvents)
		start = end
	}
	return buffer
}

func compareEvents(a, b event) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Compare(a.user, b.user)
}
