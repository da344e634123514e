package exportformat

// Amazon is Amazon Music's listening.csv. The artist of an entry is an ASIN, which [AmazonLibrary] maps to a name.
var Amazon = &Format{
	Name:             "Amazon Music",
	Source:           "amazon",
	signatureColumns: []string{"timestamp", "title", "consumptionDurationMs"},
	columns: columnNames{
		fieldTime:       "timestamp",
		fieldTitle:      "title",
		fieldArtist:     "artistAsin",
		fieldPlayedMs:   "consumptionDurationMs",
		fieldDurationMs: "trackLengthMs",
		fieldMediaType:  "contentType|mediaType",
	},
}

// AmazonLibrary is Amazon Music's library.csv. The ID of an entry is the ASIN of its artist.
var AmazonLibrary = &Format{
	Name:             "Amazon Music library",
	Source:           "amazon",
	IsMetadata:       true,
	signatureColumns: []string{"artistAsin", "artistName"},
	columns:          columnNames{fieldID: "artistAsin", fieldArtist: "artistName"},
}
