package bridge

import (
	"math"
	"sort"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
)

// A zoneTransition sets the offset from UTC from a time on. Go's WebAssembly port knows only
// the current offset, so the package passes the transitions of the local time zone.
type zoneTransition struct{ at, offsetMs int64 }

func bindZoneTransition(target *zoneTransition) binding {
	return bindObject(schema{"at": bindTimestamp(&target.at), "offsetMs": bindTimestamp(&target.offsetMs)})
}

func handleGetStatistics(eng *engine.Engine, call *Call) error {
	query := engine.StatisticsQuery{From: math.MinInt64, To: math.MaxInt64, Count: defaultResultCount}
	var transitions []zoneTransition
	err := call.decodeArgs(schema{
		"options":         bindObject(schema{"from": bindTimestamp(&query.From), "to": bindTimestamp(&query.To), "count": bindCount(&query.Count)}),
		"zoneTransitions": bindSlice(&transitions, bindZoneTransition),
	})
	if err != nil {
		return err
	}
	if len(transitions) > 0 {
		query.UTCOffsetMs = func(at int64) int64 {
			nextIndex := sort.Search(len(transitions), func(i int) bool { return transitions[i].at > at })
			return transitions[max(nextIndex-1, 0)].offsetMs
		}
	}
	writeStatistics(&call.Response, new(eng.GetStatistics(query)))
	return nil
}

func writeStatistics(encoder *jx.Encoder, s *engine.Statistics) {
	encoder.ObjStart()
	writeInt(encoder, "listenCount", s.ListenCount)
	writeInt(encoder, "skipCount", s.SkipCount)
	writeInt(encoder, "listenedMs", s.ListenedMs)
	writeInt(encoder, "untimedListenCount", s.UntimedListenCount)
	if s.ListenCount > 0 {
		writeInt(encoder, "firstAt", s.FirstAt)
		writeInt(encoder, "lastAt", s.LastAt)
	}
	writeInt(encoder, "artistCount", s.ArtistCount)
	writeInt(encoder, "trackCount", s.TrackCount)
	writeInt(encoder, "albumCount", s.AlbumCount)
	writeInt(encoder, "newArtistCount", s.NewArtistCount)
	writeInt(encoder, "newTrackCount", s.NewTrackCount)
	encoder.FieldStart("topArtists")
	writeObjects(encoder, s.TopArtists, writeRankedArtistFields)
	encoder.FieldStart("newArtists")
	writeObjects(encoder, s.NewArtists, writeRankedArtistFields)
	encoder.FieldStart("topTracks")
	writeObjects(encoder, s.TopTracks, writeRankedTrackFields)
	encoder.FieldStart("newTracks")
	writeObjects(encoder, s.NewTracks, writeRankedTrackFields)
	encoder.FieldStart("topAlbums")
	writeObjects(encoder, s.TopAlbums, func(encoder *jx.Encoder, album *engine.RankedAlbum) {
		writeString(encoder, "name", album.Name)
		writeOptionalString(encoder, "artist", album.Artist)
		writeInt(encoder, "listenCount", album.ListenCount)
	})
	writeInts(encoder, "listensByHour", s.ListensByHour[:])
	writeInts(encoder, "listensByWeekday", s.ListensByWeekday[:])

	encoder.FieldStart("timeline")
	encoder.ObjStart()
	encoder.FieldStart("dates")
	encoder.ArrStart()
	for _, date := range s.Timeline.Dates {
		encoder.Str(date)
	}
	encoder.ArrEnd()
	writeInts(encoder, "listenCounts", s.Timeline.ListenCounts)
	encoder.FieldStart("artists")
	writeObjects(encoder, s.Timeline.Artists, func(encoder *jx.Encoder, series *engine.ArtistSeries) {
		writeString(encoder, "name", series.Name)
		writeInts(encoder, "listenCounts", series.ListenCounts)
	})
	encoder.ObjEnd()
	encoder.ObjEnd()
}

func writeRankedArtistFields(encoder *jx.Encoder, artist *engine.RankedArtist) {
	writeString(encoder, "name", artist.Name)
	writeInt(encoder, "listenCount", artist.ListenCount)
}

func writeRankedTrackFields(encoder *jx.Encoder, ranked *engine.RankedTrack) {
	writeTrackFields(encoder, &ranked.Track)
	writeInt(encoder, "listenCount", ranked.ListenCount)
}

func writeInts(encoder *jx.Encoder, name string, values []int) {
	encoder.FieldStart(name)
	encoder.ArrStart()
	for _, value := range values {
		encoder.Int(value)
	}
	encoder.ArrEnd()
}
