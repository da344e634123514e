//go:build js && wasm

// This program exercises each part of Go's runtime that reads the function tables, for ../toolchain.test.mjs.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

type panicLogger struct{ label string }

func (l panicLogger) logPanic() { fmt.Printf("%s: %v\n", l.label, recover()) }

// logPanicIndirectly must not recover, because it is not the caller of recover.
func (l panicLogger) logPanicIndirectly() { l.logPanic() }

type deferredLogger interface {
	logPanic()
	logPanicIndirectly()
}

// indexOutOfRange defers logger's methods, which an interface calls through compiler-generated wrappers.
func indexOutOfRange(logger deferredLogger, values []int) {
	defer logger.logPanic()
	defer logger.logPanicIndirectly()
	values[len(values)]++
}

// sumRecursively grows the stack and collects garbage while each frame has a pointer to the heap.
func sumRecursively(depth int) int {
	if depth == 0 {
		runtime.GC()
		return 0
	}
	values := make([]int, 100+depth%7)
	values[0] = depth
	return sumRecursively(depth-1) + values[0]
}

func main() {
	indexOutOfRange(&panicLogger{"recovered"}, []int{1, 2})
	fmt.Println("sum:", sumRecursively(10_000))
	fmt.Printf("%s", debug.Stack())
}
