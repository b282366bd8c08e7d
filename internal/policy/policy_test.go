package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var (
	noon  = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)
	flaky = cycle.Clause{Name: "flaky", Because: "it wavers", Cases: []string{"a"}, MaxCycles: 2}
)

func classified(verdict cycle.Verdict, cases ...string) cycle.Classification {
	class := cycle.Classification{Verdict: verdict}
	for _, id := range cases {
		class.Reds = append(class.Reds, cycle.Red{Check: cycle.Check{Case: id, Assertion: "rubric", ID: "r1"}, Decisive: verdict.Escalates()})
	}
	return class
}

// past builds a journal from words such as "drift:a", "clean" and "gap".
func past(words string) *cycle.Journal {
	j := &cycle.Journal{}
	for word := range strings.FieldsSeq(words) {
		switch verdict, id, _ := strings.Cut(word, ":"); verdict {
		case "gap", "healed":
			state := map[string]cycle.GapState{"gap": cycle.GapOpen, "healed": cycle.GapHealed}[verdict]
			j.Gaps = append(j.Gaps, cycle.Gap{State: state, Why: "lost", After: len(j.Entries), HealedAfter: len(j.Entries)})
		default:
			class := classified(cycle.Verdict(strings.TrimPrefix(verdict, "stale-")), strings.Fields(id)...)
			j.Entries = append(j.Entries, &cycle.Entry{
				Head: cycle.Head{Version: cycle.JournalVersion}, Key: fmt.Sprint(len(j.Entries)), Ruling: cycle.Ruling{Verdict: class.Verdict},
				Reds: class.Reds, RepeatsOldJob: strings.HasPrefix(verdict, "stale-"),
			})
		}
	}
	return j
}

func decide(p cycle.Policy, j *cycle.Journal, class cycle.Classification, at time.Time) cycle.Decision {
	return Decide(&cycle.Cycle{Key: "now", Policy: p}, class, p, j, at)
}

func TestStreaks(t *testing.T) {
	for words, reason := range map[string]string{
		"":                                  "holds this (cycle 1 of at most 2)",
		"drift:a":                           "holds this (cycle 2 of at most 2)",
		"drift:a drift:a":                   "used up",
		"drift:a drift:a drift:a":           "cycle 4 in a row",
		"structural:a drift:a":              "used up",
		"drift:a drift:a clean":             "cycle 1 of",
		"drift:a drift:a drift:b":           "cycle 1 of",
		"drift:a drift:a draw:b":            "cycle 1 of",
		"drift:a draw:a":                    "cycle 2 of",
		"drift:a system-error:a refused":    "cycle 2 of",
		"drift:a drift:a stale-clean":       "used up",
		"gap":                               "unknown",
		"clean gap":                         "unknown",
		"gap system-error draw:a":           "unknown",
		"gap clean drift:a":                 "cycle 2 of",
		"drift:a healed":                    "cycle 2 of",
		"clean gap drift:a healed refused ": "unknown",
	} {
		d := decide(cycle.Policy{Clauses: []cycle.Clause{flaky}}, past(words), classified(cycle.Drift, "a"), noon)
		if holds := strings.Contains(reason, " of"); !strings.Contains(d.Reason, reason) || d.Escalate == holds || (d.Gap != "") != (reason == "unknown") {
			t.Errorf("after %q: %+v, want %q", words, d, reason)
		}
	}
}

func TestACycleThatDidNotMeasureTheCaseEndsNoStreak(t *testing.T) {
	for want, unmeasure := range map[string]func(*cycle.Entry){
		"used up":    func(e *cycle.Entry) { e.Suspended = []string{"a"} },
		"cycle 1 of": func(e *cycle.Entry) { e.Suspended = []string{"b"} },
		"in a row":   func(e *cycle.Entry) { e.Verdict, e.Floor = cycle.Structural, cycle.FloorUnjudged },
	} {
		j := past("drift:a drift:a clean")
		unmeasure(j.Entries[2])
		testbed.Contains(t, decide(cycle.Policy{Clauses: []cycle.Clause{flaky}}, j, classified(cycle.Drift, "a"), noon).Reason, want)
	}
	shared := past("drift:a drift:a clean")
	shared.Entries[1].Watch, shared.Entries[2].Watch = "prod.toml", "staging.toml"
	testbed.Contains(t, decide(cycle.Policy{Clauses: []cycle.Clause{flaky}}, shared, classified(cycle.Drift, "a"), noon).Reason, "used up")

	j := past("gap clean")
	j.Entries[0].Suspended = []string{"a"}
	testbed.Contains(t, decide(cycle.Policy{Clauses: []cycle.Clause{flaky}}, j, classified(cycle.Drift, "a"), noon).Reason, "unknown")
}

