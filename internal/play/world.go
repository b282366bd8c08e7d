// Package play runs the real stopping rule on a suite that is only imagined, to
// see what it would do. Its randomness is the caller's, and so is seeded.
package play

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Truth is how one check really behaves, which a calibration only estimates.
type Truth struct {
	cycle.Check
	// Rate is the chance that it passes.
	Rate float64
	// Scored says that it has scores too, which are normal and independent of its passes.
	Scored       bool
	Mean, Spread float64
}

// World is a suite whose true behaviour is known. The checks of a case fail
// together: one draw decides them all, each by its own rate.
type World struct {
	// Checks has those of each case next to each other.
	Checks []Truth
	// Errors is the chance that a case errors in a run.
	Errors float64
	// Step, unless it is 0, is what scores are rounded to.
	Step float64
	// Repeats, if more than 1, is how many samples a run takes of each check. Half of them repeat the first.
	Repeats int
}

// Size returns the suite's size, at one call a case.
func (w World) Size() cycle.Size {
	cases := slices.CompactFunc(slices.Clone(w.Checks), func(a, b Truth) bool { return a.Case == b.Case })

	return cycle.Size{Cases: len(cases), CallsPerCase: 1}
}

// Changed returns the world after a change to each of its checks.
func (w World) Changed(change func(*Truth)) World {
	w.Checks = slices.Clone(w.Checks)
	for i := range w.Checks {
		change(&w.Checks[i])
	}

	return w
}

// Measure makes one run, of the given cases, which are sorted, or else of all.
func (w World) Measure(asked []string, random *rand.Rand) cycle.Measurement {
	m := cycle.Measurement{Asked: asked}
	if asked == nil {
		m.Observations = make([]cycle.Observation, 0, len(w.Checks))
	}

	for rest := w.Checks; len(rest) > 0; {
		id := rest[0].Case
		n := 1
		for n < len(rest) && rest[n].Case == id {
			n++
		}

		if _, wanted := slices.BinarySearch(asked, id); wanted || asked == nil {
			m.Observations = w.call(m.Observations, rest[:n], random)
			m.Cost.Calls++
		}
		rest = rest[n:]
	}

	return m
}

// call adds the observations of one case's checks.
func (w World) call(observations []cycle.Observation, checks []Truth, random *rand.Rand) []cycle.Observation {
	errored := w.Errors > 0 && random.Float64() < w.Errors

	draws := make([]float64, max(w.Repeats, 1))
	for i := range draws {
		draws[i] = random.Float64()
		if i > 0 && random.IntN(2) == 0 {
			draws[i] = draws[0]
		}
	}

	for _, check := range checks {
		o := cycle.Observation{Check: check.Check}
		for _, draw := range draws {
			if !errored {
				o.Samples = append(o.Samples, cycle.Sample{Pass: draw < check.Rate, Score: w.score(check, random)})
			}
		}
		observations = append(observations, o)
	}

	return observations
}

func (w World) score(check Truth, random *rand.Rand) *float64 {
	if !check.Scored {
		return nil
	}

	score := check.Mean + check.Spread*random.NormFloat64()
	if w.Step > 0 {
		score = math.Round(score/w.Step) * w.Step
	}

	return &score
}
