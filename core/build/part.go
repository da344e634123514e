package build

import (
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

// A part is one document of a saved store: a range of its tracks and plays, in columns.
type part struct {
	byteCount int // estimate, before compression

	stringFields                            [len(stringColumnNames)]container.StringColumn
	artists, tags                           container.StringColumn
	artistEnds, tagEnds                     []int32
	trackNumbers, durations, numericIDFlags []int64

	users                                 container.StringColumn // one for each run of plays
	runEnds                               []int32
	timeDeltas, variants, playedMs, flags []int64
	lastAt                                int64
}

const estimatedPlayBytes = 16

var stringColumnNames = [...]string{"titles", "credits", "albums", "ids", "urls"}

const (
	skipFlag = 1 << iota
	chosenFlag
)

func getStringFields(t *track.Track) [len(stringColumnNames)]*string {
	return [...]*string{&t.Title, &t.Artist, &t.Album, &t.ID.Text, &t.URL}
}

type intColumn struct {
	name   string
	values *[]int64
}

func (p *part) getTrackColumns() []intColumn {
	return []intColumn{{"numbers", &p.trackNumbers}, {"durations", &p.durations}, {"numericIds", &p.numericIDFlags}}
}

func (p *part) getPlayColumns() []intColumn {
	return []intColumn{{"steps", &p.timeDeltas}, {"tracks", &p.variants}, {"played", &p.playedMs}, {"flags", &p.flags}}
}

func (p *part) appendStrings(column *container.StringColumn, values ...string) (end int32) {
	for _, value := range values {
		column.Append(value)
		p.byteCount += len(value) + 1
	}
	return int32(column.Len())
}

func (p *part) addTrack(t track.Track) {
	for i, value := range getStringFields(&t) {
		p.appendStrings(&p.stringFields[i], *value)
	}
	p.artistEnds = append(p.artistEnds, p.appendStrings(&p.artists, t.Artists...))
	p.tagEnds = append(p.tagEnds, p.appendStrings(&p.tags, t.Tags...))
	p.trackNumbers, p.durations = append(p.trackNumbers, int64(t.TrackNumber)), append(p.durations, t.DurationMs)
	p.numericIDFlags = append(p.numericIDFlags, int64(boolToUint(t.ID.Numeric)))
}

func (p *part) addPlay(user string, play Play) {
	if p.users.Len() == 0 || p.users.At(p.users.Len()-1) != user {
		p.appendStrings(&p.users, user)
		p.runEnds = append(p.runEnds, 0)
	}
	p.timeDeltas, p.lastAt = append(p.timeDeltas, play.At-p.lastAt), play.At
	p.variants, p.playedMs = append(p.variants, int64(play.Item)), append(p.playedMs, int64(play.PlayedMs))
	p.flags = append(p.flags, int64(boolToUint(play.Skip)*skipFlag|boolToUint(play.Chosen)*chosenFlag))
	p.runEnds[len(p.runEnds)-1] = int32(len(p.timeDeltas))
	p.byteCount += estimatedPlayBytes
}

func (p *part) write(w *container.Writer) {
	for i, name := range stringColumnNames {
		w.WriteStrings(name, &p.stringFields[i])
	}
	w.WriteStrings("artists", &p.artists)
	w.WriteStrings("tags", &p.tags)
	w.WriteStrings("users", &p.users)
	container.WriteEndOffsets(w, "artistLists", p.artistEnds)
	container.WriteEndOffsets(w, "tagLists", p.tagEnds)
	container.WriteEndOffsets(w, "runs", p.runEnds)
	for _, column := range append(p.getTrackColumns(), p.getPlayColumns()...) {
		container.WriteInts(w, column.name, *column.values)
	}
}

func (p *part) read(r *container.Reader) error {
	for i, name := range stringColumnNames {
		p.stringFields[i] = r.ReadStrings(name)
	}
	p.artists, p.tags, p.users = r.ReadStrings("artists"), r.ReadStrings("tags"), r.ReadStrings("users")
	p.artistEnds, p.tagEnds = container.ReadEndOffsets(r, "artistLists", p.artists.Len()), container.ReadEndOffsets(r, "tagLists", p.tags.Len())
	for _, columns := range [][]intColumn{p.getTrackColumns(), p.getPlayColumns()} {
		for _, column := range columns {
			*column.values = container.ReadInts[int64](r, column.name)
			r.Check(column.name, len(*column.values) == len(*columns[0].values))
		}
	}
	p.runEnds = container.ReadEndOffsets(r, "runs", len(p.timeDeltas))
	r.Check("lists", len(p.artistEnds) == len(p.trackNumbers) && len(p.tagEnds) == len(p.trackNumbers) && len(p.runEnds) == p.users.Len())
	return r.Err()
}

func (p *part) getTrack(i int) track.Track {
	getList := func(column *container.StringColumn, ends []int32) (list []string) {
		start := int32(0)
		if i > 0 {
			start = ends[i-1]
		}
		for ; start < ends[i]; start++ {
			list = append(list, column.At(int(start)))
		}
		return list
	}
	t := track.Track{
		Artists: getList(&p.artists, p.artistEnds), Tags: getList(&p.tags, p.tagEnds),
		TrackNumber: int(p.trackNumbers[i]), DurationMs: p.durations[i], ID: track.ID{Numeric: p.numericIDFlags[i] != 0},
	}
	for column, value := range getStringFields(&t) {
		*value = p.stringFields[column].At(i)
	}
	return t
}
