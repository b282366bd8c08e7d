package report_test

import (
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/report"
	"github.com/operator/operator/internal/test/testbed"
)

func TestTheScorecardHasTheLatestTotalsThatWereMeasured(t *testing.T) {
	t.Parallel()

	measured := &cycle.Entry{Key: "measured", Weighed: &cycle.Weighed{Unwatched: 3, Totals: []cycle.Total{
		{Name: cycle.PassRate, Value: 0.63, Low: 0.66, High: 0.74, Of: 100, Cases: 100, Shifted: true},
		{Name: "mean:tone", Value: 0.8, Low: 0.78, High: 0.82},
	}}}
	outage := &cycle.Entry{Ruling: cycle.Ruling{Verdict: cycle.SystemError}, Weighed: &cycle.Weighed{}}
	j := &cycle.Journal{Entries: []*cycle.Entry{measured, outage}}

	scorecard := history.Score(j, cycle.Policy{}, time.Time{})
	testbed.Contains(t, report.Scorecard(scorecard),
		"63 of 100 cases (a shift)  66 to 74", "The mean of tone", "0.78 to 0.82", "3 checks")

	document, err := jsonio.Marshal(scorecard)
	testbed.Must(t, err)
	testbed.Contains(t, string(document), `"latest":{"cycle_key":"measured"`, `"failing_unwatched":3`)

	// Totals from before a return to the fixed rule are not the latest.
	j.Entries = append(j.Entries, &cycle.Entry{Ruling: cycle.Ruling{Verdict: cycle.Clean}})
	testbed.Lacks(t, report.Scorecard(history.Score(j, cycle.Policy{}, time.Time{})), "LATEST TOTALS")
}
