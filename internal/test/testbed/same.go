package testbed

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Same fails the test unless got equals want field by field. A nil slice or
// map equals an empty one.
func Same[T any](t testing.TB, what string, got, want T, options ...cmp.Option) {
	t.Helper()

	options = append(options, cmpopts.EquateEmpty())
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
