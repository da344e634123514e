// Package listenbrainztest simulates the archive of ListenBrainz dumps. File names and the Parquet
// schema follow listenbrainz-server's dumps/manager.py and listenstore/dump_listenstore.py.
package listenbrainztest

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
)

// A Listen is one row of a dump.
type Listen struct {
	ListenedAt        deprecated.Int96 `parquet:"listened_at"`
	Created           deprecated.Int96 `parquet:"created"`
	UserID            int64            `parquet:"user_id"`
	RecordingMSID     string           `parquet:"recording_msid"`
	ArtistName        string           `parquet:"artist_name"`
	ArtistCreditID    int64            `parquet:"artist_credit_id,optional"`
	ReleaseName       string           `parquet:"release_name,optional"`
	ReleaseMBID       string           `parquet:"release_mbid,optional"`
	RecordingName     string           `parquet:"recording_name"`
	RecordingMBID     string           `parquet:"recording_mbid,optional"`
	ArtistCreditMBIDs []string         `parquet:"artist_credit_mbids,optional,list"`
}

// NewListen returns a listen with its required columns.
func NewListen(userID int, at time.Time, artist, title string) Listen {
	// pyarrow's "spark" flavor stores a timestamp as nanoseconds into a Julian day.
	const unixEpochJulianDay, secondsPerDay = 2_440_588, 86_400
	nanoseconds := at.Unix() % secondsPerDay * 1e9
	timestamp := deprecated.Int96{uint32(nanoseconds), uint32(nanoseconds >> 32), uint32(at.Unix()/secondsPerDay + unixEpochJulianDay)}
	return Listen{ListenedAt: timestamp, Created: timestamp, UserID: int64(userID), ArtistName: artist, RecordingName: title}
}

// An Archive contains files by path. Do not modify it during a request.
type Archive fstest.MapFS

// ServeHTTP serves the files, with directory listings and ranges.
func (a Archive) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	http.FileServerFS(fstest.MapFS(a)).ServeHTTP(writer, request)
}

// AddDump adds a complete dump of listens, and returns the path of its tar file.
func (a Archive) AddDump(t testing.TB, id int, createdAt time.Time, listens []Listen) string {
	t.Helper()
	key := fmt.Sprint(id, createdAt.Format("-20060102-150405"))
	tarPath := fmt.Sprintf("listenbrainz-dump-%s-incremental/listenbrainz-spark-dump-%[1]s-incremental.tar", key)
	var rows, data bytes.Buffer
	if err := parquet.Write(&rows, listens, parquet.Compression(&parquet.Zstd)); err != nil {
		t.Fatal(err)
	}
	directory, writer := strings.TrimSuffix(path.Base(tarPath), ".tar"), tar.NewWriter(&data)
	err := writer.AddFS(fstest.MapFS{
		directory + "/END_TIMESTAMP":   {Data: []byte(createdAt.Format("2006-01-02 15:04:05+00:00"))},
		directory + "/SCHEMA_SEQUENCE": {Data: []byte("1")},
		directory + "/COPYING":         {Data: []byte("Creative Commons Legal Code\n\nCC0 1.0 Universal\n")},
		directory + "/0.parquet":       {Data: rows.Bytes()},
	})
	if err != nil || writer.Close() != nil {
		t.Fatal("cannot write the tar file: ", err)
	}
	a.SetFile(tarPath, data.Bytes())
	return tarPath
}

// SetFile adds or replaces the file at filePath, and its checksum file.
func (a Archive) SetFile(filePath string, data []byte) {
	a[filePath] = &fstest.MapFile{Data: data}
	a[filePath+".sha256"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%x", sha256.Sum256(data))}
}
