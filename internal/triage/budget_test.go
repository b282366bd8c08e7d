package triage

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

var fourCases = cycle.Size{Cases: 4, CallsPerCase: 1}

func TestTheWorstCaseOfNarrowedRuns(t *testing.T) {
	t.Parallel()

	rule := cycle.Rule{MaxReruns: 12, StructuralCases: 13, Rerun: cycle.RerunSuspects, TransientErrors: 3}
	size := cycle.Size{Cases: 500, CallsPerCase: 2}
	testbed.Equal(t, "narrowed", WorstCase(rule, size), 1000+12*15*2)

	size.Aggregates = true
	testbed.Equal(t, "with an aggregate", WorstCase(rule, size), 13_000)
}

func TestAWorstCaseOverTheBudgetIsRefused(t *testing.T) {
	t.Parallel()

	testbed.Must(t, Afford(usual, fourCases, 12))

	err := Afford(usual, fourCases, 11)
	if err == nil {
		t.Fatal("12 calls fit a budget of 11")
	}
	testbed.Contains(t, err.Error(), "4 for the first run + 2 × 4 for re-runs = 12", "is 11")
}

func TestARerunIsPricedByWhatTheLastRunCost(t *testing.T) {
	t.Parallel()

	r := reading("a")
	r.Cost.Calls = 7
	triage := NewFixed(usual)
	triage.Observe(r)

	testbed.Equal(t, "a re-run that fits", triage.AffordNext(fourCases, 14), nil)

	cause := triage.AffordNext(fourCases, 12)
	if cause == nil {
		t.Fatal("14 calls fit a budget of 12")
	}
	testbed.Contains(t, cause.Text, "7 calls spent + 7")
}
