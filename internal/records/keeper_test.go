package records

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// cannedStore answers with what it was given.
type cannedStore struct {
	newest, behind       Fetched
	newestErr, behindErr error
}

func (s cannedStore) Fetch(context.Context) (Fetched, error) { return s.newest, s.newestErr }

func (s cannedStore) FetchMissed(context.Context, cycle.Gap) (Fetched, error) {
	return s.behind, s.behindErr
}

var errDown = errors.New("the store is down")

func fetched(lines string) Fetched { return Fetched{Lines: []byte(lines)} }

func daily(t *testing.T) config.Cadence {
	t.Helper()

	schedule, err := config.ParseSchedule("0 6 * * *", "UTC")
	testbed.Must(t, err)

	return config.Cadence{schedule}
}

func TestOpeningRecordsEachKindOfGap(t *testing.T) {
	t.Parallel()

	fifthJob := cycle.Job{ID: 50, Number: 5, Attempt: 1}
	behindOpenGap := fetched(lineOf(newGap("run-40", cycle.GapOpen, onDay(4), "down")) + line(4))
	incomplete := Fetched{Lines: []byte(line(3)), Lost: "expired"}
	expired := Fetched{Lost: "expired"}
	gap := func(state cycle.GapState, after int) []gapOutline { return []gapOutline{{state, after}} }

	for _, tt := range []struct {
		name     string
		onDisk   string
		settings Settings
		want     outline
	}{
		{name: "a new journal on a lasting disk"},
		{
			name:     "a new disk with no journal",
			settings: Settings{NewDisk: true},
			want:     outline{Gaps: gap(cycle.GapPermanent, 0)},
		},
		{
			name:     "a new disk with yesterday's cycle",
			onDisk:   line(4),
			settings: Settings{NewDisk: true, Cadence: daily(t)},
			want:     outline{Keys: []string{"k4"}},
		},
		{
			name:     "a new disk that lacks yesterday's cycle",
			onDisk:   line(3),
			settings: Settings{NewDisk: true, Cadence: daily(t)},
			want:     outline{Keys: []string{"k3"}, Gaps: gap(cycle.GapPermanent, 1)},
		},
		{
			name:     "a person's word",
			onDisk:   line(4),
			settings: Settings{StreakUnknown: true},
			want:     outline{Keys: []string{"k4"}, Gaps: gap(cycle.GapPermanent, 1)},
		},
		{
			name:     "a store that has it all",
			settings: Settings{NewDisk: true, Job: fifthJob, Store: cannedStore{newest: fetched(line(3) + line(4))}},
			want:     outline{Keys: []string{"k3", "k4"}},
		},
		{
			name:     "a store that has lost some",
			settings: Settings{Job: fifthJob, Store: cannedStore{newest: incomplete}},
			want:     outline{Keys: []string{"k3"}, Gaps: gap(cycle.GapPermanent, 1)},
		},
		{
			name:     "a store that is down",
			settings: Settings{Job: fifthJob, Store: cannedStore{newestErr: errDown}},
			want:     outline{Gaps: gap(cycle.GapOpen, 0)},
		},
		{
			name:     "a store that is down for the very first job",
			settings: Settings{Job: cycle.Job{Number: 1, Attempt: 1}, Store: cannedStore{newestErr: errDown}},
		},
		{
			name:     "an open gap that heals",
			settings: Settings{Job: fifthJob, Store: cannedStore{newest: behindOpenGap, behind: fetched(line(3))}},
			want:     outline{Keys: []string{"k3", "k4"}, Gaps: gap(cycle.GapHealed, 1)},
		},
		{
			name:     "an open gap that cannot heal yet",
			settings: Settings{Job: fifthJob, Store: cannedStore{newest: behindOpenGap, behindErr: errDown}},
			want:     outline{Keys: []string{"k4"}, Gaps: gap(cycle.GapOpen, 0)},
		},
		{
			name:     "an open gap that never will",
			settings: Settings{Job: fifthJob, Store: cannedStore{newest: behindOpenGap, behind: expired}},
			want:     outline{Keys: []string{"k4"}, Gaps: gap(cycle.GapPermanent, 0)},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			at := Location{Path: fileWith(t, tt.onDisk).path}
			keeper := Open(t.Context(), at, tt.settings, onDay(5))

			testbed.Must(t, keeper.Err())
			testbed.Same(t, "the journal", outlineOnDisk(t, at.Path), tt.want)
		})
	}
}

func TestUnfiledRecordsAreTakenIn(t *testing.T) {
	t.Parallel()

	at := Location{Path: fileWith(t, line(1)).path, Unfiled: fileWith(t, line(2)).path}
	testbed.Must(t, Open(t.Context(), at, Settings{}, onDay(3)).Err())

	testbed.Same(t, "the journal", outlineOnDisk(t, at.Path), outline{Keys: []string{"k1", "k2"}})
}

func TestAJournalThatCannotBeWrittenIsAGapAndIsNeverStored(t *testing.T) {
	t.Parallel()

	underAFile := filepath.Join(fileWith(t, "").path, "decisions", "j.jsonl")
	keeper := Open(t.Context(), Location{Path: underAFile}, Settings{}, onDay(1))

	var seen outline
	j, err := keeper.Decide(func(j *cycle.Journal) *cycle.Entry {
		seen = outlineOf(j)
		return entry(1)
	})

	testbed.Equal(t, "deciding failed", err != nil, true)
	testbed.Same(t, "what the decision saw", seen, outline{Gaps: []gapOutline{{State: cycle.GapPermanent}}})
	testbed.Same(t, "the cycles to deliver from", outlineOf(j).Keys, []string{"k1"})

	_, err = keeper.Lines()
	testbed.Equal(t, "handing out the journal failed", err != nil, true)
	testbed.Equal(t, "a later append failed", keeper.Append(entry(2)) != nil, true)
}

func TestLinesThatVanishArePutBack(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name, left string
		want       []string
	}{
		{name: "nothing is left", want: []string{"k1", "k2", "k9"}},
		{name: "an older copy is left", left: line(1), want: []string{"k1", "k2", "k9"}},
		{
			name: "other cycles have begun anew",
			left: line(3) + line(4) + line(5),
			want: []string{"k1", "k2", "k3", "k4", "k5", "k9"},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			path := fileWith(t, line(1)).path
			keeper := Open(t.Context(), Location{Path: path}, Settings{}, onDay(2))
			testbed.Must(t, keeper.Append(entry(2)))

			testbed.Write(t, path, tt.left)
			testbed.Must(t, keeper.Append(entry(9)))

			testbed.Same(t, "the journal", outlineOnDisk(t, path), outline{Keys: tt.want})
		})
	}
}

func TestAHeldJournalOutlastsItsRemovalBeforeItIsRead(t *testing.T) {
	t.Parallel()

	at := Location{Path: fileWith(t, line(1)).path}
	at.Held = Hold(at.Path)
	testbed.Must(t, os.RemoveAll(filepath.Dir(at.Path)))

	testbed.Must(t, Open(t.Context(), at, Settings{}, onDay(2)).Append(entry(2)))

	testbed.Same(t, "the journal", outlineOnDisk(t, at.Path), outline{Keys: []string{"k1", "k2"}})
}
