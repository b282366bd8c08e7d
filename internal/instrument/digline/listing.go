package digline

import (
	"context"
	"errors"

	"github.com/operator/operator/internal/cycle"
)

// Listing is what a suite would measure, as far as that is known without running it.
type Listing struct {
	// Checks has those of a whole run, with the aggregates.
	Checks   []cycle.Check `json:"checks"`
	Canaries []string      `json:"canaries"`
	// Suspended has the cases that are not run for now, and so have no checks.
	Suspended []string `json:"suspended"`
}

// List asks the process that Plan has left, and spends nothing.
func (s *Suite) List(ctx context.Context) (Listing, error) {
	listing, err := ask[Listing](ctx, s.session, request{Do: "list_cases"})
	if err != nil {
		return Listing{}, s.didNotLoad(err)
	}

	return listing, nil
}

// LacksBaseline reports whether an error of Prepare or Plan says only that no run has been promoted yet.
func LacksBaseline(err error) bool {
	return errors.Is(err, errNoBaseline) || errors.Is(err, errNotCalibrated)
}
