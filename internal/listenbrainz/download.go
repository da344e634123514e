package listenbrainz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// maxDumpBytes is about 20 times the size of a typical dump.
const maxDumpBytes = 4 << 30

// ErrChecksum means that a downloaded dump does not match the checksum that the archive lists.
var ErrChecksum = errors.New("its SHA-256 checksum does not match")

// A ProgressFunc receives the number of bytes processed and the total, which is 0 if unknown.
type ProgressFunc = func(doneBytes, totalBytes int64)

// getCacheDirectory returns one directory per source, so that eviction deletes only this package's files.
func getCacheDirectory(cacheRoot string, source *url.URL) string {
	hash := sha256.Sum256([]byte(source.JoinPath("/").Redacted()))
	return filepath.Join(cacheRoot, fmt.Sprintf("listenbrainz-%.4x", hash[:]))
}

// DownloadDump returns the path of a verified copy of dump in the cache. It requests only the
// bytes that are missing, and retains them after an error, so that the next call resumes.
func (c *Client) DownloadDump(ctx context.Context, dump Dump, onProgress ProgressFunc) (path string, err error) {
	if err := os.MkdirAll(c.cacheDirectory, 0o700); err != nil {
		return "", err
	}
	path = filepath.Join(c.cacheDirectory, dump.FileName())
	if verifyChecksum(path, dump.checksum) == nil {
		return path, nil
	}
	// The first attempt may extend corrupt cached bytes, so the second starts from an empty file.
	for range 2 {
		if err := c.retryRequest(ctx, func() error { return c.completeFile(ctx, dump, path, onProgress) }); err != nil {
			return "", err
		}
		if err = verifyChecksum(path, dump.checksum); !errors.Is(err, ErrChecksum) {
			return path, err
		}
		if err := os.Remove(path); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("%s is corrupt: %w", dump.FileName(), err)
}

// completeFile appends the missing bytes of dump to the file at path. It reconnects
// while the file grows, so that only a request with no progress counts as a failed attempt.
func (c *Client) completeFile(ctx context.Context, dump Dump, path string, onProgress ProgressFunc) error {
	for {
		size := getFileSize(path)
		err := c.sendRequest(ctx, http.MethodGet, dump.getRemotePath(), size, func(response *http.Response) error {
			return writeResponse(response, path, size, onProgress)
		})
		if err == nil || getFileSize(path) <= size {
			return err
		}
	}
}

// writeResponse writes the response to a request from offset into the file at path. It never
// truncates the file, so concurrent processes write equal bytes at equal offsets.
func writeResponse(response *http.Response, path string, offset int64, onProgress ProgressFunc) error {
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable:
		return nil // no bytes are missing
	case http.StatusOK:
		offset = 0 // the server ignored the range
	}
	totalBytes := int64(0)
	if response.ContentLength >= 0 {
		totalBytes = offset + response.ContentLength
	}
	if max(offset, totalBytes) > maxDumpBytes {
		return newSizeLimitError(maxDumpBytes)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return backoff.Permanent(err)
	}
	doneBytes := offset
	body := notifyingBody{response.Body, func(byteCount int) {
		doneBytes += int64(byteCount)
		onProgress(doneBytes, totalBytes)
	}}
	_, err = io.Copy(io.NewOffsetWriter(file, offset), io.LimitReader(body, maxDumpBytes+1-offset))
	err = cmp.Or(err, file.Close())
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError {
		return backoff.Permanent(err)
	}
	if doneBytes > maxDumpBytes {
		return newSizeLimitError(maxDumpBytes)
	}
	return err
}

// getFileSize returns 0 for a missing file.
func getFileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func verifyChecksum(path, expected string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != expected {
		return ErrChecksum
	}
	return nil
}

// EvictDumps deletes the cached dumps that were created before cutoff.
func (c *Client) EvictDumps(cutoff time.Time) error {
	entries, err := os.ReadDir(c.cacheDirectory)
	for _, entry := range entries {
		if dumps := parseDumpNames(entry.Name()); len(dumps) == 1 && dumps[0].CreatedAt.Before(cutoff) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.cacheDirectory, entry.Name())))
		}
	}
	return err
}
