package weigh

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// DefaultRule is the calibrated rule that a new watch starts with.
var DefaultRule = cycle.Rule{FalseWakes: 0.5, MaxReruns: 15, Rerun: cycle.RerunSuspects}

// FitBudget returns a max_target_calls with room for re-runs and for the suite
// to grow: three whole runs, and enough beside to see several suspects through in a small suite.
func FitBudget(size cycle.Size) int { return 3*size.Calls() + 100*size.CallsPerCase }

// FitTransientErrors returns a transient_errors that a run hardly ever exceeds, when so many of
// so many cases have errored. It allows for twice that rate, and for one in 200 however few were seen.
func FitTransientErrors(cases, errored, measured int) int {
	rate := max(2*float64(errored)/float64(max(measured, 1)), 1.0/200)
	expected := rate * float64(cases)
	most := int(math.Ceil(expected + 4*math.Sqrt(expected) + 1))

	// Half of a suite is an outage.
	return min(most, max(cases/2, 1))
}
