package tuning

import (
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/weigh"
)

// Fault is one way in which a system gets worse.
type Fault string

// The faults that are played.
const (
	SureBreaks    Fault = "sure-breaks"
	FlakyBreaks   Fault = "flaky-breaks"
	SureHalves    Fault = "sure-halves"
	TenthLost     Fault = "tenth-lost"
	OneScoreFalls Fault = "one-score-falls"
	AllScoresFall Fault = "all-scores-fall"
)

// How much worse one score gets, and how much all do. For a score that is beyond 1, they are shares of it.
const (
	FallOfOne = 0.3
	FallOfAll = 0.05
)

// sureRate is the least approved pass rate of a sure check.
const sureRate = 0.95

// fault is how a fault is played.
type fault struct {
	name Fault
	// strikes reports whether a check is of the kind that it happens to.
	strikes func(cycle.Line) bool
	// near is the true pass rate that its one case is chosen by. It is 0 for a fault of the whole suite.
	near   float64
	change func(*play.Truth)
}

// faults returns those that can happen to the game's suite.
func (g game) faults() []fault {
	all := []fault{
		{name: SureBreaks, strikes: sure, near: 0.99, change: keep(0)},
		{name: FlakyBreaks, strikes: flaky, near: 0.75, change: keep(0)},
		{name: SureHalves, strikes: sure, near: 0.99, change: keep(0.5)},
		{name: TenthLost, strikes: passes, change: keep(0.9)},
		{name: OneScoreFalls, strikes: g.graded, near: 0.99, change: g.worsen(FallOfOne)},
		{name: AllScoresFall, strikes: g.graded, change: g.worsen(FallOfAll)},
	}

	return slices.DeleteFunc(all, func(f fault) bool { return !slices.ContainsFunc(g.lines, f.strikes) })
}

func passes(line cycle.Line) bool { return line.Passes > 0 }

func sure(line cycle.Line) bool { return line.Rate() >= sureRate }

func flaky(line cycle.Line) bool { return passes(line) && !sure(line) }

// graded reports whether a check's scores say more than its passes do.
func (g game) graded(line cycle.Line) bool {
	return line.Scored > 0 && (g.calibration.TermsOf(line.Check).LowerIsBetter || !weigh.Binary(line))
}

// keep returns the change in which a check keeps a share of its passes.
func keep(share float64) func(*play.Truth) {
	return func(t *play.Truth) { t.Rate *= share }
}

// worsen returns the change in which a score moves the wrong way.
func (g game) worsen(by float64) func(*play.Truth) {
	return func(t *play.Truth) {
		fall := by * max(1, math.Abs(t.Mean))
		if g.calibration.TermsOf(t.Check).LowerIsBetter {
			fall = -fall
		}
		t.Mean -= fall
	}
}

// strike returns a world after the fault, and the test of whether a cycle has noticed it.
// A fault of one case is noticed only when the verdict names that case.
func (f fault) strike(world play.World, lines []cycle.Line) (play.World, func(play.Result) bool) {
	if f.near == 0 {
		return world.Changed(f.change), func(r play.Result) bool { return r.Verdict.Regression() }
	}

	id := f.victim(world, lines)
	struck := world.Changed(func(t *play.Truth) {
		if t.Case == id {
			f.change(t)
		}
	})
	names := func(red cycle.Red) bool { return red.Decisive && red.Case == id }

	return struck, func(r play.Result) bool { return slices.ContainsFunc(r.Reds, names) }
}

// victim returns the case whose check, among those that the fault strikes, is nearest to the fault's rate.
func (f fault) victim(world play.World, lines []cycle.Line) string {
	var id string
	nearest := math.Inf(1)
	for i, truth := range world.Checks {
		if distance := math.Abs(truth.Rate - f.near); distance < nearest && f.strikes(lines[i]) {
			id = truth.Case
			nearest = distance
		}
	}

	return id
}
