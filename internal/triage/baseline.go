package triage

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Usable refuses a baseline in which no check ever passes. Nothing could go from
// passing to failing, so every cycle would be clean whatever the suite did.
func Usable(b cycle.Baseline) error {
	everPassed := func(line cycle.Line) bool { return line.Passes > 0 }
	if slices.ContainsFunc(b.Observations, cycle.Observation.Passed) || slices.ContainsFunc(b.Lines, everPassed) {
		return nil
	}

	return cycle.NewCause(cycle.CauseBaseline, "The baseline watches nothing: none of its %d checks passes, "+
		"as when it was taken during an outage. A person must approve a run in which the system works.",
		len(b.Observations))
}
