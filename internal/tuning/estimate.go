package tuning

import (
	"maps"
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// aggregates is the case under which the run-wide checks are counted.
const aggregates = ""

// Estimate learns a suite's noise from its journal. It reports false when no cycle can serve.
func Estimate(j *cycle.Journal) (Noise, bool) {
	samples := evidence(j)
	if len(samples) == 0 {
		return Noise{}, false
	}

	size := samples[len(samples)-1].entry.Size
	rates := fitRates(samples, size)
	repeats := countRepeats(samples, rates)

	return Noise{
		Size:    size,
		Rate:    rates.mean,
		Carry:   repeats.carry(),
		Errors:  errorRate(samples, size),
		Cycles:  len(samples),
		Reds:    rates.reds,
		Repeats: repeats.reruns,
		groups:  rates.groups(size),
	}, true
}

func errorRate(samples []sample, size cycle.Size) float64 {
	errored := 0
	for _, s := range samples {
		errored += s.errored()
	}

	return float64(errored) / float64(len(samples)*size.Cases)
}

// caseRates gives each case its own chance of a red, drawn toward the suite's
// mean as far as the spread between cases could be chance (empirical Bayes, by moments).
//
// If 50 cases show 50 reds in 100 cycles, about one each, all get the mean of
// 1%. If one case shows all 50, it gets nearly 50% and the others nearly 0.
type caseRates struct {
	cycles float64
	// redsOf counts the cycles in which each case was a suspect.
	redsOf map[string]int
	// casesWith counts the cases that have each number of reds. It and reds leave out the aggregates.
	casesWith map[int]int
	reds      int

	mean float64
	// meanWeight is how many cycles of a case's own evidence the mean is worth.
	meanWeight float64
}

func fitRates(samples []sample, size cycle.Size) caseRates {
	r := caseRates{cycles: float64(len(samples)), redsOf: countSuspects(samples), casesWith: map[int]int{}}

	seen := 0
	for id, reds := range r.redsOf {
		if id != aggregates {
			seen++
			r.casesWith[reds]++
			r.reds += reds
		}
	}

	// The journal may name more cases than the suite has now.
	cases := max(size.Cases, seen)
	r.casesWith[0] += cases - seen

	// Half a red keeps a suite that has shown none from being called noiseless.
	r.mean = (float64(r.reds) + 0.5) / (float64(cases)*r.cycles + 1)
	r.meanWeight = r.weighMean(cases)

	return r
}

func countSuspects(samples []sample) map[string]int {
	redsOf := map[string]int{}
	for _, s := range samples {
		for id, trail := range s.trails {
			if trail.Suspect() {
				redsOf[id]++
			}
		}
	}

	return redsOf
}

// weighMean trusts the mean less, the more the cases differ beyond what chance explains.
func (r caseRates) weighMean(cases int) float64 {
	varianceOfOneRun := r.mean * (1 - r.mean)

	excess := -varianceOfOneRun / r.cycles
	for _, reds := range slices.Sorted(maps.Keys(r.casesWith)) {
		deviation := float64(reds)/r.cycles - r.mean
		excess += float64(r.casesWith[reds]) * (deviation * deviation) / float64(cases)
	}

	if excess <= 0 {
		return certain
	}

	return max(varianceOfOneRun/excess-1, 1)
}

// groups returns a group for each number of reds, and one for the aggregates if the suite has any.
func (r caseRates) groups(size cycle.Size) []group {
	var groups []group
	for _, reds := range slices.Sorted(maps.Keys(r.casesWith)) {
		groups = append(groups, r.groupWith(reds))
	}

	if size.Aggregates {
		groups = append(groups, r.aggregateGroup())
	}

	return groups
}

func (r caseRates) groupWith(reds int) group {
	return group{
		cases: r.casesWith[reds],
		red:   r.meanWeight*r.mean + float64(reds),
		green: r.meanWeight*(1-r.mean) + r.cycles - float64(reds),
	}
}

// aggregateGroup gives the mean the weight of one cycle, since an aggregate is not like a case.
func (r caseRates) aggregateGroup() group {
	reds := float64(r.redsOf[aggregates])

	return group{
		cases:       1,
		red:         reds + r.mean,
		green:       r.cycles - reds + 1 - r.mean,
		isAggregate: true,
	}
}

func (r caseRates) of(id string) float64 {
	if id == aggregates {
		return r.aggregateGroup().rate()
	}

	return r.groupWith(r.redsOf[id]).rate()
}

// repeats is what came of the judged re-runs that followed a red.
type repeats struct {
	reruns int
	// red counts those that were red again, and expected is how many the cases' own rates explain.
	red      float64
	expected float64
}

func countRepeats(samples []sample, rates caseRates) repeats {
	var r repeats
	for _, s := range samples {
		for id, trail := range s.trails {
			r.add(trail, rates.of(id))
		}
	}

	return r
}

// add counts one trail. "RRGE" has two judged re-runs after a red, of which one is red.
func (r *repeats) add(trail cycle.Trail, rate float64) {
	for i := 1; i < len(trail); i++ {
		judged := trail[i] == cycle.TrailRed || trail[i] == cycle.TrailGreen
		if trail[i-1] != cycle.TrailRed || !judged {
			continue
		}

		r.reruns++
		r.expected += rate
		if trail[i] == cycle.TrailRed {
			r.red++
		}
	}
}

// carry returns how much more often a red follows a red than the cases' own
// rates explain. An excess within two standard deviations is put down to chance.
func (r repeats) carry() float64 {
	excess := r.red - r.expected
	if excess <= 2*math.Sqrt(r.expected) {
		return 0
	}

	return excess / (float64(r.reruns) - r.expected)
}
