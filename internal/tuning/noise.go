package tuning

import (
	"fmt"
	"math/rand/v2"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/weigh"
)

// MaxCases is the largest suite that can be assumed.
const MaxCases = 100_000

// Noise is a suite that a person has described. Its cases are all alike, and independent of each other.
type Noise struct {
	Size cycle.Size `json:"size"`
	// Rate is the chance that a case is red in a run, and Errors that it errors.
	Rate   float64 `json:"rate"`
	Errors float64 `json:"errors"`
}

// under returns the suite's game under a setting. The fixed rule has a baseline in
// which every case passed, and the calibrated rule is calibrated afresh each time.
func (n Noise) under(setting Setting) game {
	world, baseline := n.imagine()
	g := game{Setting: setting, size: n.Size, errors: n.Errors, lines: baseline.Calibration().Lines}

	g.setUp = func(random *rand.Rand) (play.World, player, int) {
		if !setting.Rule.Calibrated() {
			return world, play.Fixed{Rule: setting.Rule, Baseline: baseline}, 0
		}

		watch, calls := n.calibrate(world, setting, random)

		return world, watch, calls
	}

	return g
}

// imagine returns the suite's world, and a run of it in which every case passed.
func (n Noise) imagine() (play.World, cycle.Baseline) {
	world := play.World{Errors: n.Errors}
	var baseline cycle.Baseline

	for i := range n.Size.Cases {
		check := cycle.Check{Case: fmt.Sprintf("%06d", i), Assertion: "check"}
		passed := cycle.Observation{Check: check, Samples: []cycle.Sample{{Pass: true}}}

		world.Checks = append(world.Checks, play.Truth{Check: check, Rate: 1 - n.Rate})
		baseline.Observations = append(baseline.Observations, passed)
	}

	return world, baseline
}

// calibrate returns a watch of the world under a setting, and the calls that it took.
func (n Noise) calibrate(world play.World, setting Setting, random *rand.Rand) (*play.Watch, int) {
	watch, calls := play.Calibrate(world, weigh.DefaultRuns, setting.Rule.Rerun, random)
	if setting.Rule.FalseWakes != watch.Rule.FalseWakes {
		watch.Scale = weigh.NewScale(cycle.Calibration{Lines: watch.Scale.Lines()}, setting.Rule.FalseWakes)
	}

	watch.Rule = setting.Rule
	watch.Budget = setting.Budget / max(n.Size.CallsPerCase, 1)

	return &watch, calls
}

// calibrated returns the setting that `operator calibrate` would propose for the suite.
func (n Noise) calibrated() Setting {
	const measured = 1_000_000

	rule := weigh.DefaultRule
	rule.TransientErrors = weigh.FitTransientErrors(n.Size.Cases, int(n.Errors*measured), measured)

	return Setting{Rule: rule, Budget: weigh.FitBudget(n.Size)}
}
