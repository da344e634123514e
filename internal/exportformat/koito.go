package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

var koito = &Format{
	Name:             "Koito",
	Source:           "koito",
	signatureColumns: []string{"listened_at", "track.aliases.alias"},
	columns:          columnNames{fieldTime: "listened_at", fieldDurationSeconds: "track.duration", fieldMBID: "track.mbid"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		entry.Title = selectPrimaryAliases(row.getCell("track.aliases.alias"), row.getCell("track.aliases.is_primary"))[0]
		entry.Album = selectPrimaryAliases(row.getCell("album.aliases.alias"), row.getCell("album.aliases.is_primary"))[0]
		artists := selectPrimaryAliases(row.getCell("artists.aliases.alias"), row.getCell("artists.aliases.is_primary"))
		entry.Artist = strings.Join(artists, tabular.ListSeparator)
		return ""
	},
}

// selectPrimaryAliases returns the aliases whose flag is true or, if there are none, the first. Both arguments
// are multi-valued cells.
func selectPrimaryAliases(aliasList, flagList string) (primary []string) {
	aliases := strings.Split(aliasList, tabular.ListSeparator)
	for i, flag := range strings.Split(flagList, tabular.ListSeparator) {
		if tabular.IsTrue(flag) && i < len(aliases) {
			primary = append(primary, aliases[i])
		}
	}
	if primary == nil {
		return aliases[:1]
	}
	return primary
}
