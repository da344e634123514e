// Package archivetest builds archives for tests. Each files parameter alternates names and contents.
package archivetest

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"strings"
)

// Zip returns a zip archive of files.
func Zip(files ...string) string {
	var output strings.Builder
	writer := zip.NewWriter(&output)
	for i := 0; i < len(files); i += 2 {
		member, err := writer.Create(files[i])
		panicOnError(err)
		mustWrite(member, files[i+1])
	}
	panicOnError(writer.Close())
	return output.String()
}

// Tar returns a tar archive of files.
func Tar(files ...string) string {
	var output strings.Builder
	writer := tar.NewWriter(&output)
	for i := 0; i < len(files); i += 2 {
		panicOnError(writer.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1]))}))
		mustWrite(writer, files[i+1])
	}
	panicOnError(writer.Close())
	return output.String()
}

// Gzip returns content compressed with gzip.
func Gzip(content string) string {
	var output strings.Builder
	compressor := gzip.NewWriter(&output)
	mustWrite(compressor, content)
	panicOnError(compressor.Close())
	return output.String()
}

func mustWrite(writer io.Writer, content string) {
	_, err := io.WriteString(writer, content)
	panicOnError(err)
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}
