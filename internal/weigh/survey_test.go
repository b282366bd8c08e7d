package weigh_test

import (
	"math/rand/v2"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
	"github.com/operator/operator/internal/test/replay"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/weigh"
)

func TestHowOftenASurveyRunsEachCase(t *testing.T) {
	t.Parallel()

	rates := func(rates ...float64) play.World {
		var world play.World
		for i, rate := range rates {
			world.Checks = append(world.Checks, play.Truth{Check: replay.Check(i), Rate: rate})
		}

		return world
	}

	tests := []struct {
		name  string
		world play.World
		rerun cycle.Rerun
		want  []int
	}{
		{name: "nothing varies", world: rates(1, 0), rerun: cycle.RerunSuspects, want: []int{5, 5}},
		{name: "one varies", world: rates(1, 0.5, 0), rerun: cycle.RerunSuspects, want: []int{5, 20, 5}},
		{name: "it cannot be narrowed", world: rates(1, 0.5), rerun: cycle.RerunSuite, want: []int{10, 10}},
		{
			name:  "a few scores vary",
			world: replay.Graded(2, 0.04, 0, rand.New(rand.NewPCG(1, 1))),
			rerun: cycle.RerunSuspects,
			want:  []int{10, 10},
		},
	}
	for _, tt := range tests {
		watch, _ := play.Calibrate(tt.world, weigh.DefaultRuns, tt.rerun, rand.New(rand.NewPCG(1, 1)))

		var trials []int
		for _, line := range watch.Scale.Lines() {
			trials = append(trials, line.Trials)
		}
		testbed.Same(t, tt.name, trials, tt.want)
	}
}

func TestASurveyGivesUpOnACaseThatNeverAnswers(t *testing.T) {
	t.Parallel()

	survey := weigh.NewSurvey(weigh.DefaultRuns, nil)
	runs := 0
	for _, done := survey.Next(); !done; _, done = survey.Next() {
		survey.Add([]cycle.Observation{{Check: cycle.Check{Case: "down"}}}, nil)
		runs++
	}

	testbed.Equal(t, "runs", runs, 8)
	testbed.Same(t, "the cases that were not measured", survey.Unmeasured(), []string{"down"})
}
