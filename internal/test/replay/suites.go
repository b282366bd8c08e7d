// Package replay plays stopping rules on noise that was recorded from real models.
// testdata/noise/README.md credits the suites, and docs/performance.md defines each figure.
package replay

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/test/testbed"
)

// Suite is one model's repeated runs of one suite, as counts.
type Suite struct {
	Name string `json:"-"`
	// Rows each have passes and trials, then the worse model's if there was one, and last how many cases scored so.
	Rows       [][]int   `json:"cases"`
	Prior      []float64 `json:"prior"`
	PriorAfter []float64 `json:"prior_after"`
}

// Suites returns the recorded suites, in the order of their names.
func Suites() ([]Suite, error) {
	data, err := os.ReadFile(testbed.Path("testdata", "noise", "suites.json"))
	if err != nil {
		return nil, err
	}

	var byName map[string]Suite
	if err := jsonio.Unmarshal(data, &byName); err != nil {
		return nil, err
	}

	var suites []Suite
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		suite := byName[name]
		suite.Name = name
		suites = append(suites, suite)
	}

	return suites, nil
}

// Cases counts the suite's cases.
func (s Suite) Cases() int {
	count := 0
	for _, row := range s.Rows {
		count += row[len(row)-1]
	}

	return count
}

// World draws each case's true rate from what its counts allow.
func (s Suite) World(random *rand.Rand) play.World { return s.draw(s.Prior, 0, random) }

// Worse draws the same cases under the worse model.
func (s Suite) Worse(random *rand.Rand) play.World { return s.draw(s.PriorAfter, 2, random) }

func (s Suite) draw(prior []float64, column int, random *rand.Rand) play.World {
	var world play.World
	for _, row := range s.Rows {
		passes := float64(row[column])
		fails := float64(row[column+1]) - passes
		rates := distuv.Beta{Alpha: prior[0] + passes, Beta: prior[1] + fails, Src: random}

		for range row[len(row)-1] {
			world.Checks = append(world.Checks, play.Truth{Check: Check(len(world.Checks)), Rate: rates.Rand()})
		}
	}

	return world
}

// Check returns the check of case i. The names sort as the numbers do.
func Check(i int) cycle.Check {
	return cycle.Check{Case: fmt.Sprintf("case-%06d", i), Assertion: "rubric"}
}

// Graded returns a suite whose cases always pass, with scores of the given spread that are rounded to step.
func Graded(cases int, spread, step float64, random *rand.Rand) play.World {
	world := play.World{Step: step}
	for i := range cases {
		truth := play.Truth{Check: Check(i), Rate: 1, Scored: true, Mean: 0.6 + 0.3*random.Float64(), Spread: spread}
		world.Checks = append(world.Checks, truth)
	}

	return world
}

// FourChecks returns a world in which each case has its check four times, under four names.
func FourChecks(world play.World) play.World {
	var checks []play.Truth
	for _, c := range world.Checks {
		for _, name := range []string{"a", "b", "c", "d"} {
			c.Assertion = name
			checks = append(checks, c)
		}
	}
	world.Checks = checks

	return world
}

// UnevenNight returns the world on one night, on which every case's odds of passing
// are multiplied by the same number. Two nights in three, that is from 0.74 to 1.35.
func UnevenNight(world play.World, random *rand.Rand) play.World {
	factor := math.Exp(0.3 * random.NormFloat64())

	return world.Changed(func(c *play.Truth) { c.Rate = factor * c.Rate / (factor*c.Rate + 1 - c.Rate) })
}
