// Package simulate makes long journals of the fixed rule, for the tests and the benchmark.
package simulate

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/triage"
)

// Suite is a suite with one check a case.
type Suite struct {
	Cases int
	// Noise is the mean chance of a red.
	Noise float64
	// Uneven gives 80% of the noise to a tenth of the cases.
	Uneven bool
	// Carry is the chance that a red repeats in the next run.
	Carry float64
}

// Size returns the suite's size.
func (s Suite) Size() cycle.Size { return cycle.Size{Cases: s.Cases, CallsPerCase: 1} }

const casePrefix = "case-"

// Check returns the check of case i.
func Check(i int) cycle.Check {
	return cycle.Check{Case: casePrefix + strconv.Itoa(i), Assertion: "rubric"}
}

// caseNumber returns the i of a case that [Check] named.
func caseNumber(name string) int {
	i, _ := strconv.Atoi(strings.TrimPrefix(name, casePrefix))

	return i
}

// Cycle plays one cycle under a rule.
func (s Suite) Cycle(rule cycle.Rule, random *rand.Rand) (*cycle.Cycle, cycle.Classification) {
	c := &cycle.Cycle{Rule: rule, Size: s.Size()}
	t := triage.NewFixed(rule)

	var wasRed map[int]bool
	for !t.Settled() {
		r := run{suite: s, random: random, wasRed: wasRed, isRed: map[int]bool{}}
		reading := r.play(t.Next())
		t.Observe(*reading)

		c.Runs = append(c.Runs, cycle.Run{Reading: reading})
		c.Budget.Spent += reading.Cost.Calls
		wasRed = r.isRed
	}

	return c, t.Classification()
}

// redChance returns the chance that case i is red, when it was not in the run before.
func (s *Suite) redChance(i int) float64 {
	switch {
	case !s.Uneven:
		return s.Noise
	case i < s.Cases/10:
		return s.Noise * 0.8 / 0.1
	default:
		return s.Noise * 0.2 / 0.9
	}
}

// run is one run of a suite.
type run struct {
	suite  Suite
	random *rand.Rand
	// wasRed has the red cases of the run before, and isRed those of this one.
	wasRed map[int]bool
	isRed  map[int]bool
}

// play calls the cases that were asked for, or every case if none was.
func (r *run) play(asked []string) *cycle.Reading {
	reading := &cycle.Reading{Asked: asked}

	if len(asked) == 0 {
		for i := range r.suite.Cases {
			r.call(i, reading)
		}
	}
	for _, name := range asked {
		r.call(caseNumber(name), reading)
	}

	return reading
}

// call adds the result of case i to the reading.
func (r *run) call(i int, reading *cycle.Reading) {
	reading.Cost.Calls++

	chance := r.suite.redChance(i)
	if len(r.wasRed) > 0 && r.wasRed[i] {
		chance += r.suite.Carry * (1 - chance)
	}

	if r.random.Float64() < chance {
		reading.Moves = append(reading.Moves, r.move(i))
		r.isRed[i] = true
	}
}

// move returns a fall of case i from 0.9 to a score of at most 0.7.
func (r *run) move(i int) cycle.Move {
	score := math.Round(700*r.random.Float64()) / 1000

	return cycle.Move{Check: Check(i), Kind: cycle.Regressed, Before: new(0.9), After: &score}
}
