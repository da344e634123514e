package archive

import (
	"archive/zip"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"
)

var errZipUnsupported = errors.New("the zip has a password or an unusual compression; extract it and use the files inside")

// Parts gives access to the members of a workbook, which is a zip that is read as one document.
type Parts struct {
	Names []string

	file            *File
	members         []*zip.File
	cumulativeSizes []float64 // the compressed size of the members before each index; the last element is the total
	currentIndex    int
	current         *File
}

// Read calls consume with the content of the part called name, which must be in p.Names.
func (p *Parts) Read(name string, consume func(io.Reader) error) error {
	return p.withMember(slices.Index(p.Names, name), func(file *File) error {
		if file.Err != nil {
			return file.Err
		}
		return consume(file)
	})
}

func (p *Parts) withMember(index int, consume func(*File) error) error {
	member := p.members[index]
	content, err := member.Open()
	if err == nil {
		defer content.Close()
	}
	file := p.file.walker.newMemberFile(p.file, member.Name, content, int64(min(member.UncompressedSize64, math.MaxInt64/2)))
	if file.Err = wrapCorrupt(err); member.Flags&1 != 0 || errors.Is(err, zip.ErrAlgorithm) {
		file.Err = errZipUnsupported
	}
	p.currentIndex, p.current = index, file
	return consume(file)
}

func (p *Parts) getProgress() float64 {
	if p.current == nil {
		return 0
	}
	start, end := p.cumulativeSizes[p.currentIndex], p.cumulativeSizes[p.currentIndex+1]
	return (start + p.current.getProgress()*(end-start)) / p.cumulativeSizes[len(p.members)]
}

func (w *Walker) walkZip(file *File) (isArchive bool, err error) {
	parts := &Parts{file: file, cumulativeSizes: []float64{0}}
	file.progressOverride = parts.getProgress
	content, err := file.OpenRandomAccess()
	if err != nil {
		return true, err
	}
	zipReader, err := zip.NewReader(content, content.Size())
	if err != nil {
		return true, wrapCorrupt(err)
	}
	zipReader.RegisterDecompressor(zip.Deflate, flate.NewReader) // about twice as fast as compress/flate
	for _, member := range zipReader.File {
		if !member.Mode().IsDir() && !isSystemFile(member.Name) {
			parts.cumulativeSizes = append(parts.cumulativeSizes, parts.cumulativeSizes[len(parts.members)]+float64(member.CompressedSize64)+1)
			parts.Names, parts.members = append(parts.Names, member.Name), append(parts.members, member)
		}
	}
	if w.fileCount+len(parts.members) > MaxFiles {
		return true, w.abort(errTooManyFiles)
	}
	if slices.Contains(parts.Names, "xl/workbook.xml") {
		file.Parts = parts
		return false, nil
	}
	for i := 0; i < len(parts.members) && err == nil; i++ {
		err = parts.withMember(i, func(member *File) error {
			if member.Err != nil {
				return w.abort(w.Visit(member))
			}
			return w.walkFile(member)
		})
	}
	return true, err
}
