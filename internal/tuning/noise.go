package tuning

import "github.com/operator/operator/internal/cycle"

// What is assumed of a suite that has no journal.
const (
	UsualNoise  = 0.01
	UsualErrors = 0.001
)

// MaxCases is the largest suite that can be assumed.
const MaxCases = 1_000_000

// certain is a weight of evidence so large that no run changes the estimate.
const certain = 1e9

// Noise is a model of how a suite goes red when nothing is wrong.
type Noise struct {
	Size cycle.Size `json:"size"`
	// Rate is the mean chance that a case is red in a run.
	Rate float64 `json:"rate"`
	// Carry is the chance that a red simply repeats in the next run of its cycle.
	Carry float64 `json:"carry"`
	// Errors is the chance that a case errors in a run.
	Errors float64 `json:"errors"`

	// The evidence: cycles used, first-run reds in them, and re-runs that followed a red.
	Cycles  int `json:"cycles"`
	Reds    int `json:"reds"`
	Repeats int `json:"reruns_after_red"`

	groups []group
}

// group is some cases whose chance of a red has the same Beta distribution.
type group struct {
	cases int
	// red and green are the distribution's weights. They read as runs seen: 1 and
	// 99 is a rate of 1% that a few more runs could move, and 100 and 9,900 is a firm one.
	red   float64
	green float64
	// isAggregate marks the one group that stands for the run-wide checks.
	isAggregate bool
}

// groupWithRate returns a group whose rate is known for certain.
func groupWithRate(cases int, rate float64) group {
	return group{cases: cases, red: rate * certain, green: (1 - rate) * certain}
}

func (g group) rate() float64 { return g.red / (g.red + g.green) }

// Assume returns the model of a suite whose cases are all alike and independent.
func Assume(size cycle.Size, rate, errors float64) Noise {
	return Noise{
		Size:   size,
		Rate:   rate,
		Errors: errors,
		groups: []group{groupWithRate(size.Cases, rate)},
	}
}
