//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/test/replay"
)

// graded plays the calibrated rule on scores with a spread of 0.04, and on a slow decline.
func graded() {
	header("Scores", "Rounded to", "False wakes in 100", "All fall by 0.05: missed", "One falls by 0.3: missed")

	for _, cases := range []int{20, 200} {
		for _, step := range []float64{0.01, 0.05, 0.1} {
			gradedRow(cases, step)
		}
	}

	header("Suite", "A decline of 0.2 points a night: first wake", "Wakes in nights 181 to 200")
	for _, suite := range must(replay.Suites()) {
		declineRow(suite)
	}
}

func gradedRow(cases int, step float64) {
	world := func(random *rand.Rand) play.World { return replay.Graded(cases, 0.04, step, random) }
	worlds := int(brief) / cases

	missed := func(change func(*play.Truth)) string {
		misses := replay.InEachWorld(worlds, replaySeed, func(random *rand.Rand) bool {
			w := world(random)
			watch, _ := narrowed(w, random)

			return !watch.Cycle(w.Changed(change), random).Verdict.Escalates()
		})

		return atMost(10, "%.0f%%", 100*share(misses))
	}
	oneFalls := func(c *play.Truth) {
		if c.Check == replay.Check(0) {
			c.Mean -= 0.3
		}
	}

	quiet := replay.Trial{Rule: narrowed, World: world, QuietOnly: true}.Play(worlds, replaySeed)
	row(strconv.Itoa(cases), fmt.Sprint(step), atMost(1, "%.2f", quiet.FalseWakes),
		missed(func(c *play.Truth) { c.Mean -= 0.05 }), missed(oneFalls))
}

// declineRow shows the median night of the first wake, and how many of the last nights still wake.
func declineRow(suite replay.Suite) {
	const worlds, nights = 21, 200

	woken := replay.InEachWorld(worlds, replaySeed, func(random *rand.Rand) []bool {
		world := suite.World(random)
		watch, _ := narrowed(world, random)

		wakes := make([]bool, nights)
		for night := range wakes {
			declined := world.Changed(func(c *play.Truth) { c.Rate = max(c.Rate-0.002*float64(night+1), 0) })
			wakes[night] = watch.Cycle(declined, random).Verdict.Escalates()
		}

		return wakes
	})

	var firsts []int
	var last []bool
	for _, wakes := range woken {
		firsts = append(firsts, 1+slices.Index(append(wakes, true), true))
		last = append(last, wakes[nights-20:]...)
	}
	slices.Sort(firsts)

	row(suite.Name, "night "+strconv.Itoa(firsts[worlds/2]), fmt.Sprintf("%.0f%%", 100*share(last)))
}

// share returns how many of some results are true, from 0 to 1.
func share(results []bool) float64 {
	untrue := slices.DeleteFunc(slices.Clone(results), func(result bool) bool { return result })

	return 1 - float64(len(untrue))/float64(len(results))
}
