package exportformat

var maloja = &Format{
	Name:             "Maloja",
	Source:           "maloja",
	signatureColumns: []string{"time", "track.title", "track.artists"},
	columns: columnNames{
		fieldTime:            "time",
		fieldTitle:           "track.title",
		fieldArtist:          "track.artists",
		fieldAlbum:           "track.album.albumtitle|track.album.name|track.album",
		fieldPlayedSeconds:   "duration",
		fieldDurationSeconds: "track.length",
	},
}
