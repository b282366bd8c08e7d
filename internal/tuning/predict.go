package tuning

import (
	"math"
	"slices"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// never stands for a wait too long to matter, because JSON has no infinity.
const never = 1e6

// Prediction is what a stopping rule implies for a suite with a given noise.
type Prediction struct {
	Rule cycle.Rule `json:"rule"`
	// FalseWakes is in 100 cycles in which nothing is wrong.
	FalseWakes float64 `json:"false_wakes_per_100"`
	// Suites is the mean cost of such a cycle, in whole runs of the suite.
	Suites    float64 `json:"calls_in_suites"`
	WorstCase int     `json:"worst_case_calls"`
	// The mean number of cycles until a case that is red always, half or a quarter of the time is called drift.
	Always  float64 `json:"cycles_to_notice_always"`
	Half    float64 `json:"cycles_to_notice_half"`
	Quarter float64 `json:"cycles_to_notice_quarter"`
}

// Predict returns what a rule implies.
//
// Noise wakes somebody in two ways. A run of the whole suite may have so many
// reds or errors that it aborts the cycle, or one case may stay red for long
// enough to be called drift. Take 50 cases, each red in 1% of runs, with two
// re-runs and a structural threshold of 2. About 9 runs in 100 have two reds and
// abort, while only 50 × 0.01³, or 0.005 cycles in 100, have a case red three times.
func (n Noise) Predict(rule cycle.Rule) Prediction {
	return n.predict(rule, n.abortChance(rule))
}

// predict is Predict, given the rule's abort chance, which is slow to work out and is shared by many rules.
func (n Noise) predict(rule cycle.Rule, abort float64) Prediction {
	outlook := n.outlookUnder(rule)
	aborted, suites := outlook.wholeCycle(abort)
	quiet := (1 - min(aborted, 1)) * outlook.noDrift

	return Prediction{
		Rule:       rule,
		FalseWakes: 100 * (1 - quiet),
		Suites:     suites,
		WorstCase:  triage.WorstCase(rule, n.Size),
		Always:     n.cyclesToNotice(1, rule),
		Half:       n.cyclesToNotice(0.5, rule),
		Quarter:    n.cyclesToNotice(0.25, rule),
	}
}

// outlook is what the re-runs of a healthy cycle come to, as long as no run aborts it.
type outlook struct {
	// noDrift is the chance that no suspect wakes anybody.
	noDrift float64
	// narrowedSuites is the mean cost of the narrowed re-runs, in whole runs of the suite.
	narrowedSuites float64
	// noWholeRerun[i] is the chance that re-run i+1 need not run the whole suite.
	noWholeRerun []float64
}

func (n Noise) outlookUnder(rule cycle.Rule) outlook {
	o := outlook{noDrift: 1, noWholeRerun: slices.Repeat([]float64{1}, rule.MaxReruns)}
	for _, g := range n.groups {
		o.addSuspects(n, g, rule)
	}

	if rule.TransientErrors > 0 && rule.MaxReruns > 0 {
		o.addErrors(n, rule)
	}

	return o
}

// addSuspects takes in the re-runs and the wakes that one group's reds lead to.
func (o *outlook) addSuspects(n Noise, g group, rule cycle.Rule) {
	f := n.follow(g, rule)
	cases := float64(g.cases)

	wakes := min(f.drifts+f.runsAtStake*n.Errors, 1)
	o.noDrift *= math.Pow(1-g.rate()*wakes, cases)

	// An aggregate can be measured again only by running every case.
	narrowed := rule.Narrowed() && !g.isAggregate
	for i, needed := range f.needsRerun {
		if narrowed {
			o.narrowedSuites += cases * g.rate() * needed / float64(n.Size.Cases)
		} else {
			o.noWholeRerun[i] *= math.Pow(1-g.rate()*needed, cases)
		}
	}
}

// addErrors takes in the first re-run's second try at the cases that errored.
func (o *outlook) addErrors(n Noise, rule cycle.Rule) {
	if rule.Narrowed() && !n.Size.Aggregates {
		o.narrowedSuites += n.Errors
	} else {
		o.noWholeRerun[0] *= math.Pow(1-n.Errors, float64(n.Size.Cases))
	}
}

// wholeCycle returns the chance that some run aborts the cycle, and the cycle's
// mean cost in suites, given the chance that any one whole run aborts it.
func (o outlook) wholeCycle(abort float64) (aborted, suites float64) {
	aborted = abort
	suites = 1 + o.narrowedSuites*(1-abort)

	for i, notNeeded := range o.noWholeRerun {
		needed := 1 - notNeeded
		if i == 0 {
			// A first run that aborts has suspects too, but they are not re-run.
			needed -= abort
		}

		made := max(needed, 0) * math.Pow(1-abort, float64(i))
		aborted += made * abort
		suites += made
	}

	return aborted, suites
}

// cyclesToNotice returns the mean wait until a case that is red at the given
// rate wakes somebody. If it takes three reds in three runs, a case that is red
// half of the time is noticed once in 8 cycles.
func (n Noise) cyclesToNotice(rate float64, rule cycle.Rule) float64 {
	if rule.StructuralCases == 1 {
		return 1 / rate
	}

	drifts := n.follow(groupWithRate(1, rate), rule).drifts

	return min(1/(rate*drifts), never)
}
