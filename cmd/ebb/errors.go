package main

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// A usageError is an error in the command line. Its exit status is 2.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsageError(err error) bool {
	_, ok := errors.AsType[usageError](err)
	return ok
}

// A hinter is an error with advice for the user.
type hinter interface {
	error
	Hint() string
}

type hintedError struct {
	error
	hint string
}

func (e hintedError) Hint() string  { return e.hint }
func (e hintedError) Unwrap() error { return e.error }

// withHint wraps err so that [reportError] prints a "hint:" line.
func withHint(err error, format string, args ...any) error {
	return hintedError{err, fmt.Sprintf(format, args...)}
}

// reportError prints err, unless it is nil, and returns the exit status for it.
func reportError(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "error: interrupted")
		return 130
	}
	fmt.Fprintln(os.Stderr, "error:", escapeControls(err.Error()))
	if hinted, ok := errors.AsType[hinter](err); ok && hinted.Hint() != "" {
		fmt.Fprintln(os.Stderr, "hint:", escapeControls(hinted.Hint()))
	}
	if isUsageError(err) {
		return 2
	}
	return 1
}
