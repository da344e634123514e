package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// Limits on one import, in addition to those of packages archive and tabular.
const (
	maxPlays     = 10_000_000
	maxNameBytes = 512 << 20 // about three million distinct tracks

	// The extracted size is limited to baseExtractedBytes plus maxCompressionRatio times the size
	// of the input, and to maxExtractedBytes.
	baseExtractedBytes  = 64 << 20
	maxCompressionRatio = 500 // histories compress by a factor of about 10 to 30
	maxExtractedBytes   = 16 << 30
)

var (
	errTooManyPlays  = fmt.Errorf("%w: there are more than 10 million plays; import fewer files at a time", archive.ErrLimit)
	errNamesTooLarge = fmt.Errorf("%w: the track names exceed 512 MB; import fewer files at a time", archive.ErrLimit)
	errNoRows        = errors.New("the file has a header but no rows; export it again")
)

// A reader accumulates the result of one call of [Read].
type reader struct {
	Result
	options  Options
	progress progressReporter
	tracks   trackSet
	artists  artistIndex
}

// Read reads files and merges their plays. An unusable file does not fail the call: its [Report] has the error.
// Read returns an error only if ctx is done or the files exceed a limit.
func Read(ctx context.Context, files []File, options Options) (*Result, error) {
	r := &reader{options: options, progress: progressReporter{ctx: ctx, callback: options.Progress}}
	progress := &r.progress
	for _, file := range files {
		progress.totalBytes += file.Size
	}
	walker := archive.Walker{
		Visit:    r.readFile,
		MaxBytes: min(maxExtractedBytes, baseExtractedBytes+maxCompressionRatio*progress.totalBytes),
	}
	var completedBytes int64
	for _, file := range files {
		walker.OnProgress = func(fraction float64) error {
			progress.doneBytes = max(progress.doneBytes, completedBytes+int64(fraction*float64(file.Size)))
			return progress.checkpoint()
		}
		firstReport := len(r.Files)
		if err := walker.Walk(file.Name, io.NewSectionReader(file, 0, file.Size), file.Size); err != nil {
			return nil, err
		}
		r.removeUnrelatedFiles(file.Name, firstReport)
		completedBytes += file.Size
	}
	progress.doneBytes = progress.totalBytes
	r.mergePlays()
	if err := progress.checkpoint(); err != nil {
		return nil, err
	}
	return &r.Result, nil
}

func (r *reader) readFile(file *archive.File) error {
	if isNativeExport(file) {
		r.readNativeExport(file)
		return nil
	}
	sources, err := exportformat.OpenSources(file)
	if err != nil {
		r.Files = append(r.Files, Report{Name: file.Name, Err: err})
	}
	for _, source := range sources {
		if err := r.readSource(file, source); err != nil {
			return err
		}
	}
	return nil
}

// readSource appends the plays and the report of source. It returns an error only if a limit is exceeded.
func (r *reader) readSource(file *archive.File, source tabular.Source) error {
	firstPlay := len(r.Plays)
	summary, err := exportformat.Read(source, exportformat.Options{FileName: file.Name, Dates: r.options.Dates}, r.addEntry)
	if errors.Is(err, archive.ErrLimit) {
		return err
	}
	report := Report{
		Name: file.Name, RowCounts: summary.RowCounts, Err: err,
		descriptor: summary.Format, isOptional: file.IsMember || file.Parts != nil,
	}
	for _, note := range summary.Notes {
		report.addNote(note)
	}
	if errors.Is(err, tabular.ErrNoHeader) {
		report.Err = fmt.Errorf("%w; use an export as it was downloaded, or a table that starts with the row time,artist,title", err)
	}
	if format := summary.Format; format != nil {
		report.Format, report.Source = format.Name, format.Source
		// The rows before a truncation are valid. After any other error they may be corrupt.
		if err != nil && !errors.Is(err, tabular.ErrTruncated) && !errors.Is(err, io.ErrUnexpectedEOF) {
			r.Plays, report.RowCounts = r.Plays[:firstPlay], exportformat.RowCounts{}
		}
		if summary.Normalizer != nil {
			r.normalizeTracks(firstPlay, summary.Normalizer, &report.RowCounts)
		}
		if !format.IsLibrary {
			reverseIfDescending(r.Plays[firstPlay:], format)
		}
		if format.IsMetadata {
			report.RowCounts = exportformat.RowCounts{}
		} else if report.PlayCount == 0 && report.SkippedRows == nil {
			report.Err = cmp.Or(err, errNoRows)
		}
	}
	r.Files = append(r.Files, report)
	return nil
}

// addEntry adds an entry of the file whose report will be appended next.
func (r *reader) addEntry(entry *exportformat.Entry) error {
	switch {
	case len(r.Plays)+len(r.artists.artistByKey) >= maxPlays:
		return errTooManyPlays
	case r.tracks.nameBytes+r.artists.nameBytes > maxNameBytes:
		return errNamesTooLarge
	case entry.Format.IsMetadata:
		r.artists.addEntry(entry)
	default:
		if entry.Format == exportformat.AppleDailyTracks {
			r.artists.addEntry(entry)
		}
		r.reservePlays()
		r.Plays = append(r.Plays, Play{
			At: entry.At, PlayedMs: entry.PlayedMs, PrecisionMs: int32(entry.PrecisionMs),
			Track: r.tracks.intern(&entry.Track), File: int32(len(r.Files)),
			Timed: entry.Timed, Skipped: entry.Skipped, isResumed: entry.IsResumed, isUnfinished: entry.IsUnfinished,
			pausedMs: int32(entry.PausedMs), playCount: int32(entry.PlayCount), isFavorite: entry.IsFavorite,
		})
	}
	return nil
}

// reservePlays grows a large, full r.Plays to the length that the progress predicts.
// WebAssembly never releases memory, so each of append's small steps would raise the peak.
func (r *reader) reservePlays() {
	const minLength, maxGrowthFactor = 1 << 15, 8
	if length := len(r.Plays); length == cap(r.Plays) && length >= minLength {
		growthFactor := min(float64(r.progress.totalBytes)/float64(max(r.progress.doneBytes, 1)), maxGrowthFactor)
		r.Plays = dense.Reserve(r.Plays, min(int(float64(length)*max(growthFactor-1, 0.25)), maxPlays-length))
	}
}

// normalizeTracks applies normalize once to each track of r.Plays[firstPlay:]. It removes the plays of the
// tracks that normalize rejects, and records them in counts.
func (r *reader) normalizeTracks(firstPlay int, normalize exportformat.TrackNormalizer, counts *exportformat.RowCounts) {
	type outcome struct {
		trackID    int32
		skipReason formats.Reason
	}
	kept, outcomes := r.Plays[:firstPlay], map[int32]outcome{}
	for _, play := range r.Plays[firstPlay:] {
		r.progress.countStep()
		normalized, isCached := outcomes[play.Track]
		if !isCached {
			item := r.tracks.decodeTrack(play.Track)
			if normalized.skipReason = normalize(&item); normalized.skipReason == "" {
				normalized.trackID = r.tracks.intern(&item)
			}
			outcomes[play.Track] = normalized
		}
		if normalized.skipReason != "" {
			counts.ReclassifyAsSkipped(normalized.skipReason)
			continue
		}
		play.Track = normalized.trackID
		kept = append(kept, play)
	}
	r.Plays = kept
}
