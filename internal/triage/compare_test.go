package triage

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var (
	passed = cycle.Sample{Pass: true}
	failed = cycle.Sample{}
)

func pass(score float64) cycle.Sample { return cycle.Sample{Pass: true, Score: &score} }

func fail(score float64) cycle.Sample { return cycle.Sample{Score: &score} }

func rubric(id string) cycle.Check { return cycle.Check{Case: id, Assertion: "rubric"} }

// observed returns an observation of a case's rubric. With no samples it is an error.
func observed(id string, samples ...cycle.Sample) cycle.Observation {
	return cycle.Observation{Check: rubric(id), Samples: samples}
}

func measured(observations ...cycle.Observation) cycle.Measurement {
	return cycle.Measurement{Observations: observations}
}

func comparerOf(approved ...cycle.Observation) *Comparer {
	return NewComparer(cycle.Baseline{Observations: approved, Tolerance: 0.05, Canaries: []string{"canary"}})
}

func kinds(reading *cycle.Reading) []cycle.MoveKind {
	var kinds []cycle.MoveKind
	for _, move := range reading.Moves {
		kinds = append(kinds, move.Kind)
	}

	return kinds
}

func TestHowACheckMoves(t *testing.T) {
	t.Parallel()

	type samples = []cycle.Sample

	for _, tt := range []struct {
		name        string
		before, now samples
		kind        cycle.MoveKind
	}{
		{name: "the same", before: samples{pass(0.9)}, now: samples{pass(0.9)}},
		{name: "still failing", before: samples{failed}, now: samples{failed}},
		{name: "down by the tolerance", before: samples{pass(0.9)}, now: samples{pass(0.85)}, kind: cycle.Unchanged},
		{name: "down by more", before: samples{pass(0.9)}, now: samples{pass(0.84)}, kind: cycle.Regressed},
		{name: "failed at one score", before: samples{pass(0.9)}, now: samples{fail(0.9)}, kind: cycle.Regressed},
		{name: "up by more", before: samples{pass(0.9)}, now: samples{pass(0.99)}, kind: cycle.Improved},
		{name: "mended", before: samples{failed}, now: samples{passed}, kind: cycle.Improved},
		{name: "lost its score", before: samples{pass(0.9)}, now: samples{passed}, kind: cycle.Missing},
		{name: "errored", before: samples{pass(0.9)}, kind: cycle.Errored},

		{name: "one of three fails", before: samples{passed}, now: samples{passed, failed, passed}},
		{name: "half fail", before: samples{passed}, now: samples{passed, failed}},
		{name: "most fail", before: samples{passed}, now: samples{failed, passed, failed}, kind: cycle.Regressed},
		{name: "most failed", before: samples{failed, passed, failed}, now: samples{passed}, kind: cycle.Improved},
		{name: "the same mean", before: samples{pass(1), pass(0.5)}, now: samples{pass(0.75), pass(0.75)}},
		{name: "a lower mean", before: samples{pass(1)}, now: samples{pass(1), pass(0.8)}, kind: cycle.Regressed},
		{name: "a near mean", before: samples{pass(1)}, now: samples{pass(1), pass(0.92)}, kind: cycle.Unchanged},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			comparer := comparerOf(observed("canary", tt.before...))
			reading := comparer.Compare(measured(observed("canary", tt.now...))).Reading

			var want []cycle.MoveKind
			if tt.kind != "" {
				want = append(want, tt.kind)
			}
			testbed.Same(t, "moves", kinds(reading), want)

			beyondTolerance := tt.kind == cycle.Regressed || tt.kind == cycle.Improved
			testbed.Equal(t, "the canary moved", reading.CanaryMoved, beyondTolerance)
		})
	}
}

func TestMovesAreSortedAndCarryTheirValues(t *testing.T) {
	t.Parallel()

	comparer := comparerOf(observed("d", passed), observed("b", pass(1)), observed("green", passed))
	run := comparer.Compare(cycle.Measurement{
		Key:  "run",
		Seed: 2,
		Cost: cycle.Cost{Calls: 5},
		Observations: []cycle.Observation{
			observed("green", passed),
			observed("d", failed),
			observed("c"),
			observed("b", pass(0.75), pass(0.25)),
			observed("a", failed),
		},
	})

	testbed.Same(t, "run", run, cycle.Run{Key: "run", Seed: 2, Reading: &cycle.Reading{
		Cost: cycle.Cost{Calls: 5},
		Moves: []cycle.Move{
			{Check: rubric("a"), Kind: cycle.New, After: new(0.0)},
			{Check: rubric("b"), Kind: cycle.Regressed, Before: new(1.0), After: new(0.5)},
			{Check: rubric("c"), Kind: cycle.Errored},
			{Check: rubric("d"), Kind: cycle.Regressed, Before: new(1.0), After: new(0.0)},
		},
	}})
}

