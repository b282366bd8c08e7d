package released_test

import (
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// The released version leaves this incident open, though every cycle since it opened was only a draw.
func TestAStuckIncidentClosesByItself(t *testing.T) {
	t.Parallel()
	w := restore(t, "stuck")

	testbed.Equal(t, "the verdict", w.run(allGreen).Verdict, "clean")
	testbed.Same(t, "events", w.webhook.events(), []event{w.webhook.recovery()})

	checkEscalated(t, w.run(refundDrifts))
	testbed.Equal(t, "the next event", w.webhook.events()[1].Event, "opened")

	testbed.Equal(t, "cycles", w.history().Cycles, 13)
	w.checkRecordsKept()
}

// The released version files both configs' cycles in one journal.
func TestEachConfigHasItsOwnCyclesOfASharedJournal(t *testing.T) {
	t.Parallel()

	for _, config := range []string{"operator.toml", "staging.toml"} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			w := restore(t, "shared")
			w.config = config

			testbed.Equal(t, "cycles", w.history().Cycles, 2)
			testbed.Equal(t, "cycles replayed", w.backtest(config).Cycles, 2)

			testbed.Equal(t, "the verdict", w.run(allGreen).Verdict, "clean")

			testbed.Equal(t, "cycles after one more", w.history().Cycles, 3)
			w.checkRecordsKept()
		})
	}
}

func TestAStreakAndAnIncidentInASharedJournalStayWithTheirConfig(t *testing.T) {
	t.Parallel()
	w := restore(t, "shared")

	w.config = "operator.toml"
	checkHeld(t, w.run(flakyDrifts), "cycle 1 of at most 3")
	w.run(allGreen)
	testbed.Same(t, "events after the other config's cycles", w.webhook.events(), nil)

	w.config = "staging.toml"
	checkHeld(t, w.run(flakyDrifts), "cycle 2 of at most 3")
	testbed.Same(t, "events", w.webhook.events(), []event{w.webhook.recovery()})
}
