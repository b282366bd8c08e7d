package policy

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestSelectors(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name   string
		clause cycle.Clause
		class  cycle.Classification
		holds  bool
	}{
		{
			name:   "one of two cases",
			clause: cycle.Clause{Cases: []string{"a"}},
			class:  classified(cycle.Structural, "a", "b"),
			holds:  false,
		},
		{
			name:   "both cases",
			clause: cycle.Clause{Cases: []string{"a", "b"}},
			class:  classified(cycle.Structural, "a", "b"),
			holds:  true,
		},
		{
			name:   "another verdict",
			clause: cycle.Clause{Verdicts: []string{"drift"}},
			class:  classified(cycle.Structural, "a", "b"),
			holds:  false,
		},
		{
			name:   "a verdict that rests on no check",
			clause: cycle.Clause{Verdicts: []string{"structural"}},
			class:  classified(cycle.Structural),
			holds:  false,
		},
		{
			name:   "another assertion",
			clause: cycle.Clause{Cases: []string{"a"}, Assertions: []string{"length"}},
			class:  classified(cycle.Drift, "a"),
			holds:  false,
		},
		{
			name:   "the assertion's id",
			clause: cycle.Clause{AssertionIDs: []string{"r1"}},
			class:  classified(cycle.Drift, "a"),
			holds:  true,
		},
		{
			name:   "an aggregate's name on a case",
			clause: cycle.Clause{Aggregates: []string{"rubric"}},
			class:  classified(cycle.Drift, "a"),
			holds:  false,
		},
		{
			name:   "an aggregate",
			clause: cycle.Clause{Aggregates: []string{"rubric"}},
			class:  classified(cycle.Drift, ""),
			holds:  true,
		},
		{
			name:   "on its last day",
			clause: cycle.Clause{Cases: []string{"a"}, Expires: "2027-03-01"},
			class:  classified(cycle.Drift, "a"),
			holds:  true,
		},
		{
			name:   "after its last day",
			clause: cycle.Clause{Cases: []string{"a"}, Expires: "2027-02-28"},
			class:  classified(cycle.Drift, "a"),
			holds:  false,
		},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			tt.clause.Name = "c"
			d := decide(policyOf(tt.clause), past(""), tt.class, noon)

			testbed.Equal(t, "held", d.Held(), tt.holds)
		})
	}
}

func TestTwoClausesDoNotAddUpToAHold(t *testing.T) {
	t.Parallel()

	p := policyOf(flaky, cycle.Clause{Name: "other", Cases: []string{"b"}})
	d := decide(p, past(""), classified(cycle.Drift, "a", "b"), noon)

	testbed.Equal(t, "escalate", d.Escalate, true)
}

func TestQuietHours(t *testing.T) {
	t.Parallel()

	p := policyOf(cycle.Clause{Name: "night", Cases: []string{"a"}, QuietOnly: true})
	p.QuietHours = &cycle.QuietHours{From: "22:00", To: "06:00", Zone: "Europe/Rome"}

	tests := []struct {
		name  string
		at    string
		quiet bool
	}{
		{name: "just before the start", at: "2027-01-04T20:59:59Z"},
		{name: "at the start", at: "2027-01-04T21:00:00Z", quiet: true},
		{name: "just before the end", at: "2027-01-05T04:59:59Z", quiet: true},
		{name: "at the end", at: "2027-01-05T05:00:00Z"},
		{name: "at the end in summer", at: "2027-07-05T04:00:00Z"},
		{name: "at the start in summer", at: "2027-07-05T20:00:00Z", quiet: true},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			at, err := time.Parse(time.RFC3339, tt.at)
			testbed.Must(t, err)
			d := decide(p, past(""), classified(cycle.Drift, "a"), at)

			testbed.Equal(t, "held", d.Held(), tt.quiet)
			testbed.Equal(t, "in quiet hours", d.InQuietHours, tt.quiet)
		})
	}
}

func TestAMovedPolicyIsNotConsulted(t *testing.T) {
	t.Parallel()

	c := &cycle.Cycle{Policy: cycle.Policy{Digest: "old"}}
	onDisk := cycle.Policy{Digest: "new", Clauses: []cycle.Clause{flaky}}
	d := Decide(c, classified(cycle.Drift, "a"), onDisk, past(""), noon)

	testbed.Equal(t, "floor", d.Floor, cycle.FloorPolicyMoved)
	testbed.Equal(t, "escalate", d.Escalate, true)
}

func TestTheDecisionCarriesWhatTheAlertNeeds(t *testing.T) {
	t.Parallel()

	expiring := flaky
	expiring.Expires = "2027-03-10"
	d := driftOnA(expiring, past("draw:a clean system-error drift:a clean"))

	testbed.Equal(t, "expiry", d.Expires, "2027-03-10")
	testbed.Same(t, "recent cycles", d.Recent, &cycle.Recent{
		Cycles: 4,
		Reds:   []cycle.RecentRed{{Check: rubric("a"), Cycles: 2}},
	})
}

func TestThePolicyOnlyNarrows(t *testing.T) {
	t.Parallel()

	word := rapid.SampledFrom([]string{"clean", "drift:a", "drift:b", "draw:a", "gap", "system-error"})

	testbed.Property(t, func(t *rapid.T) {
		p := anyPolicy(t)
		class := anyClassification(t)
		words := rapid.SliceOf(word).Draw(t, "past")

		d := decide(p, past(strings.Join(words, " ")), class, noon)

		if d.Escalate && !class.Verdict.Escalates() {
			t.Fatalf("the policy widened the verdict: %+v", d.Ruling)
		}
		if d.Held() != (d.Clause != "") {
			t.Fatalf("a hold and a cited clause must go together: %+v", d.Ruling)
		}
		if d.Held() && !mayHold(p, d.Clause, class) {
			t.Fatalf("clause %q of %+v held %+v", d.Clause, p, class)
		}
	})
}

// mayHold says, without the code under test, whether the cited clause is entitled to hold a verdict.
func mayHold(p cycle.Policy, cited cycle.Name, class cycle.Classification) bool {
	i := slices.IndexFunc(p.Clauses, func(c cycle.Clause) bool { return c.Name == string(cited) })
	cases := p.Clauses[i].Cases

	for _, red := range class.Reds {
		if len(cases) > 0 && !slices.Contains(cases, red.Case) {
			return false
		}
	}

	return class.Floor == "" && len(class.Causes) == 0 && class.Verdict.Regression()
}

func anyCases(t *rapid.T) []string {
	return rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID).Draw(t, "cases")
}

func anyPolicy(t *rapid.T) cycle.Policy {
	var p cycle.Policy
	for i := range rapid.IntRange(0, 3).Draw(t, "clauses") {
		p.Clauses = append(p.Clauses, cycle.Clause{
			Name:      strconv.Itoa(i),
			Cases:     anyCases(t),
			MaxCycles: rapid.IntRange(0, 2).Draw(t, "max_cycles"),
		})
	}

	return p
}

func anyClassification(t *rapid.T) cycle.Classification {
	floors := []cycle.Floor{"", "", cycle.FloorCanary, cycle.FloorUnjudged}

	class := classified(rapid.SampledFrom(cycle.Verdicts).Draw(t, "verdict"), anyCases(t)...)
	class.Floor = rapid.SampledFrom(floors).Draw(t, "floor")
	class.Causes = make([]cycle.Cause, rapid.IntRange(0, 1).Draw(t, "causes"))

	return class
}
