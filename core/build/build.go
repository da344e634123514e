package build

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// DefaultMinListeners is the privacy threshold unless [Options] sets another.
const DefaultMinListeners = 5

// ErrTempFile is wrapped by every I/O error on the temporary files that contain the plays.
var ErrTempFile = errors.New("cannot use a temporary file")

// Options configure [CountTable]. The zero value builds a default table with no size limit.
type Options struct {
	Kind         table.Kind
	MinListeners int   // privacy threshold: the minimum number of distinct listeners of any published value
	SessionGapMs int64 // track.SessionGapMs unless set
	MaxBytes     int   // limit on the encoded table, prior included; 0 for none

	// FavorArtistBreadth spends MaxBytes on the top items of many artists, instead of the top items overall.
	FavorArtistBreadth bool

	// CountAllListeners disables the protection against differencing, which omits a few
	// listeners from each table. Set it only for a table that is never published.
	CountAllListeners bool

	// Catalog is public, so MinListeners does not apply to it. An entry with no
	// title assigns its tags to its artist.
	Catalog []track.Track
	// ContentByURL describes the catalog's entries that are pages of a built site.
	ContentByURL map[string]PageContent

	// These are copied into the table unchanged.
	Prior       []float32
	Attribution string

	// FilterHistory returns the subset of a listener's history to count, or nil to exclude
	// the listener. It is called several times per listener, and must be deterministic.
	FilterHistory func(listener int, history []Play) []Play

	exclusions []func(listener int) bool // FilterHistory returns nil for these listeners, so their plays need not be read

	hasOmitted        bool // FilterHistory excludes the omitted listeners already
	omittedCount      int
	usesSharedWeights bool // too few listeners are omitted to mask a sum: see sharedweights.go
}

// A Report contains the statistics of one build.
type Report struct {
	OmittedListeners int // excluded from the table, and from all other statistics, to prevent differencing

	Listeners int // with at least one listen
	Sessions  int64
	Listens   int64
	Skips     int64

	DistinctItems     int   // distinct items listened to
	MaxItemListeners  int   // highest listener count of any item
	SharedItems       int   // items with at least MinListeners listeners
	UnnamedItems      int   // shared items whose title or artist has no variant that reaches MinListeners
	CoveredListens    int64 // listens whose item is in the table
	ArtistOnlyListens int64 // other listens, whose artist has a row
	PrunedToSize      bool
}

// A builder contains the inputs of one CountTable call.
type builder struct {
	*Store
	Options
	ctx context.Context
}

func newBuilder(ctx context.Context, store *Store, options Options) *builder {
	options.Kind = cmp.Or(options.Kind, table.Default)
	options.MinListeners = cmp.Or(options.MinListeners, DefaultMinListeners)
	options.SessionGapMs = cmp.Or(options.SessionGapMs, track.SessionGapMs)
	if options.FilterHistory == nil {
		options.FilterHistory = func(_ int, history []Play) []Play { return history }
	}
	return &builder{store, options, ctx}
}

// CountTable builds a table from store. Equal plays and options produce an equal table,
// regardless of the plays' insertion order and the number of CPU cores.
func CountTable(ctx context.Context, store *Store, options Options) (*table.Table, Report, error) {
	b := newBuilder(ctx, store, options)
	if err := b.omitListeners(); err != nil {
		return nil, Report{}, err
	}
	counts, err := b.countItems()
	if err != nil {
		return nil, Report{}, err
	}
	counts.OmittedListeners = b.omittedCount
	unpruned, err := b.selectEntities(counts)
	if err != nil {
		return nil, Report{}, err
	}
	if err := b.countRows(unpruned); err != nil {
		return nil, Report{}, err
	}
	b.addPageContent(unpruned)
	if options.FavorArtistBreadth {
		unpruned.rankItemsWithinArtists()
	}
	return unpruned.pruneToSize(ctx, options.MaxBytes)
}

// excludeListeners extends b.FilterHistory to exclude the listeners for which isExcluded is true.
func (b *builder) excludeListeners(isExcluded func(listener int) bool) {
	b.exclusions = append(slices.Clip(b.exclusions), isExcluded)
	filter := b.FilterHistory
	b.FilterHistory = func(listener int, history []Play) []Play {
		if isExcluded(listener) {
			return nil
		}
		return filter(listener, history)
	}
}
