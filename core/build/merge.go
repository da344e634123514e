package build

import (
	"cmp"
	"maps"
	"slices"
)

// Two listeners are one person if half of a sample of one's plays also occur in the other's history.
const (
	samplesPerListener = 16
	minMatchCount      = 3

	// A shorter history can equal many listeners', as when they follow one live broadcast.
	// Its plays therefore match only if no third listener has them.
	minDistinctivePlayCount = 100
)

// A playSignature identifies a play regardless of its listener and of its track's IDs.
type playSignature struct {
	at    int64
	title string
}

// A sampledPlay lists the listeners in whose sample a play is, and all the listeners who have it.
type sampledPlay struct{ samplers, owners []int }

// MergeRenamedListeners merges listeners whose histories are copies of one person's, and returns the
// number by which ListenerCount fell. It compares the listeners of a saved store with the new ones, and
// all those for whose name isUnverified is true. Call it before any concurrent use of the Store.
func (s *Store) MergeRenamedListeners(isUnverified func(name string) bool) (mergedCount int, err error) {
	hasLoaded := slices.ContainsFunc(s.listeners, func(l listenerEntry) bool { return l.isLoaded })
	hasNew := slices.ContainsFunc(s.listeners, func(l listenerEntry) bool { return !l.isLoaded })
	var candidates []int
	for i, listener := range s.listeners {
		if hasLoaded && hasNew || isUnverified(listener.name) {
			candidates = append(candidates, i)
		}
	}
	matchCounts, sampleCounts, err := s.matchSamples(candidates, func(a, b *listenerEntry) bool {
		return a.isLoaded != b.isLoaded || isUnverified(a.name) && isUnverified(b.name)
	})
	if err != nil {
		return 0, err
	}

	// This is a union-find forest. A root is preferably new, because later logs will use its name.
	parents := makeIndexes(len(s.listeners))
	findRoot := func(listener int) int {
		for int(parents[listener]) != listener {
			listener = int(parents[listener])
		}
		return listener
	}
	for pair, matchCount := range matchCounts {
		if matchCount >= max(minMatchCount, (sampleCounts[pair[0]]+1)/2) {
			roots := []int{findRoot(pair[0]), findRoot(pair[1])}
			slices.SortFunc(roots, func(a, b int) int {
				return cmp.Or(cmp.Compare(boolToUint(s.listeners[a].isLoaded), boolToUint(s.listeners[b].isLoaded)), cmp.Compare(a, b))
			})
			parents[roots[1]] = int32(roots[0])
		}
	}
	copiesByRoot := map[int][]int{}
	var remaining []int
	for listener := range s.listeners {
		if root := findRoot(listener); root != listener {
			copiesByRoot[root] = append(copiesByRoot[root], listener)
		} else {
			remaining = append(remaining, listener)
		}
	}
	for _, root := range slices.Sorted(maps.Keys(copiesByRoot)) {
		if err := s.mergeHistories(root, copiesByRoot[root]); err != nil {
			return 0, err
		}
	}
	for i, listener := range remaining {
		s.listeners[i] = s.listeners[listener]
	}
	mergedCount, s.listeners = len(s.listeners)-len(remaining), s.listeners[:len(remaining)]
	return mergedCount, nil
}

// matchSamples returns, for each comparable pair of candidates, how many of the first's sampled
// plays the second has. sampleCounts is indexed by listener.
func (s *Store) matchSamples(candidates []int, isComparable func(a, b *listenerEntry) bool) (matchCounts map[[2]int]int, sampleCounts []int, err error) {
	samples, isSampledTime := map[playSignature]*sampledPlay{}, map[int64]bool{}
	sampleCounts = make([]int, len(s.listeners))
	err = s.forEachCandidateHistory(candidates, func(listener int, history []Play) {
		stride := (len(history) + samplesPerListener - 1) / samplesPerListener
		for i := 0; i < len(history); i += stride {
			// Plays with one timestamp are one piece of evidence: the log may have only dates.
			if i > 0 && history[i].At == history[i-stride].At {
				continue
			}
			signature := s.getSignature(history[i])
			if samples[signature] == nil {
				samples[signature], isSampledTime[signature.at] = &sampledPlay{}, true
			}
			samples[signature].samplers = append(samples[signature].samplers, listener)
			sampleCounts[listener]++
		}
	})
	if err != nil {
		return nil, nil, err
	}
	err = s.forEachCandidateHistory(candidates, func(listener int, history []Play) {
		for _, play := range history {
			if !isSampledTime[play.At] {
				continue
			}
			if sample := samples[s.getSignature(play)]; sample != nil && (len(sample.owners) == 0 || sample.owners[len(sample.owners)-1] != listener) {
				sample.owners = append(sample.owners, listener)
			}
		}
	})
	return s.countMatches(samples, isComparable), sampleCounts, err
}

// countMatches counts each sampled play for every comparable pair of a listener who sampled it and one who has it.
func (s *Store) countMatches(samples map[playSignature]*sampledPlay, isComparable func(a, b *listenerEntry) bool) map[[2]int]int {
	// A play that this many listeners share is a common event, and its pairs would be too many to count.
	const maxOwnerCount = 200
	matchCounts := map[[2]int]int{}
	for _, sample := range samples {
		for _, sampler := range sample.samplers {
			if len(sample.owners) > maxOwnerCount || len(sample.owners) > 2 && s.PlayCount(sampler) < minDistinctivePlayCount {
				continue
			}
			for _, owner := range sample.owners {
				if owner != sampler && isComparable(&s.listeners[sampler], &s.listeners[owner]) {
					matchCounts[[2]int{sampler, owner}]++
				}
			}
		}
	}
	return matchCounts
}

func (s *Store) getSignature(play Play) playSignature {
	return playSignature{play.At, s.Track(play.Item).Title}
}

func (s *Store) forEachCandidateHistory(candidates []int, visit func(listener int, history []Play)) (err error) {
	var history []Play
	var buffer []byte
	for _, listener := range candidates {
		if history, err = s.readHistoryInto(listener, history, &buffer); err != nil {
			return err
		}
		visit(listener, history)
	}
	return nil
}

// mergeHistories replaces the history of target with the union of its own and those of copies.
func (s *Store) mergeHistories(target int, copies []int) error {
	var merged []Play
	if err := s.forEachCandidateHistory(append(copies, target), func(_ int, history []Play) { merged = append(merged, history...) }); err != nil {
		return err
	}
	s.TotalPlayCount -= int64(len(merged))
	_, err := s.file.write(s.appendHistory(nil, &s.listeners[target], merged))
	return err
}
