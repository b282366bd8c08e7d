package e2e_test

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// outline is the part of an outcome that does not depend on the instrument.
type outline struct {
	Verdict  cycle.Verdict
	Runs     int
	Calls    int
	Escalate bool
	Clause   cycle.Name
	Floor    cycle.Floor
}

func (o outcome) outline() outline {
	return outline{
		Verdict:  o.Verdict,
		Runs:     len(o.Runs),
		Calls:    o.Budget.Spent,
		Escalate: o.decision.Escalate,
		Clause:   o.decision.Clause,
		Floor:    o.decision.Floor,
	}
}

const conformanceRule = `max_reruns = 3
min_reds = 3
structural_flip_cases = 3
transient_errors = 1
` + rerunSuspects + holdCaseZero + "max_cycles = 1"

// conformanceDays are cycles of one watch, in order. testdata/suite.py explains the notation of runs.
var conformanceDays = []struct {
	name string
	runs string
	want outline
}{
	{
		name: "a red that does not come back",
		runs: "R G",
		want: outline{Verdict: cycle.Draw, Runs: 3, Calls: 6},
	},
	{
		name: "a drift that the clause holds",
		runs: "R G R",
		want: outline{Verdict: cycle.Drift, Runs: 4, Calls: 7, Clause: "known"},
	},
	{
		name: "the drift again, past the clause's limit",
		runs: "RR RG",
		want: outline{Verdict: cycle.Drift, Runs: 3, Calls: 8, Escalate: true},
	},
	{
		name: "an error that passes",
		runs: "GE G",
		want: outline{Verdict: cycle.Clean, Runs: 2, Calls: 5},
	},
	{
		name: "an error that stays",
		runs: "GE",
		want: outline{Verdict: cycle.SystemError, Runs: 4, Calls: 7, Escalate: true, Floor: cycle.FloorUnjudged},
	},
	{
		name: "too many errors",
		runs: "REE",
		want: outline{Verdict: cycle.SystemError, Runs: 1, Calls: 4, Escalate: true, Floor: cycle.FloorUnjudged},
	},
	{
		name: "three reds at once",
		runs: "RRR",
		want: outline{Verdict: cycle.Structural, Runs: 1, Calls: 4, Escalate: true},
	},
}

// TestBothInstrumentsConform plays one sequence of results through digline and through a command.
func TestBothInstrumentsConform(t *testing.T) {
	t.Parallel()

	digline := scripted(t, conformanceRule, 13)
	command := scriptedScores(t, conformanceRule, 13)

	for _, day := range conformanceDays {
		t.Run(day.name, func(t *testing.T) {
			runs := "RUNS=" + day.runs
			Same(t, "through digline", digline.in(t).with(runs).cycle(pythonOnPath).outline(), day.want)
			Same(t, "through a command", command.in(t).with(runs).cycle().outline(), day.want)
		})
	}
}
