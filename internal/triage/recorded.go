package triage

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Derive classifies a cycle from its runs alone.
func Derive(c *cycle.Cycle) cycle.Classification {
	if c.Verdict == cycle.Refused && c.Stopped != nil && len(c.Runs) == 0 {
		return cycle.Classification{Verdict: cycle.Refused, Floor: cycle.FloorUnjudged, Causes: []cycle.Cause{*c.Stopped}}
	}
	t := New(c.Rule)
	for _, run := range c.Runs {
		t.Observe(*run.Reading)
	}
	switch {
	case c.Stopped != nil:
		t.Stop(*c.Stopped)
	case c.Budget.StoppedTheLoop || !t.Settled():
		t.Stop(cycle.Cause{Code: cycle.CauseUnsettled, Text: "The runs ended before the stopping rule had settled every suspect."})
	}
	return t.Classification()
}

// Classify returns the louder of a cycle's recorded verdict and the one that
// its runs give. The two differ only in a file that the operator did not write.
func Classify(c *cycle.Cycle) cycle.Classification {
	class := Derive(c)
	if c.Verdict.Louder(class.Verdict) {
		class.Verdict = c.Verdict
		for i := range class.Reds {
			class.Reds[i].Decisive = class.Reds[i].Decisive || c.Verdict != cycle.Drift ||
				slices.Contains(c.Reproduced, cycle.Pair{class.Reds[i].Case, class.Reds[i].Assertion})
		}
		if !c.Verdict.Judged() {
			class.Floor = cycle.FloorUnjudged
		}
	}
	return class
}