func TestARenamedCheckIsMissingAndNew(t *testing.T) {
	t.Parallel()

	renamed := observed("canary", failed)
	renamed.Assertion = "style"

	reading := comparerOf(observed("canary", pass(0.9))).Compare(measured(renamed)).Reading

	testbed.Same(t, "moves", kinds(reading), []cycle.MoveKind{cycle.Missing, cycle.New})
	testbed.Equal(t, "the canary moved", reading.CanaryMoved, false)
}

func TestAnErrorOfAWholeCaseIsThatOfEachApprovedCheck(t *testing.T) {
	t.Parallel()

	style := observed("canary", passed)
	style.Assertion = "style"

	reading := comparerOf(observed("canary", pass(0.9)), style).Compare(measured(
		cycle.Observation{Check: cycle.Check{Case: "canary"}},
		cycle.Observation{Check: cycle.Check{Case: "new"}},
	)).Reading

	testbed.Same(t, "reading", reading, &cycle.Reading{Moves: []cycle.Move{
		{Check: rubric("canary"), Kind: cycle.Errored, Before: new(0.9)},
		{Check: style.Check, Kind: cycle.Errored, Before: new(1.0)},
		{Check: cycle.Check{Case: "new"}, Kind: cycle.Errored},
	}})
}

func TestANarrowedRunOwesOnlyWhatItWasAsked(t *testing.T) {
	t.Parallel()

	comparer := comparerOf(observed("a", passed), observed("b", passed), observed("c", passed), observed("d", passed))
	m := measured(observed("a", failed), observed("c", failed))
	m.Asked = []string{"a", "b"}

	testbed.Same(t, "moves", comparer.Compare(m).Reading.Moves, []cycle.Move{
		{Check: rubric("a"), Kind: cycle.Regressed, Before: new(1.0), After: new(0.0)},
		{Check: rubric("b"), Kind: cycle.Missing, Before: new(1.0)},
	})
}

func TestAFailedRunIsComparedWithNothing(t *testing.T) {
	t.Parallel()

	crash := cycle.NewCause(cycle.CauseCrashed, "It crashed.")
	run := comparerOf(observed("a", passed)).Compare(cycle.Measurement{Failure: &crash})

	testbed.Same(t, "reading", run.Reading, &cycle.Reading{Unjudged: []cycle.Cause{crash}})
}

func TestOnlyAFailedSubtestExcusesItsParent(t *testing.T) {
	t.Parallel()

	parents := map[string][]string{
		"A/x":   {"A"},
		"A/x/y": {"A/x", "A"},
		"B/x":   {"B"},
		"C/new": {"C"},
		"D/new": {"D"},
	}

	var approved []cycle.Observation
	for _, id := range []string{"A", "A/x", "A/x/y", "B", "B/x", "C", "D", "users", "users/1"} {
		approved = append(approved, observed(id, passed))
	}

	// The rows are the runs of one cycle, in order.
	comparer := comparerOf(approved...)
	for _, tt := range []struct {
		name                  string
		failing, passing, red []string
	}{
		{name: "a nested subtest", failing: []string{"A", "A/x", "A/x/y"}, red: []string{"A/x/y"}},
		{name: "cases with no parents", failing: []string{"users", "users/1"}, red: []string{"users", "users/1"}},
		{name: "a new subtest that fails", failing: []string{"C", "C/new"}},
		{name: "a new subtest that passes", failing: []string{"D"}, passing: []string{"D/new"}, red: []string{"D"}},
		{name: "a parent by itself", failing: []string{"B"}, passing: []string{"B/x"}, red: []string{"B"}},
		{name: "that parent with its subtest", failing: []string{"B", "B/x"}, red: []string{"B", "B/x"}},
	} {
		var m cycle.Measurement
		for _, id := range tt.failing {
			m.Observations = append(m.Observations, observed(id, failed))
		}
		for _, id := range tt.passing {
			m.Observations = append(m.Observations, observed(id, passed))
		}
		for i, observation := range m.Observations {
			m.Observations[i].Parents = parents[observation.Case]
		}

		testbed.Same(t, tt.name, comparer.Compare(m).Reading.Cases(cycle.Regressed), tt.red)
	}
}
