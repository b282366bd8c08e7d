package simulate

import (
	"math/rand/v2"
	"slices"

	"github.com/operator/operator/internal/cycle"
)

// Result is what a rule did.
type Result struct {
	// FalseWakes is how many of 100 cycles woke somebody with nothing wrong.
	FalseWakes float64
	// Suites is the mean calls of a cycle, counted in whole suites.
	Suites float64
	// Notice is the mean number of cycles that it took to notice a case that is red half of the time.
	Notice float64
}

// Measure plays cycles with nothing wrong, then a tenth as many with one case red half of the time.
func (s Suite) Measure(rule cycle.Rule, cycles int, seed uint64) Result {
	random := rand.New(rand.NewPCG(seed, 1))

	var wakes, calls float64
	for range cycles {
		c, class := s.Cycle(rule, random)
		calls += float64(c.Budget.Spent)
		if class.Verdict.Escalates() {
			wakes++
		}
	}

	return Result{
		FalseWakes: 100 * wakes / float64(cycles),
		Suites:     calls / float64(cycles*s.Cases),
		Notice:     s.cyclesToNotice(rule, cycles/10, random),
	}
}

func (s Suite) cyclesToNotice(rule cycle.Rule, cycles int, random *rand.Rand) float64 {
	s.Sick = 0.5
	sick := Check(s.Cases - 1)

	var noticed float64
	for range cycles {
		_, class := s.Cycle(rule, random)
		if class.Verdict.Regression() && slices.Contains(cycle.DecisiveChecks(class.Reds), sick) {
			noticed++
		}
	}

	return float64(cycles) / noticed
}
