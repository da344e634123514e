package playlist

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// convertToURI converts location, a URL or a file path, to the URI that XSPF requires.
func convertToURI(location string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	isIllegal := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r) }
	scheme, afterScheme, hasColon := strings.Cut(location, ":")
	hasScheme := hasColon && scheme != "" && strings.Trim(scheme, letters+"0123456789+.-") == "" && !strings.HasPrefix(afterScheme, " ")
	prefix := ""
	switch {
	case hasScheme && len(scheme) > 1:
		return percentEncode(location, isIllegal)
	case hasScheme: // a Windows drive
		prefix, location = "file:///"+scheme+":", strings.ReplaceAll(afterScheme, `\`, "/")
	case strings.HasPrefix(location, "/"):
		prefix = "file://"
	}
	return prefix + percentEncode(location, func(r rune) bool { return isIllegal(r) || strings.ContainsRune("%#?[]:", r) })
}

// percentEncode encodes the runes of text for which shouldEncode returns true, and any invalid UTF-8 bytes.
func percentEncode(text string, shouldEncode func(rune) bool) string {
	var output strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if shouldEncode(r) || r == utf8.RuneError {
			for i := range size {
				fmt.Fprintf(&output, "%%%02X", text[i])
			}
		} else {
			output.WriteRune(r)
		}
		text = text[size:]
	}
	return output.String()
}
