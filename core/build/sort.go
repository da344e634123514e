package build

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/internal/dense"
)

// Sort sorts each listener's plays by time, with ties in insertion order, and drops
// duplicates. Do not call Add or Load afterwards.
func (c *Collector) Sort() (*Store, error) {
	if err := c.waitForWorker(); err != nil {
		return nil, err
	}
	sorted, err := newTempFile()
	if err != nil {
		return nil, err
	}
	c.tracks.DropIndex()
	store := &Store{tracks: c.tracks, file: sorted, listeners: make([]listenerEntry, c.users.Len())}
	if err := c.sortBuckets(store); err != nil {
		store.Close()
		return nil, err
	}
	// Assigning IDs in name order makes every result independent of the input order.
	slices.SortFunc(store.listeners, func(a, b listenerEntry) int { return strings.Compare(a.name, b.name) })
	return store, nil
}

// sortBuckets reads one bucket while another goroutine writes the previous one to store.
func (c *Collector) sortBuckets(store *Store) error {
	var writer errgroup.Group
	var encoded []byte
	for bucketIndex := range min(bucketCount, c.users.Len()) {
		histories, err := c.readBucket(bucketIndex)
		if err = cmp.Or(writer.Wait(), err); err != nil {
			return err
		}
		writer.Go(func() error {
			encoded = encoded[:0]
			for i, history := range histories {
				user := int32(i*bucketCount + bucketIndex)
				store.listeners[user] = listenerEntry{name: c.users.At(user), isLoaded: c.loadedUsers[user]}
				encoded = store.appendHistory(encoded, &store.listeners[user], history)
			}
			_, err := store.file.write(encoded)
			return err
		})
	}
	return writer.Wait()
}

// readBucket empties a bucket, and returns its plays by user/bucketCount, in insertion order.
func (c *Collector) readBucket(bucketIndex int) (histories [][]Play, err error) {
	b := &c.buckets[bucketIndex]
	if err := c.flushBucket(b); err != nil {
		return nil, err
	}
	histories = make([][]Play, (c.users.Len()-bucketIndex+bucketCount-1)/bucketCount)
	previousAt := int64(0)
	for _, chunk := range b.chunks {
		records, err := c.unsorted.read(chunk, &c.scratch)
		if err != nil {
			return nil, err
		}
		for records.remaining != "" {
			play := dense.ExtendByOne(&histories[records.readUvarint()])
			records.readPlay(play, previousAt)
			previousAt = play.At
		}
	}
	*b = bucket{}
	return histories, nil
}

// appendHistory sorts and deduplicates history, appends it to encoded, and updates listener and the
// store's totals. The caller must write encoded to s.file next.
func (s *Store) appendHistory(encoded []byte, listener *listenerEntry, history []Play) []byte {
	plays := s.dropDuplicates(sortByTime(history))
	s.TotalPlayCount += int64(len(plays))
	s.DuplicateCount += int64(len(history) - len(plays))
	start, previousAt := len(encoded), int64(0)
	for _, play := range plays {
		encoded, previousAt = appendPlay(encoded, play, previousAt), play.At
	}
	listener.playCount, listener.byteRange = len(plays), byteRange{s.file.size + int64(start), int64(len(encoded) - start)}
	return encoded
}

// sortByTime is a stable sort. slices.SortStableFunc is several times slower, because it sorts in place.
func sortByTime(plays []Play) []Play {
	if slices.IsSortedFunc(plays, func(a, b Play) int { return cmp.Compare(a.At, b.At) }) {
		return plays
	}
	order := makeIndexes(len(plays))
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(plays[a].At, plays[b].At), cmp.Compare(a, b))
	})
	sorted := make([]Play, len(plays))
	for i, source := range order {
		sorted[i] = plays[source]
	}
	return sorted
}

// A playKey is equal for the duplicates of a play.
type playKey struct {
	Play
	title, artist string
	durationMs    int64
}

// getPlayKey ignores the other metadata of a track with a known duration,
// because a server can rewrite its IDs and tags between two reads of one history.
func (s *Store) getPlayKey(play Play) playKey {
	t := s.Track(play.Item)
	if t.DurationMs == 0 {
		return playKey{Play: play}
	}
	play.Item = 0
	return playKey{play, t.Title, t.Artist, t.DurationMs}
}

// dropDuplicates removes duplicates in place, and keeps the track that was added last. plays must be sorted by time.
func (s *Store) dropDuplicates(plays []Play) []Play {
	kept := plays[:0]
	for tied := range SplitSessions(plays, 0) {
		if len(tied) == 1 {
			kept = append(kept, tied[0])
			continue
		}
		indexByKey := map[playKey]int{}
		for _, play := range tied {
			key := s.getPlayKey(play)
			if index, ok := indexByKey[key]; ok {
				kept[index] = play
			} else {
				indexByKey[key], kept = len(kept), append(kept, play)
			}
		}
	}
	return kept
}

// makeIndexes returns 0, 1, ..., count-1.
func makeIndexes(count int) []int32 {
	indexes := make([]int32, count)
	for i := range indexes {
		indexes[i] = int32(i)
	}
	return indexes
}
