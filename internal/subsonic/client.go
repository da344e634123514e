// Package subsonic is a client of Subsonic and OpenSubsonic servers, such as Navidrome.
// Call [Connect], then [Client.ListSongs] and [Client.ReplacePlaylists]. A [PlayTracker]
// derives plays from the changes in the songs' play counts.
package subsonic

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// apiVersion is the first that has token authentication.
	apiVersion       = "1.13.0"
	requestTimeout   = 2 * time.Minute
	maxResponseBytes = 64 << 20
)

// The error codes of the Subsonic API that the client handles.
const (
	codeMissingParameter     = 10
	codeWrongCredentials     = 40
	codeTokenUnsupported     = 41
	codeMechanismUnsupported = 42
)

var (
	// ErrWrongCredentials means that the server rejected the user name or the password.
	ErrWrongCredentials = errors.New("the server rejected the user name or the password")
	// ErrUnreachable wraps the error of a request that got no response.
	ErrUnreachable = errors.New("the server did not respond")
)

// An apiError is a failure that the server reports with HTTP status 200.
type apiError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *apiError) Error() string {
	return fmt.Sprintf("the server reported error %d: %.200s", e.Code, e.Message)
}

// A response has the fields of every method that the client calls.
type response struct {
	Status       string    `json:"status"`
	Error        *apiError `json:"error"`
	SearchResult *struct {
		Songs []song `json:"song"`
	} `json:"searchResult3"`
	ScanStatus struct {
		Count int `json:"count"`
	} `json:"scanStatus"`
	Playlists *struct {
		Headers []playlistHeader `json:"playlist"`
	} `json:"playlists"`
	Playlist *struct {
		Entries []song `json:"entry"`
	} `json:"playlist"`
}

// An identifier is a string in the specification, and a number on some servers.
type identifier string

func (id *identifier) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != 'n' {
		*id = identifier(token.String())
	}
	return err
}

// A Client calls one server as one user.
type Client struct {
	// UsesToken is false if the server has no token authentication, and is therefore sent the password.
	UsesToken bool

	server         *url.URL
	user, password string
	http           *http.Client
}

// ParseServerURL returns the base URL of the server at address. Its errors omit address, which may contain a password.
func ParseServerURL(address string) (*url.URL, error) {
	server, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "":
		return nil, errors.New("must be an http or https URL, such as http://localhost:4533")
	case server.User != nil || server.RawQuery != "":
		return nil, errors.New("must contain no credentials and no query")
	}
	// An address copied from a browser ends in Navidrome's "/app/", and one from another client may end in "/rest".
	path := strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(server.Path, "/"), "/app"), "/rest")
	return &url.URL{Scheme: server.Scheme, Host: strings.ToLower(server.Host), Path: path}, nil
}

// Connect verifies the credentials. It uses token authentication unless the server lacks it.
func Connect(ctx context.Context, server *url.URL, user, password string) (*Client, error) {
	c := &Client{UsesToken: true, server: server, user: user, password: password, http: &http.Client{
		Timeout: requestTimeout,
		// A redirect would send the credentials to an address that the user did not give.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	_, err := c.callMethod(ctx, "ping", nil)
	if failure, ok := errors.AsType[*apiError](err); ok {
		switch failure.Code {
		case codeMissingParameter, codeTokenUnsupported, codeMechanismUnsupported:
			c.UsesToken = false
			_, err = c.callMethod(ctx, "ping", nil)
		}
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// callMethod returns a response whose status is "ok".
func (c *Client) callMethod(ctx context.Context, method string, parameters url.Values) (*response, error) {
	body, err := c.postForm(ctx, method, parameters)
	var result *response
	if err == nil {
		result, err = c.decodeResponse(body)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", c.server, method, err)
	}
	return result, nil
}

// postForm sends the parameters in the body, because servers and proxies log URLs.
func (c *Client) postForm(ctx context.Context, method string, parameters url.Values) ([]byte, error) {
	form := url.Values{"u": {c.user}, "v": {apiVersion}, "c": {"ebb"}, "f": {"json"}}
	maps.Copy(form, parameters)
	if c.UsesToken {
		salt := rand.Text()
		form.Set("s", salt)
		form.Set("t", fmt.Sprintf("%x", md5.Sum([]byte(c.password+salt))))
	} else {
		form.Set("p", "enc:"+hex.EncodeToString([]byte(c.password)))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.server.JoinPath("rest", method+".view").String(), strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err))
	}
	defer reply.Body.Close()
	if location, err := reply.Location(); err == nil && reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server redirects to %s://%s; if that is the music server, use its address", location.Scheme, location.Host)
	}
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP status %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxResponseBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the response is cut short: %w", err)
	case len(body) > maxResponseBytes:
		return nil, fmt.Errorf("the response exceeds %d MiB", maxResponseBytes>>20)
	}
	return body, nil
}

func (c *Client) decodeResponse(body []byte) (*response, error) {
	var document struct {
		Response response `json:"subsonic-response"`
	}
	// Tags in a legacy encoding reach some servers' responses unconverted.
	err := json.Unmarshal(body, &document, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	result := &document.Response
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the response is cut short")
	case err != nil:
		return nil, fmt.Errorf("the response is not Subsonic JSON: %.200s", c.redactPassword(err.Error()))
	case result.Status == "ok":
		return result, nil
	case result.Error == nil:
		return nil, errors.New("the response is not Subsonic JSON: it has neither a result nor an error")
	case result.Error.Code == codeWrongCredentials:
		return nil, ErrWrongCredentials
	}
	result.Error.Message = c.redactPassword(cmp.Or(result.Error.Message, "no message"))
	return nil, result.Error
}

// redactPassword removes the password from text of the server's, which may quote the request.
func (c *Client) redactPassword(text string) string {
	if c.password == "" {
		return text
	}
	return strings.NewReplacer(c.password, "***", hex.EncodeToString([]byte(c.password)), "***").Replace(text)
}
