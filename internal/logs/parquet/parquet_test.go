package parquet_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/ebb/ebb/internal/archivetest"
	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/parquet"
)

func encodeRows[T any](t testing.TB, rows ...T) string {
	var file bytes.Buffer
	if err := parquetgo.Write(&file, rows, parquetgo.Compression(&parquetgo.Zstd), parquetgo.MaxRowsPerRowGroup(1500), parquetgo.PageBufferSize(512)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func readPlays(t testing.TB, content string) (plays []string, err error) {
	options := logs.Options{Stdin: strings.NewReader(content), Openers: []logs.Opener{parquet.Open}}
	_, err = logs.Read(t.Context(), []string{"-"}, options, func(row *logs.Row) error {
		at := time.UnixMilli(row.At).UTC().Format(time.DateTime)
		plays = append(plays, fmt.Sprint(row.User, "|", at, "|", row.Artist, "|", row.Title, "|", row.Album, row.Tags, row.PlayedMs))
		return nil
	})
	return plays, err
}

type sparkListen[Time any] struct {
	ListenedAt Time     `parquet:"listened_at"`
	UserID     int64    `parquet:"user_id"`
	Artist     string   `parquet:"artist_name,dict"`
	Release    *string  `parquet:"release_name"`
	Recording  string   `parquet:"recording_name"`
	Credits    []string `parquet:"artist_credit_mbids,list"`
}

func TestSparkDump(t *testing.T) {
	album, nanoseconds := "Salt", uint64(10*time.Hour)
	julian := deprecated.Int96{uint32(nanoseconds), uint32(nanoseconds >> 32), 2460384}
	dump := archivetest.Tar("d/SCHEMA_SEQUENCE", "1",
		"d/0.parquet", encodeRows(t, sparkListen[deprecated.Int96]{julian, 7, "Vela", &album, "One", []string{"a", "b"}}),
		"d/1.parquet", encodeRows(t, sparkListen[time.Time]{time.Date(2024, 3, 14, 10, 1, 0, 0, time.UTC), 7, "Vela", nil, "Two", nil}),
	)
	actual, err := readPlays(t, dump)
	if expected := []string{"7|2024-03-14 10:00:00|Vela|One|Salt[] 0", "7|2024-03-14 10:01:00|Vela|Two|[] 0"}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("actual %q, %v", actual, err)
	}
}

type play struct {
	Visitor int32    `parquet:"Visitor"`
	Day     int32    `parquet:"date,date"`
	Song    string   `parquet:"song"`
	Tags    []string `parquet:"tags,list"`
	Played  float64  `parquet:"played_seconds"`
}

func TestListsAlignAcrossPagesAndRowGroups(t *testing.T) {
	var rows []play
	var expected []string
	for i := range int32(4000) {
		row := play{i, 19796, fmt.Sprint("Song ", i), []string{"a", fmt.Sprint(i), "c"}[:i%4], 1.5}
		rows, expected = append(rows, row), append(expected, fmt.Sprint(i, "|2024-03-14 00:00:00||", row.Song, "|", row.Tags, 1500))
	}
	if actual, err := readPlays(t, encodeRows(t, rows...)); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("actual %d rows, from %q: %v", len(actual), actual[:min(len(actual), 5)], err)
	}
}

func TestLogicalTypes(t *testing.T) {
	type typed struct {
		User   [16]byte `parquet:"user,uuid"`
		Day    int32    `parquet:"date,date"`
		Time   int64    `parquet:"time,time(microsecond)"`
		Title  uint32   `parquet:"title"`
		Album  [9]byte  `parquet:"album,decimal(2:20)"`
		Played int32    `parquet:"played_ms,decimal(3:9)"`
	}
	minusOne := [9]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x9c}
	actual, err := readPlays(t, encodeRows(t, typed{[16]byte{0xfe, 15: 1}, 19796, (10*time.Hour + time.Second).Microseconds(), 4e9, minusOne, 214_053}))
	if expected := "fe000000-0000-0000-0000-000000000001|2024-03-14 10:00:01||4000000000|-1[] 214"; err != nil || !slices.Equal(actual, []string{expected}) {
		t.Errorf("actual %q, %v", actual, err)
	}
}

func TestListOfRecordsUsesJSONPath(t *testing.T) {
	type artist struct {
		Name string `parquet:"name"`
	}
	type nested struct {
		User    string   `parquet:"user"`
		Time    int64    `parquet:"time"`
		Title   string   `parquet:"title"`
		Artists []artist `parquet:"artists,list"`
	}
	actual, err := readPlays(t, encodeRows(t, nested{"u", 1710410400, "One", []artist{{"Vela"}, {"Orr"}}}))
	if expected := "u|2024-03-14 10:00:00|Vela, Orr|One|[] 0"; err != nil || !slices.Equal(actual, []string{expected}) {
		t.Errorf("actual %q, %v", actual, err)
	}
}

func TestCorruptFileReturnsError(t *testing.T) {
	file := encodeRows(t, play{1, 19796, "One", nil, 1})
	for _, content := range []string{file[:len(file)/2], "PAR1" + strings.Repeat("\xff", 60) + file[64:]} {
		if _, err := readPlays(t, content); err == nil || !strings.Contains(err.Error(), "corrupt") {
			t.Errorf("error = %v, expected a corruption error", err)
		}
	}
}
