package triage

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// latencyBaseline approves a score of 800 on a canary, for which lower is better beyond a tolerance.
func latencyBaseline(tolerance float64) cycle.Baseline {
	return cycle.Baseline{
		Observations: []cycle.Observation{observed("a", pass(800))},
		Terms:        map[string]cycle.ScoreTerms{"rubric": {LowerIsBetter: true, Tolerance: tolerance}},
		Canaries:     []string{"a"},
	}
}

func TestAScoreIsComparedOnItsOwnTerms(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name        string
		now         cycle.Sample
		want        cycle.MoveKind
		canaryMoved bool
	}{
		{name: "much lower", now: pass(400), want: cycle.Improved, canaryMoved: true},
		{name: "a little higher", now: pass(803), want: cycle.Unchanged},
		{name: "higher by the tolerance", now: pass(900), want: cycle.Unchanged},
		{name: "much higher", now: pass(2400), want: cycle.Regressed, canaryMoved: true},
		{name: "lower, but failed", now: fail(400), want: cycle.Regressed, canaryMoved: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			reading := NewComparer(latencyBaseline(100)).Compare(measured(observed("a", tt.now))).Reading

			testbed.Same(t, "moves", kinds(reading), []cycle.MoveKind{tt.want})
			testbed.Equal(t, "the canary moved", reading.CanaryMoved, tt.canaryMoved)
		})
	}
}

func TestAScoreThatRoseRecoversByComingDown(t *testing.T) {
	t.Parallel()

	rose := cycle.Red{Check: rubric("a"), Decisive: true, Before: new(800.0), After: new(2400.0)}
	fallen := Yardsticks{Baseline: latencyBaseline(100)}.Attach([]cycle.Red{rose})

	turned := latencyBaseline(100)
	turned.Terms["rubric"] = cycle.ScoreTerms{Tolerance: 100}

	for _, tt := range []struct {
		name      string
		baseline  cycle.Baseline
		score     float64
		recovered bool
	}{
		{name: "a wider tolerance", baseline: latencyBaseline(2000), score: 2400},
		{name: "a wider tolerance, and it came down", baseline: latencyBaseline(2000), score: 400, recovered: true},
		{name: "higher is now better", baseline: turned, score: 2400},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			now := Yardsticks{Baseline: tt.baseline, Observed: []cycle.Observation{observed("a", pass(tt.score))}}

			testbed.Same(t, "what was reassessed", now.Reassess(fallen), []cycle.Reassessment{{
				Check:     rubric("a"),
				Changes:   []cycle.YardstickChange{cycle.ToleranceChanged},
				Recovered: tt.recovered,
			}})
		})
	}
}
