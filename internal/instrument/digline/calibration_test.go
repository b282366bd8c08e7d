package digline

import (
	"math"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var graded = cycle.Check{Case: "a", Assertion: "rubric", ID: "id"}

// gradedLine returns a line of 20 runs, whose scores have a spread of 0.02 about 0.8.
func gradedLine(passes int) cycle.Line {
	tally := cycle.Tally{Passes: passes, Trials: 20}

	return cycle.Line{Check: graded, Tally: tally, Mean: 0.8, Spread: 0.02, Scored: 20}
}

func promoted(key string, samples ...cycle.Sample) cycle.Baseline {
	return cycle.Baseline{
		Key:          key,
		Observations: []cycle.Observation{{Check: graded, Samples: samples}},
		Terms:        map[string]cycle.ScoreTerms{"id": {Tolerance: 0.05}},
	}
}

// stands reports whether a line is in force beside a baseline.
func stands(line cycle.Line, baseline cycle.Baseline) bool {
	return inForce([]cycle.Line{line}, baseline) != nil
}

func TestAPromotionOverrulesTheLinesThatItContradicts(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name   string
		passes int
		result cycle.Sample
		stands bool
	}{
		{name: "as always", passes: 20, result: cycle.Sample{Pass: true, Score: new(0.8)}, stands: true},
		{name: "a flaky check failed", passes: 19, result: cycle.Sample{Score: new(0.8)}, stands: true},
		{name: "a sure check failed", passes: 20, result: cycle.Sample{Score: new(0.8)}},
		{name: "a failing check passed", passes: 0, result: cycle.Sample{Pass: true, Score: new(0.8)}},
		{name: "within reach", passes: 20, result: cycle.Sample{Pass: true, Score: new(0.67)}, stands: true},
		{name: "far below", passes: 20, result: cycle.Sample{Pass: true, Score: new(0.65)}},
		{name: "far above", passes: 20, result: cycle.Sample{Pass: true, Score: new(0.95)}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			line := gradedLine(tt.passes)
			testbed.Equal(t, "it stands", stands(line, promoted("first", tt.result)), tt.stands)

			pinned := Pin([]cycle.Line{line}, promoted("first"+keyJoint+"digest", tt.result))[0]
			testbed.Same(t, "measured after that baseline",
				inForce([]cycle.Line{pinned}, promoted("first", tt.result)), []cycle.Line{line})
			testbed.Equal(t, "it stands after the next", stands(pinned, promoted("second", tt.result)), tt.stands)
		})
	}
}

func TestTheBaselineSaysWhichChecksThereAre(t *testing.T) {
	t.Parallel()

	removed := gradedLine(20)
	removed.Case = "removed"
	added := cycle.Observation{Check: cycle.Check{Case: "added", ID: "id"}, Samples: []cycle.Sample{{Pass: true}}}

	// An error in the baseline contradicts nothing.
	baseline := promoted("key")
	baseline.Observations = append(baseline.Observations, added)

	testbed.Same(t, "lines", inForce([]cycle.Line{removed, gradedLine(20)}, baseline), []cycle.Line{
		gradedLine(20),
		{Check: added.Check, Tally: cycle.Tally{Passes: 1, Trials: 1}},
	})
}

func TestALineWithNoIDGoesByItsName(t *testing.T) {
	t.Parallel()

	named := gradedLine(20)
	named.ID = ""
	baseline := promoted("key")
	testbed.Same(t, "lines", inForce([]cycle.Line{named}, baseline), []cycle.Line{gradedLine(20)})

	namesake := graded
	namesake.ID = "another"
	baseline.Observations = append(baseline.Observations, cycle.Observation{Check: namesake})
	testbed.Equal(t, "it stands where two have the name", stands(named, baseline), false)
}

func TestALineAgreesWithTheOddestOfItsOwnRuns(t *testing.T) {
	t.Parallel()

	// One score of 0 among scores of 1 is as far from the mean, in spreads, as any can be.
	for _, runs := range []int{2, 5, 20, 100} {
		n := float64(runs)
		tally := cycle.Tally{Passes: runs, Trials: runs}
		line := cycle.Line{Check: graded, Tally: tally, Mean: (n - 1) / n, Spread: 1 / math.Sqrt(n), Scored: runs}

		baseline := promoted("key", cycle.Sample{Pass: true, Score: new(0.0)})
		baseline.Terms = nil

		testbed.Equal(t, "it stands", stands(line, baseline), true)
	}
}

func TestASecondSuiteHasItsOwnCalibration(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "the first", CalibrationOf("operator-evals/operator.toml"), "calibration.jsonl")
	testbed.Equal(t, "the second", CalibrationOf("evals/operator-billing.toml"), "calibration-billing.jsonl")
}
