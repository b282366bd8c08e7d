package records

import (
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestRestoredRecordsGoBeforeTheirGapWhateverTheirDates(t *testing.T) {
	t.Parallel()

	job := cycle.Job{ID: 40, Number: 4, Attempt: 1}
	opening := fetchGap(job, Fetched{}, errDown, onDay(4))

	// Cycle 30 came first, with a clock that was ahead.
	store := cannedStore{newest: fetched(lineOf(opening) + line(4)), behind: fetched(line(30) + line(3))}
	at := Location{Path: fileWith(t, "").path}
	keeper := Open(t.Context(), at, Settings{Job: cycle.Job{ID: 50, Number: 5, Attempt: 1}, Store: store}, onDay(5))
	testbed.Must(t, keeper.Append(entry(5)))

	want := outline{Keys: []string{"k30", "k3", "k4", "k5"}, Gaps: []gapOutline{{State: cycle.GapHealed, After: 2}}}
	testbed.Same(t, "the journal", outlineOnDisk(t, at.Path), want)
}

func TestASettlementThatDoesNotMarkItsRecordsGoesByTheirDates(t *testing.T) {
	t.Parallel()

	opening := newGap("run-40", cycle.GapOpen, onDay(4), "down")
	healed := newGap("run-40", cycle.GapHealed, onDay(5), "was down")

	j, err := Read(strings.NewReader(lineOf(opening) + line(4) + line(2) + line(3) + lineOf(healed) + line(5)))
	testbed.Must(t, err)

	want := outline{Keys: []string{"k2", "k3", "k4", "k5"}, Gaps: []gapOutline{{State: cycle.GapHealed, After: 2}}}
	testbed.Same(t, "the journal", outlineOf(j), want)
}
