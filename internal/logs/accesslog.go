package logs

import (
	"bufio"
	"errors"
	"io"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

// accessLogColumns are the columns of the source that newAccessLogSource returns.
var accessLogColumns = []string{"access log visitor", "time", "url", "skip reason"}

var accessLogFormat = &trafficFormat{
	name:             "access log",
	signatureColumns: accessLogColumns,
	parseRow: func(getCell func(string) string) (pageView, formats.Reason) {
		return pageView{visitor: getCell("access log visitor"), time: getCell("time"), url: getCell("url")}, formats.Reason(getCell("skip reason"))
	},
}

// isAccessLog reports whether a file that starts with head is in the common or combined log format.
// It tries several lines, because a log that was cut by size starts with part of one.
func isAccessLog(head []byte) bool {
	const maxLineCount = 3
	lines := strings.SplitN(string(head), "\n", maxLineCount+1)
	return slices.ContainsFunc(lines[:min(len(lines), maxLineCount)], func(line string) bool {
		_, ok := parseRequest(line)
		return ok
	})
}

// newAccessLogSource returns a source with accessLogColumns, and one row for each line in reader.
func newAccessLogSource(reader io.Reader) tabular.Source {
	return func(visitor tabular.Visitor) error {
		if visitor.Header(accessLogColumns) != tabular.HeaderRow {
			return tabular.ErrNoHeader
		}
		scanner := bufio.NewScanner(reader)
		scanner.Buffer(nil, tabular.MaxRowBytes)
		isCrawler := map[string]bool{}
		for lineNumber := 1; scanner.Scan(); lineNumber++ {
			line := strings.TrimSpace(scanner.Text())
			if line == "" {
				continue
			}
			cells := []string{"", "", "", string(badLineReason)}
			if request, ok := parseRequest(line); ok {
				name := request.identifyVisitor()
				// The common format has no user agent, so a request for robots.txt is the only sign of a crawler.
				if request.url == "/robots.txt" && request.userAgent == "" {
					isCrawler[name] = true
				}
				cells = []string{name, strconv.FormatInt(request.at.Unix(), 10), request.url, string(request.findSkipReason(isCrawler[name]))}
			}
			if err := visitor.Row(lineNumber, cells); err != nil {
				return err
			}
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return tabular.ErrRowTooLong
		}
		return scanner.Err()
	}
}

// A request is one line of an access log.
type request struct {
	host, user          string
	at                  time.Time
	method, url, status string
	userAgent           string // empty in the common format
	forwardedFor        string // the field after the user agent, as in nginx's default configuration
}

// parseRequest parses a line of the form:
//
//	[VHOST] HOST IDENT USER [TIME] "METHOD URL PROTOCOL" STATUS BYTES ["REFERRER" "AGENT" ["FORWARDED"]]
func parseRequest(line string) (r request, ok bool) {
	prefix, rest, _ := strings.Cut(strings.TrimPrefix(line, "\ufeff"), " [")
	timeText, rest, _ := strings.Cut(rest, "] ")
	client := strings.Fields(prefix)
	at, err := time.Parse("02/Jan/2006:15:04:05 -0700", timeText)
	if err != nil || len(client) < 3 || len(client) > 4 || !strings.HasPrefix(rest, `"`) {
		return request{}, false
	}
	r = request{host: client[len(client)-3], user: client[len(client)-1], at: at}
	requestLine, rest := cutQuoted(rest)
	r.method, r.url, _ = strings.Cut(requestLine, " ")
	r.url, _, _ = strings.Cut(r.url, " HTTP/")
	r.url = unescapeBytes(r.url)
	r.status, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
	_, rest = cutQuoted(rest) // the referrer
	r.userAgent, rest = cutQuoted(rest)
	r.forwardedFor, _ = cutQuoted(rest)
	return r, len(r.status) == 3
}

// cutQuoted returns the first double-quoted value in text, with its escapes intact, and the text after it.
func cutQuoted(text string) (value, rest string) {
	_, text, _ = strings.Cut(text, `"`)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// unescapeBytes converts the \xHH escapes with which servers log non-ASCII bytes to percent-encoding.
func unescapeBytes(url string) string { return strings.ReplaceAll(url, `\x`, "%") }

// identifyVisitor returns the authenticated user, or else the client's address. The user agent is
// no part of it, because one person's browsers and their versions would then count separately.
func (r *request) identifyVisitor() string {
	if r.user != "-" && r.user != `""` {
		return r.user
	}
	address, err := netip.ParseAddr(r.host)
	if err != nil {
		return r.host
	}
	if address = address.Unmap(); address.IsPrivate() || address.IsLoopback() {
		// The client can write any entry but the last, which the proxy appended.
		lastEntry := r.forwardedFor[strings.LastIndex(r.forwardedFor, ",")+1:]
		if forwarded, err := netip.ParseAddr(strings.TrimSpace(lastEntry)); err == nil {
			address = forwarded.Unmap()
		}
	}
	// A device changes the random half of its IPv6 address daily (RFC 8981). A manually assigned half starts with zeros.
	const networkBits = 64
	if bytes := address.As16(); address.Is6() && [4]byte(bytes[8:12]) != [4]byte{} {
		return netip.PrefixFrom(address, networkBits).Masked().String()
	}
	return address.String()
}

func (r *request) findSkipReason(isCrawler bool) formats.Reason {
	isBrowser := strings.HasPrefix(r.userAgent, "Mozilla/") || strings.HasPrefix(r.userAgent, "Opera/")
	switch {
	case r.method != "GET":
		return methodReason
	case r.status != "200" && r.status != "304":
		return statusReason
	case isCrawler, r.userAgent != "" && (!isBrowser || containsBotKeyword(r.userAgent)):
		return botReason
	}
	return ""
}

// botKeywords occur in the user agents of automated clients that imitate a browser. Most include their operator's URL.
var botKeywords = strings.Fields("bot crawl spider slurp headless lighthouse preview monitor uptime feed fetch scan googleother inspectiontool http: https: @")

func containsBotKeyword(userAgent string) bool {
	userAgent = strings.ReplaceAll(strings.ToLower(userAgent), "cubot", "") // a brand of phone
	return slices.ContainsFunc(botKeywords, func(keyword string) bool { return strings.Contains(userAgent, keyword) })
}
