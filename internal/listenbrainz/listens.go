package listenbrainz

import (
	"context"
	"fmt"
	"strings"

	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/parquet"
)

// MaxListensPerDump is about 24 hours of music. A listener who submits more in one day is importing a history.
const MaxListensPerDump = 500

// ReadListens calls onListen for each listener's first [MaxListensPerDump] listens in the dump at path,
// and returns the number of other listens. A dump is in order of submission and then of time, so the
// retained listens form whole sessions. The row is valid only during the call.
func ReadListens(ctx context.Context, path string, onProgress ProgressFunc, onListen func(*logs.Row) error) (excessCount int64, err error) {
	countByUser := map[string]*int{}
	options := logs.Options{Openers: []logs.Opener{parquet.Open}, Progress: onProgress}
	_, err = logs.Read(ctx, []string{path}, options, func(row *logs.Row) error {
		count := countByUser[row.User]
		if count == nil {
			count = new(int)
			countByUser[strings.Clone(row.User)] = count
		}
		if *count++; *count > MaxListensPerDump {
			excessCount++
			return nil
		}
		return onListen(row)
	})
	if err == nil && len(countByUser) == 0 {
		err = fmt.Errorf("%s contains no listens", path)
	}
	return excessCount, err
}
