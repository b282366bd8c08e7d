package issues

import (
	"testing"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/incident"
	"github.com/operator/operator/internal/test/testbed"
)

func TestUnderTheCalibratedRuleNewsIsToldInCounts(t *testing.T) {
	t.Parallel()

	reds := []cycle.Red{{
		Check:    cycle.Check{Case: "a", Assertion: "answer"},
		Decisive: true,
		Weight:   &cycle.Weight{Approved: cycle.Tally{Passes: 19, Trials: 20}, Today: cycle.Tally{Trials: 6}},
	}}
	e := &cycle.Entry{Rule: cycle.Rule{FalseWakes: 0.5}, Reds: reds}
	notice := &incident.Notice{Kind: cycle.IncidentRegression, Step: cycle.StepGrow, Entry: e, NewReds: reds}

	testbed.Contains(t, growthComment(alert.Message{Notice: notice}),
		"| `answer` on `a` | passed 19 of 20 when approved; 0 of 6 today |")
}
