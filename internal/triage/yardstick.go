package triage

import (
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Yardsticks are what one cycle held its checks to. They tell a check that has
// recovered from one that is green because less is asked of it.
type Yardsticks struct {
	Baseline cycle.Baseline
	// Observed is what the cycle's first run observed.
	Observed []cycle.Observation
	// Weighed is nil under the fixed rule.
	Weighed *cycle.Weighed
}

// Attach returns the reds, with its yardstick on each that the verdict rests on.
func (y Yardsticks) Attach(reds []cycle.Red) []cycle.Red {
	approved := pick(y.Baseline.Observations, reds)

	attached := slices.Clone(reds)
	for i, red := range attached {
		if before := approved[red.Key()]; before != nil && red.Decisive && red.Weight == nil {
			attached[i].Yardstick = new(y.yardstick(before, before.Terms))
		}
	}

	return attached
}

// Reassess takes checks as they were when they fell, none of which is red now.
// It returns those that are no longer held to the same.
func (y Yardsticks) Reassess(fallen []cycle.Red) []cycle.Reassessment {
	approved := pick(y.Baseline.Observations, fallen)
	observed := pick(y.Observed, fallen)

	lines := y.linesOf(fallen)

	var reassessed []cycle.Reassessment
	for _, fell := range fallen {
		var again cycle.Reassessment
		switch {
		case isShift(fell):
			again = y.reassessShift(fell)
		case fell.Weight != nil:
			again = y.reassessLine(fell, lines[fell.Key()])
		default:
			again = y.reassess(fell, approved[fell.Key()], observed[fell.Key()])
		}

		if len(again.Changes) > 0 {
			reassessed = append(reassessed, again)
		}
	}

	return reassessed
}

// reassess sets a fall beside the check as the baseline has it now, and as this cycle observed it.
func (y Yardsticks) reassess(fell cycle.Red, before, now *cycle.Observation) cycle.Reassessment {
	again := cycle.Reassessment{Check: fell.Check}
	if before == nil {
		again.Changes = []cycle.YardstickChange{cycle.CheckRemoved}
		return again
	}
	if now == nil || now.Errored() {
		return again // it was not tested
	}

	approved := y.yardstick(before, before.Terms)
	inForce := y.yardstick(before, now.Terms)

	// A record that has no yardstick is taken to have had the one that is approved now.
	fellBy := approved
	if fell.Yardstick != nil {
		fellBy = *fell.Yardstick
	}

	if differ(fell.Before, value(before)) || fellBy.FailedInBaseline != approved.FailedInBaseline {
		again.Changes = append(again.Changes, cycle.BaselineChanged)
	}
	if differ(&fellBy.Tolerance, &inForce.Tolerance) || fellBy.LowerIsBetter != inForce.LowerIsBetter {
		again.Changes = append(again.Changes, cycle.ToleranceChanged)
	}
	if differ(fellBy.Threshold, inForce.Threshold) {
		again.Changes = append(again.Changes, cycle.ThresholdChanged)
	}

	again.Recovered = meets(now, fellBy, fell.Before)
	again.Unapproved = looser(inForce, approved) && !meets(now, approved, value(before))

	return again
}

// yardstick returns what a baseline's check is held to, under the tool's terms if it has any.
func (y Yardsticks) yardstick(before *cycle.Observation, terms *cycle.Terms) cycle.Yardstick {
	declared := y.Baseline.TermsOf(before.Check)
	held := cycle.Yardstick{
		Tolerance:        declared.Tolerance,
		LowerIsBetter:    declared.LowerIsBetter,
		FailedInBaseline: !before.Passed(),
	}

	if terms != nil {
		held.Tolerance = terms.Tolerance
		held.Threshold = new(terms.Threshold)
	}

	return held
}

// meets reports whether an observation is green by a yardstick and a baseline's score.
func meets(now *cycle.Observation, held cycle.Yardstick, before *float64) bool {
	passed := now.Passed()
	if held.Threshold != nil {
		passed = *value(now) >= *held.Threshold
	}

	withinTolerance := gain(before, value(now), held.LowerIsBetter) >= -held.Tolerance-rounding

	return (passed || held.FailedInBaseline) && withinTolerance
}

// looser reports whether a lets through some score that b does not.
func looser(a, b cycle.Yardstick) bool {
	return a.Tolerance > b.Tolerance+rounding || rise(b.Threshold, a.Threshold) < -rounding
}

// differ reports whether two numbers are both known and are not the same.
func differ(a, b *float64) bool { return math.Abs(rise(a, b)) > rounding }

// pick finds the observations of some reds' checks. It maps the others' keys to nil.
func pick(observations []cycle.Observation, reds []cycle.Red) map[cycle.CheckKey]*cycle.Observation {
	if len(reds) == 0 {
		return nil
	}

	picked := make(map[cycle.CheckKey]*cycle.Observation, len(reds))
	for _, red := range reds {
		picked[red.Key()] = nil
	}

	for i := range observations {
		if _, wanted := picked[observations[i].Key()]; wanted {
			picked[observations[i].Key()] = &observations[i]
		}
	}

	return picked
}