func TestSelectors(t *testing.T) {
	aggregate := classified(cycle.Drift, "")
	for _, tt := range []struct {
		clause cycle.Clause
		class  cycle.Classification
		holds  bool
	}{
		{cycle.Clause{Cases: []string{"a"}}, classified(cycle.Structural, "a", "b"), false},
		{cycle.Clause{Cases: []string{"a", "b"}}, classified(cycle.Structural, "a", "b"), true},
		{cycle.Clause{Verdicts: []string{"drift"}}, classified(cycle.Structural, "a", "b"), false},
		{cycle.Clause{Verdicts: []string{"structural"}}, classified(cycle.Structural), false},
		{cycle.Clause{Cases: []string{"a"}, Assertions: []string{"length"}}, classified(cycle.Drift, "a"), false},
		{cycle.Clause{AssertionIDs: []string{"r1"}}, classified(cycle.Drift, "a"), true},
		{cycle.Clause{Aggregates: []string{"rubric"}}, classified(cycle.Drift, "a"), false},
		{cycle.Clause{Aggregates: []string{"rubric"}}, aggregate, true},
		{cycle.Clause{Cases: []string{"a"}, Expires: "2027-03-01"}, classified(cycle.Drift, "a"), true},
		{cycle.Clause{Cases: []string{"a"}, Expires: "2027-02-28"}, classified(cycle.Drift, "a"), false},
	} {
		tt.clause.Name = "c"
		if d := decide(cycle.Policy{Clauses: []cycle.Clause{tt.clause}}, past(""), tt.class, noon); d.Held() != tt.holds {
			t.Errorf("%+v on %+v: %s", tt.clause, tt.class, d.Reason)
		}
	}
}

func TestTwoClausesDoNotAddUpToAHold(t *testing.T) {
	p := cycle.Policy{Clauses: []cycle.Clause{flaky, {Name: "other", Cases: []string{"b"}}}}
	testbed.Equal(t, "escalate", decide(p, past(""), classified(cycle.Drift, "a", "b"), noon).Escalate, true)
}

func TestQuietHours(t *testing.T) {
	p := cycle.Policy{QuietHours: &cycle.QuietHours{From: "22:00", To: "06:00", Zone: "Europe/Rome"}, Clauses: []cycle.Clause{{Name: "night", Cases: []string{"a"}, QuietOnly: true}}}
	for utc, quiet := range map[string]bool{
		"2027-01-04T20:59:59Z": false, "2027-01-04T21:00:00Z": true, "2027-01-05T04:59:59Z": true, "2027-01-05T05:00:00Z": false,
		"2027-07-05T04:00:00Z": false, "2027-07-05T20:00:00Z": true,
	} {
		at, err := time.Parse(time.RFC3339, utc)
		testbed.Must(t, err)
		if d := decide(p, past(""), classified(cycle.Drift, "a"), at); d.Held() != quiet || d.InQuietHours != quiet {
			t.Errorf("at %s: %+v", utc, d.Ruling)
		}
	}
}

func TestAMovedPolicyIsNotConsulted(t *testing.T) {
	p := cycle.Policy{Digest: "new", Clauses: []cycle.Clause{flaky}}
	d := Decide(&cycle.Cycle{Policy: cycle.Policy{Digest: "old"}}, classified(cycle.Drift, "a"), p, past(""), noon)
	testbed.Equal(t, "floor", d.Floor, cycle.FloorPolicyMoved)
	testbed.Equal(t, "escalate", d.Escalate, true)
}

func TestACleanCycleDatedInTheFutureEndsNoStreak(t *testing.T) {
	j := past("drift:a drift:a clean")
	j.Entries[2].At = noon.AddDate(1, 0, 0)
	testbed.Equal(t, "escalate", decide(cycle.Policy{Clauses: []cycle.Clause{flaky}}, j, classified(cycle.Drift, "a"), noon).Escalate, true)
}

func TestTheDecisionCarriesWhatTheAlertNeeds(t *testing.T) {
	expiring := flaky
	expiring.Expires = "2027-03-10"
	d := decide(cycle.Policy{Clauses: []cycle.Clause{expiring}}, past("draw:a clean system-error drift:a clean"), classified(cycle.Drift, "a"), noon)
	testbed.Equal(t, "expiry", d.Expires, "2027-03-10")
	testbed.Equal(t, "red in recent cycles", fmt.Sprint(d.Recent.Reds[0].Cycles, " of ", d.Recent.Cycles), "2 of 4")
}

func TestThePolicyOnlyNarrows(t *testing.T) {
	ids := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID)
	testbed.Property(t, func(t *rapid.T) {
		var p cycle.Policy
		for i := range rapid.IntRange(0, 3).Draw(t, "clauses") {
			p.Clauses = append(p.Clauses, cycle.Clause{Name: fmt.Sprint(i), Cases: ids.Draw(t, "cases"), MaxCycles: rapid.IntRange(0, 2).Draw(t, "max")})
		}
		class := classified(rapid.SampledFrom(cycle.Verdicts).Draw(t, "verdict"), ids.Draw(t, "reds")...)
		class.Floor = rapid.SampledFrom([]cycle.Floor{"", "", cycle.FloorCanary, cycle.FloorUnjudged}).Draw(t, "floor")
		class.Causes = make([]cycle.Cause, rapid.IntRange(0, 1).Draw(t, "causes"))
		words := rapid.SliceOf(rapid.SampledFrom([]string{"clean", "drift:a", "drift:b", "draw:a", "gap", "system-error"})).Draw(t, "past")

		d := decide(p, past(strings.Join(words, " ")), class, noon)
		if d.Escalate && !class.Verdict.Escalates() || d.Held() != (d.Clause != "") {
			t.Fatalf("widened, or held with no clause: %+v", d.Ruling)
		}
		if !d.Held() {
			return
		}
		cited := p.Clauses[slices.IndexFunc(p.Clauses, func(c cycle.Clause) bool { return c.Name == string(d.Clause) })]
		uncovered := slices.ContainsFunc(class.Reds, func(r cycle.Red) bool { return len(cited.Cases) > 0 && !slices.Contains(cited.Cases, r.Case) })
		if class.Floor != "" || len(class.Causes) > 0 || !class.Verdict.Regression() || uncovered {
			t.Fatalf("%+v held %+v", cited, class)
		}
	})
}
