//go:build js && wasm

// Package jshost calls the host object that src/runtime.ts provides, and
// converts values between Go and JavaScript.
package jshost

import (
	"errors"
	"time"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/wasm/internal/bridge"
)

// Host is the object named host in src/runtime.ts.
var Host = safejs.MustGetGlobal("host")

var uint8Array = safejs.MustGetGlobal("Uint8Array")

// Must returns value, or panics with err. It is for calls that fail only if
// the Go and TypeScript sides disagree on the protocol.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// CallMethod calls a synchronous method of [Host].
func CallMethod(method string, args ...any) { Must(Host.Call(method, args...)) }

// GetProperty returns object[name].
func GetProperty(object safejs.Value, name string) safejs.Value { return Must(object.Get(name)) }

// GetString returns object[name], which must be a string.
func GetString(object safejs.Value, name string) string {
	return Must(GetProperty(object, name).String())
}

// ToInt64 converts a JavaScript number.
func ToInt64(number safejs.Value) int64 { return int64(Must(number.Float())) }

// GetElements returns the elements of a JavaScript array.
func GetElements(array safejs.Value) []safejs.Value {
	elements := make([]safejs.Value, Must(array.Length()))
	for i := range elements {
		elements[i] = Must(array.Index(i))
	}
	return elements
}

// CopyToGo concatenates Uint8Arrays into one slice.
func CopyToGo(arrays ...safejs.Value) []byte {
	size := 0
	for _, array := range arrays {
		size += Must(array.Length())
	}
	data, offset := make([]byte, size), 0
	for _, array := range arrays {
		offset += Must(safejs.CopyBytesToGo(data[offset:], array))
	}
	return data
}

// CopyToJS copies data into a new Uint8Array.
func CopyToJS(data []byte) safejs.Value {
	array := Must(uint8Array.New(len(data)))
	Must(safejs.CopyBytesToJS(array, data))
	return array
}

func newFunction(callback func(args []safejs.Value)) safejs.Func {
	return Must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		callback(args)
		return nil
	}))
}

// NewCallback wraps callback in a JavaScript function that is never released.
func NewCallback(callback func(args []safejs.Value)) safejs.Value {
	return newFunction(callback).Value()
}

// AwaitCall calls a method of object that returns a promise, and blocks the
// goroutine until the promise settles. A rejection becomes a [bridge.Error].
func AwaitCall(object safejs.Value, method string, args ...any) (value safejs.Value, err error) {
	settled := make(chan struct{})
	onSettled := newFunction(func(args []safejs.Value) {
		if value = args[0]; len(args) > 1 {
			err = &bridge.Error{Code: Must(args[1].String()), Err: errors.New(Must(args[2].String()))}
		}
		close(settled)
	})
	defer onSettled.Release()
	CallMethod("awaitPromise", Must(object.Call(method, args...)), onSettled.Value())
	<-settled
	timeSliceStart = time.Now()
	return value, err
}
