package page_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/page"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/test/testbed"
)

func render(t *testing.T, watch string, j *cycle.Journal, s history.Scorecard) string {
	t.Helper()

	html, err := page.History(watch, j, s)
	testbed.Must(t, err)

	return string(html)
}

// hostilePage returns the page of a noisy suite whose names are all markup.
func hostilePage(t *testing.T, cycles int) string {
	t.Helper()

	rule := cycle.Rule{MaxReruns: 2, StructuralCases: 3}
	j := simulate.Suite{Cases: 20, Noise: 0.05}.Journal(rule, cycle.Policy{}, cycles, 1)
	for _, e := range j.Entries {
		for i := range e.Reds {
			e.Reds[i].Case += `"><script>alert(1)</script>`
		}
	}

	return render(t, "<img src=x>", j, history.Score(j, cycle.Policy{}, j.Entries[0].At))
}

func TestThePageIsSelfContainedAndDoesNotGrow(t *testing.T) {
	t.Parallel()

	small := hostilePage(t, 900)
	testbed.Contains(t, small, "&lt;script&gt;alert(1)", "Timeline", "Checks by cycle", "Scores against the baseline")
	testbed.Lacks(t, small, "<script", "<img", "href=", "url(", "%!")

	// html/template writes this word in place of a value that it will not let through.
	testbed.Lacks(t, small, "ZgotmplZ")

	if large := hostilePage(t, 9000); len(large) > 3*len(small) {
		t.Errorf("ten times the cycles took the page from %d to %d bytes", len(small), len(large))
	}
}

func TestAnEmptyJournalHasNoChart(t *testing.T) {
	t.Parallel()

	html := render(t, "w", &cycle.Journal{Gaps: []cycle.Gap{{Why: "lost"}}}, history.Scorecard{})

	testbed.Contains(t, html, "No cycle has been recorded.")
	testbed.Lacks(t, html, "<svg", "<table")
}

func TestAFigureLeadsWithItsNumber(t *testing.T) {
	t.Parallel()

	j := &cycle.Journal{Entries: []*cycle.Entry{onDay(1, cycle.Clean)}}
	scorecard := history.Scorecard{Cycles: 1, Mistakes: history.Mistakes{MissedWakes: 1, AnsweredQuiet: 1}}

	testbed.Contains(t, render(t, "w", j, scorecard), "<dt>Missed wakes</dt><dd><b>1</b> of 1")
}

// onDay returns a cycle of that day of January.
func onDay(day int, verdict cycle.Verdict, reds ...cycle.Red) *cycle.Entry {
	return &cycle.Entry{
		At:     time.Date(2027, time.January, day, 0, 0, 0, 0, time.UTC),
		Ruling: cycle.Ruling{Verdict: verdict},
		Reds:   reds,
	}
}

// cell is a box in a check's row.
type cell struct{ Day, Class string }

var (
	cellsChart = regexp.MustCompile(`(?s)<svg class="cells".*?</svg>`)
	cellBox    = regexp.MustCompile(`<rect class="(\w+)"[^>]*><title>2027-01-0(\d)`)
)

func firstRow(html string) []cell {
	var cells []cell
	for _, match := range cellBox.FindAllStringSubmatch(cellsChart.FindString(html), -1) {
		cells = append(cells, cell{Day: match[2], Class: match[1]})
	}

	return cells
}

func TestARowShowsWhatEachCycleFoundOfItsCheck(t *testing.T) {
	t.Parallel()

	check := cycle.Check{Case: "a", Assertion: "rubric", ID: "r1"}
	renamed := cycle.Check{Case: "a", Assertion: "tone", ID: "r1"}
	namesake := cycle.Check{Case: "a", Assertion: "rubric", ID: "r2"}

	withoutIDs := onDay(4, cycle.Draw, cycle.Red{Check: cycle.Check{Case: "a", Assertion: "rubric"}})
	withoutIDs.Unknown.AssertionIDs = true
	suspended := onDay(5, cycle.Clean)
	suspended.Suspended = []string{"a"}

	j := &cycle.Journal{Entries: []*cycle.Entry{
		onDay(1, cycle.Drift, cycle.Red{Check: check, Decisive: true, Before: new(0.9), After: new(0.4)}),
		onDay(2, cycle.Draw, cycle.Red{Check: renamed}),
		onDay(3, cycle.Draw, cycle.Red{Check: namesake, Before: new(0.9), After: new(0.1)}),
		withoutIDs,
		suspended,
		onDay(6, cycle.SystemError),
		onDay(7, cycle.Clean),
	}}
	html := render(t, "w", j, history.Scorecard{Cycles: 7, Noisiest: []history.CheckScore{{Check: check}}})

	testbed.Contains(t, html, "last: 0.9 → 0.4")
	testbed.Same(t, "the cells", firstRow(html), []cell{
		{Day: "1", Class: "drift"},
		{Day: "2", Class: "draw"},
		{Day: "4", Class: "draw"},
		{Day: "5", Class: "unjudged"},
		{Day: "6", Class: "unjudged"},
	})
}

func TestOnlyTheFirstUnhealedGapOfAColumnIsMarked(t *testing.T) {
	t.Parallel()

	j := &cycle.Journal{
		Entries: []*cycle.Entry{onDay(1, cycle.Clean), onDay(2, cycle.Clean)},
		Gaps: []cycle.Gap{
			{After: 0, State: cycle.GapHealed, Why: "healed"},
			{After: 0, State: cycle.GapOpen, Why: "first"},
			{After: 0, State: cycle.GapOpen, Why: "second"},
			{After: 2, State: cycle.GapPermanent, Why: "after the end"},
		},
	}
	html := render(t, "w", j, history.Scorecard{Cycles: 2})

	testbed.Contains(t, html, "Gap: first", "Gap: after the end")
	testbed.Lacks(t, html, "Gap: healed", "Gap: second")
}
