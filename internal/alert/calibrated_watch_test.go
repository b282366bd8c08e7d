package alert_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/weigh"
)

const flaky = 20

// watch plays scripted cycles through the real calibrated rule and policy.
type watch struct {
	heading cycle.Cycle
	grounds cycle.Grounds
	// world is the next ordinary run. The flaky cases take turns to fail, half of them in each cycle.
	world play.World
}

// newWatch returns a suite of so many sure cases, 20 that pass half the time, and 2 that never pass.
func newWatch(sure int) *watch {
	w := &watch{}
	add := func(id string, passes int, rate float64) {
		check := cycle.Check{Case: id, Assertion: "answer"}
		line := cycle.Line{Check: check, Tally: cycle.Tally{Passes: passes, Trials: 20}}

		w.grounds.Calibration.Lines = append(w.grounds.Calibration.Lines, line)
		w.world.Checks = append(w.world.Checks, play.Truth{Check: check, Rate: rate})
	}

	for i := range flaky {
		add(fmt.Sprintf("flaky-%02d", i), 10, float64(i%2))
	}
	for i := range 2 {
		add(fmt.Sprintf("never-%d", i), 0, 0)
	}
	for i := range sure {
		add(fmt.Sprintf("sure-%04d", i), 20, 1)
	}

	size := w.world.Size()
	w.heading = cycle.Cycle{
		Key:        "k",
		Config:     "evals/operator.toml",
		Instrument: "command, scores",
		Reproduce:  "operator measure",
		Rule:       weigh.DefaultRule,
		Size:       size,
		Budget:     cycle.Budget{MaxCalls: weigh.FitBudget(size), PlannedPerRun: size.Calls()},
	}

	return w
}

// withScores gives every check approved scores of 0.9 ± 0.02, and scores of 0.9 from then on.
func (w *watch) withScores() *watch {
	for i := range w.world.Checks {
		line := &w.grounds.Calibration.Lines[i]
		line.Mean = 0.9
		line.Spread = 0.02
		line.Scored = line.Trials

		w.world.Checks[i].Scored = true
		w.world.Checks[i].Mean = 0.9
	}

	return w
}

// script changes how a check behaves in one run of a cycle.
type script func(run int, check *play.Truth)

func asUsual(int, *play.Truth) {}

func failing(cases ...string) script {
	return func(_ int, check *play.Truth) {
		if slices.Contains(cases, check.Case) {
			check.Rate = 0
		}
	}
}

func failingAtFirst(cases ...string) script {
	return func(run int, check *play.Truth) {
		if run == 0 {
			failing(cases...)(run, check)
		}
	}
}

// night is one cycle that was played.
type night struct {
	*alert.Alert
	cycle   *cycle.Cycle
	opening alert.Opening
}

func (w *watch) play(change script) night {
	c := w.heading
	c.Grounds = new(w.grounds)

	random := rand.New(rand.NewPCG(1, 1))
	rule := triage.CalibratedOn(c.Grounds, c.Rule, c.Size, c.Budget.MaxCalls)
	for !rule.Settled() {
		world := w.world.Changed(func(check *play.Truth) { change(len(c.Runs), check) })
		reading := play.ReadingOf(world.Measure(rule.Next(), random))

		rule.Observe(reading)
		c.Runs = append(c.Runs, cycle.Run{Reading: &reading})
		c.Budget.Spent += reading.Cost.Calls
	}

	for i := range flaky {
		w.world.Checks[i].Rate = 1 - w.world.Checks[i].Rate
	}

	class := triage.Derive(&c)
	w.grounds.Carried = class.Evidence

	d := policy.Decide(&c, class, cycle.Policy{}, &cycle.Journal{}, time.Time{})
	e := cycle.NewEntry(&c, class, d)

	return night{Alert: alert.New(&c, d, e), cycle: &c, opening: alert.Summary(e)}
}
