// Package listenbrainz downloads and reads ListenBrainz's daily dumps, which are in the public
// domain (CC0). Call [NewClient], [Client.FindLatestDumps], [Client.DownloadDump] and [ReadListens].
//
// The archive is a directory listing with one directory per day:
//
//	listenbrainz-dump-ID-YYYYMMDD-HHMMSS-incremental/
//	  listenbrainz-spark-dump-ID-YYYYMMDD-HHMMSS-incremental.tar         Parquet files
//	  listenbrainz-spark-dump-ID-YYYYMMDD-HHMMSS-incremental.tar.sha256
package listenbrainz

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DefaultSource is the URL of the public archive.
const DefaultSource = "https://data.metabrainz.org/pub/musicbrainz/listenbrainz/incremental/"

const (
	maxListingBytes      = 8 << 20
	maxChecksumFileBytes = 4 << 10
)

// ErrNoDumps means that the source lists no complete dump.
var ErrNoDumps = errors.New("no complete ListenBrainz dump is listed")

// A Dump contains the listens that were submitted in one day.
type Dump struct {
	CreatedAt time.Time // the end of that day

	key      string // ID-YYYYMMDD-HHMMSS
	checksum string // SHA-256, in lower-case hexadecimal
}

// FileName returns the name of the dump's tar file.
func (d Dump) FileName() string { return "listenbrainz-spark-dump-" + d.key + "-incremental.tar" }

func (d Dump) getRemotePath() string {
	return "listenbrainz-dump-" + d.key + "-incremental/" + d.FileName()
}

var dumpNamePattern = regexp.MustCompile(`listenbrainz-(?:spark-)?dump-(\d{1,18}-(\d{8}-\d{6}))-incremental`)

// parseDumpNames returns the distinct dumps that text names, newest first. It ignores markup and
// links, so it reads any server's listing, and a listing cannot direct a request elsewhere.
func parseDumpNames(text string) (dumps []Dump) {
	for _, match := range dumpNamePattern.FindAllStringSubmatch(text, -1) {
		if createdAt, err := time.Parse("20060102-150405", match[2]); err == nil {
			dumps = append(dumps, Dump{CreatedAt: createdAt, key: match[1]})
		}
	}
	slices.SortFunc(dumps, func(a, b Dump) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), strings.Compare(b.key, a.key)) })
	return slices.CompactFunc(dumps, func(a, b Dump) bool { return a.key == b.key })
}

// FindLatestDumps returns between 1 and count complete dumps, newest first.
func (c *Client) FindLatestDumps(ctx context.Context, count int) ([]Dump, error) {
	listing, err := c.fetchText(ctx, "/", maxListingBytes)
	if err != nil {
		return nil, err
	}
	var dumps []Dump
	for _, dump := range parseDumpNames(listing) {
		if dump.checksum, err = c.fetchChecksum(ctx, dump); err != nil {
			return nil, err
		}
		if dump.checksum == "" {
			continue
		}
		if dumps = append(dumps, dump); len(dumps) == count {
			break
		}
	}
	if len(dumps) == 0 {
		return nil, fmt.Errorf("%w at %s", ErrNoDumps, c.source.Redacted())
	}
	return dumps, nil
}

// fetchChecksum returns the checksum of dump, or "" if the archive does not contain both of its files yet.
func (c *Client) fetchChecksum(ctx context.Context, dump Dump) (string, error) {
	text, err := c.fetchText(ctx, dump.getRemotePath()+".sha256", maxChecksumFileBytes)
	if err == nil {
		err = c.checkExists(ctx, dump.getRemotePath())
	}
	fields := strings.Fields(text) // sha256sum appends the file name
	switch {
	case errors.Is(err, errNotFound), err == nil && len(fields) == 0:
		return "", nil
	case err != nil:
		return "", err
	}
	checksum, err := hex.DecodeString(fields[0])
	if err != nil || len(checksum) != 32 {
		return "", fmt.Errorf("%s.sha256 does not contain a SHA-256 checksum", dump.FileName())
	}
	return hex.EncodeToString(checksum), nil
}
