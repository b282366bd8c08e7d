// Package tuning says what a stopping rule does on a suite. It predicts by
// playing the real rule in imagined worlds, and has no model of the rule itself.
// Every world is seeded, so the same suite always gets the same figures.
package tuning

import (
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/weigh"
)

// Setting is a stopping rule with its budget.
type Setting struct {
	Rule   cycle.Rule `json:"rule"`
	Budget int        `json:"max_target_calls"`
}

// WorstCase returns the most calls that a cycle can make.
func (s Setting) WorstCase(size cycle.Size) int {
	if s.Rule.Calibrated() {
		return min(s.Budget, s.Rule.Runs()*size.Calls())
	}

	return triage.WorstCase(s.Rule, size)
}

// Outlook is what can be said of the rule in force. It has at most one of Current and Measured.
type Outlook struct {
	// Current is nil under the fixed rule, and for a suite that is not calibrated or is too large to play.
	Current *Prediction `json:"current,omitempty"`
	// Checks is nil under the fixed rule, and Measured under the calibrated one.
	Checks   *Checks   `json:"checks,omitempty"`
	Measured *Measured `json:"measured,omitempty"`
}

// Tuning is an outlook with the alternatives to the rule in force.
type Tuning struct {
	Outlook
	// Noise is nil unless it was assumed.
	Noise  *Noise `json:"noise,omitempty"`
	Budget int    `json:"max_target_calls"`

	Alternatives []Prediction `json:"alternatives"`
	// Proposed is the alternative that is clearly better, or nil.
	Proposed *Prediction `json:"proposed"`
}

// Check returns the outlook of a watch, with little enough work that nobody waits for it.
func Check(plan cycle.Plan, j *cycle.Journal, inForce Setting) Outlook {
	if !inForce.Rule.Calibrated() {
		return Outlook{Measured: Measure(j, inForce.Rule)}
	}

	s := newSuite(plan, j)
	outlook := Outlook{Checks: s.checks(inForce.Rule)}
	if outlook.Checks.Calibrated() && len(s.calibration.Lines) <= mostChecksToCheck {
		outlook.Current = new(predict(s.under(inForce), checkWork))
	}

	return outlook
}

// Tune plays the rule in force for longer than Check does, beside its alternatives.
// The fixed rule is only measured, and for that the plan may be empty.
func Tune(plan cycle.Plan, j *cycle.Journal, inForce Setting) Tuning {
	t := Tuning{Budget: inForce.Budget}
	if !inForce.Rule.Calibrated() {
		t.Measured = Measure(j, inForce.Rule)
		return t
	}

	s := newSuite(plan, j)
	t.Checks = s.checks(inForce.Rule)
	if !t.Checks.Calibrated() {
		return t
	}

	t.Current = new(predict(s.under(inForce), tuneWork))
	for _, setting := range alternatives(inForce, plan.Size) {
		t.Alternatives = append(t.Alternatives, predict(s.under(setting), tuneWork))
	}
	t.Proposed = best(*t.Current, t.Alternatives)

	return t
}

// Assume plays the rule in force on a suite with a stated noise. Beside a fixed
// rule it plays the calibrated one, as `operator calibrate` would set it up.
func Assume(noise Noise, inForce Setting) Tuning {
	t := Tuning{Noise: &noise, Budget: inForce.Budget}

	// The suite may be larger than the one that the budget was meant for.
	if inForce.Rule.Calibrated() && inForce.Budget < noise.Size.Calls() {
		inForce.Budget = weigh.FitBudget(noise.Size)
	}

	t.Current = new(predict(noise.under(inForce), tuneWork))
	if !inForce.Rule.Calibrated() {
		t.Alternatives = []Prediction{predict(noise.under(noise.calibrated()), tuneWork)}
	}

	return t
}
