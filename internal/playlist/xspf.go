package playlist

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/ebb/ebb/core/track"
)

// encodeXSPF uses package html to escape text, because encoding/xml would add 50 kB to the WebAssembly module.
func encodeXSPF(tracks []track.Track) string {
	var document strings.Builder
	writeElement := func(name, text string) {
		if text = removeInvalidXMLRunes(text); text != "" {
			fmt.Fprintf(&document, "      <%s>%s</%[1]s>\n", name, strings.ReplaceAll(html.EscapeString(text), "\r", "&#xD;")) // parsers normalize a literal one
		}
	}
	writeNumber := func(name string, value int64) {
		if value > 0 {
			writeElement(name, strconv.FormatInt(value, 10))
		}
	}
	document.WriteString(`<?xml version="1.0" encoding="UTF-8"?>
<playlist xmlns="http://xspf.org/ns/0/" version="1">
  <trackList>
`)
	for _, t := range tracks {
		// The XSPF schema requires this order.
		document.WriteString("    <track>\n")
		writeElement("location", convertToURI(strings.TrimSpace(t.URL)))
		writeElement("title", t.Title)
		writeElement("creator", formatArtist(&t))
		writeElement("album", t.Album)
		writeNumber("trackNum", int64(t.TrackNumber))
		writeNumber("duration", t.DurationMs)
		document.WriteString("    </track>\n")
	}
	document.WriteString("  </trackList>\n</playlist>\n")
	return document.String()
}

// removeInvalidXMLRunes removes the characters that XML cannot represent, and other controls.
func removeInvalidXMLRunes(text string) string {
	return strings.Map(func(r rune) rune {
		if isTerminalControl(r) || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, text)
}
