package tuning

import (
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// maxEvidence is how many of the latest cycles are used, since suites change.
const maxEvidence = 5000

// sample is what one cycle says about noise.
type sample struct {
	entry *cycle.Entry
	// trails has one for each red case. The aggregates count as one case, with no name.
	trails map[string]cycle.Trail
}

// suspects counts the cases whose first judged result was red.
func (s sample) suspects() int {
	count := 0
	for _, trail := range s.trails {
		if trail.Suspect() {
			count++
		}
	}

	return count
}

func (s sample) errored() int { return s.entry.Errored }

// evidence returns the cycles that measured the suite, less the real
// regressions in them, and less outages and mass failures, which are not noise.
func evidence(j *cycle.Journal) []sample {
	entries := slices.DeleteFunc(slices.Clone(j.Entries), measuredNothing)
	entries = entries[max(len(entries)-maxEvidence, 0):]
	wanted := j.Wanted()

	samples := make([]sample, len(entries))
	for i, e := range entries {
		samples[i] = newSample(e, wanted[e.Key], driftingBeside(entries, i))
	}

	samples = withoutOutliers(samples, sample.suspects)

	return withoutOutliers(samples, sample.errored)
}

func measuredNothing(e *cycle.Entry) bool {
	// Errored cases are noise too, so a cycle that they stopped still serves.
	brokeOff := !e.Verdict.Judged() && e.Errored == 0

	return e.Runs == 0 || e.Size.Cases == 0 || brokeOff
}

// newSample keeps one trail for each case that was red by chance: its first
// suspect's, if it has one. lasting holds the cases that drifted in a neighbouring cycle.
func newSample(e *cycle.Entry, wanted cycle.Wanted, lasting map[string]bool) sample {
	trails := map[string]cycle.Trail{}
	for _, red := range e.Reds {
		driftLasted := e.Verdict == cycle.Drift && lasting[red.Case]
		if !realRegression(red, wanted, driftLasted) && !trails[red.Case].Suspect() {
			trails[red.Case] = red.Trail
		}
	}

	return sample{entry: e, trails: trails}
}

// realRegression tells a regression from noise. Only a red on which the verdict rested can be one:
//
//	wanted to be woken?  also drift in the cycle before or after?  taken for
//	yes                  either                                    a regression
//	no                   either                                    noise
//	unsure, or unasked   yes                                       a regression
//	unsure, or unasked   no                                        noise
func realRegression(red cycle.Red, wanted cycle.Wanted, driftLasted bool) bool {
	if red.Result() != cycle.Fell || wanted == cycle.No {
		return false
	}

	return wanted == cycle.Yes || driftLasted
}

// driftingBeside returns the cases on which a drift rested in the entry before or after entry i.
func driftingBeside(entries []*cycle.Entry, i int) map[string]bool {
	cases := map[string]bool{}
	for _, beside := range []int{i - 1, i + 1} {
		if beside < 0 || beside >= len(entries) || entries[beside].Verdict != cycle.Drift {
			continue
		}

		for _, check := range cycle.DecisiveChecks(entries[beside].Reds) {
			cases[check.Case] = true
		}
	}

	return cases
}

// withoutOutliers drops the samples whose count is far beyond what chance gives
// around the median, or takes in most of the suite. With a median of 3, a count
// over 13 is dropped; in a suite of 10 cases, so is one over 5.
func withoutOutliers(samples []sample, count func(sample) int) []sample {
	if len(samples) == 0 {
		return nil
	}

	usual := float64(median(samples, count))
	mostByChance := usual + 5*math.Sqrt(usual+1)

	return slices.DeleteFunc(samples, func(s sample) bool {
		n := count(s)
		halfTheSuite := max(s.entry.Size.Cases/2, 1)

		return float64(n) > mostByChance || n > halfTheSuite
	})
}

func median(samples []sample, count func(sample) int) int {
	counts := make([]int, len(samples))
	for i, s := range samples {
		counts[i] = count(s)
	}
	slices.Sort(counts)

	return counts[(len(counts)-1)/2]
}
