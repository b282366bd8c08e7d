package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/triage"
)

func reference(t *testing.T) *cycle.Journal {
	t.Helper()
	j, err := journal.Read(strings.NewReader(testbed.Read(t, testbed.Path("testdata", "reference", "journal.jsonl"))))
	testbed.Must(t, err)
	return j
}

func holding(cycles int) cycle.Policy {
	return cycle.Policy{Clauses: []cycle.Clause{{Name: "flaky-waterproof", Cases: []string{"is-it-waterproof"}, MaxCycles: cycles}}}
}

func TestTheReferencesJournalScores(t *testing.T) {
	p := holding(2)
	p.Clauses = append(p.Clauses, cycle.Clause{Name: "idle", Expires: "2027-01-05"})
	s := Score(reference(t), p, time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC))
	testbed.Equal(t, "cycles, escalated, held, unanswered, unsure, gaps", fmt.Sprint(s.Cycles, s.Escalated, s.Held, s.Unanswered, s.Unsure, s.Gaps), "8 4 2 1 1 0")
	testbed.Equal(t, "mistakes", s.Mistakes, Mistakes{FalseWakes: 1, AnsweredWakes: 2, MissedWakes: 1, AnsweredQuiet: 2})
	testbed.Equal(t, "clauses", fmt.Sprint(s.Clauses[0].Holds, s.Clauses[1].Holds, s.Clauses[1].Expiring), "2 0 true")
	testbed.Equal(t, "noisiest", fmt.Sprint(s.Noisiest[0].Case, " ", s.Noisiest[0].Red, s.Judged), "is-it-waterproof 4 7")
	testbed.Equal(t, "money", s.USD, nil)
}

func TestBacktest(t *testing.T) {
	j := reference(t)
	testbed.Equal(t, "changes under the policy in force", len(Replay(j, holding(2), cycle.Rule{}).Changed), 0)

	stricter := Replay(j, holding(1), cycle.Rule{})
	testbed.Equal(t, "changed", fmt.Sprint(stricter.Changed), fmt.Sprint([]string{j.Entries[3].Key}))
	testbed.Equal(t, "missed wakes before and after", fmt.Sprint(stricter.Before.MissedWakes, stricter.MissedWakes), "1 0")

	byID := Replay(j, cycle.Policy{Clauses: []cycle.Clause{{Name: "x", AssertionIDs: []string{"1"}}}}, cycle.Rule{})
	testbed.Contains(t, fmt.Sprint(byID.NotReplayed), "assertion_id")

	own := simulate.Suite{Cases: 4}.Journal(cycle.Rule{MaxReruns: 2, StructuralCases: 2}, cycle.Policy{}, 3, 1)
	testbed.Equal(t, "the same rule spelled out", len(Replay(own, cycle.Policy{}, cycle.Rule{MaxReruns: 2, StructuralCases: 2, MinReds: 3}).NotReplayed), 0)
	testbed.Contains(t, fmt.Sprint(Replay(own, cycle.Policy{}, cycle.Rule{MaxReruns: 5, StructuralCases: 2}).NotReplayed), "stopping rule")
}

func TestBacktestingThePolicyInForceChangesNothing(t *testing.T) {
	ids := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b"}), 1, 2, rapid.ID)
	testbed.Property(t, func(t *rapid.T) {
		p := cycle.Policy{QuietHours: &cycle.QuietHours{From: "22:00", To: "06:00", Zone: "Asia/Seoul"}}
		for i := range rapid.IntRange(1, 2).Draw(t, "clauses") {
			p.Clauses = append(p.Clauses, cycle.Clause{
				Name: fmt.Sprint(i), Cases: ids.Draw(t, "cases"), MaxCycles: rapid.IntRange(0, 3).Draw(t, "max"),
				QuietOnly: rapid.Bool().Draw(t, "quiet"), Expires: rapid.SampledFrom([]string{"", "2027-01-04"}).Draw(t, "expires"),
			})
		}
		// all is every cycle so far, and seen is what the operator had at the time: a failed restore hides the rest.
		all, seen, at := &cycle.Journal{}, &cycle.Journal{}, time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
		for i := range rapid.IntRange(1, 30).Draw(t, "cycles") {
			switch rapid.IntRange(0, 7).Draw(t, "event") {
			case 0:
				seen = &cycle.Journal{Gaps: []cycle.Gap{{State: cycle.GapOpen}}}
				all.Gaps = append(all.Gaps, cycle.Gap{State: cycle.GapOpen, After: i})
			case 1:
				for k := range all.Gaps {
					if all.Gaps[k].State == cycle.GapOpen {
						all.Gaps[k].State, all.Gaps[k].HealedAfter = cycle.GapHealed, i
					}
				}
				seen = &cycle.Journal{Entries: append([]*cycle.Entry{}, all.Entries...)}
			}
			c := &cycle.Cycle{Key: fmt.Sprint(i), Rule: cycle.Rule{StructuralCases: 2}, RepeatsOldJob: rapid.IntRange(0, 9).Draw(t, "stale") == 0, Runs: []cycle.Run{{Reading: &cycle.Reading{}}}}
			for _, id := range ids.Draw(t, "moved") {
				kind := rapid.SampledFrom([]cycle.MoveKind{cycle.Regressed, cycle.Regressed, cycle.Regressed, cycle.Unchanged, cycle.Errored}).Draw(t, "kind")
				c.Runs[0].Reading.Moves = append(c.Runs[0].Reading.Moves, cycle.Move{Check: cycle.Check{Case: id, Assertion: "r"}, Kind: kind})
			}
			at = at.Add(7 * time.Hour)
			class := triage.Derive(c)
			e := cycle.NewEntry(c, class, policy.Decide(c, class, p, seen, at))
			all.Entries, seen.Entries = append(all.Entries, e), append(seen.Entries, e)
		}
		if b := Replay(all, p, cycle.Rule{}); len(b.Changed) > 0 {
			t.Fatalf("changed %+v", b.Changes)
		}
	})
}
