// Package storetest is the conformance suite for implementations of [history.Store].
// Call [Run] from a Go test, or [Check] where there is no test runner, as in a browser.
package storetest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/history"
)

// A Case tests one requirement of [history.Store].
type Case struct {
	Name string
	test func(*verifier)
}

// Check runs the case on store, which must be empty, and returns the first violation.
func (c Case) Check(store history.Store) error {
	v := &verifier{store: store}
	v.expectSnapshot(history.Version{}, history.Snapshot{})
	c.test(v)
	return v.err
}

// Run runs each of [Cases] as a subtest. newStore must return an empty store on each call.
func Run(t *testing.T, newStore func() history.Store) {
	for _, testCase := range Cases {
		t.Run(testCase.Name, func(t *testing.T) {
			if err := testCase.Check(newStore()); err != nil {
				t.Error(err)
			}
		})
	}
}

// Check runs all of [Cases] and joins their errors. newStore must return an empty store on each call.
func Check(newStore func() history.Store) error {
	var errs []error
	for _, testCase := range Cases {
		if err := testCase.Check(newStore()); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", testCase.Name, err))
		}
	}
	return errors.Join(errs...)
}
