package history

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/records"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

var newYear = time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)

// eightCycles returns a stored journal whose entries recorded neither ids nor costs.
func eightCycles(t *testing.T) *cycle.Journal {
	t.Helper()

	j, err := records.Read(strings.NewReader(testbed.Read(t, testbed.Path("testdata", "reference", "journal.jsonl"))))
	testbed.Must(t, err)

	return j
}

// holding returns the policy of eightCycles, with the given limit in place of its 2.
func holding(cycles int) cycle.Policy {
	clause := cycle.Clause{Name: "flaky-waterproof", Cases: []string{"is-it-waterproof"}, MaxCycles: cycles}

	return cycle.Policy{Clauses: []cycle.Clause{clause}}
}

func TestScorecard(t *testing.T) {
	t.Parallel()

	j := eightCycles(t)
	p := holding(2)
	p.Clauses = append(p.Clauses, cycle.Clause{Name: "idle", Expires: "2027-01-05"})

	testbed.Same(t, "scorecard", Score(j, p, newYear), Scorecard{
		Cycles: 8,
		From:   time.Date(2026, time.November, 1, 6, 1, 0, 0, time.UTC),
		To:     time.Date(2026, time.November, 8, 6, 1, 0, 0, time.UTC),
		Verdicts: map[cycle.Verdict]int{
			cycle.Clean:       1,
			cycle.Draw:        1,
			cycle.Drift:       3,
			cycle.Structural:  2,
			cycle.SystemError: 1,
		},
		Judged:     7,
		Escalated:  4,
		Held:       2,
		Mistakes:   Mistakes{FalseWakes: 1, AnsweredWakes: 2, MissedWakes: 1, AnsweredQuiet: 2},
		Unsure:     1,
		Unanswered: 1,
		Gaps:       0,
		USD:        nil,
		Clauses: []ClauseScore{
			{Name: "flaky-waterproof", Holds: 2, Mistakes: Mistakes{MissedWakes: 1, AnsweredQuiet: 2}, InForce: true},
			{Name: "idle", InForce: true, Expires: "2027-01-05", Expiring: true},
		},
		Noisiest: []CheckScore{
			{Check: cycle.Check{Case: "is-it-waterproof", Assertion: "llm_rubric"}, Red: 4, Decisive: 4},
			{Check: cycle.Check{Case: "which-size", Assertion: "llm_rubric"}, Red: 1, Decisive: 1},
		},
	})
}

func rubric(id string) cycle.Check { return cycle.Check{Case: "a", Assertion: "rubric", ID: id} }

func redIn(verdict cycle.Verdict, checks ...cycle.Check) *cycle.Entry {
	e := &cycle.Entry{Ruling: cycle.Ruling{Verdict: verdict}}
	for _, check := range checks {
		e.Reds = append(e.Reds, cycle.Red{Check: check, Decisive: verdict.Escalates()})
	}

	return e
}

func TestNoisiestChecks(t *testing.T) {
	t.Parallel()

	renamed := cycle.Check{Case: "a", Assertion: "tone", ID: "r1"}
	withoutIDs := redIn(cycle.Drift, rubric(""), rubric(""))
	withoutIDs.Unknown.AssertionIDs = true

	tests := []struct {
		name    string
		entries []*cycle.Entry
		want    []CheckScore
	}{
		{
			name:    "a red with an unknown id counts once for each check of its name",
			entries: []*cycle.Entry{withoutIDs, redIn(cycle.Draw, rubric("r1")), redIn(cycle.Drift, rubric("r2"))},
			want: []CheckScore{
				{Check: rubric("r1"), Red: 2, Decisive: 1},
				{Check: rubric("r2"), Red: 2, Decisive: 2},
			},
		},
		{
			name:    "it counts for a check that has no id",
			entries: []*cycle.Entry{withoutIDs, redIn(cycle.Draw, rubric(""))},
			want:    []CheckScore{{Check: rubric(""), Red: 2, Decisive: 1}},
		},
		{
			name:    "a renamed check goes by its latest name",
			entries: []*cycle.Entry{redIn(cycle.Draw, rubric("r1")), redIn(cycle.Draw, renamed)},
			want:    []CheckScore{{Check: renamed, Red: 2}},
		},
		{
			name:    "a cycle that was not judged is left out",
			entries: []*cycle.Entry{redIn(cycle.SystemError, rubric("r1"))},
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			score := Score(&cycle.Journal{Entries: tt.entries}, cycle.Policy{}, newYear)

			testbed.Same(t, "noisiest", score.Noisiest, tt.want)
		})
	}
}

func TestACheckScoreIsWrittenWithoutItsID(t *testing.T) {
	t.Parallel()

	data, err := jsonio.Marshal(CheckScore{Check: rubric("r1"), Red: 2, Decisive: 1})
	testbed.Must(t, err)

	testbed.Equal(t, "JSON", string(data), `{"case":"a","assertion":"rubric","red":2,"behind_verdict":1}`)
}

