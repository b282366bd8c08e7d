package tuning

import (
	"fmt"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
)

func TestTheProposedRuleMeetsItsGoals(t *testing.T) {
	for _, suite := range []simulate.Suite{{Cases: 50}, {Cases: 500}, {Cases: 50, Errors: 0.001}, {Cases: 500, Errors: 0.001}} {
		t.Run(fmt.Sprint(suite), func(t *testing.T) {
			t.Parallel()
			suite.Noise = 0.01
			rule := Assume(suite.Size(), suite.Noise, suite.Errors).Propose(3*suite.Cases, cycle.RerunSuspects, cycle.RerunSuite).Rule
			// The sample of half-red cycles is a tenth of this, so the bound on it allows for chance; make bench has the large one.
			if got := suite.Measure(rule, 6000, 1); got.FalseWakes > 0.5 || got.Suites > 1.1 || got.Notice > 2.8 {
				t.Errorf("%+v gives %+v", rule, got)
			}
		})
	}
}

func TestPredictionsHoldWithinAFactorOfTwo(t *testing.T) {
	inForce := cycle.Rule{MaxReruns: 2, StructuralCases: 4}
	for _, suite := range []simulate.Suite{{}, {Uneven: true}, {Carry: 0.3}, {Errors: 0.001}} {
		t.Run(fmt.Sprint(suite), func(t *testing.T) {
			t.Parallel()
			suite.Cases, suite.Noise = 50, 0.01
			noise, _ := Estimate(suite.Journal(inForce, cycle.Policy{}, 1000, 7))
			tuning := Tune(noise, inForce, 150)
			for _, p := range []Prediction{tuning.Current, *tuning.Proposed} {
				got := suite.Measure(p.Rule, 20_000, 2)
				for _, pair := range [][2]float64{{p.FalseWakes, got.FalseWakes}, {p.Suites, got.Suites}, {p.Half, got.Notice}} {
					if ratio := pair[0] / pair[1]; ratio < 0.5 || ratio > 2 {
						t.Errorf("predicted %+v, got %+v", p, got)
					}
				}
			}
		})
	}
}

func TestRealRegressionsAreNotLearnedAsNoise(t *testing.T) {
	rule := cycle.Rule{MaxReruns: 2, StructuralCases: 6}
	j := simulate.Suite{Cases: 50, Noise: 0.01}.Journal(rule, cycle.Policy{}, 200, 1)
	j.Entries = append(j.Entries, simulate.Suite{Cases: 50, Noise: 0.01, Sick: 1}.Journal(rule, cycle.Policy{}, 30, 2).Entries...)
	j.Entries = append(j.Entries, simulate.Suite{Cases: 50, Noise: 0.9}.Journal(rule, cycle.Policy{}, 5, 3).Entries...)
	if n, _ := Estimate(j); n.Rate > 0.013 || n.Carry > 0.05 || n.Cycles != 230 {
		t.Errorf("learned %+v", n)
	}
}

func TestNoRuleIsProposedOverTheBudget(t *testing.T) {
	noise := Assume(cycle.Size{Cases: 500, CallsPerCase: 1}, 0.01, 0.001)
	for _, budget := range []int{500, 520, 600, 1500} {
		if p := Tune(noise, cycle.Rule{MaxReruns: 2, StructuralCases: 2}, budget).Proposed; p.WorstCase > budget {
			t.Errorf("%+v is over %d", p, budget)
		}
	}
	testbed.Equal(t, "with less than one run", Tune(noise, cycle.Rule{StructuralCases: 2}, 499).Proposed, nil)
}
