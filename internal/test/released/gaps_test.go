package released_test

import (
	"testing"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

var players = []struct {
	name string
	play player
}{
	{name: "run", play: (*watch).run},
	{name: "action", play: (*watch).action},
}

func TestAnOpenGapKeepsAClauseFromHolding(t *testing.T) {
	t.Parallel()
	w := restore(t, "gap-open")

	checkEscalated(t, w.run(flakyDrifts))
	testbed.Equal(t, "gaps", w.history().Gaps, 1)
}

func TestTheActionHealsAnOpenGap(t *testing.T) {
	t.Parallel()
	w := restore(t, "gap-open")

	checkHeld(t, w.action(flakyDrifts), "cycle 2 of at most 3")

	healed := w.history("--repo", githubtest.Repository)
	testbed.Equal(t, "cycles", healed.Cycles, 4)
	testbed.Equal(t, "gaps", healed.Gaps, 0)
}

// The cycles were a hold, a clean one, a drift and a draw, so the streak stands at 1. The file has the drift first:
// taken in that order, the clean cycle would end the streak.
func TestRecordsThatWereMergedLateKeepTheirPlace(t *testing.T) {
	t.Parallel()

	for _, tt := range players {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := restore(t, "gap-healed")

			checkHeld(t, tt.play(w, flakyDrifts), "cycle 2 of at most 3")
		})
	}
}

func TestAPermanentGapKeepsAClauseFromHoldingUntilAGreenCycle(t *testing.T) {
	t.Parallel()

	for _, tt := range players {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := restore(t, "gap-permanent")

			checkEscalated(t, tt.play(w, flakyDrifts))

			tt.play(w, allGreen)
			checkHeld(t, tt.play(w, flakyDrifts), "cycle 1 of at most 3")
		})
	}
}
