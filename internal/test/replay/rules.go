package replay

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/weigh"
)

// Rule sets a watch up in a world, and returns it with the calls that this took.
type Rule func(play.World, *rand.Rand) (Watch, int)

// Watch is a rule that has been set up.
type Watch interface {
	Cycle(play.World, *rand.Rand) play.Result
	// Fork returns a watch with the same past, which goes on by itself.
	Fork() Watch
}

type calibrated struct{ play.Watch }

func (w *calibrated) Fork() Watch { return new(*w) }

// Calibrated is the product's rule, as init and calibrate set it up for a suite that re-runs so.
func Calibrated(rerun cycle.Rerun) Rule {
	return func(world play.World, random *rand.Rand) (Watch, int) {
		watch, calls := play.Calibrate(world, weigh.DefaultRuns, rerun, random)

		return &calibrated{watch}, calls
	}
}

// Uncalibrated is the product's rule on a baseline of one run.
func Uncalibrated(world play.World, random *rand.Rand) (Watch, int) {
	run := world.Measure(nil, random)

	watch := play.Watch{Rule: weigh.DefaultRule, Size: world.Size(), Budget: weigh.FitBudget(world.Size())}
	watch.Scale = weigh.NewScale(cycle.Baseline{Observations: run.Observations}.Calibration(), watch.Rule.FalseWakes)

	return &calibrated{watch}, run.Cost.Calls
}

type fixed struct {
	rule     cycle.Rule
	comparer *triage.Comparer
}

// Fixed is the product's fixed rule: red in three runs of three, against the most typical of three
// runs. So many reds at once are structural that a suite with one red in 100 has them in 1 run of 500.
func Fixed(world play.World, random *rand.Rand) (Watch, int) {
	runs := measureOften(world, 3, random)
	typical := slices.MinFunc(runs, func(a, b []cycle.Observation) int { return distance(a, runs) - distance(b, runs) })

	rule := cycle.Rule{MaxReruns: 2, StructuralCases: 2}
	reds := distuv.Binomial{N: float64(len(typical)), P: 0.01}
	for reds.Survival(float64(rule.StructuralCases-1)) > 0.002 {
		rule.StructuralCases++
	}

	return fixed{rule: rule, comparer: triage.NewComparer(cycle.Baseline{Observations: typical})}, 3 * len(typical)
}

func (w fixed) Fork() Watch { return w }

func (w fixed) Cycle(world play.World, random *rand.Rand) play.Result {
	rule := triage.NewFixed(w.rule)

	calls := 0
	for !rule.Settled() {
		m := world.Measure(rule.Next(), random)
		rule.Observe(*w.comparer.Compare(m).Reading)
		calls += m.Cost.Calls
	}

	return play.Result{Classification: rule.Classification(), Calls: calls}
}

func measureOften(world play.World, times int, random *rand.Rand) [][]cycle.Observation {
	runs := make([][]cycle.Observation, times)
	for i := range runs {
		runs[i] = world.Measure(nil, random).Observations
	}

	return runs
}

// distance counts the results in which one run differs from some others.
func distance(run []cycle.Observation, others [][]cycle.Observation) int {
	count := 0
	for _, other := range others {
		for i := range run {
			if run[i].Passed() != other[i].Passed() {
				count++
			}
		}
	}

	return count
}

type careful struct {
	// gated has the positions of the cases that never failed.
	gated []int
	// least is the fewest passes that are no wake.
	least float64
}

// Careful is what a careful team does by hand. It makes 21 runs, and then gates on the
// cases that never failed, when they are red three times of three, and on the total at three deviations.
func Careful(world play.World, random *rand.Rand) (Watch, int) {
	runs := measureOften(world, 21, random)

	var w careful
	for i := range world.Checks {
		if !slices.ContainsFunc(runs, func(run []cycle.Observation) bool { return !run[i].Passed() }) {
			w.gated = append(w.gated, i)
		}
	}

	var totals []float64
	for _, run := range runs {
		totals = append(totals, passes(run))
	}
	mean, deviation := stat.MeanStdDev(totals, nil)
	w.least = mean - max(3*deviation, 1.5)

	return w, len(runs) * len(world.Checks)
}

func (w careful) Fork() Watch { return w }

func (w careful) Cycle(world play.World, random *rand.Rand) play.Result {
	run := world.Measure(nil, random).Observations
	result := play.Result{Classification: cycle.Classification{Verdict: cycle.Clean}, Calls: len(run)}

	for _, i := range w.gated {
		red := !run[i].Passed()
		for rerun := 0; red && rerun < 2; rerun++ {
			red = random.Float64() >= world.Checks[i].Rate
			result.Calls++
		}

		if red {
			result.Verdict = cycle.Drift
			result.Reds = append(result.Reds, cycle.Red{Check: run[i].Check, Decisive: true})
		}
	}

	if passes(run) < w.least {
		result.Verdict = cycle.Structural
	}

	return result
}

func passes(run []cycle.Observation) float64 {
	count := 0.0
	for _, o := range run {
		if o.Passed() {
			count++
		}
	}

	return count
}
