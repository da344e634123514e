package build

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/table"
)

// PageContent is what a page's text determines. It is public, like the catalog.
type PageContent struct {
	Language    string   // empty unless the site has several languages
	RelatedURLs []string // most similar first
}

const (
	// contentDecay is the ratio of the weights of consecutive related pages. It exceeds
	// the step of a [table.Weight], so that quantization preserves their order.
	contentDecay = 0.7
	// contentShareWithLog is the share of content in a row that also has visitors' transitions.
	contentShareWithLog = 0.25
)

// addPageContent sets each page's language, and mixes its related pages into its rows.
func (b *builder) addPageContent(unpruned *unprunedTable) {
	if len(b.ContentByURL) == 0 {
		return
	}
	indexByURL := make(map[string]int32, len(unpruned.items))
	for i, item := range unpruned.items {
		indexByURL[item.values[urlField]] = int32(i)
	}
	for i, item := range unpruned.items {
		content := b.ContentByURL[item.values[urlField]]
		item.values[languageField] = content.Language
		var row []table.Entry
		for rank, url := range content.RelatedURLs {
			if target, exists := indexByURL[url]; exists {
				row = append(row, table.Entry{To: target, Weight: float32((1 - contentDecay) * math.Pow(contentDecay, float64(rank)))})
			}
		}
		if len(row) > 0 && b.Kind == table.Default {
			unpruned.next[i], unpruned.near[i] = mixRows(unpruned.next[i], row), mixRows(unpruned.near[i], row)
		}
	}
}

// mixRows returns a weighted mean of logRow and contentRow, or contentRow if logRow is empty.
func mixRows(logRow, contentRow []table.Entry) []table.Entry {
	if len(logRow) == 0 {
		return contentRow
	}
	mixed := slices.Clone(logRow)
	for i := range mixed {
		mixed[i].Weight *= 1 - contentShareWithLog
	}
	for _, entry := range contentRow {
		entry.Weight *= contentShareWithLog
		if i := slices.IndexFunc(mixed, func(other table.Entry) bool { return other.To == entry.To }); i >= 0 {
			mixed[i].Weight += entry.Weight
		} else {
			mixed = append(mixed, entry)
		}
	}
	return mixed
}
