package released_test

import (
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// The released version leaves this incident open, though every cycle since it opened was only a draw.
func TestAJournalWithAStuckIncidentKeepsItsCycles(t *testing.T) {
	t.Parallel()
	w := restore(t, "stuck")

	testbed.Equal(t, "the verdict", w.run(allGreen).Verdict, "clean")

	testbed.Equal(t, "cycles", w.history().Cycles, 12)
	w.checkRecordsKept()
}

// The released version files both configs' cycles in one journal. A later one may count each config's alone.
func TestASharedJournalKeepsTheCyclesOfEachConfig(t *testing.T) {
	t.Parallel()

	for _, config := range []string{"operator.toml", "staging.toml"} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			w := restore(t, "shared")
			w.config = config

			before := w.history().Cycles
			if before != 2 && before != 4 {
				t.Errorf("cycles = %d, want this config's 2 or the journal's 4", before)
			}
			testbed.Equal(t, "cycles replayed", w.backtest(config).Cycles, before)

			testbed.Equal(t, "the verdict", w.run(allGreen).Verdict, "clean")

			testbed.Equal(t, "cycles after one more", w.history().Cycles, before+1)
			w.checkRecordsKept()
		})
	}
}
