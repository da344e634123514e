//go:build js && wasm

package jshost

import (
	"runtime"
	"slices"
	"syscall/js"
	"unsafe"

	"github.com/hack-pad/safejs"

	"github.com/ebb/ebb/wasm/internal/bridge"
)

// A CallID identifies a pending call of Module.callMethod in src/runtime.ts.
type CallID int32

// The parts of a call, by index.
const (
	MethodPart = iota
	ArgsPart
	FirstChunkPart
)

// Every call uses these functions of [Host]. They take addresses in the module's memory,
// because syscall/js allocates a finalizer for each string or array that crosses it.
var (
	readCallPart = safejs.Unsafe(GetProperty(Host, "readCallPart"))
	resolveText  = safejs.Unsafe(GetProperty(Host, "resolveText"))
	sendChunk    = safejs.Unsafe(GetProperty(Host, "sendChunk"))
)

// invokeWithBytes passes id, the address and length of data, and index to function. data must be on the heap, which never moves.
func (id CallID) invokeWithBytes(function js.Value, data []byte, index int) js.Value {
	defer runtime.KeepAlive(data)
	return function.Invoke(int32(id), unsafe.Pointer(unsafe.SliceData(data)), len(data), index)
}

// ReadPart returns the part at index, in buffer if it fits. It returns nil if the call has no such part.
func (id CallID) ReadPart(index int, buffer []byte) []byte {
	for {
		switch byteCount := id.invokeWithBytes(readCallPart, buffer[:cap(buffer)], index).Int(); {
		case byteCount < 0:
			return nil
		case byteCount <= cap(buffer):
			return buffer[:byteCount]
		default:
			buffer = slices.Grow(buffer[:0], byteCount)
		}
	}
}

// GetAttachment returns the JavaScript value that accompanies the call.
func (id CallID) GetAttachment() safejs.Value { return Must(Host.Call("getAttachment", int32(id))) }

// SendChunk sends progress, or one chunk of a long response.
func (id CallID) SendChunk(text []byte) { id.invokeWithBytes(sendChunk, text, 0) }

// ResolveText resolves the call's promise to a string.
func (id CallID) ResolveText(text []byte) { id.invokeWithBytes(resolveText, text, 0) }

// ResolveBytes resolves the call's promise to a Uint8Array.
func (id CallID) ResolveBytes(data []byte) { CallMethod("resolveCall", int32(id), CopyToJS(data)) }

// Reject rejects the call's promise with an EbbError.
func (id CallID) Reject(err error) {
	CallMethod("rejectCall", int32(id), bridge.GetErrorCode(err), err.Error())
}
