package playlog

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/container"
)

// Export returns all plays, preferences and removals as a file in [history.ExportFormat].
func (l *Log) Export() ([]byte, error) {
	entries := l.entries
	if l.hasCopies || l.couldSuppress {
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return entry.status&(suppressedBit|copyBit) != 0 })
	}
	var writer container.Writer
	l.writePlays(&writer, entries)
	writeEdits(&writer, &Edits{rules: l.rules.listEdits(), settings: l.settings, removals: l.getRemovals().all})
	return history.ExportFormat.Encode(&writer)
}

// ReadExport decodes the output of [Log.Export], and returns its plays, oldest first,
// and its edits. Each yielded play is valid until the next iteration.
func ReadExport(data []byte) (iter.Seq[*history.Play], Edits, error) {
	reader, err := history.ExportFormat.Decode(data)
	if err != nil {
		return nil, Edits{}, err
	}
	var log Log
	entries, edits := newRecordDecoder(&log, nil).readPlays(reader), readEdits(reader, version1ExportTime)
	if reader.Err() != nil {
		return nil, Edits{}, reader.Err()
	}
	return func(yield func(*history.Play) bool) {
		var play history.Play
		for _, entry := range entries {
			if play = log.Play(entry); !yield(&play) {
				return
			}
		}
	}, edits, nil
}
