package report_test

import (
	"testing"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/test/testbed"
)

func TestARuleIsReadBackAsItWasWritten(t *testing.T) {
	t.Parallel()

	rules := []cycle.Rule{
		{MaxReruns: 2, StructuralCases: 3},
		{MaxReruns: 4, MinReds: 3, Rerun: cycle.RerunSuspects, StructuralCases: 2, TransientErrors: 1},
		{FalseWakes: 0.125, MaxReruns: 15, Rerun: cycle.RerunSuspects},
	}
	for _, rule := range rules {
		_, read, err := config.ParseCandidate("rule.toml", []byte(report.RuleTOML(rule)))

		testbed.Must(t, err)
		testbed.Same(t, "the rule", read, rule.WithDefaults())
	}
}

func TestARateHasItsDenominator(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "with a noun", report.Rate(1, 8, "cycles"), "1 of 8 cycles (12.5%)")
	testbed.Equal(t, "of nothing", report.Rate(0, 0, ""), "0 of 0")
}

func TestAScorecardSaysWhatIsNotKnown(t *testing.T) {
	t.Parallel()

	testbed.Equal(t, "with no cycle", report.Scorecard(history.Scorecard{}), "No cycle has been recorded.\n")
	testbed.Contains(t, report.Scorecard(history.Scorecard{Cycles: 1}),
		"Calls to the target  not known\n",
		"Money                not known\n",
	)
}

func TestALongBacktestCountsWhatItLeavesOut(t *testing.T) {
	t.Parallel()

	backtest := history.Backtest{Cycles: 300}
	for range 203 {
		entry := &cycle.Entry{Ruling: cycle.Ruling{Verdict: cycle.Drift}}
		backtest.Changed = append(backtest.Changed, "k")
		backtest.Changes = append(backtest.Changes, history.Change{Entry: entry, Key: "k"})
	}

	testbed.Contains(t, report.Backtest(backtest), "changes 203 of 300 decisions", "and 3 more, which --json lists")
	testbed.Contains(t, report.BacktestSummary(backtest), "changes 203 of 300 decisions", "<summary>195 more</summary>")
}
