package tuning

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
)

func atMost[N int | float64](t *testing.T, what string, got, limit N) {
	t.Helper()

	if got > limit {
		t.Errorf("%s = %v, want at most %v", what, got, limit)
	}
}

func withinAFactorOfTwo(t *testing.T, what string, predicted, measured float64) {
	t.Helper()

	if ratio := predicted / measured; ratio < 0.5 || ratio > 2 {
		t.Errorf("%s: predicted %v, measured %v", what, predicted, measured)
	}
}

func TestTheProposedRuleMeetsItsGoals(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name  string
		suite simulate.Suite
	}{
		{name: "small", suite: simulate.Suite{Cases: 50, Noise: 0.01}},
		{name: "large", suite: simulate.Suite{Cases: 500, Noise: 0.01}},
		{name: "small with errors", suite: simulate.Suite{Cases: 50, Noise: 0.01, Errors: 0.001}},
		{name: "large with errors", suite: simulate.Suite{Cases: 500, Noise: 0.01, Errors: 0.001}},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			noise := Assume(tt.suite.Size(), tt.suite.Noise, tt.suite.Errors)
			rule := noise.Propose(3*tt.suite.Cases, cycle.RerunSuspects, cycle.RerunSuite).Rule
			t.Logf("proposed %+v", rule)

			got := tt.suite.Measure(rule, 6000, 1)
			atMost(t, "false wakes", got.FalseWakes, 0.5)
			atMost(t, "cost in suites", got.Suites, 1.1)

			// This is measured on a tenth as many cycles, so its bound allows for chance.
			// The benchmark has the large sample.
			atMost(t, "cycles to notice", got.Notice, 2.8)
		})
	}
}

func TestPredictionsHoldWithinAFactorOfTwo(t *testing.T) {
	t.Parallel()

	inForce := cycle.Rule{MaxReruns: 2, StructuralCases: 4}
	tests := []struct {
		name  string
		suite simulate.Suite
	}{
		{name: "even noise", suite: simulate.Suite{Cases: 50, Noise: 0.01}},
		{name: "uneven noise", suite: simulate.Suite{Cases: 50, Noise: 0.01, Uneven: true}},
		{name: "reds that carry over", suite: simulate.Suite{Cases: 50, Noise: 0.01, Carry: 0.3}},
		{name: "errors", suite: simulate.Suite{Cases: 50, Noise: 0.01, Errors: 0.001}},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			noise, _ := Estimate(tt.suite.Journal(inForce, cycle.Policy{}, 1000, 7))
			tuning := Tune(noise, inForce, 150)

			for _, predicted := range []Prediction{tuning.Current, *tuning.Proposed} {
				t.Logf("under %+v", predicted.Rule)

				measured := tt.suite.Measure(predicted.Rule, 20_000, 2)
				withinAFactorOfTwo(t, "false wakes", predicted.FalseWakes, measured.FalseWakes)
				withinAFactorOfTwo(t, "cost in suites", predicted.Suites, measured.Suites)
				withinAFactorOfTwo(t, "cycles to notice", predicted.Half, measured.Notice)
			}
		})
	}
}

func TestTheFateOfASuspectThatIsRedHalfOfTheTime(t *testing.T) {
	t.Parallel()

	got := Noise{}.follow(groupWithRate(1, 0.5), cycle.Rule{MaxReruns: 2, MinReds: 2})
	want := fate{drifts: 0.75, needsRerun: []float64{1, 0.5}, runsAtStake: 1}

	testbed.Same(t, "fate", got, want, cmp.AllowUnexported(fate{}), cmpopts.EquateApprox(0, 1e-6))
}

func TestRealRegressionsAreNotLearnedAsNoise(t *testing.T) {
	t.Parallel()

	rule := cycle.Rule{MaxReruns: 2, StructuralCases: 6}
	healthy := simulate.Suite{Cases: 50, Noise: 0.01}.Journal(rule, cycle.Policy{}, 200, 1)
	regressed := simulate.Suite{Cases: 50, Noise: 0.01, Sick: 1}.Journal(rule, cycle.Policy{}, 30, 2)
	outage := simulate.Suite{Cases: 50, Noise: 0.9}.Journal(rule, cycle.Policy{}, 5, 3)

	noise, _ := Estimate(&cycle.Journal{Entries: slices.Concat(healthy.Entries, regressed.Entries, outage.Entries)})

	atMost(t, "rate", noise.Rate, 0.013)
	atMost(t, "carry", noise.Carry, 0.05)
	testbed.Equal(t, "cycles used", noise.Cycles, 230)
}

func TestNoRuleIsProposedOverTheBudget(t *testing.T) {
	t.Parallel()

	noise := Assume(cycle.Size{Cases: 500, CallsPerCase: 1}, 0.01, 0.001)
	for _, budget := range []int{500, 520, 600, 1500} {
		proposed := Tune(noise, cycle.Rule{MaxReruns: 2, StructuralCases: 2}, budget).Proposed
		atMost(t, "worst case", proposed.WorstCase, budget)
	}

	testbed.Equal(t, "with less than one run", Tune(noise, cycle.Rule{StructuralCases: 2}, 499).Proposed, nil)
}
