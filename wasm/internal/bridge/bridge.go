// Package bridge serves the TypeScript package's calls from an engine: [HandleCall]
// decodes the JSON arguments, calls the engine and encodes the JSON response.
// It is portable Go; the program in wasm/ communicates with JavaScript.
package bridge

import (
	"context"
	"fmt"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/importer"
)

// A Call is one method call and its response. After [Call.Reset] it can serve another.
type Call struct {
	Context context.Context
	Method  []byte
	Now     int64           // the page's clock, in ms since 1970
	Args    []byte          // a JSON object of the arguments by name
	Files   []importer.File // for import
	// ReadChunk returns a JSON array that continues the only argument, or nil after the last. It may reuse buffer.
	ReadChunk func(index int, buffer []byte) []byte
	SendChunk func(chunk []byte) // sends progress, or one chunk of a long response

	Response       jx.Encoder // empty if the method returns nothing
	BinaryResponse []byte     // for export

	decoder   jx.Decoder
	predictor *predictor // nil until a prediction needs it
}

// Reset releases the arguments and the response.
func (c *Call) Reset() {
	c.Context, c.Args, c.Files, c.BinaryResponse = nil, nil, nil, nil
	c.decoder.ResetBytes(nil)
	c.Response.Reset()
	c.Response.SetBytes(nil)
}

type handler func(eng *engine.Engine, call *Call) error

var handlers = map[string]handler{
	"record":  handleRecord,
	"update":  handleUpdate,
	"history": handleHistory,
	"remove":  handleRemove,
	"status":  handleStatus,
	"sync":    func(eng *engine.Engine, _ *Call) error { return eng.Sync() },
	"erase":   func(eng *engine.Engine, _ *Call) error { return eng.Erase() },
	"close":   func(eng *engine.Engine, _ *Call) error { eng.Close(); return nil },

	"saveStartupCache": func(eng *engine.Engine, _ *Call) error { eng.SaveStartupCache(); return nil },

	"import":     handleImport,
	"imports":    handleImports,
	"undoImport": handleUndoImport,
	"export":     handleExport,

	"predict":  handlePredict,
	"fit":      handleFit,
	"accuracy": handleAccuracy,
	"search":   handleSearch,
	"profile":  handleProfile,

	"getStatistics": handleGetStatistics,
	"getFeedback":   handleGetFeedback,

	"getMixes":       handleGetMixes,
	"recommend":      handleRecommend,
	"playlist":       handlePlaylist,
	"library.set":    newLibraryHandler((*engine.Engine).SetLibraryStream),
	"library.add":    newLibraryHandler((*engine.Engine).AddToLibraryStream),
	"library.remove": handleLibraryRemove,

	"setRule":      handleSetRule,
	"forget":       newForgetHandler(history.Forget),
	"unforget":     newForgetHandler(history.Unforget),
	"getForgotten": handleGetForgotten,
	"rules":        handleRules,
	"settings":     handleSettings,
}

// HandleCall runs call on eng. It recovers a panic as an error, and eng stays usable.
func HandleCall(eng *engine.Engine, call *Call) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			eng.DropCaches()
			err = NewPanicError(recovered)
		}
	}()
	handle, ok := handlers[string(call.Method)]
	if !ok {
		return &Error{Code: "internal", Err: fmt.Errorf("unknown method %q", call.Method)}
	}
	return handle(eng, call)
}
