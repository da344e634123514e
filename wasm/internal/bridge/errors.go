package bridge

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
)

// An Error adds one of the codes of EbbError in src/types.ts to Err.
type Error struct {
	Code string
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// GetErrorCode returns the EbbError code for err.
func GetErrorCode(err error) string {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	if _, ok := errors.AsType[engine.TableError](err); ok {
		return "table"
	}
	if _, ok := errors.AsType[*validationError](err); ok || errors.Is(err, history.ErrInvalid) {
		return "invalid"
	}
	return "failed"
}

// NewPanicError returns the error for a recovered panic value.
func NewPanicError(recovered any) error {
	return &Error{Code: "internal", Err: fmt.Errorf("internal error in Ebb: %v", recovered)}
}

// A validationError names an invalid argument, as in "plays[3].title must be a string".
type validationError struct{ path, message string }

func (e *validationError) Error() string { return strings.TrimPrefix(e.path, ".") + " " + e.message }

// newValueError returns the error "must be <format>" for the value being decoded.
func newValueError(format string, args ...any) error {
	return &validationError{message: "must be " + fmt.Sprintf(format, args...)}
}

func newMissingFieldError(name string) error {
	return &validationError{path: "." + name, message: "is missing"}
}

// prependPath unwraps a [validationError] and prepends segment to its path. Other errors are returned unchanged.
func prependPath(segment string, err error) error {
	if invalid, ok := errors.AsType[*validationError](err); ok {
		invalid.path = segment + invalid.path
		return invalid
	}
	return err
}