func TestBacktestOfOtherLimits(t *testing.T) {
	t.Parallel()

	j := eightCycles(t)
	testbed.Same(t, "changes under the policy in force", Replay(j, holding(2), cycle.Rule{}).Changed, nil)

	stricter := Replay(j, holding(1), cycle.Rule{})
	testbed.Same(t, "changes under a stricter one", stricter.Changed, []string{j.Entries[3].Key})
	testbed.Equal(t, "missed wakes before", stricter.Before.MissedWakes, 1)
	testbed.Equal(t, "missed wakes after", stricter.MissedWakes, 0)
}

func TestBacktestSaysWhenIDsWereNotRecorded(t *testing.T) {
	t.Parallel()

	byID := cycle.Policy{Clauses: []cycle.Clause{{Name: "x", AssertionIDs: []string{"1"}}}}
	b := Replay(eightCycles(t), byID, cycle.Rule{})

	testbed.Contains(t, strings.Join(b.NotReplayed, "\n"), "assertion_id")
}

func TestBacktestSaysWhenTheRuleDiffers(t *testing.T) {
	t.Parallel()

	j := simulate.Suite{Cases: 4}.Journal(cycle.Rule{MaxReruns: 2, StructuralCases: 2}, cycle.Policy{}, 3, 1)

	spelledOut := Replay(j, cycle.Policy{}, cycle.Rule{MaxReruns: 2, StructuralCases: 2, MinReds: 3})
	testbed.Same(t, "caveats for the same rule spelled out", spelledOut.NotReplayed, nil)

	longer := Replay(j, cycle.Policy{}, cycle.Rule{MaxReruns: 5, StructuralCases: 2})
	testbed.Contains(t, strings.Join(longer.NotReplayed, "\n"), "stopping rule")
}

func TestBacktestingThePolicyInForceChangesNothing(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		p := anyPolicy(t)
		w := &watch{}

		for i := range rapid.IntRange(1, 30).Draw(t, "cycles") {
			switch rapid.IntRange(0, 7).Draw(t, "event") {
			case 0:
				w.loseJournal()
			case 1:
				w.regainJournal()
			}

			w.decide(anyCycle(t, strconv.Itoa(i)), p)
		}

		if b := Replay(&w.whole, p, cycle.Rule{}); len(b.Changed) > 0 {
			t.Fatalf("changed %+v", b.Changes)
		}
	})
}

// watch keeps every cycle so far, and the part that the operator can see: a failed restore hides the rest.
type watch struct {
	whole   cycle.Journal
	visible cycle.Journal
}

func (w *watch) loseJournal() {
	w.visible = cycle.Journal{Gaps: []cycle.Gap{{State: cycle.GapOpen}}}
	w.whole.Gaps = append(w.whole.Gaps, cycle.Gap{State: cycle.GapOpen, After: len(w.whole.Entries)})
}

func (w *watch) regainJournal() {
	for i, gap := range w.whole.Gaps {
		if gap.State == cycle.GapOpen {
			w.whole.Gaps[i].State = cycle.GapHealed
			w.whole.Gaps[i].HealedAfter = len(w.whole.Entries)
		}
	}

	w.visible = cycle.Journal{Entries: slices.Clone(w.whole.Entries)}
}

// decide journals a cycle seven hours after the last, so that some fall in the quiet hours.
func (w *watch) decide(c *cycle.Cycle, p cycle.Policy) {
	at := newYear.Add(time.Duration(len(w.whole.Entries)+1) * 7 * time.Hour)
	class := triage.Derive(c)
	e := cycle.NewEntry(c, class, policy.Decide(c, class, p, &w.visible, at))

	w.whole.Entries = append(w.whole.Entries, e)
	w.visible.Entries = append(w.visible.Entries, e)
}

func anyCases(t *rapid.T) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b"}), 1, 2, rapid.ID).Draw(t, "cases")
}

func anyPolicy(t *rapid.T) cycle.Policy {
	p := cycle.Policy{QuietHours: &cycle.QuietHours{From: "22:00", To: "06:00", Zone: "Asia/Seoul"}}
	for i := range rapid.IntRange(1, 2).Draw(t, "clauses") {
		p.Clauses = append(p.Clauses, cycle.Clause{
			Name:      strconv.Itoa(i),
			Cases:     anyCases(t),
			MaxCycles: rapid.IntRange(0, 3).Draw(t, "max_cycles"),
			QuietOnly: rapid.Bool().Draw(t, "quiet"),
			Expires:   rapid.SampledFrom([]string{"", "2027-01-04"}).Draw(t, "expires"),
		})
	}

	return p
}

func anyCycle(t *rapid.T, key string) *cycle.Cycle {
	kinds := []cycle.MoveKind{cycle.Regressed, cycle.Regressed, cycle.Regressed, cycle.Unchanged, cycle.Errored}

	reading := &cycle.Reading{}
	for _, id := range anyCases(t) {
		reading.Moves = append(reading.Moves, cycle.Move{
			Check: cycle.Check{Case: id, Assertion: "r"},
			Kind:  rapid.SampledFrom(kinds).Draw(t, "kind"),
		})
	}

	return &cycle.Cycle{
		Key:           key,
		Rule:          cycle.Rule{StructuralCases: 2},
		RepeatsOldJob: rapid.IntRange(0, 9).Draw(t, "old job") == 0,
		Runs:          []cycle.Run{{Reading: reading}},
	}
}
