package tuning

import (
	"math"

	"github.com/operator/operator/internal/cycle"
)

// abortChance returns the chance that noise alone makes one whole run end its
// cycle, as structural or as a system error.
func (n Noise) abortChance(rule cycle.Rule) float64 {
	return 1 - (1-n.massRed(rule.StructuralCases))*(1-n.tooManyErrors(rule.TransientErrors))
}

// massRed returns the chance that at least so many cases are red in one run.
func (n Noise) massRed(cases int) float64 { return n.atLeast(cases, group.rate) }

// tooManyErrors returns the chance that more cases than allowed error in one run.
func (n Noise) tooManyErrors(allowed int) float64 {
	return n.atLeast(allowed+1, func(group) float64 { return n.Errors })
}

// atLeast returns the chance that k or more cases are hit, each with the chance that rate gives its group.
func (n Noise) atLeast(k int, rate func(group) float64) float64 {
	if k > n.Size.Cases {
		return 0
	}

	// exactly[i] is the chance of i hits. Only the counts below k are needed.
	exactly := make([]float64, k)
	exactly[0] = 1
	for _, g := range n.groups {
		if p := rate(g); p > 0 && !g.isAggregate {
			exactly = addCases(exactly, g.cases, p)
		}
	}

	rest := 1.0
	for _, chance := range exactly {
		rest -= chance
	}

	return max(rest, 0)
}

// addCases returns the chances of 0, 1, 2… hits once more cases have joined,
// each hit with chance p. That is a convolution with a binomial distribution:
// two cases at one half turn [1, 0, 0] into [1/4, 1/2, 1/4].
func addCases(exactly []float64, cases int, p float64) []float64 {
	sum := make([]float64, len(exactly))

	// In a large suite the chance of no hits is too small for a float, so it is kept as a logarithm.
	logChance := float64(cases) * math.Log1p(-p)

	for hits := range min(cases+1, len(exactly)) {
		if chance := math.Exp(logChance); chance > 0 {
			for before := range len(exactly) - hits {
				sum[before+hits] += exactly[before] * chance
			}
		}

		logChance += math.Log(float64(cases-hits) / float64(hits+1) * p / (1 - p))
	}

	return sum
}
