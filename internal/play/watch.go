package play

import (
	"math/rand/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/weigh"
)

// Watch is the calibrated rule from one cycle to the next. A copy goes on by itself from the same past.
type Watch struct {
	Rule   cycle.Rule
	Scale  *weigh.Scale
	Size   cycle.Size
	Budget int

	// Evidence is the last cycle's, and Gap says that cycles are missing since.
	Evidence weigh.Evidence
	Gap      bool
}

// Result is one cycle that was played.
type Result struct {
	cycle.Classification
	Calls int
	Runs  int
}

// Cycle plays one cycle in a world.
func (w *Watch) Cycle(world World, random *rand.Rand) Result {
	rule := triage.NewCalibrated(w.Rule, w.Scale.Begin(w.Evidence, w.Gap), w.Size, w.Budget)
	result := toVerdict(rule, world, ReadingOf, random)

	w.Evidence = rule.Evidence()
	w.Gap = false

	return result
}

// toVerdict makes the runs that a rule asks for, until it has its verdict.
func toVerdict(rule triage.Rule, world World, read func(cycle.Measurement) cycle.Reading, random *rand.Rand) Result {
	var result Result
	for !rule.Settled() {
		m := world.Measure(rule.Next(), random)
		rule.Observe(read(m))

		result.Calls += m.Cost.Calls
		result.Runs++
	}
	result.Classification = rule.Classification()

	return result
}

// ReadingOf returns a run as the calibrated rule reads it. No check of an imagined suite is ever missing.
func ReadingOf(m cycle.Measurement) cycle.Reading {
	reading := cycle.Reading{Asked: m.Asked, Cost: m.Cost, Outcomes: triage.Outcomes(m)}
	for _, o := range m.Observations {
		if o.Errored() {
			reading.Moves = append(reading.Moves, cycle.Move{Check: o.Check, Kind: cycle.Errored})
		}
	}

	return reading
}

// Calibrate sets a watch up in a world as `operator init` and `operator calibrate` do, and returns
// the calls that it took. rerun says whether the suite can be narrowed.
func Calibrate(world World, runs int, rerun cycle.Rerun, random *rand.Rand) (w Watch, calls int) {
	survey := weigh.NewSurvey(runs, nil)
	if rerun == cycle.RerunSuite {
		survey.CannotNarrow()
	}

	errored := 0
	for cases, done := survey.Next(); !done; cases, done = survey.Next() {
		if rerun == cycle.RerunSuite {
			cases = nil
		}

		m := world.Measure(cases, random)
		reading := ReadingOf(m)
		survey.Add(m.Observations, reading.Outcomes)

		calls += m.Cost.Calls
		errored += len(reading.Cases(cycle.Errored))
	}

	w = Watch{Rule: weigh.DefaultRule, Size: world.Size()}
	w.Rule.Rerun = rerun
	w.Rule.TransientErrors = weigh.FitTransientErrors(w.Size.Cases, errored, calls)
	w.Scale = weigh.NewScale(cycle.Calibration{Lines: survey.Lines()}, w.Rule.FalseWakes)
	w.Budget = weigh.FitBudget(w.Size)

	return w, calls
}
