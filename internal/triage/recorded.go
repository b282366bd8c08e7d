package triage

import (
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/weigh"
)

var (
	endedEarly = cycle.Cause{
		Code: cycle.CauseUnsettled,
		Text: "The runs ended before the stopping rule had settled every suspect.",
	}
	ranOn = cycle.Cause{
		Code: cycle.CauseUnsettled,
		Text: "The runs went on after the stopping rule had its verdict.",
	}
)

// Derive classifies a cycle from its record alone.
func Derive(c *cycle.Cycle) cycle.Classification {
	refused := c.Verdict == cycle.Refused && c.Stopped != nil && len(c.Runs) == 0
	if refused {
		return cycle.Classification{
			Verdict: cycle.Refused,
			Floor:   cycle.FloorUnjudged,
			Causes:  []cycle.Cause{*c.Stopped},
		}
	}

	if c.Grounds != nil {
		return deriveCalibrated(c)
	}

	t := NewFixed(c.Rule)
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

func deriveCalibrated(c *cycle.Cycle) cycle.Classification {
	t := CalibratedOn(c.Grounds, c.Rule, c.Size, c.Budget.MaxCalls)
	for _, run := range c.Runs {
		if t.Settled() {
			t.Stop(ranOn)
			break
		}
		t.Observe(*run.Reading)
	}

	switch {
	case c.Stopped != nil:
		t.Stop(*c.Stopped)
	case !t.Settled():
		t.Stop(endedEarly)
	}

	class := t.Classification()
	if len(c.Runs) > 0 {
		class.Evidence = t.Evidence().Pack()
	}

	return class
}

// CalibratedOn returns the triage of a cycle on its recorded grounds. Evidence that cannot be read counts as a gap.
func CalibratedOn(grounds *cycle.Grounds, rule cycle.Rule, size cycle.Size, budget int) *Calibrated {
	carried, err := weigh.Unpack(grounds.Carried)
	weighing := weigh.NewScale(grounds.Calibration, rule.FalseWakes).Begin(carried, grounds.AfterGap || err != nil)

	return NewCalibrated(rule, weighing, size, budget)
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
