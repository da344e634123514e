package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/container"
)

// ErrSizeLimitTooSmall means that not even one item fits within Options.MaxBytes.
var ErrSizeLimitTooSmall = errors.New("the size limit is too small")

// One priority threshold prunes a table. The priority of an item or artist is its listener
// count. That of a pair is its source's listener count times its probability times its
// row's factor below. These factors gave the best hit rates at a fixed size. relatedFactor
// gives a Related entry about the priority of a Near entry that is hit as often.
const (
	nextFactor       = 4
	nearFactor       = 12
	relatedFactor    = 1
	artistNearFactor = 10
)

// pruneToSize returns the largest table that encodes to at most maxBytes. 0 means no limit.
func (u *unprunedTable) pruneToSize(ctx context.Context, maxBytes int) (*table.Table, Report, error) {
	best := u.prune(0)
	if maxBytes > 0 {
		size, err := best.measureSize()
		if err != nil {
			return nil, Report{}, err
		}
		if size > maxBytes {
			u.PrunedToSize = true
			if best, err = u.searchThreshold(ctx, maxBytes); err != nil {
				return nil, Report{}, err
			}
		}
	}
	for variant, listens := range u.listenCounts {
		if item := u.itemByVariant[variant]; item != table.None && best.itemIndexes[item] != table.None {
			u.CoveredListens += int64(listens)
		} else if artist := u.artistByVariant[variant]; artist != table.None {
			if row, _ := best.ArtistNear.At(int(best.artistIndexes[artist])); len(row) > 0 {
				u.ArtistOnlyListens += int64(listens)
			}
		}
	}
	return best.Table, u.Report, ctx.Err()
}

// searchThreshold bisects the threshold, on a log scale, until a table is within 1% below maxBytes.
func (u *unprunedTable) searchThreshold(ctx context.Context, maxBytes int) (best *prunedTable, err error) {
	const maxIterations = 24
	low, high := 0.0, math.Log1p(float64(u.MaxItemListeners+1))
	for range maxIterations {
		middle := (low + high) / 2
		candidate := u.prune(math.Expm1(middle))
		size, err := candidate.measureSize()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if size > maxBytes {
			low = middle
			continue
		}
		if best, high = candidate, middle; size >= maxBytes-maxBytes/100 {
			break
		}
	}
	if best == nil || best.Len() == 0 {
		return nil, fmt.Errorf("%w: no item fits in %d bytes", ErrSizeLimitTooSmall, maxBytes)
	}
	return best, nil
}

// measureSize returns the encoded size in bytes, or math.MaxInt if it exceeds the format's limit.
func (p *prunedTable) measureSize() (int, error) {
	data, err := p.Encode()
	if errors.Is(err, container.ErrTooLarge) {
		return math.MaxInt, nil
	}
	return len(data), err
}
