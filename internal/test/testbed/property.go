package testbed

import (
	"errors"
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same inputs every time, unless -rapid.seed
// asks for others. Parallel tests may call it.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()

	Must(t, seedRapid())
	rapid.Check(t, property)
}

// seedRapid sets rapid's flags, which every running property reads. It does so
// once, before the first property starts, so that no write races with a read.
var seedRapid = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}

	return errors.Join(
		flag.Set("rapid.seed", "1"),
		flag.Set("rapid.checks", "500"),
		flag.Set("rapid.nofailfile", "true"),
	)
})
