package triage

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var fallenCheck = cycle.Check{Case: "a", Assertion: "rubric"}

// underTerms returns one observation of the check, by a tool that has its own threshold and tolerance.
func underTerms(score, threshold, tolerance float64) []cycle.Observation {
	return []cycle.Observation{{
		Check:   fallenCheck,
		Samples: []cycle.Sample{{Pass: score >= threshold, Score: &score}},
		Terms:   &cycle.Terms{Threshold: threshold, Tolerance: tolerance},
	}}
}

func TestAGreenCheckIsSetBesideTheYardstickThatItFellBy(t *testing.T) {
	t.Parallel()

	approved := underTerms(0.75, 0.7, 0.3)
	fell := cycle.Red{Check: fallenCheck, Decisive: true, Before: new(0.75), After: new(0.5)}
	fallen := Yardsticks{Baseline: cycle.Baseline{Observations: approved}}.Attach([]cycle.Red{fell})

	changed := func(changes ...cycle.YardstickChange) []cycle.YardstickChange { return changes }
	tests := []struct {
		name               string
		baseline, observed []cycle.Observation
		want               cycle.Reassessment
	}{
		{name: "nothing was changed", baseline: approved, observed: underTerms(0.8, 0.7, 0.3)},
		{name: "it was not tested", baseline: underTerms(0.5, 0.7, 0.3)},
		{
			name:     "its fall was approved",
			baseline: underTerms(0.5, 0.7, 0.3),
			observed: underTerms(0.5, 0.7, 0.3),
			want:     cycle.Reassessment{Changes: changed(cycle.BaselineChanged)},
		},
		{
			name:     "it came back, and was approved again",
			baseline: underTerms(0.8, 0.7, 0.3),
			observed: underTerms(0.8, 0.7, 0.3),
			want:     cycle.Reassessment{Changes: changed(cycle.BaselineChanged), Recovered: true},
		},
		{
			name:     "its threshold was loosened with no new baseline",
			baseline: approved,
			observed: underTerms(0.5, 0.3, 0.3),
			want:     cycle.Reassessment{Changes: changed(cycle.ThresholdChanged), Unapproved: true},
		},
		{
			name:     "its threshold was loosened, and it came back too",
			baseline: approved,
			observed: underTerms(0.75, 0.3, 0.3),
			want:     cycle.Reassessment{Changes: changed(cycle.ThresholdChanged), Recovered: true},
		},
		{
			name:     "looser terms were approved",
			baseline: underTerms(0.75, 0.3, 0.4),
			observed: underTerms(0.5, 0.3, 0.4),
			want:     cycle.Reassessment{Changes: changed(cycle.ToleranceChanged, cycle.ThresholdChanged)},
		},
		{
			name:     "it was removed",
			observed: underTerms(0.5, 0.7, 0.3),
			want:     cycle.Reassessment{Changes: changed(cycle.CheckRemoved)},
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			var want []cycle.Reassessment
			if len(tt.want.Changes) > 0 {
				tt.want.Check = fallenCheck
				want = append(want, tt.want)
			}

			now := Yardsticks{Baseline: cycle.Baseline{Observations: tt.baseline}, Observed: tt.observed}
			testbed.Same(t, "what was reassessed", now.Reassess(fallen), want)
		})
	}
}
