package siteindex

import (
	"errors"
	"io/fs"
	"net/url"
	"regexp"
	"strings"
)

// A robotsFile is a parsed robots.txt (RFC 9309).
type robotsFile struct {
	rulesByAgent map[string][]robotsRule
	sitemaps     []link
}

type robotsRule struct {
	pattern   *regexp.Regexp
	length    int // the longest matching rule applies
	isAllowed bool
}

// readRobots returns the site's robots.txt, which is empty if the file does not exist.
func readRobots(files fs.FS) (robotsFile, error) {
	data, err := fs.ReadFile(files, "robots.txt")
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return parseRobots(string(data)), err
}

func parseRobots(text string) robotsFile {
	robots := robotsFile{rulesByAgent: map[string][]robotsRule{}}
	var agents []string
	var groupHasRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key {
		case "sitemap":
			robots.sitemaps = append(robots.sitemaps, parseLink("/", value))
		case "user-agent":
			if groupHasRules {
				agents, groupHasRules = nil, false
			}
			agents = append(agents, strings.ToLower(value))
		case "allow", "disallow":
			groupHasRules = true
			if value == "" {
				continue
			}
			rule := robotsRule{compileRobotsPattern(value), len(value), key == "allow"}
			for _, agent := range agents {
				robots.rulesByAgent[agent] = append(robots.rulesByAgent[agent], rule)
			}
		}
	}
	return robots
}

// compileRobotsPattern returns a pattern for unescaped paths. In value, "*" matches any text and a final "$" the end.
func compileRobotsPattern(value string) *regexp.Regexp {
	value, isAnchored := strings.CutSuffix(value, "$")
	if !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "*") {
		value = "/" + value
	}
	literals := strings.Split(value, "*")
	for i, literal := range literals {
		if unescaped, err := url.PathUnescape(literal); err == nil {
			literal = unescaped
		}
		literals[i] = regexp.QuoteMeta(strings.ToValidUTF8(literal, "\uFFFD"))
	}
	expression := "^" + strings.Join(literals, ".*")
	if isAnchored {
		expression += "$"
	}
	return regexp.MustCompile(expression)
}

// disallows reports whether urlPath is disallowed for crawlers in general or for Googlebot.
// Rules for other crawlers express a policy on that crawler, and not that a page is private.
func (r robotsFile) disallows(urlPath string) bool {
	for _, agent := range []string{"*", "googlebot"} {
		best := robotsRule{isAllowed: true}
		for _, rule := range r.rulesByAgent[agent] {
			if (rule.length > best.length || rule.length == best.length && rule.isAllowed) && rule.pattern.MatchString(urlPath) {
				best = rule
			}
		}
		if !best.isAllowed {
			return true
		}
	}
	return false
}
