package history_test

import (
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/storetest"
)

func TestMemoryStoreConformance(t *testing.T) {
	storetest.Run(t, func() history.Store { return new(history.MemoryStore) })
}
