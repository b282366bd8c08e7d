package triage

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
)

var endedEarly = cycle.Cause{
	Code: cycle.CauseUnsettled,
	Text: "The runs ended before the stopping rule had settled every suspect.",
}

// Derive classifies a cycle from its runs alone.
func Derive(c *cycle.Cycle) cycle.Classification {
	refused := c.Verdict == cycle.Refused && c.Stopped != nil && len(c.Runs) == 0
	if refused {
		return cycle.Classification{
			Verdict: cycle.Refused,
			Floor:   cycle.FloorUnjudged,
			Causes:  []cycle.Cause{*c.Stopped},
		}
	}

	t := New(c.Rule)
	for _, run := range c.Runs {
		t.Observe(*run.Reading)
	}

	switch {
	case c.Stopped != nil:
		t.Stop(*c.Stopped)
	case t.missing > 0 && !t.Settled():
		// Earlier releases made no re-runs beside a missing check, which is cause enough.
		t.settle(cycle.SystemError, cycle.FloorUnjudged)
	case c.Budget.StoppedTheLoop || !t.Settled():
		t.Stop(endedEarly)
	}

	return t.Classification()
}

// Classify returns the louder of a cycle's recorded verdict and the one that
// its runs give. The two differ only in a file that the operator did not write.
func Classify(c *cycle.Cycle) cycle.Classification {
	class := Derive(c)
	if !c.Verdict.Louder(class.Verdict) {
		return class
	}

	class.Verdict = c.Verdict
	if !c.Verdict.Judged() {
		class.Floor = cycle.FloorUnjudged
	}

	// A recorded drift says which checks it rests on. Any other verdict rests on every red.
	for i, red := range class.Reds {
		if c.Verdict != cycle.Drift || slices.Contains(c.Reproduced, red.Pair()) {
			class.Reds[i].Decisive = true
		}
	}

	return class
}
