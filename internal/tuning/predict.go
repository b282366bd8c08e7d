package tuning

import (
	"math"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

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

// fate is how a suspect fares under a rule.
type fate struct {
	// drifts is its chance of reaching min_reds, and open[t] that of needing re-run t+1.
	drifts float64
	open   []float64
	// atStake is the mean number of its runs in which an error would leave it unsettled.
	atStake float64
}

// follow works out a suspect's fate exactly, over every sequence of reds and greens.
func (n Noise) follow(g group, rule cycle.Rule) fate {
	need, spare := rule.RedsForDrift(), rule.Runs()-rule.RedsForDrift()
	if need == 1 {
		return fate{drifts: 1}
	}
	var f fate
	// chance[reds] is that of being unsettled with so many reds, after a green and after a red.
	chance := make([][2]float64, need)
	chance[1][1] = 1
	for runs := 1; runs < rule.Runs(); runs++ {
		next, open := make([][2]float64, need), 0.0
		for reds := range chance {
			for last, p := range chance[reds] {
				carry := n.Carry * float64(last)
				red := carry + (1-carry)*(g.red+float64(reds))/(g.red+g.green+float64(runs))
				open += p
				if reds+1 == need {
					f.drifts += p * red
				} else {
					next[reds+1][1] += p * red
				}
				if runs-reds < spare {
					next[reds][0] += p * (1 - red)
				}
			}
		}
		chance, f.open = next, append(f.open, open)
		if runs == rule.MaxReruns {
			f.atStake = open * float64(rule.MaxReruns)
		}
	}
	return f
}

// atLeast returns the chance that k or more cases are hit, each with the chance that rate gives its group.
func (n Noise) atLeast(k int, rate func(group) float64) float64 {
	if k > n.Size.Cases {
		return 0
	}
	below := make([]float64, k)
	below[0] = 1
	for _, g := range n.groups {
		if p := rate(g); !g.isAggregate && p > 0 {
			below = addBinomial(below, g.cases, p)
		}
	}
	tail := 1.0
	for _, p := range below {
		tail -= p
	}
	return max(tail, 0)
}

// addBinomial convolves the start of a distribution with a binomial one.
func addBinomial(dist []float64, trials int, p float64) []float64 {
	sum := make([]float64, len(dist))
	logChance := float64(trials) * math.Log1p(-p)
	for hits := 0; hits <= trials && hits < len(dist); hits++ {
		chance := math.Exp(logChance)
		for i := 0; i+hits < len(dist) && chance > 0; i++ {
			sum[i+hits] += dist[i] * chance
		}
		logChance += math.Log(float64(trials-hits) / float64(hits+1) * p / (1 - p))
	}
	return sum
}

// massRed and tooManyErrors are the chances that one whole run is structural, or a system error, by chance.
func (n Noise) massRed(cases int) float64 { return n.atLeast(cases, group.rate) }

func (n Noise) tooManyErrors(allowed int) float64 {
	return n.atLeast(allowed+1, func(group) float64 { return n.Errors })
}

// Predict returns what a rule implies.
func (n Noise) Predict(rule cycle.Rule) Prediction {
	return n.predict(rule, 1-(1-n.massRed(rule.StructuralCases))*(1-n.tooManyErrors(rule.TransientErrors)))
}

// predict is Predict, given the chance that one whole run ends a cycle by itself.
func (n Noise) predict(rule cycle.Rule, ends float64) Prediction {
	// noWhole[t] is the chance that re-run t+1 of the whole suite is not needed.
	noWhole := make([]float64, rule.MaxReruns)
	for t := range noWhole {
		noWhole[t] = 1
	}
	noDrift, narrowed := 1.0, 0.0
	for _, g := range n.groups {
		f, cases := n.follow(g, rule), float64(g.cases)
		noDrift *= math.Pow(1-g.rate()*min(f.drifts+f.atStake*n.Errors, 1), cases)
		for t, open := range f.open {
			if rule.Narrowed() && !g.isAggregate {
				narrowed += cases * g.rate() * open / float64(n.Size.Cases)
			} else {
				noWhole[t] *= math.Pow(1-g.rate()*open, cases)
			}
		}
	}
	if rule.TransientErrors > 0 && rule.MaxReruns > 0 {
		if rule.Narrowed() && !n.Size.Aggregates {
			narrowed += n.Errors
		} else {
			noWhole[0] *= math.Pow(1-n.Errors, float64(n.Size.Cases))
		}
	}
	// ended is the chance that some whole run has ended the cycle.
	ended, suites := ends, 1+narrowed*(1-ends)
	for t, none := range noWhole {
		made := max(1-none-ends*float64(one(t == 0)), 0) * math.Pow(1-ends, float64(t))
		ended, suites = ended+made*ends, suites+made
	}
	return Prediction{
		Rule: rule, FalseWakes: 100 * (1 - (1-min(ended, 1))*noDrift), Suites: suites, WorstCase: triage.WorstCase(rule, n.Size),
		Always: n.notice(1, rule), Half: n.notice(0.5, rule), Quarter: n.notice(0.25, rule),
	}
}

// never stands for a wait too long to matter, where JSON has no infinity.
const never = 1e6

func (n Noise) notice(rate float64, rule cycle.Rule) float64 {
	if rule.StructuralCases == 1 {
		return 1 / rate
	}
	return min(1/(rate*n.follow(group{red: rate * certain, green: (1 - rate) * certain}, rule).drifts), never)
}
