package page_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/test/testbed"
)

// weighed returns a cycle in which so many of 100 cases passed, where 70 to 80 is usual.
func weighed(day, passes int, baseline string) *cycle.Entry {
	e := onDay(day, cycle.Clean)
	e.BaselineKey = baseline
	e.Weighed = &cycle.Weighed{Totals: []cycle.Total{
		{Name: cycle.PassRate, Value: float64(passes) / 100, Low: 0.7, High: 0.8, Of: 100, Cases: 100},
	}}

	return e
}

func pageOf(t *testing.T, entries ...*cycle.Entry) string {
	t.Helper()

	j := &cycle.Journal{Entries: entries}

	return render(t, "w", j, history.Score(j, cycle.Policy{}, entries[0].At))
}

var layer = regexp.MustCompile(`<path class="(\w+)" d="([^"]*)"`)

// layers returns the paths of a page with one trend, by class.
func layers(html string) map[string]string {
	byClass := map[string]string{}
	for _, match := range layer.FindAllStringSubmatch(html, -1) {
		byClass[match[1]] = match[2]
	}

	return byClass
}

func TestThePassRateIsDrawnInItsBandWithWakesAndApprovals(t *testing.T) {
	t.Parallel()

	fall := weighed(2, 45, "old")
	fall.Escalate = true
	outage := onDay(3, cycle.SystemError)
	outage.Escalate = true
	oldJob := weighed(5, 10, "old")
	oldJob.RepeatsOldJob = true

	html := pageOf(t, weighed(1, 75, "old"), fall, outage, weighed(4, 70, "new"), oldJob)

	testbed.Contains(t, html,
		"<span>90%</span><span>65%</span><span>40%</span>",
		"Latest: 70 of 100 cases pass; 70 to 80 is usual",
	)
	testbed.Same(t, "the layers", layers(html), map[string]string{
		"band":     "M0.00 20.0H20.00V40.0H0.00ZM20.00 20.0H40.00V40.0H20.00ZM60.00 20.0H80.00V40.0H60.00Z",
		"middle":   "M0 50H100",
		"approval": "M60.00 0V100",
		"value":    "M10.00 30.0L30.00 90.0M70.00 40.0",
		"points":   "M10.00 30.0h.001M30.00 90.0h.001M70.00 40.0h.001",
		"wake":     "M30.00 90.0h.001M50.00 100.0h.001",
	})
}

func TestTheFixedRuleHasAPassRateWithNoBand(t *testing.T) {
	t.Parallel()

	judged := onDay(1, cycle.Clean)
	judged.Census = &cycle.Census{Checks: 8, Passing: 8}
	outage := onDay(2, cycle.SystemError)
	outage.Census = &cycle.Census{Checks: 8}

	html := pageOf(t, judged, outage)

	testbed.Contains(t, html, "Latest: 8 of 8 checks passing", "not measured")
	testbed.Lacks(t, html, `class="band"`, "NaN")
}

func TestManyMeansAndCyclesDoNotGrowThePage(t *testing.T) {
	t.Parallel()

	var entries []*cycle.Entry
	for day := range 5000 {
		e := weighed(day, 70+day%10, "b")
		for i := range 30 {
			mean := cycle.Total{Name: fmt.Sprintf("mean:<b>%02d", i), Shifted: i == 29 && day == 7}
			e.Weighed.Totals = append(e.Weighed.Totals, mean)
		}
		entries = append(entries, e)
	}

	html := pageOf(t, entries...)

	testbed.Equal(t, "the charts", strings.Count(html, `<svg class="trend"`), 7)
	testbed.Contains(t, html, "Mean score of &lt;b&gt;29", "24 other mean scores", "from 70% to 79%")
	testbed.Lacks(t, html, "NaN", "<b>29")
	if len(html) > 250_000 {
		t.Errorf("the page has %d bytes", len(html))
	}
}
