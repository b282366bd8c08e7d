package tuning

import (
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/weigh"
)

// Checks says which of a calibration's checks the rule cannot watch as it does the rest.
type Checks struct {
	Count int `json:"count"`
	// Uncalibrated counts those that have too few approved runs to be weighed. They are in neither list.
	Uncalibrated int `json:"uncalibrated"`
	// TooFlaky are those that two whole cycles of reds would not convict. They still count in the pass rate.
	TooFlaky  []cycle.Line `json:"too_flaky"`
	NeverPass []cycle.Line `json:"never_pass"`
}

// Calibrated reports whether most of the checks can be weighed, so that the suite's noise is known.
func (c Checks) Calibrated() bool { return 2*c.Uncalibrated < c.Count }

func (s suite) checks(rule cycle.Rule) *Checks {
	scale := weigh.NewScale(s.calibration, rule.FalseWakes)
	checks := &Checks{Count: len(scale.Lines())}

	// A rule with few re-runs gathers its reds over several cycles, and that makes no check flaky.
	reds := 2 * max(rule.Runs(), weigh.DefaultRule.Runs())

	for _, line := range scale.Lines() {
		switch {
		case line.Trials < cycle.WeighableRuns:
			checks.Uncalibrated++
		case line.Passes == 0:
			checks.NeverPass = append(checks.NeverPass, line)
		case line.Fails() > 0 && scale.RedsToConvict(line, reds) == 0:
			checks.TooFlaky = append(checks.TooFlaky, line)
		}
	}

	return checks
}
