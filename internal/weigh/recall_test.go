package weigh_test

import (
	"strconv"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/weigh"
)

// record plays a cycle and journals its evidence.
func (n *night) record(j *cycle.Journal) {
	n.play(1)

	e := &cycle.Entry{Key: strconv.Itoa(len(j.Entries)), Evidence: n.Evidence.Pack()}
	j.Entries = append(j.Entries, weigh.ForJournal(e, j))
}

// recall starts the next cycle from the journal.
func (n *night) recall(t *testing.T, j *cycle.Journal) {
	t.Helper()

	grounds := weigh.Recall(cycle.Calibration{}, j, len(j.Entries))

	var err error
	n.Evidence, err = weigh.Unpack(grounds.Carried)
	testbed.Must(t, err)
	n.Gap = grounds.AfterGap
}

func TestTheJournalHasTheLinesOnceAndCarriesAConviction(t *testing.T) {
	t.Parallel()
	n := exact(50)
	j := &cycle.Journal{}

	n.set(0, 1, 0)
	n.record(j)
	n.record(j)
	j.Entries = append(j.Entries, &cycle.Entry{Key: "refused"})
	n.recall(t, j)

	testbed.Equal(t, "the second entry has lines", j.Entries[1].Evidence.Lines != nil, false)
	testbed.Equal(t, "after a gap", n.Gap, false)
	testbed.Same(t, "the next cycle", n.next(), outline{Verdict: cycle.Drift, Checks: 1, Reruns: 1})
}

func TestLostEvidenceIsAGap(t *testing.T) {
	t.Parallel()

	tests := map[string]func(*cycle.Journal){
		"a gap after it":     func(j *cycle.Journal) { j.Gaps = []cycle.Gap{{State: cycle.GapPermanent, After: 2}} },
		"its lines are gone": func(j *cycle.Journal) { j.Entries = j.Entries[1:] },
		"it is damaged":      func(j *cycle.Journal) { j.Entries[1].Evidence.State = []byte("x") },
	}
	for name, lose := range tests {
		n := exact(5)
		j := &cycle.Journal{}
		n.record(j)
		n.record(j)

		lose(j)
		n.recall(t, j)

		testbed.Equal(t, name, n.Gap, true)
	}
}

func TestAGapThatHealsKeepsTheConvictionsOfBothSides(t *testing.T) {
	t.Parallel()
	n := exact(50)
	j := &cycle.Journal{}

	n.set(0, 1, 0)
	n.record(j)

	// This cycle could not restore the journal, and happened to find the first case green.
	n.Evidence = weigh.Evidence{}
	n.set(0, 1, 1)
	n.set(1, 2, 0)
	n.record(j)
	j.Gaps = []cycle.Gap{{State: cycle.GapHealed, After: 1, HealedAfter: 2}}

	n.recall(t, j)
	n.set(0, 1, 0)

	testbed.Same(t, "the next cycle", n.next(), outline{Verdict: cycle.Drift, Checks: 2, Reruns: 2})
}
