package exportformat

var deezer = &Format{
	Name:             "Deezer",
	Source:           "deezer",
	TimeIsEnd:        true,
	signatureColumns: []string{"Song Title", "Listening Time", "Date"},
	columns: columnNames{
		fieldTime:          "Date",
		fieldTitle:         "Song Title",
		fieldArtist:        "Artist",
		fieldAlbum:         "Album Title",
		fieldPlayedSeconds: "Listening Time",
	},
}
