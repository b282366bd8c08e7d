package tuning

import (
	"maps"
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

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
	cases       int
	red, green  float64
	isAggregate bool
}

func (g group) rate() float64 { return g.red / (g.red + g.green) }

// Assume returns the model of a suite whose cases are all alike and independent.
func Assume(size cycle.Size, rate, errors float64) Noise {
	return Noise{Size: size, Rate: rate, Errors: errors, groups: []group{{cases: size.Cases, red: rate * certain, green: (1 - rate) * certain}}}
}

// maxEvidence is how many of the latest cycles are used. Suites change.
const maxEvidence = 5000

// Estimate learns a suite's noise from its journal. It reports false when no cycle can serve.
func Estimate(j *cycle.Journal) (Noise, bool) {
	cycles := evidence(j)
	if len(cycles) == 0 {
		return Noise{}, false
	}
	n := Noise{Size: cycles[len(cycles)-1].entry.Size, Cycles: len(cycles)}
	reds, errored := map[string]int{}, 0
	for _, c := range cycles {
		errored += c.entry.Errored
		for id, trail := range c.trails {
			reds[id] += one(trail.Suspect())
		}
	}
	n.Errors = float64(errored) / float64(n.Cycles*n.Size.Cases)
	rateOf := n.fit(reds)
	n.fitCarry(cycles, rateOf)
	return n, true
}

// sample is what one cycle says about noise: the trail of each red case.
type sample struct {
	entry  *cycle.Entry
	trails map[string]cycle.Trail
}

// evidence returns the cycles that measured the suite, less the real
// regressions in them and less outages and mass failures, which are no noise.
func evidence(j *cycle.Journal) []sample {
	entries := slices.DeleteFunc(slices.Clone(j.Entries), func(e *cycle.Entry) bool {
		return e.Runs == 0 || e.Size.Cases == 0 || !e.Verdict.Judged() && e.Errored == 0
	})
	entries = entries[max(len(entries)-maxEvidence, 0):]
	wanted := j.Wanted()
	samples := make([]sample, len(entries))
	for i, e := range entries {
		samples[i] = sample{entry: e, trails: map[string]cycle.Trail{}}
		lasting := drifting(entries, i-1, i+1)
		for _, red := range e.Reds {
			regression := red.Decisive && (wanted[e.Key] == cycle.Yes || wanted[e.Key] != cycle.No && lasting[red.Case] && e.Verdict == cycle.Drift)
			if !regression && !samples[i].trails[red.Case].Suspect() {
				samples[i].trails[red.Case] = red.Trail
			}
		}
	}
	suspects := func(s sample) (n int) {
		for _, trail := range s.trails {
			n += one(trail.Suspect())
		}
		return n
	}
	errored := func(s sample) int { return s.entry.Errored }
	return withoutOutliers(withoutOutliers(samples, suspects), errored)
}

// drifting returns the cases behind a drift in the entries at the given positions.
func drifting(entries []*cycle.Entry, positions ...int) map[string]bool {
	cases := map[string]bool{}
	for _, i := range positions {
		if i >= 0 && i < len(entries) && entries[i].Verdict == cycle.Drift {
			for _, check := range cycle.DecisiveChecks(entries[i].Reds) {
				cases[check.Case] = true
			}
		}
	}
	return cases
}

// withoutOutliers drops the samples whose count is far beyond what chance
// gives around the median, or takes in most of the suite.
func withoutOutliers(samples []sample, count func(sample) int) []sample {
	if len(samples) == 0 {
		return nil
	}
	counts := make([]int, len(samples))
	for i, s := range samples {
		counts[i] = count(s)
	}
	slices.Sort(counts)
	median := float64(counts[(len(counts)-1)/2])
	return slices.DeleteFunc(samples, func(s sample) bool {
		return float64(count(s)) > median+5*math.Sqrt(median+1) || count(s) > max(s.entry.Size.Cases/2, 1)
	})
}

// fit gives each case its own rate, drawn toward the suite's mean as far as
// the spread between cases could be chance (empirical Bayes, by moments).
func (n *Noise) fit(reds map[string]int) func(id string) float64 {
	cycles := float64(n.Cycles)
	byCount, cases := map[int]int{}, 0
	for id, count := range reds {
		if id != "" {
			byCount[count]++
			cases, n.Reds = cases+1, n.Reds+count
		}
	}
	byCount[0] += max(n.Size.Cases-cases, 0)
	total := float64(max(n.Size.Cases, cases))
	// Half a red keeps a suite that has shown none from being called noiseless.
	n.Rate = (float64(n.Reds) + 0.5) / (total*cycles + 1)

	counts := slices.Sorted(maps.Keys(byCount))
	spread := -n.Rate * (1 - n.Rate) / cycles
	for _, count := range counts {
		spread += float64(byCount[count]) * math.Pow(float64(count)/cycles-n.Rate, 2) / total
	}
	weight := certain
	if spread > 0 {
		weight = max(n.Rate*(1-n.Rate)/spread-1, 1)
	}
	posterior := func(count int) group {
		return group{cases: byCount[count], red: weight*n.Rate + float64(count), green: weight*(1-n.Rate) + cycles - float64(count)}
	}
	for _, count := range counts {
		n.groups = append(n.groups, posterior(count))
	}
	aggregates := group{cases: 1, red: float64(reds[""]) + n.Rate, green: cycles - float64(reds[""]) + 1 - n.Rate, isAggregate: true}
	if n.Size.Aggregates {
		n.groups = append(n.groups, aggregates)
	}
	return func(id string) float64 {
		if id == "" {
			return aggregates.rate()
		}
		return posterior(reds[id]).rate()
	}
}

// fitCarry measures how much more often a red follows a red than the cases' own rates explain.
func (n *Noise) fitCarry(samples []sample, rateOf func(string) float64) {
	var repeated, expected float64
	for _, s := range samples {
		for id, trail := range s.trails {
			for i := 1; i < len(trail); i++ {
				if trail[i-1] == cycle.TrailRed && (trail[i] == cycle.TrailRed || trail[i] == cycle.TrailGreen) {
					n.Repeats++
					repeated += float64(one(trail[i] == cycle.TrailRed))
					expected += rateOf(id)
				}
			}
		}
	}
	// An excess within two standard deviations is chance.
	if repeated-expected > 2*math.Sqrt(expected) {
		n.Carry = (repeated - expected) / (float64(n.Repeats) - expected)
	}
}
