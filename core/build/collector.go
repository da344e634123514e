package build

import (
	"cmp"
	"encoding/binary"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/cases"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// Plays are partitioned into buckets by listener, and one bucket at a time is sorted
// in memory. With a billion plays, a bucket contains about four million.
const (
	bucketCount = 256
	chunkBytes  = 32 << 10
)

const dispatchBytes = 1 << 20

// A Collector accepts plays in any order, and sorts them into a [Store].
type Collector struct {
	users, tracks intern.Pool // user names are case-folded
	aliases       intern.Pool // user names as they were added
	userByAlias   []int32
	loadedUsers   map[int32]bool // the users in a saved store
	buckets       [bucketCount]bucket
	unsorted      *tempFile
	scratch       []byte

	pendingRecords, dispatchedRecords []byte // plays whose user and track are not interned yet
	worker                            errgroup.Group
}

type bucket struct {
	chunks  []byteRange
	pending []byte
	lastAt  int64
}

// NewCollector returns an empty Collector. Close it to delete its temporary file.
func NewCollector() (*Collector, error) {
	unsorted, err := newTempFile()
	if err != nil {
		return nil, err
	}
	return &Collector{unsorted: unsorted, loadedUsers: map[int32]bool{}}, nil
}

// Close deletes the temporary file. A Store that Sort returned remains usable.
func (c *Collector) Close() {
	_ = c.worker.Wait()
	c.unsorted.close()
}

// Add adds one play, and retains none of the caller's strings. Values of user that differ only
// in letter case are one listener. Writes are asynchronous, so the error may belong to an earlier play.
func (c *Collector) Add(user string, play *track.Play) error {
	c.scratch = trackcodec.Append(c.scratch[:0], &play.Track)
	c.pendingRecords = appendString(appendString(c.pendingRecords, user), aliasString(c.scratch))
	c.pendingRecords = appendPlay(c.pendingRecords, catalog.NewEvent(0, play), 0)
	if len(c.pendingRecords) < dispatchBytes {
		return nil
	}
	return c.dispatch()
}

// dispatch partitions pendingRecords in another goroutine, while the caller continues reading.
func (c *Collector) dispatch() error {
	if err := c.worker.Wait(); err != nil {
		return err
	}
	c.pendingRecords, c.dispatchedRecords = c.dispatchedRecords[:0], c.pendingRecords
	c.worker.Go(func() error { return c.partitionRecords(decoder{aliasString(c.dispatchedRecords)}) })
	return nil
}

// waitForWorker returns when every added play is in its bucket.
func (c *Collector) waitForWorker() error { return cmp.Or(c.dispatch(), c.worker.Wait()) }

func (c *Collector) partitionRecords(records decoder) error {
	var userKeys, trackKeys [intern.BatchSize]string
	var aliases, variants [intern.BatchSize]int32
	var plays [intern.BatchSize]Play
	for records.remaining != "" {
		count := 0
		for ; count < intern.BatchSize && records.remaining != ""; count++ {
			userKeys[count], trackKeys[count] = records.readString(), records.readString()
			records.readPlay(&plays[count], 0)
		}
		c.aliases.InternBatch(userKeys[:count], &aliases)
		c.tracks.InternBatch(trackKeys[:count], &variants)
		for i, play := range plays[:count] {
			play.Item = variants[i]
			if err := c.addToBucket(c.resolveAlias(aliases[i]), play); err != nil {
				return err
			}
		}
	}
	return nil
}

// resolveAlias returns the ID in c.users for an ID in c.aliases.
func (c *Collector) resolveAlias(alias int32) int32 {
	for next := int32(len(c.userByAlias)); next <= alias; next++ {
		c.userByAlias = append(c.userByAlias, c.users.Intern(cases.Fold().String(c.aliases.At(next))))
	}
	return c.userByAlias[alias]
}

func (c *Collector) addToBucket(user int32, play Play) error {
	b := &c.buckets[user%bucketCount]
	b.pending = appendPlay(binary.AppendUvarint(b.pending, uint64(user/bucketCount)), play, b.lastAt)
	b.lastAt = play.At
	if len(b.pending) < chunkBytes {
		return nil
	}
	return c.flushBucket(b)
}

func (c *Collector) flushBucket(b *bucket) error {
	chunk, err := c.unsorted.write(b.pending)
	b.chunks, b.pending = append(b.chunks, chunk), b.pending[:0]
	return err
}
