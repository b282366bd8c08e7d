package triage

import (
	"fmt"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestABaselineNeedsACheckThatPasses(t *testing.T) {
	t.Parallel()

	failing := cycle.Observation{Samples: []cycle.Sample{{Pass: false, Score: new(0.1)}}}
	passing := cycle.Observation{Samples: []cycle.Sample{{Pass: true}}}

	refusal := Usable(cycle.Baseline{Observations: []cycle.Observation{failing, failing}})
	testbed.Contains(t, fmt.Sprint(refusal), "watches nothing", "none of its 2 checks passes")
	testbed.Must(t, Usable(cycle.Baseline{Observations: []cycle.Observation{failing, passing}}))

	never := cycle.Line{Tally: cycle.Tally{Trials: 5}}
	seldom := cycle.Line{Tally: cycle.Tally{Passes: 1, Trials: 5}}
	mostlyFailing := []cycle.Observation{failing, failing}

	refusal = Usable(cycle.Baseline{Observations: mostlyFailing, Lines: []cycle.Line{never, never}})
	testbed.Contains(t, fmt.Sprint(refusal), "watches nothing")
	testbed.Must(t, Usable(cycle.Baseline{Observations: mostlyFailing, Lines: []cycle.Line{never, seldom}}))
}
