package tuning

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// Prediction is what a setting did when it was played.
type Prediction struct {
	Setting
	// Cycles counts the healthy cycles, and Wakes those of them that escalated.
	Cycles int `json:"healthy_cycles_played"`
	Wakes  int `json:"false_wakes"`
	// FalseWakes is in 100 healthy cycles. Longer play would very likely give from Low to High.
	FalseWakes float64 `json:"false_wakes_per_100"`
	Low        float64 `json:"false_wakes_low"`
	High       float64 `json:"false_wakes_high"`

	// Suites is the mean cost of a healthy cycle in whole runs, and Calls is the same in calls.
	Suites    float64 `json:"calls_in_suites"`
	Calls     float64 `json:"calls"`
	WorstCase int     `json:"worst_case_calls"`
	// Errors is the chance that was given to a case of erroring in a run.
	Errors float64 `json:"errors"`

	Notices []Notice `json:"cycles_to_notice"`
}

// Notice is how soon one fault was noticed.
type Notice struct {
	Fault  Fault `json:"fault"`
	Trials int   `json:"trials"`
	// Missed counts the trials in which it was not noticed within [Horizon] cycles. Each counts as one more than that.
	Missed int `json:"missed"`
	// Cycles is the mean wait, and Doubt its standard error.
	Cycles float64 `json:"cycles"`
	Doubt  float64 `json:"standard_error"`
}

// addHealthy sums up the healthy cycles.
func (p *Prediction) addHealthy(lives []life, size cycle.Size) {
	for _, l := range lives {
		p.Cycles += l.cycles
		p.Wakes += l.wakes
		p.Suites += l.suites
	}

	p.Suites /= float64(p.Cycles)
	p.Calls = p.Suites * float64(size.Calls())

	rate := float64(p.Wakes) / float64(p.Cycles)
	low, high := wilson(rate, float64(p.Cycles)/p.clustering(lives, rate))
	p.FalseWakes = 100 * rate
	p.Low = 100 * low
	p.High = 100 * high
}

// clustering returns how many cycles it takes to say as much as one independent
// cycle would. A world with an unlucky calibration wakes people again and again.
func (p Prediction) clustering(lives []life, rate float64) float64 {
	var seen, ifIndependent float64
	for _, l := range lives {
		expected := rate * float64(l.cycles)
		seen += math.Pow(float64(l.wakes)-expected, 2)
		ifIndependent += expected * (1 - rate)
	}

	// Such worlds are rare enough to be missed, so one is imagined that woke in a fifth of its cycles.
	if p.Rule.Calibrated() {
		unlucky := float64(lives[0].cycles) / 5
		seen += unlucky * unlucky
		ifIndependent += unlucky
	}

	if ifIndependent == 0 {
		return 1
	}

	return max(seen/ifIndependent, 1)
}

// wilson returns Wilson's 95% interval for a rate that was seen in n trials.
func wilson(rate, n float64) (low, high float64) {
	const z = 1.96

	centre := rate + z*z/(2*n)
	reach := z * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	shrink := 1 + z*z/n

	return max((centre-reach)/shrink, 0), min((centre+reach)/shrink, 1)
}

func newNotice(fault Fault, waits []int) Notice {
	notice := Notice{Fault: fault, Trials: len(waits)}
	n := float64(len(waits))

	total := 0
	for _, wait := range waits {
		total += wait
		if wait > Horizon {
			notice.Missed++
		}
	}
	notice.Cycles = float64(total) / n

	// A few trials often agree by luck, so one more is imagined that is out by the whole mean.
	squares := notice.Cycles * notice.Cycles
	for _, wait := range waits {
		squares += math.Pow(float64(wait)-notice.Cycles, 2)
	}
	notice.Doubt = math.Sqrt(squares) / n

	return notice
}

// TooNoisy reports whether it clearly woke people several times as often as its rule declares.
func (p Prediction) TooNoisy() bool {
	const several = 3

	return p.Rule.Calibrated() && p.Low > several*p.Rule.FalseWakes
}
