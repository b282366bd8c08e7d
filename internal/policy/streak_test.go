package policy

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var (
	noon  = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)
	flaky = cycle.Clause{Name: "flaky", Because: "it wavers", Cases: []string{"a"}, MaxCycles: 2}
)

func rubric(id string) cycle.Check { return cycle.Check{Case: id, Assertion: "rubric", ID: "r1"} }

func classified(verdict cycle.Verdict, cases ...string) cycle.Classification {
	class := cycle.Classification{Verdict: verdict}
	for _, id := range cases {
		class.Reds = append(class.Reds, cycle.Red{Check: rubric(id), Decisive: verdict.Escalates()})
	}

	return class
}

// past builds a journal from words such as "drift:a", "clean", "old-clean", "gap" and "healed".
func past(words string) *cycle.Journal {
	j := &cycle.Journal{}
	for word := range strings.FieldsSeq(words) {
		n := len(j.Entries)

		switch word {
		case "gap":
			j.Gaps = append(j.Gaps, cycle.Gap{State: cycle.GapOpen, Why: "lost", After: n})
		case "healed":
			j.Gaps = append(j.Gaps, cycle.Gap{State: cycle.GapHealed, Why: "lost", After: n, HealedAfter: n})
		default:
			j.Entries = append(j.Entries, entry(strconv.Itoa(n), word))
		}
	}

	return j
}

func entry(key, word string) *cycle.Entry {
	word, repeatsOldJob := strings.CutPrefix(word, "old-")
	verdict, id, _ := strings.Cut(word, ":")
	class := classified(cycle.Verdict(verdict), strings.Fields(id)...)

	return &cycle.Entry{
		Key:           key,
		Ruling:        cycle.Ruling{Verdict: class.Verdict},
		Reds:          class.Reds,
		RepeatsOldJob: repeatsOldJob,
	}
}

func policyOf(clauses ...cycle.Clause) cycle.Policy { return cycle.Policy{Clauses: clauses} }

func decide(p cycle.Policy, j *cycle.Journal, class cycle.Classification, at time.Time) cycle.Decision {
	return Decide(&cycle.Cycle{Key: "now", Policy: p}, class, p, j, at)
}

// driftOnA decides a drift on case a under one clause.
func driftOnA(clause cycle.Clause, j *cycle.Journal) cycle.Decision {
	return decide(policyOf(clause), j, classified(cycle.Drift, "a"), noon)
}

func TestStreaks(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name   string
		past   string
		reason string
		wakes  bool
		gap    string
	}{
		{name: "the first drift", past: "", reason: "holds this (cycle 1 of at most 2)"},
		{name: "the second drift", past: "drift:a", reason: "holds this (cycle 2 of at most 2)"},
		{
			name:   "the third drift",
			past:   "drift:a drift:a",
			reason: "used up",
			wakes:  true,
		},
		{
			name:   "the count goes on past the limit",
			past:   "drift:a drift:a drift:a",
			reason: "cycle 4 in a row",
			wakes:  true,
		},
		{
			name:   "a structural verdict counts",
			past:   "structural:a drift:a",
			reason: "used up",
			wakes:  true,
		},
		{name: "a clean cycle ends it", past: "drift:a drift:a clean", reason: "cycle 1 of"},
		{name: "a drift elsewhere ends it", past: "drift:a drift:a drift:b", reason: "cycle 1 of"},
		{name: "a draw elsewhere ends it", past: "drift:a drift:a draw:b", reason: "cycle 1 of"},
		{name: "a draw on the check leaves it", past: "drift:a draw:a", reason: "cycle 2 of"},
		{name: "unjudged cycles leave it", past: "drift:a system-error:a refused", reason: "cycle 2 of"},
		{
			name:   "a re-run of an old job leaves it",
			past:   "drift:a drift:a old-clean",
			reason: "used up",
			wakes:  true,
		},
		{
			name:   "a gap at the start",
			past:   "gap",
			reason: "unknown",
			wakes:  true,
			gap:    "lost",
		},
		{
			name:   "a gap after a clean cycle",
			past:   "clean gap",
			reason: "unknown",
			wakes:  true,
			gap:    "lost",
		},
		{
			name:   "no green since a gap",
			past:   "gap system-error draw:a",
			reason: "unknown",
			wakes:  true,
			gap:    "lost",
		},
		{name: "a green since a gap", past: "gap clean drift:a", reason: "cycle 2 of"},
		{name: "a healed gap", past: "drift:a healed", reason: "cycle 2 of"},
		{
			name:   "an open gap behind a healed one",
			past:   "clean gap drift:a healed refused",
			reason: "unknown",
			wakes:  true,
			gap:    "lost",
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			d := driftOnA(flaky, past(tt.past))

			testbed.Contains(t, d.Reason, tt.reason)
			testbed.Equal(t, "escalate", d.Escalate, tt.wakes)
			testbed.Equal(t, "gap", d.Gap, tt.gap)
		})
	}
}

func TestOnlyACycleThatTestedTheCheckEndsItsStreak(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name string
		// change alters the clean cycle that follows two drifts.
		change func(*cycle.Entry)
		reason string
		wakes  bool
	}{
		{
			name:   "the case was suspended",
			change: func(e *cycle.Entry) { e.Suspended = []string{"a"} },
			reason: "used up",
			wakes:  true,
		},
		{
			name:   "another case was suspended",
			change: func(e *cycle.Entry) { e.Suspended = []string{"b"} },
			reason: "cycle 1 of",
		},
		{
			name: "the suite was not judged in full",
			change: func(e *cycle.Entry) {
				e.Verdict = cycle.Structural
				e.Floor = cycle.FloorUnjudged
			},
			reason: "in a row",
			wakes:  true,
		},
		{
			name:   "the entry does not say what was red",
			change: func(e *cycle.Entry) { e.Verdict = cycle.Draw },
			reason: "used up",
			wakes:  true,
		},
		{
			name:   "it is dated in the future, which takes nothing from it",
			change: func(e *cycle.Entry) { e.At = noon.AddDate(1, 0, 0) },
			reason: "cycle 1 of",
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			j := past("drift:a drift:a clean")
			tt.change(j.Entries[2])
			d := driftOnA(flaky, j)

			testbed.Contains(t, d.Reason, tt.reason)
			testbed.Equal(t, "escalate", d.Escalate, tt.wakes)
		})
	}
}

func TestAnotherWatchEndsNoStreak(t *testing.T) {
	t.Parallel()

	j := past("drift:a drift:a clean")
	j.Entries[0].Watch = "prod.toml"
	j.Entries[1].Watch = "prod.toml"
	j.Entries[2].Watch = "staging.toml"

	testbed.Contains(t, driftOnA(flaky, j.Of("prod.toml")).Reason, "used up")
}

func TestAStreakStaysUnknownWhileItsCaseIsSuspended(t *testing.T) {
	t.Parallel()

	j := past("gap clean")
	j.Entries[0].Suspended = []string{"a"}

	testbed.Contains(t, driftOnA(flaky, j).Reason, "unknown")
}

func TestARedWhoseIDIsUnknownMayBeAnyOfThatName(t *testing.T) {
	t.Parallel()

	j := past("drift:a")
	j.Entries[0].Reds[0].ID = ""
	j.Entries[0].Unknown.AssertionIDs = true

	d := driftOnA(cycle.Clause{Name: "by-id", AssertionIDs: []string{"r1"}, MaxCycles: 2}, j)

	testbed.Contains(t, d.Reason, "cycle 2 of")
	testbed.Same(t, "recent reds", d.Recent.Reds, []cycle.RecentRed{{Check: rubric("a"), Cycles: 1}})
}
