//go:build js && wasm

// This test-only WebAssembly program runs package storetest against a JavaScript
// store, for ../store.test.mjs. It is loaded by src/runtime.ts, like the real module.
package main

import (
	"encoding/json"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/internal/storetest"
	"github.com/ebb/ebb/wasm/internal/jshost"
	"github.com/ebb/ebb/wasm/internal/jsstore"
)

// buildID is set by the linker.
var buildID string

type caseResult struct {
	Name  string `json:"name"`
	Error string `json:"error,omitempty"`
}

func main() {
	jshost.CallMethod("ready", buildID)
	select {}
}

// DispatchCall expects as its attachment a function that returns an empty Store.
//
//go:wasmexport dispatchCall
func DispatchCall(id int32, _ float64) {
	go func() {
		call := jshost.CallID(id)
		call.ResolveText(jshost.Must(json.Marshal(runCases(call.GetAttachment()))))
	}()
}

func runCases(createDatabase safejs.Value) (results []caseResult) {
	for _, testCase := range storetest.Cases {
		result := caseResult{Name: testCase.Name}
		if err := testCase.Check(jsstore.New(jshost.Must(createDatabase.Invoke()))); err != nil {
			result.Error = err.Error()
		}
		results = append(results, result)
	}
	return results
}
