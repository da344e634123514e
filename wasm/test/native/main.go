// Native prints the fit and predictions of a native build for a table and a
// history, as the reference for the browser's results.
//
// Usage: native TABLE HISTORY
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/core/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	tablePath, historyPath := os.Args[1], os.Args[2]
	eng := must(engine.Open(engine.Options{Table: must(table.Decode(must(os.ReadFile(tablePath)))), ManualFit: true}))
	history := bytes.NewReader(must(os.ReadFile(historyPath)))
	files := []importer.File{{Name: historyPath, Size: history.Size(), ReaderAt: history}}
	must(eng.Import(context.Background(), files, engine.ImportOptions{}))
	fit := must(eng.Fit()).Fitted
	result := map[string]any{"alpha": fit.Alpha, "phi": fit.Phi, "predictions": eng.Predict(engine.Query{Count: 10})}
	must(os.Stdout.Write(must(json.Marshal(result))))
}
