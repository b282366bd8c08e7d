// Package simulate drives the product's own triage over seeded, made-up
// suites, for the tests and the benchmark.
package simulate

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/triage"
)

// Suite is a suite with one check a case.
type Suite struct {
	Cases int
	// Noise is the mean chance of a red. With Uneven, a tenth of the cases carry 80% of it.
	Noise  float64
	Uneven bool
	// Carry is the chance that a red repeats in the next run, and Errors that of a call failing.
	Carry, Errors float64
	// Sick is the chance that the last case is red, when something is really wrong with it.
	Sick float64
}

// Size returns the suite's size.
func (s Suite) Size() cycle.Size { return cycle.Size{Cases: s.Cases, CallsPerCase: 1} }

func (s Suite) rate(i int) float64 {
	switch {
	case s.Sick > 0 && i == s.Cases-1:
		return s.Sick
	case !s.Uneven:
		return s.Noise
	case i < s.Cases/10:
		return s.Noise * 0.8 / 0.1
	}
	return s.Noise * 0.2 / 0.9
}

// Cycle plays one cycle under a rule.
func (s Suite) Cycle(rule cycle.Rule, random *rand.Rand) (*cycle.Cycle, cycle.Classification) {
	c := &cycle.Cycle{Rule: rule, Size: s.Size()}
	t, wasRed := triage.New(rule), map[int]bool{}
	for !t.Settled() {
		r := &cycle.Reading{Asked: t.Next()}
		isRed := map[int]bool{}
		call := func(i int) {
			r.Cost.Calls++
			chance := s.rate(i)
			if len(wasRed) > 0 && wasRed[i] {
				chance += s.Carry * (1 - chance)
			}
			kind := cycle.Regressed
			switch draw := random.Float64(); {
			case draw >= 1-s.Errors:
				kind = cycle.Errored
			case draw < chance*(1-s.Errors):
				isRed[i] = true
			default:
				return
			}
			r.Moves = append(r.Moves, cycle.Move{Check: Check(i), Kind: kind, Before: new(0.9), After: new(math.Round(700*random.Float64()) / 1000)})
		}
		for _, id := range r.Asked {
			i, _ := strconv.Atoi(id[len(prefix):])
			call(i)
		}
		for i := 0; i < s.Cases && len(r.Asked) == 0; i++ {
			call(i)
		}
		t.Observe(*r)
		c.Runs, c.Budget.Spent, wasRed = append(c.Runs, cycle.Run{Reading: r}), c.Budget.Spent+r.Cost.Calls, isRed
	}
	return c, t.Classification()
}

const prefix = "case-"

// Check returns the check of case i.
func Check(i int) cycle.Check {
	return cycle.Check{Case: prefix + strconv.Itoa(i), Assertion: "rubric"}
}

// Result is what a rule did.
type Result struct {
	// FalseWakes is in 100 cycles, Suites the calls a cycle, and Notice the cycles to notice a half-red case.
	FalseWakes, Suites, Notice float64
}

// Measure plays cycles with nothing wrong, then a tenth as many with one case red half of the time.
func (s Suite) Measure(rule cycle.Rule, cycles int, seed uint64) Result {
	random := rand.New(rand.NewPCG(seed, 1))
	var wakes, calls, noticed float64
	for range cycles {
		c, class := s.Cycle(rule, random)
		if calls += float64(c.Budget.Spent); class.Verdict.Escalates() {
			wakes++
		}
	}
	s.Sick = 0.5
	for range cycles / 10 {
		_, class := s.Cycle(rule, random)
		for _, check := range cycle.DecisiveChecks(class.Reds) {
			if check == Check(s.Cases-1) && class.Verdict.Regression() {
				noticed++
			}
		}
	}
	return Result{100 * wakes / float64(cycles), calls / float64(cycles*s.Cases), float64(cycles/10) / noticed}
}

// Journal plays hourly cycles and decides each under the policy.
func (s Suite) Journal(rule cycle.Rule, p cycle.Policy, cycles int, seed uint64) *cycle.Journal {
	random, j := rand.New(rand.NewPCG(seed, 2)), &cycle.Journal{}
	evaluator, at := policy.NewEvaluator(p, j, 0), time.Date(2017, time.January, 1, 0, 0, 0, 0, time.UTC)
	for range cycles {
		at = at.Add(time.Hour)
		c, class := s.Cycle(rule, random)
		c.Key, c.BaselineKey = at.Format("2006-01-02T15-04-05-000000-00-00-1feb16e3091a4c7c"), "2017-01-01T00-00-00-000000-00-00-1feb16e3091a4c7c"
		c.Probe = &cycle.Probe{Wall: cycle.Intact}
		j.Entries = append(j.Entries, cycle.NewEntry(c, class, cycle.Decision{Ruling: evaluator.Evaluate(class, at), At: at, Policy: p, Facts: cycle.Pairs(class.Reds)}))
		evaluator.Advance()
	}
	return j
}
