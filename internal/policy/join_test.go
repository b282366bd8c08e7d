package policy

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestTwoClausesAreNamedAndJoined(t *testing.T) {
	t.Parallel()

	slow := cycle.Clause{Name: "slow", Because: "it lags.", Cases: []string{"b"}, MaxCycles: 5, Expires: "2027-06-30"}
	both := cycle.Clause{
		Name:      "flaky+slow",
		Because:   "it wavers; it lags",
		Cases:     []string{"a", "b"},
		MaxCycles: 2,
		Expires:   "2027-06-30",
	}

	for _, tt := range []struct {
		name, past string
		reds       []string
		reason     string
		want       *cycle.JoinedClause
	}{
		{
			name:   "red together",
			reds:   []string{"a", "b"},
			reason: `Clauses "flaky" and "slow" each cover part`,
			want:   &cycle.JoinedClause{Clause: both},
		},
		{
			name:   "after each has drifted",
			past:   "drift:a drift:b",
			reds:   []string{"a", "b"},
			reason: `Clauses "flaky" and "slow" each cover part`,
			want: &cycle.JoinedClause{
				Clause:    both,
				Objection: "is used up: this is cycle 3 in a row and max_cycles is 2",
			},
		},
		{name: "beside a case with no clause", reds: []string{"a", "b", "c"}, reason: "No clause covers every check"},
		{name: "one alone", reds: []string{"b"}, reason: `Clause "slow" holds this`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			d := decide(policyOf(flaky, slow), past(tt.past), classified(cycle.Drift, tt.reds...), noon)

			testbed.Contains(t, d.Reason, tt.reason)
			testbed.Same(t, "joined", d.Joined, tt.want)
		})
	}
}

// partFor draws a clause that covers a check, by any of its selectors and with any limits.
func partFor(t *rapid.T, name string, check cycle.Check) cycle.Clause {
	selectors := []cycle.Clause{{Assertions: []string{check.Assertion}}, {AssertionIDs: []string{check.ID}}}
	if check.Aggregate() {
		selectors = append(selectors, cycle.Clause{Aggregates: []string{check.Assertion}})
	} else {
		selectors = append(selectors, cycle.Clause{Cases: []string{check.Case}})
	}

	clause := rapid.SampledFrom(selectors).Draw(t, "selector")
	clause.Name = name
	clause.Verdicts = rapid.SampledFrom([][]string{nil, {"drift"}, {"structural", "drift"}}).Draw(t, "verdicts")
	clause.MaxCycles = rapid.IntRange(0, 3).Draw(t, "max_cycles")
	clause.Expires = rapid.SampledFrom([]string{"", "", "2027-02-01", "2027-06-30"}).Draw(t, "expires")
	clause.QuietOnly = rapid.IntRange(0, 5).Draw(t, "quiet") == 5

	return clause
}

func TestAJoinedClauseHoldsAsSaidAndIsNeverLooser(t *testing.T) {
	t.Parallel()

	testbed.Property(t, func(t *rapid.T) {
		anyCase := rapid.SampledFrom([]string{"", "a", "b"})
		first := cycle.Check{Case: anyCase.Draw(t, "case"), Assertion: "rubric", ID: "r1"}
		second := cycle.Check{Case: anyCase.Draw(t, "case"), Assertion: "tone", ID: "t1"}
		class := cycle.Classification{
			Verdict: cycle.Drift,
			Reds:    []cycle.Red{{Check: first, Decisive: true}, {Check: second, Decisive: true}},
		}
		parts := []cycle.Clause{partFor(t, "one", first), partFor(t, "two", second)}
		j := past(rapid.SampledFrom([]string{"", "drift:a", "drift:a drift:b", "gap"}).Draw(t, "past"))

		joined := decide(policyOf(parts...), j, class, noon).Joined
		oneCoversBoth := Covers(parts[0], second) || Covers(parts[1], first)
		if oneCoversBoth != (joined == nil) {
			t.Fatalf("joined is %v, for the clauses %v", joined, parts)
		}
		if joined == nil {
			return
		}

		pasted := decide(policyOf(parts[0], parts[1], joined.Clause), j, class, noon)
		if pasted.Held() != (joined.Objection == "") {
			t.Fatalf("%v gives: %s", joined, pasted.Reason)
		}
		if looser(joined.Clause, parts[0]) || looser(joined.Clause, parts[1]) {
			t.Fatalf("%v is looser than one of %v", joined.Clause, parts)
		}
	})
}

func looser(c, than cycle.Clause) bool {
	longer := than.MaxCycles > 0 && (c.MaxCycles == 0 || c.MaxCycles > than.MaxCycles)
	later := than.Expires != "" && (c.Expires == "" || c.Expires > than.Expires)
	moreVerdicts := allows(c.Verdicts, "structural") && !allows(than.Verdicts, "structural")

	return longer || later || moreVerdicts || than.QuietOnly && !c.QuietOnly
}
