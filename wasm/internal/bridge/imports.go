package bridge

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/sheet"
)

// progressInterval is the smallest increase in an import's progress that is reported.
const progressInterval = 0.005

func handleImport(eng *engine.Engine, call *Call) error {
	var dateOrderName string
	if err := call.decodeArgs(schema{"dates": bindString(&dateOrderName)}); err != nil {
		return err
	}
	dateOrder, _ := sheet.ParseDateOrder(dateOrderName) // src/recommender.ts has validated the name
	lastReported := -progressInterval
	reportProgress := func(fraction float64) {
		if fraction >= lastReported+progressInterval || fraction == 1 {
			lastReported = fraction
			call.SendChunk(strconv.AppendFloat(nil, fraction, 'f', 3, 64))
		}
	}
	report, err := eng.Import(call.Context, call.Files, engine.ImportOptions{At: call.Now, Dates: dateOrder, Progress: reportProgress})
	if err != nil {
		return err
	}
	encoder, addedCount, duplicateCount := &call.Response, 0, 0
	encoder.ObjStart()
	if report.Batch != 0 {
		writeInt(encoder, "batch", report.Batch)
	}
	encoder.FieldStart("files")
	writeObjects(encoder, report.Files, func(encoder *jx.Encoder, file *engine.FileReport) {
		writeFileReportFields(encoder, file)
		addedCount, duplicateCount = addedCount+file.Added, duplicateCount+file.Known
	})
	writeInt(encoder, "added", addedCount)
	writeInt(encoder, "known", duplicateCount)
	encoder.ObjEnd()
	return nil
}

func writeFileReportFields(encoder *jx.Encoder, file *engine.FileReport) {
	writeString(encoder, "name", file.Name)
	writeString(encoder, "format", file.Format)
	writeInt(encoder, "added", file.Added)
	writeInt(encoder, "known", file.Known)
	encoder.FieldStart("leftOut")
	encoder.ObjStart()
	for _, reason := range slices.Sorted(maps.Keys(file.LeftOut)) {
		writeInt(encoder, string(reason), file.LeftOut[reason])
	}
	encoder.ObjEnd()
	writeOptionalString(encoder, "note", file.Note)
	if file.Err != nil {
		writeOptionalString(encoder, "error", file.Err.Error())
	}
}

func handleImports(eng *engine.Engine, call *Call) error {
	writeObjects(&call.Response, eng.Imports(), func(encoder *jx.Encoder, batch *history.Batch) {
		writeInt(encoder, "batch", batch.ID)
		writeInt(encoder, "at", batch.ID)
		writeOptionalStrings(encoder, "files", batch.Files)
		writeInt(encoder, "plays", batch.Plays)
	})
	return nil
}

func handleUndoImport(eng *engine.Engine, call *Call) error {
	var batchID int64
	if err := call.decodeArgs(schema{"batch": bindTimestamp(&batchID)}); err != nil {
		return err
	}
	return eng.UndoImport(batchID)
}

func handleExport(eng *engine.Engine, call *Call) (err error) {
	call.BinaryResponse, err = eng.Export()
	return err
}
