package listenbrainz

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v7"
)

const (
	maxAttemptCount = 6
	maxRetryDelay   = 5 * time.Minute // bounds a Retry-After header
	userAgent       = "ebb (https://github.com/ebb/ebb)"
)

var (
	errNotFound = errors.New("404 Not Found")
	errStalled  = errors.New("the server stopped sending data")
)

// A Client reads one archive of dumps.
type Client struct {
	// OnRetry is called with each error that will be retried after delay.
	OnRetry func(err error, delay time.Duration)

	source            *url.URL
	cacheDirectory    string
	initialRetryDelay time.Duration // doubles after each failed attempt
	stallTimeout      time.Duration // the longest wait for a response, or for its next bytes
}

// NewClient returns a client of the archive at the URL source. It caches dumps below cacheRoot.
func NewClient(source, cacheRoot string) (*Client, error) {
	parsed, err := url.Parse(source)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, fmt.Errorf("%q is not an http or https URL", source)
	}
	return &Client{
		OnRetry: func(error, time.Duration) {},
		source:  parsed, cacheDirectory: getCacheDirectory(cacheRoot, parsed),
		initialRetryDelay: 500 * time.Millisecond, stallTimeout: time.Minute,
	}, nil
}

// retryRequest calls attempt, with exponential backoff, until it succeeds or its error is permanent.
func (c *Client) retryRequest(ctx context.Context, attempt func() error) error {
	policy := &backoff.ExponentialBackOff{InitialInterval: c.initialRetryDelay, Multiplier: 2, RandomizationFactor: 0.2}
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, attempt() },
		backoff.WithBackOff(policy), backoff.WithMaxTries(maxAttemptCount), backoff.WithMaxElapsedTime(0), backoff.WithNotify(c.OnRetry))
	return backoff.LastError(err)
}

// fetchText returns the file at path, which must have at most maxBytes.
func (c *Client) fetchText(ctx context.Context, path string, maxBytes int64) (string, error) {
	var data []byte
	err := c.retryRequest(ctx, func() error {
		return c.sendRequest(ctx, http.MethodGet, path, 0, func(response *http.Response) (err error) {
			if data, err = io.ReadAll(io.LimitReader(response.Body, maxBytes+1)); int64(len(data)) > maxBytes {
				return newSizeLimitError(maxBytes)
			}
			return err
		})
	})
	return string(data), err
}

// checkExists returns an error that wraps errNotFound if there is no file at path.
func (c *Client) checkExists(ctx context.Context, path string) error {
	return c.retryRequest(ctx, func() error {
		return c.sendRequest(ctx, http.MethodHead, path, 0, func(*http.Response) error { return nil })
	})
}

func newSizeLimitError(maxBytes int64) error {
	return backoff.Permanent(fmt.Errorf("the response exceeds the limit of %d bytes", maxBytes))
}

// sendRequest requests the bytes of path from offset on, and calls consume with a successful response.
func (c *Client) sendRequest(ctx context.Context, method, path string, offset int64, consume func(*http.Response) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stallTimer := time.AfterFunc(c.stallTimeout, func() { cancel(errStalled) })
	defer stallTimer.Stop()

	address := c.source.JoinPath(path)
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	request.Header.Set("User-Agent", userAgent)
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := checkStatus(response, address.Redacted()); err != nil {
		return err
	}
	response.Body = notifyingBody{response.Body, func(int) { stallTimer.Reset(c.stallTimeout) }}
	if err := consume(response); err != nil {
		return fmt.Errorf("%s: %w", address.Redacted(), err)
	}
	return nil
}

// checkStatus returns the error of a failed response, marked as permanent if a retry cannot succeed.
func checkStatus(response *http.Response, address string) error {
	err := fmt.Errorf("%s: %s", address, response.Status)
	switch status := response.StatusCode; {
	case status == http.StatusOK, status == http.StatusPartialContent, status == http.StatusRequestedRangeNotSatisfiable:
		return nil
	case status == http.StatusNotFound:
		return backoff.Permanent(fmt.Errorf("%s: %w", address, errNotFound))
	case status < http.StatusInternalServerError && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout:
		return backoff.Permanent(err)
	}
	if seconds, parseErr := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); parseErr == nil {
		return backoff.RetryAfter(min(time.Duration(seconds)*time.Second, maxRetryDelay), err)
	}
	return err
}

// A notifyingBody calls onRead with the byte count of each read.
type notifyingBody struct {
	io.ReadCloser
	onRead func(byteCount int)
}

func (b notifyingBody) Read(buffer []byte) (int, error) {
	byteCount, err := b.ReadCloser.Read(buffer)
	b.onRead(byteCount)
	return byteCount, err
}
