//go:build js && wasm

// This program is Ebb's WebAssembly module. It passes calls and bytes between
// package bridge and the host object of src/runtime.ts.
package main

import (
	"cmp"
	"context"
	"runtime/debug"
	"sync"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/wasm/internal/bridge"
	"github.com/ebb/ebb/wasm/internal/jshost"
	"github.com/ebb/ebb/wasm/internal/jsstore"
)

// buildID is set by the linker, and must equal the worker's.
var buildID string

const (
	// gcPercent is below Go's default because a module's memory never shrinks.
	gcPercent = 10
	// bufferBytes is enough for typical arguments, and for a typical response.
	bufferBytes = 16 << 10
)

// A dispatcher runs each call on a goroutine from its pool.
type dispatcher struct {
	engine      *engine.Engine
	requests    chan request // received by idle goroutines, whose stacks have already grown
	cancelFuncs map[jshost.CallID]context.CancelFunc
	now         int64 // the page's clock at its latest call
}

type request struct {
	id  jshost.CallID
	now int64
}

var callDispatcher = dispatcher{requests: make(chan request), cancelFuncs: map[jshost.CallID]context.CancelFunc{}}

var enableGC = sync.OnceFunc(func() { debug.SetGCPercent(gcPercent) })

func main() {
	debug.SetGCPercent(-1) // until enableGC, because most of what precedes the first result stays live
	jshost.CallMethod("ready", buildID)
	select {}
}

// DispatchCall only makes a goroutine runnable: it must not block, because the call may wait for JavaScript.
//
//go:wasmexport dispatchCall
func DispatchCall(id int32, now float64) {
	req := request{jshost.CallID(id), int64(now)}
	select {
	case callDispatcher.requests <- req:
	default:
		go callDispatcher.serveRequests(req)
	}
}

// CancelCall cancels the call id, if it is an import in progress.
//
//go:wasmexport cancelCall
func CancelCall(id int32) {
	if cancel := callDispatcher.cancelFuncs[jshost.CallID(id)]; cancel != nil {
		cancel()
	}
}

// serveRequests serves req, and then waits for others. They reuse its buffers.
func (d *dispatcher) serveRequests(req request) {
	call := &bridge.Call{SendChunk: func(chunk []byte) { req.id.SendChunk(chunk) }}
	call.ReadChunk = func(index int, buffer []byte) []byte { return req.id.ReadPart(jshost.FirstChunkPart+index, buffer) }
	argsBuffer, responseBuffer := make([]byte, bufferBytes), make([]byte, bufferBytes)
	for ; ; req = <-d.requests {
		call.Now, call.Method = req.now, req.id.ReadPart(jshost.MethodPart, call.Method)
		call.Args = req.id.ReadPart(jshost.ArgsPart, argsBuffer)
		call.Response.SetBytes(responseBuffer[:0])
		switch err := d.runCall(req.id, call); {
		case err != nil:
			req.id.Reject(err)
		case call.BinaryResponse != nil:
			req.id.ResolveBytes(call.BinaryResponse)
		default:
			req.id.ResolveText(call.Response.Bytes())
		}
		call.Reset()
	}
}

func (d *dispatcher) runCall(id jshost.CallID, call *bridge.Call) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = bridge.NewPanicError(recovered)
		}
	}()
	d.now = cmp.Or(call.Now, d.now) // the worker's own calls have no time
	switch string(call.Method) {
	case "open":
		return d.openEngine(id.GetAttachment())
	case "status": // a part of opening
	case "predict", "recommend":
		defer enableGC()
	case "import":
		enableGC()
		call.Context, d.cancelFuncs[id] = context.WithCancel(context.Background())
		defer delete(d.cancelFuncs, id)
		call.Files = openFiles(id.GetAttachment())
	default:
		enableGC()
	}
	return bridge.HandleCall(d.engine, call)
}

func (d *dispatcher) openEngine(config safejs.Value) (err error) {
	options := engine.Options{Model: jshost.GetString(config, "model"), Yield: jshost.YieldIfDue, OnChange: notifyChange}
	options.Now = func() int64 { return d.now }
	if tableBytes := jshost.GetProperty(config, "table"); !tableBytes.IsUndefined() {
		options.TableFile = jshost.CopyToGo(tableBytes)
	}
	if database := jshost.GetProperty(config, "database"); !database.IsUndefined() {
		options.Store = jsstore.New(database)
	}
	d.engine, err = engine.Open(options)
	return err
}

func notifyChange(changes history.Changes) {
	kind := "preferences"
	if changes.Erased {
		kind = "erase"
	} else if changes.Plays {
		kind = "plays"
	}
	jshost.CallMethod("notifyChange", kind, changes.Own)
}
