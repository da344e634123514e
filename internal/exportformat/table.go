package exportformat

import (
	"strings"

	"github.com/ebb/ebb/internal/tabular"
)

// Table is the generic format: any table with a time column and a title column.
var Table = &Format{
	Name:          "table",
	Source:        "table",
	columns:       commonColumnNames,
	allowsAnyYear: true,
	matches: func(row *rowContext) bool {
		isComment := strings.EqualFold(tabular.GetCell(row.cells, 0), "#ARTIST") // in a .scrobbler.log
		isLibrary := row.hasColumn("last played") && row.hasColumn("time")       // its "Time" column is the track's duration
		return !isComment && !isLibrary
	},
}

// fallbackTitleNames rank below "track", which may contain either titles or track numbers.
const fallbackTitleNames = "song|item name|item title|page title|movie title|item|movie|film|name|titel|titre|título|titolo"

// commonColumnNames must not list a name for the track's duration among the names for the played time.
var commonColumnNames = columnNames{
	fieldUser: "user|user id|user name|listener|listener id|uid|visitor|visitor id|customer id|customer|member id|account id|" +
		"profile id|client id|user pseudo id|reader",
	fieldTime: "uts|unix time|timestamp|time ms|timestamp ms|played at|listened at|started at|start time|date time|" +
		"time|ts|at|date|when|event time|event timestamp|play time utc|utc time|time utc|date utc|date played|played on|play date|" +
		"scrobbled at|scrobble time|viewed at|watched at|created at|epoch|start|datum|zeit|fecha|" +
		"event date|listen date|start date|uhrzeit|heure|hora",
	fieldTitle: "title|track name|track title|song name|song title|recording name|track|" +
		fallbackTitleNames,
	fieldArtist: "artist|artist name|artists|artist names|artists name|track artist|track artists name|artist credit name|performer|creator|" +
		"band|author|album artist|künstler|interpret|artiste|artista",
	fieldAlbum:           "album|album name|album title|release name|release|track album name",
	fieldPlayedMs:        "played ms|ms played|played milliseconds|milliseconds played|play duration ms|play duration milliseconds|listened ms",
	fieldPlayedSeconds:   "played seconds|seconds played|played s|played sec|played secs|listened seconds|seconds listened",
	fieldDurationMs:      "duration ms|length ms|track duration ms|track length ms",
	fieldDurationSeconds: "duration seconds|length seconds|duration s|length s",
	fieldSkipped:         "skipped|skip",
	fieldID:              "item id|track id|song id|movie id|product id|article id|book id|video id|page id|content id|media id|sku",
	fieldURL:             "url|link|permalink|page url|track url|href|page|path",
	fieldMBID:            "recording mbid|track mbid|musicbrainz recording id|musicbrainz track id|mbid",
	fieldAlbumArtist:     "album artist|album artist name",
	fieldTrackNumber:     "track number|track no|track num",
	fieldDiscNumber:      "disc number|disc no|disc",
	fieldYear:            "release year",
	fieldMediaType:       "media type|content type|item type|media kind|type|kind",
	fieldTags:            "tags|genres|tag|genre|categories|category|keywords",
}
