// Package page renders a journal as one HTML page, with no script and no
// request. The page stays the same size however long the journal grows.
package page

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"sync"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/report"
)

// latestShown is how many of the latest wakes and holds the page lists.
const latestShown = 15

//go:embed history.html history.css
var files embed.FS

// historyTemplate is parsed on first use, so that a command that makes no page does not pay for it.
var historyTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.ParseFS(files, "history.html", "history.css")
})

// view is what history.html shows.
type view struct {
	Watch    string
	Span     string
	From, To string
	// PerColumn says how many cycles share a column of a chart.
	PerColumn string
	// Calibrated says that the latest cycles were under the calibrated rule.
	Calibrated bool
	Trends     trends
	Figures    []figure
	Verdicts   []verdictRate
	Timeline   chart
	Marks      chart
	Checks     []checkRow
	Tables     []table
}

// figure is a headline number. "1 of 8 cycles" has the Lead "1" and the Rest " of 8 cycles".
type figure struct {
	Label, Lead, Rest string
}

type verdictRate struct {
	Verdict cycle.Verdict
	Rate    string
}

type table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// History renders a journal and its scorecard.
func History(watch string, j *cycle.Journal, s history.Scorecard) ([]byte, error) {
	t, err := historyTemplate()
	if err != nil {
		return nil, fmt.Errorf("reading the history page's template: %w", err)
	}

	var page bytes.Buffer
	if err := t.Execute(&page, newView(watch, j, s)); err != nil {
		return nil, fmt.Errorf("rendering the history page: %w", err)
	}

	return page.Bytes(), nil
}

func newView(watch string, j *cycle.Journal, s history.Scorecard) view {
	perColumn := cyclesPerColumn(len(j.Entries))
	columns := newColumns(j.Entries, perColumn)

	return view{
		Watch:      display.Name(watch),
		Span:       report.Span(s),
		From:       display.When(s.From),
		To:         display.When(s.To),
		PerColumn:  display.Count(perColumn, "cycle"),
		Calibrated: s.Latest != nil,
		Trends:     newTrends(columns, j.Entries),
		Figures:    figures(s),
		Verdicts:   verdictRates(s),
		Timeline:   timeline(columns),
		Marks:      marks(columns, j.Unhealed()),
		Checks:     checkRows(columns, s),
		Tables:     []table{clauseTable(s), latestTable(j)},
	}
}

// leadingNumber splits a text after its first number. Any text matches.
var leadingNumber = regexp.MustCompile(`^(\D*[\d.]*)(.*)`)

func figures(s history.Scorecard) []figure {
	var all []figure
	for _, row := range report.FigureRows(s) {
		parts := leadingNumber.FindStringSubmatch(row[1])
		all = append(all, figure{Label: row[0], Lead: parts[1], Rest: parts[2]})
	}

	return all
}

func verdictRates(s history.Scorecard) []verdictRate {
	var rates []verdictRate
	for _, verdict := range cycle.Verdicts {
		rates = append(rates, verdictRate{Verdict: verdict, Rate: report.Rate(s.Verdicts[verdict], s.Cycles, "")})
	}

	return rates
}

func clauseTable(s history.Scorecard) table {
	return table{
		Title:  "Clauses",
		Header: []string{"Clause", "Held", "Missed wakes", "Note"},
		Rows:   report.ClauseRows(s),
	}
}

func latestTable(j *cycle.Journal) table {
	latest := table{
		Title:  "Latest wakes and holds",
		Header: []string{"When", "What", "Decision", "Wanted waking", "Key"},
	}

	wanted := j.Wanted()
	for _, e := range slices.Backward(j.Entries) {
		if e.Wakes() || e.Held() {
			latest.Rows = append(latest.Rows, latestRow(e, wanted[e.Key]))
		}
		if len(latest.Rows) == latestShown {
			break
		}
	}

	return latest
}

func latestRow(e *cycle.Entry, wanted cycle.Wanted) []string {
	decision := "woke somebody"
	if !e.Wakes() {
		decision = "held by " + display.Name(string(e.Clause))
	}

	answer := display.Name(string(cmp.Or(wanted, "not answered")))

	return []string{display.When(e.At), alert.Summary(e).What, decision, answer, display.Name(e.Key)}
}
